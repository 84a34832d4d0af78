//! [`Job`], a piece of work in the background. When a job ends, it wakes the window.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{cell::RefCell, time::Duration};

use bevy::tasks::{AsyncComputeTaskPool, ConditionalSend, Task, TaskPoolBuilder};

use super::{Instant, catch_own_fault, machine, wake};
use crate::base::{Result, msg};

/// How many threads run jobs. On a laptop Bevy would choose one, and a reload would then wait for a diagnosis.
const JOB_THREADS: usize = 8;

thread_local! {
    /// The progress of the job that this thread is running, if it is running one.
    static CURRENT_JOB: RefCell<Option<Arc<Progress>>> = const { RefCell::new(None) };
}

/// Locks a mutex, even if another thread has panicked while it held the lock.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The pool on which jobs run. The first call creates it, and must come before Bevy creates its own.
pub fn task_pool() -> &'static AsyncComputeTaskPool {
    AsyncComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(JOB_THREADS).build())
}

/// The state that a running job shares with its owner.
#[derive(Default)]
struct Progress {
    cancelled: AtomicBool,
    percent: AtomicU8,
}

/// Records how much of its work the job on this thread has done. Outside a job, it does nothing.
///
/// It fails once the job has been cancelled, so that `?` stops the work.
pub fn report_progress(done: usize, total: usize) -> Result<()> {
    CURRENT_JOB.with_borrow(|progress| {
        let Some(progress) = progress else { return Ok(()) };
        let percent = 100 * done as u64 / total.max(1) as u64;
        progress.percent.store(percent as u8, Ordering::Relaxed);
        if progress.cancelled.load(Ordering::Relaxed) {
            return Err(msg!("cancelled").into());
        }
        Ok(())
    })
}

/// Work that runs in the background and produces a `T`. A system keeps it in an `Option`, and polls that in each frame
/// with [`Job::finished`].
///
/// Dropping a job asks the work to stop, and discards its result.
pub struct Job<T> {
    /// The task stores its result here before it wakes the window. The task's own return value would not be ready yet
    /// at that moment.
    result: Arc<Mutex<Option<Result<T>>>>,
    progress: Arc<Progress>,
    started: Instant,
    /// Bevy cancels a task when its handle is dropped.
    _task: Task<()>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts work that runs in one piece. The flag that it is given becomes true when the job is cancelled. A panic
    /// in the work becomes an error.
    pub fn start(work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::<Progress>::default();
        let task_progress = progress.clone();
        let mut job = Self::awaiting(async move {
            CURRENT_JOB.set(Some(task_progress.clone()));
            let outcome = catch_own_fault(|| work(&task_progress.cancelled));
            CURRENT_JOB.set(None);
            outcome
        });
        job.progress = progress;
        job
    }

    /// Starts work that reads files. In a browser, the work is run again each time that files have been fetched for it.
    pub fn loading(work: impl Fn() -> Result<T> + Send + 'static) -> Self {
        Self::sliced(async move |_| machine::with_files(work).await)
    }

    /// Starts long work, which must call [`machine::give_way`] often so that a browser's one thread can also draw.
    pub fn sliced(work: impl AsyncFnOnce(&AtomicBool) -> Result<T> + Send + 'static) -> Self {
        machine::start_sliced_job(work)
    }

    /// Starts a job that mostly waits, as for the answer of a file dialog.
    pub fn awaiting(work: impl Future<Output = Result<T>> + ConditionalSend + 'static) -> Self {
        let result = Arc::<Mutex<_>>::default();
        let task_result = result.clone();
        let task = task_pool().spawn(async move {
            let outcome = work.await;
            *locked(&task_result) = Some(outcome);
            wake();
        });
        Self { result, progress: Arc::default(), started: Instant::now(), _task: task }
    }

    /// The time since the job was started.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// How much of the work is done, from 0 to 100, as it was last given to [`report_progress`].
    pub fn percent(&self) -> u8 {
        self.progress.percent.load(Ordering::Relaxed)
    }

    /// If the job in `slot` has ended, returns its result and empties the slot.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        let job = slot.as_ref()?;
        let result = locked(&job.result).take()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Job<T> {
    /// Asks the work to stop. It goes on until it next checks for that.
    pub fn cancel(&self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::eventually;

    #[test]
    fn a_job_reports_its_progress_and_stops_when_cancelled() {
        let mut job = Some(Job::<()>::start(|_| {
            loop {
                report_progress(1, 4)?;
            }
        }));
        eventually(|| job.as_ref().unwrap().percent() == 25);

        job.as_ref().unwrap().cancel();
        eventually(|| Job::finished(&mut job).is_some_and(|outcome| outcome.unwrap_err().cause.key == "cancelled"));
    }

    #[test]
    fn a_job_that_panics_ends_with_an_error() {
        let mut job = Some(Job::<()>::start(|_| panic!("oh no")));
        let mut outcome = None;
        eventually(|| {
            outcome = Job::finished(&mut job);
            job.is_none()
        });
        assert!(outcome.unwrap().unwrap_err().to_string().contains("oh no"));
    }
}

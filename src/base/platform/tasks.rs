//! Work in the background, whose end wakes a window that is asleep.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use bevy::tasks::{AsyncComputeTaskPool, ConditionalSend, Task, TaskPoolBuilder};

use super::{Instant, machine};
use crate::base::{Result, msg};

pub static WAKE_WINDOW: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

static WOKEN: AtomicBool = AtomicBool::new(false);

/// Since this was last asked.
pub fn was_woken() -> bool {
    WOKEN.swap(false, Ordering::Relaxed)
}

pub fn wake() {
    WOKEN.store(true, Ordering::Relaxed);
    WAKE_WINDOW.get().inspect(|wake| wake());
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On a laptop Bevy would give this pool one thread, and a reload would wait for a diagnosis.
pub fn task_pool() -> &'static AsyncComputeTaskPool {
    AsyncComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(8).build())
}

#[derive(Default)]
struct Progress {
    cancelled: AtomicBool,
    percent: AtomicU8,
}

thread_local!(static RUNNING: RefCell<Option<Arc<Progress>>> = const { RefCell::new(None) });

/// Tells the job that runs on this thread, if one does, how far it has come. Fails once that has been cancelled.
pub fn report_progress(done: usize, all: usize) -> Result<()> {
    RUNNING.with_borrow(|job| {
        let Some(job) = job else { return Ok(()) };
        job.percent.store((100 * done as u64 / all.max(1) as u64) as u8, Ordering::Relaxed);
        if job.cancelled.load(Ordering::Relaxed) { Err(msg!("cancelled").into()) } else { Ok(()) }
    })
}

/// Dropping it asks the work to stop, and discards its result.
pub struct Job<T> {
    /// Not the task's own, which is not yet there when the task wakes the window.
    result: Arc<Mutex<Option<Result<T>>>>,
    progress: Arc<Progress>,
    started: Instant,
    _task: Task<()>,
}

impl<T: Send + 'static> Job<T> {
    /// A panic becomes an error.
    pub fn start(work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        let mut job = Self::awaiting(async move {
            RUNNING.set(Some(shared.clone()));
            let outcome = catch_own_fault(|| work(&shared.cancelled));
            RUNNING.set(None);
            outcome
        });
        job.progress = progress;
        job
    }

    /// For work that reads files. In a browser it is done again as each comes.
    pub fn loading(work: impl Fn() -> Result<T> + Send + 'static) -> Self {
        Self::sliced(async move |_| machine::with_files(work).await)
    }

    /// For long work, which calls [`machine::give_way`] often.
    pub fn sliced(work: impl AsyncFnOnce(&AtomicBool) -> Result<T> + Send + 'static) -> Self {
        #[cfg(not(target_arch = "wasm32"))]
        return Self::start(move |cancelled| machine::block_on(work(cancelled)));
        // Dropping it stops it at its next pause.
        #[cfg(target_arch = "wasm32")]
        return Self::awaiting(async move { work(&AtomicBool::new(false)).await });
    }

    pub fn awaiting(work: impl Future<Output = Result<T>> + ConditionalSend + 'static) -> Self {
        let result = Arc::<Mutex<_>>::default();
        let slot = result.clone();
        let _task = task_pool().spawn(async move {
            let outcome = work.await;
            *locked(&slot) = Some(outcome);
            wake();
        });
        Self { result, progress: Arc::default(), started: Instant::now(), _task }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn percent(&self) -> u8 {
        self.progress.percent.load(Ordering::Relaxed)
    }

    /// Takes the result of a job that has ended, and empties its slot.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        let result = locked(&slot.as_ref()?.result).take()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Job<T> {
    pub fn cancel(&self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Runs our own work, and makes a panic in it an error that says whose fault it is.
pub fn catch_own_fault<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_panic(work).map_err(|detail| msg!("own-fault", detail = detail))?
}

/// Runs code of other crates that panics on bad input or a missing display, and returns the panic's text quietly.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !EXPECTED.get() {
                report(info);
            }
        }));
    });
    let outer = EXPECTED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    EXPECTED.set(outer);
    outcome.map_err(panic_text)
}

pub fn panic_text(payload: Box<dyn std::any::Any + Send>) -> String {
    match payload.downcast::<String>() {
        Ok(text) => *text,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or_default().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_tells_how_far_it_is_and_stops_when_cancelled() {
        let mut job = Some(Job::start(|_| std::iter::repeat(()).try_for_each(|()| report_progress(1, 4))));
        crate::testing::eventually(|| job.as_ref().unwrap().percent() == 25);
        job.as_ref().unwrap().cancel();
        crate::testing::eventually(|| {
            Job::finished(&mut job).is_some_and(|it| it.unwrap_err().cause.key == "cancelled")
        });
    }

    #[test]
    fn a_job_that_panics_ends_with_an_error() {
        let (mut job, mut outcome) = (Some(Job::<()>::start(|_| panic!("oh no"))), None);
        crate::testing::eventually(|| {
            outcome = Job::finished(&mut job);
            job.is_none()
        });
        assert!(outcome.unwrap().unwrap_err().to_string().contains("oh no"));
    }
}

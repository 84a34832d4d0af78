//! Work on another thread, whose end wakes a window that is asleep.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use crate::{
    diagnostic::{Result, catch_panic},
    locale::msg,
};

#[derive(bevy::prelude::Resource, Clone, Default)]
pub struct Waker(pub Option<Arc<dyn Fn() + Send + Sync>>);

impl Waker {
    pub fn wake(&self) {
        self.0.iter().for_each(|wake| wake());
    }
}

/// Dropping it asks the work to stop, and discards its result.
pub struct Job<T> {
    result: Arc<Mutex<Option<Result<T>>>>,
    cancelled: Arc<AtomicBool>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(waker: &Waker, work: impl FnOnce(&AtomicBool) -> T + Send + 'static) -> Self {
        let job = Self { result: Arc::default(), cancelled: Arc::default() };
        let (result, cancelled, waker) = (job.result.clone(), job.cancelled.clone(), waker.clone());
        thread::spawn(move || {
            let outcome = catch_panic(|| work(&cancelled)).map_err(|detail| msg!("own-fault", detail = detail).into());
            *result.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
            waker.wake();
        });
        job
    }

    /// Takes the result of a job that has ended, and empties its slot. A panic is an error.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        let result = slot.as_ref()?.result.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_ends_with_an_error() {
        let (mut job, mut outcome) = (Some(Job::<()>::start(&Waker::default(), |_| panic!("oh no"))), None);
        crate::testing::eventually(|| {
            outcome = Job::finished(&mut job);
            job.is_none()
        });
        assert!(outcome.unwrap().unwrap_err().to_string().contains("oh no"));
    }
}

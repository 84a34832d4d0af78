//! A diagnosis that leaves the window free.

use std::sync::Arc;

use super::{Diagnosis, Examination, Picture};
use crate::base::Job;

impl Examination {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn start(self, picture: Arc<Picture>) -> Job<Diagnosis> {
        Job::start(move |cancelled| Ok(self.diagnose(&picture, cancelled)))
    }

    /// In a worker, which ends when the job is dropped.
    #[cfg(target_arch = "wasm32")]
    pub fn start(self, picture: Arc<Picture>) -> Job<Diagnosis> {
        use crate::base::{machine::page, msg};

        struct Running(page::WorkerJob);
        impl Drop for Running {
            fn drop(&mut self) {
                self.0.stop();
            }
        }
        Job::awaiting(async move {
            let running = Running(page::start_worker_job(page::NamedFiles(self.to_message(&picture)?).into()));
            let answer =
                running.0.answer().await.map_err(|error| msg!("own-fault", detail = page::describe(&error)))?;
            Diagnosis::from_message(page::NamedFiles::from(answer).0, &self.resolved.scene)
        })
    }
}

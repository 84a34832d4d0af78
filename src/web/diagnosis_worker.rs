//! Diagnosis in a web worker, which runs a second copy of the program, so that the page stays responsive.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use crate::base::machine::{self, page, page::NamedFiles};
use crate::base::{Diagnostic, Job, msg};
use crate::diagnose::{Diagnosis, Examination, Picture};

/// Stops its worker when it is dropped.
struct RunningWorker(page::WorkerJob);

impl Drop for RunningWorker {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// The page's side: it sends the examination to a new worker, which ends when the job is dropped.
pub fn start(examination: Examination, picture: Arc<Picture>) -> Job<Diagnosis> {
    Job::awaiting(async move {
        let request = NamedFiles(examination.to_message(&picture)?);
        let worker = RunningWorker(page::start_worker_job(request.into()));
        let answer = worker.0.answer().await.map_err(|error| msg!("own-fault", detail = page::describe(&error)))?;
        Diagnosis::from_message(NamedFiles::from(answer).0, &examination.resolved.scene)
    })
}

/// The worker's side, which `worker.js` calls.
#[wasm_bindgen]
pub async fn diagnose(request: JsValue) -> Result<JsValue, String> {
    let NamedFiles(request) = request.into();
    Examination::hold_files(&request);
    let unpacked = machine::with_files(|| Examination::from_message(&request)).await;
    let (examination, picture) = unpacked.map_err(|problem: Diagnostic| problem.headline())?;
    Ok(NamedFiles(examination.diagnose(&picture, &Default::default()).to_message()).into())
}

//! Diagnosis in a web worker, which runs a second copy of the program, so that the page stays responsive.

use std::sync::Arc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::base::machine::{self, page};
use crate::base::{Diagnostic, Job, msg};
use crate::diagnose::worker_message::{Request, decode, encode};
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
        let request = encode(&Request::new(&examination, &picture)?)?;
        let worker = RunningWorker(page::start_worker_job(Uint8Array::from(&request[..]).into()));
        let answer = worker.0.answer().await.map_err(|error| msg!("own-fault", detail = page::describe(&error)))?;
        decode::<Diagnosis>(&Uint8Array::new(&answer).to_vec())
    })
}

/// The worker's side, which `worker.js` calls.
#[wasm_bindgen]
pub async fn diagnose(request: JsValue) -> Result<JsValue, String> {
    let headline = |problem: Diagnostic| problem.headline();
    let request: Request = decode(&Uint8Array::new(&request).to_vec()).map_err(headline)?;
    request.hold_files();
    let examination = machine::with_files(|| request.examination()).await.map_err(headline)?;

    let diagnosis = examination.diagnose(&request.picture, &Default::default());
    let answer = encode(&diagnosis).map_err(headline)?;
    Ok(Uint8Array::from(&answer[..]).into())
}

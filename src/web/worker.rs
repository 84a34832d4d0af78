//! Diagnosis, review and the check of a folder in a web worker. That runs a second copy of the program, so that the page
//! stays responsive.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

use crate::app::homework_folder::FolderWork;
use crate::base::machine::{self, page};
use crate::base::{Diagnostic, Job, Result, Source, hold, limits, msg};
use crate::diagnose::worker_message::{Request, decode, encode};
use crate::diagnose::{Diagnosis, Examination, Picture};
use crate::homework::{Check, Contents, Report};
use crate::review::{self, Answer};

#[derive(Serialize, Deserialize)]
enum Work {
    Diagnosis(Box<Request>),
    Review(review::Request),
    /// The paths to check, and the files that lie below them.
    Folder(Vec<Source>, BTreeMap<PathBuf, ByteBuf>),
}

/// Stops its worker when it is dropped.
struct RunningWorker(page::WorkerJob);

impl Drop for RunningWorker {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl RunningWorker {
    fn start(work: Work) -> Result<Self> {
        Ok(Self(page::start_worker_job(Uint8Array::from(&encode(&work)?[..]).into())))
    }

    async fn next_answer<T: DeserializeOwned>(&self) -> Result<T> {
        let answer = self.0.answer().await.map_err(|error| msg!("own-fault", detail = page::describe(&error)))?;
        if answer.is_undefined() {
            return Err(msg!("worker-not-fetched").into());
        }
        decode(&Uint8Array::new(&answer).to_vec())
    }
}

/// The page's side: it sends the work to a new worker, which ends when this future is dropped.
async fn send<T: DeserializeOwned>(work: Work) -> Result<T> {
    RunningWorker::start(work)?.next_answer().await
}

/// The worker answers with each unfinished report too.
pub fn start_folder(work: FolderWork) -> Job<Report> {
    Job::awaiting(async move {
        let mut files = BTreeMap::new();
        for file in work.find_contents()?.files().chain(&work.paths) {
            let file = file.packed().map_or(file.clone(), |(archive, _)| archive);
            if !files.contains_key(file.path()) && !file.stamp().is_folder {
                // A file that cannot be read is sent empty, so that the report still lists it as unreadable.
                let bytes = file.read(limits::DATA_FILE_BYTES).unwrap_or_default();
                files.insert(file.path().to_owned(), ByteBuf::from(bytes));
            }
        }
        let worker = RunningWorker::start(Work::Folder(work.paths.clone(), files))?;
        loop {
            match worker.next_answer::<Result<Report>>().await?? {
                report if report.is_finished => return Ok(report),
                report => work.tell(report),
            }
        }
    })
}

pub fn start_diagnosis(examination: Examination, picture: Arc<Picture>) -> Job<Diagnosis> {
    Job::awaiting(async move { send(Work::Diagnosis(Request::new(&examination, &picture)?.into())).await })
}

pub fn start_review(request: review::Request) -> Job<Answer> {
    Job::awaiting(send(Work::Review(request)))
}

/// The worker's side, which `worker.js` calls.
#[wasm_bindgen]
pub async fn work(request: JsValue) -> Result<JsValue, String> {
    let answer = answer(&Uint8Array::new(&request).to_vec()).await.map_err(|problem: Diagnostic| problem.headline())?;
    Ok(Uint8Array::from(&answer[..]).into())
}

async fn answer(request: &[u8]) -> Result<Vec<u8>> {
    match decode(request)? {
        Work::Diagnosis(request) => {
            request.hold_files();
            let examination = machine::with_files(|| request.examination()).await?;
            encode(&examination.diagnose(&request.picture, &Default::default()))
        }
        Work::Review(request) => encode(&request.answer(&Default::default())?),
        Work::Folder(paths, files) => {
            files.into_iter().for_each(|(path, bytes)| hold(path, bytes.into_vec()));
            encode(&check_folder(paths).await)
        }
    }
}

async fn check_folder(mut paths: Vec<Source>) -> Result<Report> {
    // A folder with nothing to check has sent no file, and so does not exist here.
    paths.retain(Source::exists);
    let contents = Contents::find(&paths)?;
    let check = Check { contents: &contents, choices: &[], kept: &Default::default(), cancelled: &Default::default() };
    machine::with_files(|| check.read_built_in_files()).await;
    check.run(|report| {
        if let Ok(bytes) = encode(&Ok::<&Report, Diagnostic>(report)) {
            page::answer_early(Uint8Array::from(&bytes[..]).into());
        }
    })
}

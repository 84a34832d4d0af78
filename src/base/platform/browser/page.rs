//! Declares the JavaScript functions that the page's own script, `src/web/page.js`, provides.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    /// Fetches a file of at most `limit` bytes from the site. Returns its bytes, or null if there is no such file.
    #[wasm_bindgen(catch, js_name = fetchFile)]
    pub async fn fetch_file(path: &str, is_asset: bool, limit: f64) -> Result<JsValue, JsValue>;

    /// Shows the file dialog, and returns the chosen files in the form that [`NamedFiles`] converts.
    pub async fn choose(endings: &str, several: bool, folder: bool) -> JsValue;

    /// Offers the bytes to the user as a downloaded file.
    pub fn download(name: &str, bytes: &[u8]);

    /// Puts a text into local storage. With no text, it removes what was stored under that name.
    #[wasm_bindgen(catch)]
    pub fn store(name: &str, text: Option<&str>) -> Result<(), JsValue>;

    /// Locks a name until this tab closes. Returns false if the name is locked already.
    pub fn claim(name: &str) -> bool;

    /// Whether this text is the last one that has reached the clipboard. A browser may refuse to copy.
    #[wasm_bindgen(js_name = hasCopied)]
    pub fn has_copied(text: &str) -> bool;

    /// Waits until the browser's event loop has had a turn.
    #[wasm_bindgen(js_name = nextTask)]
    pub async fn next_task();

    /// Returns the page's own address with this ending, which starts with `?` or `#`.
    pub fn link(ending: &str) -> String;

    /// Replaces the query and the fragment in the address bar, without loading anything.
    #[wasm_bindgen(js_name = setQuery)]
    pub fn set_query(query: &str);

    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);

    /// Tells the page whether a text field has the keyboard.
    #[wasm_bindgen(js_name = setTyping)]
    pub fn set_typing(is_typing: bool);

    /// Tells the page whether one of the program's dialogs is open.
    #[wasm_bindgen(js_name = setAsking)]
    pub fn set_asking(has_dialog: bool);

    /// Gives a text to screen readers, which cannot see into a canvas.
    pub fn announce(text: &str);

    /// The browser's language tag, such as `zh-CN`.
    pub fn locale() -> Option<String>;

    /// Tells the page that the picture is ready, so that it removes its loading screen.
    pub fn shown();

    /// Covers the page with a message which says that the program has stopped.
    pub fn fail(detail: &str);

    /// In a worker, sends the page an answer that others will follow. It is a `Uint8Array`.
    #[wasm_bindgen(js_name = answerEarly)]
    pub fn answer_early(answer: JsValue);

    /// A worker that runs another copy of this program.
    pub type WorkerJob;

    /// Starts a worker, and sends it a request, which is a `Uint8Array`. So is its answer.
    #[wasm_bindgen(js_name = startWorkerJob)]
    pub fn start_worker_job(request: JsValue) -> WorkerJob;
}

#[wasm_bindgen]
extern "C" {
    /// Waits for the worker's next answer. It is undefined if the worker's scripts could not be fetched.
    #[wasm_bindgen(method, catch)]
    pub async fn answer(this: &WorkerJob) -> Result<JsValue, JsValue>;

    /// Ends the worker, even if it has not finished.
    #[wasm_bindgen(method)]
    pub fn stop(this: &WorkerJob);
}

/// A list of files, each as its name and its bytes. JavaScript has it as an array of `[string, Uint8Array]` pairs.
pub struct NamedFiles(pub Vec<(String, Vec<u8>)>);

impl From<JsValue> for NamedFiles {
    fn from(pairs: JsValue) -> Self {
        let mut files = Vec::new();
        for pair in Array::from(&pairs).iter() {
            let pair = Array::from(&pair);
            let name = pair.get(0).as_string().unwrap_or_default();
            let bytes = Uint8Array::new(&pair.get(1)).to_vec();
            files.push((name, bytes));
        }
        Self(files)
    }
}

/// The message of a value that JavaScript has thrown, which may be an `Error` or a plain string.
pub fn describe(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => error.as_string().unwrap_or_default(),
    }
}

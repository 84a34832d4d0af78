//! What the page's own script, `src/web/page.js`, does for us.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    /// Gives the bytes, or null where there is no such file.
    #[wasm_bindgen(catch, js_name = fetchFile)]
    pub async fn fetch_file(path: &str, is_asset: bool, limit: f64) -> Result<JsValue, JsValue>;
    /// Gives a parcel.
    pub async fn choose(endings: &str, several: bool, folder: bool) -> JsValue;
    pub fn download(name: &str, bytes: &[u8]);
    /// With no text, it removes what was stored.
    #[wasm_bindgen(catch)]
    pub fn store(name: &str, text: Option<&str>) -> Result<(), JsValue>;
    /// Whether a name is now this tab's, until it closes.
    pub fn claim(name: &str) -> bool;
    #[wasm_bindgen(js_name = nextTask)]
    pub async fn next_task();
    /// The page's own address, with a fragment.
    pub fn link(fragment: &str) -> String;
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = setTyping)]
    pub fn set_typing(is_typing: bool);
    #[wasm_bindgen(js_name = setAsking)]
    pub fn set_asking(has_dialog: bool);
    /// For screen readers, which cannot see into a canvas.
    pub fn announce(text: &str);
    pub fn locale() -> Option<String>;
    pub fn shown();
    pub fn fail(detail: &str);

    /// A worker that runs another copy of this program.
    pub type WorkerJob;
    #[wasm_bindgen(js_name = startWorkerJob)]
    pub fn start_worker_job(parcel: JsValue) -> WorkerJob;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, catch)]
    pub async fn answer(this: &WorkerJob) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn stop(this: &WorkerJob);
}

/// Named bytes, which scripts have as a list of pairs.
pub struct NamedFiles(pub Vec<(String, Vec<u8>)>);

impl From<JsValue> for NamedFiles {
    fn from(pairs: JsValue) -> Self {
        let pair = |pair: JsValue| {
            let pair = Array::from(&pair);
            (pair.get(0).as_string().unwrap_or_default(), Uint8Array::new(&pair.get(1)).to_vec())
        };
        Self(Array::from(&pairs).iter().map(pair).collect())
    }
}

impl From<NamedFiles> for JsValue {
    fn from(parcel: NamedFiles) -> Self {
        let pair = |(name, bytes): (String, Vec<u8>)| Array::of2(&name.into(), &Uint8Array::from(&bytes[..]));
        parcel.0.into_iter().map(pair).collect::<Array>().into()
    }
}

pub fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map(|error| error.message().into()).or(error.as_string()).unwrap_or_default()
}

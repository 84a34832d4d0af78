//! A browser's tab: one thread, and no disk. `desktop` has the same items.
//!
//! A `Source::Disk` is a path on the page's own site. What the user brings or saves is a `Source::Memory`.

pub mod page;
mod site;
mod storage;

use std::path::{Path, PathBuf};
use std::{cell::Cell, sync::Mutex, time::Duration};

use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{RenderCreation, WgpuSettings};
use include_dir::{Dir, include_dir};
pub use page::locale;
pub use site::{fetched, is_fetched, with_files};
pub use storage::{FolderLock, configuration_folder, put, restore};
use winit::event_loop::OwnedDisplayHandle;

use super::{Capabilities, DialogKind, FileRequest, FileStamp, FontFile, Instant, Source, locked};
use crate::base::{Diagnostic, Result, limits};

pub const CAPABILITIES: Capabilities = Capabilities {
    has_threads: false,
    has_disk: false,
    owns_window: false,
    receives_all_shortcuts: false,
    shares_links: true,
};

/// The other assets are fetched when they are needed.
static SCENES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");
static SHADERS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets/shaders");
/// The built-in font, without its Chinese.
pub const FONT: &str = "fonts/PhongLabSans-Latin.otf";
/// Leaves the rest of a frame to the page.
const SLICE: Duration = Duration::from_millis(10);

pub fn embedded(path: &Path) -> Option<&'static [u8]> {
    match (path.parent()?.to_str()?, path.file_name()?) {
        ("scenes", name) => SCENES.get_file(name).map(|file| file.contents()),
        ("shaders", name) => SHADERS.get_file(name).map(|file| file.contents()),
        _ if path == Path::new(FONT) => Some(include_bytes!("../../../../assets/fonts/PhongLabSans-Latin.otf")),
        _ if path == Path::new("CREDITS.md") => Some(include_bytes!("../../../../assets/CREDITS.md")),
        _ => None,
    }
}

/// A page cannot read the system's fonts, so it fetches the whole built-in font, Chinese included.
pub fn fonts_with(_missing: Vec<char>) -> Vec<FontFile> {
    match Source::builtin("fonts/PhongLabSans.otf").read(limits::DATA_FILE_BYTES) {
        Ok(bytes) => vec![FontFile { name: "whole".to_owned(), bytes: bytes.into_owned(), index: 0 }],
        Err(_) => Vec::new(),
    }
}

/// WebGL2 is the only driver.
pub fn choose_driver(settings: WgpuSettings, _display: Option<OwnedDisplayHandle>) -> Result<RenderCreation> {
    Ok(settings.into())
}

/// There is nothing to do here: the browser tells `page.js` when the GPU is lost, and that shows a message.
pub fn exit_when_gpu_is_lost(_device: &RenderDevice, _last_words: impl Fn() -> Diagnostic + Send + 'static) {}

pub fn home_dir() -> Option<PathBuf> {
    None
}

pub fn write(_: &Path, _: &[u8]) -> std::io::Result<()> {
    Err(std::io::ErrorKind::ReadOnlyFilesystem.into())
}

/// Lets the page draw and take input, if it has been waiting.
pub async fn give_way() {
    thread_local!(static RESUMED: Cell<Instant> = Cell::new(Instant::now()));
    if RESUMED.get().elapsed() > SLICE {
        page::next_task().await;
        RESUMED.set(Instant::now());
    }
}

/// A file changes only when it is dropped again, which wakes the window.
#[derive(Default)]
pub struct Watcher(Mutex<Vec<(Source, FileStamp)>>);

impl Watcher {
    pub fn watch(&self, files: Vec<(Source, FileStamp)>) {
        *locked(&self.0) = files;
    }

    pub fn has_changed(&self) -> bool {
        locked(&self.0).iter().any(|(file, stamp)| matches!(file, Source::Memory(_)) && file.stamp() != *stamp)
    }
}

#[derive(Clone)]
pub struct FileDialog;

impl FileDialog {
    pub fn over(_: &winit::window::Window) -> Self {
        Self
    }

    /// Where a download goes is for the browser to ask.
    pub async fn ask(self, request: FileRequest) -> Option<Vec<Source>> {
        if request.asking == DialogKind::Destination {
            return Some(vec![Source::Memory(request.suggestion.file_name().into())]);
        }
        // A scene or a model may need files of any kind beside it.
        let endings =
            request.extensions.iter().filter(|_| request.asking == DialogKind::File).map(|it| format!(".{it}"));
        let (several, folder) = (request.asking == DialogKind::Files, request.asking == DialogKind::Folder);
        Some(take_in(page::choose(&endings.collect::<Vec<_>>().join(","), several, folder).await.into()))
    }
}

/// Keeps the user's files, and returns those at the top: a folder once, for all that is in it.
pub fn take_in(files: page::NamedFiles) -> Vec<Source> {
    let mut tops = Vec::new();
    for (name, bytes) in files.0 {
        let path = super::plain_parts(Path::new(&name));
        tops.extend(path.iter().next().map(|top| Source::Memory(top.into())).filter(|top| !tops.contains(top)));
        super::hold(path, bytes);
    }
    tops
}

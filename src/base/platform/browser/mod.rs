//! The platform of a browser's tab, which has one thread and no disk.
//!
//! `desktop` has items of the same names for all that shared code uses. Here a `Source::Disk` is a path on the page's
//! own site, and what the user brings or saves is a `Source::Memory`.

mod dialog;
pub mod page;
mod site;
mod storage;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, atomic::AtomicBool};
use std::{cell::Cell, time::Duration};

use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{RenderCreation, WgpuSettings};
pub use dialog::{FileDialog, take_in};
use include_dir::{Dir, include_dir};
pub use page::{has_copied, locale};
pub use site::{file_stamp, read_from_site, with_files};
pub use storage::{FolderLock, configuration_folder, restore, write_disk_file, write_memory_file};
use winit::event_loop::OwnedDisplayHandle;

use super::{Capabilities, FileStamp, FontFile, Instant, Job, Source, locked};
use crate::base::{Diagnostic, Result, limits};

pub const CAPABILITIES: Capabilities = Capabilities {
    has_threads: false,
    has_disk: false,
    owns_window: false,
    receives_all_shortcuts: false,
    shares_links: true,
};

// Only the scenes, the shaders, the small fonts and the credits are embedded. Other assets are fetched when they are needed.
static SCENES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");
static SHADERS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets/shaders");
static SMALL_FONTS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets/fonts/small");
/// The path in `assets/` of the built-in font without its Chinese characters.
pub const FONT: &str = "fonts/PhongLabSans-Latin.otf";
/// Unicode's blocks for Chinese text: its punctuation, its characters, and the full-width forms.
const CHINESE: [RangeInclusive<char>; 3] = ['\u{3000}'..='\u{303f}', '\u{4e00}'..='\u{9fff}', '\u{ff00}'..='\u{ffef}'];
/// egui's whole fonts, which `scripts/web` copies to the site.
const EGUI_FONTS: [&str; 4] = ["Ubuntu-Light.ttf", "NotoEmoji-Regular.ttf", "emoji-icon-font.ttf", "Hack-Regular.ttf"];
/// How long background work may run before it yields. This leaves the rest of a frame to the page.
const TIME_SLICE: Duration = Duration::from_millis(10);

/// The bytes of an asset that is compiled into the program. The path is relative to `assets/`.
pub fn embedded(path: &Path) -> Option<&'static [u8]> {
    if path == Path::new(FONT) {
        return Some(include_bytes!("../../../../assets/fonts/PhongLabSans-Latin.otf"));
    }
    if path == Path::new("CREDITS.md") {
        return Some(include_bytes!("../../../../assets/CREDITS.md"));
    }
    let name = path.file_name()?;
    match path.parent()?.to_str()? {
        "scenes" => SCENES.get_file(name).map(|file| file.contents()),
        "shaders" => SHADERS.get_file(name).map(|file| file.contents()),
        "fonts/small" => SMALL_FONTS.get_file(name).map(|file| file.contents()),
        _ => None,
    }
}

/// A page cannot read the system's fonts, so it fetches the whole built-in font. If more than Chinese is missing, it
/// fetches egui's whole fonts too.
pub fn fonts_with(missing: Vec<char>) -> Vec<FontFile> {
    let mut names = vec!["PhongLabSans.otf"];
    if !missing.iter().all(|character| CHINESE.iter().any(|block| block.contains(character))) {
        names.extend(EGUI_FONTS);
    }
    let fetch = |name: &str| {
        let bytes = Source::builtin("fonts").join(name).read(limits::DATA_FILE_BYTES).ok()?;
        Some(FontFile { name: name.to_owned(), bytes: bytes.into_owned(), index: 0 })
    };
    names.into_iter().filter_map(fetch).collect()
}

/// WebGL2 is the only driver.
pub fn choose_driver(settings: WgpuSettings, _display: Option<OwnedDisplayHandle>) -> Result<RenderCreation> {
    Ok(settings.into())
}

/// There is nothing to do here: the browser tells `page.js` when the GPU is lost, and that shows a message.
pub fn exit_when_gpu_is_lost(_device: &RenderDevice, _before_exit: impl Fn() -> Diagnostic + Send + 'static) {}

/// A page cannot see the user's home folder.
pub fn home_dir() -> Option<PathBuf> {
    None
}

/// Implements [`Job::sliced`]. The work shares the one thread with the page.
pub fn start_sliced_job<T: Send + 'static>(
    work: impl AsyncFnOnce(&AtomicBool) -> Result<T> + Send + 'static,
) -> Job<T> {
    // The flag for cancelling is never set, because dropping the job stops the work at its next pause.
    Job::awaiting(async move { work(&AtomicBool::new(false)).await })
}

/// Yields to the page, so that it can draw and take input, if the work has used up its time slice.
pub async fn give_way() {
    thread_local!(static SLICE_START: Cell<Instant> = Cell::new(Instant::now()));
    if SLICE_START.get().elapsed() > TIME_SLICE {
        page::next_task().await;
        SLICE_START.set(Instant::now());
    }
}

/// Watches a list of files. It needs no polling: a file changes only when the user drops it on the page again, and
/// that wakes the window.
#[derive(Default)]
pub struct Watcher(Mutex<Vec<(Source, FileStamp)>>);

impl Watcher {
    /// Replaces the list of files. Each file comes with its stamp from just before it was read.
    pub fn watch(&self, files: Vec<(Source, FileStamp)>) {
        *locked(&self.0) = files;
    }

    /// Whether one of the files in memory has changed. Files on the site are not checked.
    pub fn has_changed(&self) -> bool {
        locked(&self.0).iter().any(|(file, stamp)| matches!(file, Source::Memory(_)) && file.stamp() != *stamp)
    }
}

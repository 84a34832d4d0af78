//! The platform of a desktop computer, which has a disk and threads.
//!
//! `browser` has items of the same names for all that shared code uses.

pub mod bulk;
mod console;
mod dialog;
mod disk;
mod drivers;
mod fonts;
mod watch;

use std::{io, path::Path, sync::atomic::AtomicBool};

use bevy::tasks::block_on;
pub use console::{exit_when_gpu_is_lost, show_if_no_console};
pub use dialog::{FileDialog, show_to_user};
pub use dirs::home_dir;
pub use disk::{FolderLock, file_stamp, write_disk_file};
pub use drivers::{choose_driver, has_only_software_drivers};
pub use fonts::fonts_with;
use include_dir::{Dir, include_dir};
pub use sys_locale::get_locale as locale;
pub use watch::Watcher;

use super::{Capabilities, Job, Source, hold};
use crate::base::Result;

pub const CAPABILITIES: Capabilities = Capabilities {
    has_threads: true,
    has_disk: true,
    owns_window: true,
    receives_all_shortcuts: true,
    shares_links: false,
};

/// The whole `assets/` folder, compiled into the program.
pub static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets");
/// The path of the built-in font in `assets/`.
pub const FONT: &str = "fonts/PhongLabSans.otf";

/// The bytes of an asset that is compiled into the program. The path is relative to `assets/`.
pub fn embedded(path: &Path) -> Option<&'static [u8]> {
    EMBEDDED.get_file(path).map(|file| file.contents())
}

/// The folder for what the window keeps between runs.
pub fn configuration_folder() -> Option<Source> {
    Some(Source::Disk(dirs::config_dir()?.join("phong-lab")).trusted())
}

/// Writes a [`Source::Memory`], which on a desktop is only kept in memory.
pub fn write_memory_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    hold(path.into(), bytes.into());
    Ok(())
}

/// A desktop program has no site to fetch files from, so the file is never found.
pub fn read_from_site(_file: &Source) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::NotFound.into())
}

/// Whether a text that egui was asked to copy has reached the clipboard. A desktop does not refuse that.
pub fn has_copied(_text: &str) -> bool {
    true
}

/// Runs work that reads files. On a desktop every file can be read at once, so one run is enough.
pub async fn with_files<T>(work: impl Fn() -> T) -> T {
    work()
}

/// Implements [`Job::sliced`]. The work has a thread to itself, so it runs in one piece.
pub fn start_sliced_job<T: Send + 'static>(
    work: impl AsyncFnOnce(&AtomicBool) -> Result<T> + Send + 'static,
) -> Job<T> {
    Job::start(move |cancelled| block_on(work(cancelled)))
}

/// Does nothing, because work in the background has its own thread and need not yield to the window.
pub async fn give_way() {}

//! A machine with a disk and threads. `browser` has the same items.

mod console;
mod dialog;
mod disk;
mod drivers;
mod fonts;
mod watch;

use std::path::{Path, PathBuf};

pub use bevy::tasks::block_on;
pub use console::{exit_when_gpu_is_lost, show_if_no_console};
pub use dialog::FileDialog;
pub use dirs::home_dir;
pub use disk::{FolderLock, write};
pub use drivers::{choose_driver, has_only_software_drivers};
pub use fonts::fonts_with;
use include_dir::{Dir, include_dir};
pub use sys_locale::get_locale as locale;
pub use watch::Watcher;

use super::{Capabilities, Source};

pub const CAPABILITIES: Capabilities = Capabilities {
    has_threads: true,
    has_disk: true,
    owns_window: true,
    receives_all_shortcuts: true,
    shares_links: false,
};

pub static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets");
/// The built-in font.
pub const FONT: &str = "fonts/PhongLabSans.otf";

pub fn embedded(path: &Path) -> Option<&'static [u8]> {
    EMBEDDED.get_file(path).map(|file| file.contents())
}

/// The folder for what the window keeps between runs.
pub fn configuration_folder() -> Option<Source> {
    Some(Source::Disk(PathBuf::from_iter([dirs::config_dir()?, "phong-lab".into()])))
}

/// Work in the background has its own thread, and need not give way.
pub async fn give_way() {}

/// Every file can be read at once.
pub async fn with_files<T>(work: impl Fn() -> T) -> T {
    work()
}

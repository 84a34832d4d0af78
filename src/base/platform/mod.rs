//! All that differs from one kind of machine to another: background work, the clock, and reading and writing files.
//!
//! `desktop` and `browser` have items of the same names, and [`machine`] is whichever of the two is compiled. Outside
//! this folder, only the command line touches a thread, the file system or the system's clock.

mod archive;
#[cfg(target_arch = "wasm32")]
pub mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub mod desktop;
mod files;
mod files_in_use;
mod memory;
mod network_shares;
mod panics;
mod source;
mod stamp;
mod tasks;
mod waking;

#[cfg(target_arch = "wasm32")]
pub use self::browser as machine;
#[cfg(not(target_arch = "wasm32"))]
pub use self::desktop as machine;
pub use archive::zipped;
pub use bevy::platform::time::Instant;
pub use files_in_use::is_in_use;
pub use machine::{CAPABILITIES, FileDialog, FolderLock, Watcher};
pub use memory::hold;
pub use panics::*;
pub use source::*;
pub use stamp::FileStamp;
pub use tasks::*;
pub use waking::*;

/// What this kind of machine can do. Code outside this folder asks these questions, and never which machine it is on.
pub struct Capabilities {
    /// Whether work can run on other threads, while the window goes on drawing.
    pub has_threads: bool,
    /// Whether the user's files can be read and written where they are. If not, the user hands them over, they have
    /// no times of change, and each save is a new download.
    pub has_disk: bool,
    /// Whether the program has a window of its own, which it can size and close.
    pub owns_window: bool,
    /// Whether every keyboard shortcut reaches the program. A browser keeps some for itself.
    pub receives_all_shortcuts: bool,
    /// Whether the program has an address, from which it can make a link to a scene.
    pub shares_links: bool,
}

/// A font that the machine has found for characters that the built-in font lacks.
pub struct FontFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Which face to use, in a file that holds several.
    pub index: u32,
}

/// What a file dialog asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DialogKind {
    File,
    Files,
    Folder,
    /// The name and the folder of a file to save.
    Destination,
}

/// What to show in a file dialog.
pub struct FileRequest {
    pub asking: DialogKind,
    pub title: String,
    /// The name of the dialog's filter, which says what kind of file has the `extensions`.
    pub kind: String,
    /// The extensions of the files to offer, without their dots.
    pub extensions: Vec<String>,
    /// The folder to start in. For [`DialogKind::Destination`], it is the file to suggest.
    pub suggestion: Source,
}

//! All that differs from one kind of machine to another: background work, the clock, and getting and putting bytes.
//! Nothing else but the command line touches a thread, the file system or the system's clock.

mod archive;
#[cfg(target_arch = "wasm32")]
pub mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub mod desktop;
mod files;
mod tasks;

#[cfg(target_arch = "wasm32")]
pub use self::browser as machine;
#[cfg(not(target_arch = "wasm32"))]
pub use self::desktop as machine;
pub use archive::zipped;
pub use bevy::platform::time::Instant;
pub use files::*;
pub use machine::{FileDialog, FolderLock, Watcher};
pub use tasks::*;

pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// What a file dialog asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum DialogKind {
    File,
    Files,
    Folder,
    Destination,
}

pub struct FileRequest {
    pub asking: DialogKind,
    pub title: String,
    /// What to call the extensions.
    pub kind: String,
    pub extensions: Vec<String>,
    /// A folder, or the destination.
    pub suggestion: Source,
}

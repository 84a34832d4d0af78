//! All that differs from one kind of machine to another: background work, the clock, and getting and putting bytes.
//! Nothing else but the command line touches a thread, the file system or the system's clock.

mod archive;
mod disk;
mod files;
mod tasks;
mod watch;

pub use archive::zipped;
pub use bevy::platform::time::Instant;
pub use bevy::tasks::block_on as wait_for;
pub use disk::Claim;
pub use files::*;
pub use tasks::*;
pub use watch::Watcher;

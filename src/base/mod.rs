//! What every other folder may use: errors, limits, translated messages, and the platform.

mod choice;
#[cfg(feature = "app")]
mod error;
pub mod limits;
#[cfg(feature = "app")]
mod locale;
#[cfg(feature = "app")]
pub mod platform;

#[cfg(feature = "app")]
pub use choice::Choice;
pub(crate) use choice::choices;
#[cfg(feature = "app")]
pub use {error::*, locale::*, platform::*};

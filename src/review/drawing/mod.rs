//! Draws a scene with a student's shaders.
//!
//! A [`Rig`] plays the host program: it turns the scene into [`Draw`]s, with a value for every uniform. The GPU takes
//! those as they are. `raster` runs them through the interpreter, for the values at one pixel and for small pictures.

mod colors;
mod inspection;
mod lights;
mod marks;
mod proof;
mod raster;
mod rig;
mod vertices;

pub use inspection::{Inspection, LineValue, inspect};
pub use marks::Mark;
pub use proof::{PROOF_SIZE, before_and_after};
#[cfg(test)]
pub use raster::draw_picture;
pub use rig::{Draw, Rig, Shot, control_key};
pub use vertices::tangents;

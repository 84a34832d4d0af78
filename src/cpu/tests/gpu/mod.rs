//! The tests that need a GPU.

mod agreement;
mod known_answers;
mod patches;
mod shaders;

//! A scene as entities, and the systems that spin, steer and clamp them.

pub mod engine;
mod entities;
pub mod offscreen;
mod spin;
mod steering;
pub mod uploads;

use std::sync::Arc;

use bevy::prelude::*;
pub use entities::{Pose, aim};
pub use spin::Spin;
pub use steering::{Steered, Steering};

use crate::assembly::Assembly;

/// The frame's order, in `Update`. Steering has happened by then, in `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The spin advances, and keys are read for the next frame.
    Play,
    /// Moves and reloads become edits, and the edited scene is staged.
    Edit,
    /// Entities follow the staged scene.
    Spawn,
    /// Transforms follow poses and the spin.
    Place,
    /// Pictures are asked for.
    Show,
}

/// What the entities stand for. Replace it, and they follow.
#[derive(Resource, Clone, Deref)]
pub struct Staged(pub Arc<Assembly>);

pub fn plugin(app: &mut App) {
    app.configure_sets(Update, (Step::Play, Step::Edit, Step::Spawn, Step::Place, Step::Show).chain());
    app.add_plugins((entities::plugin, spin::plugin, steering::plugin));
}

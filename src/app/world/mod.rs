//! A scene as entities, and the systems that spin, steer, clamp and draw them.

pub mod canvas;
mod entities;
#[cfg(not(target_arch = "wasm32"))]
pub mod offscreen;
mod spin;
mod steering;
mod transfer;
pub mod uploads;

pub use entities::Pose;
pub use spin::Spin;
pub use steering::{Steered, Steering};

use super::prelude::*;

/// What the entities stand for. Replace it, and they follow.
#[derive(Resource, Clone, Deref)]
pub struct ActiveScene(pub Arc<ResolvedScene>);

pub fn plugin(app: &mut App) {
    app.add_plugins((canvas::plugin, entities::plugin, spin::plugin, steering::plugin));
}

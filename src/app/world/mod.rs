//! Turns a scene into entities, and has the systems that spin, steer and draw them.

pub mod canvas;
mod canvas_targets;
mod entities;
mod glsl_pass;
mod spin;
mod srgb_copy;
mod steering;
#[cfg(test)]
mod tests;
pub mod uploads;

pub use entities::Pose;
pub use glsl_pass::GlslDrawing;
pub use spin::Spin;
pub use steering::{Steered, Steering};

use super::prelude::*;

/// The scene that the entities stand for. When it is replaced, the entities are updated to match.
#[derive(Resource, Clone, Deref)]
pub struct ActiveScene(pub Arc<ResolvedScene>);

/// Other versions of the active scene, which a comparison shows beside it. Each has its own entities, in its own
/// render layer.
#[derive(Resource, Default, Deref)]
pub struct OtherScenes(pub Vec<Arc<ResolvedScene>>);

impl OtherScenes {
    /// Returns the render layer of a scene. Any scene that is not one of these counts as the active scene, in layer 0.
    pub fn layer_of(&self, scene: &Arc<ResolvedScene>) -> usize {
        self.iter().position(|other| Arc::ptr_eq(other, scene)).map_or(0, |index| index + 1)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<OtherScenes>();
    app.add_plugins((canvas::plugin, entities::plugin, spin::plugin, steering::plugin));
}

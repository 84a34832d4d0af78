//! A scene as entities, and the systems that spin, steer, clamp and draw them.

pub mod canvas;
mod entities;
mod spin;
mod srgb_copy;
mod steering;
pub mod uploads;

pub use entities::Pose;
pub use spin::Spin;
pub use steering::{Steered, Steering};

use super::prelude::*;

/// What the entities stand for. Replace it, and they follow.
#[derive(Resource, Clone, Deref)]
pub struct ActiveScene(pub Arc<ResolvedScene>);

/// Other versions of the active scene, which a comparison sets beside it. Each has entities of its own, in a render
/// layer of its own.
#[derive(Resource, Default, Deref)]
pub struct OtherScenes(pub Vec<Arc<ResolvedScene>>);

impl OtherScenes {
    /// The active scene has layer 0.
    pub fn layer_of(&self, scene: &Arc<ResolvedScene>) -> usize {
        self.iter().position(|other| Arc::ptr_eq(other, scene)).map_or(0, |index| index + 1)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<OtherScenes>();
    app.add_plugins((canvas::plugin, entities::plugin, spin::plugin, steering::plugin));
}

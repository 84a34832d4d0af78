//! The ECS application. Each file's `plugin` owns the resources and components that the file declares.

pub mod engine;

mod notices;

pub mod world;

pub mod document;

pub mod settings;
pub mod viewport;

pub mod ui;

pub mod window;

pub use notices::{Activity, Notices};
use prelude::*;

mod prelude {
    pub use std::sync::Arc;

    pub use bevy::{ecs::system::SystemParam, prelude::*};

    pub use super::{Activity, AppSystems, Notices, SceneOpened, per_scene, world::ActiveScene};
    pub(crate) use crate::base::{Diagnostic, Job, Result, Source, msg, tr};
    pub use crate::scene::{ResolvedScene, Scene};
}

/// The frame's order, in `Update`. Steering comes before it, in `FixedUpdate`, and the panels after, in egui's pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AppSystems {
    /// The spin advances, and keys are read for the next frame.
    Play,
    /// The keys' moves, and what the panels have asked for, are carried out.
    Act,
    /// What has finished loading is taken in, and what has changed on disk starts to load.
    Load,
    /// The edited scene is joined with its files.
    Resolve,
    /// Entities follow the resolved scene.
    Spawn,
    /// Transforms follow poses and the spin.
    Place,
    /// Pictures are asked for, and the probe follows.
    Render,
}

pub fn plugin(app: &mut App) {
    use AppSystems::*;
    app.configure_sets(Update, (Play, Act, Load, Resolve, Spawn, Place, Render).chain());
    app.add_plugins((per_scene::<Notices>, world::plugin));
}

/// Another scene has replaced the last.
#[derive(Event)]
pub struct SceneOpened;

/// A plugin for a resource that starts afresh with each scene.
pub fn per_scene<R: Resource + Default>(app: &mut App) {
    app.init_resource::<R>()
        .add_observer(|_: On<SceneOpened>, mut commands: Commands| commands.insert_resource(R::default()));
}

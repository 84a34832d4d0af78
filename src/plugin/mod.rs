//! Phong lighting and shadows for Bevy, driven by components. This folder knows nothing of scene files or of egui.
//!
//! A Bevy `Material` can neither use a stencil buffer nor blend display values, so the plugin has a render pass of its
//! own. In each frame, `frame` copies the entities into the render world. `planar_shadows` or `shadow_maps` plans the
//! shadows, `draws` prepares the draw calls, and `painter` records them.

mod backdrops;
mod camera_pass;
mod components;
mod draws;
mod facets;
#[cfg(feature = "app")]
pub mod footprints;
mod frame;
mod frame_cache;
mod lab_components;
mod mask_passes;
mod material_textures;
mod outline;
pub mod painter;
mod pipelines;
mod planar_shadows;
pub mod shader;
mod shadow_maps;
pub mod targets;
mod uniforms;
pub mod view;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};
pub use components::*;
pub(crate) use lab_components::*;

/// Draws every mesh that has a [`PhongMaterial`] under each 3D camera, with its shadows.
///
/// Add it after Bevy's `DefaultPlugins`.
#[derive(Default)]
#[non_exhaustive]
pub struct PhongPlugin;

impl PhongPlugin {
    /// Creates the plugin. It has no options.
    pub fn new() -> Self {
        Self
    }
}

impl Plugin for PhongPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<PhongMaterial>();
        app.register_type::<PhongLight>();
        app.register_type::<PhongSettings>();
        app.register_type::<PlanarShadowCaster>();
        app.register_type::<PlanarShadowReceiver>();
        app.add_plugins(facets::plugin);
    }

    // Bevy's 3D schedule replaces any earlier schedule of the same name, so our systems are added to it only after
    // every plugin has been built.
    fn finish(&self, app: &mut App) {
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render_app.init_gpu_resource::<pipelines::Pipelines>();
            render_app.add_systems(Render, pipelines::end_frame.in_set(RenderSystems::Cleanup));
            frame::add_to(render_app);
            camera_pass::add_to(render_app);
        }
    }
}

//! Phong lighting and shadows for Bevy, driven by components. Knows no scene file and no egui.
//!
//! A `Material` can use neither a stencil buffer nor display-space blending, so this is a pass of its own.

mod backdrops;
mod camera_pass;
mod components;
mod draws;
mod facets;
pub mod frame;
mod frame_cache;
mod outline;
pub mod painter;
pub mod pipelines;
mod planar_shadows;
pub mod shader;
mod shadow_maps;
mod uniforms;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};
pub use components::*;

/// Draws every mesh that has a [`PhongMaterial`] under each 3D camera, with its shadows.
///
/// Add it after Bevy's `DefaultPlugins`.
#[derive(Default)]
#[non_exhaustive]
pub struct PhongPlugin;

impl PhongPlugin {
    /// The plugin; it has no options.
    pub fn new() -> Self {
        Self
    }
}

impl Plugin for PhongPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<PhongMaterial>().register_type::<PhongLight>().register_type::<PhongSettings>();
        app.register_type::<PlanarShadowCaster>().register_type::<PlanarShadowReceiver>().add_plugins(facets::plugin);
    }

    // Bevy's 3D schedule replaces any earlier one of its name, so we join it once every plugin is built.
    fn finish(&self, app: &mut App) {
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render_app.init_gpu_resource::<pipelines::Pipelines>();
            render_app.add_systems(Render, pipelines::end_frame.in_set(RenderSystems::Cleanup));
            frame::add_to(render_app);
            camera_pass::add_to(render_app);
        }
    }
}

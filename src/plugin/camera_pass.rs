//! Draws for a game's own 3D cameras. The pass shares their depth buffer with Bevy's materials.

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use bevy::render::{Extract, sync_world::RenderEntity};
use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{PhongSettings, painter::Painter, view::RenderView};

pub(super) fn add_to(render_app: &mut SubApp) {
    render_app.add_systems(ExtractSchedule, extract_settings);
    render_app.add_systems(
        Core3d,
        draw_camera.in_set(Core3dSystems::MainPass).after(main_opaque_pass_3d).before(main_transparent_pass_3d),
    );
}

/// Gives each 3D camera in the render world its settings, or the default settings if it has none.
fn extract_settings(
    mut commands: Commands,
    cameras: Extract<Query<(RenderEntity, Option<&PhongSettings>), With<Camera3d>>>,
) {
    for (camera, settings) in &cameras {
        commands.entity(camera).insert(settings.copied().unwrap_or_default());
    }
}

fn draw_camera(
    camera: ViewQuery<(&ExtractedView, &PhongSettings, &ViewTarget, &ViewDepthTexture, &Msaa, Option<&RenderLayers>)>,
    mut painter: Painter,
    mut context: RenderContext,
) {
    if !painter.has_work() {
        return;
    }
    let (camera, settings, target, depth_texture, msaa, layers) = camera.into_inner();

    let viewport_origin = camera.viewport.xy();
    let viewport_size = camera.viewport.zw();
    let view = RenderView {
        settings: *settings,
        clip_from_world: camera.clip_from_view.as_dmat4() * camera.world_from_view.to_matrix().as_dmat4().inverse(),
        eye: camera.world_from_view.translation(),
        back: *camera.world_from_view.back(),
        viewport: URect::from_corners(viewport_origin, viewport_origin + viewport_size),
        target_origin: UVec2::ZERO,
        layers: layers.cloned().unwrap_or_default(),
        format: camera.target_format,
        samples: msaa.samples(),
        is_mirrored: camera.invert_culling,
        shares_depth: true,
    };

    let color = target.get_color_attachment();
    let depth = depth_texture.get_attachment(wgpu::StoreOp::Store);
    painter.paint(context.command_encoder(), &view, color, depth);
}

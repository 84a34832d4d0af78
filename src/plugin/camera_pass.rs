//! Draws under a game's own 3D cameras, sharing their depth buffer with Bevy's materials.

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use bevy::render::{Extract, sync_world::RenderEntity};
use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{PhongSettings, frame::RenderView, painter::Painter};

pub(super) fn add_to(render_app: &mut SubApp) {
    let pass = draw.in_set(Core3dSystems::MainPass).after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    render_app.add_systems(ExtractSchedule, extract).add_systems(Core3d, pass);
}

fn extract(mut commands: Commands, cameras: Extract<Query<(RenderEntity, Option<&PhongSettings>), With<Camera3d>>>) {
    for (camera, settings) in &cameras {
        commands.entity(camera).insert(settings.copied().unwrap_or_default());
    }
}

fn draw(
    camera: ViewQuery<(&ExtractedView, &PhongSettings, &ViewTarget, &ViewDepthTexture, &Msaa, Option<&RenderLayers>)>,
    mut painter: Painter,
    mut context: RenderContext,
) {
    if !painter.has_work() {
        return;
    }
    let (camera, settings, target, depth, msaa, layers) = camera.into_inner();
    let view = RenderView {
        settings: *settings,
        clip_from_world: camera.clip_from_view.as_dmat4() * camera.world_from_view.to_matrix().as_dmat4().inverse(),
        eye: camera.world_from_view.translation(),
        back: *camera.world_from_view.back(),
        viewport: URect::from_corners(camera.viewport.xy(), camera.viewport.xy() + camera.viewport.zw()),
        layers: layers.cloned().unwrap_or_default(),
        format: camera.target_format,
        samples: msaa.samples(),
        mirrored: camera.invert_culling,
        shares_depth: true,
    };
    painter.paint(
        context.command_encoder(),
        &view,
        target.get_color_attachment(),
        depth.get_attachment(wgpu::StoreOp::Store),
    );
}

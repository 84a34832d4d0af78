//! Finds the pixels that differ between two frames in which only some meshes have moved.

use bevy::{math::DMat4, prelude::*};

use super::frame::ExtractedFrame;
use super::planar_shadows::PlanarShadowPlan;
use super::shader::CheckedShader;
use super::view::RenderView;

/// The footprint of each mesh in one frame, in drawing order.
pub struct Footprints(Vec<Footprint>);

struct Footprint {
    world_from_local: DMat4,
    /// The pixels that the mesh and its shadows may touch.
    area: URect,
}

impl Footprints {
    /// Returns `None` if a pixel outside the footprints could change. That is so with shadow maps, whose shadows may
    /// fall anywhere, and with a user's shader, which may read the time.
    pub fn new(frame: &ExtractedFrame, view: &RenderView) -> Option<Self> {
        if view.settings.shadow_maps.is_some() || frame.shader.0 != *CheckedShader::built_in() {
            return None;
        }

        let mut shadow_areas = vec![URect::EMPTY; frame.drawables.len()];
        let plan =
            PlanarShadowPlan::new(&frame.casters_in(view), &frame.visible_in(view), &frame.lights_in(view), view);
        for shadow in plan.masks.iter().flat_map(|mask| mask.shadows_by_receiver.iter().flatten()) {
            let area = &mut shadow_areas[frame.drawables.element_offset(shadow.caster)?];
            *area = area.union(shadow.area);
        }

        let mut footprints = Vec::new();
        for drawable in frame.drawables_in(view) {
            let own_area = drawable.pixels_under(view, drawable.clip_from_local(view));
            let shadow_area = shadow_areas[frame.drawables.element_offset(drawable)?];
            let area = if own_area.is_empty() { shadow_area } else { own_area.union(shadow_area) };
            footprints.push(Footprint { world_from_local: drawable.world_from_local, area });
        }
        Some(Self(footprints))
    }

    /// The pixels that may differ from an earlier frame of the same meshes, materials, lights and camera.
    pub fn changed_since(&self, earlier: &Self) -> URect {
        let moved = self.0.iter().zip(&earlier.0).filter(|(now, then)| now.world_from_local != then.world_from_local);
        moved.fold(URect::EMPTY, |area, (now, then)| area.union(now.area).union(then.area))
    }
}

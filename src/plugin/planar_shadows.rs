//! Which casters must be flattened onto which receivers, for which lights, and by what matrix.

use bevy::math::{DMat4, DVec4};
use bevy::prelude::*;

use super::frame::{Drawable, RenderView};
use crate::optics::shadow::{faces_light, rounding_margin, shadow_matrix};
use crate::optics::{Bounds, Faces, lighting::Light};
use crate::plugin::shader::LIGHTS_PER_MASK;

/// The shadows of up to three lights.
pub struct MaskPlan<'a> {
    /// The pixels that they may touch.
    pub area: URect,
    /// For each of the shadowed receivers.
    pub shadows: Vec<Vec<FlattenedCaster<'a>>>,
}

pub struct FlattenedCaster<'a> {
    pub caster: &'a Drawable,
    pub channel: usize,
    pub clip_from_local: DMat4,
    pub height_from_local: DVec4,
    /// Positive on the plane's side of the light.
    pub w_from_local: DVec4,
    /// Whether the faces that the light cannot see may be left out.
    pub lit_side_only: bool,
}

#[derive(Default)]
pub struct PlanarShadowPlan<'a> {
    /// The receivers on which some shadow may be seen, in drawing order.
    pub receivers: Vec<&'a Drawable>,
    pub masks: Vec<MaskPlan<'a>>,
}

impl<'a> PlanarShadowPlan<'a> {
    /// `seen` are the items in view.
    pub fn new(casters: &[&'a Drawable], seen: &[&'a Drawable], lights: &[Light], view: &RenderView) -> Self {
        let lights: Vec<Vec4> = lights.iter().filter(|light| light.casts_shadows).map(Light::homogeneous).collect();
        let masks = lights.chunks(LIGHTS_PER_MASK).map(|_| MaskPlan { area: URect::EMPTY, shadows: Vec::new() });
        let mut plan = Self { receivers: Vec::new(), masks: masks.collect() };
        for (receiver, plane) in seen.iter().filter_map(|item| Some((*item, item.plane?))) {
            let screen = ReceiverInView::new(receiver, plane, view);
            for (mask, lights) in plan.masks.iter_mut().zip(lights.chunks(LIGHTS_PER_MASK)) {
                let shadows = mask.shadows.push_mut(Vec::new());
                for (channel, light) in lights.iter().enumerate().filter(|(_, light)| faces_light(plane, **light)) {
                    let others = casters.iter().filter(|caster| !std::ptr::eq(**caster, receiver));
                    for (flattening, area) in others.filter_map(|caster| screen.flatten(caster, *light, channel)) {
                        shadows.push(flattening);
                        mask.area = mask.area.union(area);
                    }
                }
            }
            if plan.masks.iter().any(|mask| mask.shadows.last().is_some_and(|shadows| !shadows.is_empty())) {
                plan.receivers.push(receiver);
            } else {
                plan.masks.iter_mut().for_each(|mask| drop(mask.shadows.pop()));
            }
        }
        plan
    }
}

/// A receiver, as a view sees it.
struct ReceiverInView<'a> {
    view: &'a RenderView,
    receiver: &'a Drawable,
    local_from_world: DMat4,
    plane: DVec4,
    margin: f64,
    pixels: URect,
    seen_from_front: bool,
}

impl<'a> ReceiverInView<'a> {
    fn new(receiver: &'a Drawable, plane: Vec4, view: &'a RenderView) -> Self {
        let place = Bounds::around(receiver.corners(receiver.world_from_local).map(|corner| corner.xyz().as_vec3()));
        Self {
            view,
            receiver,
            local_from_world: receiver.world_from_local.inverse(),
            plane: plane.as_dvec4(),
            margin: rounding_margin(plane, place.min.abs().max(place.max.abs())).into(),
            pixels: view.pixels_under(&receiver.corners(view.clip_from_world * receiver.world_from_local)),
            // A point at infinite depth in clip space is the eye, for either projection.
            seen_from_front: plane.as_dvec4().dot(view.clip_from_world.inverse() * DVec4::Z) > 0.0,
        }
    }

    /// None if no part of the shadow can be seen on this receiver. The tests are linear in homogeneous coordinates,
    /// so they also hold for a caster that reaches beyond the light.
    fn flatten<'c>(&self, caster: &'c Drawable, light: Vec4, channel: usize) -> Option<(FlattenedCaster<'c>, URect)> {
        let height_from_local = caster.world_from_local.transpose() * (self.plane - DVec4::W * self.margin);
        if caster.corners(DMat4::IDENTITY).iter().all(|corner| height_from_local.dot(*corner) <= 0.0) {
            return None;
        }
        let light = light.as_dvec4();
        // Scaled so that w is 1 on the plane, however close to it the light is.
        let flat_from_local = shadow_matrix(self.plane, light) / self.plane.dot(light) * caster.world_from_local;
        let on_receiver = caster.corners(self.local_from_world * flat_from_local);
        let all = |outside: &dyn Fn(&DVec4) -> bool| on_receiver.iter().all(outside);
        let (min, max) = (self.receiver.bounds.min.as_dvec3(), self.receiver.bounds.max.as_dvec3());
        let beside = |axis: usize| {
            all(&|point| point[axis] < min[axis] * point.w) || all(&|point| point[axis] > max[axis] * point.w)
        };
        if all(&|point| point.w <= 0.0) || (0..3).any(beside) {
            return None;
        }
        let mut rows = (self.view.clip_from_world * flat_from_local).transpose();
        // The stencil decides where a shadow shows, so its own depth must not get it clipped.
        rows.z_axis = rows.w_axis * 0.5;
        let clip_from_local = rows.transpose();
        let in_clip = caster.corners(clip_from_local);
        let area = self.view.pixels_under(&in_clip).intersect(self.pixels);
        if RenderView::misses(&in_clip) || area.is_empty() {
            return None;
        }
        let lit_side_only = caster.faces() == Faces::Closed && self.seen_from_front && !caster.holds(light);
        Some((
            FlattenedCaster {
                caster,
                channel,
                clip_from_local,
                height_from_local,
                w_from_local: flat_from_local.row(3),
                lit_side_only,
            },
            area,
        ))
    }
}

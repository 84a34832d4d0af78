//! Plans the planar shadows: which casters must be flattened onto which receivers, for which lights, and by what
//! matrix.
//!
//! The shadows are drawn into masks. A mask is an image that has a colour channel for each of three lights, and says
//! which pixels of the picture are in that light's shadow.

use bevy::math::{DMat4, DVec4};
use bevy::prelude::*;

use super::frame::Drawable;
use super::shader::LIGHTS_PER_MASK;
use super::view::{RenderView, is_off_screen};
use crate::optics::shadow::{faces_light, rounding_margin, shadow_matrix};
use crate::optics::{Bounds, Faces, lighting::Light};

#[derive(Default)]
pub struct PlanarShadowPlan<'a> {
    /// The receivers on which some shadow may be seen, in drawing order.
    pub receivers: Vec<&'a Drawable>,
    pub masks: Vec<MaskPlan<'a>>,
}

/// The shadows that go into one mask.
pub struct MaskPlan<'a> {
    /// The pixels that the shadows may touch.
    pub area: URect,
    /// There is a list of shadows for each of [`PlanarShadowPlan::receivers`].
    pub shadows_by_receiver: Vec<Vec<FlattenedCaster<'a>>>,
}

/// The shadow of one caster, from one light, on one receiver.
pub struct FlattenedCaster<'a> {
    pub caster: &'a Drawable,
    /// The light's colour channel in the mask.
    pub channel: usize,
    /// The pixels that the shadow may touch.
    pub area: URect,
    /// This matrix flattens the caster onto the receiver's plane, and then projects it onto the screen.
    pub clip_from_local: DMat4,
    /// The dot product of this and a point is the point's height above the plane.
    pub height_from_local: DVec4,
    /// The dot product of this and a point is the flattened point's w. It is positive on the plane's side of the light.
    pub w_from_local: DVec4,
    /// Whether the faces that the light cannot see may be left out.
    pub can_cull_unlit_faces: bool,
}

impl<'a> PlanarShadowPlan<'a> {
    /// Plans the shadows on those of the `visible` meshes that are receivers.
    pub fn new(casters: &[&'a Drawable], visible: &[&'a Drawable], lights: &[Light], view: &RenderView) -> Self {
        let lights: Vec<Vec4> = lights.iter().filter(|light| light.casts_shadows).map(Light::homogeneous).collect();
        let lights_by_mask = lights.chunks(LIGHTS_PER_MASK);
        let masks = lights_by_mask.clone().map(|_| MaskPlan { area: URect::EMPTY, shadows_by_receiver: Vec::new() });
        let mut plan = Self { receivers: Vec::new(), masks: masks.collect() };

        for &drawable in visible {
            let Some(plane) = drawable.receiver_plane else { continue };
            let receiver = ReceiverInView::new(drawable, plane, view);
            let shadows_by_mask: Vec<Vec<FlattenedCaster>> =
                lights_by_mask.clone().map(|lights| receiver.shadows(casters, lights)).collect();
            if shadows_by_mask.iter().all(Vec::is_empty) {
                continue;
            }

            plan.receivers.push(drawable);
            for (mask, shadows) in plan.masks.iter_mut().zip(shadows_by_mask) {
                for shadow in &shadows {
                    mask.area = mask.area.union(shadow.area);
                }
                mask.shadows_by_receiver.push(shadows);
            }
        }
        plan
    }
}

/// A receiver, as one view sees it.
struct ReceiverInView<'a> {
    view: &'a RenderView,
    receiver: &'a Drawable,
    local_from_world: DMat4,
    /// The receiver's plane (A, B, C, D) in world space.
    plane: Vec4,
    /// A point that is closer to the plane than this counts as being on it.
    margin: f64,
    /// The pixels that the receiver may touch.
    area: URect,
    is_seen_from_front: bool,
}

impl<'a> ReceiverInView<'a> {
    fn new(receiver: &'a Drawable, plane: Vec4, view: &'a RenderView) -> Self {
        let bounds = Bounds::around(receiver.world_corners());
        let largest_coordinates = bounds.min.abs().max(bounds.max.abs());
        // The point at infinite depth in clip space is the eye, for both perspective and orthographic cameras.
        let eye = view.clip_from_world.inverse() * DVec4::Z;
        Self {
            view,
            receiver,
            local_from_world: receiver.world_from_local.inverse(),
            plane,
            margin: rounding_margin(plane, largest_coordinates).into(),
            area: view.pixels_under(&receiver.clip_corners(view)),
            is_seen_from_front: plane.as_dvec4().dot(eye) > 0.0,
        }
    }

    /// Returns the shadows that may be seen on this receiver, from the lights of one mask.
    fn shadows<'c>(&self, casters: &[&'c Drawable], lights: &[Vec4]) -> Vec<FlattenedCaster<'c>> {
        let mut shadows = Vec::new();
        for (channel, &light) in lights.iter().enumerate() {
            if !faces_light(self.plane, light) {
                continue;
            }
            for &caster in casters {
                if !std::ptr::eq(caster, self.receiver) {
                    shadows.extend(self.flatten(caster, light.as_dvec4(), channel));
                }
            }
        }
        shadows
    }

    /// Returns a caster's shadow, or `None` if no part of it can be seen on this receiver.
    fn flatten<'c>(&self, caster: &'c Drawable, light: DVec4, channel: usize) -> Option<FlattenedCaster<'c>> {
        let plane = self.plane.as_dvec4();
        let height_from_local = caster.world_from_local.transpose() * (plane - DVec4::W * self.margin);
        let is_behind_plane =
            caster.corners(DMat4::IDENTITY).iter().all(|corner| height_from_local.dot(*corner) <= 0.0);
        if is_behind_plane {
            return None;
        }

        // The shadow matrix is scaled so that w is 1 on the plane, however close to the plane the light is.
        let flattened_from_local = shadow_matrix(plane, light) / plane.dot(light) * caster.world_from_local;
        if self.is_missed_by(&caster.corners(self.local_from_world * flattened_from_local)) {
            return None;
        }

        let clip_from_local = with_middle_depth(self.view.clip_from_world * flattened_from_local);
        let clip_corners = caster.corners(clip_from_local);
        let area = caster.pixels_under(self.view, clip_from_local).intersect(self.area);
        if is_off_screen(&clip_corners) || area.is_empty() {
            return None;
        }

        let is_closed = caster.faces() == Faces::Closed;
        Some(FlattenedCaster {
            caster,
            channel,
            area,
            clip_from_local,
            height_from_local,
            w_from_local: flattened_from_local.row(3),
            can_cull_unlit_faces: is_closed && self.is_seen_from_front && !caster.contains_light(light),
        })
    }

    /// Whether a flattened box lies wholly outside the receiver's bounds, given its corners in the receiver's space.
    ///
    /// The tests do not divide by w. They are linear in homogeneous coordinates, so they also hold for a caster that
    /// reaches beyond the light.
    fn is_missed_by(&self, corners: &[DVec4; 8]) -> bool {
        let min = self.receiver.bounds.min.as_dvec3();
        let max = self.receiver.bounds.max.as_dvec3();
        let is_beyond_light = corners.iter().all(|corner| corner.w <= 0.0);
        let is_outside_along = |axis: usize| {
            corners.iter().all(|corner| corner[axis] < min[axis] * corner.w)
                || corners.iter().all(|corner| corner[axis] > max[axis] * corner.w)
        };
        is_beyond_light || (0..3).any(is_outside_along)
    }
}

/// Changes a projection so that every point gets the depth 0.5. The stencil buffer decides where a shadow shows, so
/// the near and far planes must not clip it.
fn with_middle_depth(projection: DMat4) -> DMat4 {
    let mut rows = projection.transpose();
    rows.z_axis = rows.w_axis * 0.5;
    rows.transpose()
}

//! Tests a point against a shadow map, with no filter, with PCF or with PCSS. `plugin/shader/shadow_map.wgsl` is its
//! twin.

use bevy::math::{UVec2, Vec2, Vec3};

use super::frustum::Frustum;
use super::{ShadowFilter, ShadowMaps};
use crate::optics::Ray;

/// The steepest slope that is used, in texel widths of depth for each texel. Edge on, a surface's slope is infinite.
const STEEPEST_SLOPE: f32 = 16.0;
/// The smallest divisor in the slope. The divisor is 0 for a surface that the light sees edge on.
const SMALLEST_DIVISOR: f32 = 1e-6;
/// A point is in a map out to this multiple of its half width, so that rounding leaves no gap between a cube's faces.
const EDGE_TOLERANCE: f32 = 1.001;
/// A directional light looks as wide as a lamp of its size would at this distance, in scene units.
const SUN_DISTANCE: f32 = 10.0;
/// The number of samples with which PCSS searches for blockers.
const SEARCH_TAPS: u32 = 16;
/// The number of samples with which PCSS filters.
const FILTER_TAPS: u32 = 48;
/// PCSS searches as far as the penumbra of a blocker whose depth is the point's depth divided by this.
const SEARCH_DEPTH_DIVISOR: f32 = 3.0;
/// The largest radius of a penumbra, as a share of the map's side. It keeps the samples from spreading too thinly.
const WIDEST_PENUMBRA: f32 = 1.0 / 16.0;
/// π (3 − √5), in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The index of the frustum, among those of one light, in which a point is tested.
pub fn face_of(frusta: &[Frustum], point: Vec3) -> usize {
    if frusta.len() == 1 { 0 } else { cube_face(point - frusta[0].origin) }
}

/// The face of a cube map that a direction from its centre passes through, in the order +x, −x, +y, −y, +z, −z.
fn cube_face(direction: Vec3) -> usize {
    let axis = direction.abs().max_position();
    if direction[axis] < 0.0 { 2 * axis + 1 } else { 2 * axis }
}

/// Where a position beyond the edge of one face of a cube map is stored.
pub struct NeighboringFace {
    pub face: usize,
    /// The position in that face, from 0 to 1.
    pub uv: Vec2,
    /// The factor that converts a depth in that face to a depth in the first face.
    pub depth_scale: f32,
}

/// Follows `uv`, which is outside the range from 0 to 1 of one face of a cube map, into the face that holds it.
pub fn across_seam(cube: &[Frustum], face: usize, uv: Vec2) -> NeighboringFace {
    let direction = cube[face].ray(uv).direction;
    let neighbor = cube_face(direction);
    let in_neighbor = cube[neighbor].axes.transpose() * direction;
    NeighboringFace {
        face: neighbor,
        uv: (Vec2::new(in_neighbor.x, -in_neighbor.y) / in_neighbor.z + 1.0) / 2.0,
        depth_scale: 1.0 / in_neighbor.z,
    }
}

impl Frustum {
    /// The ray from the light through a position in the map. `uv` goes from 0 to 1, from the map's top left corner.
    /// The ray's parameter t is the depth.
    pub fn ray(&self, uv: Vec2) -> Ray {
        let across = self.axes * (Vec2::new(uv.x - 0.5, 0.5 - uv.y) * 2.0 * self.half_width).extend(0.0);
        if self.is_parallel {
            Ray { origin: self.origin + across, direction: self.axes.z_axis }
        } else {
            Ray { origin: self.origin, direction: self.axes.z_axis + across }
        }
    }
}

/// A point of a surface, projected into a shadow map and ready to be tested against it.
///
/// The tests read the map through a function, `stored_depth`. It takes an offset in texels from the point, and returns
/// the map's depth there, or infinity where the map holds nothing.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    /// The point's position in the map, in texels from the top left corner.
    pub position: Vec2,
    pub depth: f32,
    /// The width of a texel at the point's depth, in scene units.
    pub texel_width: f32,
    /// How much deeper the surface is one texel to the right and one texel down, in texel widths.
    pub slope: Vec2,
    /// The slope-scaled depth bias, in scene units. It keeps a surface from shadowing itself, which is shadow acne.
    pub bias: f32,
    is_parallel: bool,
    settings: ShadowMaps,
}

impl Lookup {
    /// Returns None for a point outside the map. `normal` is that of the surface's own plane, not an interpolated one.
    pub fn new(frustum: &Frustum, settings: ShadowMaps, point: Vec3, normal: Vec3) -> Option<Self> {
        let point = frustum.to_light_space(point);
        let half_width = frustum.half_width_at(point.z);
        let is_in_map = point.z > 0.0 && point.truncate().abs().max_element() <= EDGE_TOLERANCE * half_width;
        if !is_in_map {
            return None;
        }

        let resolution = settings.resolution as f32;
        let texel_width = 2.0 * half_width / resolution;
        let slope = depth_slope(frustum, point, frustum.axes.transpose() * normal);
        Some(Self {
            position: (Vec2::new(point.x, -point.y) / half_width + 1.0) * resolution / 2.0,
            depth: point.z,
            texel_width,
            slope,
            bias: settings.bias * texel_width * (1.0 + slope.abs().element_sum()),
            is_parallel: frustum.is_parallel,
            settings,
        })
    }

    /// The texel at an offset from the point, or the nearest texel that the map has.
    pub fn texel(&self, offset: Vec2) -> UVec2 {
        (self.position + offset).as_uvec2().min(UVec2::splat(self.settings.resolution - 1))
    }

    /// Whether a caster at this depth, in the point's own texel, hides the light from the point.
    pub fn is_behind(&self, caster_depth: f32) -> bool {
        caster_depth < self.depth - self.bias
    }

    /// The share of the light that reaches the point: 0 in full shadow, and 1 in full light.
    pub fn visibility(&self, light_size: f32, stored_depth: impl Fn(Vec2) -> f32) -> f32 {
        match self.settings.filter {
            ShadowFilter::None => self.tap_visibility(Vec2::ZERO, &stored_depth),
            ShadowFilter::Pcf => self.pcf(&stored_depth),
            ShadowFilter::Soft => self.pcss(light_size, &stored_depth),
        }
    }

    /// The depth of the caster that hides the light at an offset from the point, if there is one.
    ///
    /// A sloping surface is itself nearer to the light at some offsets. That is allowed for here, with a receiver-plane
    /// depth bias, because a wide filter would otherwise need a large bias.
    fn blocker(&self, offset: Vec2, stored_depth: &impl Fn(Vec2) -> f32) -> Option<f32> {
        let depth_change = (self.slope.dot(offset) * self.texel_width).min(0.0);
        let receiver_depth =
            if self.is_parallel { self.depth + depth_change } else { self.depth / (1.0 - depth_change / self.depth) };

        let caster_depth = stored_depth(offset);
        if caster_depth < receiver_depth - self.bias { Some(caster_depth) } else { None }
    }

    /// One sample, or tap, of a filter: 0 if the light is hidden at an offset from the point, and 1 if it is not.
    fn tap_visibility(&self, offset: Vec2, stored_depth: &impl Fn(Vec2) -> f32) -> f32 {
        if self.blocker(offset, stored_depth).is_some() { 0.0 } else { 1.0 }
    }

    /// Percentage-closer filtering (PCF): the lit share of a square around the point that is two texels wide.
    fn pcf(&self, stored_depth: &impl Fn(Vec2) -> f32) -> f32 {
        // The square lies over 3×3 texels. These are the shares of each column (in x) and row (in y) that it covers.
        let within_texel = self.position.fract_gl();
        let coverage = [1.0 - within_texel, Vec2::ONE, within_texel];

        let mut hidden_area = 0.0;
        for row in 0..3 {
            for column in 0..3 {
                let offset = Vec2::new(column as f32, row as f32) - 1.0;
                hidden_area += coverage[column].x * coverage[row].y * (1.0 - self.tap_visibility(offset, stored_depth));
            }
        }
        let whole_area = 2.0 * 2.0;
        (1.0 - hidden_area / whole_area).max(0.0)
    }

    /// Percentage-closer soft shadows (PCSS). It searches for blockers, estimates the penumbra from their mean depth,
    /// and then filters over a disc of that size.
    fn pcss(&self, light_size: f32, stored_depth: &impl Fn(Vec2) -> f32) -> f32 {
        let search_radius = self.penumbra(self.depth / SEARCH_DEPTH_DIVISOR, light_size);
        let Some(blocker_depth) = self.mean_blocker_depth(search_radius, stored_depth) else { return 1.0 };

        let filter_radius = self.penumbra(blocker_depth, light_size).min(search_radius);
        let offsets = (0..FILTER_TAPS).map(|tap| spiral(tap, FILTER_TAPS) * filter_radius);
        let lit_taps: f32 = offsets.map(|offset| self.tap_visibility(offset, stored_depth)).sum();
        lit_taps / FILTER_TAPS as f32
    }

    /// The blocker search of PCSS, within a radius in texels. Returns None if nothing there hides the light.
    fn mean_blocker_depth(&self, radius: f32, stored_depth: &impl Fn(Vec2) -> f32) -> Option<f32> {
        let mut sum = 0.0;
        let mut count = 0;
        for tap in 0..SEARCH_TAPS {
            if let Some(depth) = self.blocker(spiral(tap, SEARCH_TAPS) * radius, stored_depth) {
                sum += depth;
                count += 1;
            }
        }
        if count == 0 { None } else { Some(sum / count as f32) }
    }

    /// Half the width of a blocker's penumbra, in texels, and at least 1. By similar triangles,
    /// width = light size × (depth − blocker's depth) / blocker's depth.
    fn penumbra(&self, blocker_depth: f32, light_size: f32) -> f32 {
        let light_distance = if self.is_parallel { SUN_DISTANCE } else { blocker_depth };
        let width = light_size * (self.depth - blocker_depth) / light_distance;
        let largest_radius = self.settings.resolution as f32 * WIDEST_PENUMBRA;
        (0.5 * width / self.texel_width).min(largest_radius).max(1.0)
    }
}

/// The value of [`Lookup::slope`] for the plane through `point` with `normal`. Both are in light space.
fn depth_slope(frustum: &Frustum, point: Vec3, normal: Vec3) -> Vec2 {
    let normal_along_ray = if frustum.is_parallel { normal.z } else { normal.dot(point) / point.z };
    let divisor = normal_along_ray.abs().max(SMALLEST_DIVISOR).copysign(normal_along_ray);
    let slope = Vec2::new(-normal.x, normal.y) / divisor;
    slope.clamp(Vec2::splat(-STEEPEST_SLOPE), Vec2::splat(STEEPEST_SLOPE))
}

/// One point of Vogel's spiral, which spreads `tap_count` points evenly over the unit disc, from its centre outward.
fn spiral(tap: u32, tap_count: u32) -> Vec2 {
    Vec2::from_angle(tap as f32 * GOLDEN_ANGLE) * (tap as f32 / tap_count as f32).sqrt()
}

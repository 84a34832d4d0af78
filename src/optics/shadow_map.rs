//! Shadow maps: what a light sees, and how a point is tested against that. `plugin/shader/shadow_map.wgsl` is the
//! test's twin, with the same function names.

use bevy::math::{DMat4, DVec4, Mat3, UVec2, Vec2, Vec3};
use bevy::reflect::Reflect;

use super::Ray;
use super::lighting::Light;
use crate::base::{choices, limits};

/// A wider spot gets a cube, as one map would be stretched too far at its edge.
const WIDEST_SPOT: f32 = 60.0;
/// In texel widths for each texel. Edge on, a surface's slope has no bound.
const STEEPEST: f32 = 16.0;
/// A directional light is as wide as a lamp of its size at this distance.
pub const SUN_DISTANCE: f32 = 10.0;
const SEARCH_TAPS: u32 = 16;
const SOFT_TAPS: u32 = 48;

choices! {
    /// How the edge of a mapped shadow is smoothed.
    #[non_exhaustive]
    pub enum ShadowFilter {
        /// Percentage-closer filtering: 3×3 texels are tested, and the answers blended.
        Pcf = "pcf",
        /// One texel is tested.
        None = "none",
        /// The edge widens with the light's size, and with the distance from the caster.
        Soft = "soft",
    }
}

/// Shadows from depth maps, which fall on every surface.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct ShadowMaps {
    /// Texels along each side of a map; 1024 by default. A point light has up to six maps.
    pub resolution: u32,
    /// How far a point must be behind the map to be in shadow: so many widths of a texel, times one more than the
    /// surface's slope. 1.5 by default.
    pub bias: f32,
    /// PCF by default.
    pub filter: ShadowFilter,
}

impl Default for ShadowMaps {
    fn default() -> Self {
        Self { resolution: 1024, bias: 1.5, filter: ShadowFilter::Pcf }
    }
}

/// What one map sees. Depths are measured along its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    pub origin: Vec3,
    /// Right, up and forward.
    pub axes: Mat3,
    /// Half its width: at depth 1, or everywhere if it is parallel.
    pub half: f32,
    pub is_parallel: bool,
    /// No caster is deeper.
    pub far: f32,
}

pub fn needs_cube(light: &Light) -> bool {
    light.kind.has_position() && !(light.is_limited_to_cone() && light.spot_cutoff <= WIDEST_SPOT)
}

/// One frustum, or a cube's six in the order +x, −x, +y, −y, +z, −z. `casters` are the corners of their boxes.
pub fn frusta(light: &Light, casters: &[[Vec3; 8]]) -> Vec<Frustum> {
    let (center, radius) = sphere_around(casters);
    let (origin, far) = (light.position, light.position.distance(center) + radius);
    let facing = |forward: Vec3| Frustum { origin, axes: axes_along(forward), half: 1.0, is_parallel: false, far };
    let forward = light.direction.normalize_or(Vec3::NEG_Y);
    if needs_cube(light) {
        Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(facing).collect()
    } else if light.kind.has_cone() {
        vec![Frustum { half: light.spot_cutoff.max(0.1).to_radians().tan(), ..facing(forward) }]
    } else {
        let origin = center - forward * 1.01 * radius;
        vec![Frustum { origin, half: radius, is_parallel: true, far: 2.02 * radius, ..facing(forward) }]
    }
}

/// Spheres, because a box would change as its body spins, and the texels would crawl.
fn sphere_around(boxes: &[[Vec3; 8]]) -> (Vec3, f32) {
    let sphere = |corners: &[Vec3; 8]| {
        let center = corners[0].midpoint(corners[7]);
        (center, corners.iter().map(|corner| corner.distance(center)).fold(0.0, f32::max))
    };
    let spheres = || boxes.iter().map(sphere).filter(|(_, radius)| *radius < limits::MAGNITUDE);
    let ends = spheres().flat_map(|(center, radius)| [center - radius, center + radius]);
    let middle = Some(super::Bounds::around(ends).center()).filter(|it| it.is_finite()).unwrap_or_default();
    (middle, spheres().map(|(center, radius)| center.distance(middle) + radius).fold(1e-6, f32::max))
}

fn axes_along(forward: Vec3) -> Mat3 {
    let right = forward.cross(if forward.y.abs() > 0.99 { Vec3::Z * forward.y } else { Vec3::Y }).normalize();
    Mat3::from_cols(right, right.cross(forward), forward)
}

/// Which of a light's frusta a point is tested in.
pub fn face_of(frusta: &[Frustum], point: Vec3) -> usize {
    if frusta.len() == 1 { 0 } else { cube_face(point - frusta[0].origin) }
}

fn cube_face(direction: Vec3) -> usize {
    let axis = direction.abs().max_position();
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// For a place beyond the edge of one face of a cube, from 0 to 1 within it: the face that holds it, the place in that
/// face, and the depth in the first face for each unit of depth in the other.
pub fn across_seam(cube: &[Frustum], face: usize, place: Vec2) -> (usize, Vec2, f32) {
    let direction = cube[face].ray(place).direction;
    let other = cube_face(direction);
    let seen = cube[other].axes.transpose() * direction;
    (other, (Vec2::new(seen.x, -seen.y) / seen.z + 1.0) / 2.0, 1.0 / seen.z)
}

impl Frustum {
    pub fn near(&self) -> f32 {
        if self.is_parallel { 0.0 } else { 1e-4 * self.far }
    }

    fn half_at(&self, depth: f32) -> f32 {
        if self.is_parallel { self.half } else { self.half * depth }
    }

    /// Through a place in the map, from 0 to 1 and from its top left. The ray's parameter is the depth.
    pub fn ray(&self, place: Vec2) -> Ray {
        let across = self.axes * (Vec2::new(place.x - 0.5, 0.5 - place.y) * 2.0 * self.half).extend(0.0);
        match self.is_parallel {
            true => Ray { origin: self.origin + across, direction: self.axes.z_axis },
            false => Ray { origin: self.origin, direction: self.axes.z_axis + across },
        }
    }

    /// False only if the box is wholly beyond one of its sides.
    pub fn may_see(&self, corners: &[Vec3; 8]) -> bool {
        let seen = corners.map(|corner| self.axes.transpose() * (corner - self.origin));
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        sides.iter().all(|side| seen.iter().any(|point| side.dot(*point) < self.half_at(point.z)))
    }

    pub fn depth_from_world(&self) -> DVec4 {
        let forward = self.axes.z_axis.as_dvec3();
        forward.extend(-forward.dot(self.origin.as_dvec3()))
    }

    /// Near is 1, as everywhere in Bevy.
    pub fn clip_from_world(&self) -> DMat4 {
        let across =
            |axis: Vec3| axis.as_dvec3().extend(-axis.as_dvec3().dot(self.origin.as_dvec3())) / f64::from(self.half);
        let depth = self.depth_from_world();
        let (z, w) = match self.is_parallel {
            true => (DVec4::W - depth / f64::from(self.far), DVec4::W),
            false => (DVec4::W * f64::from(self.near()), depth),
        };
        DMat4::from_cols(across(self.axes.x_axis), across(self.axes.y_axis), z, w).transpose()
    }
}

/// A point, as a map sees it.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    /// In texels.
    pub place: Vec2,
    pub depth: f32,
    pub texel_width: f32,
    /// How many texel widths deeper the surface is, a texel to the right and one down.
    pub slope: Vec2,
    pub bias: f32,
    is_parallel: bool,
    style: ShadowMaps,
}

impl Lookup {
    /// None outside the map. `normal` is that of the surface's own plane.
    pub fn new(frustum: &Frustum, style: ShadowMaps, point: Vec3, normal: Vec3) -> Option<Self> {
        let (seen, normal) = (frustum.axes.transpose() * (point - frustum.origin), frustum.axes.transpose() * normal);
        let (half, side) = (frustum.half_at(seen.z), style.resolution as f32);
        let facing = if frustum.is_parallel { normal.z } else { normal.dot(seen) / seen.z };
        let slope = Vec2::new(-normal.x, normal.y) / facing.abs().max(1e-6).copysign(facing);
        let (slope, texel_width) = (slope.clamp(Vec2::splat(-STEEPEST), Vec2::splat(STEEPEST)), 2.0 * half / side);
        (seen.z > 0.0 && seen.truncate().abs().max_element() <= 1.001 * half).then(|| Self {
            place: (Vec2::new(seen.x, -seen.y) / half + 1.0) * side / 2.0,
            depth: seen.z,
            texel_width,
            slope,
            bias: style.bias * texel_width * (1.0 + slope.abs().element_sum()),
            is_parallel: frustum.is_parallel,
            style,
        })
    }

    pub fn texel(&self, offset: Vec2) -> UVec2 {
        (self.place + offset).as_uvec2().min(UVec2::splat(self.style.resolution - 1))
    }

    /// The depth of what hides the light at a texel nearby, if anything does. Where the surface itself comes nearer
    /// the light, that is allowed for, or a wide filter would need a wide bias.
    fn blocker(&self, offset: Vec2, stored: &impl Fn(Vec2) -> f32) -> Option<f32> {
        let nearer = (self.slope.dot(offset) * self.texel_width).min(0.0);
        let own = if self.is_parallel { self.depth + nearer } else { self.depth / (1.0 - nearer / self.depth) };
        Some(stored(offset)).filter(|stored| *stored < own - self.bias)
    }

    /// In texels: half the width of the penumbra from a caster at a depth.
    fn penumbra(&self, blocker: f32, light_size: f32) -> f32 {
        let width = light_size * (self.depth - blocker) / if self.is_parallel { SUN_DISTANCE } else { blocker };
        (0.5 * width / self.texel_width).min(self.style.resolution as f32 / 16.0).max(1.0)
    }

    /// The share of the light that arrives. `stored` gives the map's depth at an offset in texels from the point, and
    /// is infinite where the map holds nothing.
    pub fn passed(&self, light_size: f32, stored: impl Fn(Vec2) -> f32) -> f32 {
        let passes = |offset: Vec2| f32::from(self.blocker(offset, &stored).is_none());
        match self.style.filter {
            ShadowFilter::None => passes(Vec2::ZERO),
            ShadowFilter::Pcf => {
                // The share of a square two texels wide that lies over each texel.
                let weights = [1.0 - self.place.fract_gl(), Vec2::ONE, self.place.fract_gl()];
                let hidden = |(x, y): (usize, usize)| {
                    weights[x].x * weights[y].y * (1.0 - passes(Vec2::new(x as f32, y as f32) - 1.0))
                };
                (1.0 - (0..9).map(|tap| hidden((tap % 3, tap / 3))).sum::<f32>() / 4.0).max(0.0)
            }
            ShadowFilter::Soft => {
                let reach = self.penumbra(self.depth / 3.0, light_size);
                let blockers =
                    (0..SEARCH_TAPS).filter_map(|tap| self.blocker(spiral(tap, SEARCH_TAPS) * reach, &stored));
                let (sum, count) = blockers.fold((0.0, 0.0), |(sum, count), depth| (sum + depth, count + 1.0));
                if count == 0.0 {
                    return 1.0;
                }
                let radius = self.penumbra(sum / count, light_size).min(reach);
                (0..SOFT_TAPS).map(|tap| passes(spiral(tap, SOFT_TAPS) * radius)).sum::<f32>() / SOFT_TAPS as f32
            }
        }
    }
}

/// Points spread evenly over the unit disc, from its centre, each a golden angle on from the last.
fn spiral(tap: u32, taps: u32) -> Vec2 {
    Vec2::from_angle(tap as f32 * 2.399_963) * (tap as f32 / taps as f32).sqrt()
}

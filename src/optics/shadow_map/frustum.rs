//! Decides which part of the scene each of a light's shadow maps covers.

use bevy::math::{DMat4, DVec4, Mat3, Vec3};

use crate::base::limits;
use crate::optics::Bounds;
use crate::optics::lighting::Light;

/// The widest cutoff, in degrees, of a spot that has one map. A wider spot gets a cube map, because one map would be
/// stretched too far at its edge.
const WIDEST_SPOT: f32 = 60.0;
/// The narrowest cutoff, in degrees, that a spot's map is made for. At 0 the map would have no width.
const NARROWEST_SPOT: f32 = 0.1;
/// A directional light's map begins and ends this many radii from the casters' centre, so that it clips none of them.
const DEPTH_MARGIN: f32 = 1.01;
/// The smallest radius of the sphere around the casters, in scene units. It gives a map a size when there are none.
const SMALLEST_RADIUS: f32 = 1e-6;
/// The depth of a perspective map's near plane, as a share of its far depth.
const NEAR_SHARE: f32 = 1e-4;
/// A unit vector whose y is larger than this is too close to the y axis for that to serve as "up".
const NEARLY_VERTICAL: f32 = 0.99;

/// The volume that one shadow map covers. Depths are measured along its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    pub origin: Vec3,
    /// The columns point right, up and forward.
    pub axes: Mat3,
    /// Half of its width at depth 1. If it is parallel, it has this width at every depth.
    pub half_width: f32,
    /// Whether its projection is orthographic, as a directional light's is.
    pub is_parallel: bool,
    /// A depth that no caster is beyond.
    pub far: f32,
}

/// Whether the light shines in so many directions that it needs the six faces of a cube map.
pub fn needs_cube(light: &Light) -> bool {
    let is_narrow_spot = light.is_limited_to_cone() && light.spot_cutoff <= WIDEST_SPOT;
    light.kind.has_position() && !is_narrow_spot
}

/// The frusta of a light's maps: one, or a cube's six in the order +x, −x, +y, −y, +z, −z. `casters` has the corners of
/// each caster's bounding box, in world space.
pub fn frusta(light: &Light, casters: &[[Vec3; 8]]) -> Vec<Frustum> {
    let Sphere { center, radius } = Sphere::around_boxes(casters);
    let far = light.position.distance(center) + radius;
    let cube_face = |forward: Vec3| Frustum {
        origin: light.position,
        axes: axes_along(forward),
        half_width: 1.0,
        is_parallel: false,
        far,
    };
    if needs_cube(light) {
        return Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(cube_face).collect();
    }

    let forward = light.direction.normalize_or(Vec3::NEG_Y);
    if light.kind.has_cone() {
        let half = light.spot_cutoff.max(NARROWEST_SPOT).to_radians().tan();
        return vec![Frustum { half_width: half, ..cube_face(forward) }];
    }

    vec![Frustum {
        origin: center - forward * DEPTH_MARGIN * radius,
        axes: axes_along(forward),
        half_width: radius,
        is_parallel: true,
        far: 2.0 * DEPTH_MARGIN * radius,
    }]
}

/// A bounding sphere. Maps are fitted to spheres because a box would change as its body spins, and the texels would
/// then crawl across the scene.
struct Sphere {
    center: Vec3,
    radius: f32,
}

impl Sphere {
    fn around_box(corners: &[Vec3; 8]) -> Self {
        let center = corners[0].midpoint(corners[7]);
        let radius = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f32::max);
        Self { center, radius }
    }

    /// A sphere around the spheres of all the boxes, except for those that are larger than any scene may be.
    fn around_boxes(boxes: &[[Vec3; 8]]) -> Self {
        let spheres = boxes.iter().map(Self::around_box).filter(|sphere| sphere.radius < limits::MAGNITUDE);

        let extremes = spheres.clone().flat_map(|Self { center, radius }| [center - radius, center + radius]);
        let middle = Bounds::around(extremes).center();
        let center = if middle.is_finite() { middle } else { Vec3::ZERO };

        let reaches = spheres.map(|sphere| sphere.center.distance(center) + sphere.radius);
        Self { center, radius: reaches.fold(SMALLEST_RADIUS, f32::max) }
    }
}

/// The right, up and forward axes of a map that looks along the unit vector `forward`.
fn axes_along(forward: Vec3) -> Mat3 {
    let up = if forward.y.abs() > NEARLY_VERTICAL { Vec3::Z * forward.y } else { Vec3::Y };
    let right = forward.cross(up).normalize();
    Mat3::from_cols(right, right.cross(forward), forward)
}

impl Frustum {
    /// The depth before which casters are left out.
    pub fn near(&self) -> f32 {
        if self.is_parallel { 0.0 } else { NEAR_SHARE * self.far }
    }

    pub(super) fn half_width_at(&self, depth: f32) -> f32 {
        if self.is_parallel { self.half_width } else { self.half_width * depth }
    }

    /// Converts a point from world space to light space, where x is right, y is up and z is the depth.
    pub(super) fn to_light_space(self, point: Vec3) -> Vec3 {
        self.axes.transpose() * (point - self.origin)
    }

    /// Frustum culling: returns false only if the box with these corners is wholly beyond one of the four sides.
    pub fn may_see(&self, corners: &[Vec3; 8]) -> bool {
        let corners = corners.map(|corner| self.to_light_space(corner));
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        sides.iter().all(|side| corners.iter().any(|corner| side.dot(*corner) < self.half_width_at(corner.z)))
    }

    /// The row of a matrix that gives a homogeneous point's distance from the origin along an axis.
    fn distance_along(&self, axis: Vec3) -> DVec4 {
        let axis = axis.as_dvec3();
        axis.extend(-axis.dot(self.origin.as_dvec3()))
    }

    /// The vector whose dot product with a homogeneous point is that point's depth.
    pub fn depth_from_world(&self) -> DVec4 {
        self.distance_along(self.axes.z_axis)
    }

    /// The view-projection matrix with which the map is drawn. It uses reversed Z, as all of Bevy does: near is 1.
    pub fn clip_from_world(&self) -> DMat4 {
        let x = self.distance_along(self.axes.x_axis) / f64::from(self.half_width);
        let y = self.distance_along(self.axes.y_axis) / f64::from(self.half_width);
        let depth = self.depth_from_world();
        let rows = if self.is_parallel {
            DMat4::from_cols(x, y, DVec4::W - depth / f64::from(self.far), DVec4::W)
        } else {
            DMat4::from_cols(x, y, DVec4::W * f64::from(self.near()), depth)
        };
        rows.transpose()
    }
}

//! Exact solids: shapes that a ray intersects by their equations, with no facets. Each is centred on the origin, and
//! the round ones stand along y.

use std::f32::consts::{PI, TAU};

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::intersection::Intersection;
use crate::base::choices;
use crate::optics::Ray;

/// The number of a solid's round face. A flat face has the number of the axis that it is at right angles to.
const ROUND_FACE: usize = 3;

choices! {
    /// How an image is wrapped around a round shape.
    pub enum Mapping {
        /// The image's left edge is at −z. On a cylinder's caps, the image is drawn together toward the axis.
        Globe = "globe",
        /// The image's left edge is at +x. On a cylinder's caps, the image lies flat.
        Label = "label",
    }
}

impl Mapping {
    /// What is added to u. A label starts a quarter of a turn earlier than a globe's image.
    pub fn shift(self) -> f32 {
        match self {
            Self::Globe => 0.0,
            Self::Label => 0.25,
        }
    }
}

/// A shape that is given by its equation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    Sphere {
        radius: f32,
    },
    Box {
        half_size: Vec3,
    },
    /// A cylinder if the two radii are equal, and a cone if the top radius is 0.
    Frustum {
        radius: f32,
        top_radius: f32,
        half_height: f32,
    },
    /// An infinite plane.
    Plane {
        normal: Vec3,
    },
}

/// The directions that are right and up on a flat face, as seen from outside.
pub fn face_axes(normal: Vec3) -> [Vec3; 2] {
    let right = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
    [right, normal.cross(right)]
}

/// The ray's parameter where it passes through a face.
#[derive(Clone, Copy)]
struct Boundary {
    t: f32,
    face: usize,
}

/// The part of a ray that is inside a convex volume. It is empty if the entry comes after the exit.
#[derive(Clone, Copy)]
struct Interval {
    entry: Boundary,
    exit: Boundary,
}

impl Interval {
    fn new(entry_t: f32, exit_t: f32, face: usize) -> Self {
        Self { entry: Boundary { t: entry_t, face }, exit: Boundary { t: exit_t, face } }
    }

    /// The part of the ray that is inside both volumes.
    fn overlap(self, other: Self) -> Self {
        Self {
            entry: if other.entry.t > self.entry.t { other.entry } else { self.entry },
            exit: if other.exit.t < self.exit.t { other.exit } else { self.exit },
        }
    }
}

/// The slab test: where the ray is between the two planes at −`half_size` and `half_size` on an axis.
fn inside_slab(ray: Ray, axis: usize, half_size: f32) -> Interval {
    let t_at_low = (-half_size - ray.origin[axis]) / ray.direction[axis];
    let t_at_high = (half_size - ray.origin[axis]) / ray.direction[axis];
    Interval::new(t_at_low.min(t_at_high), t_at_low.max(t_at_high), axis)
}

/// Where the ray is inside a sphere. The ray must start at its nearest point to the centre, so that Pythagoras's
/// theorem gives half of the chord.
#[inline]
fn inside_sphere(ray: Ray, radius: f32) -> Option<Interval> {
    let half_chord_squared = radius * radius - ray.origin.length_squared();
    if half_chord_squared >= 0.0 {
        let t = (half_chord_squared / ray.direction.length_squared()).sqrt();
        Some(Interval::new(-t, t, ROUND_FACE))
    } else {
        None
    }
}

/// Where the ray is inside x² + z² = (`middle_radius` + `slope` y)². That is an infinite cylinder if the slope is 0,
/// and otherwise a double cone, of which only the lower half counts.
///
/// The ray meets it where a t² + 2 b t + c = 0. The usual formula for the roots loses its digits where a is near 0, so
/// they are found as q / a and c / q.
fn inside_round_side(Ray { origin, direction }: Ray, middle_radius: f32, slope: f32) -> Option<Interval> {
    let radius_at_origin = middle_radius + slope * origin.y;
    let radius_growth = slope * direction.y;
    let a = direction.xz().length_squared() - radius_growth * radius_growth;
    let b = origin.xz().dot(direction.xz()) - radius_at_origin * radius_growth;
    let c = origin.xz().length_squared() - radius_at_origin * radius_at_origin;

    let discriminant = b * b - a * c;
    let q = -(b + discriminant.max(0.0).sqrt().copysign(b));
    let first_root = (q / a).min(c / q);
    let last_root = (q / a).max(c / q);

    let between = |entry_t: f32, exit_t: f32| Some(Interval::new(entry_t, exit_t, ROUND_FACE));
    if a == 0.0 && b == 0.0 {
        // The ray runs along the side, so it is inside everywhere or nowhere.
        if c <= 0.0 { between(f32::NEG_INFINITY, f32::INFINITY) } else { None }
    } else if a >= 0.0 {
        if discriminant >= 0.0 { between(first_root, last_root) } else { None }
    } else if radius_growth < 0.0 {
        // The ray is steeper than the side, and passes through both halves. It rises, so the lower half comes first.
        between(f32::NEG_INFINITY, first_root)
    } else {
        between(last_root, f32::INFINITY)
    }
}

/// A plane has no inside, so its second intersection is at infinity, where no range of t includes it.
#[inline]
fn intersect_plane(ray: Ray, normal: Vec3) -> [Intersection; 2] {
    let t = -ray.origin.dot(normal) / ray.direction.dot(normal);
    let point = ray.at(t).reject_from_normalized(normal);
    let intersection = Intersection { triangle: 0, t, weights: point, is_front: true };
    [intersection, Intersection { t: f32::INFINITY, ..intersection }]
}

impl Solid {
    /// Where the ray's whole line enters the solid, and where it leaves.
    #[inline(always)]
    pub fn intersect(&self, ray: Ray) -> Option<[Intersection; 2]> {
        if let Self::Plane { normal } = *self {
            return Some(intersect_plane(ray, normal));
        }

        // The ray is restarted at its nearest point to the centre, so that a distant camera costs no precision.
        let nearest_t = -ray.origin.dot(ray.direction) / ray.direction.length_squared();
        let near_ray = Ray { origin: ray.at(nearest_t), ..ray };
        let Interval { entry, exit } = match *self {
            Self::Sphere { radius } => inside_sphere(near_ray, radius)?,
            Self::Box { half_size } => {
                let slab = |axis: usize| inside_slab(near_ray, axis, half_size[axis]);
                slab(0).overlap(slab(1)).overlap(slab(2))
            }
            Self::Frustum { radius, top_radius, half_height } => {
                let slope = (top_radius - radius) / (2.0 * half_height);
                let side = inside_round_side(near_ray, radius.midpoint(top_radius), slope)?;
                inside_slab(near_ray, 1, half_height).overlap(side)
            }
            Self::Plane { .. } => return None,
        };

        let intersection = |Boundary { t, face }, is_front| Intersection {
            triangle: face,
            t: t + nearest_t,
            weights: near_ray.at(t),
            is_front,
        };
        if entry.t <= exit.t { Some([intersection(entry, true), intersection(exit, false)]) } else { None }
    }

    /// The unit normal at a point of a face, in the solid's own space.
    #[inline]
    pub fn normal(&self, face: usize, point: Vec3) -> Vec3 {
        match *self {
            Self::Plane { normal } => normal,
            Self::Sphere { radius } => point / radius,
            Self::Frustum { radius, top_radius, half_height } if face == ROUND_FACE => {
                let outward = point.with_y(0.0).normalize_or_zero();
                let tilt = (radius - top_radius) / (2.0 * half_height);
                outward.with_y(tilt).normalize_or(Vec3::Y)
            }
            Self::Box { .. } | Self::Frustum { .. } => Vec3::AXES[face] * point[face].signum(),
        }
    }

    /// The texture coordinates at a point of a face, which are those of the solid's mesh. The material adds
    /// [`Mapping::shift`] to them afterwards.
    pub fn uv(&self, face: usize, point: Vec3, mapping: Mapping) -> Vec2 {
        // A planar projection onto the face, and a wrapping around the y axis.
        let projected = |scaled: Vec3| Vec2::from(face_axes(self.normal(face, point)).map(|axis| axis.dot(scaled)));
        let wrapped = |v: f32| Vec2::new(u_around_axis(point, mapping), v);

        match *self {
            Self::Plane { .. } => projected(point),
            Self::Box { half_size } => projected(point / half_size) / 2.0 + 0.5,
            Self::Sphere { radius } => {
                let latitude = (point.y / radius).clamp(-1.0, 1.0).asin();
                wrapped(latitude / PI + 0.5)
            }
            Self::Frustum { half_height, .. } if face == ROUND_FACE => wrapped(point.y / half_height / 2.0 + 0.5),
            Self::Frustum { radius, .. } => match mapping {
                Mapping::Label => projected(point / radius) / 2.0 + Vec2::new(0.5 - mapping.shift(), 0.5),
                Mapping::Globe => {
                    let from_axis = point.xz().length() / radius;
                    wrapped(if point.y < 0.0 { from_axis } else { 1.0 - from_axis })
                }
            },
        }
    }
}

/// A point's longitude as u. It goes from 0 to 1 once the mapping's shift has been added.
fn u_around_axis(point: Vec3, mapping: Mapping) -> f32 {
    (point.x.atan2(point.z) / TAU + 0.5 + mapping.shift()).fract() - mapping.shift()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::{bvh::CONTINUE, shapes::Shape};
    use crate::testing::{seeded, vector};

    fn assert_solid_matches_mesh(shape: &Shape, ray: Ray) {
        let solid = shape.solid().unwrap();
        let mesh = shape.build();
        let mut on_mesh = Vec::new();
        mesh.intersect(ray, 0.0..9.0, |intersection| {
            on_mesh.push(intersection);
            CONTINUE
        });

        for exact in solid.intersect(ray).unwrap() {
            let facet = on_mesh.iter().find(|facet| facet.is_front == exact.is_front).unwrap();
            let corner_uvs = mesh.indices[facet.triangle].map(|vertex| mesh.uvs[vertex as usize]);
            let uv: Vec2 = (0..3).map(|corner| corner_uvs[corner] * facet.weights[corner]).sum();
            assert!((exact.t - facet.t).abs() < 1e-3, "{shape:?}");
            assert!(solid.normal(exact.triangle, exact.weights).dot(mesh.face_normal(facet.triangle)) > 0.999);
            assert!(solid.uv(exact.triangle, exact.weights, Mapping::Globe).abs_diff_eq(uv, 0.01), "{shape:?}");
        }
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn a_solid_is_the_limit_of_its_mesh(
            from in vector(-6.0, 6.0),
            target in vector(-0.3, 0.3),
            is_vertical in any::<bool>(),
        ) {
            let origin = if is_vertical { target + Vec3::Y * from.y.signum() * 5.0 } else { from.normalize() * 5.0 };
            let ray = Ray { origin, direction: target - origin };

            let ball = Shape::Sphere { radius: 1.5, slices: 200, stacks: 100 };
            let frustum = |top_radius| Shape::Frustum { radius: 1.0, top_radius, height: 3.0, slices: 300, stacks: 60 };
            for shape in [ball, Shape::Box { size: Vec3::new(1.0, 2.0, 3.0) }, frustum(1.0), frustum(0.0)] {
                assert_solid_matches_mesh(&shape, ray);
            }
        }
    }
}

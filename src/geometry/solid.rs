//! Shapes that a ray meets exactly, with no facets. Each is centred on the origin, and round ones stand along y.

use std::f32::consts::{PI, TAU};

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::bvh::Intersection;
use crate::{base::choices, optics::Ray};

choices! {
    pub enum Mapping { Globe = "globe", Label = "label" }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    Sphere {
        radius: f32,
    },
    Box {
        half: Vec3,
    },
    /// A cylinder, or with a top radius of 0 a cone.
    Frustum {
        radius: f32,
        top_radius: f32,
        half_height: f32,
    },
    Plane {
        normal: Vec3,
    },
}

/// The face of a round side. Flat faces are numbered by their axes.
const ROUND: usize = 3;

/// A ray's parameter, and the face that it meets there.
type End = (f32, usize);

/// Right and up on a flat face, as seen from outside.
pub fn face_axes(normal: Vec3) -> [Vec3; 2] {
    let right = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
    [right, normal.cross(right)]
}

fn slab(ray: Ray, axis: usize, half: f32) -> [End; 2] {
    let [one, other] = [-half, half].map(|side| (side - ray.origin[axis]) / ray.direction[axis]);
    [(one.min(other), axis), (one.max(other), axis)]
}

fn overlap(one: [End; 2], other: [End; 2]) -> [End; 2] {
    [if other[0].0 > one[0].0 { other[0] } else { one[0] }, if other[1].0 < one[1].0 { other[1] } else { one[1] }]
}

/// Where the ray is inside an endless cylinder, or the lower half of a double cone.
fn round_side(Ray { origin, direction }: Ray, middle_radius: f32, slope: f32) -> Option<[End; 2]> {
    let (radius, growth) = (middle_radius + slope * origin.y, slope * direction.y);
    let a = direction.xz().length_squared() - growth * growth;
    let (b, c) = (origin.xz().dot(direction.xz()) - radius * growth, origin.xz().length_squared() - radius * radius);
    let (discriminant, endless) = (b * b - a * c, f32::INFINITY);
    // This form of the roots loses nothing where a is near 0.
    let q = -(b + discriminant.max(0.0).sqrt().copysign(b));
    let (first, last) = ((q / a).min(c / q), (q / a).max(c / q));
    let ends = match a {
        0.0 if b == 0.0 => (c <= 0.0).then_some([-endless, endless])?,
        0.0.. => (discriminant >= 0.0).then_some([first, last])?,
        _ if growth < 0.0 => [-endless, first],
        _ => [last, endless],
    };
    Some(ends.map(|t| (t, ROUND)))
}

impl Solid {
    /// Where the ray enters and leaves. A crossing's `triangle` is its face, and its `weights` are its point.
    #[inline(always)]
    pub fn intersect(&self, ray: Ray) -> Option<[Intersection; 2]> {
        if let Self::Plane { normal } = *self {
            let t = -ray.origin.dot(normal) / ray.direction.dot(normal);
            let crossing =
                Intersection { triangle: 0, t, weights: ray.at(t).reject_from_normalized(normal), front: true };
            return Some([crossing, Intersection { t: f32::INFINITY, ..crossing }]);
        }
        // From the ray's nearest point to the centre, a distant camera costs no precision.
        let squared = ray.direction.length_squared();
        let shift = -ray.origin.dot(ray.direction) / squared;
        let near = Ray { origin: ray.at(shift), ..ray };
        let ends = match *self {
            Self::Sphere { radius } => {
                let half_chord =
                    Some(radius * radius - near.origin.length_squared()).filter(|it| *it >= 0.0)? / squared;
                [(-half_chord.sqrt(), ROUND), (half_chord.sqrt(), ROUND)]
            }
            Self::Box { half } => overlap(overlap(slab(near, 0, half.x), slab(near, 1, half.y)), slab(near, 2, half.z)),
            Self::Frustum { radius, top_radius, half_height } => {
                let side = round_side(near, radius.midpoint(top_radius), (top_radius - radius) / (2.0 * half_height))?;
                overlap(slab(near, 1, half_height), side)
            }
            Self::Plane { .. } => return None,
        };
        let crossing = |(t, triangle): End, front| Intersection { triangle, t: t + shift, weights: near.at(t), front };
        (ends[0].0 <= ends[1].0).then(|| [crossing(ends[0], true), crossing(ends[1], false)])
    }

    #[inline]
    pub fn normal(&self, face: usize, point: Vec3) -> Vec3 {
        match *self {
            Self::Plane { normal } => normal,
            Self::Sphere { radius } => point / radius,
            Self::Frustum { radius, top_radius, half_height } if face == ROUND => point
                .with_y(0.0)
                .normalize_or_zero()
                .with_y((radius - top_radius) / (2.0 * half_height))
                .normalize_or(Vec3::Y),
            Self::Box { .. } | Self::Frustum { .. } => Vec3::AXES[face] * point[face].signum(),
        }
    }

    /// As its mesh has them. A label's are then moved on by [`Mapping::shift`].
    pub fn uv(&self, face: usize, point: Vec3, mapping: Mapping) -> Vec2 {
        let across = |scaled: Vec3| Vec2::from(face_axes(self.normal(face, point)).map(|axis| axis.dot(scaled)));
        let around =
            |v: f32| Vec2::new((point.x.atan2(point.z) / TAU + 0.5 + mapping.shift()).fract() - mapping.shift(), v);
        match *self {
            Self::Plane { .. } => across(point),
            Self::Box { half } => across(point / half) / 2.0 + 0.5,
            Self::Sphere { radius } => around((point.y / radius).clamp(-1.0, 1.0).asin() / PI + 0.5),
            Self::Frustum { half_height, .. } if face == ROUND => around(point.y / half_height / 2.0 + 0.5),
            Self::Frustum { radius, .. } => match (mapping, point.xz().length() / radius) {
                (Mapping::Label, _) => across(point / radius) / 2.0 + Vec2::new(0.5 - mapping.shift(), 0.5),
                (Mapping::Globe, out) => around(if point.y < 0.0 { out } else { 1.0 - out }),
            },
        }
    }
}

impl Mapping {
    /// A globe's image starts at −z, and a label's a quarter of a turn earlier, at +x.
    pub fn shift(self) -> f32 {
        if self == Self::Label { 0.25 } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::{bvh::CONTINUE, shapes::Shape};
    use crate::testing::{seeded, vector};

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn a_solid_is_the_limit_of_its_mesh(from in vector(-6.0, 6.0), to in vector(-0.3, 0.3), upright in any::<bool>()) {
            let frustum = |top_radius| Shape::Frustum { radius: 1.0, top_radius, height: 3.0, slices: 300, stacks: 60 };
            let (from, to) = if upright { (to + Vec3::Y * from.y.signum() * 5.0, to) } else { (from.normalize() * 5.0, to) };
            let ray = Ray { origin: from, direction: to - from };
            let ball = Shape::Sphere { radius: 1.5, slices: 200, stacks: 100 };
            for shape in [ball, Shape::Box { size: Vec3::new(1.0, 2.0, 3.0) }, frustum(1.0), frustum(0.0)] {
                let (solid, mesh, mut found) = (shape.solid().unwrap(), shape.build(), Vec::new());
                mesh.intersect(ray, 0.0..9.0, |crossing| { found.push(crossing); CONTINUE });
                for exact in solid.intersect(ray).unwrap() {
                    let facet = found.iter().find(|it| it.front == exact.front).unwrap();
                    let corners = mesh.indices[facet.triangle].map(|it| mesh.uvs[it as usize]);
                    let uv: Vec2 = (0..3).map(|it| corners[it] * facet.weights[it]).sum();
                    prop_assert!((exact.t - facet.t).abs() < 1e-3, "{shape:?}");
                    prop_assert!(solid.normal(exact.triangle, exact.weights).dot(mesh.face_normal(facet.triangle)) > 0.999);
                    prop_assert!(solid.uv(exact.triangle, exact.weights, Mapping::Globe).abs_diff_eq(uv, 0.01), "{shape:?}");
                }
            }
        }
    }
}

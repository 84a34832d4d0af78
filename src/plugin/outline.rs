//! A convex caster's planar shadow as one polygon. A software renderer shades sixteen pixels for the smallest
//! triangle, so a fine sphere's shadow is a fifth of its frame. A real GPU draws the triangles sooner than this is found.

use bevy::prelude::*;

use super::planar_shadows::FlattenedCaster;

/// Triangles of the caster's own vertices that cover just its shadow. None unless all of it is between the plane and
/// the light, and all of its shadow is before the camera.
pub fn fan(shadow: &FlattenedCaster) -> Option<Vec<u32>> {
    let points = (*shadow.caster.convex.as_ref()?.0).as_ref();
    let (clip_from_local, sides) =
        (shadow.clip_from_local.as_mat4(), [shadow.height_from_local, shadow.w_from_local].map(|it| it.as_vec4()));
    let flat = |(point, index): (&Vec3, u32)| {
        let (point, clip) = (point.extend(1.0), clip_from_local * point.extend(1.0));
        (clip.w > 0.0 && sides.iter().all(|side| side.dot(point) > 0.0)).then(|| (clip.xy() / clip.w, index))
    };
    let hull = convex_hull(points.iter().zip(0..).map(flat).collect::<Option<_>>()?);
    let triangles = hull.get(1..)?.windows(2).flat_map(|pair| [hull[0], pair[0], pair[1]]);
    Some(triangles.collect::<Vec<u32>>()).filter(|indices| !indices.is_empty())
}

/// Andrew's monotone chain.
fn convex_hull(mut points: Vec<(Vec2, u32)>) -> Vec<u32> {
    points.sort_unstable_by(|(one, _), (other, _)| one.x.total_cmp(&other.x).then(one.y.total_cmp(&other.y)));
    let half = |points: &mut dyn Iterator<Item = &(Vec2, u32)>| {
        let mut chain: Vec<(Vec2, u32)> = Vec::new();
        for &(point, index) in points {
            while let [.., (before, _), (last, _)] = chain[..]
                && (last - before).as_dvec2().perp_dot((point - before).as_dvec2()) <= 0.0
            {
                chain.pop();
            }
            chain.push((point, index));
        }
        chain.pop();
        chain.into_iter().map(|(_, index)| index)
    };
    half(&mut points.iter()).chain(half(&mut points.iter().rev())).collect()
}

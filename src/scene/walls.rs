//! Treats a scene's quads and planes as walls and floors: new objects stay in front of them, and so does the camera.

use bevy::math::{Affine3A, Vec3};

use super::{Object, Scene, ShapeKeys};
use crate::optics::{Camera, Ray};

/// A wall is a floor if the cosine between its normal and the camera's `up` is above this, which is about 8°.
const LEVEL_COSINE: f32 = 0.99;
/// A wall faces the camera if the cosine between its normal and the camera's axis is above this, which is 60°.
const FACING_COSINE: f32 = 0.5;
/// The camera stays above a floor by this share of its distance from the point that it looks at. From any lower, the
/// floor would be a thin line.
const FLOOR_CLEARANCE: f32 = 0.06;

/// The endless plane in which a quad or a plane lies.
#[derive(Clone, Copy)]
pub struct Wall {
    point: Vec3,
    /// The unit normal on the side from which the camera sees the wall.
    normal: Vec3,
}

impl Wall {
    /// Returns `None` unless the object is flat and visible.
    fn of(object: &Object, camera: &Camera) -> Option<Self> {
        let corners = match object.shape_keys {
            ShapeKeys::Quad { corners: [first, second, third, _] } => [first, second, third],
            ShapeKeys::Plane { normal } => {
                let (tangent, bitangent) = normal.try_normalize()?.any_orthonormal_pair();
                [Vec3::ZERO, tangent, bitangent]
            }
            _ => return None,
        };
        let transform = Affine3A::from_scale_rotation_translation(object.scale, object.orientation(), object.position)
            * Affine3A::from_mat4(object.matrix);
        let [point, second, third] = corners.map(|corner| transform.transform_point3(corner));
        let normal = (second - point).cross(third - point).try_normalize()?;
        // What the camera looks at is inside the room, even if the camera itself is not.
        let inside = camera.look_at.lerp(camera.position, FLOOR_CLEARANCE);
        object.visible.then(|| Self { point, normal: normal * normal.dot(inside - point).signum() })
    }

    /// How far a point is in front of the wall. It is negative behind it.
    pub fn distance_to(self, point: Vec3) -> f32 {
        self.normal.dot(point - self.point)
    }

    /// Whether the wall stands behind what the camera looks at, and faces the camera.
    pub fn is_backdrop(self, camera: &Camera) -> bool {
        self.normal.dot(camera.axes().z_axis) > self.normal.dot(camera.axes().y_axis).abs().max(FACING_COSINE)
    }

    /// The parameter t at which a ray meets the wall's front.
    pub fn hit_by(self, ray: Ray) -> Option<f32> {
        let approach = -self.normal.dot(ray.direction);
        (approach > 0.0).then(|| self.distance_to(ray.origin) / approach)
    }
}

/// The first point at which a ray meets the front of one of these walls.
pub fn nearest_hit(walls: &[Wall], ray: Ray) -> Option<Vec3> {
    let distances = walls.iter().filter_map(|wall| wall.hit_by(ray));
    distances.filter(|distance| *distance > 0.0).reduce(f32::min).map(|distance| ray.at(distance))
}

impl Scene {
    pub fn walls(&self) -> Vec<Wall> {
        self.objects.iter().filter_map(|object| Wall::of(object, &self.camera)).collect()
    }

    /// Takes the scene's camera after the user has moved it, and keeps it above every floor that it was above.
    pub fn kept_above_floors(&self, mut moved: Camera) -> Camera {
        let before = self.camera;
        for floor in self.walls() {
            let old_height = floor.distance_to(before.position);
            if floor.normal.dot(before.up.normalize()) < LEVEL_COSINE || old_height <= 0.0 {
                continue;
            }
            // A pan must not take the point looked at through the floor, or the floor would count as a ceiling.
            let lowest_target = floor.distance_to(before.look_at).min(0.0);
            let lift = (lowest_target - floor.distance_to(moved.look_at)).max(0.0) * floor.normal;
            moved.position += lift;
            moved.look_at += lift;

            let distance = moved.position.distance(moved.look_at);
            let lowest = old_height.min(FLOOR_CLEARANCE * distance);
            if floor.distance_to(moved.position) < lowest {
                // The camera swings up about the point that it looks at, so its distance stays the same.
                let rise = (lowest - floor.distance_to(moved.look_at)).clamp(-distance, distance);
                let outward = (moved.position - moved.look_at).reject_from(floor.normal).normalize_or_zero();
                moved.position =
                    moved.look_at + floor.normal * rise + outward * (distance.powi(2) - rise.powi(2)).sqrt();
            }
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec2;
    use proptest::prelude::*;

    use crate::testing::{built_in, parse, seeded};

    proptest! {
        #![proptest_config(seeded(32))]
        #[test]
        fn no_orbit_pan_or_zoom_takes_the_camera_under_the_floor(
            moves in prop::collection::vec((0..3, -2.0..2.0f32, -2.0..2.0f32), 1..20),
        ) {
            let mut scene = built_in("globe-room").file.scene;
            for (kind, x, y) in moves {
                let mut moved = scene.camera;
                match kind {
                    0 => moved.orbit(Vec2::new(x, y)),
                    1 => moved.pan(Vec2::new(x, y)),
                    _ => moved.zoom(x.exp()),
                }
                scene.camera = scene.kept_above_floors(moved);
                prop_assert!(scene.camera.position.y > -2.0, "{:?}", scene.camera);
            }
        }
    }

    #[test]
    fn a_scene_without_a_floor_can_be_seen_from_below() {
        let scene = parse("[[object]]\nshape = 'sphere'");
        let mut moved = scene.camera;
        moved.orbit(Vec2::NEG_Y);
        assert_eq!(scene.kept_above_floors(moved), moved);
    }
}

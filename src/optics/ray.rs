//! The ray, which cameras and lights send out and which shapes intersect.

use bevy::math::Vec3;

/// The points `origin + t × direction`.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// It may have any length. The parameter t is a distance only if that length is 1.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, t: f32) -> Vec3 {
        self.origin + self.direction * t
    }
}

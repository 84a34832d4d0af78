//! Keeps a spinning body inside a box.

use bevy::math::{Quat, Vec2, Vec3};

use super::bounds::Bounds;

/// The number of horizontal slabs into which a body is cut. It bounds the work for a mesh of any size.
const SLAB_COUNT: usize = 1024;

/// The space that a body sweeps as it spins about its own y axis. This volume is kept inside the room in place of the
/// body itself, so spinning never pushes the body off a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct SweptVolume {
    /// Circles about the axis, which enclose the body. For each, x is the radius and y is the height.
    rings: Vec<Vec2>,
    /// The body's bounding box, if it does not spin. In some directions that is a tighter fit than the rings.
    box_at_rest: Option<Bounds>,
}

impl SweptVolume {
    /// The volume around a body's vertices, which are given in its own space.
    pub fn around(points: impl Iterator<Item = Vec3> + Clone, spins: bool) -> Self {
        let bounds = Bounds::around(points.clone());
        let slabs_per_unit = SLAB_COUNT as f32 / bounds.size().y.max(f32::MIN_POSITIVE);

        // Each slab holds the range of its points' radii in x, and the range of their heights in y.
        let mut slabs = vec![Bounds::EMPTY; SLAB_COUNT];
        for point in points {
            let index = (((point.y - bounds.min.y) * slabs_per_unit) as usize).min(SLAB_COUNT - 1);
            let ring = Vec3::new(point.x.hypot(point.z), point.y, 0.0);
            slabs[index] = slabs[index].union(Bounds { min: ring, max: ring });
        }

        let mut rings = Vec::new();
        for slab in slabs.into_iter().filter(|slab| *slab != Bounds::EMPTY) {
            let radius = slab.max.x;
            rings.push(Vec2::new(radius, slab.min.y));
            rings.push(Vec2::new(radius, slab.max.y));
        }
        Self { rings, box_at_rest: if spins { None } else { Some(bounds) } }
    }

    /// How far the volume reaches along a direction of the body's own space. This is its support function.
    fn reach(&self, direction: Vec3) -> f32 {
        let outward_and_up = Vec2::new(direction.x.hypot(direction.z), direction.y);
        let ring_reach = self.rings.iter().map(|ring| ring.dot(outward_and_up)).fold(f32::NEG_INFINITY, f32::max);
        let Some(bounds) = self.box_at_rest else { return ring_reach };

        let box_reach = (bounds.min * direction).max(bounds.max * direction).element_sum();
        ring_reach.min(box_reach)
    }

    /// The nearest position at which the whole body is inside `room`. A body that is too large for it is centred.
    pub fn clamp(&self, position: Vec3, rotation: Quat, room: Bounds) -> Vec3 {
        let mut clamped = position;
        for axis in 0..3 {
            let axis_in_body_space = rotation.inverse() * Vec3::AXES[axis];
            let low = room.min[axis] + self.reach(-axis_in_body_space);
            let high = room.max[axis] - self.reach(axis_in_body_space);
            clamped[axis] = if low <= high { position[axis].clamp(low, high) } else { low.midpoint(high) };
        }
        clamped
    }
}

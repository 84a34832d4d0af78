//! Axis-aligned bounding boxes.

use bevy::math::{BVec3, Vec3};

/// The padding that absorbs rounding errors, as a share of the box's longest side.
const PADDING_FOR_SIZE: f32 = 1e-5;
/// More padding, as a share of the box's largest coordinate, because errors grow with the distance from the origin.
const PADDING_FOR_DISTANCE: f32 = 1e-6;

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The box that contains nothing. Its union with any box is that box.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box that contains all the points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Bits 0, 1 and 2 of a corner's index say whether its x, y and z are at the maximum. So corner 0 is `min`, and
    /// corner 7 is `max`.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let is_at_max = BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0);
            Vec3::select(is_at_max, self.max, self.min)
        })
    }

    pub fn contains(self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// A slightly larger box, which still contains a point that rounding has moved.
    pub fn padded(self) -> Self {
        let largest_coordinate = self.min.abs().max(self.max.abs()).max_element();
        let margin = PADDING_FOR_SIZE * self.size().max_element() + PADDING_FOR_DISTANCE * largest_coordinate;
        Self { min: self.min - margin, max: self.max + margin }
    }
}

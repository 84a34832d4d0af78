//! Boxes, and keeping a turning body inside one.

use bevy::math::{BVec3, Quat, Vec2, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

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

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.max, self.min))
    }

    pub fn contains(self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Grown enough to absorb rounding.
    pub fn padded(self) -> Self {
        let margin = 1e-5 * self.size().max_element() + 1e-6 * self.min.abs().max(self.max.abs()).max_element();
        Self { min: self.min - margin, max: self.max + margin }
    }
}

/// The space that a body sweeps as it spins about its own y axis. Spinning therefore never pushes it off a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct SweptVolume {
    /// Circles about the axis: radius and height.
    rings: Vec<Vec2>,
    /// A tighter fit for a body that does not spin.
    still: Option<Bounds>,
}

impl SweptVolume {
    const SLABS: usize = 1024;

    pub fn around(points: impl Iterator<Item = Vec3> + Clone, spins: bool) -> Self {
        let bounds = Bounds::around(points.clone());
        let slabs_per_unit = Self::SLABS as f32 / bounds.size().y.max(f32::MIN_POSITIVE);
        let mut slabs = vec![Bounds::EMPTY; Self::SLABS];
        for point in points {
            let slab = &mut slabs[(((point.y - bounds.min.y) * slabs_per_unit) as usize).min(Self::SLABS - 1)];
            let ring = Vec3::new(point.x.hypot(point.z), point.y, 0.0);
            *slab = slab.union(Bounds { min: ring, max: ring });
        }
        let filled = slabs.into_iter().filter(|slab| *slab != Bounds::EMPTY);
        let rings = filled.flat_map(|slab| [slab.min.y, slab.max.y].map(|y| Vec2::new(slab.max.x, y))).collect();
        Self { rings, still: (!spins).then_some(bounds) }
    }

    /// How far the body reaches along a direction of its own space.
    fn reach(&self, direction: Vec3) -> f32 {
        let in_profile = Vec2::new(direction.x.hypot(direction.z), direction.y);
        let swept = self.rings.iter().map(|ring| ring.dot(in_profile)).fold(f32::NEG_INFINITY, f32::max);
        self.still.map_or(swept, |still| swept.min((still.min * direction).max(still.max * direction).element_sum()))
    }

    /// The nearest position at which the whole body is inside `room`. One too large for it is centred.
    pub fn clamp(&self, position: Vec3, rotation: Quat, room: Bounds) -> Vec3 {
        Vec3::from(std::array::from_fn(|axis| {
            let outward = rotation.inverse() * Vec3::AXES[axis];
            let (low, high) = (room.min[axis] + self.reach(-outward), room.max[axis] - self.reach(outward));
            if low <= high { position[axis].clamp(low, high) } else { low.midpoint(high) }
        }))
    }
}

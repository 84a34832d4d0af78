//! The textbook's vectors at a sample's point, for each way in which an anchor can be meant. All are in world space.

use bevy::math::{DMat4, DVec3};
use serde::{Deserialize, Serialize};

use super::anchors::Anchor;
use super::sample::Sample;
use crate::review::binding::{Aim, Certainty, Role, Space};

/// Two values count as equal within this. It leaves room for the tiny numbers that shaders add to avoid dividing by 0.
pub const TOLERANCE: f64 = 2e-5;
/// A constant direction whose length is this close to 1, such as (0.577, 0.577, 0.577), is meant as a unit vector.
const NEARLY_UNIT: f64 = 0.02;

/// What makes the highlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Highlight {
    /// R·V.
    Phong,
    /// N·H.
    Blinn,
}

/// A light or a viewer, as one reading of an anchor has it.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The unit vector from the surface toward it: L or V.
    pub direction: DVec3,
    /// It is `None` if it is infinitely far away.
    pub distance: Option<f64>,
    /// The vector that it was read from, and the index of the input that this is.
    pub anchor: DVec3,
    pub input: Option<usize>,
    pub aim: Aim,
    pub space: Space,
    /// Whether the shader has no vector for it, so that it must be at the origin or along an axis.
    pub is_implied: bool,
}

pub struct Textbook {
    pub point: DVec3,
    pub normal: DVec3,
    /// For each space of [`Space::ALL`] but clip space, the matrix from there to world space.
    to_world: [DMat4; 3],
    /// Whether the shader has a view matrix. Without one, world space and eye space are the same.
    has_view: bool,
    pub allows_object_space: bool,
}

impl Textbook {
    pub fn new(sample: &Sample, allows_object_space: bool) -> Self {
        Self {
            point: sample.world_from_object.transform_point3(sample.setup.position),
            normal: sample.world_normal(),
            to_world: [sample.world_from_object, DMat4::IDENTITY, sample.setup.frames.view.inverse()],
            has_view: sample.setup.frames.view != DMat4::IDENTITY,
            allows_object_space,
        }
    }

    /// Takes a direction from some space to world space. Its length stays.
    pub fn direction_to_world(&self, direction: DVec3, space: Space) -> DVec3 {
        self.to_world[space as usize].transform_vector3(direction).normalize() * direction.length()
    }

    pub fn point_to_world(&self, point: DVec3, space: Space) -> DVec3 {
        self.to_world[space as usize].transform_point3(point)
    }

    pub fn read(&self, anchor: &Anchor, aim: Aim, space: Space) -> Reading {
        let (direction, distance) = if aim == Aim::Position {
            let (direction, distance) = (self.point_to_world(anchor.value, space) - self.point).normalize_and_length();
            (direction, Some(distance))
        } else {
            let sign = if (aim == Aim::Away) == anchor.is_negated { 1.0 } else { -1.0 };
            (self.direction_to_world(anchor.value, space).normalize() * sign, None)
        };
        Reading { direction, distance, anchor: anchor.value, input: anchor.input, aim, space, is_implied: false }
    }

    fn readings(&self, anchor: &Anchor) -> Vec<Reading> {
        let mut readings: Vec<Reading> =
            anchor.placements(self.allows_object_space).map(|(aim, space)| self.read(anchor, aim, space)).collect();
        let length = anchor.value.length();
        if anchor.input.is_none() && (TOLERANCE..NEARLY_UNIT).contains(&(length - 1.0).abs()) {
            let distant = readings.iter().filter(|reading| reading.distance.is_none());
            readings.extend(
                distant
                    .map(|reading| Reading { direction: reading.direction * length, ..*reading })
                    .collect::<Vec<_>>(),
            );
        }
        readings
    }

    fn implied(&self, value: DVec3, aim: Aim, space: Space) -> Reading {
        Reading { is_implied: true, ..self.read(&Anchor::constant(value), aim, space) }
    }

    /// The lights that these anchors could be. With `may_be_implied`, a light may also be at the camera or the origin.
    pub fn lights(&self, anchors: &[Anchor], may_be_implied: bool) -> Vec<Reading> {
        let mut lights = Vec::new();
        for anchor in anchors {
            match anchor.binding.role {
                Role::Camera(..) if may_be_implied => lights
                    .extend(self.viewers_of(anchor).into_iter().map(|viewer| Reading { is_implied: true, ..viewer })),
                Role::Camera(..) | Role::HalfVector => {}
                _ => lights.extend(self.readings(anchor)),
            }
        }
        if may_be_implied {
            lights.extend([Space::Eye, Space::World].map(|space| self.implied(DVec3::ZERO, Aim::Position, space)));
        }
        lights
    }

    /// The viewers that a shader with these anchors may mean. The first is the camera itself.
    pub fn viewers(&self, anchors: &[Anchor]) -> Vec<Reading> {
        let mut viewers =
            vec![self.implied(DVec3::ZERO, Aim::Position, Space::Eye), self.implied(DVec3::Z, Aim::Toward, Space::Eye)];
        // A camera's input comes first if it says the same, so that we learn how it is used.
        viewers.splice(
            0..0,
            anchors.iter().filter(|anchor| anchor.input.is_some()).flat_map(|anchor| self.viewers_of(anchor)),
        );
        viewers
            .extend(anchors.iter().filter(|anchor| anchor.input.is_none()).flat_map(|anchor| self.viewers_of(anchor)));
        viewers
    }

    fn viewers_of(&self, anchor: &Anchor) -> Vec<Reading> {
        let mut viewers = self.readings(anchor);
        viewers.retain(|viewer| match anchor.binding.role {
            _ if anchor.binding.certainty == Certainty::Chosen => matches!(anchor.binding.role, Role::Camera(..)),
            Role::Camera(Aim::Position, space) => {
                viewer.aim != Aim::Away && (viewer.space == space || viewer.space == Space::Object)
            }
            Role::Camera(..) => true,
            Role::Light(..) | Role::SpotAxis(..) | Role::HalfVector => false,
            _ if anchor.input.is_some() || !self.has_view => true,
            // A constant in eye space is a viewer only on the camera's side.
            _ if viewer.space == Space::Eye => {
                viewer.distance.is_some() || viewer.direction.dot(self.to_world[2].z_axis.truncate()) > 0.0
            }
            _ => anchor.value != DVec3::ZERO,
        });
        viewers
    }

    /// R: the light's direction, mirrored about the normal.
    pub fn mirrored(&self, direction: DVec3) -> DVec3 {
        (-direction).reflect(self.normal)
    }

    pub fn highlight_cosine(&self, highlight: Highlight, light: &Reading, viewer: &Reading) -> f64 {
        match highlight {
            Highlight::Phong => self.mirrored(light.direction).dot(viewer.direction),
            Highlight::Blinn => self.normal.dot((light.direction + viewer.direction).normalize()),
        }
    }
}

pub fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() <= TOLERANCE * one.abs().max(1.0)
}

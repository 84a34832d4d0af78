//! The numbers that a player adjusts to match a target, and where each one is in the round's scene.

use std::ops::RangeInclusive;

use bevy::math::{EulerRot, Quat, Vec3};

use crate::base::tr;
use crate::scene::Scene;

/// The light of a picture round stays this far from the scene's origin.
const LIGHT_DISTANCE: f32 = 7.0;
/// A highlight with a larger exponent would be too small to judge by eye.
const SHININESS_STOPS: [f32; 11] = [2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0];

pub const X_AXIS: usize = 0;
pub const Y_AXIS: usize = 1;
pub const Z_AXIS: usize = 2;

/// A slider of a round. It works on the scene's first material, its first light or its first object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knob {
    /// One channel of the diffuse colour, by its index. The ambient colour follows it.
    Diffuse(usize),
    Specular,
    Shininess,
    /// The strength of the global ambient light.
    Ambient,
    /// The light's angle to the right of the viewer, in degrees.
    LightAzimuth,
    /// The light's angle above the floor, in degrees.
    LightElevation,
    /// One coordinate of the globe, by its index.
    Globe(usize),
}

impl Knob {
    pub fn label(self) -> String {
        match self {
            Self::Diffuse(channel) => tr(["knob-red", "knob-green", "knob-blue"][channel]),
            Self::Specular => tr("material-specular"),
            Self::Shininess => tr("material-shininess"),
            Self::Ambient => tr("knob-ambient"),
            Self::LightAzimuth => tr("knob-azimuth"),
            Self::LightElevation => tr("knob-elevation"),
            Self::Globe(axis) => tr(["knob-x", "knob-y", "knob-z"][axis]),
        }
    }

    /// The values at which the slider stops, from the lowest. A target is always at one of them, so that even a finger
    /// can hit it exactly.
    pub fn stops(self) -> Vec<f32> {
        let spaced =
            |multiples: RangeInclusive<i16>, per_unit: f32| multiples.map(move |count| f32::from(count) / per_unit);
        match self {
            Self::Diffuse(_) | Self::Specular => spaced(0..=20, 20.0).collect(),
            Self::Shininess => SHININESS_STOPS.into(),
            Self::Ambient => spaced(0..=12, 20.0).collect(),
            Self::LightAzimuth => (-80..=80_i16).step_by(5).map(f32::from).collect(),
            Self::LightElevation => (15..=75_i16).step_by(5).map(f32::from).collect(),
            Self::Globe(Y_AXIS) => spaced(10..=50, 10.0).collect(),
            Self::Globe(_) => spaced(-70..=70, 10.0).collect(),
        }
    }

    /// The index of the stop that is nearest to a value.
    pub fn nearest_stop(self, value: f32) -> usize {
        let distances = self.stops().into_iter().map(|stop| (stop - value).abs()).enumerate();
        distances.min_by(|(_, one), (_, other)| one.total_cmp(other)).map_or(0, |(index, _)| index)
    }

    /// The knob's value. It is `None` if the scene lacks the material, the light or the object.
    pub fn get(self, scene: &Scene) -> Option<f32> {
        let material = scene.materials.first().map(|material| material.optics);
        let toward_light = scene.lights.first().map(|light| light.optics.position.normalize_or_zero());
        Some(match self {
            Self::Diffuse(channel) => material?.diffuse[channel],
            Self::Specular => material?.specular.x,
            Self::Shininess => material?.shininess,
            Self::Ambient => scene.lighting.model.ambient.x,
            Self::LightAzimuth => toward_light?.x.atan2(toward_light?.z).to_degrees().round(),
            Self::LightElevation => toward_light?.y.asin().to_degrees().round(),
            Self::Globe(axis) => scene.objects.first()?.position[axis],
        })
    }

    /// Gives the knob a value. It returns `None`, and does nothing, where [`Self::get`] would return that.
    pub fn set(self, scene: &mut Scene, value: f32) -> Option<()> {
        match self {
            Self::Diffuse(channel) => {
                let material = &mut scene.materials.first_mut()?.optics;
                material.diffuse[channel] = value;
                material.ambient[channel] = value;
            }
            Self::Specular => scene.materials.first_mut()?.optics.specular = Vec3::splat(value),
            Self::Shininess => scene.materials.first_mut()?.optics.shininess = value,
            Self::Ambient => scene.lighting.model.ambient = Vec3::splat(value),
            Self::LightAzimuth => {
                scene.lights.first_mut()?.optics.position = light_at(value, Self::LightElevation.get(scene)?)
            }
            Self::LightElevation => {
                scene.lights.first_mut()?.optics.position = light_at(Self::LightAzimuth.get(scene)?, value)
            }
            Self::Globe(axis) => scene.objects.first_mut()?.position[axis] = value,
        }
        Some(())
    }
}

fn light_at(azimuth: f32, elevation: f32) -> Vec3 {
    Quat::from_euler(EulerRot::YXZ, azimuth.to_radians(), -elevation.to_radians(), 0.0) * Vec3::Z * LIGHT_DISTANCE
}

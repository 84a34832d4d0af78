//! What the rounds with a target have in common: the sliders, the meter and the hint. `picture` and `shadow` deal them.

use std::sync::Arc;

use bevy::math::Vec3;
use image::RgbImage;

use super::Knob;
use super::picture::{measured_picture, picture_error};
use super::shadow::Cone;
use crate::base::{Message, msg};
use crate::scene::{AssetCache, Scene};

/// The meter shows this much when the error is just small enough to win.
pub const WINNING_CLOSENESS: f32 = 0.9;

/// A target, and the sliders with which the player reaches it.
pub struct Fitting {
    pub knobs: Vec<Knob>,
    pub target: Arc<Scene>,
    pub(super) measure: Measure,
    /// The largest error that wins.
    pub(super) tolerance: f32,
}

/// What the player's scene is measured against.
pub(super) enum Measure {
    Picture { target_pixels: RgbImage, assets: AssetCache },
    Shadow { cone: Cone, outline: Vec<Vec3> },
}

impl Fitting {
    /// The target, if it is to be shown as a picture.
    pub fn target_picture(&self) -> Option<&Arc<Scene>> {
        match self.measure {
            Measure::Picture { .. } => Some(&self.target),
            Measure::Shadow { .. } => None,
        }
    }

    /// The closed line that the shadow must fill, on the floor and the walls. A picture round has none.
    pub fn outline(&self) -> &[Vec3] {
        match &self.measure {
            Measure::Picture { .. } => &[],
            Measure::Shadow { outline, .. } => outline,
        }
    }

    /// How close a scene is to the target. It is 1 for no error, [`WINNING_CLOSENESS`] for an error of just the
    /// tolerance, and falls toward 0 from there. It never gets to 0, so the meter responds even far from the target.
    pub fn closeness(&self, scene: &Scene) -> f32 {
        let error = match &self.measure {
            Measure::Picture { target_pixels, assets } => {
                picture_error(&measured_picture(scene, assets), target_pixels)
            }
            Measure::Shadow { cone: target, .. } => {
                Cone::of(scene).map_or(f32::INFINITY, |cone| cone.error_from(*target))
            }
        };
        (1.0 + error / self.tolerance * (WINNING_CLOSENESS.recip() - 1.0)).recip()
    }

    /// Says which slider is furthest from its target, and which way it must go. It is `None` once all are there.
    pub fn hint(&self, scene: &Scene) -> Option<Message> {
        let shortfall = |knob: Knob| {
            let [wanted, current] =
                [&*self.target, scene].map(|scene| Some(knob.nearest_stop(knob.get(scene)?) as f32));
            Some((knob, (wanted? - current?) / knob.stops().len() as f32))
        };
        let shortfalls = self.knobs.iter().filter_map(|knob| shortfall(*knob)).filter(|(_, share)| *share != 0.0);
        let (knob, share) = shortfalls.max_by(|(_, one), (_, other)| one.abs().total_cmp(&other.abs()))?;
        let name = knob.label();
        Some(if share > 0.0 { msg!("practice-raise", name = name) } else { msg!("practice-lower", name = name) })
    }
}

//! Decides whether someone's picture shows a scene correctly. If it does not, it finds the causes that reproduce the
//! picture, or else says where to look.
//!
//! `examination` runs the steps, and is the place to start reading.
//!
//! 1. `picture` reads the file, and `screenshot` finds the scene in it.
//! 2. `free_camera`, `spin` and `alignment` find how to draw the scene so that it lines up with the picture.
//! 3. `drawing` draws it, and `difference` decides whether that is a match.
//! 4. `causes` looks for classic mistakes by `beam_search`, and `wrong_value` for a wrong number by least squares.
//! 5. If nothing reproduces the picture, `partly` proves what it can by `evidence`, and `findings` describes the rest.
//! 6. `wording`, `json` and `illustrations` present the result.
//!
//! `siblings` lets the pictures of one program inform each other, and `numbers` checks a program's printed values.
//!
//! Throughout, `seen` is the other program's picture and `drawn` is ours. A "level" is one step of an 8-bit channel.
//! The numbers that tune each step are the constants at the top of its file.

mod acne;
mod alignment;
mod allowances;
mod beam_search;
mod capture;
mod causes;
mod cells;
mod color_error;
mod difference;
mod displacement;
mod drawing;
mod edges;
mod evidence;
mod examination;
mod findings;
mod fittable_keys;
mod fitting;
mod frames;
mod free_camera;
mod grid;
#[cfg(has_command_line)]
mod illustrations;
mod jpeg;
#[cfg(has_command_line)]
mod json;
mod kept_drawings;
mod moved_light;
mod moved_outlines;
pub mod numbers;
mod partly;
mod picture;
mod premises;
mod samples;
mod score;
mod screenshot;
mod siblings;
mod solver;
mod speckles;
mod spin;
pub mod spread;
mod stand_in;
mod surroundings;
mod target;
#[cfg(test)]
mod tests;
mod verifier;
mod windows;
mod wording;
#[cfg(any(test, has_web_page))]
pub mod worker_message;
mod wrong_value;

use std::sync::Arc;

pub use allowances::Allowance;
use bevy::math::{Rect, URect, UVec2, Vec2};
pub use evidence::Evidence;
pub use examination::{Examination, Options};
pub use findings::{Finding, Region};
pub use grid::{FULL_LEVEL, levels_at};
use image::RgbImage;
pub use kept_drawings::KeptDrawings;
pub use picture::*;
use serde::{Deserialize, Serialize};
pub use siblings::Siblings;
pub use windows::content_below_title_bar;

use crate::optics::Camera;
use crate::scene::Mistake;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The picture shows the scene correctly.
    Matches,
    /// Causes were found that reproduce the picture.
    Mistakes,
    /// The outlines are in the wrong place, so nothing can be said about the lighting.
    Geometry,
    /// The outlines are right, but no known cause reproduces the picture.
    Unexplained,
}

/// Something that the other program does wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    /// It makes one of the catalogue's mistakes.
    Formula(#[serde(with = "stand_in")] Mistake),
    /// It has the wrong value for a key of the scene. `key` is written as `--set` takes it.
    /// `follower` is a second key of the same table, which has changed in proportion.
    Value { key: String, follower: Option<String>, expected: Vec<f32>, found: Vec<f32> },
    /// It multiplies every pixel by this factor.
    Gain { factor: f32 },
}

/// A fault, and how much of the picture's difference is due to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cause {
    pub fault: Fault,
    /// Its share of the difference, from 0 to 1.
    pub explains: f32,
    /// Whether the scene's shadows are projected or mapped, so that advice about shadow rays would not fit.
    pub has_rasterized_shadows: bool,
}

impl Cause {
    fn new(fault: Fault, explains: f32) -> Self {
        Self { fault, explains, has_rasterized_shadows: false }
    }

    /// The mistake of the catalogue that it is, if it is one.
    pub fn mistake(&self) -> Option<Mistake> {
        match self.fault {
            Fault::Formula(mistake) => Some(mistake),
            Fault::Value { .. } | Fault::Gain { .. } => None,
        }
    }
}

/// Everything that was found out about one picture.
#[derive(Clone, Serialize, Deserialize)]
pub struct Diagnosis {
    pub verdict: Verdict,
    /// The causes that reproduce the picture together. The one with the largest share comes first.
    pub causes: Vec<Cause>,
    /// Each of these would draw the same picture in the place of one of the causes.
    pub alternatives: Vec<Cause>,
    /// If nothing reproduces the picture, these are the causes that each explain a part of it.
    pub partly: Vec<Cause>,
    /// Where the picture differs, if nothing reproduces it. What `partly` explains is left out.
    pub findings: Vec<Finding>,
    /// The regions in which such a picture is right.
    pub agreeing: Vec<Region>,
    /// The names of some objects that are right in it.
    pub agreeing_objects: Vec<String>,
    /// How close the picture is to the correct one, from 0 to 100.
    pub score: u8,
    /// The part of the picture that was used. It is None if the whole picture was.
    #[serde(with = "stand_in")]
    pub part: Option<URect>,
    /// The rectangle that the camera's whole view covers in the picture.
    #[serde(with = "stand_in")]
    pub view: Rect,
    /// The size at which the student's program draws. A screenshot may have been enlarged from it.
    pub drawn_size: UVec2,
    /// By how many pixels the picture is out of place.
    pub shift: Vec2,
    /// How many rows of pixels the picture has lost.
    pub cropped: f32,
    /// Whether faint reflections are missing, and that was not counted as a mistake.
    pub lacks_mirrors: bool,
    pub allowances: Vec<Allowance>,
    /// How far the scene was spun to be compared with the picture, in degrees.
    pub spin: f32,
    /// Where a free camera was found.
    #[serde(with = "stand_in")]
    pub camera: Option<Camera>,
    /// The pixels of the part that was used, reduced if there were too many.
    #[serde(with = "stand_in")]
    pub seen: Arc<RgbImage>,
    /// Our drawing of the correct scene, at the size of `seen`.
    #[serde(with = "stand_in")]
    pub reference: Arc<RgbImage>,
    /// Our drawing of the scene with `causes` or `partly` applied, at the same size.
    #[serde(with = "stand_in")]
    pub redrawing: Option<Arc<RgbImage>>,
}

impl Diagnosis {
    /// The causes that are proved, whether they explain the whole picture or a part of it.
    pub fn proved_causes(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().chain(&self.partly)
    }

    /// The pixel whose numbers would tell most about a picture that is not explained, in a picture of `drawn_size`.
    pub fn telling_pixel(&self) -> Option<UVec2> {
        let in_view = (self.findings.first()?.pixel.as_vec2() + 0.5 - self.view.min) / self.view.size();
        Some((in_view * self.drawn_size.as_vec2()).as_uvec2().min(self.drawn_size - 1))
    }

    /// The same diagnosis with empty pictures, which is small enough to keep for a whole folder.
    pub fn without_pictures(mut self) -> Self {
        self.findings.iter_mut().for_each(|finding| finding.outline = Vec::new());
        Self { seen: Arc::default(), reference: Arc::default(), redrawing: None, ..self }
    }

    /// Whether one of our drawings reproduces the picture.
    pub fn is_explained(&self) -> bool {
        match self.verdict {
            Verdict::Matches | Verdict::Mistakes => true,
            Verdict::Geometry | Verdict::Unexplained => false,
        }
    }
}

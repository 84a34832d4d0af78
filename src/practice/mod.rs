//! The practice game's rules, and the rounds that it deals. It uses no ECS: `app/practice.rs` plays the game.
//!
//! A round depends only on the game's code, on how many rounds have been won, and on the misses since the last win. So
//! players who share a code get the same round whenever those two counts are the same.
//!
//! People keep their codes. The lists that a round is picked from, and the order of the picks, must therefore not change.
//!
//! In this folder a *level* is a round's difficulty, from 1 to 5.

mod dice;
mod fitting;
mod game;
mod knob;
mod mistake;
mod picture;
mod pixel;
mod pixel_working;
mod shadow;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use fitting::{Fitting, WINNING_CLOSENESS};
pub use game::{Game, GameCode, GameKind};
pub use knob::Knob;
pub use mistake::MistakeQuestion;
pub use pixel::PixelQuestion;

use crate::base::Result;
use crate::scene::read::SceneFile;
use crate::scene::{Scene, builtin};
use dice::Dice;

/// One round of the game.
pub struct Round {
    /// The scene that the round opens.
    pub file: SceneFile,
    pub task: Task,
}

/// What a round asks for.
pub enum Task {
    /// The player adjusts the scene until it looks like a target.
    Fit(Fitting),
    /// The player names the mistake in a picture.
    NameMistake(MistakeQuestion),
    /// The player works out a pixel by hand.
    WorkOutPixel(Box<PixelQuestion>),
}

/// What the player hands in.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The scene, as the player has adjusted it, is this close to the target.
    Closeness(f32),
    /// The index of a choice.
    Choice(usize),
    /// A pixel's channels, or one number for a grey.
    Channels(Vec<f32>),
    GiveUp,
}

/// Makes the task of one kind of round, and changes the round's stage to suit. The last argument is the level.
type Dealer = fn(&mut Scene, &mut Dice, u32) -> Result<Task>;

impl Round {
    /// Deals the round that the game has come to. It fails only if a built-in scene cannot be read.
    pub fn deal(game: &Game) -> Result<Self> {
        // Each kind of round, with the built-in scene that it starts from.
        let picture: (&str, Dealer) = ("practice-picture", picture::deal);
        let shadow: (&str, Dealer) = (builtin::DEFAULT, shadow::deal);
        let mistake: (&str, Dealer) = ("practice-mistake", mistake::deal);
        let pixel: (&str, Dealer) = ("practice-pixel", pixel::deal);
        let rotation: &[(&str, Dealer)] = match game.code.kind {
            GameKind::Mixed => &[picture, mistake, shadow, pixel],
            GameKind::Match => &[picture, shadow],
            GameKind::Mistakes => &[mistake],
            GameKind::Pixels => &[pixel],
        };
        let (stage_name, dealer) = rotation[game.wins as usize % rotation.len()];

        let stage = SceneFile::read(builtin::source(stage_name))?;
        let mut scene = stage.scene.clone();
        let task = dealer(&mut scene, &mut Dice::for_round(game), game.level())?;
        Ok(Self { file: stage.rewritten(&scene, stage.source.clone()), task })
    }
}

impl Task {
    /// The scene whose picture is shown beside the player's, if the task has one.
    pub fn second_picture(&self) -> Option<&Arc<Scene>> {
        match self {
            Self::Fit(fitting) => fitting.target_picture(),
            Self::NameMistake(question) => Some(&question.faulty),
            Self::WorkOutPixel(_) => None,
        }
    }

    pub fn accepts(&self, answer: &Answer) -> bool {
        match (self, answer) {
            (Self::Fit(_), Answer::Closeness(closeness)) => *closeness >= WINNING_CLOSENESS,
            (Self::NameMistake(question), Answer::Choice(index)) => *index == question.right_index,
            (Self::WorkOutPixel(question), Answer::Channels(channels)) => question.accepts(channels),
            _ => false,
        }
    }
}

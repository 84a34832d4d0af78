//! A step of a lesson: what it says, how it sets the window up, and the goal that the lab checks.

mod checks;
mod condition;
mod setup;
mod table;
#[cfg(test)]
mod tests;

use bevy::math::{Vec2, Vec3};

use super::texts::in_current_language;
use super::{Caption, Id, Item, Mistake, Tag};
use crate::base::choices;

choices! {
    /// The tab that a step opens.
    pub enum StepTab {
        None = "none",
        Material = "material",
        /// The Material tab, scrolled to its plot of the highlight.
        Plot = "plot",
        Light = "light",
        Outline = "outline",
        Scene = "scene",
        Probe = "probe",
        Compare = "compare",
    }
}

choices! {
    /// The part of an object on which the probe must be.
    pub enum ProbedPart { Any = "any", Highlight = "highlight", DarkSide = "dark-side", Shadow = "shadow" }
}

/// One `[[step]]` of a scene file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub tag: Tag,
    pub text: Caption,
    /// A formula that is shown below the text, set as mathematics.
    pub formula: String,
    /// What the learner is asked to do or to answer.
    pub task: Caption,
    pub hint: Caption,
    /// What is said once the goal is met.
    pub explanation: Caption,
    pub setup: Setup,
    // The rest are the keys of the five kinds of goal. See [`Step::goal`].
    until: Vec<String>,
    probed: String,
    probed_part: ProbedPart,
    choices: Vec<String>,
    chinese_choices: Vec<String>,
    /// The number of the right choice, counted from 1.
    answer: u32,
    answer_between: Option<Vec2>,
    repairs_glsl: bool,
}

/// How a step sets the window up. What it leaves empty is cleared, so that no step inherits from the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// Assignments, as `--set` takes them.
    pub set: Vec<String>,
    pub tab: StepTab,
    /// The path of the item to select, such as `light.sun`.
    pub select: String,
    /// The name of the object to put the probe on.
    pub probe: String,
    /// The probe goes to the pixel that shows the object's centre, moved by this much.
    pub probe_offset: Vec3,
    /// What to split the picture by, as `--compare` names it.
    pub compare: String,
}

/// What the learner must do to finish a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal<'a> {
    /// The step is only to be read.
    None,
    /// All of these conditions on the scene's keys must hold.
    Keys(&'a [String]),
    Probe {
        object: &'a str,
        part: ProbedPart,
    },
    /// The choice with this index must be chosen.
    Choice {
        right_index: usize,
    },
    /// A number in this range must be typed.
    Number {
        min: f32,
        max: f32,
    },
    /// The scene's GLSL must be edited until its review says that it matches.
    RepairedGlsl,
}

/// The splits that have a name of their own. Any other split has the ID of a mistake.
pub const SPLIT_NAMES: [&str; 5] = ["shading", "specular", "shadows", "linear", "renderer"];

impl Step {
    pub fn goal(&self) -> Goal<'_> {
        if !self.until.is_empty() {
            Goal::Keys(&self.until)
        } else if !self.probed.is_empty() {
            Goal::Probe { object: &self.probed, part: self.probed_part }
        } else if !self.choices.is_empty() {
            Goal::Choice { right_index: (self.answer as usize).saturating_sub(1) }
        } else if let Some(range) = self.answer_between {
            Goal::Number { min: range.x, max: range.y }
        } else if self.repairs_glsl {
            Goal::RepairedGlsl
        } else {
            Goal::None
        }
    }

    /// The texts of the choices, in the user's language if they have been written in that.
    pub fn choices(&self) -> Vec<&str> {
        let chinese = |index: usize| self.chinese_choices.get(index).map_or("", String::as_str);
        self.choices.iter().enumerate().map(|(index, text)| in_current_language(text, chinese(index))).collect()
    }
}

/// The names of all the splits that a step can ask for.
fn split_names() -> Vec<&'static str> {
    SPLIT_NAMES.into_iter().chain(Mistake::all().map(Mistake::name)).collect()
}

/// A step has no name. When a file is reloaded, its text takes the name's part in telling which step is which.
impl Item for Step {
    fn id(&self) -> Id {
        self.tag.0
    }

    fn set_id(&mut self, id: Id) {
        self.tag.0 = id;
    }

    fn name(&self) -> &str {
        &self.text.text
    }

    fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.text.text);
    }
}

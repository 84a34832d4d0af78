//! Finds what is wrong with a step.
//!
//! A fault within the step itself is an error. A step that does not fit the rest of the scene gets only a warning,
//! because a scene must still open after an object that a step names has been deleted.

use super::condition::Condition;
use super::{ProbedPart, Step, split_names};
use crate::base::{Message, limits, msg};
use crate::scene::Scene;
use crate::scene::schema::choose;

/// A key of a step, and what is wrong with it.
type Fault = (&'static str, Message);

impl Step {
    /// Checks the rules that need nothing but the step. `index` is its place in the lesson.
    pub(in crate::scene) fn check(&self, index: usize) -> Result<(), Fault> {
        if index >= limits::STEPS {
            return Err(("text", msg!("too-many-steps", limit = limits::STEPS)));
        }
        self.check_goal()?;
        for (key, lines) in [("set", &self.setup.set), ("until", &self.until)] {
            if lines.len() > limits::STEP_KEYS {
                return Err((key, msg!("list-too-long", limit = limits::STEP_KEYS)));
            }
        }
        for text in &self.until {
            Condition::parse(text).map_err(|cause| ("until", cause))?;
        }
        let (splits, split) = (split_names(), &self.setup.compare);
        if !split.is_empty() && !splits.contains(&split.as_str()) {
            let near_miss = |index: usize| msg!("step-split-spelling", name = splits[index]);
            return Err(("compare", choose(&splits, split).map_or_else(|cause| cause, near_miss)));
        }
        Ok(())
    }

    fn check_goal(&self) -> Result<(), Fault> {
        let goals = [
            ("until", !self.until.is_empty()),
            ("probed", !self.probed.is_empty()),
            ("choices", !self.choices.is_empty()),
            ("answer_between", self.answer_between.is_some()),
            ("repairs_glsl", self.repairs_glsl),
        ];
        if let Some((second_goal, _)) = goals.into_iter().filter(|(_, is_given)| *is_given).nth(1) {
            return Err((second_goal, msg!("step-two-goals")));
        }
        if self.probed.is_empty() && self.probed_part != ProbedPart::Any {
            return Err(("probed", msg!("missing-key")));
        }

        let count = self.choices.len();
        if count > limits::CHOICES {
            Err(("choices", msg!("list-too-long", limit = limits::CHOICES)))
        } else if count == 0 && self.answer > 0 {
            Err(("answer", msg!("step-answer-without-choices")))
        } else if count > 0 && !(1..=count).contains(&(self.answer as usize)) {
            Err(("answer", msg!("out-of-range", value = self.answer, min = 1, max = count)))
        } else if !self.chinese_choices.is_empty() && self.chinese_choices.len() != count {
            Err(("choices_zh", msg!("step-choice-count", count = count)))
        } else {
            Ok(())
        }
    }

    /// Tries the step on its scene, and fails at the first key that does not fit that scene.
    pub(in crate::scene) fn check_against(&self, scene: &Scene) -> Result<(), Fault> {
        let mut scene = scene.clone();
        scene.set_up(self).map_err(|cause| ("set", cause))?;
        if !self.setup.select.is_empty() {
            scene.item_at(&self.setup.select).map_err(|cause| ("select", cause))?;
        }
        for (key, name) in [("probe", &self.setup.probe), ("probed", &self.probed)] {
            if !name.is_empty() {
                scene.object_called(name).map_err(|cause| (key, cause))?;
            }
        }
        for text in &self.until {
            Condition::parse(text).and_then(|condition| condition.holds(&scene)).map_err(|cause| ("until", cause))?;
        }
        if self.are_keys_right(&scene) {
            return Err(("until", msg!("step-already-met")));
        }
        Ok(())
    }
}

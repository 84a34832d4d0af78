//! Changes a scene as a step asks, and tells such changes from the user's own work.

use super::condition::Condition;
use super::{Goal, Step};
use crate::base::{Message, Source, msg};
use crate::scene::overrides::SLIDERS;
use crate::scene::schema::KeyValue;
use crate::scene::{Id, Scene, Section};

impl Step {
    /// Whether the scene meets a goal that is about its keys. It is false for any other kind of goal.
    pub fn are_keys_right(&self, scene: &Scene) -> bool {
        let Goal::Keys(conditions) = self.goal() else { return false };
        conditions.iter().all(|text| Condition::parse(text).and_then(|condition| condition.holds(scene)) == Ok(true))
    }

    /// The keys that the step's goal is about, each with its table. A shader's slider counts as a key of the lighting.
    pub fn goal_keys(&self, scene: &Scene) -> Vec<(Section, String)> {
        let mut keys = Vec::new();
        for condition in self.until.iter().filter_map(|text| Condition::parse(text).ok()) {
            let Some((table_path, key)) = condition.path.rsplit_once('.') else { continue };
            let table_path = if table_path == SLIDERS { Section::Lighting.key() } else { table_path };
            keys.extend(
                scene.sections_at(table_path).unwrap_or_default().into_iter().map(|section| (section, key.to_owned())),
            );
        }
        keys
    }

    /// The paths of the keys that the step sets.
    fn set_paths(&self) -> impl Iterator<Item = &str> {
        self.setup.set.iter().filter_map(|assignment| Some(assignment.split_once('=')?.0.trim()))
    }

    /// The paths of the keys that the step's goal checks.
    fn goal_paths(&self) -> impl Iterator<Item = &str> {
        let texts = ["glsl.vertex_text", "glsl.fragment_text"].into_iter().filter(|_| self.repairs_glsl);
        self.until.iter().filter_map(|text| Some(Condition::parse(text).ok()?.path)).chain(texts)
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.set_paths().chain(self.goal_paths())
    }
}

impl Scene {
    /// Makes the assignments of a step's `set`. If that fails, the scene may be half changed.
    pub fn set_up(&mut self, step: &Step) -> Result<(), Message> {
        for assignment in &step.setup.set {
            let (path, written) = assignment.split_once('=').ok_or_else(|| msg!("condition-syntax"))?;
            let (path, written) = (path.trim(), written.trim());
            // Packing a hand-out or making a link would miss a file that only a step names.
            let names_file = matches!(self.values_at(path)?.first(), Some(KeyValue::File(_)));
            let is_own_file = names_file && !written.is_empty() && !written.starts_with("builtin:");
            if is_own_file || path.starts_with("step") {
                return Err(msg!("step-cannot-set", key = path));
            }
            self.assign(path, written, &Source::nowhere())?;
        }
        self.validate().map_err(|invalid| invalid.cause)
    }

    /// The light, material or object that a step's `select` names.
    pub fn item_at(&self, path: &str) -> Result<Id, Message> {
        let sections = self.sections_at(path)?;
        let item = sections.first().filter(|section| !matches!(section, Section::Step(_)));
        item.and_then(|section| self.id_of(*section)).ok_or_else(|| msg!("step-select-syntax"))
    }

    /// The object that a step's `probe` or `probed` names.
    pub fn object_called(&self, name: &str) -> Result<Id, Message> {
        self.item_at(&format!("object.{name}"))
    }

    /// Puts the keys that a step sets or checks back to their values in `saved`.
    pub fn reset_step_keys(&mut self, step: &Step, saved: &Self) {
        for path in step.paths() {
            self.copy_value(path, saved);
        }
    }

    /// Takes out what must not be written into the lesson's file: the values that a step has set and that nobody has
    /// changed since, and the solution of its goal. Those keys get their values in `saved`.
    pub fn remove_setup_and_solution(&mut self, step: &Step, saved: &Self) {
        if step.are_keys_right(self) || step.repairs_glsl {
            step.goal_paths().for_each(|path| self.copy_value(path, saved));
        }
        let mut as_set_up = self.clone();
        if as_set_up.set_up(step).is_err() {
            return;
        }
        for path in step.set_paths() {
            if self.values_at(path) == as_set_up.values_at(path) {
                self.copy_value(path, saved);
            }
        }
    }

    /// Whether the scene differs from `saved` in anything but steering, and the keys that a step sets or checks.
    pub fn differs_beyond_step_keys(&self, step: &Step, saved: &Self) -> bool {
        let mut without_step = self.clone();
        without_step.reset_step_keys(step, saved);
        without_step.differs_beyond_steering(saved)
    }

    /// Whether the scene differs from `saved` in what a learner does not change by trying the controls: in which items
    /// it has, in its lesson, or in the text of its shader.
    pub fn differs_in_structure(&self, saved: &Self) -> bool {
        let items =
            |scene: &Self| -> Vec<Option<Id>> { scene.sections().map(|section| scene.id_of(section)).collect() };
        items(self) != items(saved)
            || self.lesson != saved.lesson
            || self.lighting.shader_text != saved.lighting.shader_text
    }
}

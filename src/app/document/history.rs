//! Undo and redo. The history keeps whole versions of the scene, and not the differences between them.

use std::{collections::VecDeque, sync::Arc};

use crate::scene::Scene;

/// How many steps can be undone.
const MAX_STEPS: usize = 500;
/// How many objects the versions in the history may hold together. A very large scene gets fewer steps by this.
const MAX_OBJECTS: usize = 300_000;

/// An action that edits the scene in many frames in a row. All the edits of one gesture are one step of the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// The user is dragging something, or typing one value.
    Adjusting,
    /// The user is holding down some of the steering keys.
    Steering,
}

#[derive(bevy::prelude::Resource, Default)]
pub struct History {
    /// The versions that Undo returns to, oldest first.
    past: VecDeque<Arc<Scene>>,
    /// The versions that Redo returns to. The next one is last.
    future: Vec<Arc<Scene>>,
    /// The gestures that have made the newest step and have not ended yet.
    active_gestures: Vec<Gesture>,
}

impl History {
    /// Records an edit. An edit of a gesture joins the newest step, if a gesture of that step is still going on.
    pub fn record(&mut self, before: Arc<Scene>, after: &Scene, gesture: Option<Gesture>) {
        if *before == *after {
            return;
        }

        // A gesture that comes back to its start, as a cancelled value does, leaves no step.
        let continues_step = gesture.is_some() && !self.active_gestures.is_empty();
        if continues_step && self.past.back().is_some_and(|start| **start == *after) {
            self.past.pop_back();
            self.active_gestures.clear();
            return;
        }

        self.future.clear();
        if !continues_step {
            self.start_step(before);
        }
        if let Some(gesture) = gesture
            && !self.active_gestures.contains(&gesture)
        {
            self.active_gestures.push(gesture);
        }
    }

    /// Whether the user is still dragging, typing or steering the newest step.
    pub fn is_in_gesture(&self) -> bool {
        !self.active_gestures.is_empty()
    }

    /// Adds a step, and drops the oldest ones if there are then too many.
    fn start_step(&mut self, before: Arc<Scene>) {
        self.active_gestures.clear();
        let step_limit = MAX_STEPS.min(MAX_OBJECTS / before.objects.len().max(1));
        self.past.push_back(before);
        while self.past.len() > step_limit {
            self.past.pop_front();
        }
    }

    /// Replaces every version for which `replacement` returns another.
    pub fn rewrite(&mut self, replacement: impl Fn(&Scene) -> Option<Arc<Scene>>) {
        for version in self.past.iter_mut().chain(&mut self.future) {
            if let Some(new_version) = replacement(version) {
                *version = new_version;
            }
        }
    }

    /// Ends a gesture. Once no gesture is going on, the next edit starts a new step.
    pub fn end(&mut self, gesture: Gesture) {
        self.active_gestures.retain(|active| *active != gesture);
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Replaces `scene` with the version before it, if there is one.
    pub fn undo(&mut self, scene: &mut Arc<Scene>) {
        self.active_gestures.clear();
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(scene, earlier));
        }
    }

    /// Replaces `scene` with the version that was last undone, if there is one.
    pub fn redo(&mut self, scene: &mut Arc<Scene>) {
        self.active_gestures.clear();
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(scene, later));
        }
    }
}

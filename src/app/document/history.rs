//! Undo and redo, as whole versions of the scene.

use std::{collections::VecDeque, sync::Arc};

use crate::scene::Scene;

const MOST_STEPS: usize = 500;
/// Of objects, over all steps; it matters only for very large scenes.
const MOST_OBJECTS: usize = 300_000;

/// Edits that follow one another within a gesture are one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// A drag, or the typing of one value.
    Pointer,
    /// Some of the ten keys, held down.
    Keys,
}

#[derive(bevy::prelude::Resource, Default)]
pub struct History {
    past: VecDeque<Arc<Scene>>,
    future: Vec<Arc<Scene>>,
    open: Vec<Gesture>,
}

impl History {
    pub fn record(&mut self, before: Arc<Scene>, after: &Scene, gesture: Option<Gesture>) {
        if *before == *after {
            return;
        }
        // A gesture that has come back to its start, as a cancelled value does, is no step.
        if gesture.is_some() && !self.open.is_empty() && self.past.pop_back_if(|start| **start == *after).is_some() {
            self.open.clear();
            return;
        }
        self.future.clear();
        if gesture.is_none() || self.open.is_empty() {
            self.open.clear();
            let most = MOST_STEPS.min(MOST_OBJECTS / before.objects.len().max(1));
            self.past.push_back(before);
            self.past.drain(..self.past.len().saturating_sub(most));
        }
        self.open.extend(gesture.filter(|gesture| !self.open.contains(gesture)));
    }

    /// Changes every version that `change` has a replacement for.
    pub fn rewrite(&mut self, change: impl Fn(&Scene) -> Option<Arc<Scene>>) {
        for version in self.past.iter_mut().chain(&mut self.future) {
            if let Some(changed) = change(version) {
                *version = changed;
            }
        }
    }

    pub fn end(&mut self, gesture: Gesture) {
        self.open.retain(|open| *open != gesture);
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, scene: &mut Arc<Scene>) {
        self.open.clear();
        self.future.extend(self.past.pop_back().map(|past| std::mem::replace(scene, past)));
    }

    pub fn redo(&mut self, scene: &mut Arc<Scene>) {
        self.open.clear();
        self.past.extend(self.future.pop().map(|future| std::mem::replace(scene, future)));
    }
}

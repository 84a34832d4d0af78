//! Tests of the document, and the application without a display that they run in.

mod editing;
mod gpu;
mod recovery;
mod reloading;
mod saving;

use super::*;
use crate::testing::{edit, eventually, lab};

/// A scene with one steered ball. The tests tell its versions apart by the ball's shininess.
fn scene_text(shininess: u32) -> String {
    format!(
        "[material.a]\nshininess = {shininess}\n\n[[object]]\nshape = 'sphere'\nmaterial = 'a'\nradius = 9\nsteered = true\n"
    )
}

/// The whole application, without a display.
struct TestWindow {
    app: App,
}

impl TestWindow {
    fn open(target: &Source) -> Self {
        Self { app: lab(target) }
    }

    fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    fn scene(&self) -> &Scene {
        self.get::<CurrentScene>()
    }

    fn is_dirty(&self) -> bool {
        self.get::<Document>().is_dirty(self.get())
    }

    fn shininess(&self) -> f32 {
        self.scene().materials[0].optics.shininess
    }

    /// Edits the shininess as a drag of its slider does.
    fn set_shininess(&mut self, value: f32) {
        edit(self.world_mut(), Some(Gesture::Adjusting), |scene| scene.materials[0].optics.shininess = value);
    }

    /// Triggers an event, and runs one frame.
    fn trigger<E: for<'a> Event<Trigger<'a>: Default>>(&mut self, event: E) {
        self.world_mut().trigger(event);
        self.app.update();
    }

    /// Saves the scene, and returns whether that succeeded.
    fn save(&mut self, file: &Source) -> bool {
        self.trigger(Save(file.clone()));
        *self.get::<SaveStatus>() == SaveStatus::Done
    }

    /// The message keys of the scene's errors and warnings.
    fn problems(&mut self) -> Vec<&'static str> {
        let found = self.world_mut().run_system_cached(problems).unwrap();
        found.iter().map(|problem| problem.cause.key).collect()
    }

    fn is_loading(&mut self) -> bool {
        self.world_mut().run_system_cached(|loading: Loading| loading.time().is_some()).unwrap()
    }

    /// Runs frames until the condition is true and nothing is loading.
    #[track_caller]
    fn update_until(&mut self, condition: impl Fn(&mut Self) -> bool) {
        eventually(|| {
            self.app.update();
            condition(self) && !self.is_loading()
        });
    }
}

//! The scene as edited, and the place from which the user is looking at it.
//!
//! Orbiting, panning and zooming move the camera, but they are no edit: they are not undone, they leave nothing to
//! save, and a student's picture is not judged against them.

use crate::app::prelude::*;
use crate::optics::Camera;

/// The part of a camera that looking around changes.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    position: Vec3,
    look_at: Vec3,
    height: f32,
}

impl Viewpoint {
    pub fn of(camera: &Camera) -> Self {
        Self { position: camera.position, look_at: camera.look_at, height: camera.height }
    }

    /// The scene as seen from here.
    pub fn applied_to(self, scene: &Scene) -> Arc<Scene> {
        let Self { position, look_at, height } = self;
        Arc::new(Scene { camera: Camera { position, look_at, height, ..scene.camera }, ..scene.clone() })
    }
}

#[derive(Resource, Deref)]
pub struct CurrentScene {
    /// With the camera where the user has taken it.
    #[deref]
    pub(super) shown: Arc<Scene>,
    /// Where the file or an edit has put the camera, while it is somewhere else.
    pub(super) home: Option<Viewpoint>,
}

impl CurrentScene {
    /// The scene as its file and its edits have made it, leaving aside any looking around.
    pub fn authored(&self) -> Arc<Scene> {
        self.home.map_or_else(|| self.shown.clone(), |home| home.applied_to(&self.shown))
    }

    /// The user goes on looking from the same place, unless the new version has moved the camera.
    pub(super) fn set_authored(&mut self, scene: Arc<Scene>) {
        let keeps_view = self.home == Some(Viewpoint::of(&scene.camera));
        let seen = keeps_view.then(|| Viewpoint::of(&self.shown.camera).applied_to(&scene));
        *self = match seen.filter(|seen| seen.validate().is_ok()) {
            Some(shown) => Self { shown, home: self.home },
            None => Self { shown: scene, home: None },
        };
    }

    /// Takes an edited copy of what is shown. An edit that moves the camera puts its home there.
    pub(super) fn set_shown(&mut self, scene: Scene) {
        let has_moved = Viewpoint::of(&scene.camera) != Viewpoint::of(&self.shown.camera);
        *self = Self { shown: scene.into(), home: self.home.filter(|_| !has_moved) };
    }

    /// Does nothing if a scene could not have its camera there.
    pub fn look_from(&mut self, viewpoint: Viewpoint) {
        let shown = viewpoint.applied_to(&self.shown);
        if shown.validate().is_ok() {
            let home = self.home.unwrap_or(Viewpoint::of(&self.shown.camera));
            *self = Self { shown, home: Some(home).filter(|home| *home != viewpoint) };
        }
    }

    pub fn return_home(&mut self) {
        *self = Self { shown: self.authored(), home: None };
    }
}

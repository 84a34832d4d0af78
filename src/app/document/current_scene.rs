//! The scene as it has been edited, and the viewpoint from which the user is looking at it.
//!
//! Orbiting, panning and zooming move the camera, but they are not edits: they are not undone, they leave nothing to
//! save, and a student's picture is not judged against them. So the scene has two forms. The *authored* scene has the
//! camera at *home*, where the file or an edit has put it. The *shown* scene has it where the user has taken it.

use crate::app::prelude::*;
use crate::optics::Camera;

/// The part of a camera that orbiting, panning and zooming change.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    position: Vec3,
    look_at: Vec3,
    /// The height of an orthographic camera's view.
    height: f32,
}

impl Viewpoint {
    pub fn of(camera: &Camera) -> Self {
        Self { position: camera.position, look_at: camera.look_at, height: camera.height }
    }

    /// Returns a copy of the scene with its camera at this viewpoint.
    pub fn applied_to(self, scene: &Scene) -> Arc<Scene> {
        let Self { position, look_at, height } = self;
        let camera = Camera { position, look_at, height, ..scene.camera };
        Arc::new(Scene { camera, ..scene.clone() })
    }
}

/// The scene that the user is working on. It dereferences to the shown scene, and is edited through
/// [`Editor`](super::Editor).
#[derive(Resource, Deref)]
pub struct CurrentScene {
    /// The scene with the camera where the user has taken it.
    #[deref]
    pub(super) shown: Arc<Scene>,
    /// Where the file or an edit has put the camera. It is `None` while the camera is there.
    pub(super) home: Option<Viewpoint>,
}

impl CurrentScene {
    /// The scene as its file and its edits have made it, with the camera at home.
    pub fn authored(&self) -> Arc<Scene> {
        match self.home {
            Some(home) => home.applied_to(&self.shown),
            None => self.shown.clone(),
        }
    }

    /// Replaces the authored scene. The user keeps their viewpoint, unless the new version has moved the camera.
    pub(super) fn set_authored(&mut self, scene: Arc<Scene>) {
        let has_same_home = self.home == Some(Viewpoint::of(&scene.camera));
        if has_same_home {
            let shown = Viewpoint::of(&self.shown.camera).applied_to(&scene);
            if shown.validate().is_ok() {
                self.shown = shown;
                return;
            }
        }
        self.shown = scene;
        self.home = None;
    }

    /// Replaces the shown scene with an edited copy. If the edit has moved the camera, its home moves with it.
    pub(super) fn set_shown(&mut self, scene: Scene) {
        if Viewpoint::of(&scene.camera) != Viewpoint::of(&self.shown.camera) {
            self.home = None;
        }
        self.shown = scene.into();
    }

    /// Moves the shown camera, which is not an edit. It does nothing if the scene would then not be valid.
    pub fn look_from(&mut self, viewpoint: Viewpoint) {
        let shown = viewpoint.applied_to(&self.shown);
        if shown.validate().is_err() {
            return;
        }
        let home = self.home.unwrap_or(Viewpoint::of(&self.shown.camera));
        self.home = if home == viewpoint { None } else { Some(home) };
        self.shown = shown;
    }

    /// Moves the shown camera back to where the file or an edit has put it.
    pub fn return_home(&mut self) {
        self.shown = self.authored();
        self.home = None;
    }
}

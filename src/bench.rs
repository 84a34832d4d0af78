//! Gives the benchmarks in `benches/` what they need from inside the crate. It is behind the `__bench` feature, and is
//! not a stable interface.

use std::{path::Path, sync::Arc};

use bevy::{prelude::*, render::renderer::RenderDevice};
use image::RgbImage;

use crate::PhongMaterial;
use crate::app::world::Spin;
use crate::app::world::uploads::{bevy_image, bevy_mesh};
use crate::base::Source;
use crate::cli::offscreen::Offscreen;
use crate::cpu::Tracer;
use crate::homework::{Check, Contents};
use crate::scene::{self, AssetCache, LoadedScene, ResolvedScene, builtin};

/// The size of every picture that the benchmarks draw, in pixels.
pub const SIZE: UVec2 = UVec2::new(800, 600);
/// No texture is longer than this on a side, so each keeps its full size.
const UNLIMITED_TEXTURE_SIDE: u32 = u32::MAX;

/// A scene with all its files loaded.
pub struct Scene {
    resolved: Arc<ResolvedScene>,
}

impl Scene {
    /// Opens a built-in scene or a file. Each override is a `KEY=VALUE`, as `--set` takes it.
    pub fn open(name: &Path, overrides: &[&str]) -> Self {
        let overrides: Vec<String> = overrides.iter().map(ToString::to_string).collect();
        let target = builtin::resolve(name).expect("the scene exists");
        let loaded = LoadedScene::new(&target, &overrides, &AssetCache::default()).expect("the scene opens");
        Self { resolved: loaded.resolved().into() }
    }

    /// An equal scene that shares this one's meshes and textures, as the scene after an edit does.
    pub fn with_same_files(&self) -> Self {
        Self { resolved: self.resolved.with_settings_of(self.resolved.scene.clone()).into() }
    }

    /// Draws the scene with the CPU renderer.
    pub fn trace(&self) -> RgbImage {
        Tracer::new(&self.resolved, 0.0, SIZE).picture()
    }

    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        for body in self.resolved.bodies.iter() {
            parts.extend(body.parts.iter().map(|part| Part::new(body, part)));
        }
        parts
    }
}

/// One mesh of a scene in Bevy's own types, so that another renderer can draw it.
pub struct Part {
    pub mesh: Mesh,
    pub transform: Transform,
    pub texture: Option<Image>,
    pub material: PhongMaterial,
    pub casts_shadow: bool,
    pub spins: bool,
}

impl Part {
    fn new(body: &scene::Body, part: &scene::Part) -> Self {
        Self {
            mesh: bevy_mesh(&part.mesh),
            transform: Transform::from_matrix(body.world_from_mesh(0.0).into()),
            texture: part.material.texture.as_ref().map(|texture| bevy_image(texture, UNLIMITED_TEXTURE_SIDE)),
            material: PhongMaterial {
                lit: part.material.lit,
                uv_transform: part.material.image_from_uv,
                ..PhongMaterial::new(part.material.base.diffuse)
            },
            casts_shadow: body.casts_shadow,
            spins: body.spins,
        }
    }
}

/// The GPU renderer, without a window.
pub struct Gpu {
    offscreen: Offscreen,
}

impl Gpu {
    pub fn start() -> Self {
        let mut offscreen = Offscreen::new().expect("a graphics driver");
        offscreen.is_playing = true;
        Self { offscreen }
    }

    /// Draws a frame, and returns when the GPU has finished it. The picture stays on the GPU.
    pub fn frame(&mut self, scene: &Scene, spin_degrees: f32) {
        self.offscreen.queue_frame(&scene.resolved, Spin { degrees: spin_degrees, ..default() }, SIZE);
        self.offscreen.app.update();
        finish_frame(&self.offscreen.app);
    }

    /// Draws a frame, and copies the picture from the GPU.
    pub fn picture(&mut self, scene: &Scene) -> RgbImage {
        self.offscreen.draw(&scene.resolved, Spin::default(), SIZE).expect("a picture")
    }
}

/// Waits until the GPU has done all the work that an app has given it.
pub fn finish_frame(app: &App) {
    app.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely()).expect("the GPU answers");
}

/// Checks a homework folder, and calls `on_result` each time that a picture has been judged.
pub fn check_folder(folder: &Path, mut on_result: impl FnMut()) {
    let contents = Contents::find(&[Source::disk(folder)]).expect("the benchmark has made the folder");
    let check = Check { contents: &contents, choices: &[], kept: &Default::default(), cancelled: &Default::default() };
    let outcome = check.run(|report| {
        if report.pictures.iter().any(|item| item.diagnosis().is_some()) {
            on_result();
        }
    });
    outcome.expect("nothing cancels the check");
}

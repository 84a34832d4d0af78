//! What `benches/` needs from inside the crate. It is behind the `__bench` feature, and is no promise.

use std::{path::Path, sync::Arc};

use bevy::{prelude::*, render::renderer::RenderDevice};
use image::RgbImage;

use crate::PhongMaterial;
use crate::app::world::Spin;
use crate::app::world::uploads::{bevy_image, bevy_mesh};
use crate::cli::offscreen::Offscreen;
use crate::cpu::Tracer;
use crate::scene::{AssetCache, LoadedScene, ResolvedScene, builtin};

pub const SIZE: UVec2 = UVec2::new(800, 600);

pub struct Scene(Arc<ResolvedScene>);

/// One mesh of a scene, for another renderer to draw.
pub struct Part {
    pub mesh: Mesh,
    pub transform: Transform,
    pub texture: Option<Image>,
    pub material: PhongMaterial,
    pub casts_shadow: bool,
    pub spins: bool,
}

impl Scene {
    pub fn open(name: &Path, overrides: &[&str]) -> Self {
        let overrides: Vec<String> = overrides.iter().map(ToString::to_string).collect();
        let target = builtin::resolve(name).expect("the scene exists");
        let opened = LoadedScene::new(&target, &overrides, &AssetCache::default()).expect("the scene opens");
        Self(opened.resolved().into())
    }

    pub fn trace(&self) -> RgbImage {
        Tracer::new(&self.0, 0.0, SIZE).picture()
    }

    pub fn parts(&self) -> Vec<Part> {
        let parts = self.0.bodies.iter().flat_map(|body| body.parts.iter().map(move |part| (body, part)));
        let convert = |(body, part): (&crate::scene::Body, &crate::scene::Part)| Part {
            mesh: bevy_mesh(&part.mesh),
            transform: Transform::from_matrix(body.world_from_mesh(0.0).into()),
            texture: part.material.texture.as_ref().map(|texture| bevy_image(texture, u32::MAX)),
            material: PhongMaterial {
                lit: part.material.lit,
                uv_transform: part.material.image_from_uv,
                ..PhongMaterial::new(part.material.base.diffuse)
            },
            casts_shadow: body.casts_shadow,
            spins: body.spins,
        };
        parts.map(convert).collect()
    }
}

pub struct Gpu(Offscreen);

impl Gpu {
    pub fn start() -> Self {
        Self(Offscreen::new().expect("a graphics driver"))
    }

    /// Returns when the GPU has finished the frame.
    pub fn frame(&mut self, scene: &Scene, spin: f32) {
        self.0.queue_frame(&scene.0, Spin { degrees: spin, ..default() }, SIZE);
        self.0.app.update();
        finish_frame(&self.0.app);
    }

    pub fn picture(&mut self, scene: &Scene) -> RgbImage {
        self.0.picture(&scene.0, Spin::default(), SIZE).expect("a picture")
    }
}

pub fn finish_frame(app: &App) {
    app.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely()).expect("the GPU answers");
}

//! What the tests of several modules share.

use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bevy::{ecs::system::SystemState, prelude::*};
use image::RgbImage;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::app::{
    self,
    document::{Editor, Gesture},
};
use crate::base::{Choice, Source};
use crate::cli::offscreen::Offscreen;
use crate::optics::{Projection, lighting::LightKind};
use crate::scene::{
    AssetCache, LoadedScene, Object, ResolvedScene, Scene, ShapeKeys, ShapeKind, builtin, read::SceneFile,
};

#[path = "../tests/product/measure.rs"]
pub mod measure;

pub const FULL: UVec2 = UVec2::new(800, 600);

/// Its name has a space and Chinese in it, as users' do.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("实验 one").tempdir().unwrap())
    }

    pub fn file(&self, name: &str) -> Source {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        Source::disk(&path)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Source {
        let file = self.file(name);
        fs::write(file.path(), contents).unwrap();
        file
    }
}

pub fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn plain_png(side: u32, color: [u8; 3]) -> Vec<u8> {
    encoded(RgbImage::from_pixel(side, side, image::Rgb(color)), image::ImageFormat::Png)
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 32, ..Config::default() }
}

pub fn built_in(name: &str) -> LoadedScene {
    LoadedScene::new(&builtin::source(name), &[], &AssetCache::default()).unwrap()
}

/// The application without a window or a GPU.
pub fn lab(target: &Source) -> App {
    crate::base::task_pool();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default())).init_asset::<Mesh>().init_asset::<Image>();
    app.add_plugins((
        app::plugin,
        app::document::plugin,
        app::settings::plugin,
        app::viewport::plugin,
        app::ui::plugin,
    ));
    app.init_resource::<ButtonInput<KeyCode>>().init_resource::<bevy_egui::EguiUserTextures>();
    app.insert_resource(app::viewport::Viewport { size: FULL, ..default() });
    let loaded = LoadedScene::new(target, &[], &AssetCache::default()).unwrap();
    app::document::install(&mut app.world_mut().commands(), target.clone(), loaded);
    app.world_mut().flush();
    app.update();
    app
}

pub fn edit<T>(world: &mut World, gesture: Option<Gesture>, change: impl FnOnce(&mut Scene) -> T) -> T {
    SystemState::<Editor>::new(world).get_mut(world).unwrap().edit(gesture, change)
}

pub fn parse(text: &str) -> Scene {
    SceneFile::parse(builtin::source("test"), text.to_owned()).unwrap_or_else(|problem| panic!("{problem}")).scene
}

pub fn assemble(scene: Scene, overrides: &[&str]) -> Arc<ResolvedScene> {
    let overrides: Vec<String> = overrides.iter().map(ToString::to_string).collect();
    let scene = scene.overridden(&overrides, &builtin::source("test")).unwrap();
    let assets = AssetCache::default().loaded_for(&scene).unwrap();
    assert_eq!(assets.first_error(), None);
    ResolvedScene::new(scene.into(), &assets, None).into()
}

pub fn room(overrides: &[&str]) -> Arc<ResolvedScene> {
    assemble(SceneFile::read(builtin::source(builtin::DEFAULT)).unwrap().scene, overrides)
}

/// One engine serves all tests, each on the thread that owns it.
pub fn on_gpu(resolved: &Arc<ResolvedScene>, spin: f32, size: UVec2) -> RgbImage {
    use std::sync::mpsc::{Receiver, Sender, channel};
    type Link = (Sender<(Arc<ResolvedScene>, f32, UVec2)>, Receiver<crate::base::Result<RgbImage>>);
    static ENGINE: OnceLock<Mutex<Link>> = OnceLock::new();
    let engine = ENGINE.get_or_init(|| {
        let ((ask, asked), (answer, answered)) = (channel(), channel());
        std::thread::spawn(move || {
            let mut gpu = Offscreen::new().expect("these tests need a Vulkan driver");
            asked.iter().for_each(|(resolved, spin, size)| {
                answer.send(gpu.picture(&resolved, app::world::Spin::at(f64::from(spin), 1.0), size)).unwrap()
            });
        });
        Mutex::new((ask, answered))
    });
    let link: MutexGuard<Link> = engine.lock().unwrap_or_else(PoisonError::into_inner);
    link.0.send((resolved.clone(), spin, size)).unwrap();
    link.1.recv().unwrap().unwrap()
}

/// The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn vector(low: f32, high: f32) -> impl Strategy<Value = Vec3> {
    [low..high, low..high, low..high].prop_map(Vec3::from)
}

/// The room, with other lights, solids, materials, light model and camera.
pub fn any_scene() -> impl Strategy<Value = Scene> {
    let light = (0..3usize, vector(-9.0, 9.0), vector(-1.0, 1.0), vector(0.1, 0.7), 15.0..70.0f32, any::<bool>());
    let solid = (
        0..9usize,
        vector(-5.0, 5.0),
        vector(-180.0, 180.0),
        vector(0.6, 2.0),
        vector(0.0, 1.0),
        1.0..60.0f32,
        any::<bool>(),
    );
    let lists = (prop::collection::vec(light, 1..=8), prop::collection::vec(solid, 1..5));
    (lists, 0..3usize, any::<[bool; 5]>(), vector(-4.0, 4.0)).prop_map(|((lights, solids), shading, flags, eye)| {
        let mut scene = SceneFile::read(builtin::source(builtin::DEFAULT)).unwrap().scene;
        scene.objects.retain(|object| object.shape == ShapeKind::Quad);
        scene.render.antialias = false;
        scene.camera.position += eye;
        (scene.camera.projection, scene.camera.height) =
            (if flags[4] { Projection::Orthographic } else { Projection::Perspective }, 16.0);
        let model = &mut scene.lighting.model;
        model.shading.select(shading);
        model.specular.select(flags[0].into());
        [model.local_viewer, model.separate_specular, model.backlit_highlights] = [flags[1], flags[2], flags[3]];
        scene.lights.clear();
        for (kind, position, direction, color, cutoff, fades) in lights {
            scene.add_light(LightKind::ALL[kind]);
            let light = &mut scene.lights.last_mut().unwrap().optics;
            (light.position, light.direction) = (position + Vec3::Y * 5.0, direction - Vec3::Y * 1.01);
            (light.diffuse, light.specular, light.spot_cutoff) = (color, color, cutoff);
            light.attenuation = if fades { Vec3::new(0.5, 0.02, 0.004) } else { Vec3::X };
        }
        for (shape, position, rotation, scale, color, shininess, mirrored) in solids {
            scene.add_material("paint");
            let material = scene.materials.last_mut().unwrap();
            (material.optics.diffuse, material.optics.ambient, material.optics.shininess) =
                (color, color * 0.2, shininess);
            let scale = if mirrored { scale.with_x(-scale.x) } else { scale };
            let mut object = Object {
                position,
                rotation,
                scale,
                material: material.name.clone(),
                ..Object::new(ShapeKind::ALL[shape])
            };
            let divisions = match &mut object.shape_keys {
                ShapeKeys::Sphere(sphere) => Some(&mut sphere.divisions),
                ShapeKeys::Globe(globe) => Some(&mut globe.divisions),
                ShapeKeys::Torus { divisions, .. } => Some(divisions),
                _ => None,
            };
            if let Some(divisions) = divisions {
                divisions.slices = 24;
                divisions.stacks = 12;
            }
            scene.objects.push(object);
        }
        scene
    })
}

/// The text of each Rust file under a folder of the crate.
pub fn sources(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let read = |path: std::path::PathBuf| {
        if path.is_dir() { sources(path.to_str().unwrap()) } else { vec![fs::read_to_string(path).unwrap()] }
    };
    entries.flat_map(|entry| read(entry.unwrap().path())).collect()
}

//! Helpers that the tests of several modules share.

use std::fs;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bevy::{ecs::system::SystemState, prelude::*};
use image::RgbImage;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::app::world::{GlslDrawing, canvas::Canvas};
use crate::app::{
    self,
    document::{Editor, Gesture},
};
use crate::base::{Choice, Source};
use crate::cli::offscreen::Offscreen;
use crate::optics::{
    Projection,
    lighting::{LightKind, Specular},
};
use crate::review::drawing::Shot;
use crate::scene::{
    AssetCache, LoadedScene, Object, ResolvedScene, Scene, ShapeKeys, ShapeKind, builtin, read::SceneFile,
};

#[path = "../tests/product/measure.rs"]
pub mod measure;

/// The size of a full picture, in pixels.
pub const FULL: UVec2 = UVec2::new(800, 600);
/// How long [`eventually`] waits. It is long, because it only keeps a failing test from hanging.
const WAIT_LIMIT: Duration = Duration::from_secs(120);
/// How long [`eventually`] sleeps between two checks.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A temporary folder. Its name has a space and Chinese in it, as the names of users' folders do.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("实验 one").tempdir().unwrap())
    }

    /// Names a file in this folder. The folders above the file are created, but the file itself is not.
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

/// The bytes of an image file in this format.
pub fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The bytes of a square PNG of one colour.
pub fn plain_png(side: u32, color: [u8; 3]) -> Vec<u8> {
    encoded(RgbImage::from_pixel(side, side, image::Rgb(color)), image::ImageFormat::Png)
}

/// Makes a property test try this many cases, which are the same in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 32, ..Config::default() }
}

/// Opens a built-in scene with all its files.
pub fn built_in(name: &str) -> LoadedScene {
    LoadedScene::new(&builtin::source(name), &[], &AssetCache::default()).unwrap()
}

/// Starts the application without a window or a GPU, and opens `target` in it.
pub fn lab(target: &Source) -> App {
    crate::base::task_pool();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default())).init_asset::<Mesh>().init_asset::<Image>();
    app.add_plugins((
        app::plugin,
        app::document::plugin,
        app::settings::plugin,
        app::viewport::plugin,
        app::progress::plugin,
        app::practice::plugin,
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

/// Changes the scene through the [`Editor`], as a panel would.
pub fn edit<T>(world: &mut World, gesture: Option<Gesture>, change: impl FnOnce(&mut Scene) -> T) -> T {
    SystemState::<Editor>::new(world).get_mut(world).unwrap().edit(gesture, change)
}

/// Reads a scene's text, which must be valid.
pub fn parse(text: &str) -> Scene {
    SceneFile::parse(builtin::source("test"), text.to_owned()).unwrap_or_else(|problem| panic!("{problem}")).scene
}

/// Applies `--set` assignments to a scene, and loads its files. The result is ready to be drawn.
pub fn assemble(scene: Scene, overrides: &[&str]) -> Arc<ResolvedScene> {
    let overrides: Vec<String> = overrides.iter().map(ToString::to_string).collect();
    let scene = scene.overridden(&overrides, &builtin::source("test")).unwrap();
    let assets = AssetCache::default().loaded_for(&scene).unwrap();
    assert_eq!(assets.first_error(), None);
    ResolvedScene::new(scene.into(), &assets, None).into()
}

/// The default scene with some `--set` assignments, ready to be drawn.
pub fn room(overrides: &[&str]) -> Arc<ResolvedScene> {
    assemble(default_scene(), overrides)
}

fn default_scene() -> Scene {
    SceneFile::read(builtin::source(builtin::DEFAULT)).unwrap().scene
}

struct GpuRequest {
    resolved: Arc<ResolvedScene>,
    /// The spin's angle in degrees.
    spin: f32,
    size: UVec2,
    glsl: StudentShaders,
}

/// The shaders that draw the next picture in place of ours, if any.
#[derive(Resource)]
struct StudentShaders(Option<(Arc<GlslDrawing>, Shot)>);

/// The channels to and from the thread that owns the GPU renderer.
struct GpuThread {
    requests: Sender<GpuRequest>,
    pictures: Receiver<crate::base::Result<RgbImage>>,
}

impl GpuThread {
    fn start() -> Self {
        let (request_sender, request_receiver) = channel();
        let (picture_sender, picture_receiver) = channel();
        std::thread::spawn(move || {
            let mut gpu = Offscreen::new().expect("these tests need a Vulkan driver");
            gpu.app.add_observer(
                |_: On<Insert, Canvas>, mut canvas: Single<&mut Canvas>, glsl: Res<StudentShaders>| {
                    canvas.glsl.clone_from(&glsl.0);
                },
            );
            for GpuRequest { resolved, spin, size, glsl } in request_receiver {
                gpu.app.insert_resource(glsl);
                let picture = gpu.draw(&resolved, app::world::Spin::at(f64::from(spin), 1.0), size);
                picture_sender.send(picture).unwrap();
            }
        });
        Self { requests: request_sender, pictures: picture_receiver }
    }
}

/// Draws a scene on the GPU, with the spin at `spin` degrees. All tests share one renderer, and take turns with it.
pub fn on_gpu(resolved: &Arc<ResolvedScene>, spin: f32, size: UVec2) -> RgbImage {
    draw_on_gpu(GpuRequest { resolved: resolved.clone(), spin, size, glsl: StudentShaders(None) })
}

/// Draws a scene on the GPU with a student's shaders.
pub fn glsl_on_gpu(drawing: GlslDrawing, shot: Shot) -> RgbImage {
    let (resolved, spin, size) = (shot.resolved.clone(), shot.spin_degrees, shot.size);
    draw_on_gpu(GpuRequest { resolved, spin, size, glsl: StudentShaders(Some((drawing.into(), shot))) })
}

fn draw_on_gpu(request: GpuRequest) -> RgbImage {
    static GPU: OnceLock<Mutex<GpuThread>> = OnceLock::new();
    // A test's thread has the test's name, unless the tests run one at a time on the main thread.
    if let Some(test) = std::thread::current().name().filter(|name| *name != "main") {
        assert!(test.contains("gpu::"), "{test} needs a GPU, so it belongs in a module named `gpu`");
    }
    // A test that fails here poisons the lock, and that must not fail the other tests.
    let gpu = GPU.get_or_init(|| Mutex::new(GpuThread::start())).lock().unwrap_or_else(PoisonError::into_inner);
    gpu.requests.send(request).unwrap();
    gpu.pictures.recv().unwrap().unwrap()
}

/// Waits until a condition holds.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < WAIT_LIMIT, "it never happened");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Random vectors, with each coordinate between `low` and `high`.
pub fn vector(low: f32, high: f32) -> impl Strategy<Value = Vec3> {
    [low..high, low..high, low..high].prop_map(Vec3::from)
}

/// The random values of one light of [`any_scene`].
#[derive(Debug)]
struct RandomLight {
    kind: LightKind,
    position: Vec3,
    direction: Vec3,
    color: Vec3,
    spot_cutoff: f32,
    fades_with_distance: bool,
}

impl RandomLight {
    fn add_to(self, scene: &mut Scene) {
        scene.add_light(self.kind);
        let light = &mut scene.lights.last_mut().unwrap().optics;
        light.position = self.position + Vec3::Y * 5.0;
        // The light always points downwards, so its direction is never zero.
        light.direction = self.direction - Vec3::Y * 1.01;
        light.diffuse = self.color;
        light.specular = self.color;
        light.spot_cutoff = self.spot_cutoff;
        light.attenuation = if self.fades_with_distance { Vec3::new(0.5, 0.02, 0.004) } else { Vec3::X };
    }
}

/// The random values of one object of [`any_scene`], and of its material.
#[derive(Debug)]
struct RandomObject {
    shape: ShapeKind,
    position: Vec3,
    rotation: Vec3,
    scale: Vec3,
    color: Vec3,
    shininess: f32,
    is_mirrored: bool,
}

impl RandomObject {
    fn add_to(self, scene: &mut Scene) {
        scene.add_material("paint");
        let material = scene.materials.last_mut().unwrap();
        material.optics.diffuse = self.color;
        material.optics.ambient = self.color * 0.2;
        material.optics.shininess = self.shininess;

        let mut object = Object {
            position: self.position,
            rotation: self.rotation,
            scale: if self.is_mirrored { self.scale.with_x(-self.scale.x) } else { self.scale },
            material: material.name.clone(),
            ..Object::new(self.shape)
        };
        // Coarse meshes keep the tests quick.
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
}

prop_compose! {
    fn any_light()(
        kind in 0..3usize,
        position in vector(-9.0, 9.0),
        direction in vector(-1.0, 1.0),
        color in vector(0.1, 0.7),
        spot_cutoff in 15.0..70.0f32,
        fades_with_distance in any::<bool>(),
    ) -> RandomLight {
        RandomLight { kind: LightKind::ALL[kind], position, direction, color, spot_cutoff, fades_with_distance }
    }
}

prop_compose! {
    /// An object of any shape but a mesh, a plane or triangles, which are the last three kinds.
    fn any_object()(
        shape in 0..9usize,
        position in vector(-5.0, 5.0),
        rotation in vector(-180.0, 180.0),
        scale in vector(0.6, 2.0),
        color in vector(0.0, 1.0),
        shininess in 1.0..60.0f32,
        is_mirrored in any::<bool>(),
    ) -> RandomObject {
        RandomObject { shape: ShapeKind::ALL[shape], position, rotation, scale, color, shininess, is_mirrored }
    }
}

prop_compose! {
    /// The walls of the default room, with random lights, objects, materials, light model and camera.
    pub fn any_scene()(
        lights in prop::collection::vec(any_light(), 1..=8),
        objects in prop::collection::vec(any_object(), 1..5),
        shading in 0..3usize,
        switches in any::<[bool; 5]>(),
        camera_offset in vector(-4.0, 4.0),
    ) -> Scene {
        let [uses_phong, local_viewer, separate_specular, backlit_highlights, is_orthographic] = switches;
        let mut scene = default_scene();
        scene.objects.retain(|object| object.shape == ShapeKind::Quad);
        scene.lights.clear();
        scene.render.antialias = false;

        scene.camera.position += camera_offset;
        scene.camera.projection = if is_orthographic { Projection::Orthographic } else { Projection::Perspective };
        scene.camera.height = 16.0;

        let model = &mut scene.lighting.model;
        model.shading.select(shading);
        model.specular = if uses_phong { Specular::Phong } else { Specular::Blinn };
        model.local_viewer = local_viewer;
        model.separate_specular = separate_specular;
        model.backlit_highlights = backlit_highlights;

        for light in lights {
            light.add_to(&mut scene);
        }
        for object in objects {
            object.add_to(&mut scene);
        }
        scene
    }
}

/// The text of each Rust file in a folder of the crate, and in the folders below it.
pub fn sources(folder: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            texts.extend(sources(path.to_str().unwrap()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            texts.push(fs::read_to_string(path).unwrap());
        }
    }
    texts
}

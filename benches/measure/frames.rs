//! The room's frame time, beside that of the same meshes and textures in stock Bevy.

use std::path::Path;

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::renderer::RenderAdapterInfo,
};
use image::RgbImage;
use phong_lab::bench::{Gpu, SIZE, Scene, finish_frame};

use crate::{headless, median, milliseconds, report};

const ROUNDS: usize = 40;

#[derive(Component)]
struct Spins;

pub fn run() {
    let mut gpu = Gpu::start();
    for samples in [Msaa::Sample4, Msaa::Off] {
        let room = Scene::open(Path::new("globe-room"), &[&format!("render.antialias={}", samples != Msaa::Off)]);
        let mut stock = stock_room(&room, samples);
        println!("  {} samples a pixel, on {}", samples.samples(), stock.world().resource::<RenderAdapterInfo>().name);
        assert_shows_room(&gpu.picture(&room));
        assert_shows_room(&headless::picture(&mut stock, SIZE));

        let round = |round: usize| {
            let stock_frame = || {
                stock.update();
                finish_frame(&stock);
            };
            [milliseconds(|| gpu.frame(&room, round as f32 * 4.0)), milliseconds(stock_frame)]
        };
        let rounds: Vec<[f64; 2]> = (0..ROUNDS).map(round).collect();
        let [ours, theirs] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side])));
        report("Phong Lab", ours, "ms");
        report("stock Bevy", theirs, "ms");
        report("ratio", ours / theirs, "");
    }
}

/// A frame that draws nothing is quick too.
fn assert_shows_room(picture: &RgbImage) {
    let (ocean, floor, shadow, wall) =
        (picture[(365, 305)], picture[(400, 490)], picture[(400, 448)], picture[(300, 150)]);
    assert!(ocean[2] > ocean[0] && floor[0] > floor[2] && wall[1] > 40, "{ocean:?} {floor:?} {wall:?}");
    assert!(f32::from(shadow[0]) < 0.8 * f32::from(floor[0]), "no shadow: {shadow:?} {floor:?}");
}

fn stock_room(room: &Scene, samples: Msaa) -> App {
    let spin = |mut bodies: Query<&mut Transform, With<Spins>>| {
        bodies.iter_mut().for_each(|mut body| body.rotate_local_y(1e-3))
    };
    let mut app = headless::start(move |app: &mut App| _ = app.add_systems(Update, spin));
    let world = app.world_mut();
    let projection =
        Projection::Perspective(PerspectiveProjection { fov: 60f32.to_radians(), far: 100.0, ..default() });
    world.spawn((Camera3d::default(), projection, samples, Tonemapping::None, Transform::from_xyz(0.0, 2.0, 15.0)));
    world.spawn((
        PointLight { intensity: 8e6, range: 60.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(0.0, 10.0, 0.0),
    ));
    for part in room.parts() {
        let texture = part.texture.map(|mut image| {
            let mut sampler = ImageSamplerDescriptor::linear();
            sampler.set_address_mode(ImageAddressMode::Repeat);
            image.sampler = ImageSampler::Descriptor(sampler);
            image.texture_descriptor.format = image.texture_descriptor.format.add_srgb_suffix();
            world.add_asset(image)
        });
        let material = StandardMaterial {
            base_color: Color::srgb_from_array(part.material.diffuse.to_array()),
            base_color_texture: texture,
            unlit: !part.material.lit,
            uv_transform: bevy::math::Affine2::from_scale(Vec2::new(1.0, -1.0)) * part.material.uv_transform,
            ..default()
        };
        let (mesh, material) = (world.add_asset(part.mesh), world.add_asset::<StandardMaterial>(material));
        let mut entity = world.spawn((Mesh3d(mesh), MeshMaterial3d(material), part.transform));
        if !part.casts_shadow {
            entity.insert(bevy::light::NotShadowCaster);
        }
        if part.spins {
            entity.insert(Spins);
        }
    }
    app
}

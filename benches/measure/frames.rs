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

/// Each run takes the median of its rounds, in which the two renderers draw one frame each, in turn.
const RUNS: usize = 5;
const ROUNDS: usize = 16;

#[derive(Component)]
struct Spins;

pub fn run() {
    let mut gpu = Gpu::start();
    for samples in [Msaa::Sample4, Msaa::Off] {
        let antialias = format!("render.antialias={}", samples != Msaa::Off);
        // Stock Bevy's maps have this resolution too.
        let rooms = [&["shadows.mode=planar"][..], &["shadows.mode=map", "shadows.resolution=1024"]]
            .map(|shadows| Scene::open(Path::new("globe-room"), &[shadows, &[&antialias]].concat()));
        let mut stock = stock_room(&rooms[0], samples);
        assert_eq!(stock.world().resource::<bevy::light::PointLightShadowMap>().size, 1024);
        println!("  {} samples a pixel, on {}", samples.samples(), stock.world().resource::<RenderAdapterInfo>().name);
        assert_shows_room(&headless::picture(&mut stock, SIZE));

        let [planar, mapped] = &rooms;
        // Only the moving part of a picture is drawn again, unless the scene is replaced, as it is when the camera moves.
        let replaced = [planar.with_same_files(), planar.with_same_files()];
        for (name, rooms) in [
            ("planar shadows", &[planar][..]),
            ("planar shadows, the whole picture", &replaced.each_ref()),
            ("shadow maps", &[mapped]),
        ] {
            assert_shows_room(&gpu.picture(rooms[0]));
            let mut round = |round: usize| {
                let room = rooms[round % rooms.len()];
                let stock_frame = || {
                    stock.update();
                    finish_frame(&stock);
                };
                [milliseconds(|| gpu.frame(room, round as f32 * 4.0)), milliseconds(stock_frame)]
            };
            let medians = |rounds: &[[f64; 2]]| [0, 1].map(|side| median(rounds.iter().map(|round| round[side])));
            let runs = [(); RUNS].map(|()| medians(&(0..ROUNDS).map(&mut round).collect::<Vec<_>>()));
            let [ours, theirs] = medians(&runs);
            let ratios = runs.map(|[ours, theirs]| ours / theirs);
            report(&format!("Phong Lab, {name}"), ours, "ms");
            report("stock Bevy", theirs, "ms");
            println!("  ratio: median {:.3} of {ratios:.3?}", median(ratios));
        }
    }
}

/// A frame that draws nothing would be quick too, so each renderer must show that it has drawn the room.
fn assert_shows_room(picture: &RgbImage) {
    let ocean = picture[(365, 305)];
    let floor = picture[(400, 490)];
    let shadow = picture[(400, 448)];
    let wall = picture[(300, 150)];
    assert!(ocean[2] > ocean[0] && floor[0] > floor[2] && wall[1] > 40, "{ocean:?} {floor:?} {wall:?}");
    assert!(f32::from(shadow[0]) < 0.8 * f32::from(floor[0]), "no shadow: {shadow:?} {floor:?}");
}

fn spin(mut bodies: Query<&mut Transform, With<Spins>>) {
    for mut body in &mut bodies {
        body.rotate_local_y(1e-3);
    }
}

/// The room's meshes and textures, with Bevy's own material, light and shadows.
fn stock_room(room: &Scene, samples: Msaa) -> App {
    let mut app = headless::start(|app: &mut App| {
        app.add_systems(Update, spin);
    });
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
        let mesh = world.add_asset(part.mesh);
        let material = world.add_asset::<StandardMaterial>(material);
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

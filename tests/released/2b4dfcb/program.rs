use std::{fmt::Debug, hash::Hash, process::ExitCode};

use bevy::{math::Affine2, prelude::*};
use phong_lab::{
    Faces, LightKind, PhongLight, PhongMaterial, PhongPlugin, PhongSettings, PlanarShadowCaster, PlanarShadowReceiver,
    Shading, Specular,
};

fn choice<T: Copy + Debug + Default + Eq + Hash + Send + Sync, const N: usize>(all: [T; N]) {
    assert_eq!(all[0], T::default());
}

fn ordered<T: Ord>(_: T) {}

fn component<T: Component + Clone + Debug + Default + PartialEq>(value: T) -> T {
    value
}

fn copied<T: Copy>(value: T) -> T {
    value
}

pub fn game(app: &mut App) {
    let _: fn() -> ExitCode = phong_lab::run;
    let _: PhongPlugin = Default::default();
    choice([Faces::Both, Faces::Front, Faces::Closed]);
    choice([LightKind::Point, LightKind::Directional, LightKind::Spot]);
    choice([Shading::PerPixel, Shading::Gouraud, Shading::Flat]);
    choice([Specular::Blinn, Specular::Phong]);
    ordered((LightKind::Point, Shading::Flat, Specular::Phong));
    app.add_plugins(PhongPlugin::new());

    let world = app.world_mut();
    let white: Handle<Image> = world.add_asset(Image::default());
    let mut material = PhongMaterial::new(Vec3::ONE).with_highlight(Vec3::ONE, 9.0).with_texture(white.clone());
    (material.ambient, material.diffuse) = (Vec3::splat(0.5), Vec3::new(0.4, 0.0, 0.0));
    (material.specular, material.emission, material.shininess) = (Vec3::ZERO, Vec3::new(0.0, 0.0, 0.6), 1f32);
    (material.lit, material.alpha_cutoff, material.faces) = (true, 0f32, Faces::Front);
    (material.texture, material.specular_map, material.emission_map) = (Some(white.clone()), Some(white), None);
    material.uv_transform = Affine2::IDENTITY;

    let mut receiver = PlanarShadowReceiver::new(Vec3::Y, Vec3::ONE);
    (receiver.normal, receiver.point) = (Vec3::Z, Vec3::ZERO);
    let wall = world.add_asset(Rectangle::new(20.0, 20.0));
    world.spawn((Mesh3d(wall), component(material), component(copied(receiver))));
    let slab = world.add_asset(Cuboid::new(9.0, 9.0, 0.1));
    world.spawn((Mesh3d(slab), component(copied(PlanarShadowCaster::default())), Transform::from_xyz(4.5, 0.0, 9.0)));

    let mut light = PhongLight::new(LightKind::Spot);
    (light.kind, light.casts_shadows) = (LightKind::Directional, true);
    (light.ambient, light.diffuse, light.specular, light.attenuation) = (Vec3::ZERO, Vec3::ONE, Vec3::ONE, Vec3::X);
    (light.spot_cutoff, light.spot_exponent) = (30f32, 2f32);
    world.spawn(component(copied(light)));

    let mut settings = PhongSettings::default();
    (settings.ambient, settings.shading, settings.specular) = (Vec3::splat(0.8), Shading::PerPixel, Specular::Phong);
    (settings.local_viewer, settings.separate_specular, settings.backlit_highlights) = (true, true, false);
    (settings.shadow_color, settings.shadow_opacity) = (Vec3::ZERO, 1f32);
    let camera = (Camera3d::default(), bevy::core_pipeline::tonemapping::Tonemapping::None);
    world.spawn((camera, component(copied(settings)), Transform::from_xyz(0.0, 0.0, 5.0)));
}

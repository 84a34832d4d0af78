use std::{fmt::Debug, hash::Hash};

use bevy::prelude::*;
use phong_lab::{
    PhongLight, PhongMaterial, PhongPlugin, PhongSettings, PlanarShadowCaster, LightKind, ShadowFilter, ShadowMaps,
    Shading, Specular,
};

fn choice<T: Copy + Debug + Default + Eq + Hash + Send + Sync + Reflect, const N: usize>(all: [T; N]) {
    assert_eq!(all[0], T::default());
}

fn plain<T: Copy + Debug + Default + PartialEq + Reflect>(value: T) -> T {
    value
}

fn reflected<T: Reflect>(value: T) -> T {
    value
}

pub fn game(app: &mut App) {
    choice([ShadowFilter::Pcf, ShadowFilter::None, ShadowFilter::Soft]);
    choice([Specular::Blinn, Specular::Phong, Specular::CookTorrance]);
    app.add_plugins(PhongPlugin::new());

    let world = app.world_mut();
    let mut material = PhongMaterial::new(Vec3::new(0.0, 1.0, 0.0));
    material.roughness = 0.5f32;
    material.shading = Some(Shading::PerPixel);
    material.normal_map = None::<Handle<Image>>;
    material.normal_strength = 1f32;
    let wall = world.add_asset(Rectangle::new(20.0, 20.0));
    world.spawn((Mesh3d(wall), reflected(material)));
    let slab = world.add_asset(Cuboid::new(9.0, 9.0, 0.1));
    world.spawn((Mesh3d(slab), reflected(PlanarShadowCaster::default()), Transform::from_xyz(4.5, 0.0, 9.0)));

    let mut light = PhongLight::new(LightKind::Directional);
    light.spot_penumbra = 0f32;
    light.cap_attenuation = true;
    light.size = 0.5f32;
    world.spawn(reflected(light));

    let mut maps = ShadowMaps::default();
    maps.resolution = 256u32;
    maps.bias = 1.5f32;
    maps.filter = ShadowFilter::None;
    let mut settings = PhongSettings::default();
    settings.ambient = Vec3::ZERO;
    settings.linear = true;
    settings.shadow_maps = Some(plain(maps));
    let camera = (Camera3d::default(), bevy::core_pipeline::tonemapping::Tonemapping::None);
    world.spawn((camera, reflected(settings), Transform::from_xyz(0.0, 0.0, 5.0)));
}

//! The example, drawn by a game's own camera.

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../../examples/game.rs"]
mod example;

use std::time::Duration;

use bevy::{
    camera::visibility::RenderLayers, core_pipeline::tonemapping::Tonemapping, prelude::*, time::TimeUpdateStrategy,
};
use phong_lab::{
    LightKind, PhongLight, PhongMaterial, PhongPlugin, PhongSettings, PlanarShadowCaster, Shading, ShadowMaps,
};

use crate::headless;

#[test]
fn the_example_has_phong_light_and_shadows_beside_a_standard_material_at_any_size() {
    let stop_clock = |app: &mut App| {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    };
    let mut app = headless::start((PhongPlugin::new(), example::game, stop_clock));
    for (size, samples) in [
        (UVec2::new(400, 300), Msaa::Sample4),
        (UVec2::new(733, 411), Msaa::Sample4),
        (UVec2::new(500, 300), Msaa::Off),
    ] {
        *app.world_mut().query::<&mut Msaa>().single_mut(app.world_mut()).unwrap() = samples;
        let picture = headless::picture(&mut app, size);
        let (camera, eye) = app.world_mut().query::<(&Camera, &GlobalTransform)>().single(app.world()).unwrap();
        let seen = |point: Vec3| picture[camera.world_to_viewport(eye, point).unwrap().as_uvec2().into()].0;

        let light = Vec3::new(0.0, 7.0, 2.0);
        let floor = |point: Vec3| 255.0 * 0.7 * (0.3 + (light - point).normalize().y);
        for (point, share) in
            [(Vec3::new(0.0, 0.0, 2.0), 1.0), (Vec3::new(-2.8, 0.0, -0.6), 0.5), (Vec3::new(2.8, 0.0, -0.6), 0.5)]
        {
            assert!((f32::from(seen(point)[0]) - floor(point) * share).abs() <= 2.0, "{point} is {:?}", seen(point));
        }
        let ball = seen(Vec3::new(-2.0, 2.0, 0.0));
        let cube = seen(Vec3::new(2.0, 2.75, 0.0));
        assert!(ball[0] / 3 > ball[2] && cube[2] / 2 > cube[0], "{ball:?} {cube:?}");
    }
}

/// A white square that fills the picture, with no ambient light.
fn square(shading: Shading) -> impl Fn(&mut App) + Send + Sync {
    move |app: &mut App| {
        let world = app.world_mut();
        let mut settings = PhongSettings::default();
        settings.ambient = Vec3::ZERO;
        settings.shading = shading;
        world.spawn((Camera3d::default(), Tonemapping::None, settings, Transform::from_xyz(0.0, 0.0, 2.0)));
        let mesh = world.add_asset(Rectangle::new(9.0, 9.0));
        world.spawn((Mesh3d(mesh), PhongMaterial::new(Vec3::ONE)));
    }
}

fn sun(color: Vec3) -> PhongLight {
    let mut light = PhongLight::new(LightKind::Directional);
    light.diffuse = color;
    light
}

#[test]
fn flat_shading_follows_a_mesh_that_changes_in_every_frame() {
    let mut app = headless::start((PhongPlugin::new(), square(Shading::Flat)));
    app.world_mut().spawn(sun(Vec3::ONE));
    app.add_systems(Update, |shown: Single<&Mesh3d>, mut meshes: ResMut<Assets<Mesh>>| {
        // Only the positions turn, so only flat shading sees the slope.
        let mut mesh = Mesh::from(Rectangle::new(9.0, 9.0)).rotated_by(Quat::from_rotation_y(0.6f32.acos()));
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Z; 4]);
        meshes.insert(shown.id(), mesh).unwrap();
    });
    assert_eq!(headless::picture(&mut app, UVec2::splat(16))[(8, 8)].0, [153; 3]);
}

#[test]
fn a_light_shines_for_its_layers_and_without_any_for_all() {
    let mut app = headless::start((PhongPlugin::new(), square(Shading::PerPixel)));
    let world = app.world_mut();
    world.spawn(sun(Vec3::X));
    world.spawn((sun(Vec3::Y), RenderLayers::layer(0)));
    world.spawn((sun(Vec3::Z), RenderLayers::layer(1)));
    for (layer, color) in [(0, [255, 255, 0]), (1, [255, 0, 255])] {
        let world = app.world_mut();
        for entity in
            world.query_filtered::<Entity, Or<(With<Camera3d>, With<Mesh3d>)>>().iter(world).collect::<Vec<_>>()
        {
            world.entity_mut(entity).insert(RenderLayers::layer(layer));
        }
        assert_eq!(headless::picture(&mut app, UVec2::splat(16))[(8, 8)].0, color);
    }
}

#[test]
fn shadow_maps_fall_on_a_mesh_that_is_no_planar_receiver() {
    let mut app = headless::start((PhongPlugin::new(), square(Shading::PerPixel)));
    let world = app.world_mut();
    let mut light = sun(Vec3::ONE);
    light.ambient = Vec3::splat(0.2);
    world.spawn(light);
    // Behind the camera, and over the left half of what it sees.
    let caster = Mesh3d(world.add_asset(Cuboid::from_length(2.0)));
    world.spawn((caster, PlanarShadowCaster::default(), Transform::from_xyz(-1.0, 0.0, 5.0)));
    for (maps, left) in [(None, 255), (Some(ShadowMaps::default()), 51)] {
        app.world_mut().query::<&mut PhongSettings>().single_mut(app.world_mut()).unwrap().shadow_maps = maps;
        let picture = headless::picture(&mut app, UVec2::splat(16));
        assert_eq!([picture[(4, 8)].0, picture[(12, 8)].0], [[left; 3], [255; 3]]);
    }
}

#[test]
fn an_inspector_can_find_and_edit_the_components() {
    let mut app = App::new();
    let registry = app.add_plugins(PhongPlugin::new()).world().resource::<AppTypeRegistry>().read();
    for name in ["PhongMaterial", "PhongLight", "PhongSettings", "PlanarShadowCaster", "PlanarShadowReceiver"] {
        assert!(registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().is_some(), "{name}");
    }
    let mut light = PhongLight::default();
    *light.path_mut::<LightKind>("kind").unwrap() = LightKind::Spot;
    assert_eq!(light.kind, LightKind::Spot);
}

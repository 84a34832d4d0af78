//! Phong lighting and planar shadows in a game of your own, beside Bevy's `StandardMaterial`.
//!
//! Run it with `cargo run --example game`.

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use phong_lab::{PhongLight, PhongMaterial, PhongPlugin, PhongSettings, PlanarShadowCaster, PlanarShadowReceiver};

/// The height around which the ball's centre moves up and down.
const BALL_HEIGHT: f32 = 2.0;
/// How fast the ball bounces, in radians of a sine wave per second.
const BOUNCE_SPEED: f32 = 2.0;

fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins, PhongPlugin::new(), game)).run()
}

/// The game itself, as a plugin.
pub(crate) fn game(app: &mut App) {
    app.add_systems(Startup, spawn_scene).add_systems(Update, bounce);
}

/// Marks the ball that bounces.
#[derive(Component)]
struct Ball;

fn spawn_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    // The light model is optional, and belongs to the camera.
    let mut settings = PhongSettings::default();
    settings.ambient = Vec3::splat(0.3);
    let eye = Transform::from_xyz(0.0, 4.0, 9.0).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, settings, eye));

    // One entity can light both kinds of material.
    commands.spawn((PhongLight::default(), PointLight::default(), Transform::from_xyz(0.0, 7.0, 2.0)));

    // The floor receives the shadows.
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(6.0)))),
        PhongMaterial::new(Vec3::splat(0.7)),
        PlanarShadowReceiver::default(),
    ));

    // The ball is red, has a white highlight, and casts a shadow.
    commands.spawn((
        Ball,
        Mesh3d(meshes.add(Sphere::new(1.0))),
        PhongMaterial::new(Vec3::new(0.8, 0.1, 0.1)).with_highlight(Vec3::ONE, 40.0),
        PlanarShadowCaster::default(),
        Transform::from_xyz(-2.0, BALL_HEIGHT, 0.0),
    ));

    // A caster may have any material.
    commands.spawn((
        Mesh3d(meshes.add(Cuboid::from_length(1.5))),
        MeshMaterial3d(materials.add(Color::srgb(0.2, 0.4, 1.0))),
        PlanarShadowCaster::default(),
        Transform::from_xyz(2.0, 2.0, 0.0),
    ));
}

fn bounce(time: Res<Time>, mut ball: Single<&mut Transform, With<Ball>>) {
    ball.translation.y = BALL_HEIGHT + (time.elapsed_secs() * BOUNCE_SPEED).sin();
}

//! Keeps an entity for each body, part and light of the active scene, and of the scenes that it is compared with.
//!
//! A body's entity has its pose. Each of its parts is a child entity, which has a mesh and a material.

use bevy::camera::{primitives::Aabb, visibility::RenderLayers};
use bevy::{math::Affine2, platform::collections::HashMap};

use super::{OtherScenes, Steered, spin::Spins, uploads::Uploader};
use crate::app::prelude::*;
use crate::geometry::Sides;
use crate::optics::TextureFilter;
use crate::plugin::{
    BallVertices, DrawOrder, LightingShader, MeshMatrix, NearestTexels, PhongLight, PhongMaterial, PlanarShadowCaster,
    PlanarShadowReceiver, TwoSided, Unshadowed,
};
use crate::scene::{Body, Origin, Part};

/// How far the scene's copy of a pose may be from the entity's, through rounding alone. The scene keeps angles to a
/// thousandth of a degree. The unit is the sine of half the angle for rotations, and the body's scale for positions.
const POSE_ROUNDING_ERROR: f32 = 5e-5;

pub(super) fn plugin(app: &mut App) {
    let has_changed = resource_changed::<ActiveScene>.or_eager(resource_changed::<OtherScenes>);
    app.add_systems(Update, (update_bodies, update_lights).run_if(has_changed).in_set(AppSystems::Spawn));
}

/// The render layer of the scene that a body belongs to.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
struct SceneLayer(usize);

impl SceneLayer {
    const ACTIVE: Self = Self(0);
}

/// Where a body is and how it is turned, before its spin is added.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility)]
pub struct Pose {
    /// What the body stands for in the scene. It is not a point.
    pub origin: Origin,
    pub position: Vec3,
    pub rotation: Quat,
}

/// The entities that already exist for a body.
struct SpawnedBody<'a> {
    entity: Entity,
    pose: Pose,
    parts: &'a [Entity],
}

/// Returns the active scene and then the other scenes, each with its layer.
fn scenes<'a>(
    active: &'a ActiveScene,
    others: &'a OtherScenes,
) -> impl Iterator<Item = (SceneLayer, &'a ResolvedScene)> {
    let scenes = std::iter::once(&active.0).chain(others.iter());
    scenes.enumerate().map(|(layer, resolved)| (SceneLayer(layer), &**resolved))
}

/// Makes the entities of bodies and parts match the scenes. It reuses the entities that exist.
fn update_bodies(
    mut commands: Commands,
    active: Res<ActiveScene>,
    others: Res<OtherScenes>,
    mut uploader: Uploader,
    bodies: Query<(Entity, &SceneLayer, &Pose, Option<&Children>)>,
) {
    let mut unmatched = HashMap::new();
    for (entity, &layer, &pose, children) in &bodies {
        let parts: &[Entity] = children.map_or(&[], |children| children);
        unmatched.insert((layer, pose.origin), SpawnedBody { entity, pose, parts });
    }

    let mut draw_order = 0;
    for (layer, resolved) in scenes(&active, &others) {
        for body in resolved.bodies.iter() {
            let spawned = unmatched.remove(&(layer, body.origin));
            let body_entity = spawned.as_ref().map_or_else(|| commands.spawn(layer).id(), |spawned| spawned.entity);
            update_body(&mut commands.entity(body_entity), body, layer, spawned.as_ref().map(|spawned| spawned.pose));

            let mut spare_parts = spawned.iter().flat_map(|spawned| spawned.parts).copied();
            for part in &body.parts {
                let part_entity = spare_parts.next().unwrap_or_else(|| commands.spawn(ChildOf(body_entity)).id());
                let mut part_entity = commands.entity(part_entity);
                part_entity.insert((DrawOrder(draw_order), RenderLayers::layer(layer.0)));
                update_part_surface(&mut part_entity, resolved, body, part, &mut uploader);
                update_part_shadows(&mut part_entity, resolved, body, part);
                draw_order += 1;
            }
            for part_entity in spare_parts {
                commands.entity(part_entity).despawn();
            }
        }
    }

    for spawned in unmatched.into_values() {
        commands.entity(spawned.entity).despawn();
    }
    uploader.drop_unused();
}

/// Gives a body's entity its pose, and the components that make it spin or be steered.
fn update_body(entity: &mut EntityCommands, body: &Body, layer: SceneLayer, old_pose: Option<Pose>) {
    let is_steered = body.hull.is_some();
    let pose = match old_pose {
        // Taking the scene's rounded pose in every frame would make a steered body's path depend on the frame rate.
        Some(old_pose) if is_steered && differs_only_by_rounding(old_pose, body) => old_pose,
        Some(_) | None => Pose { origin: body.origin, position: body.position, rotation: body.rotation },
    };
    entity.insert((pose, Transform::from_scale(body.scale)));
    insert_or_remove(entity, body.spins.then_some(Spins));

    // The keys move only the active scene's bodies. The other scenes follow through the edit that this makes.
    let hull = if layer == SceneLayer::ACTIVE { body.hull.clone() } else { None };
    insert_or_remove(entity, hull.map(|hull| Steered { hull, moved: false }));
}

fn differs_only_by_rounding(pose: Pose, body: &Body) -> bool {
    let rotation_error = (pose.rotation.inverse() * body.rotation).xyz().length();
    let position_tolerance = POSE_ROUNDING_ERROR * body.scale.abs().max_element();
    rotation_error < POSE_ROUNDING_ERROR && pose.position.abs_diff_eq(body.position, position_tolerance)
}

/// Gives a part's entity its mesh, its material, and the components that say how they are drawn.
fn update_part_surface(
    entity: &mut EntityCommands,
    resolved: &ResolvedScene,
    body: &Body,
    part: &Part,
    uploader: &mut Uploader,
) {
    entity.insert((
        Mesh3d(uploader.mesh(&part.mesh)),
        Aabb::from_min_max(part.mesh.bounds.min, part.mesh.bounds.max),
        MeshMatrix(body.fit.into()),
        phong_material(body, part, uploader),
    ));

    let is_two_sided = resolved.model.two_sided || part.mesh.sides == Sides::EachLit;
    insert_or_remove(entity, is_two_sided.then_some(TwoSided));
    let nearest_texels = match part.material.traced.texture_filter {
        TextureFilter::Smooth => None,
        TextureFilter::Nearest => Some(NearestTexels),
    };
    insert_or_remove(entity, nearest_texels);
}

/// Gives a part's entity the components that make it cast and receive shadows.
fn update_part_shadows(entity: &mut EntityCommands, resolved: &ResolvedScene, body: &Body, part: &Part) {
    let is_caster = body.casts_shadow && !part.is_infinite_plane();
    insert_or_remove(entity, is_caster.then(PlanarShadowCaster::default));
    insert_or_remove(entity, part.is_ball.then(|| BallVertices(part.mesh.clone())));

    let is_planar_receiver = body.is_flat && body.receives_shadow && resolved.scene.shadows.mode.is_on();
    let plane_of_first_triangle = || PlanarShadowReceiver::new(part.mesh.face_normal(0), part.mesh.corners(0)[0]);
    insert_or_remove(entity, is_planar_receiver.then(plane_of_first_triangle));
    insert_or_remove(entity, (!body.receives_shadow).then_some(Unshadowed));
}

/// Inserts a component, or removes the entity's component of that type if it is `None`.
fn insert_or_remove<T: Component>(entity: &mut EntityCommands, component: Option<T>) {
    match component {
        Some(component) => entity.insert(component),
        None => entity.remove::<T>(),
    };
}

/// Translates a part's material into the plugin's, and uploads its images.
fn phong_material(body: &Body, part: &Part, uploader: &mut Uploader) -> PhongMaterial {
    let material = &part.material;
    let base = &material.base;
    let [texture, specular_map, emission_map, normal_map] =
        material.maps().map(|map| map.map(|texture| uploader.image(texture)));
    // Our texture coordinates start at the bottom of an image, as in OpenGL. The GPU's start at the top.
    let flip_v = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    // The GPU cannot mix a texture into the diffuse colour. The closest it can do is to mix in white, and then
    // multiply by the texture.
    let texel_share = material.diffuse_texel_share();

    PhongMaterial {
        ambient: base.ambient,
        diffuse: base.diffuse.lerp(Vec3::ONE, texel_share.unwrap_or(0.0)),
        specular: base.specular,
        emission: base.emission,
        shininess: base.shininess,
        roughness: base.roughness,
        shading: body.shading,
        lit: material.lit,
        texture: if texel_share == Some(0.0) { None } else { texture },
        specular_map,
        emission_map,
        normal_map,
        normal_strength: material.normal_strength,
        uv_transform: flip_v * material.image_from_uv,
        alpha_cutoff: material.alpha_cutoff,
        faces: part.faces,
    }
}

/// Makes the entities of lights match the scenes, and passes on the active scene's lighting shader.
fn update_lights(
    mut commands: Commands,
    active: Res<ActiveScene>,
    others: Res<OtherScenes>,
    lights: Query<Entity, With<PhongLight>>,
) {
    let mut spare_entities = lights.iter();
    for (layer, resolved) in scenes(&active, &others) {
        for (index, light) in &resolved.lights {
            let entity = spare_entities.next().unwrap_or_else(|| commands.spawn_empty().id());
            commands.entity(entity).insert((
                PhongLight::from_light(light),
                Transform::from_translation(light.position).looking_to(light.direction, Vec3::Y),
                DrawOrder(*index),
                RenderLayers::layer(layer.0),
            ));
        }
    }
    for entity in spare_entities {
        commands.entity(entity).despawn();
    }
    commands.insert_resource(active.shader.clone().map(LightingShader).unwrap_or_default());
}

//! Keeps an entity for each body, part and light of the active scene, and of those that it is compared with.

use bevy::camera::{primitives::Aabb, visibility::RenderLayers};
use bevy::{math::Affine2, platform::collections::HashMap};

use super::{OtherScenes, Steered, spin::Spins, uploads::Uploader};
use crate::app::prelude::*;
use crate::geometry::Sides;
use crate::plugin::{ConvexVertices, PlanarShadowReceiver, TwoSided, Unshadowed};
use crate::plugin::{DrawOrder, LightingShader, MeshMatrix, PhongLight, PhongMaterial, PlanarShadowCaster};
use crate::scene::{Body, Origin, Part};

pub(super) fn plugin(app: &mut App) {
    let has_changed = resource_changed::<ActiveScene>.or_eager(resource_changed::<OtherScenes>);
    app.add_systems(Update, (follow_bodies, follow_lights).run_if(has_changed).in_set(AppSystems::Spawn));
}

/// The render layer of a body's scene.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
struct SceneLayer(usize);

fn scenes<'a>(
    active: &'a ActiveScene,
    others: &'a OtherScenes,
) -> impl Iterator<Item = (SceneLayer, &'a ResolvedScene)> {
    std::iter::once(&active.0).chain(others.iter()).enumerate().map(|(layer, scene)| (SceneLayer(layer), &**scene))
}

/// Where a body is, before its spin.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility)]
pub struct Pose {
    pub origin: Origin,
    pub position: Vec3,
    pub rotation: Quat,
}

fn follow_bodies(
    mut commands: Commands,
    active: Res<ActiveScene>,
    others: Res<OtherScenes>,
    mut uploader: Uploader,
    spawned: Query<(Entity, &SceneLayer, &Pose, Option<&Children>)>,
) {
    let mut spawned: HashMap<(SceneLayer, Origin), _> =
        spawned.iter().map(|(entity, layer, pose, parts)| ((*layer, pose.origin), (entity, pose, parts))).collect();
    let mut order = 0..;
    let bodies = scenes(&active, &others)
        .flat_map(|(layer, resolved)| resolved.bodies.iter().map(move |body| (layer, resolved, body)));
    for (layer, resolved, body) in bodies {
        let old = spawned.remove(&(layer, body.origin));
        let entity = old.map_or_else(|| commands.spawn(layer).id(), |(entity, ..)| entity);
        place(commands.entity(entity), body, old.map(|(_, pose, _)| pose));
        // The keys move the active scene's bodies, and the others follow through the edit that this makes.
        let hull = body.hull.clone().filter(|_| layer == SceneLayer(0));
        set(&mut commands.entity(entity), hull.map(|hull| Steered { hull, moved: false }));
        let mut old_parts = old.and_then(|(.., parts)| parts).into_iter().flatten().copied();
        for (part, order) in body.parts.iter().zip(&mut order) {
            let child = old_parts.next().unwrap_or_else(|| commands.spawn(ChildOf(entity)).id());
            let receives = body.is_flat && body.receives_shadow && resolved.scene.shadows.mode.is_on();
            let plane = receives.then(|| PlanarShadowReceiver::new(part.mesh.face_normal(0), part.mesh.corners(0)[0]));
            let mut child = commands.entity(child);
            child.insert((
                Mesh3d(uploader.mesh(&part.mesh)),
                Aabb::from_min_max(part.mesh.bounds.min, part.mesh.bounds.max),
                PhongMaterial { shading: body.shading, ..material(part, &mut uploader) },
                MeshMatrix(body.fit.into()),
                DrawOrder(order),
                RenderLayers::layer(layer.0),
            ));
            set(&mut child, (body.casts_shadow && !part.is_endless()).then(PlanarShadowCaster::default));
            set(&mut child, plane);
            set(&mut child, part.is_ball.then(|| ConvexVertices(part.mesh.clone())));
            set(&mut child, (!body.receives_shadow).then_some(Unshadowed));
            set(&mut child, (part.mesh.sides == Sides::EachLit).then_some(TwoSided));
        }
        old_parts.for_each(|part| commands.entity(part).despawn());
    }
    spawned.into_values().for_each(|(entity, ..)| commands.entity(entity).despawn());
    uploader.drop_unused();
}

fn place(mut entity: EntityCommands, body: &Body, old: Option<&Pose>) {
    /// The scene keeps angles to a thousandth of a degree. Taking that rounding back at each frame would make a
    /// steered body's path depend on the frame rate.
    const ROUNDING: f32 = 5e-5;
    let steered_here = |old: &&Pose| {
        let turned = (old.rotation.inverse() * body.rotation).xyz().length();
        body.hull.is_some()
            && turned < ROUNDING
            && old.position.abs_diff_eq(body.position, ROUNDING * body.scale.abs().max_element())
    };
    let pose = old.filter(steered_here).copied().unwrap_or(Pose {
        origin: body.origin,
        position: body.position,
        rotation: body.rotation,
    });
    entity.insert((pose, Transform::from_scale(body.scale)));
    set(&mut entity, body.spins.then_some(Spins));
}

fn set<T: Component>(entity: &mut EntityCommands, component: Option<T>) {
    match component {
        Some(component) => entity.insert(component),
        None => entity.remove::<T>(),
    };
}

fn material(part: &Part, uploader: &mut Uploader) -> PhongMaterial {
    let (material, base) = (&part.material, &part.material.base);
    let [texture, specular_map, emission_map, normal_map] =
        material.maps().map(|map| map.map(|map| uploader.image(map)));
    // Our images start at the bottom, as in OpenGL; the GPU's start at the top.
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    PhongMaterial {
        ambient: base.ambient,
        // The nearest that multiplying by the texture comes to mixing it in.
        diffuse: base.diffuse.lerp(Vec3::ONE, material.diffuse_texel_share().unwrap_or(0.0)),
        specular: base.specular,
        emission: base.emission,
        shininess: base.shininess,
        roughness: base.roughness,
        shading: None,
        normal_map,
        normal_strength: material.normal_strength,
        lit: material.lit,
        texture: texture.filter(|_| material.diffuse_texel_share() != Some(0.0)),
        specular_map,
        emission_map,
        uv_transform: flip * material.image_from_uv,
        alpha_cutoff: material.alpha_cutoff,
        faces: part.faces,
    }
}

fn follow_lights(
    mut commands: Commands,
    active: Res<ActiveScene>,
    others: Res<OtherScenes>,
    spawned: Query<Entity, With<PhongLight>>,
) {
    let mut spawned = spawned.iter();
    for (SceneLayer(layer), resolved) in scenes(&active, &others) {
        for (index, light) in &resolved.lights {
            let entity = spawned.next().unwrap_or_else(|| commands.spawn_empty().id());
            let transform = Transform::from_translation(light.position).looking_to(light.direction, Vec3::Y);
            commands.entity(entity).insert((
                PhongLight::of(light),
                transform,
                DrawOrder(*index),
                RenderLayers::layer(layer),
            ));
        }
    }
    spawned.for_each(|entity| commands.entity(entity).despawn());
    commands.insert_resource(LightingShader(active.shader.clone()));
}

//! What there is to draw this frame, copied into the render world.

use std::sync::Arc;

use bevy::camera::{primitives::Aabb, visibility::RenderLayers};
use bevy::math::{DMat4, DVec3, DVec4};
use bevy::{platform::collections::HashMap, prelude::*, render::Extract};

use super::facets::{FacetedMeshes, Faceting};
use super::{ConvexVertices, PlanarShadowReceiver, TwoSided, Unshadowed};
use super::{DrawOrder, LightingShader, MeshMatrix, PhongLight, PhongMaterial, PhongSettings, PlanarShadowCaster};
use crate::base::limits;
use crate::optics::{Bounds, Faces, lighting::Light, shadow::plane_in_world};

pub(super) fn add_to(render_app: &mut SubApp) {
    render_app.init_resource::<ExtractedFrame>().add_systems(ExtractSchedule, extract);
}

#[derive(Resource, Default)]
pub struct ExtractedFrame {
    pub items: Vec<Drawable>,
    /// One without layers is in every view.
    lights: Vec<(Light, Option<RenderLayers>)>,
    pub facets: HashMap<(AssetId<Mesh>, Faceting), AssetId<Mesh>>,
    pub shader: Option<Arc<str>>,
}

impl ExtractedFrame {
    /// As with Bevy's own lights, layers choose the cameras for which a light shines.
    pub fn lights_in(&self, view: &RenderView) -> Vec<Light> {
        let shining =
            self.lights.iter().filter(|(_, layers)| layers.as_ref().is_none_or(|it| it.intersects(&view.layers)));
        shining.take(limits::GPU_LIGHTS).map(|(light, _)| *light).collect()
    }
}

pub struct Drawable {
    pub mesh: AssetId<Mesh>,
    /// None for a caster that something else draws.
    pub material: Option<PhongMaterial>,
    /// In double precision, so that products of matrices stay exact for a distant camera.
    pub world_from_local: DMat4,
    /// In its own space.
    pub bounds: Bounds,
    pub layers: RenderLayers,
    pub casts: bool,
    pub two_sided: bool,
    pub is_unshadowed: bool,
    pub convex: Option<ConvexVertices>,
    /// In the world, if it receives shadows.
    pub plane: Option<Vec4>,
}

impl Drawable {
    pub fn faces(&self) -> Faces {
        self.material.as_ref().map_or(Faces::Both, |material| material.faces)
    }

    pub fn is_mirrored(&self) -> bool {
        self.world_from_local.determinant() < 0.0
    }

    pub fn holds(&self, light: DVec4) -> bool {
        light.w != 0.0 && self.bounds.contains((self.world_from_local.inverse() * light).xyz().as_vec3())
    }

    /// The corners of its box, through a matrix.
    pub fn corners(&self, from_local: DMat4) -> [DVec4; 8] {
        self.bounds.corners().map(|corner| from_local * corner.as_dvec3().extend(1.0))
    }
}

/// One look at the frame.
pub struct RenderView {
    pub settings: PhongSettings,
    pub clip_from_world: DMat4,
    pub eye: Vec3,
    /// Toward the viewer, along the camera's axis.
    pub back: Vec3,
    /// In pixels of the target.
    pub viewport: URect,
    pub layers: RenderLayers,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    /// For a mirror's camera.
    pub mirrored: bool,
    /// Other passes use its depth buffer too.
    pub shares_depth: bool,
}

impl RenderView {
    pub fn tests_depth(&self) -> bool {
        !self.settings.debug.ignores_depth
    }
    /// Whether all of some points in clip space are beyond one edge of the picture.
    pub fn misses(points: &[DVec4; 8]) -> bool {
        let edges = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y];
        edges.iter().any(|edge| points.iter().all(|point| edge.extend(1.0).dot(*point) < 0.0))
    }

    /// The pixels that a box with these corners in clip space may touch.
    pub fn pixels_under(&self, corners: &[DVec4; 8]) -> URect {
        if corners.iter().any(|corner| corner.w <= 0.0) {
            return self.viewport;
        }
        let area = self.viewport.as_rect();
        let pixel = |corner: &DVec4| {
            area.center() + (corner.xy() / corner.w).as_vec2() * area.half_size() * Vec2::new(1.0, -1.0)
        };
        corners
            .iter()
            .map(pixel)
            .fold(Rect::EMPTY, |rect, pixel| rect.union_point(pixel))
            .inflate(2.0)
            .intersect(area)
            .as_urect()
    }
}

fn extract(
    mut frame: ResMut<ExtractedFrame>,
    meshes: Extract<
        Query<
            (
                (Entity, Option<&DrawOrder>, &InheritedVisibility),
                (&Mesh3d, (&GlobalTransform, Option<&MeshMatrix>), Option<&Aabb>, Option<&RenderLayers>),
                (Option<&PhongMaterial>, Has<TwoSided>, Option<&ConvexVertices>),
                (Has<PlanarShadowCaster>, Option<&PlanarShadowReceiver>, Has<Unshadowed>),
            ),
            Or<(With<PhongMaterial>, With<PlanarShadowCaster>)>,
        >,
    >,
    lights: Extract<
        Query<(
            (Entity, Option<&DrawOrder>, &InheritedVisibility),
            &PhongLight,
            &GlobalTransform,
            Option<&RenderLayers>,
        )>,
    >,
    facets: Extract<Res<FacetedMeshes>>,
    shader: Extract<Option<Res<LightingShader>>>,
) {
    // Not `ViewVisibility`: what is out of view may still cast a shadow into it.
    let mut meshes: Vec<_> = meshes.iter().filter(|((.., visible), ..)| visible.get()).collect();
    meshes.sort_by_key(|((entity, order, _), ..)| (*order, entity.index()));
    frame.items = (meshes.into_iter())
        .map(
            |(
                _,
                (mesh, (transform, matrix), aabb, layers),
                (material, two_sided, convex),
                (casts, receiver, is_unshadowed),
            )| {
                let transform = matrix.map_or(*transform, |matrix| *transform * GlobalTransform::from(matrix.0));
                Drawable {
                    mesh: mesh.id(),
                    material: material.cloned(),
                    world_from_local: transform.to_matrix().as_dmat4(),
                    bounds: aabb.map_or(
                        Bounds { min: Vec3::splat(-limits::MAGNITUDE), max: Vec3::splat(limits::MAGNITUDE) },
                        |aabb| Bounds { min: aabb.min().into(), max: aabb.max().into() }.padded(),
                    ),
                    layers: layers.cloned().unwrap_or_default(),
                    casts,
                    two_sided,
                    is_unshadowed,
                    convex: convex.cloned(),
                    plane: material
                        .and(receiver)
                        .map(|plane| plane_in_world(transform.affine(), plane.point, plane.normal)),
                }
            },
        )
        .collect();
    let mut lights: Vec<_> = lights.iter().filter(|((.., visible), ..)| visible.get()).collect();
    lights.sort_by_key(|((entity, order, _), ..)| (*order, entity.index()));
    frame.lights = lights.iter().map(|(_, light, place, layers)| (light.placed(place), layers.cloned())).collect();
    frame.facets = facets.0.iter().map(|(key, copy)| (*key, copy.id())).collect();
    frame.shader = shader.as_ref().and_then(|shader| shader.0.clone());
}

//! Copies the meshes and lights that this frame draws from the main world into the render world.

use bevy::camera::{primitives::Aabb, visibility::RenderLayers};
use bevy::ecs::query::QueryData;
use bevy::math::{DMat4, DVec4};
use bevy::{platform::collections::HashMap, prelude::*, render::Extract};

use super::facets::{FacetedMeshes, Faceting};
use super::view::{RenderView, is_off_screen};
use super::{
    BallVertices, DrawOrder, LightingShader, MeshMatrix, NearestTexels, PhongLight, PhongMaterial, PlanarShadowCaster,
    PlanarShadowReceiver, TwoSided, Unshadowed,
};
use crate::base::limits;
use crate::optics::{Bounds, Faces, lighting::Light, shadow::plane_in_world};

/// The bounds of a mesh that has no `Aabb`. They are so large that the mesh is never culled.
const UNKNOWN_BOUNDS: Bounds = Bounds { min: Vec3::splat(-limits::MAGNITUDE), max: Vec3::splat(limits::MAGNITUDE) };

pub(super) fn add_to(render_app: &mut SubApp) {
    render_app.init_resource::<ExtractedFrame>().add_systems(ExtractSchedule, extract_frame);
}

/// Everything that there is to draw in this frame, for all views.
#[derive(Resource, Default)]
pub struct ExtractedFrame {
    /// The meshes, in drawing order.
    pub drawables: Vec<Drawable>,
    lights: Vec<ExtractedLight>,
    /// The faceted copy of each mesh that needs one.
    pub faceted_meshes: HashMap<(AssetId<Mesh>, Faceting), AssetId<Mesh>>,
    pub shader: LightingShader,
}

struct ExtractedLight {
    light: Light,
    /// A light without layers shines in every view.
    layers: Option<RenderLayers>,
}

impl ExtractedFrame {
    /// Returns the lights that shine in a view. As with Bevy's own lights, render layers decide this.
    pub fn lights_in(&self, view: &RenderView) -> Vec<Light> {
        self.lights
            .iter()
            .filter(|extracted| extracted.layers.as_ref().is_none_or(|layers| layers.intersects(&view.layers)))
            .take(limits::GPU_LIGHTS)
            .map(|extracted| extracted.light)
            .collect()
    }

    /// Returns the meshes in a view's render layers.
    pub fn drawables_in<'a>(&'a self, view: &RenderView) -> impl Iterator<Item = &'a Drawable> {
        self.drawables.iter().filter(|drawable| drawable.layers.intersects(&view.layers))
    }

    /// Returns the meshes that may cast a shadow into a view.
    pub fn casters_in(&self, view: &RenderView) -> Vec<&Drawable> {
        self.drawables_in(view).filter(|drawable| drawable.casts_shadows).collect()
    }

    /// Returns the meshes that we draw, and that a view may show.
    pub fn visible_in(&self, view: &RenderView) -> Vec<&Drawable> {
        let may_show =
            |drawable: &&Drawable| drawable.material.is_some() && !is_off_screen(&drawable.clip_corners(view));
        self.drawables_in(view).filter(may_show).collect()
    }
}

/// A mesh that is placed in the world, and that we draw or that casts a shadow.
pub struct Drawable {
    pub mesh: AssetId<Mesh>,
    /// This is `None` for a shadow caster that another renderer draws.
    pub material: Option<PhongMaterial>,
    /// This has double precision, so that products of matrices stay accurate for a distant camera.
    pub world_from_local: DMat4,
    /// The bounding box, in the mesh's own space.
    pub bounds: Bounds,
    pub layers: RenderLayers,
    pub casts_shadows: bool,
    /// Whether it has the [`TwoSided`] component.
    pub is_two_sided: bool,
    /// Whether it has the [`NearestTexels`] component.
    pub uses_nearest_texels: bool,
    /// Whether it has the [`Unshadowed`] component.
    pub is_unshadowed: bool,
    pub ball: Option<BallVertices>,
    /// Its plane (A, B, C, D) in world space, if it receives planar shadows.
    pub receiver_plane: Option<Vec4>,
}

impl Drawable {
    pub fn faces(&self) -> Faces {
        self.material.as_ref().map_or(Faces::Both, |material| material.faces)
    }

    /// Whether its transform reflects it, which reverses the winding of its triangles.
    pub fn is_mirrored(&self) -> bool {
        self.world_from_local.determinant() < 0.0
    }

    /// Whether a light is inside its bounding box. The light's w is 0 if it is infinitely far away.
    pub fn contains_light(&self, light: DVec4) -> bool {
        light.w != 0.0 && self.bounds.contains((self.world_from_local.inverse() * light).xyz().as_vec3())
    }

    /// Returns the corners of its bounding box, transformed by a matrix.
    pub fn corners(&self, from_local: DMat4) -> [DVec4; 8] {
        self.bounds.corners().map(|corner| from_local * corner.as_dvec3().extend(1.0))
    }

    /// Returns the corners of its bounding box in world space.
    pub fn world_corners(&self) -> [Vec3; 8] {
        self.corners(self.world_from_local).map(|corner| corner.xyz().as_vec3())
    }

    /// Returns the corners of its bounding box in a view's clip space.
    pub fn clip_corners(&self, view: &RenderView) -> [DVec4; 8] {
        self.corners(self.clip_from_local(view))
    }

    /// Returns the pixels that it may touch when it is drawn with this matrix.
    pub fn pixels_under(&self, view: &RenderView, clip_from_local: DMat4) -> URect {
        let under_box = view.pixels_under(&self.corners(clip_from_local));
        match &self.ball {
            Some(ball) => under_box.intersect(view.pixels_under_ball(clip_from_local, ball.radius().into())),
            None => under_box,
        }
    }

    pub fn clip_from_local(&self, view: &RenderView) -> DMat4 {
        view.clip_from_world * self.world_from_local
    }
}

/// The components from which a [`Drawable`] is made.
#[derive(QueryData)]
struct MeshQuery {
    entity: Entity,
    order: Option<&'static DrawOrder>,
    /// This is not `ViewVisibility`, because a mesh that is out of view may still cast a shadow into the view.
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    mesh: &'static Mesh3d,
    transform: &'static GlobalTransform,
    matrix: Option<&'static MeshMatrix>,
    aabb: Option<&'static Aabb>,
    ball: Option<&'static BallVertices>,
    material: Option<&'static PhongMaterial>,
    receiver: Option<&'static PlanarShadowReceiver>,
    casts_shadows: Has<PlanarShadowCaster>,
    is_two_sided: Has<TwoSided>,
    uses_nearest_texels: Has<NearestTexels>,
    is_unshadowed: Has<Unshadowed>,
}

/// The components from which an [`ExtractedLight`] is made.
#[derive(QueryData)]
struct LightQuery {
    entity: Entity,
    order: Option<&'static DrawOrder>,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    light: &'static PhongLight,
    transform: &'static GlobalTransform,
}

fn extract_frame(
    mut frame: ResMut<ExtractedFrame>,
    meshes: Extract<Query<MeshQuery, Or<(With<PhongMaterial>, With<PlanarShadowCaster>)>>>,
    lights: Extract<Query<LightQuery>>,
    faceted_meshes: Extract<Res<FacetedMeshes>>,
    shader: Extract<Option<Res<LightingShader>>>,
) {
    let mut meshes: Vec<_> = meshes.iter().filter(|mesh| mesh.visibility.get()).collect();
    meshes.sort_by_key(|mesh| (mesh.order, mesh.entity.index()));
    frame.drawables = meshes.iter().map(extract_drawable).collect();

    let mut lights: Vec<_> = lights.iter().filter(|light| light.visibility.get()).collect();
    lights.sort_by_key(|light| (light.order, light.entity.index()));
    frame.lights = lights.iter().map(extract_light).collect();

    frame.faceted_meshes = faceted_meshes.0.iter().map(|(key, copy)| (*key, copy.id())).collect();
    frame.shader = shader.as_deref().cloned().unwrap_or_default();
}

fn extract_drawable(components: &MeshQueryItem) -> Drawable {
    let transform = match components.matrix {
        Some(matrix) => *components.transform * GlobalTransform::from(matrix.0),
        None => *components.transform,
    };
    let bounds = match components.aabb {
        Some(aabb) => Bounds { min: aabb.min().into(), max: aabb.max().into() }.padded(),
        None => UNKNOWN_BOUNDS,
    };
    // Our shader darkens a receiver, so a mesh that we do not draw cannot be one.
    let receiver = if components.material.is_some() { components.receiver } else { None };

    Drawable {
        mesh: components.mesh.id(),
        material: components.material.cloned(),
        world_from_local: transform.to_matrix().as_dmat4(),
        bounds,
        layers: components.layers.cloned().unwrap_or_default(),
        casts_shadows: components.casts_shadows,
        is_two_sided: components.is_two_sided,
        uses_nearest_texels: components.uses_nearest_texels,
        is_unshadowed: components.is_unshadowed,
        ball: components.ball.cloned(),
        receiver_plane: receiver.map(|receiver| plane_in_world(transform.affine(), receiver.point, receiver.normal)),
    }
}

fn extract_light(components: &LightQueryItem) -> ExtractedLight {
    ExtractedLight { light: components.light.in_world(components.transform), layers: components.layers.cloned() }
}

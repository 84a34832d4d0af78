//! The material and the normals of a surface at a hit.
//!
//! Some mistakes transform normals wrongly. The functions whose names begin with `true_` ignore those mistakes.

use bevy::math::Vec3;

use super::Tracer;
use super::effect_site::{EffectSite, effects};
use super::hit_buffer::PathVertex;
use super::instances::Hit;
use crate::geometry::Sides;
use crate::optics::lighting::{Material, Shading};
use crate::optics::mistakes::NormalInputs;
use crate::scene::Geometry;

/// The barycentric coordinates of a triangle's centre, where flat shading lights it.
pub const TRIANGLE_CENTER: Vec3 = Vec3::splat(1.0 / 3.0);

impl Tracer<'_> {
    /// The shading mode at a hit. An exact solid has no vertices to light, so it is always shaded per pixel.
    pub(super) fn shading(&self, hit: &Hit) -> Shading {
        let instance = self.instance(hit);
        if instance.solid().is_some() {
            Shading::PerPixel
        } else {
            instance.body.shading.unwrap_or(self.rules.model.shading)
        }
    }

    /// The material at any point of a hit's triangle. Vertex colours replace the ambient and diffuse colours, as with
    /// `GL_COLOR_MATERIAL`.
    #[inline(always)]
    pub(super) fn material_at(&self, hit: &Hit, weights: Vec3) -> Material {
        let instance = self.instance(hit);
        let part = instance.part;
        if let Some(corners) = part.corner_materials.get(3 * hit.triangle..3 * hit.triangle + 3) {
            return Material::blend(corners, weights);
        }
        if part.mesh.colors.is_empty() {
            return part.material.base;
        }
        let color = instance.interpolate(&part.mesh.colors, hit.triangle, weights);
        Material { ambient: color, diffuse: color, ..part.material.base }
    }

    /// V at `position`. After a bounce, the viewer is wherever the ray came from.
    #[inline(always)]
    pub(super) fn toward_viewer(&self, vertex: &PathVertex, position: Vec3) -> Vec3 {
        if vertex.view_position.is_none() || !self.rules.normalizes_rays {
            -vertex.ray.direction
        } else if self.rules.model.local_viewer {
            let viewer = self.lens.camera.position + self.lens.axes * self.resolved.scene.render.viewer_offset;
            (viewer - position).normalize_or_zero()
        } else {
            self.lens.axes.z_axis
        }
    }

    /// The normal, reversed if the back of the surface is being lit.
    pub(super) fn on_lit_side(&self, vertex: &PathVertex, normal: Vec3) -> Vec3 {
        if self.is_lit_from_behind(vertex) { -normal } else { normal }
    }

    /// Whether the ray arrives at the back of a surface that has two-sided lighting.
    pub(super) fn is_lit_from_behind(&self, vertex: &PathVertex) -> bool {
        let is_two_sided = self.rules.model.two_sided || self.instance(&vertex.hit).part.mesh.sides == Sides::EachLit;
        is_two_sided && vertex.hit.face_normal.dot(vertex.ray.direction) > 0.0
    }

    /// Transforms a normal from the mesh's own space to world space: with the normal matrix, or as a mistake does it.
    fn normal_in_world(&self, hit: &Hit, local_normal: Vec3) -> Vec3 {
        let instance = self.instance(hit);
        let inputs = NormalInputs {
            in_object_space: local_normal.into(),
            world_from_mesh: &instance.world_from_mesh.matrix3,
            normal_from_mesh: &instance.normal_from_mesh,
        };
        let site = EffectSite { shape: instance.body.shape, ..EffectSite::default() };
        match effects!(self, Normal, site).next() {
            Some(wrong_transform) => wrong_transform(&inputs).into(),
            None => (instance.normal_from_mesh * inputs.in_object_space).normalize_or_zero().into(),
        }
    }

    /// Whether the surface is lit with the normals of its vertices, and not with its geometric normal.
    fn uses_vertex_normals(&self, hit: &Hit) -> bool {
        match self.instance(hit).part.geometry {
            Geometry::Curved | Geometry::Triangles => self.shading(hit) != Shading::Flat,
            Geometry::Facets | Geometry::Exact(..) => false,
        }
    }

    /// The normal with which one corner of a hit's triangle is lit, in world space.
    pub(super) fn vertex_normal(&self, hit: &Hit, corner: usize) -> Vec3 {
        let instance = self.instance(hit);
        let mesh = &instance.part.mesh;
        let local_normal = if self.uses_vertex_normals(hit) {
            mesh.normals[mesh.indices[hit.triangle][corner] as usize]
        } else {
            instance.local_face_normal(hit.triangle, hit.weights)
        };
        self.normal_in_world(hit, local_normal)
    }

    /// The mesh's normal at one corner of a hit's triangle, in world space.
    pub(super) fn true_vertex_normal(&self, hit: &Hit, corner: usize) -> Vec3 {
        let instance = self.instance(hit);
        let mesh = &instance.part.mesh;
        let local_normal = mesh.normals[mesh.indices[hit.triangle][corner] as usize];
        instance.normal_from_mesh.mul_vec3(local_normal).normalize_or_zero()
    }

    /// What [`Self::interpolated_normal`] would be without mistakes.
    pub(super) fn true_normal(&self, hit: &Hit) -> Vec3 {
        if self.uses_vertex_normals(hit) {
            (0..3).map(|corner| self.true_vertex_normal(hit, corner) * hit.weights[corner]).sum()
        } else {
            hit.face_normal
        }
    }

    /// The blend of the three vertex normals at a hit. It is not normalised, so it is usually a little shorter than 1.
    pub(super) fn interpolated_normal(&self, hit: &Hit) -> Vec3 {
        if self.uses_vertex_normals(hit) {
            (0..3).map(|corner| self.vertex_normal(hit, corner) * hit.weights[corner]).sum()
        } else {
            self.vertex_normal(hit, 0)
        }
    }

    /// The unit shading normal at a hit, before any normal map is applied.
    #[inline]
    pub(super) fn normal(&self, hit: &Hit) -> Vec3 {
        if self.effects.is_empty() && !self.uses_vertex_normals(hit) {
            hit.face_normal
        } else {
            self.interpolated_normal(hit).normalize_or_zero()
        }
    }
}

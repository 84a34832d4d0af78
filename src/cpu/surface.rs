//! What a surface is like where a ray meets it: its normal, its material and its texels.

use bevy::math::{Vec2, Vec3};

use super::{EffectSite, Hit, Tracer, effects, hit_buffer::PathVertex};
use crate::geometry::{Sides, intersection::ShearedRay};
use crate::optics::lighting::{Material, Shading};
use crate::optics::normal_map::{Bump, SurfaceStep};
use crate::optics::{TextureFilter, mistakes::NormalInputs};
use crate::scene::Geometry;

impl Tracer<'_> {
    /// An exact shape has no vertices to be lit at.
    pub(super) fn shading(&self, hit: &Hit) -> Shading {
        let instance = self.instance(hit);
        if instance.solid().is_some() {
            Shading::PerPixel
        } else {
            instance.body.shading.unwrap_or(self.rules.model.shading)
        }
    }

    pub(super) fn material_at(&self, hit: &Hit, weights: Vec3) -> Material {
        let instance = self.instance(hit);
        let (material, colors) = (instance.part.material.base, &instance.part.mesh.colors);
        match instance.part.corner_materials.get(3 * hit.triangle..3 * hit.triangle + 3) {
            Some(corners) => Material::blend(corners, weights),
            None if colors.is_empty() => material,
            None => {
                let color = instance.interpolate(colors, hit.triangle, weights);
                Material { ambient: color, diffuse: color, ..material }
            }
        }
    }

    pub(super) fn toward_viewer(&self, vertex: &PathVertex, position: Vec3) -> Vec3 {
        match vertex.view_position {
            None => -vertex.ray.direction,
            Some(_) if self.rules.model.local_viewer => (self.lens.camera.position - position).normalize_or_zero(),
            Some(_) => self.lens.axes.z_axis,
        }
    }

    pub(super) fn on_lit_side(&self, vertex: &PathVertex, normal: Vec3) -> Vec3 {
        if self.is_lit_from_behind(vertex) { -normal } else { normal }
    }

    pub(super) fn is_lit_from_behind(&self, vertex: &PathVertex) -> bool {
        (self.rules.model.two_sided || self.instance(&vertex.hit).part.mesh.sides == Sides::EachLit)
            && vertex.hit.face_normal.dot(vertex.ray.direction) > 0.0
    }

    fn normal_in_world(&self, hit: &Hit, normal: Vec3) -> Vec3 {
        let instance = self.instance(hit);
        let normal = NormalInputs {
            in_object_space: normal.into(),
            world_from_mesh: &instance.world_from_mesh.matrix3,
            normal_from_mesh: &instance.normal_from_mesh,
        };
        let wrong = effects!(self, Normal, EffectSite { shape: instance.body.shape, ..EffectSite::default() })
            .next()
            .map(|change| change(&normal));
        wrong.unwrap_or_else(|| (instance.normal_from_mesh * normal.in_object_space).normalize_or_zero()).into()
    }

    fn is_smooth(&self, hit: &Hit) -> bool {
        matches!(self.instance(hit).part.geometry, Geometry::Curved | Geometry::Triangles)
            && self.shading(hit) != Shading::Flat
    }

    pub(super) fn vertex_normal(&self, hit: &Hit, corner: usize) -> Vec3 {
        let mesh = &self.instance(hit).part.mesh;
        let own = if self.is_smooth(hit) {
            mesh.normals[mesh.indices[hit.triangle][corner] as usize]
        } else {
            self.instance(hit).local_face_normal(hit.triangle, hit.weights)
        };
        self.normal_in_world(hit, own)
    }

    pub(super) fn true_vertex_normal(&self, hit: &Hit, corner: usize) -> Vec3 {
        let (instance, mesh) = (self.instance(hit), &self.instance(hit).part.mesh);
        instance
            .normal_from_mesh
            .mul_vec3(mesh.normals[mesh.indices[hit.triangle][corner] as usize])
            .normalize_or_zero()
    }

    pub(super) fn true_normal(&self, hit: &Hit) -> Vec3 {
        match self.is_smooth(hit) {
            true => (0..3).map(|corner| self.true_vertex_normal(hit, corner) * hit.weights[corner]).sum(),
            false => hit.face_normal,
        }
    }

    /// As interpolation leaves it.
    pub(super) fn interpolated_normal(&self, hit: &Hit) -> Vec3 {
        match self.is_smooth(hit) {
            true => (0..3).map(|corner| self.vertex_normal(hit, corner) * hit.weights[corner]).sum(),
            false => self.vertex_normal(hit, 0),
        }
    }

    #[inline]
    pub(super) fn normal(&self, hit: &Hit) -> Vec3 {
        if self.effects.is_empty() && !self.is_smooth(hit) {
            hit.face_normal
        } else {
            self.interpolated_normal(hit).normalize_or_zero()
        }
    }

    /// How the hit's weights change over a pixel to the right and one down. In a mirror that is not known.
    fn weight_steps(&self, PathVertex { hit, view_position: position, .. }: &PathVertex) -> [Vec3; 2] {
        let (instance, Some(position)) = (self.instance(hit), position) else { return [Vec3::ZERO; 2] };
        [Vec2::X, Vec2::Y].map(|step| instance.ray_in_mesh_space(self.lens.ray(position + step))).map(|ray| {
            match instance.solid() {
                None => ShearedRay::new(ray).weights(instance.part.mesh.corners(hit.triangle)) - hit.weights,
                Some(solid) => {
                    let normal = solid.normal(hit.triangle, hit.weights);
                    ray.at((hit.weights - ray.origin).dot(normal) / ray.direction.dot(normal)) - hit.weights
                }
            }
        })
    }

    /// None without a normal map's texel, and under any shading but per-pixel.
    pub(super) fn bump(&self, vertex: &PathVertex, texel: Option<Vec3>) -> Option<Bump> {
        let (hit, instance) = (&vertex.hit, self.instance(&vertex.hit));
        let (texel, material) = (texel.filter(|_| self.shading(hit) == Shading::PerPixel)?, &instance.part.material);
        let steps = match instance.solid() {
            None => [Vec3::Y - Vec3::X, Vec3::Z - Vec3::X],
            Some(solid) => {
                let (one, other) = solid.normal(hit.triangle, hit.weights).normalize_or(Vec3::Y).any_orthonormal_pair();
                let length = if instance.part.is_endless() { 1.0 } else { 1e-3 * hit.weights.length() };
                [one * length, other * length]
            }
        };
        let own = instance.mesh_uv(hit.triangle, hit.weights);
        let steps = steps.map(|step| SurfaceStep {
            position: instance.point(hit.triangle, hit.weights + step) - hit.point,
            uv: instance.uv_step(hit, own, step),
        });
        let mut bump = Bump::new(self.normal(hit), steps, texel, material.normal_strength)?;
        effects!(self, NormalMap, self.effect_site(vertex, None)).for_each(|change| bump.local = change(bump.local));
        Some(bump)
    }

    pub(super) fn bumped_normal(&self, vertex: &PathVertex) -> Vec3 {
        let texel =
            self.instance(&vertex.hit).part.material.normal_map.as_ref().and_then(|_| self.sample_maps(vertex)[3]);
        self.bump(vertex, texel).map_or_else(|| self.normal(&vertex.hit), |bump| bump.normal())
    }

    /// The texture, and the specular, emission and normal maps, as they are stored.
    pub(super) fn sample_maps(&self, vertex: &PathVertex) -> [Option<Vec3>; 4] {
        let (hit, instance) = (&vertex.hit, self.instance(&vertex.hit));
        let (material, maps) = (&instance.part.material, instance.part.material.maps());
        if maps.iter().all(Option::is_none) {
            return [None; 4];
        }
        let own = instance.mesh_uv(hit.triangle, hit.weights);
        let uv = effects!(self, Uv, self.effect_site(vertex, None))
            .try_fold(material.image_from_uv.transform_point2(own), |uv, change| change(uv));
        let Some(uv) = uv else { return [None; 4] };
        if material.traced.texture_filter == TextureFilter::Nearest {
            return maps.map(|map| map.map(|map| map.nearest(uv).truncate()));
        }
        let steps = self.weight_steps(vertex).map(|step| instance.uv_step(hit, own, step));
        maps.map(|map| map.map(|map| map.sample(uv, steps).truncate()))
    }

    /// 1 on a triangle's edge, falling to 0 a pixel away.
    pub(super) fn edge_coverage(&self, vertex: &PathVertex) -> f32 {
        let [across, down] = self.weight_steps(vertex);
        let distance = vertex.hit.weights / (across.abs() + down.abs()).max(Vec3::splat(1e-12));
        if self.instance(&vertex.hit).solid().is_some() { 0.0 } else { 1.0 - distance.min_element().clamp(0.0, 1.0) }
    }
}

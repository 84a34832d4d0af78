//! The second stage: the colour of what was seen. It casts no rays.

use bevy::math::{Vec2, Vec3};

use super::sight::{Shadow, Sight};
use super::{Hit, LitPoint, Tracer, Working, effects};
use crate::geometry::bvh::ShearedRay;
use crate::optics::lighting::{Material, Shading, Surface, clamp_at_vertex, combine, light_terms, saturate};
use crate::optics::mistakes::{Lit, Normal};
use crate::scene::{ShadowMode, View};

impl Tracer<'_> {
    /// What the framebuffer holds for a stop, or for the background.
    pub(super) fn color(&self, sight: &Sight, seen: Option<usize>, working: Option<&mut Working>) -> Vec3 {
        self.stored(seen.map_or(self.resolved.scene.render.background, |stop| {
            let shadows = sight.shadows(stop);
            self.darken(self.shade(&sight[stop].hit, sight[stop].position, shadows, working), shadows)
        }))
    }

    pub(super) fn stored(&self, color: Vec3) -> Vec3 {
        saturate(effects!(self, Stored).fold(color, |color, change| change(color)))
    }

    /// How much of a light reaches a point, from 0 to 1. Every kind of shadow comes through here.
    fn visibility(&self, shadows: &[Shadow], light: usize) -> f32 {
        let style = &self.resolved.scene.shadows;
        let passed = if style.mode == ShadowMode::Planar { 1.0 - style.opacity } else { 0.0 };
        shadows.iter().filter(|shadow| shadow.light == light).fold(1.0, |share, _| share * passed)
    }

    /// A planar shadow blends the finished colour, where any other takes its light out of the sum.
    pub(super) fn darken(&self, color: Vec3, shadows: &[Shadow]) -> Vec3 {
        let style = &self.resolved.scene.shadows;
        if shadows.is_empty() || style.mode != ShadowMode::Planar {
            return color;
        }
        saturate(style.color).lerp(color, (0..self.lights.len()).map(|light| self.visibility(shadows, light)).product())
    }
    /// Writes its steps into `working`, if given: the probe has no equation of its own.
    pub(super) fn shade(
        &self,
        hit: &Hit,
        position: Vec2,
        shadows: &[Shadow],
        mut working: Option<&mut Working>,
    ) -> Vec3 {
        let instance = self.instance(hit);
        let material = &instance.part.material;
        let maps = self.sample_maps(hit, position);
        let [texel, specular_texel, emission_texel] = maps.map(|texel| texel.unwrap_or(Vec3::ONE));
        let (primary, highlight, color) = if material.lit {
            let (primary, highlight) = self.light_surface(hit, shadows, working.as_deref_mut());
            let mapped_emission =
                if material.emission_map.is_some() { material.base.emission * emission_texel } else { Vec3::ZERO };
            let (primary, highlight) = (primary + mapped_emission, highlight * specular_texel);
            let color = match (self.rules.clamps, self.rules.model.separate_specular) {
                (true, _) => combine(primary, highlight, texel, &self.rules.model),
                (false, true) => primary * texel + highlight,
                (false, false) => (primary + highlight) * texel,
            };
            (primary, highlight, color)
        } else {
            let weights = if self.rules.model.shading == Shading::Flat { Vec3::splat(1.0 / 3.0) } else { hit.weights };
            let primary = self.material_at(hit, weights).diffuse;
            (primary, Vec3::ZERO, saturate(primary) * texel)
        };
        let color = match self.resolved.scene.render.view {
            View::Normals => self.normal(hit) * 0.5 + 0.5,
            View::Wireframe => (color * 0.3).lerp(Vec3::splat(0.9), self.edge_coverage(hit, position)),
            _ => color,
        };
        if let Some(working) = working {
            (working.maps, working.primary, working.highlight, working.color) = (maps, primary, highlight, color);
        }
        color
    }

    /// The primary colour and the highlight, from wherever the shading mode lights the triangle.
    fn light_surface(&self, hit: &Hit, shadows: &[Shadow], mut working: Option<&mut Working>) -> (Vec3, Vec3) {
        let instance = self.instance(hit);
        let shadows = if self.resolved.scene.shadows.mode == ShadowMode::Planar { &[] } else { shadows };
        let mut light = |weights: Vec3, normal: Vec3, share: f32| {
            let position = instance.point(hit.triangle, weights);
            let material = self.material_at(hit, weights);
            let surface = Surface { position, normal, toward_viewer: self.toward_viewer(position), material };
            let mut record = working.as_deref_mut().map(|working| working.start_point(surface, share));
            let (mut primary, mut highlight) = self.sum_lights(&surface, shadows, record.as_deref_mut());
            // A mapped emission is added later, at the pixel.
            if instance.part.material.emission_map.is_none() {
                primary += material.emission;
            }
            if self.rules.model.shading != Shading::PerPixel && self.rules.clamps {
                (primary, highlight) = clamp_at_vertex(primary, highlight, &self.rules.model);
            }
            if let Some(record) = record {
                (record.primary, record.highlight) = (primary, highlight);
            }
            (primary * share, highlight * share)
        };
        match self.rules.model.shading {
            Shading::PerPixel if !self.rules.normalizes => light(hit.weights, self.blended_normal(hit), 1.0),
            Shading::PerPixel => light(hit.weights, self.normal(hit), 1.0),
            Shading::Flat => light(Vec3::splat(1.0 / 3.0), self.normal(hit), 1.0),
            Shading::Gouraud => (0..3)
                .map(|corner| light(Vec3::AXES[corner], self.vertex_normal(hit, corner), hit.weights[corner]))
                .fold((Vec3::ZERO, Vec3::ZERO), |sum, one| (sum.0 + one.0, sum.1 + one.1)),
        }
    }

    fn sum_lights(&self, surface: &Surface, shadows: &[Shadow], mut record: Option<&mut LitPoint>) -> (Vec3, Vec3) {
        let (mut primary, mut highlight) = (surface.material.ambient * self.rules.model.ambient, Vec3::ZERO);
        for slot in 0..self.lights.len() {
            let lit = self.lit(slot, surface, shadows);
            let mut terms = light_terms(&lit.light, &lit.surface, &lit.model);
            effects!(self, After).for_each(|change| change(&lit, &mut terms));
            (terms.diffuse, terms.specular) = (terms.diffuse * lit.visibility, terms.specular * lit.visibility);
            primary += terms.ambient + terms.diffuse;
            highlight += terms.specular;
            if let Some(record) = &mut record {
                record.terms.push(terms);
            }
        }
        (primary, highlight)
    }

    pub(super) fn lit(&self, slot: usize, surface: &Surface, shadows: &[Shadow]) -> Lit {
        let visibility = self.visibility(shadows, slot);
        let mut lit = Lit { light: self.lights[slot], surface: *surface, model: self.rules.model, visibility };
        effects!(self, Before).for_each(|change| change(&mut lit));
        lit
    }

    fn material_at(&self, hit: &Hit, weights: Vec3) -> Material {
        let instance = self.instance(hit);
        let (material, colors) = (instance.part.material.base, &instance.part.mesh.colors);
        if colors.is_empty() {
            return material;
        }
        let color = instance.interpolate(colors, hit.triangle, weights);
        Material { ambient: color, diffuse: color, ..material }
    }

    pub(super) fn toward_viewer(&self, position: Vec3) -> Vec3 {
        if self.rules.model.local_viewer {
            (self.lens.camera.position - position).normalize_or_zero()
        } else {
            self.lens.axes.z_axis
        }
    }

    fn in_world(&self, hit: &Hit, normal: Vec3) -> Vec3 {
        let instance = self.instance(hit);
        let normal = Normal { own: normal.into(), world_from_mesh: &instance.world_from_mesh.matrix3 };
        let wrong = effects!(self, Normal).next().map(|change| change(&normal));
        wrong.unwrap_or_else(|| (instance.normal_from_mesh * normal.own).normalize_or_zero()).into()
    }

    pub(super) fn vertex_normal(&self, hit: &Hit, corner: usize) -> Vec3 {
        let mesh = &self.instance(hit).part.mesh;
        self.in_world(hit, mesh.normals[mesh.indices[hit.triangle][corner] as usize])
    }

    fn blended_normal(&self, hit: &Hit) -> Vec3 {
        (0..3).map(|corner| self.vertex_normal(hit, corner) * hit.weights[corner]).sum()
    }

    pub(super) fn face_normal(&self, hit: &Hit) -> Vec3 {
        self.in_world(hit, self.instance(hit).part.mesh.face_normal(hit.triangle))
    }

    pub(super) fn normal(&self, hit: &Hit) -> Vec3 {
        if self.rules.model.shading == Shading::Flat {
            self.face_normal(hit)
        } else {
            self.blended_normal(hit).normalize_or_zero()
        }
    }

    /// How the barycentric weights change over a pixel to the right and one down.
    fn weight_steps(&self, hit: &Hit, position: Vec2) -> [Vec3; 2] {
        let instance = self.instance(hit);
        let corners = instance.part.mesh.corners(hit.triangle);
        let ray = |step: Vec2| ShearedRay::new(instance.local(self.lens.ray(position + step)));
        [ray(Vec2::X).weights(corners) - hit.weights, ray(Vec2::Y).weights(corners) - hit.weights]
    }

    /// The texture, the specular map and the emission map.
    fn sample_maps(&self, hit: &Hit, position: Vec2) -> [Option<Vec3>; 3] {
        let instance = self.instance(hit);
        let maps = instance.part.material.maps();
        if maps.iter().all(Option::is_none) {
            return [None; 3];
        }
        let uv = instance.uv(hit.triangle, hit.weights);
        let steps = self.weight_steps(hit, position).map(|step| instance.uv(hit.triangle, hit.weights + step) - uv);
        maps.map(|map| map.map(|map| map.sample(uv, steps).truncate()))
    }

    /// 1 on a triangle's edge, falling to 0 a pixel away.
    fn edge_coverage(&self, hit: &Hit, position: Vec2) -> f32 {
        let [across, down] = self.weight_steps(hit, position);
        let distance = hit.weights / (across.abs() + down.abs()).max(Vec3::splat(1e-12));
        1.0 - distance.min_element().clamp(0.0, 1.0)
    }
}

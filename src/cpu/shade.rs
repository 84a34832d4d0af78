//! The second stage: the colour of what was seen. It casts no rays.

use bevy::math::Vec3;

use super::hit_buffer::{HitBuffer, PathVertex, Shadow};
use super::{EffectSite, LitPoint, ShadingLog, Tracer, effects};
use crate::optics::lighting::{Shading, Surface, clamp_at_vertex, combine, light_terms, saturate};
use crate::optics::mistakes::{LightInputs, LightSum, PointInputs, Visibility};
use crate::optics::{decoded, encoded};
use crate::scene::View;

/// The Wireframe view dims a surface by this much, and draws its lines in this grey. `surface.wgsl` does the same.
pub const WIREFRAME_DIMMING: f32 = 0.3;
pub const WIREFRAME_GREY: f32 = 0.9;

impl Tracer<'_> {
    /// What the framebuffer holds for a vertex, or for the background.
    pub(super) fn framebuffer_color(&self, hit_buffer: &HitBuffer, seen: Option<usize>) -> Vec3 {
        self.to_framebuffer(self.path_color(hit_buffer, seen, None))
    }

    /// A vertex's own colour, and what it mirrors and lets through.
    pub(super) fn path_color(&self, hit_buffer: &HitBuffer, seen: Option<usize>, log: Option<&mut ShadingLog>) -> Vec3 {
        let Some(vertex) = seen else { return self.background() };
        let own = self.local_color(hit_buffer, vertex, log);
        hit_buffer[vertex].bounces.iter().flatten().fold(own, |sum, bounce| {
            let sum = sum
                + self.bounce_weight(&hit_buffer[vertex], bounce.kind)
                    * self.path_color(hit_buffer, bounce.vertex, None);
            if self.rules.clamps { saturate(sum) } else { sum }
        })
    }

    pub(super) fn local_color(&self, hit_buffer: &HitBuffer, vertex: usize, log: Option<&mut ShadingLog>) -> Vec3 {
        let shadows = hit_buffer.shadows(vertex);
        if hit_buffer[vertex].is_exit {
            Vec3::ZERO
        } else {
            self.blend_planar_shadows(self.shade(&hit_buffer[vertex], shadows, log), shadows)
        }
    }

    fn decoded_if_linear(&self, shown: Vec3) -> Vec3 {
        if self.rules.model.linear { decoded(shown) } else { shown }
    }

    /// It looks the same with linear light.
    pub(super) fn background(&self) -> Vec3 {
        self.decoded_if_linear(self.resolved.scene.render.background)
    }

    pub(super) fn to_framebuffer(&self, color: Vec3) -> Vec3 {
        let color = if self.rules.model.linear { encoded(color) } else { color };
        saturate(effects!(self, Framebuffer, EffectSite::default()).fold(color, |color, change| change(color)))
    }

    /// How much of a light reaches a point, from 0 to 1. Every kind of shadow comes through here.
    fn visibility(&self, shadows: &[Shadow], light: usize) -> f32 {
        let style = &self.resolved.scene.shadows;
        let visibility =
            |shadow: &Shadow| if style.mode.is_projected() { 1.0 - style.opacity } else { shadow.visibility };
        shadows.iter().filter(|shadow| shadow.light == light).map(visibility).product()
    }

    /// A planar shadow blends the finished colour, where any other takes its light out of the sum.
    pub(super) fn blend_planar_shadows(&self, color: Vec3, shadows: &[Shadow]) -> Vec3 {
        let style = &self.resolved.scene.shadows;
        if shadows.is_empty() || !style.mode.is_projected() {
            return color;
        }
        saturate(style.color).lerp(color, (0..self.lights.len()).map(|light| self.visibility(shadows, light)).product())
    }
    /// Writes its steps into `log`, if given: the probe has no equation of its own.
    pub(super) fn shade(&self, vertex: &PathVertex, shadows: &[Shadow], mut log: Option<&mut ShadingLog>) -> Vec3 {
        let (hit, material, maps) = (&vertex.hit, &self.instance(&vertex.hit).part.material, self.sample_maps(vertex));
        let [mut texel, emission_texel] =
            [maps[0], maps[2]].map(|texel| texel.map_or(Vec3::ONE, |it| self.decoded_if_linear(it)));
        let (specular_texel, bump) = (maps[1].unwrap_or(Vec3::ONE), self.bump(vertex, maps[3]));
        let bumped = bump.map(|bump| bump.normal());
        let mixed = material
            .diffuse_texel_share()
            .filter(|_| material.lit && maps[0].is_some())
            .map(|share| (std::mem::replace(&mut texel, Vec3::ONE), share));
        let (primary, highlight, color) = if material.lit {
            let (primary, highlight) = self.light_surface(vertex, shadows, mixed, bumped, log.as_deref_mut());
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
            let weights = if self.shading(hit) == Shading::Flat { Vec3::splat(1.0 / 3.0) } else { hit.weights };
            let primary = self.material_at(hit, weights).diffuse;
            (primary, Vec3::ZERO, saturate(primary) * texel)
        };
        let lit_color = color;
        let view = self.resolved.scene.render.view;
        let edge_coverage = if view == View::Wireframe { self.edge_coverage(vertex) } else { 0.0 };
        let color = match view {
            View::Normals => bumped.unwrap_or_else(|| self.normal(hit)) * 0.5 + 0.5,
            View::Wireframe => (color * WIREFRAME_DIMMING).lerp(Vec3::splat(WIREFRAME_GREY), edge_coverage),
            _ => effects!(self, ColorFromNormal, self.effect_site(vertex, None))
                .next()
                .map_or(color, |paint| paint(self.normal(hit))),
        };
        if let Some(log) = log {
            (log.maps, log.primary, log.highlight, log.color) = (maps, primary, highlight, color);
            log.lit_color = lit_color;
            log.edge_coverage = edge_coverage;
            (log.diffuse_texel_share, log.bump) = (mixed.map(|(_, share)| share), bump);
        }
        color
    }

    /// The primary colour and the highlight, from wherever the shading mode lights the triangle. `mixed` is a texel
    /// and its share of the diffuse colour.
    fn light_surface(
        &self,
        vertex: &PathVertex,
        shadows: &[Shadow],
        mixed: Option<(Vec3, f32)>,
        bumped: Option<Vec3>,
        mut log: Option<&mut ShadingLog>,
    ) -> (Vec3, Vec3) {
        let (hit, instance, shading) = (&vertex.hit, self.instance(&vertex.hit), self.shading(&vertex.hit));
        let shadows = if self.resolved.scene.shadows.mode.is_projected() { &[] } else { shadows };
        let mut light = |weights: Vec3, normal: Vec3, share: f32| {
            let position = if shading == Shading::PerPixel { hit.point } else { instance.point(hit.triangle, weights) };
            let mut material = self.material_at(hit, weights);
            material.diffuse = mixed.map_or(material.diffuse, |(texel, share)| material.diffuse.lerp(texel, share));
            let (normal, toward_viewer) = (self.on_lit_side(vertex, normal), self.toward_viewer(vertex, position));
            let surface = Surface { position, normal, toward_viewer, material };
            let toward_camera = match vertex.view_position {
                Some(_) => toward_viewer,
                None => (self.lens.camera.position - position).normalize_or_zero(),
            };
            let mut point = PointInputs {
                surface,
                ambient: self.rules.model.ambient,
                light_count: self.lights.len(),
                toward_camera,
            };
            effects!(self, Point, self.effect_site(vertex, None)).for_each(|change| change(&mut point));
            let mut record = log.as_deref_mut().map(|log| log.start_point(point.surface, share));
            let (mut primary, mut highlight) = self.sum_lights(vertex, &point, shadows, record.as_deref_mut());
            // A mapped emission is added later, at the pixel.
            if instance.part.material.emission_map.is_none() {
                primary += material.emission;
            }
            if shading != Shading::PerPixel && self.rules.clamps {
                (primary, highlight) = clamp_at_vertex(primary, highlight, &self.rules.model);
            }
            if let Some(record) = record {
                (record.primary, record.highlight) = (primary, highlight);
            }
            (primary * share, highlight * share)
        };
        match shading {
            Shading::PerPixel if let Some(normal) = bumped => light(hit.weights, normal, 1.0),
            Shading::PerPixel if !self.rules.normalizes => light(hit.weights, self.interpolated_normal(hit), 1.0),
            Shading::PerPixel => light(hit.weights, self.normal(hit), 1.0),
            Shading::Flat => light(Vec3::splat(1.0 / 3.0), self.normal(hit), 1.0),
            Shading::Gouraud => (0..3)
                .map(|corner| light(Vec3::AXES[corner], self.vertex_normal(hit, corner), hit.weights[corner]))
                .fold((Vec3::ZERO, Vec3::ZERO), |sum, one| (sum.0 + one.0, sum.1 + one.1)),
        }
    }

    fn sum_lights(
        &self,
        vertex: &PathVertex,
        point: &PointInputs,
        shadows: &[Shadow],
        mut record: Option<&mut LitPoint>,
    ) -> (Vec3, Vec3) {
        let mut sum = LightSum::default();
        sum.terms.ambient = point.surface.material.ambient * point.ambient;
        for (slot, light) in self.lights.iter().enumerate() {
            let mut visibility = Visibility::uniform(self.visibility(shadows, slot));
            if visibility.diffuse == 0.0 && light.ambient == Vec3::ZERO && self.effects.is_empty() && record.is_none() {
                continue;
            }
            let mut terms = if self.effects.is_empty() {
                light_terms(light, &point.surface, &self.rules.model)
            } else {
                let lit = self.light_inputs(vertex, slot, &point.surface, shadows);
                let mut terms = light_terms(&lit.light, &lit.surface, &lit.model);
                effects!(self, AfterLight, self.effect_site(vertex, Some(slot)))
                    .for_each(|change| change(&lit, &mut terms));
                visibility = lit.visibility;
                terms
            };
            (terms.diffuse, terms.specular) =
                (terms.diffuse * visibility.diffuse, terms.specular * visibility.specular);
            sum.add(terms, visibility.diffuse > 0.0);
            if let Some(record) = &mut record {
                record.terms.push(terms);
            }
        }
        effects!(self, Sum, self.effect_site(vertex, None)).for_each(|change| change(&mut sum));
        (sum.terms.ambient + sum.terms.diffuse, sum.terms.specular)
    }

    pub(super) fn light_inputs(
        &self,
        vertex: &PathVertex,
        slot: usize,
        surface: &Surface,
        shadows: &[Shadow],
    ) -> LightInputs {
        let (light, visibility) = (self.lights[slot], Visibility::uniform(self.visibility(shadows, slot)));
        let mut lit =
            LightInputs { light, surface: *surface, model: self.rules.model, viewer: vertex.ray.origin, visibility };
        effects!(self, BeforeLight, self.effect_site(vertex, Some(slot))).for_each(|change| change(&mut lit));
        lit
    }
}

//! Evaluates the lighting equation for a path vertex, at the points that its shading mode asks for. The mistakes can
//! change each step on the way.

use bevy::math::Vec3;

use super::Tracer;
use super::effect_site::effects;
use super::hit_buffer::{PathVertex, Shadow};
use super::shading_log::{LitPoint, ShadingLog};
use super::surface::TRIANGLE_CENTER;
use crate::optics::lighting::{Shading, Surface, clamp_at_vertex, light_terms};
use crate::optics::mistakes::{LightInputs, LightSum, PointInputs, Visibility};

/// The two colours that OpenGL's lighting gives, before a texture is applied.
#[derive(Clone, Copy, Default)]
pub struct LitColors {
    /// The sum of the emission, ambient and diffuse terms.
    pub primary: Vec3,
    /// The sum of the specular terms.
    pub highlight: Vec3,
}

/// A texel that is blended into kd before lighting.
#[derive(Clone, Copy)]
pub struct DiffuseTexel {
    pub color: Vec3,
    /// Its share of kd, from 0 to 1.
    pub share: f32,
}

/// What is the same for all the points that are lit for one path vertex.
struct Fragment<'a> {
    vertex: &'a PathVertex,
    shading: Shading,
    /// The shadows that take light out of the equation. Planar shadows are not among them.
    shadows: &'a [Shadow],
    diffuse_texel: Option<DiffuseTexel>,
}

/// A point of the hit's triangle at which the equation is evaluated.
struct ShadingPoint {
    /// Its barycentric coordinates.
    weights: Vec3,
    normal: Vec3,
    /// Its share of the pixel.
    share: f32,
}

impl Tracer<'_> {
    /// The share of a light that the shadows let through: 0 in full shadow, and 1 in full light.
    pub(super) fn visibility(&self, shadows: &[Shadow], light_index: usize) -> f32 {
        let settings = &self.resolved.scene.shadows;
        shadows
            .iter()
            .filter(|shadow| shadow.light == light_index)
            .map(|shadow| if settings.mode.is_projected() { 1.0 - settings.opacity } else { shadow.visibility })
            .product()
    }

    /// Lights a path vertex: at the hit itself, at its triangle's centre, or at the three corners.
    pub(super) fn light_surface(
        &self,
        vertex: &PathVertex,
        shadows: &[Shadow],
        diffuse_texel: Option<DiffuseTexel>,
        bumped_normal: Option<Vec3>,
        mut log: Option<&mut ShadingLog>,
    ) -> LitColors {
        let hit = &vertex.hit;
        let shadows = if self.resolved.scene.shadows.mode.is_projected() { &[] } else { shadows };
        let fragment = Fragment { vertex, shading: self.shading(hit), shadows, diffuse_texel };
        match fragment.shading {
            Shading::PerPixel => {
                let normal = match bumped_normal {
                    Some(normal) => normal,
                    None if self.rules.normalizes => self.normal(hit),
                    None => self.interpolated_normal(hit),
                };
                self.light_point(&fragment, ShadingPoint { weights: hit.weights, normal, share: 1.0 }, log)
            }
            Shading::Flat => {
                let point = ShadingPoint { weights: TRIANGLE_CENTER, normal: self.normal(hit), share: 1.0 };
                self.light_point(&fragment, point, log)
            }
            Shading::Gouraud => {
                let mut sum = LitColors::default();
                for corner in 0..3 {
                    let normal = self.vertex_normal(hit, corner);
                    let point = ShadingPoint { weights: Vec3::AXES[corner], normal, share: hit.weights[corner] };
                    let colors = self.light_point(&fragment, point, log.as_deref_mut());
                    sum.primary += colors.primary;
                    sum.highlight += colors.highlight;
                }
                sum
            }
        }
    }

    /// Lights one point, and returns its colours multiplied by its share of the pixel.
    fn light_point(&self, fragment: &Fragment, point: ShadingPoint, log: Option<&mut ShadingLog>) -> LitColors {
        let mut inputs = self.point_inputs(fragment, &point);
        let emission = inputs.surface.material.emission;
        for change in effects!(self, Point, self.effect_site(fragment.vertex, None)) {
            change(&mut inputs);
        }

        let mut logged_point = log.map(|log| log.start_point(inputs.surface, point.share));
        let LitColors { mut primary, mut highlight } = if self.effects.is_empty() && logged_point.is_none() {
            self.sum_lights_quickly(fragment.shadows, &inputs)
        } else {
            self.sum_lights(fragment, &inputs, logged_point.as_deref_mut())
        };

        // Emission that comes from a map is added later, at the pixel.
        if self.instance(&fragment.vertex.hit).part.material.emission_map.is_none() {
            primary += emission;
        }
        if fragment.shading != Shading::PerPixel && self.rules.clamps {
            (primary, highlight) = clamp_at_vertex(primary, highlight, &self.rules.model);
        }

        if let Some(logged_point) = logged_point {
            logged_point.primary = primary;
            logged_point.highlight = highlight;
        }
        LitColors { primary: primary * point.share, highlight: highlight * point.share }
    }

    /// The position, the vectors and the material of a point, before any mistake changes them.
    #[inline(always)]
    fn point_inputs(&self, fragment: &Fragment, point: &ShadingPoint) -> PointInputs {
        let vertex = fragment.vertex;
        let hit = &vertex.hit;
        let position = match fragment.shading {
            Shading::PerPixel => hit.point,
            Shading::Gouraud | Shading::Flat => self.instance(hit).point(hit.triangle, point.weights),
        };

        let mut material = self.material_at(hit, point.weights);
        if let Some(texel) = fragment.diffuse_texel {
            material.diffuse = material.diffuse.lerp(texel.color, texel.share);
        }

        if let Some(color) = self.pattern_color(vertex) {
            material.ambient *= color;
            material.diffuse *= color;
        }

        let toward_viewer = self.toward_viewer(vertex, position);
        let toward_camera = match vertex.view_position {
            Some(_) => toward_viewer,
            None => (self.lens.camera.position - position).normalize_or_zero(),
        };
        PointInputs {
            surface: Surface { position, normal: self.on_lit_side(vertex, point.normal), toward_viewer, material },
            ambient: self.rules.model.ambient,
            light_count: self.lights.len(),
            toward_camera,
            viewer: vertex.ray.origin,
        }
    }

    /// Gives the same sums as [`Self::sum_lights`] where there are no mistakes, and keeps no record of each light.
    #[inline(always)]
    fn sum_lights_quickly(&self, shadows: &[Shadow], point: &PointInputs) -> LitColors {
        let mut ambient = point.surface.material.ambient * point.ambient;
        let mut diffuse = Vec3::ZERO;
        let mut highlight = Vec3::ZERO;
        for (light_index, light) in self.lights.iter().enumerate() {
            let visibility = self.visibility(shadows, light_index);
            if visibility != 0.0 || light.ambient != Vec3::ZERO {
                let terms = light_terms(light, &point.surface, &self.rules.model);
                ambient += terms.ambient;
                diffuse += terms.diffuse * visibility;
                highlight += terms.specular * visibility;
            }
        }
        LitColors { primary: ambient + diffuse, highlight }
    }

    /// Adds up the global ambient light and the terms of every light at one point. Emission is not included.
    #[inline(never)]
    fn sum_lights(&self, fragment: &Fragment, point: &PointInputs, mut log: Option<&mut LitPoint>) -> LitColors {
        let Fragment { vertex, shadows, .. } = *fragment;
        let has_effects = !self.effects.is_empty();
        let mut sum = LightSum::default();
        sum.terms.ambient = point.surface.material.ambient * point.ambient;

        for (light_index, light) in self.lights.iter().enumerate() {
            let mut visibility = Visibility::uniform(self.visibility(shadows, light_index));
            let mut terms = if has_effects {
                let inputs = self.light_inputs(vertex, light_index, &point.surface, shadows);
                visibility = inputs.visibility;
                let mut terms = light_terms(&inputs.light, &inputs.surface, &inputs.model);
                for change in effects!(self, AfterLight, self.effect_site(vertex, Some(light_index))) {
                    change(&inputs, &mut terms);
                }
                terms
            } else {
                light_terms(light, &point.surface, &self.rules.model)
            };
            terms.diffuse *= visibility.diffuse;
            terms.specular *= visibility.specular;

            sum.add(terms, visibility.diffuse > 0.0);
            if let Some(log) = &mut log {
                log.terms.push(terms);
            }
        }

        for change in effects!(self, Sum, self.effect_site(vertex, None)) {
            change(&mut sum);
        }
        LitColors { primary: sum.terms.ambient + sum.terms.diffuse, highlight: sum.terms.specular }
    }

    /// What goes into the lighting equation for one light, after the mistakes have changed it.
    pub(super) fn light_inputs(
        &self,
        vertex: &PathVertex,
        light_index: usize,
        surface: &Surface,
        shadows: &[Shadow],
    ) -> LightInputs {
        let mut inputs = LightInputs {
            light: self.lights[light_index],
            surface: *surface,
            model: self.rules.model,
            viewer: vertex.ray.origin,
            visibility: Visibility::uniform(self.visibility(shadows, light_index)),
        };
        for change in effects!(self, BeforeLight, self.effect_site(vertex, Some(light_index))) {
            change(&mut inputs);
        }
        inputs
    }
}

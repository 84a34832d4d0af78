//! The second stage: turns the path vertices in a `HitBuffer` into colours. It casts no rays.
//!
//! Each function that takes a `log` writes its steps into it, if it is given one.

use bevy::math::Vec3;

use super::Tracer;
use super::effect_site::{EffectSite, effects};
use super::hit_buffer::{HitBuffer, PathVertex, Shadow};
use super::instances::Hit;
use super::lighting::{DiffuseTexel, LitColors};
use super::shading_log::ShadingLog;
use super::surface::TRIANGLE_CENTER;
use super::texturing::Texels;
use crate::optics::lighting::{Shading, combine, saturate};
use crate::optics::{TexturedMaterial, decoded, encoded};
use crate::scene::View;

/// The Wireframe view multiplies a surface's colour by this. `surface.wgsl` has the same number.
pub const WIREFRAME_DIMMING: f32 = 0.3;
/// The grey of the Wireframe view's lines, from 0 to 1. `surface.wgsl` has the same number.
pub const WIREFRAME_GREY: f32 = 0.9;

impl Tracer<'_> {
    /// The colour that the framebuffer gets for a camera ray's vertex, or for the background if there is none.
    pub(super) fn framebuffer_color(&self, hit_buffer: &HitBuffer, vertex: Option<usize>) -> Vec3 {
        self.to_framebuffer(self.path_color(hit_buffer, vertex, None))
    }

    /// The colour that a ray brings back: that of its vertex, plus the weighted colours of the vertex's bounces. This
    /// is the recursion of Whitted's ray tracer. A ray with no vertex brings back the background.
    pub(super) fn path_color(
        &self,
        hit_buffer: &HitBuffer,
        vertex: Option<usize>,
        log: Option<&mut ShadingLog>,
    ) -> Vec3 {
        let Some(vertex) = vertex else { return self.background() };
        let mut color = self.local_color(hit_buffer, vertex, log);
        for bounce in hit_buffer[vertex].bounces.iter().flatten() {
            let weight = self.bounce_weight(&hit_buffer[vertex], bounce.kind);
            color += weight * self.path_color(hit_buffer, bounce.vertex, None);
            if self.rules.clamps {
                color = saturate(color);
            }
        }
        color
    }

    /// The colour of one vertex with its shadows, and without its bounces.
    #[inline(always)]
    pub(super) fn local_color(&self, hit_buffer: &HitBuffer, vertex: usize, log: Option<&mut ShadingLog>) -> Vec3 {
        if hit_buffer[vertex].is_exit {
            return Vec3::ZERO;
        }
        let shadows = hit_buffer.shadows(vertex);
        let color = self.shade(&hit_buffer[vertex], shadows, log);
        self.blend_planar_shadows(color, shadows)
    }

    /// Converts a display value to linear light, if the scene is lit in linear light.
    fn decoded_if_linear(&self, display_value: Vec3) -> Vec3 {
        if self.rules.model.linear { decoded(display_value) } else { display_value }
    }

    /// The colour of a ray that hits nothing. It is decoded for linear light, so that it looks the same once encoded.
    pub(super) fn background(&self) -> Vec3 {
        self.decoded_if_linear(self.resolved.scene.render.background)
    }

    /// Converts the result of shading to a display value from 0 to 1.
    #[inline(always)]
    pub(super) fn to_framebuffer(&self, color: Vec3) -> Vec3 {
        let render = &self.resolved.scene.render;
        let in_range = render.clamp.keep_hue(color);
        let mut color = if self.rules.model.linear { encoded(in_range) } else { in_range };
        for change in effects!(self, Framebuffer, EffectSite::default()) {
            color = change(color);
        }
        saturate(saturate(color) * render.gain)
    }

    /// Blends the shadow colour over a finished colour, if the shadows are planar. The other kinds of shadow have
    /// already taken their light out of the lighting equation.
    #[inline(always)]
    pub(super) fn blend_planar_shadows(&self, color: Vec3, shadows: &[Shadow]) -> Vec3 {
        let settings = &self.resolved.scene.shadows;
        if shadows.is_empty() || !settings.mode.is_projected() {
            return color;
        }
        let visibility = (0..self.lights.len()).map(|light_index| self.visibility(shadows, light_index)).product();
        saturate(settings.color).lerp(color, visibility)
    }

    /// Textures and lights one vertex, as a fragment shader would. Planar shadows are not applied here.
    pub(super) fn shade(&self, vertex: &PathVertex, shadows: &[Shadow], mut log: Option<&mut ShadingLog>) -> Vec3 {
        let hit = &vertex.hit;
        let material = &self.instance(hit).part.material;
        if log.is_none() && self.shows_only_lighting(material) {
            let diffuse_texel = None;
            let bumped_normal = None;
            return self
                .apply_texture(self.light_surface(vertex, shadows, diffuse_texel, bumped_normal, None), Vec3::ONE);
        }
        let texels = self.sample_maps(vertex);
        let bump = self.bump(vertex, texels.normal);
        let bumped_normal = bump.map(|bump| bump.normal());

        // A texture is either blended into kd before lighting, or it multiplies the result.
        let diffuse_texel = self.diffuse_texel(hit, texels.texture);
        let texel = if diffuse_texel.is_some() { Vec3::ONE } else { self.texel_color(texels.texture) };

        let colors = if material.lit {
            let colors = self.light_surface(vertex, shadows, diffuse_texel, bumped_normal, log.as_deref_mut());
            self.apply_emission_and_specular_maps(hit, colors, &texels)
        } else {
            LitColors {
                primary: self.unlit_color(hit) * self.pattern_color(vertex).unwrap_or(Vec3::ONE),
                highlight: Vec3::ZERO,
            }
        };
        let lit_color = if material.lit { self.apply_texture(colors, texel) } else { saturate(colors.primary) * texel };

        let view = self.resolved.scene.render.view;
        let edge_coverage = if view == View::Wireframe { self.edge_coverage(vertex) } else { 0.0 };
        let color = match view {
            View::Normals => bumped_normal.unwrap_or_else(|| self.normal(hit)) * 0.5 + 0.5,
            View::Wireframe => (lit_color * WIREFRAME_DIMMING).lerp(Vec3::splat(WIREFRAME_GREY), edge_coverage),
            View::Lit | View::Ambient | View::Diffuse | View::Specular => {
                match effects!(self, ColorFromNormal, self.effect_site(vertex, None)).next() {
                    Some(color_from_normal) => color_from_normal(self.normal(hit)),
                    None => lit_color,
                }
            }
        };

        if let Some(log) = log {
            log.texels = texels;
            log.pattern_color = self.pattern_color(vertex);
            log.bump = bump;
            log.diffuse_texel_share = diffuse_texel.map(|texel| texel.share);
            log.primary = colors.primary;
            log.highlight = colors.highlight;
            log.lit_color = lit_color;
            log.edge_coverage = edge_coverage;
            log.color = color;
        }
        color
    }

    /// Whether nothing but the lighting equation decides a material's colour, so that the other steps can be left out.
    #[inline]
    fn shows_only_lighting(&self, material: &TexturedMaterial) -> bool {
        let has_maps = material.maps().iter().any(Option::is_some);
        material.lit && !has_maps && self.effects.is_empty() && self.resolved.scene.render.view == View::Lit
    }

    /// The colour that a texel of a texture or an emission map stands for. Where there is no image, it is white.
    fn texel_color(&self, texel: Option<Vec3>) -> Vec3 {
        texel.map_or(Vec3::ONE, |texel| self.decoded_if_linear(texel))
    }

    /// Returns None unless the surface is lit and its material blends the texture into kd.
    fn diffuse_texel(&self, hit: &Hit, texel: Option<Vec3>) -> Option<DiffuseTexel> {
        let material = &self.instance(hit).part.material;
        if !material.lit {
            return None;
        }
        let share = material.diffuse_texel_share()?;
        Some(DiffuseTexel { color: self.decoded_if_linear(texel?), share })
    }

    /// An unlit surface shows its diffuse colour.
    fn unlit_color(&self, hit: &Hit) -> Vec3 {
        let weights = if self.shading(hit) == Shading::Flat { TRIANGLE_CENTER } else { hit.weights };
        self.material_at(hit, weights).diffuse
    }

    /// These two maps are applied at each pixel, even where the lighting is done at the corners.
    fn apply_emission_and_specular_maps(&self, hit: &Hit, colors: LitColors, texels: &Texels) -> LitColors {
        let material = &self.instance(hit).part.material;
        let mapped_emission = match material.emission_map {
            Some(_) => material.base.emission * self.texel_color(texels.emission),
            None => Vec3::ZERO,
        };
        LitColors {
            primary: colors.primary + mapped_emission,
            highlight: colors.highlight * texels.specular.unwrap_or(Vec3::ONE),
        }
    }

    /// Combines the two lit colours with the texel: as OpenGL does, or in the same way but without clamping.
    #[inline(always)]
    fn apply_texture(&self, LitColors { primary, highlight }: LitColors, texel: Vec3) -> Vec3 {
        if self.rules.clamps {
            combine(primary, highlight, texel, &self.rules.model)
        } else if self.rules.model.separate_specular {
            primary * texel + highlight
        } else {
            (primary + highlight) * texel
        }
    }
}

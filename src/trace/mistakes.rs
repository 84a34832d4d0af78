//! The classic mistakes, as changes to what goes into the plain lighting functions and to what comes out.

use bevy::math::Vec3;

use crate::{
    optics::lighting::{self, Light, Model, Shading, Specular, Surface, Terms, saturate},
    scene::{Mistake, Mistakes},
};

impl Mistakes {
    pub(super) fn model(self, mut model: Model) -> Model {
        if self.has(Mistake::OtherSpecular) {
            model.specular = if model.specular == Specular::Blinn { Specular::Phong } else { Specular::Blinn };
        }
        if self.has(Mistake::PerVertex) {
            model.shading = Shading::Gouraud;
        }
        if self.has(Mistake::NoAmbient) {
            model.ambient = Vec3::ZERO;
        }
        model.local_viewer ^= self.has(Mistake::OtherViewer);
        model.backlit_highlights |= self.has(Mistake::BacklitHighlights);
        model
    }

    pub(super) fn light(self, light: &Light, at: Vec3) -> Light {
        let mut light = *light;
        if self.has(Mistake::ReversedLight) {
            // Mirrored through the point: L turns round, while the distance and the cone stay as they were.
            (light.position, light.direction) = (2.0 * at - light.position, -light.direction);
        }
        if self.has(Mistake::NoAmbient) {
            light.ambient = Vec3::ZERO;
        }
        light
    }

    pub(super) fn light_terms(self, light: &Light, surface: &Surface, model: &Model) -> Terms {
        let mut terms = lighting::light_terms(&self.light(light, surface.position), surface, model);
        if self.has(Mistake::NegativeDiffuse) {
            let cosine = surface.normal.dot(terms.l).min(0.0);
            terms.diffuse += terms.attenuation * terms.spot * cosine * surface.material.diffuse * light.diffuse;
        }
        terms
    }

    pub(super) fn clamp_at_vertex(self, primary: Vec3, highlight: Vec3, model: &Model) -> (Vec3, Vec3) {
        if self.has(Mistake::Wraparound) {
            (primary, highlight)
        } else {
            lighting::clamp_at_vertex(primary, highlight, model)
        }
    }

    pub(super) fn combine(self, primary: Vec3, highlight: Vec3, texel: Vec3, model: &Model) -> Vec3 {
        match (self.has(Mistake::Wraparound), model.separate_specular) {
            (false, _) => lighting::combine(primary, highlight, texel, model),
            (true, true) => primary * texel + highlight,
            (true, false) => (primary + highlight) * texel,
        }
    }

    /// What the framebuffer keeps of a colour.
    pub(super) fn stored(self, mut color: Vec3) -> Vec3 {
        if self.has(Mistake::Gamma) {
            color = color.max(Vec3::ZERO).powf(1.0 / 2.2);
        }
        if self.has(Mistake::Wraparound) {
            color = (color.max(Vec3::ZERO) * 255.0).round() % 256.0 / 255.0;
        }
        if self.has(Mistake::SwappedChannels) {
            color = Vec3::new(color.z, color.y, color.x);
        }
        saturate(color)
    }
}

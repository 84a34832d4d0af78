//! The steps of the lighting equation for one light at one point.

use bevy::math::Vec3;

use super::step::{Step, format_color, format_number, format_precise_number, format_product};
use crate::base::tr;
use crate::cpu::probe::ProbedSurface;
use crate::cpu::shading_log::LitPoint;
use crate::optics::lighting::microfacet::{Microfacets, cook_torrance};
use crate::optics::lighting::{Light, LightModel, Shading, Surface, Terms, halfway, highlight_cosine, spot_edge};

/// A product, written once in symbols and once with the numbers put in.
#[derive(Default)]
struct Expression {
    formula: String,
    numbers: String,
}

impl Expression {
    /// Adds a factor, with the sign that joins it to whatever follows.
    fn push_factor(&mut self, symbol: &str, value: f32) {
        self.formula += &format!("{symbol} × ");
        self.numbers += &format!("{} × ", format_number(value));
    }
}

/// The steps of one light at one point.
pub struct LightSteps {
    /// The light's vectors, and the factors that weaken it.
    inputs: Vec<Step>,
    /// Most lights have no ambient colour, and then no such step. The global ambient light is added in the sum.
    ambient: Option<Step>,
    pub diffuse: Step,
    pub specular: Step,
}

impl LightSteps {
    pub fn into_list(self) -> Vec<Step> {
        self.inputs.into_iter().chain(self.ambient).chain([self.diffuse, self.specular]).collect()
    }
}

pub fn light_steps(probed: &ProbedSurface, point: &LitPoint, light_index: usize, model: &LightModel) -> LightSteps {
    let probed_light = &probed.lights[light_index];
    let light = &probed_light.light;
    let surface = &point.surface;
    let terms = &point.terms[light_index];

    let mut steps = vec![Step::vector("L", terms.l)];
    if model.shading != Shading::Gouraud {
        steps.extend([Step::vector("R", probed_light.r), Step::vector("H", probed_light.h)]);
    }

    // All three terms begin with these factors.
    let mut strength = Expression::default();
    if light.kind.has_position() {
        steps.push(attenuation_step(light, surface.position, terms));
        strength.push_factor("att", terms.attenuation);
    }
    if light.is_limited_to_cone() {
        steps.push(spot_step(light, terms));
        strength.push_factor("spot", terms.spot);
    }

    let specular = if model.specular.uses_microfacets() {
        let facets = cook_torrance(surface, terms.l);
        steps.extend(microfacet_steps(&facets, surface, terms.l));
        microfacet_term(&facets, surface, light)
    } else {
        phong_term(surface, light, terms.l, model)
    };

    let term_step = |label_key: &str, term: Expression, shadow: &str, result: Vec3| {
        let formula = format!("{}{}", strength.formula, term.formula);
        let numbers = format!("{}{}{shadow}", strength.numbers, term.numbers);
        Step::color_calculation(tr(label_key), formula, numbers, result)
    };
    let shadow = shadow_factor(probed, light_index);
    let ambient = term_step("probe-own-ambient", ambient_term(surface, light), "", terms.ambient);
    LightSteps {
        inputs: steps,
        ambient: (light.ambient != Vec3::ZERO).then_some(ambient),
        diffuse: term_step("material-diffuse", diffuse_term(surface, light, terms.l), &shadow, terms.diffuse),
        specular: term_step("material-specular", specular, &shadow, terms.specular),
    }
}

fn attenuation_step(light: &Light, position: Vec3, terms: &Terms) -> Step {
    let limit = if light.cap_attenuation { ", ≤ 1" } else { "" };
    let formula = format!("att = 1 / (k0 + k1 d + k2 d²){limit}");

    let [constant, linear, quadratic] = light.attenuation.to_array().map(format_number);
    let d = format_number(light.position.distance(position));
    let numbers =
        format!("1 / ({constant} + {linear} × {d} + {quadratic} × {d}²) = {}", format_number(terms.attenuation));
    Step::calculation(tr("light-attenuation"), formula, numbers)
}

fn spot_step(light: &Light, terms: &Terms) -> Step {
    let is_soft = light.spot_penumbra > 0.0;
    let formula = if is_soft { "spot = (−L·D)^e × (1 − 3s² + 2s³)" } else { "spot = (−L·D)^e" };

    let cosine = format_number(light.cosine_from_axis(terms.l));
    let numbers = if light.reaches(terms.l) {
        let edge = if is_soft { format!(" × {}", format_number(spot_edge(light, terms.l))) } else { String::new() };
        format!("{cosine}^{}{edge} = {}", format_number(light.spot_exponent), format_number(terms.spot))
    } else {
        format!("0 ({cosine} < cos {}°)", format_number(light.spot_cutoff))
    };
    Step::calculation(tr("choice-spot"), formula, numbers)
}

/// The last factor of a term that a ray-traced or mapped shadow weakens. It is empty in full light.
fn shadow_factor(probed: &ProbedSurface, light_index: usize) -> String {
    let is_hidden = probed.shadows.iter().any(|shadow| shadow.light == light_index && shadow.planar.is_none());
    let visibility = match probed.map_readings.iter().find(|reading| reading.light == light_index) {
        Some(reading) => reading.visibility,
        None if is_hidden => 0.0,
        None => 1.0,
    };
    if visibility < 1.0 {
        format!(" × {} ({})", format_number(visibility), tr("probe-blocked"))
    } else {
        String::new()
    }
}

fn ambient_term(surface: &Surface, light: &Light) -> Expression {
    Expression { formula: "ka × La".into(), numbers: format_product(surface.material.ambient, light.ambient) }
}

fn diffuse_term(surface: &Surface, light: &Light, l: Vec3) -> Expression {
    let n_dot_l = format_number(surface.normal.dot(l));
    Expression {
        formula: "max(N·L, 0) × kd × Ld".into(),
        numbers: format!("max({n_dot_l}, 0) × {}", format_product(surface.material.diffuse, light.diffuse)),
    }
}

/// The specular term of the Phong and Blinn-Phong models.
fn phong_term(surface: &Surface, light: &Light, l: Vec3, model: &LightModel) -> Expression {
    let cosine_symbol = if model.specular.raises_half_vector_cosine() { "N·H" } else { "R·V" };
    let cosine = format_number(highlight_cosine(surface.normal, l, surface.toward_viewer, model));
    let shininess = format_number(surface.material.shininess);
    let colors = format_product(surface.material.specular, light.specular);

    let is_cut_off = surface.normal.dot(l) <= 0.0 && !model.backlit_highlights;
    let cut_off = if is_cut_off { " × 0 (N·L ≤ 0)" } else { "" };
    Expression {
        formula: format!("max({cosine_symbol}, 0)^n × ks × Ls"),
        numbers: format!("max({cosine}, 0)^{shininess} × {colors}{cut_off}"),
    }
}

/// The specular term of the Cook-Torrance model.
fn microfacet_term(facets: &Microfacets, surface: &Surface, light: &Light) -> Expression {
    let distribution = format_number(facets.distribution);
    let masking = format_number(facets.masking);
    let fresnel = format_color(facets.fresnel);
    let n_dot_v = format_number(surface.normal.dot(surface.toward_viewer));
    Expression {
        formula: "π D G F / (4 N·V) × Ls".into(),
        numbers: format!(
            "π × {distribution} × {masking} × {fresnel} / (4 × {n_dot_v}) × {}",
            format_color(light.specular)
        ),
    }
}

/// The factors α, D, G and F of the Cook-Torrance model.
fn microfacet_steps(facets: &Microfacets, surface: &Surface, l: Vec3) -> Vec<Step> {
    let n = surface.normal;
    let v = surface.toward_viewer;
    let h = halfway(l, v);
    let ks = format_color(surface.material.specular);

    let distribution = format!("{}, N·H = {}", format_number(facets.distribution), format_precise_number(n.dot(h)));
    let masking = format!(
        "G1({}) × G1({}) = {}",
        format_number(n.dot(l)),
        format_number(n.dot(v)),
        format_number(facets.masking)
    );
    let fresnel = format!("{ks} + (1 − {ks}) × (1 − {})^5", format_number(v.dot(h)));
    vec![
        Step::calculation("α", "roughness²", format_precise_number(facets.alpha)),
        Step::calculation("D", "α² / (π ((N·H)² (α² − 1) + 1)²)", distribution),
        Step::calculation("G", "G1(N·L) × G1(N·V)", masking),
        Step::color_calculation("F", "ks + (1 − ks) (1 − V·H)^5", fresnel, facets.fresnel),
    ]
}

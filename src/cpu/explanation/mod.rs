//! A probe as the textbook's formulas with the numbers put in, for the panel and the command line alike.

mod topics;

use bevy::math::{Mat4, Vec3};

use super::probe::{PlanarShadow, Probe, ProbedLight, ProbedShadow, ProbedSurface};
use super::shading_log::LitPoint;
use crate::base::{Choice, Message, limits, msg, tr};
use crate::optics::lighting::{Shading, Terms, highlight_cosine, saturate, spot_edge};
use crate::optics::{decoded, encoded, from_bytes};
use crate::scene::View;

pub struct Chapter {
    pub title: String,
    pub steps: Vec<Step>,
    /// Detail that starts folded away.
    pub minor: bool,
}

#[derive(Default)]
pub struct Step {
    pub label: String,
    /// In symbols.
    pub formula: String,
    /// With the numbers put in; lines of their own.
    pub numbers: Vec<String>,
    pub swatch: Option<Vec3>,
    pub matrix: Option<Mat4>,
}

pub fn number(value: f32) -> String {
    let text = format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn tuple(values: &[f32]) -> String {
    format!("({})", values.iter().copied().map(number).collect::<Vec<_>>().join(", "))
}

/// A grey is one number.
fn color(value: Vec3) -> String {
    if value == Vec3::splat(value.x) { number(value.x) } else { tuple(value.as_ref()) }
}

fn fact(label: impl ToString, value: impl Into<String>) -> Step {
    Step { label: label.to_string(), formula: value.into(), ..Step::default() }
}

fn vector(label: &str, value: Vec3) -> Step {
    fact(label, tuple(value.as_ref()))
}

fn sample(label: String, value: Vec3) -> Step {
    Step { swatch: Some(value), ..fact(label, color(value)) }
}

fn derived(label: String, formula: impl Into<String>, numbers: String, result: Vec3) -> Step {
    Step {
        numbers: vec![format!("= {numbers}"), format!("= {}", color(result))],
        swatch: Some(result),
        ..fact(label, formula)
    }
}

/// `path_color` is the sum as the renderer made it, which may have been clamped at each surface on the way.
fn bounce_steps(surface: &ProbedSurface, own: Vec3, path_color: Vec3) -> Vec<Step> {
    /// The three decimals that are shown.
    const SHOWN_PRECISION: f32 = 1e-3;
    const MOST_SHOWN: usize = 24;
    let steps = surface.bounces.iter().take(MOST_SHOWN).map(|bounce| {
        let label =
            format!("{} {}", bounce.depth, tr(if bounce.is_mirrored { "probe-mirrored" } else { "probe-refracted" }));
        let met = bounce.hit.as_ref().map_or_else(|| tr("render-background"), |hit| hit.object.clone());
        derived(label, met, format!("{} × {}", color(bounce.weight), color(bounce.color)), bounce.weight * bounce.color)
    });
    let added: Vec3 = surface.bounces.iter().map(|bounce| bounce.weight * bounce.color).sum();
    let sum =
        derived(tr("probe-sum"), "colour + Σ weight × seen", format!("{} + {}", color(own), color(added)), own + added);
    let is_clamped = !path_color.abs_diff_eq(own + added, SHOWN_PRECISION * path_color.max_element().max(1.0));
    steps.chain([sum]).chain(is_clamped.then(|| sample(tr("probe-clamped"), path_color))).collect()
}

impl Probe {
    pub fn headline(&self) -> Message {
        let [red, green, blue] = self.color;
        let color = format!("({red}, {green}, {blue})");
        if self.is_hidden {
            return msg!("probe-hidden", color = color);
        }
        msg!("probe-headline", x = self.pixel.x, y = self.pixel.y, color = color)
    }

    /// Remarks that qualify the whole explanation.
    pub fn notes(&self) -> Vec<String> {
        let mistakes: Vec<&str> = self.mistakes.iter().map(|mistake| mistake.name()).collect();
        [
            self.surface.is_none().then(|| tr("probe-background")),
            self.own_shader.then(|| tr("built-in-model")),
            self.on_edge.then(|| tr("probe-on-edge")),
            self.surface
                .as_ref()
                .filter(|surface| surface.has_rays_left_out)
                .map(|_| msg!("probe-rays-left-out", limit = limits::RAYS_PER_SAMPLE).to_string()),
            self.surface
                .as_ref()
                .filter(|it| it.log.texels.normal.is_some() && self.model.shading != Shading::PerPixel)
                .map(|_| tr("probe-bump-unused")),
            (!mistakes.is_empty()).then(|| msg!("probe-mistakes", names = mistakes.join(", ")).to_string()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    pub fn chapters(&self) -> Vec<Chapter> {
        let Some(surface) = &self.surface else { return Vec::new() };
        let chapter = |title: String, steps: Vec<Step>, minor: bool| Chapter { title, steps, minor };
        let mut chapters = vec![chapter(surface.object.clone(), self.surface_steps(surface), false)];
        if self.view == View::Normals {
            chapters.push(chapter(self.view.label(), vec![topics::normals_view_step(&surface.log)], false));
            chapters.push(self.final_chapter());
            return chapters;
        }
        let gouraud = self.model.shading == Shading::Gouraud;
        for (corner, point) in surface.log.points.iter().enumerate() {
            for (light, terms) in surface.lights.iter().zip(&point.terms) {
                let name = &light.name;
                let title = if gouraud {
                    msg!("probe-light-at", name = name, index = corner + 1)
                } else {
                    msg!("probe-light", name = name)
                };
                chapters.push(chapter(title.to_string(), self.light_steps(light, terms, point, surface), gouraud));
            }
        }
        if gouraud && !surface.log.points.is_empty() {
            let vertices = surface.log.points.iter().zip(1..).map(|(point, index)| Step {
                numbers: vec![
                    format!("{} = {}", tr("probe-primary"), color(point.primary)),
                    format!("{} = {}", tr("probe-highlight"), color(point.highlight)),
                ],
                swatch: Some(saturate(point.primary + point.highlight)),
                ..fact(
                    msg!("probe-vertex", index = index),
                    msg!("probe-weight", weight = number(point.weight)).to_string(),
                )
            });
            chapters.insert(1, chapter(tr("probe-vertices"), vertices.collect(), false));
        }
        if let Some((bump, texel)) = surface.log.bump.zip(surface.log.texels.normal) {
            chapters.insert(1, chapter(tr("material-normal_map"), topics::bump_steps(&bump, texel), false));
        }
        for (index, reading) in surface.map_readings.iter().enumerate() {
            let title = msg!("probe-map", light = surface.lights[reading.light].name).to_string();
            chapters.insert(1 + index, chapter(title, topics::map_steps(reading, &self.shadow_settings.maps), false));
        }
        chapters.push(chapter(tr("probe-sum"), self.sum_steps(surface), false));
        if self.view == View::Wireframe {
            chapters.push(chapter(self.view.label(), topics::wireframe_view_steps(&surface.log), false));
        }
        let mut before = surface.log.color;
        for shadow in &surface.shadows {
            let title = msg!("probe-shadow", caster = shadow.caster, light = surface.lights[shadow.light].name);
            chapters.push(chapter(title.to_string(), self.shadow_steps(shadow, surface, &mut before), false));
        }
        if !surface.bounces.is_empty() {
            chapters.push(chapter(tr("probe-bounces"), bounce_steps(surface, before, self.path_color), false));
        }
        chapters.push(self.final_chapter());
        chapters
    }

    fn final_chapter(&self) -> Chapter {
        let [red, green, blue] = self.color;
        let stored =
            Step { swatch: Some(from_bytes(self.color)), ..fact("× 255", format!("({red}, {green}, {blue})")) };
        let encoding = self.model.linear.then(|| {
            derived(
                tr("probe-encoded"),
                "sRGB(colour)",
                format!("sRGB({})", color(self.path_color)),
                encoded(self.path_color),
            )
        });
        Chapter { title: tr("probe-final"), steps: encoding.into_iter().chain([stored]).collect(), minor: false }
    }

    fn surface_steps(&self, surface: &ProbedSurface) -> Vec<Step> {
        let mut steps = vec![vector(&tr("probe-point"), surface.point), vector("N", surface.n), vector("V", surface.v)];
        if !surface.log.texels.is_empty() {
            steps.push(fact("uv", tuple(surface.uv.as_ref())));
        }
        let maps = ["probe-texel", "material-specular_map", "material-emission_map"].into_iter().zip([
            surface.log.texels.texture,
            surface.log.texels.specular,
            surface.log.texels.emission,
            surface.log.texels.normal,
        ]);
        steps.extend(maps.filter_map(|(key, texel)| Some(sample(tr(key), texel?))));
        let colors = [surface.log.texels.texture, surface.log.texels.emission]
            .into_iter()
            .flatten()
            .filter(|_| self.model.linear);
        steps
            .extend(colors.map(|it| {
                derived(tr("probe-decoded"), "linear(texel)", format!("linear({})", color(it)), decoded(it))
            }));
        if let (Some(share), Some(point)) = (surface.log.diffuse_texel_share, surface.log.points.first()) {
            let formula = format!("{} × texel + {} × kd", number(share), number(1.0 - share));
            let mixed = point.surface.material.diffuse;
            steps.push(Step {
                numbers: vec![format!("= {}", color(mixed))],
                swatch: Some(mixed),
                ..fact("kd", formula)
            });
        }
        if let Some(light) = surface.lights.first().filter(|_| self.model.shading == Shading::Gouraud) {
            steps.extend([vector("L", light.l), vector("R", light.r), vector("H", light.h)]);
        }
        steps
    }

    fn light_steps(&self, probed: &ProbedLight, terms: &Terms, point: &LitPoint, surface: &ProbedSurface) -> Vec<Step> {
        let (light, material) = (&probed.light, &point.surface.material);
        let (n, l, v) = (point.surface.normal, terms.l, point.surface.toward_viewer);
        let mut steps = vec![vector("L", l)];
        if self.model.shading != Shading::Gouraud {
            steps.extend([vector("R", probed.r), vector("H", probed.h)]);
        }
        let (mut factors, mut values) = (String::new(), String::new());
        if light.kind.has_position() {
            let [constant, linear, quadratic] = light.attenuation.to_array().map(number);
            let d = number(light.position.distance(point.surface.position));
            let numbers =
                format!("= 1 / ({constant} + {linear} × {d} + {quadratic} × {d}²) = {}", number(terms.attenuation));
            steps.push(Step {
                numbers: vec![numbers],
                ..fact(
                    tr("light-attenuation"),
                    format!("att = 1 / (k0 + k1 d + k2 d²){}", if light.cap_attenuation { ", ≤ 1" } else { "" }),
                )
            });
            (factors, values) = ("att × ".to_owned(), format!("{} × ", number(terms.attenuation)));
        }
        if light.is_limited_to_cone() {
            let cosine = number(-l.dot(light.direction.normalize_or_zero()));
            let is_soft = light.spot_penumbra > 0.0;
            let edge = if is_soft { format!(" × {}", number(spot_edge(light, l))) } else { String::new() };
            let numbers = match light.reaches(l) {
                true => format!("= {cosine}^{}{edge} = {}", number(light.spot_exponent), number(terms.spot)),
                false => format!("= 0 ({cosine} < cos {}°)", number(light.spot_cutoff)),
            };
            steps.push(Step {
                numbers: vec![numbers],
                ..fact(tr("choice-spot"), if is_soft { "spot = (−L·D)^e × (1 − 3s² + 2s³)" } else { "spot = (−L·D)^e" })
            });
            factors += "spot × ";
            values += &format!("{} × ", number(terms.spot));
        }
        let facets = (self.model.specular.uses_microfacets()).then(|| topics::microfacet_steps(&point.surface, l));
        let facets = facets.map(|(factors, numbers)| {
            steps.extend(factors);
            numbers
        });
        let mut term = |key: &str, formula: String, numbers: String, result: Vec3| {
            steps.push(derived(tr(key), format!("{factors}{formula}"), format!("{values}{numbers}"), result));
        };
        let product = |k: Vec3, light: Vec3| format!("{} × {}", color(k), color(light));
        let slot = surface.lights.iter().position(|other| std::ptr::eq(other, probed));
        let hidden = surface.shadows.iter().any(|shadow| Some(shadow.light) == slot && shadow.planar.is_none());
        let reading = surface.map_readings.iter().find(|reading| Some(reading.light) == slot);
        let visibility = reading.map_or(f32::from(!hidden), |reading| reading.visibility);
        let visible = if visibility < 1.0 {
            format!(" × {} ({})", number(visibility), tr("probe-blocked"))
        } else {
            String::new()
        };
        let facing = number(n.dot(l));
        let cosine = if self.model.specular.raises_half_vector_cosine() { "N·H" } else { "R·V" };
        let gate = if n.dot(l) <= 0.0 && !self.model.backlit_highlights { " × 0 (N·L ≤ 0)" } else { "" };
        let power =
            format!("max({}, 0)^{}", number(highlight_cosine(n, l, v, &self.model)), number(material.shininess));
        term("material-ambient", "ka × La".into(), product(material.ambient, light.ambient), terms.ambient);
        let numbers = format!("max({facing}, 0) × {}{visible}", product(material.diffuse, light.diffuse));
        term("material-diffuse", "max(N·L, 0) × kd × Ld".into(), numbers, terms.diffuse);
        let (formula, numbers) = match facets {
            Some(numbers) => ("π D G F / (4 N·V) × Ls".into(), format!("{numbers} × {}", color(light.specular))),
            None => (
                format!("max({cosine}, 0)^n × ks × Ls"),
                format!("{power} × {}{gate}", product(material.specular, light.specular)),
            ),
        };
        term("material-specular", formula, numbers + &visible, terms.specular);
        steps
    }

    fn sum_steps(&self, surface: &ProbedSurface) -> Vec<Step> {
        let log = &surface.log;
        let [texel, specular_texel, emission_texel, _] =
            [log.texels.texture, log.texels.specular, log.texels.emission, log.texels.normal];
        let [texel, emission_texel] =
            [texel, emission_texel].map(|map| map.map(|it| if self.model.linear { decoded(it) } else { it }));
        let texel = texel.filter(|_| log.diffuse_texel_share.is_none());
        let (primary, highlight, texel) = (color(log.primary), color(log.highlight), color(texel.unwrap_or(Vec3::ONE)));
        let Some(first) = log.points.first() else {
            return vec![derived(tr("probe-unlit"), "kd × texel", format!("{primary} × {texel}"), log.lit_color)];
        };
        let sum = |parts: &mut dyn Iterator<Item = String>| {
            parts.reduce(|sum, part| format!("{sum} + {part}")).unwrap_or("0".into())
        };
        let mapped =
            |term: String, map: Option<Vec3>| map.map_or(term.clone(), |map| format!("{term} × {}", color(map)));
        let material = &first.surface.material;
        let emission = mapped(color(material.emission), emission_texel);
        let mut steps = if self.model.shading == Shading::Gouraud {
            let weighted = |part: fn(&LitPoint) -> Vec3| {
                sum(&mut log.points.iter().map(|point| format!("{} × {}", number(point.weight), color(part(point)))))
            };
            let primaries =
                weighted(|point| point.primary) + &emission_texel.map_or(String::new(), |_| format!(" + {emission}"));
            let highlights = mapped(format!("[{}]", weighted(|point| point.highlight)), specular_texel);
            vec![
                derived(tr("probe-primary"), "Σ w × primary", primaries, log.primary),
                derived(tr("probe-highlight"), "Σ w × highlight", highlights, log.highlight),
            ]
        } else {
            let global = format!("{} × {}", color(material.ambient), color(self.model.ambient));
            let lights = first.terms.iter().flat_map(|terms| [terms.ambient, terms.diffuse]).map(color);
            let primaries = sum(&mut [emission, global].into_iter().chain(lights));
            let highlights = mapped(
                format!("[{}]", sum(&mut first.terms.iter().map(|terms| color(terms.specular)))),
                specular_texel,
            );
            vec![
                derived(tr("probe-primary"), "ke + ka × Ga + Σ (ambient + diffuse)", primaries, log.primary),
                derived(tr("probe-highlight"), "Σ specular", highlights, log.highlight),
            ]
        };
        let (formula, numbers) = match self.model.separate_specular {
            true if !self.clamps => ("primary × texel + highlight", format!("{primary} × {texel} + {highlight}")),
            false if !self.clamps => ("(primary + highlight) × texel", format!("({primary} + {highlight}) × {texel}")),
            true => (
                "clamp(clamp(primary) × texel + clamp(highlight))",
                format!("clamp({} × {texel} + {})", color(saturate(log.primary)), color(saturate(log.highlight))),
            ),
            false => ("clamp(primary + highlight) × texel", format!("clamp({primary} + {highlight}) × {texel}")),
        };
        steps.push(derived(
            tr(if self.clamps { "probe-clamped" } else { "probe-sum" }),
            formula,
            numbers,
            log.lit_color,
        ));
        steps
    }

    fn shadow_steps(&self, shadow: &ProbedShadow, surface: &ProbedSurface, before: &mut Vec3) -> Vec<Step> {
        let mut steps = vec![vector(&tr("probe-blocked-at"), shadow.point)];
        if let Some(PlanarShadow { plane, matrix, blended_color: after }) = shadow.planar {
            let (opacity, tint) = (number(self.shadow_settings.opacity), color(self.shadow_settings.color));
            let numbers = format!("(1 − {opacity}) × {} + {opacity} × {tint}", color(std::mem::replace(before, after)));
            steps.extend([
                fact(tr("probe-plane"), format!("N = {}", tuple(plane.as_ref()))),
                fact(
                    tr("tab-light"),
                    format!("L = {}", tuple(surface.lights[shadow.light].light.homogeneous().as_ref())),
                ),
                Step { matrix: Some(matrix), ..fact(tr("probe-matrix"), "M = (N·L) I − L N^T") },
                derived(tr("probe-blend"), "(1 − a) × colour + a × shadow", numbers, after),
            ]);
        }
        steps
    }
}

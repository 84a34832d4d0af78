//! The short form of a probe: "ambient + diffuse + specular = pixel", and the formula behind each of those terms.

use bevy::math::Vec3;

use super::light::light_steps;
use super::step::{Step, format_color, format_number, format_product};
use super::sums::{ambient_at, ambient_step, as_used, multiplying_texel, sum};
use crate::base::{msg, tr};
use crate::cpu::probe::{Probe, ProbedSurface};
use crate::cpu::shading_log::LitPoint;
use crate::optics::from_bytes;
use crate::scene::View;
use crate::scene::step::ProbedPart;

/// A sum counts as the pixel if it is within this of it. Rounding to a byte loses up to one level.
const ROUNDING_ERROR: f32 = 1.01 / 255.0;
/// A point is in a highlight if its specular term is at least this, which is plain to see.
const MIN_HIGHLIGHT: f32 = 0.2;

/// One term of the lighting equation, summed over all the lights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Emission,
    Ambient,
    Diffuse,
    Specular,
}

impl Term {
    pub fn label(self) -> String {
        match self {
            Self::Emission => tr("material-emission"),
            Self::Ambient => tr("material-ambient"),
            Self::Diffuse => tr("material-diffuse"),
            Self::Specular => tr("material-specular"),
        }
    }
}

/// What each term adds to a pixel, with the textures applied.
pub struct TermSum {
    /// The emission is listed only if it is not black.
    pub terms: Vec<(Term, Vec3)>,
    pub total: Vec3,
    /// The pixel's colour, if that is not `total`.
    pub other_pixel: Option<Vec3>,
    /// The locale keys of what then came between the total and the pixel, such as clamping or a planar shadow.
    pub later_stages: Vec<&'static str>,
}

impl Probe {
    /// Returns None for the background, for an unlit surface, and in the view of the normals.
    pub fn term_sum(&self) -> Option<TermSum> {
        let surface = self.surface.as_ref()?;
        if surface.log.points.is_empty() || self.view == View::Normals {
            return None;
        }
        let all_terms = [Term::Emission, Term::Ambient, Term::Diffuse, Term::Specular];
        let mut terms = Vec::from(all_terms.map(|term| (term, self.textured_term(surface, term))));
        terms.retain(|(term, color)| *term != Term::Emission || *color != Vec3::ZERO);

        let total: Vec3 = terms.iter().map(|(_, color)| *color).sum();
        let pixel = from_bytes(self.color);
        if total.abs_diff_eq(pixel, ROUNDING_ERROR) {
            return Some(TermSum { terms, total, other_pixel: None, later_stages: Vec::new() });
        }
        Some(TermSum { terms, total, other_pixel: Some(pixel), later_stages: self.later_stages(surface, total) })
    }

    /// Whether the probe is on such a part of its object.
    pub fn is_on(&self, part: ProbedPart) -> bool {
        let Some(surface) = &self.surface else { return false };
        match part {
            ProbedPart::Any => true,
            ProbedPart::Highlight => self.textured_term(surface, Term::Specular).max_element() >= MIN_HIGHLIGHT,
            ProbedPart::DarkSide => surface.lights.iter().all(|light| surface.n.dot(light.l) <= 0.0),
            ProbedPart::Shadow => !surface.shadows.is_empty(),
        }
    }

    /// How a term is worked out: for the shown light, then for all the lights and vertices, and last with the textures.
    pub fn term_steps(&self, term: Term) -> Vec<Step> {
        let Some(surface) = &self.surface else { return Vec::new() };
        let points = &surface.log.points;
        // Under Gouraud shading, the vertex that counts most stands for all three.
        let heaviest = points.iter().enumerate().max_by(|(_, one), (_, other)| one.weight.total_cmp(&other.weight));
        let Some((corner, point)) = heaviest else { return Vec::new() };

        let mut steps = self.steps_at_point(surface, point, term);
        let untextured = surface.log.weighted_sum(|point| self.term_at(point, term));
        if points.len() > 1 {
            if let Some(last) = steps.last_mut() {
                last.label = msg!("probe-vertex", index = corner + 1).to_string();
            }
            let weighted = |point: &LitPoint| {
                format!("{} × {}", format_number(point.weight), format_color(self.term_at(point, term)))
            };
            let numbers = sum(points.iter().map(weighted));
            steps.push(Step::color_calculation(tr("probe-blend"), "Σ w × vertex", numbers, untextured));
        }
        let texel = self.texel_for(surface, term);
        if texel != Vec3::ONE {
            let numbers = format_product(untextured, texel);
            steps.push(Step::color_calculation(tr("probe-textured"), "term × texel", numbers, untextured * texel));
        }
        steps
    }

    fn steps_at_point(&self, surface: &ProbedSurface, point: &LitPoint, term: Term) -> Vec<Step> {
        let result = self.term_at(point, term);
        match term {
            Term::Emission => {
                return vec![Step::calculation(term.label(), "ke", format_color(result)).with_swatch(result)];
            }
            Term::Ambient => return vec![ambient_step(point, &self.model)],
            Term::Diffuse | Term::Specular => {}
        }
        let Some(light) = surface.light() else { return vec![Step::fact(term.label(), tr("light-none"))] };
        let of_light = light_steps(surface, point, surface.shown_light, &self.model);
        let step = if term == Term::Diffuse { of_light.diffuse } else { of_light.specular };
        if point.terms.len() == 1 {
            return vec![step];
        }
        let of_each =
            point.terms.iter().map(|terms| if term == Term::Diffuse { terms.diffuse } else { terms.specular });
        let all_lights = Step::color_calculation(tr("probe-all-lights"), "Σ", sum(of_each.map(format_color)), result);
        vec![Step { label: light.name.clone(), ..step }, all_lights]
    }

    /// A term at one lit point, before any texture.
    fn term_at(&self, point: &LitPoint, term: Term) -> Vec3 {
        match term {
            Term::Emission => point.surface.material.emission,
            Term::Ambient => ambient_at(point, &self.model),
            Term::Diffuse => point.terms.iter().map(|terms| terms.diffuse).sum(),
            Term::Specular => point.terms.iter().map(|terms| terms.specular).sum(),
        }
    }

    fn textured_term(&self, surface: &ProbedSurface, term: Term) -> Vec3 {
        surface.log.weighted_sum(|point| self.term_at(point, term)) * self.texel_for(surface, term)
    }

    /// The product of all the texels that multiply a term.
    fn texel_for(&self, surface: &ProbedSurface, term: Term) -> Vec3 {
        let texels = &surface.log.texels;
        let texture = multiplying_texel(&surface.log, &self.model);
        match term {
            Term::Emission => texture * texels.emission.map_or(Vec3::ONE, |texel| as_used(texel, &self.model)),
            Term::Ambient | Term::Diffuse => texture,
            Term::Specular if self.model.separate_specular => texels.specular.unwrap_or(Vec3::ONE),
            Term::Specular => texture * texels.specular.unwrap_or(Vec3::ONE),
        }
    }

    /// The locale keys of everything that changed the colour after its terms were added up, in that order.
    fn later_stages(&self, surface: &ProbedSurface, total: Vec3) -> Vec<&'static str> {
        let is_outside = |color: Vec3| color.max_element() > 1.0 || color.min_element() < 0.0;
        let is_clamped_at = |point: &LitPoint| {
            let primary: Vec3 =
                [Term::Emission, Term::Ambient, Term::Diffuse].map(|term| self.term_at(point, term)).iter().sum();
            let highlight = self.term_at(point, Term::Specular);
            let is_sum_clamped = !self.model.separate_specular && is_outside(primary + highlight);
            is_outside(primary) || is_outside(highlight) || is_sum_clamped
        };
        let stages = [
            ("stage-mistakes", !self.mistakes.is_empty()),
            ("stage-clamping", is_outside(total)),
            // The sum on show is in range, so say where the clamping was: before a texture, or at a vertex.
            ("stage-early-clamping", !is_outside(total) && surface.log.points.iter().any(is_clamped_at)),
            ("stage-wireframe", self.view == View::Wireframe),
            ("stage-shadow", surface.shadows.iter().any(|shadow| shadow.planar.is_some())),
            ("stage-bounces", !surface.bounces.is_empty()),
            ("stage-encoding", self.model.linear),
            ("stage-antialiasing", self.on_edge),
        ];
        stages.into_iter().filter(|(_, applies)| *applies).map(|(key, _)| key).collect()
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::UVec2;
    use proptest::prelude::*;

    use super::*;
    use crate::cpu::Tracer;
    use crate::testing::{FULL, any_scene, assemble, built_in, parse, seeded};

    #[test]
    fn the_ambient_term_includes_the_global_ambient_light() {
        let resolved = built_in("lesson-terms").resolved();
        let probe = Tracer::new(&resolved, 0.0, FULL).probe(UVec2::new(135, 300));
        let sum = probe.term_sum().unwrap();
        assert_eq!(sum.terms[0].0, Term::Ambient);
        assert!(sum.terms[0].1.abs_diff_eq(Vec3::new(0.75, 0.22, 0.15) * 0.35, 1e-6));
        assert_eq!(sum.other_pixel, None);

        let steps = probe.chapters().into_iter().flat_map(|chapter| chapter.steps);
        let ambient_steps: Vec<_> =
            steps.filter(|step| step.label.contains("mbient")).map(|step| step.swatch).collect();
        assert_eq!(ambient_steps, [Some(sum.terms[0].1)]);
    }

    #[test]
    fn clamping_that_the_sum_does_not_show_is_named_as_earlier() {
        let resolved = built_in("globe-room").resolved();
        let tracer = Tracer::new(&resolved, 0.0, UVec2::new(48, 36));
        let sums = (0..48 * 36).filter_map(|index| tracer.probe(UVec2::new(index % 48, index / 48)).term_sum());
        let mut clamped_early = 0;
        for sum in sums {
            assert!(!sum.later_stages.contains(&"stage-clamping") || sum.total.max_element() > 1.0);
            clamped_early += usize::from(sum.later_stages.contains(&"stage-early-clamping"));
        }
        assert!(clamped_early > 0);
    }

    #[test]
    fn the_strongest_light_is_shown_first() {
        let light = |strength| format!("[[light]]\nposition = [0, 2, 9]\ndiffuse = {strength}\n");
        let text = [0.1, 0.5, 0.5].map(light).concat() + "[[object]]\nshape = 'sphere'\nposition = [0, 2, 0]";
        let probe = Tracer::new(&assemble(parse(&text), &[]), 0.0, FULL).probe(FULL / 2);
        assert_eq!(probe.surface.unwrap().shown_light, 1);
    }

    proptest! {
        #![proptest_config(seeded(24))]
        #[test]
        fn the_terms_add_up_to_the_pixel_or_a_reason_is_given(scene in any_scene()) {
            let resolved = assemble(scene, &[]);
            let tracer = Tracer::new(&resolved, 0.0, UVec2::new(12, 9));
            for index in 0..12 * 9 {
                let probe = tracer.probe(UVec2::new(index % 12, index / 12));
                let Some(sum) = probe.term_sum() else { continue };
                prop_assert_eq!(sum.other_pixel.is_some(), !sum.later_stages.is_empty());
                for (term, color) in sum.terms {
                    let result = probe.term_steps(term).last().unwrap().swatch.unwrap();
                    prop_assert!(result.abs_diff_eq(color, 1e-5), "{:?}", term);
                }
            }
        }
    }
}

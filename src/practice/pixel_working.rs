//! Words a question about a pixel: its given numbers, its formulas, and the steps of its solution.

use bevy::math::Vec3;

use super::PixelQuestion;
use super::pixel::{LEVEL_WITH_ATTENUATION, LEVEL_WITH_HIGHLIGHT, LEVEL_WITH_POSITIONS};
use crate::base::{msg, tr};
use crate::cpu::explanation::{Step, Term, format_color, format_number, format_tuple};
use crate::optics::lighting::Specular;

impl PixelQuestion {
    /// The highlight that the question uses, if it has one.
    pub fn highlight(&self) -> Option<Specular> {
        (self.level >= LEVEL_WITH_HIGHLIGHT).then_some(self.probe.model.specular)
    }

    /// The vectors that the question uses.
    pub fn vector_symbols(&self) -> &'static [&'static str] {
        match self.highlight() {
            None => &["N", "L"],
            Some(Specular::Phong) => &["N", "L", "V", "R"],
            Some(_) => &["N", "L", "V", "H"],
        }
    }

    /// The numbers that the player is given. Each row has a heading, and then equations such as `kd = 0.4`.
    pub fn givens(&self) -> Vec<(String, Vec<String>)> {
        let (Some(surface), Some(material)) = (&self.probe.surface, self.probe.material()) else { return Vec::new() };
        let Some(probed_light) = surface.light() else { return Vec::new() };
        let light = probed_light.light;
        let vector = |symbol: &str, value: Vec3| format!("{symbol} = {}", format_tuple(value.as_ref()));
        let color = |symbol: &str, value: Vec3| format!("{symbol} = {}", format_color(value));

        let mut of_place = vec![vector("N", surface.n)];
        let mut of_material = vec![color("ka", material.ambient), color("kd", material.diffuse)];
        let mut of_light = vec![color("Ga", self.probe.model.ambient), color("Ld", light.diffuse)];
        if self.level >= LEVEL_WITH_POSITIONS {
            of_place.extend([vector("P", surface.point), vector("Q", light.position), vector("E", self.eye)]);
        } else {
            of_place.push(vector("L", probed_light.l));
            of_place.extend(self.highlight().map(|_| vector("V", surface.v)));
        }
        if self.highlight().is_some() {
            of_material.extend([color("ks", material.specular), format!("n = {}", format_number(material.shininess))]);
            of_light.push(color("Ls", light.specular));
        }
        if self.level >= LEVEL_WITH_ATTENUATION {
            of_light.extend((0..3).map(|index| format!("k{index} = {}", format_number(light.attenuation[index]))));
        }
        vec![(tr("practice-geometry"), of_place), (tr("tab-material"), of_material), (tr("tab-light"), of_light)]
    }

    /// Says what those symbols stand for that textbooks do not agree on.
    pub fn legend(&self) -> String {
        if self.level >= LEVEL_WITH_POSITIONS { tr("practice-positions") } else { tr("practice-symbols") }
    }

    /// The formulas that lead to the answer, without their numbers.
    pub fn formulas(&self) -> Vec<String> {
        let cosine = if self.probe.model.specular == Specular::Phong { "R·V" } else { "N·H" };
        let mut lit = "kd Ld max(N·L, 0)".to_owned();
        if self.highlight().is_some() {
            lit += &format!(" + ks Ls max({cosine}, 0)^n");
        }
        if self.level >= LEVEL_WITH_ATTENUATION {
            lit = format!("att ({lit})");
        }
        let mut formulas = vec![format!("ka Ga + {lit}")];
        formulas.extend(self.vector_steps().into_iter().map(|step| format!("{} = {}", step.label, step.formula)));
        formulas
    }

    /// The whole working: the vectors, each term, and the sum.
    pub fn steps(&self) -> Vec<Step> {
        let mut terms = vec![Term::Ambient, Term::Diffuse];
        terms.extend(self.highlight().map(|_| Term::Specular));
        let term_steps: Vec<Step> = terms.into_iter().flat_map(|term| self.probe.term_steps(term)).collect();

        let summands: Vec<String> = term_steps.iter().filter_map(|step| step.swatch.map(format_color)).collect();
        let total = Step::color_calculation(tr("probe-pixel"), "min(Σ, 1)", summands.join(" + "), self.color);
        self.vector_steps().into_iter().chain(term_steps).chain([total]).collect()
    }

    /// The steps that find whatever the equation needs and the question does not give.
    fn vector_steps(&self) -> Vec<Step> {
        let Some(surface) = &self.probe.surface else { return Vec::new() };
        let Some(light) = surface.light() else { return Vec::new() };
        let tuple = |vector: Vec3| format_tuple(vector.as_ref());
        let normalizing = |symbol: &str, formula: &str, vector: Vec3| {
            let numbers =
                format!("{} / {} = {}", tuple(vector), format_number(vector.length()), tuple(vector.normalize()));
            Step::calculation(symbol, formula, numbers)
        };

        let mut steps = Vec::new();
        let to_light = light.light.position - surface.point;
        if self.level >= LEVEL_WITH_POSITIONS {
            steps.push(normalizing("L", "(Q − P) / |Q − P|", to_light));
            steps.push(normalizing("V", "(E − P) / |E − P|", self.eye - surface.point));
        }
        if self.level >= LEVEL_WITH_ATTENUATION {
            let distance = to_light.length();
            let divisor = light.light.attenuation.dot(Vec3::new(1.0, distance, distance * distance));
            let numbers = format!("1 / {}, d = |Q − P| = {}", format_number(divisor), format_number(distance));
            steps.push(Step::calculation("att", "1 / (k0 + k1 d + k2 d^2)", numbers));
        }
        match self.highlight() {
            Some(Specular::Phong) => {
                let numbers = format!("2 × {} × N − L = {}", format_number(surface.n.dot(light.l)), tuple(light.r));
                steps.push(Step::calculation("R", "2 (N·L) N − L", numbers));
            }
            Some(_) => steps.push(normalizing("H", "(L + V) / |L + V|", light.l + surface.v)),
            None => {}
        }
        steps
    }

    /// The question, in the user's language.
    pub fn wording(&self) -> String {
        let question = if self.channel_count() == 1 { tr("practice-pixel-grey") } else { tr("practice-pixel-color") };
        match self.highlight() {
            Some(Specular::Phong) => msg!("practice-pixel-phong", question = question).to_string(),
            Some(_) => msg!("practice-pixel-blinn", question = question).to_string(),
            None => question,
        }
    }
}

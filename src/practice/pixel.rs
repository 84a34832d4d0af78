//! Rounds in which the player works out one pixel by hand. The answer and its steps come from the renderer's own probe.
//!
//! | From level | The round adds |
//! | --- | --- |
//! | 1 | Ambient and diffuse light on a grey surface, with N and L given |
//! | 2 | Phong's or Blinn's highlight |
//! | 3 | Colours, and sometimes a light that is behind the surface |
//! | 4 | Positions, from which L and V must be found |
//! | 5 | Attenuation |

use bevy::math::{UVec2, Vec3};

use super::{Dice, Task};
use crate::base::{Result, msg, tr};
use crate::cpu::explanation::{Step, Term, format_color, format_number, format_tuple};
use crate::cpu::{Probe, Tracer};
use crate::optics::lighting::{LightKind, LightModel, Specular, highlight_cosine, saturate};
use crate::scene::{AssetCache, ResolvedScene, Scene};

const LEVEL_WITH_HIGHLIGHT: u32 = 2;
const LEVEL_WITH_COLOR: u32 = 3;
const LEVEL_WITH_POSITIONS: u32 = 4;
const LEVEL_WITH_ATTENUATION: u32 = 5;
/// An answer may be this far off in each channel. That allows for rounding to two decimals along the way.
const TOLERANCE: f32 = 0.02;

/// Unit vectors whose coordinates are short decimals. Each is also used mirrored in x.
const UNIT_VECTORS: [Vec3; 7] = [
    Vec3::new(0.0, 0.0, 1.0),
    Vec3::new(0.0, 0.6, 0.8),
    Vec3::new(0.0, 0.8, 0.6),
    Vec3::new(0.6, 0.0, 0.8),
    Vec3::new(0.8, 0.0, 0.6),
    Vec3::new(0.6, 0.8, 0.0),
    Vec3::new(0.8, 0.6, 0.0),
];
/// The light and the eye are this far from the point, so that their coordinates are whole numbers.
const DISTANCES: [f32; 2] = [5.0, 10.0];
/// The surface faces the eye, and a light that is in front of it, with at least this cosine.
const MIN_FACING_COSINE: f32 = 0.45;
/// N, L and V are different vectors: the cosine between any two is below this.
const MAX_COSINE: f32 = 0.99;
const SHININESSES: [f32; 4] = [2.0, 3.0, 4.0, 5.0];
/// The cosine's power is in this range, so that an answer which forgets the highlight, or the power, is wrong.
const TELLING_POWERS: std::ops::Range<f32> = 0.3..0.8;
/// The light is behind the surface in one round of this many.
const ROUNDS_PER_BACKLIT: usize = 8;
/// The picture shows this many units of height at the point. The sphere's radius is 1.
const VIEW_HEIGHT: f32 = 4.2;

pub struct PixelQuestion {
    /// The probe of the pixel at the picture's centre.
    pub probe: Probe,
    /// The camera's position.
    eye: Vec3,
    level: u32,
    /// The pixel's colour, before it is rounded to bytes.
    pub color: Vec3,
}

/// The unit vectors at the point, and the highlight's exponent.
#[derive(Clone, Copy)]
struct Arrangement {
    n: Vec3,
    l: Vec3,
    v: Vec3,
    shininess: f32,
}

impl Arrangement {
    /// All the arrangements that make a fair question.
    fn all(model: &LightModel, is_backlit: bool) -> Vec<Self> {
        let mirrored = UNIT_VECTORS.iter().filter(|vector| vector.x != 0.0).map(|vector| vector.with_x(-vector.x));
        let vectors: Vec<Vec3> = UNIT_VECTORS.into_iter().chain(mirrored).collect();
        let mut all = Vec::new();
        for &n in &vectors {
            for &l in &vectors {
                for &v in &vectors {
                    all.extend(SHININESSES.map(|shininess| Self { n, l, v, shininess }));
                }
            }
        }
        all.retain(|arrangement| arrangement.is_fair(model, is_backlit));
        all
    }

    fn is_fair(self, model: &LightModel, is_backlit: bool) -> bool {
        let Self { n, l, v, shininess } = self;
        let are_different = n.dot(l).max(n.dot(v)).max(l.dot(v)) < MAX_COSINE;
        let power = highlight_cosine(n, l, v, model).max(0.0).powi(shininess as i32);
        let suits_light =
            if is_backlit { n.dot(l) < 0.0 } else { n.dot(l) > MIN_FACING_COSINE && TELLING_POWERS.contains(&power) };
        are_different && n.dot(v) > MIN_FACING_COSINE && suits_light
    }
}

pub(super) fn deal(scene: &mut Scene, dice: &mut Dice, level: u32) -> Result<Task> {
    scene.lighting.model.specular = dice.pick(&[Specular::Phong, Specular::Blinn]);
    scene.lighting.model.ambient = Vec3::splat(dice.pick(&[0.2, 0.3, 0.4]));
    let is_backlit = level >= LEVEL_WITH_COLOR && dice.once_in(ROUNDS_PER_BACKLIT);
    let Arrangement { n, l, v, shininess } = dice.pick(&Arrangement::all(&scene.lighting.model, is_backlit));
    let point = Vec3::from_array([(); 3].map(|()| dice.pick(&[0.0, 1.0, 2.0])));

    let eye_distance = dice.pick(&DISTANCES);
    scene.camera.position = (point + v * eye_distance).round();
    scene.camera.look_at = point;
    scene.camera.fov = (VIEW_HEIGHT / 2.0 / eye_distance).atan().to_degrees() * 2.0;
    for sphere in &mut scene.objects {
        sphere.position = point - n;
    }
    for material in scene.materials.iter_mut().map(|material| &mut material.optics) {
        let channels = dice.pick_several(&[0.2, 0.3, 0.4, 0.5, 0.6], 3);
        material.diffuse =
            if level >= LEVEL_WITH_COLOR { Vec3::from_slice(&channels) } else { Vec3::splat(channels[0]) };
        material.ambient = Vec3::splat(dice.pick(&[0.2, 0.3, 0.5]));
        material.specular = Vec3::splat(if level >= LEVEL_WITH_HIGHLIGHT { dice.pick(&[0.3, 0.4, 0.5]) } else { 0.0 });
        material.shininess = shininess;
    }
    for light in scene.lights.iter_mut().map(|light| &mut light.optics) {
        let distance = dice.pick(&DISTANCES);
        light.kind = if level >= LEVEL_WITH_POSITIONS { LightKind::Point } else { LightKind::Directional };
        light.position = (point + l * distance).round();
        light.direction = -l;
        light.diffuse = Vec3::splat(dice.pick(&[0.8, 1.0]));
        light.specular = light.diffuse;
        if level >= LEVEL_WITH_ATTENUATION {
            light.attenuation = Vec3::new(0.5, dice.pick(&[0.25, 0.5]) / distance, 0.5 / distance.powi(2));
        }
    }

    let resolved = ResolvedScene::new(scene.clone().into(), &AssetCache::default().loaded_for(scene)?, None);
    // The centre of a picture of one pixel is exactly the point that the camera looks at.
    let probe = Tracer::new(&resolved, 0.0, UVec2::ONE).probe(UVec2::ZERO);
    let color = saturate(probe.path_color);
    Ok(Task::WorkOutPixel(Box::new(PixelQuestion { probe, eye: scene.camera.position, level, color })))
}

impl PixelQuestion {
    /// How many numbers the answer has: one for a grey, and three for a colour.
    pub fn channel_count(&self) -> usize {
        if self.level >= LEVEL_WITH_COLOR { 3 } else { 1 }
    }

    pub(super) fn accepts(&self, channels: &[f32]) -> bool {
        let is_close = |(given, right): (&f32, f32)| (given - right).abs() <= TOLERANCE;
        channels.len() == self.channel_count() && channels.iter().zip(self.color.to_array()).all(is_close)
    }

    /// The highlight that the question uses, if it has one.
    pub fn highlight(&self) -> Option<Specular> {
        (self.level >= LEVEL_WITH_HIGHLIGHT).then_some(self.probe.model.specular)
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

//! Finds the one key of a scene whose value would give a picture.

use std::collections::BTreeMap;

use bevy::math::Vec3;

use super::{Target, samples::Samples, solver::LeastSquares};
use crate::base::Source;
use crate::optics::mistakes::Mistakes;
use crate::scene::schema::KeyValue;
use crate::scene::{Item, Origin, ResolvedScene, Scene, Section};

/// Of each kind, only those most in the fault's way are tried.
const MOST_ITEMS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum KeyEffect {
    /// It changes only the shading, and has this for a large step.
    Shading(f32),
    /// The same, but it acts by its logarithm.
    Exponent,
    /// It moves rays.
    Place(f32),
}

#[derive(Clone)]
pub struct FittableKey {
    /// As `--set` takes it.
    pub path: String,
    pub expected: Vec<f32>,
    /// Its place among the keys. Of two that draw alike, the lower is named.
    pub likelihood: usize,
    sections: Vec<Section>,
    field: &'static str,
    nature: KeyEffect,
}

#[derive(Clone)]
pub struct FittedKey {
    pub key: FittableKey,
    pub found: Vec<f32>,
    pub mistakes: Mistakes,
    pub loss: f32,
    pub off_share: f32,
}

impl FittedKey {
    /// Whether it takes an object out of sight. Any place far enough away would do that, so the number means nothing.
    pub fn hides_object(&self, target: &Target) -> bool {
        /// If less than this share of it is left in the picture, it is missing rather than moved.
        const LEAST_SEEN_SHARE: f32 = 0.1;
        const SAMPLES: usize = 5_000;
        let ([Section::Object(index)], Some(moved)) = (&self.key.sections[..], self.key.applied(target, &self.found))
        else {
            return false;
        };
        let origin = Origin::Object(target.resolved.scene.objects[*index].id());
        let pixels = target.spread_pixels(SAMPLES);
        let seen_in = |resolved: &ResolvedScene| {
            let tracer = target.tracer(resolved);
            let hits = pixels.iter().filter_map(|pixel| tracer.hit(pixel.as_vec2() + 0.5));
            hits.filter(|hit| tracer.origin(hit) == origin).count() as f32
        };
        seen_in(&moved) < LEAST_SEEN_SHARE * seen_in(&target.resolved)
    }

    /// A thing that is moved so little stands in for another program's rounding or shadow bias.
    pub fn is_negligible(&self) -> bool {
        let mut changes = self.found.iter().zip(&self.key.expected).map(|(found, expected)| (found - expected).abs());
        matches!(self.key.nature, KeyEffect::Place(step) if changes.all(|change| change < 0.12 * step))
    }
}

impl FittableKey {
    fn new(scene: &Scene, sections: Vec<Section>, field: &'static str, nature: KeyEffect) -> Option<Self> {
        let number = |datum: &KeyValue| if let KeyValue::Number(number) = datum { Some(*number) } else { None };
        let expected = match scene.values(*sections.first()?).into_iter().find(|(key, _)| *key == field)?.1 {
            KeyValue::List(items) => items.iter().map(number).collect::<Option<_>>()?,
            datum => vec![number(&datum)?],
        };
        let table = if sections.len() > 1 { format!("{}.*", sections[0].key()) } else { scene.named_path(sections[0]) };
        Some(Self { path: format!("{table}.{field}"), expected, likelihood: 0, sections, field, nature })
    }

    pub fn moves_rays(&self) -> bool {
        matches!(self.nature, KeyEffect::Place(_))
    }

    /// None if that value is not allowed.
    pub fn applied(&self, target: &Target, value: &[f32]) -> Option<ResolvedScene> {
        let mut scene = Scene::clone(&target.resolved.scene);
        let datum = if let [one] = value {
            KeyValue::Number(*one)
        } else {
            KeyValue::List(value.iter().copied().map(KeyValue::Number).collect())
        };
        for section in &self.sections {
            scene.table(*section).set(self.field, &datum, &Source::builtin("")).ok()?;
        }
        (!self.moves_rays() || scene.validate().is_ok()).then(|| target.resolve(scene))
    }
}

/// The keys that could be at fault, the likelier first. `bodies` are what is seen where the picture is off.
pub fn keys(resolved: &ResolvedScene, bodies: impl Iterator<Item = usize>) -> Vec<FittableKey> {
    let scene = &*resolved.scene;
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    bodies.for_each(|body| *counts.entry(body).or_default() += 1);
    let mut counts: Vec<(usize, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let object = |&(body, _): &(usize, usize)| match resolved.bodies[body].origin {
        Origin::Object(id) => scene.find(id),
        Origin::Chart { .. } => None,
    };
    let objects: Vec<Section> = counts.iter().filter_map(object).take(4 * MOST_ITEMS).collect();
    let mut materials: Vec<Section> = Vec::new();
    for material in objects.iter().filter_map(|object| scene.material_of(scene.id_of(*object))).map(Section::Material) {
        materials.extend((!materials.contains(&material) && materials.len() < MOST_ITEMS).then_some(material));
    }
    let reach = scene.camera.position.distance(scene.camera.look_at);
    let (color, place) = (KeyEffect::Shading(0.1), KeyEffect::Place(0.04 * reach));
    let terms = [
        ("shininess", KeyEffect::Exponent),
        ("diffuse", color),
        ("specular", color),
        ("ambient", color),
        ("emission", color),
        ("reflection", color),
    ];

    let mut keys = vec![(vec![Section::Lighting], "ambient", color), (vec![Section::Render], "background", color)];
    keys.extend(materials.iter().flat_map(|material| terms.map(|(field, nature)| (vec![*material], field, nature))));
    for &(index, light) in resolved.lights.iter().take(8) {
        let (placed, aimed) = (light.kind.has_position(), light.kind.has_direction());
        let fields = [
            ("diffuse", color, true),
            ("specular", color, true),
            ("ambient", color, true),
            ("attenuation", KeyEffect::Shading(0.004), placed),
            ("position", KeyEffect::Place(0.06 * reach), placed),
            ("direction", KeyEffect::Place(0.1 * light.direction.length()), aimed),
            ("spot_cutoff", KeyEffect::Place(4.0), placed && aimed),
            ("spot_exponent", KeyEffect::Exponent, placed && aimed),
        ];
        keys.extend(
            fields.into_iter().filter(|it| it.2).map(|(field, nature, _)| (vec![Section::Light(index)], field, nature)),
        );
    }
    if scene.materials.len() > 1 {
        keys.extend(
            terms.map(|(field, nature)| ((0..scene.materials.len()).map(Section::Material).collect(), field, nature)),
        );
    }
    keys.extend(
        [("fov", KeyEffect::Place(0.08 * scene.camera.fov)), ("position", place), ("look_at", place)]
            .map(|(field, nature)| (vec![Section::Camera], field, nature)),
    );
    let is_wall =
        |section: &&Section| matches!(section, Section::Object(index) if scene.objects[*index].shape.is_flat());
    let movable =
        objects.iter().filter(|it| !is_wall(it)).take(MOST_ITEMS).chain(objects.iter().filter(is_wall).take(1));
    keys.extend(movable.map(|object| (vec![*object], "position", place)));
    let keys =
        keys.into_iter().filter_map(|(sections, field, nature)| FittableKey::new(scene, sections, field, nature));
    keys.enumerate().map(|(likelihood, key)| FittableKey { likelihood, ..key }).collect()
}

/// Starts from `from`, with steps of `scale` times the large one.
pub fn fit(
    target: &Target,
    samples: &Samples,
    key: &FittableKey,
    mistakes: &Mistakes,
    from: &[f32],
    scale: f32,
) -> Option<FittedKey> {
    let (start, step, value): (Vec<f32>, f32, fn(f32) -> f32) = match key.nature {
        KeyEffect::Exponent => (from.iter().map(|it| it.ln_1p()).collect(), 0.5, |it| it.exp_m1().max(0.0)),
        KeyEffect::Shading(step) => (from.to_vec(), step, |it| it.max(0.0)),
        KeyEffect::Place(step) => (from.to_vec(), step, |it| it),
    };
    let values = |numbers: &[f32]| numbers.iter().copied().map(value).collect::<Vec<f32>>();
    let predict = |numbers: &[f32]| -> Option<Vec<Vec3>> {
        let resolved = key.applied(target, &values(numbers))?;
        let mut tracer = target.tracer(&resolved);
        tracer.make_mistakes(&resolved.scene.render.mistakes | mistakes);
        let is_new_mirror = key.field == "reflection";
        Some(if key.moves_rays() || is_new_mirror { samples.predict_afresh(&tracer) } else { samples.predict(&tracer) })
    };
    // A place is told by its edges.
    let weights: Vec<f32> = samples.weights.iter().map(|it| if key.moves_rays() { it.max(0.5) } else { *it }).collect();
    let problem = LeastSquares { wanted: &samples.levels, weights: &weights, predict: &predict };
    let (numbers, predicted) = problem.minimize(start, step * scale, if key.moves_rays() { 14 } else { 6 })?;
    let (found, loss, off_share) = (values(&numbers), samples.loss(&predicted), samples.off_share(&predicted));
    Some(FittedKey { key: key.clone(), found, mistakes: mistakes.clone(), loss, off_share })
}

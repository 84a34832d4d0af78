//! Lists the keys that a figure can sweep, each with a first and a last value to start from.

use std::ops::RangeInclusive;

use crate::app::prelude::*;
use crate::app::ui::widgets;
use crate::scene::schema::{NumberRange, Slot};
use crate::scene::{Id, Section};

/// A sweep of the shininess starts here, since an exponent of 0 has no highlight to show.
const LOWEST_SHININESS: f32 = 2.0;
/// A position is first offered to move this far along x, to each side.
const POSITION_REACH: f32 = 4.0;
/// Dragging one of the two ends by a point changes it by this share of the distance between them.
const STEP_SHARE: f32 = 0.005;

pub struct SweepKey {
    /// The key as `--sweep` spells it.
    pub path: String,
    /// The name of the light, material or object that has the key. It is empty for any other table.
    owner: String,
    /// The locale key of the key's label. A shader's slider has none.
    label_key: Option<String>,
    pub first: Vec<f32>,
    pub last: Vec<f32>,
    pub allowed: RangeInclusive<f32>,
    pub step: f32,
}

impl SweepKey {
    /// The keys of the selected material, light and object, and then those of the shader, the shadows and the camera.
    /// The shininess comes first, as the key that is most often swept.
    pub fn all(resolved: &ResolvedScene, selection: Option<Id>) -> Vec<Self> {
        let mut scene = Scene::clone(&resolved.scene);
        let mut keys = Vec::new();
        let material =
            scene.material_of(selection).map(|index| (Section::Material(index), scene.materials[index].name.clone()));
        let light = scene.light_of(selection).map(|index| (Section::Light(index), scene.lights[index].label(index)));
        let object = scene.object_of(selection).map(|index| (Section::Object(index), scene.objects[index].label()));
        let tables = [Section::Lighting, Section::Shadows, Section::Camera].map(|section| (section, String::new()));

        for (section, name) in material.into_iter().chain(light).chain(object).chain(tables) {
            let (table_path, owner) = (scene.path(section), scene.translated_name(&name));
            for field in scene.table(section).fields().into_iter().filter(|field| field.applies) {
                let Some(key) = Self::for_slot(field.key, &field.slot) else { continue };
                let label_key = Some(format!("{}-{}", section.key(), field.key));
                keys.push(Self { path: format!("{table_path}.{}", field.key), owner: owner.clone(), label_key, ..key });
            }
        }
        for slider in &resolved.sliders {
            let key = Self::between(&[*slider.range.start()], &[*slider.range.end()], NumberRange::ANY);
            keys.push(Self { path: format!("lighting.sliders.{}", slider.name), owner: slider.name.clone(), ..key });
        }
        keys.sort_by_key(|key| !key.path.ends_with(".shininess"));
        keys
    }

    /// Returns `None` for a key that does not hold numbers that are worth sweeping.
    fn for_slot(key: &str, slot: &Slot) -> Option<Self> {
        Some(match slot {
            Slot::Real(_, range) if key == "shininess" => {
                Self::between(&[LOWEST_SHININESS], &[*range.usual.end()], range.allowed.clone())
            }
            Slot::Real(_, range) => {
                Self::between(&[*range.usual.start()], &[*range.usual.end()], range.allowed.clone())
            }
            // A lamp's `light` says which light it hangs from, and is no quantity.
            Slot::Count(count, range) if key != "light" => {
                Self::between(&[*range.start() as f32], &[**count as f32], *range.start() as f32..=*range.end() as f32)
            }
            Slot::Color(_) => Self::between(&[0.0; 3], &[1.0; 3], NumberRange::NOT_NEGATIVE),
            Slot::Vector(position, _) if key == "position" => {
                let [first, last] =
                    [-POSITION_REACH, POSITION_REACH].map(|shift| (**position + Vec3::X * shift).to_array());
                Self::between(&first, &last, NumberRange::ANY)
            }
            _ => return None,
        })
    }

    fn between(first: &[f32], last: &[f32], allowed: RangeInclusive<f32>) -> Self {
        let step = (last[0] - first[0]).abs().max(1.0) * STEP_SHARE;
        Self {
            path: String::new(),
            owner: String::new(),
            label_key: None,
            first: first.into(),
            last: last.into(),
            allowed,
            step,
        }
    }

    pub fn label(&self) -> String {
        let parts = [widgets::shortened(&self.owner), self.label_key.as_deref().map(tr).unwrap_or_default()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }
}

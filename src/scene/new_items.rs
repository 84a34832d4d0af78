//! Adds lights, materials and objects to a scene, with a name and a brightness that suit it.

use bevy::math::Vec3;

use super::item::HasChineseName;
use super::{Id, Item, Light, Material, MeshKeys, Object, Scene, Section, ShapeKeys, ShapeKind};
use crate::base::{Choice, Language, Source};
use crate::optics::lighting::LightKind;

// Lengths here are in view units: see `Scene::view_unit`.

/// A new model is scaled to fill a sphere of this diameter.
const MODEL_DIAMETER: f32 = 3.0;
/// A copy of an object is moved this far to the right. Otherwise it would seem that nothing had happened.
const COPY_OFFSET: f32 = 2.0;
/// A new light is this far to the right of, above and in front of the point that the camera looks at.
const LIGHT_OFFSET: Vec3 = Vec3::new(3.0, 4.0, 3.0);

/// A new light is never dimmer than this, even in a scene that is fully lit, or it would seem to do nothing.
const MIN_LIGHT_STRENGTH: f32 = 0.3;
/// A new light's strength is rounded to tenths, and a new material's colours to hundredths.
const STRENGTH_STEPS_PER_UNIT: f32 = 10.0;
const COLOR_STEPS_PER_UNIT: f32 = 100.0;
/// A new spot's cone, in degrees from its axis. It is narrow enough for its pool of light to be in view.
const SPOT_CUTOFF: f32 = 25.0;
/// Where there is a wall behind the scene, a new spot shines past the middle onto that. This is its direction, to the
/// right, up and toward the viewer. The wall is far away, so the cone is narrower and the light is stronger.
const AIM_AT_BACKDROP: Vec3 = Vec3::new(2.0, -3.0, -10.0);
const SPOT_CUTOFF_ON_BACKDROP: f32 = 12.0;
const MIN_STRENGTH_ON_BACKDROP: f32 = 0.7;
/// With this exponent, a new spot has a third of its strength at [`SPOT_CUTOFF`].
const SPOT_EXPONENT: f32 = 12.0;
/// A new material is dimmed in a scene that has more ambient light than this, so that it keeps a dark side.
const USUAL_AMBIENT_LIGHT: f32 = 0.3;
/// The same for the diffuse light, so that its lit side does not burn out.
const USUAL_DIFFUSE_LIGHT: f32 = 1.0;

/// New materials take these colours in turn, so that new objects can be told apart.
const MATERIAL_COLORS: [Vec3; 5] = [
    Vec3::new(0.2, 0.45, 0.8),
    Vec3::new(0.8, 0.3, 0.2),
    Vec3::new(0.3, 0.65, 0.3),
    Vec3::new(0.8, 0.65, 0.2),
    Vec3::new(0.55, 0.35, 0.75),
];

impl Scene {
    /// Adds an object where the camera looks, beside whatever is there. A model keeps its own materials, a lamp hangs
    /// from the last light, and any other shape gets a new material. `file` is the file of a model.
    pub fn add_object(&mut self, shape: ShapeKind, file: Option<Source>) -> Id {
        let file_stem = file.as_ref().and_then(|file| file.path().file_stem());
        let name = file_stem.map_or_else(|| shape.name().to_owned(), |stem| stem.to_string_lossy().into_owned());
        let chinese_name = if file.is_some() { String::new() } else { label_if_chinese(&shape) };
        let mut object = Object { chinese_name: chinese_name.clone(), ..Object::new(shape) };
        match shape {
            ShapeKind::Lamp => {
                if self.lights.is_empty() {
                    self.add_light(LightKind::Point);
                }
                object.shape_keys = ShapeKeys::Lamp { light: self.lights.len() as u32 - 1, frame: true, pendant: true };
            }
            ShapeKind::Mesh => {
                object.shape_keys = ShapeKeys::Mesh(MeshKeys { file, fit: MODEL_DIAMETER, ..MeshKeys::default() });
                self.place_in_view(&mut object);
            }
            _ => {
                self.add_material(shape.name());
                if let Some(material) = self.materials.last_mut() {
                    material.chinese_name = with_number_of(&chinese_name, &material.name);
                    object.material.clone_from(&material.name);
                }
                self.place_in_view(&mut object);
            }
        }
        push_as_new(&mut self.objects, object, &name)
    }

    /// Adds a light that shines on the point that the camera looks at. It is as strong as the scene has room for.
    pub fn add_light(&mut self, kind: LightKind) -> Id {
        let mut light = Light { chinese_name: label_if_chinese(&kind), ..Light::default() };
        let offset = (self.camera.axes() * LIGHT_OFFSET).round();
        light.optics.kind = kind;
        light.optics.position = self.camera.look_at + offset * self.view_unit();
        if kind.has_direction() {
            light.optics.direction = -offset;
        }
        if kind.has_cone() {
            light.optics.spot_cutoff = SPOT_CUTOFF;
            light.optics.spot_exponent = SPOT_EXPONENT;
        }
        let mut strength = self.spare_light();
        // In a room, the spot would light only the object in the middle, and all that showed would be its shadow.
        if kind.has_cone() && self.walls().iter().any(|wall| wall.is_backdrop(&self.camera)) {
            light.optics.direction = (self.camera.axes() * AIM_AT_BACKDROP).round();
            light.optics.spot_cutoff = SPOT_CUTOFF_ON_BACKDROP;
            strength = strength.max(MIN_STRENGTH_ON_BACKDROP);
        }
        light.optics.diffuse = Vec3::splat(strength);
        light.optics.specular = light.optics.diffuse;
        push_as_new(&mut self.lights, light, kind.name())
    }

    /// The ambient light and the diffuse light of the whole scene, each by its strongest channel.
    fn total_light(&self) -> (f32, f32) {
        let lights = || self.lights.iter().filter(|light| light.enabled).map(|light| light.optics);
        let ambient = self.lighting.model.ambient + lights().map(|light| light.ambient).sum::<Vec3>();
        (ambient.max_element(), lights().map(|light| light.diffuse).sum::<Vec3>().max_element())
    }

    /// The strongest further light under which no material burns out, from [`MIN_LIGHT_STRENGTH`] to 1.
    fn spare_light(&self) -> f32 {
        let (ambient, diffuse) = self.total_light();
        let mut strength: f32 = 1.0;
        for material in self.materials.iter().map(|material| material.optics) {
            let kd = material.diffuse.max_element();
            if kd > 0.0 {
                strength = strength.min((1.0 - material.ambient.max_element() * ambient - kd * diffuse) / kd);
            }
        }
        let rounded = (strength * STRENGTH_STEPS_PER_UNIT).floor() / STRENGTH_STEPS_PER_UNIT;
        if diffuse == 0.0 { 1.0 } else { rounded.max(MIN_LIGHT_STRENGTH) }
    }

    /// The ambient and diffuse colours that make a surface look like `color` under this scene's lights.
    fn exposed_colors(&self, color: Vec3) -> (Vec3, Vec3) {
        let (ambient, diffuse) = self.total_light();
        let dimmed = |share: f32| (color * share.min(1.0) * COLOR_STEPS_PER_UNIT).round() / COLOR_STEPS_PER_UNIT;
        (dimmed(USUAL_AMBIENT_LIGHT / ambient), dimmed(USUAL_DIFFUSE_LIGHT / diffuse))
    }

    /// Adds a coloured material with a highlight. If `name` is taken, a number is added to it.
    pub fn add_material(&mut self, name: &str) -> Id {
        let color = MATERIAL_COLORS[self.materials.len() % MATERIAL_COLORS.len()];
        let mut material = Material::default();
        (material.optics.ambient, material.optics.diffuse) = self.exposed_colors(color);
        material.optics.specular = Vec3::splat(0.4);
        material.optics.shininess = 32.0;
        push_as_new(&mut self.materials, material, name)
    }

    /// Gives the object at this index a new material, and returns that material's index. The material is grey, because
    /// it may be about to get a texture.
    pub fn give_material(&mut self, object: usize) -> usize {
        let name = self.objects[object].label();
        self.add_material(&name);
        let index = self.materials.len() - 1;
        let colors = self.exposed_colors(Vec3::splat(0.8));
        let material = &mut self.materials[index];
        (material.optics.ambient, material.optics.diffuse) = colors;
        self.objects[object].material = material.name.clone();
        index
    }

    /// Adds a copy of a light, a material or an object, and returns the copy's ID.
    pub fn duplicate(&mut self, id: Id) -> Option<Id> {
        match self.find(id)? {
            Section::Light(index) => {
                let light = self.lights[index].clone();
                Some(push_copy(&mut self.lights, light))
            }
            Section::Material(index) => {
                let material = self.materials[index].clone();
                Some(push_copy(&mut self.materials, material))
            }
            Section::Object(index) => {
                let mut object = self.objects[index].clone();
                object.position += self.camera.axes().x_axis.round() * COPY_OFFSET * self.view_unit();
                Some(push_copy(&mut self.objects, object))
            }
            _ => None,
        }
    }
}

/// Adds a copy of an item, under a name like the original's.
fn push_copy<T: HasChineseName>(items: &mut Vec<T>, copy: T) -> Id {
    let name = copy.name().to_owned();
    push_as_new(items, copy, &name)
}

/// Adds an item with a new ID, and with an unused name that is like `name`. An empty name stays empty.
fn push_as_new<T: HasChineseName>(items: &mut Vec<T>, mut item: T, name: &str) -> Id {
    item.set_id(Id::unique());
    let name = if name.is_empty() { String::new() } else { unused_name(items, name) };
    item.rename(&name);
    item.set_chinese_name(with_number_of(item.chinese_name(), &name));
    let id = item.id();
    items.push(item);
    id
}

/// For "box" or "box 7", returns the first of "box", "box 2", "box 3" and so on that no item has.
fn unused_name<T: Item>(items: &[T], wanted: &str) -> String {
    let stem = without_number(wanted);
    let mut name = stem.to_owned();
    let mut number = 1;
    while items.iter().any(|item| item.name() == name) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}

/// For "box 7" or "box", returns "box".
fn without_number(name: &str) -> &str {
    match name.rsplit_once(' ') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}

/// Gives a Chinese name the number at the end of the item's other name. An empty name stays empty.
fn with_number_of(chinese_name: &str, name: &str) -> String {
    if chinese_name.is_empty() {
        return String::new();
    }
    format!("{}{}", without_number(chinese_name), &name[without_number(name).len()..])
}

/// The Chinese name for a new item of this kind. Only a user who reads Chinese gets one.
fn label_if_chinese(kind: &dyn Choice) -> String {
    if Language::current() == Language::Chinese { kind.label() } else { String::new() }
}

//! Adding, copying, renaming and deleting a scene's items, keeping the references between them right.

use bevy::math::Vec3;

use super::{Id, Item, Light, Material, MeshKeys, Object, Scene, Section, ShapeKeys, ShapeKind, Tag};
use crate::base::{Choice, Source};
use crate::optics::lighting::LightKind;

/// `stem`, or `stem 2`, `stem 3` and so on.
fn fresh_name<T: Item>(items: &[T], stem: &str) -> String {
    let stem = stem.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(stem, |(stem, _)| stem);
    let numbered = (2..).map(|number| format!("{stem} {number}"));
    let mut names = std::iter::once(stem.to_owned()).chain(numbered);
    names.find(|name| items.iter().all(|item| item.name() != name)).unwrap_or_default()
}

fn push<T: Item>(items: &mut Vec<T>, mut item: T, stem: &str) -> Id {
    *item.tag() = Tag::default();
    item.rename(&if stem.is_empty() { String::new() } else { fresh_name(items, stem) });
    let id = item.id();
    items.push(item);
    id
}

impl Scene {
    /// A length that looks modest from the camera.
    fn unit(&self) -> f32 {
        let seen = self.camera.height_at(self.camera.position.distance(self.camera.look_at));
        (seen.log2() - 3.5).round().exp2()
    }

    /// Puts it where the camera looks, beside whatever is there, with a material of its own.
    pub fn add_object(&mut self, shape: ShapeKind, file: Option<Source>) -> Id {
        let mut object = Object::new(shape);
        let stem =
            file.as_ref().and_then(|file| file.path().file_stem()).map(|stem| stem.to_string_lossy().into_owned());
        match shape {
            ShapeKind::Lamp => {
                if self.lights.is_empty() {
                    self.add_light(LightKind::Point);
                }
                object.shape_keys = ShapeKeys::Lamp { light: self.lights.len() as u32 - 1, frame: true };
            }
            ShapeKind::Mesh => object.shape_keys = ShapeKeys::Mesh(MeshKeys { file, fit: 3.0, ..MeshKeys::default() }),
            _ => {
                self.add_material(shape.name());
                object.material = self.materials.last().map(|material| material.name.clone()).unwrap_or_default();
            }
        }
        if shape != ShapeKind::Lamp {
            let (unit, right) = (self.unit(), self.camera.axes().x_axis);
            let places = [0.0, 1.0, -1.0, 2.0, -2.0].map(|step| self.camera.look_at + right * step * 3.5 * unit);
            let solids =
                || self.objects.iter().filter(|other| !matches!(other.shape, ShapeKind::Quad | ShapeKind::Lamp));
            let free =
                places.into_iter().find(|place| solids().all(|other| other.position.distance(*place) > 2.0 * unit));
            object.position = (free.unwrap_or(places[0]) * 100.0).round() / 100.0;
            object.scale = Vec3::splat(unit);
            if shape.is_flat() {
                // Level with the eye, it would be seen edge on.
                object.position.y -= 2.0 * unit;
                object.scale *= 2.0;
            }
        }
        push(&mut self.objects, object, stem.as_deref().unwrap_or(shape.name()))
    }

    pub fn add_light(&mut self, kind: LightKind) -> Id {
        let mut light = Light::default();
        let offset = (self.camera.axes() * Vec3::new(3.0, 4.0, 3.0)).round();
        light.optics.kind = kind;
        light.optics.position = self.camera.look_at + offset * self.unit();
        if kind.has_direction() {
            light.optics.direction = -offset;
        }
        push(&mut self.lights, light, kind.name())
    }

    pub fn add_material(&mut self, stem: &str) -> Id {
        let mut material = Material::default();
        (material.optics.specular, material.optics.shininess) = (Vec3::splat(0.4), 32.0);
        // In turn, so that new objects can be told apart.
        let colors = [[0.2, 0.45, 0.8], [0.8, 0.3, 0.2], [0.3, 0.65, 0.3], [0.8, 0.65, 0.2], [0.55, 0.35, 0.75]];
        material.optics.diffuse = colors[self.materials.len() % colors.len()].into();
        material.optics.ambient = material.optics.diffuse;
        push(&mut self.materials, material, stem)
    }

    pub fn duplicate(&mut self, id: Id) -> Option<Id> {
        fn copy<T: Item>(items: &mut Vec<T>, original: T) -> Id {
            let stem = original.name().to_owned();
            push(items, original, &stem)
        }
        Some(match self.find(id)? {
            Section::Light(index) => {
                let light = self.lights[index].clone();
                copy(&mut self.lights, light)
            }
            Section::Material(index) => {
                let material = self.materials[index].clone();
                copy(&mut self.materials, material)
            }
            Section::Object(index) => {
                let mut object = self.objects[index].clone();
                // Beside the original, or it would seem that nothing had happened.
                object.position += self.camera.axes().x_axis.round() * 2.0 * self.unit();
                copy(&mut self.objects, object)
            }
            _ => return None,
        })
    }

    /// A light takes its lamps with it, and objects that used a material return to the default.
    pub fn delete(&mut self, id: Id) {
        match self.find(id) {
            Some(Section::Light(index)) => {
                self.lights.remove(index);
                self.objects.retain(|object| object.lamp_light() != Some(index));
                for object in &mut self.objects {
                    if let ShapeKeys::Lamp { light, .. } = &mut object.shape_keys
                        && *light as usize > index
                    {
                        *light -= 1;
                    }
                }
            }
            Some(Section::Material(index)) => {
                let material = self.materials.remove(index);
                self.redirect(&material.name, "");
            }
            Some(Section::Object(index)) => drop(self.objects.remove(index)),
            _ => {}
        }
    }

    /// Does nothing if the name is empty or taken.
    pub fn rename_material(&mut self, index: usize, name: &str) {
        if !name.is_empty() && self.materials.iter().all(|material| material.name != name) {
            let old = std::mem::replace(&mut self.materials[index].name, name.to_owned());
            self.redirect(&old, name);
        }
    }

    fn redirect(&mut self, from: &str, to: &str) {
        for object in &mut self.objects {
            let mut references = vec![&mut object.material];
            match &mut object.shape_keys {
                ShapeKeys::Globe(globe) => references.push(&mut globe.axis_material),
                ShapeKeys::Triangles(triangles) => references.extend(&mut triangles.vertex_materials),
                _ => {}
            }
            references.into_iter().filter(|name| *name == from).for_each(|name| to.clone_into(name));
        }
    }

    /// The material that a selection stands for; with nothing selected, that of the steered object.
    pub fn material_of(&self, selection: Option<Id>) -> Option<usize> {
        let object = match selection.and_then(|id| self.find(id)) {
            Some(Section::Material(index)) => return Some(index),
            Some(Section::Object(index)) => &self.objects[index],
            _ => match self.objects.iter().find(|object| object.steered) {
                Some(object) => object,
                None => return (!self.materials.is_empty()).then_some(0),
            },
        };
        self.materials.iter().position(|material| material.name == object.material)
    }

    /// The selected light, or the selected lamp's, or else the first.
    pub fn light_of(&self, selection: Option<Id>) -> Option<usize> {
        match selection.and_then(|id| self.find(id)) {
            Some(Section::Light(index)) => Some(index),
            Some(Section::Object(index)) if self.objects[index].shape == ShapeKind::Lamp => {
                self.objects[index].lamp_light()
            }
            _ => (!self.lights.is_empty()).then_some(0),
        }
    }

    /// The object that a selection stands for; with none selected, the steered one.
    pub fn object_of(&self, selection: Option<Id>) -> Option<usize> {
        let selected = self.objects.iter().position(|object| Some(object.id()) == selection);
        selected.or_else(|| self.objects.iter().position(|object| object.steered))
    }

    /// Gives an object a new material, and returns that material's index.
    pub fn give_material(&mut self, object: usize) -> usize {
        let stem = self.objects[object].label();
        self.add_material(&stem);
        let index = self.materials.len() - 1;
        // Neutral, as it may be about to take a texture.
        let optics = &mut self.materials[index].optics;
        (optics.ambient, optics.diffuse) = (Vec3::splat(0.5), Vec3::splat(0.8));
        self.objects[object].material = self.materials[index].name.clone();
        index
    }

    /// Puts an image on the selected material, or else on the steered object. False if there is neither.
    pub fn paint(&mut self, selection: Option<Id>, image: Source) -> bool {
        let target =
            self.material_of(selection).or_else(|| self.object_of(selection).map(|object| self.give_material(object)));
        let Some(target) = target else { return false };
        let material = &mut self.materials[target];
        // The Earth's oceans would go on shining through the new picture.
        material.specular_map.take_if(|map| map.file_name() == "earth_ocean_mask.png");
        material.texture = Some(image);
        true
    }

    pub fn differs_beyond_steering(&self, other: &Self) -> bool {
        let mut unsteered = self.clone();
        unsteered.copy_steered_places_from(other);
        unsteered != *other
    }

    /// Makes every key that names one file name another.
    pub fn replace_file(&mut self, old: &Source, new: &Source) {
        super::pack::each_file(self, |named| {
            if named == old {
                named.clone_from(new);
            }
        });
    }

    /// Takes over what playing changes: the camera's place and those of the steered objects.
    pub fn copy_places_from(&mut self, other: &Self) {
        let (camera, from) = (&mut self.camera, &other.camera);
        (camera.position, camera.look_at, camera.height) = (from.position, from.look_at, from.height);
        self.copy_steered_places_from(other);
    }

    fn copy_steered_places_from(&mut self, other: &Self) {
        for object in self.objects.iter_mut().filter(|object| object.steered) {
            if let Some(from) = other.objects.iter().find(|from| from.id() == object.id()) {
                (object.position, object.rotation) = (from.position, from.rotation);
            }
        }
    }
}

impl Object {
    /// Its name, or else its shape.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.shape.name().to_owned() } else { self.name.clone() }
    }
}

impl Light {
    pub fn label(&self, index: usize) -> String {
        if self.name.is_empty() { format!("GL_LIGHT{index}") } else { self.name.clone() }
    }
}

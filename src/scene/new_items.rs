//! Adds lights, materials and objects to a scene, with a name, a place and a size that suit it.

use bevy::math::Vec3;

use super::{Id, Item, Light, Material, MeshKeys, Object, Scene, Section, ShapeKeys, ShapeKind};
use crate::base::{Choice, Source};
use crate::optics::lighting::LightKind;

// Lengths here are in view units: see `Scene::view_unit`.

/// The height of the view is about 2 to this power, in view units.
const VIEW_HEIGHT_LOG2: f32 = 3.5;
/// A new model is scaled to fill a sphere of this diameter.
const MODEL_DIAMETER: f32 = 3.0;
/// The places that are tried for a new object, as steps to the right of the point that the camera looks at.
const PLACE_STEPS: [f32; 5] = [0.0, 1.0, -1.0, 2.0, -2.0];
/// The length of one such step.
const PLACE_SPACING: f32 = 3.5;
/// A place is free if every other object is further away than this. It is the width of a new sphere.
const FREE_DISTANCE: f32 = 2.0;
/// A new object's position is rounded to this many steps in one unit of the scene, so that it is short in the file.
const POSITION_STEPS_PER_UNIT: f32 = 100.0;
/// A new quad or plane is lowered by this much. Level with the eye, it would be seen edge on.
const FLAT_SHAPE_DROP: f32 = 2.0;
/// A new quad or plane is made this many times larger than other shapes.
const FLAT_SHAPE_SCALE: f32 = 2.0;
/// A copy of an object is moved this far to the right. Otherwise it would seem that nothing had happened.
const COPY_OFFSET: f32 = 2.0;
/// A new light is this far to the right of, above and in front of the point that the camera looks at.
const LIGHT_OFFSET: Vec3 = Vec3::new(3.0, 4.0, 3.0);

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
        let mut object = Object::new(shape);
        match shape {
            ShapeKind::Lamp => {
                if self.lights.is_empty() {
                    self.add_light(LightKind::Point);
                }
                object.shape_keys = ShapeKeys::Lamp { light: self.lights.len() as u32 - 1, frame: true };
            }
            ShapeKind::Mesh => {
                object.shape_keys = ShapeKeys::Mesh(MeshKeys { file, fit: MODEL_DIAMETER, ..MeshKeys::default() });
                self.place_in_view(&mut object);
            }
            _ => {
                self.add_material(shape.name());
                object.material = self.materials.last().map(|material| material.name.clone()).unwrap_or_default();
                self.place_in_view(&mut object);
            }
        }
        push_as_new(&mut self.objects, object, &name)
    }

    /// Gives a new object a free place near the middle of the view, and a size that suits the view.
    fn place_in_view(&self, object: &mut Object) {
        let unit = self.view_unit();
        let right = self.camera.axes().x_axis;
        let places = PLACE_STEPS.map(|step| self.camera.look_at + right * step * PLACE_SPACING * unit);
        let is_free = |place: &Vec3| {
            let mut solids =
                self.objects.iter().filter(|other| !matches!(other.shape, ShapeKind::Quad | ShapeKind::Lamp));
            solids.all(|solid| solid.position.distance(*place) > FREE_DISTANCE * unit)
        };
        let place = places.into_iter().find(is_free).unwrap_or(places[0]);
        object.position = (place * POSITION_STEPS_PER_UNIT).round() / POSITION_STEPS_PER_UNIT;
        object.scale = Vec3::splat(unit);
        if object.shape.is_flat() {
            object.position.y -= FLAT_SHAPE_DROP * unit;
            object.scale *= FLAT_SHAPE_SCALE;
        }
    }

    /// A length that looks modest from the camera: about a tenth of the view's height, rounded to a power of two.
    fn view_unit(&self) -> f32 {
        let view_height = self.camera.height_at(self.camera.position.distance(self.camera.look_at));
        (view_height.log2() - VIEW_HEIGHT_LOG2).round().exp2()
    }

    /// Adds a light that shines on the point that the camera looks at.
    pub fn add_light(&mut self, kind: LightKind) -> Id {
        let mut light = Light::default();
        let offset = (self.camera.axes() * LIGHT_OFFSET).round();
        light.optics.kind = kind;
        light.optics.position = self.camera.look_at + offset * self.view_unit();
        if kind.has_direction() {
            light.optics.direction = -offset;
        }
        push_as_new(&mut self.lights, light, kind.name())
    }

    /// Adds a coloured material with a highlight. If `name` is taken, a number is added to it.
    pub fn add_material(&mut self, name: &str) -> Id {
        let color = MATERIAL_COLORS[self.materials.len() % MATERIAL_COLORS.len()];
        let mut material = Material::default();
        material.optics.ambient = color;
        material.optics.diffuse = color;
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
        let material = &mut self.materials[index];
        material.optics.ambient = Vec3::splat(0.5);
        material.optics.diffuse = Vec3::splat(0.8);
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
fn push_copy<T: Item>(items: &mut Vec<T>, copy: T) -> Id {
    let name = copy.name().to_owned();
    push_as_new(items, copy, &name)
}

/// Adds an item with a new ID, and with an unused name that is like `name`. An empty name stays empty.
fn push_as_new<T: Item>(items: &mut Vec<T>, mut item: T, name: &str) -> Id {
    item.set_id(Id::unique());
    let name = if name.is_empty() { String::new() } else { unused_name(items, name) };
    item.rename(&name);
    let id = item.id();
    items.push(item);
    id
}

/// For "box" or "box 7", returns the first of "box", "box 2", "box 3" and so on that no item has.
fn unused_name<T: Item>(items: &[T], wanted: &str) -> String {
    let stem = match wanted.rsplit_once(' ') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => wanted,
    };
    let mut name = stem.to_owned();
    let mut number = 1;
    while items.iter().any(|item| item.name() == name) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}

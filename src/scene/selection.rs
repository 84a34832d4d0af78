//! Finds the material, light or object that a panel or a command works on, given what the user has selected.

use super::{Id, Item, Scene, Section, ShapeKind};

impl Scene {
    /// The index of the selected material, or of the selected object's. If neither is selected, it is the steered
    /// object's material. If no object is steered, it is the first material.
    pub fn material_of(&self, selection: Option<Id>) -> Option<usize> {
        if let Some(Section::Material(index)) = selection.and_then(|id| self.find(id)) {
            return Some(index);
        }
        match self.object_of(selection) {
            Some(index) => self.materials.iter().position(|material| material.name == self.objects[index].material),
            None => first_index(&self.materials),
        }
    }

    /// The index of the selected light, or of the selected lamp's light, or else of the first light.
    pub fn light_of(&self, selection: Option<Id>) -> Option<usize> {
        match selection.and_then(|id| self.find(id)) {
            Some(Section::Light(index)) => Some(index),
            Some(Section::Object(index)) if self.objects[index].shape == ShapeKind::Lamp => {
                self.objects[index].lamp_light()
            }
            _ => first_index(&self.lights),
        }
    }

    /// The index of the selected object, or else of the steered one.
    pub fn object_of(&self, selection: Option<Id>) -> Option<usize> {
        let selected = self.objects.iter().position(|object| Some(object.id()) == selection);
        selected.or_else(|| self.objects.iter().position(|object| object.steered))
    }
}

fn first_index<T>(items: &[T]) -> Option<usize> {
    if items.is_empty() { None } else { Some(0) }
}

//! Names the tables of a scene, and finds a table by its name.

use super::schema::{KeyValue, Slot, Table};
use super::{Id, Item, Scene};
use crate::base::Source;

/// Names one table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Camera,
    Render,
    Lighting,
    Shadows,
    Motion,
    Glsl,
    Lesson,
    Chart,
    Light(usize),
    Material(usize),
    Object(usize),
    Step(usize),
}

impl Section {
    /// The tables of which a scene has at most one.
    pub const SINGLE: [Self; 8] = [
        Self::Camera,
        Self::Render,
        Self::Lighting,
        Self::Shadows,
        Self::Motion,
        Self::Glsl,
        Self::Lesson,
        Self::Chart,
    ];

    /// The table's key at the top level of the file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Camera => "camera",
            Self::Render => "render",
            Self::Lighting => "lighting",
            Self::Shadows => "shadows",
            Self::Motion => "motion",
            Self::Glsl => "glsl",
            Self::Lesson => "lesson",
            Self::Chart => "chart",
            Self::Light(_) => "light",
            Self::Material(_) => "material",
            Self::Object(_) => "object",
            Self::Step(_) => "step",
        }
    }

    /// The top-level key of every kind of table.
    pub fn all_keys() -> impl Iterator<Item = &'static str> + Clone {
        Self::SINGLE
            .into_iter()
            .chain([Self::Light(0), Self::Material(0), Self::Object(0), Self::Step(0)])
            .map(Self::key)
    }
}

impl Scene {
    /// Returns one table for editing. If the scene has no chart, asking for the chart creates one.
    pub fn table(&mut self, section: Section) -> &mut dyn Table {
        match section {
            Section::Camera => &mut self.camera,
            Section::Render => &mut self.render,
            Section::Lighting => &mut self.lighting,
            Section::Shadows => &mut self.shadows,
            Section::Motion => &mut self.motion,
            Section::Glsl => &mut self.glsl,
            Section::Lesson => &mut self.lesson,
            Section::Chart => self.chart.get_or_insert_default(),
            Section::Light(index) => &mut self.lights[index],
            Section::Material(index) => &mut self.materials[index],
            Section::Object(index) => &mut self.objects[index],
            Section::Step(index) => &mut self.lesson.steps[index],
        }
    }

    /// The tables that this scene has.
    pub fn sections(&self) -> impl Iterator<Item = Section> + use<> {
        let has_chart = self.chart.is_some();
        Section::SINGLE
            .into_iter()
            .filter(move |section| has_chart || *section != Section::Chart)
            .chain((0..self.lights.len()).map(Section::Light))
            .chain((0..self.materials.len()).map(Section::Material))
            .chain((0..self.objects.len()).map(Section::Object))
            .chain((0..self.lesson.steps.len()).map(Section::Step))
    }

    /// Finds the light, material, object or step that has this ID.
    pub fn find(&self, id: Id) -> Option<Section> {
        fn index_of<T: Item>(items: &[T], id: Id) -> Option<usize> {
            items.iter().position(|item| item.id() == id)
        }
        index_of(&self.lights, id)
            .map(Section::Light)
            .or_else(|| index_of(&self.materials, id).map(Section::Material))
            .or_else(|| index_of(&self.objects, id).map(Section::Object))
            .or_else(|| index_of(&self.lesson.steps, id).map(Section::Step))
    }

    /// The ID of a light, a material, an object or a step. The other tables have none.
    pub fn id_of(&self, section: Section) -> Option<Id> {
        match section {
            Section::Light(index) => Some(self.lights[index].id()),
            Section::Material(index) => Some(self.materials[index].id()),
            Section::Object(index) => Some(self.objects[index].id()),
            Section::Step(index) => Some(self.lesson.steps[index].id()),
            _ => None,
        }
    }

    /// The keys and values of one table.
    pub fn values(&self, section: Section) -> Vec<(&'static str, KeyValue)> {
        // A table lists its fields only through a mutable reference, so this reads them from a copy.
        let mut copy: Box<dyn Table> = match section {
            Section::Camera => Box::new(self.camera),
            Section::Render => Box::new(self.render.clone()),
            Section::Lighting => Box::new(self.lighting.clone()),
            Section::Shadows => Box::new(self.shadows.clone()),
            Section::Motion => Box::new(self.motion.clone()),
            Section::Glsl => Box::new(self.glsl.clone()),
            Section::Lesson => Box::new(self.lesson.clone()),
            Section::Chart => Box::new(self.chart.clone().unwrap_or_default()),
            Section::Light(index) => Box::new(self.lights[index].clone()),
            Section::Material(index) => Box::new(self.materials[index].clone()),
            Section::Object(index) => Box::new(self.objects[index].clone()),
            Section::Step(index) => Box::new(self.lesson.steps[index].clone()),
        };
        copy.values()
    }

    /// The table's name as `--set` and error messages spell it, such as `camera`, `light.0` or `material.gold`.
    pub fn path(&self, section: Section) -> String {
        match section {
            Section::Light(index) | Section::Object(index) | Section::Step(index) => {
                format!("{}.{index}", section.key())
            }
            Section::Material(index) => format!("material.{}", self.materials[index].name),
            _ => section.key().to_owned(),
        }
    }

    /// Calls `visit` for the value of every key that can name a file.
    pub(super) fn for_each_file_key(&mut self, mut visit: impl FnMut(&mut Option<Source>)) {
        for section in self.sections() {
            for field in self.table(section).fields() {
                if let Slot::File(file, _) = field.slot {
                    visit(file);
                }
            }
        }
    }
}

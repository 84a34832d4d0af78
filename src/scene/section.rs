//! Naming the tables of a scene, and reaching them by name.

use super::schema::{KeyValue, Table};
use super::{Id, Item, Scene};

/// Names one table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Camera,
    Render,
    Lighting,
    Shadows,
    Motion,
    Lesson,
    Chart,
    Light(usize),
    Material(usize),
    Object(usize),
}

impl Section {
    /// The tables of which a scene has at most one.
    pub const SINGLE: [Self; 7] =
        [Self::Camera, Self::Render, Self::Lighting, Self::Shadows, Self::Motion, Self::Lesson, Self::Chart];

    /// Its key at the top of the file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Camera => "camera",
            Self::Render => "render",
            Self::Lighting => "lighting",
            Self::Shadows => "shadows",
            Self::Motion => "motion",
            Self::Lesson => "lesson",
            Self::Chart => "chart",
            Self::Light(_) => "light",
            Self::Material(_) => "material",
            Self::Object(_) => "object",
        }
    }

    pub fn all_keys() -> impl Iterator<Item = &'static str> + Clone {
        Self::SINGLE.into_iter().chain([Self::Light(0), Self::Material(0), Self::Object(0)]).map(Self::key)
    }
}

impl Scene {
    /// Asking for the chart creates it.
    pub fn table(&mut self, section: Section) -> &mut dyn Table {
        match section {
            Section::Camera => &mut self.camera,
            Section::Render => &mut self.render,
            Section::Lighting => &mut self.lighting,
            Section::Shadows => &mut self.shadows,
            Section::Motion => &mut self.motion,
            Section::Lesson => &mut self.lesson,
            Section::Chart => self.chart.get_or_insert_default(),
            Section::Light(index) => &mut self.lights[index],
            Section::Material(index) => &mut self.materials[index],
            Section::Object(index) => &mut self.objects[index],
        }
    }

    /// The tables that this scene has.
    pub fn sections(&self) -> impl Iterator<Item = Section> + use<> {
        let has_chart = self.chart.is_some();
        (Section::SINGLE.into_iter().filter(move |section| has_chart || *section != Section::Chart))
            .chain((0..self.lights.len()).map(Section::Light))
            .chain((0..self.materials.len()).map(Section::Material))
            .chain((0..self.objects.len()).map(Section::Object))
    }

    pub fn find(&self, id: Id) -> Option<Section> {
        fn index<T: Item>(items: &[T], id: Id) -> Option<usize> {
            items.iter().position(|item| item.id() == id)
        }
        (index(&self.lights, id).map(Section::Light))
            .or_else(|| index(&self.materials, id).map(Section::Material))
            .or_else(|| index(&self.objects, id).map(Section::Object))
    }

    pub fn id_of(&self, section: Section) -> Option<Id> {
        match section {
            Section::Light(index) => Some(self.lights[index].id()),
            Section::Material(index) => Some(self.materials[index].id()),
            Section::Object(index) => Some(self.objects[index].id()),
            _ => None,
        }
    }

    /// The keys and values of one table.
    pub fn values(&self, section: Section) -> Vec<(&'static str, KeyValue)> {
        // Tables lend their fields only for editing.
        let mut copy: Box<dyn Table> = match section {
            Section::Camera => Box::new(self.camera),
            Section::Render => Box::new(self.render.clone()),
            Section::Lighting => Box::new(self.lighting.clone()),
            Section::Shadows => Box::new(self.shadows.clone()),
            Section::Motion => Box::new(self.motion.clone()),
            Section::Lesson => Box::new(self.lesson.clone()),
            Section::Chart => Box::new(self.chart.clone().unwrap_or_default()),
            Section::Light(index) => Box::new(self.lights[index].clone()),
            Section::Material(index) => Box::new(self.materials[index].clone()),
            Section::Object(index) => Box::new(self.objects[index].clone()),
        };
        copy.values()
    }

    /// A table as `--set` spells it.
    pub fn path(&self, section: Section) -> String {
        match section {
            Section::Light(index) | Section::Object(index) => format!("{}.{index}", section.key()),
            Section::Material(index) => format!("material.{}", self.materials[index].name),
            _ => section.key().to_owned(),
        }
    }
}

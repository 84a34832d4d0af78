//! The table `[glsl]`, which names a student's own shaders, and keeps the choices that were made for them.

use std::collections::BTreeMap;

use super::ResolvedScene;
use super::schema::{Field, FileKind, Slot, Table, field};
use crate::base::{Source, limits};
use crate::glsl::{SourceFile, Stage};

/// The names by which messages refer to shaders that were pasted, and have no file.
const PASTED_NAMES: [&str; 2] = ["vertex shader", "fragment shader"];

#[derive(Clone, Debug, PartialEq)]
pub struct Glsl {
    /// The file of each stage, in the order of [`Stage::ALL`]. A program that holds both shaders is named twice.
    pub files: [Option<Source>; 2],
    /// For each stage, a text that is used in place of its file's. It is empty if there is none.
    pub texts: [String; 2],
    /// Which of several pairs in the files is meant, counted from 1.
    pub pair: u32,
    /// The roles that the user has chosen, each written `NAME=ROLE`.
    pub bindings: Vec<String>,
    /// The values of the uniforms that have controls of their own. A vector's components are `name.x` and so on.
    pub values: BTreeMap<String, f32>,
}

impl Default for Glsl {
    fn default() -> Self {
        Self { files: [None, None], texts: Default::default(), pair: 1, bindings: Vec::new(), values: BTreeMap::new() }
    }
}

impl Table for Glsl {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let ([vertex, fragment], [vertex_text, fragment_text]) = (&mut self.files, &mut self.texts);
        vec![
            field("vertex", Slot::File(vertex, FileKind::Glsl), "GL_VERTEX_SHADER"),
            field("fragment", Slot::File(fragment, FileKind::Glsl), "GL_FRAGMENT_SHADER"),
            field("pair", Slot::Count(&mut self.pair, 1..=limits::GLSL_FILES as u32), ""),
            field("bindings", Slot::Lines(&mut self.bindings), ""),
            field("values", Slot::Named(&mut self.values), "glUniform"),
            field("vertex_text", Slot::Prose(vertex_text), "glShaderSource"),
            field("fragment_text", Slot::Prose(fragment_text), "glShaderSource"),
        ]
    }

    fn defaults(&self) -> Box<dyn Table> {
        Box::new(Self::default())
    }
}

impl Glsl {
    pub fn is_in_use(&self) -> bool {
        self.files.iter().any(Option::is_some) || self.texts.iter().any(|text| !text.is_empty())
    }

    /// The stage whose file and text hold this one. It is the vertex stage for a program that has both shaders.
    pub fn holder_of(&self, stage: Stage) -> Stage {
        if self.files[0].is_some() && self.files[0] == self.files[1] { Stage::Vertex } else { stage }
    }

    /// The name by which messages refer to a stage's file or text.
    pub fn name_of(&self, stage: Stage) -> String {
        self.files[stage as usize].as_ref().map_or_else(|| PASTED_NAMES[stage as usize].to_owned(), Source::to_string)
    }

    /// Uses a file for the stages whose shaders it holds.
    pub fn use_file(&mut self, file: &Source, stages: &[Stage]) {
        // One stage of another program would be left over, and would not go with the new one.
        let replaces_program = self.holder_of(Stage::Fragment) == Stage::Vertex && self.files[0].as_ref() != Some(file);
        if replaces_program {
            *self = Self::default();
        }
        for stage in stages {
            self.files[*stage as usize] = Some(file.clone());
            self.texts[*stage as usize].clear();
        }
    }
}

impl ResolvedScene {
    /// The text of a stage's file, as it was loaded.
    pub fn glsl_file_text(&self, stage: Stage) -> &str {
        self.glsl_files[stage as usize].as_ref().map_or("", |files| &files[0].text)
    }

    /// The student's files with all that they include, where each has the scene's own text if there is one.
    pub fn glsl_sources(&self) -> Vec<SourceFile> {
        let glsl = &self.scene.glsl;
        let mut sources: Vec<SourceFile> = Vec::new();
        for stage in Stage::ALL.into_iter().filter(|stage| glsl.holder_of(*stage) == *stage) {
            let own_text = &glsl.texts[stage as usize];
            let text = if own_text.is_empty() { self.glsl_file_text(stage) } else { own_text };
            sources.extend((!text.is_empty()).then(|| SourceFile::new(glsl.name_of(stage), text)));
        }
        for included in self.glsl_files.iter().flatten().flat_map(|files| &files[1..]) {
            if sources.iter().all(|source| source.name != included.name) {
                sources.push(included.clone());
            }
        }
        sources
    }
}

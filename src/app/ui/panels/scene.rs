//! The settings that belong to the whole scene.

use bevy_egui::egui::Ui;

use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::scene::Section;

const TRACING: [&str; 4] = ["size", "bounces", "clamp", "rounding"];

pub fn show(InMut(ui): InMut<Ui>, mut editor: TableEditor) {
    let editor = &mut editor;
    fields::only_keys(ui, editor, Section::Lighting, &["shading", "specular"]);
    fields::only_keys(ui, editor, Section::Motion, &["spin_speed"]);
    fields::only_keys(ui, editor, Section::Camera, &["fov", "height"]);
    widgets::section(ui, "section-switches", true, |ui| {
        fields::all_keys_except(ui, editor, Section::Render, &[&TRACING[..], &["mistakes"]].concat());
        fields::only_keys(ui, editor, Section::Lighting, &["linear"]);
        fields::only_keys(ui, editor, Section::Shadows, &["mode"]);
    });
    widgets::section(ui, "section-model", false, |ui| {
        fields::all_keys_except(ui, editor, Section::Lighting, &["shading", "specular", "linear", "shader", "sliders"]);
        super::shader::show(ui, editor);
        if widgets::with_help(ui.button(tr("opengl-defaults")), "opengl-defaults").clicked() {
            editor.scene.lighting.model = editor.scene.lighting.model.with_opengl_defaults();
        }
    });
    widgets::section(ui, "section-camera", false, |ui| {
        fields::all_keys_except(ui, editor, Section::Camera, &["fov", "height"])
    });
    widgets::section(ui, "section-tracing", false, |ui| fields::only_keys(ui, editor, Section::Render, &TRACING));
    widgets::section(ui, "section-motion", false, |ui| {
        fields::all_keys_except(ui, editor, Section::Motion, &["spin_speed"])
    });
    widgets::section(ui, "render-mistakes", false, |ui| fields::only_keys(ui, editor, Section::Render, &["mistakes"]));
    widgets::section(ui, "section-lesson", false, |ui| fields::all_keys(ui, editor, Section::Lesson));
}

//! The settings that belong to the whole scene.

use bevy_egui::egui::Ui;

use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::scene::Section;

const TRACING: [&str; 4] = ["size", "bounces", "clamp", "rounding"];

pub fn show(InMut(ui): InMut<Ui>, mut form: TableEditor) {
    let form = &mut form;
    fields::only(ui, form, Section::Lighting, &["shading", "specular"]);
    fields::only(ui, form, Section::Motion, &["spin_speed"]);
    fields::only(ui, form, Section::Camera, &["fov", "height"]);
    widgets::section(ui, "section-switches", true, |ui| {
        fields::all_but(ui, form, Section::Render, &[&TRACING[..], &["mistakes"]].concat());
        fields::only(ui, form, Section::Lighting, &["linear"]);
        fields::only(ui, form, Section::Shadows, &["mode"]);
    });
    widgets::section(ui, "section-model", false, |ui| {
        fields::all_but(ui, form, Section::Lighting, &["shading", "specular", "linear", "shader", "sliders"]);
        super::shader::show(ui, form);
        if widgets::explained(ui.button(tr("opengl-defaults")), "opengl-defaults").clicked() {
            form.scene.lighting.model = form.scene.lighting.model.with_opengl_defaults();
        }
    });
    widgets::section(ui, "section-camera", false, |ui| fields::all_but(ui, form, Section::Camera, &["fov", "height"]));
    widgets::section(ui, "section-tracing", false, |ui| fields::only(ui, form, Section::Render, &TRACING));
    widgets::section(ui, "section-motion", false, |ui| fields::all_but(ui, form, Section::Motion, &["spin_speed"]));
    widgets::section(ui, "render-mistakes", false, |ui| fields::only(ui, form, Section::Render, &["mistakes"]));
    widgets::section(ui, "section-lesson", false, |ui| fields::all(ui, form, Section::Lesson));
}

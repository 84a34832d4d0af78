//! The settings that belong to the whole scene.

use bevy_egui::egui::Ui;

use crate::{
    locale::tr,
    scene::Section,
    ui::{Lab, fields, widgets},
};

pub fn show(ui: &mut Ui, lab: &mut Lab) {
    fields::only(ui, lab, Section::Lighting, &["shading", "specular"]);
    fields::only(ui, lab, Section::Motion, &["spin_speed"]);
    fields::only(ui, lab, Section::Camera, &["fov", "height"]);
    widgets::section(ui, "section-switches", true, |ui| {
        fields::all_but(ui, lab, Section::Render, &["mistakes"]);
        fields::only(ui, lab, Section::Shadows, &["mode"]);
    });
    widgets::section(ui, "section-model", false, |ui| {
        fields::all_but(ui, lab, Section::Lighting, &["shading", "specular"]);
        if widgets::explained(ui.button(tr("opengl-defaults")), "opengl-defaults").clicked() {
            lab.scene.lighting.model = lab.scene.lighting.model.with_opengl_defaults();
        }
    });
    widgets::section(ui, "section-camera", false, |ui| fields::all_but(ui, lab, Section::Camera, &["fov", "height"]));
    widgets::section(ui, "section-motion", false, |ui| fields::all_but(ui, lab, Section::Motion, &["spin_speed"]));
    widgets::section(ui, "render-mistakes", false, |ui| fields::only(ui, lab, Section::Render, &["mistakes"]));
    widgets::section(ui, "section-lesson", false, |ui| fields::all(ui, lab, Section::Lesson));
}

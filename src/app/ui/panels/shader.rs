//! The example shaders, and a shader's own sliders.

use bevy_egui::egui::Ui;

use crate::app::prelude::*;
use crate::app::ui::fields::{self, Form};
use crate::app::ui::widgets;
use crate::scene::Section;

const EXAMPLES: [&str; 2] = ["toon", "gooch"];

pub fn show(ui: &mut Ui, form: &mut Form) {
    let lighting = &mut form.scene.lighting;
    let files = EXAMPLES.map(|name| Source::builtin(&format!("shaders/{name}.wgsl")));
    let current = files.iter().position(|file| lighting.shader.as_ref() == Some(file));
    fields::labelled(ui, tr("shader-examples"), |ui, _| {
        let labels = EXAMPLES.map(|name| tr(&format!("shader-{name}")));
        if let Some(index) =
            widgets::segments(ui, labels, current, ui.available_width()).filter(|it| Some(*it) != current)
        {
            (lighting.shader, lighting.sliders) = (Some(files[index].clone()), default());
        }
    });
    fields::only(ui, form, Section::Lighting, &["shader", "sliders"]);
}

//! The example shaders, and a shader's own sliders.

use bevy_egui::egui::{Button, Ui};

use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::{Action, widgets};
use crate::app::{document::Text, prelude::*};
use crate::scene::Section;

const EXAMPLES: [&str; 2] = ["toon", "gooch"];

pub fn show(ui: &mut Ui, editor: &mut TableEditor) {
    let lighting = &mut editor.scene.lighting;
    let files = EXAMPLES.map(|name| Source::builtin(&format!("shaders/{name}.wgsl")));
    let current = files.iter().position(|file| lighting.shader.as_ref() == Some(file));
    fields::labelled(ui, tr("shader-examples"), |ui, _| {
        let labels = EXAMPLES.map(|name| tr(&format!("shader-{name}")));
        if let Some(index) =
            widgets::segments(ui, labels, current, ui.available_width()).filter(|it| Some(*it) != current)
        {
            lighting.use_shader(files[index].clone());
            lighting.sliders.clear();
        }
    });
    if editor.scene.lighting.shader_text.is_empty() {
        fields::only_keys(ui, editor, Section::Lighting, &["shader"]);
    } else {
        fields::labelled(ui, tr("lighting-shader"), |ui, _| {
            if ui.add_sized([ui.available_width() - 24.0, 22.0], Button::new(tr("shader-held")).truncate()).clicked() {
                editor.actions.write(Action::EditText(Text::Shader));
            }
            if widgets::icon(ui, "×", "remove").clicked() {
                editor.scene.lighting.shader_text.clear();
            }
        });
    }
    fields::only_keys(ui, editor, Section::Lighting, &["sliders"]);
}

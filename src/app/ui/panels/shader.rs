//! The controls for the scene's shader: the examples, the shader in use, and that shader's own sliders.

use bevy_egui::egui::{Button, Ui};

use crate::app::document::Text;
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::{Action, theme, widgets};
use crate::scene::Section;

/// The names of the built-in example shaders.
const EXAMPLES: [&str; 2] = ["toon", "gooch"];

pub fn show(ui: &mut Ui, editor: &mut TableEditor) {
    fields::labelled(ui, tr("shader-examples"), |ui, _| example_buttons(ui, &mut editor.scene));
    if editor.scene.lighting.shader_text.is_empty() {
        fields::only_keys(ui, editor, Section::Lighting, &["shader"]);
    } else {
        fields::labelled(ui, tr("lighting-shader"), |ui, _| inline_shader_buttons(ui, editor));
    }
    fields::only_keys(ui, editor, Section::Lighting, &["sliders"]);
}

fn example_buttons(ui: &mut Ui, scene: &mut Scene) {
    let files = EXAMPLES.map(|name| Source::builtin(&format!("shaders/{name}.wgsl")));
    let labels = EXAMPLES.map(|name| tr(&format!("shader-{name}")));
    let current = files.iter().position(|file| scene.lighting.shader.as_ref() == Some(file));

    if let Some(clicked) = widgets::segments(ui, labels, current, ui.available_width())
        && Some(clicked) != current
    {
        scene.lighting.use_shader(files[clicked].clone());
        scene.lighting.sliders.clear();
    }
}

/// Shows the buttons that edit and remove a shader whose text is in the scene itself.
fn inline_shader_buttons(ui: &mut Ui, editor: &mut TableEditor) {
    let size = [ui.available_width() - widgets::ICON_ROOM, theme::ROW_HEIGHT];
    if ui.add_sized(size, Button::new(tr("shader-held")).truncate()).clicked() {
        editor.actions.write(Action::EditText(Text::Shader));
    }
    if widgets::remove_icon(ui).clicked() {
        editor.scene.lighting.shader_text.clear();
    }
}

//! The control for a key that names a file, with a preview if that is an image.

use std::sync::{Arc, Weak};

use bevy_egui::egui::{self, Button, ColorImage, Image, TextureHandle, TextureOptions, Ui, load::SizedTexture, vec2};

use super::widgets;
use crate::base::{Source, tr};
use crate::optics::Texture;
use crate::scene::schema::FileKind;

const PREVIEW_SIDE: u32 = 256;

/// Small copies of the textures that a panel shows, each with whether it has been shown in this frame.
#[derive(bevy::prelude::Resource, Default)]
pub struct Previews(Vec<(Weak<Texture>, TextureHandle, bool)>);

impl Previews {
    pub fn of(&mut self, context: &egui::Context, texture: &Arc<Texture>) -> SizedTexture {
        let index = self.0.iter().position(|(known, ..)| known.as_ptr() == Arc::as_ptr(texture)).unwrap_or_else(|| {
            let level = &texture.levels[texture.first_level_within(PREVIEW_SIDE)];
            let image = ColorImage::from_rgba_unmultiplied([level.width() as usize, level.height() as usize], level);
            self.0.push((
                Arc::downgrade(texture),
                context.load_texture("preview", image, TextureOptions::LINEAR),
                true,
            ));
            self.0.len() - 1
        });
        self.0[index].2 = true;
        SizedTexture::from_handle(&self.0[index].1)
    }

    pub fn drop_unused(&mut self) {
        self.0.retain_mut(|(.., used)| std::mem::take(used));
    }
}

/// Returns whether the user wants to choose a file.
pub fn show(ui: &mut Ui, file: &mut Option<Source>, kind: FileKind, preview: Option<SizedTexture>) -> bool {
    if let Some(preview) = preview {
        let thumbnail =
            Image::new(preview).maintain_aspect_ratio(false).fit_to_exact_size(vec2(30.0, 22.0)).corner_radius(3);
        ui.add(thumbnail).on_hover_ui(|ui| _ = ui.add(Image::new(preview).fit_to_exact_size(vec2(256.0, 256.0))));
    }
    let removable = file.is_some() && kind != FileKind::Model;
    let size = vec2(ui.available_width() - if removable { 24.0 } else { 0.0 }, 22.0);
    let mut button =
        ui.add_sized(size, Button::new(file.as_ref().map_or_else(|| tr("choose-file"), Source::file_name)).truncate());
    if let Some(file) = file {
        button = button.on_hover_text(file.to_string());
    }
    if removable && widgets::icon(ui, "×", "remove").clicked() {
        *file = None;
    }
    button.clicked()
}

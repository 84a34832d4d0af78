//! The control for a key that names a file, with a preview if the file is an image.

use std::sync::{Arc, Weak};

use bevy::prelude::Resource;
use bevy_egui::egui::load::SizedTexture;
use bevy_egui::egui::{self, Button, ColorImage, Image, TextureHandle, TextureOptions, Ui, Vec2};

use super::texture_menu::{self, BuiltInThumbnails};
use crate::app::ui::{theme, widgets};
use crate::base::{Source, tr};
use crate::optics::Texture;
use crate::scene::schema::FileKind;

/// The most texels along a side of a preview, and the preview's size in its tooltip.
const PREVIEW_SIDE: u32 = 256;
const THUMBNAIL_SIZE: Vec2 = Vec2::new(30.0, theme::ROW_HEIGHT);

/// A cache of small copies of the textures that the panels show.
#[derive(Resource, Default)]
pub struct Previews {
    of_scene: Vec<Preview>,
    pub(super) built_in: BuiltInThumbnails,
}

struct Preview {
    /// The full texture. Only its address is used, to recognise it.
    original: Weak<Texture>,
    handle: TextureHandle,
    is_used_this_frame: bool,
}

impl Previews {
    pub fn get_or_make(&mut self, context: &egui::Context, texture: &Arc<Texture>) -> SizedTexture {
        if let Some(preview) =
            self.of_scene.iter_mut().find(|preview| preview.original.as_ptr() == Arc::as_ptr(texture))
        {
            preview.is_used_this_frame = true;
            return SizedTexture::from_handle(&preview.handle);
        }

        let mip_level = &texture.levels[texture.first_level_within(PREVIEW_SIDE)];
        let size = [mip_level.width() as usize, mip_level.height() as usize];
        let image = ColorImage::from_rgba_unmultiplied(size, mip_level);
        let handle = context.load_texture("preview", image, TextureOptions::LINEAR);
        let sized_texture = SizedTexture::from_handle(&handle);
        self.of_scene.push(Preview { original: Arc::downgrade(texture), handle, is_used_this_frame: true });
        sized_texture
    }

    /// Ends a frame, and frees the previews that it did not show.
    pub fn drop_unused(&mut self) {
        self.of_scene.retain(|preview| preview.is_used_this_frame);
        for preview in &mut self.of_scene {
            preview.is_used_this_frame = false;
        }
    }
}

/// Which file the user wants for a key.
pub enum FileChoice {
    /// The file is still to be chosen, in a dialog.
    Browse,
    BuiltIn(Source),
}

pub fn show(
    ui: &mut Ui,
    file: &mut Option<Source>,
    kind: FileKind,
    preview: Option<SizedTexture>,
    thumbnails: &mut BuiltInThumbnails,
) -> Option<FileChoice> {
    if let Some(preview) = preview {
        thumbnail(ui, preview);
    }

    // A mesh must keep its model.
    let is_removable = file.is_some() && kind != FileKind::Model;
    let width = if is_removable { ui.available_width() - widgets::ICON_ROOM } else { ui.available_width() };
    let text = match file {
        Some(file) => file.file_name(),
        None if kind == FileKind::Image => tr("texture-none"),
        None => tr("choose-file"),
    };
    let mut button = ui.add_sized([width, theme::ROW_HEIGHT], Button::new(text).truncate());
    if let Some(file) = file {
        button = button.on_hover_text(file.to_string());
    }

    if is_removable && widgets::remove_icon(ui).clicked() {
        *file = None;
    }
    if kind == FileKind::Image {
        texture_menu::show(&button, thumbnails)
    } else {
        button.clicked().then_some(FileChoice::Browse)
    }
}

fn thumbnail(ui: &mut Ui, preview: SizedTexture) {
    let image = Image::new(preview).maintain_aspect_ratio(false).fit_to_exact_size(THUMBNAIL_SIZE).corner_radius(3);
    ui.add(image).on_hover_ui(|ui| {
        ui.add(Image::new(preview).fit_to_exact_size(Vec2::splat(PREVIEW_SIDE as f32)));
    });
}

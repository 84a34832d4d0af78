//! The menu that offers the built-in textures as small pictures, and any other image through a dialog.

use bevy_egui::egui::{self, Button, ColorImage, Image, Popup, Response, TextureHandle, TextureOptions, vec2};
use image::imageops;

use super::file::FileChoice;
use crate::base::{Job, Result, Source, limits, tr};
use crate::scene::builtin::TEXTURES;
use crate::scene::import::image::decode;

/// The size of a thumbnail in texels. It is shown at half of that, so that it is sharp on a dense screen.
const THUMBNAIL_TEXELS: [usize; 2] = [96, 64];

/// The thumbnails of [`TEXTURES`]. They are made when the menu is first opened.
#[derive(Default)]
pub struct BuiltInThumbnails {
    /// It is `None` until the job has ended, and empty if that failed.
    handles: Option<Vec<TextureHandle>>,
    job: Option<Job<Vec<ColorImage>>>,
}

impl BuiltInThumbnails {
    fn get(&mut self, context: &egui::Context) -> &[TextureHandle] {
        if let Some(images) = Job::finished(&mut self.job) {
            let upload = |image: ColorImage| context.load_texture("thumbnail", image, TextureOptions::LINEAR);
            self.handles = Some(images.unwrap_or_default().into_iter().map(upload).collect());
        } else if self.handles.is_none() && self.job.is_none() {
            self.job = Some(Job::loading(|| TEXTURES.into_iter().map(thumbnail).collect()));
        }
        self.handles.as_deref().unwrap_or_default()
    }
}

fn source(name: &str) -> Source {
    Source::builtin(&format!("textures/{name}"))
}

fn thumbnail(name: &str) -> Result<ColorImage> {
    let [width, height] = THUMBNAIL_TEXELS;
    let pixels = decode(&source(name).read(limits::DATA_FILE_BYTES)?)?;
    Ok(ColorImage::from_rgba_unmultiplied(THUMBNAIL_TEXELS, &imageops::thumbnail(&pixels, width as u32, height as u32)))
}

/// Shows the menu below `button` once that has been clicked, and returns what the user has chosen in it.
pub fn show(button: &Response, thumbnails: &mut BuiltInThumbnails) -> Option<FileChoice> {
    let mut choice = None;
    Popup::menu(button).show(|ui| {
        let size = vec2(THUMBNAIL_TEXELS[0] as f32, THUMBNAIL_TEXELS[1] as f32) / 2.0;
        let handles = thumbnails.get(ui.ctx());
        for (index, name) in TEXTURES.into_iter().enumerate() {
            let text = tr(&format!("texture-{}", name.replace('.', "-")));
            let entry = match handles.get(index) {
                Some(handle) => Button::new((Image::new((handle.id(), size)), text)),
                None => Button::new(text),
            };
            if ui.add(entry.min_size(size)).clicked() {
                choice = Some(FileChoice::BuiltIn(source(name)));
            }
        }
        ui.separator();
        if ui.button(tr("choose-file")).clicked() {
            choice = Some(FileChoice::Browse);
        }
    });
    choice
}

//! What is wrong with someone else's picture, and how that picture is to be read.

use bevy_egui::egui::{self, Color32, Image, RichText, Sense, Stroke, TextureId, Ui, vec2};

use crate::app::prelude::*;
use crate::app::ui::view::PaneTextures;
use crate::app::ui::{Draft, theme, widgets};
use crate::app::viewport::{Pane, Prober, StudentPicture};
use crate::diagnose::{Cause, Diagnosis, Picture, Verdict};

pub fn show(
    InMut(ui): InMut<Ui>,
    student_picture: Option<ResMut<StudentPicture>>,
    mut textures: PaneTextures,
    (mut draft, mut prober): (ResMut<Draft>, ResMut<Prober>),
) {
    let Some(mut student_picture) = student_picture else { return };
    ui.separator();
    match &student_picture.diagnosis {
        None if student_picture.problem.is_none() => widgets::note(ui, tr("diagnosis-working")),
        None => {}
        Some(diagnosis) => {
            causes(ui, diagnosis, &mut textures);
            for finding in &diagnosis.findings {
                ui.label(RichText::new(widgets::shortened(&finding.sentence())).strong());
                if ui.link(msg!("finding-pixel", x = finding.pixel.x, y = finding.pixel.y).to_string()).clicked() {
                    prober.click = Some((student_picture.place_of(finding.pixel.as_vec2() + 0.5), true));
                }
            }
            diagnosis.agreement().into_iter().for_each(|text| _ = ui.label(text));
            diagnosis.notes().into_iter().for_each(|text| widgets::note(ui, text));
            if let Some(camera) = diagnosis.camera
                && ui.button(tr("diagnosis-take-camera")).clicked()
            {
                (draft.camera, student_picture.options.free_camera) = (camera, false);
            }
        }
    }
    let Some(picture) = student_picture.picture.clone() else { return };
    widgets::section(ui, "diagnosis-options", false, |ui| {
        let StudentPicture { options, part, .. } = &mut *student_picture;
        widgets::with_help(ui.checkbox(&mut options.free_camera, tr("diagnosis-free-camera")), "diagnosis-free-camera");
        ui.horizontal(|ui| {
            let label = widgets::with_help(ui.label(tr("diagnosis-tolerance")), "diagnosis-tolerance");
            let mut levels = options.tolerance.into();
            widgets::whole_number(ui, &mut levels, 0..=64, 0.1, 40.0).labelled_by(label.id);
            options.tolerance = levels as u8;
        });
        let mut finds = options.part.is_none();
        if ui.checkbox(&mut finds, tr("diagnosis-find-part")).changed() {
            options.part = (!finds).then_some(*part);
        }
        let dragged = textures.of(Pane::WholePicture).and_then(|texture| dragged_part(ui, texture, &picture, *part));
        let chosen = dragged.or(typed_part(ui, &picture, *part));
        options.part = chosen.filter(|part| picture.holds(*part)).or(options.part);
    });
}

fn causes(ui: &mut Ui, diagnosis: &Diagnosis, textures: &mut PaneTextures) {
    let color = if diagnosis.verdict == Verdict::Matches { theme::GOOD } else { theme::WARNING };
    ui.label(RichText::new(diagnosis.summary().to_string()).color(color));
    diagnosis.causes.iter().for_each(|one| cause(ui, one));
    if let Some(redrawing) = &diagnosis.redrawing {
        let width = widgets::equal_width(ui, 2);
        let size = vec2(width, width * (redrawing.height() as f32 / redrawing.width() as f32).min(2.0));
        ui.horizontal_top(|ui| {
            for (pane, key) in [(Pane::Redrawing, "grade-redrawing"), (Pane::Compared, "grade-picture")] {
                ui.vertical(|ui| {
                    ui.set_width(width);
                    textures.of(pane).map(|texture| ui.add(Image::new((texture, size))));
                    widgets::note(ui, tr(key));
                });
            }
        });
    }
    if !diagnosis.alternatives.is_empty() {
        widgets::section(ui, "diagnosis-alternatives", false, |ui| {
            diagnosis.alternatives.iter().for_each(|one| cause(ui, one))
        });
    }
}

fn cause(ui: &mut Ui, cause: &Cause) {
    ui.add_space(4.0);
    ui.label(RichText::new(widgets::shortened(&cause.title())).strong());
    ui.label(cause.advice());
}

/// The whole picture in small, over which a new part can be dragged out.
fn dragged_part(ui: &mut Ui, texture: TextureId, picture: &Picture, part: URect) -> Option<URect> {
    let size = picture.size().as_vec2();
    let scale = ui.available_width() / size.max_element();
    let shown = ui.add(Image::new((texture, egui::Vec2::from((size * scale).to_array()))).sense(Sense::DRAG));
    let in_picture =
        |at: egui::Pos2| (Vec2::from(<[f32; 2]>::from(at - shown.rect.min)) / scale).round().min(size).as_uvec2();
    let ends = ui.input(|input| input.pointer.press_origin()).zip(shown.interact_pointer_pos());
    // It counts only when let go, since a new diagnosis moves the panel under the pointer.
    let held = ui.data_mut(|data| {
        ends.inspect(|&(from, to)| {
            _ = data.insert_temp(shown.id, URect::from_corners(in_picture(from), in_picture(to)))
        });
        data.get_temp::<URect>(shown.id).filter(|_| shown.dragged() || shown.drag_stopped())
    });
    let part = held.unwrap_or(part);
    let [min, max] =
        [part.min, part.max].map(|it| shown.rect.min + egui::Vec2::from((it.as_vec2() * scale).to_array()));
    for stroke in [Stroke::new(3.0, Color32::BLACK), Stroke::new(1.5, theme::ACCENT)] {
        ui.painter().rect_stroke(egui::Rect::from_min_max(min, max), 0, stroke, egui::StrokeKind::Middle);
    }
    let shown = shown.on_hover_cursor(egui::CursorIcon::Crosshair).on_hover_text(tr("diagnosis-drag-part"));
    held.filter(|_| shown.drag_stopped())
}

fn typed_part(ui: &mut Ui, picture: &Picture, part: URect) -> Option<URect> {
    let mut sides = [part.min.x, part.min.y, part.max.x, part.max.y];
    let keys = ["part-left", "part-top", "part-right", "part-bottom"];
    ui.columns(4, |columns| {
        for (index, ui) in columns.iter_mut().enumerate() {
            let label = ui.weak(tr(keys[index]));
            let range = 0..=picture.size()[index % 2];
            widgets::whole_number(ui, &mut sides[index], range, 0.25, ui.available_width()).labelled_by(label.id);
        }
    });
    Some(URect::new(sides[0], sides[1], sides[2], sides[3])).filter(|typed| *typed != part)
}

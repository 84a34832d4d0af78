//! The section of the homework tab that asks for a program's own numbers, when its picture does not give the fault away.

use bevy_egui::egui::{ComboBox, Label, RichText, ScrollArea, TextEdit, Ui};

use crate::app::prelude::*;
use crate::app::ui::{theme, widgets};
use crate::app::viewport::{Comparison, StudentPicture};
use crate::base::{Choice, Message, limits, machine};
use crate::cpu::Tracer;
use crate::cpu::explanation::format_tuple;
use crate::diagnose::numbers::{self, ExpectedValue, NumberCheck, ProgrammingLanguage};
use crate::optics::Camera;

/// The field for the output shows this many lines, and then scrolls.
const OUTPUT_ROWS: usize = 4;
const OUTPUT_HEIGHT: f32 = 72.0;

/// What the user has entered, and what was worked out from it.
#[derive(Default)]
pub struct NumbersForm {
    /// The picture that it is about.
    picture: Option<Source>,
    language: ProgrammingLanguage,
    was_copied: bool,
    output: String,
    question: Option<Question>,
    values: Vec<ExpectedValue>,
    /// It is `None` while there is no output.
    check: Option<Result<NumberCheck, Message>>,
}

/// The pixel that is asked about.
struct Question {
    /// The open scene, as it was when the question was asked.
    asked_of: Arc<ResolvedScene>,
    /// That scene with the camera that was found from the picture, if one was looked for.
    resolved: Arc<ResolvedScene>,
    camera: Option<Camera>,
    spin: f32,
    size: UVec2,
    pixel: UVec2,
}

impl Question {
    fn tracer(&self) -> Tracer<'_> {
        Tracer::new(&self.resolved, self.spin, self.size)
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    student_picture: Option<Res<StudentPicture>>,
    active: Res<ActiveScene>,
    comparison: Res<Comparison>,
    mut form: Local<NumbersForm>,
) {
    let picture = if let Comparison::File(file) = &*comparison { Some(file.clone()) } else { None };
    if form.picture != picture {
        *form = NumbersForm { picture, language: form.language, ..default() };
    }
    let Some(student_picture) = student_picture else { return };
    let Some(diagnosis) = &student_picture.diagnosis else { return };
    let Some(telling_pixel) = diagnosis.telling_pixel() else { return };

    // The student has written the pixel into their program, so it stays the same when they draw a new picture.
    let (spin, size, camera) = (diagnosis.spin, diagnosis.drawn_size, diagnosis.camera);
    let old = form.question.as_ref().filter(|old| old.size == size);
    if !old.is_some_and(|old| Arc::ptr_eq(&old.asked_of, &active) && old.spin == spin && old.camera == camera) {
        let pixel = old.map_or(telling_pixel, |old| old.pixel);
        let with_camera =
            |camera: Camera| active.0.with_settings_of(Scene { camera, ..Scene::clone(&active.0.scene) }.into());
        let resolved = camera.map_or(active.0.clone(), |camera| with_camera(camera).into());
        form.ask(Question { asked_of: active.0.clone(), resolved, camera, spin, size, pixel });
    }
    widgets::section(ui, "numbers-title", false, |ui| form.show(ui));
}

impl NumbersForm {
    fn ask(&mut self, question: Question) {
        self.values = numbers::expected_values(&question.tracer(), question.pixel.as_vec2() + 0.5);
        self.question = Some(question);
        self.check_output();
    }

    fn check_output(&mut self) {
        let question = self.question.as_ref().filter(|_| !self.output.trim().is_empty());
        self.check = question.map(|question| numbers::check(&question.tracer(), question.pixel, &self.output));
    }

    fn show(&mut self, ui: &mut Ui) {
        let Some(Question { pixel, size, .. }) = self.question else { return };
        widgets::note(ui, msg!("numbers-intro", x = pixel.x, y = pixel.y, width = size.x, height = size.y).to_string());
        let statements = numbers::print_statements(self.language, pixel, &self.values);
        ui.horizontal(|ui| self.copy_controls(ui, &statements));

        let label = ui.label(tr("numbers-output"));
        let field =
            TextEdit::multiline(&mut self.output).code_editor().lock_focus(false).char_limit(limits::PASTED_CHARACTERS);
        let field = field.desired_rows(OUTPUT_ROWS).desired_width(f32::INFINITY).hint_text("N = (0.1, 0.2, 0.9)");
        let scrolled = ScrollArea::vertical().id_salt("output").max_height(OUTPUT_HEIGHT).show(ui, |ui| ui.add(field));
        if scrolled.inner.labelled_by(label.id).changed() {
            self.check_output();
        }
        ui.scope(|ui| self.verdict(ui));

        widgets::section(ui, "numbers-statements", false, |ui| {
            ui.add(Label::new(RichText::new(&statements).monospace()).selectable(true));
        });
        widgets::section(ui, "numbers-ours", false, |ui| {
            for value in self.values.iter().filter(|value| value.is_asked_for()) {
                ui.label(format!("{} = {}", value.label(), format_tuple(&value.numbers)));
            }
        });
    }

    fn copy_controls(&mut self, ui: &mut Ui, statements: &str) {
        ComboBox::from_id_salt("language").selected_text(self.language.label()).show_ui(ui, |ui| {
            for language in ProgrammingLanguage::ALL {
                self.was_copied &= !ui.selectable_value(&mut self.language, *language, language.label()).changed();
            }
        });
        let has_copied = self.was_copied && machine::has_copied(statements);
        if ui.button(if has_copied { tr("numbers-copied") } else { tr("numbers-copy") }).clicked() {
            ui.ctx().copy_text(statements.to_owned());
            self.was_copied = true;
        }
    }

    fn verdict(&self, ui: &mut Ui) {
        match &self.check {
            None => {}
            Some(Err(cause)) => widgets::warning(ui, cause.to_string()),
            Some(Ok(check)) => {
                let color = if check.first_difference.is_some() { theme::WARNING } else { theme::GOOD };
                for (index, sentence) in check.sentences().iter().map(Message::to_string).enumerate() {
                    if index == 0 {
                        widgets::colored(ui, color, sentence)
                    } else {
                        ui.label(sentence)
                    };
                }
            }
        }
    }
}

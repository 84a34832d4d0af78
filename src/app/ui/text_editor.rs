//! The scene's text and the shader's, applied as they are typed. What does not parse changes nothing.

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{self, Color32, Label, RichText, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui};

use super::{Action, UiState, theme, widgets};
use crate::app::document::{CurrentScene, Document, Text, apply_text};
use crate::app::prelude::*;

/// More would make each key slow.
const MOST_BYTES: usize = 300_000;
/// In seconds. A shader takes longer to compile than a key to press.
const TYPING_PAUSE: f64 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TextEditor>().add_systems(Update, open.in_set(AppSystems::Act));
    // Any action may save or leave, and must then know whether the text works.
    let is_due = |editor: Res<TextEditor>, document: Res<Document>, mut actions: MessageReader<Action>| {
        let is_asked = actions.read().count() > 0;
        document.has_new_text() && (is_asked || editor.last_key.is_none())
    };
    let systems = (apply_text, show_unapplied).chain().run_if(is_due);
    app.add_systems(Update, systems.after(AppSystems::Play).before(AppSystems::Act));
}

#[derive(Resource, Default)]
pub struct TextEditor {
    /// It takes the side panel's place.
    pub open: Option<Text>,
    /// The scene's text, which is slow to write out. None once it is out of date.
    scene_text: Option<String>,
    /// The shader as it was before the text that is not yet applied was typed.
    shader_before_typing: String,
    /// When a key was last pressed, until the pause after it is over.
    last_key: Option<f64>,
}

/// Text with an error can come from a recovery copy, and must not stay out of sight.
fn show_unapplied(mut editor: ResMut<TextEditor>, document: Res<Document>) {
    editor.last_key = None;
    editor.open = editor.open.or(document.first_unapplied());
}

fn open(mut actions: MessageReader<Action>, mut editor: ResMut<TextEditor>, mut state: ResMut<UiState>) {
    for action in actions.read() {
        if let Action::EditText(text) = action {
            (editor.open, state.hides_panels) = (Some(*text), false);
        }
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut editor: ResMut<TextEditor>,
    mut document: ResMut<Document>,
    scene: Res<CurrentScene>,
    active: Res<ActiveScene>,
) {
    let Some(kind) = editor.open else { return };
    widgets::row_from_right(ui, |ui| {
        let closes = ui.button(tr("close")).clicked();
        let labels = ["text-shader", "text-scene"].map(tr);
        let chosen = widgets::segments(ui, labels, Some(usize::from(kind == Text::Scene)), ui.available_width());
        editor.open = Some(chosen.map_or(kind, |index| [Text::Shader, Text::Scene][index])).filter(|_| !closes);
    });
    // A long text is not written again at each change only to be refused again.
    let is_too_long = editor.scene_text.as_ref().is_some_and(|text| text.len() > MOST_BYTES);
    if document.is_changed() || (scene.is_changed() && !is_too_long) {
        editor.scene_text = None;
    }
    let unapplied = document.unapplied(kind);
    let mut text = match (unapplied, kind) {
        (Some(unapplied), _) => unapplied.text.clone(),
        (None, Text::Scene) => {
            editor.scene_text.get_or_insert_with(|| document.editable_text(&scene).text.clone()).clone()
        }
        (None, Text::Shader) if scene.lighting.shader_text.is_empty() => {
            active.shader.as_deref().unwrap_or_default().into()
        }
        (None, Text::Shader) => scene.lighting.shader_text.clone(),
    };
    if text.len() > MOST_BYTES && unapplied.is_none() {
        return widgets::note(ui, tr("too-long-to-edit"));
    }

    if kind == Text::Shader && unapplied.is_none() {
        editor.shader_before_typing.clone_from(&text);
    }

    let problem = unapplied.and_then(|unapplied| unapplied.problem.clone());
    let foot = egui::Panel::bottom("text status").resizable(false).frame(egui::Frame::new().inner_margin(6));
    let request = foot.show(ui, |ui| status(ui, kind, problem.as_ref())).inner;
    let faulty = problem.and_then(|problem| Some(problem.place?.line));
    let now = ui.input(|input| input.time);
    if field(ui, kind, &mut text, faulty, request == Some(Request::GoToProblem)) {
        // Typing that is taken back must not move the shader from its file into the scene.
        if kind == Text::Shader && text == editor.shader_before_typing {
            document.discard_text(kind);
        } else {
            document.type_text(kind, text, &scene);
        }
        editor.last_key = Some(now);
    }
    if request == Some(Request::Discard) {
        document.discard_text(kind);
        editor.scene_text = None;
    }
    if let Some(then) = editor.last_key {
        editor.last_key = Some(then).filter(|_| now - then < TYPING_PAUSE && editor.open == Some(kind));
        ui.ctx().request_repaint();
    }
}

/// What the user asks for about a text with an error.
#[derive(Clone, Copy, PartialEq)]
enum Request {
    GoToProblem,
    Discard,
}

fn status(ui: &mut Ui, kind: Text, problem: Option<&Diagnostic>) -> Option<Request> {
    let Some(problem) = problem else {
        widgets::note(ui, tr(if kind == Text::Scene { "text-scene-hint" } else { "text-shader-hint" }));
        return None;
    };
    ui.add(Label::new(RichText::new(widgets::shortened(&problem.headline())).color(theme::ERROR)).wrap());
    problem.cause.help().into_iter().for_each(|help| widgets::note(ui, widgets::shortened(&help)));
    let row = ui.horizontal(|ui| {
        let line = problem.place.as_ref().map(|place| place.line);
        let goes = line.is_some_and(|line| ui.button(msg!("text-go-to", line = line).to_string()).clicked());
        let discards = widgets::with_help(ui.button(tr("text-discard")), "text-discard").clicked();
        goes.then_some(Request::GoToProblem).or(discards.then_some(Request::Discard))
    });
    row.inner
}

/// Returns whether the text has changed. `faulty` is a line to mark.
fn field(ui: &mut Ui, kind: Text, text: &mut String, faulty: Option<usize>, goes_to_problem: bool) -> bool {
    const GUTTER: i8 = 34;
    let id = egui::Id::new("text editor").with(kind as usize);
    let font = TextStyle::Monospace.resolve(ui.style());
    let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = LayoutJob { wrap: egui::text::TextWrapping { max_width: width, ..default() }, ..default() };
        job.append("", 0.0, TextFormat::simple(font.clone(), Color32::WHITE));
        for (line, number) in text.as_str().split_inclusive('\n').zip(1..) {
            let is_comment = line.trim_start().starts_with(if kind == Text::Scene { "#" } else { "//" });
            let color = if is_comment { ui.visuals().weak_text_color() } else { Color32::from_gray(228) };
            let background =
                if faulty == Some(number) { theme::ERROR.gamma_multiply(0.3) } else { Color32::TRANSPARENT };
            job.append(line, 0.0, TextFormat { background, ..TextFormat::simple(font.clone(), color) });
        }
        ui.ctx().fonts_mut(|fonts| fonts.layout_job(job))
    };
    let area = ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        let edit = TextEdit::multiline(text).id(id).code_editor().layouter(&mut lay_out);
        let edit = edit.margin(egui::Margin { left: GUTTER, ..egui::Margin::same(4) }).char_limit(MOST_BYTES);
        let output = edit.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        let rows = &output.galley.rows;
        let firsts = rows.iter().enumerate().filter(|(index, _)| *index == 0 || rows[index - 1].ends_with_newline);
        for ((_, row), number) in firsts.zip(1..) {
            let (rect, is_faulty) = (row.rect().translate(output.galley_pos.to_vec2()), faulty == Some(number));
            if is_faulty && goes_to_problem {
                ui.scroll_to_rect(rect, Some(egui::Align::Center));
            }
            if ui.clip_rect().y_range().intersects(rect.y_range()) {
                let (at, color) = (
                    egui::pos2(output.galley_pos.x - 7.0, rect.top()),
                    if is_faulty { theme::ERROR } else { Color32::from_gray(115) },
                );
                ui.painter().text(at, egui::Align2::RIGHT_TOP, number, font.clone(), color);
            }
        }
        output.response.changed()
    });
    area.inner
}

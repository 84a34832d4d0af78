//! The editor for the scene's text, the shader's text and a student's GLSL.
//!
//! The text is applied as it is typed. Text that does not parse changes nothing.

mod code_field;
mod coloring;
mod find;
mod glsl_footer;
mod indenting;

use bevy_egui::egui::{Frame, Margin, Panel, ScrollArea, Ui};
use code_field::{CodeField, MarkedLine};
use find::FindBar;

use super::fields::{self, TableEditor};
use super::{Action, UiState, run, theme, widgets};
use crate::app::document::{CurrentScene, Document, Text, apply_text};
use crate::app::prelude::*;
use crate::app::viewport::GlslReview;
use crate::glsl::Stage;
use crate::scene::Section;

/// A longer text would make each key press slow.
const MAX_TEXT_BYTES: usize = 300_000;
/// Text is applied after this many seconds without a key press, since a shader takes longer to compile than a key
/// takes to press.
const TYPING_PAUSE: f64 = 0.25;
/// A shader's sliders take at most this share of the editor's height, and scroll if they need more.
const MAX_SLIDERS_SHARE: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TextEditor>();
    app.add_observer(open).add_observer(close).add_observer(show_line);

    // An action does not wait for the pause. It may save or leave the scene, and must then know whether the text works.
    let is_due = has_new_text.and_eager(has_typing_paused.or_eager(on_message::<Action>));
    let systems = (apply_text, show_unapplied).chain().run_if(is_due);
    app.add_systems(Update, systems.after(AppSystems::Play).before(AppSystems::Act));
}

/// A request to open the editor on one of the texts.
#[derive(Event)]
pub struct OpenTextEditor(pub Text);

/// A request to scroll to a line that has just been repaired, and to mark it until the next key press.
#[derive(Event)]
pub struct ShowLine(pub Text, pub usize);

/// A request to close the editor. Text that has an error is kept, as it is when the user clicks Close.
#[derive(Event)]
pub struct CloseTextEditor;

#[derive(Resource, Default)]
pub struct TextEditor {
    /// The text that is being edited. While there is one, the editor takes the side panel's place.
    pub open: Option<Text>,
    /// A cache of the scene's text, which is slow to write out. It is `None` once it is out of date.
    scene_text: Option<String>,
    /// The shader as it was before the text that is not yet applied was typed.
    shader_before_typing: String,
    /// The time of the last key press, in egui's seconds. It is `None` once the pause after it is over.
    last_key_time: Option<f64>,
    find_bar: FindBar,
    /// The line of the last [`ShowLine`], and whether it has been scrolled to.
    repaired_line: Option<(Text, usize, bool)>,
}

impl TextEditor {
    fn forget_outdated_text(&mut self, has_document_changed: bool, has_scene_changed: bool) {
        // A text that is too long is not written out again at each change, only to be refused again.
        let is_too_long = self.scene_text.as_ref().is_some_and(|text| text.len() > MAX_TEXT_BYTES);
        if has_document_changed || (has_scene_changed && !is_too_long) {
            self.scene_text = None;
        }
    }

    /// The text that stands for the scene or its shader as they are, leaving aside any typing that is not applied.
    fn applied_text(&mut self, kind: Text, document: &Document, scene: &Scene, active: &ActiveScene) -> String {
        match kind {
            Text::Scene => self.scene_text.get_or_insert_with(|| document.editable_text(scene).text.clone()).clone(),
            Text::Shader if scene.lighting.shader_text.is_empty() => {
                active.shader.as_ref().map(|shader| shader.text.clone()).unwrap_or_default()
            }
            Text::Shader => scene.lighting.shader_text.clone(),
            Text::Vertex | Text::Fragment => {
                let stage = kind.stage().unwrap_or(Stage::Vertex);
                let own_text = &scene.glsl.texts[stage as usize];
                if own_text.is_empty() { active.glsl_file_text(stage) } else { own_text }.to_owned()
            }
        }
    }

    fn mark_repaired_line(&mut self, kind: Text) -> Option<MarkedLine> {
        let (_, line, was_scrolled_to) = self.repaired_line.as_mut().filter(|(of_kind, ..)| *of_kind == kind)?;
        Some(MarkedLine { line: *line, color: theme::GOOD, is_scrolled_to: !std::mem::replace(was_scrolled_to, true) })
    }

    /// Keeps frames coming until the pause after the last key is over. Leaving the text ends the pause at once.
    fn wait_for_pause(&mut self, ui: &Ui, shown_kind: Text) {
        let Some(last_key_time) = self.last_key_time else { return };
        let now = ui.input(|input| input.time);
        if now - last_key_time >= TYPING_PAUSE || self.open != Some(shown_kind) {
            self.last_key_time = None;
        }
        ui.ctx().request_repaint();
    }
}

fn has_new_text(document: Res<Document>) -> bool {
    document.has_new_text()
}

fn has_typing_paused(editor: Res<TextEditor>) -> bool {
    editor.last_key_time.is_none()
}

/// Opens the editor on any text that has an error. Such text can come from a recovery copy, and must not stay hidden.
fn show_unapplied(mut editor: ResMut<TextEditor>, document: Res<Document>) {
    editor.last_key_time = None;
    if editor.open.is_none() {
        editor.open = document.first_unapplied();
    }
}

fn open(request: On<OpenTextEditor>, mut editor: ResMut<TextEditor>, mut state: ResMut<UiState>) {
    editor.open = Some(request.0);
    state.hides_panels = false;
}

fn show_line(request: On<ShowLine>, mut editor: ResMut<TextEditor>) {
    editor.repaired_line = Some((request.0, request.1, false));
}

fn close(_: On<CloseTextEditor>, mut editor: ResMut<TextEditor>) {
    editor.open = None;
    editor.last_key_time = None;
}

pub fn show(world: &mut World, ui: &mut Ui) {
    run(world, ui, shader_sliders);
    run(world, ui, edit_text);
}

/// Shows the shader's sliders below its text, so that one can be tried as soon as it is typed.
fn shader_sliders(InMut(ui): InMut<Ui>, editor: Res<TextEditor>, active: Res<ActiveScene>, mut table: TableEditor) {
    let panel = Panel::bottom("shader sliders").resizable(false).show_separator_line(false);
    // The panel is there even when it is empty, so that the widgets after it keep their ids.
    if editor.open != Some(Text::Shader) || active.sliders.is_empty() {
        panel.exact_size(0.0).frame(Frame::NONE).show(ui, |_| ());
        return;
    }
    let wanted_height = active.sliders.len() as f32 * (theme::ROW_HEIGHT + theme::ROW_GAP) + theme::ROW_GAP;
    let panel = panel.exact_size(wanted_height.min(ui.available_height() * MAX_SLIDERS_SHARE));
    panel.frame(Frame::new().inner_margin(Margin::symmetric(6, 0))).show(ui, |ui| {
        let area = ScrollArea::vertical().min_scrolled_height(0.0);
        area.show(ui, |ui| {
            ui.add_space(theme::ROW_GAP / 2.0);
            fields::only_keys(ui, &mut table, Section::Lighting, &["sliders"]);
        });
    });
}

/// Shows the text, and hands whatever is typed to the document.
fn edit_text(
    InMut(ui): InMut<Ui>,
    mut editor: ResMut<TextEditor>,
    mut document: ResMut<Document>,
    scene: Res<CurrentScene>,
    active: Res<ActiveScene>,
    review: Res<GlslReview>,
) {
    let Some(kind) = editor.open else { return };
    editor.open = widgets::row_from_right(ui, |ui| header(ui, kind, &scene, &mut editor.find_bar));
    editor.repaired_line.take_if(|_| scene.is_changed() && scene.glsl.texts.iter().all(String::is_empty));
    editor.forget_outdated_text(document.is_changed(), scene.is_changed());

    let mut text;
    let mut problem = None;
    if let Some(unapplied) = document.unapplied(kind) {
        text = unapplied.text.clone();
        problem = unapplied.problem.clone();
    } else {
        text = editor.applied_text(kind, &document, &scene, &active);
        if text.len() > MAX_TEXT_BYTES {
            widgets::note(ui, tr("too-long-to-edit"));
            return;
        }
        if kind == Text::Shader {
            editor.shader_before_typing.clone_from(&text);
        }
    }

    let matches = ui.scope(|ui| editor.find_bar.show(ui, &text)).inner;
    let footer_panel = Panel::bottom("text status").resizable(false).frame(Frame::new().inner_margin(6));
    let show_footer = |ui: &mut Ui| match kind.stage().filter(|_| problem.is_none()) {
        Some(stage) => glsl_footer::show(ui, stage, &scene, &review),
        None => (problem.as_ref().and_then(line_of), footer(ui, kind, problem.as_ref())),
    };
    let (error_line, clicked) = footer_panel.show(ui, show_footer).inner;
    let error_mark = error_line.map(|line| MarkedLine {
        line,
        color: theme::ERROR,
        is_scrolled_to: clicked == Some(ProblemButton::GoToLine),
    });
    let field = CodeField { kind, marked_line: editor.mark_repaired_line(kind).or(error_mark), matches };
    if field.show(ui, &mut text) {
        editor.repaired_line = None;
        // Typing that is taken back must not move the shader from its file into the scene.
        if kind == Text::Shader && text == editor.shader_before_typing {
            document.discard_text(kind);
        } else {
            document.type_text(kind, text, &scene);
        }
        editor.last_key_time = Some(ui.input(|input| input.time));
    }
    if clicked == Some(ProblemButton::Discard) {
        document.discard_text(kind);
        editor.scene_text = None;
    }
    editor.wait_for_pause(ui, kind);
}

/// Shows Close, Find and the switch between the two texts, from right to left. Returns the text to edit from now on.
fn header(ui: &mut Ui, current: Text, scene: &Scene, find_bar: &mut FindBar) -> Option<Text> {
    let from_right: &[Text] = match current {
        Text::Scene | Text::Shader => &[Text::Shader, Text::Scene],
        // One program holds both shaders.
        _ if scene.glsl.holder_of(Stage::Fragment) == Stage::Vertex => &[],
        Text::Vertex | Text::Fragment => &[Text::Fragment, Text::Vertex],
    };
    let closes = ui.button(tr("close")).clicked();
    if widgets::with_help(ui.button(tr("find")), "find").clicked() {
        find_bar.open();
    }
    let labels = from_right.iter().map(|kind| kind.title().to_string());
    let current_index = from_right.iter().position(|kind| *kind == current);
    let clicked = widgets::segments(ui, labels, current_index, ui.available_width());
    if closes {
        return None;
    }
    Some(clicked.map_or(current, |index| from_right[index]))
}

/// The buttons under a text that has an error.
#[derive(Clone, Copy, PartialEq)]
enum ProblemButton {
    GoToLine,
    Discard,
}

/// Shows the text's problem, or a hint if it has none. Returns the button that was clicked.
fn footer(ui: &mut Ui, kind: Text, problem: Option<&Diagnostic>) -> Option<ProblemButton> {
    let Some(problem) = problem else {
        let hint = match kind {
            Text::Scene => tr("text-scene-hint"),
            Text::Shader => tr("text-shader-hint"),
            Text::Vertex | Text::Fragment => tr("text-glsl-hint"),
        };
        widgets::note(ui, hint);
        return None;
    };
    widgets::colored(ui, theme::ERROR, widgets::shortened(&problem.headline()));
    if let Some(help) = problem.cause.help() {
        widgets::note(ui, widgets::shortened(&help));
    }

    let mut clicked = None;
    ui.horizontal(|ui| {
        if let Some(line) = line_of(problem)
            && ui.button(msg!("text-go-to", line = line).to_string()).clicked()
        {
            clicked = Some(ProblemButton::GoToLine);
        }
        if widgets::with_help(ui.button(tr("text-discard")), "text-discard").clicked() {
            clicked = Some(ProblemButton::Discard);
        }
    });
    clicked
}

fn line_of(problem: &Diagnostic) -> Option<usize> {
    Some(problem.place.as_ref()?.line)
}

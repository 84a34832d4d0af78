//! The scene's text and the shader's, applied as they are typed. What does not parse waits here, and changes nothing.

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{self, Color32, Label, RichText, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui};

use super::{Action, Draft, UiState, theme, widgets};
use crate::app::document::{CurrentScene, Document};
use crate::app::prelude::*;
use crate::scene::{import::wgsl, read::SceneFile};

/// More would make each key slow.
const MOST_BYTES: usize = 300_000;
/// In seconds. A shader takes longer to compile than a key to press.
const TYPING_PAUSE: f64 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TextEditor>().add_systems(Update, open.in_set(AppSystems::Act));
    app.add_observer(|_: On<SceneOpened>, mut editor: ResMut<TextEditor>| editor.buffers = default());
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Text {
    Scene,
    Shader,
}

#[derive(Resource, Default)]
pub struct TextEditor {
    /// It takes the side panel's place.
    pub open: Option<Text>,
    buffers: [Buffer; 2],
}

#[derive(Default)]
struct Buffer {
    text: String,
    /// The scene that the text stands for.
    of: Option<Scene>,
    /// When it was last changed, if that has not been applied.
    typed: Option<f64>,
    problem: Option<Diagnostic>,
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
    (mut editor, mut draft, mut document): (ResMut<TextEditor>, ResMut<Draft>, ResMut<Document>),
    (scene, active): (Res<CurrentScene>, Res<ActiveScene>),
) {
    let Some(kind) = editor.open else { return };
    widgets::from_right(ui, |ui| {
        let closes = ui.button(tr("close")).clicked();
        let labels = ["text-shader", "text-scene"].map(tr);
        let chosen = widgets::segments(ui, labels, Some(usize::from(kind == Text::Scene)), ui.available_width());
        editor.open = Some(chosen.map_or(kind, |index| [Text::Shader, Text::Scene][index])).filter(|_| !closes);
    });
    let (is_leaving, buffer) = (editor.open != Some(kind), &mut editor.buffers[kind as usize]);
    let id = egui::Id::new("text editor").with(kind as usize);
    let is_typing = ui.memory(|memory| memory.has_focus(id));
    // A long text is not written again at each change only to be refused again.
    if buffer.typed.is_none() && buffer.problem.is_none() && buffer.text.len() <= MOST_BYTES {
        match kind {
            Text::Shader if scene.lighting.shader_text.is_empty() => {
                buffer.text = active.shader.as_deref().unwrap_or_default().into()
            }
            Text::Shader => buffer.text.clone_from(&scene.lighting.shader_text),
            Text::Scene if buffer.of.as_ref() != Some(&scene) || (document.is_changed() && !is_typing) => {
                (buffer.text, buffer.of) = (document.text_of(&scene).text, Some(Scene::clone(&scene)));
            }
            Text::Scene => {}
        }
    }
    if buffer.text.len() > MOST_BYTES && buffer.typed.is_none() && buffer.problem.is_none() {
        return widgets::note(ui, tr("too-long-to-edit"));
    }

    let foot = egui::Panel::bottom("text status").resizable(false).frame(egui::Frame::new().inner_margin(6));
    let goes_to_problem = foot.show(ui, |ui| status(ui, kind, buffer)).inner;
    // Whatever comes next may be a save.
    let (now, is_done) =
        ui.input(|input| (input.time, is_leaving || input.modifiers.command || input.pointer.any_down()));
    if field(ui, id, kind, buffer, goes_to_problem) {
        buffer.typed = Some(now);
    }
    match buffer.typed {
        Some(then) if now - then < TYPING_PAUSE && !is_done => ui.ctx().request_repaint(),
        Some(_) => {
            (buffer.typed, buffer.problem) = (None, apply(kind, buffer, &mut draft, &mut document).err());
            // So that it is not rewritten under the cursor.
            buffer.of = Some(draft.0.clone());
        }
        None => {}
    }
}

fn apply(kind: Text, buffer: &Buffer, scene: &mut Scene, document: &mut Document) -> Result<()> {
    if kind == Text::Shader {
        wgsl::check_text(&buffer.text)?;
        (scene.lighting.shader, scene.lighting.shader_text) = (None, buffer.text.clone());
        return Ok(());
    }
    let mut typed = SceneFile::parse(document.text_of(scene).source, buffer.text.clone())?;
    typed.scene.adopt_identities(scene);
    scene.clone_from(&typed.scene);
    document.take_typed(typed);
    Ok(())
}

/// Returns whether the user wants to see the line at fault.
fn status(ui: &mut Ui, kind: Text, buffer: &mut Buffer) -> bool {
    let Some(problem) = buffer.problem.clone() else {
        widgets::note(ui, tr(if kind == Text::Scene { "text-scene-hint" } else { "text-shader-hint" }));
        return false;
    };
    ui.add(Label::new(RichText::new(widgets::brief(&problem.headline())).color(theme::ERROR)).wrap());
    problem.cause.help().into_iter().for_each(|help| widgets::note(ui, widgets::brief(&help)));
    let row = ui.horizontal(|ui| {
        let goes =
            problem.place.is_some_and(|place| ui.button(msg!("text-go-to", line = place.line).to_string()).clicked());
        if widgets::explained(ui.button(tr("text-discard")), "text-discard").clicked() {
            *buffer = default();
        }
        goes
    });
    row.inner
}

/// Returns whether the text has changed.
fn field(ui: &mut Ui, id: egui::Id, kind: Text, buffer: &mut Buffer, goes_to_problem: bool) -> bool {
    const GUTTER: i8 = 34;
    let (font, faulty) = (
        TextStyle::Monospace.resolve(ui.style()),
        buffer.problem.as_ref().and_then(|it| Some(it.place.as_ref()?.line)),
    );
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
        let edit = TextEdit::multiline(&mut buffer.text).id(id).code_editor().layouter(&mut lay_out);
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

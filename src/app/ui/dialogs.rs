//! Questions that stop the work: which file, and what to do with unsaved edits.

use bevy::render::renderer::RenderDevice;
use bevy_egui::egui::{self, Button, Key, Modal, ScrollArea, TextEdit, Ui};

use super::actions::{Action, Purpose};
use super::{Drops, export::Exporting, help, name_of, theme, widgets};
use crate::app::document::{Document, Edit};
use crate::app::prelude::*;
use crate::base::{CAPABILITIES, DialogKind, FileDialog, FileRequest, limits};
use crate::scene::{picture_file, schema::FileKind};

#[derive(Resource, Default, Deref)]
pub struct ActiveDialog(pub Option<Dialog>);

/// Belongs to the main window. None where there is none.
#[derive(Resource, Default)]
pub struct SystemDialog(pub Option<FileDialog>);

pub enum Dialog {
    Unsaved(Action),
    /// The action waits for an export to end.
    Exporting(Action),
    /// Reverting would drop typed text.
    Revert,
    /// The file has changes of its own. With what to do once the scene is saved.
    Overwrite(Source, Option<Box<Action>>),
    /// The system's own is open.
    System(Purpose, Option<Job<Option<Vec<Source>>>>),
    /// With the files that it leaves out, and whether it has been copied.
    Link(String, Vec<String>, bool),
    Typed(Purpose, String),
    Code(String),
    Figure(UVec2),
    Help(help::Topic),
}

impl Purpose {
    fn title(&self) -> String {
        tr(match self {
            Self::Open => "menu-open",
            Self::SaveAs(_) => "menu-save-as",
            Self::Screenshot => "menu-screenshot",
            Self::Figure(_) => "menu-figure",
            Self::Pack => "menu-pack",
            Self::LessonFolder => "menu-course",
            Self::StudentPicture => "comparison-file",
            Self::NewModel => "add-model",
            Self::Key(..) | Self::Supply(_) => "choose-file",
        })
    }

    /// The extensions that a file to be written may have, the usual one first. Empty for a file to be read.
    pub(super) fn writes(&self) -> &'static [&'static str] {
        match self {
            Self::SaveAs(_) => &["toml"],
            Self::Screenshot | Self::Figure(_) => &picture_file::EXTENSIONS,
            Self::Pack => &["zip"],
            _ => &[],
        }
    }

    fn extensions(&self) -> Vec<String> {
        let kinds = match self {
            Self::Open => vec![FileKind::Scene, FileKind::Model, FileKind::Image, FileKind::Shader],
            Self::StudentPicture => vec![FileKind::Image],
            Self::NewModel => vec![FileKind::Model],
            Self::Key(.., kind) => vec![*kind],
            _ => Vec::new(),
        };
        let known = kinds.into_iter().flat_map(FileKind::extensions).chain(self.writes()).copied();
        // Filters on Linux tell the cases apart.
        known.flat_map(|extension| [extension.to_owned(), extension.to_uppercase()]).collect()
    }

    /// A file to be written must have its extension, or it would not open again.
    fn completed(&self, file: &Source) -> Source {
        let lacking = self.writes().first().filter(|_| !self.writes().contains(&&*file.extension()));
        lacking.map_or(file.clone(), |wanted| file.with_path(file.path().with_added_extension(wanted)))
    }

    /// Beside what is open, and if it is to be written, named after that.
    fn suggestion(&self, target: &Source) -> Source {
        let folder = if let Source::Disk(_) = target {
            target.packed().map_or(target.folder(), |(zip, _)| zip.folder())
        } else {
            Source::typed(".")
        };
        folder.join(
            self.writes()
                .first()
                .map(|it| std::path::Path::new(&target.file_name()).with_extension(it))
                .unwrap_or_default(),
        )
    }

    fn ask_system(&self, dialog: FileDialog, target: &Source) -> Job<Option<Vec<Source>>> {
        let asking = match self {
            Self::Open => DialogKind::Files,
            Self::NewModel | Self::Key(.., FileKind::Model) if !CAPABILITIES.has_disk => DialogKind::Files,
            Self::LessonFolder => DialogKind::Folder,
            _ if self.writes().is_empty() => DialogKind::File,
            _ => DialogKind::Destination,
        };
        let (title, kind) = (self.title().trim_end_matches('…').to_owned(), tr("supported-files"));
        let request =
            FileRequest { asking, title, kind, extensions: self.extensions(), suggestion: self.suggestion(target) };
        Job::awaiting(async move { Ok(dialog.ask(request).await) })
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    (mut active, mut drops): (ResMut<ActiveDialog>, ResMut<Drops>),
    (system, document, device): (Res<SystemDialog>, Res<Document>, Option<Res<RenderDevice>>),
    mut exporting: ResMut<Exporting>,
    mut actions: MessageWriter<Action>,
) {
    if let Some(Dialog::Exporting(next)) =
        active.0.take_if(|dialog| matches!(dialog, Dialog::Exporting(_)) && !exporting.is_busy())
    {
        // After a failure the scene stays, so that its notice can be read.
        actions.write_batch(exporting.done.is_some().then_some(next));
        ui.ctx().request_repaint();
    }
    let (context, target) = (ui.ctx(), &document.target);
    if let Some(Dialog::System(purpose, job)) = &mut active.0 {
        *job = job.take().or_else(|| Some(purpose.ask_system(system.0.clone()?, target)));
        if let Some(outcome) = if job.is_some() { Job::finished(job) } else { Some(Ok(None)) } {
            let retype =
                |file: Source| Some(Dialog::Typed(purpose.clone(), file.path().to_string_lossy().into_owned()));
            let chosen = outcome.unwrap_or_default();
            // A model comes with the files that it names.
            let first = chosen.iter().flatten().min_by_key(|file| FileKind::of(file) != FileKind::Model).cloned();
            active.0 = match (chosen, first) {
                (None, _) => retype(purpose.suggestion(target)),
                (Some(_), None) => None,
                (Some(all), _) if *purpose == Purpose::Open => {
                    drops.add(all);
                    None
                }
                // The system has not asked whether to replace this one.
                (_, Some(file)) if purpose.completed(&file) != file && purpose.completed(&file).exists() => {
                    retype(purpose.completed(&file))
                }
                (_, Some(file)) => {
                    actions.write(Action::UseFile(purpose.clone(), purpose.completed(&file)));
                    None
                }
            };
            context.request_repaint();
        }
    }
    let Some(dialog) = &mut active.0 else { return };
    let modal = Modal::new("dialog".into()).frame(theme::dialog()).show(context, |ui| {
        let width = match dialog {
            Dialog::Code(_) => 800.0,
            Dialog::Help(_) => 640.0,
            _ => 480.0,
        };
        ui.set_width(context.content_rect().width().min(width) - 48.0);
        match dialog {
            Dialog::Unsaved(next) => unsaved(ui, &document, next),
            Dialog::Exporting(next) => {
                ui.label(tr("exporting-text"));
                let abandons = buttons(ui, "cancel", |ui| ui.button(tr("exporting-abandon")).clicked().then_some(()));
                abandons.map(|()| {
                    *exporting = default();
                    next.clone()
                })
            }
            Dialog::Revert => {
                ui.heading(msg!("revert-title", name = name_of(target)).to_string());
                ui.label(tr("revert-text"));
                let revert = Action::Confirmed(Action::Edit(Edit::Revert).into());
                buttons(ui, "cancel", |ui| ui.button(tr("menu-revert")).clicked().then_some(revert))
            }
            Dialog::Overwrite(file, next) => {
                ui.heading(msg!("overwrite-title", name = name_of(target)).to_string());
                let purpose = Purpose::SaveAs(next.clone());
                let replace = Action::UseFile(purpose.clone(), file.clone());
                either(
                    ui,
                    tr("overwrite-text"),
                    ("menu-save-as", Action::ChooseFile(purpose)),
                    ("dialog-replace", replace),
                )
            }
            Dialog::System(purpose, _) if !CAPABILITIES.has_disk && !purpose.writes().is_empty() => {
                ui.label(tr("status-exporting"));
                None
            }
            Dialog::System(..) => {
                ui.label(tr("dialog-waiting"));
                None
            }
            Dialog::Typed(purpose, text) => typed(ui, purpose, text),
            Dialog::Figure(size) => {
                figure(ui, size, device.map_or(u32::MAX, |it| it.limits().max_texture_dimension_2d))
            }
            Dialog::Help(topic) => {
                help::show(ui, *topic);
                buttons(ui, "close", |_| None)
            }
            Dialog::Link(address, left_out, is_copied) => link(ui, address, left_out, is_copied),
            Dialog::Code(text) => {
                code(ui, text);
                None
            }
        }
    });
    if modal.should_close() {
        active.0 = None;
        context.request_repaint();
    }
    actions.write_batch(modal.inner);
}

/// A row of buttons at the right, with the one that closes the dialog first.
fn buttons<T>(ui: &mut Ui, dismiss: &str, others: impl FnOnce(&mut Ui) -> Option<T>) -> Option<T> {
    ui.add_space(10.0);
    widgets::row_from_right(ui, |ui| {
        let answer = others(ui);
        if answer.is_some() | default_button(ui, Button::new(tr(dismiss))) {
            ui.close();
        }
        answer
    })
}

/// Takes the keyboard's focus if nothing in the dialog has it, so that Enter presses it and Tab goes on from it.
fn default_button(ui: &mut Ui, button: Button) -> bool {
    let response = ui.add(button);
    if ui
        .memory(|memory| memory.focused())
        .and_then(|id| ui.ctx().read_response(id))
        .is_none_or(|focused| focused.layer_id != ui.layer_id())
    {
        response.request_focus();
    }
    response.clicked()
}

/// Text with an error cannot be saved, so the user is offered the text in place of Save.
fn unsaved(ui: &mut Ui, document: &Document, next: &Action) -> Option<Action> {
    let name = name_of(&document.target);
    let discard = ("unsaved-discard", Action::Confirmed(next.clone().into()));
    if let Some(kind) = document.first_unapplied() {
        ui.heading(msg!("unapplied-title", name = name).to_string());
        let text = msg!("unapplied-text", text = kind.title()).to_string();
        return either(ui, text, ("unapplied-show", Action::EditText(kind)), discard);
    }
    ui.heading(msg!("unsaved-title", name = name).to_string());
    either(ui, tr("unsaved-text"), ("menu-save", Action::Save(Some(next.clone().into()))), discard)
}

fn either(ui: &mut Ui, text: String, first: (&str, Action), second: (&str, Action)) -> Option<Action> {
    ui.label(text);
    buttons(ui, "cancel", |ui| {
        let first = default_button(ui, theme::primary(tr(first.0))).then_some(first.1);
        first.or(ui.button(tr(second.0)).clicked().then_some(second.1))
    })
}

fn typed(ui: &mut Ui, purpose: &Purpose, text: &mut String) -> Option<Action> {
    ui.heading(purpose.title().trim_end_matches('…'));
    let label = ui.label(tr("dialog-type-path"));
    let field = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)).labelled_by(label.id);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let typed = Source::typed(text);
    let (named, file) = (
        !text.trim().is_empty() && typed.stamp().is_folder == (*purpose == Purpose::LessonFolder),
        purpose.completed(&typed),
    );
    let replaces = named && !purpose.writes().is_empty() && file.exists();
    if replaces {
        ui.colored_label(theme::WARNING, tr("dialog-exists"));
    }
    buttons(ui, "cancel", |ui| {
        let button: Button = theme::primary(tr(if replaces { "dialog-replace" } else { "ok" }));
        let accepted = ui.add_enabled(named, button).clicked() || (entered && named && !replaces);
        accepted.then(|| Action::UseFile(purpose.clone(), file))
    })
}

fn figure(ui: &mut Ui, size: &mut UVec2, most: u32) -> Option<Action> {
    ui.heading(tr("menu-figure").trim_end_matches('…'));
    ui.label(tr("figure-text"));
    ui.horizontal(|ui| {
        for (side, key) in size.as_mut().iter_mut().zip(["figure-width", "figure-height"]) {
            let label = ui.label(tr(key));
            widgets::whole_number(ui, side, 1..=limits::RENDER_SIDE.min(most), 1.0, 64.0).labelled_by(label.id);
            ui.add_space(10.0);
        }
    });
    buttons(ui, "cancel", |ui| {
        default_button(ui, theme::primary(tr("figure-export"))).then_some(Action::ChooseFile(Purpose::Figure(*size)))
    })
}

fn link(ui: &mut Ui, address: &str, left_out: &[String], is_copied: &mut bool) -> Option<Action> {
    ui.heading(tr("menu-share").trim_end_matches('…'));
    ui.label(msg!("share-text", count = address.len()).to_string());
    ui.add(
        egui::Label::new(egui::RichText::new(widgets::shortened(address)).monospace().weak())
            .truncate()
            .show_tooltip_when_elided(false),
    );
    if !left_out.is_empty() {
        ui.colored_label(
            theme::WARNING,
            msg!("share-left-out", names = widgets::shortened(&left_out.join(", "))).to_string(),
        );
    }
    buttons(ui, "close", |ui| {
        if ui.add(theme::primary(tr("copy"))).clicked() | !std::mem::replace(is_copied, true) {
            ui.ctx().copy_text(address.to_owned());
        }
        None
    })
}

fn code(ui: &mut Ui, text: &str) {
    ui.heading(tr("menu-export").trim_end_matches('…'));
    let height = (ui.ctx().content_rect().height() - 150.0).max(40.0);
    ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).monospace()).selectable(true).extend());
    });
    buttons(ui, "close", |ui| {
        default_button(ui, theme::primary(tr("copy"))).then(|| ui.ctx().copy_text(text.to_owned()))
    });
}

//! Questions that stop the work: which file, and what to do with unsaved edits.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use bevy::tasks::block_on;
use bevy_egui::egui::{self, Button, Key, Modal, ScrollArea, TextEdit, Ui};

use super::{
    Action, Lab,
    actions::{self, save_as},
    theme, widgets,
};
use crate::{
    files::Source,
    job::Job,
    locale::{msg, tr},
    scene::{
        Id, Section,
        schema::{Datum, FileKind},
    },
    screen::Rival,
};

/// rfd answers "cancelled" also where the system has no file dialog. Nobody cancels this quickly.
const TOO_QUICK: Duration = Duration::from_millis(500);

/// What a file is wanted for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// With what to do once it is saved.
    SaveAs(Option<Box<Action>>),
    Screenshot,
    Reference,
    NewModel,
    /// A key of a material or an object, or else of the lighting.
    Key(Option<Id>, &'static str, FileKind),
}

pub enum Dialog {
    Unsaved(Action),
    /// The file has changes of its own. With what to do once the scene is saved.
    Overwrite(PathBuf, Option<Box<Action>>),
    /// The system's own is open. Its job also says whether it ever was.
    System(Purpose, Option<Job<(Option<PathBuf>, bool)>>),
    Typed(Purpose, String),
    Code(String),
}

impl Purpose {
    fn title(&self) -> String {
        tr(match self {
            Self::Open => "menu-open",
            Self::SaveAs(_) => "menu-save-as",
            Self::Screenshot => "menu-screenshot",
            Self::Reference => "rival-file",
            Self::NewModel => "add-model",
            Self::Key(..) => "choose-file",
        })
    }

    /// The extension of a file to be written.
    fn writes(&self) -> Option<&'static str> {
        match self {
            Self::SaveAs(_) => Some("toml"),
            Self::Screenshot => Some("png"),
            _ => None,
        }
    }

    fn extensions(&self) -> Vec<String> {
        let kinds = match self {
            Self::Open => vec![FileKind::Scene, FileKind::Model, FileKind::Image, FileKind::Shader],
            Self::Reference => vec![FileKind::Image],
            Self::NewModel => vec![FileKind::Model],
            Self::Key(.., kind) => vec![*kind],
            Self::SaveAs(_) | Self::Screenshot => Vec::new(),
        };
        let known = kinds.into_iter().flat_map(FileKind::extensions).copied().chain(self.writes());
        // Filters on Linux tell the cases apart.
        known.flat_map(|extension| [extension.to_owned(), extension.to_uppercase()]).collect()
    }

    /// A file to be written must have its extension, or it would not open again.
    fn completed(&self, path: PathBuf) -> PathBuf {
        match self.writes() {
            Some(wanted) if Source::disk(&path).extension() != wanted => path.with_added_extension(wanted),
            _ => path,
        }
    }
}

/// The folder to start in, and the name to suggest.
fn suggestion(purpose: &Purpose, lab: &Lab) -> (PathBuf, String) {
    let folder = match &lab.document.target {
        Source::Disk(path) => path.parent().map(Path::to_owned),
        Source::Builtin(_) => std::env::current_dir().ok(),
    };
    let name = purpose.writes().map(|extension| Path::new(&lab.document.target.file_name()).with_extension(extension));
    (folder.unwrap_or_default(), name.unwrap_or_default().to_string_lossy().into_owned())
}

pub fn choose(purpose: Purpose, lab: &mut Lab) {
    let (folder, name) = suggestion(&purpose, lab);
    let Some(dialog) = lab.desk.system_dialog.clone() else {
        return lab.desk.dialog = Some(Dialog::Typed(purpose, folder.join(name).to_string_lossy().into_owned()));
    };
    let dialog = dialog.set_title(purpose.title().trim_end_matches('…'));
    let dialog =
        dialog.set_directory(folder).set_file_name(name).add_filter(tr("supported-files"), &purpose.extensions());
    let writes = purpose.writes().is_some();
    let job = Job::start(lab.waker, move |_| {
        let start = Instant::now();
        let chosen = if writes { block_on(dialog.save_file()) } else { block_on(dialog.pick_file()) };
        (chosen.map(PathBuf::from), start.elapsed() > TOO_QUICK)
    });
    lab.desk.dialog = Some(Dialog::System(purpose, Some(job)));
}

fn use_file(purpose: Purpose, path: PathBuf, lab: &mut Lab) {
    let file = Source::disk(&path);
    match purpose {
        Purpose::Open => lab.act(Action::Receive(path)),
        Purpose::SaveAs(next) => save_as(path, next, lab),
        Purpose::Screenshot => {
            lab.spin.paused |= lab.screen.is_refining();
            lab.screen.screenshot = Some(path);
        }
        Purpose::Reference => lab.act(Action::Compare(Some(Rival::File(file)))),
        Purpose::NewModel => lab.act(Action::AddModel(file)),
        Purpose::Key(owner, key, kind) => lab.document.attach(file.clone(), move |scene| {
            let table = scene.table(owner.map_or(Some(Section::Lighting), |id| scene.find(id))?);
            if kind == FileKind::Model {
                table.set("shape", &Datum::Text("mesh".into()), &file).ok()?;
            }
            table.set(key, &Datum::File(Some(file.clone())), &file).ok().and(None)
        }),
    }
}

pub fn show(context: &egui::Context, lab: &mut Lab) {
    let Some(mut dialog) = lab.desk.dialog.take() else { return };
    if let Dialog::System(purpose, job) = &mut dialog
        && let Some(outcome) = Job::finished(job)
    {
        let (chosen, was_open) = outcome.unwrap_or_default();
        let (folder, name) = suggestion(purpose, lab);
        let retype = |path: PathBuf| Some(Dialog::Typed(purpose.clone(), path.to_string_lossy().into_owned()));
        match chosen.map(|chosen| (purpose.completed(chosen.clone()), chosen)) {
            // The system has not asked whether to replace this one.
            Some((path, chosen)) if path != chosen && path.exists() => lab.desk.dialog = retype(path),
            Some((path, _)) => use_file(purpose.clone(), path, lab),
            None if !was_open => lab.desk.dialog = retype(folder.join(name)),
            None => {}
        }
        return context.request_repaint();
    }
    let modal = Modal::new("dialog".into()).frame(theme::dialog()).show(context, |ui| {
        ui.set_width(
            context.content_rect().width().min(if matches!(dialog, Dialog::Code(_)) { 800.0 } else { 480.0 }) - 48.0,
        );
        match &mut dialog {
            Dialog::Unsaved(next) => unsaved(ui, next, lab),
            Dialog::Overwrite(path, next) => overwrite(ui, path, next, lab),
            Dialog::System(..) => _ = ui.label(tr("dialog-waiting")),
            Dialog::Typed(purpose, text) => typed(ui, purpose, text, lab),
            Dialog::Code(text) => code(ui, text),
        }
    });
    if modal.should_close() {
        context.request_repaint();
    } else {
        lab.desk.dialog = Some(dialog);
    }
}

/// A row of buttons at the right, with the one that closes the dialog first.
fn buttons(ui: &mut Ui, dismiss: &str, others: impl FnOnce(&mut Ui) -> bool) {
    ui.add_space(10.0);
    widgets::from_right(ui, |ui| {
        if others(ui) | ui.button(tr(dismiss)).clicked() {
            ui.close();
        }
    });
}

fn unsaved(ui: &mut Ui, next: &Action, lab: &mut Lab) {
    ui.heading(msg!("unsaved-title", name = lab.scene_name()).to_string());
    ui.label(tr("unsaved-text"));
    buttons(ui, "cancel", |ui| {
        let (save, discard) =
            (ui.add(theme::primary(tr("menu-save"))).clicked(), ui.button(tr("unsaved-discard")).clicked());
        if save {
            actions::save(Some(next.clone().into()), lab);
        } else if discard {
            actions::perform(next.clone(), lab);
        }
        save || discard
    });
}

fn overwrite(ui: &mut Ui, path: &Path, next: &Option<Box<Action>>, lab: &mut Lab) {
    ui.heading(msg!("overwrite-title", name = lab.scene_name()).to_string());
    ui.label(tr("overwrite-text"));
    buttons(ui, "cancel", |ui| {
        let elsewhere = ui.add(theme::primary(tr("menu-save-as"))).clicked();
        let replace = ui.button(tr("dialog-replace")).clicked();
        if elsewhere {
            choose(Purpose::SaveAs(next.clone()), lab);
        } else if replace {
            save_as(path.to_owned(), next.clone(), lab);
        }
        elsewhere || replace
    });
}

fn typed(ui: &mut Ui, purpose: &Purpose, text: &mut String, lab: &mut Lab) {
    ui.heading(purpose.title().trim_end_matches('…'));
    let label = ui.label(tr("dialog-type-path"));
    let field = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)).labelled_by(label.id);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let typed = Path::new(text.trim().trim_matches('"'));
    let typed =
        typed.strip_prefix("~").ok().zip(dirs::home_dir()).map_or(typed.to_owned(), |(rest, home)| home.join(rest));
    let (named, path) = (typed.file_name().is_some() && !typed.is_dir(), purpose.completed(typed));
    let replaces = named && purpose.writes().is_some() && path.exists();
    if replaces {
        ui.colored_label(theme::WARNING, tr("dialog-exists"));
    }
    buttons(ui, "cancel", |ui| {
        let button: Button = theme::primary(tr(if replaces { "dialog-replace" } else { "ok" }));
        let accepted = ui.add_enabled(named, button).clicked() || (entered && named && !replaces);
        if accepted {
            use_file(purpose.clone(), path, lab);
        }
        accepted
    });
}

fn code(ui: &mut Ui, text: &str) {
    ui.heading(tr("menu-export").trim_end_matches('…'));
    let height = (ui.ctx().content_rect().height() - 150.0).max(40.0);
    ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).monospace()).selectable(true).extend());
    });
    buttons(ui, "close", |ui| {
        ui.add(theme::primary(tr("copy"))).clicked().then(|| ui.ctx().copy_text(text.to_owned())).is_some()
    });
}

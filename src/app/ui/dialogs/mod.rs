//! The modal dialogs, of which at most one is open at a time.

mod buttons;
mod figure;
mod file_choice;
mod help;
mod outputs;
mod questions;
mod recording;
mod sweep_keys;

use bevy::render::renderer::RenderDevice;
use bevy_egui::egui::{Modal, ScrollArea, Ui};
use figure::FigureForm;
pub use file_choice::SystemDialog;
pub use help::Topic;
use sweep_keys::SweepKey;

use super::actions::{Action, Purpose};
use super::dispatch::ActionSystems;
use super::export::Exporting;
use super::{run, theme};
use crate::app::document::{CurrentScene, Document, Selection};
use crate::app::prelude::*;
use crate::app::viewport::Viewport;
use crate::base;
use crate::scene::opengl::opengl_calls;

const USUAL_WIDTH: f32 = 480.0;
const HELP_WIDTH: f32 = 640.0;
const CODE_WIDTH: f32 = 800.0;
/// The part of a dialog's width that is left for its frame and for a gap to the window's edges.
const SIDE_MARGINS: f32 = 48.0;
/// The part of the window's height that a long text leaves for the dialog's heading, buttons and frame.
const HEIGHT_AROUND_TEXT: f32 = 150.0;
const MIN_TEXT_HEIGHT: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ActiveDialog>();
    app.init_resource::<SystemDialog>();
    app.add_message::<OpenDialog>();
    app.add_systems(Update, open_dialogs.in_set(ActionSystems::Serve));
}

/// The dialog that is open, if any.
#[derive(Resource, Default, Deref)]
pub struct ActiveDialog(pub Option<Dialog>);

/// A dialog, with all that it remembers while it is open.
pub enum Dialog {
    /// Offers to save the scene before `next` leaves it.
    Unsaved {
        next: Action,
    },
    /// Holds `next` back until an export has ended.
    WaitForExport {
        next: Action,
    },
    /// Warns that reverting drops typed text.
    Revert,
    /// Warns that `file` has changes of its own. `next` follows once the scene is saved.
    Overwrite {
        file: Source,
        next: Option<Box<Action>>,
    },
    /// Waits for the system's file dialog. `job` is `None` until that has been opened.
    ChooseFile {
        purpose: Purpose,
        job: Option<file_choice::FileChoiceJob>,
    },
    /// Lets the user type a path, where the system's file dialog cannot do the job.
    TypePath {
        purpose: Purpose,
        path: String,
    },
    /// Shows a link, and the names of the files that the link leaves out.
    Link {
        address: String,
        /// Says what the link opens.
        description: base::Message,
        left_out: Vec<String>,
        has_tried_copy: bool,
    },
    OpenGlCode(String),
    /// Asks what a figure is to show.
    Figure(FigureForm),
    /// Shows the progress of a series of pictures.
    Recording,
    Help(Topic),
}

/// A request to open a dialog, in place of any that is open.
#[derive(Message, Clone)]
pub enum OpenDialog {
    ChooseFile(Purpose),
    #[cfg_attr(not(has_web_page), expect(dead_code, reason = "only the web page can make a link"))]
    Link {
        address: String,
        left_out: Vec<String>,
    },
    #[cfg_attr(not(has_web_page), expect(dead_code, reason = "only the web page can make a link"))]
    GameLink(String),
    OpenGlCode,
    Figure,
    Help(Topic),
}

fn open_dialogs(
    mut requests: MessageReader<OpenDialog>,
    mut active: ResMut<ActiveDialog>,
    scene: Res<CurrentScene>,
    resolved: Res<ActiveScene>,
    selection: Res<Selection>,
    viewport: Res<Viewport>,
    mut notices: ResMut<Notices>,
) {
    for request in requests.read().cloned() {
        let dialog = match request {
            OpenDialog::ChooseFile(purpose) => {
                if !purpose.writes_file() {
                    notices.set(Activity::Opening, None);
                }
                Dialog::ChooseFile { purpose, job: None }
            }
            OpenDialog::Link { address, left_out } => Dialog::Link {
                description: msg!("share-text", count = address.len()),
                address,
                left_out,
                has_tried_copy: false,
            },
            OpenDialog::GameLink(address) => {
                Dialog::Link { description: msg!("share-game"), address, left_out: Vec::new(), has_tried_copy: false }
            }
            OpenDialog::OpenGlCode => {
                let material = scene.material_of(selection.0).map(|index| &scene.materials[index]);
                Dialog::OpenGlCode(opengl_calls(&scene, material.map(|material| (&*material.name, material.optics))))
            }
            OpenDialog::Figure => {
                Dialog::Figure(FigureForm::new(viewport.size, scene.spins(), SweepKey::all(&resolved, selection.0)))
            }
            OpenDialog::Help(topic) => Dialog::Help(topic),
        };
        active.0 = Some(dialog);
    }
}

/// Ends a dialog whose wait is over, and draws the dialog that is then open.
pub fn show(world: &mut World, ui: &mut Ui) {
    run(world, ui, questions::continue_after_export);
    run(world, ui, file_choice::poll_system_dialog);
    run(world, ui, recording::follow_recording);
    run(world, ui, show_active_dialog);
}

fn show_active_dialog(
    InMut(ui): InMut<Ui>,
    mut active: ResMut<ActiveDialog>,
    document: Res<Document>,
    device: Option<Res<RenderDevice>>,
    mut exporting: ResMut<Exporting>,
    mut actions: MessageWriter<Action>,
) {
    let Some(dialog) = &mut active.0 else { return };
    let context = ui.ctx();
    let modal = Modal::new("dialog".into()).frame(theme::dialog(ui)).show(context, |ui| {
        ui.set_width(context.content_rect().width().min(dialog.width()) - SIDE_MARGINS);
        dialog.show(ui, &document, &mut exporting, device.as_deref())
    });

    if modal.should_close() {
        active.0 = None;
        context.request_repaint();
    }
    if let Some(answer) = modal.inner {
        actions.write(answer);
    }
}

impl Dialog {
    fn width(&self) -> f32 {
        match self {
            Self::OpenGlCode(_) => CODE_WIDTH,
            Self::Help(_) => HELP_WIDTH,
            _ => USUAL_WIDTH,
        }
    }

    /// Draws the dialog's contents, and returns the action that the user has answered with, if any.
    fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        exporting: &mut Exporting,
        device: Option<&RenderDevice>,
    ) -> Option<Action> {
        match self {
            Self::Unsaved { next } => return questions::unsaved(ui, document, next),
            Self::WaitForExport { next } => return questions::wait_for_export(ui, exporting, next),
            Self::Revert => return questions::revert(ui, document),
            Self::Overwrite { file, next } => return questions::overwrite(ui, document, file, next.clone()),
            Self::TypePath { purpose, path } => return file_choice::type_path(ui, purpose, path),
            Self::Figure(form) => return form.show(ui, device),

            // These dialogs ask nothing.
            Self::ChooseFile { purpose, .. } => file_choice::waiting_note(ui, purpose),
            Self::Link { address, description, left_out, has_tried_copy } => {
                outputs::link(ui, address, description, left_out, has_tried_copy)
            }
            Self::Recording => recording::show(ui, exporting),
            Self::OpenGlCode(code) => outputs::opengl_code(ui, code),
            Self::Help(topic) => help::show(ui, *topic),
        }
        None
    }
}

/// The heading of the dialog that a menu item opens: the item's text without its "…".
fn heading_for(menu_key: &str) -> String {
    tr(menu_key).trim_end_matches('…').to_owned()
}

/// Lets a dialog's long text take as much height as the window can spare.
fn fit_to_window(ui: &Ui, area: ScrollArea) -> ScrollArea {
    let height = (ui.ctx().content_rect().height() - HEIGHT_AROUND_TEXT).max(MIN_TEXT_HEIGHT);
    area.max_height(height).min_scrolled_height(height)
}

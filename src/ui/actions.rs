//! What menus, shortcuts and dropped files ask for.

use std::path::PathBuf;

use bevy_egui::egui::{self, Event, InputState, Key, KeyboardShortcut, Modifiers};

use super::{
    Lab, Tab,
    dialogs::{self, Dialog, Purpose},
};
use crate::{
    export::opengl_calls,
    files::Source,
    scene::{ShapeKind, builtin, schema::FileKind},
    screen::Rival,
    stage::Spin,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Asks for a file, and then uses it.
    Choose(Purpose),
    /// A dropped or opened file, of any kind.
    Receive(PathBuf),
    Open(Source),
    AddModel(Source),
    /// Takes up the edits that an earlier window left.
    Restore,
    New,
    Save,
    Revert,
    Export,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    Deselect,
    Pause,
    Step,
    Reset,
    ToggleHelp,
    TogglePanels,
    Compare(Option<Rival>),
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Where two share a key, the one with more modifiers comes first.
static SHORTCUTS: [(Modifiers, Key, Action); 18] = [
    (Modifiers::COMMAND, Key::N, Action::New),
    (Modifiers::COMMAND, Key::O, Action::Choose(Purpose::Open)),
    (COMMAND_SHIFT, Key::S, Action::Choose(Purpose::SaveAs(None))),
    (Modifiers::COMMAND, Key::S, Action::Save),
    (Modifiers::NONE, Key::F12, Action::Choose(Purpose::Screenshot)),
    (Modifiers::COMMAND, Key::Q, Action::Quit),
    (COMMAND_SHIFT, Key::Z, Action::Redo),
    (Modifiers::COMMAND, Key::Y, Action::Redo),
    (Modifiers::COMMAND, Key::Z, Action::Undo),
    (Modifiers::COMMAND, Key::D, Action::Duplicate),
    (Modifiers::NONE, Key::Delete, Action::Delete),
    // A Mac's key of that name.
    (Modifiers::NONE, Key::Backspace, Action::Delete),
    (Modifiers::NONE, Key::Escape, Action::Deselect),
    (Modifiers::NONE, Key::Space, Action::Pause),
    (Modifiers::NONE, Key::N, Action::Step),
    (Modifiers::NONE, Key::R, Action::Reset),
    (Modifiers::NONE, Key::H, Action::ToggleHelp),
    (Modifiers::NONE, Key::P, Action::TogglePanels),
];

impl Action {
    pub(super) fn shortcut(&self) -> Option<KeyboardShortcut> {
        SHORTCUTS
            .iter()
            .find(|(.., action)| action == self)
            .map(|(modifiers, key, _)| KeyboardShortcut::new(*modifiers, *key))
    }

    /// Whether it may be asked for while a text field has the keyboard.
    fn works_while_typing(&self) -> bool {
        matches!(self, Self::New | Self::Choose(_) | Self::Save | Self::Quit)
    }

    fn drops_edits(&self) -> bool {
        matches!(self, Self::Open(_) | Self::Restore | Self::New | Self::Quit)
    }
}

pub fn has_scene_key(input: &InputState) -> bool {
    [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown].into_iter().any(|key| input.key_down(key))
}

pub fn read_shortcuts(context: &egui::Context, lab: &mut Lab) {
    if lab.desk.dialog.is_some() {
        return;
    }
    let (typing, in_menu) = (lab.desk.needs_keyboard, egui::Popup::is_any_open(context));
    let mut take = |event: &Event| {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = *event else { return false };
        let found = SHORTCUTS.iter().find(|(wanted, its_key, _)| *its_key == key && modifiers.matches_exact(*wanted));
        let found =
            found.map(|(.., action)| action).filter(|action| !(typing || in_menu) || action.works_while_typing());
        let wanted = found.filter(|action| !repeat || matches!(action, Action::Step | Action::Undo | Action::Redo));
        lab.desk.actions.extend(wanted.cloned());
        found.is_some()
    };
    context.input_mut(|input| input.events.retain(|event| !take(event)));
}

pub fn perform_all(context: &egui::Context, lab: &mut Lab) {
    lab.desk.actions.extend(lab.document.interrupted.take().map(Action::Open));
    for action in std::mem::take(&mut lab.desk.actions) {
        if action.drops_edits() && lab.document.is_dirty() {
            lab.desk.dialog = Some(Dialog::Unsaved(action));
        } else {
            perform(action, lab);
        }
        context.request_repaint();
    }
}

/// Asks no questions about unsaved edits.
pub fn perform(action: Action, lab: &mut Lab) {
    let (document, desk) = (&mut *lab.document, &mut *lab.desk);
    let selection = document.selection;
    match action {
        Action::Choose(purpose) => dialogs::choose(purpose, lab),
        Action::Receive(path) => receive(Source::disk(&path), lab),
        Action::Open(source) => document.open(source),
        Action::AddModel(file) => {
            document.attach(file.clone(), move |scene| Some(scene.add_object(ShapeKind::Mesh, Some(file.clone()))))
        }
        Action::Restore => lab.recovery.restore(document),
        Action::New => {
            document.open(builtin::source(builtin::BLANK));
            desk.tab = Tab::Outline;
        }
        Action::Save => save(None, lab),
        Action::Revert => document.revert(),
        Action::Export => {
            let scene = document.scene();
            let material = scene.material_of(selection).map(|index| &scene.materials[index]);
            desk.dialog =
                Some(Dialog::Code(opengl_calls(scene, material.map(|material| (&*material.name, material.optics)))));
        }
        Action::Quit => desk.quits = true,
        Action::Undo => document.undo(),
        Action::Redo => document.redo(),
        Action::Duplicate => {
            let copy = document.edit(None, |scene| scene.duplicate(selection?));
            document.selection = copy.filter(|copy| document.scene().find(*copy).is_some()).or(selection);
        }
        Action::Delete => document.edit(None, |scene| selection.into_iter().for_each(|id| scene.delete(id))),
        Action::Deselect => (document.selection, desk.prober) = Default::default(),
        Action::Pause => lab.spin.paused ^= true,
        Action::Step => lab.spin.step(),
        Action::Reset => {
            document.reset_places();
            lab.spin.degrees = 0.0;
        }
        Action::ToggleHelp => lab.desk.wants_help = Some(!lab.shows_help()),
        Action::TogglePanels => desk.hides_panels ^= true,
        Action::Compare(rival) => {
            match rival {
                // Someone else's picture shows the scene at its start, as `render` does.
                Some(Rival::File(_)) => *lab.spin = Spin { degrees: 0.0, paused: true },
                Some(_) => lab.spin.paused = true,
                None => {}
            }
            lab.screen.compare_with(rival);
        }
    }
}

/// Saves, asking where if need be, and goes on to `next` only if that worked.
pub fn save(next: Option<Box<Action>>, lab: &mut Lab) {
    match lab.document.path() {
        Some(path) if lab.document.save_would_overwrite() => {
            lab.desk.dialog = Some(Dialog::Overwrite(path.to_owned(), next));
        }
        Some(path) => save_as(path.to_owned(), next, lab),
        None => dialogs::choose(Purpose::SaveAs(next), lab),
    }
}

pub fn save_as(path: PathBuf, next: Option<Box<Action>>, lab: &mut Lab) {
    if lab.document.save_as(&path) {
        lab.remember_file();
        lab.desk.actions.extend(next.map(|next| *next));
    }
}

fn receive(file: Source, lab: &mut Lab) {
    let (scene, selection) = (lab.document.scene(), lab.document.selection);
    let paintable = scene.material_of(selection).or(scene.object_of(selection)).is_some();
    match FileKind::of(&file) {
        FileKind::Image if lab.desk.tab == Tab::Compare => lab.act(Action::Compare(Some(Rival::File(file)))),
        FileKind::Image if paintable => lab.document.attach(file.clone(), move |scene| {
            scene.paint(selection, file.clone());
            None
        }),
        FileKind::Shader => lab.document.attach(file.clone(), move |scene| {
            scene.lighting.shader = Some(file.clone());
            None
        }),
        _ => lab.act(Action::Open(file)),
    }
}

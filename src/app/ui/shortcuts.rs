//! The keyboard shortcuts, and which keys the panels must leave to the scene.

use bevy_egui::egui::{self, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::actions::{Action, Purpose};
use super::{ActiveDialog, Tab, UiState};
use crate::app::document::{CurrentScene, Edit, Selection};
use crate::app::prelude::*;
use crate::app::ui::widgets::ARROW_KEYS;
use crate::base::CAPABILITIES;
use crate::scene::Section;

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Where two shortcuts share a key, the one with more modifiers comes first.
static SHORTCUTS: [Shortcut; 21] = [
    Shortcut::new(Modifiers::COMMAND, Key::N, Action::New),
    Shortcut::new(Modifiers::COMMAND, Key::O, Action::ChooseFile(Purpose::Open)),
    Shortcut::new(COMMAND_SHIFT, Key::S, Action::ChooseFile(Purpose::SaveAs(None))),
    Shortcut::new(Modifiers::COMMAND, Key::S, Action::Save(None)),
    Shortcut::new(Modifiers::NONE, Key::F12, Action::ChooseFile(Purpose::Screenshot)),
    Shortcut::new(Modifiers::COMMAND, Key::Q, Action::Quit),
    Shortcut::new(COMMAND_SHIFT, Key::Z, Action::Edit(Edit::Redo)),
    Shortcut::new(Modifiers::COMMAND, Key::Y, Action::Edit(Edit::Redo)),
    Shortcut::new(Modifiers::COMMAND, Key::Z, Action::Edit(Edit::Undo)),
    Shortcut::new(Modifiers::COMMAND, Key::D, Action::Edit(Edit::Duplicate)),
    Shortcut::new(Modifiers::NONE, Key::Delete, Action::Edit(Edit::Delete)),
    // On a Mac, Backspace is the key that is labelled Delete.
    Shortcut::new(Modifiers::NONE, Key::Backspace, Action::Edit(Edit::Delete)),
    Shortcut::new(Modifiers::NONE, Key::Escape, Action::Deselect),
    Shortcut::new(Modifiers::NONE, Key::Space, Action::TogglePause),
    Shortcut::new(Modifiers::NONE, Key::N, Action::Step),
    Shortcut::new(Modifiers::NONE, Key::R, Action::Reset),
    Shortcut::new(Modifiers::NONE, Key::H, Action::ToggleHelp),
    Shortcut::new(Modifiers::NONE, Key::P, Action::TogglePanels),
    Shortcut::new(Modifiers::NONE, Key::F11, Action::ToggleFullScreen),
    // A presenter's remote control sends these two.
    Shortcut::new(Modifiers::NONE, Key::PageDown, Action::Next),
    Shortcut::new(Modifiers::NONE, Key::PageUp, Action::Previous),
];

struct Shortcut {
    modifiers: Modifiers,
    key: Key,
    action: Action,
}

impl Shortcut {
    const fn new(modifiers: Modifiers, key: Key, action: Action) -> Self {
        Self { modifiers, key, action }
    }

    /// Whether a browser has its own use for these keys.
    fn is_reserved_by_browsers(&self) -> bool {
        matches!(self.key, Key::F11 | Key::F12)
            || (self.modifiers.command && matches!(self.key, Key::N | Key::Q | Key::D))
            || (self.modifiers.shift && self.key == Key::S)
    }

    /// Whether it works while a text field has the keyboard.
    fn works_while_typing(&self) -> bool {
        matches!(
            self.action,
            Action::New | Action::ChooseFile(_) | Action::Save(_) | Action::Quit | Action::ToggleFullScreen
        )
    }

    /// Whether it works while a menu or the colour picker is open.
    fn works_in_popups(&self) -> bool {
        self.works_while_typing() || matches!(self.action, Action::Edit(Edit::Undo | Edit::Redo))
    }

    /// Whether holding the keys down repeats the action.
    fn repeats(&self) -> bool {
        matches!(self.action, Action::Step | Action::Edit(Edit::Undo | Edit::Redo))
    }
}

/// The shortcuts that reach the lab on this platform.
fn available() -> impl Iterator<Item = &'static Shortcut> {
    SHORTCUTS.iter().filter(|shortcut| CAPABILITIES.receives_all_shortcuts || !shortcut.is_reserved_by_browsers())
}

/// The keys that a menu shows beside an action.
pub fn keys_for(action: &Action) -> Option<KeyboardShortcut> {
    let shortcut = available().find(|shortcut| shortcut.action == *action)?;
    Some(KeyboardShortcut::new(shortcut.modifiers, shortcut.key))
}

/// The shortcut that an event presses, if any.
fn pressed_by(event: &Event) -> Option<&'static Shortcut> {
    let Event::Key { key, pressed: true, modifiers, .. } = *event else { return None };
    available().find(|shortcut| shortcut.key == key && modifiers.matches_exact(shortcut.modifiers))
}

/// Turns this frame's shortcuts into actions, and takes their key presses away from egui.
pub fn read(
    InMut(ui): InMut<Ui>,
    scene: Res<CurrentScene>,
    selection: Res<Selection>,
    state: Res<UiState>,
    mut actions: MessageWriter<Action>,
) {
    let context = ui.ctx();
    let has_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
    if has_dialog {
        return;
    }
    let is_typing = context.text_edit_focused() || state.was_typing;
    let has_popup = egui::Popup::is_any_open(context);
    let works_now = |shortcut: &&Shortcut| {
        if is_typing { shortcut.works_while_typing() } else { !has_popup || shortcut.works_in_popups() }
    };

    // Choosing a material to edit selects it, but only the Outline tab shows it as a thing that a key would delete.
    let is_material_selected = matches!(selection.0.and_then(|id| scene.find(id)), Some(Section::Material(_)));
    let may_delete = !is_material_selected || state.tab == Tab::Outline;

    for event in context.input_mut(|input| std::mem::take(&mut input.events)) {
        let Some(shortcut) = pressed_by(&event).filter(works_now) else {
            // The event is not ours, so egui gets it back.
            context.input_mut(|input| input.events.push(event));
            continue;
        };
        let is_unwanted_repeat = matches!(event, Event::Key { repeat: true, .. }) && !shortcut.repeats();
        let is_unwanted_delete = shortcut.action == Action::Edit(Edit::Delete) && !may_delete;
        if !is_unwanted_repeat && !is_unwanted_delete {
            actions.write(shortcut.action.clone());
        }
    }
}

/// The arrow keys and Space belong to the scene. So a button that was reached with Tab loses the focus as soon as an
/// arrow key is down. That does not hold in a dialog or a menu.
pub fn release_focus_for_steering(InMut(ui): InMut<Ui>, dialog: Res<ActiveDialog>) {
    let context = ui.ctx();
    let is_arrow_down = context.input(|input| ARROW_KEYS.into_iter().any(|key| input.key_down(key)));
    if is_arrow_down && !context.text_edit_focused() && dialog.is_none() && !egui::Popup::is_any_open(context) {
        context.memory_mut(|memory| memory.stop_text_input());
    }
}

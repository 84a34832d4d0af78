//! What menus, shortcuts and dropped files ask for.

use bevy_egui::egui::{self, Event, InputState, Key, KeyboardShortcut, Modifiers, Ui};

use super::{Tab, UiState, help::Topic};
use crate::app::document::{CurrentScene, Edit, Open, Selection, Text};
use crate::app::{prelude::*, viewport::Comparison, world::Steering};
use crate::base::CAPABILITIES;
use crate::scene::{Id, Section, schema::FileKind};

#[derive(Message, Clone, Debug, PartialEq)]
pub enum Action {
    /// Asks for a file, and then uses it.
    ChooseFile(Purpose),
    UseFile(Purpose, Source),
    Open(Open),
    /// Takes up the edits that an earlier window left.
    Restore,
    New,
    /// With what to do once the scene is saved.
    Save(Option<Box<Self>>),
    Quit,
    /// An action that loses work, with no question about that.
    Confirmed(Box<Self>),
    ShowOpenGlCode,
    /// Asks for a figure's size.
    AskFigureSize,
    ShowHelp(Topic),
    EditText(Text),
    /// Asks the browser's own plugin for a link.
    Share,
    /// Shows that link, and the files that it leaves out.
    #[cfg_attr(not(has_web_page), expect(dead_code))]
    ShowLink(String, Vec<String>),
    ShowTab(Tab),
    Edit(Edit),
    Deselect,
    TogglePause,
    Step,
    Reset,
    ToggleHelp,
    TogglePanels,
    Compare(Comparison),
}

/// What a file is wanted for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    /// For whatever its kind suits.
    Open,
    SaveAs(Option<Box<Action>>),
    Screenshot,
    /// Of this size.
    Figure(UVec2),
    Pack,
    /// A folder of lessons.
    LessonFolder,
    StudentPicture,
    NewModel,
    /// To take the place of this file, which the scene names and which is missing.
    Supply(Source),
    /// A key of a material or an object, or else of the lighting.
    Key(Option<Id>, &'static str, FileKind),
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Where two share a key, the one with more modifiers comes first.
static SHORTCUTS: [(Modifiers, Key, Action); 18] = [
    (Modifiers::COMMAND, Key::N, Action::New),
    (Modifiers::COMMAND, Key::O, Action::ChooseFile(Purpose::Open)),
    (COMMAND_SHIFT, Key::S, Action::ChooseFile(Purpose::SaveAs(None))),
    (Modifiers::COMMAND, Key::S, Action::Save(None)),
    (Modifiers::NONE, Key::F12, Action::ChooseFile(Purpose::Screenshot)),
    (Modifiers::COMMAND, Key::Q, Action::Quit),
    (COMMAND_SHIFT, Key::Z, Action::Edit(Edit::Redo)),
    (Modifiers::COMMAND, Key::Y, Action::Edit(Edit::Redo)),
    (Modifiers::COMMAND, Key::Z, Action::Edit(Edit::Undo)),
    (Modifiers::COMMAND, Key::D, Action::Edit(Edit::Duplicate)),
    (Modifiers::NONE, Key::Delete, Action::Edit(Edit::Delete)),
    // A Mac's key of that name.
    (Modifiers::NONE, Key::Backspace, Action::Edit(Edit::Delete)),
    (Modifiers::NONE, Key::Escape, Action::Deselect),
    (Modifiers::NONE, Key::Space, Action::TogglePause),
    (Modifiers::NONE, Key::N, Action::Step),
    (Modifiers::NONE, Key::R, Action::Reset),
    (Modifiers::NONE, Key::H, Action::ToggleHelp),
    (Modifiers::NONE, Key::P, Action::TogglePanels),
];

/// A browser has its own uses for some.
fn shortcuts() -> impl Iterator<Item = &'static (Modifiers, Key, Action)> {
    let is_browsers = |modifiers: Modifiers, key: Key| {
        key == Key::F12
            || (modifiers.command && matches!(key, Key::N | Key::Q | Key::D))
            || (modifiers.shift && key == Key::S)
    };
    SHORTCUTS
        .iter()
        .filter(move |(modifiers, key, _)| CAPABILITIES.receives_all_shortcuts || !is_browsers(*modifiers, *key))
}

impl Action {
    pub fn open(file: Source) -> Self {
        Self::Open(Open::file(file))
    }

    /// Whether it ends the work on the open scene.
    pub(super) fn leaves_scene(&self) -> bool {
        matches!(self, Self::Open(_) | Self::Restore | Self::New | Self::Quit)
    }

    pub(super) fn shortcut(&self) -> Option<KeyboardShortcut> {
        shortcuts()
            .find(|(.., action)| action == self)
            .map(|(modifiers, key, _)| KeyboardShortcut::new(*modifiers, *key))
    }

    /// Whether it may be asked for while a text field has the keyboard.
    fn works_while_typing(&self) -> bool {
        matches!(self, Self::New | Self::ChooseFile(_) | Self::Save(_) | Self::Quit)
    }
}

pub fn has_scene_key(input: &InputState) -> bool {
    [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown].into_iter().any(|key| input.key_down(key))
}

pub fn read_shortcuts(
    InMut(ui): InMut<Ui>,
    steering: Res<Steering>,
    scene: Res<CurrentScene>,
    selection: Res<Selection>,
    state: Res<UiState>,
    mut actions: MessageWriter<Action>,
) {
    // Choosing a material to edit selects it, but only the Outline tab shows it as a thing that a key would delete.
    let is_material = matches!(selection.0.and_then(|id| scene.find(id)), Some(Section::Material(_)));
    let spares_selection = is_material && state.tab != Tab::Outline;
    let context = ui.ctx();
    if context.memory(|memory| memory.top_modal_layer().is_some()) {
        return;
    }
    let (typing, in_menu) = (steering.blocked, egui::Popup::is_any_open(context));
    let mut take = |event: &Event| {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = *event else { return false };
        let found = shortcuts().find(|(wanted, its_key, _)| *its_key == key && modifiers.matches_exact(*wanted));
        let found =
            found.map(|(.., action)| action).filter(|action| !(typing || in_menu) || action.works_while_typing());
        let wanted =
            found.filter(|action| !repeat || matches!(action, Action::Step | Action::Edit(Edit::Undo | Edit::Redo)));
        let wanted = wanted.filter(|action| !(spares_selection && **action == Action::Edit(Edit::Delete)));
        actions.write_batch(wanted.cloned());
        found.is_some()
    };
    context.input_mut(|input| input.events.retain(|event| !take(event)));
}

//! [`TestWindow`], through which the tests work the interface.

use bevy_egui::egui::{Event, Pos2, Ui};
use egui_kittest::{Harness, Node};

use super::*;
use crate::app::settings::Settings;
use crate::app::ui::{self, Drops, WINDOW_SIZE};
use crate::base::Language;

/// The window is this high, so that no control needs scrolling to.
const HEIGHT: f32 = 1400.0;
const SECONDS_PER_FRAME: f32 = 0.05;
/// This many frames are enough for an input to take effect and to show.
const SETTLING_FRAMES: usize = 5;
/// This many frames last longer than the pause after which typed text is applied.
const FRAMES_AFTER_TYPING: usize = 12;
/// The pointer makes a drag in this many moves.
const DRAG_STEPS: u32 = 4;

/// The application with its interface, in English, but without a real window or a GPU.
pub struct TestWindow {
    pub harness: Harness<'static, App>,
}

impl TestWindow {
    pub fn open(target: &Source) -> Self {
        let mut app = lab(target);
        app.world_mut().resource_mut::<Settings>().language = Some(Language::English);
        let run_frame = |ui: &mut Ui, app: &mut App| {
            app.update();
            ui::show(app.world_mut(), ui);
        };
        let builder = Harness::builder().with_step_dt(SECONDS_PER_FRAME).with_size([WINDOW_SIZE.x, HEIGHT]);
        let mut window = Self { harness: builder.build_ui_state(run_frame, app) };
        window.settle();
        window
    }

    /// Opens a built-in scene in a window of this size.
    pub fn sized(name: &str, size: [f32; 2]) -> Self {
        let mut window = Self::open(&builtin::source(name));
        window.harness.set_size(size.into());
        window.settle();
        window
    }

    /// Opens the default scene.
    pub fn room() -> Self {
        Self::open(&builtin::source(builtin::DEFAULT))
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.harness.state().world().resource()
    }

    pub fn world(&mut self) -> &mut World {
        self.harness.state_mut().world_mut()
    }

    pub fn scene(&self) -> &Scene {
        self.get::<CurrentScene>()
    }

    pub fn is_dirty(&self) -> bool {
        self.get::<Document>().is_dirty(self.get())
    }

    /// Whether any label contains the text.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn picture_center(&self) -> Pos2 {
        self.harness.get_by_label("Picture").rect().center()
    }

    /// The text that the text editor holds.
    pub fn editor_text(&self) -> String {
        self.harness.get_by_role(Role::MultilineTextInput).value().unwrap()
    }

    /// Finds the control whose label is `name`, or starts with `name` and a space. Of several it takes the last, which
    /// is the one in an open menu.
    #[track_caller]
    pub fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let matches = move |label: String| label == name || label.starts_with(&format!("{name} "));
        let controls =
            self.harness.query_all_by(move |node| node.role() != Role::Label && node.label().is_some_and(matches));
        controls.last().unwrap_or_else(|| panic!("no {name}"))
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(SETTLING_FRAMES);
    }

    /// Runs frames until the condition holds.
    #[track_caller]
    pub fn until(&mut self, condition: impl Fn(&Self) -> bool) {
        eventually(|| {
            self.settle();
            condition(self)
        });
    }

    pub fn act(&mut self, action: Action) {
        self.world().write_message(action);
        self.settle();
    }

    /// Clicks each of these controls in turn.
    #[track_caller]
    pub fn click(&mut self, names: &[&str]) {
        for name in names {
            self.control(name).click();
            self.settle();
        }
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Gives a field the keyboard, and selects all that it holds.
    pub fn select_field(&mut self, role: Role, label: &str) {
        self.harness.get_all_by_role_and_label(role, label).next().unwrap().focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    /// Replaces what a field holds, and presses Enter.
    pub fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.select_field(role, label);
        self.type_text(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Replaces all that the text editor holds, and waits until the text has been applied.
    pub fn replace_editor_text(&mut self, text: &str) {
        self.harness.get_by_role(Role::MultilineTextInput).focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Paste(text.into()));
        self.harness.run_steps(FRAMES_AFTER_TYPING);
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.harness.hover_at(from);
        self.settle();
        self.harness.drag_at(from);
        for step in 1..=DRAG_STEPS {
            self.harness.hover_at(from + by * step as f32 / DRAG_STEPS as f32);
        }
        self.harness.drop_at(from + by);
        self.settle();
    }

    pub fn click_at(&mut self, position: Pos2) {
        self.drag(position, Vec2::ZERO);
    }

    /// Presses and releases the button within one frame.
    pub fn tap_at(&mut self, pos: Pos2) {
        let button = egui::PointerButton::Primary;
        let click = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers: default() });
        self.harness.input_mut().events.push(Event::PointerMoved(pos));
        self.harness.input_mut().events.extend(click);
        self.settle();
    }

    pub fn drop_files(&mut self, files: impl IntoIterator<Item = Source>) {
        self.world().resource_mut::<Drops>().add(files);
        self.settle();
    }
}

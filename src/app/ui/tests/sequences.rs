//! Random sequences of editing, typing, reloading, undoing, saving, opening and crashing never lose text.
//!
//! Each piece of work is a mark: a word of its own, in an object's name or in a comment.

use fastrand::Rng;

use super::*;
use crate::app::document::{Gesture, Loading, Recovery};
use crate::app::ui::ActiveDialog;
use crate::fuzzing::for_each_seed;
use crate::plugin::shader::BUILT_IN;
use crate::scene::Object;

/// The number of steps in one sequence.
const STEP_COUNT: usize = 25;
/// A line that is an error in a scene and in a shader alike.
const TYPO: &str = "\nhalf typed (";

/// One thing that a user may do.
#[derive(Clone, Copy, Debug)]
enum UserStep {
    AddObject,
    TypeInScene,
    TypeInShader,
    MakeTypo,
    FixTypos,
    EditFileOutside,
    WaitForReload,
    Undo,
    Save,
    OpenAgain,
    CrashAndRestore,
}

/// Each step is drawn from this list. Typing in the scene is listed twice, so that it is twice as likely.
const STEPS: [UserStep; 12] = [
    UserStep::AddObject,
    UserStep::TypeInScene,
    UserStep::TypeInScene,
    UserStep::TypeInShader,
    UserStep::MakeTypo,
    UserStep::FixTypos,
    UserStep::EditFileOutside,
    UserStep::WaitForReload,
    UserStep::Undo,
    UserStep::Save,
    UserStep::OpenAgain,
    UserStep::CrashAndRestore,
];

/// A simulated user, who works on one file and remembers what it should hold.
struct User {
    random: Rng,
    folder: Folder,
    app: App,
    /// All the marks that have been written, in the window or outside it, and not knowingly undone.
    marks: Vec<String>,
    /// The marks that have been in the file, and so must stay there.
    marks_on_disk: Vec<String>,
    marks_made: usize,
}

impl User {
    fn new(seed: u64) -> Self {
        let folder = Folder::new();
        let app = lab(&folder.write("a.toml", "format = 1\n\n[[object]]\nname = 'first'\nshape = 'sphere'\n"));
        let mut user = Self {
            random: Rng::with_seed(seed),
            folder,
            app,
            marks: Vec::new(),
            marks_on_disk: Vec::new(),
            marks_made: 0,
        };
        user.app.insert_resource(user.recovery());
        user
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    fn recovery(&self) -> Recovery {
        Recovery::new(Some(self.folder.file("recovery")))
    }

    fn text_on_disk(&self) -> String {
        self.folder.file("a.toml").read_text(u64::MAX).unwrap()
    }

    /// What the text editor would show.
    fn editor_text(&self, kind: Text) -> String {
        let document = self.get::<Document>();
        let scene = self.get::<CurrentScene>();
        match (document.unapplied(kind), kind) {
            (Some(unapplied), _) => unapplied.text.clone(),
            (None, Text::Scene) => document.editable_text(scene).text.clone(),
            (None, Text::Shader) if scene.lighting.shader_text.is_empty() => BUILT_IN.into(),
            (None, Text::Shader) => scene.lighting.shader_text.clone(),
            (None, Text::Vertex) => scene.glsl.texts[0].clone(),
            (None, Text::Fragment) => scene.glsl.texts[1].clone(),
        }
    }

    /// What Save would write.
    fn text_of_scene(&self) -> String {
        self.get::<Document>().text_of(self.get::<CurrentScene>()).text
    }

    /// All the text that the window holds, whether it has been applied or not.
    fn text_in_window(&self) -> String {
        self.text_of_scene() + &Text::ALL.map(|kind| self.editor_text(kind)).concat()
    }

    /// Runs until nothing is loading. A change on disk may not have been noticed yet.
    fn settle(&mut self) {
        eventually(|| {
            self.app.update();
            self.app.update();
            self.app.world_mut().run_system_cached(|loading: Loading| loading.time()).unwrap().is_none()
        });
    }

    /// Sends an action, and cancels any question that it raises. Returns whether there was no question.
    fn act(&mut self, action: Action) -> bool {
        self.app.world_mut().write_message(action);
        self.settle();
        self.app.world_mut().resource_mut::<ActiveDialog>().0.take().is_none()
    }

    fn new_mark(&mut self) -> String {
        self.marks_made += 1;
        let mark = format!("mark{}x", self.marks_made);
        self.marks.push(mark.clone());
        mark
    }

    /// Adds a new mark to a scene's text, as a comment or as an object.
    fn with_mark(&mut self, text: &str) -> String {
        let mark = self.new_mark();
        match self.random.u8(..3) {
            0 => format!("# {mark}\n{text}"),
            1 => format!("{text}\n# {mark}\n"),
            _ => format!("{text}\n[[object]]\nname = '{mark}'\nshape = 'box'\n"),
        }
    }

    fn type_text(&mut self, kind: Text, text: String) {
        let scene = Scene::clone(self.get::<CurrentScene>());
        self.app.world_mut().resource_mut::<Document>().type_text(kind, text, &scene);
        self.settle();
        self.app.world_mut().resource_mut::<History>().end(Gesture::Adjusting);
    }

    fn fix_typos(&mut self) {
        for kind in Text::ALL {
            if self.get::<Document>().unapplied(kind).is_some() {
                self.type_text(kind, self.editor_text(kind).replace(TYPO, ""));
            }
        }
    }

    /// Waits until the window has read the file, unless the file has an error.
    fn wait_for_reload(&mut self) {
        let text = self.text_on_disk();
        eventually(|| {
            self.settle();
            text.contains(TYPO) || self.get::<Document>().text_as_read() == text
        });
    }

    /// Checks that Undo followed by Redo loses nothing. Then it undoes one step, and forgets the marks in that step.
    fn undo(&mut self) {
        self.wait_for_reload();
        if self.get::<History>().can_undo() {
            self.act(Action::Edit(Edit::Undo));
            self.act(Action::Edit(Edit::Redo));
            self.check_marks();
            let before = self.text_of_scene();
            self.act(Action::Edit(Edit::Undo));
            let after = self.text_of_scene();
            self.marks.retain(|mark| after.contains(mark) || !before.contains(mark));
            self.marks_on_disk.retain(|mark| self.marks.contains(mark));
        }
    }

    /// Ends the window without saving, perhaps changes the file, and takes up the work in a new window.
    fn crash_and_restore(&mut self) {
        self.settle();
        let had_work = self.get::<Document>().is_dirty(self.get());
        // Dropping the old app writes its recovery copy, as the next half second would have done.
        self.app = lab(&builtin::source(builtin::BLANK));
        if self.random.bool() {
            let text = self.with_mark(&self.text_on_disk());
            self.folder.write("a.toml", text);
        }
        if had_work {
            eventually(|| self.recovery().offer.is_some());
        } else {
            self.folder.write("a.toml", self.text_on_disk().replace(TYPO, ""));
        }
        self.app.insert_resource(self.recovery());
        let action = if had_work { Action::Restore } else { Action::open(self.folder.file("a.toml")) };
        assert!(self.act(action));
        assert_eq!(self.get::<Document>().target, self.folder.file("a.toml"));
    }

    fn take_random_step(&mut self) {
        let step = STEPS[usize::from(self.random.u8(..STEPS.len() as u8))];
        eprint!("{step:?} ");
        match step {
            UserStep::AddObject => {
                let object = Object { name: self.new_mark(), ..Object::new(ShapeKind::Box) };
                edit(self.app.world_mut(), None, |scene| scene.objects.push(object));
            }
            UserStep::TypeInScene => {
                let text = self.with_mark(&self.editor_text(Text::Scene));
                self.type_text(Text::Scene, text);
            }
            UserStep::TypeInShader => {
                let text = format!("// {}\n{}", self.new_mark(), self.editor_text(Text::Shader));
                self.type_text(Text::Shader, text);
            }
            UserStep::MakeTypo => {
                let kind = Text::ALL[self.random.usize(..2)];
                self.type_text(kind, self.editor_text(kind) + TYPO);
            }
            UserStep::FixTypos => self.fix_typos(),
            UserStep::EditFileOutside => {
                let text = self.with_mark(&self.text_on_disk().replace(TYPO, ""));
                let has_typo = self.random.u8(..4) == 0;
                self.folder.write("a.toml", if has_typo { text + TYPO } else { text });
            }
            UserStep::WaitForReload => self.wait_for_reload(),
            UserStep::Undo => self.undo(),
            UserStep::Save => {
                self.act(Action::Save(None));
            }
            UserStep::OpenAgain => {
                self.act(Action::open(self.folder.file("a.toml")));
            }
            UserStep::CrashAndRestore => self.crash_and_restore(),
        }
    }

    /// Checks that every mark is in the file, or else in the window as unsaved work.
    fn check_marks(&mut self) {
        let on_disk = self.text_on_disk();
        let in_window = self.text_in_window();
        let has_work = self.get::<Document>().is_dirty(self.get());
        for mark in &self.marks {
            let must_be_on_disk = !has_work || self.marks_on_disk.contains(mark);
            let is_kept = on_disk.contains(mark) || (!must_be_on_disk && in_window.contains(mark));
            assert!(is_kept, "{mark} is lost. The file has:\n{on_disk}");
        }
        self.marks_on_disk = self.marks.iter().filter(|mark| on_disk.contains(*mark)).cloned().collect();
    }
}

#[test]
fn no_sequence_of_steps_loses_text_that_was_typed_or_is_on_disk() {
    for_each_seed(0..24, |seed| {
        let mut user = User::new(seed);
        for _ in 0..STEP_COUNT {
            user.take_random_step();
            user.check_marks();
        }
        user.folder.write("a.toml", user.text_on_disk().replace(TYPO, ""));
        user.wait_for_reload();
        user.fix_typos();
        // Save may ask first, if the file has changed while typed text overruled an edit.
        if !user.act(Action::Save(None)) {
            assert!(user.act(Action::UseFile(Purpose::SaveAs(None), user.folder.file("a.toml"))));
        }
        assert!(!user.get::<Document>().is_dirty(user.get()));
        user.check_marks();
    });
}

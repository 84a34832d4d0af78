//! Random sequences of editing, typing, reloading, undoing, saving, opening and crashing never lose text.
//!
//! Each piece of work is a mark: a word of its own, in an object's name or in a comment.

use fastrand::Rng;

use super::*;
use crate::app::document::{Edit, Loading, Recovery, Text};
use crate::fuzzing::for_each_seed;

const STEPS: usize = 25;
/// A line that is an error in a scene and in a shader alike.
const TYPO: &str = "\nhalf typed (";

struct User {
    random: Rng,
    folder: Folder,
    app: App,
    /// All that has been written, in the window or outside it, and not knowingly undone.
    marks: Vec<String>,
    /// Those that have been in the file, and so must stay there.
    marks_on_disk: Vec<String>,
    count: usize,
}

impl User {
    fn new(seed: u64) -> Self {
        let folder = Folder::new();
        let app = lab(&folder.write("a.toml", "format = 1\n\n[[object]]\nname = 'first'\nshape = 'sphere'\n"));
        let mut user =
            Self { random: Rng::with_seed(seed), folder, app, marks: Vec::new(), marks_on_disk: Vec::new(), count: 0 };
        user.app.insert_resource(user.recovery());
        user
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    fn recovery(&self) -> Recovery {
        Recovery::new(Some(self.folder.file("recovery")))
    }

    fn on_disk(&self) -> String {
        self.folder.file("a.toml").read_text(u64::MAX).unwrap()
    }

    fn editor_text(&self, kind: Text) -> String {
        let document = self.get::<Document>();
        let scene = self.get::<CurrentScene>();
        match (document.unapplied(kind), kind) {
            (Some(unapplied), _) => unapplied.text.clone(),
            (None, Text::Scene) => document.editable_text(scene).text.clone(),
            (None, Text::Shader) if scene.lighting.shader_text.is_empty() => crate::plugin::shader::BUILT_IN.into(),
            (None, Text::Shader) => scene.lighting.shader_text.clone(),
        }
    }

    fn in_scene(&self) -> String {
        self.get::<Document>().text_of(self.get::<CurrentScene>()).text
    }

    fn in_window(&self) -> String {
        self.in_scene() + &Text::ALL.map(|kind| self.editor_text(kind)).concat()
    }

    /// Runs until nothing is loading. A change on disk may not have been noticed yet.
    fn settle(&mut self) {
        eventually(|| {
            self.app.update();
            self.app.update();
            self.app.world_mut().run_system_cached(|loading: Loading| loading.time()).unwrap().is_none()
        });
    }

    /// Cancels any question, and returns whether there was none.
    fn act(&mut self, action: Action) -> bool {
        self.app.world_mut().write_message(action);
        self.settle();
        self.app.world_mut().resource_mut::<ActiveDialog>().0.take().is_none()
    }

    fn new_mark(&mut self) -> String {
        self.count += 1;
        self.marks.push(format!("mark{}x", self.count));
        self.marks.last().unwrap().clone()
    }

    /// A scene's text with a new object or a new comment.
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
        self.app.world_mut().resource_mut::<History>().end(Gesture::Pointer);
    }

    fn fix_typos(&mut self) {
        for kind in Text::ALL {
            if self.get::<Document>().unapplied(kind).is_some() {
                self.type_text(kind, self.editor_text(kind).replace(TYPO, ""));
            }
        }
    }

    fn wait_for_reload(&mut self) {
        let text = self.on_disk();
        eventually(|| {
            self.settle();
            text.contains(TYPO) || self.get::<Document>().text_as_read() == text
        });
    }

    fn undo(&mut self) {
        self.wait_for_reload();
        if self.get::<History>().can_undo() {
            self.act(Action::Edit(Edit::Undo));
            self.act(Action::Edit(Edit::Redo));
            self.check();
            let before = self.in_scene();
            self.act(Action::Edit(Edit::Undo));
            let after = self.in_scene();
            self.marks.retain(|mark| after.contains(mark) || !before.contains(mark));
            self.marks_on_disk.retain(|mark| self.marks.contains(mark));
        }
    }

    fn crash_and_restore(&mut self) {
        self.settle();
        let had_work = self.get::<Document>().is_dirty(self.get());
        // Dropping it writes the copy, as the next half second would have done.
        self.app = lab(&builtin::source(builtin::BLANK));
        if self.random.bool() {
            let text = self.with_mark(&self.on_disk());
            self.folder.write("a.toml", text);
        }
        if had_work {
            eventually(|| self.recovery().offer.is_some());
        } else {
            self.folder.write("a.toml", self.on_disk().replace(TYPO, ""));
        }
        self.app.insert_resource(self.recovery());
        assert!(self.act(if had_work { Action::Restore } else { Action::open(self.folder.file("a.toml")) }));
        assert_eq!(self.get::<Document>().target, self.folder.file("a.toml"));
    }

    fn take_step(&mut self) {
        let step = self.random.u8(..12);
        eprint!("{step} ");
        match step {
            0 => {
                let name = self.new_mark();
                edit(self.app.world_mut(), None, |scene| {
                    scene.objects.push(crate::scene::Object { name, ..crate::scene::Object::new(ShapeKind::Box) });
                });
            }
            1 | 2 => {
                let text = self.with_mark(&self.editor_text(Text::Scene));
                self.type_text(Text::Scene, text);
            }
            3 => {
                let text = format!("// {}\n{}", self.new_mark(), self.editor_text(Text::Shader));
                self.type_text(Text::Shader, text);
            }
            4 => {
                let kind = Text::ALL[self.random.usize(..2)];
                self.type_text(kind, self.editor_text(kind) + TYPO);
            }
            5 => self.fix_typos(),
            6 => {
                let text = self.with_mark(&self.on_disk().replace(TYPO, ""));
                self.folder.write("a.toml", if self.random.u8(..4) == 0 { text + TYPO } else { text });
            }
            7 => self.wait_for_reload(),
            8 => self.undo(),
            9 => _ = self.act(Action::Save(None)),
            10 => _ = self.act(Action::open(self.folder.file("a.toml"))),
            _ => self.crash_and_restore(),
        }
    }

    fn check(&mut self) {
        let on_disk = self.on_disk();
        let in_window = self.in_window();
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
        for _ in 0..STEPS {
            user.take_step();
            user.check();
        }
        user.folder.write("a.toml", user.on_disk().replace(TYPO, ""));
        user.wait_for_reload();
        user.fix_typos();
        // Save may ask first, if the file has changed while typed text overruled an edit.
        assert!(
            user.act(Action::Save(None))
                || user.act(Action::UseFile(Purpose::SaveAs(None), user.folder.file("a.toml")))
        );
        assert!(!user.get::<Document>().is_dirty(user.get()));
        user.check();
    });
}

//! An action reaches the system that serves it, and does so without delay.

use super::*;
use crate::app::ui::dialogs::Topic;
use crate::app::ui::export::Exporting;
use crate::app::ui::text_editor::TextEditor;
use crate::app::ui::{ActiveDialog, Tab, UiState};

/// Sends an action to the default scene, in which an object is selected, and runs one frame.
fn after_one_frame(action: Action) -> App {
    let mut app = lab(&builtin::source(builtin::DEFAULT));
    let first_object = app.world().resource::<CurrentScene>().id_of(Section::Object(0));
    app.insert_resource(Selection(first_object));
    app.world_mut().write_message(action);
    app.update();
    app
}

#[test]
fn an_action_is_served_in_the_frame_that_reads_it() {
    let app = after_one_frame(Action::Edit(Edit::Duplicate));
    assert!(app.world().resource::<History>().can_undo());

    let app = after_one_frame(Action::ShowHelp(Topic::About));
    assert!(app.world().resource::<ActiveDialog>().is_some());

    let app = after_one_frame(Action::EditText(Text::Shader));
    assert!(app.world().resource::<TextEditor>().open == Some(Text::Shader));

    let folder = Folder::new();
    let app = after_one_frame(Action::UseFile(Purpose::Screenshot, folder.file("shot.png")));
    assert!(app.world().resource::<Exporting>().is_busy());

    let picture = folder.write("mine.png", plain_png(32, [9; 3]));
    let app = after_one_frame(Action::UseFile(Purpose::StudentPicture, picture.clone()));
    assert_eq!(*app.world().resource::<Comparison>(), Comparison::File(picture));
    assert_eq!(app.world().resource::<UiState>().tab, Tab::Homework);
}

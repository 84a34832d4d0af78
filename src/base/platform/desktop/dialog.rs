//! The system's file dialog.

use std::time::{Duration, Instant};

use crate::base::{DialogKind, FileRequest, Source};

/// rfd answers "cancelled" also where the system has no file dialog. Nobody cancels this quickly.
const TOO_QUICK: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct FileDialog(rfd::AsyncFileDialog);

impl FileDialog {
    pub fn over(window: &winit::window::Window) -> Self {
        Self(rfd::AsyncFileDialog::new().set_parent(window))
    }

    /// Empty if it was cancelled, and None if it never opened.
    pub async fn ask(self, request: FileRequest) -> Option<Vec<Source>> {
        let (start, FileRequest { asking, title, kind, extensions, suggestion }) = (Instant::now(), request);
        let folder = if asking == DialogKind::Destination { suggestion.folder() } else { suggestion.clone() };
        let dialog = self.0.set_title(title).set_directory(folder.path());
        let chosen = match asking {
            DialogKind::Folder => Vec::from_iter(dialog.pick_folder().await),
            DialogKind::File => Vec::from_iter(dialog.add_filter(kind, &extensions).pick_file().await),
            DialogKind::Files => dialog.add_filter(kind, &extensions).pick_files().await.unwrap_or_default(),
            DialogKind::Destination => Vec::from_iter(
                dialog.add_filter(kind, &extensions).set_file_name(suggestion.file_name()).save_file().await,
            ),
        };
        let chosen: Vec<Source> = chosen.iter().map(|file| Source::disk(file.path())).collect();
        (!chosen.is_empty() || start.elapsed() > TOO_QUICK).then_some(chosen)
    }
}

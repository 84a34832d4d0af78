//! Saving the scene, without ever losing the edits or a file.

use std::path::Path;

use super::Document;
use crate::{
    diagnostic::{Diagnostic, Result},
    files::{Source, write_atomically},
    limits,
    locale::msg,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Saving {
    Done,
    Failed(Diagnostic),
}

impl Document {
    /// Where Save writes. None for a built-in scene, and for a model on show.
    pub fn path(&self) -> Option<&Path> {
        let Source::Disk(path) = &self.file.source else { return None };
        Some(path)
    }

    /// Whether the scene's file holds what was never taken in, such as a version with a typo or in another encoding.
    /// That is someone's work all the same.
    pub fn save_would_overwrite(&self) -> bool {
        match self.file.source.read_text(limits::SCENE_FILE_BYTES) {
            Ok(text) => text != self.file.text && !text.trim().is_empty(),
            Err(problem) => !matches!(problem.cause.key, "file-missing" | "file-empty"),
        }
    }

    /// Replaces whatever is there. Returns whether it worked.
    pub fn save_as(&mut self, path: &Path) -> bool {
        self.saving = Some(self.write(Source::disk(path)).map_or_else(Saving::Failed, |()| Saving::Done));
        self.saving == Some(Saving::Done)
    }

    fn write(&mut self, destination: Source) -> Result<()> {
        let file = self.file.rewritten(&self.scene, destination.clone());
        if file.text.len() as u64 > limits::SCENE_FILE_BYTES {
            return Err(Diagnostic::new(&destination, msg!("file-too-large", limit = limits::SCENE_FILE_BYTES >> 20)));
        }
        write_atomically(destination.path(), file.text.as_bytes())?;
        (self.file_stamp, self.file, self.saved) = (destination.stamp(), file.into(), self.scene.clone());
        (self.target, self.file_problem) = (destination, None);
        self.notices.clear();
        // A reload that is under way has read the old text.
        self.needs_refresh |= self.refreshing.take().is_some();
        self.watch(Vec::new());
        Ok(())
    }
}

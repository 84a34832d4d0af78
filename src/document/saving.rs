//! Saving the scene, without ever losing the edits or a file.

use std::path::Path;

use super::Document;
use crate::{
    diagnostic::{Diagnostic, Result},
    files::{Source, write_atomically},
    limits,
    locale::msg,
};

impl Document {
    /// Where Save writes. None for a built-in scene, and for a model on show.
    pub fn path(&self) -> Option<&Path> {
        let Source::Disk(path) = &self.file.source else { return None };
        Some(path)
    }

    /// Returns whether it worked; a notice says why not.
    pub fn save_as(&mut self, path: &Path) -> bool {
        self.write(Source::disk(path)).map_err(|problem| self.notify(problem)).is_ok()
    }

    fn write(&mut self, destination: Source) -> Result<()> {
        // Such as a version with a typo, which has not been taken in and is someone's work all the same.
        let on_disk = (destination == self.file.source).then(|| destination.read_text(limits::SCENE_FILE_BYTES));
        if on_disk.and_then(Result::ok).is_some_and(|text| text != self.file.text && !text.trim().is_empty()) {
            return Err(Diagnostic::new(&destination, msg!("save-would-overwrite")));
        }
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

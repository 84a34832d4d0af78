//! [`Loading`], through which other systems ask about the files that are loading in the background.

use std::time::Duration;

use super::{Incomplete, Opening, reloading::Reloading};
use crate::app::prelude::*;

/// The state of both kinds of loading: opening a file, and reloading the files of the open scene.
#[derive(SystemParam)]
pub struct Loading<'w> {
    opening: Res<'w, Opening>,
    reloading: Res<'w, Reloading>,
}

impl Loading<'_> {
    /// For how long the oldest load has been running. Returns `None` if nothing is loading.
    pub fn time(&self) -> Option<Duration> {
        let opening_time = self.opening.job.as_ref().map(Job::elapsed);
        let reloading_time = self.reloading.job.as_ref().map(Job::elapsed);
        opening_time.max(reloading_time)
    }

    /// How much of the load is done, from 0 to 100. If both kinds are running, it is the figure for the opening.
    pub fn percent(&self) -> Option<u8> {
        let opening_percent = self.opening.job.as_ref().map(Job::percent);
        let reloading_percent = self.reloading.job.as_ref().map(Job::percent);
        opening_percent.or(reloading_percent)
    }

    /// Stops all loading. The open scene stays, and a file that was reloading keeps its last good version.
    pub fn cancel(&self) {
        if let Some(job) = &self.opening.job {
            job.cancel();
        }
        if let Some(job) = &self.reloading.job {
            job.cancel();
        }
    }

    /// Every file that the open scene, or a newer version of its file, has read or looked for.
    pub fn wanted_files(&self) -> &[Source] {
        &self.reloading.watched
    }

    /// The scene that last failed to open, if the cause was the files that it uses.
    pub fn incomplete_scene(&self) -> Option<&Incomplete> {
        self.opening.incomplete.as_ref()
    }

    /// Whether the scene uses a model, a texture or a shape that has not loaded yet.
    pub(super) fn is_missing_assets(&self) -> bool {
        self.reloading.is_missing_assets
    }
}

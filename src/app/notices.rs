//! Problems to tell the user of, each until its cause has gone or it is dismissed.

use super::prelude::*;

/// What a notice came from. Trying the same again makes the last notice about it out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Opening,
    Reloading,
    /// A reload or typed text has overruled another change to the same key.
    Merging,
    Saving,
    Exporting,
    #[cfg(has_web_page)]
    Sharing,
    Tracing,
    DrawingOnGpu,
    ScalingTextures,
    RunningLoops,
    KeepingRecoveryCopy,
    KeepingSettings,
}

#[derive(Resource, Default)]
pub struct Notices {
    posted: Vec<(Activity, Diagnostic)>,
    /// Problems of the scene that the user has put away. They show again if they go and come back.
    pub dismissed: Vec<Diagnostic>,
}

impl Notices {
    /// The newest first.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.posted.iter().rev().map(|(_, notice)| notice)
    }

    pub fn has(&self, activity: Activity) -> bool {
        self.posted.iter().any(|(its, _)| *its == activity)
    }

    /// Adds a notice to any others about the same activity.
    pub fn post(&mut self, activity: Activity, notice: Diagnostic) {
        self.posted.retain(|(_, old)| *old != notice);
        self.posted.push((activity, notice));
    }

    /// Replaces all that has been said about an activity.
    pub fn set(&mut self, activity: Activity, notice: Option<Diagnostic>) {
        self.posted.retain(|(its, _)| *its != activity);
        self.posted.extend(notice.map(|notice| (activity, notice)));
    }

    /// Tells of an activity that has ended badly, or takes back the last notice about one that has ended well.
    pub fn unless_failed<T>(&mut self, activity: Activity, outcome: Option<Result<T>>) -> Option<T> {
        let outcome = outcome?;
        self.set(activity, outcome.as_ref().err().cloned());
        outcome.ok()
    }

    /// `lasting` are the scene's own problems, which are worked out anew in each frame.
    pub fn dismiss(&mut self, lasting: Vec<Diagnostic>) {
        self.posted.clear();
        self.dismissed = lasting;
    }
}

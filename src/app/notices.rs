//! The problems that the window shows to the user. Each stays until its cause has gone or the user dismisses it.

use super::prelude::*;

/// What the program was doing when a notice arose. Doing the same again makes that notice out of date.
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
    /// A texture is too large for the GPU, and is shown at a smaller size.
    ScalingTextures,
    /// A loop in the user's shader has had to be stopped.
    RunningLoops,
    KeepingRecoveryCopy,
    KeepingSettings,
    KeepingProgress,
    /// A step of a lesson could not set its scene up.
    BeginningStep,
}

struct Notice {
    activity: Activity,
    problem: Diagnostic,
}

#[derive(Resource, Default)]
pub struct Notices {
    /// The newest notice is last.
    posted: Vec<Notice>,
    /// The problems of the scene that the user has dismissed. They show again if they go and come back.
    pub dismissed: Vec<Diagnostic>,
}

impl Notices {
    /// Returns the notices, newest first.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.posted.iter().rev().map(|notice| &notice.problem)
    }

    /// Whether there is a notice about the activity.
    pub fn has(&self, activity: Activity) -> bool {
        self.posted.iter().any(|notice| notice.activity == activity)
    }

    /// Adds a notice, and keeps any others about the same activity. The same problem is never listed twice.
    pub fn post(&mut self, activity: Activity, problem: Diagnostic) {
        self.posted.retain(|notice| notice.problem != problem);
        self.posted.push(Notice { activity, problem });
    }

    /// Replaces all the notices about an activity with this one, or with none.
    pub fn set(&mut self, activity: Activity, problem: Option<Diagnostic>) {
        self.posted.retain(|notice| notice.activity != activity);
        if let Some(problem) = problem {
            self.posted.push(Notice { activity, problem });
        }
    }

    /// Reports how an activity has ended, and returns its value if it succeeded.
    ///
    /// A failure becomes the activity's notice, and a success removes that notice. An `outcome` of `None` means that
    /// the activity has not ended, and changes nothing.
    pub fn unless_failed<T>(&mut self, activity: Activity, outcome: Option<Result<T>>) -> Option<T> {
        match outcome? {
            Ok(value) => {
                self.set(activity, None);
                Some(value)
            }
            Err(problem) => {
                self.set(activity, Some(problem));
                None
            }
        }
    }

    /// Removes all the notices, and hides the scene's own problems. Those are worked out again in each frame, so they
    /// must be remembered to stay hidden.
    pub fn dismiss(&mut self, scene_problems: Vec<Diagnostic>) {
        self.posted.clear();
        self.dismissed = scene_problems;
    }
}

//! Someone else's picture: kept up with its file, and diagnosed against the scene.

use std::sync::Arc;

use crate::{
    assembly::Assembly,
    diagnose::{Diagnosis, Picture, diagnose},
    diagnostic::{Diagnostic, Result},
    files::{Source, Stamp},
    job::{Job, Waker},
    watch::Watcher,
};

pub struct Reference {
    file: Source,
    /// The last good version.
    pub picture: Option<Arc<Picture>>,
    pub problem: Option<Diagnostic>,
    /// None while it is being worked out.
    pub diagnosis: Option<Diagnosis>,
    /// The scene and spin that the diagnosis is, or will be, about.
    subject: Option<(Arc<Assembly>, f32)>,
    reading: Option<Job<(Stamp, Result<Picture>)>>,
    diagnosing: Option<Job<Diagnosis>>,
    watcher: Watcher,
    waker: Waker,
}

impl Reference {
    pub(super) fn new(file: Source, waker: Waker) -> Self {
        let (reading, watcher) = (Some(read(&file, &waker)), Watcher::new(waker.clone()));
        Self {
            file,
            picture: None,
            problem: None,
            diagnosis: None,
            subject: None,
            reading,
            diagnosing: None,
            watcher,
            waker,
        }
    }

    pub(super) fn poll(&mut self, assembly: &Arc<Assembly>, spin: f32) {
        if let Some(read) = Job::finished(&mut self.reading) {
            let (stamp, outcome) = read.unwrap_or_else(|problem| (self.file.stamp(), Err(problem)));
            self.watcher.watch(vec![(self.file.clone(), stamp)]);
            self.problem = outcome.map(|picture| (self.picture, self.subject) = (Some(picture.into()), None)).err();
        }
        if self.reading.is_none() && self.watcher.has_changed() {
            self.reading = Some(read(&self.file, &self.waker));
        }

        match Job::finished(&mut self.diagnosing) {
            Some(Ok(diagnosis)) => self.diagnosis = Some(diagnosis),
            Some(Err(problem)) => self.problem = Some(problem),
            None => {}
        }
        if self.subject.as_ref().is_some_and(|(old, old_spin)| Arc::ptr_eq(old, assembly) && *old_spin == spin) {
            return;
        }
        (self.subject, self.diagnosis) = (None, None);
        // One at a time, or a dragged slider would start one in every frame.
        if let (None, Some(picture)) = (&self.diagnosing, self.picture.clone()) {
            let (assembly, _) = self.subject.insert((assembly.clone(), spin)).clone();
            self.diagnosing = Some(Job::start(&self.waker, move |_| diagnose(&assembly, spin, &picture)));
        }
    }
}

fn read(file: &Source, waker: &Waker) -> Job<(Stamp, Result<Picture>)> {
    let file = file.clone();
    Job::start(waker, move |_| (file.stamp(), Picture::read(&file)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        diagnose::Verdict,
        testing::{Folder, assemble, eventually, parse, plain_png},
    };

    #[test]
    fn a_rewritten_picture_is_diagnosed_again_and_a_half_written_one_is_waited_out() {
        let (folder, red) = (Folder::new(), assemble(parse("render.background = '#f00'"), &[]));
        let mut reference = Reference::new(folder.file("out.png"), Waker::default());
        for (bytes, verdict, has_problem) in [
            (plain_png(32, [0, 0, 255]), Verdict::Mistakes, false),
            (plain_png(32, [255, 0, 0])[..40].to_vec(), Verdict::Mistakes, true),
            (plain_png(48, [255, 0, 0]), Verdict::Matches, false),
        ] {
            folder.write("out.png", bytes);
            eventually(|| {
                reference.poll(&red, 0.0);
                reference.problem.is_some() == has_problem
                    && reference.diagnosis.as_ref().is_some_and(|it| it.verdict == verdict)
            });
        }
    }
}

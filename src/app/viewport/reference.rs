//! Someone else's picture: kept up with its file, and diagnosed against the scene.

use super::{Pane, ViewportSystems, pane::Pixels};
use crate::app::{prelude::*, world::Spin};
use crate::base::Watcher;
use crate::diagnose::{Diagnosis, Picture, diagnose};

pub(super) fn plugin(app: &mut App) {
    let systems = (read, examine).chain().run_if(resource_exists::<Reference>);
    app.add_systems(
        Update,
        systems.after(ViewportSystems::Compare).before(ViewportSystems::Read).in_set(AppSystems::Render),
    );
}

#[derive(Resource, Default)]
pub struct Reference {
    /// The last good version.
    pub picture: Option<Arc<Picture>>,
    pub problem: Option<Diagnostic>,
    /// None while it is being worked out.
    pub diagnosis: Option<Diagnosis>,
    is_stale: bool,
    reading: Option<Job<Picture>>,
    diagnosing: Option<Job<Diagnosis>>,
    watcher: Watcher,
}

fn read(
    mut commands: Commands,
    mut reference: ResMut<Reference>,
    comparison: Res<super::Comparison>,
    panes: Query<(Entity, &Pane)>,
) {
    match Job::finished(&mut reference.reading) {
        Some(Ok(picture)) => {
            for (pane, _) in panes.iter().filter(|it| *it.1 == Pane::Compared) {
                commands.entity(pane).insert(Pixels(picture.pixels.clone()));
            }
            (reference.picture, reference.problem, reference.is_stale) = (Some(picture.into()), None, true);
        }
        Some(Err(problem)) => reference.problem = Some(problem),
        None => {}
    }
    let is_unread = reference.picture.is_none() && reference.problem.is_none();
    if let super::Comparison::File(file) = comparison.clone()
        && reference.reading.is_none()
        && (is_unread || reference.watcher.has_changed())
    {
        reference.watcher.watch(vec![(file.clone(), file.stamp())]);
        reference.reading = Some(Job::start(move |_| Picture::read(&file)));
    }
}

fn examine(mut reference: ResMut<Reference>, active: Res<ActiveScene>, spin: Res<Spin>) {
    match Job::finished(&mut reference.diagnosing) {
        Some(Ok(diagnosis)) => reference.diagnosis = Some(diagnosis),
        Some(Err(problem)) => reference.problem = Some(problem),
        None => {}
    }
    reference.is_stale |= active.is_changed() || spin.is_changed();
    if reference.is_stale {
        reference.diagnosis = None;
        // One at a time, or a dragged slider would start one in every frame.
        if let (None, Some(picture)) = (&reference.diagnosing, reference.picture.clone()) {
            let (resolved, spin) = (active.0.clone(), spin.degrees);
            reference.diagnosing = Some(Job::start(move |_| Ok(diagnose(&resolved, spin, &picture))));
            reference.is_stale = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::Verdict;
    use crate::testing::{Folder, eventually, lab, plain_png};

    #[test]
    fn a_rewritten_picture_is_diagnosed_again_and_a_half_written_one_is_waited_out() {
        let folder = Folder::new();
        let mut app = lab(&folder.write("red.toml", "render.background = '#f00'"));
        app.insert_resource(crate::app::viewport::Comparison::File(folder.file("out.png")));
        for (bytes, verdict, has_problem) in [
            (plain_png(32, [0, 0, 255]), Verdict::Mistakes, false),
            (plain_png(32, [255, 0, 0])[..40].to_vec(), Verdict::Mistakes, true),
            (plain_png(48, [255, 0, 0]), Verdict::Matches, false),
        ] {
            folder.write("out.png", bytes);
            eventually(|| {
                app.update();
                let reference = app.world().resource::<Reference>();
                reference.problem.is_some() == has_problem
                    && reference.diagnosis.as_ref().is_some_and(|it| it.verdict == verdict)
            });
        }
    }
}

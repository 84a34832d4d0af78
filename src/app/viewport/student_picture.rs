//! Someone else's picture: kept up with its file, and diagnosed against the scene.

use bevy::window::RequestRedraw;

use super::pane::{Pixels, REST_TIME};
use super::{Pane, ViewportSystems};
use crate::app::{document::SceneAssets, prelude::*, world::Spin};
use crate::base::{Instant, Watcher};
use crate::diagnose::{Allowance, Diagnosis, Examination, Options, Picture};
use crate::scene::AssetCache;

pub(super) fn plugin(app: &mut App) {
    let systems = (read, examine, show_part).chain().run_if(resource_exists::<StudentPicture>);
    app.init_resource::<DiagnosisRunner>();
    app.add_message::<RequestRedraw>().add_systems(
        Update,
        systems.after(ViewportSystems::Compare).before(ViewportSystems::Read).in_set(AppSystems::Render),
    );
}

/// Starts a diagnosis in the background. By default it runs on a thread; the web page puts a worker in its place.
#[derive(Resource)]
pub struct DiagnosisRunner(pub fn(Examination, Arc<Picture>) -> Job<Diagnosis>);

impl Default for DiagnosisRunner {
    fn default() -> Self {
        Self(|examination, picture| Job::start(move |cancelled| Ok(examination.diagnose(&picture, cancelled))))
    }
}

#[derive(Resource, Default)]
pub struct StudentPicture {
    /// The last good version.
    stored: Option<Arc<Picture>>,
    /// The same as it was judged, which may be with its colours converted.
    pub picture: Option<Arc<Picture>>,
    pub problem: Option<Diagnostic>,
    /// None while it is being worked out.
    pub diagnosis: Option<Diagnosis>,
    pub options: Options,
    pub shows_proof: bool,
    /// The part of the picture that is shown, and where in the picture all that the camera sees lies.
    pub part: URect,
    pub view: Rect,
    examined_with: Options,
    shown: Option<URect>,
    stale_since: Option<Instant>,
    reading: Option<Job<Picture>>,
    diagnosing: Option<Job<Diagnosis>>,
    watcher: Watcher,
}

impl StudentPicture {
    /// Where a position in the picture's own pixels is shown, in sizes of the view.
    pub fn place_of(&self, position: Vec2) -> Vec2 {
        (position - self.part.min.as_vec2()) / self.part.size().as_vec2()
    }

    fn frame(&mut self, part: URect) {
        (self.part, self.view) = (part, part.as_rect());
    }
}

fn put(commands: &mut Commands, panes: &Query<(Entity, &Pane)>, wanted: Pane, pixels: Arc<image::RgbImage>) {
    if let Some((pane, _)) = panes.iter().find(|it| *it.1 == wanted) {
        commands.entity(pane).insert(Pixels(pixels));
    }
}

fn read(
    mut commands: Commands,
    mut student_picture: ResMut<StudentPicture>,
    comparison: Res<super::Comparison>,
    panes: Query<(Entity, &Pane)>,
) {
    match Job::finished(&mut student_picture.reading) {
        Some(Ok(picture)) => {
            put(&mut commands, &panes, Pane::WholePicture, picture.pixels.clone());
            if student_picture.picture.as_ref().is_none_or(|old| old.size() != picture.size()) {
                student_picture.options.part = None;
                student_picture.frame(picture.whole());
            }
            student_picture.stored = Some(picture.into());
            student_picture.picture = student_picture.stored.clone();
            student_picture.problem = None;
            (student_picture.shown, student_picture.stale_since) = (None, Some(Instant::now()));
        }
        Some(Err(problem)) => student_picture.problem = Some(problem),
        None => {}
    }
    let is_unread = student_picture.picture.is_none() && student_picture.problem.is_none();
    if let super::Comparison::File(file) = comparison.clone()
        && student_picture.reading.is_none()
        && (is_unread || student_picture.watcher.has_changed())
    {
        student_picture.watcher.watch(vec![(file.clone(), file.stamp())]);
        student_picture.reading = Some(Job::loading(move || Picture::read(&file)));
    }
}

fn examine(
    runner: Res<DiagnosisRunner>,
    mut commands: Commands,
    mut student_picture: ResMut<StudentPicture>,
    active: Res<ActiveScene>,
    assets: Res<SceneAssets>,
    mut spin: ResMut<Spin>,
    panes: Query<(Entity, &Pane)>,
) {
    let Some(picture) = student_picture.stored.clone() else { return };
    let options = student_picture.options;
    if active.is_changed() || options != student_picture.examined_with {
        options.part.inspect(|part| student_picture.frame(*part));
        (student_picture.examined_with, student_picture.stale_since) = (options, Some(Instant::now()));
    }
    if let Some(since) = student_picture.stale_since {
        (student_picture.diagnosis, student_picture.diagnosing) = (None, None);
        // Or a dragged slider would start one in every frame.
        if since.elapsed() < REST_TIME {
            commands.write_message(RequestRedraw);
            return;
        }
        // A diagnosis that failed is being tried again.
        student_picture.problem.take_if(|problem| problem.file.is_none());
        let examination =
            Examination { resolved: active.0.clone(), assets: AssetCache::clone(&assets), spin: None, options };
        student_picture.diagnosing = Some((runner.0)(examination, picture));
        student_picture.stale_since = None;
        return;
    }
    match Job::finished(&mut student_picture.diagnosing) {
        Some(Ok(diagnosis)) => {
            (student_picture.part, student_picture.view) = (diagnosis.part.unwrap_or(picture.whole()), diagnosis.view);
            diagnosis.redrawing.iter().for_each(|it| put(&mut commands, &panes, Pane::Redrawing, it.clone()));
            let converted = picture.converted().filter(|_| diagnosis.allowances.contains(&Allowance::ColorProfile));
            student_picture.picture = Some(converted.map_or(picture, Arc::new));
            student_picture.shown = None;
            *spin = Spin { degrees: diagnosis.spin, paused: true, ..*spin };
            student_picture.diagnosis = Some(diagnosis);
        }
        Some(Err(problem)) => student_picture.problem = Some(problem),
        None => {}
    }
}

fn show_part(mut commands: Commands, mut student_picture: ResMut<StudentPicture>, panes: Query<(Entity, &Pane)>) {
    if let Some(picture) =
        student_picture.picture.as_ref().filter(|_| student_picture.shown != Some(student_picture.part))
    {
        put(&mut commands, &panes, Pane::Compared, picture.part(student_picture.part).into());
        student_picture.shown = Some(student_picture.part);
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
                let student_picture = app.world().resource::<StudentPicture>();
                student_picture.problem.is_some() == has_problem
                    && student_picture.diagnosis.as_ref().is_some_and(|it| it.verdict == verdict)
            });
        }
    }

    #[test]
    fn the_probe_takes_the_pictures_own_pixels_within_the_part_that_is_used() {
        let folder = Folder::new();
        let mut app = lab(&folder.write("red.toml", "render.background = '#f00'"));
        app.insert_resource(crate::app::viewport::Comparison::File(
            folder.write("out.png", plain_png(64, [255, 0, 0])),
        ));
        let mut until = |holds: &dyn Fn(&mut World) -> bool| {
            eventually(|| {
                app.update();
                holds(app.world_mut())
            })
        };
        until(&|world| world.resource::<StudentPicture>().diagnosis.is_some());
        until(&|world| {
            let mut student_picture = world.resource_mut::<StudentPicture>();
            student_picture.options.part = Some(URect::new(10, 20, 50, 40));
            student_picture.diagnosis.as_ref().is_some_and(|it| it.part.is_some())
        });
        app.world_mut().resource_mut::<super::super::Prober>().click = Some((Vec2::new(0.51, 0.26), true));
        app.update();
        assert_eq!(app.world().resource::<super::super::Prober>().probe.as_ref().unwrap().pixel, UVec2::new(30, 25));
    }
}

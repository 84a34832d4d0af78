//! Opening files. They are read in the background, and the scene changes only once they have proved good.

use super::restoring::{self, RecoveredWork};
use super::{CurrentScene, Document, Editor, SceneAssets, Selection};
use crate::app::prelude::*;
use crate::base::Watcher;
use crate::scene::{AssetCache, Id, LoadedScene, pack::each_file, read::SceneFile};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Opening>().add_observer(open).add_observer(restore).add_observer(attach);
    app.add_systems(Update, (finish_opening, forget_failure).chain().after(AppSystems::Act).before(AppSystems::Load));
}

/// Replaces the scene and all its history.
#[derive(Event, Clone, Debug, PartialEq)]
pub struct Open {
    pub target: Source,
    /// Each takes the place of a missing file of its name.
    pub supplied: Vec<Source>,
}

impl Open {
    pub fn file(target: Source) -> Self {
        Self { target, supplied: Vec::new() }
    }
}

/// Opens what an earlier window had open. Its edits become the first step of the history.
#[derive(Event)]
pub struct Restore(pub Arc<RecoveredWork>);

/// An edit that names a new file, and returns what to select. It is made if the file can be read.
#[derive(Event, Clone)]
pub struct Attach(pub Source, pub Arc<dyn Fn(&mut Scene) -> Option<Id> + Send + Sync>);

/// Nothing was opened after all, because the scene was edited in the meantime. None stands for [`Restore`].
#[derive(Event)]
pub struct Interrupted(pub Option<Open>);

/// The files in use are others, for a reason that is no reload.
#[derive(Event)]
pub(super) struct FilesChanged;

/// A scene that could not be opened, and the files that it lacks.
pub struct Incomplete {
    pub request: Open,
    pub missing: Vec<Source>,
}

#[derive(Resource, Default)]
pub(super) struct Opening {
    pub job: Option<Job<Loaded>>,
    /// The open scene and its count of keystrokes, when the job began.
    work_before: (Arc<Scene>, u64),
    /// The file that the job reads.
    file: Option<Source>,
    pub incomplete: Option<Incomplete>,
    /// Watches what has failed, since the notice about it holds only until it changes.
    failed_files: Watcher,
}

impl Opening {
    fn start(&mut self, file: &Source, work: impl Fn() -> Result<Loaded> + Send + 'static) {
        self.file = Some(file.clone());
        self.job = Some(Job::loading(work));
    }
}

pub(super) enum Loaded {
    Scene(Open, Box<LoadedScene>),
    Incomplete(Incomplete, Diagnostic),
    Recovered(Arc<RecoveredWork>, Box<LoadedScene>),
    Attachment(Attach, AssetCache),
}

pub fn install(commands: &mut Commands, target: Source, LoadedScene { file, scene, assets, stamp }: LoadedScene) {
    commands.insert_resource(ActiveScene(ResolvedScene::new(scene.clone(), &assets, None).into()));
    commands.insert_resource(Document::new(target, file, scene.clone(), stamp));
    commands.insert_resource(CurrentScene { shown: scene, home: None });
    commands.insert_resource(SceneAssets(assets));
    commands.trigger(SceneOpened);
    commands.trigger(FilesChanged);
}

fn load(request: &Open, known: &AssetCache) -> Result<Loaded> {
    let stamp = request.target.stamp();
    let file = SceneFile::open(&request.target)?;
    let mut scene = file.scene.clone();
    each_file(&mut scene, |named| {
        let is_missing = |named: &Source| !matches!(named, Source::Builtin(_)) && !named.exists();
        if let Some(supplied) = request.supplied.iter().find(|file| file.is_namesake_of(named) && is_missing(named)) {
            named.clone_from(supplied);
        }
    });
    let assets = known.loaded_for(&scene).map_err(|problem| problem.in_file(&request.target))?;
    let loaded = LoadedScene { file, scene: scene.into(), assets, stamp };
    match loaded.check(&request.target) {
        Ok(()) => Ok(Loaded::Scene(request.clone(), loaded.into())),
        Err(problem) => {
            let wanted = loaded.inputs().filter(|file| !matches!(file, Source::Builtin(_)));
            let missing = wanted.filter(|file| !file.exists()).cloned().collect();
            Ok(Loaded::Incomplete(Incomplete { request: request.clone(), missing }, problem))
        }
    }
}

fn open(
    request: On<Open>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    assets: Res<SceneAssets>,
    mut opening: ResMut<Opening>,
) {
    let request = Open::clone(&request);
    let known = assets.0.clone();
    opening.work_before = (scene.authored(), document.keystrokes);
    opening.start(&request.target.clone(), move || load(&request, &known));
}

fn restore(
    request: On<Restore>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    assets: Res<SceneAssets>,
    mut opening: ResMut<Opening>,
) {
    let work = request.0.clone();
    let known = assets.0.clone();
    opening.work_before = (scene.authored(), document.keystrokes);
    opening.start(&request.0.target, move || Ok(Loaded::Recovered(work.clone(), work.load_base(&known)?.into())));
}

fn attach(request: On<Attach>, scene: Res<CurrentScene>, assets: Res<SceneAssets>, mut opening: ResMut<Opening>) {
    let (request, mut trial, known) = (Attach::clone(&request), Scene::clone(&scene), assets.0.clone());
    request.1(&mut trial);
    opening.start(&request.0.clone(), move || {
        let assets = known.loaded_for(&trial)?;
        let failure = assets.failures().find(|(failed, _)| **failed == request.0).map(|(_, problem)| problem.clone());
        failure.map_or(Ok(Loaded::Attachment(request.clone(), assets)), Err)
    });
}

fn finish_opening(
    mut commands: Commands,
    mut opening: ResMut<Opening>,
    mut notices: ResMut<Notices>,
    mut selection: ResMut<Selection>,
    document: Res<Document>,
    mut editor: Editor,
) {
    let Some(outcome) = Job::finished(&mut opening.job) else { return };
    let (scene_before, keystrokes_before) = &opening.work_before;
    let has_new_work = document.is_dirty(&editor.scene)
        && (document.keystrokes != *keystrokes_before || editor.scene.authored().differs_beyond_steering(scene_before));
    let mut fail = |opening: &Opening, problem: Diagnostic, missing: &[Source]| {
        notices.post(Activity::Opening, problem);
        opening
            .failed_files
            .watch(opening.file.iter().chain(missing).map(|file| (file.clone(), file.stamp())).collect());
    };
    opening.incomplete = None;
    match outcome {
        Err(problem) => fail(&opening, problem, &[]),
        Ok(Loaded::Incomplete(incomplete, problem)) => {
            fail(&opening, problem, &incomplete.missing);
            opening.incomplete = Some(incomplete);
        }
        Ok(Loaded::Scene(request, _)) if has_new_work => commands.trigger(Interrupted(Some(request))),
        Ok(Loaded::Recovered(..)) if has_new_work => commands.trigger(Interrupted(None)),
        Ok(Loaded::Scene(request, loaded)) => {
            // Files that were supplied are an edit, which has yet to be saved.
            let supplied = Scene::clone(&loaded.scene);
            install(&mut commands, request.target, LoadedScene { scene: loaded.file.scene.clone().into(), ..*loaded });
            commands.run_system_cached_with(
                |In(scene): In<Scene>, mut editor: Editor| editor.commit(scene, None),
                supplied,
            );
        }
        Ok(Loaded::Recovered(work, base)) => {
            install(&mut commands, work.target.clone(), *base);
            commands.run_system_cached_with(restoring::restore_work, work);
        }
        Ok(Loaded::Attachment(Attach(_, edit), assets)) => {
            editor.assets.0 = assets;
            selection.0 = editor.edit(None, &*edit).or(selection.0);
            commands.trigger(FilesChanged);
        }
    }
}

/// A file that failed may have been fixed since. Only files on disk are watched; a new drop clears the others' notice.
fn forget_failure(mut opening: ResMut<Opening>, mut notices: ResMut<Notices>) {
    let is_on_disk = matches!(opening.file, Some(Source::Disk(_)));
    if is_on_disk && opening.failed_files.has_changed() {
        opening.failed_files.watch(Vec::new());
        notices.set(Activity::Opening, None);
    }
    if opening.incomplete.is_some() && !notices.has(Activity::Opening) {
        opening.incomplete = None;
    }
}

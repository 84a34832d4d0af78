//! Reloads the files that have changed on disk, and loads the files that an edit has added to the scene.

use super::{CurrentScene, Document, Editor, FilesChanged, SaveStatus, SceneAssets};
use crate::app::prelude::*;
use crate::base::{FileStamp, Watcher};
use crate::scene::{AssetCache, read::SceneFile};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Reloading>().add_observer(restart_reload);
    app.add_systems(Update, (finish_reload, start_reload).chain().in_set(AppSystems::Load));
}

#[derive(Resource, Default)]
pub(super) struct Reloading {
    pub job: Option<Job<ReloadOutcome>>,
    /// Whether the scene uses something that has not loaded yet.
    pub is_missing_assets: bool,
    /// The files that the watcher is watching.
    pub watched: Vec<Source>,
    /// Whether a reload must start even if no watched file has changed.
    is_due: bool,
    watcher: Watcher,
}

/// What a reload has found in the background.
pub(super) struct ReloadOutcome {
    /// The stamp of the scene's file, from just before it was read.
    stamp: FileStamp,
    /// The new version of the scene's file, or `None` if its text is as it was.
    file: Result<Option<SceneFile>>,
    assets: Result<AssetCache>,
    /// The files that a refused version of the scene asked for. Fixing one of them may make that version load.
    awaited_files: Vec<(Source, FileStamp)>,
}

impl Reloading {
    /// Watches the scene's file, all the files that it uses or misses, and the `awaited_files`.
    fn watch(&mut self, document: &Document, assets: &AssetCache, awaited_files: Vec<(Source, FileStamp)>) {
        let mut files = awaited_files;
        files.extend(assets.stamps().cloned());
        files.extend(document.file.remarks.missing.iter().map(|file| (file.clone(), file.stamp())));
        if document.follows_file() {
            files.push((document.file.source.clone(), document.stamp));
        }
        self.watched = files.iter().map(|(file, _)| file.clone()).collect();
        self.watcher.watch(files);
    }
}

/// Watches the new set of files. A reload that is running has read the old set, so it is dropped and started again.
fn restart_reload(
    _: On<FilesChanged>,
    mut reloading: ResMut<Reloading>,
    document: Res<Document>,
    assets: Res<SceneAssets>,
) {
    if reloading.job.is_some() {
        reloading.job = None;
        reloading.is_due = true;
    }
    reloading.watch(&document, &assets, Vec::new());
}

/// Starts a reload if a watched file has changed, or if the scene needs something that is slow to load.
fn start_reload(
    mut reloading: ResMut<Reloading>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
    mut assets: ResMut<SceneAssets>,
) {
    if scene.is_changed() || assets.is_changed() {
        let has_all_assets = assets.0.adapt_quickly(&scene);
        reloading.is_missing_assets = !has_all_assets;
        reloading.is_due |= !has_all_assets;
    }
    if reloading.job.is_some() {
        return;
    }
    let is_due = std::mem::take(&mut reloading.is_due);
    if !is_due && !reloading.watcher.has_changed() {
        return;
    }

    let request = ReloadRequest {
        old_file: document.file.clone(),
        follows_file: document.follows_file(),
        scene: scene.shown.clone(),
        old_assets: assets.0.clone(),
    };
    // The watcher forgets the change, so that a job that fails is not started again for it.
    reloading.watcher.watch(Vec::new());
    reloading.job = Some(Job::loading(move || Ok(request.run())));
}

/// Puts the outcome of a reload that has ended into the document.
fn finish_reload(
    mut reloading: ResMut<Reloading>,
    mut document: ResMut<Document>,
    mut notices: ResMut<Notices>,
    mut status: ResMut<SaveStatus>,
    mut editor: Editor,
) {
    let outcome = notices.unless_failed(Activity::Reloading, Job::finished(&mut reloading.job));
    let Some(ReloadOutcome { stamp, file, assets, awaited_files }) = outcome else { return };

    if document.stamp != stamp {
        document.stamp = stamp;
        *status = SaveStatus::None;
    }
    document.problem = file.as_ref().err().or(assets.as_ref().err()).cloned();
    if let Ok(Some(new_file)) = file {
        merge_new_file(new_file, &mut document, &mut editor, &mut notices);
    }
    if let Ok(assets) = assets {
        editor.assets.0 = assets;
    }
    reloading.watch(&document, &editor.assets, awaited_files);
}

/// Brings the file's changes into the edited scene by a three-way merge, as one step of the history. The old file is
/// the common base. Where the user and the file have changed the same key, the file wins.
fn merge_new_file(new_file: SceneFile, document: &mut Document, editor: &mut Editor, notices: &mut Notices) {
    // The job's own merge is not used, because the scene may have been edited or steered since the job began.
    let before = editor.scene.authored();
    let merged = before.merged(&document.file.scene, &new_file.scene);
    let has_conflict = merged.conflict && document.is_dirty(&editor.scene);
    let warning = has_conflict.then(|| Diagnostic::new(&new_file.source, msg!("reload-conflict")).warning());
    notices.set(Activity::Merging, warning);

    document.saved = document.saved.merged(&document.file.scene, &new_file.scene).scene.into();
    let old_file = std::mem::replace(&mut document.file, new_file.into());
    for unapplied in document.unapplied.iter_mut().flatten() {
        unapplied.has_file_changed = true;
    }
    if let Some(typed) = document.typed.take() {
        document.add_comments(&typed, &old_file.text, &merged.scene);
    }

    editor.history.record(before, &merged.scene, None);
    editor.scene.set_authored(merged.scene.into());
}

/// What a reload needs to know about the document. It is a copy, because the reload runs in the background.
struct ReloadRequest {
    old_file: Arc<SceneFile>,
    /// If this is false, only the assets are reloaded. See [`Document::follows_file`].
    follows_file: bool,
    scene: Arc<Scene>,
    old_assets: AssetCache,
}

impl ReloadRequest {
    fn run(&self) -> ReloadOutcome {
        let stamp = self.old_file.source.stamp();
        let mut awaited_files = Vec::new();
        let new_version = if self.follows_file { self.read_new_version(&mut awaited_files) } else { Ok(None) };
        // If there is no good new version, the scene stays as it is, but its assets may still have changed.
        let reload_assets = || self.old_assets.loaded_for(&self.scene);
        match new_version {
            Ok(Some((file, assets))) => {
                ReloadOutcome { stamp, file: Ok(Some(file)), assets: Ok(assets), awaited_files }
            }
            Ok(None) => ReloadOutcome { stamp, file: Ok(None), assets: reload_assets(), awaited_files },
            Err(problem) => ReloadOutcome { stamp, file: Err(problem), assets: reload_assets(), awaited_files },
        }
    }

    /// Reads the scene's file, and loads the assets that the scene will need with its changes. Returns `None` if
    /// there is nothing new in it.
    ///
    /// A version that brings a new failure of an asset is refused, and its files are added to `awaited_files`.
    fn read_new_version(
        &self,
        awaited_files: &mut Vec<(Source, FileStamp)>,
    ) -> Result<Option<(SceneFile, AssetCache)>> {
        let old_file = &self.old_file;
        let text = SceneFile::text_of(&old_file.source)?;
        // The same text gives another scene once a file that it missed has appeared.
        if text == old_file.text && !old_file.remarks.missing.iter().any(Source::exists) {
            return Ok(None);
        }

        let mut new_file = SceneFile::parse(old_file.source.clone(), text)?;
        new_file.scene.adopt_identities(&old_file.scene);
        let merged = self.scene.merged(&old_file.scene, &new_file.scene).scene;
        let assets = self.old_assets.loaded_for(&merged).map_err(|problem| problem.in_file(&old_file.source))?;

        let failed_before = |file: &Source| self.old_assets.failures().any(|(failed, _)| failed == file);
        if let Some((failed, problem)) = assets.failures().find(|(failed, _)| !failed_before(failed)) {
            awaited_files.extend(assets.stamps().cloned());
            return Err(new_file.locate_error(failed, problem.clone()));
        }
        Ok(Some((new_file, assets)))
    }
}

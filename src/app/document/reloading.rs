//! Reloading what has changed on disk, and loading what an edit has come to need.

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
    /// The scene uses something that has not loaded yet.
    pub is_missing_assets: bool,
    /// The files that the watcher has.
    pub watched: Vec<Source>,
    is_due: bool,
    watcher: Watcher,
}

pub(super) struct ReloadOutcome {
    stamp: FileStamp,
    /// None if the file's text is as it was.
    file: Result<Option<SceneFile>>,
    assets: Result<AssetCache>,
    /// What a refused version of the file asked for. Mending one of them may mend it.
    awaited: Vec<(Source, FileStamp)>,
}

impl Reloading {
    fn watch(&mut self, document: &Document, assets: &AssetCache, mut files: Vec<(Source, FileStamp)>) {
        files.extend(assets.stamps().cloned());
        files.extend(document.file.remarks.missing.iter().map(|file| (file.clone(), file.stamp())));
        files.extend(document.follows_file().then(|| (document.file.source.clone(), document.stamp)));
        self.watched = files.iter().map(|(file, _)| file.clone()).collect();
        self.watcher.watch(files);
    }
}

/// A reload that is under way has read what no longer holds.
fn restart_reload(
    _: On<FilesChanged>,
    mut reloading: ResMut<Reloading>,
    document: Res<Document>,
    assets: Res<SceneAssets>,
) {
    reloading.is_due |= reloading.job.take().is_some();
    reloading.watch(&document, &assets, Vec::new());
}

fn start_reload(
    mut reloading: ResMut<Reloading>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
    mut assets: ResMut<SceneAssets>,
) {
    if scene.is_changed() || assets.is_changed() {
        reloading.is_missing_assets = !assets.0.adapt_quickly(&scene);
        reloading.is_due |= reloading.is_missing_assets;
    }
    if reloading.job.is_none() && (std::mem::take(&mut reloading.is_due) || reloading.watcher.has_changed()) {
        let (file, follows, scene, known) =
            (document.file.clone(), document.follows_file(), scene.shown.clone(), assets.0.clone());
        // A job that fails must not be started again for the same change.
        reloading.watcher.watch(Vec::new());
        reloading.job = Some(Job::loading(move || Ok(reload(&file, follows, &scene, &known))));
    }
}

fn finish_reload(
    (mut reloading, mut document): (ResMut<Reloading>, ResMut<Document>),
    (mut notices, mut status): (ResMut<Notices>, ResMut<SaveStatus>),
    mut editor: Editor,
) {
    let outcome = notices.unless_failed(Activity::Reloading, Job::finished(&mut reloading.job));
    let Some(ReloadOutcome { stamp, file, assets, awaited }) = outcome else { return };
    if std::mem::replace(&mut document.stamp, stamp) != stamp {
        *status = SaveStatus::None;
    }
    document.problem = file.as_ref().err().or(assets.as_ref().err()).cloned();
    if let Ok(Some(file)) = file {
        // Merged anew, because the scene may have been edited or steered in the meantime.
        let before = editor.scene.authored();
        let merged = before.merged(&document.file.scene, &file.scene);
        let has_conflict = merged.conflict && document.is_dirty(&editor.scene);
        let conflict = has_conflict.then(|| Diagnostic::new(&file.source, msg!("reload-conflict")).warning());
        notices.set(Activity::Merging, conflict);
        document.saved = document.saved.merged(&document.file.scene, &file.scene).scene.into();
        let old_file = std::mem::replace(&mut document.file, file.into());
        document.unapplied.iter_mut().flatten().for_each(|unapplied| unapplied.has_file_changed = true);
        if let Some(typed) = document.typed.take() {
            document.add_comments(&typed, &old_file.text, &merged.scene);
        }
        editor.history.record(before, &merged.scene, None);
        editor.scene.set_authored(merged.scene.into());
    }
    if let Ok(assets) = assets {
        editor.assets.0 = assets;
    }
    reloading.watch(&document, &editor.assets, awaited);
}

fn reload(old: &SceneFile, follows_file: bool, scene: &Arc<Scene>, known: &AssetCache) -> ReloadOutcome {
    let stamp = old.source.stamp();
    let mut awaited = Vec::new();
    let mut read = || -> Result<Option<(SceneFile, AssetCache)>> {
        let text = SceneFile::text_of(&old.source)?;
        if text == old.text && !old.remarks.missing.iter().any(Source::exists) {
            return Ok(None);
        }
        let mut file = SceneFile::parse(old.source.clone(), text)?;
        file.scene.adopt_identities(&old.scene);
        let merged = scene.merged(&old.scene, &file.scene).scene;
        let assets = known.loaded_for(&merged).map_err(|problem| problem.in_file(&old.source))?;
        if let Some((failed, problem)) =
            assets.failures().find(|(failed, _)| known.failures().all(|(old, _)| old != *failed))
        {
            awaited.extend(assets.stamps().cloned());
            return Err(file.blame(failed, problem.clone()));
        }
        Ok(Some((file, assets)))
    };
    match if follows_file { read() } else { Ok(None) } {
        Ok(Some((file, assets))) => ReloadOutcome { stamp, file: Ok(Some(file)), assets: Ok(assets), awaited },
        unchanged => ReloadOutcome { stamp, file: unchanged.map(|_| None), assets: known.loaded_for(scene), awaited },
    }
}

//! A copy of unsaved edits, kept against a crash, a kill or a logout, and offered at the next start.

use std::{sync::Mutex, time::Duration};

use super::restoring::{RecoveryContext, EditsRestored, RecoveredWork};
use super::{CurrentScene, Document};
use crate::app::prelude::*;
use crate::base::{CAPABILITIES, FolderLock, Instant, Message, limits, locked};
use crate::scene::read::SceneFile;

/// A held key edits in every frame.
const INTERVAL: Duration = Duration::from_millis(500);
const SCENE: &str = "scene.toml";
/// Names what was open.
const TARGET: &str = "opened.txt";
const CONTEXT: &str = "context.json";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Recovery>().add_observer(take_over);
    app.add_systems(Last, (keep_copy, forget.run_if(on_message::<AppExit>)).chain());
}

/// Edits that a window left behind.
pub struct AbandonedEdits {
    pub target: Source,
    claim: FolderLock,
}

impl AbandonedEdits {
    fn newest_in(root: &Source) -> Option<Self> {
        let mut folders = root.children();
        // In a browser files have no times, and the folders are named after theirs.
        folders.sort_by_cached_key(|folder| CAPABILITIES.has_disk.then(|| folder.join(SCENE).stamp()));
        let claim =
            folders.into_iter().rev().filter(|it| it.join(SCENE).exists()).find_map(|it| FolderLock::acquire(it).ok())?;
        let name = claim.folder.join(TARGET).read_text(limits::SCENE_FILE_BYTES);
        Some(Self { target: name.map_or(SceneFile::nowhere(), |name| SceneFile::nowhere().resolve(&name)), claim })
    }

    pub fn work(&self) -> Result<RecoveredWork> {
        let file = self.claim.folder.join(SCENE);
        let parsed = SceneFile::parse(SceneFile::nowhere(), file.read_text(limits::DATA_FILE_BYTES)?);
        let edited = parsed.map_err(|problem| Diagnostic { file: Some(file.to_string()), ..problem })?;
        let context = self.claim.folder.join(CONTEXT).read(limits::DATA_FILE_BYTES).ok();
        let context = context.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let is_older_than_file = file.stamp() < self.target.stamp();
        Ok(RecoveredWork { target: self.target.clone(), edited, context, is_older_than_file })
    }
}

/// A window's unsaved work.
struct Snapshot {
    target: Source,
    layout: Arc<SceneFile>,
    scene: Arc<Scene>,
    context: RecoveryContext,
}

/// This window's copy. It is shared, so that whatever ends the program can bring it up to date first.
#[derive(Clone, Default)]
pub struct RecoveryCopy {
    /// None where no copy is kept.
    root: Option<Source>,
    /// What the folder should hold, if it does not yet.
    wanted: Arc<Mutex<Option<Option<Snapshot>>>>,
    claim: Arc<Mutex<Option<FolderLock>>>,
}

impl RecoveryCopy {
    fn follow(&self, document: &Document, scene: &CurrentScene) {
        let snapshot = document.is_dirty(scene).then(|| Snapshot {
            target: document.target.clone(),
            layout: document.layout().clone(),
            scene: scene.authored(),
            context: RecoveryContext::of(document),
        });
        *locked(&self.wanted) = Some(snapshot);
    }

    /// Returns whether there is a copy now.
    pub fn write(&self) -> Result<bool> {
        let mut claim = locked(&self.claim);
        let wanted = locked(&self.wanted).take();
        let (Some(root), Some(wanted)) = (&self.root, wanted) else { return Ok(claim.is_some()) };
        let Some(Snapshot { target, layout, scene, context }) = wanted else {
            claim.take().into_iter().for_each(FolderLock::remove);
            return Ok(false);
        };
        let held = claim.take().map_or_else(|| FolderLock::new_in(root), Ok);
        let held =
            held.map_err(|error| Diagnostic::new(root, msg!("no-recovery", detail = Message::from_io(&error))))?;
        let folder = &claim.insert(held).folder;
        folder.join(TARGET).write(target.spelt_from(&SceneFile::nowhere()).as_bytes())?;
        folder.join(SCENE).write(layout.rewritten(&scene, SceneFile::nowhere()).text.as_bytes())?;
        // Last, because a newer context beside an older scene would make a reloaded change look as if it was undone.
        folder.join(CONTEXT).write(&serde_json::to_vec(&context).unwrap_or_default()).map(|()| true)
    }
}

#[derive(Resource, Default)]
pub struct Recovery {
    pub copy: RecoveryCopy,
    pub offer: Option<AbandonedEdits>,
    writing: Option<Job<bool>>,
    written: Option<Instant>,
}

impl Recovery {
    /// Each window has a folder of its own in `root`.
    pub fn new(root: Option<Source>) -> Self {
        let offer = root.as_ref().and_then(AbandonedEdits::newest_in);
        Self { copy: RecoveryCopy { root, ..default() }, offer, writing: None, written: None }
    }

    pub fn discard_offer(&mut self) {
        self.offer.take().into_iter().for_each(|orphan| orphan.claim.remove());
        self.offer = self.copy.root.as_ref().and_then(AbandonedEdits::newest_in);
    }

    pub fn is_behind(&self) -> bool {
        self.writing.is_none() && locked(&self.copy.wanted).is_some()
    }
}

/// On macOS, Cmd+Q ends the program with no other notice than this.
impl Drop for Recovery {
    fn drop(&mut self) {
        _ = self.copy.write();
    }
}

fn keep_copy(
    mut recovery: ResMut<Recovery>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
    mut notices: ResMut<Notices>,
) {
    if document.is_changed() || scene.is_changed() {
        recovery.copy.follow(&document, &scene);
    }
    let outcome = Job::finished(&mut recovery.writing).map(|outcome| outcome.map_err(Diagnostic::warning));
    notices.unless_failed(Activity::KeepingRecoveryCopy, outcome);
    if recovery.is_behind() && recovery.written.is_none_or(|last| last.elapsed() >= INTERVAL) {
        let copy = recovery.copy.clone();
        (recovery.writing, recovery.written) = (Some(Job::start(move |_| copy.write())), Some(Instant::now()));
    }
}

/// The other window's copy goes only once this one's has the edits.
fn take_over(_: On<EditsRestored>, mut recovery: ResMut<Recovery>, document: Res<Document>, scene: Res<CurrentScene>) {
    recovery.copy.follow(&document, &scene);
    if recovery.copy.write().is_ok() {
        recovery.discard_offer();
    }
}

/// The window closes with its edits saved, or knowingly given up.
fn forget(mut recovery: ResMut<Recovery>) {
    *locked(&recovery.copy.wanted) = Some(None);
    _ = recovery.copy.write();
    recovery.copy.root = None;
}

//! A copy of unsaved edits, kept against a crash, a kill or a logout, and offered at the next start.

use std::{sync::Mutex, time::Duration};

use super::{CurrentScene, Document, EditsRestored};
use crate::app::prelude::*;
use crate::base::{Claim, IN_BROWSER, Instant, limits, locked};
use crate::scene::read::SceneFile;

/// A held key edits in every frame.
const INTERVAL: Duration = Duration::from_millis(500);
const SCENE: &str = "scene.toml";
/// Names what was open.
const TARGET: &str = "opened.txt";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Recovery>().add_observer(take_over);
    app.add_systems(Last, (keep_copy, forget.run_if(on_message::<AppExit>)).chain());
}

/// Edits that a window left behind.
pub struct Orphan {
    pub target: Source,
    claim: Claim,
}

impl Orphan {
    fn newest_in(root: &Source) -> Option<Self> {
        let mut folders = root.children();
        // In a browser files have no times, and the folders are named after theirs.
        folders.sort_by_cached_key(|folder| (!IN_BROWSER).then(|| folder.join(SCENE).stamp()));
        let claim = folders.into_iter().rev().filter(|it| it.join(SCENE).exists()).find_map(|it| Claim::on(it).ok())?;
        let name = claim.folder.join(TARGET).read_text(limits::SCENE_FILE_BYTES);
        Some(Self { target: name.map_or(SceneFile::nowhere(), |name| SceneFile::nowhere().resolve(&name)), claim })
    }

    pub fn scene(&self) -> Result<Scene> {
        let file = self.claim.folder.join(SCENE);
        let parsed = SceneFile::parse(SceneFile::nowhere(), file.read_text(limits::DATA_FILE_BYTES)?);
        Ok(parsed.map_err(|problem| Diagnostic { file: Some(file.to_string()), ..problem })?.scene)
    }
}

/// This window's copy. It is shared, so that whatever ends the program can bring it up to date first.
#[derive(Clone, Default)]
pub struct RecoveryCopy {
    /// None where no copy is kept.
    root: Option<Source>,
    /// What the folder should hold, if it does not yet.
    wanted: Arc<Mutex<Option<Option<(Source, Arc<SceneFile>, Arc<Scene>)>>>>,
    claim: Arc<Mutex<Option<Claim>>>,
}

impl RecoveryCopy {
    fn follow(&self, document: &Document, scene: &Arc<Scene>) {
        let edits =
            document.is_dirty(scene).then(|| (document.target.clone(), document.layout().clone(), scene.clone()));
        *locked(&self.wanted) = Some(edits);
    }

    /// Returns whether there is a copy now.
    pub fn write(&self) -> Result<bool> {
        let mut claim = locked(&self.claim);
        let wanted = locked(&self.wanted).take();
        let (Some(root), Some(wanted)) = (&self.root, wanted) else { return Ok(claim.is_some()) };
        let Some((target, file, scene)) = wanted else {
            claim.take().into_iter().for_each(Claim::remove);
            return Ok(false);
        };
        let held = claim.take().map_or_else(|| Claim::new_in(root), Ok);
        let folder =
            &claim.insert(held.map_err(|error| Diagnostic::new(root, msg!("no-recovery", detail = error)))?).folder;
        folder.join(TARGET).write(target.spelt_from(&SceneFile::nowhere()).as_bytes())?;
        folder.join(SCENE).write(file.rewritten(&scene, SceneFile::nowhere()).text.as_bytes()).map(|()| true)
    }
}

#[derive(Resource, Default)]
pub struct Recovery {
    pub copy: RecoveryCopy,
    pub offer: Option<Orphan>,
    writing: Option<Job<bool>>,
    written: Option<Instant>,
}

impl Recovery {
    /// Each window has a folder of its own in `root`.
    pub fn new(root: Option<Source>) -> Self {
        let offer = root.as_ref().and_then(Orphan::newest_in);
        Self { copy: RecoveryCopy { root, ..default() }, offer, writing: None, written: None }
    }

    pub fn discard_offer(&mut self) {
        self.offer.take().into_iter().for_each(|orphan| orphan.claim.remove());
        self.offer = self.copy.root.as_ref().and_then(Orphan::newest_in);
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
    notices.unless_failed(Job::finished(&mut recovery.writing).map(|outcome| outcome.map_err(Diagnostic::warning)));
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

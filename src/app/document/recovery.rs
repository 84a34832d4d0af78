//! Keeps a copy of unsaved edits against a crash, a kill or a logout, and offers it at the next start.
//!
//! Each window writes its copy into a folder of its own, which it keeps locked. A folder that is not locked was
//! therefore left behind by a window that has ended. `restoring.rs` puts such a copy back into the document.

use std::{sync::Mutex, time::Duration};

use super::restoring::{EditsRestored, RecoveredWork, RecoveryContext};
use super::{CurrentScene, Document};
use crate::app::prelude::*;
use crate::base::{CAPABILITIES, FolderLock, Instant, Message, limits, locked};
use crate::scene::read::SceneFile;

/// The shortest time between two writes of the copy. Without it, a held key would cause a write in every frame.
const WRITE_INTERVAL: Duration = Duration::from_millis(500);
/// The file of a copy that holds the edited scene.
const SCENE_FILE: &str = "scene.toml";
/// The file of a copy that holds the path of what was open.
const TARGET_FILE: &str = "opened.txt";
/// The file of a copy that holds its [`RecoveryContext`].
const CONTEXT_FILE: &str = "context.json";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Recovery>().add_observer(take_over_restored_edits);
    app.add_systems(Last, (update_copy, remove_copy.run_if(on_message::<AppExit>)).chain());
}

/// The recovery copy that another window has left behind.
pub struct AbandonedEdits {
    /// The file that the other window had open.
    pub target: Source,
    /// The copy's folder. It is locked, so that no other window offers the same edits.
    lock: FolderLock,
}

impl AbandonedEdits {
    /// Finds and locks the newest copy in `root` that no window has locked.
    fn newest_in(root: &Source) -> Option<Self> {
        // In a browser files have no times, but the folders are named after theirs, and so are in order already.
        let mut folders = root.children();
        if CAPABILITIES.has_disk {
            folders.sort_by_cached_key(|folder| folder.join(SCENE_FILE).stamp());
        }
        let mut copies = folders.into_iter().rev().filter(|folder| folder.join(SCENE_FILE).exists());
        let lock = copies.find_map(|folder| FolderLock::acquire(folder).ok())?;

        let target = match lock.folder.join(TARGET_FILE).read_text(limits::SCENE_FILE_BYTES) {
            Ok(path) => SceneFile::nowhere().resolve(&path).trusted(),
            Err(_) => SceneFile::nowhere(),
        };
        Some(Self { target, lock })
    }

    /// Reads the copy.
    pub fn work(&self) -> Result<RecoveredWork> {
        let file = self.lock.folder.join(SCENE_FILE);
        let parsed = SceneFile::parse(SceneFile::nowhere(), file.read_text(limits::DATA_FILE_BYTES)?);
        let edited = parsed.map_err(|problem| Diagnostic { file: Some(file.to_string()), ..problem })?;
        let context = self.read_context();
        let is_older_than_file = file.stamp() < self.target.stamp();
        Ok(RecoveredWork { target: self.target.clone(), edited, context, is_older_than_file })
    }

    fn read_context(&self) -> Option<RecoveryContext> {
        let bytes = self.lock.folder.join(CONTEXT_FILE).read(limits::DATA_FILE_BYTES).ok()?;
        serde_json::from_slice(&bytes).ok()
    }
}

/// A window's unsaved work at one moment.
struct Snapshot {
    target: Source,
    /// The text that gives the written scene its comments and its order.
    layout: Arc<SceneFile>,
    scene: Arc<Scene>,
    context: RecoveryContext,
}

impl Snapshot {
    /// Writes the copy's three files. Their paths are written in full, since the copy is not beside the scene's file.
    fn write_into(&self, folder: &Source) -> Result<()> {
        let target_path = self.target.spelt_from(&SceneFile::nowhere());
        folder.join(TARGET_FILE).write(target_path.as_bytes())?;

        let scene_file = self.layout.rewritten(&self.scene, SceneFile::nowhere());
        folder.join(SCENE_FILE).write(scene_file.text.as_bytes())?;

        // The context comes last, because a newer context beside an older scene would make a reloaded change look as
        // if it was undone.
        let context_json = serde_json::to_vec(&self.context).unwrap_or_default();
        folder.join(CONTEXT_FILE).write(&context_json)
    }
}

/// What must be done to bring the copy up to date.
enum CopyUpdate {
    Write(Snapshot),
    /// There is no unsaved work, so there should be no copy.
    Remove,
}

/// This window's recovery copy. Its clones share their state, so that whatever ends the program can bring the copy up
/// to date first.
#[derive(Clone, Default)]
pub struct RecoveryCopy {
    /// The folder that holds every window's folder. If it is `None`, no copy is kept.
    root: Option<Source>,
    /// It is `None` while the copy is up to date.
    pending_update: Arc<Mutex<Option<CopyUpdate>>>,
    /// This window's folder. It is `None` while there is no copy.
    folder_lock: Arc<Mutex<Option<FolderLock>>>,
}

impl RecoveryCopy {
    /// Notes what the copy should hold. Nothing is written until [`Self::write`] is called.
    fn prepare_update(&self, document: &Document, scene: &CurrentScene) {
        let update = if document.is_dirty(scene) {
            CopyUpdate::Write(Snapshot {
                target: document.target.clone(),
                layout: document.layout().clone(),
                scene: scene.authored(),
                context: RecoveryContext::of(document),
            })
        } else {
            CopyUpdate::Remove
        };
        *locked(&self.pending_update) = Some(update);
    }

    /// Carries out the pending update, if there is one. Returns whether a copy exists afterwards.
    pub fn write(&self) -> Result<bool> {
        // This mutex is held to the end, so that two threads never write the copy at once.
        let mut folder_lock = locked(&self.folder_lock);
        let update = locked(&self.pending_update).take();
        let Some(root) = &self.root else { return Ok(folder_lock.is_some()) };
        match update {
            None => Ok(folder_lock.is_some()),
            Some(CopyUpdate::Remove) => {
                if let Some(lock) = folder_lock.take() {
                    lock.remove();
                }
                Ok(false)
            }
            Some(CopyUpdate::Write(snapshot)) => {
                let lock = match &mut *folder_lock {
                    Some(lock) => lock,
                    None => folder_lock.insert(lock_new_folder(root)?),
                };
                snapshot.write_into(&lock.folder)?;
                Ok(true)
            }
        }
    }
}

fn lock_new_folder(root: &Source) -> Result<FolderLock> {
    FolderLock::new_in(root)
        .map_err(|error| Diagnostic::new(root, msg!("no-recovery", detail = Message::from_io(&error))))
}

#[derive(Resource, Default)]
pub struct Recovery {
    pub copy: RecoveryCopy,
    /// Another window's edits, which the user may restore or discard.
    pub offer: Option<AbandonedEdits>,
    write_job: Option<Job<bool>>,
    /// When the last write was started.
    last_write: Option<Instant>,
}

impl Recovery {
    /// Each window has a folder of its own in `root`. Without a root, no copy is kept or offered.
    pub fn new(root: Option<Source>) -> Self {
        let offer = root.as_ref().and_then(AbandonedEdits::newest_in);
        Self { copy: RecoveryCopy { root, ..default() }, offer, write_job: None, last_write: None }
    }

    /// Deletes the copy that is on offer, and offers the next one, if there is another.
    pub fn discard_offer(&mut self) {
        if let Some(offer) = self.offer.take() {
            offer.lock.remove();
        }
        self.offer = self.copy.root.as_ref().and_then(AbandonedEdits::newest_in);
    }

    /// Whether the copy is out of date, and no write is running.
    pub fn is_behind(&self) -> bool {
        self.write_job.is_none() && locked(&self.copy.pending_update).is_some()
    }
}

/// Brings the copy up to date. On macOS, Cmd+Q ends the program with no other notice than this.
impl Drop for Recovery {
    fn drop(&mut self) {
        let _ = self.copy.write();
    }
}

/// Writes the copy in the background after each change, but at most once in [`WRITE_INTERVAL`].
fn update_copy(
    mut recovery: ResMut<Recovery>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
    mut notices: ResMut<Notices>,
) {
    if document.is_changed() || scene.is_changed() {
        recovery.copy.prepare_update(&document, &scene);
    }

    let outcome = Job::finished(&mut recovery.write_job).map(|outcome| outcome.map_err(Diagnostic::warning));
    notices.unless_failed(Activity::KeepingRecoveryCopy, outcome);

    if recovery.is_behind() && recovery.last_write.is_none_or(|time| time.elapsed() >= WRITE_INTERVAL) {
        let copy = recovery.copy.clone();
        recovery.write_job = Some(Job::start(move |_| copy.write()));
        recovery.last_write = Some(Instant::now());
    }
}

/// Deletes the other window's copy, but only after this window's copy has the restored edits.
fn take_over_restored_edits(
    _: On<EditsRestored>,
    mut recovery: ResMut<Recovery>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
) {
    recovery.copy.prepare_update(&document, &scene);
    if recovery.copy.write().is_ok() {
        recovery.discard_offer();
    }
}

/// Deletes the copy when the window closes normally. By then the user has saved the edits, or chosen to give them up.
fn remove_copy(mut recovery: ResMut<Recovery>) {
    *locked(&recovery.copy.pending_update) = Some(CopyUpdate::Remove);
    let _ = recovery.copy.write();
    recovery.copy.root = None;
}

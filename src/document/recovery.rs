//! A copy of unsaved edits, kept against a crash, a kill or a logout, and offered at the next start.
//!
//! Each window has a folder of its own and holds a lock in it. The system frees the lock however the window ends.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use super::Document;
use crate::{
    diagnostic::{Diagnostic, Result},
    files::{Source, write_atomically},
    job::{Job, Waker},
    limits,
    locale::msg,
    scene::{Scene, builtin, read::SceneFile},
};

/// A held key edits in every frame.
const INTERVAL: Duration = Duration::from_millis(500);
const SCENE: &str = "scene.toml";
/// Names what was open.
const TARGET: &str = "opened.txt";
const LOCK: &str = "lock";

/// Seen from here, a file on disk is spelt with its whole path.
fn nowhere() -> Source {
    builtin::source("recovered")
}

/// A folder that no other window will touch.
struct Claim {
    folder: PathBuf,
    _lock: File,
}

impl Claim {
    fn on(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // Where the file system has no locks, a copy that is offered twice is better than none.
            _ => Ok(Self { folder, _lock: lock }),
        }
    }

    fn remove(self) {
        drop(self._lock);
        _ = fs::remove_dir_all(self.folder);
    }
}

/// Edits that a window left behind.
pub struct Orphan {
    pub target: Source,
    claim: Claim,
}

impl Orphan {
    fn newest_in(root: &Path) -> Option<Self> {
        let folders = fs::read_dir(root).ok()?.flatten().map(|entry| entry.path());
        let mut copies: Vec<_> =
            folders.filter_map(|folder| Some((folder.join(SCENE).metadata().ok()?.modified().ok()?, folder))).collect();
        copies.sort();
        let claim = copies.into_iter().rev().find_map(|(_, folder)| Claim::on(folder).ok())?;
        let target = fs::read_to_string(claim.folder.join(TARGET)).map_or(nowhere(), |name| nowhere().resolve(&name));
        Some(Self { target, claim })
    }

    pub fn scene(&self) -> Result<Scene> {
        let file = Source::disk(&self.claim.folder.join(SCENE));
        let parsed = SceneFile::parse(nowhere(), file.read_text(limits::DATA_FILE_BYTES)?);
        Ok(parsed.map_err(|problem| Diagnostic { file: Some(file.to_string()), ..problem })?.scene)
    }
}

type Edits = (Source, Arc<SceneFile>, Arc<Scene>);

/// This window's copy. It is shared, so that whatever ends the program can bring it up to date first.
#[derive(Clone, Default)]
pub struct Copy {
    /// None where no copy is kept.
    root: Option<PathBuf>,
    /// What the folder should hold, if it does not yet.
    wanted: Arc<Mutex<Option<Option<Edits>>>>,
    claim: Arc<Mutex<Option<Claim>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Copy {
    /// Returns whether there is a copy now.
    pub fn write(&self) -> Result<bool> {
        let mut claim = locked(&self.claim);
        let wanted = locked(&self.wanted).take();
        let (Some(root), Some(wanted)) = (&self.root, wanted) else { return Ok(claim.is_some()) };
        let Some((target, file, scene)) = wanted else {
            claim.take().into_iter().for_each(Claim::remove);
            return Ok(false);
        };
        let claim = match &mut *claim {
            Some(claim) => claim,
            none => {
                let made = fs::create_dir_all(root).and_then(|()| tempfile::Builder::new().prefix("").tempdir_in(root));
                let made = made.and_then(|folder| Claim::on(folder.keep()));
                none.insert(made.map_err(|error| Diagnostic::new(root.display(), msg!("no-recovery", detail = error)))?)
            }
        };
        write_atomically(&claim.folder.join(TARGET), target.spelt_from(&nowhere()).as_bytes())?;
        write_atomically(&claim.folder.join(SCENE), file.rewritten(&scene, nowhere()).text.as_bytes())?;
        Ok(true)
    }
}

#[derive(bevy::prelude::Resource, Default)]
pub struct Recovery {
    pub copy: Copy,
    pub offer: Option<Orphan>,
    /// An offer that was taken up. It goes once this window's own copy has the edits.
    restored: Option<Orphan>,
    /// The scene that the copy was last asked to hold.
    kept: Option<Arc<Scene>>,
    writing: Option<Job<Result<bool>>>,
    written: Option<Instant>,
}

impl Recovery {
    pub fn new(root: Option<PathBuf>) -> Self {
        let mut recovery = Self::default();
        recovery.copy.root = root;
        recovery.offer_next();
        recovery
    }

    fn offer_next(&mut self) {
        self.offer = self.copy.root.as_deref().and_then(Orphan::newest_in);
    }

    pub fn discard_offer(&mut self) {
        self.offer.take().into_iter().for_each(|orphan| orphan.claim.remove());
        self.offer_next();
    }

    pub fn restore(&mut self, document: &mut Document) {
        let Some(orphan) = self.offer.take() else { return };
        match orphan.scene() {
            Ok(scene) => document.restore(orphan.target.clone(), scene),
            Err(problem) => return document.notify(problem),
        }
        self.restored = Some(orphan);
    }

    /// For a window that closes with its edits saved, or knowingly given up.
    pub fn forget(&mut self) {
        *locked(&self.copy.wanted) = Some(None);
        _ = self.copy.write();
        self.copy.root = None;
    }

    pub fn is_behind(&self) -> bool {
        self.writing.is_none() && locked(&self.copy.wanted).is_some()
    }

    /// Call it every frame.
    pub fn follow(&mut self, document: &mut Document, waker: &Waker) {
        let unsaved = document.is_dirty().then(|| document.scene.clone());
        if unsaved.as_ref().map(Arc::as_ptr) != self.kept.as_ref().map(Arc::as_ptr) {
            let edits = unsaved.clone().map(|scene| (document.target.clone(), document.file.clone(), scene));
            (*locked(&self.copy.wanted), self.kept) = (Some(edits), unsaved);
        }
        match Job::finished(&mut self.writing).map(Result::flatten) {
            Some(Err(problem)) => document.notify(problem.warning()),
            _ if self.writing.is_some() || self.is_behind() || document.is_loading() => {}
            _ => {
                if let Some(orphan) = self.restored.take() {
                    if document.has_restored() {
                        orphan.claim.remove();
                    } else {
                        drop(orphan);
                    }
                    self.offer_next();
                }
            }
        }
        if self.is_behind() && self.written.is_none_or(|last| last.elapsed() >= INTERVAL) {
            let copy = self.copy.clone();
            (self.writing, self.written) = (Some(Job::start(waker, move |_| copy.write())), Some(Instant::now()));
        }
    }
}

/// On macOS, Cmd+Q ends the program with no other notice than this.
impl Drop for Recovery {
    fn drop(&mut self) {
        _ = self.copy.write();
    }
}

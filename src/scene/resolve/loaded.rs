//! Opening a scene with all that it uses, for the window and for each command.

use std::sync::Arc;

use super::{AssetCache, ResolvedScene};
use crate::base::{Diagnostic, FileStamp, Result, Source};
use crate::scene::{Scene, read::SceneFile};

/// A scene that has been opened. From [`Self::new`], nothing in it is wrong, and all that it names is loaded.
pub struct LoadedScene {
    pub file: SceneFile,
    /// The file's scene, after `--set`.
    pub scene: Arc<Scene>,
    pub assets: AssetCache,
    /// The target's, from just before it was read.
    pub stamp: FileStamp,
}

impl LoadedScene {
    pub fn new(target: &Source, overrides: &[String], known: &AssetCache) -> Result<Self> {
        let stamp = target.stamp();
        let file = SceneFile::open(target)?;
        let scene = Arc::new(file.scene.clone().overridden(overrides, &file.source)?);
        let assets = known.loaded_for(&scene).map_err(|problem| problem.in_file(target))?;
        let loaded = Self { file, scene, assets, stamp };
        loaded.check(target).map(|()| loaded)
    }

    /// Fails if any file that the scene names could not be loaded.
    pub fn check(&self, target: &Source) -> Result<()> {
        match self.assets.first_error() {
            Some((failed, problem)) if failed == target => Err(problem.clone()),
            Some((failed, problem)) => Err(self.file.blame(failed, problem.clone())),
            None => Ok(()),
        }
    }

    pub fn resolved(&self) -> ResolvedScene {
        ResolvedScene::new(self.scene.clone(), &self.assets, None)
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let advice = self.resolved().advice().into_iter().map(|advice| advice.in_file(&self.file.source));
        self.file.warnings_for(&self.scene).cloned().chain(advice).chain(self.assets.problems().cloned()).collect()
    }

    /// The scene's file, and every file that it uses.
    pub fn inputs(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.file.source).chain(self.assets.stamps().map(|(file, _)| file))
    }
}

//! Opening files. They are read in the background, and the scene changes only once they have proved good.

use super::{CurrentScene, Document, Editor, SceneAssets, Selection};
use crate::app::prelude::*;
use crate::scene::{AssetCache, Id, LoadedScene, builtin};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Opening>().add_observer(open).add_observer(attach);
    app.add_systems(Update, take_in.after(AppSystems::Act).before(AppSystems::Load));
}

/// Replaces the scene and all its history. Recovered edits, if given, become the first step of the new one.
#[derive(Event)]
pub struct Open(pub Source, pub Option<Scene>);

/// An edit that names a new file, and returns what to select. It is made if the file can be read.
#[derive(Event, Clone)]
pub struct Attach(pub Source, pub Arc<dyn Fn(&mut Scene) -> Option<Id> + Send + Sync>);

/// The file was not opened after all, because the scene was edited while it loaded.
#[derive(Event)]
pub struct Interrupted(pub Source);

/// The files in use are others, for a reason that is no reload.
#[derive(Event)]
pub(super) struct FilesChanged;

#[derive(Event)]
pub(super) struct EditsRestored;

#[derive(Resource, Default)]
pub(super) struct Opening(pub Option<Job<Loaded>>);

pub(super) enum Loaded {
    /// With the scene that was open when it was asked for.
    Scene(Box<Open>, Box<LoadedScene>, Arc<Scene>),
    Attachment(Attach, AssetCache),
}

pub fn install(commands: &mut Commands, target: Source, LoadedScene { file, scene, assets, stamp }: LoadedScene) {
    commands.insert_resource(ActiveScene(ResolvedScene::new(scene.clone(), &assets, None).into()));
    commands.insert_resource(Document {
        target,
        saved: scene.clone(),
        file: file.into(),
        typed: None,
        stamp,
        problem: None,
    });
    commands.insert_resource(CurrentScene(scene));
    commands.insert_resource(SceneAssets(assets));
    commands.trigger(SceneOpened);
    commands.trigger(FilesChanged);
}

fn open(request: On<Open>, scene: Res<CurrentScene>, assets: Res<SceneAssets>, mut opening: ResMut<Opening>) {
    let (target, edits, before, known) = (request.0.clone(), request.1.clone(), scene.0.clone(), assets.0.clone());
    opening.0 = Some(Job::loading(move || {
        let mut request = Open(target.clone(), edits.clone());
        let mut loaded = LoadedScene::new(&request.0, &[], &known);
        // Recovered edits outlive their file.
        if loaded.is_err() && request.1.is_some() {
            request.0 = builtin::source(builtin::BLANK);
            loaded = LoadedScene::new(&request.0, &[], &known);
        }
        Ok(Loaded::Scene(request.into(), loaded?.into(), before.clone()))
    }));
}

fn attach(request: On<Attach>, scene: Res<CurrentScene>, assets: Res<SceneAssets>, mut opening: ResMut<Opening>) {
    let (request, mut trial, known) = (Attach::clone(&request), Scene::clone(&scene), assets.0.clone());
    request.1(&mut trial);
    opening.0 = Some(Job::loading(move || {
        let assets = known.loaded_for(&trial)?;
        let failure = assets.failures().find(|(failed, _)| **failed == request.0).map(|(_, problem)| problem.clone());
        failure.map_or(Ok(Loaded::Attachment(request.clone(), assets)), Err)
    }));
}

fn take_in(
    mut commands: Commands,
    (mut opening, mut notices, mut selection): (ResMut<Opening>, ResMut<Notices>, ResMut<Selection>),
    document: Res<Document>,
    mut editor: Editor,
) {
    match notices.unless_failed(Job::finished(&mut opening.0)) {
        Some(Loaded::Scene(request, _, before))
            if document.is_dirty(&editor.scene) && editor.scene.differs_beyond_play(&before) =>
        {
            commands.trigger(Interrupted(request.0));
        }
        Some(Loaded::Scene(request, loaded, _)) => {
            install(&mut commands, request.0, *loaded);
            request.1.into_iter().for_each(|edited| commands.run_system_cached_with(restore, edited));
        }
        Some(Loaded::Attachment(Attach(_, edit), assets)) => {
            editor.assets.0 = assets;
            selection.0 = editor.edit(None, &*edit).or(selection.0);
            commands.trigger(FilesChanged);
        }
        None => {}
    }
}

fn restore(In(mut edited): In<Scene>, mut editor: Editor, mut commands: Commands) {
    edited.adopt_identities(&editor.scene);
    editor.commit(edited, None);
    if editor.refusal.0.is_none() {
        commands.trigger(EditsRestored);
    }
}

//! What the scene can be compared with.

use super::{Pane, Reference, Renderer, ViewportSystems};
use crate::app::{document::SceneAssets, prelude::*};
use crate::base::Choice;
use crate::optics::lighting::{Shading, Specular};
use crate::scene::{Mistake, ShadowMode};

pub(super) fn plugin(app: &mut App) {
    let is_stale = resource_changed::<Comparison>.or_eager(resource_changed::<ActiveScene>);
    let systems = (set_up.run_if(resource_changed::<Comparison>), resolve.run_if(is_stale));
    app.add_plugins(per_scene::<Comparison>).init_resource::<ComparedScene>();
    app.add_systems(Update, systems.in_set(ViewportSystems::Compare));
}

fn set_up(mut commands: Commands, comparison: Res<Comparison>, panes: Query<(Entity, &Pane)>) {
    panes.iter().filter(|(_, pane)| **pane != Pane::Scene).for_each(|(pane, _)| commands.entity(pane).despawn());
    commands.spawn_batch([Pane::Compared, Pane::Difference, Pane::WholePicture, Pane::Redrawing]);
    match &*comparison {
        Comparison::File(_) => commands.insert_resource(Reference::default()),
        _ => commands.remove_resource::<Reference>(),
    }
}

/// The scene as the comparison has it, unless that is with a file or with nothing.
#[derive(Resource, Default, Deref)]
pub struct ComparedScene(Option<Arc<ResolvedScene>>);

fn resolve(
    mut compared: ResMut<ComparedScene>,
    comparison: Res<Comparison>,
    active: Res<ActiveScene>,
    assets: Res<SceneAssets>,
) {
    compared.0 =
        comparison.scene(&active.scene).map(|scene| ResolvedScene::new(scene.into(), &assets, Some(&active)).into());
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub enum Comparison {
    #[default]
    None,
    /// Gouraud against per-pixel.
    Shading,
    /// Phong against Blinn.
    Specular,
    /// Ray-traced against planar.
    Shadows,
    Renderer,
    Mistake(Mistake),
    File(Source),
}

impl Comparison {
    fn scene(&self, own: &Scene) -> Option<Scene> {
        fn other<T: PartialEq>(own: &mut T, first: T, second: T) {
            *own = if *own == first { second } else { first };
        }
        let mut scene = own.clone();
        match self {
            Self::Shading => other(&mut scene.lighting.model.shading, Shading::PerPixel, Shading::Gouraud),
            Self::Specular => other(&mut scene.lighting.model.specular, Specular::Blinn, Specular::Phong),
            Self::Shadows => other(&mut scene.shadows.mode, ShadowMode::RayTraced, ShadowMode::Planar),
            Self::Mistake(mistake) => scene.render.mistakes = &own.render.mistakes ^ &[*mistake].into(),
            Self::Renderer => {}
            Self::None | Self::File(_) => return None,
        }
        Some(scene)
    }

    /// The GPU has one set of entities, so it serves only a rival that differs in its light model.
    pub fn renderer(&self, own: Renderer, scene: &Scene) -> Renderer {
        match (self, own) {
            (Self::Shading | Self::Specular, _) => own,
            (Self::Renderer, Renderer::Cpu) if scene.needs_cpu().is_none() => Renderer::Gpu,
            _ => Renderer::Cpu,
        }
    }

    /// What to call the scene's side, and the rival's.
    pub fn captions(&self, renderer: Renderer, own: &Scene, rival: &Scene) -> [String; 2] {
        let caption = |scene: &Scene, renderer: Renderer| match self {
            Self::Shading => scene.lighting.model.shading.label(),
            Self::Specular => scene.lighting.model.specular.label(),
            Self::Shadows => scene.shadows.mode.label(),
            Self::Renderer => renderer.label(),
            Self::Mistake(mistake) if scene.render.mistakes.contains(mistake) => mistake.title(),
            Self::None | Self::Mistake(_) | Self::File(_) => tr("compare-correct"),
        };
        let other =
            if let Self::File(file) = self { file.file_name() } else { caption(rival, self.renderer(renderer, own)) };
        [caption(own, renderer), other]
    }
}

impl Renderer {
    pub fn label(self) -> String {
        tr(if self == Self::Gpu { "renderer-gpu" } else { "renderer-cpu" })
    }
}

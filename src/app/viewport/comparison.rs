//! What the scene can be compared with.

use super::{Pane, Reference, Renderer, ViewportSystems};
use crate::app::{document::SceneAssets, prelude::*};
use crate::base::Choice;
use crate::optics::lighting::{Shading, Specular};
use crate::scene::{Mistake, ShadowMode, Shadows};

pub(super) fn plugin(app: &mut App) {
    let is_stale = resource_changed::<Comparison>.or_eager(resource_changed::<ActiveScene>);
    let systems = (set_up.run_if(resource_changed::<Comparison>), resolve.run_if(is_stale));
    app.add_plugins(per_scene::<Comparison>).init_resource::<ComparedScene>();
    app.add_systems(Update, systems.in_set(ViewportSystems::Compare));
}

fn set_up(mut commands: Commands, comparison: Res<Comparison>, panes: Query<(Entity, &Pane)>) {
    panes.iter().filter(|(_, pane)| **pane != Pane::Scene).for_each(|(pane, _)| commands.entity(pane).despawn());
    commands.spawn_batch([
        Pane::Compared,
        Pane::Further(1),
        Pane::Further(2),
        Pane::Difference,
        Pane::WholePicture,
        Pane::Redrawing,
    ]);
    match &*comparison {
        Comparison::File(_) => commands.insert_resource(Reference::default()),
        _ => commands.remove_resource::<Reference>(),
    }
}

/// The scenes that the comparison sets beside this one. The difference and the probe take the first.
#[derive(Resource, Default, Deref)]
pub struct ComparedScene(Vec<Arc<ResolvedScene>>);

fn resolve(
    mut compared: ResMut<ComparedScene>,
    comparison: Res<Comparison>,
    active: Res<ActiveScene>,
    assets: Res<SceneAssets>,
) {
    let resolve = |scene: Scene| ResolvedScene::new(scene.into(), &assets, Some(&active)).into();
    compared.0 = comparison.scenes(&active.scene).into_iter().map(resolve).collect();
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub enum Comparison {
    #[default]
    None,
    /// Gouraud against per-pixel.
    Shading,
    /// Phong against Blinn.
    Specular,
    /// Planar, mapped and ray-traced.
    Shadows,
    /// Linear light against display values.
    Linear,
    Renderer,
    Mistake(Mistake),
    File(Source),
}

impl Comparison {
    pub fn scenes(&self, own: &Scene) -> Vec<Scene> {
        fn other<T: PartialEq>(own: &mut T, first: T, second: T) {
            *own = if *own == first { second } else { first };
        }
        let mut scene = own.clone();
        match self {
            Self::Shading => other(&mut scene.lighting.model.shading, Shading::PerPixel, Shading::Gouraud),
            Self::Specular => other(&mut scene.lighting.model.specular, Specular::Blinn, Specular::Phong),
            Self::Linear => scene.lighting.model.linear ^= true,
            Self::Shadows => {
                let modes = [ShadowMode::RayTraced, ShadowMode::Map, ShadowMode::Planar]
                    .into_iter()
                    .filter(|mode| *mode != own.shadows.mode);
                return modes.map(|mode| Scene { shadows: Shadows { mode, ..own.shadows }, ..own.clone() }).collect();
            }
            Self::Mistake(mistake) => scene.render.mistakes = &own.render.mistakes ^ &[*mistake].into(),
            Self::Renderer => {}
            Self::None | Self::File(_) => return Vec::new(),
        }
        vec![scene]
    }

    /// The GPU has one set of entities, so it serves only a rival that differs in its light model.
    pub fn renderer(&self, own: Renderer, scene: &Scene) -> Renderer {
        match (self, own) {
            (Self::Shading | Self::Specular | Self::Linear, _) => own,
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
            Self::Linear => tr(if scene.lighting.model.linear { "lighting-linear" } else { "compare-display" }),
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

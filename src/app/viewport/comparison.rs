//! What the scene can be compared with.

use image::RgbImage;

use super::{Pane, Renderer, StudentPicture, ViewportSystems};
use crate::app::{document::SceneAssets, prelude::*, world::OtherScenes};
use crate::base::{Choice, Message};
use crate::optics::lighting::{Shading, Specular};
use crate::scene::{Mistake, ShadowMode, Shadows};

pub(super) fn plugin(app: &mut App) {
    let is_stale = resource_changed::<Comparison>.or_eager(resource_changed::<ActiveScene>);
    app.add_plugins(per_scene::<Comparison>).init_resource::<ComparedScene>();
    app.add_systems(Update, resolve.run_if(is_stale).after(AppSystems::Resolve).before(AppSystems::Spawn));
    app.add_systems(Update, set_up.run_if(resource_changed::<Comparison>).in_set(ViewportSystems::Compare));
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
        Comparison::File(_) => commands.insert_resource(StudentPicture::default()),
        _ => commands.remove_resource::<StudentPicture>(),
    }
}

#[derive(Resource, Default, Deref)]
pub struct ComparedScene {
    /// The scenes that the comparison sets beside this one. The difference and the probe take the first.
    #[deref]
    compared_scenes: Vec<Arc<ResolvedScene>>,
    /// What shows on the scene's own side, where that is not the scene as it is.
    own_side: Option<Arc<ResolvedScene>>,
}

impl ComparedScene {
    pub fn own_side<'a>(&'a self, active: &'a ActiveScene) -> &'a Arc<ResolvedScene> {
        self.own_side.as_ref().unwrap_or(active)
    }
}

fn resolve(
    mut compared: ResMut<ComparedScene>,
    mut others: ResMut<OtherScenes>,
    comparison: Res<Comparison>,
    active: Res<ActiveScene>,
    assets: Res<SceneAssets>,
) {
    let resolve = |scene: Scene| Arc::new(ResolvedScene::new(scene.into(), &assets, Some(&active)));
    compared.own_side = comparison.own_side(&active.scene).map(resolve);
    compared.compared_scenes = comparison.scenes(&compared.own_side(&active).scene).into_iter().map(resolve).collect();
    let all = compared.own_side.iter().chain(&compared.compared_scenes);
    others.0 = all.filter(|resolved| !resolved.needs_cpu()).cloned().collect();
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
    /// The scene for its own side of the split, if it must be changed for that side's caption to be true. An object
    /// with a shading of its own would be the same on both sides. It loses its label too, which may name that shading.
    pub fn own_side(&self, scene: &Scene) -> Option<Scene> {
        if *self != Self::Shading || scene.objects.iter().all(|object| object.shading.chosen().is_none()) {
            return None;
        }
        let mut scene = scene.clone();
        for object in scene.objects.iter_mut().filter(|object| object.shading.chosen().is_some()) {
            object.shading = default();
            object.caption = default();
        }
        Some(scene)
    }

    /// Those to set beside the scene's own side.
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

    /// Mistakes are made, and pictures judged, with the built-in model on the CPU. The scene's own side must then be
    /// drawn so too, or the two would differ for other reasons.
    pub fn needs_built_in_model(&self, scene: &Scene) -> bool {
        match self {
            Self::Mistake(_) => true,
            Self::File(_) => scene.lighting.has_own_shader(),
            _ => false,
        }
    }

    /// For the scene's own side. `chosen` is the user's choice.
    pub fn own_renderer(&self, chosen: Renderer, own: &ResolvedScene) -> Renderer {
        if own.needs_cpu() || self.needs_built_in_model(&own.scene) { Renderer::Cpu } else { chosen }
    }

    /// For another side. `own` is the renderer of the scene's own side.
    pub fn compared_renderer(&self, own: Renderer, compared_scene: &ResolvedScene) -> Renderer {
        match (self, own) {
            _ if compared_scene.needs_cpu() => Renderer::Cpu,
            (Self::Renderer, Renderer::Gpu) => Renderer::Cpu,
            (Self::Renderer, Renderer::Cpu) => Renderer::Gpu,
            _ => own,
        }
    }

    /// What to call the side on which a renderer draws a scene. Empty where there is only one side.
    pub fn caption(&self, scene: &Scene, renderer: Renderer) -> String {
        let name = match self {
            Self::None => return String::new(),
            Self::Shading => scene.lighting.model.shading.label(),
            Self::Specular => scene.lighting.model.specular.label(),
            Self::Shadows => scene.shadows.mode.label(),
            Self::Linear => tr(if scene.lighting.model.linear { "lighting-linear" } else { "compare-display" }),
            Self::Renderer => renderer.label(),
            Self::Mistake(mistake) if scene.render.mistakes.contains(mistake) => mistake.title(),
            Self::Mistake(_) | Self::File(_) if scene.render.mistakes.is_empty() => tr("compare-correct"),
            Self::Mistake(_) | Self::File(_) => tr("compare-own-mistakes"),
        };
        if renderer == Renderer::Cpu && scene.lighting.has_own_shader() {
            return msg!("compare-without-shader", name = name).to_string();
        }
        name
    }

    /// Why a split cannot show what it is meant to, if two of its pictures are the same.
    pub fn why_the_same(&self, own: &ResolvedScene, pictures: &[&RgbImage]) -> Option<Message> {
        let has_twins = pictures.iter().enumerate().any(|(index, picture)| pictures[..index].contains(picture));
        let is_matt =
            own.parts().all(|part| part.material.base.specular == Vec3::ZERO && part.corner_materials.is_empty());
        let has_receiver = own.bodies.iter().any(|body| body.is_flat && body.receives_shadow);
        match self {
            Self::None | Self::File(_) => None,
            Self::Renderer => own.cpu_reasons().first().map(|reason| msg!("same-needs-cpu", key = reason.key())),
            Self::Shadows if !has_receiver => Some(msg!("same-no-receiver")),
            _ if !has_twins => None,
            Self::Specular if is_matt => Some(msg!("same-matt")),
            Self::Specular if own.scene.lighting.has_own_shader() => Some(msg!("same-shader")),
            Self::Mistake(_) => Some(msg!("same-mistake")),
            Self::Shading | Self::Specular | Self::Shadows | Self::Linear => Some(msg!("same-otherwise")),
        }
    }
}

impl Renderer {
    pub fn label(self) -> String {
        tr(if self == Self::Gpu { "renderer-gpu" } else { "renderer-cpu" })
    }
}

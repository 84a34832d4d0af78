//! The comparisons that the split view offers, and the scenes that each one shows.
//!
//! The split has the open scene on its *own side*, and one or two *compared* pictures beside that.

use image::RgbImage;

use super::{Pane, Renderer, StudentPicture, ViewportSystems};
use crate::app::{
    document::{PreviewAssets, SceneAssets},
    prelude::*,
    world::OtherScenes,
};
use crate::base::{Choice, Message};
use crate::optics::lighting::{LightModel, Shading, Specular};
use crate::review::{Highlight, wiring::LightingChoices};
use crate::scene::{AssetCache, Lighting, Mistake, ShadowMode, Shadows, step::SPLIT_NAMES};

pub(super) fn plugin(app: &mut App) {
    let is_stale = resource_changed::<Comparison>.or_eager(resource_changed::<ActiveScene>);
    app.add_plugins(per_scene::<Comparison>).init_resource::<ComparedScene>();
    app.add_systems(Update, resolve_sides.run_if(is_stale).after(AppSystems::Resolve).before(AppSystems::Spawn));
    app.add_systems(Update, respawn_panes.in_set(ViewportSystems::Compare));
}

/// Replaces every pane but the scene's with an empty one, so that no picture of the last comparison remains.
fn respawn_panes(mut commands: Commands, comparison: Res<Comparison>, panes: Query<(Entity, &Pane)>) {
    // A run condition would use the change up even in a frame in which the view is hidden, and this system is skipped.
    if !comparison.is_changed() {
        return;
    }
    for (entity, pane) in &panes {
        if *pane != Pane::Scene {
            commands.entity(entity).despawn();
        }
    }
    commands.spawn_batch([
        Pane::Compared,
        Pane::Further(1),
        Pane::Further(2),
        Pane::Difference,
        Pane::WholePicture,
        Pane::Redrawing,
    ]);

    if matches!(*comparison, Comparison::File(_)) {
        commands.insert_resource(StudentPicture::default());
    } else {
        commands.remove_resource::<StudentPicture>();
    }
}

/// The resolved scenes of the current comparison.
#[derive(Resource, Default, Deref)]
pub struct ComparedScene {
    /// The scenes that are shown beside the open one. The difference and the probe use the first.
    #[deref]
    compared_scenes: Vec<Arc<ResolvedScene>>,
    /// The scene for the own side, if the comparison must change the open scene. See [`Comparison::own_side`].
    own_side: Option<Arc<ResolvedScene>>,
}

impl ComparedScene {
    /// The scene that is shown on the own side.
    pub fn own_side<'a>(&'a self, active: &'a ActiveScene) -> &'a Arc<ResolvedScene> {
        self.own_side.as_ref().unwrap_or(active)
    }
}

/// Makes the comparison's scenes from the open one.
fn resolve_sides(
    mut compared: ResMut<ComparedScene>,
    mut other_scenes: ResMut<OtherScenes>,
    comparison: Res<Comparison>,
    active: Res<ActiveScene>,
    assets: Res<SceneAssets>,
    preview: Option<Res<PreviewAssets>>,
) {
    let assets: &AssetCache = preview.as_ref().map_or(&assets, |preview| &preview.0);
    let resolve = |scene: Scene| Arc::new(ResolvedScene::new(scene.into(), assets, Some(&active)));
    compared.own_side = comparison.own_side(&active.scene).map(resolve);
    compared.compared_scenes = comparison.scenes(&compared.own_side(&active).scene).into_iter().map(resolve).collect();

    // Only the scenes that the GPU can draw need entities.
    let sides = compared.own_side.iter().chain(&compared.compared_scenes);
    other_scenes.0 = sides.filter(|resolved| !resolved.needs_cpu()).cloned().collect();
}

/// What the open scene is being compared with.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub enum Comparison {
    #[default]
    None,
    /// Compares Gouraud shading with per-pixel shading.
    Shading,
    /// Compares Phong's highlight with Blinn's.
    Specular,
    /// Compares planar, mapped and ray-traced shadows.
    Shadows,
    /// Compares lighting in linear light with lighting in display values.
    Linear,
    /// Compares the GPU's picture with the CPU's.
    Renderer,
    /// Compares the scene with and without one mistake.
    Mistake(Mistake),
    /// Compares the scene with a student's picture, which is in this file.
    File(Source),
    /// Sets this scene beside the open one, as the target of a round of practice. Both are shown whole.
    Target(Arc<Scene>),
    /// Compares the textbook with the scene's GLSL, which has this model of lighting.
    Glsl(LightingChoices),
}

/// Returns `preferred`, unless that is the current value. Then it returns `fallback`.
fn different_from<T: PartialEq>(current: T, preferred: T, fallback: T) -> T {
    if current == preferred { fallback } else { preferred }
}

/// Returns a copy of the scene for each kind of shadow that it does not use.
fn with_other_shadow_modes(scene: &Scene) -> Vec<Scene> {
    let modes = [ShadowMode::RayTraced, ShadowMode::Map, ShadowMode::Planar];
    let other_modes = modes.into_iter().filter(|mode| *mode != scene.shadows.mode);
    other_modes.map(|mode| Scene { shadows: Shadows { mode, ..scene.shadows }, ..scene.clone() }).collect()
}

/// The scene without what a student's shaders cannot have, such as shadows, and with the choices that they have made.
/// What then differs between the two sides is the shaders' doing.
fn as_plain_shaders_draw_it(scene: &Scene, model: LightingChoices) -> Scene {
    let mut scene = scene.clone();
    scene.lighting = Lighting {
        model: LightModel {
            ambient: scene.lighting.model.ambient,
            shading: if model.is_per_vertex { Shading::Gouraud } else { Shading::PerPixel },
            specular: match model.highlight {
                Some(Highlight::Blinn) => Specular::Blinn,
                Some(Highlight::Phong) | None => Specular::Phong,
            },
            local_viewer: !model.has_distant_viewer,
            backlit_highlights: model.has_backlit_highlights,
            ..default()
        },
        ..default()
    };
    scene.shadows.mode = ShadowMode::Off;
    scene.render.textures &= model.has_texture;
    scene.render.bounces = 0;
    scene.render.mistakes.clear();
    scene.objects.iter_mut().for_each(|object| object.shading = default());
    scene
}

impl Comparison {
    /// The comparison that `--compare` or a lesson's step names.
    pub fn named(name: &str) -> Option<Self> {
        let splits: [Self; SPLIT_NAMES.len()] =
            [Self::Shading, Self::Specular, Self::Shadows, Self::Linear, Self::Renderer];
        let split = splits.into_iter().zip(SPLIT_NAMES).find(|(_, split_name)| *split_name == name);
        split.map(|(split, _)| split).or_else(|| Mistake::named(name).map(Self::Mistake))
    }

    /// Returns a changed scene for the own side, if that side's caption would not be true of the scene as it is.
    ///
    /// When shadings are compared, an object with a shading of its own would be the same on both sides. So it loses
    /// that shading, and also its label, which may name the shading.
    pub fn own_side(&self, scene: &Scene) -> Option<Scene> {
        if let Self::Glsl(model) = self {
            return Some(as_plain_shaders_draw_it(scene, *model));
        }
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

    /// Returns the scenes to show beside the own side.
    pub fn scenes(&self, own_side: &Scene) -> Vec<Scene> {
        let mut scene = own_side.clone();
        let model = &mut scene.lighting.model;
        match self {
            Self::None | Self::File(_) => return Vec::new(),
            Self::Shadows => return with_other_shadow_modes(own_side),
            Self::Shading => model.shading = different_from(model.shading, Shading::PerPixel, Shading::Gouraud),
            Self::Specular => model.specular = different_from(model.specular, Specular::Blinn, Specular::Phong),
            Self::Linear => model.linear = !model.linear,
            // The symmetric difference adds the mistake, or takes it away if the scene has it.
            Self::Mistake(mistake) => scene.render.mistakes = &own_side.render.mistakes ^ &[*mistake].into(),
            Self::Renderer | Self::Glsl(_) => {}
            Self::Target(target) => scene = Scene::clone(target),
        }
        vec![scene]
    }

    /// Whether the own side must be drawn on the CPU, with the built-in lighting model. Mistakes are made in that way,
    /// and pictures are judged in that way, so the two sides would otherwise differ for other reasons.
    pub fn needs_built_in_model(&self, scene: &Scene) -> bool {
        match self {
            Self::Mistake(_) => true,
            Self::File(_) => scene.lighting.has_own_shader(),
            Self::Target(target) => !target.render.mistakes.is_empty(),
            Self::None
            | Self::Shading
            | Self::Specular
            | Self::Shadows
            | Self::Linear
            | Self::Renderer
            | Self::Glsl(_) => false,
        }
    }

    /// The renderer for the own side. `chosen` is the user's choice.
    pub fn own_renderer(&self, chosen: Renderer, own_side: &ResolvedScene) -> Renderer {
        if own_side.needs_cpu() || self.needs_built_in_model(&own_side.scene) { Renderer::Cpu } else { chosen }
    }

    /// The renderer for a compared scene, given the one for the own side.
    pub fn compared_renderer(&self, own_renderer: Renderer, compared_scene: &ResolvedScene) -> Renderer {
        if matches!(self, Self::Glsl(_)) {
            return Renderer::Gpu;
        }
        if compared_scene.needs_cpu() {
            return Renderer::Cpu;
        }
        if *self != Self::Renderer {
            return own_renderer;
        }
        match own_renderer {
            Renderer::Gpu => Renderer::Cpu,
            Renderer::Cpu => Renderer::Gpu,
        }
    }

    /// The caption of the side on which this renderer draws this scene. It is empty where there is only one side,
    /// and for a target, whose captions must not give the answer away.
    pub fn caption(&self, scene: &Scene, renderer: Renderer) -> String {
        let name = match self {
            Self::None | Self::Target(_) => return String::new(),
            Self::Glsl(_) => msg!("review-textbook", model = scene.lighting.model.specular.label()).to_string(),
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

    /// Explains why the split does not show the difference that it is meant to, if it does not. `pictures` are those
    /// of all its sides.
    pub fn why_the_same(&self, own_side: &ResolvedScene, pictures: &[&RgbImage]) -> Option<Message> {
        let explanation = match self {
            Self::None | Self::File(_) | Self::Target(_) | Self::Glsl(_) => return None,
            // These two causes are known from the scene, whatever the pictures are.
            Self::Renderer => {
                return own_side.cpu_reasons().first().map(|reason| msg!("same-needs-cpu", key = reason.key()));
            }
            Self::Shadows if !has_flat_receiver(own_side) => return Some(msg!("same-no-receiver")),
            Self::Specular if is_matt(own_side) => msg!("same-matt"),
            Self::Specular if own_side.scene.lighting.has_own_shader() => msg!("same-shader"),
            Self::Mistake(_) => msg!("same-mistake"),
            Self::Shading | Self::Specular | Self::Shadows | Self::Linear => msg!("same-otherwise"),
        };
        if are_any_two_equal(pictures) { Some(explanation) } else { None }
    }
}

fn are_any_two_equal(pictures: &[&RgbImage]) -> bool {
    pictures.iter().enumerate().any(|(index, picture)| pictures[..index].contains(picture))
}

/// Whether nothing in the scene has a highlight.
fn is_matt(resolved: &ResolvedScene) -> bool {
    resolved.parts().all(|part| part.material.base.specular == Vec3::ZERO && part.corner_materials.is_empty())
}

/// Whether the scene has a surface on which a planar shadow can fall.
fn has_flat_receiver(resolved: &ResolvedScene) -> bool {
    resolved.bodies.iter().any(|body| body.is_flat && body.receives_shadow)
}

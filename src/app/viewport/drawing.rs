//! Decides what each pane should show, and has a renderer draw it again only when the picture would differ.

use bevy::{asset::RenderAssetUsages, render::renderer::RenderDevice};
use image::{RgbaImage, buffer::ConvertBuffer};

use super::cpu_drawing::{CpuProgress, draw_on_cpu};
use super::pane::{NeedsReadback, PaneImage, Pixels};
use super::{ComparedScene, Comparison, GlslReview, Pane, Renderer, Viewport, ViewportSystems};
use crate::app::prelude::*;
use crate::app::world::{GlslDrawing, OtherScenes, Spin, canvas::Canvas};
use crate::diagnose::resized;
use crate::review::drawing::Shot;

/// The most triangles for which the GPU draws a draft. With more, the CPU's own draft is quicker on a modest laptop.
const MAX_GPU_DRAFT_TRIANGLES: usize = 2_000_000;

pub(super) fn plugin(app: &mut App) {
    let systems = (request_pictures, draw_on_gpu, draw_on_cpu, upload_pixels).chain();
    app.add_systems(Update, systems.in_set(ViewportSystems::Draw));
    app.world_mut().spawn(Pane::Scene);
}

/// What a pane should show. The renderers start again whenever this component changes.
#[derive(Component, Clone)]
pub(super) struct RenderRequest {
    pub resolved: Arc<ResolvedScene>,
    /// The render layer of that scene's entities.
    layer: usize,
    pub spin: Spin,
    /// The size of the picture, in pixels.
    pub size: UVec2,
    renderer: Renderer,
    /// Whether the GPU shows as much of the scene as it can, until the CPU has finished.
    pub drafts_on_gpu: bool,
    /// Whether the GPU draws it, and the spin will soon replace it.
    is_temporary: bool,
    /// The student's shaders, if they draw this pane.
    glsl: Option<Arc<GlslDrawing>>,
}

impl RenderRequest {
    fn asks_for_same_picture(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.resolved, &other.resolved)
            && self.spin == other.spin
            && self.size == other.size
            && self.renderer == other.renderer
            && self.drafts_on_gpu == other.drafts_on_gpu
            && self.is_temporary == other.is_temporary
            && self.glsl.as_ref().map(Arc::as_ptr) == other.glsl.as_ref().map(Arc::as_ptr)
    }
}

/// The scenes that the panes show.
#[derive(SystemParam)]
struct PaneScenes<'w> {
    active: Res<'w, ActiveScene>,
    comparison: Res<'w, Comparison>,
    compared: Res<'w, ComparedScene>,
    review: Res<'w, GlslReview>,
}

impl PaneScenes<'_> {
    /// The scene that a pane shows, and the renderer for it. `chosen` is the user's choice of renderer. Returns `None`
    /// for a pane whose picture is not rendered from a scene.
    fn scene_and_renderer(&self, pane: Pane, chosen: Renderer) -> Option<(&Arc<ResolvedScene>, Renderer)> {
        let own_side = self.compared.own_side(&self.active);
        let own_renderer = self.comparison.own_renderer(chosen, own_side);
        let compared_scene = match pane {
            Pane::Scene => return Some((own_side, own_renderer)),
            Pane::Compared => self.compared.first()?,
            Pane::Further(index) => self.compared.get(index)?,
            Pane::Difference | Pane::WholePicture | Pane::Redrawing => return None,
        };
        Some((compared_scene, self.comparison.compared_renderer(own_renderer, compared_scene)))
    }

    /// Whether the GPU's picture of a scene would be a quick and fair stand-in for the CPU's.
    fn can_draft_on_gpu(&self, resolved: &Arc<ResolvedScene>) -> bool {
        resolved.scene.render.mistakes.is_empty()
            && Arc::ptr_eq(resolved, &self.active)
            && !self.comparison.needs_built_in_model(&resolved.scene)
            && resolved.triangle_count() <= MAX_GPU_DRAFT_TRIANGLES
    }
}

/// Reduces each side of a size to the most that a texture of this GPU can have.
fn within_texture_limit(size: UVec2, device: &RenderDevice) -> UVec2 {
    size.min(UVec2::splat(device.limits().max_texture_dimension_2d))
}

/// Gives a new [`RenderRequest`] to each pane whose picture would differ from its last one.
fn request_pictures(
    mut commands: Commands,
    viewport: Res<Viewport>,
    spin: Res<Spin>,
    device: Res<RenderDevice>,
    scenes: PaneScenes,
    other_scenes: Res<OtherScenes>,
    panes: Query<(Entity, &Pane, Option<&RenderRequest>)>,
) {
    let is_playing = spin.is_turning(&scenes.active) && viewport.capture.is_none();
    // Pausing does not change the CPU's picture, so it must not make the CPU start again.
    let spin = Spin { paused: true, ..*spin };
    let size = within_texture_limit(viewport.capture.unwrap_or(viewport.size), &device);
    for (entity, pane, last_request) in &panes {
        let Some((resolved, renderer)) = scenes.scene_and_renderer(*pane, viewport.renderer) else { continue };
        let is_forced_to_cpu = *pane == Pane::Scene && renderer != viewport.renderer;
        let request = RenderRequest {
            resolved: resolved.clone(),
            layer: other_scenes.layer_of(resolved),
            spin,
            size,
            renderer,
            drafts_on_gpu: is_forced_to_cpu && scenes.can_draft_on_gpu(resolved),
            is_temporary: is_playing && renderer == Renderer::Gpu,
            glsl: scenes
                .review
                .drawing
                .clone()
                .filter(|_| *pane == Pane::Compared && matches!(*scenes.comparison, Comparison::Glsl(_))),
        };
        if last_request.is_none_or(|last| !last.asks_for_same_picture(&request)) {
            commands.entity(entity).insert(request);
        }
    }
}

/// Gives a [`Canvas`] to each pane that the GPU must draw again, and hands the other panes over to the CPU.
fn draw_on_gpu(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    panes: Query<(Entity, &RenderRequest, Option<&Canvas>), Changed<RenderRequest>>,
) {
    for (entity, request, last_canvas) in &panes {
        let mut pane = commands.entity(entity);
        if request.renderer == Renderer::Gpu || request.drafts_on_gpu {
            let (mut canvas, settings) =
                Canvas::bundle(&request.resolved, request.spin.seconds, request.size, last_canvas, &mut images);
            canvas.layer = request.layer;
            canvas.is_temporary = request.is_temporary;
            let RenderRequest { resolved, size, spin, .. } = request.clone();
            canvas.glsl = request
                .glsl
                .clone()
                .map(|drawing| (drawing, Shot { resolved, size, spin_degrees: spin.degrees, seconds: spin.seconds }));
            pane.insert((PaneImage(canvas.image.clone()), canvas, settings)).remove::<Pixels>();
        } else {
            pane.remove::<Canvas>();
        }

        match request.renderer {
            Renderer::Gpu => pane.insert(NeedsReadback).remove::<CpuProgress>(),
            // Despawning the children stops a readback, whose pixels would replace the CPU's.
            Renderer::Cpu => pane.remove::<NeedsReadback>().despawn_children().insert_if_new(CpuProgress::default()),
        };
    }
}

/// Sends each new picture that the GPU has not drawn itself to the GPU, so that the window can show it.
fn upload_pixels(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    device: Res<RenderDevice>,
    panes: Query<(Entity, &Pixels), (Changed<Pixels>, Without<Canvas>)>,
) {
    for (entity, pixels) in &panes {
        let size = within_texture_limit(pixels.dimensions().into(), &device);
        let rgba: RgbaImage = resized(pixels, size).convert();
        let is_srgb = true;
        let image = Image::from_dynamic(rgba.into(), is_srgb, RenderAssetUsages::default());
        commands.entity(entity).insert(PaneImage(images.add(image)));
    }
}

//! A pane is an entity with one picture, from either renderer, drawn again only when it would differ.

use bevy::{asset::RenderAssetUsages, render::renderer::RenderDevice};
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};

use super::{ComparedScene, Comparison, Renderer, Viewport, ViewportSystems};
use crate::app::prelude::*;
use crate::app::world::{OtherScenes, Spin, canvas::Canvas};
use crate::diagnose::{resized, within};
use crate::{base::Instant, cpu::Tracer};

/// While the scene changes, the CPU draws as many pixels as it can in this long.
const DRAFT_SECONDS: f32 = 0.08;
/// A scene counts as at rest after this long.
pub(super) const REST_TIME: std::time::Duration = std::time::Duration::from_millis(150);
/// With more, the CPU's draft is the quicker one on a modest laptop.
const MOST_DRAFT_TRIANGLES: usize = 2_000_000;
const FEWEST_DRAFT_PIXELS: f32 = 200.0 * 150.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (request, draw_on_gpu, trace_on_cpu, upload).chain().in_set(ViewportSystems::Draw));
    app.world_mut().spawn(Pane::Scene);
}

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Pane {
    Scene,
    Compared,
    /// Another of the compared scenes, by its index.
    Further(usize),
    Difference,
    /// Someone else's picture with all that is around it, and the scene with their mistakes made.
    WholePicture,
    Redrawing,
}

#[derive(Component, Clone)]
struct RenderRequest {
    resolved: Arc<ResolvedScene>,
    /// The render layer of that scene's entities.
    layer: usize,
    spin: Spin,
    size: UVec2,
    renderer: Renderer,
    /// The GPU shows what it can until the CPU has finished.
    drafts_on_gpu: bool,
}

#[derive(Component)]
struct PaneImage(Handle<Image>);

/// The picture, once it is in main memory.
#[derive(Component, Deref)]
pub(super) struct Pixels(pub Arc<RgbImage>);

/// The GPU has a picture that has not been asked back.
#[derive(Component)]
pub(super) struct NeedsReadback;

/// How far the CPU has come with a pane's picture.
#[derive(Component, Default)]
struct CpuProgress {
    /// Gives a picture, and the seconds that it took.
    tracing: Option<Job<(RgbImage, f32)>>,
    is_draft: bool,
    is_stale: bool,
    draft_pixels: f32,
    requested: Option<Instant>,
}

#[derive(SystemParam)]
pub struct Panes<'w, 's> {
    images: Query<'w, 's, (&'static Pane, &'static PaneImage)>,
    pixels: Query<'w, 's, (&'static Pane, &'static Pixels, Option<&'static RenderRequest>, Has<NeedsReadback>, Has<Children>)>,
    renderers: Query<'w, 's, (&'static CpuProgress, Has<Canvas>)>,
}

impl Panes<'_, '_> {
    pub fn image(&self, wanted: Pane) -> Option<AssetId<Image>> {
        self.images.iter().find(|(pane, _)| **pane == wanted).map(|(_, image)| image.0.id())
    }

    /// None until it has been drawn in full at this size. Someone else's picture has a size of its own.
    pub fn captured(&self, wanted: Pane, size: UVec2) -> Option<Arc<RgbImage>> {
        let (_, pixels, request, is_unread, is_reading) = self.pixels.iter().find(|it| *it.0 == wanted)?;
        let is_drawn = request.is_some();
        let is_old = is_unread || is_reading;
        let fits = UVec2::from(pixels.dimensions()) == size || !(is_drawn || wanted == Pane::Difference);
        (fits && !is_old && !self.is_refining()).then(|| pixels.0.clone())
    }

    /// What a renderer has drawn for a pane at one pixel. None until that is up to date and in main memory.
    pub fn color(&self, wanted: Pane, size: UVec2, pixel: UVec2) -> Option<[u8; 3]> {
        let (_, pixels, _, is_unread, is_reading) = self.pixels.iter().find(|it| *it.0 == wanted)?;
        let is_current = !is_unread && !is_reading && UVec2::from(pixels.dimensions()) == size;
        pixels.get_pixel_checked(pixel.x, pixel.y).filter(|_| is_current).map(|color| color.0)
    }

    /// Whether a CPU picture is still coarse or out of date.
    pub fn is_refining(&self) -> bool {
        self.renderers.iter().any(|(renderer, _)| renderer.tracing.is_some() || renderer.is_stale)
    }

    pub fn shows_gpu_draft(&self) -> bool {
        self.renderers.iter().any(|(_, has_canvas)| has_canvas)
    }
}

fn fitting(size: UVec2, device: &RenderDevice) -> UVec2 {
    size.min(UVec2::splat(device.limits().max_texture_dimension_2d))
}

fn request(
    mut commands: Commands,
    (viewport, spin, device): (Res<Viewport>, Res<Spin>, Res<RenderDevice>),
    (active, comparison, compared): (Res<ActiveScene>, Res<Comparison>, Res<ComparedScene>),
    others: Res<OtherScenes>,
    panes: Query<(Entity, &Pane, Option<&RenderRequest>)>,
) {
    let own_side = compared.own_side(&active);
    let own = comparison.own_renderer(viewport.renderer, own_side);
    let spin = Spin { paused: true, ..*spin };
    let size = fitting(viewport.capture.unwrap_or(viewport.size), &device);
    for (entity, pane, last) in &panes {
        let (resolved, renderer) = match *pane {
            Pane::Scene => (own_side, own),
            Pane::Compared if let Some(compared_scene) = compared.first() => {
                (compared_scene, comparison.compared_renderer(own, compared_scene))
            }
            Pane::Further(index) if let Some(compared_scene) = compared.get(index) => {
                (compared_scene, comparison.compared_renderer(own, compared_scene))
            }
            _ => continue,
        };
        let drafts_on_gpu = *pane == Pane::Scene
            && renderer != viewport.renderer
            && resolved.scene.render.mistakes.is_empty()
            && Arc::ptr_eq(resolved, &active)
            && !comparison.needs_built_in_model(&resolved.scene)
            && resolved.triangle_count() <= MOST_DRAFT_TRIANGLES;
        let manner = |it: &RenderRequest| (Arc::as_ptr(&it.resolved), it.spin, it.size, it.renderer, it.drafts_on_gpu);
        let request = RenderRequest {
            resolved: resolved.clone(),
            layer: others.layer_of(resolved),
            spin,
            size,
            renderer,
            drafts_on_gpu,
        };
        if last.map(manner) != Some(manner(&request)) {
            commands.entity(entity).insert(request);
        }
    }
}

fn draw_on_gpu(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    panes: Query<(Entity, &RenderRequest, Option<&Canvas>), Changed<RenderRequest>>,
) {
    for (entity, request, last) in &panes {
        let mut pane = commands.entity(entity);
        if request.renderer == Renderer::Gpu || request.drafts_on_gpu {
            let (mut canvas, settings) =
                Canvas::bundle(&request.resolved, request.spin.seconds, request.size, last, &mut images);
            canvas.layer = request.layer;
            pane.insert((PaneImage(canvas.image.clone()), canvas, settings)).remove::<Pixels>();
        } else {
            pane.remove::<Canvas>();
        }
        match request.renderer {
            Renderer::Gpu => pane.insert(NeedsReadback).remove::<CpuProgress>(),
            Renderer::Cpu => pane.remove::<NeedsReadback>().despawn_children().insert_if_new(CpuProgress::default()),
        };
    }
}

/// A quick draft follows each change, and the full picture comes once the scene is at rest.
fn trace_on_cpu(
    mut commands: Commands,
    mut notices: ResMut<Notices>,
    mut panes: Query<(Entity, Ref<RenderRequest>, &mut CpuProgress)>,
    mut redraw: MessageWriter<bevy::window::RequestRedraw>,
) {
    for (entity, request, mut renderer) in &mut panes {
        if request.is_changed() && request.drafts_on_gpu {
            *renderer = CpuProgress { requested: Some(Instant::now()), ..default() };
        }
        if let Some((pixels, seconds)) = notices.unless_failed(Activity::Tracing, Job::finished(&mut renderer.tracing))
        {
            if renderer.is_draft {
                renderer.draft_pixels = (pixels.width() * pixels.height()) as f32 * DRAFT_SECONDS / seconds.max(1e-3);
            }
            commands.entity(entity).insert(Pixels(pixels.into())).remove::<Canvas>();
        }
        renderer.is_stale |= request.is_changed();
        if renderer.requested.is_some_and(|instant| instant.elapsed() < REST_TIME) {
            redraw.write(bevy::window::RequestRedraw);
            continue;
        }
        if if renderer.is_draft { renderer.tracing.is_some() } else { !renderer.is_stale } {
            continue;
        }
        let (RenderRequest { resolved, spin, size, .. }, is_draft) =
            (RenderRequest::clone(&request), renderer.is_stale && !request.drafts_on_gpu);
        let size = if is_draft { within(size, renderer.draft_pixels.max(FEWEST_DRAFT_PIXELS)) } else { size };
        (renderer.is_draft, renderer.is_stale) = (is_draft, false);
        renderer.tracing = Some(Job::sliced(async move |cancelled| {
            let (start, mut tracer) = (Instant::now(), Tracer::new(&resolved, spin.degrees, size));
            tracer.antialias &= !is_draft;
            Ok((tracer.picture_in_slices(cancelled).await, start.elapsed().as_secs_f32()))
        }));
    }
}

fn upload(
    mut commands: Commands,
    (mut images, device): (ResMut<Assets<Image>>, Res<RenderDevice>),
    panes: Query<(Entity, &Pixels), (Changed<Pixels>, Without<Canvas>)>,
) {
    for (entity, pixels) in &panes {
        let pixels: RgbaImage = resized(pixels, fitting(pixels.dimensions().into(), &device)).convert();
        let image = Image::from_dynamic(pixels.into(), true, RenderAssetUsages::default());
        commands.entity(entity).insert(PaneImage(images.add(image)));
    }
}

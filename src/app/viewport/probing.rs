//! Handles clicks on the picture: selects the object that was clicked, and keeps the probe on the clicked point.
//!
//! A *relative position* goes from (0, 0) at the top left of the shown picture to (1, 1) at its bottom right.

use super::{ComparedScene, StudentPicture, Viewport, ViewportSystems};
use crate::app::{document::Selection, prelude::*, world::Spin};
use crate::cpu::{Probe, SurfaceAnchor, Tracer};
use crate::scene::{Id, Origin};

/// The height, in pixels, at which a shared probe's view is reconstructed. It is very large, so that rounding to a
/// pixel does not move the point.
const SHARED_VIEW_HEIGHT: f32 = 100_000.0;

pub(super) fn plugin(app: &mut App) {
    let systems = (build_large_bvhs, update_probe).chain();
    app.add_plugins(per_scene::<Prober>);
    app.add_systems(Update, systems.after(ViewportSystems::Compare).in_set(AppSystems::Render));
}

/// A click on the picture, which selects the object there.
pub struct Click {
    /// The position in the picture, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub relative_position: Vec2,
    /// Whether the click also puts the probe there.
    pub moves_probe: bool,
}

/// The probe, and the requests to move it.
#[derive(Resource, Default)]
pub struct Prober {
    /// A click that waits until rays can be cast.
    pub click: Option<Click>,
    /// A probe from a shared link, which also waits until rays can be cast.
    pub shared: Option<SharedProbe>,
    /// A point of the scene whose pixel is to be probed. It waits in the same way.
    point: Option<Vec3>,
    pub probe: Option<Probe>,
    /// The light that the user has chosen to see, as an index among the lights that are on.
    chosen_light: Option<usize>,
    /// The probe of the same pixel in the compared scene.
    pub compared: Option<Probe>,
    /// The probe's relative position.
    pub place: Vec2,
    /// The point on a surface that the probe follows as the scene or the camera moves.
    anchor: Option<SurfaceAnchor>,
    /// The grid in which the probes were taken. It is `None` while they are out of date.
    grid: Option<ProbeArea>,
    bvh_job: Option<Job<()>>,
}

impl Prober {
    /// A prober that is about to probe the pixel which shows a point of the scene.
    pub fn at_point(point: Vec3) -> Self {
        Self { point: Some(point), ..default() }
    }

    fn has_request(&self) -> bool {
        self.click.is_some() || self.shared.is_some() || self.point.is_some()
    }

    pub fn chosen_light(&self) -> Option<usize> {
        self.chosen_light
    }

    /// Chooses the light whose vectors and formulas are shown. With `None`, it is the strongest at the probed point.
    pub fn choose_light(&mut self, light: Option<usize>) {
        self.chosen_light = light;
        self.grid = None;
    }

    /// Makes both probes show the chosen light, for as long as there is such a light.
    fn show_chosen_light(&mut self) {
        for surface in
            [&mut self.probe, &mut self.compared].into_iter().filter_map(|probe| probe.as_mut()?.surface.as_mut())
        {
            self.chosen_light.take_if(|light| *light >= surface.lights.len());
            surface.shown_light = self.chosen_light.unwrap_or(surface.shown_light);
        }
    }

    /// Probes the anchored point. If there is none, or its mesh is gone, it probes and anchors what is at `place`.
    fn take_probe(&mut self, tracer: &Tracer, grid: ProbeArea) -> Probe {
        if let Some(anchor) = &self.anchor
            && let Some(probe) = tracer.follow(anchor)
        {
            return probe;
        }
        let pixel = grid.pixel_at(self.place);
        self.anchor = tracer.anchor(pixel);
        tracer.probe(pixel)
    }
}

/// The pixels among which the probe chooses. They are those of the student's picture, or else the viewport's.
#[derive(Clone, Copy, PartialEq)]
struct ProbeArea {
    /// The size of the whole picture.
    size: UVec2,
    /// The part of the picture that is shown.
    part: URect,
    /// The rectangle of the picture that the camera's view fills.
    view: Rect,
}

impl ProbeArea {
    fn new(viewport: &Viewport, student_picture: Option<&StudentPicture>) -> Self {
        if let Some(student_picture) = student_picture
            && let Some(picture) = &student_picture.picture
        {
            return Self { size: picture.size(), part: student_picture.part, view: student_picture.view };
        }
        let whole = URect::from_corners(UVec2::ZERO, viewport.size);
        Self { size: viewport.size, part: whole, view: whole.as_rect() }
    }

    fn pixel_at(self, relative_position: Vec2) -> UVec2 {
        let offset = (relative_position * self.part.size().as_vec2()).as_uvec2();
        (self.part.min + offset).min(self.part.max - 1)
    }

    /// The relative position of a pixel's centre.
    fn relative_position_of(self, pixel: UVec2) -> Vec2 {
        (pixel.as_vec2() + 0.5 - self.part.min.as_vec2()) / self.part.size().as_vec2()
    }
}

/// A probe from someone else's view, which may have had another shape than ours.
#[derive(Clone, Copy)]
pub struct SharedProbe {
    /// The probe's relative position in that view.
    pub place: Vec2,
    /// That view's aspect ratio: its width over its height.
    pub aspect_ratio: f32,
}

impl SharedProbe {
    /// Returns the point of the scene that was probed, and its relative position in a picture of `size`.
    fn locate(self, resolved: &ResolvedScene, spin_degrees: f32, size: UVec2) -> (Option<SurfaceAnchor>, Vec2) {
        let their_size = Vec2::new(self.aspect_ratio * SHARED_VIEW_HEIGHT, SHARED_VIEW_HEIGHT);
        let their_position = self.place * their_size;
        let their_tracer = Tracer::new(resolved, spin_degrees, their_size.as_uvec2());
        let our_tracer = Tracer::new(resolved, spin_degrees, size);

        // Both views have the same camera, so any point on their ray appears where the probed point does.
        let point_on_ray = their_tracer.lens.ray(their_tracer.flip_if_upside_down(their_position)).at(1.0);
        let relative_position = match our_tracer.lens.project(point_on_ray) {
            Some(position) => our_tracer.flip_if_upside_down(position) / size.as_vec2(),
            None => self.place,
        };
        (their_tracer.anchor(their_position.as_uvec2()), relative_position)
    }
}

/// The first ray at a large mesh builds its bounding volume hierarchy (BVH), which takes seconds. This system builds
/// those in the background, and the probe waits for it.
fn build_large_bvhs(mut prober: ResMut<Prober>, active: Res<ActiveScene>, mut notices: ResMut<Notices>) {
    if let Some(Err(problem)) = Job::finished(&mut prober.bvh_job) {
        notices.post(Activity::Tracing, problem);
        *prober = default();
    }

    let needs_rays = prober.has_request() || prober.probe.is_some();
    if needs_rays && prober.bvh_job.is_none() && active.parts().any(|part| part.mesh.needs_slow_bvh_build()) {
        let resolved = active.0.clone();
        prober.bvh_job = Some(Job::start(move |_| {
            for part in resolved.parts() {
                part.mesh.bvh();
            }
            Ok(())
        }));
    }
}

/// Handles a waiting click or shared probe, and takes the probe again when it is out of date.
fn update_probe(
    mut prober: ResMut<Prober>,
    mut selection: ResMut<Selection>,
    active: Res<ActiveScene>,
    compared: Res<ComparedScene>,
    spin: Res<Spin>,
    viewport: Res<Viewport>,
    student_picture: Option<Res<StudentPicture>>,
) {
    let prober = &mut *prober;
    let grid = ProbeArea::new(&viewport, student_picture.as_deref());
    if active.is_changed() || compared.is_changed() || spin.is_changed() {
        prober.grid = None;
    }
    let is_outdated = prober.probe.is_some() && prober.grid != Some(grid);
    let has_work = prober.has_request() || is_outdated;
    if !has_work || grid.part.is_empty() || prober.bvh_job.is_some() {
        return;
    }

    let own_side = compared.own_side(&active);
    let tracer = Tracer::new(own_side, spin.degrees, grid.size).framed(grid.view);
    if let Some(shared) = prober.shared.take() {
        let (anchor, relative_position) = shared.locate(own_side, spin.degrees, grid.size);
        prober.anchor = anchor;
        prober.place = relative_position;
    }
    if let Some(position) = prober.point.take().and_then(|point| tracer.lens.project(point)) {
        prober.place = (tracer.flip_if_upside_down(position) / grid.size.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        prober.anchor = None;
    }
    if let Some(Click { relative_position, moves_probe }) = prober.click.take() {
        selection.0 = object_at(&tracer, grid.pixel_at(relative_position));
        if moves_probe {
            prober.place = relative_position;
            prober.anchor = None;
        } else if prober.probe.is_none() {
            return;
        }
    }

    let probe = prober.take_probe(&tracer, grid);
    prober.place = grid.relative_position_of(probe.pixel);
    prober.compared = match compared.first() {
        Some(scene) if !probe.is_hidden => Some(Tracer::new(scene, spin.degrees, grid.size).probe(probe.pixel)),
        _ => None,
    };
    prober.probe = Some(probe);
    prober.grid = Some(grid);
    prober.show_chosen_light();
}

/// The object that shows at the centre of a pixel, if it is one of the scene's own objects.
fn object_at(tracer: &Tracer, pixel: UVec2) -> Option<Id> {
    let hit = tracer.hit(tracer.flip_if_upside_down(pixel.as_vec2() + 0.5))?;
    if let Origin::Object(id) = tracer.origin(&hit) { Some(id) } else { None }
}

//! Clicks on the picture: what they select, and the probe that stays on its point.

use super::{ComparedScene, StudentPicture, Viewport, ViewportSystems};
use crate::app::{document::Selection, prelude::*, world::Spin};
use crate::cpu::{Probe, SurfaceAnchor, Tracer};
use crate::scene::Origin;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<Prober>);
    app.add_systems(Update, (warm_up, follow).chain().after(ViewportSystems::Compare).in_set(AppSystems::Render));
}

#[derive(Resource, Default)]
pub struct Prober {
    /// Waits until rays can be cast: where, in sizes of the picture, and whether to probe there.
    pub click: Option<(Vec2, bool)>,
    /// Waits likewise.
    pub shared: Option<SharedProbe>,
    pub probe: Option<Probe>,
    /// The same pixel of the compared scene.
    pub compared: Option<Probe>,
    /// Where the probe is, in sizes of the picture.
    pub place: Vec2,
    anchor: Option<SurfaceAnchor>,
    /// None while the probes are out of date.
    frame: Option<(UVec2, URect, Rect)>,
    warming: Option<Job<()>>,
}

/// A probe from someone else's view, which may have had another shape.
#[derive(Clone, Copy)]
pub struct SharedProbe {
    /// In sizes of that picture.
    pub place: Vec2,
    /// Its width over its height.
    pub shape: f32,
}

impl SharedProbe {
    /// The point of the scene that was probed, and where in a picture of `size` it is.
    fn locate(self, resolved: &ResolvedScene, spin: f32, size: UVec2) -> (Option<SurfaceAnchor>, Vec2) {
        /// Very many, so that rounding to a pixel does not move the point.
        const ROWS: f32 = 100_000.0;
        let their_size = Vec2::new(self.shape * ROWS, ROWS);
        let theirs = Tracer::new(resolved, spin, their_size.as_uvec2());
        let ours = Tracer::new(resolved, spin, size);
        let on_ray = theirs.lens.ray(theirs.upright(self.place * their_size)).at(1.0);
        let place = ours.lens.project(on_ray).map_or(self.place, |position| ours.upright(position) / size.as_vec2());
        (theirs.anchor((self.place * their_size).as_uvec2()), place)
    }
}

/// The first ray at a large mesh takes seconds, so it is prepared for in the background.
fn warm_up(mut prober: ResMut<Prober>, active: Res<ActiveScene>, mut notices: ResMut<Notices>) {
    if let Some(Err(problem)) = Job::finished(&mut prober.warming) {
        notices.post(Activity::Tracing, problem);
        *prober = default();
    }
    let is_wanted = prober.click.is_some() || prober.shared.is_some() || prober.probe.is_some();
    if is_wanted && prober.warming.is_none() && active.parts().any(|part| part.mesh.is_cold()) {
        let resolved = active.0.clone();
        prober.warming = Some(Job::start(move |_| {
            resolved.parts().for_each(|part| _ = part.mesh.bvh());
            Ok(())
        }));
    }
}

fn follow(
    (mut prober, mut selection): (ResMut<Prober>, ResMut<Selection>),
    (active, compared, spin, viewport): (Res<ActiveScene>, Res<ComparedScene>, Res<Spin>, Res<Viewport>),
    student_picture: Option<Res<StudentPicture>>,
) {
    // With someone else's picture, the pixels are that picture's.
    let theirs = student_picture.and_then(|it| Some((it.picture.as_ref()?.size(), it.part, it.view)));
    let whole = URect::from_corners(UVec2::ZERO, viewport.size);
    let (prober, frame @ (size, part, view)) = (&mut *prober, theirs.unwrap_or((whole.max, whole, whole.as_rect())));
    if active.is_changed() || compared.is_changed() || spin.is_changed() {
        prober.frame = None;
    }
    let is_wanted =
        prober.click.is_some() || prober.shared.is_some() || (prober.probe.is_some() && prober.frame != Some(frame));
    if !is_wanted || part.is_empty() || prober.warming.is_some() {
        return;
    }
    let own_side = compared.own_side(&active);
    let tracer = Tracer::new(own_side, spin.degrees, size).framed(view);
    if let Some(shared) = prober.shared.take() {
        (prober.anchor, prober.place) = shared.locate(own_side, spin.degrees, size);
    }
    let pixel = |place: Vec2| (part.min + (place * part.size().as_vec2()).as_uvec2()).min(part.max - 1);
    if let Some((place, probes)) = prober.click.take() {
        let picked = tracer.hit(tracer.upright(pixel(place).as_vec2() + 0.5)).map(|hit| tracer.origin(&hit));
        selection.0 = if let Some(Origin::Object(id)) = picked { Some(id) } else { None };
        if probes {
            (prober.place, prober.anchor) = (place, None);
        } else if prober.probe.is_none() {
            return;
        }
    }
    let probe = prober.anchor.as_ref().and_then(|anchor| tracer.follow(anchor)).unwrap_or_else(|| {
        prober.anchor = tracer.anchor(pixel(prober.place));
        tracer.probe(pixel(prober.place))
    });
    prober.place = (probe.pixel.as_vec2() + 0.5 - part.min.as_vec2()) / part.size().as_vec2();
    let compared_scene = compared.first().filter(|_| !probe.is_hidden);
    prober.compared = compared_scene.map(|scene| Tracer::new(scene, spin.degrees, size).probe(probe.pixel));
    (prober.probe, prober.frame) = (Some(probe), Some(frame));
}

//! Clicks on the picture: what they select, and the probe that stays on its point.

use std::sync::Arc;

use bevy::math::{UVec2, Vec2};

use crate::{
    assembly::{Assembly, Origin},
    job::{Job, Waker},
    screen::Screen,
    trace::{
        Tracer,
        probe::{Anchor, Probe},
    },
};

#[derive(Default)]
pub struct Prober {
    /// Waits until rays can be cast: where, in sizes of the picture, and whether to probe there.
    pub click: Option<(Vec2, bool)>,
    /// The answer to a click, until it is taken.
    pub picked: Option<Option<Origin>>,
    pub probe: Option<Probe>,
    /// The same pixel of the rival's picture.
    pub rival: Option<Probe>,
    /// Where the probe is, in sizes of the picture.
    pub place: Vec2,
    anchor: Option<Anchor>,
    /// The scene, spin, size and rival that the probes describe.
    subject: Option<(Arc<Assembly>, f32, UVec2, Option<Arc<Assembly>>)>,
    warming: Option<Job<()>>,
    pub problem: Option<crate::diagnostic::Diagnostic>,
}

impl Prober {
    pub fn update(&mut self, assembly: &Arc<Assembly>, spin: f32, screen: &Screen, waker: &Waker) {
        let (size, rival) = (screen.size, screen.rival_assembly());
        let current = self.subject.as_ref().is_some_and(|(old, old_spin, old_size, old_rival)| {
            Arc::ptr_eq(old, assembly)
                && (*old_spin, *old_size) == (spin, size)
                && old_rival.as_ref().map(Arc::as_ptr) == rival.map(Arc::as_ptr)
        });
        let wanted = self.click.is_some() || (self.probe.is_some() && !current);
        if !wanted || size.min_element() == 0 || !self.is_warm(assembly, waker) {
            return;
        }
        let tracer = Tracer::new(assembly, spin, size);
        let pixel = |place: Vec2| (place * size.as_vec2()).as_uvec2().min(size - 1);
        let click = self.click.take();
        self.picked = click
            .map(|(place, _)| tracer.hit(tracer.upright(pixel(place).as_vec2() + 0.5)).map(|hit| tracer.origin(&hit)));
        match click {
            Some((place, true)) => (self.place, self.anchor) = (place, None),
            _ if self.probe.is_none() => return,
            _ => {}
        }
        let probe = self.anchor.as_ref().and_then(|anchor| tracer.follow(anchor)).unwrap_or_else(|| {
            self.anchor = tracer.anchor(pixel(self.place));
            tracer.probe(pixel(self.place))
        });
        self.place = (probe.pixel.as_vec2() + 0.5) / size.as_vec2();
        self.rival = rival.map(|rival| Tracer::new(rival, spin, size).probe(pixel(self.place)));
        (self.probe, self.subject) = (Some(probe), Some((assembly.clone(), spin, size, rival.cloned())));
    }

    /// The first ray at a large mesh takes seconds, so it is prepared for on another thread.
    fn is_warm(&mut self, assembly: &Arc<Assembly>, waker: &Waker) -> bool {
        if let Some(Err(problem)) = Job::finished(&mut self.warming) {
            *self = Self { problem: Some(problem), ..Self::default() };
            return false;
        }
        let cold = assembly.parts().any(|part| part.mesh.is_cold());
        if cold && self.warming.is_none() {
            let assembly = assembly.clone();
            self.warming = Some(Job::start(waker, move |_| assembly.parts().for_each(|part| _ = part.mesh.bvh())));
        }
        !cold
    }
}

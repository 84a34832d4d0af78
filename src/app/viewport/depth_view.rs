//! One light's shadow maps, to look at.

use crate::app::{document::Selection, prelude::*, world::Spin};
use crate::cpu::{ShownMap, Tracer};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<DepthView>).add_systems(Update, follow.in_set(AppSystems::Render));
}

pub struct DepthMaps {
    /// An index into the lights that are on.
    pub light: usize,
    pub faces: Vec<ShownMap>,
}

impl DepthMaps {
    /// Those of the wanted light if it casts shadows, or else of the first that does. None unless the scene shows them.
    pub fn of(resolved: &ResolvedScene, spin: f32, wanted: Option<usize>) -> Option<Self> {
        let casting =
            resolved.lights.iter().enumerate().filter(|(_, (_, light))| light.casts_shadows && is_shown(resolved));
        let (light, _) = casting.min_by_key(|(_, (index, _))| Some(*index) != wanted)?;
        Some(Self { light, faces: Tracer::new(resolved, spin, UVec2::ONE).shown_maps(light) })
    }
}

fn is_shown(resolved: &ResolvedScene) -> bool {
    resolved.scene.shadows.mode.uses_depth_maps() && resolved.scene.shadows.show_map
}

#[derive(Resource, Default)]
pub struct DepthView {
    pub maps: Option<Arc<DepthMaps>>,
    drawing: Option<Job<Option<DepthMaps>>>,
    is_stale: bool,
    wanted: Option<usize>,
}

fn follow(mut view: ResMut<DepthView>, (active, spin, selection): (Res<ActiveScene>, Res<Spin>, Res<Selection>)) {
    if !is_shown(&active) {
        return *view = default();
    }
    if let Some(drawn) = Job::finished(&mut view.drawing) {
        view.maps = drawn.unwrap_or_default().map(Arc::new);
    }
    let wanted = active.scene.light_of(selection.0);
    view.is_stale |= active.is_changed() || spin.is_changed() || std::mem::replace(&mut view.wanted, wanted) != wanted;
    if view.drawing.is_none() && std::mem::take(&mut view.is_stale) {
        let (resolved, spin) = (active.0.clone(), spin.degrees);
        view.drawing = Some(Job::start(move |_| Ok(DepthMaps::of(&resolved, spin, wanted))));
    }
}

//! Draws one light's shadow maps as pictures, for the user to look at.

use crate::app::{document::Selection, prelude::*, world::Spin};
use crate::cpu::{ShownMap, Tracer};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<DepthView>).add_systems(Update, update_depth_view.in_set(AppSystems::Render));
}

/// The pictures of one light's shadow maps.
pub struct DepthMaps {
    /// The light's position among the lights that are on.
    pub light: usize,
    pub faces: Vec<ShownMap>,
}

impl DepthMaps {
    /// Draws the maps of the wanted light if it casts shadows, or else of the first light that does. `wanted_light`
    /// is an index into all of the scene's lights. Returns `None` unless the scene asks to show its maps.
    pub fn of(resolved: &ResolvedScene, spin_degrees: f32, wanted_light: Option<usize>) -> Option<Self> {
        if !shows_maps(resolved) {
            return None;
        }
        let lights = &resolved.lights;
        let wanted = lights.iter().position(|(index, light)| light.casts_shadows && Some(*index) == wanted_light);
        let light = wanted.or_else(|| lights.iter().position(|(_, light)| light.casts_shadows))?;
        let faces = Tracer::new(resolved, spin_degrees, UVec2::ONE).shown_maps(light);
        Some(Self { light, faces })
    }
}

fn shows_maps(resolved: &ResolvedScene) -> bool {
    resolved.scene.shadows.mode.uses_depth_maps() && resolved.scene.shadows.show_map
}

/// The shadow maps that the window shows.
#[derive(Resource, Default)]
pub struct DepthView {
    pub maps: Option<Arc<DepthMaps>>,
    job: Option<Job<Option<DepthMaps>>>,
    /// Whether anything has changed since the last job started.
    is_stale: bool,
    /// The light that was last seen to be selected, as an index into the scene's lights.
    wanted_light: Option<usize>,
}

impl DepthView {
    /// Whether the maps are still those of an earlier moment.
    pub fn is_outdated(&self) -> bool {
        self.is_stale || self.job.is_some()
    }
}

/// Draws the maps again in the background, whenever the scene, the spin or the selected light changes.
fn update_depth_view(
    mut view: ResMut<DepthView>,
    active: Res<ActiveScene>,
    spin: Res<Spin>,
    selection: Res<Selection>,
) {
    if !shows_maps(&active) {
        *view = default();
        return;
    }
    if let Some(outcome) = Job::finished(&mut view.job) {
        view.maps = outcome.unwrap_or_default().map(Arc::new);
    }

    let wanted_light = active.scene.light_of(selection.0);
    if active.is_changed() || spin.is_changed() {
        view.is_stale = true;
    } else if view.wanted_light != wanted_light {
        view.wanted_light = wanted_light;
        view.is_stale = true;
    }

    if view.is_stale && view.job.is_none() {
        let resolved = active.0.clone();
        let spin_degrees = spin.degrees;
        view.is_stale = false;
        view.job = Some(Job::start(move |_| Ok(DepthMaps::of(&resolved, spin_degrees, wanted_light))));
    }
}

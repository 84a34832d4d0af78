//! Draws the reflection lobe at the probed point: a polar plot, in 3D, of the light that leaves in each direction.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::math::Vec3;
use bevy_egui::egui::{Color32, Mesh, Pos2, Shape, Stroke};

use super::LightingVector;
use super::overlay::Overlay;
use super::vectors::unit_length;
use crate::cpu::Probe;
use crate::optics::lighting::{Light, LightModel, Surface, light_terms, mirror_direction, toward_light};

/// The lobe's furthest point is this far from the probed one, in lengths of a unit arrow. That is a little short of the arrow R, which it surrounds.
const LENGTH: f32 = 0.72;
/// The lobe is a mesh of rings of directions. A line is drawn along every few rings and meridians.
const RINGS: usize = 24;
const MERIDIANS: usize = 24;
const RINGS_PER_LINE: usize = 4;
const MERIDIANS_PER_LINE: usize = 3;
/// The bulge ends where the specular term has fallen to this share of its peak.
const FAINTEST_SHARE: f32 = 0.03;
/// The bulge's end is searched for in this many steps over a right angle.
const SEARCH_STEPS: u32 = 180;
const FILL_OPACITY: f32 = 0.16;
const DOME_LINE_OPACITY: f32 = 0.55;
const BULGE_LINE_OPACITY: f32 = 0.9;

/// How one light is reflected at one point.
struct Reflection {
    light: Light,
    surface: Surface,
    model: LightModel,
}

impl Reflection {
    /// Returns `None` unless a lit surface is probed, and the shown light falls on its front.
    fn of(probe: &Probe) -> Option<Self> {
        let probed = probe.surface.as_ref()?;
        let light = probed.light()?;
        let mut material = probe.material()?;
        material.specular *= probed.log.texels.specular.unwrap_or(Vec3::ONE);
        let surface =
            Surface { position: probed.point, normal: probed.n.normalize_or_zero(), toward_viewer: probed.v, material };
        let is_blocked = probed.shadows.iter().any(|shadow| shadow.light == probed.shown_light);
        (surface.normal.dot(light.l) > 0.0 && !is_blocked).then_some(Self {
            light: light.light,
            surface,
            model: probe.model,
        })
    }

    fn mirror_direction(&self) -> Vec3 {
        mirror_direction(self.surface.normal, toward_light(&self.light, self.surface.position))
    }

    /// The diffuse and the specular light that leave in a direction, each as the mean of its channels.
    fn leaving(&self, direction: Vec3) -> (f32, f32) {
        let terms = light_terms(&self.light, &Surface { toward_viewer: direction, ..self.surface }, &self.model);
        (terms.diffuse.element_sum() / 3.0, terms.specular.element_sum() / 3.0)
    }

    /// The angle from the mirror direction, toward the normal, at which the highlight has faded.
    fn highlight_angle(&self) -> f32 {
        let mirror = self.mirror_direction();
        let toward_normal = self.surface.normal.reject_from(mirror).normalize_or(mirror.any_orthonormal_vector());
        let faintest = FAINTEST_SHARE * self.leaving(mirror).1;
        let mut angles = (1..SEARCH_STEPS).map(|step| FRAC_PI_2 * step as f32 / SEARCH_STEPS as f32);
        angles
            .find(|angle| self.leaving(mirror * angle.cos() + toward_normal * angle.sin()).1 < faintest)
            .unwrap_or(FRAC_PI_2)
    }

    /// Rings of directions around `axis`, out to `angle`. A direction that would be under the surface is laid on it.
    fn rings(&self, axis: Vec3, angle: f32) -> Vec<Vec<Vec3>> {
        let normal = self.surface.normal;
        let (first, second) = axis.any_orthonormal_pair();
        let direction = |ring: usize, meridian: usize| {
            let (tilt, turn) = (angle * ring as f32 / RINGS as f32, TAU * meridian as f32 / MERIDIANS as f32);
            let direction = axis * tilt.cos() + (first * turn.cos() + second * turn.sin()) * tilt.sin();
            (direction - normal * direction.dot(normal).min(0.0)).normalize_or_zero()
        };
        (0..=RINGS).map(|ring| (0..=MERIDIANS).map(|meridian| direction(ring, meridian)).collect()).collect()
    }
}

/// Draws the diffuse light as a dome around N, and the highlight as a bulge on that dome around R.
pub fn draw(overlay: &Overlay, probe: &Probe) {
    let Some(reflection) = Reflection::of(probe) else { return };
    let Surface { position, normal, .. } = reflection.surface;
    let mirror = reflection.mirror_direction();
    let (diffuse, specular) = reflection.leaving(mirror);
    let total = |direction: Vec3| diffuse + reflection.leaving(direction).1;

    let bulge = reflection.rings(mirror, reflection.highlight_angle());
    let peak = bulge.iter().flatten().map(|direction| total(*direction)).fold(0.0, f32::max);
    if peak <= 0.0 {
        return;
    }
    let scale = overlay.scene_length(position, LENGTH * unit_length(overlay)) / peak;
    let project = |rings: Vec<Vec<Vec3>>, radius: &dyn Fn(Vec3) -> f32| -> Option<Vec<Vec<Pos2>>> {
        let on_screen = |direction: &Vec3| overlay.project(position + direction * radius(*direction) * scale);
        rings.iter().map(|ring| ring.iter().map(on_screen).collect()).collect()
    };

    if let Some(dome) = project(reflection.rings(normal, FRAC_PI_2), &|_| diffuse) {
        draw_surface(overlay, &dome, Color32::WHITE, DOME_LINE_OPACITY);
    }
    if specular > 0.0
        && let Some(bulge) = project(bulge, &total)
    {
        draw_surface(overlay, &bulge, LightingVector::Reflection.color(), BULGE_LINE_OPACITY);
    }
}

/// Draws a see-through surface through rings of positions, with lines along some of its rings and meridians.
fn draw_surface(overlay: &Overlay, rings: &[Vec<Pos2>], color: Color32, line_opacity: f32) {
    let mut mesh = Mesh::default();
    for position in rings.iter().flatten() {
        mesh.colored_vertex(*position, color.gamma_multiply(FILL_OPACITY));
    }
    let ring_length = MERIDIANS as u32 + 1;
    for ring in 0..RINGS as u32 {
        for inner in (0..MERIDIANS as u32).map(|meridian| ring * ring_length + meridian) {
            let outer = inner + ring_length;
            mesh.add_triangle(inner, inner + 1, outer + 1);
            mesh.add_triangle(inner, outer + 1, outer);
        }
    }
    overlay.painter.add(mesh);

    let stroke = Stroke::new(1.0, color.gamma_multiply(line_opacity));
    let meridians =
        (0..MERIDIANS).step_by(MERIDIANS_PER_LINE).map(|index| rings.iter().map(|ring| ring[index]).collect());
    for line in rings.iter().step_by(RINGS_PER_LINE).skip(1).cloned().chain(meridians) {
        // Separate segments have no mitred corners, which would spike where a line doubles back.
        overlay.painter.extend(line.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], stroke)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optics::lighting::{Material, Specular};

    #[test]
    fn the_bulge_ends_where_the_highlight_has_faded_and_never_goes_under_the_surface() {
        let material = Material { specular: Vec3::ONE, shininess: 20.0, ..Material::default() };
        let reflection = Reflection {
            light: Light { position: Vec3::new(-4.0, 1.0, 0.0), ..Light::default() },
            surface: Surface { position: Vec3::ZERO, normal: Vec3::Y, toward_viewer: Vec3::Y, material },
            model: LightModel { specular: Specular::Phong, ..LightModel::default() },
        };
        let angle = reflection.highlight_angle();
        assert!((angle - FAINTEST_SHARE.powf(1.0 / 20.0).acos()).abs() < 0.01, "{angle}");
        assert!(
            reflection.rings(reflection.mirror_direction(), angle).iter().flatten().all(|direction| direction.y >= 0.0)
        );
    }
}

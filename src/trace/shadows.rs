//! Shadows by the rule that the projection matrix stands for: a caster lies between the point and the light.

use std::ops::Range;

use bevy::math::Vec3;

use super::{
    Hit, Tracer,
    probe::{Shadow, Working},
};
use crate::{
    geometry::bvh::{CONTINUE, STOP},
    limits,
    optics::{
        camera::Ray,
        lighting::{Light, LightKind, Shading, saturate, toward_light},
        shadow::faces_light,
    },
    scene::{Mistake, ShadowMode},
};

/// For each light that is on, whether a ray-traced shadow hides it.
pub type Blocked = [bool; limits::LIGHTS];

/// The way to a light, and the parameter at which it arrives.
fn ray_to(light: &Light, origin: Vec3) -> (Ray, f32) {
    let end = if light.kind == LightKind::Directional { f32::MAX } else { light.position.distance(origin) };
    (Ray { origin, direction: toward_light(light, origin) }, end)
}

impl Tracer<'_> {
    /// Calls `found` with the caster and point of each face that the ray crosses, for as long as it returns true.
    fn find_casters(
        &self,
        ray: Ray,
        range: Range<f32>,
        except: Option<usize>,
        mut found: impl FnMut(usize, Vec3) -> bool,
    ) {
        self.instances.caster_tree.walk(ray, range.end, |slot, _| {
            let caster = self.instances.casters[slot];
            let mut wants_more = true;
            if Some(caster) != except {
                self.instances.all[caster].crossings(ray, range.clone(), |crossing| {
                    wants_more = wants_more && found(caster, ray.at(crossing.t));
                    if wants_more { CONTINUE } else { STOP }
                });
            }
            if wants_more { CONTINUE } else { STOP }
        });
    }

    fn casting_lights(&self, hit: &Hit, mode: ShadowMode) -> impl Iterator<Item = (usize, &Light)> {
        let falls_here = self.assembly.scene.shadows.mode == mode && self.instance(hit).body.receives_shadow;
        let point = hit.point;
        let lights = self.assembly.lights.iter().map(|(_, light)| light).enumerate();
        lights.filter(move |(_, light)| {
            falls_here && light.casts_shadows && (!light.has_cone() || light.reaches(toward_light(light, point)))
        })
    }

    /// Blends toward the shadow colour once for each light that a caster hides from this point of a receiver.
    pub(super) fn darken(&self, hit: &Hit, mut color: Vec3, mut working: Option<&mut Working>) -> Vec3 {
        let (receiver, shadows) = (self.instance(hit), &self.assembly.scene.shadows);
        let every_caster = self.mistakes.has(Mistake::DoubleShadow);
        for (slot, light) in self.casting_lights(hit, ShadowMode::Planar) {
            if !faces_light(receiver.plane, light.homogeneous()) {
                continue;
            }
            let (ray, end) = ray_to(light, hit.point);
            let start = receiver.margin / receiver.plane.truncate().dot(ray.direction);
            let mut casters: Vec<(usize, Vec3)> = Vec::new();
            let mut note = |caster: usize, point: Vec3| {
                let is_new = self.every_face_darkens || casters.iter().all(|(known, _)| *known != caster);
                if casters.is_empty() || (every_caster && is_new) {
                    casters.push((caster, point));
                }
                every_caster
            };
            if self.mistakes.has(Mistake::FalseShadow) {
                for direction in [ray.direction, -ray.direction] {
                    self.find_casters(Ray { direction, ..ray }, start..f32::MAX, Some(hit.instance), &mut note);
                }
            } else {
                self.find_casters(ray, start..end, Some(hit.instance), note);
            }
            for (caster, point) in casters {
                color = color.lerp(saturate(shadows.color), shadows.opacity);
                if let Some(working) = &mut working {
                    working.shadows.push(Shadow { light: slot, caster, point, blended: Some(color) });
                }
            }
        }
        color
    }

    pub(super) fn blocked_lights(&self, hit: &Hit, mut working: Option<&mut Working>) -> Blocked {
        let mut blocked = Blocked::default();
        for (slot, light) in self.casting_lights(hit, ShadowMode::RayTraced) {
            let (ray, end) = ray_to(light, self.lifted(hit, toward_light(light, hit.point)));
            self.find_casters(ray, 0.0..end, None, |caster, point| {
                blocked[slot] = true;
                if let Some(working) = &mut working {
                    working.shadows.push(Shadow { light: slot, caster, point, blended: None });
                }
                false
            });
        }
        blocked
    }

    /// The point, raised onto the curved surface that its triangle stands for (Hanika's method). From the flat
    /// triangle itself, a mesh would shadow itself in steps along the edge of its lit side.
    fn lifted(&self, hit: &Hit, toward_light: Vec3) -> Vec3 {
        let instance = self.instance(hit);
        let rise = |corner: usize| {
            let normal = self.vertex_normal(hit, corner);
            normal
                * (instance.point(hit.triangle, Vec3::AXES[corner]) - hit.point).dot(normal).max(0.0)
                * hit.weights[corner]
        };
        let curve: Vec3 = if self.model.shading == Shading::Flat { Vec3::ZERO } else { (0..3).map(rise).sum() };
        let face = self.face_normal(hit);
        let outward = if face.dot(self.normal(hit)) < 0.0 { -face } else { face };
        hit.point + curve + (outward + toward_light) * 4.0 * instance.margin
    }
}

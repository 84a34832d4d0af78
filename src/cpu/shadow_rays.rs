//! Finds the casters that hide each light from a path vertex.
//!
//! Planar shadows are found with rays too. The shadow matrix flattens a caster onto exactly those points of a plane
//! whose ray to the light passes through that caster.

use std::ops::Range;

use bevy::math::Vec3;

use super::Tracer;
use super::effect_site::effects;
use super::hit_buffer::{PathVertex, Shadow};
use super::instances::{Hit, InstanceSet};
use super::trace::RAY_OFFSET_MARGINS;
use crate::geometry::bvh::{CONTINUE, STOP};
use crate::optics::Ray;
use crate::optics::lighting::{Light, Shading, toward_light};
use crate::optics::mistakes::{Darkens, ShadowRay};
use crate::optics::shadow::faces_light;
use crate::scene::{Geometry, ShadowMode};

/// A shadow ray ends at this share of the way to its light, because the light itself may touch a surface.
const SHARE_OF_WAY_TO_LIGHT: f32 = 0.9999;

/// A ray, and the range of its parameter t in which a caster counts.
struct Segment {
    ray: Ray,
    range: Range<f32>,
}

/// The search for the casters that hide one light from one hit.
struct CasterSearch<'a> {
    receiver: &'a Hit,
    light_index: usize,
    darkens: Darkens,
    /// The list that shadows are added to.
    shadows: &'a mut Vec<Shadow>,
    /// The index in that list of the first shadow that this search adds.
    first_shadow: usize,
}

impl CasterSearch<'_> {
    fn found(&self) -> &[Shadow] {
        &self.shadows[self.first_shadow..]
    }

    fn is_done(&self) -> bool {
        self.darkens == Darkens::Once && !self.found().is_empty()
    }

    /// Adds a shadow for a point at which the ray hits a caster, if that darkens the receiver further.
    fn add(&mut self, caster: usize, point: Vec3) {
        let darkens_further = match self.darkens {
            Darkens::Once => self.found().is_empty(),
            Darkens::PerCaster => self.found().iter().all(|shadow| shadow.caster != caster),
            Darkens::PerFace => true,
        };
        if darkens_further {
            self.shadows.push(Shadow { light: self.light_index, caster, point, visibility: 0.0 });
        }
    }
}

impl Tracer<'_> {
    /// Adds the shadows that fall on a vertex to `shadows`. With `skips_hidden`, no ray is cast to a light that is
    /// behind the surface, if its shadow could not change the colour.
    pub(super) fn find_shadows(&self, vertex: &PathVertex, skips_hidden: bool, shadows: &mut Vec<Shadow>) {
        let on_plane = self.moved_onto_receiving_plane(vertex);
        let hit = &vertex.hit;
        let culling_normal = if skips_hidden && self.shows_no_shadow_from_behind(hit) {
            Some(self.on_lit_side(vertex, self.normal(hit)))
        } else {
            None
        };
        for (light_index, light) in self.shadow_lights.iter().enumerate().filter(|(_, light)| light.casts_shadows) {
            let l = toward_light(light, hit.point);
            let is_needed = light.reaches(l) && culling_normal.is_none_or(|normal| normal.dot(l) > 0.0);
            if is_needed && self.can_be_shadowed(hit, light, l) {
                match &on_plane {
                    Some(moved) => {
                        self.find_shadows_of_light(moved, light_index, toward_light(light, moved.hit.point), shadows)
                    }
                    None => self.find_shadows_of_light(vertex, light_index, l, shadows),
                }
            }
        }
    }

    /// A quad whose corners lie in no one plane still gets its planar shadows drawn on one. So a pixel of it shows the
    /// shadow of the point at which its ray meets that plane. Returns None if the vertex is that point already.
    fn moved_onto_receiving_plane(&self, vertex: &PathVertex) -> Option<PathVertex> {
        if !self.resolved.scene.shadows.mode.is_projected() {
            return None;
        }
        let PathVertex { hit, ray, .. } = *vertex;
        let receiver = self.instance(&hit);
        let height = receiver.plane.dot(hit.point.extend(1.0));
        let point = hit.point - ray.direction * height / receiver.plane.truncate().dot(ray.direction);
        let is_off_plane = height.abs() > receiver.planar_margin_at(hit.point);
        (is_off_plane && point.is_finite()).then(|| PathVertex::new(Hit { point, ..hit }, ray))
    }

    /// Whether a light with N·L ≤ 0 is certain to add no diffuse light and no highlight at a hit.
    fn shows_no_shadow_from_behind(&self, hit: &Hit) -> bool {
        let part = self.instance(hit).part;
        let is_matt = part.material.base.specular == Vec3::ZERO && part.corner_materials.is_empty();
        self.effects.is_empty()
            && self.resolved.scene.shadows.mode.casts_rays()
            && part.material.normal_map.is_none()
            && self.shading(hit) == Shading::PerPixel
            && (is_matt || !self.rules.model.backlit_highlights)
    }

    /// Whether the scene's kind of shadow can fall on a hit from this light. `l` is the unit vector to the light.
    fn can_be_shadowed(&self, hit: &Hit, light: &Light, l: Vec3) -> bool {
        match self.resolved.scene.shadows.mode {
            ShadowMode::Off => false,
            ShadowMode::Planar => faces_light(self.instance(hit).plane, light.homogeneous()),
            ShadowMode::RayTraced => !(self.spares_far_side && self.true_normal(hit).dot(l) <= 0.0),
            ShadowMode::Map => true,
        }
    }

    /// Adds the shadows of one light, from its shadow map or from a ray.
    #[inline(always)]
    fn find_shadows_of_light(&self, vertex: &PathVertex, light_index: usize, l: Vec3, shadows: &mut Vec<Shadow>) {
        let hit = &vertex.hit;
        let mode = self.resolved.scene.shadows.mode;
        let shadow_ray = self.shadow_ray(vertex, light_index, l);
        let self_shadow = Shadow { light: light_index, caster: hit.instance, point: hit.point, visibility: 0.0 };
        if shadow_ray.meets_itself {
            shadows.push(self_shadow);
            return;
        }
        if shadow_ray.range.is_empty() {
            return;
        }

        if mode.uses_depth_maps() {
            if let Some(reading) = self.read_shadow_map(hit, light_index)
                && reading.visibility < 1.0
            {
                // A map does not say which caster it holds. Only the probe needs to know, and it looks that up itself.
                shadows.push(Shadow { visibility: reading.visibility, ..self_shadow });
            }
            return;
        }

        let segment = if mode.is_projected() {
            self.planar_segment(hit, &shadow_ray, l)
        } else {
            self.ray_traced_segment(vertex, &shadow_ray, light_index, l)
        };
        let darkens = if mode.is_projected() { shadow_ray.darkens } else { Darkens::Once };
        let mut search = CasterSearch { receiver: hit, light_index, darkens, first_shadow: shadows.len(), shadows };
        self.find_casters(&segment, &mut search);
        if shadow_ray.both_ways {
            let direction = -segment.ray.direction;
            let origin =
                if mode.is_projected() { segment.ray.origin } else { self.offset_from_surface(hit, direction) };
            let ray = Ray { origin, direction };
            self.find_casters(&Segment { ray, ..segment }, &mut search);
        }
    }

    /// The ray from a vertex to a light, after the mistakes have changed it.
    #[inline(always)]
    fn shadow_ray(&self, vertex: &PathVertex, light_index: usize, l: Vec3) -> ShadowRay<'_> {
        let light = &self.shadow_lights[light_index];
        let point = vertex.hit.point;
        let distance = if light.kind.has_position() { light.position.distance(point) } else { f32::MAX };
        let mut shadow_ray = ShadowRay {
            light,
            point,
            direction: l,
            range: 0.0..distance,
            darkens: Darkens::Once,
            planar: self.resolved.scene.shadows.mode.is_projected(),
            both_ways: false,
            meets_itself: false,
        };
        for change in effects!(self, ShadowRay, self.effect_site(vertex, Some(light_index))) {
            change(&mut shadow_ray);
        }
        shadow_ray
    }

    /// The segment for a planar shadow. It begins where the ray has left the margin around the receiver's plane.
    fn planar_segment(&self, hit: &Hit, shadow_ray: &ShadowRay, l: Vec3) -> Segment {
        let receiver = self.instance(hit);
        let t_min = receiver.planar_margin_at(hit.point) / receiver.plane.truncate().dot(l);
        Segment { ray: Ray { origin: hit.point, direction: shadow_ray.direction }, range: t_min..shadow_ray.range.end }
    }

    /// The segment for a ray-traced shadow. It begins just off the surface, and ends just before the light.
    #[inline(always)]
    fn ray_traced_segment(&self, vertex: &PathVertex, shadow_ray: &ShadowRay, light_index: usize, l: Vec3) -> Segment {
        let hit = &vertex.hit;
        let is_curved = matches!(self.instance(hit).part.geometry, Geometry::Curved);
        let mut origin = if is_curved && !self.is_lit_from_behind(vertex) {
            self.origin_on_curved_surface(hit, shadow_ray.direction)
        } else {
            self.offset_from_surface(hit, shadow_ray.direction)
        };
        let [bias_along_normal, bias_along_ray] = self.shadow_bias;
        if bias_along_normal > 0.0 {
            origin += self.true_normal(hit) * bias_along_normal;
        }

        let light = &self.shadow_lights[light_index];
        let distance = shadow_ray.range.end;
        let ends_at_light = light.kind.has_position() && shadow_ray.direction == l && distance < f32::MAX;
        if ends_at_light {
            // The ray is aimed again from its new origin, with a length that puts the light at t = 1.
            let ray = Ray { origin, direction: light.position - origin };
            Segment { ray, range: bias_along_ray / distance..SHARE_OF_WAY_TO_LIGHT }
        } else {
            Segment { ray: Ray { origin, direction: shadow_ray.direction }, range: bias_along_ray..distance }
        }
    }

    /// Adds the casters along a segment to the search, and stops as soon as more of them would change nothing.
    fn find_casters(&self, segment: &Segment, search: &mut CasterSearch) {
        let Segment { ray, range } = segment;
        let hit = search.receiver;
        // A plane gives itself no shadow. Every exact solid is convex, so a ray that leaves one cannot hit it again.
        let skips_receiver = self.resolved.scene.shadows.mode.is_projected()
            || (self.instance(hit).solid().is_some() && hit.face_normal.dot(ray.direction) > 0.0);

        self.instances.traverse(
            InstanceSet::ShadowCasters,
            *ray,
            range.end,
            #[inline(always)]
            |caster, _| {
                if !(skips_receiver && caster == hit.instance) {
                    let instance = &self.instances.all[caster];
                    instance.intersect(*ray, range.clone(), |intersection| {
                        if self.overlooks(instance, &intersection) {
                            return CONTINUE;
                        }
                        search.add(caster, ray.at(intersection.t));
                        if search.darkens == Darkens::PerFace { CONTINUE } else { STOP }
                    });
                }
                if search.is_done() { STOP } else { CONTINUE }
            },
        );
    }

    /// The origin of a shadow ray, raised onto the curved surface that the hit's triangle approximates.
    ///
    /// This is Hanika's fix for the shadow terminator problem: with rays from its flat triangles, a mesh would shadow
    /// itself in steps along the edge of its lit side.
    fn origin_on_curved_surface(&self, hit: &Hit, toward_light: Vec3) -> Vec3 {
        let instance = self.instance(hit);
        // This lifts the point onto the tangent plane at one corner, weighted by how near that corner is.
        let rise_for_corner = |corner: usize| {
            let normal = self.true_vertex_normal(hit, corner);
            let height = (instance.point(hit.triangle, Vec3::AXES[corner]) - hit.point).dot(normal).max(0.0);
            normal * height * hit.weights[corner]
        };
        let rise = if self.shading(hit) == Shading::Flat { Vec3::ZERO } else { (0..3).map(rise_for_corner).sum() };

        let outward = hit.face_normal * hit.face_normal.dot(self.true_vertex_normal(hit, 0)).signum();
        hit.point + rise + (outward + toward_light) * RAY_OFFSET_MARGINS * instance.margin_at(hit.point)
    }
}

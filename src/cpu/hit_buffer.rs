//! The first stage: what is seen at a position, in the mirrors and glass there too, and what hides each light.

use std::collections::BinaryHeap;
use std::ops::{Index, IndexMut, Range};

use bevy::math::{Vec2, Vec3};

use super::{Hit, Tracer, bounces::PendingRay, effects};
use crate::geometry::bvh::{CONTINUE, STOP};
use crate::optics::lighting::{Shading, toward_light};
use crate::optics::mistakes::{Darkens, ShadowRay};
use crate::optics::{Lens, Ray, shadow::faces_light};
use crate::scene::{Geometry, ShadowMode};

/// A caster between a point and a light. This is also the rule that the planar shadow matrix stands for.
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    /// An index into the lights that are on.
    pub light: usize,
    pub caster: usize,
    pub point: Vec3,
    /// The share of the light that arrives all the same, at the edge of a mapped shadow.
    pub visibility: f32,
}

/// Where a ray has met a surface.
pub struct PathVertex {
    pub hit: Hit,
    pub ray: Ray,
    /// In the view, for a ray from the camera.
    pub view_position: Option<Vec2>,
    /// The far side of glass, which only bends the ray.
    pub is_exit: bool,
    pub bounces: [Option<Bounce>; 2],
    /// Whether more rays followed from it than the limit allows. Only a ray from the camera says so.
    pub has_rays_left_out: bool,
    shadows: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BounceKind {
    Reflected,
    Refracted,
}

/// A ray that leaves a vertex.
#[derive(Clone, Copy)]
pub struct Bounce {
    pub kind: BounceKind,
    pub direction: Vec3,
    /// None if it meets nothing.
    pub vertex: Option<usize>,
}

impl PathVertex {
    pub fn from_camera(hit: Hit, position: Vec2, lens: &Lens) -> Self {
        Self { view_position: Some(position), ..Self::new(hit, lens.ray(position)) }
    }

    pub fn new(hit: Hit, ray: Ray) -> Self {
        Self {
            hit,
            ray,
            view_position: None,
            is_exit: false,
            bounces: [None; 2],
            has_rays_left_out: false,
            shadows: 0..0,
        }
    }
}

/// The vertices of any number of rays.
#[derive(Default)]
pub struct HitBuffer {
    vertices: Vec<PathVertex>,
    shadows: Vec<Shadow>,
    /// Empty between one ray from the camera and the next. It is kept here to be used again.
    pub(super) pending_rays: BinaryHeap<PendingRay>,
    /// It will be shaded once, so a shadow that could not show need not be looked for.
    skips_hidden_shadows: bool,
}

impl HitBuffer {
    pub fn for_one_use() -> Self {
        Self { skips_hidden_shadows: true, ..Self::default() }
    }
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.shadows.clear();
    }

    pub fn vertex_count_from(&self, vertex: usize) -> usize {
        1 + self[vertex]
            .bounces
            .iter()
            .flatten()
            .filter_map(|bounce| Some(self.vertex_count_from(bounce.vertex?)))
            .sum::<usize>()
    }

    pub fn shadows(&self, vertex: usize) -> &[Shadow] {
        &self.shadows[self[vertex].shadows.clone()]
    }
}

impl Index<usize> for HitBuffer {
    type Output = PathVertex;

    fn index(&self, vertex: usize) -> &PathVertex {
        &self.vertices[vertex]
    }
}

impl IndexMut<usize> for HitBuffer {
    fn index_mut(&mut self, vertex: usize) -> &mut PathVertex {
        &mut self.vertices[vertex]
    }
}

impl Tracer<'_> {
    /// Returns the vertex, or None for the background.
    pub(super) fn trace(&self, position: Vec2, hit_buffer: &mut HitBuffer) -> Option<usize> {
        Some(self.trace_from_hit(self.hit(position)?, position, hit_buffer))
    }

    pub(super) fn trace_from_hit(&self, hit: Hit, position: Vec2, hit_buffer: &mut HitBuffer) -> usize {
        let first = self.add_vertex(PathVertex::from_camera(hit, position, &self.lens), hit_buffer);
        self.follow_bounces(first, hit_buffer);
        first
    }

    /// Adds a vertex with its shadows, and returns its index.
    pub(super) fn add_vertex(&self, mut vertex: PathVertex, hit_buffer: &mut HitBuffer) -> usize {
        let (instance, first) = (self.instance(&vertex.hit), hit_buffer.shadows.len());
        if instance.body.receives_shadow && !vertex.is_exit {
            let is_matt =
                instance.part.material.base.specular == Vec3::ZERO && instance.part.corner_materials.is_empty();
            let is_plain = hit_buffer.skips_hidden_shadows
                && self.effects.is_empty()
                && self.resolved.scene.shadows.mode.casts_rays()
                && instance.part.material.normal_map.is_none()
                && self.shading(&vertex.hit) == Shading::PerPixel;
            let facing = (is_plain && (is_matt || !self.rules.model.backlit_highlights))
                .then(|| self.on_lit_side(&vertex, self.normal(&vertex.hit)));
            for (slot, light) in self.shadow_lights.iter().enumerate().filter(|(_, light)| light.casts_shadows) {
                let l = toward_light(light, vertex.hit.point);
                if light.reaches(l) && facing.is_none_or(|normal| normal.dot(l) > 0.0) {
                    self.find_shadows(&vertex, slot, l, &mut hit_buffer.shadows);
                }
            }
        }
        vertex.shadows = first..hit_buffer.shadows.len();
        hit_buffer.vertices.push(vertex);
        hit_buffer.vertices.len() - 1
    }

    /// Just off the surface, on the side that a ray leaves by.
    #[inline]
    pub(super) fn offset_from_surface(&self, hit: &Hit, leaving: Vec3) -> Vec3 {
        hit.point
            + hit.face_normal * (4.0 * self.instance(hit).margin_at(hit.point)).copysign(hit.face_normal.dot(leaving))
    }

    fn find_shadows(&self, vertex: &PathVertex, slot: usize, l: Vec3, found: &mut Vec<Shadow>) {
        let (hit, light, receiver, first) =
            (&vertex.hit, &self.shadow_lights[slot], self.instance(&vertex.hit), found.len());
        let planar = match self.resolved.scene.shadows.mode {
            ShadowMode::Planar if faces_light(receiver.plane, light.homogeneous()) => true,
            ShadowMode::Off | ShadowMode::Planar => return,
            ShadowMode::RayTraced if self.spares_far_side && self.true_normal(hit).dot(l) <= 0.0 => return,
            ShadowMode::RayTraced | ShadowMode::Map => false,
        };
        let (point, is_placed) = (hit.point, light.kind.has_position());
        let range = 0.0..if is_placed { light.position.distance(point) } else { f32::MAX };
        let mut shadow = ShadowRay {
            light,
            point,
            direction: l,
            range,
            darkens: Darkens::Once,
            planar,
            both_ways: false,
            meets_itself: false,
        };
        effects!(self, ShadowRay, self.effect_site(vertex, Some(slot))).for_each(|change| change(&mut shadow));
        if shadow.meets_itself {
            return found.push(Shadow { light: slot, caster: hit.instance, point, visibility: 0.0 });
        }
        if self.resolved.scene.shadows.mode.uses_depth_maps() && !shadow.range.is_empty() {
            let visibility = self
                .read_shadow_map(hit, slot)
                .map(|reading| reading.visibility)
                .filter(|visibility| *visibility < 1.0);
            // Only the probe needs to know the caster, and finds it again.
            return found.extend(visibility.map(|visibility| Shadow {
                light: slot,
                caster: hit.instance,
                point,
                visibility,
            }));
        }
        let origin = match receiver.part.geometry {
            _ if shadow.range.is_empty() => return,
            _ if planar => point,
            Geometry::Curved if !self.is_lit_from_behind(vertex) => self.point_on_curved_surface(hit, shadow.direction),
            _ => self.offset_from_surface(hit, shadow.direction),
        };
        let [lift, skipped] = self.shadow_bias;
        let origin = if lift > 0.0 && !planar { origin + self.true_normal(hit) * lift } else { origin };
        shadow.range.start = skipped;
        if planar {
            shadow.range.start = receiver.planar_margin_at(point) / receiver.plane.truncate().dot(l);
        } else if is_placed && shadow.direction == l && shadow.range.end < f32::MAX {
            // It must end just short of the light itself, which may touch a surface.
            (shadow.direction, shadow.range) = (light.position - origin, skipped / shadow.range.end..0.9999);
        }
        let darkens = if planar { shadow.darkens } else { Darkens::Once };
        let is_done = |found: &[Shadow]| darkens == Darkens::Once && found.len() > first;
        for sign in &[1.0, -1.0][..1 + usize::from(shadow.both_ways)] {
            let ray = Ray { origin, direction: shadow.direction * sign };
            // Every exact shape is convex, so a ray that leaves one cannot meet it again.
            let spares_itself = planar || (receiver.solid().is_some() && hit.face_normal.dot(ray.direction) > 0.0);
            self.instances.traverse(true, ray, shadow.range.end, |caster, _| {
                if !(spares_itself && caster == hit.instance) {
                    self.instances.all[caster].intersect(ray, shadow.range.clone(), |crossing| {
                        let is_new = darkens == Darkens::PerFace || found[first..].iter().all(|it| it.caster != caster);
                        if is_new && !is_done(found) {
                            found.push(Shadow { light: slot, caster, point: ray.at(crossing.t), visibility: 0.0 });
                        }
                        if darkens == Darkens::PerFace { CONTINUE } else { STOP }
                    });
                }
                if is_done(found) { STOP } else { CONTINUE }
            });
        }
    }

    /// The point, raised onto the curved surface that its triangle stands for (Hanika's method). From the flat
    /// triangle itself, a mesh would shadow itself in steps along the edge of its lit side.
    fn point_on_curved_surface(&self, hit: &Hit, toward_light: Vec3) -> Vec3 {
        let instance = self.instance(hit);
        let rise = |corner: usize| {
            let normal = self.true_vertex_normal(hit, corner);
            let height = (instance.point(hit.triangle, Vec3::AXES[corner]) - hit.point).dot(normal).max(0.0);
            normal * height * hit.weights[corner]
        };
        let curve: Vec3 = if self.shading(hit) == Shading::Flat { Vec3::ZERO } else { (0..3).map(rise).sum() };
        let outward = hit.face_normal * hit.face_normal.dot(self.true_vertex_normal(hit, 0)).signum();
        hit.point + curve + (outward + toward_light) * 4.0 * instance.margin_at(hit.point)
    }
}

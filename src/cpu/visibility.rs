//! What a ray from the camera meets first.

use std::{ops::Range, sync::OnceLock};

use bevy::math::{Affine3A, Mat3A, Vec2, Vec3, Vec4};

use super::Tracer;
use crate::geometry::bvh::{Bvh, CONTINUE};
use crate::geometry::intersection::Intersection;
use crate::geometry::solid::Solid;
use crate::optics::shadow::{plane_in_world, rounding_margin};
use crate::optics::{Bounds, Faces, Ray, lighting::Shading};
use crate::scene::{Body, Geometry, Origin, Part, ResolvedScene, View};

/// How far rounding can put a hit from its surface, as a share of the shape's largest coordinate. An exact shape's
/// hit takes few operations, and a triangle's takes more.
const SOLID_ERROR: f32 = 2.0 * f32::EPSILON;
const TRIANGLE_ERROR: f32 = 8.0 * f32::EPSILON;

/// A part, placed in the world.
pub struct Instance<'a> {
    pub body: &'a Body,
    pub part: &'a Part,
    pub world_from_mesh: Affine3A,
    mesh_from_world: Affine3A,
    /// The inverse transpose.
    pub normal_from_mesh: Mat3A,
    /// That of its first triangle.
    pub plane: Vec4,
    /// What is closer to that plane than this counts as on it.
    margin: f32,
    /// How far its own size can put a hit from its surface, through rounding.
    size_error: f32,
    bounds: Bounds,
}

impl Instance<'_> {
    pub fn solid(&self) -> Option<&Solid> {
        if let Geometry::Exact(solid, _) = &self.part.geometry { Some(solid) } else { None }
    }

    /// For planar shadows, as the GPU has it.
    pub fn planar_margin_at(&self, point: Vec3) -> f32 {
        if self.part.is_endless() { rounding_margin(self.plane, point.abs() + 1.0) } else { self.margin }
    }

    /// What is closer to a point of its surface than this counts as on it. It is kept small for a giant floor, or
    /// rays would start above the small things that lie there.
    pub fn margin_at(&self, point: Vec3) -> f32 {
        self.planar_margin_at(point).min(rounding_margin(Vec4::ZERO, point) + self.size_error)
    }

    /// Whether a point lies in it, if it is an endless plane.
    fn is_edge_on_from(&self, point: Vec3) -> bool {
        self.part.is_endless() && self.plane.dot(point.extend(1.0)).abs() <= self.margin_at(point)
    }

    #[inline]
    pub fn ray_in_mesh_space(&self, ray: Ray) -> Ray {
        let to_mesh = &self.mesh_from_world;
        Ray { origin: to_mesh.transform_point3(ray.origin), direction: to_mesh.transform_vector3(ray.direction) }
    }

    pub fn interpolate<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(
        &self,
        attribute: &[T],
        triangle: usize,
        weights: Vec3,
    ) -> T {
        let [a, b, c] = self.part.mesh.indices[triangle];
        attribute[a as usize] * weights.x + attribute[b as usize] * weights.y + attribute[c as usize] * weights.z
    }

    pub fn point(&self, triangle: usize, weights: Vec3) -> Vec3 {
        let local = if self.solid().is_some() {
            weights
        } else {
            self.interpolate(&self.part.mesh.positions, triangle, weights)
        };
        self.world_from_mesh.transform_point3(local)
    }

    #[inline]
    pub fn local_face_normal(&self, triangle: usize, weights: Vec3) -> Vec3 {
        self.solid().map_or_else(|| self.part.mesh.face_normal(triangle), |solid| solid.normal(triangle, weights))
    }

    pub fn uv(&self, triangle: usize, weights: Vec3) -> Vec2 {
        self.part.material.image_from_uv.transform_point2(self.mesh_uv(triangle, weights))
    }

    pub fn mesh_uv(&self, triangle: usize, weights: Vec3) -> Vec2 {
        match self.part.geometry {
            Geometry::Exact(solid, mapping) => solid.uv(triangle, weights, mapping),
            _ => self.interpolate(&self.part.mesh.uvs, triangle, weights),
        }
    }

    /// How far a step in a hit's weights goes in the image, the short way round any seam. `own` is the hit's own uv.
    pub fn uv_step(&self, hit: &Hit, own: Vec2, step: Vec3) -> Vec2 {
        let step = self.mesh_uv(hit.triangle, hit.weights + step) - own;
        let has_seam = self.solid().is_some() && !self.part.is_endless();
        self.part.material.image_from_uv.transform_vector2(if has_seam { step - step.round() } else { step })
    }

    /// Its crossings within `range`, but for those through a texture's holes.
    pub fn intersect(&self, ray: Ray, range: Range<f32>, mut visit: impl FnMut(Intersection) -> f32) -> f32 {
        let material = &self.part.material;
        let holes = material.texture.as_ref().filter(|_| material.has_holes());
        let mut visit = |crossing: Intersection| {
            let alpha =
                holes.map(|holes| holes.sample(self.uv(crossing.triangle, crossing.weights), [Vec2::ZERO; 2]).w);
            if alpha.is_some_and(|alpha| alpha < material.alpha_cutoff) { CONTINUE } else { visit(crossing) }
        };
        let Some(solid) = self.solid() else {
            return self.part.mesh.intersect(self.ray_in_mesh_space(ray), range, visit);
        };
        let nearer = |end: f32, crossing: Intersection| {
            if (range.start..end).contains(&crossing.t) { end.min(visit(crossing)) } else { end }
        };
        solid.intersect(self.ray_in_mesh_space(ray)).map_or(range.end, |ends| ends.into_iter().fold(range.end, nearer))
    }
}

pub struct Instances<'a> {
    /// In drawing order.
    pub all: Vec<Instance<'a>>,
    /// Built by the first ray, since shading what has been seen before casts none.
    seen: OnceLock<InstanceTree>,
    casters: OnceLock<InstanceTree>,
}

struct InstanceTree {
    bvh: Bvh,
    bounded: Vec<usize>,
    endless: Vec<usize>,
}

impl<'a> Instances<'a> {
    pub fn new(resolved: &'a ResolvedScene, spin: f32) -> Self {
        let mut all = Vec::new();
        for body in &resolved.bodies {
            let world_from_mesh = body.world_from_mesh(spin);
            let mesh_from_world = world_from_mesh.as_daffine3().inverse().as_affine3a();
            for part in &body.parts {
                let bounds =
                    Bounds::around(part.mesh.bounds.corners().map(|corner| world_from_mesh.transform_point3(corner)));
                let plane = plane_in_world(world_from_mesh, part.mesh.corners(0)[0], part.mesh.face_normal(0));
                let reach = bounds.min.abs().max(bounds.max.abs());
                let margin = rounding_margin(plane, reach);
                let size_error = match part.geometry {
                    _ if part.is_endless() => f32::INFINITY,
                    Geometry::Exact(..) => SOLID_ERROR * reach.max_element(),
                    _ => TRIANGLE_ERROR * reach.max_element(),
                };
                let normal_from_mesh = mesh_from_world.matrix3.transpose();
                if world_from_mesh.is_finite() && mesh_from_world.is_finite() && bounds.size().length().is_finite() {
                    all.push(Instance {
                        body,
                        part,
                        world_from_mesh,
                        mesh_from_world,
                        normal_from_mesh,
                        plane,
                        margin,
                        size_error,
                        bounds,
                    });
                }
            }
        }
        Self { all, seen: OnceLock::new(), casters: OnceLock::new() }
    }

    #[inline]
    pub fn hit(&self, instance: usize, triangle: usize, weights: Vec3) -> Hit {
        let met = &self.all[instance];
        let face = met.normal_from_mesh.mul_vec3a(met.local_face_normal(triangle, weights).into()).normalize_or_zero();
        Hit { instance, triangle, weights, point: met.point(triangle, weights), face_normal: face.into() }
    }

    /// Visits the instances that a ray may meet, as [`Bvh::traverse`] does.
    #[inline]
    pub fn traverse(&self, only_casters: bool, ray: Ray, mut end: f32, mut visit: impl FnMut(usize, f32) -> f32) {
        let tree = if only_casters { &self.casters } else { &self.seen }.get_or_init(|| {
            let wanted = (0..self.all.len()).filter(|&index| !only_casters || self.all[index].body.casts_shadow);
            let (endless, bounded): (_, Vec<usize>) = wanted.partition(|&index| self.all[index].part.is_endless());
            InstanceTree { bvh: Bvh::new(bounded.iter().map(|&index| self.all[index].bounds)), bounded, endless }
        });
        for &index in &tree.endless {
            end = end.min(visit(index, end));
        }
        tree.bvh.traverse(ray, end, |item, end| visit(tree.bounded[item], end));
    }
}

/// A point on a surface. On an exact shape, `triangle` is its face and `weights` are the point in its own space.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub instance: usize,
    pub triangle: usize,
    pub weights: Vec3,
    pub point: Vec3,
    /// The true normal of its face, whatever the mistakes.
    pub face_normal: Vec3,
}

impl<'a> Tracer<'a> {
    pub(super) fn instance(&self, hit: &Hit) -> &Instance<'a> {
        &self.instances.all[hit.instance]
    }

    pub fn origin(&self, hit: &Hit) -> Origin {
        self.instance(hit).body.origin
    }

    /// What is seen at a position in the view.
    pub fn hit(&self, position: Vec2) -> Option<Hit> {
        let (mut ray, depths) = (self.lens.ray(position), self.lens.camera.depths());
        // An orthographic camera may see behind itself, where a ray does not go.
        let behind = depths.start.min(0.0);
        ray.origin = ray.at(behind);
        // A surface in which the camera lies is not in front of it.
        let nearest = rounding_margin(Vec4::ZERO, ray.origin).max(f32::MIN_POSITIVE);
        self.closest_hit(ray, (depths.start - behind).max(nearest)..depths.end - behind)
    }

    pub(super) fn closest_hit(&self, ray: Ray, range: Range<f32>) -> Option<Hit> {
        /// Depths that differ by less than this share are a tie, which the earlier object wins, as under `GL_LESS`.
        const TIE: f32 = 1e-6;
        let depth_test = self.resolved.scene.render.depth_test;
        let mut best: Option<(usize, Intersection)> = None;
        self.instances.traverse(false, ray, range.end, |index, end| {
            let instance = &self.instances.all[index];
            if instance.is_edge_on_from(ray.origin) {
                return end;
            }
            let faces = instance.part.faces;
            let front_only = faces == Faces::Front || (faces == Faces::Closed && !depth_test);
            instance.intersect(ray, range.start..end, |crossing| {
                let wins = best.is_none_or(|(best_index, best)| {
                    let earlier = (index, crossing.triangle) < (best_index, best.triangle);
                    if depth_test { earlier || crossing.t < best.t * (1.0 - TIE) } else { !earlier }
                });
                if !wins || (front_only && !crossing.is_front) {
                    return CONTINUE;
                }
                best = Some((index, crossing));
                if depth_test { crossing.t * (1.0 + TIE) } else { CONTINUE }
            })
        });
        best.map(|(instance, Intersection { triangle, weights, .. })| self.instances.hit(instance, triangle, weights))
    }

    /// Whether two hits in one pixel lie on the same smooth stretch of a surface.
    pub(super) fn are_on_same_smooth_surface(&self, one: &Hit, other: &Hit) -> bool {
        let (scene, instance) = (&self.resolved.scene, self.instance(one));
        if one.instance != other.instance || instance.solid().is_some() {
            return false;
        }
        let normal = |hit: &Hit| instance.interpolate(&instance.part.mesh.normals, hit.triangle, hit.weights);
        let uv = |hit: &Hit| instance.interpolate(&instance.part.mesh.uvs, hit.triangle, hit.weights);
        one.triangle == other.triangle
            || (self.shading(one) != Shading::Flat
                && scene.render.view != View::Wireframe
                && normal(one).dot(normal(other)) > 0.9
                && uv(one).distance(uv(other)) < 0.1
                && one.point.distance(other.point) < 8.0 * self.lens.pixel_size_at(one.point))
    }
}

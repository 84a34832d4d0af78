//! The scene's meshes and solids, placed in the world, and the top-level BVH that finds those near a ray.

use std::collections::HashMap;
use std::ops::{Add, Mul, Range};
use std::sync::OnceLock;

use bevy::math::{Affine3A, Mat3A, Vec2, Vec3, Vec4};

use crate::geometry::bvh::{Bvh, CONTINUE};
use crate::geometry::intersection::Intersection;
use crate::geometry::solid::Solid;
use crate::optics::shadow::{plane_in_world, rounding_margin};
use crate::optics::{Bounds, Ray};
use crate::scene::{Body, Geometry, Item, Object, Origin, Part, ResolvedScene};

/// How far rounding can put a hit from an exact solid's surface, as a share of the solid's largest coordinate.
const SOLID_ERROR: f32 = 2.0 * f32::EPSILON;
/// The same for a triangle. It is larger, because that intersection takes more operations.
const TRIANGLE_ERROR: f32 = 8.0 * f32::EPSILON;

/// A point on the surface of an instance.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// An index into [`Instances::all`].
    pub instance: usize,
    /// The index of the triangle. On an exact solid, it is the number of the face.
    pub triangle: usize,
    /// The barycentric coordinates in the triangle. On an exact solid, it is the point in the solid's own space.
    pub weights: Vec3,
    /// The point in world space.
    pub point: Vec3,
    /// The geometric normal in world space. No mistake changes it.
    pub face_normal: Vec3,
}

/// One part of a body, placed in the world.
///
/// Its methods name a point of its surface by a `triangle` and `weights`, which mean what they do in a [`Hit`].
pub struct Instance<'a> {
    pub body: &'a Body,
    pub part: &'a Part,
    pub world_from_mesh: Affine3A,
    pub mesh_from_world: Affine3A,
    /// The normal matrix: the inverse transpose of `world_from_mesh`.
    pub normal_from_mesh: Mat3A,
    /// The plane of its first triangle. Planar shadows fall on this plane.
    pub plane: Vec4,
    /// A point that is closer to `plane` than this, in scene units, counts as on it.
    plane_margin: f32,
    /// How far rounding can put a hit from the surface because of the instance's size, in scene units.
    size_error: f32,
    /// Its bounding box in world space.
    bounds: Bounds,
}

impl<'a> Instance<'a> {
    /// Returns None if a transform or the size is not finite, as when the body has been scaled to nothing.
    fn new(body: &'a Body, part: &'a Part, world_from_mesh: Affine3A, mesh_from_world: Affine3A) -> Option<Self> {
        let bounds = Bounds::around(part.mesh.bounds.corners().map(|corner| world_from_mesh.transform_point3(corner)));
        if !world_from_mesh.is_finite() || !mesh_from_world.is_finite() || !bounds.size().length().is_finite() {
            return None;
        }

        let plane = plane_in_world(world_from_mesh, part.mesh.corners(0)[0], part.mesh.face_normal(0));
        let largest_coordinates = bounds.min.abs().max(bounds.max.abs());
        let size_error = match part.geometry {
            Geometry::Exact(Solid::Plane { .. }, _) => f32::INFINITY,
            Geometry::Exact(..) => SOLID_ERROR * largest_coordinates.max_element(),
            Geometry::Curved | Geometry::Triangles | Geometry::Facets => {
                TRIANGLE_ERROR * largest_coordinates.max_element()
            }
        };
        Some(Self {
            body,
            part,
            world_from_mesh,
            mesh_from_world,
            normal_from_mesh: mesh_from_world.matrix3.transpose(),
            plane,
            plane_margin: rounding_margin(plane, largest_coordinates),
            size_error,
            bounds,
        })
    }

    /// Its exact solid, if rays intersect that in place of its mesh.
    pub fn solid(&self) -> Option<&Solid> {
        match &self.part.geometry {
            Geometry::Exact(solid, _) => Some(solid),
            Geometry::Curved | Geometry::Triangles | Geometry::Facets => None,
        }
    }

    /// The distance from its plane within which a caster gives no planar shadow. The GPU uses the same margin.
    pub fn planar_margin_at(&self, point: Vec3) -> f32 {
        if self.part.is_infinite_plane() { rounding_margin(self.plane, point.abs() + 1.0) } else { self.plane_margin }
    }

    /// The distance from a point of its surface within which another point counts as on the surface too.
    ///
    /// It is kept small on a very large floor, or rays would start above the small things that lie there.
    #[inline]
    pub fn margin_at(&self, point: Vec3) -> f32 {
        self.planar_margin_at(point).min(rounding_margin(Vec4::ZERO, point) + self.size_error)
    }

    /// Whether it is an infinite plane that the point lies in.
    pub fn is_edge_on_from(&self, point: Vec3) -> bool {
        self.part.is_infinite_plane() && self.plane.dot(point.extend(1.0)).abs() <= self.margin_at(point)
    }

    /// The direction is not normalised again, so the parameter t means the same in both spaces.
    #[inline(always)]
    pub fn ray_in_mesh_space(&self, ray: Ray) -> Ray {
        Ray {
            origin: self.mesh_from_world.transform_point3(ray.origin),
            direction: self.mesh_from_world.transform_vector3(ray.direction),
        }
    }

    /// Barycentric interpolation of an attribute that has one value for each vertex of the mesh.
    pub fn interpolate<T>(&self, attribute: &[T], triangle: usize, weights: Vec3) -> T
    where
        T: Copy + Mul<f32, Output = T> + Add<Output = T>,
    {
        let [a, b, c] = self.part.mesh.indices[triangle];
        attribute[a as usize] * weights.x + attribute[b as usize] * weights.y + attribute[c as usize] * weights.z
    }

    /// A point of its surface, in the mesh's own space.
    pub fn local_point(&self, triangle: usize, weights: Vec3) -> Vec3 {
        match self.solid() {
            Some(_) => weights,
            None => self.interpolate(&self.part.mesh.positions, triangle, weights),
        }
    }

    /// A point of its surface, in world space.
    pub fn point(&self, triangle: usize, weights: Vec3) -> Vec3 {
        self.world_from_mesh.transform_point3(self.local_point(triangle, weights))
    }

    /// Whether a ray leaves an exact sphere at this intersection.
    pub fn is_far_root(&self, intersection: &Intersection) -> bool {
        !intersection.is_front && matches!(self.solid(), Some(Solid::Sphere { .. }))
    }

    /// The geometric normal at a point, in the mesh's own space.
    #[inline(always)]
    pub fn local_face_normal(&self, triangle: usize, weights: Vec3) -> Vec3 {
        match self.solid() {
            Some(solid) => solid.normal(triangle, weights),
            None => self.part.mesh.face_normal(triangle),
        }
    }

    /// The texture coordinates at a point, after the material has repeated and shifted them.
    pub fn uv(&self, triangle: usize, weights: Vec3) -> Vec2 {
        self.part.material.image_from_uv.transform_point2(self.mesh_uv(triangle, weights))
    }

    /// The texture coordinates at a point, as the mesh or the solid has them.
    pub fn mesh_uv(&self, triangle: usize, weights: Vec3) -> Vec2 {
        match self.part.geometry {
            Geometry::Exact(solid, mapping) => solid.uv(triangle, weights, mapping),
            Geometry::Curved | Geometry::Triangles | Geometry::Facets => {
                self.interpolate(&self.part.mesh.uvs, triangle, weights)
            }
        }
    }

    /// How far [`Self::uv`] moves when a hit's weights move by `weight_step`. `hit_uv` is [`Self::mesh_uv`] at the hit.
    ///
    /// At the seam of a solid, u jumps between 1 and 0. The step goes the short way round.
    pub fn uv_step(&self, hit: &Hit, hit_uv: Vec2, weight_step: Vec3) -> Vec2 {
        let mut step = self.mesh_uv(hit.triangle, hit.weights + weight_step) - hit_uv;
        let has_seam = self.solid().is_some() && !self.part.is_infinite_plane();
        if has_seam {
            step -= step.round();
        }
        self.part.material.image_from_uv.transform_vector2(step)
    }

    /// Calls `visit` for each intersection whose t is in `range`, unless the alpha test cuts a hole there. The result
    /// of `visit`, and of this function, is a new end for the range, as in [`Bvh::traverse`].
    #[inline(always)]
    pub fn intersect(&self, ray: Ray, range: Range<f32>, mut visit: impl FnMut(Intersection) -> f32) -> f32 {
        let ray = self.ray_in_mesh_space(ray);
        let Some(solid) = self.solid() else {
            let visit_unless_hole = |found: Intersection| if self.is_hole(&found) { CONTINUE } else { visit(found) };
            return self.part.mesh.intersect(ray, range, visit_unless_hole);
        };
        let Some([entry, exit]) = solid.intersect(ray) else { return range.end };
        // This is not a loop, so that the compiler can leave out the point of an intersection that is not in the range.
        let mut t_max = range.end;
        if (range.start..t_max).contains(&entry.t) && !self.is_hole(&entry) {
            t_max = t_max.min(visit(entry));
        }
        if (range.start..t_max).contains(&exit.t) && !self.is_hole(&exit) {
            t_max = t_max.min(visit(exit));
        }
        t_max
    }

    /// Whether the alpha test cuts a hole at an intersection.
    #[inline(always)]
    fn is_hole(&self, intersection: &Intersection) -> bool {
        let material = &self.part.material;
        let Some(texture) = material.texture.as_ref().filter(|_| material.has_holes()) else { return false };
        texture.sample(self.uv(intersection.triangle, intersection.weights), [Vec2::ZERO; 2]).w < material.alpha_cutoff
    }
}

/// Which instances a ray can hit.
#[derive(Clone, Copy)]
pub enum InstanceSet {
    All,
    ShadowCasters,
}

/// All the instances of a scene.
pub struct Instances<'a> {
    /// They are in the order in which the GPU draws them.
    pub all: Vec<Instance<'a>>,
    /// Each tree is built by the first ray that needs it, because shading kept hits casts no rays.
    tree_of_all: OnceLock<InstanceTree>,
    tree_of_casters: OnceLock<InstanceTree>,
}

/// A top-level BVH over some of the instances. Both lists hold indices into [`Instances::all`].
struct InstanceTree {
    bvh: Bvh,
    /// The instance for each item of the BVH.
    bounded: Vec<usize>,
    /// The infinite planes, which have no bounding box, and so are tested by every ray.
    unbounded: Vec<usize>,
}

impl InstanceTree {
    fn new(instances: &[Instance], set: InstanceSet) -> Self {
        let members = (0..instances.len()).filter(|&index| match set {
            InstanceSet::All => true,
            InstanceSet::ShadowCasters => instances[index].body.casts_shadow,
        });
        let (unbounded, bounded): (Vec<usize>, Vec<usize>) =
            members.partition(|&index| instances[index].part.is_infinite_plane());
        let bvh = Bvh::new(bounded.iter().map(|&index| instances[index].bounds));
        Self { bvh, bounded, unbounded }
    }
}

impl<'a> Instances<'a> {
    /// Places each part of each body. `spin` is the angle of the spinning bodies, in degrees.
    ///
    /// A program with a mistake in its rotations turns by `wrong_angle` of each angle.
    pub fn new(resolved: &'a ResolvedScene, spin: f32, wrong_angle: Option<fn(f32) -> f32>) -> Self {
        let mut displacements: HashMap<Origin, Affine3A> = HashMap::new();
        if let Some(change) = wrong_angle {
            let displacement =
                |object: &Object| (Origin::Object(object.id()), object.displacement_by_wrong_angles(change));
            displacements.extend(resolved.scene.objects.iter().map(displacement));
        }

        let mut all = Vec::with_capacity(resolved.bodies.len());
        for body in resolved.bodies.iter() {
            let mut world_from_mesh = body.world_from_mesh(spin);
            if let Some(displacement) = displacements.get(&body.origin) {
                world_from_mesh = *displacement * world_from_mesh;
            }
            let mesh_from_world = world_from_mesh.as_daffine3().inverse().as_affine3a();
            for part in &body.parts {
                all.extend(Instance::new(body, part, world_from_mesh, mesh_from_world));
            }
        }
        Self { all, tree_of_all: OnceLock::new(), tree_of_casters: OnceLock::new() }
    }

    /// Completes a [`Hit`] with its point and normal in world space.
    #[inline(always)]
    pub fn hit(&self, index: usize, triangle: usize, weights: Vec3) -> Hit {
        let instance = &self.all[index];
        let local_normal = instance.local_face_normal(triangle, weights);
        let face_normal = instance.normal_from_mesh.mul_vec3a(local_normal.into()).normalize_or_zero().into();
        Hit { instance: index, triangle, weights, point: instance.point(triangle, weights), face_normal }
    }

    /// Calls `visit` with the index of each instance of the set that the ray may hit, as [`Bvh::traverse`] does.
    #[inline(always)]
    pub fn traverse(&self, set: InstanceSet, ray: Ray, mut t_max: f32, mut visit: impl FnMut(usize, f32) -> f32) {
        let tree = match set {
            InstanceSet::All => &self.tree_of_all,
            InstanceSet::ShadowCasters => &self.tree_of_casters,
        };
        let tree = tree.get_or_init(|| InstanceTree::new(&self.all, set));
        for &index in &tree.unbounded {
            let plane = self.all[index].plane;
            let signed_height = plane.dot(ray.origin.extend(1.0));
            let rate_of_climb = plane.dot(ray.direction.extend(0.0));
            let moves_away = signed_height * rate_of_climb > 0.0;
            if !moves_away {
                t_max = t_max.min(visit(index, t_max));
            }
        }
        tree.bvh.traverse(
            ray,
            t_max,
            #[inline(always)]
            |item, t_max| visit(tree.bounded[item], t_max),
        );
    }
}

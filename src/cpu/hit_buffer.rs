//! The result of the first stage: the trees of path vertices that camera rays lead to, and the shadows on them.

use std::collections::BinaryHeap;
use std::ops::{Index, IndexMut, Range};

use bevy::math::{Vec2, Vec3};

use super::bounces::PendingRay;
use super::instances::Hit;
use crate::optics::{Lens, Ray};

/// A caster that lies between a point and a light.
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    /// An index into the lights that are on.
    pub light: usize,
    /// The index of the caster's instance.
    pub caster: usize,
    /// Where the ray to the light hits the caster.
    pub point: Vec3,
    /// The share of the light that still arrives. It is 0, except at the filtered edge of a mapped shadow.
    pub visibility: f32,
}

/// A point at which a ray hits a surface, with the rays that leave it.
pub struct PathVertex {
    pub hit: Hit,
    /// The ray that arrives here.
    pub ray: Ray,
    /// For a camera ray, its position in the view. It is None for a reflected or refracted ray.
    pub view_position: Option<Vec2>,
    /// Whether the ray arrives from inside glass. Such a vertex only bends the ray, and is not shaded.
    pub is_exit: bool,
    /// The share of the light that is reflected here, if the material has Fresnel weights.
    pub reflectance: Option<f32>,
    /// The reflected and the refracted ray, in the order of [`BounceKind`].
    pub bounces: [Option<Bounce>; 2],
    /// Whether more rays follow from it than the limit allows. This is set only on the vertex of a camera ray.
    pub has_rays_left_out: bool,
    /// Its part of [`HitBuffer::all_shadows`].
    pub(super) shadows: Range<usize>,
}

impl PathVertex {
    /// A vertex that has no shadows or bounces yet.
    #[inline(always)]
    pub fn new(hit: Hit, ray: Ray) -> Self {
        Self {
            hit,
            ray,
            view_position: None,
            is_exit: false,
            reflectance: None,
            bounces: [None; 2],
            has_rays_left_out: false,
            shadows: 0..0,
        }
    }

    /// The first vertex of a path: the hit of the camera ray through a position in the view.
    #[inline(always)]
    pub fn from_camera(hit: Hit, view_position: Vec2, lens: &Lens) -> Self {
        Self { view_position: Some(view_position), ..Self::new(hit, lens.ray(view_position)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BounceKind {
    Reflected,
    Refracted,
}

/// A ray that leaves a path vertex.
#[derive(Clone, Copy)]
pub struct Bounce {
    pub kind: BounceKind,
    pub direction: Vec3,
    /// The index of the vertex that the ray leads to. It is None if the ray hits nothing.
    pub vertex: Option<usize>,
}

/// The path vertices of any number of camera rays. A vertex is named by its index in the buffer.
#[derive(Default)]
pub struct HitBuffer {
    vertices: Vec<PathVertex>,
    /// The shadows on all the vertices.
    pub(super) all_shadows: Vec<Shadow>,
    /// The bounces that are still to be cast. It is empty between camera rays, and is kept here to reuse its memory.
    pub(super) pending_rays: BinaryHeap<PendingRay>,
    /// Whether shadow rays are left out where the shadow could not change the colour.
    pub(super) skips_hidden_shadows: bool,
}

impl HitBuffer {
    /// A buffer whose hits are shaded only once, by the tracer that found them. Filling it takes fewer shadow rays.
    pub fn for_one_use() -> Self {
        Self { skips_hidden_shadows: true, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.vertices.clear();
        self.all_shadows.clear();
    }

    /// Adds a vertex, and returns its index.
    #[inline(always)]
    pub fn push(&mut self, vertex: PathVertex) -> usize {
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    /// Counts a vertex and all the vertices that its bounces lead to.
    pub fn vertex_count_from(&self, vertex: usize) -> usize {
        let next_vertices = self[vertex].bounces.iter().flatten().filter_map(|bounce| bounce.vertex);
        1 + next_vertices.map(|next| self.vertex_count_from(next)).sum::<usize>()
    }

    /// The shadows that fall on a vertex, in the order of their lights.
    pub fn shadows(&self, vertex: usize) -> &[Shadow] {
        &self.all_shadows[self[vertex].shadows.clone()]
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

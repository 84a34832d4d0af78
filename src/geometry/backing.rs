//! Finds faces that lie back to back, which is how some exporters write a surface with two sides. Each of them must
//! show only its front, or the two would z-fight.

use std::hash::BuildHasher;

use bevy::math::Vec3;
use bevy::platform::{collections::HashMap, hash::FixedHasher};

use super::triangles::{PositionKey, Sides, Triangles, position_key};

/// Two faces are back to back if the cosine between their normals is below this, which is within 6° of opposite.
const OPPOSITE_COSINE: f32 = -0.995;
/// A normal leans toward an axis if its part along that axis is more than this share of its largest part.
const LEANING_SHARE: f32 = 0.8;
/// The size of the hash table of the quick test. With several buckets for each vertex, few positions share one.
const BUCKETS_PER_VERTEX: usize = 4;

/// One triangle among those of several meshes.
#[derive(Clone, Copy)]
struct TriangleId {
    mesh: usize,
    triangle: usize,
}

/// An edge with a direction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    from: PositionKey,
    to: PositionKey,
}

/// For each mesh, says which of its triangles have another triangle at their back.
///
/// The two sides may cut a polygon into different triangles. So a pair is recognised by an edge that the two run along
/// in opposite directions, and by their opposite normals.
pub fn backed(meshes: &[&Triangles]) -> Vec<Vec<bool>> {
    let candidates = candidates(meshes);

    // Where two doubled sheets meet, two faces run along an edge in each direction. So two normals are kept for each
    // edge: those of its first face and its last.
    let mut normals_along: HashMap<Edge, [Vec3; 2]> = HashMap::default();
    for &TriangleId { mesh, triangle } in &candidates {
        let corners = meshes[mesh].corners(triangle);
        let normal = area_normal(corners).normalize_or_zero();
        for edge in edges(corners) {
            let [_, last] = normals_along.entry(edge).or_insert([normal; 2]);
            *last = normal;
        }
    }

    let mut is_backed: Vec<Vec<bool>> = meshes.iter().map(|mesh| vec![false; mesh.indices.len()]).collect();
    for TriangleId { mesh, triangle } in candidates {
        let corners = meshes[mesh].corners(triangle);
        let normal = area_normal(corners).normalize_or_zero();
        let reversed_edges = edges(corners).map(|edge| Edge { from: edge.to, to: edge.from });
        let mut neighbor_normals = reversed_edges.iter().filter_map(|edge| normals_along.get(edge)).flatten();
        is_backed[mesh][triangle] = neighbor_normals.any(|neighbor| neighbor.dot(normal) < OPPOSITE_COSINE);
    }
    is_backed
}

/// The triangles that may be backed: at each of their corners, some face leans the opposite way.
///
/// Most models have no backed faces, and this test shows that quickly. It uses a hash table that ignores collisions,
/// since those only add candidates.
fn candidates(meshes: &[&Triangles]) -> Vec<TriangleId> {
    let vertex_count: usize = meshes.iter().map(|mesh| mesh.positions.len()).sum();
    let bucket_count = BUCKETS_PER_VERTEX * vertex_count + 1;
    let bucket_of = |position: &Vec3| (FixedHasher.hash_one(position_key(*position)) % bucket_count as u64) as u32;
    let buckets: Vec<Vec<u32>> = meshes.iter().map(|mesh| mesh.positions.iter().map(bucket_of).collect()).collect();
    let corner_buckets = |TriangleId { mesh, triangle }| {
        meshes[mesh].indices[triangle].map(|vertex| buckets[mesh][vertex as usize] as usize)
    };

    let mut triangle_leanings = Vec::new();
    let mut bucket_leanings = vec![0u8; bucket_count];
    for id in all_triangles(meshes) {
        let leanings = leanings(area_normal(meshes[id.mesh].corners(id.triangle)));
        triangle_leanings.push(leanings);
        for bucket in corner_buckets(id) {
            bucket_leanings[bucket] |= leanings;
        }
    }

    let mut candidates = Vec::new();
    for (id, leanings) in all_triangles(meshes).zip(triangle_leanings) {
        let opposite_leanings = leanings << 3 | leanings >> 3;
        if corner_buckets(id).iter().all(|&bucket| bucket_leanings[bucket] & opposite_leanings != 0) {
            candidates.push(id);
        }
    }
    candidates
}

fn all_triangles(meshes: &[&Triangles]) -> impl Iterator<Item = TriangleId> {
    let triangles_of = |mesh: usize| (0..meshes[mesh].indices.len()).map(move |triangle| TriangleId { mesh, triangle });
    (0..meshes.len()).flat_map(triangles_of)
}

/// A triangle's normal, with a length of twice its area.
fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn edges(corners: [Vec3; 3]) -> [Edge; 3] {
    let [a, b, c] = corners.map(position_key);
    [Edge { from: a, to: b }, Edge { from: b, to: c }, Edge { from: c, to: a }]
}

/// The directions that a normal leans toward, as bits. From the lowest, they stand for +x, +y, +z, −x, −y and −z.
fn leanings(normal: Vec3) -> u8 {
    let threshold = Vec3::splat(LEANING_SHARE * normal.abs().max_element());
    let positive = normal.cmpgt(threshold).bitmask();
    let negative = (-normal).cmpgt(threshold).bitmask();
    (positive | negative << 3) as u8
}

impl Triangles {
    /// Takes out the triangles that are backed, as a mesh that shows only its front. Returns None if there are none, or
    /// if this mesh already shows only its front.
    pub fn take_backed(&mut self, is_backed: &[bool]) -> Option<Self> {
        if self.sides == Sides::Front || !is_backed.contains(&true) {
            return None;
        }
        let mut taken = Self { sides: Sides::Front, ..self.clone() };
        taken.keep_triangles(is_backed.iter().copied());
        self.keep_triangles(is_backed.iter().map(|is_backed| !is_backed));
        Some(taken)
    }
}

//! Faces that lie back to back, as exporters write a surface with two sides. Each must show only its front, or the
//! two fight over the pixels.

use std::hash::BuildHasher;

use bevy::math::Vec3;
use bevy::platform::{collections::HashMap, hash::FixedHasher};

use super::{Sides, Triangles, position_key};

/// A bit for each of the six ways that a normal leans well toward.
fn leanings(normal: Vec3) -> u8 {
    let least = Vec3::splat(0.8 * normal.abs().max_element());
    (normal.cmpgt(least).bitmask() | (-normal).cmpgt(least).bitmask() << 3) as u8
}

/// For each mesh, which of its triangles have another at their back. The two may cut a polygon differently, so they
/// are known by an edge that they share.
pub fn backed(meshes: &[&Triangles]) -> Vec<Vec<bool>> {
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    // Most models have none, which a table of how the faces at each place lean shows quickly.
    let mut table = vec![0u8; 4 * meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>() + 1];
    let slot = |point: &Vec3| (FixedHasher.hash_one(position_key(*point)) % table.len() as u64) as u32;
    let slots: Vec<Vec<u32>> = meshes.iter().map(|mesh| mesh.positions.iter().map(slot).collect()).collect();
    let triangles = || meshes.iter().enumerate().flat_map(|(mesh, it)| (0..it.indices.len()).map(move |at| (mesh, at)));
    let slots_of = |(mesh, at): (usize, usize)| meshes[mesh].indices[at].map(|it| slots[mesh][it as usize] as usize);
    let leaning: Vec<u8> = triangles().map(|(mesh, at)| leanings(normal(meshes[mesh].corners(at)))).collect();
    triangles()
        .zip(&leaning)
        .for_each(|(it, leaning)| slots_of(it).into_iter().for_each(|slot| table[slot] |= leaning));
    let may_be = |(it, leaning): &((usize, usize), &u8)| {
        slots_of(*it).iter().all(|slot| table[*slot] & (*leaning << 3 | *leaning >> 3) != 0)
    };
    let suspects: Vec<(usize, usize)> = triangles().zip(&leaning).filter(may_be).map(|(it, _)| it).collect();

    let edges = |corners: [Vec3; 3]| [0, 1, 2].map(|from| [corners[from], corners[(from + 1) % 3]].map(position_key));
    // Two sheets that are doubled put two faces on an edge in each direction.
    let mut along: HashMap<[[u32; 3]; 2], [Vec3; 2]> = HashMap::default();
    for corners in suspects.iter().map(|&(mesh, at)| meshes[mesh].corners(at)) {
        let normal = normal(corners).normalize_or_zero();
        edges(corners).into_iter().for_each(|edge| along.entry(edge).or_insert([normal; 2])[1] = normal);
    }
    let mut backed: Vec<Vec<bool>> = meshes.iter().map(|mesh| vec![false; mesh.indices.len()]).collect();
    for (mesh, at) in suspects {
        let (corners, own) = (meshes[mesh].corners(at), normal(meshes[mesh].corners(at)).normalize_or_zero());
        let others = edges(corners).into_iter().filter_map(|[from, to]| along.get(&[to, from]));
        backed[mesh][at] = others.flatten().any(|other| other.dot(own) < -0.995);
    }
    backed
}

impl Triangles {
    /// Takes out the triangles that are backed, as a mesh that shows only its front.
    pub fn take_backed(&mut self, backed: &[bool]) -> Option<Self> {
        (self.sides != Sides::Front && backed.contains(&true)).then(|| {
            let mut taken = Self { sides: Sides::Front, ..self.clone() };
            taken.keep_triangles(backed.iter().copied());
            self.keep_triangles(backed.iter().map(|backed| !backed));
            taken
        })
    }

    pub fn keep_triangles(&mut self, kept: impl Iterator<Item = bool> + Clone) {
        let (mut for_indices, mut for_smoothing) = (kept.clone(), kept);
        self.indices.retain(|_| for_indices.next() == Some(true));
        self.smoothing.retain(|_| for_smoothing.next() == Some(true));
    }
}

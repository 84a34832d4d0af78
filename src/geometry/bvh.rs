//! A bounding volume hierarchy (BVH), which finds the few items that a ray may hit without testing them all.

use bevy::math::{Vec3, Vec4};
use obvhs::bvh2::{Bvh2, node::Bvh2Node};
use obvhs::{BvhBuildParams, aabb::Aabb, ploc::PlocBuilder};
use smallvec::SmallVec;

use crate::optics::{Bounds, Ray};

/// A visitor returns this to end the traversal.
pub const STOP: f32 = f32::NEG_INFINITY;
/// A visitor returns this to go on with the ray as long as it was.
pub const CONTINUE: f32 = f32::INFINITY;

/// The limit on the reciprocal of a ray's direction. With an infinite one, the box test could compute 0 × ∞ = NaN.
const LARGEST_RECIPROCAL: f32 = 1e28;
/// The most children of a node. One instruction works on all four numbers, or *lanes*, of a `Vec4` (SIMD). So a ray is
/// tested against all the children's boxes at once.
const WIDTH: usize = 4;
/// Up to this many items, as with the objects of a scene, a better tree takes no noticeable time to build.
const MAX_ITEMS_FOR_CAREFUL_BUILD: usize = 2000;
/// A traversal allocates no memory while at most this many children wait. That is enough for millions of items.
const USUAL_STACK_SIZE: usize = 32;

/// A tree of bounding boxes, whose root is the first node. It knows its items only by their indices.
pub struct Bvh(Vec<Node>);

#[derive(Clone, Copy)]
struct Node {
    /// For each axis, the low and the high sides of the children's boxes, with a lane for each child.
    sides: [[Vec4; 2]; 3],
    children: [Child; WIDTH],
}

/// The index of a node, or that of an item with [`Child::ITEM_BIT`] set. An enum would take twice the memory.
#[derive(Clone, Copy)]
struct Child(u32);

impl Child {
    const ITEM_BIT: u32 = 1 << 31;
    const ROOT: Self = Self(0);

    fn item(self) -> Option<usize> {
        (self.0 & Self::ITEM_BIT != 0).then_some((self.0 & !Self::ITEM_BIT) as usize)
    }
}

impl Node {
    /// Its boxes are inside out, so no ray hits a child that is left like this.
    const EMPTY: Self = Self { sides: [[Vec4::INFINITY, Vec4::NEG_INFINITY]; 3], children: [Child::ROOT; WIDTH] };
}

/// A ray that is prepared for the slab test against four boxes at once. Each array has an element for each axis.
struct WideRay {
    origin: [Vec4; 3],
    reciprocal: [Vec4; 3],
    /// Whether the ray meets the high side of a box first.
    goes_backward: [bool; 3],
}

impl WideRay {
    #[inline(always)]
    fn new(ray: Ray) -> Self {
        let reciprocal = ray.direction.extend(1.0).recip();
        let reciprocal = reciprocal.clamp(Vec4::splat(-LARGEST_RECIPROCAL), Vec4::splat(LARGEST_RECIPROCAL)).truncate();
        let in_all_lanes = |vector: Vec3| [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)];
        Self {
            origin: in_all_lanes(ray.origin),
            reciprocal: in_all_lanes(reciprocal),
            goes_backward: [reciprocal.x < 0.0, reciprocal.y < 0.0, reciprocal.z < 0.0],
        }
    }

    /// Returns the t at which the ray enters each child's box, and a mask. Bit i of the mask is set if the ray hits box i
    /// before `t_max`.
    #[inline(always)]
    fn intersect(&self, node: &Node, t_max: f32) -> (Vec4, u32) {
        let mut entry = Vec4::ZERO;
        let mut exit = Vec4::splat(t_max);
        for axis in 0..3 {
            let t_at =
                |is_high: bool| (node.sides[axis][usize::from(is_high)] - self.origin[axis]) * self.reciprocal[axis];
            entry = entry.max(t_at(self.goes_backward[axis]));
            exit = exit.min(t_at(!self.goes_backward[axis]));
        }
        (entry, entry.cmple(exit).bitmask())
    }
}

impl Bvh {
    /// Builds the tree over the items' boxes.
    pub fn new(items: impl Iterator<Item = Bounds>) -> Self {
        let Some(binary) = binary_tree(items) else { return Self(Vec::new()) };

        let mut nodes = vec![Node::EMPTY];
        let mut unfilled = vec![(0, &binary.nodes[0])];
        while let Some((index, top)) = unfilled.pop() {
            for (lane, source) in largest_descendants(&binary, top).into_iter().enumerate() {
                nodes[index].children[lane] = if source.is_leaf() {
                    Child(binary.primitive_indices[source.first_index as usize] | Child::ITEM_BIT)
                } else {
                    unfilled.push((nodes.len(), source));
                    nodes.push(Node::EMPTY);
                    Child(nodes.len() as u32 - 1)
                };
                for (axis, [low, high]) in nodes[index].sides.iter_mut().enumerate() {
                    low[lane] = source.aabb().min[axis];
                    high[lane] = source.aabb().max[axis];
                }
            }
        }
        Self(nodes)
    }

    /// Calls `visit` for each item whose box the ray passes through between 0 and `t_max`. Of a node's children, the
    /// nearest is visited first.
    ///
    /// `visit` takes the item's index and the current `t_max`. It returns a smaller `t_max` to shorten the ray, or
    /// [`CONTINUE`], or [`STOP`]. This function returns the final `t_max`.
    #[inline(always)]
    pub fn traverse(&self, ray: Ray, mut t_max: f32, mut visit: impl FnMut(usize, f32) -> f32) -> f32 {
        // A ray that is not finite would seem to hit the children that do not exist.
        if self.0.is_empty() || !(ray.origin + ray.direction).element_sum().is_finite() {
            return t_max;
        }
        let ray = WideRay::new(ray);
        // The children that are still to be visited, each with the t at which the ray enters its box.
        let mut waiting: SmallVec<[(f32, Child); USUAL_STACK_SIZE]> = SmallVec::new();
        let mut current = Child::ROOT;
        loop {
            if let Some(item) = current.item() {
                t_max = t_max.min(visit(item, t_max));
            } else {
                let node = &self.0[current.0 as usize];
                let (entries, mut hit_lanes) = ray.intersect(node, t_max);
                // This takes the lowest bit that is set out of the mask, and returns that lane's entry and child.
                let mut next_hit = || {
                    let lane = hit_lanes.trailing_zeros() as usize;
                    hit_lanes &= hit_lanes.wrapping_sub(1);
                    (lane < WIDTH).then(|| (entries.as_ref()[lane], node.children[lane]))
                };
                if let Some((mut nearest_entry, mut nearest)) = next_hit() {
                    while let Some((entry, child)) = next_hit() {
                        if entry < nearest_entry {
                            waiting.push((nearest_entry, nearest));
                            nearest_entry = entry;
                            nearest = child;
                        } else {
                            waiting.push((entry, child));
                        }
                    }
                    current = nearest;
                    continue;
                }
            }
            current = loop {
                match waiting.pop() {
                    Some((entry, child)) if entry < t_max => break child,
                    Some(_) => {}
                    None => return t_max,
                }
            };
        }
    }
}

/// Builds a tree with two children in each node and one item in each leaf, by parallel locally-ordered clustering
/// (PLOC). Returns `None` if there are no items.
fn binary_tree(items: impl Iterator<Item = Bounds>) -> Option<Bvh2> {
    let boxes: Vec<Aabb> = items
        .map(Bounds::padded)
        .map(|bounds| Aabb::new(bounds.min.to_array().into(), bounds.max.to_array().into()))
        .collect();
    if boxes.is_empty() {
        return None;
    }

    // The crate's `build_bvh2` does the same, but it also reads a clock that a browser does not have.
    let is_small = boxes.len() <= MAX_ITEMS_FOR_CAREFUL_BUILD;
    let params = if is_small { BvhBuildParams::medium_build() } else { BvhBuildParams::fastest_build() };
    let indices = (0..boxes.len() as u32).collect();
    Some(PlocBuilder::with_capacity(boxes.len()).build(
        params.ploc_search_distance,
        &boxes,
        indices,
        params.sort_precision,
        params.search_depth_threshold,
    ))
}

/// Returns up to [`WIDTH`] nodes that together hold all that `top` holds. The largest box is split first, since rays
/// hit it most often.
fn largest_descendants<'a>(tree: &'a Bvh2, top: &'a Bvh2Node) -> SmallVec<[&'a Bvh2Node; WIDTH]> {
    let mut chosen: SmallVec<[&Bvh2Node; WIDTH]> = SmallVec::from_elem(top, 1);
    while chosen.len() < WIDTH {
        let area = |index: &usize| chosen[*index].aabb().half_area();
        let splittable = (0..chosen.len()).filter(|index| !chosen[*index].is_leaf());
        let Some(largest) = splittable.max_by(|one, other| area(one).total_cmp(&area(other))) else { break };
        let first_child = chosen[largest].first_index as usize;
        chosen[largest] = &tree.nodes[first_child];
        chosen.push(&tree.nodes[first_child + 1]);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, vector};

    fn visited(boxes: &[Bounds], ray: Ray, t_max: f32) -> Vec<usize> {
        let mut items = Vec::new();
        Bvh::new(boxes.iter().copied()).traverse(ray, t_max, |item, _| {
            items.push(item);
            CONTINUE
        });
        items.sort();
        items
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_ray_visits_each_box_on_its_way_once_and_no_distant_one(
            centers in prop::collection::vec(vector(-4.0, 4.0), 0..200),
            origin in vector(-5.0, 5.0),
            direction in vector(-1.0, 1.0),
            flat_axis in 0..6usize,
        ) {
            let direction = direction * (Vec3::ONE - Vec3::AXES.get(flat_axis).copied().unwrap_or_default());
            let ray = Ray { origin, direction };
            let boxes: Vec<_> = centers.iter().map(|center| Bounds { min: center - 1.0, max: center + 1.0 }).collect();
            let items = visited(&boxes, ray, 6.0);

            prop_assert!(items.is_sorted_by(|a, b| a < b));
            for (item, center) in centers.iter().enumerate() {
                let distances = (0..=600).map(|step| (ray.at(step as f32 / 100.0) - center).abs().max_element());
                let nearest = distances.fold(f32::MAX, f32::min);
                prop_assert!(items.contains(&item) == (nearest < 1.0) || (nearest - 1.0).abs() < 0.02);
            }
        }
    }

    #[test]
    fn equal_boxes_are_all_visited_and_a_ray_that_is_not_finite_ends() {
        let boxes = vec![Bounds { min: -Vec3::ONE, max: Vec3::ONE }; 999];
        for origin in [Vec3::ZERO, Vec3::X * -5.0] {
            assert_eq!(visited(&boxes, Ray { origin, direction: Vec3::X }, f32::INFINITY).len(), 999);
        }
        assert_eq!(visited(&boxes, Ray { origin: Vec3::ZERO, direction: Vec3::ZERO }, f32::INFINITY).len(), 999);
        for bad in [Vec3::NAN, Vec3::INFINITY] {
            assert_eq!(visited(&boxes, Ray { origin: bad, direction: Vec3::X }, 9.0), [0; 0]);
            assert_eq!(visited(&boxes, Ray { origin: Vec3::ZERO, direction: bad }, 9.0), [0; 0]);
        }
    }
}

//! The lights' shadow maps on the CPU. No map is ever drawn whole: a ray finds each texel when it is first read.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::math::{UVec2, Vec2, Vec3};
use image::{GrayImage, Luma};

use super::Tracer;
use super::hit_buffer::Shadow;
use super::instances::{Hit, InstanceSet};
use crate::optics::shadow_map::{Frustum, Lookup, ShadowFilter, across_seam, face_of, frusta};

/// The faces of a cube map, in the order of their frusta.
pub const FACE_NAMES: [&str; 6] = ["+x", "-x", "+y", "-y", "+z", "-z"];

// The cache has room for one tile of a map, 2¹⁰ texels by 2⁸, which is about what a few rows of pixels read.
const TILE_WIDTH_BITS: u32 = 10;
const TILE_HEIGHT_BITS: u32 = 8;
const CACHE_ENTRY_COUNT: usize = 1 << (TILE_WIDTH_BITS + TILE_HEIGHT_BITS);
/// A prime near 2³² over the golden ratio, as in Fibonacci hashing. It moves each map to other entries of the cache.
const HASH_MULTIPLIER: u32 = 0x9e37_79b1;

/// The largest side of a map's picture, in pixels.
const SHOWN_SIDE: u32 = 128;
/// The grey levels of the nearest and the farthest caster in a map's picture. Empty texels are white.
const NEAREST_GREY: f32 = 20.0;
const FARTHEST_GREY: f32 = 210.0;
/// The smallest range of depths that the greys are spread over. It avoids 0 / 0 where all depths are equal.
const SMALLEST_DEPTH_RANGE: f32 = 1e-9;

/// The frusta of all shadow maps, and the texels that were read recently.
pub struct ShadowMapCache {
    /// One list for each light that is on.
    frusta: Vec<Vec<Frustum>>,
    /// The corners of each caster's bounding box, in world space.
    caster_boxes: Vec<[Vec3; 8]>,
    /// A direct-mapped cache. An entry has a tag in its upper half and the bits of a depth in its lower half, so
    /// threads can share it without locks.
    entries: Vec<AtomicU64>,
}

/// Where a texel is kept in the cache.
struct CacheAddress {
    entry: usize,
    /// This tells apart the texels that share an entry. It is never 0, which marks an empty entry.
    tag: u64,
}

impl CacheAddress {
    fn of(light_index: usize, face: usize, texel: UVec2) -> Self {
        let map = (FACE_NAMES.len() * light_index + face) as u32;
        let column_in_tile = texel.x % (1 << TILE_WIDTH_BITS);
        let hash = ((texel.y << TILE_WIDTH_BITS) | column_in_tile) ^ map.wrapping_mul(HASH_MULTIPLIER);

        // The tag has one byte for the tile's column, one for its row, and two for the map.
        let tile_column = texel.x >> TILE_WIDTH_BITS;
        let tile_row = texel.y >> TILE_HEIGHT_BITS;
        let tag = 1 + ((map << 16) | (tile_row << 8) | tile_column);
        Self { entry: hash as usize % CACHE_ENTRY_COUNT, tag: u64::from(tag) }
    }
}

/// The result of testing one point against one light's shadow map.
#[derive(Clone, Copy, Debug)]
pub struct MapReading {
    /// An index into the lights that are on.
    pub light: usize,
    /// The face that was read, if the light has a cube map.
    pub face: Option<usize>,
    pub lookup: Lookup,
    /// The depth in the point's own texel. It is infinite where the map holds nothing.
    pub map_depth: f32,
    /// The share of the light that reaches the point, after filtering.
    pub visibility: f32,
}

impl MapReading {
    pub fn face_name(&self) -> Option<&'static str> {
        self.face.map(|face| FACE_NAMES[face])
    }
}

/// A small picture of one shadow map, for the user to look at.
pub struct ShownMap {
    pub face: usize,
    /// The map's frustum, cut off at the light's deepest texel.
    pub frustum: Frustum,
    /// A darker pixel is nearer to the light, and a white one has no caster.
    pub picture: GrayImage,
}

/// The caster that a texel of a map holds.
struct TexelCaster {
    instance: usize,
    depth: f32,
}

impl Tracer<'_> {
    fn shadow_map_cache(&self) -> &ShadowMapCache {
        self.shadow_map_cache.get_or_init(|| {
            let mut caster_boxes = Vec::new();
            for instance in &self.instances.all {
                if instance.body.casts_shadow && !instance.part.is_infinite_plane() {
                    let corners = instance.part.mesh.bounds.padded().corners();
                    caster_boxes.push(corners.map(|corner| instance.world_from_mesh.transform_point3(corner)));
                }
            }
            ShadowMapCache {
                frusta: self.shadow_lights.iter().map(|light| frusta(light, &caster_boxes)).collect(),
                caster_boxes,
                entries: (0..CACHE_ENTRY_COUNT).map(|_| AtomicU64::new(0)).collect(),
            }
        })
    }

    /// Casts a ray from the light through a texel's centre, and returns the first caster that it hits.
    fn nearest_caster(&self, frustum: &Frustum, texel: UVec2) -> Option<TexelCaster> {
        let ray = frustum.ray((texel.as_vec2() + 0.5) / self.resolved.scene.shadows.maps.resolution as f32);
        let mut nearest = None;
        self.instances.traverse(InstanceSet::ShadowCasters, ray, f32::MAX, |instance, t_max| {
            self.instances.all[instance].intersect(ray, frustum.near()..t_max, |intersection| {
                nearest = Some(TexelCaster { instance, depth: intersection.t });
                intersection.t
            })
        });
        nearest
    }

    /// The depth in one texel of a map, from the cache if it is there. It is infinite where there is no caster.
    fn stored_depth(&self, light_index: usize, face: usize, texel: UVec2) -> f32 {
        let cache = self.shadow_map_cache();
        let CacheAddress { entry, tag } = CacheAddress::of(light_index, face, texel);
        let cached = cache.entries[entry].load(Ordering::Relaxed);
        if cached >> 32 == tag {
            return f32::from_bits(cached as u32);
        }

        let caster = self.nearest_caster(&cache.frusta[light_index][face], texel);
        let depth = caster.map_or(f32::INFINITY, |caster| caster.depth);
        cache.entries[entry].store((tag << 32) | u64::from(depth.to_bits()), Ordering::Relaxed);
        depth
    }

    /// Tests a hit against a light's shadow map. Returns None if the hit is outside the map.
    pub(super) fn read_shadow_map(&self, hit: &Hit, light_index: usize) -> Option<MapReading> {
        let settings = self.resolved.scene.shadows.maps;
        let frusta = &self.shadow_map_cache().frusta[light_index];
        let is_cube = frusta.len() > 1;
        let face = face_of(frusta, hit.point);
        let lookup = Lookup::new(&frusta[face], settings, hit.point, hit.face_normal)?;

        // Only PCSS reaches far enough past the edge of a face for the seam to show.
        let crosses_seams = is_cube && settings.filter == ShadowFilter::Soft;
        let resolution = settings.resolution as f32;
        let depth_at_offset = |offset: Vec2| {
            let uv = (lookup.position + offset) / resolution;
            if !crosses_seams || uv == uv.clamp(Vec2::ZERO, Vec2::ONE) {
                return self.stored_depth(light_index, face, lookup.texel(offset));
            }
            let neighbor = across_seam(frusta, face, uv);
            let texel = (neighbor.uv * resolution).as_uvec2().min(UVec2::splat(settings.resolution - 1));
            neighbor.depth_scale * self.stored_depth(light_index, neighbor.face, texel)
        };

        Some(MapReading {
            light: light_index,
            face: if is_cube { Some(face) } else { None },
            lookup,
            visibility: lookup.visibility(self.shadow_lights[light_index].size, depth_at_offset),
            map_depth: depth_at_offset(Vec2::ZERO),
        })
    }

    /// The caster in a reading's own texel, if it hides the light from the point.
    pub(super) fn mapped_caster(&self, reading: &MapReading) -> Option<Shadow> {
        let MapReading { light, face, lookup, visibility, .. } = *reading;
        let frustum = &self.shadow_map_cache().frusta[light][face.unwrap_or(0)];
        let caster = self.nearest_caster(frustum, lookup.texel(Vec2::ZERO))?;
        if !lookup.is_behind(caster.depth) {
            return None;
        }
        let uv = lookup.position / self.resolved.scene.shadows.maps.resolution as f32;
        Some(Shadow { light, caster: caster.instance, point: frustum.ray(uv).at(caster.depth), visibility })
    }

    /// Pictures of those of a light's maps that hold a caster. All of them use the same grey for the same depth.
    pub fn shown_maps(&self, light_index: usize) -> Vec<ShownMap> {
        let cache = self.shadow_map_cache();
        let frusta = &cache.frusta[light_index];
        let side = self.resolved.scene.shadows.maps.resolution.min(SHOWN_SIDE);

        let mut depths_by_face = Vec::new();
        for (face, frustum) in frusta.iter().enumerate() {
            if cache.caster_boxes.iter().any(|corners| frustum.may_see(corners)) {
                depths_by_face.push((face, self.sampled_depths(light_index, face, side)));
            }
        }
        depths_by_face.retain(|(_, depths)| depths.iter().any(|depth| depth.is_finite()));

        let caster_depths = depths_by_face.iter().flat_map(|(_, depths)| depths).filter(|depth| depth.is_finite());
        let near = caster_depths.clone().copied().fold(f32::MAX, f32::min);
        let far = caster_depths.copied().fold(0.0, f32::max);

        let mut shown = Vec::new();
        for (face, depths) in depths_by_face {
            let picture = GrayImage::from_fn(side, side, |x, y| grey_for(depths[(y * side + x) as usize], near, far));
            shown.push(ShownMap { face, frustum: Frustum { far, ..frusta[face] }, picture });
        }
        shown
    }

    /// A map's depths at the centres of a grid of `side` × `side` cells, row by row.
    fn sampled_depths(&self, light_index: usize, face: usize, side: u32) -> Vec<f32> {
        let resolution = self.resolved.scene.shadows.maps.resolution;
        let mut depths = Vec::new();
        for y in 0..side {
            for x in 0..side {
                let texel = (2 * UVec2::new(x, y) + 1) * resolution / (2 * side);
                depths.push(self.stored_depth(light_index, face, texel));
            }
        }
        depths
    }
}

/// The grey that shows a depth between `near` and `far`. The square root gives more of the greys to nearer depths. An
/// infinite depth saturates to white.
fn grey_for(depth: f32, near: f32, far: f32) -> Luma<u8> {
    let share = (depth - near) / (far - near).max(SMALLEST_DEPTH_RANGE);
    Luma([(NEAREST_GREY + (FARTHEST_GREY - NEAREST_GREY) * share.sqrt()) as u8])
}

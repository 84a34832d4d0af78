//! The lights' depth maps. A texel is found by a ray when it is asked for, so no map is ever drawn whole.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::math::{UVec2, Vec2, Vec3};
use image::{GrayImage, Luma};

use super::{Hit, Tracer, hit_buffer::Shadow};
use crate::optics::shadow_map::{Frustum, Lookup, ShadowFilter, across_seam, face_of, frusta};

/// The cache has room for a strip of one map, 2¹⁰ texels by 2⁸, which is about what a few rows of pixels look at.
const CACHED: usize = 1 << 18;
pub const FACE_NAMES: [&str; 6] = ["+x", "-x", "+y", "-y", "+z", "-z"];
/// Of the picture of a map.
const SHOWN_SIDE: u32 = 128;

pub struct ShadowMapCache {
    /// For each light that is on.
    frusta: Vec<Vec<Frustum>>,
    boxes: Vec<[Vec3; 8]>,
    /// Which texel each is, above the bits of its depth.
    cache: Vec<AtomicU64>,
}

/// One light's map, asked about one point.
#[derive(Clone, Copy, Debug)]
pub struct MapReading {
    /// An index into the lights that are on.
    pub light: usize,
    /// Of a cube.
    pub face: Option<usize>,
    pub lookup: Lookup,
    /// At the point's own texel; infinite where the map holds nothing.
    pub map_depth: f32,
    pub visibility: f32,
}

impl MapReading {
    pub fn face_name(&self) -> Option<&'static str> {
        self.face.map(|face| FACE_NAMES[face])
    }
}

/// One map that has something in it, to look at.
pub struct ShownMap {
    pub face: usize,
    pub frustum: Frustum,
    /// Darker is nearer, and white is nothing.
    pub picture: GrayImage,
}

impl Tracer<'_> {
    fn maps(&self) -> &ShadowMapCache {
        self.maps.get_or_init(|| {
            let casters = self.instances.all.iter().filter(|it| it.body.casts_shadow && !it.part.is_endless());
            let boxes: Vec<[Vec3; 8]> = casters
                .map(|it| {
                    it.part.mesh.bounds.padded().corners().map(|corner| it.world_from_mesh.transform_point3(corner))
                })
                .collect();
            let frusta = self.shadow_lights.iter().map(|light| frusta(light, &boxes)).collect();
            ShadowMapCache { frusta, boxes, cache: (0..CACHED).map(|_| AtomicU64::new(0)).collect() }
        })
    }

    /// The nearest caster through a texel's centre, and its depth.
    fn nearest_caster(&self, frustum: &Frustum, texel: UVec2) -> Option<(usize, f32)> {
        let ray = frustum.ray((texel.as_vec2() + 0.5) / self.resolved.scene.shadows.maps.resolution as f32);
        let mut nearest = None;
        self.instances.traverse(true, ray, f32::MAX, |caster, end| {
            self.instances.all[caster].intersect(ray, frustum.near()..end, |it| nearest.insert((caster, it.t)).1)
        });
        nearest
    }

    fn stored_depth(&self, light: usize, face: usize, texel: UVec2) -> f32 {
        let (maps, layer) = (self.maps(), (6 * light + face) as u32);
        let slot = ((texel.y << 10 | texel.x & 1023) ^ layer.wrapping_mul(0x9e37_79b1)) as usize % CACHED;
        let name = u64::from(1 + (layer << 16 | (texel.y >> 8) << 8 | texel.x >> 10));
        let cached = maps.cache[slot].load(Ordering::Relaxed);
        if cached >> 32 == name {
            return f32::from_bits(cached as u32);
        }
        let depth = self.nearest_caster(&maps.frusta[light][face], texel).map_or(f32::INFINITY, |(_, depth)| depth);
        maps.cache[slot].store(name << 32 | u64::from(depth.to_bits()), Ordering::Relaxed);
        depth
    }

    /// None outside the light's map.
    pub(super) fn read_shadow_map(&self, hit: &Hit, light: usize) -> Option<MapReading> {
        let frusta = &self.maps().frusta[light];
        let face = face_of(frusta, hit.point);
        let style = self.resolved.scene.shadows.maps;
        let lookup = Lookup::new(&frusta[face], style, hit.point, hit.face_normal)?;
        // Only the soft filter reaches far enough past a face's edge for the seam to show.
        let crosses_seams = frusta.len() > 1 && style.filter == ShadowFilter::Soft;
        let side = style.resolution as f32;
        let stored = |offset: Vec2| {
            let place = (lookup.place + offset) / side;
            if !crosses_seams || place == place.clamp(Vec2::ZERO, Vec2::ONE) {
                return self.stored_depth(light, face, lookup.texel(offset));
            }
            let neighbor = across_seam(frusta, face, place);
            let texel = (neighbor.uv * side).as_uvec2().min(UVec2::splat(style.resolution - 1));
            neighbor.depth_scale * self.stored_depth(light, neighbor.face, texel)
        };
        let (visibility, stored) = (lookup.visibility(self.shadow_lights[light].size, stored), stored(Vec2::ZERO));
        Some(MapReading { light, face: (frusta.len() > 1).then_some(face), lookup, map_depth: stored, visibility })
    }

    /// What the map holds in front of the point, if anything.
    pub(super) fn mapped_caster(&self, reading: &MapReading) -> Option<Shadow> {
        let MapReading { light, lookup, visibility, .. } = *reading;
        let frustum = &self.maps().frusta[light][reading.face.unwrap_or(0)];
        let (caster, depth) = self.nearest_caster(frustum, lookup.texel(Vec2::ZERO))?;
        let point = frustum.ray(lookup.place / self.resolved.scene.shadows.maps.resolution as f32).at(depth);
        lookup.is_behind(depth).then_some(Shadow { light, caster, point, visibility })
    }

    pub fn shown_maps(&self, light: usize) -> Vec<ShownMap> {
        let (maps, resolution) = (self.maps(), self.resolved.scene.shadows.maps.resolution);
        let side = resolution.min(SHOWN_SIDE);
        let depths = |face: usize| -> Vec<f32> {
            let texel = |index: u32| (2 * UVec2::new(index % side, index / side) + 1) * resolution / (2 * side);
            (0..side * side).map(|index| self.stored_depth(light, face, texel(index))).collect()
        };
        let used = maps.frusta[light]
            .iter()
            .enumerate()
            .filter(|(_, it)| maps.boxes.iter().any(|corners| it.may_see(corners)));
        let mut faces: Vec<(usize, Frustum, Vec<f32>)> = used.map(|(face, it)| (face, *it, depths(face))).collect();
        faces.retain(|(.., depths)| depths.iter().any(|depth| depth.is_finite()));
        let held = faces.iter().flat_map(|(.., depths)| depths).filter(|depth| depth.is_finite());
        let (near, far) = held.fold((f32::MAX, 0.0f32), |(near, far), depth| (near.min(*depth), far.max(*depth)));
        let shown = |(face, frustum, depths): (usize, Frustum, Vec<f32>)| {
            let grey = |depth: f32| (20.0 + 190.0 * ((depth - near) / (far - near).max(1e-9)).sqrt()) as u8;
            let picture = GrayImage::from_fn(side, side, |x, y| Luma([grey(depths[(y * side + x) as usize])]));
            ShownMap { face, frustum: Frustum { far, ..frustum }, picture }
        };
        faces.into_iter().map(shown).collect()
    }
}

//! Whether a picture's objects are where the scene has them, however they are lit.

use bevy::math::IVec2;
use rayon::prelude::*;

use super::field::Field;
use crate::cpu::Tracer;

/// Outlines fainter than this many levels may vanish under other lighting.
const VISIBLE: f32 = 24.0;
/// How far to either side of an outline its step is measured; also how far it may be out of place.
const REACH: i32 = 2;

pub fn differ(tracer: &Tracer, expected: &Field, seen: &Field) -> bool {
    let instances: Vec<Option<usize>> = (0..seen.values.len())
        .into_par_iter()
        .map(|index| tracer.hit(tracer.upright(seen.pixel(index).as_vec2() + 0.5)).map(|hit| hit.instance))
        .collect();
    let instance = |pixel: IVec2| {
        let pixel = pixel.clamp(IVec2::ZERO, seen.size.as_ivec2() - 1);
        instances[(pixel.y * seen.size.x as i32 + pixel.x) as usize]
    };
    let step = |field: &Field, pixel: IVec2, axis: IVec2| {
        (field.at(pixel + axis * REACH) - field.at(pixel - axis * REACH)).length()
    };
    let (mut outline, mut missing, mut foreign) = (0.0, 0.0, 0.0);
    for pixel in (0..instances.len()).map(|index| seen.pixel(index).as_ivec2()) {
        for axis in [IVec2::X, IVec2::Y] {
            let (wanted, found) = (step(expected, pixel, axis), step(seen, pixel, axis));
            if instance(pixel) != instance(pixel + axis) && wanted >= VISIBLE {
                // A step no larger than its neighbours is shading or texture, not an outline.
                let beside = [-3, 3].map(|away| step(seen, pixel + axis * away * REACH, axis));
                outline += 1.0;
                missing += f32::from(found < 4.0 + 1.5 * beside[0].min(beside[1]) && found < 0.5 * wanted);
            } else if found >= 2.0 * VISIBLE
                && (-3 * REACH..=3 * REACH).all(|away| instance(pixel + axis * away).is_none())
            {
                // An edge where the scene has only background.
                foreign += 1.0 / (2 * REACH) as f32;
            }
        }
    }
    missing > 0.15 * outline || foreign > (0.03 * outline).max(20.0)
}

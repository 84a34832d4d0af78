//! What a diagnosis has let pass, or has taken the picture to be. The reader is told of each.

use bevy::math::UVec2;
use serde::{Deserialize, Serialize};

use super::grid;
use super::target::{Drawing, Target};

/// An edge is elsewhere if a pixel on it is off by more than this share of the edge's contrast. One sample of four on
/// the other side makes a quarter, and a GPU that lights a pixel just beyond its triangle makes much less than this.
const DISPLACED_SHARE_OF_CONTRAST: f32 = 0.2;
/// Two right renderers differ so at a few pixels, where rounding decides which side of an edge a sample is on. More
/// than this many, for each pixel of the picture's side, are worth a note. A ball that is half a pixel out makes three
/// times as many.
const UNREMARKABLE_EDGE_PIXELS: f32 = 0.15;
/// Rounding down, or to the nearest, makes a difference of one level everywhere.
const ROUNDING_LEVELS: u8 = 1;
/// If more than this share of the picture is further off than that, it is worth a note.
const UNREMARKABLE_LEVELS_SHARE: f32 = 0.02;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Allowance {
    /// JPEG's noise and blur.
    Lossy,
    /// The colours were converted to sRGB.
    ColorProfile,
    /// The scene fills only a quarter of the window.
    Quarter,
    /// The picture was made smaller before it was judged.
    Reduced { size: [u32; 2] },
    /// The scene was turned to this many degrees.
    Spin { degrees: f32 },
    /// Some pixels pass only with another program's shadow bias.
    ShadowBias,
    /// Something is a little out of place. `key` is as `--set` takes it.
    Moved { key: String, expected: Vec<f32>, found: Vec<f32> },
    /// So many pixels differ, each beside an edge. The worst is at `pixel`.
    Edges { count: usize, pixel: [u32; 2] },
    /// Colours differ by up to the tolerance.
    Levels { most: u8 },
}

/// In what way a picture that passes is still not the scene's own.
pub fn small_differences(target: &Target, drawing: &Drawing) -> Vec<Allowance> {
    let mut allowances = Vec::from_iter(drawing.needs_shadow_bias.then_some(Allowance::ShadowBias));
    if target.tolerance.lossy {
        return allowances;
    }
    let size = target.size();
    let difference = |pixel: UVec2, color: [u8; 3]| {
        let seen = target.seen[(pixel.x, pixel.y)].0;
        (0..3).map(|channel| seen[channel].abs_diff(color[channel])).max().unwrap_or(0)
    };
    let all = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let judged = all.filter(|pixel| target.tolerance.judges(*pixel, size));
    let differing: Vec<UVec2> =
        judged.filter(|pixel| difference(*pixel, drawing.pixels[(pixel.x, pixel.y)].0) > ROUNDING_LEVELS).collect();
    // The drawing has no antialiasing, and the scene may ask for it.
    let mut tracer = target.tracer(&target.resolved);
    tracer.antialias = target.resolved.scene.render.antialias;
    let redrawn: Vec<(u8, UVec2)> = differing
        .iter()
        .zip(tracer.pixels(&differing))
        .map(|(pixel, color)| (difference(*pixel, color), *pixel))
        .collect();

    let contrast = grid::contrast(&drawing.pixels, 1).zip(&grid::contrast(&target.seen, 1), u8::max);
    let is_displaced = |(levels, pixel): &&(u8, UVec2)| {
        *levels > target.tolerance.levels
            && f32::from(*levels) > DISPLACED_SHARE_OF_CONTRAST * f32::from(contrast.at(*pixel))
    };
    let displaced: Vec<&(u8, UVec2)> = redrawn.iter().filter(is_displaced).collect();
    let area = size.as_vec2().element_product();
    if let Some((_, worst)) = displaced.iter().max_by_key(|(levels, _)| *levels)
        && displaced.len() as f32 > UNREMARKABLE_EDGE_PIXELS * area.sqrt()
    {
        let pixel = target.in_picture(worst.as_vec2() + 0.5).as_uvec2().into();
        allowances.push(Allowance::Edges { count: displaced.len(), pixel });
    }
    let tolerated =
        redrawn.iter().filter(|(levels, _)| (ROUNDING_LEVELS + 1..=target.tolerance.levels).contains(levels));
    if tolerated.count() as f32 > UNREMARKABLE_LEVELS_SHARE * area {
        allowances.push(Allowance::Levels { most: target.tolerance.levels });
    }
    allowances
}

//! Limits the loops of a user's shader, because a loop that never ends would hang the GPU.
//!
//! Each loop gets a counter. Where the counter runs out, the host draws stripes whose colour says which loop it was.

use super::CheckedShader;
use crate::base::limits::SHADER_LOOP_ITERATIONS;

/// The red and green bytes of the stripes. Lighting is unlikely to give exactly these values.
const STRIPE_RED_AND_GREEN: [u8; 2] = [254, 3];
/// The blue byte of the stripes is 255 minus the loop's number, counted from 1. All loops after this many share the
/// last number.
const MAX_LOOP_NUMBER: usize = 100;

/// Returns the shader with a check of the counter at the start of each loop's body. Every line keeps its number.
pub fn bounded(lighting: &CheckedShader) -> String {
    let mut text = String::new();
    let mut copied_up_to = 0;
    for (index, &body) in lighting.loop_bodies.iter().enumerate() {
        let loop_number = MAX_LOOP_NUMBER.min(index + 1);
        text += &lighting.text[copied_up_to..body];
        text += &format!(" if host_is_out_of_iterations({loop_number}.0) {{ break; }} ");
        copied_up_to = body;
    }
    text + &lighting.text[copied_up_to..]
}

/// Returns the WGSL constants that `surface.wgsl` needs to count iterations and to draw the stripes.
pub fn constants(lighting: &CheckedShader) -> String {
    let has_loops = lighting.has_loops();
    let [red, green] = STRIPE_RED_AND_GREEN;
    format!(
        "const HOST_HAS_LOOPS = {has_loops};\n\
         const HOST_LOOP_ITERATIONS = {SHADER_LOOP_ITERATIONS}u;\n\
         const HOST_STRIPE = vec3f({red}.0, {green}.0, 255.0);\n"
    )
}

/// Looks for stripes in a picture that the shader has drawn. Returns the line number of the loop that was stopped.
#[cfg(feature = "app")]
pub fn stopped_line(lighting: &CheckedShader, pixels: &[[u8; 3]]) -> Option<usize> {
    if !lighting.has_loops() {
        return None;
    }
    let body = pixels.iter().find_map(|pixel| lighting.loop_bodies.get(stopped_loop_index(*pixel)?))?;
    Some(lighting.text[..*body].lines().count())
}

/// If a pixel has the colour of a stripe, returns the index of the loop that it stands for, counted from 0.
#[cfg(feature = "app")]
fn stopped_loop_index([red, green, blue]: [u8; 3]) -> Option<usize> {
    if [red, green] != STRIPE_RED_AND_GREEN {
        return None;
    }
    let loop_number = usize::from(255 - blue);
    loop_number.checked_sub(1)
}

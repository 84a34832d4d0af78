//! Groups the draw calls of a shadow mask into render passes.
//!
//! Each pass first draws receivers, which write their numbers into the stencil buffer. As in the picture, the nearest
//! receiver wins. Then the pass draws each shadow, only where the stencil buffer has the number of its receiver.

use bevy::math::URect;

use super::draws::{DrawCall, DrawCallBuilder};
use super::frame::Drawable;
use super::planar_shadows::{FlattenedCaster, MaskPlan};
use super::view::RenderView;

/// The stencil value where no receiver of the current pass is seen.
const NO_RECEIVER: u32 = 0;
/// The stencil buffer has 8 bits, and one of its values is [`NO_RECEIVER`].
const RECEIVERS_PER_PASS: usize = 255;

/// The draw calls that make one shadow mask.
pub struct MaskPasses {
    /// The pixels of the picture that the mask must cover.
    pub area: URect,
    pub passes: Vec<Vec<DrawCall>>,
}

impl MaskPasses {
    /// Returns `None` if the mask has no shadows.
    pub fn new(
        mask: &MaskPlan,
        receivers: &[&Drawable],
        view: &RenderView,
        builder: &mut DrawCallBuilder,
    ) -> Option<Self> {
        if mask.shadows_by_receiver.iter().all(Vec::is_empty) {
            return None;
        }

        let mut passes = Vec::new();
        for (pass_index, shadows_by_receiver) in mask.shadows_by_receiver.chunks(RECEIVERS_PER_PASS).enumerate() {
            let mut receivers = &receivers[pass_index * RECEIVERS_PER_PASS..];
            // The receivers of later passes are drawn only because they may hide those of this pass. With a depth
            // test, the first pass has already put all of them into the depth buffer.
            if pass_index > 0 && view.tests_depth() {
                receivers = &receivers[..shadows_by_receiver.len()];
            }
            passes.push(pass_calls(receivers, shadows_by_receiver, builder));
        }
        Some(Self { area: mask.area, passes })
    }
}

/// Returns the draw calls of one pass. `shadows_by_receiver` has the shadows on the first of the `receivers`, which
/// are numbered from 1. Any further receivers only hide those.
fn pass_calls(
    receivers: &[&Drawable],
    shadows_by_receiver: &[Vec<FlattenedCaster>],
    builder: &mut DrawCallBuilder,
) -> Vec<DrawCall> {
    let mut calls = Vec::new();
    for (receiver, number) in receivers.iter().zip(1..) {
        let is_in_this_pass = number as usize <= shadows_by_receiver.len();
        calls.extend(builder.receiver(receiver, if is_in_this_pass { number } else { NO_RECEIVER }));
    }
    for (shadows, number) in shadows_by_receiver.iter().zip(1..) {
        calls.extend(shadows.iter().filter_map(|shadow| builder.planar_shadow(shadow, number)));
    }
    calls
}

//! A camera and its render target, as the painter needs them. Both a game's cameras and the lab's canvas make one.

use bevy::camera::visibility::RenderLayers;
use bevy::math::{DMat4, DVec3, DVec4};
use bevy::prelude::*;

use super::PhongSettings;

/// The pixels added on each side of a box's outline on the screen, so that rounding never cuts the box off.
const MARGIN_PIXELS: f32 = 2.0;

/// One camera's view of the frame, and the target that it is drawn into.
pub struct RenderView {
    pub settings: PhongSettings,
    pub clip_from_world: DMat4,
    /// The camera's position.
    pub eye: Vec3,
    /// The unit direction toward the viewer, along the camera's axis.
    pub back: Vec3,
    /// The pixels of the target that are drawn.
    pub viewport: URect,
    pub layers: RenderLayers,
    /// The format of the colour target.
    pub format: wgpu::TextureFormat,
    /// The number of samples in each pixel. It is more than 1 for multisample antialiasing.
    pub samples: u32,
    /// Whether the camera reverses the winding of triangles, as a mirror's camera does.
    pub is_mirrored: bool,
    /// Whether other render passes use the same depth buffer.
    pub shares_depth: bool,
}

impl RenderView {
    pub fn tests_depth(&self) -> bool {
        !self.settings.debug.ignores_depth
    }

    /// Returns the pixels that a box may touch, given its corners in clip space.
    pub fn pixels_under(&self, corners: &[DVec4; 8]) -> URect {
        // A box that reaches behind the camera could cover any pixel.
        if corners.iter().any(|corner| corner.w <= 0.0) {
            return self.viewport;
        }

        let viewport = self.viewport.as_rect();
        let mut outline = Rect::EMPTY;
        for corner in corners {
            let normalized = (corner.xy() / corner.w).as_vec2();
            // Clip space has y upward, and pixels have it downward.
            outline = outline.union_point(viewport.center() + normalized * viewport.half_size() * Vec2::new(1.0, -1.0));
        }
        outline.inflate(MARGIN_PIXELS).intersect(viewport).as_urect()
    }
}

/// Whether a box lies wholly beyond one edge of the picture, given its corners in clip space (frustum culling).
pub fn is_off_screen(corners: &[DVec4; 8]) -> bool {
    let edges = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y];
    edges.iter().any(|edge| corners.iter().all(|corner| edge.extend(1.0).dot(*corner) < 0.0))
}

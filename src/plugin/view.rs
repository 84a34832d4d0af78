//! A camera and its render target, as the painter needs them. Both a game's cameras and the lab's canvas make one.

use bevy::camera::visibility::RenderLayers;
use bevy::math::{DMat4, DVec2, DVec3, DVec4};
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
    /// The pixels of the picture that the camera's view fills.
    pub viewport: URect,
    /// The pixel of the picture at the target's top left corner. It is zero unless the target holds only a part.
    pub target_origin: UVec2,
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

    /// The viewport of a target whose top left corner is at this pixel of the picture.
    pub fn viewport_from(&self, origin: UVec2) -> Rect {
        let viewport = self.viewport.as_rect();
        Rect::from_corners(viewport.min - origin.as_vec2(), viewport.max - origin.as_vec2())
    }

    /// Returns the pixels that a box may touch, given its corners in clip space.
    pub fn pixels_under(&self, corners: &[DVec4; 8]) -> URect {
        // A box that reaches behind the camera could cover any pixel.
        if corners.iter().any(|corner| corner.w <= 0.0) {
            return self.viewport;
        }

        self.pixels_around(&corners.map(|corner| corner.xy() / corner.w))
    }

    /// Returns the pixels that a ball may touch. Its centre is the origin of the space that the matrix starts from.
    ///
    /// The points that are drawn at x = s form a plane, whose coefficients are `x_row − s w_row`. At the ball's left and
    /// right edges this plane is a tangent: its distance from the centre equals the radius. That is a quadratic
    /// equation, a s² − 2 b s + c = 0, and the one for y has the same form.
    pub fn pixels_under_ball(&self, clip_from_local: DMat4, radius: f64) -> URect {
        // `product(plane, plane)` is positive if the plane misses the ball, and zero if it is a tangent.
        let product = |one: DVec4, other: DVec4| one.w * other.w - radius * radius * one.xyz().dot(other.xyz());
        let w_row = clip_from_local.row(3);
        let a = product(w_row, w_row);
        // `w_row` is the plane through the camera that faces forward. The centre must be in front, and the ball clear of it.
        let is_in_front_of_camera = w_row.w > 0.0 && a > 0.0;
        if !is_in_front_of_camera {
            return self.viewport;
        }

        let rows = [clip_from_local.row(0), clip_from_local.row(1)];
        let b = DVec2::from(rows.map(|row| product(row, w_row)));
        let c = DVec2::from(rows.map(|row| product(row, row)));
        let root = (b * b - a * c).map(|discriminant| discriminant.max(0.0).sqrt());
        self.pixels_around(&[(b - root) / a, (b + root) / a])
    }

    /// Returns a rectangle of pixels around some points, which are in normalised device coordinates.
    fn pixels_around(&self, points: &[DVec2]) -> URect {
        let viewport = self.viewport.as_rect();
        let mut outline = Rect::EMPTY;
        for point in points {
            let normalized = point.as_vec2();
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

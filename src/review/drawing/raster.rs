//! Rasterises what a vertex shader gives, and runs the fragment shader, both in the interpreter.
//!
//! The weights of a triangle's corners are worked out in homogeneous coordinates (Olano and Greer, 1997), so a triangle
//! that reaches behind the camera needs no clipping.

use bevy::math::{DMat3, DVec2, DVec3, DVec4, URect, UVec2, Vec3, Vec4Swizzles};
use image::{Rgb, RgbImage};

use super::rig::{Draw, Rig, Shot};
use super::vertices::{ShadedVertex, Shaders};
use crate::glsl::run::{Cell, Trace};
use crate::glsl::{Operation, Stage};
use crate::optics::lighting::saturate;
use crate::optics::to_bytes;

/// The most expressions that are evaluated for one picture, which takes about a second. The rest stays undrawn.
const MAX_STEPS: usize = 60_000_000;

pub struct Triangle<'a> {
    corners: [&'a ShadedVertex; 3],
    /// Takes a pixel's (x, y, 1), in normalised device coordinates, to the corners' weights divided by w.
    weights_from_pixel: DMat3,
    is_front_facing: bool,
    size: UVec2,
}

/// A point of a triangle.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// The corners' weights, with perspective. They add up to 1.
    pub weights: DVec3,
    /// From 0 at the near plane to 1 at the far one.
    pub depth: f64,
    w: f64,
}

impl<'a> Triangle<'a> {
    /// Returns `None` for a triangle that is culled, or is seen from its edge.
    pub fn new(corners: [&'a ShadedVertex; 3], draw: &Draw, size: UVec2) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| corner.position.xyw());
        let matrix = DMat3::from_cols(a, b, c);
        let is_front_facing = (matrix.determinant() > 0.0) != draw.is_mirrored;
        let is_drawn = matrix.determinant().is_normal() && (is_front_facing || !draw.culls_back);
        is_drawn.then(|| Self { corners, weights_from_pixel: matrix.inverse(), is_front_facing, size })
    }

    /// The pixels that the triangle may cover.
    fn bounds(&self) -> URect {
        let whole = URect::from_corners(UVec2::ZERO, self.size);
        if self.corners.iter().any(|corner| corner.position.w <= 0.0) {
            return whole;
        }
        let in_pixels =
            |position: DVec4| (position.xy() / position.w * DVec2::new(0.5, -0.5) + 0.5) * self.size.as_dvec2();
        let [a, b, c] = self.corners.map(|corner| in_pixels(corner.position));
        URect::from_corners(a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().as_uvec2()).intersect(whole)
    }

    /// The point of the triangle's plane at a position in the picture, which is in pixels from the top left.
    fn plane_at(&self, position: DVec2) -> Fragment {
        let device = (position / self.size.as_dvec2() - 0.5) * DVec2::new(2.0, -2.0);
        let over_w = self.weights_from_pixel * device.extend(1.0);
        let w = over_w.element_sum().recip();
        let z = over_w.dot(DVec3::from_array(self.corners.map(|corner| corner.position.z)));
        Fragment { weights: over_w * w, depth: 0.5 * z + 0.5, w }
    }

    /// The fragment at a pixel's centre, if the triangle covers that.
    pub fn fragment_at(&self, pixel: UVec2) -> Option<Fragment> {
        let fragment = self.plane_at(pixel.as_dvec2() + 0.5);
        (fragment.w > 0.0 && fragment.weights.min_element() >= 0.0 && (0.0..=1.0).contains(&fragment.depth))
            .then_some(fragment)
    }

    fn give_varyings(&self, position: DVec2, shaders: &mut Shaders, rig: &Rig) {
        let Fragment { weights, depth, w } = self.plane_at(position);
        let linked = rig.program.interface.varyings.iter().filter(|varying| varying.vertex_offset.is_some());
        let are_flat = linked.flat_map(|varying| std::iter::repeat_n(varying.is_flat, varying.ty.size()));
        let interpolate = |(index, is_flat): (usize, bool)| {
            let cells = self.corners.map(|corner| corner.varyings[index]);
            // OpenGL takes a flat varying from the last corner.
            if is_flat {
                cells[2]
            } else {
                Cell::constant(weights.dot(DVec3::from_array(cells.map(|cell| cell.number))))
            }
        };
        shaders.fragment.set_varyings(&are_flat.enumerate().map(interpolate).collect::<Vec<_>>());
        shaders
            .fragment
            .set_pixel([position.x, f64::from(self.size.y) - position.y, depth, w.recip()], self.is_front_facing);
    }

    /// The colour at a pixel. It is `None` if the shader discards it, or does not end.
    pub fn shade(&self, pixel: UVec2, shaders: &mut Shaders, rig: &Rig, trace: Option<&mut Trace>) -> Option<Vec3> {
        let (draw, center) = (shaders.draw, pixel.as_dvec2() + 0.5);
        let textures = |sampler, uv, steps| draw.texel(sampler, uv, steps);
        if rig
            .program
            .shader(Stage::Fragment)
            .uses(|operation| operation == Operation::Texture || operation.is_derivative())
        {
            for (axis, step) in [DVec2::X, DVec2::NEG_Y].into_iter().enumerate() {
                self.give_varyings(center + step, shaders, rig);
                shaders.fragment.run_as_neighbour(axis, &textures);
            }
        }
        self.give_varyings(center, shaders, rig);
        shaders.fragment.run(&textures, trace).ok()?;
        let [red, green, blue, _] =
            shaders.fragment.output().map(|cell| if cell.number.is_nan() { 0.0 } else { cell.number as f32 });
        Some(draw.uniforms.plain_color.map_or(Vec3::new(red, green, blue), |color| color.truncate()))
    }
}

/// Draws a whole picture, with one sample in each pixel.
pub fn draw_picture(rig: &Rig, shot: &Shot) -> RgbImage {
    let size = shot.size;
    let mut picture =
        RgbImage::from_pixel(size.x, size.y, Rgb(to_bytes(saturate(shot.resolved.scene.render.background))));
    let mut depths = vec![f64::INFINITY; size.element_product() as usize];
    let mut steps_left = MAX_STEPS;
    for draw in &rig.draws(shot) {
        let mut shaders = Shaders::new(rig, draw);
        let has_steps_left = |shaders: &Shaders| shaders.vertex.step_count + shaders.fragment.step_count < steps_left;
        let shade = |index: usize| if has_steps_left(&shaders) { shaders.shade_vertex(index, None) } else { None };
        let Some(vertices) = (0..draw.mesh.positions.len()).map(shade).collect::<Option<Vec<_>>>() else { break };
        for triangle in draw
            .mesh
            .indices
            .iter()
            .filter_map(|corners| Triangle::new(corners.map(|corner| &vertices[corner as usize]), draw, size))
        {
            let URect { min, max } = triangle.bounds();
            for pixel in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| UVec2::new(x, y))) {
                let depth = &mut depths[(pixel.y * size.x + pixel.x) as usize];
                let Some(fragment) =
                    triangle.fragment_at(pixel).filter(|fragment| fragment.depth < *depth && has_steps_left(&shaders))
                else {
                    continue;
                };
                if let Some(color) = triangle.shade(pixel, &mut shaders, rig, None) {
                    *depth = fragment.depth;
                    picture.put_pixel(pixel.x, pixel.y, Rgb(to_bytes(saturate(color))));
                }
            }
        }
        steps_left = steps_left.saturating_sub(shaders.vertex.step_count + shaders.fragment.step_count);
    }
    picture
}

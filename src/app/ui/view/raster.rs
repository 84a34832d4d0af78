//! A small software rasteriser, which paints egui's triangles into a picture as a GPU would.

use std::collections::HashMap;

use bevy::math::{Vec2, Vec3, Vec4};
use bevy_egui::egui::epaint::{ImageData, Primitive, Vertex};
use bevy_egui::egui::{
    Color32, ColorImage, Context, FullOutput, Pos2, RawInput, Rect, TextureId, TexturesDelta, Ui, vec2,
};
use image::RgbImage;

use crate::app::ui::{fonts, theme};

/// Where a pixel is sampled. It is a little off the centre, so that no sample lies on an edge that two triangles share.
const SAMPLE_OFFSET: Vec2 = Vec2::new(0.503, 0.507);
/// The largest side, in texels, that egui may give its font texture.
const MAX_TEXTURE_SIDE: usize = 8192;

/// An egui context that has the lab's look, and no window. It serves for one call of [`paint_interface`].
pub fn new_context() -> Context {
    let context = Context::default();
    theme::install(&context);
    context
}

/// Runs drawing code with the picture as its screen, and paints the result over the picture.
pub fn paint_interface(picture: &mut RgbImage, context: &Context, pixels_per_point: f32, draw: impl Fn(&mut Ui)) {
    let screen =
        Rect::from_min_size(Pos2::ZERO, vec2(picture.width() as f32, picture.height() as f32) / pixels_per_point);
    let mut input =
        RawInput { screen_rect: Some(screen), max_texture_side: Some(MAX_TEXTURE_SIDE), ..RawInput::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);

    // The first pass only finds which letters are needed.
    let mut output = context.run_ui(input.clone(), &draw);
    fonts::add_missing(context, &output);
    output.append(context.run_ui(input, &draw));
    paint(picture, context, output);
}

/// Paints all that egui has drawn. `output` must hold every change to the textures since the context was made.
fn paint(picture: &mut RgbImage, context: &Context, mut output: FullOutput) {
    let textures = build_textures(&output.textures_delta);
    // egui demands that the changes be marked as handled.
    output.textures_delta.clear();

    let pixels_per_point = output.pixels_per_point;
    for clipped in context.tessellate(output.shapes, pixels_per_point) {
        let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
        let Some(texture) = textures.get(&mesh.texture_id) else { continue };
        let clip_rect = clipped.clip_rect * pixels_per_point;
        let vertex_in_pixels = |index: u32| {
            let vertex = mesh.vertices[index as usize];
            Vertex { pos: vertex.pos * pixels_per_point, ..vertex }
        };

        let (triangles, _) = mesh.indices.as_chunks::<3>();
        for indices in triangles {
            paint_triangle(picture, clip_rect, indices.map(vertex_in_pixels), texture);
        }
    }
}

/// Applies egui's changes in order. Each change is a whole texture, or a patch for one.
fn build_textures(changes: &TexturesDelta) -> HashMap<TextureId, ColorImage> {
    let mut textures = HashMap::new();
    for (id, deltas) in &changes.set {
        for delta in deltas {
            let ImageData::Color(image) = &delta.image;
            if let Some(top_left) = delta.pos
                && let Some(texture) = textures.get_mut(id)
            {
                copy_patch(texture, image, top_left);
            } else {
                textures.insert(*id, ColorImage::clone(image));
            }
        }
    }
    textures
}

fn copy_patch(texture: &mut ColorImage, patch: &ColorImage, [left, top]: [usize; 2]) {
    for (row, y) in patch.pixels.chunks(patch.width()).zip(top..) {
        let start = y * texture.width() + left;
        texture.pixels[start..start + row.len()].copy_from_slice(row);
    }
}

/// Tests each pixel of the triangle's bounding box by its barycentric coordinates, and paints those that are inside.
fn paint_triangle(picture: &mut RgbImage, clip_rect: Rect, vertices: [Vertex; 3], texture: &ColorImage) {
    let [a, b, c] = vertices.map(|vertex| Vec2::new(vertex.pos.x, vertex.pos.y));
    let double_area = (b - a).perp_dot(c - a);
    let bounds = Rect::from_points(&vertices.map(|vertex| vertex.pos)).intersect(clip_rect);
    let rows = bounds.min.y as u32..(bounds.max.y.ceil() as u32).min(picture.height());
    let columns = bounds.min.x as u32..(bounds.max.x.ceil() as u32).min(picture.width());

    for y in rows {
        for x in columns.clone() {
            let sample = Vec2::new(x as f32, y as f32) + SAMPLE_OFFSET;
            let [to_a, to_b, to_c] = [a - sample, b - sample, c - sample];
            let weights = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / double_area;
            if weights.cmpge(Vec3::ZERO).all() && weights.is_finite() {
                blend(&mut picture[(x, y)].0, fragment_color(&vertices, weights, texture));
            }
        }
    }
}

/// Interpolates the vertices' colours, and multiplies by the nearest texel. The result has premultiplied alpha.
fn fragment_color(vertices: &[Vertex; 3], weights: Vec3, texture: &ColorImage) -> Vec4 {
    let mut uv = Vec2::ZERO;
    let mut tint = Vec4::ZERO;
    for (vertex, weight) in vertices.iter().zip(weights.to_array()) {
        uv += Vec2::new(vertex.uv.x, vertex.uv.y) * weight;
        tint += to_unit_range(vertex.color) * weight;
    }
    let texel_x = ((uv.x * texture.width() as f32) as usize).min(texture.width() - 1);
    let texel_y = ((uv.y * texture.height() as f32) as usize).min(texture.height() - 1);
    tint * to_unit_range(texture[(texel_x, texel_y)])
}

fn to_unit_range(color: Color32) -> Vec4 {
    Vec4::from(color.to_array().map(f32::from)) / 255.0
}

/// Lays a colour with premultiplied alpha over a pixel. Like egui on a GPU, it blends display values.
fn blend(pixel: &mut [u8; 3], color: Vec4) {
    for (channel, level) in pixel.iter_mut().enumerate() {
        *level = (255.0 * color[channel] + (1.0 - color.w) * f32::from(*level) + 0.5) as u8;
    }
}

//! Paints egui's triangles into a picture in main memory, as a GPU would.

use std::collections::HashMap;

use bevy::math::{Vec2, Vec3, Vec4};
use bevy_egui::egui::epaint::{ImageData, Primitive, Vertex};
use bevy_egui::egui::{ColorImage, Context, FullOutput, Rect, TextureId};
use image::RgbImage;

pub fn paint(picture: &mut RgbImage, context: &Context, mut output: FullOutput) {
    let mut textures: HashMap<TextureId, ColorImage> = HashMap::new();
    for (id, deltas) in &output.textures_delta.set {
        for delta in deltas {
            let ImageData::Color(image) = &delta.image;
            match (delta.pos, textures.get_mut(id)) {
                (Some([left, top]), Some(whole)) => {
                    for (row, y) in image.pixels.chunks(image.width()).zip(top..) {
                        whole.pixels[y * whole.size[0] + left..][..row.len()].copy_from_slice(row);
                    }
                }
                _ => _ = textures.insert(*id, ColorImage::clone(image)),
            }
        }
    }
    output.textures_delta.clear();
    let scale = output.pixels_per_point;
    for clipped in context.tessellate(output.shapes, scale) {
        if let Primitive::Mesh(mesh) = &clipped.primitive
            && let Some(texture) = textures.get(&mesh.texture_id)
        {
            for corners in mesh.indices.as_chunks::<3>().0 {
                let corners = corners.map(|index| mesh.vertices[index as usize]);
                triangle(
                    picture,
                    clipped.clip_rect * scale,
                    corners.map(|it| Vertex { pos: it.pos * scale, ..it }),
                    texture,
                );
            }
        }
    }
}

fn triangle(picture: &mut RgbImage, clip: Rect, corners: [Vertex; 3], texture: &ColorImage) {
    let [a, b, c] = corners.map(|corner| Vec2::new(corner.pos.x, corner.pos.y));
    let bounds = Rect::from_points(&corners.map(|corner| corner.pos)).intersect(clip);
    let (area, channels) = ((b - a).perp_dot(c - a), |color: [u8; 4]| Vec4::from(color.map(f32::from)) / 255.0);
    for y in bounds.min.y as u32..(bounds.max.y.ceil() as u32).min(picture.height()) {
        for x in bounds.min.x as u32..(bounds.max.x.ceil() as u32).min(picture.width()) {
            // A little off the centre, so that no pixel lies on an edge that two triangles share.
            let at = Vec2::new(x as f32 + 0.503, y as f32 + 0.507);
            let weights =
                Vec3::new((b - at).perp_dot(c - at), (c - at).perp_dot(a - at), (a - at).perp_dot(b - at)) / area;
            if weights.cmpge(Vec3::ZERO).all() && weights.is_finite() {
                let uv: Vec2 = (0..3).map(|it| Vec2::new(corners[it].uv.x, corners[it].uv.y) * weights[it]).sum();
                let tint: Vec4 = (0..3).map(|it| channels(corners[it].color.to_array()) * weights[it]).sum();
                let [u, v] =
                    [0, 1].map(|axis| ((uv[axis] * texture.size[axis] as f32) as usize).min(texture.size[axis] - 1));
                // Premultiplied, and blended in display values.
                let (over, under) = (tint * channels(texture[(u, v)].to_array()), &mut picture[(x, y)].0);
                *under = [0, 1, 2].map(|it| (255.0 * over[it] + (1.0 - over.w) * f32::from(under[it]) + 0.5) as u8);
            }
        }
    }
}

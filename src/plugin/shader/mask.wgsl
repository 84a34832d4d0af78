// Draws a shadow mask: first the receivers as they are, then the casters flattened onto them.
// Draws a shadow map too, with a point's depth for its height.

struct MaskDraw {
    clip_from_local: mat4x4f,
    image_from_uv: mat3x3f,
    // Gives a point's height above the receiver's plane.
    height_from_local: vec4f,
    // One of red, green and blue for a light's shadow; alpha for a receiver.
    channel: vec4f,
    alpha_cutoff: f32,
}

@group(0) @binding(0) var<uniform> draw: MaskDraw;
@group(1) @binding(0) var repeating: sampler;
@group(1) @binding(1) var holes: texture_2d<f32>;

struct Fragment {
    // Invariant, because a receiver may be drawn twice and must meet its own depth.
    @builtin(position) @invariant pixel: vec4f,
    @location(0) uv_and_height: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f) -> Fragment {
    let point = vec4f(position, 1.0);
    let height = dot(draw.height_from_local, point);
    return Fragment(draw.clip_from_local * point, vec3f((draw.image_from_uv * vec3f(uv, 1.0)).xy, height));
}

// The matrix also flattens what is behind the plane. Blending takes the maximum, so zero leaves no mark.
@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    return select(vec4f(), draw.channel, in.uv_and_height.z > 0.0);
}

fn is_hole(in: Fragment) -> bool {
    return textureSampleLevel(holes, repeating, in.uv_and_height.xy, 0.0).a < draw.alpha_cutoff;
}

@fragment
fn cut_out(in: Fragment) -> @location(0) vec4f {
    if in.uv_and_height.z <= 0.0 || is_hole(in) {
        discard;
    }
    return draw.channel;
}

@fragment
fn depth(in: Fragment) -> @location(0) u32 {
    return bitcast<u32>(in.uv_and_height.z);
}

@fragment
fn cut_out_depth(in: Fragment) -> @location(0) u32 {
    if is_hole(in) {
        discard;
    }
    return bitcast<u32>(in.uv_and_height.z);
}

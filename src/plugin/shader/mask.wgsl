// Draws shadow masks and shadow maps.
//
// A mask gets the receivers as they are, and then the casters flattened onto them. A shadow map gets the casters as
// the light sees them, and there a point's "height" is its depth.

struct MaskDraw {
    clip_from_local: mat4x4f,
    image_from_uv: mat3x3f,
    // The dot product of this and a point is the point's height above the receiver's plane.
    height_from_local: vec4f,
    // The colour to write. It is red, green or blue for a light's shadow, and alpha for a receiver.
    channel: vec4f,
    alpha_cutoff: f32,
}

@group(0) @binding(0) var<uniform> draw: MaskDraw;
@group(1) @binding(0) var repeating_sampler: sampler;
@group(1) @binding(1) var material_texture: texture_2d<f32>;

struct Fragment {
    // The position is invariant, because a receiver may be drawn twice, and must get the same depth both times.
    @builtin(position) @invariant pixel: vec4f,
    @location(0) uv_and_height: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f) -> Fragment {
    let point = vec4f(position, 1.0);
    let height = dot(draw.height_from_local, point);
    let image_uv = (draw.image_from_uv * vec3f(uv, 1.0)).xy;
    return Fragment(draw.clip_from_local * point, vec3f(image_uv, height));
}

fn height_of(in: Fragment) -> f32 {
    return in.uv_and_height.z;
}

fn is_hole(in: Fragment) -> bool {
    return textureSampleLevel(material_texture, repeating_sampler, in.uv_and_height.xy, 0.0).a < draw.alpha_cutoff;
}

// The shadow matrix also flattens the parts of a caster that are behind the plane, which cast no shadow. They write
// zero. That leaves no mark, because blending takes the maximum.
@fragment
fn mask(in: Fragment) -> @location(0) vec4f {
    return select(vec4f(), draw.channel, height_of(in) > 0.0);
}

@fragment
fn mask_with_holes(in: Fragment) -> @location(0) vec4f {
    if height_of(in) <= 0.0 || is_hole(in) {
        discard;
    }
    return draw.channel;
}

// A shadow map is an integer texture, which holds the bits of each depth.
@fragment
fn depth(in: Fragment) -> @location(0) u32 {
    return bitcast<u32>(height_of(in));
}

@fragment
fn depth_with_holes(in: Fragment) -> @location(0) u32 {
    if is_hole(in) {
        discard;
    }
    return bitcast<u32>(height_of(in));
}

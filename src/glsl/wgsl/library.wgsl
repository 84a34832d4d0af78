// What every translated program starts with: the host's bindings, and the functions that GLSL has and WGSL lacks.

// GLSL lets a shader read a texture inside any branch.
diagnostic(off, derivative_uniformity);

// `HostUniforms` in `entry_points.rs` says what the fields are.
struct Host {
    to_attribute: mat4x4f,
    normal_to_attribute: mat4x4f,
    clip_from_output: mat4x4f,
    image_from_uv: mat4x4f,
    tints: array<vec4f, 4>,
    plain_color: vec4f,
    picture_height: vec4f,
    inputs: array<vec4f, INPUT_VECTOR_COUNT>,
}

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec3f,
    @location(3) uv: vec2f,
}

@group(0) @binding(0) var<uniform> host: Host;
@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(2) var texture_0: texture_2d<f32>;
@group(0) @binding(3) var texture_1: texture_2d<f32>;
@group(0) @binding(4) var texture_2: texture_2d<f32>;
@group(0) @binding(5) var texture_3: texture_2d<f32>;

var<private> iteration_count: u32;

// A vertex shader has no neighbouring pixels, so it reads the largest mipmap. OpenGL's coordinates start at the bottom.
fn glsl_texture_at(number: i32, uv: vec2f, uv_dx: vec2f, uv_dy: vec2f) -> vec4f {
    let place = vec2f(uv.x, 1.0 - uv.y);
    switch number {
        case 0: { return host.tints[0] * textureSampleGrad(texture_0, filtering, place, uv_dx, uv_dy); }
        case 1: { return host.tints[1] * textureSampleGrad(texture_1, filtering, place, uv_dx, uv_dy); }
        case 2: { return host.tints[2] * textureSampleGrad(texture_2, filtering, place, uv_dx, uv_dy); }
        case 3: { return host.tints[3] * textureSampleGrad(texture_3, filtering, place, uv_dx, uv_dy); }
        default: { return vec4f(1.0); }
    }
}

fn vertex_texture(number: i32, uv: vec2f) -> vec4f {
    return glsl_texture_at(number, uv, vec2f(), vec2f());
}

fn fragment_texture(number: i32, uv: vec2f) -> vec4f {
    return glsl_texture_at(number, uv, dpdx(uv), dpdy(uv));
}

// Drivers turn a square into a product, so it is the one power that works for a negative number.
fn glsl_pow(base: f32, exponent: f32) -> f32 {
    return select(pow(base, exponent), base * base, exponent == 2.0);
}

fn glsl_mod(x: f32, y: f32) -> f32 {
    return x - y * floor(x / y);
}

fn glsl_smoothstep(start: f32, end: f32, x: f32) -> f32 {
    let t = saturate((x - start) / (end - start));
    return t * t * (3.0 - 2.0 * t);
}

fn glsl_inverse_2(m: mat2x2f) -> mat2x2f {
    return mat2x2f(m[1][1], -m[0][1], -m[1][0], m[0][0]) * (1.0 / determinant(m));
}

// The rows of the inverse are the cross products of the columns.
fn glsl_inverse_3(m: mat3x3f) -> mat3x3f {
    return transpose(mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1.0 / determinant(m));
}

// The vector that is at right angles to three others: the cross product of four dimensions.
fn cross_4(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    return vec4f(
        dot(a.yzw, cross(b.yzw, c.yzw)),
        -dot(a.xzw, cross(b.xzw, c.xzw)),
        dot(a.xyw, cross(b.xyw, c.xyw)),
        -dot(a.xyz, cross(b.xyz, c.xyz)),
    );
}

fn glsl_inverse_4(m: mat4x4f) -> mat4x4f {
    let rows = mat4x4f(
        cross_4(m[1], m[2], m[3]),
        -cross_4(m[0], m[2], m[3]),
        cross_4(m[0], m[1], m[3]),
        -cross_4(m[0], m[1], m[2]),
    );
    return transpose(rows) * (1.0 / dot(m[0], rows[0]));
}

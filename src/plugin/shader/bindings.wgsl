// The uniforms and textures that a surface's program reads. `uniforms.rs` fills these structs, and has their members
// in the same order.

// The lighting shader's `Light` is made from this, and explains the members.
struct HostLight {
    position: vec3f,
    direction: vec3f,
    cos_cutoff: f32,
    attenuation: vec3f,
    spot_exponent: f32,
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    least_divisor: f32,
    spot_penumbra: f32,
}

// The shadow maps of one light.
struct HostMaps {
    // The point from which depths are measured.
    origin: vec3f,
    // Half of a map's width at depth 1, or at any depth if the light is directional.
    half_width: f32,
    // The direction in which the map looks, if the light has only one.
    forward: vec3f,
    // The light's width, which decides how soft its shadows are.
    light_size: f32,
    // The light's first layer in `host_shadow_maps`.
    first_layer: u32,
    // For each face of a cube, three bits that say how far its layer is past the first.
    face_layers: u32,
}

// The uniforms that all surfaces in a view share.
struct HostView {
    // This is the eye's position for a local viewer, and the direction toward the eye for a distant viewer.
    viewer: vec3f,
    ambient: vec3f,
    shadow_color: vec3f,
    shadow_opacity: f32,
    // The pixel of the target at which each shadow mask starts, in x and y.
    mask_origins: array<vec4i, 3>,
    lights: array<HostLight, 8>,
    maps: array<HostMaps, 8>,
    sliders: array<vec4f, 2>,
    // The number of texels along each side of a shadow map.
    map_resolution: f32,
    // How far behind a shadow map's depth a point must be to be in shadow, in texel widths.
    map_bias: f32,
    seconds: f32,
}

// The transforms and the material of one draw call.
struct HostDraw {
    clip_from_local: mat4x4f,
    world_from_local: mat4x4f,
    normal_from_local: mat3x3f,
    image_from_uv: mat3x3f,
    ambient: vec3f,
    diffuse: vec3f,
    alpha_cutoff: f32,
    specular: vec3f,
    shininess: f32,
    emission: vec3f,
    roughness: f32,
    normal_strength: f32,
}

@group(0) @binding(0) var<uniform> host_draw: HostDraw;

@group(1) @binding(0) var host_sampler: sampler;
@group(1) @binding(1) var host_texture: texture_2d<f32>;
@group(1) @binding(2) var host_specular_map: texture_2d<f32>;
@group(1) @binding(3) var host_emission_map: texture_2d<f32>;
@group(1) @binding(4) var host_normal_map: texture_2d<f32>;

@group(2) @binding(0) var<uniform> host_view: HostView;
@group(2) @binding(1) var host_mask_0: texture_2d<f32>;
@group(2) @binding(2) var host_mask_1: texture_2d<f32>;
@group(2) @binding(3) var host_mask_2: texture_2d<f32>;
// Each texel holds the bits of an f32 depth.
@group(2) @binding(4) var host_shadow_maps: texture_2d_array<u32>;

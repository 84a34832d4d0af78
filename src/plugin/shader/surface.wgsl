// The stages around the lighting shader. `Variant::source` supplies the HOST_ constants, and the functions that have a
// line for each light or slider. Names start with "host" to stay clear of the user's. A line that ends in "since" and
// a number is left out for a lighting shader of an earlier interface.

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

struct HostMaps {
    origin: vec3f,
    half_width: f32,
    forward: vec3f,
    light_size: f32,
    first_layer: u32,
    face_layers: u32,
}

struct HostView {
    // The eye; for a distant viewer, the direction toward it.
    viewer: vec3f,
    ambient: vec3f,
    shadow_color: vec3f,
    shadow_opacity: f32,
    // The pixel at which each shadow mask starts.
    mask_origins: array<vec4i, 3>,
    lights: array<HostLight, 8>,
    maps: array<HostMaps, 8>,
    sliders: array<vec4f, 2>,
    map_side: f32,
    map_bias: f32,
    seconds: f32,
}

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

struct HostVertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec3f,
    @location(3) color: vec3f,
    // The triangle's centre under flat shading; else the position again.
    @location(4) lit_at: vec3f,
}

// Software renderers pay for each varying, so two of them serve both kinds of shading.
struct HostFragment {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) uv_and_weights: vec4f,
    @location(2) normal_or_primary: vec3f,
    @location(3) color_or_highlight: vec3f,
    // A share for each light.
}

// At a pixel: how much of each light its shadow map lets through.
var<private> host_arriving: array<f32, 8>;
// At a vertex, where that is not yet known: each light's diffuse colour and the strength of its highlight, and their sum.
var<private> host_shares: array<vec4f, 8>;
var<private> host_shared: vec4f;

// How many iterations the lighting shader's loops have made for this light, and the number of the first that was stopped.
var<private> host_iterations: u32;
var<private> host_stopped_loop: f32;

// `loops.rs` puts a call to this into each loop.
fn host_is_out_of_iterations(number: f32) -> bool {
    host_iterations += 1u;
    let is_out = host_iterations > HOST_LOOP_ITERATIONS;
    host_stopped_loop = select(host_stopped_loop, number, is_out && host_stopped_loop == 0.0);
    return is_out;
}

fn host_unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

fn host_model() -> Model {
    return Model(
        HOST_PHONG, HOST_SEPARATE_SPECULAR, HOST_BACKLIT_HIGHLIGHTS,
        HOST_COOK_TORRANCE, // since 2
    );
}

// The last three arrive as constants, which lets the driver drop the code for other kinds of light.
fn host_light(index: u32, w: f32, has_cone: bool, fades: bool) -> Light {
    let it = &host_view.lights[index];
    return Light(
        vec4f(it.position, w), it.direction, has_cone, it.cos_cutoff, it.spot_exponent,
        it.ambient, it.diffuse, it.specular, select(vec3f(1.0, 0.0, 0.0), it.attenuation, fades),
        it.least_divisor, it.spot_penumbra, // since 2
    );
}

fn host_add(sum: array<vec3f, 2>, light: Light, surface: Surface, index: u32, is_mapped: bool) -> array<vec3f, 2> {
    // Once a loop has been stopped, the other lights get no new iterations.
    if HOST_HAS_LOOPS && host_stopped_loop == 0.0 {
        host_iterations = 0u;
    }
    let terms = light_terms(light, surface, host_model());
    let highlight = select(vec3f(), terms.specular, HOST_SHINY);
    if is_mapped && HOST_AT_VERTICES {
        host_shares[index] = vec4f(terms.diffuse, dot(highlight, vec3f(1.0)));
        host_shared += host_shares[index];
    }
    let arriving = select(1.0, host_arriving[index], is_mapped && !HOST_AT_VERTICES);
    return array(sum[0] + terms.ambient + arriving * terms.diffuse, sum[1] + arriving * highlight);
}

// The primary colour and the highlight.
fn host_lit(position: vec3f, normal: vec3f, color: vec3f, uv: vec2f) -> array<vec3f, 2> {
    let surface = Surface(
        position,
        normal,
        select(host_view.viewer, host_unit(host_view.viewer - position), HOST_LOCAL_VIEWER),
        select(host_draw.ambient, color, HOST_COLORS),
        select(host_draw.diffuse, color, HOST_COLORS),
        host_draw.specular,
        host_draw.shininess,
        host_draw.roughness, vec2f(uv.x, 1.0 - uv.y), host_view.seconds, // since 2
    );
    // A mapped emission is added later, at the pixel.
    let emission = select(vec3f(), host_draw.emission, HOST_GLOWS && !HOST_EMISSION_MAP);
    return host_all_lights(array(emission + surface.ambient * host_view.ambient, vec3f()), surface);
}

// Far beyond any colour that a shader means to give.
const HOST_STOPPED_SCALE = 1000.0;
// In pixels: how wide a warning stripe is, and how far apart they are.
const HOST_STRIPE_WIDTH = 6u;
const HOST_STRIPE_PERIOD = 20u;

@vertex
fn host_vertex(in: HostVertex) -> HostFragment {
    host_set_sliders();
    var out: HostFragment;
    out.pixel = host_draw.clip_from_local * vec4f(in.position, 1.0);
    out.position = (host_draw.world_from_local * vec4f(in.position, 1.0)).xyz;
    let corner = vec2u(in.index % 3u) == vec2u(0u, 1u);
    out.uv_and_weights = vec4f((host_draw.image_from_uv * vec3f(in.uv, 1.0)).xy, vec2f(corner));
    out.normal_or_primary = host_unit(host_draw.normal_from_local * in.normal);
    out.color_or_highlight = in.color;
    if HOST_LIT && HOST_AT_VERTICES {
        let lit_at = (host_draw.world_from_local * vec4f(in.lit_at, 1.0)).xyz;
        let sum = host_lit(lit_at, out.normal_or_primary, in.color, out.uv_and_weights.xy);
        let clamped = clamp_at_vertex(sum[0], sum[1], host_model());
        out.normal_or_primary = clamped[0];
        out.color_or_highlight = clamped[1];
        if HOST_MAPPED {
            // A shadow can take away only what clamping has left.
            let kept = vec4f(clamped[0] - saturate(sum[0] - host_shared.rgb), dot(clamped[1], vec3f(1.0)));
            host_pass_shares(&out, kept / max(vec4f(host_shared.rgb, dot(sum[1], vec3f(1.0))), vec4f(1e-6)));
        }
        // A negative highlight passes the stopped loop's number to the fragment stage.
        if HOST_HAS_LOOPS && host_stopped_loop > 0.0 {
            out.color_or_highlight.b = -HOST_STOPPED_SCALE * host_stopped_loop;
        }
    }
    return out;
}

fn host_display_from_linear(c: vec3f) -> vec3f {
    return select(1.055 * pow(max(c, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, c * 12.92, c <= vec3f(0.0031308));
}

fn host_linear_from_display(c: vec3f) -> vec3f {
    return select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045));
}

fn host_texel(map: texture_2d<f32>, uv: vec2f, present: bool, srgb: bool) -> vec4f {
    if !present {
        return vec4f(1.0);
    }
    let texel = textureSample(map, host_sampler, uv);
    return vec4f(select(texel.rgb, host_display_from_linear(texel.rgb), srgb), texel.a);
}

fn host_color_texel(map: texture_2d<f32>, uv: vec2f, present: bool, srgb: bool) -> vec4f {
    let texel = host_texel(map, uv, present, srgb && !HOST_LINEAR);
    return vec4f(select(texel.rgb, host_linear_from_display(texel.rgb), HOST_LINEAR && present && !srgb), texel.a);
}

// The twin of `optics/normal_map.rs`. Here v grows down the image.
fn host_bumped(plain: vec3f, position: vec3f, uv: vec2f) -> vec3f {
    let steps = mat2x3f(dpdx(position), dpdy(position));
    let uv_steps = mat2x2f(dpdx(uv), dpdy(uv));
    let turn = sign(determinant(uv_steps));
    let along_u = steps * vec2f(uv_steps[1].y, -uv_steps[0].y) * turn;
    let along_v = steps * vec2f(uv_steps[1].x, -uv_steps[0].x) * turn;
    let tangent = host_unit(along_u - plain * dot(plain, along_u));
    let bitangent = cross(plain, tangent) * sign(dot(cross(plain, tangent), along_v));
    let local = 2.0 * host_texel(host_normal_map, uv, true, HOST_NORMAL_MAP_SRGB).rgb - 1.0;
    let bumped = host_unit((tangent * local.x + bitangent * local.y) * host_draw.normal_strength + plain * local.z);
    // A mesh with no texture coordinates has the same ones everywhere, and their steps are only rounding.
    let has_no_area = turn == 0.0 || length(uv_steps[0]) + length(uv_steps[1]) < 1e-6 * length(uv);
    return select(bumped, plain, has_no_area);
}

// How much of this pixel each of three lights leaves in shadow. Alpha is the share that receivers cover.
fn host_coverage(mask: texture_2d<f32>, index: u32, pixel: vec2f) -> vec3f {
    let size = textureDimensions(mask);
    let at = vec2u(vec2i(pixel) - host_view.mask_origins[index].xy);
    let covered = textureLoad(mask, min(at, size - 1u), 0);
    return select(vec3f(), covered.rgb / max(covered.a, 1e-3), all(at < size));
}

// How much of a light reaches this point, from 0 to 1, by its planar shadow.
fn host_visibility(coverage: f32, light: Light, position: vec3f) -> f32 {
    return 1.0 - select(0.0, coverage * host_view.shadow_opacity, reaches(light, toward_light(light, position)));
}

@fragment
fn host_fragment(in: HostFragment) -> @location(0) vec4f {
    host_set_sliders();
    let uv = in.uv_and_weights.xy;
    let texel = host_color_texel(host_texture, uv, HOST_TEXTURE, HOST_TEXTURE_SRGB);
    var color = saturate(select(host_draw.diffuse, in.color_or_highlight, HOST_COLORS)) * texel.rgb;
    var normal = host_unit(in.normal_or_primary);
    if HOST_NORMAL_MAP && !HOST_AT_VERTICES {
        normal = host_bumped(normal, in.position, uv);
    }
    if HOST_MAPPED {
        host_all_lookups(in.position, host_unit(cross(host_unit(dpdx(in.position)), host_unit(dpdy(in.position)))));
    }
    if HOST_LIT {
        var sum = array(in.normal_or_primary, in.color_or_highlight);
        if !HOST_AT_VERTICES {
            sum = host_lit(in.position, normal, in.color_or_highlight, uv);
        } else if HOST_MAPPED {
            let hidden = host_hidden(in);
            sum = array(sum[0] - hidden.rgb, sum[1] * saturate(1.0 - hidden.w / max(dot(sum[1], vec3f(1.0)), 1e-6)));
        }
        if HOST_EMISSION_MAP {
            sum[0] += host_draw.emission * host_color_texel(host_emission_map, uv, true, HOST_EMISSION_MAP_SRGB).rgb;
        }
        let gloss = host_texel(host_specular_map, uv, HOST_SPECULAR_MAP, HOST_SPECULAR_MAP_SRGB).rgb;
        color = saturate(combine(sum[0], sum[1] * gloss, texel.rgb, host_model()));
    }
    if HOST_NORMALS {
        color = normal * 0.5 + 0.5;
    }
    if HOST_WIREFRAME {
        let weights = vec3f(in.uv_and_weights.zw, 1.0 - in.uv_and_weights.z - in.uv_and_weights.w);
        let away = weights / max(fwidth(weights), vec3f(1e-12));
        color = mix(vec3f(0.9), color * 0.3, saturate(min(away.x, min(away.y, away.z))));
    }
    color = host_all_shadows(color, in.pixel.xy, in.position);
    if HOST_CUTOUT && texel.a < host_draw.alpha_cutoff {
        discard;
    }
    if HOST_LINEAR != HOST_LINEAR_TARGET {
        color = select(host_linear_from_display(color), host_display_from_linear(color), HOST_LINEAR);
    }
    if HOST_HAS_LOOPS {
        let at_vertices = select(0.0, round(-in.color_or_highlight.b / HOST_STOPPED_SCALE), HOST_LIT && HOST_AT_VERTICES);
        let number = max(host_stopped_loop, at_vertices);
        if number > 0.0 && (u32(in.pixel.x) + u32(in.pixel.y)) % HOST_STRIPE_PERIOD < HOST_STRIPE_WIDTH {
            color = (HOST_STRIPE - vec3f(0.0, 0.0, number)) / 255.0;
        }
    }
    return vec4f(color, 1.0);
}

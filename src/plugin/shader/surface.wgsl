// The vertex and fragment stages that draw a surface. They call the lighting shader, which a user may have written.
//
// This text is joined to the user's, so every name here starts with "host" to stay clear of the user's names. A line
// that ends in "since" and a number is left out for a lighting shader of an earlier interface.
//
// `variant.rs` writes the HOST_ switches, and these functions, which have a line for each slider or light:
//
// - host_set_sliders copies the sliders' values into the lighting shader's variables.
// - host_sum_lights calls host_add_light for each light.
// - host_apply_planar_shadows blends a colour toward the shadow colour for each light that is hidden.
// - host_read_shadow_maps fills host_visibilities.
// - host_write_shares copies host_shares, scaled, into the varyings.
// - host_shadowed_shares adds up the parts of those shares that shadows take away.

// A divisor is raised to at least this, so that dividing zero by zero gives zero.
const HOST_MIN_DIVISOR: f32 = 1e-6;
// The same limit for a squared length. Its inverse square root still fits into an f32.
const HOST_MIN_LENGTH_SQUARED: f32 = 1e-30;
// The same limit for the share of a pixel that receivers cover. It is less than one step of the mask's 8 bits.
const HOST_MIN_RECEIVER_COVERAGE: f32 = 1e-3;
// The same limit for how much a barycentric weight changes over one pixel.
const HOST_MIN_WEIGHT_STEP: f32 = 1e-12;
// A change in the texture coordinates that is less than this share of their size is only a rounding error.
const HOST_UV_ROUNDING_ERROR: f32 = 1e-6;
// This is added to texture coordinates before the nearest texel is chosen. A mesh without coordinates lies exactly on
// the corner of an image, where the rounding errors of interpolation would otherwise choose between four texels.
const HOST_TEXEL_EDGE_MARGIN: f32 = 5e-7;
// This share of a level is added before rounding down, so that a rounding error cannot cost a whole level.
// `to_bytes_rounding_down` in `optics/color.rs` allows the same.
const HOST_LEVEL_ROUNDING_ERROR: f32 = 0.001;

// The wireframe dims a surface by this factor, and draws its lines in this grey. The CPU renderer does the same.
const HOST_WIREFRAME_DIMMING: f32 = 0.3;
const HOST_WIREFRAME_GREY: f32 = 0.9;

// A stopped loop's number is multiplied by this to pass it in a colour. That is far beyond any real colour.
const HOST_STOPPED_LOOP_SCALE: f32 = 1000.0;
// The width of the stripes that warn of a stopped loop, and the distance from one to the next, in pixels.
const HOST_STRIPE_WIDTH = 6u;
const HOST_STRIPE_PERIOD = 20u;

struct HostVertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec3f,
    @location(3) color: vec3f,
    // The point to light. It is the triangle's centre under flat shading, and otherwise the position again.
    @location(4) lit_position: vec3f,
}

// Each varying costs time on a software renderer, so two of them have two uses. They hold the normal and the vertex
// colour under per-pixel shading, and the primary colour and the highlight when the vertices are lit.
struct HostFragment {
    @builtin(position) pixel: vec4f,
    // The position is in world space.
    @location(0) position: vec3f,
    // The texture coordinates are in xy. Two of the barycentric weights, which the wireframe needs, are in zw.
    @location(1) uv_and_weights: vec4f,
    @location(2) normal_or_primary: vec3f,
    @location(3) color_or_highlight: vec3f,
    // The varyings for the lights' shares are inserted here.
}

// The two sums over the lights. They are kept apart, because a texture may multiply only the first.
struct HostColors {
    // This is the sum of the emission, the ambient terms and the diffuse terms.
    primary: vec3f,
    highlight: vec3f,
}

// In the fragment stage, this is how much of each light its shadow map lets through, from 0 to 1.
var<private> host_visibilities: array<f32, 8>;
// A lit vertex cannot know which of its pixels will be in shadow. So it records each light's share of its colours: the
// diffuse term in rgb, and the sum of the highlight's channels in w. The fragment stage takes shadowed shares away.
var<private> host_shares: array<vec4f, 8>;
var<private> host_sum_of_shares: vec4f;

// The number of iterations that the lighting shader's loops have made for the current light.
var<private> host_iterations: u32;
// The number of the first loop that was stopped, counted from 1. It is 0 while none has been stopped.
var<private> host_stopped_loop: f32;

// Counts one iteration, and says whether the loop must stop. `loops.rs` puts a call to this into each loop.
fn host_is_out_of_iterations(loop_number: f32) -> bool {
    host_iterations += 1u;
    let is_out = host_iterations > HOST_LOOP_ITERATIONS;
    host_stopped_loop = select(host_stopped_loop, loop_number, is_out && host_stopped_loop == 0.0);
    return is_out;
}

// Normalizes a vector. Unlike normalize(), it returns zero for a zero vector.
fn host_unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), HOST_MIN_LENGTH_SQUARED));
}

fn host_sum_of_channels(color: vec3f) -> f32 {
    return dot(color, vec3f(1.0));
}

// Encodes linear light with the sRGB curve. pow() is undefined at 0, so its base is kept above that.
fn host_display_from_linear(color: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, color * 12.92, color <= vec3f(0.0031308));
}

// Decodes a display value with the sRGB curve.
fn host_linear_from_display(color: vec3f) -> vec3f {
    let curved = pow((color + 0.055) / 1.055, vec3f(2.4));
    return select(curved, color / 12.92, color <= vec3f(0.04045));
}

// Returns the light model, as the lighting shader's struct.
fn host_model() -> Model {
    return Model(
        HOST_PHONG, HOST_SEPARATE_SPECULAR, HOST_BACKLIT_HIGHLIGHTS,
        HOST_COOK_TORRANCE, // since 2
    );
}

// Returns a light, as the lighting shader's struct. The last three arguments are constants, which lets the driver
// drop the code for other kinds of light.
fn host_light(index: u32, w: f32, has_cone: bool, fades: bool) -> Light {
    let light = &host_view.lights[index];
    return Light(
        vec4f(light.position, w), light.direction, has_cone, light.cos_cutoff, light.spot_exponent,
        light.ambient, light.diffuse, light.specular, select(vec3f(1.0, 0.0, 0.0), light.attenuation, fades),
        light.least_divisor, light.spot_penumbra, // since 2
    );
}

// Adds one light's terms to the sums.
fn host_add_light(sum: HostColors, light: Light, surface: Surface, index: u32, has_shadow_map: bool) -> HostColors {
    // Once a loop has been stopped, the remaining lights get no new iterations.
    if HOST_HAS_LOOPS && host_stopped_loop == 0.0 {
        host_iterations = 0u;
    }
    let terms = light_terms(light, surface, host_model());
    let highlight = select(vec3f(), terms.specular, HOST_HIGHLIGHT);

    if has_shadow_map && HOST_LIT_AT_VERTICES {
        host_shares[index] = vec4f(terms.diffuse, host_sum_of_channels(highlight));
        host_sum_of_shares += host_shares[index];
    }
    let visibility = select(1.0, host_visibilities[index], has_shadow_map && !HOST_LIT_AT_VERTICES);
    return HostColors(sum.primary + terms.ambient + visibility * terms.diffuse, sum.highlight + visibility * highlight);
}

// Evaluates the lighting equation at one point, for all lights.
fn host_light_point(position: vec3f, normal: vec3f, vertex_color: vec3f, uv: vec2f) -> HostColors {
    let surface = Surface(
        position,
        normal,
        select(host_view.viewer, host_unit(host_view.viewer - position), HOST_LOCAL_VIEWER),
        select(host_draw.ambient, vertex_color, HOST_VERTEX_COLORS),
        select(host_draw.diffuse, vertex_color, HOST_VERTEX_COLORS),
        host_draw.specular,
        host_draw.shininess,
        host_draw.roughness, vec2f(uv.x, 1.0 - uv.y), host_view.seconds, // since 2
    );
    // If there is an emission map, the emission is added later, at each pixel.
    let emission = select(vec3f(), host_draw.emission, HOST_EMISSION && !HOST_EMISSION_MAP);
    return host_sum_lights(HostColors(emission + surface.ambient * host_view.ambient, vec3f()), surface);
}

// Returns the factors by which clamping has reduced the lights' shares. A shadow can take away only what is left.
fn host_share_scale(sum: HostColors, clamped: HostColors) -> vec4f {
    let primary_in_full_shadow = saturate(sum.primary - host_sum_of_shares.rgb);
    let after_clamping = vec4f(clamped.primary - primary_in_full_shadow, host_sum_of_channels(clamped.highlight));
    let before_clamping = vec4f(host_sum_of_shares.rgb, host_sum_of_channels(sum.highlight));
    return after_clamping / max(before_clamping, vec4f(HOST_MIN_DIVISOR));
}

@vertex
fn host_vertex(in: HostVertex) -> HostFragment {
    host_set_sliders();

    var out: HostFragment;
    out.pixel = host_draw.clip_from_local * vec4f(in.position, 1.0);
    out.position = (host_draw.world_from_local * vec4f(in.position, 1.0)).xyz;
    let uv = (host_draw.image_from_uv * vec3f(in.uv, 1.0)).xy;
    // In a faceted mesh every three vertices are a triangle. Their weights are (1, 0), (0, 1) and (0, 0).
    let weights = vec2f(vec2u(in.index % 3u) == vec2u(0u, 1u));
    out.uv_and_weights = vec4f(uv, weights);
    let normal = host_unit(host_draw.normal_from_local * in.normal);
    out.normal_or_primary = normal;
    out.color_or_highlight = in.color;

    if HOST_LIT && HOST_LIT_AT_VERTICES {
        let lit_position = (host_draw.world_from_local * vec4f(in.lit_position, 1.0)).xyz;
        let sum = host_light_point(lit_position, normal, in.color, uv);
        let clamped_pair = clamp_at_vertex(sum.primary, sum.highlight, host_model());
        let clamped = HostColors(clamped_pair[0], clamped_pair[1]);
        out.normal_or_primary = clamped.primary;
        out.color_or_highlight = clamped.highlight;
        if HOST_SHADOW_MAPS {
            host_write_shares(&out, host_share_scale(sum, clamped));
        }
        // A negative highlight passes the stopped loop's number to the fragment stage.
        if HOST_HAS_LOOPS && host_stopped_loop > 0.0 {
            out.color_or_highlight.b = -HOST_STOPPED_LOOP_SCALE * host_stopped_loop;
        }
    }
    return out;
}

// Reads a texture, which repeats, with the material's filter.
fn host_sample(map: texture_2d<f32>, uv: vec2f) -> vec4f {
    if !HOST_NEAREST_TEXELS {
        return textureSample(map, host_sampler, uv);
    }
    let size = textureDimensions(map);
    // fract() can round a tiny negative number up to 1.
    let texel = min(vec2u(fract(uv + HOST_TEXEL_EDGE_MARGIN) * vec2f(size)), size - 1u);
    // The alpha is still blended, so that holes have the same shape as in the shadow and on the CPU.
    return vec4f(textureLoad(map, texel, 0).rgb, textureSampleLevel(map, host_sampler, uv, 0.0).a);
}

// Samples one of the material's textures, and returns the values as the image stores them. If the material does not
// have that texture, it returns white.
fn host_stored_texel(map: texture_2d<f32>, uv: vec2f, is_present: bool, is_srgb: bool) -> vec4f {
    if !is_present {
        return vec4f(1.0);
    }
    let texel = host_sample(map, uv);
    // The GPU has decoded an sRGB texture, which this undoes.
    return vec4f(select(texel.rgb, host_display_from_linear(texel.rgb), is_srgb), texel.a);
}

// Samples a texture that holds colours. The result is linear light if the lighting uses that, and else a display value.
fn host_color_texel(map: texture_2d<f32>, uv: vec2f, is_present: bool, is_srgb: bool) -> vec4f {
    let texel = host_stored_texel(map, uv, is_present, is_srgb && !HOST_LINEAR);
    let needs_decoding = HOST_LINEAR && is_present && !is_srgb;
    return vec4f(select(texel.rgb, host_linear_from_display(texel.rgb), needs_decoding), texel.a);
}

// Returns the normal as the normal map tilts it. The tangent frame comes from screen-space derivatives, so the mesh
// needs no tangents. `optics/normal_map.rs` does the same on the CPU, except that here v grows down the image.
fn host_bumped(normal: vec3f, position: vec3f, uv: vec2f) -> vec3f {
    let position_steps = mat2x3f(dpdx(position), dpdy(position));
    let uv_steps = mat2x2f(dpdx(uv), dpdy(uv));
    let orientation = sign(determinant(uv_steps));
    let along_u = position_steps * vec2f(uv_steps[1].y, -uv_steps[0].y) * orientation;
    let along_v = position_steps * vec2f(uv_steps[1].x, -uv_steps[0].x) * orientation;
    let tangent = host_unit(along_u - normal * dot(normal, along_u));
    let bitangent = cross(normal, tangent) * sign(dot(cross(normal, tangent), along_v));

    let in_tangent_space = 2.0 * host_stored_texel(host_normal_map, uv, true, HOST_NORMAL_MAP_SRGB).rgb - 1.0;
    let tilt = (tangent * in_tangent_space.x + bitangent * in_tangent_space.y) * host_draw.normal_strength;
    let bumped = host_unit(tilt + normal * in_tangent_space.z);

    // A mesh without texture coordinates has the same ones everywhere, so their steps are only rounding errors.
    let is_uv_constant = length(uv_steps[0]) + length(uv_steps[1]) < HOST_UV_ROUNDING_ERROR * length(uv);
    return select(bumped, normal, orientation == 0.0 || is_uv_constant);
}

// Returns the colours that the vertices have passed on, without the shares of the lights that shadow maps hide.
fn host_interpolated_colors(in: HostFragment) -> HostColors {
    var colors = HostColors(in.normal_or_primary, in.color_or_highlight);
    if HOST_SHADOW_MAPS {
        let shadowed = host_shadowed_shares(in);
        let whole_highlight = max(host_sum_of_channels(colors.highlight), HOST_MIN_DIVISOR);
        colors.primary -= shadowed.rgb;
        colors.highlight *= saturate(1.0 - shadowed.w / whole_highlight);
    }
    return colors;
}

// Returns the colour of a lit surface, with its textures and with the shadows of shadow maps.
fn host_lit_color(in: HostFragment, normal: vec3f, texel: vec3f) -> vec3f {
    let uv = in.uv_and_weights.xy;
    if HOST_SHADOW_MAPS {
        let face_normal = host_unit(cross(host_unit(dpdx(in.position)), host_unit(dpdy(in.position))));
        host_read_shadow_maps(in.position, face_normal);
    }

    var colors: HostColors;
    if HOST_LIT_AT_VERTICES {
        colors = host_interpolated_colors(in);
    } else {
        colors = host_light_point(in.position, normal, in.color_or_highlight, uv);
    }

    if HOST_EMISSION_MAP {
        let emission_texel = host_color_texel(host_emission_map, uv, true, HOST_EMISSION_MAP_SRGB).rgb;
        colors.primary += host_draw.emission * emission_texel;
    }
    let specular_texel = host_stored_texel(host_specular_map, uv, HOST_SPECULAR_MAP, HOST_SPECULAR_MAP_SRGB).rgb;
    return saturate(combine(colors.primary, colors.highlight * specular_texel, texel, host_model()));
}

// Dims a colour, and draws a line where the pixel is near an edge of its triangle.
fn host_with_wireframe(color: vec3f, two_weights: vec2f) -> vec3f {
    let weights = vec3f(two_weights, 1.0 - two_weights.x - two_weights.y);
    let pixels_to_edges = weights / max(fwidth(weights), vec3f(HOST_MIN_WEIGHT_STEP));
    let pixels_to_nearest_edge = min(pixels_to_edges.x, min(pixels_to_edges.y, pixels_to_edges.z));
    return mix(vec3f(HOST_WIREFRAME_GREY), color * HOST_WIREFRAME_DIMMING, saturate(pixels_to_nearest_edge));
}

// Returns how much of a pixel is in the planar shadow of each of a mask's three lights. The mask's alpha is the share
// of the pixel that receivers cover, and only that part counts.
fn host_mask_coverage(mask: texture_2d<f32>, mask_index: u32, pixel: vec2f) -> vec3f {
    let size = textureDimensions(mask);
    // A pixel to the left of the mask, or above it, wraps round to a huge coordinate.
    let texel = vec2u(vec2i(pixel) - host_view.mask_origins[mask_index].xy);
    let coverage = textureLoad(mask, min(texel, size - 1u), 0);
    return select(vec3f(), coverage.rgb / max(coverage.a, HOST_MIN_RECEIVER_COVERAGE), all(texel < size));
}

// Returns how much of a point's colour a light's planar shadow leaves, from 0 to 1. A spot casts no shadow outside
// its cone.
fn host_planar_visibility(coverage: f32, light: Light, position: vec3f) -> f32 {
    let is_inside_cone = reaches(light, toward_light(light, position));
    return 1.0 - select(0.0, coverage * host_view.shadow_opacity, is_inside_cone);
}

// Converts a colour to what the render target expects: linear light, or a display value.
fn host_for_target(color: vec3f) -> vec3f {
    if HOST_LINEAR == HOST_LINEAR_TARGET {
        return color;
    }
    return select(host_linear_from_display(color), host_display_from_linear(color), HOST_LINEAR);
}

// Rounds a display value down to one of a byte's levels. The render target itself would take the nearest level.
fn host_rounded_down(color: vec3f) -> vec3f {
    return floor(color * 255.0 + HOST_LEVEL_ROUNDING_ERROR) / 255.0;
}

// Draws diagonal stripes over a colour if a loop was stopped, either in this stage or at the vertices.
fn host_with_warning_stripes(color: vec3f, in: HostFragment) -> vec3f {
    let passed_on = round(-in.color_or_highlight.b / HOST_STOPPED_LOOP_SCALE);
    let stopped_at_vertices = select(0.0, passed_on, HOST_LIT && HOST_LIT_AT_VERTICES);
    let loop_number = max(host_stopped_loop, stopped_at_vertices);
    let is_on_stripe = (u32(in.pixel.x) + u32(in.pixel.y)) % HOST_STRIPE_PERIOD < HOST_STRIPE_WIDTH;
    if loop_number > 0.0 && is_on_stripe {
        return (HOST_STRIPE - vec3f(0.0, 0.0, loop_number)) / 255.0;
    }
    return color;
}

@fragment
fn host_fragment(in: HostFragment) -> @location(0) vec4f {
    host_set_sliders();

    let uv = in.uv_and_weights.xy;
    let texel = host_color_texel(host_texture, uv, HOST_TEXTURE, HOST_TEXTURE_SRGB);
    var normal = host_unit(in.normal_or_primary);
    if HOST_NORMAL_MAP && !HOST_LIT_AT_VERTICES {
        normal = host_bumped(normal, in.position, uv);
    }

    var color: vec3f;
    if HOST_SHOW_NORMALS {
        color = normal * 0.5 + 0.5;
    } else if HOST_LIT {
        color = host_lit_color(in, normal, texel.rgb);
    } else {
        color = saturate(select(host_draw.diffuse, in.color_or_highlight, HOST_VERTEX_COLORS)) * texel.rgb;
    }
    if HOST_WIREFRAME {
        color = host_with_wireframe(color, in.uv_and_weights.zw);
    }
    color = host_apply_planar_shadows(color, in.pixel.xy, in.position);

    if HOST_HOLES && texel.a < host_draw.alpha_cutoff {
        discard;
    }
    color = host_for_target(color);
    if HOST_ROUND_DOWN {
        color = host_rounded_down(color);
    }
    if HOST_HAS_LOOPS {
        color = host_with_warning_stripes(color, in);
    }
    return vec4f(color, 1.0);
}

// Phong Lab interface 2
//
// This is OpenGL 2.1's lighting equation. Edit this file and save it, and the picture changes.
//
// This is plain WGSL, with no imports, bindings or entry points. Keep the four structs that follow, and the
// signatures of toward_light, reaches, light_terms, combine and clamp_at_vertex. You may change all the rest.
// Colours are display values, unless the scene has linear light. Positions and directions are in world space.
//
// You can have up to eight sliders, whose values are saved with the scene. Declare each one like this:
//     var<private> bands: f32 = 4.0; // slider 1..8

struct Light {
    // This is like GL_POSITION. For a directional light w is 0, and xyz points toward the light.
    position: vec4f,
    // The unit direction in which a spot shines.
    direction: vec3f,
    has_cone: bool,
    cos_cutoff: f32,
    spot_exponent: f32,
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    // The constant, linear and quadratic factors: k0, k1 and k2.
    attenuation: vec3f,
    least_divisor: f32, // since 2
    // In radians. // since 2
    spot_penumbra: f32, // since 2
}

// A point to be lit, and its material.
struct Surface {
    position: vec3f,
    normal: vec3f,
    toward_viewer: vec3f,
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    shininess: f32,
    roughness: f32, // since 2
    // From the image's bottom left. // since 2
    uv: vec2f, // since 2
    // In seconds. It stands still while the scene is paused. // since 2
    time: f32, // since 2
}

struct Model {
    // If this is true, the highlight uses R·V (Phong) in place of N·H (Blinn).
    phong: bool,
    separate_specular: bool,
    backlit_highlights: bool,
    cook_torrance: bool, // since 2
}

// The three colours that one light adds to a point.
struct Terms {
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
}

// normalize() gives NaN for a zero vector, such as L for a light that is exactly on the surface. This gives zero.
fn normalize_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

// Returns xⁿ, with 0⁰ = 1. The built-in pow() is undefined for x ≤ 0.
fn power(base: f32, exponent: f32) -> f32 {
    return select(select(0.0, pow(max(base, 1e-30), exponent), base > 0.0), 1.0, exponent == 0.0);
}

// Returns L, the unit vector from a point toward the light.
fn toward_light(light: Light, position: vec3f) -> vec3f {
    if light.position.w == 0.0 {
        return light.position.xyz;
    }
    return normalize_or_zero(light.position.xyz - position);
}

// Returns 1 / (k0 + k1 d + k2 d²), where d is the distance to the light. A directional light does not fade.
fn attenuation(light: Light, position: vec3f) -> f32 {
    if light.position.w == 0.0 {
        return 1.0;
    }
    let d = length(light.position.xyz - position);
    return 1.0 / max(dot(light.attenuation, vec3f(1.0, d, d * d)), light.least_divisor);
}

// Says whether a point is inside the light's cone. l is the point's L. A light without a cone reaches every point.
fn reaches(light: Light, l: vec3f) -> bool {
    return !light.has_cone || dot(-l, light.direction) >= light.cos_cutoff;
}

// Softens a spot's edge. It returns 1 − 3s² + 2s³, where s goes from 0 to 1 across the penumbra.
fn spot_edge(light: Light, l: vec3f) -> f32 {
    let inside = acos(light.cos_cutoff) - acos(clamp(dot(-l, light.direction), -1.0, 1.0));
    let s = 1.0 - saturate(inside / max(light.spot_penumbra, 1e-9));
    return select(1.0 - s * s * (3.0 - 2.0 * s), 1.0, light.spot_penumbra == 0.0);
}

// Returns (−L·D)^exponent inside the cone, and 0 outside it. D is the direction in which the spot shines.
fn spot_factor(light: Light, l: vec3f) -> f32 {
    if !light.has_cone {
        return 1.0;
    }
    return select(0.0, power(dot(-l, light.direction), light.spot_exponent) * spot_edge(light, l), reaches(light, l));
}

// R = 2 (N·L) N − L is the direction in which a mirror would reflect the light.
fn mirror_direction(n: vec3f, l: vec3f) -> vec3f {
    return 2.0 * dot(n, l) * n - l;
}

// Returns H, the unit vector that is halfway between L and V.
fn halfway(l: vec3f, v: vec3f) -> vec3f {
    return normalize_or_zero(l + v);
}

// Returns R·V for Phong's highlight, or N·H for Blinn's.
fn highlight_cosine(n: vec3f, l: vec3f, v: vec3f, model: Model) -> f32 {
    if model.phong {
        return dot(mirror_direction(n, l), v);
    }
    return dot(n, halfway(l, v));
}

// Returns max(cosine, 0)ⁿ where N·L > 0, and 0 elsewhere. The cosine is limited to 1, because rounding can take it
// past 1, and a large n would magnify that error.
fn specular_factor(surface: Surface, l: vec3f, model: Model) -> f32 {
    let cosine = min(highlight_cosine(surface.normal, l, surface.toward_viewer, model), 1.0);
    let faces_light = dot(surface.normal, l) > 0.0 || model.backlit_highlights;
    return select(0.0, power(cosine, surface.shininess), faces_light);
}

// Returns the GGX distribution of microfacets, D = α² / (π ((N·H)² (α² − 1) + 1)²). It is computed from |N×H|², which
// stays accurate near the peak.
fn ggx(n: vec3f, h: vec3f, alpha: f32) -> f32 {
    let spread = dot(cross(n, h), cross(n, h)) + dot(n, h) * dot(n, h) * alpha * alpha;
    return select(0.0, alpha * alpha / max(3.14159265 * spread * spread, 1e-20), dot(n, h) > 0.0);
}

// Returns G1 / c for a cosine c. Smith's masking term is G1 = 2 c / (c + √(α² + (1 − α²) c²)).
fn smith_over_cosine(cosine: f32, alpha: f32) -> f32 {
    return 2.0 / (cosine + sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine));
}

// Returns Schlick's approximation of the Fresnel term, F = F0 + (1 − F0) (1 − V·H)⁵.
fn schlick(head_on: vec3f, cosine: f32) -> vec3f {
    return head_on + (1.0 - head_on) * power(1.0 - saturate(cosine), 5.0);
}

// Returns the Cook-Torrance highlight, π D G F / (4 N·V), with α = roughness² and F0 = ks. If ks is black, the surface
// has no highlight.
fn cook_torrance(surface: Surface, l: vec3f) -> vec3f {
    let h = halfway(l, surface.toward_viewer);
    let alpha = power(clamp(surface.roughness, 0.03, 1.0), 2.0);
    let to_light = max(dot(surface.normal, l), 0.0);
    let to_viewer = max(dot(surface.normal, surface.toward_viewer), 0.0);
    let masking_over_view = to_light * smith_over_cosine(to_light, alpha) * smith_over_cosine(to_viewer, alpha);
    let has_highlight = any(surface.specular != vec3f());
    let fresnel = select(vec3f(), schlick(surface.specular, dot(surface.toward_viewer, h)), has_highlight);
    return 3.14159265 * ggx(surface.normal, h, alpha) * masking_over_view * fresnel / 4.0;
}

// Returns one light's three terms. Each is multiplied by the attenuation and by the spot factor.
//     ambient = ka La,   diffuse = max(N·L, 0) kd Ld,   specular = highlight ks Ls
fn light_terms(light: Light, surface: Surface, model: Model) -> Terms {
    let l = toward_light(light, surface.position);
    let strength = attenuation(light, surface.position) * spot_factor(light, l);
    let ambient = surface.ambient * light.ambient;
    let diffuse = max(dot(surface.normal, l), 0.0) * surface.diffuse * light.diffuse;
    var specular = specular_factor(surface, l, model) * surface.specular * light.specular;
    if model.cook_torrance {
        specular = cook_torrance(surface, l) * light.specular;
    }
    return Terms(strength * ambient, strength * diffuse, strength * specular);
}

// Returns the pixel's colour, from the sums over all lights. The primary colour is emission + ambient + diffuse.
fn combine(primary: vec3f, highlight: vec3f, texel: vec3f, model: Model) -> vec3f {
    if model.separate_specular {
        return saturate(saturate(primary) * texel + saturate(highlight));
    }
    return saturate(primary + highlight) * texel;
}

// Gouraud and flat shading clamp both colours before they are interpolated. Without separate_specular, the
// returned highlight is only what it adds to the clamped sum. A specular map can still scale that at each pixel.
fn clamp_at_vertex(primary: vec3f, highlight: vec3f, model: Model) -> array<vec3f, 2> {
    let clamped = saturate(primary);
    if model.separate_specular {
        return array(clamped, saturate(highlight));
    }
    return array(clamped, saturate(primary + highlight) - clamped);
}

// Phong Lab interface 2
//
// Toon shading looks like a cartoon. It rounds N·L to a few flat bands, gives the highlight a hard edge, and draws a
// dark outline where the surface turns away from the eye.

var<private> bands: f32 = 3.0; // slider 1..8
var<private> ink: f32 = 0.25; // slider 0..0.6
var<private> stripes: f32 = 0.0; // slider 0..1

fn light_terms(light: Light, surface: Surface, model: Model) -> Terms {
    let l = toward_light(light, surface.position);
    let shows = f32(reaches(light, l) && abs(dot(surface.normal, surface.toward_viewer)) >= ink);
    let band = ceil(max(dot(surface.normal, l), 0.0) * round(bands)) / round(bands);
    // The stripes follow the texture coordinates, and move as time passes.
    let stripe = 1.0 - stripes * step(0.5, fract(8.0 * surface.uv.y + 0.5 * surface.time));
    let cosine = max(dot(surface.normal, normalize(l + surface.toward_viewer)), 1e-6);
    let glint = f32(band > 0.0 && pow(cosine, surface.shininess) > 0.5);
    return Terms(
        surface.ambient * light.ambient,
        shows * band * stripe * surface.diffuse * light.diffuse,
        shows * glint * surface.specular * light.specular,
    );
}

// Every lighting shader must have the structs and functions below. The comments in lighting.wgsl explain them.

struct Light {
    position: vec4f,
    direction: vec3f,
    has_cone: bool,
    cos_cutoff: f32,
    spot_exponent: f32,
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    attenuation: vec3f,
    least_divisor: f32,
    spot_penumbra: f32,
}

struct Surface {
    position: vec3f,
    normal: vec3f,
    toward_viewer: vec3f,
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    shininess: f32,
    roughness: f32,
    uv: vec2f,
    time: f32,
}

struct Model {
    phong: bool,
    separate_specular: bool,
    backlit_highlights: bool,
    cook_torrance: bool,
}

struct Terms {
    ambient: vec3f,
    diffuse: vec3f,
    specular: vec3f,
}

fn toward_light(light: Light, position: vec3f) -> vec3f {
    return normalize(light.position.xyz - position * light.position.w);
}

fn reaches(light: Light, l: vec3f) -> bool {
    return !light.has_cone || dot(-l, light.direction) >= light.cos_cutoff;
}

fn combine(primary: vec3f, highlight: vec3f, texel: vec3f, model: Model) -> vec3f {
    return saturate(primary) * texel + highlight;
}

fn clamp_at_vertex(primary: vec3f, highlight: vec3f, model: Model) -> array<vec3f, 2> {
    return array(saturate(primary), saturate(highlight));
}

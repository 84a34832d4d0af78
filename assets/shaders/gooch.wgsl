// Phong Lab interface 2
//
// Gooch shading is for technical drawings. It shades from a cool colour to a warm one, and not from dark to light, so
// that no detail is lost in the dark.

var<private> cool: f32 = 0.5; // slider 0..1
var<private> warm: f32 = 0.45; // slider 0..1
var<private> own_color: f32 = 0.5; // slider 0..1

fn light_terms(light: Light, surface: Surface, model: Model) -> Terms {
    let l = toward_light(light, surface.position);
    let away = vec3f(0.0, 0.0, cool) + 0.4 * own_color * surface.diffuse;
    let toward = vec3f(warm, warm, 0.0) + own_color * surface.diffuse;
    let tone = mix(away, toward, 0.5 + 0.5 * dot(surface.normal, l));
    let glint = pow(max(dot(reflect(-l, surface.normal), surface.toward_viewer), 1e-6), surface.shininess);
    return Terms(surface.ambient * light.ambient, tone * light.diffuse, glint * surface.specular * light.specular);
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

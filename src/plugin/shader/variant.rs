//! Writes the WGSL of a surface's program, specialised for one material, one set of lights and one view.
//!
//! A software renderer runs both sides of a branch. So every switch is compiled in as a constant, and the loops over
//! the lights are unrolled, which lets the driver drop the code that is not used.

use super::{CheckedShader, LIGHTS_PER_MASK, SLIDERS_PER_VECTOR, Slider, loops, source_for_interface};
use crate::base::limits::GPU_LIGHTS;
use crate::optics::lighting::{Shading, Specular};
use crate::optics::shadow_map::ShadowFilter;
use crate::plugin::DebugView;

const BINDINGS: &str = include_str!("bindings.wgsl");
const SURFACE: &str = include_str!("surface.wgsl");
const SHADOW_MAP: &str = include_str!("shadow_map.wgsl");
/// The line of `HostFragment`, in `surface.wgsl`, that is replaced with a varying for each light's share.
const SHARE_VARYINGS_MARKER: &str = "// The varyings for the lights' shares are inserted here.";
/// The first `@location` after those that `HostFragment` always has.
const FIRST_SHARE_LOCATION: usize = 4;

/// The facts about a light that are compiled into the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LightVariant {
    /// Whether it has a position. A directional light has none.
    pub placed: bool,
    pub has_cone: bool,
    /// Whether it has any attenuation.
    pub fades: bool,
    pub casts_shadows: bool,
    /// Whether its shadow maps are the six faces of a cube.
    pub has_cube: bool,
}

/// The facts about one of a material's textures that are compiled into the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MapVariant {
    pub is_present: bool,
    /// Whether the GPU decodes its texels from sRGB. The shader undoes that where it needs the stored values.
    pub is_srgb: bool,
}

/// Everything that is compiled into a surface's program as a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub lights: [Option<LightVariant>; GPU_LIGHTS],
    /// The texture, the specular map, the emission map and the normal map, in that order.
    pub maps: [MapVariant; 4],
    /// Whether those textures are read at the nearest texel, and not filtered.
    pub uses_nearest_texels: bool,
    /// Whether lights affect the surface.
    pub lit: bool,
    pub has_highlight: bool,
    pub has_emission: bool,
    pub has_vertex_colors: bool,
    /// Whether the texture's alpha cuts holes into the surface.
    pub has_holes: bool,
    pub shading: Shading,
    pub specular: Specular,
    pub local_viewer: bool,
    pub separate_specular: bool,
    pub backlit_highlights: bool,
    /// Whether any shadow may fall on the surface.
    pub shadowed: bool,
    /// This is `None` if the shadows are planar.
    pub shadow_map_filter: Option<ShadowFilter>,
    /// Whether the lighting is computed in linear light, and not in display values.
    pub linear: bool,
    pub debug: DebugView,
    /// Whether the render target expects linear light, and not display values.
    pub has_linear_target: bool,
    /// Whether a display value is rounded down to a byte, and not to the nearest byte.
    pub rounds_down: bool,
}

impl Variant {
    /// Returns the whole program. The lighting shader comes first, so that its lines keep their numbers.
    pub fn source(&self, lighting: &CheckedShader) -> String {
        let light_code = self.code_for_lights();
        let surface = source_for_interface(lighting.interface, SURFACE)
            .replace(SHARE_VARYINGS_MARKER, &light_code.share_varyings);
        [
            &loops::bounded(lighting),
            "\n",
            BINDINGS,
            &surface,
            SHADOW_MAP,
            &self.constants(),
            &loops::constants(lighting),
            &slider_function(&lighting.sliders),
            &light_code.functions(),
        ]
        .concat()
    }

    /// Returns the declarations of the `HOST_` switches.
    fn constants(&self) -> String {
        let [texture, specular_map, emission_map, normal_map] = self.maps;
        let switches = [
            ("TEXTURE", texture.is_present),
            ("TEXTURE_SRGB", texture.is_srgb),
            ("SPECULAR_MAP", specular_map.is_present),
            ("SPECULAR_MAP_SRGB", specular_map.is_srgb),
            ("EMISSION_MAP", emission_map.is_present),
            ("EMISSION_MAP_SRGB", emission_map.is_srgb),
            ("NORMAL_MAP", normal_map.is_present),
            ("NORMAL_MAP_SRGB", normal_map.is_srgb),
            ("NEAREST_TEXELS", self.uses_nearest_texels),
            ("LIT", self.lit),
            ("HIGHLIGHT", self.has_highlight),
            ("EMISSION", self.has_emission),
            ("LIT_AT_VERTICES", self.is_lit_at_vertices()),
            ("PHONG", self.specular.uses_mirror_direction()),
            ("COOK_TORRANCE", self.specular.uses_microfacets()),
            ("LINEAR", self.linear),
            ("SHADOW_MAPS", self.reads_shadow_maps()),
            ("PCF", self.shadow_map_filter == Some(ShadowFilter::Pcf)),
            ("SOFT_SHADOWS", self.shadow_map_filter == Some(ShadowFilter::Soft)),
            ("LOCAL_VIEWER", self.local_viewer),
            ("SEPARATE_SPECULAR", self.separate_specular),
            ("BACKLIT_HIGHLIGHTS", self.backlit_highlights),
            ("VERTEX_COLORS", self.has_vertex_colors),
            ("HOLES", self.has_holes),
            ("SHOW_NORMALS", self.debug.normals),
            ("WIREFRAME", self.debug.wireframe),
            ("LINEAR_TARGET", self.has_linear_target),
            ("ROUND_DOWN", self.rounds_down),
        ];
        switches.map(|(name, value)| format!("const HOST_{name} = {value};\n")).concat()
    }

    fn is_lit_at_vertices(&self) -> bool {
        self.shading != Shading::PerPixel
    }

    fn reads_shadow_maps(&self) -> bool {
        self.shadowed && self.lit && self.shadow_map_filter.is_some()
    }

    fn reads_shadow_masks(&self) -> bool {
        self.shadowed && self.shadow_map_filter.is_none()
    }

    fn code_for_lights(&self) -> LightCode {
        let mut code = LightCode::default();
        let mut planar_shadow_count = 0;
        for (index, light) in self.lights.iter().flatten().enumerate() {
            let has_shadow_map = light.casts_shadows && self.reads_shadow_maps();
            code.add_light(index, light, has_shadow_map);
            if has_shadow_map {
                code.add_shadow_map_lookup(index, light);
                if self.is_lit_at_vertices() {
                    code.add_share(index);
                }
            }
            if light.casts_shadows && self.reads_shadow_masks() {
                code.add_planar_shadow(index, light, planar_shadow_count);
                planar_shadow_count += 1;
            }
        }
        code
    }
}

/// Returns the WGSL function that copies the sliders' values from the uniforms into the lighting shader's variables.
fn slider_function(sliders: &[Slider]) -> String {
    let mut assignments = String::new();
    for (index, slider) in sliders.iter().enumerate() {
        let vector = index / SLIDERS_PER_VECTOR;
        let component = index % SLIDERS_PER_VECTOR;
        assignments += &format!("{} = host_view.sliders[{vector}][{component}];\n", slider.name);
    }
    format!("fn host_set_sliders() {{\n{assignments}}}\n")
}

/// Returns the WGSL expression for a light, as the lighting shader's `Light` struct.
fn light_expression(index: usize, light: &LightVariant) -> String {
    let w = if light.placed { "1.0" } else { "0.0" };
    format!("host_light({index}u, {w}, {}, {})", light.has_cone, light.fades)
}

/// The pieces of WGSL that have a line for each light. `surface.wgsl` explains the functions that they go into.
#[derive(Default)]
struct LightCode {
    sum_lights: String,
    apply_planar_shadows: String,
    read_shadow_maps: String,
    share_varyings: String,
    write_shares: String,
    shadowed_shares: String,
}

impl LightCode {
    fn add_light(&mut self, index: usize, light: &LightVariant, has_shadow_map: bool) {
        let light = light_expression(index, light);
        self.sum_lights += &format!("sum = host_add_light(sum, {light}, surface, {index}u, {has_shadow_map});\n");
    }

    fn add_shadow_map_lookup(&mut self, index: usize, light: &LightVariant) {
        let is_parallel = !light.placed;
        let visibility = format!("host_map_visibility({index}u, {}, {is_parallel}, position, normal)", light.has_cube);
        self.read_shadow_maps += &format!("host_visibilities[{index}] = {visibility};\n");
    }

    /// Passes a light's share of the vertex colour to the fragment stage, where its shadow map can take it away.
    fn add_share(&mut self, index: usize) {
        self.share_varyings += &format!("@location({}) share_{index}: vec4f,\n", FIRST_SHARE_LOCATION + index);
        self.write_shares += &format!("(*out).share_{index} = host_shares[{index}] * scale;\n");
        self.shadowed_shares += &format!("shadowed += (1.0 - host_visibilities[{index}]) * in.share_{index};\n");
    }

    /// `shadow_index` counts only the lights that cast shadows, because only they have a channel in a mask.
    fn add_planar_shadow(&mut self, index: usize, light: &LightVariant, shadow_index: usize) {
        let mask = shadow_index / LIGHTS_PER_MASK;
        let channel = shadow_index % LIGHTS_PER_MASK;
        if channel == 0 {
            self.apply_planar_shadows +=
                &format!("let mask_{mask} = host_mask_coverage(host_mask_{mask}, {mask}u, pixel);\n");
        }
        let light = light_expression(index, light);
        let visibility = format!("host_planar_visibility(mask_{mask}[{channel}], {light}, position)");
        self.apply_planar_shadows += &format!("color = mix(host_view.shadow_color, color, {visibility});\n");
    }

    /// Returns the WGSL functions that contain the lines.
    fn functions(&self) -> String {
        let Self { sum_lights, apply_planar_shadows, read_shadow_maps, write_shares, shadowed_shares, .. } = self;
        format!(
            "fn host_sum_lights(start: HostColors, surface: Surface) -> HostColors {{
                var sum = start;
                {sum_lights}
                return sum;
            }}
            fn host_apply_planar_shadows(lit: vec3f, pixel: vec2f, position: vec3f) -> vec3f {{
                var color = lit;
                {apply_planar_shadows}
                return color;
            }}
            fn host_read_shadow_maps(position: vec3f, normal: vec3f) {{
                {read_shadow_maps}
            }}
            fn host_write_shares(out: ptr<function, HostFragment>, scale: vec4f) {{
                {write_shares}
            }}
            fn host_shadowed_shares(in: HostFragment) -> vec4f {{
                var shadowed = vec4f();
                {shadowed_shares}
                return shadowed;
            }}\n"
        )
    }
}

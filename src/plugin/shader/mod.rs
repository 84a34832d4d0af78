//! The GPU's programs: the lighting shader, which users may edit, inside stages that are specialised for each use.

pub mod loops;
pub mod sliders;

use std::fmt::Write;

use super::DebugView;
use crate::base::limits::GPU_LIGHTS;
use crate::optics::lighting::{Shading, Specular};
use crate::optics::shadow_map::ShadowFilter;

pub const BUILT_IN: &str = include_str!("../../../assets/shaders/lighting.wgsl");
pub const MASK: &str = include_str!("mask.wgsl");
const SHADOW_MAP: &str = include_str!("shadow_map.wgsl");
const SURFACE: &str = include_str!("surface.wgsl");

/// The newest version of what a lighting shader is given. Each version only adds members to the ends of its structs.
pub const INTERFACE: u32 = 2;

/// A shadow mask has a colour channel for each of this many lights.
pub const LIGHTS_PER_MASK: usize = 3;

/// The version that a lighting shader states. The first stated none.
pub fn interface_of(lighting: &str) -> u32 {
    lighting.lines().find_map(|line| line.strip_prefix("// Phong Lab interface ")?.trim().parse().ok()).unwrap_or(1)
}

/// Whether its picture changes with nothing but the time.
pub fn reads_time(lighting: &str) -> bool {
    interface_of(lighting) >= 2
        && lighting.lines().filter_map(|line| line.split("//").next()).any(|code| code.contains(".time"))
}

/// Our WGSL without the lines that came after a version.
pub fn as_of(interface: u32, text: &str) -> String {
    let since = |line: &str| line.split_once("// since ")?.1.trim().parse::<u32>().ok();
    text.split_inclusive('\n').filter(|line| since(line) <= Some(interface)).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LightVariant {
    pub placed: bool,
    pub has_cone: bool,
    pub fades: bool,
    pub casts_shadows: bool,
    pub has_cube: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MapVariant {
    pub present: bool,
    /// The GPU decodes it, which must be undone.
    pub srgb: bool,
}

/// All that is compiled in as constants. A software renderer runs both sides of any other branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub lights: [Option<LightVariant>; GPU_LIGHTS],
    /// The texture, and the specular, emission and normal maps.
    pub maps: [MapVariant; 4],
    pub lit: bool,
    pub shiny: bool,
    pub glows: bool,
    pub shading: Shading,
    pub specular: Specular,
    pub local_viewer: bool,
    pub separate_specular: bool,
    pub backlit_highlights: bool,
    pub colors: bool,
    pub cutout: bool,
    pub shadowed: bool,
    /// None for planar shadows.
    pub filter: Option<ShadowFilter>,
    pub linear: bool,
    pub debug: DebugView,
    pub linear_target: bool,
}

impl Variant {
    /// `lighting` comes first, so that its lines keep their numbers in the whole.
    pub fn source(&self, lighting: &str) -> String {
        let [texture, specular_map, emission_map, normal_map] = self.maps;
        let constants = [
            ("TEXTURE", texture.present),
            ("TEXTURE_SRGB", texture.srgb),
            ("SPECULAR_MAP", specular_map.present),
            ("SPECULAR_MAP_SRGB", specular_map.srgb),
            ("EMISSION_MAP", emission_map.present),
            ("EMISSION_MAP_SRGB", emission_map.srgb),
            ("NORMAL_MAP", normal_map.present),
            ("NORMAL_MAP_SRGB", normal_map.srgb),
            ("LIT", self.lit),
            ("SHINY", self.shiny),
            ("GLOWS", self.glows),
            ("AT_VERTICES", self.is_at_vertices()),
            ("PHONG", self.specular.uses_mirror_direction()),
            ("COOK_TORRANCE", self.specular.uses_microfacets()),
            ("LINEAR", self.linear),
            ("MAPPED", self.is_mapped()),
            ("PCF", self.filter == Some(ShadowFilter::Pcf)),
            ("SOFT", self.filter == Some(ShadowFilter::Soft)),
            ("LOCAL_VIEWER", self.local_viewer),
            ("SEPARATE_SPECULAR", self.separate_specular),
            ("BACKLIT_HIGHLIGHTS", self.backlit_highlights),
            ("COLORS", self.colors),
            ("CUTOUT", self.cutout),
            ("NORMALS", self.debug.normals),
            ("WIREFRAME", self.debug.wireframe),
            ("LINEAR_TARGET", self.linear_target),
        ];
        let constants = constants.map(|(name, value)| format!("const HOST_{name} = {value};\n")).concat()
            + &loops::constants(lighting);

        let lines = self.lines_for_lights();
        let slider = |(index, slider): (usize, sliders::Slider)| {
            format!("{} = host_view.sliders[{}][{}];\n", slider.name, index / 4, index % 4)
        };
        let sliders: String = sliders::sliders_of(lighting).enumerate().map(slider).collect();
        let surface = as_of(interface_of(lighting), SURFACE).replace("// A share for each light.", &lines.varyings);
        let LightLines { lights, shadows, lookups, shares, hidden, .. } = lines;
        let lighting = loops::bounded(lighting);
        format!(
            "{lighting}\n{surface}{SHADOW_MAP}{constants}\
             fn host_set_sliders() {{\n{sliders}}}\n\
             fn host_all_lights(start: array<vec3f, 2>, surface: Surface) -> array<vec3f, 2> {{\n\
             var sum = start;\n{lights}return sum;\n}}\n\
             fn host_all_shadows(lit: vec3f, pixel: vec2f, position: vec3f) -> vec3f {{\n\
             var color = lit;\n{shadows}return color;\n}}\n\
             fn host_all_lookups(position: vec3f, normal: vec3f) {{\n{lookups}}}\n\
             fn host_pass_shares(out: ptr<function, HostFragment>, scale: vec4f) {{\n{shares}}}\n\
             fn host_hidden(in: HostFragment) -> vec4f {{\nvar hidden = vec4f();\n{hidden}return hidden;\n}}\n"
        )
    }

    fn is_at_vertices(&self) -> bool {
        self.shading != Shading::PerPixel
    }

    fn is_mapped(&self) -> bool {
        self.shadowed && self.lit && self.filter.is_some()
    }

    fn lines_for_lights(&self) -> LightLines {
        let (mut lines, mut slot) = (LightLines::default(), 0);
        for (index, light) in self.lights.iter().flatten().enumerate() {
            let call =
                format!("host_light({index}u, {}.0, {}, {})", u8::from(light.placed), light.has_cone, light.fades);
            let is_mapped = light.casts_shadows && self.is_mapped();
            _ = writeln!(lines.lights, "sum = host_add(sum, {call}, surface, {index}u, {is_mapped});");
            if is_mapped {
                let passed = format!("host_passed({index}u, {}, {}, position, normal)", light.has_cube, !light.placed);
                _ = writeln!(lines.lookups, "host_arriving[{index}] = {passed};");
            }
            if is_mapped && self.is_at_vertices() {
                _ = writeln!(lines.varyings, "@location({}) share_{index}: vec4f,", 4 + index);
                _ = writeln!(lines.shares, "(*out).share_{index} = host_shares[{index}] * scale;");
                _ = writeln!(lines.hidden, "hidden += (1.0 - host_arriving[{index}]) * in.share_{index};");
            }
            if light.casts_shadows && self.shadowed && self.filter.is_none() {
                let (mask, channel) = (slot / LIGHTS_PER_MASK, slot % LIGHTS_PER_MASK);
                if channel == 0 {
                    _ = writeln!(lines.shadows, "let mask_{mask} = host_coverage(host_mask_{mask}, {mask}u, pixel);");
                }
                let visibility = format!("host_visibility(mask_{mask}[{channel}], {call}, position)");
                _ = writeln!(lines.shadows, "color = mix(host_view.shadow_color, color, {visibility});");
                slot += 1;
            }
        }
        lines
    }
}

/// The parts of the program that have a line for each light.
#[derive(Default)]
struct LightLines {
    lights: String,
    shadows: String,
    lookups: String,
    varyings: String,
    shares: String,
    hidden: String,
}

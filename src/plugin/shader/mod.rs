//! The GPU's programs: the lighting shader, which users may edit, inside stages that are specialised for each use.

use std::fmt::Write;

use super::DebugView;
use crate::base::limits::GPU_LIGHTS;
use crate::optics::lighting::{Shading, Specular};

pub const BUILT_IN: &str = include_str!("../../../assets/shaders/lighting.wgsl");
pub const MASK: &str = include_str!("mask.wgsl");
const SURFACE: &str = include_str!("surface.wgsl");

/// The newest version of what a lighting shader is given. Each version only adds members to the ends of its structs.
pub const INTERFACE: u32 = 2;

/// A shadow mask has a colour channel for each of this many lights.
pub const LIGHTS_PER_MASK: usize = 3;

/// The version that a lighting shader states. The first stated none.
pub fn interface_of(lighting: &str) -> u32 {
    lighting.lines().find_map(|line| line.strip_prefix("// Phong Lab interface ")?.trim().parse().ok()).unwrap_or(1)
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
    /// The texture, the specular map and the emission map.
    pub maps: [MapVariant; 3],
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
    pub debug: DebugView,
    pub linear_target: bool,
}

impl Variant {
    /// `lighting` comes first, so that places in it are places in the whole.
    pub fn source(&self, lighting: &str) -> String {
        let [texture, specular_map, emission_map] = self.maps;
        let at_vertices = match self.shading {
            Shading::PerPixel => false,
            Shading::Gouraud | Shading::Flat => true,
        };
        let phong = match self.specular {
            Specular::Blinn => false,
            Specular::Phong => true,
        };
        let constants = [
            ("TEXTURE", texture.present),
            ("TEXTURE_SRGB", texture.srgb),
            ("SPECULAR_MAP", specular_map.present),
            ("SPECULAR_MAP_SRGB", specular_map.srgb),
            ("EMISSION_MAP", emission_map.present),
            ("EMISSION_MAP_SRGB", emission_map.srgb),
            ("LIT", self.lit),
            ("SHINY", self.shiny),
            ("GLOWS", self.glows),
            ("AT_VERTICES", at_vertices),
            ("PHONG", phong),
            ("LOCAL_VIEWER", self.local_viewer),
            ("SEPARATE_SPECULAR", self.separate_specular),
            ("BACKLIT_HIGHLIGHTS", self.backlit_highlights),
            ("COLORS", self.colors),
            ("CUTOUT", self.cutout),
            ("NORMALS", self.debug.normals),
            ("WIREFRAME", self.debug.wireframe),
            ("LINEAR_TARGET", self.linear_target),
        ];
        let constants = constants.map(|(name, value)| format!("const HOST_{name} = {value};\n")).concat();
        let (mut lights, mut shadows, mut slot) = (String::new(), String::new(), 0);
        for (index, light) in self.lights.iter().flatten().enumerate() {
            let call =
                format!("host_light({index}u, {}.0, {}, {})", u8::from(light.placed), light.has_cone, light.fades);
            _ = writeln!(lights, "sum = host_add(sum, {call}, surface);");
            if light.casts_shadows && self.shadowed {
                let (mask, channel) = (slot / LIGHTS_PER_MASK, slot % LIGHTS_PER_MASK);
                if channel == 0 {
                    _ = writeln!(shadows, "let mask_{mask} = host_coverage(host_mask_{mask}, {mask}u, pixel);");
                }
                let visibility = format!("host_visibility(mask_{mask}[{channel}], {call}, position)");
                _ = writeln!(shadows, "color = mix(host_view.shadow_color, color, {visibility});");
                slot += 1;
            }
        }
        let surface = as_of(interface_of(lighting), SURFACE);
        format!(
            "{lighting}\n{surface}{constants}\
            fn host_all_lights(start: array<vec3f, 2>, surface: Surface) -> array<vec3f, 2> {{\n\
            var sum = start;\n{lights}return sum;\n}}\n\
            fn host_all_shadows(lit: vec3f, pixel: vec2f, position: vec3f) -> vec3f {{\n\
            var color = lit;\n{shadows}return color;\n}}\n"
        )
    }
}

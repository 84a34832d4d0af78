//! Converts an MTL material to one of ours, as its exporter meant it.

use std::sync::Arc;

use bevy::math::{Affine2, Vec3};

use super::mtl_maps::{MapStatement, cut_holes, looks_like_normal_map};
use super::text::{parse_finite, words};
use super::{Import, mtl::MaterialDefinition};
use crate::base::{Source, msg};
use crate::optics::{
    Texture, TexturedMaterial,
    lighting::{Material, microfacet::roughness_like},
};

/// The keywords that may name a normal map, the most certain first.
const NORMAL_MAP_KEYWORDS: [&str; 3] = ["norm", "map_bump", "bump"];
/// The keywords of maps that we do not draw.
const IGNORED_MAP_KEYWORDS: [&str; 6] = ["disp", "decal", "refl", "map_refl", "map_pr", "map_pm"];
/// With `Ns 0`, the highlight covers the whole lit side. That gets a warning if a channel of `Ks` is above this.
const VISIBLE_SPECULAR: f32 = 0.05;
/// If every channel of `Tf` is below this, it is taken as the fraction of the light that the glass absorbs. Some
/// exporters write that, and not the fraction that passes.
const MAX_ABSORPTION: f32 = 0.25;
/// `Ni` is clamped to this range, because refraction divides by it.
const MIN_REFRACTIVE_INDEX: f32 = 0.01;
const MAX_REFRACTIVE_INDEX: f32 = 100.0;

/// The number after `illum`, which says what kinds of lighting a material has.
#[derive(Clone, Copy)]
struct IlluminationModel(u8);

impl IlluminationModel {
    /// Ambient, diffuse and specular light.
    const DEFAULT: Self = Self(2);

    fn is_lit(self) -> bool {
        self.0 > 0
    }

    fn has_highlight(self) -> bool {
        self.0 >= 2
    }

    fn is_mirror(self) -> bool {
        matches!(self.0, 3 | 5..=8)
    }

    /// Whether it asks for glass that reflects, but does not bend light.
    fn is_thin_glass(self) -> bool {
        matches!(self.0, 4 | 9)
    }

    fn refracts(self) -> bool {
        matches!(self.0, 6 | 7)
    }
}

/// Converts a material, and loads its textures. Their paths are relative to `library`. `name` is for warnings.
pub fn convert(definition: &MaterialDefinition, name: &str, library: &Source, import: &mut Import) -> TexturedMaterial {
    let illumination =
        definition.number("illum").map_or(IlluminationModel::DEFAULT, |number| IlluminationModel(number as u8));
    let mut material = TexturedMaterial {
        lit: illumination.is_lit(),
        texture: load_map(definition, "map_kd", library, import),
        specular_map: load_map(definition, "map_ks", library, import),
        emission_map: load_map(definition, "map_ke", library, import),
        image_from_uv: uv_transform(definition),
        ..TexturedMaterial::default()
    };
    let mask = load_map(definition, "map_d", library, import);

    material.base = phong_terms(definition, illumination, &material);
    if material.base.shininess == 0.0 && material.base.specular.max_element() > VISIBLE_SPECULAR {
        import.warn(msg!("ns-zero", name = name));
    }

    add_mirror_and_glass(definition, illumination, &mut material);
    add_normal_map(definition, library, &mut material, import);
    cut_holes(&mut material, mask, name, import);
    warn_of_ignored_features(definition, import);
    material
}

fn load_map(
    definition: &MaterialDefinition,
    keyword: &str,
    library: &Source,
    import: &mut Import,
) -> Option<Arc<Texture>> {
    let statement = MapStatement::parse(definition.arguments(keyword)?);
    import.load_texture(library, statement.path)
}

/// All the maps of one of our materials share a transform. This takes it from the most important map.
fn uv_transform(definition: &MaterialDefinition) -> Affine2 {
    let mut keywords = ["map_kd", "map_d"].into_iter().chain(NORMAL_MAP_KEYWORDS);
    match keywords.find_map(|keyword| definition.arguments(keyword)) {
        Some(arguments) => MapStatement::parse(arguments).image_from_uv,
        None => Affine2::IDENTITY,
    }
}

/// Reads the colours and the shininess. `maps` says which of the colours have a texture.
fn phong_terms(definition: &MaterialDefinition, illumination: IlluminationModel, maps: &TexturedMaterial) -> Material {
    let default = Material::default();
    let specular = if illumination.has_highlight() {
        color_under_map(definition.color("ks"), maps.specular_map.is_some(), default.specular)
    } else {
        Vec3::ZERO
    };
    let shininess = definition.number("ns").unwrap_or(default.shininess).max(0.0);
    Material {
        ambient: definition.color("ka").unwrap_or(default.ambient),
        diffuse: color_under_map(definition.color("kd"), maps.texture.is_some(), default.diffuse),
        specular,
        emission: color_under_map(definition.color("ke"), maps.emission_map.is_some(), default.emission),
        shininess,
        roughness: definition.number("pr").unwrap_or(roughness_like(shininess)),
    }
}

/// Returns the colour that multiplies a map, if there is one. A map that has no colour, or the black that Maya writes,
/// is meant to show as it is, and so gets white.
fn color_under_map(written_color: Option<Vec3>, has_map: bool, default: Vec3) -> Vec3 {
    if has_map && written_color.is_none_or(|color| color == Vec3::ZERO) {
        return Vec3::ONE;
    }
    written_color.unwrap_or(default)
}

/// Reads the opacity from `d`, or else from the transparency `Tr`. `Tr 1` is ignored, because it means solid to some
/// exporters and clear to others.
fn written_opacity(definition: &MaterialDefinition) -> Option<f32> {
    if let Some(opacity) = definition.number("d") {
        return Some(opacity);
    }
    let transparency = definition.number("tr")?;
    if transparency < 1.0 { Some(1.0 - transparency) } else { None }
}

/// Sets what the ray tracer needs for reflection and refraction. Maya writes `illum 4` and `Tf 1 1 1` for any solid
/// object, so those two alone do not make glass.
fn add_mirror_and_glass(
    definition: &MaterialDefinition,
    illumination: IlluminationModel,
    material: &mut TexturedMaterial,
) {
    let TexturedMaterial { base, traced, .. } = material;
    let opacity = match written_opacity(definition) {
        Some(opacity) if opacity > 0.0 => opacity.min(1.0),
        _ => 1.0,
    };
    if illumination.is_mirror() || (illumination.is_thin_glass() && opacity < 1.0) {
        traced.reflection = base.specular;
    }

    if illumination.refracts() {
        let filter = definition.color("tf").unwrap_or(Vec3::ONE);
        let transmitted = if filter.max_element() < MAX_ABSORPTION { 1.0 - filter } else { filter };
        traced.transmission = if opacity == 1.0 {
            ((1.0 - base.specular) * transmitted).max(Vec3::ZERO)
        } else {
            (1.0 - opacity) * transmitted
        };
        let refractive_index = definition.number("ni").unwrap_or(1.0);
        traced.refractive_index = refractive_index.clamp(MIN_REFRACTIVE_INDEX, MAX_REFRACTIVE_INDEX);
    } else {
        traced.transmission = Vec3::splat(1.0 - opacity);
        traced.refractive_index = 1.0;
    }

    base.ambient *= opacity;
    base.diffuse *= opacity;
}

/// Loads the normal map. `bump` was meant for height maps, but Blender and most other exporters put normal maps there.
/// A true height map is left out with a warning.
fn add_normal_map(
    definition: &MaterialDefinition,
    library: &Source,
    material: &mut TexturedMaterial,
    import: &mut Import,
) {
    let Some(keyword) = NORMAL_MAP_KEYWORDS.into_iter().find(|keyword| definition.has(keyword)) else { return };
    let Some(map) = load_map(definition, keyword, library, import) else { return };
    if keyword != "norm" && !looks_like_normal_map(&map) {
        import.warn_ignored("bump");
        return;
    }

    let arguments = definition.arguments(keyword).unwrap_or_default();
    let bump_multiplier = words(arguments).skip_while(|word| *word != b"-bm").nth(1);
    material.normal_strength = bump_multiplier.and_then(parse_finite).unwrap_or(1.0);
    material.normal_map = Some(map);
}

fn warn_of_ignored_features(definition: &MaterialDefinition, import: &mut Import) {
    let diffuse_map = definition.arguments("map_kd");
    let features = [
        ("d 0", written_opacity(definition) == Some(0.0)),
        ("map_Ka", definition.has("map_ka") && definition.arguments("map_ka") != diffuse_map),
        ("map_Ns", definition.has("map_ns")),
        ("-clamp", diffuse_map.is_some_and(|arguments| memchr::memmem::find(arguments, b"-clamp on").is_some())),
        ("spectral", definition.has_spectral_color()),
    ];
    for (feature, is_present) in features {
        if is_present {
            import.warn_ignored(feature);
        }
    }
    for keyword in IGNORED_MAP_KEYWORDS {
        if definition.has(keyword) {
            import.warn_ignored(keyword);
        }
    }
}

//! An OBJ's material libraries.

use std::{collections::HashMap, sync::Arc};

use bevy::math::{Affine2, Vec2, Vec3};

use super::text::{error_at_byte, keyword_and_rest, number, statements, without_bom, words};
use super::{Import, companions::locate};
use crate::base::{Result, Source, msg};
use crate::optics::{Texture, TexturedMaterial, lighting::Material, microfacet::roughness_like};

const BUMPS: [&str; 3] = ["norm", "map_bump", "bump"];

/// The statements of one material, by their keywords in lower case.
#[derive(Default)]
struct MaterialDefinition(HashMap<String, Vec<u8>>);

/// The material for each material number; 0 is the default.
pub fn materials(libraries: &[Vec<u8>], used: &HashMap<Vec<u8>, usize>, import: &mut Import) -> Vec<TexturedMaterial> {
    let model = import.file.clone();
    let mut libraries: Vec<&[u8]> = libraries.iter().flat_map(|written| library_names(&model, written)).collect();
    // People rename a model and its library together, and the name inside stays.
    let twin = format!("{}.mtl", model.path().file_stem().unwrap_or_default().display());
    let is_lost = |written: &&[u8]| !locate(&model, written).exists();
    if !used.is_empty() && libraries.iter().all(is_lost) && !is_lost(&twin.as_bytes()) {
        import.warn(msg!("library-by-name", name = twin));
        libraries = vec![twin.as_bytes()];
    }
    let mut defined: HashMap<Vec<u8>, (MaterialDefinition, Source)> = HashMap::new();
    let mut all_read = true;
    for written in libraries {
        let materials = import.read_optional(&model, written, parse);
        all_read &= materials.is_some();
        let library = locate(&model, written);
        defined.extend(materials.into_iter().flatten().map(|(name, found)| (name, (found, library.clone()))));
    }
    let mut materials = vec![TexturedMaterial::default(); used.len() + 1];
    let mut used: Vec<(&Vec<u8>, &usize)> = used.iter().collect();
    used.sort();
    for (name, &number) in used {
        let shown = String::from_utf8_lossy(name);
        match defined.get(name) {
            Some((definition, library)) => materials[number] = definition.convert(&shown, library, import),
            None if all_read => import.warn(msg!("material-undefined", name = shown)),
            None => {}
        }
    }
    materials
}

/// One name with spaces in it, or several names.
fn library_names<'a>(model: &Source, written: &'a [u8]) -> Vec<&'a [u8]> {
    let is_library = |name: &[u8]| name.to_ascii_lowercase().ends_with(b".mtl");
    if !locate(model, written).exists() && words(written).all(is_library) {
        words(written).collect()
    } else {
        vec![written]
    }
}

fn is_spectral(rest: &[u8]) -> bool {
    rest.starts_with(b"spectral") || rest.starts_with(b"xyz")
}

fn parse(bytes: &[u8]) -> Result<Vec<(Vec<u8>, MaterialDefinition)>> {
    let (bytes, mut materials) = (&*without_bom(bytes), Vec::new());
    for (start, statement) in statements(bytes) {
        let (keyword, rest) = keyword_and_rest(&statement);
        let keyword = String::from_utf8_lossy(keyword).to_lowercase();
        let are_numbers = words(rest).count() > 0 && words(rest).all(|word| number(word).is_some());
        match (&*keyword, materials.last_mut()) {
            ("newmtl", _) => materials.push((rest.to_vec(), MaterialDefinition::default())),
            ("ka" | "kd" | "ks" | "ke" | "ns", _) if !are_numbers && !is_spectral(rest) => {
                return Err(error_at_byte(msg!("line-unreadable", detail = msg!("expected-number")), bytes, start));
            }
            (_, Some((_, MaterialDefinition(statements)))) if !rest.is_empty() => {
                _ = statements.insert(keyword, rest.into())
            }
            _ => {}
        }
    }
    if materials.is_empty() { Err(msg!("library-without-materials").into()) } else { Ok(materials) }
}

impl MaterialDefinition {
    fn numbers(&self, keyword: &str) -> Vec<f32> {
        let words = self.0.get(keyword).into_iter().flat_map(|rest| words(rest));
        words.map_while(|word| Some(number(word)? as f32).filter(|it| it.is_finite())).collect()
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.numbers(keyword).first().copied()
    }

    fn color(&self, keyword: &str) -> Option<Vec3> {
        match self.numbers(keyword)[..] {
            [red, green, blue, ..] => Some(Vec3::new(red, green, blue)),
            [grey, ..] => Some(Vec3::splat(grey)),
            [] => None,
        }
    }

    fn convert(&self, name: &str, library: &Source, import: &mut Import) -> TexturedMaterial {
        let [texture, specular_map, emission_map, mask] = ["map_kd", "map_ks", "map_ke", "map_d"]
            .map(|key| import.load_texture(library, map_statement(self.0.get(key)?).0));
        // A map with no colour, or with the black that Maya writes, is meant to show as it is.
        let color = |keyword: &str, map: &Option<_>, default: Vec3| match map {
            Some(_) => self.color(keyword).filter(|color| *color != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => self.color(keyword).unwrap_or(default),
        };
        let (default, illumination) = (Material::default(), self.number("illum").unwrap_or(2.0) as u8);
        let shininess = self.number("ns").unwrap_or(default.shininess).max(0.0);
        let mut material = TexturedMaterial::from(Material {
            ambient: color("ka", &None, default.ambient),
            diffuse: color("kd", &texture, default.diffuse),
            specular: if illumination < 2 { Vec3::ZERO } else { color("ks", &specular_map, default.specular) },
            emission: color("ke", &emission_map, default.emission),
            shininess,
            roughness: self.number("pr").unwrap_or(roughness_like(shininess)),
        });
        if material.base.shininess == 0.0 && material.base.specular.max_element() > 0.05 {
            import.warn(msg!("ns-zero", name = name));
        }
        material.lit = illumination > 0;
        self.add_mirror_and_glass(illumination, &mut material);
        let first_map = ["map_kd", "map_d"].iter().chain(&BUMPS).find_map(|key| self.0.get(*key));
        material.image_from_uv = first_map.map_or(Affine2::IDENTITY, |map| map_statement(map).1);
        self.add_normal_map(library, &mut material, import);
        (material.texture, material.specular_map, material.emission_map) = (texture, specular_map, emission_map);
        cut_holes(&mut material, mask, name, import);
        self.note_ignored(import);
        material
    }

    /// `bump` was meant for heights, but Blender and most others put normal maps there.
    fn add_normal_map(&self, library: &Source, material: &mut TexturedMaterial, import: &mut Import) {
        let Some((keyword, statement)) = BUMPS.iter().find_map(|key| Some((*key, self.0.get(*key)?))) else { return };
        let Some(map) = import.load_texture(library, map_statement(statement).0) else { return };
        let [red, green, blue, _] = map.levels[map.levels.len() - 1][(0, 0)].0;
        if keyword != "norm" && blue.saturating_sub(red.max(green)) < 32 {
            return import.warn_ignored("bump");
        }
        let strength = words(statement).skip_while(|word| *word != b"-bm").nth(1).and_then(number);
        material.normal_strength = strength.map(|it| it as f32).filter(|it| it.is_finite()).unwrap_or(1.0);
        material.normal_map = Some(map);
    }

    /// Maya writes `illum 4` and `Tf 1 1 1` for any solid thing, so those alone make no glass.
    fn add_mirror_and_glass(&self, illumination: u8, TexturedMaterial { base, traced, .. }: &mut TexturedMaterial) {
        let opacity = self.opacity().filter(|opacity| *opacity > 0.0).unwrap_or(1.0).min(1.0);
        let (refracts, filter) = (matches!(illumination, 6 | 7), self.color("tf").unwrap_or(Vec3::ONE));
        if matches!(illumination, 3 | 5..=8) || (matches!(illumination, 4 | 9) && opacity < 1.0) {
            traced.reflection = base.specular;
        }
        // Some exporters give what the glass absorbs, and not what it passes.
        let passed = if filter.max_element() < 0.25 { 1.0 - filter } else { filter };
        traced.transmission = match refracts && opacity == 1.0 {
            true => ((1.0 - base.specular) * passed).max(Vec3::ZERO),
            false => (1.0 - opacity) * if refracts { passed } else { Vec3::ONE },
        };
        traced.refractive_index = self.number("ni").filter(|_| refracts).unwrap_or(1.0).clamp(0.01, 100.0);
        (base.ambient, base.diffuse) = (base.ambient * opacity, base.diffuse * opacity);
    }

    /// `Tr 1` is solid to some exporters and clear to others.
    fn opacity(&self) -> Option<f32> {
        self.number("d").or(self.number("tr").filter(|it| *it < 1.0).map(|transparency| 1.0 - transparency))
    }

    fn note_ignored(&self, import: &mut Import) {
        let has = |keyword: &str| self.0.contains_key(keyword);
        let features = [
            ("d 0", self.opacity() == Some(0.0)),
            ("map_Ka", has("map_ka") && self.0.get("map_ka") != self.0.get("map_kd")),
            ("map_Ns", has("map_ns")),
            ("-clamp", self.0.get("map_kd").is_some_and(|map| memchr::memmem::find(map, b"-clamp on").is_some())),
            ("spectral", ["ka", "kd", "ks", "ke"].iter().any(|key| self.0.get(*key).is_some_and(|it| is_spectral(it)))),
        ];
        let unread = ["disp", "decal", "refl", "map_refl", "map_pr", "map_pm"].map(|keyword| (keyword, has(keyword)));
        features
            .into_iter()
            .chain(unread)
            .filter(|(_, present)| *present)
            .for_each(|(feature, _)| import.warn_ignored(feature));
    }
}

/// Only `map_d` makes holes, for alpha often holds something else. But where the clear texels are blank, as around a
/// leaf, there is nothing else that they could be for.
fn cut_holes(material: &mut TexturedMaterial, mask: Option<Arc<Texture>>, name: &str, import: &mut Import) {
    match (mask, &material.texture) {
        (Some(mask), texture) => {
            if texture.as_ref().is_none_or(|texture| !Arc::ptr_eq(texture, &mask)) {
                material.texture = Some(masked(texture.as_deref(), &mask).into());
            }
            material.alpha_cutoff = 0.5;
        }
        (None, Some(texture)) => {
            let clear = || texture.levels[0].pixels().filter(|texel| texel[3] == 0);
            let blank = clear()
                .filter(|texel| matches!(texel.0, [0..3, 0..3, 0..3, _] | [253..=255, 253..=255, 253..=255, _]))
                .count();
            match clear().count() {
                count if count == 0 || count == texture.levels[0].pixels().len() => {}
                count if 2 * blank > count => material.alpha_cutoff = 0.5,
                _ => import.warn(msg!("alpha-unused", name = name)),
            }
        }
        (None, None) => {}
    }
}

/// The mask's alpha, if it has any, or else its brightness, becomes the texture's alpha.
fn masked(texture: Option<&Texture>, mask: &Texture) -> Texture {
    let channel = if mask.levels[0].pixels().any(|texel| texel[3] < 255) { 3 } else { 1 };
    let size = texture.map_or(mask.size(), |texture| texture.size().max(mask.size()));
    Texture::new(image::RgbaImage::from_fn(size.x, size.y, |x, y| {
        let uv = Vec2::new(x as f32 + 0.5, (size.y - y) as f32 - 0.5) / size.as_vec2();
        let color = texture.map_or(Vec3::ONE, |texture| texture.nearest(uv).truncate());
        image::Rgba(color.extend(mask.nearest(uv)[channel]).to_array().map(|it| (it * 255.0).round() as u8))
    }))
}

/// Splits `-s 2 2 -bm 0.5 my texture.png` into the path, and what `-s` and `-o` do.
fn map_statement(statement: &[u8]) -> (&[u8], Affine2) {
    let (mut rest, mut scale, mut offset) = (statement, Vec2::ONE, Vec2::ZERO);
    loop {
        let (option, mut after) = keyword_and_rest(rest);
        match option {
            b"-s" | b"-o" | b"-t" | b"-mm" => {
                let mut numbers = Vec::new();
                while let (word, more) = keyword_and_rest(after)
                    && let Some(number) = number(word).map(|it| it as f32).filter(|number| number.is_finite())
                {
                    numbers.push(number);
                    after = more;
                }
                let target = if option == b"-s" { Some(&mut scale) } else { (option == b"-o").then_some(&mut offset) };
                target.into_iter().flat_map(AsMut::<[f32; 2]>::as_mut).zip(numbers).for_each(|(old, new)| *old = new);
            }
            b"-bm" | b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-clamp" | b"-imfchan" | b"-texres" | b"-type" => {
                after = keyword_and_rest(after).1;
            }
            _ => return (rest, Affine2::from_scale_angle_translation(scale, 0.0, offset)),
        }
        rest = after;
    }
}

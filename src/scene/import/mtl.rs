//! Finds and parses the material libraries (MTL files) that an OBJ file names.

use std::collections::HashMap;

use bevy::math::Vec3;

use super::text::{
    error_at_byte, expected_number, keyword_and_rest, parse_finite, parse_number, statements, without_bom, words,
};
use super::{Import, companions::locate, mtl_material};
use crate::base::{Result, Source, msg};
use crate::optics::TexturedMaterial;

/// The keywords of the ambient, diffuse, specular and emitted colours.
const COLOR_KEYWORDS: [&str; 4] = ["ka", "kd", "ks", "ke"];

/// The statements of one material, as its library has them.
#[derive(Default)]
pub struct MaterialDefinition {
    /// The text that follows each keyword. The keywords are in lower case.
    arguments: HashMap<String, Vec<u8>>,
}

impl MaterialDefinition {
    /// The text that follows a keyword, if the material has that statement.
    pub fn arguments(&self, keyword: &str) -> Option<&[u8]> {
        self.arguments.get(keyword).map(Vec::as_slice)
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.arguments.contains_key(keyword)
    }

    /// The numbers that follow a keyword, up to the first word that is not a finite number.
    fn numbers(&self, keyword: &str) -> Vec<f32> {
        words(self.arguments(keyword).unwrap_or_default()).map_while(parse_finite).collect()
    }

    pub fn number(&self, keyword: &str) -> Option<f32> {
        self.numbers(keyword).first().copied()
    }

    /// The colour that follows a keyword. A single number means a grey.
    pub fn color(&self, keyword: &str) -> Option<Vec3> {
        match self.numbers(keyword)[..] {
            [red, green, blue, ..] => Some(Vec3::new(red, green, blue)),
            [grey, ..] => Some(Vec3::splat(grey)),
            [] => None,
        }
    }

    pub fn has_spectral_color(&self) -> bool {
        COLOR_KEYWORDS.iter().any(|keyword| self.arguments(keyword).is_some_and(is_spectral))
    }
}

/// Returns the material for each of the model's material numbers. Number 0 is the default material.
/// `mtllib_statements` holds the text that follows each `mtllib`.
pub fn load_materials(
    mtllib_statements: &[Vec<u8>],
    material_numbers: &HashMap<Vec<u8>, usize>,
    import: &mut Import,
) -> Vec<TexturedMaterial> {
    let model = import.file.clone();
    let library_paths = choose_libraries(mtllib_statements, !material_numbers.is_empty(), import);

    let mut definitions: HashMap<Vec<u8>, (MaterialDefinition, Source)> = HashMap::new();
    let mut were_all_read = true;
    for path in &library_paths {
        let Some(library_definitions) = import.read_optional(&model, path, parse_library) else {
            were_all_read = false;
            continue;
        };
        let library = locate(&model, path);
        for (name, definition) in library_definitions {
            definitions.insert(name, (definition, library.clone()));
        }
    }

    // Sorting gives the warnings the same order on every run.
    let mut used_materials: Vec<(&Vec<u8>, &usize)> = material_numbers.iter().collect();
    used_materials.sort();

    let mut materials = vec![TexturedMaterial::default(); material_numbers.len() + 1];
    for (name, &number) in used_materials {
        let readable_name = String::from_utf8_lossy(name);
        if let Some((definition, library)) = definitions.get(name) {
            materials[number] = mtl_material::convert(definition, &readable_name, library, import);
        } else if were_all_read {
            import.warn(msg!("material-undefined", name = readable_name));
        }
    }
    materials
}

/// Returns the paths of the libraries to read. If none of those that the model names exists, a library with the model's
/// own name is used. People often rename a model and its library together, while the name inside the model stays.
fn choose_libraries(mtllib_statements: &[Vec<u8>], uses_materials: bool, import: &mut Import) -> Vec<Vec<u8>> {
    let model = import.file.clone();
    let paths: Vec<Vec<u8>> = mtllib_statements.iter().flat_map(|text| split_library_paths(&model, text)).collect();

    let exists = |path: &[u8]| locate(&model, path).exists();
    let fallback = format!("{}.mtl", model.path().file_stem().unwrap_or_default().display());
    if uses_materials && !paths.iter().any(|path| exists(path)) && exists(fallback.as_bytes()) {
        import.warn(msg!("library-by-name", name = fallback));
        return vec![fallback.into_bytes()];
    }
    paths
}

/// Decides whether the text after `mtllib` is one path with spaces in it, or several paths.
fn split_library_paths(model: &Source, text: &[u8]) -> Vec<Vec<u8>> {
    let is_library = |path: &[u8]| path.to_ascii_lowercase().ends_with(b".mtl");
    if !locate(model, text).exists() && words(text).all(is_library) {
        words(text).map(Vec::from).collect()
    } else {
        vec![text.to_vec()]
    }
}

/// Returns the name and the definition of each material in a library.
fn parse_library(bytes: &[u8]) -> Result<Vec<(Vec<u8>, MaterialDefinition)>> {
    let bytes = &*without_bom(bytes);
    let mut materials = Vec::new();
    for (start, statement) in statements(bytes) {
        let (keyword, arguments) = keyword_and_rest(&statement);
        let keyword = String::from_utf8_lossy(keyword).to_lowercase();
        if keyword == "newmtl" {
            materials.push((arguments.to_vec(), MaterialDefinition::default()));
            continue;
        }

        let needs_numbers = COLOR_KEYWORDS.contains(&keyword.as_str()) || keyword == "ns";
        if needs_numbers && !are_numbers(arguments) && !is_spectral(arguments) {
            return Err(error_at_byte(expected_number(), bytes, start));
        }
        if let Some((_, definition)) = materials.last_mut()
            && !arguments.is_empty()
        {
            definition.arguments.insert(keyword, arguments.to_vec());
        }
    }
    if materials.is_empty() { Err(msg!("library-without-materials").into()) } else { Ok(materials) }
}

/// Whether the text is one or more numbers, and nothing else.
fn are_numbers(text: &[u8]) -> bool {
    words(text).next().is_some() && words(text).all(|word| parse_number(word).is_some())
}

/// Whether a colour is given as a spectrum or in CIE XYZ. We read neither.
fn is_spectral(arguments: &[u8]) -> bool {
    arguments.starts_with(b"spectral") || arguments.starts_with(b"xyz")
}

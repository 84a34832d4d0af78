//! Finds system fonts for the characters that the built-in font lacks.

use fontdb::FaceInfo;
use skrifa::{FontRef, MetadataProvider};

use crate::base::FontFile;

/// A face whose name has one of these words is taken to be sans-serif, like the built-in font.
const SANS_SERIF_WORDS: [&str; 5] = ["Sans", "Hei", "Gothic", "PingFang", "Segoe"];

/// Returns fonts that together have as many of the `missing` characters as the system can draw. Plain faces are
/// preferred.
pub fn fonts_with(mut missing: Vec<char>) -> Vec<FontFile> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let mut faces: Vec<&FaceInfo> = database.faces().collect();
    faces.sort_by_key(|face| FaceRank::of(face));

    let mut fonts = Vec::new();
    for face in faces {
        let font = database.with_face_data(face.id, |bytes, index| use_face(face, bytes, index, &mut missing));
        if let Some(Some(font)) = font {
            fonts.push(font);
        }
        if missing.is_empty() {
            break;
        }
    }
    fonts
}

/// How far a face is from a plain one. The fields are compared in this order, and the lowest rank is tried first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FaceRank {
    is_slanted: bool,
    distance_from_normal_weight: u16,
    has_serifs: bool,
    is_monospaced: bool,
}

impl FaceRank {
    fn of(face: &FaceInfo) -> Self {
        Self {
            is_slanted: face.style != fontdb::Style::Normal,
            distance_from_normal_weight: face.weight.0.abs_diff(fontdb::Weight::NORMAL.0),
            has_serifs: !SANS_SERIF_WORDS.iter().any(|word| face.post_script_name.contains(word)),
            is_monospaced: face.monospaced,
        }
    }
}

/// If the face has any of the `missing` characters, removes those from the list and returns the face's font. `bytes`
/// is its file, and `index` is its position in that file.
fn use_face(face: &FaceInfo, bytes: &[u8], index: u32, missing: &mut Vec<char>) -> Option<FontFile> {
    let font = FontRef::from_index(bytes, index).ok()?;
    // egui cannot draw bitmap fonts, and Apple's LastResort has only a box for every character.
    let is_bitmap_font = font.outline_glyphs().format().is_none();
    if is_bitmap_font || face.post_script_name.contains("LastResort") {
        return None;
    }

    let count_before = missing.len();
    let character_map = font.charmap();
    missing.retain(|character| character_map.map(*character).is_none());
    if missing.len() == count_before {
        return None;
    }
    Some(FontFile { name: face.post_script_name.clone(), bytes: bytes.to_vec(), index })
}

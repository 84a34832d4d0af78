//! The fonts of a desktop system.

use skrifa::{FontRef, MetadataProvider};

use crate::base::FontFile;

/// The plainest faces that have the characters, as far as any does.
pub fn fonts_with(mut missing: Vec<char>) -> Vec<FontFile> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<&fontdb::FaceInfo> = system.faces().collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_sans = ["Sans", "Hei", "Gothic", "PingFang", "Segoe"].iter().any(|word| name.contains(word));
        (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !is_sans, face.monospaced)
    });
    let mut found = Vec::new();
    for face in faces {
        let take = |bytes: &[u8], index: u32| {
            let (font, before) = (FontRef::from_index(bytes, index).ok()?, missing.len());
            // Apple's LastResort has a box for every character, and egui cannot draw bitmap fonts.
            font.outline_glyphs().format().filter(|_| !face.post_script_name.contains("LastResort"))?;
            let characters = font.charmap();
            missing.retain(|c| characters.map(*c).is_none());
            (missing.len() < before).then(|| FontFile {
                name: face.post_script_name.clone(),
                bytes: bytes.to_vec(),
                index,
            })
        };
        found.extend(system.with_face_data(face.id, take).flatten());
        if missing.is_empty() {
            break;
        }
    }
    found
}

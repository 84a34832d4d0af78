//! Stores a scene, with its camera, spin and probe, in a link's fragment, which is the part after `#`.
//!
//! The fragment is `1.` and then JSON, compressed with zlib and encoded as base64url. People keep links, so later
//! versions must go on reading this format.

use std::ops::Range;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate};
use serde::{Deserialize, Serialize};

use super::{ResolvedScene, Scene, pack::for_each_file, read::SceneFile};
use crate::base::{Result, Source, limits, msg};

const VERSION_PREFIX: &str = "1.";
/// This is zlib's best compression, which gives the shortest link.
const COMPRESSION_LEVEL: u8 = 9;
/// A link whose picture has an aspect ratio outside this range counts as damaged.
const LIKELY_ASPECT_RATIOS: Range<f32> = 1e-3..1e3;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    /// A scene file's text.
    pub scene: String,
    /// The probe's x and y as fractions of the picture's size, and then the picture's width divided by its height.
    pub probe: Option<[f32; 3]>,
    /// If the spin is paused, its angle in degrees and its time in seconds.
    pub paused: Option<[f32; 2]>,
}

impl Link {
    /// Makes a link to a scene. The files that only this visitor has are left out, and their names are returned. A
    /// shader is kept, because the scene can hold its text.
    pub fn to_scene(resolved: &ResolvedScene) -> (Self, Vec<String>) {
        let mut scene = Scene::clone(&resolved.scene);
        if let Some(shader) = &resolved.shader
            && scene.lighting.shader.as_ref().is_some_and(is_private)
        {
            scene.lighting.shader = None;
            scene.lighting.shader_text.clone_from(&shader.text);
        }
        for stage in Stage::ALL.into_iter().filter(|stage| resolved.scene.glsl.holder_of(*stage) == *stage) {
            if scene.glsl.files[stage as usize].as_ref().is_some_and(is_private)
                && scene.glsl.texts[stage as usize].is_empty()
            {
                resolved.glsl_file_text(stage).clone_into(&mut scene.glsl.texts[stage as usize]);
            }
        }
        scene.glsl.files.iter_mut().for_each(|file| drop(file.take_if(|file| is_private(file))));
        let left_out = remove_private_files(&mut scene);
        (Self { scene: SceneFile::standalone(&scene).text, ..Self::default() }, left_out)
    }

    /// Encodes the link. Fails if the result would be too long to be read again.
    pub fn fragment(&self) -> Result<String> {
        let json = serde_json::to_vec(self).unwrap_or_default();
        if json.len() > limits::LINK_SCENE_BYTES {
            return Err(msg!("link-too-long").into());
        }
        let encoded = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, COMPRESSION_LEVEL));
        let fragment = format!("{VERSION_PREFIX}{encoded}");
        if fragment.len() > limits::LINK_LETTERS {
            return Err(msg!("link-too-long").into());
        }
        Ok(fragment)
    }

    /// Decodes a fragment.
    pub fn read(fragment: &str) -> Result<Self> {
        if fragment.len() > limits::LINK_LETTERS {
            return Err(msg!("link-too-long").into());
        }
        let encoded = fragment.strip_prefix(VERSION_PREFIX).ok_or_else(|| msg!("link-damaged"))?;
        let compressed = URL_SAFE_NO_PAD.decode(encoded).map_err(|_| msg!("link-damaged"))?;
        let json = match inflate::decompress_to_vec_zlib_with_limit(&compressed, limits::LINK_SCENE_BYTES) {
            Ok(json) => json,
            Err(error) if error.status == inflate::TINFLStatus::HasMoreOutput => {
                return Err(msg!("link-too-long").into());
            }
            Err(_) => return Err(msg!("link-damaged").into()),
        };
        match serde_json::from_slice::<Self>(&json) {
            Ok(link) if link.has_numbers_in_range() => Ok(link),
            _ => Err(msg!("link-damaged").into()),
        }
    }

    fn has_numbers_in_range(&self) -> bool {
        let is_on_picture = |[x, y, aspect]: [f32; 3]| {
            (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y) && LIKELY_ASPECT_RATIOS.contains(&aspect)
        };
        let is_spin_in_range = self.paused.iter().flatten().all(|number| number.abs() < limits::MAGNITUDE);
        self.probe.is_none_or(is_on_picture) && is_spin_in_range
    }
}
use crate::glsl::Stage;

/// Whether a file exists only in this visitor's browser.
fn is_private(file: &Source) -> bool {
    matches!(file, Source::Memory(_))
}

/// Clears every key that names a private file, and deletes the objects whose model is one. Returns the files' names.
fn remove_private_files(scene: &mut Scene) -> Vec<String> {
    let mut names = Vec::new();
    for_each_file(scene, |file| {
        if is_private(file) {
            names.push(file.file_name());
        }
    });
    names.sort();
    names.dedup();
    scene.objects.retain(|object| !object.model().as_ref().is_some_and(is_private));
    scene.for_each_file_key(|value| {
        value.take_if(|file| is_private(file));
    });
    names
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::plugin::shader::BUILT_IN;
    use crate::testing::{any_scene, assemble, parse, plain_png, room, seeded};

    #[test]
    fn the_first_version_of_a_link_is_still_read() {
        let link = Link::read(
            "1.eJyrVipOTs1LVbJSSk7MTS1K1EvLL1OwVTA2UNJRKijKTwLKRBvomeoY6BmZ6hjqmcYChRNLi1NTgOKWBmCRWgC46BNW",
        )
        .unwrap();
        assert_eq!(link.scene, "camera.fov = 30");
        assert_eq!(link.probe, Some([0.5, 0.25, 1.5]));
        assert_eq!(link.paused, Some([90.0, 1.5]));
    }

    #[test]
    fn a_visitors_own_files_are_left_out_and_named_but_a_shader_is_kept() {
        Source::Memory("link/mine.png".into()).write(&plain_png(1, [9; 3])).unwrap();
        Source::Memory("link/mine.wgsl".into()).write(BUILT_IN.as_bytes()).unwrap();
        let resolved = room(&["material.earth.texture=memory:link/mine.png", "lighting.shader=memory:link/mine.wgsl"]);
        let (link, left_out) = Link::to_scene(&resolved);
        let scene = parse(&link.scene);
        assert_eq!(left_out, ["mine.png"]);
        assert_eq!(scene.materials[0].texture, None);
        assert!(scene.materials[0].specular_map.is_some());
        assert_eq!(scene.lighting.shader_text, BUILT_IN);
    }

    #[test]
    fn an_oversized_link_is_neither_made_nor_read() {
        let huge = Link { scene: " ".repeat(limits::LINK_SCENE_BYTES), ..Link::default() };
        assert_eq!(huge.fragment().unwrap_err().cause.key, "link-too-long");

        let compressed = compress_to_vec_zlib(&serde_json::to_vec(&huge).unwrap(), COMPRESSION_LEVEL);
        let huge_when_unpacked = format!("1.{}", URL_SAFE_NO_PAD.encode(compressed));
        assert_eq!(Link::read(&huge_when_unpacked).unwrap_err().cause.key, "link-too-long");
        assert_eq!(Link::read(&"A".repeat(1 << 20)).unwrap_err().cause.key, "link-too-long");
    }

    proptest! {
        #![proptest_config(seeded(16))]
        #[test]
        fn a_link_holds_its_scene_and_one_that_is_cut_short_is_refused(scene in any_scene(), kept in 0.0..0.99f64) {
            let (link, _) = Link::to_scene(&assemble(scene.clone(), &[]));
            let fragment = link.fragment().unwrap();
            prop_assert_eq!(parse(&Link::read(&fragment).unwrap().scene), scene);
            let cut_short = &fragment[..(kept * fragment.len() as f64) as usize];
            prop_assert_eq!(Link::read(cut_short).unwrap_err().cause.key, "link-damaged");
        }
    }

    mod gpu {
        use bevy::math::UVec2;

        use super::*;
        use crate::testing::{measure::agreement, on_gpu};

        #[test]
        fn a_released_link_to_the_room_opens_with_its_textures() {
            let link = Link::read(include_str!("../../tests/released/9070157/link.txt").trim()).unwrap();
            let [spin, _] = link.paused.unwrap();
            let drawn = on_gpu(&assemble(parse(&link.scene), &[]), spin, UVec2::new(200, 150));
            let released = include_bytes!("../../tests/released/9070157/pictures/globe-room.png");
            let released = image::load_from_memory(released).unwrap().into_rgb8();
            assert_eq!(agreement(&released, &drawn), Ok(()));
        }
    }
}

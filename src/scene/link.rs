//! A scene, with its camera, spin and probe, in the fragment of a link: `1.`, then JSON by zlib and base64url.
//! Links get kept, so later versions must go on reading this one.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate};
use serde::{Deserialize, Serialize};

use super::{ResolvedScene, pack::each_file, read::SceneFile, schema::Slot};
use crate::base::{Result, Source, limits, msg};

const VERSION: &str = "1.";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    /// A scene file's text.
    pub scene: String,
    /// In sizes of the picture, with that picture's width over its height.
    pub probe: Option<[f32; 3]>,
    /// The spin's degrees and seconds, if it is paused.
    pub paused: Option<[f32; 2]>,
}

impl Link {
    /// Leaves out the files that only this visitor has, and returns their names.
    pub fn to_scene(resolved: &ResolvedScene) -> (Self, Vec<String>) {
        let (mut scene, mut left_out) = (super::Scene::clone(&resolved.scene), Vec::new());
        let is_private = |file: &Source| matches!(file, Source::Memory(_));
        if let Some(shader) = &resolved.shader
            && scene.lighting.shader.take_if(|file| is_private(file)).is_some()
        {
            scene.lighting.shader_text.clone_from(&shader.text);
        }
        each_file(&mut scene, |file| left_out.extend(is_private(file).then(|| file.file_name())));
        left_out.sort();
        left_out.dedup();
        scene.objects.retain(|object| !object.model().as_ref().is_some_and(is_private));
        for section in scene.sections() {
            for field in scene.table(section).fields() {
                if let Slot::File(file, _) = field.slot {
                    file.take_if(|file| is_private(file));
                }
            }
        }
        (Self { scene: SceneFile::standalone(&scene).text, ..Self::default() }, left_out)
    }

    pub fn fragment(&self) -> Result<String> {
        let json = serde_json::to_vec(self).unwrap_or_default();
        let fragment =
            (json.len() <= limits::LINK_SCENE_BYTES).then(|| URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 9)));
        let fragment =
            fragment.map(|packed| format!("{VERSION}{packed}")).filter(|it| it.len() <= limits::LINK_LETTERS);
        Ok(fragment.ok_or(msg!("link-too-long"))?)
    }

    pub fn read(fragment: &str) -> Result<Self> {
        if fragment.len() > limits::LINK_LETTERS {
            return Err(msg!("link-too-long").into());
        }
        let packed = fragment.strip_prefix(VERSION).and_then(|packed| URL_SAFE_NO_PAD.decode(packed).ok());
        let json =
            inflate::decompress_to_vec_zlib_with_limit(&packed.ok_or(msg!("link-damaged"))?, limits::LINK_SCENE_BYTES);
        let json = json.map_err(|error| match error.status {
            inflate::TINFLStatus::HasMoreOutput => msg!("link-too-long"),
            _ => msg!("link-damaged"),
        })?;
        let is_sane = |link: &Self| {
            let on_picture = |[x, y, shape]: [f32; 3]| {
                (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y) && (1e-3..1e3).contains(&shape)
            };
            link.probe.is_none_or(on_picture) && link.paused.iter().flatten().all(|it| it.abs() < limits::MAGNITUDE)
        };
        Ok(serde_json::from_slice(&json).ok().filter(is_sane).ok_or(msg!("link-damaged"))?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_scene, assemble, parse, plain_png, room, seeded};

    #[test]
    fn the_first_version_of_a_link_is_still_read() {
        let link = Link::read(
            "1.eJyrVipOTs1LVbJSSk7MTS1K1EvLL1OwVTA2UNJRKijKTwLKRBvomeoY6BmZ6hjqmcYChRNLi1NTgOKWBmCRWgC46BNW",
        )
        .unwrap();
        assert_eq!(
            (&*link.scene, link.probe, link.paused),
            ("camera.fov = 30", Some([0.5, 0.25, 1.5]), Some([90.0, 1.5]))
        );
    }

    #[test]
    fn a_released_link_to_the_room_opens_with_its_textures() {
        let link = Link::read(include_str!("../../tests/released/9070157/link.txt").trim()).unwrap();
        let resolved = assemble(parse(&link.scene), &[]);
        let now = crate::testing::on_gpu(&resolved, link.paused.unwrap()[0], bevy::math::UVec2::new(200, 150));
        let then = image::load_from_memory(include_bytes!("../../tests/released/9070157/pictures/globe-room.png"));
        assert_eq!(crate::testing::measure::agreement(&then.unwrap().into_rgb8(), &now), Ok(()));
    }

    #[test]
    fn a_visitors_own_files_are_left_out_and_named_but_for_a_shader() {
        Source::Memory("link/mine.png".into()).write(&plain_png(1, [9; 3])).unwrap();
        Source::Memory("link/mine.wgsl".into()).write(crate::plugin::shader::BUILT_IN.as_bytes()).unwrap();
        let resolved = room(&["material.earth.texture=memory:link/mine.png", "lighting.shader=memory:link/mine.wgsl"]);
        let (link, left_out) = Link::to_scene(&resolved);
        let scene = parse(&link.scene);
        assert_eq!((left_out, &scene.materials[0].texture), (vec!["mine.png".to_owned()], &None));
        assert!(
            scene.materials[0].specular_map.is_some() && scene.lighting.shader_text == crate::plugin::shader::BUILT_IN
        );
    }

    #[test]
    fn an_oversized_link_is_refused_both_ways() {
        let huge = Link { scene: " ".repeat(limits::LINK_SCENE_BYTES), ..Link::default() };
        let bomb =
            format!("1.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&serde_json::to_vec(&huge).unwrap(), 9)));
        for outcome in
            [huge.fragment().map(drop), Link::read(&bomb).map(drop), Link::read(&"A".repeat(1 << 20)).map(drop)]
        {
            assert_eq!(outcome.unwrap_err().cause.key, "link-too-long");
        }
    }

    proptest! {
        #![proptest_config(seeded(16))]
        #[test]
        fn a_link_holds_its_scene_and_one_that_is_cut_short_is_refused(scene in any_scene(), cut in 0.0..0.99f64) {
            let fragment = Link::to_scene(&assemble(scene.clone(), &[])).0.fragment().unwrap();
            prop_assert_eq!(parse(&Link::read(&fragment).unwrap().scene), scene);
            prop_assert_eq!(Link::read(&fragment[..(cut * fragment.len() as f64) as usize]).unwrap_err().cause.key, "link-damaged");
        }
    }
}

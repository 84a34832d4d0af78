//! Tests of the scenes that come with the program.

use bevy::math::Vec3;

use crate::base::Language;
use crate::scene::{Item, ShapeKeys, builtin, lessons::lessons_in, presets::PRESETS, step::Goal};
use crate::testing::{Folder, built_in};

#[test]
fn the_room_has_the_exercises_numbers() {
    let scene = built_in("globe-room").scene;
    let camera = scene.camera;
    assert_eq!(camera.position, Vec3::new(0.0, 2.0, 15.0));
    assert_eq!(camera.axes().z_axis, Vec3::Z);
    assert_eq!([camera.fov, camera.near, camera.far], [60.0, 0.1, 100.0]);

    let light = scene.lights[0].optics;
    assert_eq!(light.position, Vec3::Y * 10.0);
    assert_eq!(light.ambient, Vec3::ONE);
    assert_eq!(light.diffuse, Vec3::splat(2.0));
    assert_eq!(scene.lighting.model.ambient, Vec3::ONE);

    let ShapeKeys::Globe(globe) = &scene.objects[0].shape_keys else { panic!("the first object is not a globe") };
    assert_eq!(globe.radius, 2.0);
    assert_eq!([globe.divisions.slices, globe.divisions.stacks], [100, 100]);
    assert_eq!([globe.axis_radius, globe.axis_length], [0.05, 1.0]);

    assert_eq!(scene.motion.spin_speed, 60.0);
    assert_eq!(scene.motion.bounds.min, Vec3::new(-10.0, -2.0, -10.0));
    assert_eq!(scene.motion.bounds.max, Vec3::new(10.0, 8.4, 10.0));
    assert_eq!(scene.objects.iter().filter(|object| object.receives_shadow).count(), 4);
}

#[test]
fn built_in_scenes_open_without_warnings() {
    for name in builtin::names() {
        assert_eq!(built_in(name).warnings(), [], "{name}");
    }
}

#[test]
fn the_teapots_have_the_preset_materials() {
    let scene = built_in("materials").scene;
    let materials: Vec<_> = scene.materials.iter().map(|material| (material.name.as_str(), material.optics)).collect();
    assert_eq!(materials, PRESETS);
}

#[test]
fn every_lesson_has_all_its_texts_in_both_languages() {
    for name in builtin::LESSONS {
        let lesson = built_in(name).file.scene.lesson;
        assert!(!lesson.card.title.is_empty() && !lesson.chinese.title.is_empty() && lesson.steps.len() >= 3, "{name}");
        for step in &lesson.steps {
            assert_ne!(step.goal(), Goal::None, "{name}");
            for texts in [&step.text, &step.task, &step.hint, &step.explanation] {
                assert!(!texts.text.is_empty() && !texts.chinese.is_ascii(), "{name}: {texts:?}");
            }
        }
    }
}

#[test]
fn a_copy_of_the_lessons_is_in_the_order_in_which_they_are_taught() {
    let folder = Folder::new();
    let copies = builtin::LESSONS.map(|name| folder.write(&format!("{name}.toml"), built_in(name).file.text));
    let listed: Vec<_> = lessons_in(&copies[0].folder()).into_iter().map(|(file, _)| file).collect();
    assert_eq!(listed, copies);
}

#[test]
fn every_built_in_name_that_is_a_word_has_a_chinese_one() {
    Language::Chinese.set_current();
    for name in builtin::names() {
        let scene = built_in(name).file.scene;
        let lights = scene.lights.iter().map(Item::name);
        for item in lights.chain(scene.materials.iter().map(Item::name)).chain(scene.objects.iter().map(Item::name)) {
            let is_word = item.contains(char::is_alphabetic) && !item.contains(char::is_numeric);
            assert!(!is_word || !scene.translated_name(item).is_ascii(), "{name}: {item}");
        }
    }
}

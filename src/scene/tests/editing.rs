//! Tests of `--set`, and of the edits that the panels make.

use bevy::math::Vec3;

use super::SMALL;
use crate::optics::lighting::{LightKind, Shading};
use crate::scene::{Item, Object, ShapeKeys, ShapeKind, SphereKeys, builtin};
use crate::testing::{built_in, parse};

#[test]
fn set_reaches_items_by_name_and_number_and_checks_the_result() {
    let set = |assignment: &str| parse(SMALL).overridden(&[assignment.to_owned()], &builtin::source("test"));
    assert_eq!(set("lighting.shading=flat").unwrap().lighting.model.shading, Shading::Flat);
    assert_eq!(set("material.红.diffuse=#0000ff").unwrap().materials[0].optics.diffuse, Vec3::Z);
    assert_eq!(set("light[0].position=[1,2,3]").unwrap().lights[0].optics.position, Vec3::new(1.0, 2.0, 3.0));
    let larger = ShapeKeys::Sphere(SphereKeys { radius: 3.0, ..SphereKeys::default() });
    assert_eq!(set("object.球.radius=3").unwrap().objects[0].shape_keys, larger);
    assert_eq!(set("render.mistakes=gamma,no-ambient").unwrap().render.mistakes.len(), 2);
    assert_eq!(set("object.0.scale=0").unwrap_err().cause.key, "zero-scale");
    assert_eq!(set("light.1.diffuse=#fff").unwrap_err().cause.key, "set-no-such-item");
}

#[test]
fn a_new_shape_starts_from_its_own_defaults_and_refuses_the_keys_of_other_shapes() {
    let scene = parse("[[object]]\nshape = 'sphere'\nradius = 3\ncasts_shadow = false\nposition = [1, 2, 3]");
    let set = |assignment: &str| scene.clone().overridden(&[assignment.to_owned()], &builtin::source("test"));
    let cone = Object { position: Vec3::new(1.0, 2.0, 3.0), ..Object::new(ShapeKind::Cone) };
    assert_eq!(set("object.0.shape=cone").unwrap().objects, [cone]);
    assert_eq!(set("object.0.shape=sphere").unwrap(), scene);
    assert_eq!(set("object.0.height=3").unwrap_err().cause.key, "unknown-key");
}

#[test]
fn references_follow_renames_and_deletions() {
    let mut scene = parse(SMALL);
    scene.rename_material(0, "red");
    assert_eq!(scene.objects[0].material, "red");
    scene.add_light(LightKind::Spot);
    scene.add_object(ShapeKind::Lamp, None);
    scene.delete(scene.lights[0].id());
    scene.delete(scene.materials[0].id());
    assert_eq!(scene.objects[0].material, "");
    assert_eq!(scene.objects[1].lamp_light(), Some(0));
    assert!(scene.validate().is_ok());
}

#[test]
fn objects_that_are_added_to_the_room_are_inside_it_apart_and_not_burnt_out() {
    let mut scene = built_in("globe-room").file.scene;
    let first_new = scene.objects.len();
    for _ in 0..10 {
        scene.add_object(ShapeKind::Sphere, None);
        let (new, earlier) = scene.objects[first_new..].split_last().unwrap();
        let radius = new.scale.x;
        assert!(new.position.x.abs() + radius <= 10.0 && new.position.y - radius >= -2.0, "{}", new.position);
        assert!(new.position.distance(scene.objects[0].position) >= 2.0 + radius);
        assert!(earlier.iter().all(|other| other.position.distance(new.position) >= 2.0 * radius));

        // The room has an ambient light of 2 and a diffuse light of 2.
        let material = scene.materials.last().unwrap().optics;
        assert!((2.0 * material.ambient + 2.0 * material.diffuse).max_element() <= 1.05);
    }
}

#[test]
fn only_the_first_light_of_a_scene_is_added_at_full_strength() {
    let mut scene = parse("material.white.diffuse = 1");
    scene.add_light(LightKind::Point);
    scene.add_light(LightKind::Spot);
    assert_eq!([scene.lights[0].optics.diffuse.x, scene.lights[1].optics.diffuse.x], [1.0, 0.3]);
}

#[test]
fn chinese_names_show_only_in_chinese_and_follow_a_copy() {
    let mut scene = built_in("globe-room").file.scene;
    scene.duplicate(scene.objects[0].id());
    assert_eq!(scene.translated_name("globe 2"), "globe 2");
    crate::base::Language::Chinese.set_current();
    assert_eq!(scene.translated_name("globe 2"), "地球仪 2");
}

#[test]
fn a_spot_that_is_added_to_the_room_makes_a_pool_of_light_and_no_shadow() {
    let size = bevy::math::UVec2::new(160, 120);
    let draw = |scene| crate::cpu::Tracer::new(&crate::testing::assemble(scene, &[]), 0.0, size).picture();
    let mut scene = crate::testing::built_in("globe-room").file.scene;
    let before = draw(scene.clone());
    scene.add_light(crate::optics::lighting::LightKind::Spot);
    let changes: Vec<i32> =
        draw(scene).pixels().zip(before.pixels()).map(|(a, b)| i32::from(a[0]) - i32::from(b[0])).collect();
    assert!(changes.iter().filter(|change| **change > 30).count() > 200 && changes.iter().all(|change| *change >= 0));
}

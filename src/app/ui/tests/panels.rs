//! The tabs that edit the scene.

use super::*;
use crate::app::ui::title;
use crate::app::world::Spin;
use crate::base::tr_help;
use crate::optics::lighting::{LightKind, Shading};
use crate::scene::Id;
use crate::scene::presets::PRESETS;
use crate::scene::read::SceneFile;

fn shininess(window: &TestWindow) -> f32 {
    window.scene().materials[0].optics.shininess
}

fn object_names(window: &TestWindow) -> Vec<String> {
    window.scene().objects.iter().map(|object| object.name.clone()).collect()
}

/// All the labels and values that the window shows.
fn shown_texts(window: &TestWindow) -> Vec<String> {
    let mut texts = Vec::new();
    for node in window.harness.query_all_by(|_| true) {
        texts.extend(node.accesskit_node().label());
        texts.extend(node.accesskit_node().value());
    }
    texts
}

/// Checks that each key of a table that has an effect is among the `shown` texts, and has a tooltip.
fn assert_keys_shown(window: &TestWindow, section: Section, shown: &[String]) {
    let mut scene = window.scene().clone();
    for field in scene.table(section).fields().iter().filter(|field| field.applies) {
        let key = format!("{}-{}", section.key(), field.key);
        assert!(shown.contains(&tr(&key)), "{key} is not shown");
        assert!(tr_help(&key).is_some(), "{key} has no help");
    }
}

#[test]
fn a_click_within_one_frame_moves_a_slider_as_a_slow_click_does() {
    let [slow, quick] = [TestWindow::click_at, TestWindow::tap_at].map(|click| {
        let mut window = TestWindow::room();
        let before = shininess(&window);
        let track = window.harness.get_by_role_and_label(Role::Slider, "Shininess").rect();
        click(&mut window, track.lerp_inside(Vec2::new(0.2, 0.5)));
        let after = shininess(&window);
        assert!(after < before);
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(shininess(&window), before);
        after
    });
    assert_eq!(quick, slow);
}

#[test]
fn a_typed_value_is_one_edit_that_can_be_reset_and_undone() {
    let mut window = TestWindow::room();
    let before = shininess(&window);
    window.type_into(Role::SpinButton, "Shininess", "500");
    assert_eq!(shininess(&window), 500.0);
    assert_eq!(window.world().run_system_cached(title).unwrap(), "● Globe room – Phong Lab");

    window.type_into(Role::SpinButton, "Shininess", "nan");
    window.click(&["Reset"]);
    assert_eq!(shininess(&window), before);

    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(shininess(&window), 500.0);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.get::<History>().can_undo());
}

#[test]
fn presets_and_switches_change_the_scene() {
    let mut window = TestWindow::room();
    window.click(&["More presets", "Gold", "Gouraud", "Scene", "Depth test"]);
    let (_, gold) = PRESETS[10];
    assert_eq!(window.scene().materials[0].optics, gold);
    assert_eq!(window.scene().lighting.model.shading, Shading::Gouraud);
    assert!(!window.scene().render.depth_test);
}

#[test]
fn the_outline_adds_renames_duplicates_hides_and_deletes() {
    let mut window = TestWindow::open(&builtin::source("blank"));
    window.click(&["Outline", "Add…", "Torus"]);
    window.type_into(Role::TextInput, "Name", "圆 ring");
    assert!(!window.get::<Spin>().paused, "a typed space is not the shortcut for Pause");

    window.click(&["Duplicate"]);
    assert_eq!(object_names(&window), ["floor", "圆 ring", "圆 ring 2"]);

    window.click(&["Delete", "Hide"]);
    assert_eq!(object_names(&window).len(), 2);
    assert!(!window.scene().lights[0].enabled);
}

#[test]
fn every_key_of_the_whole_scene_is_in_the_light_tab_or_the_scene_tab() {
    let mut window = TestWindow::room();
    window.click(&["Light"]);
    let mut shown = shown_texts(&window);
    window.click(&["Scene", "Lesson card", "Keys and bounds", "Course rules", "Camera", "Light model"]);
    shown.extend(shown_texts(&window));

    // The chart and a student's GLSL have panels of their own.
    for section in Section::SINGLE.into_iter().filter(|section| !matches!(section, Section::Chart | Section::Glsl)) {
        assert_keys_shown(&window, section, &shown);
    }
}

#[test]
fn every_key_of_an_item_is_in_the_outline() {
    let mut window = TestWindow::room();
    window.click(&["Outline"]);
    let teapot = Source::builtin("models/teapot.obj");
    let items = edit(window.world(), None, |scene| {
        let mut items: Vec<Id> =
            ShapeKind::ALL.iter().map(|shape| scene.add_object(*shape, Some(teapot.clone()))).collect();
        items.push(scene.add_light(LightKind::Spot));
        items.push(scene.add_material("new"));
        items
    });
    window.world().insert_resource(Selection(Some(items[0])));
    window.settle();
    window.click(&["Axis and matrix"]);

    for id in items {
        window.world().insert_resource(Selection(Some(id)));
        window.settle();
        assert_keys_shown(&window, window.scene().find(id).unwrap(), &shown_texts(&window));
    }
}

#[test]
fn merely_looking_at_every_panel_of_every_scene_edits_nothing() {
    for name in builtin::names() {
        let mut window = TestWindow::open(&builtin::source(name));
        window.click(&["Light", "Outline", "Scene", "Probe", "Compare"]);
        assert!(!window.get::<History>().can_undo(), "{name}");
    }
}

#[test]
fn the_chart_is_a_click_away_and_its_tables_grow_and_shrink() {
    let mut window = TestWindow::room();
    window.click(&["Scenes", "Sphere chart"]);
    window.until(|window| window.shows("+ Row"));
    window.click(&["+ Row", "− Column"]);
    window.type_into(Role::SpinButton, "Ambient Ia", "51");

    assert_eq!(window.get::<ActiveScene>().bodies.len(), 30);
    assert_eq!(window.scene().lighting.model.ambient, Vec3::splat(0.2));
    assert_eq!(window.scene().chart.as_ref().unwrap().shininess[5], 80.0);
}

#[test]
fn a_shaders_slider_is_saved_with_the_scene_however_that_wrote_them() {
    let folder = Folder::new();
    let spellings =
        ["", "sliders = { ink = 0.1 } # mine", "sliders.ink = 0.1 # mine", "[lighting.sliders]\nink = 0.1 # mine"];
    for sliders in spellings {
        let file = folder.write("a.toml", format!("[lighting]\nshader = 'builtin:shaders/toon.wgsl'\n{sliders}\n"));
        let mut window = TestWindow::open(&file);
        window.type_into(Role::SpinButton, "bands", "5");
        window.press(Modifiers::COMMAND, Key::S);

        let saved = SceneFile::read(file).unwrap();
        assert_eq!(saved.scene.lighting.sliders["bands"], 5.0, "{}", saved.text);
        assert_eq!(&saved.scene, window.scene(), "{}", saved.text);
        assert_eq!(saved.text.contains("# mine"), !sliders.is_empty(), "{}", saved.text);
    }
}

#[test]
fn a_preset_takes_the_texture_away_and_a_colour_points_to_it() {
    let mut window = TestWindow::room();
    edit(window.world(), None, |scene| scene.materials[0].optics.diffuse = Vec3::X);
    window.settle();
    window.click(&["Remove the texture"]);
    assert_eq!(window.scene().materials[0].texture, None);

    window.click(&["File", &tr("menu-revert")]);
    assert!(window.scene().materials[0].texture.is_some());
    window.click(&["Ruby"]);
    assert_eq!(window.scene().materials[0].texture, None);
}

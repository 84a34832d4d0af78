//! A wrong value of a key is found.

use super::*;

#[test]
fn a_wrong_number_is_found_alone_or_beside_a_mistake() {
    let yard = examination(YARD, &[]);
    for (key, value, mistakes) in
        [("material.*.shininess", 5.0, ""), ("camera.fov", 41.0, ""), ("material.red.shininess", 4.0, "no-ambient")]
    {
        let json = yard
            .diagnose_image(yard.drawn(&[&format!("{key}={value}"), &format!("render.mistakes={mistakes}")]))
            .to_json();
        let found = json["causes"][0]["found"].as_f64().unwrap_or_default();
        assert!(json["causes"][0]["key"] == key && (found / value - 1.0).abs() < 0.03, "{json}");
        assert_eq!(json["causes"][1]["mistake"].as_str().unwrap_or_default(), mistakes);
    }
}

#[test]
fn a_wrong_number_is_fitted_in_a_scene_with_a_material_at_each_vertex() {
    let corner = |x: i32, y: i32, color: &str| format!("pos: {x} {y} -5 nor: 0 0 1 dif: {color} spe: 0 0 0 shi: 1\n");
    let text = format!(
        "3\namb: 0.1 0.1 0.1\nlight pos: 1 3 0 col: 1 1 1\n\
         sphere pos: 1 0 -5 rad: 1 dif: 0.7 0.7 0.2 spe: 0 0 0 shi: 1\n\
         triangle\n{}{}{}",
        corner(-3, -1, "0.9 0 0"),
        corner(-1, -1, "0 0.9 0"),
        corner(-2, 1, "0 0 0.9")
    );
    let loaded = LoadedScene::new(&Folder::new().write("a.scene", text), &[], &AssetCache::default()).unwrap();
    let resolved = loaded.resolved().into();
    let course = Examination { resolved, assets: loaded.assets, spin: None, options: Options::default() };
    assert_eq!(course.diagnose_image(course.drawn(&["light.0.diffuse=0.6"])).ids(), ["wrong-value"]);
}

//! Tests that an error suggests what the user meant to write.

use proptest::prelude::*;

use super::parse_error;
use crate::scene::syntax_help::corrected_line;
use crate::testing::seeded;

/// The help that comes with the error of a text.
fn help(text: &str) -> String {
    parse_error(text).cause.help().unwrap_or_default()
}

#[test]
fn a_misspelt_key_gets_its_place_and_the_nearest_right_one() {
    let text = parse_error("[material.a]\n  shinyness = 3").to_string();
    assert!(text.contains("test.toml:2:3") && text.contains("did you mean “shininess”?"), "{text}");
    assert!(parse_error("[camera]\nzzzzzz = 3").to_string().contains("the keys here are: projection, fov"));
}

#[test]
fn a_line_from_another_language_is_shown_as_it_should_be() {
    for written in [
        "diffuse = [0.5f, .25f, 1.f]",
        "diffuse = glm::vec3(0.5f, 0.25f, 1.0f);",
        "diffuse = {0.5, 0.25, 1}",
        "diffuse = (0.5, 0.25, 1)",
        "diffuse ＝ 【0.5，0.25，1】",
        "diffuse: 0.5 0.25 1",
    ] {
        assert!(
            help(&format!("[material.a]\n{written}\nshininess = 2")).ends_with("diffuse = [0.5, 0.25, 1]"),
            "{written}"
        );
    }
    for (written, line) in [
        ("shininess = 32 // tight", "shininess = 32 # tight"),
        ("// a note", "# a note"),
        ("diffuse = #cc1a1a", "diffuse = \"#cc1a1a\""),
        ("shape = “box”", "shape = \"box\""),
        ("shape = box", "shape = \"box\""),
        ("lit = True", "lit = true"),
        ("opacity = 0,5", "opacity = 0.5"),
        ("[material.bleu-foncé]", "[material.\"bleu-foncé\"]"),
        ("[material.dark wood]", "[material.\"dark wood\"]"),
        ("material.红.shininess = 3", "material.\"红\".shininess = 3"),
    ] {
        assert!(help(written).ends_with(line), "{written}: {}", help(written));
    }
}

#[test]
fn a_textbooks_word_points_to_ours() {
    for (text, ours) in [
        ("material.a.kd = [1, 0, 0]", "diffuse"),
        ("object = [{ shape = 'cube' }]", "box"),
        ("object = [{ type = 'sphere' }]", "shape"),
        ("lighting.specular = 'Blinn-Phong'", "blinn"),
        ("lighting.shading = 'Phong shading'", "per-pixel"),
        ("camera.center = [0, 0, 0]", "look_at"),
    ] {
        assert!(help(text).contains(&format!("did you mean “{ours}”")), "{text}: {}", help(text));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn every_corrected_line_is_toml(line in "[a-c1-3 .,=:\"#/(){}\\[\\]，“ｆ-]{0,14}") {
        prop_assert!(corrected_line(&line).is_none_or(|line| line.parse::<toml_edit::DocumentMut>().is_ok()));
    }
}

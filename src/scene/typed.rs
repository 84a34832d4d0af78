//! What people type who know C, GLSL or a textbook better than our file, and what they mean by it.

use super::schema::KeyValue;
use crate::base::{Message, msg};

/// Each of ours, and other words for it.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("ambient", &["ka", "la", "ia", "global-ambient", "ambient-light"]),
    ("diffuse", &["kd", "ld", "id", "color", "colour", "albedo", "base-color", "intensity"]),
    ("specular", &["ks", "ls", "is", "highlight"]),
    ("emission", &["ke", "emissive", "glow"]),
    (
        "shininess",
        &["n", "ns", "alpha", "exponent", "phong-exponent", "specular-exponent", "specular-power", "power", "gloss"],
    ),
    ("reflection", &["kr", "km", "reflective", "reflectivity", "mirror"]),
    ("transmission", &["kt", "transparent", "transparency"]),
    ("refractive_index", &["ior", "ni", "eta"]),
    ("texture", &["map-kd", "image", "diffuse-map"]),
    ("look_at", &["target", "center", "centre", "at", "focus", "lookat"]),
    (
        "position",
        &["pos", "eye", "center", "centre", "location", "translate", "translation", "origin", "from", "look-from"],
    ),
    ("fov", &["fovy", "field-of-view", "vfov"]),
    ("near", &["znear", "z-near"]),
    ("far", &["zfar", "z-far"]),
    ("background", &["clear-color", "color", "colour"]),
    ("kind", &["type"]),
    ("shape", &["type", "kind", "geometry", "primitive"]),
    ("direction", &["dir", "spot-direction"]),
    ("spot_cutoff", &["cutoff", "angle"]),
    ("spot_exponent", &["exponent"]),
    ("attenuation", &["constant", "linear", "quadratic", "falloff"]),
    ("rotation", &["rotate"]),
    ("radius", &["r"]),
    ("file", &["path", "model", "mesh"]),
    ("box", &["cube", "cuboid", "block"]),
    ("sphere", &["ball", "ellipsoid"]),
    ("quad", &["square", "rectangle", "rect", "floor", "wall"]),
    ("torus", &["donut", "doughnut", "ring"]),
    ("cylinder", &["tube"]),
    ("mesh", &["model", "obj"]),
    ("blinn", &["blinn-phong", "phong-blinn", "blinnphong", "halfway", "half-vector"]),
    ("per-pixel", &["phong", "blinn", "blinn-phong", "per-fragment", "fragment", "pixel"]),
    ("gouraud", &["smooth", "per-vertex", "vertex", "gl-smooth"]),
    ("flat", &["gl-flat", "faceted", "constant"]),
    ("directional", &["sun", "distant", "parallel", "infinite"]),
    ("point", &["omni", "positional", "bulb"]),
    ("orthographic", &["ortho", "parallel"]),
    ("ray-traced", &["hard", "rays", "raytracing", "ray-tracing"]),
    ("planar", &["projected", "projective", "projection"]),
    ("map", &["maps", "mapped", "shadow-map", "shadow-maps", "shadow-mapping", "depth-map"]),
    ("cook-torrance", &["ggx", "pbr", "microfacet"]),
    ("normal_map", &["bump", "bump-map", "map-bump", "norm", "normal", "normals"]),
    ("linear", &["gamma", "srgb", "gamma-correction"]),
    ("soft", &["pcss"]),
    ("off", &["none", "no", "false"]),
];

pub fn meanings(written: &str) -> impl Iterator<Item = &'static str> {
    let word = written.trim().to_lowercase().replace(['_', ' '], "-");
    let stem =
        ["-shading", "-light", "-model"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(&word).to_owned();
    SYNONYMS
        .iter()
        .filter(move |(_, others)| others.contains(&&*word) || others.contains(&&*stem))
        .map(|(ours, _)| *ours)
}

/// OpenGL's four-part point or direction as three parts. None for any other value.
pub fn without_w(key: &str, datum: &KeyValue) -> Result<Option<KeyValue>, Message> {
    let KeyValue::List(items) = datum else { return Ok(None) };
    let [KeyValue::Number(x), KeyValue::Number(y), KeyValue::Number(z), KeyValue::Number(w)] = items[..] else {
        return Ok(None);
    };
    let parts = match (key, w) {
        ("position", 0.0) => {
            return Err(msg!("position-at-infinity", direction = format!("{:?}", [x, y, z].map(|it| 0.0 - it))));
        }
        ("position" | "look_at", _) => [x, y, z].map(|it| it / w),
        ("direction" | "up" | "normal", 0.0) => [x, y, z],
        _ => return Ok(None),
    };
    Ok(Some(KeyValue::List(parts.map(KeyValue::Number).into())))
}

/// A line that is not TOML as it should be, if that is clear.
pub fn mended(line: &str) -> Option<String> {
    let plain = |letter: char| match letter {
        '！'..='～' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        '“' | '”' | '‘' | '’' | '「' | '」' => '"',
        '【' => '[',
        '】' => ']',
        '、' => ',',
        '。' => '.',
        '−' | '–' => '-',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    };
    let whole: String = line.trim().chars().take(400).map(plain).collect();
    let is_outside_quotes = |at: &usize| whole[..*at].matches('"').count().is_multiple_of(2);
    let mut comments = whole.match_indices("//").chain(whole.match_indices("/*")).chain(whole.match_indices("# "));
    let (code, comment) =
        whole.split_at(comments.find_map(|(at, _)| Some(at).filter(is_outside_quotes)).unwrap_or(whole.len()));
    let code = code.trim().trim_end_matches([';', ',']);
    let code = match code.split_once(['=', ':']) {
        Some((key, written)) => format!("{} = {}", quoted_key(key), value(written.trim())?),
        None if code.starts_with('[') && code.ends_with(']') => {
            let inside = code.trim_matches(['[', ']']);
            code.replacen(inside, &quoted_key(inside), 1)
        }
        None if code.ends_with('{') => format!("[{}]", code.trim_end_matches('{').trim()),
        None => code.into(),
    };
    let comment = comment.trim_matches(['/', '*', '#', ' ']);
    let mended = if comment.is_empty() { code } else { format!("{code} # {comment}").trim().into() };
    (!mended.is_empty() && mended != line.trim() && mended.parse::<toml_edit::DocumentMut>().is_ok()).then_some(mended)
}

/// A dotted key, with quotes around each name that needs them. The first part is one of our own keys, and needs none.
fn quoted_key(key: &str) -> String {
    match key.trim().split_once('.') {
        Some((first, names)) if !names.contains(['"', '\'']) => {
            let names = names.split('.').map(|name| toml_edit::Key::new(name.trim()).to_string());
            format!("{first}.{}", names.collect::<Vec<_>>().join("."))
        }
        _ => key.trim().to_owned(),
    }
}

/// The TOML parser's complaint in a plain sentence of our own, which has a translation.
pub fn syntax_fault(complaint: &str) -> Message {
    let description = complaint.split(", expected").next().unwrap_or_default();
    let mentions = |words: &[&str]| words.iter().any(|word| description.contains(word));
    match description {
        _ if mentions(&["duplicate key", "cannot extend"]) => msg!("toml-repeated"),
        _ if mentions(&["unclosed"]) => msg!("toml-unclosed"),
        _ if mentions(&["comma"]) => msg!("toml-comma"),
        _ if mentions(&["unquoted key"]) => msg!("toml-name"),
        _ if mentions(&["quote", "string"]) => msg!("toml-quotes"),
        _ if mentions(&["no value", "missing value", "assignment", "`=`"]) => msg!("toml-assignment"),
        _ if mentions(&["number", "integer", "float", "zero", "sign", "digit"]) => msg!("toml-number"),
        _ => msg!("toml-unexpected"),
    }
}

fn value(written: &str) -> Option<String> {
    let number = |word: &str| {
        let number: f64 = word.trim_end_matches(['f', 'F', '°']).parse().ok()?;
        number.is_finite().then(|| number.to_string())
    };
    let (name, inside) = written.split_once(['(', '[', '{']).unwrap_or(("", written));
    let words = inside.trim_end_matches([')', ']', '}']).split([',', ' ', ';']).filter(|word| !word.is_empty());
    let is_vector =
        name.is_empty() || ["vec", "color", "point", "float", "rgb"].iter().any(|it| name.to_lowercase().contains(it));
    match words.map(number).collect::<Option<Vec<String>>>().filter(|_| is_vector).as_deref() {
        Some([]) => None,
        // GLSL fills a vector with its one argument.
        Some([one]) if !name.is_empty() => Some(format!("[{one}, {one}, {one}]")),
        Some([one]) if inside == written => Some(one.clone()),
        Some([whole, fraction]) if inside == written && !written.contains([' ', '.']) => {
            Some(format!("{whole}.{fraction}"))
        }
        Some(numbers) => Some(format!("[{}]", numbers.join(", "))),
        None if ["true", "false"].contains(&&*written.to_lowercase()) => Some(written.to_lowercase()),
        None if written.contains(['"', '\'', '[', '{', '(']) || written.starts_with(|it: char| it.is_ascii_digit()) => {
            Some(written.replace(['{', '('], "[").replace(['}', ')'], "]"))
        }
        None => Some(format!("\"{}\"", written.replace('\\', "/"))),
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;
    use proptest::prelude::*;

    use super::*;
    use crate::scene::{builtin, read::SceneFile};
    use crate::testing::{assemble, parse, seeded};

    fn help(text: &str) -> String {
        SceneFile::parse(builtin::source("test"), text.into()).unwrap_err().cause.help().unwrap_or_default()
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

    #[test]
    fn opengls_four_parts_are_taken_where_they_have_one_meaning() {
        let light =
            parse("[[light]]\nposition = [2, 4, 6, 2]\ndiffuse = [1, 0, 0, 1]\nspecular = 0.5").lights[0].optics;
        assert_eq!(
            [light.position, light.diffuse, light.specular],
            [Vec3::new(1.0, 2.0, 3.0), Vec3::X, Vec3::splat(0.5)]
        );
        assert!(help("[[light]]\nposition = [3, 0, -4, 0]").contains("direction = [-3.0, 0.0, 4.0]"));
    }

    #[test]
    fn what_is_valid_but_surely_not_meant_is_told() {
        let advice = |z: i32| {
            let advice =
                assemble(parse(&format!("object = [{{ shape = 'box', position = [0, 0, {z}] }}]")), &[]).advice();
            advice.iter().map(|it| it.cause.key).collect::<Vec<_>>()
        };
        assert_eq!(
            [advice(0), advice(-85), advice(-87), advice(17)],
            [vec![], vec![], vec!["all-beyond-far"], vec!["all-behind"]]
        );
        let warnings = |text: &str| {
            let file = SceneFile::parse(builtin::source("test"), text.into()).unwrap();
            file.warnings_for(&file.scene).count()
        };
        assert_eq!(warnings("material.a = { specular = 1 }"), 1);
        assert_eq!(warnings("material.a = { specular = 1, shininess = 0 }"), 0);
        assert_eq!(warnings("material.a = { specular = 1 }\nlighting.specular = 'cook-torrance'"), 0);
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn whatever_is_offered_is_toml(line in "[a-c1-3 .,=:\"#/(){}\\[\\]，“ｆ-]{0,14}") {
            prop_assert!(mended(&line).is_none_or(|line| line.parse::<toml_edit::DocumentMut>().is_ok()));
        }
    }
}

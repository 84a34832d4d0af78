//! Matches a word that the user wrote with our keys and choices, and suggests the nearest one if none matches.

use crate::base::{Message, msg};

/// Only this many characters of two words are compared, because the time grows with the product of their lengths.
const MAX_COMPARED_CHARACTERS: usize = 64;
/// A word is suggested only if its similarity to the written one is at least this. Equal words have at least 1.
const MIN_SIMILARITY: f64 = 0.45;
/// This is added to the similarity of two words if one contains the other.
const SUBSTRING_BONUS: f64 = 0.25;
/// A written word with fewer bytes than this gets no such bonus, because many words would contain it.
const MIN_SUBSTRING_BYTES: usize = 3;
/// A synonym is also recognised with one of these endings, as in "Phong shading".
const OPTIONAL_SUFFIXES: [&str; 3] = ["-shading", "-light", "-model"];

/// Each row has one of our words, and the words that OpenGL, textbooks and other programs use for it.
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

/// Returns the index of the name that was written. Capitals do not matter, and `_` or a space may stand for `-`.
pub fn choose(names: &[&str], written: &str) -> Result<usize, Message> {
    let wanted = normalized(written);
    names.iter().position(|name| *name == wanted).ok_or_else(|| {
        let nearest = nearest(&wanted, names.iter().copied());
        msg!("unknown-choice", value = written, nearest = nearest, all = names.join(", "))
    })
}

/// The error for a key that is not among the `known` ones.
pub fn unknown_key(key: &str, known: Vec<&str>) -> Message {
    msg!("unknown-key", key = key, nearest = nearest(key, known.iter().copied()), all = known.join(", "))
}

/// Returns the candidate that the user most likely meant: a synonym, or else the one with the most similar spelling.
/// If no candidate is close, the result is the word "none", for which the messages leave their suggestion out.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> &'a str {
    let written = comparable(written);
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(synonym) = our_words_for(&written).find(|ours| candidates.contains(ours)) {
        return synonym;
    }
    candidates
        .into_iter()
        .map(|candidate| (similarity(&written, &comparable(candidate)), candidate))
        .filter(|(score, _)| *score >= MIN_SIMILARITY)
        .max_by(|(score, _), (other_score, _)| score.total_cmp(other_score))
        .map_or("none", |(_, candidate)| candidate)
}

/// Measures how alike two words are, by their Damerau-Levenshtein distance.
fn similarity(written: &str, candidate: &str) -> f64 {
    let similarity = strsim::normalized_damerau_levenshtein(written, candidate);
    let one_contains_other = candidate.contains(written) || written.contains(candidate);
    if written.len() >= MIN_SUBSTRING_BYTES && one_contains_other { similarity + SUBSTRING_BONUS } else { similarity }
}

/// Our words of which `written` is a synonym.
fn our_words_for(written: &str) -> impl Iterator<Item = &'static str> {
    let word = normalized(written);
    let stem = OPTIONAL_SUFFIXES.iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(&word).to_owned();
    SYNONYMS
        .iter()
        .filter(move |(_, synonyms)| synonyms.contains(&word.as_str()) || synonyms.contains(&stem.as_str()))
        .map(|(ours, _)| *ours)
}

/// Spells a word as choices and synonyms are spelt: in lower case, with hyphens between its parts.
fn normalized(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', ' '], "-")
}

/// The start of a word, in lower case.
fn comparable(word: &str) -> String {
    word.to_lowercase().chars().take(MAX_COMPARED_CHARACTERS).collect()
}

//! Reads what a matrix's name says about the spaces that it leads from and to.

use super::words::Words;
use super::{Role, Space};

/// The keywords for each [`Space`], which also name the matrix that leads to it, or for the first from it.
const SPACES: [(&str, Space); 4] = [
    ("model object obj. local mesh instance", Space::Object),
    ("world mundo", Space::World),
    ("view cam eye lookat vista vue", Space::Eye),
    ("proj proy persp clip ortho frustum screen ndc", Space::Clip),
];
/// Words that say only that it is a matrix or a uniform.
const NOISE: [&str; 8] = ["matrices", "matrix", "matriz", "matrice", "mtx", "mat", "uniform", "gl"];

/// What a matrix's name says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatrixName {
    /// It leads from the first space to the second.
    Transform(Space, Space),
    /// It transforms normals. The name may say of which matrix it is the inverse transpose.
    ForNormals(Option<(Space, Space)>),
    /// It has this role, and no other.
    Special(Role),
    Unknown,
}

pub fn likeliest_role(name: &str) -> Role {
    match read(name) {
        MatrixName::Transform(from, to) => Role::Transform(from, to),
        MatrixName::ForNormals(Some((_, Space::World))) => Role::NormalMatrix(Space::Object, Space::World),
        MatrixName::ForNormals(_) => Role::NormalMatrix(Space::Object, Space::Eye),
        MatrixName::Special(role) => role,
        MatrixName::Unknown => Role::Identity,
    }
}

pub fn read(path: &str) -> MatrixName {
    let name = Words::new(path.rsplit('.').next().unwrap_or_default());
    let letters = abbreviation(&name).unwrap_or_default();
    let is_inverse = name.has("inv");
    let span = span_of_words(&name).or_else(|| span_of_letters(&letters));

    if Words::new(path).has("light shadow depth bias") {
        MatrixName::Special(Role::LightMatrix)
    } else if name.has("bone joint skin tex uv. color") && !name.has("vertex") {
        MatrixName::Special(Role::Identity)
    } else if name.has("norm nrm nor. it. ti.") || letters.contains(['n', 'i']) || (is_inverse && name.has("tra t.")) {
        MatrixName::ForNormals(span)
    } else if let Some(role) = name.last_of(&[
        ("rot", Role::Rotation),
        ("transl center centre offset", Role::Translation),
        ("scal", Role::Scaling),
    ]) {
        MatrixName::Special(role)
    } else {
        match span {
            Some((from, to)) if is_inverse => MatrixName::Transform(to, from),
            Some((from, to)) => MatrixName::Transform(from, to),
            None => MatrixName::Unknown,
        }
    }
}

/// The letters of a name such as `uMVMatrix`, which has nothing but initials.
fn abbreviation(name: &Words) -> Option<String> {
    let mut letters: String = name.joined.chars().filter(char::is_ascii_alphabetic).collect();
    for noise in NOISE.into_iter().chain(["inverse", "inv"]) {
        letters = letters.replace(noise, "");
    }
    let letters = letters.trim_start_matches(['u', 'g']).replace("it", "i");
    letters.chars().all(|letter| "mwvpni".contains(letter)).then_some(letters)
}

fn span_of_letters(letters: &str) -> Option<(Space, Space)> {
    let has_model = letters.contains(['m', 'w']) && letters != "nm";
    span_of_matrices([has_model, letters.contains('v'), letters.contains('p')])
}

fn span_of_words(name: &Words) -> Option<(Space, Space)> {
    let mut found: Vec<(usize, Space)> =
        SPACES.iter().filter_map(|(keywords, space)| Some((name.last_position(keywords)?, *space))).collect();
    found.sort();
    let has = |wanted: Space| found.iter().any(|(_, space)| *space == wanted);
    match found[..] {
        [(_, first), .., (_, last)] if name.has("from") => Some((last, first)),
        // `worldClip` names two spaces, where `worldViewProjection` names three matrices.
        [(_, first), .., (_, last)] if name.has("to. 2.") || (found.len() == 2 && name.has("clip")) => {
            Some((first, last))
        }
        _ if name.has("mvp pvm. wvp.") => Some((Space::Object, Space::Clip)),
        _ if name.has("vp. pv.") => Some((Space::World, Space::Clip)),
        _ => span_of_matrices([
            has(Space::Object) || has(Space::World) || name.has("mv."),
            has(Space::Eye) || name.has("mv."),
            has(Space::Clip),
        ]),
    }
}

/// The spaces that a product spans, given whether it has the model, the view and the projection matrix.
fn span_of_matrices(has: [bool; 3]) -> Option<(Space, Space)> {
    let (first, last) = (has.iter().position(|has| *has)?, has.iter().rposition(|has| *has)?);
    Some((Space::ALL[first], Space::ALL[last + 1]))
}

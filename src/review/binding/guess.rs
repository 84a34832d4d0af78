//! Guesses what an input stands for, from its name and its type. `matrix_names.rs` does that for matrices.
//!
//! The keywords are written as [`Words::last_position`] takes them. Some are Spanish, Portuguese, French or German.

use super::words::Words;
use super::{Aim, Binding, Certainty, Role, Space, Term, matrix_names};
use crate::glsl::{Input, Scalar, Type};

const LIGHT: &str =
    "light lamp sun luz luce lumi licht lgt lite bulb torch spot source fuente fonte l. lp. lpos. ldir.";
const CAMERA: &str = "view eye cam observ oeil ojo olho kamera spectator e.";
const MATERIAL: &str = "material mat. mtl obj surface base albedo front";
const POSITION: &str = "pos loc. location coord origin center centre lp.";
const DIRECTION: &str = "dir vec axis angle forward";
const COLOR: &str = "color colour col. clr cor. couleur farbe albedo tint intens power strength bright radiance rgb";
const AMBIENT: &str = "amb. ambi ka. la. ia. ca. ma. oa.";
const DIFFUSE: &str = "dif kd. ld. id. cd. md. od.";
const SPECULAR: &str = "spec ks. ls. is. cs. ms. os.";
const EMISSION: &str = "emis emit glow ke.";
const SHININESS: &str = "shin gloss exponent specpow specularpow specexp specularexp brill hardness ns. phongexp";

pub fn guess(input: &Input) -> Binding {
    let path = Words::new(&input.name);
    // In `lights[0].position`, the field says what it is, and the rest says whose.
    let field = Words::new(input.name.rsplit('.').next().unwrap_or_default());
    let mut binding = Binding::new(match &input.ty {
        Type::Matrix { .. } => matrix_names::likeliest_role(&input.name),
        Type::Sampler { is_shadow: true } => Role::ShadowMap,
        Type::Sampler { .. } => of_sampler(&path),
        _ if input.is_attribute => role_of_attribute(&input.name, &input.ty),
        Type::Vector(Scalar::Float, 3 | 4) => of_vector(&field, &path),
        Type::Vector(Scalar::Float, 1) => of_float(&field, &path),
        Type::Vector(Scalar::Float, _) => Role::Control,
        _ => of_integer(&field, &path),
    });

    if let Some((aim, _)) = binding.role.placement() {
        let is_camera = matches!(binding.role, Role::Camera(..));
        let named_space = if input.is_built_in && !is_camera { Some(Space::Eye) } else { space_in(&path, is_camera) };
        if let Some(space) = named_space {
            binding = Binding { role: binding.role.placed(aim, space), certainty: Certainty::OfSpace };
        }
    }
    binding
}

/// The space that a name states. In a camera's name, "eye" and "view" are no space unless they are called one.
fn space_in(name: &Words, is_camera: bool) -> Option<Space> {
    let eye_space = if is_camera { "viewspace eyespace cameraspace vcs. ec." } else { "view eye cam vcs. ec. vs." };
    name.last_of(&[
        ("world wcs. wc. ws.", Space::World),
        (eye_space, Space::Eye),
        ("objectspace modelspace local", Space::Object),
    ])
}

pub fn role_of_attribute(name: &str, ty: &Type) -> Role {
    let name = &Words::new(name);
    let meanings = [
        ("bitan binorm", Role::Bitangent),
        ("tan", Role::Tangent),
        ("norm nrm nor. nml n. vn. nv.", Role::Normal),
        ("tex uv st. tc.", Role::Uv),
        ("color colour col. clr cor. couleur farbe dif", Role::VertexColor),
        ("offset instance bone weight joint index id. scale", Role::Control),
        ("pos vert coord point vtx xyz p. vp.", Role::Position),
    ];
    // A word such as "vertex" or "coord" is in many names, so any other keyword counts before it. So does "tex" in it.
    let without_vertex =
        Words::new(&name.words.iter().map(|word| word.replace("vertex", "")).collect::<Vec<_>>().join("_"));
    let found = meanings
        .iter()
        .find(|(keywords, role)| if *role == Role::Position { name } else { &without_vertex }.has(keywords));
    match (found, ty) {
        (Some((_, role)), Type::Vector(Scalar::Float, 3 | 4)) => *role,
        (Some((_, Role::Position)), Type::Vector(Scalar::Float, 2)) if name.has("pos") => Role::Position,
        (_, Type::Vector(Scalar::Float, 2)) => Role::Uv,
        _ => Role::Control,
    }
}

fn of_sampler(name: &Words) -> Role {
    let meanings = [
        ("shadow depth", Role::ShadowMap),
        ("norm nrm bump", Role::NormalMap),
        (SPECULAR, Role::SpecularMap),
        (EMISSION, Role::EmissionMap),
        ("mask noise height disp env cube sky ao. occl rough metal gloss alpha opac ramp", Role::Control),
    ];
    meanings.iter().find(|(keywords, _)| name.has(keywords)).map_or(Role::DiffuseMap, |(_, role)| *role)
}

fn of_vector(field: &Words, path: &Words) -> Role {
    #[derive(Clone, Copy)]
    enum Kind {
        Place(Aim),
        Color,
        Known(Role),
    }
    let kinds = [
        (POSITION, Kind::Place(Aim::Position)),
        (DIRECTION, Kind::Place(Aim::Toward)),
        (COLOR, Kind::Color),
        (AMBIENT, Kind::Color),
        (DIFFUSE, Kind::Color),
        (SPECULAR, Kind::Color),
        (EMISSION, Kind::Color),
        ("atten att.", Kind::Known(Role::Attenuation(None))),
        ("target lookat cutoff param", Kind::Known(Role::Control)),
    ];
    let is_light = path.has(LIGHT) || field.has("directional");
    match field.last_of(&kinds) {
        _ if field.has("half") => Role::HalfVector,
        Some(Kind::Known(role)) => role,
        Some(Kind::Color) => of_color(field, path),
        Some(Kind::Place(Aim::Toward)) if path.has("spot cone flash") || (is_light && field.has("axis")) => {
            Role::SpotAxis(Aim::Away, Space::World)
        }
        Some(Kind::Place(aim)) if is_light => Role::Light(aim, Space::World),
        Some(Kind::Place(aim)) if path.has(CAMERA) => Role::Camera(aim, Space::World),
        None if is_light => Role::Light(Aim::Toward, Space::World),
        None if path.has(CAMERA) => Role::Camera(Aim::Position, Space::World),
        Some(Kind::Place(_)) | None => Role::Control,
    }
}

fn of_color(field: &Words, path: &Words) -> Role {
    let terms = [(AMBIENT, Term::Ambient), (DIFFUSE, Term::Diffuse), (SPECULAR, Term::Specular)];
    let term = field.last_of(&terms).or_else(|| path.last_of(&terms));
    let is_material = path.has(MATERIAL) || path.has("ka. kd. ks. k. coef reflect");
    let is_light = !is_material && (path.has(LIGHT) || path.has("la. ld. ls. ia. id. is. i. intens directional"));
    match term {
        _ if path.has("fog sky background") => Role::Control,
        _ if field.has(EMISSION) => Role::Emission,
        _ if field.has("scenecolor") => Role::Product(Term::Ambient),
        Some(term) if path.has("product") => Role::Product(term),
        Some(Term::Ambient) if path.has("global scene lightmodel ambientlight world") => Role::SceneAmbient,
        _ if is_light => Role::LightColor(term),
        _ => Role::MaterialColor(term),
    }
}

fn of_float(field: &Words, path: &Words) -> Role {
    let is_of_light = path.has(LIGHT) || path.has("att");
    let meanings = [
        ("spotexp falloffexp", Role::SpotExponent),
        (SHININESS, Role::Shininess),
        ("outer", Role::SpotOuterCosine),
        ("cutoff inner cone aperture", Role::SpotCosine),
        ("time", Role::Time),
        ("const kc.", Role::Attenuation(Some(0))),
        ("linear kl.", Role::Attenuation(Some(1))),
        ("quad kq.", Role::Attenuation(Some(2))),
    ];
    match meanings.iter().find(|(keywords, _)| field.has(keywords)) {
        _ if path.joined.starts_with("gllightsource") && field.joined == "spotcutoff" => Role::SpotDegrees,
        Some((_, role)) => *role,
        None if field.has("use. enable has. show") => Role::Control,
        // One number for a term scales that term's colour, which has its own input.
        None if [AMBIENT, DIFFUSE, SPECULAR].iter().any(|term| field.has(term)) => of_color(field, path),
        None if is_of_light && field.has(COLOR) => of_color(field, path),
        None => Role::Control,
    }
}

fn of_integer(field: &Words, path: &Words) -> Role {
    if field.has(SHININESS) {
        Role::Shininess
    } else if path.has(LIGHT) && field.has("num count cnt nr. nb. n. total amount size") {
        Role::LightCount
    } else if path.has(LIGHT) && !field.has("lighting") && field.has("enable on. active") {
        Role::LightEnabled
    } else {
        Role::Control
    }
}

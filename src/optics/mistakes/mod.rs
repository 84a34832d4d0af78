//! The classic mistakes, and the steps of the CPU renderer at which one can take effect.

mod catalogue;

use std::ops::Range;

use bevy::math::{Mat3A, Vec2, Vec3, Vec3A};
use catalogue::CATALOGUE;

use super::lighting::{Light, LightKind, LightModel, Surface, Terms};
use super::{Camera, Lens};

/// What holds for a whole picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Rules {
    pub model: LightModel,
    pub upside_down: bool,
    /// Whether colours are cut at 1 on their way to the framebuffer.
    pub clamps: bool,
    /// Whether an interpolated normal is made unit length.
    pub normalizes: bool,
    /// Whether rays go on from mirrors, and through glass.
    pub turns: [bool; 2],
}

/// How often one light's planar shadow may darken one point.
#[derive(Clone, Copy, PartialEq)]
pub enum Darkens {
    Once,
    PerCaster,
    PerFace,
}

pub struct ShadowRay<'a> {
    pub light: &'a Light,
    pub point: Vec3,
    pub direction: Vec3,
    /// Its start is counted from just off the surface.
    pub range: Range<f32>,
    pub darkens: Darkens,
    pub planar: bool,
    /// Whether it also runs the other way.
    pub both_ways: bool,
    /// Whether it meets the surface that it starts from.
    pub meets_itself: bool,
}

/// A normal on its way into the world.
pub struct Normal<'a> {
    pub own: Vec3A,
    pub world_from_mesh: &'a Mat3A,
    pub normal_from_mesh: &'a Mat3A,
}

/// A point, before any light is asked.
pub struct Point {
    pub surface: Surface,
    pub ambient: Vec3,
    pub lights: usize,
    /// V, as it would be if the camera saw the point directly.
    pub toward_camera: Vec3,
}

/// One light at one point.
#[derive(Clone, Copy)]
pub struct Lit {
    pub light: Light,
    pub surface: Surface,
    pub model: LightModel,
    /// Where the ray came from.
    pub viewer: Vec3,
    /// The shares of the diffuse light and of the highlight that no ray-traced shadow takes.
    pub visibility: [f32; 2],
}

/// All lights at one point.
#[derive(Default)]
pub struct Sum {
    /// Ambient and diffuse are the primary colour.
    pub terms: Terms,
    pub last: Terms,
    /// That of the last light that no shadow hides.
    pub last_reaching: Terms,
    pub reaching: usize,
    pub hidden: usize,
}

impl Sum {
    pub fn add(&mut self, terms: Terms, reaches: bool) {
        self.terms.ambient += terms.ambient;
        self.terms.diffuse += terms.diffuse;
        self.terms.specular += terms.specular;
        self.last = terms;
        if reaches {
            (self.last_reaching, self.reaching) = (terms, self.reaching + 1);
        } else {
            self.hidden += 1;
        }
    }
}

/// In the order in which the renderer comes to them.
#[derive(Clone, Copy)]
pub enum Effect {
    Rules(fn(&mut Rules)),
    /// With the aspect that is right.
    Camera(fn(&mut Camera, f32)),
    /// On a light as shadow rays know it.
    Aim(fn(&mut Light, &Lens)),
    ShadowRay(fn(&mut ShadowRay)),
    Normal(fn(&Normal) -> Vec3A),
    /// On texture coordinates. None leaves the texture out.
    Uv(fn(Vec2) -> Option<Vec2>),
    /// On a normal map's normal, before it leaves the tangent space.
    Bump(fn(Vec3) -> Vec3),
    /// On a light as the lighting equation knows it.
    Light(fn(&mut Light, &Lens)),
    Point(fn(&mut Point)),
    /// On what goes into the equation.
    Before(fn(&mut Lit)),
    /// On what comes out of it.
    After(fn(&Lit, &mut Terms)),
    Sum(fn(&mut Sum)),
    /// Makes a surface's colour from its normal alone.
    Paint(fn(Vec3) -> Vec3),
    /// On what the framebuffer keeps.
    Stored(fn(Vec3) -> Vec3),
}

/// Where a program makes a mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    #[default]
    Everywhere,
    Light(LightKind),
    /// By its name in the scene file.
    Shape(&'static str),
    Mirrors,
}

/// A row of the catalogue, and where it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mistake {
    row: usize,
    pub scope: Scope,
    /// Many programs cast no shadow ray from a surface that faces away from the light. That is no mistake, and shows
    /// only beside one that lights such a surface.
    pub spares_far_side: bool,
}

/// In the catalogue's order.
pub type Mistakes = std::collections::BTreeSet<Mistake>;

impl Mistake {
    pub fn every_form() -> impl Iterator<Item = Self> + Clone {
        (0..CATALOGUE.len()).map(|row| Self { row, ..Self::default() })
    }

    /// The first form of each.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::every_form().filter(|form| Self::named(form.name()) == Some(*form))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::every_form().find(|form| form.name() == name)
    }

    pub fn name(self) -> &'static str {
        CATALOGUE[self.row].0
    }

    pub fn effects(self) -> &'static [Effect] {
        CATALOGUE[self.row].1
    }

    /// The same mistake, made only there. None if the steps that it changes do not know where they are.
    pub fn within(self, scope: Scope) -> Option<Self> {
        let knows = |effect: &Effect| match effect {
            Effect::ShadowRay(_) | Effect::Before(_) | Effect::After(_) => true,
            Effect::Aim(_) | Effect::Light(_) => matches!(scope, Scope::Light(_)),
            Effect::Uv(_) | Effect::Bump(_) | Effect::Point(_) | Effect::Sum(_) | Effect::Paint(_) => {
                !matches!(scope, Scope::Light(_))
            }
            Effect::Normal(_) => matches!(scope, Scope::Shape(_)),
            Effect::Rules(_) | Effect::Camera(_) | Effect::Stored(_) => false,
        };
        self.effects().iter().all(knows).then_some(Self { scope, ..self })
    }

    pub fn sparing_far_side(self) -> Self {
        Self { spares_far_side: true, ..self }
    }

    /// The other ways in which a program could be making it.
    pub fn variants(self) -> impl Iterator<Item = Self> {
        let forms = Self::every_form().filter(move |form| form.name() == self.name());
        forms.map(move |form| form.within(self.scope).unwrap_or(form)).flat_map(|form| [form, form.sparing_far_side()])
    }

    /// Whether it is a part of an assignment that has merely not been written yet.
    pub fn is_unwritten(self) -> bool {
        ["no-shadows", "no-reflections", "no-refraction", "no-textures", "no-point-lights"].contains(&self.name())
    }
}

impl Rules {
    pub fn new(model: LightModel, clamps: bool, mistakes: &Mistakes) -> Self {
        let mut rules = Self { model, upside_down: false, clamps, normalizes: true, turns: [true; 2] };
        for effect in mistakes.iter().flat_map(|mistake| mistake.effects()) {
            if let Effect::Rules(change) = effect {
                change(&mut rules);
            }
        }
        rules
    }
}

/// The camera as a program with these mistakes has it. `shape` is the picture's width over its height.
pub fn camera_with(mistakes: &Mistakes, mut camera: Camera, shape: f32) -> Camera {
    for effect in mistakes.iter().flat_map(|mistake| mistake.effects()) {
        if let Effect::Camera(change) = effect {
            let aspect = if camera.aspect > 0.0 { camera.aspect } else { shape };
            change(&mut camera, aspect);
        }
    }
    camera
}

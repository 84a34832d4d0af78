//! The classic mistakes, and the steps of the CPU renderer at which one can take effect.

mod catalogue;

use std::ops::Range;

use bevy::math::{Mat3A, Vec3, Vec3A};
use catalogue::CATALOGUE;

use super::Ray;
use super::lighting::{Light, Model, Surface, Terms};

/// What holds for a whole picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Rules {
    pub model: Model,
    pub upside_down: bool,
    /// Whether colours are cut at 1 on their way to the framebuffer.
    pub clamps: bool,
    /// Whether an interpolated normal is made unit length.
    pub normalizes: bool,
}

/// How often one light's planar shadow may darken one point.
#[derive(Clone, Copy, PartialEq)]
pub enum Darkens {
    Once,
    PerCaster,
    PerFace,
}

pub struct ShadowRay {
    pub ray: Ray,
    pub range: Range<f32>,
    pub darkens: Darkens,
    pub planar: bool,
    /// Whether it also runs away from the light.
    pub both_ways: bool,
}

/// A normal on its way into the world.
pub struct Normal<'a> {
    pub own: Vec3A,
    pub world_from_mesh: &'a Mat3A,
}

/// One light at one point.
#[derive(Clone, Copy)]
pub struct Lit {
    pub light: Light,
    pub surface: Surface,
    pub model: Model,
    /// The share of the light that no ray-traced shadow takes.
    pub visibility: f32,
}

/// In the order in which the renderer comes to them.
#[derive(Clone, Copy)]
pub enum Effect {
    Rules(fn(&mut Rules)),
    Light(fn(&mut Light)),
    ShadowRay(fn(&mut ShadowRay)),
    Normal(fn(&Normal) -> Vec3A),
    /// On what goes into the lighting equation.
    Before(fn(&mut Lit)),
    /// On what comes out of it.
    After(fn(&Lit, &mut Terms)),
    /// On what the framebuffer keeps.
    Stored(fn(Vec3) -> Vec3),
}

/// A row of the catalogue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mistake(usize);

impl Mistake {
    /// The first form of each.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..CATALOGUE.len()).filter(|&row| row == 0 || CATALOGUE[row - 1].0 != CATALOGUE[row].0).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        CATALOGUE.iter().position(|row| row.0 == name).map(Self)
    }

    pub fn name(self) -> &'static str {
        CATALOGUE[self.0].0
    }

    pub fn forms(self) -> impl Iterator<Item = Self> {
        (0..CATALOGUE.len()).map(Self).filter(move |form| form.name() == self.name())
    }

    pub fn effects(self) -> &'static [Effect] {
        CATALOGUE[self.0].1
    }
}

/// In the catalogue's order.
pub type Mistakes = std::collections::BTreeSet<Mistake>;

impl Rules {
    pub fn new(model: Model, clamps: bool, mistakes: &Mistakes) -> Self {
        let mut rules = Self { model, upside_down: false, clamps, normalizes: true };
        for effect in mistakes.iter().flat_map(|mistake| mistake.effects()) {
            if let Effect::Rules(change) = effect {
                change(&mut rules);
            }
        }
        rules
    }
}

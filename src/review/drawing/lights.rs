//! Shares a scene's lights out among a shader's, and gives each the vectors that its shader wants.

use bevy::math::{DVec3, DVec4};

use crate::optics::lighting::{Light, LightKind};
use crate::review::binding::words::Words;
use crate::review::binding::{Aim, Role};
use crate::review::wiring::WiredInput;

/// For a shader that wants a position, a directional light stands this far away.
const FAR_AWAY: f64 = 1e4;

/// What the name of an input says about the light that it belongs to.
#[derive(Clone, Copy, PartialEq)]
struct LightName {
    kind: Option<LightKind>,
    number: Option<u32>,
}

impl LightName {
    fn of(name: &str) -> Self {
        let words = Words::new(name);
        let kinds = [
            ("point", LightKind::Point),
            ("spot flash", LightKind::Spot),
            ("dirlight directional sun", LightKind::Directional),
        ];
        // OpenGL's own lights have `spotDirection`, whatever their kind.
        let owner = Words::new(name.rsplit_once('.').map_or(name, |(owner, _)| owner));
        Self { kind: owner.last_of(&kinds), number: words.words.iter().rev().find_map(|word| word.parse().ok()) }
    }
}

/// One of a shader's lights.
struct Slot {
    name: LightName,
    /// It is `None` if the shader takes both a position and a direction.
    wants_position: Option<bool>,
    is_used: bool,
}

pub struct LightSlots {
    slots: Vec<Slot>,
    /// For each input, the slot that it belongs to.
    of_inputs: Vec<usize>,
}

impl LightSlots {
    pub fn new(inputs: &[WiredInput]) -> Self {
        let mut slots: Vec<Slot> = Vec::new();
        for input in inputs {
            let Role::Light(aim, _) = input.binding.role else { continue };
            let (name, wants_position) =
                (LightName::of(&input.name), (!input.is_w_tested).then_some(aim == Aim::Position));
            match slots.iter_mut().find(|slot| slot.name == name) {
                Some(slot) if input.lights_something && !slot.is_used => {
                    *slot = Slot { name, wants_position, is_used: true }
                }
                Some(_) => {}
                None => slots.push(Slot { name, wants_position, is_used: input.lights_something }),
            }
        }
        let slot_of = |input: &WiredInput| {
            let name = LightName::of(&input.name);
            let is_alike = |slot: &Slot| {
                (name.kind.is_some() && slot.name.kind == name.kind)
                    || (name.number.is_some() && slot.name.number == name.number)
            };
            slots.iter().position(|slot| slot.name == name).or_else(|| slots.iter().position(is_alike)).unwrap_or(0)
        };
        Self { of_inputs: inputs.iter().map(slot_of).collect(), slots }
    }

    /// The light of each slot. Each of the scene's lights takes the first free slot that suits it best.
    pub fn assign(&self, lights: &[Light]) -> Vec<Option<Light>> {
        let mut assigned = vec![None; self.slots.len().max(1)];
        if self.slots.is_empty() {
            assigned[0] = lights.first().copied();
        }
        for light in lights {
            let misfit = |index: &usize| {
                let slot = &self.slots[*index];
                (
                    slot.name.kind.is_some_and(|kind| kind != light.kind),
                    slot.wants_position == Some(!light.kind.has_position()),
                    !slot.is_used,
                )
            };
            if let Some(index) = (0..self.slots.len()).filter(|index| assigned[*index].is_none()).min_by_key(misfit) {
                assigned[index] = Some(*light);
            }
        }
        assigned
    }

    pub fn of_input(&self, index: usize) -> usize {
        self.of_inputs[index]
    }

    /// How many lights the counter with this name stands for.
    pub fn count(&self, name: &str, assigned: &[Option<Light>]) -> usize {
        let kind = LightName::of(name).kind;
        let is_counted = |(slot, light): &(&Slot, &Option<Light>)| {
            light.is_some() && kind.is_none_or(|kind| slot.name.kind == Some(kind))
        };
        self.slots.iter().zip(assigned).filter(is_counted).count()
    }
}

/// A light's vector in world space, with w = 1 for a position. `target` is where the camera looks.
pub fn light_vector(light: &Light, aim: Aim, target: DVec3) -> DVec4 {
    let position = if light.kind.has_position() {
        light.position.as_dvec3()
    } else {
        target - light.direction.as_dvec3().normalize_or_zero() * FAR_AWAY
    };
    match aim {
        Aim::Position => position.extend(1.0),
        Aim::Toward => (position - target).normalize_or(DVec3::Y).extend(0.0),
        Aim::Away => (target - position).normalize_or(DVec3::Y).extend(0.0),
    }
}

/// The value of one of a light's numbers. A light that is no spot gets a cone that takes in everything.
pub fn light_number(light: &Light, role: Role) -> Option<DVec4> {
    let (cutoff, penumbra) =
        if light.kind.has_cone() { (light.spot_cutoff, light.spot_penumbra) } else { (180.0, 0.0) };
    let attenuation = if light.kind.has_position() { light.attenuation.as_dvec3() } else { DVec3::X };
    /// Shaders divide by the difference of the two cosines, so it must not be 0.
    const SMALLEST_EDGE: f64 = 1e-4;
    let number = match role {
        Role::Attenuation(None) => return Some(attenuation.extend(0.0)),
        Role::Attenuation(Some(power)) => attenuation[usize::from(power)],
        Role::SpotCosine => f64::from(cutoff - penumbra).max(0.0).to_radians().cos(),
        Role::SpotOuterCosine => f64::from(cutoff).to_radians().cos() - SMALLEST_EDGE,
        Role::SpotDegrees => cutoff.into(),
        Role::SpotRadians => cutoff.to_radians().into(),
        Role::SpotExponent if light.kind.has_cone() => light.spot_exponent.into(),
        Role::SpotExponent => 0.0,
        _ => return None,
    };
    Some(DVec4::splat(number))
}

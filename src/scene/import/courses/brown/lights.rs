//! Reads Brown's lights.

use bevy::math::{Mat4, Vec3};

use super::allow_only;
use crate::base::Result;
use crate::optics::lighting::{Light, LightKind};
use crate::scene::import::courses::parts::{directional_light, point_light};
use crate::scene::import::courses::{SceneBuilder, json::Node};

/// The constant, linear and quadratic factors of a light that does not fade with distance.
const NO_ATTENUATION: Vec3 = Vec3::new(1.0, 0.0, 0.0);

/// Adds a light, which stands at the origin of its group. `matrix` is the group's transform.
pub fn read_light(builder: &mut SceneBuilder, node: Node, matrix: Mat4) -> Result<()> {
    allow_only(node, &["type", "name", "color", "direction", "attenuationCoeff", "angle", "penumbra"])?;
    let kind = node.require("type")?;
    let position = matrix.w_axis.truncate();
    let read_direction = || node.require("direction")?.vector().map(|direction| matrix.transform_vector3(direction));
    let mut light = match kind.choice(&["point", "directional", "spot"])? {
        "directional" => directional_light(read_direction()?),
        "spot" => Light {
            kind: LightKind::Spot,
            direction: read_direction()?,
            spot_cutoff: node.require("angle")?.number()?,
            spot_penumbra: node.require("penumbra")?.number()?,
            ..point_light(position)
        },
        _ => point_light(position),
    };
    if light.kind.has_position() {
        // The course caps the attenuation at 1, so factors that are all zero leave the light at full strength.
        let factors = node.require("attenuationCoeff")?.vector()?;
        light.attenuation = if factors == Vec3::ZERO { NO_ATTENUATION } else { factors };
        light.cap_attenuation = true;
    }
    let name = node.get_or("name", "", Node::text)?;
    let name = if name.is_empty() { None } else { Some(name) };
    builder.add_light(&kind.span(), name, node.require("color")?.vector()?, light)
}

//! A probe as JSON. Its keys are a promise to scripts.

use bevy::math::{Vec2, Vec3};
use serde_json::{Value, json};

use super::MapReading;
use super::probe::{LitPoint, Probe, ProbedBounce, ProbedLight, ProbedShadow, ProbedSurface};
use crate::base::Choice;
use crate::optics::lighting::{LightModel, Shading, Terms};

/// Numbers as their shortest decimals, not as the `f64` nearest to each `f32`.
pub fn json_numbers(numbers: impl AsRef<[f32]>) -> Value {
    numbers.as_ref().iter().copied().map(json_number).collect()
}

fn json_number(number: f32) -> Value {
    (number + 0.0).to_string().parse::<f64>().ok().into()
}

impl Probe {
    pub fn to_json(&self) -> Value {
        let mut answer = json!({
            "color": self.color,
            "pixel": self.pixel.to_array(),
            "background": self.surface.is_none(),
            "on_edge": self.on_edge,
            "built_in_model_instead_of_shader": self.own_shader,
            "object": null,
        });
        if let (Some(surface), Some(answer)) = (&self.surface, answer.as_object_mut())
            && let Value::Object(details) = surface.to_json(&self.model)
        {
            answer.extend(details);
        }
        answer
    }
}

impl ProbedSurface {
    fn to_json(&self, model: &LightModel) -> Value {
        let vector = |vector: Vec3| json_numbers(vector.to_array());
        let points = &self.log.points;
        let blend =
            |part: &dyn Fn(&LitPoint) -> Vec3| vector(points.iter().map(|point| part(point) * point.weight).sum());
        let light = |(slot, light): (usize, &ProbedLight)| {
            let factor =
                |part: fn(&Terms) -> f32| json_number(points.iter().map(|p| part(&p.terms[slot]) * p.weight).sum());
            json!({
                "name": light.name,
                "L": vector(light.l),
                "R": vector(light.r),
                "H": vector(light.h),
                "attenuation": factor(|terms| terms.attenuation),
                "spot": factor(|terms| terms.spot),
                "ambient": blend(&|point| point.terms[slot].ambient),
                "diffuse": blend(&|point| point.terms[slot].diffuse),
                "specular": blend(&|point| point.terms[slot].specular),
            })
        };
        let vertex = |point: &LitPoint| {
            json!({
                "position": vector(point.surface.position),
                "N": vector(point.surface.normal),
                "weight": json_number(point.weight),
                "primary": vector(point.primary),
                "highlight": vector(point.highlight),
            })
        };
        let shadow = |shadow: &ProbedShadow| {
            json!({
                "light": self.lights[shadow.light].name,
                "caster": shadow.caster,
                "point": vector(shadow.point),
                "plane": shadow.planar.map(|(plane, ..)| json_numbers(plane.to_array())),
                "matrix": shadow.planar.map(|(_, matrix, _)| matrix.transpose().to_cols_array_2d().map(json_numbers)),
            })
        };
        let bounce = |bounce: &ProbedBounce| {
            json!({
                "kind": if bounce.is_mirrored { "reflection" } else { "refraction" },
                "depth": bounce.depth,
                "from": vector(bounce.from),
                "direction": vector(bounce.direction),
                "object": bounce.met.as_ref().map(|(object, _)| object),
                "point": bounce.met.as_ref().map(|(_, point)| vector(*point)),
                "weight": vector(bounce.weight),
                "color": vector(bounce.color),
            })
        };
        let reading = |reading: &MapReading| {
            json!({
                "light": self.lights[reading.light].name,
                "face": reading.face_name(),
                "texel": reading.lookup.texel(Vec2::ZERO).to_array(),
                "map_depth": json_number(reading.map_depth),
                "depth": json_number(reading.lookup.depth),
                "bias": json_number(reading.lookup.bias),
                "visibility": json_number(reading.visibility),
            })
        };
        let bump = self.log.bump;
        let [texel, specular_texel, emission_texel, normal_texel] =
            [self.log.texels.texture, self.log.texels.specular, self.log.texels.emission, self.log.texels.normal]
                .map(|texel| texel.map(vector));
        json!({
            "object": self.object,
            "point": vector(self.point),
            "uv": json_numbers(self.uv.to_array()),
            "texel": texel,
            "specular_texel": specular_texel,
            "emission_texel": emission_texel,
            "normal_texel": normal_texel,
            "tangent": bump.map(|bump| vector(bump.tangent)),
            "bitangent": bump.map(|bump| vector(bump.bitangent)),
            "surface_normal": bump.map(|bump| vector(bump.plain)),
            "N": vector(self.n),
            "V": vector(self.v),
            "lit": !points.is_empty(),
            "shading": model.shading.name(),
            "emission": blend(&|point| point.surface.material.emission),
            "global_ambient": blend(&|point| point.surface.material.ambient * model.ambient),
            "lights": self.lights.iter().enumerate().map(light).collect::<Value>(),
            "vertices": points.iter().filter(|_| model.shading == Shading::Gouraud).map(vertex).collect::<Value>(),
            "primary": vector(self.log.primary),
            "highlight": vector(self.log.highlight),
            "before_shadows": vector(self.log.color),
            "shadows": self.shadows.iter().map(shadow).collect::<Value>(),
            "shadow_maps": self.map_readings.iter().map(reading).collect::<Value>(),
            "linear": model.linear,
            "bounces": self.bounces.iter().map(bounce).collect::<Value>(),
        })
    }
}

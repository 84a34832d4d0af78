//! Everything that went into one pixel, recorded by the renderer as it shades that pixel.

use std::sync::{Arc, Weak};

use bevy::math::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::{Hit, Tracer};
use crate::{
    assembly::Origin,
    geometry::TriMesh,
    optics::{
        lighting::{Light, Model, Surface, Terms, halfway, mirror_direction, toward_light},
        shadow::shadow_matrix,
    },
    scene::{Mistakes, Shadows},
};

/// A point at which the equation was worked out: the pixel's own, a triangle's centre, or one of its vertices.
#[derive(Clone, Debug)]
pub struct LitPoint {
    pub surface: Surface,
    /// Its share of the pixel.
    pub weight: f32,
    /// One for each light that is on.
    pub terms: Vec<Terms>,
    pub primary: Vec3,
    pub highlight: Vec3,
}

#[derive(Clone, Debug)]
pub(super) struct Shadow {
    pub light: usize,
    pub caster: usize,
    pub point: Vec3,
    pub blended: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub struct Working {
    /// None for an unlit surface.
    pub points: Vec<LitPoint>,
    /// The texture, the specular map and the emission map.
    pub maps: [Option<Vec3>; 3],
    pub primary: Vec3,
    pub highlight: Vec3,
    /// Before planar shadows.
    pub color: Vec3,
    pub(super) shadows: Vec<Shadow>,
}

impl Working {
    pub(super) fn start_point(&mut self, surface: Surface, weight: f32) -> &mut LitPoint {
        self.points.push_mut(LitPoint {
            surface,
            weight,
            terms: Vec::new(),
            primary: Vec3::ZERO,
            highlight: Vec3::ZERO,
        })
    }
}

pub struct ProbedLight {
    pub name: String,
    pub light: Light,
    pub l: Vec3,
    pub r: Vec3,
    pub h: Vec3,
}

pub struct ProbedShadow {
    /// An index into the probe's lights.
    pub light: usize,
    pub caster: String,
    /// Where the ray to the light meets the caster.
    pub point: Vec3,
    /// For a planar shadow: the plane, its matrix, and the colour after blending.
    pub planar: Option<(Vec4, Mat4, Vec3)>,
}

pub struct ProbedSurface {
    pub object: String,
    pub point: Vec3,
    pub uv: Vec2,
    pub n: Vec3,
    pub v: Vec3,
    pub lights: Vec<ProbedLight>,
    pub working: Working,
    pub shadows: Vec<ProbedShadow>,
}

pub struct Probe {
    pub pixel: UVec2,
    pub color: [u8; 3],
    pub model: Model,
    pub mistakes: Mistakes,
    pub shadow_style: Shadows,
    /// Whether antialiasing made the pixel differ from its centre's colour.
    pub on_edge: bool,
    /// Whether the scene names a shader, which the probe cannot run.
    pub own_shader: bool,
    /// None on the background.
    pub surface: Option<ProbedSurface>,
}

impl Probe {
    /// None where nothing is lit.
    pub fn shininess(&self) -> Option<f32> {
        Some(self.surface.as_ref()?.working.points.first()?.surface.material.shininess)
    }
}

/// A point of a body's surface, which goes wherever the body goes.
#[derive(Clone, Debug)]
pub struct Anchor {
    origin: Origin,
    mesh: Weak<TriMesh>,
    triangle: usize,
    weights: Vec3,
}

impl Tracer<'_> {
    pub fn probe(&self, pixel: UVec2) -> Probe {
        let center = self.upright(pixel.as_vec2() + 0.5);
        let mut probe = self.explain(self.hit(center), center);
        let color = self.pixel(pixel);
        probe.on_edge = color != probe.color;
        Probe { pixel, color, ..probe }
    }

    pub fn anchor(&self, pixel: UVec2) -> Option<Anchor> {
        let hit = self.hit(self.upright(pixel.as_vec2() + 0.5))?;
        let mesh = Arc::downgrade(&self.instance(&hit).part.mesh);
        Some(Anchor { origin: self.origin(&hit), mesh, triangle: hit.triangle, weights: hit.weights })
    }

    /// Probes the point where it is now, seen or not. None if its mesh is gone, or it is behind the camera.
    pub fn follow(&self, anchor: &Anchor) -> Option<Probe> {
        let Anchor { origin, triangle, weights, .. } = *anchor;
        let mut instances = self.instances.all.iter();
        let instance =
            instances.position(|it| it.body.origin == origin && Arc::as_ptr(&it.part.mesh) == anchor.mesh.as_ptr())?;
        let point = self.instances.all[instance].point(triangle, weights);
        Some(self.explain(Some(Hit { instance, triangle, weights, point }), self.lens.project(point)?))
    }

    fn explain(&self, hit: Option<Hit>, position: Vec2) -> Probe {
        let scene = &self.assembly.scene;
        let mut working = Working::default();
        let color = hit.map(|hit| {
            let lit = self.shade(&hit, position, Some(&mut working));
            self.darken(&hit, lit, Some(&mut working))
        });
        Probe {
            pixel: self.upright(position).as_uvec2(),
            color: crate::optics::to_bytes(self.finished(color)),
            model: self.model,
            mistakes: self.mistakes,
            shadow_style: scene.shadows.clone(),
            on_edge: false,
            own_shader: scene.lighting.shader.is_some(),
            surface: hit.map(|hit| self.describe(&hit, working)),
        }
    }

    fn describe(&self, hit: &Hit, working: Working) -> ProbedSurface {
        let instance = self.instance(hit);
        // Where one point was lit, the vectors are those that it was lit with.
        let (position, n) = match &working.points[..] {
            [only] => (only.surface.position, only.surface.normal),
            _ => (hit.point, self.normal(hit)),
        };
        let v = self.toward_viewer(position);
        let light = |(index, light): &(usize, Light)| {
            let wrong = self.mistakes.light(light, position);
            let l = toward_light(&wrong, position);
            let (name, light) =
                (self.assembly.scene.lights[*index].label(*index), Light { ambient: wrong.ambient, ..*light });
            ProbedLight { name, light, l, r: mirror_direction(n, l), h: halfway(l, v) }
        };
        let shadow = |shadow: &Shadow| {
            let light = self.assembly.lights[shadow.light].1.homogeneous();
            let matrix = shadow_matrix(instance.plane.as_dvec4(), light.as_dvec4()).as_mat4();
            ProbedShadow {
                light: shadow.light,
                caster: self.instances.all[shadow.caster].body.label.clone(),
                point: shadow.point,
                planar: shadow.blended.map(|color| (instance.plane, matrix, color)),
            }
        };
        ProbedSurface {
            object: instance.body.label.clone(),
            point: hit.point,
            uv: instance.uv(hit.triangle, hit.weights),
            n,
            v,
            lights: self.assembly.lights.iter().map(light).collect(),
            shadows: working.shadows.iter().map(shadow).collect(),
            working,
        }
    }
}

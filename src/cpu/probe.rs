//! Everything that went into one pixel, recorded by the renderer as it shades that pixel.

use std::sync::{Arc, Weak};

use bevy::math::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::hit_buffer::{BounceKind, HitBuffer, PathVertex, Shadow};
pub use super::shading_log::{LitPoint, ShadingLog};
use super::{Hit, MapReading, Tracer};
use crate::geometry::TriMesh;
use crate::optics::lighting::{Light, LightModel, Material, Surface, halfway, mirror_direction, toward_light};
use crate::optics::shadow::shadow_matrix;
use crate::scene::{Mistakes, Origin, Shadows, View};

/// Two hits that are nearer than this, in widths of a pixel there, are one point.
const SAME_POINT_PIXELS: f32 = 1.0;

#[derive(Clone)]
pub struct ProbedLight {
    pub name: String,
    pub light: Light,
    pub l: Vec3,
    pub r: Vec3,
    pub h: Vec3,
}

#[derive(Clone)]
pub struct ProbedShadow {
    /// An index into the probe's lights.
    pub light: usize,
    pub caster: String,
    /// Where the ray to the light meets the caster.
    pub point: Vec3,
    /// For a planar shadow: the plane, its matrix, and the colour after blending.
    pub planar: Option<(Vec4, Mat4, Vec3)>,
}

/// One leg of a ray's way on from the probed point.
#[derive(Clone)]
pub struct ProbedBounce {
    pub is_mirrored: bool,
    /// From 1.
    pub depth: usize,
    pub from: Vec3,
    pub direction: Vec3,
    /// The object that it meets, and where.
    pub met: Option<(String, Vec3)>,
    /// What `color` counts for in the pixel.
    pub weight: Vec3,
    /// Of that surface alone, or of the background.
    pub color: Vec3,
}

#[derive(Clone)]
pub struct ProbedSurface {
    pub object: String,
    pub origin: Origin,
    pub point: Vec3,
    pub uv: Vec2,
    pub n: Vec3,
    pub v: Vec3,
    pub lights: Vec<ProbedLight>,
    pub log: ShadingLog,
    pub shadows: Vec<ProbedShadow>,
    pub map_readings: Vec<MapReading>,
    pub bounces: Vec<ProbedBounce>,
    pub has_rays_left_out: bool,
}

#[derive(Clone)]
pub struct Probe {
    pub pixel: UVec2,
    pub color: [u8; 3],
    pub model: LightModel,
    pub view: View,
    /// The point that is followed is behind something, or outside the picture. So `color` is not that of `pixel`.
    pub is_hidden: bool,
    pub clamps: bool,
    /// Before it is encoded, with linear light.
    pub path_color: Vec3,
    pub mistakes: Mistakes,
    pub shadow_settings: Shadows,
    /// Whether antialiasing made the pixel differ from its centre's colour.
    pub on_edge: bool,
    /// Whether the scene names a shader, which the probe cannot run.
    pub own_shader: bool,
    /// None on the background.
    pub surface: Option<ProbedSurface>,
}

impl Probe {
    /// None where nothing is lit.
    pub fn material(&self) -> Option<Material> {
        Some(self.surface.as_ref()?.log.points.first()?.surface.material)
    }
}

/// A point of a body's surface, which goes wherever the body goes.
#[derive(Clone, Debug)]
pub struct SurfaceAnchor {
    origin: Origin,
    mesh: Weak<TriMesh>,
    triangle: usize,
    weights: Vec3,
}

impl Tracer<'_> {
    pub fn probe(&self, pixel: UVec2) -> Probe {
        let center = self.upright(pixel.as_vec2() + 0.5);
        let mut probe = self.probe_hit(self.hit(center), center);
        let color = self.render_pixel(pixel, &mut HitBuffer::default());
        probe.on_edge = color != probe.color;
        Probe { pixel, color, ..probe }
    }

    pub fn anchor(&self, pixel: UVec2) -> Option<SurfaceAnchor> {
        let hit = self.hit(self.upright(pixel.as_vec2() + 0.5))?;
        let mesh = Arc::downgrade(&self.instance(&hit).part.mesh);
        Some(SurfaceAnchor { origin: self.origin(&hit), mesh, triangle: hit.triangle, weights: hit.weights })
    }

    /// Probes the pixel that shows the point now, or else the point itself, as hidden. None if its mesh is gone.
    pub fn follow(&self, anchor: &SurfaceAnchor) -> Option<Probe> {
        let SurfaceAnchor { origin, triangle, weights, .. } = *anchor;
        let mut instances = self.instances.all.iter();
        let instance =
            instances.position(|it| it.body.origin == origin && Arc::as_ptr(&it.part.mesh) == anchor.mesh.as_ptr())?;
        let hit = self.instances.hit(instance, triangle, weights);
        let position = self.lens.project(hit.point).unwrap_or(Vec2::NEG_ONE);
        let pixel = self.upright(position);
        let is_in_picture = pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(self.lens.size.as_vec2()).all();
        let is_itself = |seen: Hit| {
            let apart = seen.point.distance(hit.point) / self.lens.pixel_size_at(hit.point);
            seen.instance == instance
                && (seen.triangle == triangle || apart < SAME_POINT_PIXELS)
                && seen.face_normal.dot(hit.face_normal) > 0.0
        };
        if is_in_picture && self.hit(position).is_some_and(is_itself) {
            return Some(self.probe(pixel.as_uvec2()));
        }
        Some(Probe { is_hidden: true, ..self.probe_hit(Some(hit), position) })
    }

    fn probe_hit(&self, hit: Option<Hit>, position: Vec2) -> Probe {
        let scene = &self.resolved.scene;
        let (mut log, mut hit_buffer) = (ShadingLog::default(), HitBuffer::default());
        let seen = hit.map(|hit| self.trace_from_hit(hit, position, &mut hit_buffer));
        let path_color = self.path_color(&hit_buffer, seen, Some(&mut log));
        Probe {
            pixel: self.upright(position).as_uvec2(),
            color: self.rounded_bytes(self.to_framebuffer(path_color)),
            path_color,
            model: LightModel {
                shading: hit.map_or(self.rules.model.shading, |hit| self.shading(&hit)),
                ..self.rules.model
            },
            view: scene.render.view,
            is_hidden: false,
            clamps: self.rules.clamps,
            mistakes: self.mistakes.clone(),
            shadow_settings: scene.shadows.clone(),
            on_edge: false,
            own_shader: scene.lighting.has_own_shader(),
            surface: seen.map(|vertex| self.probe_surface(&hit_buffer, vertex, log)),
        }
    }

    fn probe_bounces(
        &self,
        hit_buffer: &HitBuffer,
        from: &PathVertex,
        depth: usize,
        weight: Vec3,
    ) -> Vec<ProbedBounce> {
        let mut bounces = Vec::new();
        for bounce in from.bounces.iter().flatten() {
            let (weight, met) =
                (weight * self.bounce_weight(from, bounce.kind), bounce.vertex.map(|vertex| &hit_buffer[vertex]));
            bounces.push(ProbedBounce {
                is_mirrored: bounce.kind == BounceKind::Reflected,
                depth,
                from: from.hit.point,
                direction: bounce.direction,
                met: met.map(|vertex| (self.instance(&vertex.hit).body.label.clone(), vertex.hit.point)),
                weight,
                color: bounce.vertex.map_or(self.background(), |vertex| self.local_color(hit_buffer, vertex, None)),
            });
            bounces
                .extend(met.into_iter().flat_map(|vertex| self.probe_bounces(hit_buffer, vertex, depth + 1, weight)));
        }
        bounces
    }

    fn probe_surface(&self, hit_buffer: &HitBuffer, vertex: usize, log: ShadingLog) -> ProbedSurface {
        let (hit, shadows) = (&hit_buffer[vertex].hit, hit_buffer.shadows(vertex));
        let instance = self.instance(hit);
        // Where one point was lit, the vectors are those that it was lit with.
        let (position, n) = match &log.points[..] {
            [only] => (only.surface.position, only.surface.normal),
            _ => (hit.point, self.normal(hit)),
        };
        let v = self.toward_viewer(&hit_buffer[vertex], position);
        let surface = Surface { position, normal: n, toward_viewer: v, material: Material::default() };
        let light = |(slot, (index, _)): (usize, &(usize, Light))| {
            let l = toward_light(&self.light_inputs(&hit_buffer[vertex], slot, &surface, shadows).light, position);
            let name = self.resolved.scene.lights[*index].label(*index);
            ProbedLight { name, light: self.lights[slot], l, r: mirror_direction(n, l), h: halfway(l, v) }
        };
        let mode = self.resolved.scene.shadows.mode;
        let is_asked = |slot: &usize| {
            let light = &self.shadow_lights[*slot];
            mode.uses_depth_maps()
                && instance.body.receives_shadow
                && light.casts_shadows
                && light.reaches(toward_light(light, hit.point))
        };
        // A mistake may have left the map unasked.
        let counts = |it: &MapReading| it.visibility == 1.0 || shadows.iter().any(|shadow| shadow.light == it.light);
        let map_readings: Vec<MapReading> = (0..self.shadow_lights.len())
            .filter(is_asked)
            .filter_map(|slot| self.read_shadow_map(hit, slot))
            .filter(counts)
            .collect();
        let mapped: Vec<Shadow> = map_readings.iter().filter_map(|reading| self.mapped_caster(reading)).collect();
        let (planar, casters) = (mode.is_projected(), if mode.uses_depth_maps() { &mapped } else { shadows });
        let shadow = |(index, shadow): (usize, &Shadow)| {
            let light = self.lights[shadow.light].homogeneous();
            let matrix = shadow_matrix(instance.plane.as_dvec4(), light.as_dvec4()).as_mat4();
            ProbedShadow {
                light: shadow.light,
                caster: self.instances.all[shadow.caster].body.label.clone(),
                point: shadow.point,
                planar: planar
                    .then(|| (instance.plane, matrix, self.blend_planar_shadows(log.color, &shadows[..=index]))),
            }
        };
        ProbedSurface {
            object: instance.body.label.clone(),
            origin: instance.body.origin,
            point: hit.point,
            uv: instance.uv(hit.triangle, hit.weights),
            n,
            v,
            lights: self.resolved.lights.iter().enumerate().map(light).collect(),
            shadows: casters.iter().enumerate().map(shadow).collect(),
            map_readings,
            bounces: self.probe_bounces(hit_buffer, &hit_buffer[vertex], 1, Vec3::ONE),
            has_rays_left_out: hit_buffer[vertex].has_rays_left_out,
            log,
        }
    }
}

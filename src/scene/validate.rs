//! The rules that span several keys. A single key's type and range are checked as it is set.

use std::collections::HashSet;

use bevy::math::Vec3;

use super::{Chart, Object, Scene, Section, ShapeKeys, TriangleKeys, schema::nearest};
use crate::base::{Diagnostic, Message, limits, msg};
use crate::optics::lighting::Light;
use crate::optics::{Camera, Projection, shadow_map::needs_cube};

#[derive(Debug)]
pub struct InvalidKey {
    pub section: Section,
    pub key: &'static str,
    pub cause: Message,
}

impl InvalidKey {
    pub fn describe(self, scene: &Scene) -> Diagnostic {
        Diagnostic::from(self.cause).for_key(format!("{}.{}", scene.path(self.section), self.key))
    }
}

type Checked = Result<(), (&'static str, Message)>;

fn require(holds: bool, key: &'static str, cause: impl FnOnce() -> Message) -> Checked {
    if holds { Ok(()) } else { Err((key, cause())) }
}

impl Scene {
    pub fn validate(&self) -> Result<(), InvalidKey> {
        let materials: HashSet<&str> = self.materials.iter().map(|material| material.name.as_str()).collect();
        let mut triangles = self.chart.as_ref().map_or(0, Chart::triangle_count);
        for section in self.sections() {
            let checked = match section {
                Section::Camera => camera(&self.camera),
                Section::Render => {
                    require((self.render.size.x == 0) == (self.render.size.y == 0), "size", || msg!("not-positive"))
                }
                Section::Motion => {
                    let bounds = self.motion.bounds;
                    require(bounds.min.cmple(bounds.max).all(), "bounds_max", || msg!("bounds-inverted"))
                }
                Section::Lighting => shader_text(&self.lighting),
                Section::Shadows => self.check_shadow_maps(),
                Section::Chart => self.chart.as_ref().map_or(Ok(()), chart),
                Section::Light(index) => light(&self.lights[index].optics, index),
                Section::Object(index) => self.check_object(index, &materials, &mut triangles),
                _ => Ok(()),
            };
            checked.map_err(|(key, cause)| InvalidKey { section, key, cause })?;
        }
        Ok(())
    }

    fn check_shadow_maps(&self) -> Checked {
        let lights = self.lights.iter().filter(|light| light.enabled).take(limits::GPU_LIGHTS).map(|it| &it.optics);
        let maps: u64 = lights.filter(|it| it.casts_shadows).map(|it| if needs_cube(it) { 6 } else { 1 }).sum();
        let most = (limits::SHADOW_MAP_TEXELS / maps.max(1)).isqrt();
        let fits = !self.shadows.mode.uses_depth_maps() || u64::from(self.shadows.maps.resolution) <= most;
        require(fits, "resolution", || msg!("shadow-maps-too-large", count = maps, limit = most))
    }

    fn check_object(&self, index: usize, materials: &HashSet<&str>, triangles: &mut u64) -> Checked {
        let object = &self.objects[index];
        require(index < limits::OBJECTS, "shape", || msg!("too-many-objects", limit = limits::OBJECTS))?;
        *triangles += object.triangle_count();
        require(*triangles <= limits::TRIANGLES, "slices", || msg!("too-many-triangles", limit = limits::TRIANGLES))?;
        let mut references = vec![("material", &object.material)];
        if let ShapeKeys::Globe(globe) = &object.shape_keys {
            references.push(("axis_material", &globe.axis_material));
        }
        references.extend(object.vertex_material_names().iter().map(|name| ("vertex_materials", name)));
        for (key, name) in references {
            require(name.is_empty() || materials.contains(name.as_str()), key, || {
                msg!("unknown-material", name = name, nearest = nearest(name, self.materials.iter().map(|m| &*m.name)))
            })?;
        }
        if let Some(light) = object.lamp_light() {
            require(light < self.lights.len(), "light", || msg!("lamp-without-light", index = light))?;
        }
        form(object)
    }

    /// What is allowed but almost certainly not meant.
    pub fn advice(&self) -> Vec<Diagnostic> {
        let mut colors = vec![
            (Section::Render, "background", self.render.background),
            (Section::Lighting, "ambient", self.lighting.model.ambient),
            (Section::Shadows, "color", self.shadows.color),
        ];
        for (index, material) in self.materials.iter().map(|material| &material.optics).enumerate() {
            let terms = [material.ambient, material.diffuse, material.specular, material.emission];
            let keys = ["ambient", "diffuse", "specular", "emission"];
            colors.extend(keys.into_iter().zip(terms).map(|(key, color)| (Section::Material(index), key, color)));
        }
        let in_bytes = colors.into_iter().filter(|(.., color)| color.max_element() > 16.0);
        let mut faults: Vec<InvalidKey> =
            in_bytes.map(|(section, key, _)| InvalidKey { section, key, cause: msg!("color-in-bytes") }).collect();
        for (index, object) in self.objects.iter().enumerate() {
            if object.receives_shadow && !object.shape.is_flat() && !self.shadows.mode.falls_on_everything() {
                let cause = msg!("receiver-not-flat");
                faults.push(InvalidKey { section: Section::Object(index), key: "receives_shadow", cause });
            }
        }
        faults.into_iter().map(|fault| fault.describe(self).warning()).collect()
    }
}

fn camera(camera: &Camera) -> Checked {
    let forward = (camera.look_at - camera.position).try_normalize();
    require(forward.is_some(), "look_at", || msg!("camera-looks-at-itself"))?;
    let up = camera.up.try_normalize();
    require(up.is_some(), "up", || msg!("zero-direction"))?;
    let sideways = forward.zip(up).is_some_and(|(forward, up)| forward.cross(up).length() > 1e-5);
    require(sideways, "up", || msg!("camera-up-parallel"))?;
    require(camera.near > 0.0 || camera.projection == Projection::Orthographic, "near", || msg!("not-positive"))?;
    require(!camera.depths().is_empty(), "far", || msg!("far-before-near"))
}

fn shader_text(lighting: &super::Lighting) -> Checked {
    if lighting.shader_text.is_empty() {
        return Ok(());
    }
    require(lighting.shader.is_none(), "shader_text", || msg!("two-shaders"))?;
    super::import::wgsl::check_text(&lighting.shader_text).map_err(|problem| {
        let line = problem.place.map_or(1, |place| place.line);
        ("shader_text", msg!("in-shader-line", line = line, cause = problem.cause))
    })?;
    Ok(())
}

fn chart(chart: &Chart) -> Checked {
    for (key, count) in [("shininess", chart.shininess.len()), ("diffuse", chart.diffuse.len())] {
        require((1..=limits::CHART_SIDE).contains(&count), key, || msg!("chart-size", limit = limits::CHART_SIDE))?;
    }
    require(chart.specular.len() == chart.diffuse.len(), "specular", || {
        msg!("chart-columns", count = chart.diffuse.len())
    })
}

fn light(light: &Light, index: usize) -> Checked {
    require(index < limits::LIGHTS, "kind", || msg!("too-many-lights", limit = limits::LIGHTS))?;
    let aimed = !light.kind.has_direction() || light.direction.try_normalize().is_some();
    require(aimed, "direction", || msg!("zero-direction"))?;
    let fades = light.attenuation.min_element() >= 0.0 && light.attenuation != Vec3::ZERO;
    require(fades, "attenuation", || msg!("bad-attenuation"))?;
    let is_opengls = light.spot_cutoff <= 90.0 || light.spot_cutoff == 180.0;
    require(is_opengls || light.spot_penumbra > 0.0, "spot_cutoff", || msg!("bad-cutoff"))
}

fn form(object: &Object) -> Checked {
    require(object.scale.abs().min_element() >= 1.0 / limits::MAGNITUDE, "scale", || msg!("zero-scale"))?;
    if let ShapeKeys::Box { size, .. } = object.shape_keys {
        require(size.min_element() > 0.0, "size", || msg!("not-positive"))?;
    }
    require(object.axis.try_normalize().is_some(), "axis", || msg!("zero-direction"))?;
    if let ShapeKeys::Plane { normal } = object.shape_keys {
        require(normal.try_normalize().is_some(), "normal", || msg!("zero-direction"))?;
    }
    require(object.matrix.row(3) == bevy::math::Vec4::W, "matrix", || msg!("matrix-not-affine"))?;
    require(object.matrix.as_dmat4().determinant() != 0.0, "matrix", || msg!("matrix-flattens"))?;
    match &object.shape_keys {
        ShapeKeys::Triangles(keys) => triangles(keys),
        ShapeKeys::Quad { corners } => {
            let [a, b, c, _] = corners.map(Vec3::as_dvec3);
            require((b - a).cross(c - a).try_normalize().is_some(), "corners", || msg!("quad-without-area"))
        }
        ShapeKeys::Mesh(mesh) => require(mesh.file.is_some(), "file", || msg!("missing-key")),
        ShapeKeys::Sphere(_)
        | ShapeKeys::Box { .. }
        | ShapeKeys::Cylinder(_)
        | ShapeKeys::Cone(_)
        | ShapeKeys::Torus { .. }
        | ShapeKeys::Teapot
        | ShapeKeys::Globe(_)
        | ShapeKeys::Lamp { .. }
        | ShapeKeys::Plane { .. } => Ok(()),
    }
}

fn triangles(form: &TriangleKeys) -> Checked {
    let count = form.vertices.len();
    require(count >= 3 && (!form.faces.is_empty() || count.is_multiple_of(3)), "vertices", || {
        msg!("vertices-in-threes")
    })?;
    for (key, given) in [("normals", form.normals.len()), ("vertex_materials", form.vertex_materials.len())] {
        require(given == 0 || given == count, key, || msg!("one-for-each-vertex", count = count))?;
    }
    let is_vertex = |index: &f32| (0.0..count as f32).contains(index) && *index == *index as u32 as f32;
    let stray = form.faces.iter().flat_map(Vec3::to_array).find(|index| !is_vertex(index));
    stray.map_or(Ok(()), |index| Err(("faces", msg!("index-out-of-range", index = index, count = count))))
}

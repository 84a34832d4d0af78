//! The scene files of graphics courses, a file for each. Each course's rules become ordinary keys here, and nothing
//! further on knows where a scene came from.

mod brown;
mod json;
mod minirt;
#[cfg(test)]
mod tests;
mod toronto;
mod ucsd;
mod usc;
mod words;

use std::{collections::HashMap, ops::Range};

use bevy::math::{Mat3, Mat4, UVec2, Vec3};

use crate::base::{Choice, Diagnostic, Message, Result, Source, limits, msg};
use crate::optics::{Clipping, lighting};
use crate::scene::{
    Clamp, Light, Material, MeshKeys, Object, Rounding, Scene, Section, ShadowMode, ShapeKeys, SphereKeys, TriangleKeys,
};

type ByteRange = Range<usize>;

/// What there is to say about a file that did open.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub warnings: Vec<Diagnostic>,
    /// Textures that were left out. The file should be read again when one appears.
    pub missing: Vec<Source>,
    /// Models that were not found, each with the error to give unless another file is supplied.
    pub missing_models: Vec<(Source, Diagnostic)>,
    /// Materials that have a highlight and state no shininess, by name, each with its warning.
    pub without_shininess: Vec<(String, Diagnostic)>,
}

fn reader_for(file: &Source) -> Option<fn(&mut Course) -> Result<()>> {
    Some(match file.extension().as_str() {
        "json" => read_json,
        "test" => ucsd::read,
        "scene" => usc::read,
        "rt" => minirt::read,
        _ => return None,
    })
}

pub fn is_course(file: &Source) -> bool {
    reader_for(file).is_some()
}

fn read_json(course: &mut Course) -> Result<()> {
    let tree = json::parse(course)?;
    let root = json::Node::new(course, &tree, "");
    match ["cameraData", "globalData", "camera", "objects"].map(|key| root.get(key).is_some()) {
        [true, ..] | [_, true, ..] => brown::read(course, root),
        [.., true, _] | [.., true] => toronto::read(course, root),
        _ => Err(root.error(msg!("course-unknown-json"))),
    }
}

pub fn read(file: &Source, text: &str) -> Result<(Scene, Remarks)> {
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
    let (scene, remarks, names, materials, spans) = Default::default();
    let mut course = Course { file, text, scene, remarks, line_ends, names, materials, spans, distance_unknown: false };
    // What the courses' ray tracers have in common.
    let Scene { camera, render, lighting, shadows, .. } = &mut course.scene;
    (camera.clipping, shadows.mode) = (Clipping::None, ShadowMode::RayTraced);
    (render.antialias, render.rounding, render.clamp) = (false, Rounding::Down, Clamp::Pixel);
    (lighting.model.ambient, lighting.model.backlit_highlights) = (Vec3::ONE, true);
    reader_for(file)
        .ok_or(msg!("unknown-format"))
        .map_err(Diagnostic::from)
        .and_then(|read| read(&mut course))
        .and_then(|()| course.finish())
        .map_err(|problem| problem.in_file(file))?;
    Ok((course.scene, course.remarks))
}

/// A scene under construction, and the file that it comes from.
struct Course<'a> {
    file: &'a Source,
    text: &'a str,
    scene: Scene,
    remarks: Remarks,
    line_ends: Vec<usize>,
    /// How often each name has been given.
    names: HashMap<String, usize>,
    /// Their names, by their contents.
    materials: HashMap<String, String>,
    spans: HashMap<Section, ByteRange>,
    /// The camera has only a direction, and so no point to orbit.
    distance_unknown: bool,
}

impl Course<'_> {
    fn error(&self, span: &ByteRange, cause: Message) -> Diagnostic {
        Diagnostic::new(self.file, cause).at(self.text, Some(span.clone()))
    }

    /// Each cause is told once, at its first place.
    fn warn(&mut self, span: &ByteRange, cause: Message) {
        const MOST: usize = 50;
        let warnings = &self.remarks.warnings;
        if warnings.len() < MOST && warnings.iter().all(|old| old.cause != cause) {
            self.remarks.warnings.push(self.error(span, cause).warning());
        }
    }

    /// Remembers where a model is named, in case it is missing.
    fn expect_model(&mut self, file: &Source, named: json::Node) {
        if !file.exists() {
            let problem = named.error(msg!("named-file-missing", file = file));
            self.remarks.missing_models.push((file.clone(), problem));
        }
    }

    fn ignore(&mut self, span: &ByteRange, what: &str) {
        self.warn(span, msg!("course-ignored", what = what.chars().take(60).collect::<String>()));
    }

    fn unique(&mut self, name: String) -> String {
        match *self.names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => self.unique(format!("{name} #{count}")),
        }
    }

    /// A name that leads back to the file, such as `sphere line 12`.
    fn name(&mut self, what: &str, span: &ByteRange) -> String {
        let line = self.line_ends.partition_point(|end| *end < span.start) + 1;
        self.unique(format!("{what} line {line}"))
    }

    fn set_size(&mut self, span: &ByteRange, [width, height]: [f32; 2]) -> Result<()> {
        let size = UVec2::new(width as u32, height as u32);
        if size.min_element() == 0 {
            return Err(self.error(span, msg!("not-positive")));
        }
        if size.max_element() > limits::RENDER_SIDE {
            self.warn(span, msg!("course-size", limit = limits::RENDER_SIDE));
        } else {
            self.scene.render.size = size;
        }
        Ok(())
    }

    fn look_at(&mut self, span: &ByteRange, position: Vec3, target: Vec3, up: Vec3, fov: f32) {
        let camera = &mut self.scene.camera;
        (camera.position, camera.look_at, camera.up, camera.fov) = (position, target, up, fov);
        self.spans.insert(Section::Camera, span.clone());
    }

    fn look_along(&mut self, span: &ByteRange, position: Vec3, direction: Vec3, up: Vec3, fov: f32) {
        // Far enough for the sum to keep the direction's digits.
        self.look_at(span, position, position + direction.normalize_or_zero() * position.length().max(1.0), up, fov);
        self.distance_unknown = true;
    }

    fn add_light(&mut self, span: &ByteRange, name: Option<&str>, color: Vec3, light: lighting::Light) -> Result<()> {
        if self.scene.lights.len() == limits::LIGHTS {
            return Err(self.error(span, msg!("too-many-lights", limit = limits::LIGHTS)));
        }
        if light.kind.has_direction() && light.direction.try_normalize().is_none() {
            self.warn(span, msg!("course-left-out", reason = msg!("zero-direction")));
            return Ok(());
        }
        let name = match name {
            Some(name) => self.unique(name.into()),
            None => self.name(light.kind.name(), span),
        };
        self.spans.insert(Section::Light(self.scene.lights.len()), span.clone());
        self.scene.lights.push(Light {
            name,
            optics: lighting::Light { diffuse: color, specular: color, ..light },
            ..Light::default()
        });
        Ok(())
    }

    /// Returns its name. One without a name of its own is shared with any other that is the same.
    fn add_material(&mut self, span: &ByteRange, mut material: Material) -> String {
        let Material { name, optics, traced, texture, texture_repeat, .. } = &material;
        let contents = format!("{:?}", (name, optics, traced, texture, texture_repeat));
        if !self.materials.contains_key(&contents) {
            material.name = if name.is_empty() { self.name("material", span) } else { self.unique(name.clone()) };
            self.materials.insert(contents.clone(), material.name.clone());
            self.spans.insert(Section::Material(self.scene.materials.len()), span.clone());
            self.scene.materials.push(material);
        }
        self.materials[&contents].clone()
    }

    /// As much of the matrix as can be goes into the position and the scale, which are easier to read and edit.
    fn add_object(
        &mut self,
        span: &ByteRange,
        what: &str,
        mut object: Object,
        matrix: Mat4,
        material: String,
    ) -> Result<()> {
        if self.scene.objects.len() == limits::OBJECTS {
            return Err(self.error(span, msg!("too-many-objects", limit = limits::OBJECTS)));
        }
        object.position = matrix.transform_point3(object.position);
        let linear = Mat3::from_mat4(matrix);
        if !linear.to_cols_array().iter().chain(object.position.as_ref()).all(|it| it.abs() <= limits::MAGNITUDE) {
            return Err(self.error(span, msg!("vertex-not-finite", limit = limits::MAGNITUDE)));
        }
        let mean_scale = linear.as_dmat3().determinant().abs().cbrt() as f32;
        let smallest = match &object.shape_keys {
            ShapeKeys::Sphere(sphere) => sphere.radius.min(mean_scale),
            ShapeKeys::Cylinder(keys) | ShapeKeys::Cone(keys) => keys.radius.min(keys.height).min(mean_scale),
            _ => mean_scale,
        };
        if smallest < 1.0 / limits::MAGNITUDE {
            self.warn(span, msg!("course-left-out", reason = msg!("course-no-size")));
            return Ok(());
        }
        if linear == Mat3::from_diagonal(linear.diagonal()) {
            object.scale = linear.diagonal();
        } else {
            object.matrix = Mat4::from_mat3(linear);
        }
        (object.name, object.material) = (self.name(what, span), material);
        self.spans.insert(Section::Object(self.scene.objects.len()), span.clone());
        self.scene.objects.push(object);
        Ok(())
    }

    /// Holds the scene to all that one of our own files is held to, so that it opens again once saved.
    fn finish(&mut self) -> Result<()> {
        if !self.spans.contains_key(&Section::Camera) {
            return Err(msg!("course-no-camera").into());
        }
        if self.distance_unknown {
            self.aim_at_middle();
        }
        let fault = |course: &Self, section: Section, key: &str, cause: Message| {
            let key = format!("{}.{key}", course.scene.path(section));
            Diagnostic::from(cause).for_key(key).at(course.text, course.spans.get(&section).cloned())
        };
        for section in self.scene.sections().filter(|section| !matches!(section, Section::Object(_))) {
            let mut fields = self.scene.table(section).fields().into_iter();
            let refused = fields.find_map(|mut it| Some((it.key, it.slot.set(&it.slot.get(), self.file).err()?)));
            refused.map_or(Ok(()), |(key, cause)| Err(fault(self, section, key, cause)))?;
        }
        self.scene.validate().map_err(|it| fault(self, it.section, it.key, it.cause))
    }

    fn aim_at_middle(&mut self) {
        let camera = &mut self.scene.camera;
        let forward = camera.look_at - camera.position;
        let middle = |object: &Object| match &object.shape_keys {
            ShapeKeys::Triangles(triangles) => {
                object.position + triangles.vertices.first().copied().unwrap_or_default()
            }
            _ => object.position,
        };
        let depths = self
            .scene
            .objects
            .iter()
            .map(|object| (middle(object) - camera.position).dot(forward) / forward.length_squared());
        let mut depths: Vec<f32> = depths.filter(|depth| (0.1..1e4).contains(depth)).collect();
        depths.sort_by(f32::total_cmp);
        camera.look_at = camera.position + forward * depths.get(depths.len() / 2).copied().unwrap_or(1.0);
    }
}

fn exact_sphere(position: Vec3, radius: f32) -> Object {
    let keys = SphereKeys { radius, exact: true, ..SphereKeys::default() };
    Object { position, ..Object::with_shape_keys(ShapeKeys::Sphere(keys)) }
}

fn plane(position: Vec3, normal: Vec3) -> Object {
    Object { position, ..Object::with_shape_keys(ShapeKeys::Plane { normal }) }
}

fn triangles(keys: TriangleKeys) -> Object {
    Object::with_shape_keys(ShapeKeys::Triangles(keys))
}

fn faceted_model(file: Source) -> Object {
    Object::with_shape_keys(ShapeKeys::Mesh(MeshKeys { file: Some(file), smooth: false, ..MeshKeys::default() }))
}

fn material(ambient: Vec3, diffuse: Vec3, specular: Vec3, shininess: f32) -> Material {
    Material {
        optics: lighting::Material {
            ambient,
            diffuse,
            specular,
            emission: Vec3::ZERO,
            shininess,
            ..Default::default()
        },
        ..Material::default()
    }
}

fn point_light(position: Vec3) -> lighting::Light {
    lighting::Light { position, ..lighting::Light::default() }
}

fn directional_light(direction: Vec3) -> lighting::Light {
    lighting::Light { kind: lighting::LightKind::Directional, direction, ..lighting::Light::default() }
}

/// About an axis of any length. About none, nothing turns.
fn rotation([x, y, z, degrees]: [f32; 4]) -> Mat4 {
    let axis = Vec3::new(x, y, z).as_dvec3().try_normalize();
    axis.map_or(Mat4::IDENTITY, |axis| {
        bevy::math::DMat4::from_axis_angle(axis, f64::from(degrees).to_radians()).as_mat4()
    })
}

fn number(text: &str) -> Result<f32, Message> {
    match text.parse::<f32>() {
        Ok(number) if number.abs() <= limits::MAGNITUDE => Ok(number),
        Ok(number) if number.is_finite() => {
            Err(msg!("out-of-range", value = text, min = -limits::MAGNITUDE, max = limits::MAGNITUDE))
        }
        Ok(_) => Err(msg!("not-finite")),
        Err(_) => Err(msg!("expected-number")),
    }
}

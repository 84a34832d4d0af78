//! Brown CS 1230: JSON with a tree of groups, and templates that groups may stand for.

use std::collections::HashMap;

use bevy::math::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::{Course, directional_light, faceted_model, json::Node, material, point_light, rotation};
use crate::base::{Result, Source, limits, msg};
use crate::geometry::solid::Mapping;
use crate::optics::lighting::{LightKind, Specular};
use crate::optics::{TextureFilter, TextureMode};
use crate::scene::{
    Clamp, CylinderKeys, Material, Object, ShapeKeys, SphereKeys, import::companions::locate, schema::unknown_key,
};

/// As in the course's own reader, any other key is an error.
fn only(node: Node, known: &'static str) -> Result<()> {
    node.others(known)?
        .next()
        .map_or(Ok(()), |other| Err(other.error(unknown_key(other.key, known.split(' ').collect()))))
}

struct Reader<'a> {
    templates: HashMap<&'a str, Node<'a>>,
    /// Diffuse, specular and transparent.
    coefficients: [f32; 3],
}

pub fn read(course: &mut Course, root: Node) -> Result<()> {
    only(root, "name globalData cameraData groups templateGroups")?;
    let (global, camera) = (root.need("globalData")?, root.need("cameraData")?);
    only(global, "ambientCoeff diffuseCoeff specularCoeff transparentCoeff")?;
    only(camera, "position up heightAngle look focus aperture focalLength")?;
    let (model, render) = (&mut course.scene.lighting.model, &mut course.scene.render);
    (model.ambient, model.specular) = (Vec3::splat(global.need("ambientCoeff")?.number()?), Specular::Phong);
    (render.size, render.bounces, render.clamp) = (UVec2::new(1024, 768), 4, Clamp::Surface);
    let (position, up, fov) =
        (camera.need("position")?.vector()?, camera.need("up")?.vector()?, camera.need("heightAngle")?.number()?);
    match (camera.get("look"), camera.get("focus")) {
        (Some(look), None) => course.look_along(&camera.span(), position, look.vector()?, up, fov),
        (None, Some(focus)) => course.look_at(&camera.span(), position, focus.vector()?, up, fov),
        _ => return Err(camera.error(msg!("course-look-or-focus"))),
    }
    camera.others("position up heightAngle look focus")?.for_each(|lens| course.ignore(&lens.span(), lens.key));

    let templates = root.or("templateGroups", Vec::new(), Node::items)?;
    let templates = templates.into_iter().map(|it| Ok((it.need("name")?.text()?, it))).collect::<Result<_>>()?;
    let [diffuse, specular] = ["diffuseCoeff", "specularCoeff"].map(|key| global.need(key)?.number());
    let reader =
        Reader { templates, coefficients: [diffuse?, specular?, global.or("transparentCoeff", 0.0, Node::number)?] };
    reader.measure(root, 0, &mut HashMap::new())?;
    reader.contents(course, root, Mat4::IDENTITY, "", 0)
}

impl<'a> Reader<'a> {
    fn template_of(&self, group: Node) -> Option<(&'a str, Node<'a>)> {
        self.templates.get_key_value(group.get("name")?.text().ok()?).map(|(name, template)| (*name, *template))
    }

    /// The groups and the primitives that a group comes to, found without writing them out. `known` has None for the
    /// templates that are being measured.
    fn measure(&self, group: Node, depth: usize, known: &mut HashMap<&'a str, Option<[u64; 2]>>) -> Result<[u64; 2]> {
        if depth > limits::GROUP_DEPTH {
            return Err(group.error(msg!("course-too-deep", limit = limits::GROUP_DEPTH)));
        }
        let mut total = [1, group.or("primitives", Vec::new(), Node::items)?.len() as u64];
        for child in group.or("groups", Vec::new(), Node::items)? {
            let size = match self.template_of(child).map(|(name, template)| (name, template, known.get(name))) {
                None => self.measure(child, depth + 1, known)?,
                Some((.., Some(Some(size)))) => *size,
                Some((name, _, Some(None))) => return Err(child.error(msg!("course-cycle", name = name))),
                Some((name, template, None)) => {
                    known.insert(name, None);
                    let size = self.measure(template, depth + 1, known)?;
                    known.insert(name, Some(size));
                    size
                }
            };
            total = [total[0] + size[0], total[1] + size[1]];
            if total[1] > limits::OBJECTS as u64 {
                return Err(child.error(msg!("too-many-objects", limit = limits::OBJECTS)));
            } else if total[0] > limits::GROUPS {
                return Err(child.error(msg!("course-too-many-groups", limit = limits::GROUPS)));
            }
        }
        Ok(total)
    }

    fn contents(&self, course: &mut Course, group: Node, matrix: Mat4, name: &str, depth: usize) -> Result<()> {
        for list in group.entries().filter(|entry| matches!(entry.key, "lights" | "primitives" | "groups")) {
            for item in list.items()? {
                match list.key {
                    "lights" => light(course, item, matrix)?,
                    "primitives" => self.primitive(course, item, matrix, name)?,
                    _ => self.group(course, item, matrix, name, depth + 1)?,
                }
            }
        }
        Ok(())
    }

    fn group(&self, course: &mut Course, written: Node, parent: Mat4, outer_name: &str, depth: usize) -> Result<()> {
        if depth > limits::GROUP_DEPTH {
            return Err(written.error(msg!("course-too-deep", limit = limits::GROUP_DEPTH)));
        }
        let template = self.template_of(written);
        if let (Some((name, _)), Some(other)) = (template, written.others("name")?.next()) {
            course.warn(&other.span(), msg!("course-template-only", name = name));
        }
        let group = template.map_or(written, |(_, template)| template);
        only(group, "name translate rotate scale matrix lights primitives groups")?;
        let matrix = parent
            * Mat4::from_translation(group.or("translate", Vec3::ZERO, Node::vector)?)
            * rotation(group.or("rotate", [0.0; 4], Node::numbers)?)
            * Mat4::from_scale(group.or("scale", Vec3::ONE, Node::vector)?)
            * group.or("matrix", Mat4::IDENTITY, matrix)?;
        self.contents(course, group, matrix, group.or("name", outer_name, Node::text)?, depth)
    }

    fn primitive(&self, course: &mut Course, node: Node, matrix: Mat4, group: &str) -> Result<()> {
        only(
            node,
            "type meshFile ambient diffuse specular reflective transparent shininess ior blend textureFile textureU textureV bumpMapFile bumpMapU bumpMapV",
        )?;
        let kind = node.need("type")?;
        let name = kind.choice(&["sphere", "cube", "cylinder", "cone", "mesh"])?;
        let mapping = Mapping::Label;
        let cylinder = CylinderKeys { radius: 0.5, height: 1.0, exact: true, mapping, ..CylinderKeys::default() };
        let sphere = SphereKeys { radius: 0.5, exact: true, mapping, ..SphereKeys::default() };
        let object = match name {
            "sphere" => Object::with_shape_keys(ShapeKeys::Sphere(sphere)),
            "cylinder" => Object::with_shape_keys(ShapeKeys::Cylinder(cylinder)),
            "cone" => Object::with_shape_keys(ShapeKeys::Cone(cylinder)),
            "cube" => Object::with_shape_keys(ShapeKeys::Box { size: Vec3::ONE, exact: true }),
            _ => {
                let named = node.need("meshFile")?;
                let (Ok(file) | Err(file)) = find(course, named.text()?);
                course.expect_model(&file, named);
                faceted_model(file)
            }
        };
        let material = self.material(course, node)?;
        let material = course.add_material(&kind.span(), material);
        course.add_object(&kind.span(), format!("{group} {name}").trim(), object, matrix, material)
    }

    fn material(&self, course: &mut Course, node: Node) -> Result<Material> {
        let ([kd, ks, kt], color) = (self.coefficients, |key: &str| node.or(key, Vec3::ZERO, Node::vector));
        let (diffuse, shininess) =
            (node.or("diffuse", Vec3::ONE, Node::vector)?, node.or("shininess", 0.0, Node::number)?);
        let mut made = material(color("ambient")?, kd * diffuse, ks * color("specular")?, shininess);
        (made.traced.reflection, made.traced.transmission) = (ks * color("reflective")?, kt * color("transparent")?);
        if made.traced.transmission != Vec3::ZERO {
            made.traced.refractive_index =
                Some(node.or("ior", 0.0, Node::number)?).filter(|it| *it > 0.0).unwrap_or(1.0);
        }
        node.get("bumpMapFile").into_iter().for_each(|bumps| course.ignore(&bumps.span(), bumps.key));
        let Some(named) = node.get("textureFile") else { return Ok(made) };
        match find(course, named.text()?) {
            Ok(file) => {
                let repeat =
                    Vec2::new(node.or("textureU", 1.0, Node::number)?, node.or("textureV", 1.0, Node::number)?);
                // The course counts rows from the top.
                (made.texture, made.texture_repeat, made.texture_offset.y) = (Some(file), repeat, 1.0 - repeat.y);
                (made.traced.texture_mode, made.traced.texture_filter) = (TextureMode::Diffuse, TextureFilter::Nearest);
                made.traced.texture_blend = node.or("blend", 0.0, Node::number)?;
            }
            Err(file) if course.remarks.missing.contains(&file) => {}
            Err(file) => {
                course.warn(&named.span(), msg!("course-texture-missing", file = file));
                course.remarks.missing.push(file);
            }
        }
        Ok(made)
    }
}

/// Paths start at the parent of the scene's folder. The error is the file that was looked for.
fn find(course: &Course, written: &str) -> Result<Source, Source> {
    let mut places =
        [course.file.folder(), course.file.clone()].into_iter().map(|named_by| locate(&named_by, written.as_bytes()));
    places
        .find(|file| course.file.may_name(file) && file.exists() && !file.stamp().is_folder)
        .ok_or_else(|| course.file.folder().resolve(written))
}

fn matrix(node: Node) -> Result<Mat4> {
    let rows: Vec<[f32; 4]> = node.items()?.into_iter().map(Node::numbers).collect::<Result<_>>()?;
    let matrix =
        Mat4::from_cols_array_2d(&rows.try_into().map_err(|_| node.error(msg!("expected-matrix")))?).transpose();
    if matrix.row(3) == Vec4::W { Ok(matrix) } else { Err(node.error(msg!("matrix-not-affine"))) }
}

fn light(course: &mut Course, node: Node, matrix: Mat4) -> Result<()> {
    only(node, "type name color direction attenuationCoeff angle penumbra")?;
    let (kind, direction) =
        (node.need("type")?, || node.need("direction")?.vector().map(|it| matrix.transform_vector3(it)));
    let mut light = point_light(matrix.w_axis.truncate());
    match kind.choice(&["point", "directional", "spot"])? {
        "directional" => light = directional_light(direction()?),
        "spot" => {
            (light.kind, light.direction) = (LightKind::Spot, direction()?);
            (light.spot_cutoff, light.spot_penumbra) =
                (node.need("angle")?.number()?, node.need("penumbra")?.number()?);
        }
        _ => {}
    }
    if light.kind.has_position() {
        // Capped, no attenuation at all is the same as a constant of 1.
        let factors = Some(node.need("attenuationCoeff")?.vector()?).filter(|it| *it != Vec3::ZERO);
        (light.attenuation, light.cap_attenuation) = (factors.unwrap_or(Vec3::X), true);
    }
    let name = Some(node.or("name", "", Node::text)?).filter(|name| !name.is_empty());
    course.add_light(&kind.span(), name, node.need("color")?.vector()?, light)
}

//! Toronto CSC 317: JSON with lists of materials, lights and objects.

use std::collections::HashMap;

use bevy::math::{Mat4, UVec2, Vec3};

use super::{
    Course, directional_light, exact_sphere, faceted_model, json::Node, material, plane, point_light, triangles,
};
use crate::base::{Result, msg};
use crate::optics::Clipping;
use crate::scene::{Object, TriangleKeys, import::companions::locate, schema::nearest};

fn ignore_others(course: &mut Course, node: Node, known: &'static str) -> Result<()> {
    node.others(known)?.for_each(|other| course.ignore(&other.span(), other.key));
    Ok(())
}

pub fn read(course: &mut Course, root: Node) -> Result<()> {
    ignore_others(course, root, "camera materials lights objects")?;
    (course.scene.render.size, course.scene.render.bounces) = (UVec2::new(640, 360), 10);
    course.scene.lighting.model.ambient = Vec3::splat(0.1);
    camera(course, root.need("camera")?)?;
    let mut materials = HashMap::new();
    for node in root.or("materials", Vec::new(), Node::items)? {
        ignore_others(course, node, "name ka kd ks km phong_exponent")?;
        let (name, color) = (node.need("name")?.text()?, |key: &str| node.need(key)?.vector());
        let mut made = material(color("ka")?, color("kd")?, color("ks")?, node.need("phong_exponent")?.number()?);
        (made.name, made.traced.reflection) = (name.into(), color("km")?);
        materials.insert(name, course.add_material(&node.span(), made));
    }
    for node in root.or("lights", Vec::new(), Node::items)? {
        let kind = node.need("type")?;
        let (light, keys) = match kind.text()? {
            "point" => (point_light(node.need("position")?.vector()?), "type color position"),
            "directional" => (directional_light(node.need("direction")?.vector()?), "type color direction"),
            other => {
                course.ignore(&kind.span(), other);
                continue;
            }
        };
        ignore_others(course, node, keys)?;
        course.add_light(&kind.span(), None, node.need("color")?.vector()?, light)?;
    }
    for node in root.or("objects", Vec::new(), Node::items)? {
        let kind = node.need("type")?;
        let Some((object, keys)) = object(course, node, kind.text()?)? else {
            course.ignore(&kind.span(), kind.text()?);
            continue;
        };
        ignore_others(course, node, keys)?;
        // The first assignment only casts rays, and its files have no materials.
        let Some(named) = node.get("material") else {
            course.add_object(&kind.span(), kind.text()?, object, Mat4::IDENTITY, String::new())?;
            continue;
        };
        let name = named.text()?;
        let unknown = || {
            named.error(msg!(
                "course-unknown-material",
                name = name,
                nearest = nearest(name, materials.keys().copied())
            ))
        };
        course.add_object(
            &kind.span(),
            kind.text()?,
            object,
            Mat4::IDENTITY,
            materials.get(name).ok_or_else(unknown)?.clone(),
        )?;
    }
    Ok(())
}

/// The picture is a rectangle ahead of the eye, and rays start from it.
fn camera(course: &mut Course, node: Node) -> Result<()> {
    ignore_others(course, node, "type eye look up focal_length width height")?;
    node.or("type", "", |kind| kind.choice(&["perspective"]))?;
    let [focal_length, width, height] = ["focal_length", "width", "height"].map(|key| {
        let length = node.need(key)?;
        length.number().and_then(|it| if it > 0.0 { Ok(it) } else { Err(length.error(msg!("not-positive"))) })
    });
    let (focal_length, height) = (focal_length?, height?);
    let (look, up) = (node.need("look")?.vector()?, node.need("up")?.vector()?);
    if look.normalize_or_zero().dot(up.normalize_or_zero()).abs() > 1e-3 {
        course.warn(&node.need("up")?.span(), msg!("course-up-slanted"));
    }
    let fov = 2.0 * (height / 2.0 / focal_length).atan().to_degrees();
    course.look_along(&node.span(), node.need("eye")?.vector()?, look, up, fov);
    let camera = &mut course.scene.camera;
    (camera.aspect, camera.near, camera.clipping) = (width? / height, focal_length, Clipping::Near);
    Ok(())
}

/// With the keys that it is made from. None for an unknown kind.
fn object(course: &mut Course, node: Node, kind: &str) -> Result<Option<(Object, &'static str)>> {
    let vector = |key: &str| node.need(key)?.vector();
    Ok(Some(match kind {
        "sphere" => (exact_sphere(vector("center")?, node.need("radius")?.number()?), "type material center radius"),
        "plane" => (plane(vector("point")?, vector("normal")?), "type material point normal"),
        "triangle" => {
            let corners: Vec<Vec3> =
                node.need("corners")?.items()?.into_iter().map(Node::vector).collect::<Result<_>>()?;
            (triangles(TriangleKeys::new(&corners)), "type material corners")
        }
        "soup" => {
            let named = node.need("stl")?;
            let file = locate(course.file, named.text()?.as_bytes());
            course.expect_model(&file, named);
            (faceted_model(file), "type material stl")
        }
        _ => return Ok(None),
    }))
}

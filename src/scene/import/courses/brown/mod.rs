//! Reads the scenes of Brown CS 1230. A file is JSON, with global coefficients, a camera and a tree of groups.

mod groups;
mod lights;
mod primitives;

use bevy::math::{UVec2, Vec3};

use super::{SceneBuilder, json::Node};
use crate::base::{Result, msg};
use crate::optics::lighting::Specular;
use crate::scene::{Clamp, schema::unknown_key};

/// The size of the course's pictures, in pixels.
const PICTURE_SIZE: UVec2 = UVec2::new(1024, 768);
/// How many mirror rays the course's ray tracer follows, one after another.
const BOUNCES: u32 = 4;

/// The factors that the file's `globalData` applies to the colours of every material.
#[derive(Clone, Copy)]
struct Coefficients {
    diffuse: f32,
    specular: f32,
    transparent: f32,
}

pub fn read(builder: &mut SceneBuilder, root: Node) -> Result<()> {
    allow_only(root, &["name", "globalData", "cameraData", "groups", "templateGroups"])?;
    let global = root.require("globalData")?;
    let camera = root.require("cameraData")?;
    allow_only(global, &["ambientCoeff", "diffuseCoeff", "specularCoeff", "transparentCoeff"])?;
    allow_only(camera, &["position", "up", "heightAngle", "look", "focus", "aperture", "focalLength"])?;

    let scene = &mut builder.scene;
    scene.lighting.model.ambient = Vec3::splat(global.require("ambientCoeff")?.number()?);
    scene.lighting.model.specular = Specular::Phong;
    scene.render.size = PICTURE_SIZE;
    scene.render.bounces = BOUNCES;
    scene.render.clamp = Clamp::Surface;
    read_camera(builder, camera)?;

    let templates = groups::read_templates(root)?;
    let coefficients = Coefficients {
        diffuse: global.require("diffuseCoeff")?.number()?,
        specular: global.require("specularCoeff")?.number()?,
        transparent: global.get_or("transparentCoeff", 0.0, Node::number)?,
    };
    groups::read_tree(builder, root, templates, coefficients)
}

fn read_camera(builder: &mut SceneBuilder, camera: Node) -> Result<()> {
    let position = camera.require("position")?.vector()?;
    let up = camera.require("up")?.vector()?;
    let fov = camera.require("heightAngle")?.number()?;
    match (camera.get("look"), camera.get("focus")) {
        (Some(look), None) => builder.look_along(&camera.span(), position, look.vector()?, up, fov),
        (None, Some(focus)) => builder.look_at(&camera.span(), position, focus.vector()?, up, fov),
        _ => return Err(camera.error(msg!("course-look-or-focus"))),
    }
    // The other keys are for depth of field, which we do not draw.
    for entry in camera.entries_except(&["position", "up", "heightAngle", "look", "focus"])? {
        builder.warn_ignored(&entry.span(), entry.key);
    }
    Ok(())
}

/// Gives an error for any key that is not among `known_keys`, as the course's own reader does.
fn allow_only(object: Node, known_keys: &'static [&'static str]) -> Result<()> {
    match object.entries_except(known_keys)?.next() {
        Some(entry) => Err(entry.error(unknown_key(entry.key, known_keys.to_vec()))),
        None => Ok(()),
    }
}

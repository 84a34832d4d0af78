//! USC CSCI 420: a count, the ambient light, and then spheres, triangles and lights with every field in order.

use bevy::math::{Mat4, UVec2, Vec3};

use super::{Course, exact_sphere, material, point_light, triangles, words::Words};
use crate::base::{Result, msg};
use crate::optics::lighting::Specular;
use crate::scene::{TriangleKeys, schema::choose};

fn field<'a, 'b>(words: &'b mut Words<'a>, label: &str) -> Result<&'b mut Words<'a>> {
    match words.word() {
        Some(word) if word.eq_ignore_ascii_case(label) => Ok(words),
        Some(_) => Err(words.error(msg!("course-expected-word", word = label))),
        None => Err(words.error(msg!("file-cut-off"))),
    }
}

/// The ambient light is added as it stands, whatever the surface.
fn surface(course: &mut Course, words: &mut Words) -> Result<String> {
    let span = field(words, "dif:")?.span.clone();
    let made = material(Vec3::ONE, words.vector()?, field(words, "spe:")?.vector()?, field(words, "shi:")?.number()?);
    Ok(course.add_material(&span, made))
}

pub fn read(course: &mut Course) -> Result<()> {
    const ITEMS: [&str; 3] = ["sphere", "triangle", "light"];
    let mut words = Words::new(course.text, course.text);
    let count = words.count()?;
    course.look_along(&words.span, Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, 60.0);
    let (model, render) = (&mut course.scene.lighting.model, &mut course.scene.render);
    (model.ambient, model.specular) = (field(&mut words, "amb:")?.vector()?, Specular::Phong);
    (render.size, render.background) = (UVec2::new(640, 480), Vec3::ONE);
    for found in 0..count {
        let word =
            words.word().ok_or_else(|| words.error(msg!("course-too-few-items", count = count, found = found)))?;
        let (item, span) = (ITEMS[choose(&ITEMS, word).map_err(|cause| words.error(cause))?], words.span.clone());
        match item {
            "light" => {
                let light = point_light(field(&mut words, "pos:")?.vector()?);
                course.add_light(&span, None, field(&mut words, "col:")?.vector()?, light)?;
            }
            "sphere" => {
                let object = exact_sphere(field(&mut words, "pos:")?.vector()?, field(&mut words, "rad:")?.number()?);
                let material = surface(course, &mut words)?;
                course.add_object(&span, item, object, Mat4::IDENTITY, material)?;
            }
            _ => {
                let (mut positions, mut normals, mut materials) = (Vec::new(), Vec::new(), Vec::new());
                for _ in 0..3 {
                    positions.push(field(&mut words, "pos:")?.vector()?);
                    normals.push(field(&mut words, "nor:")?.vector()?);
                    materials.push(surface(course, &mut words)?);
                }
                let (mut keys, first) = (TriangleKeys::new(&positions), materials[0].clone());
                keys.normals = normals.into();
                if materials.iter().any(|material| *material != first) {
                    keys.vertex_materials = materials;
                }
                course.add_object(&span, item, triangles(keys), Mat4::IDENTITY, first)?;
            }
        }
    }
    if words.word().is_some() {
        course.warn(&words.span, msg!("course-uncounted", count = count));
    }
    Ok(())
}

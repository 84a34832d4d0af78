//! 42's miniRT: an element on each line, in the spelling of 2020 or the later one.

use std::ops::RangeInclusive;

use bevy::math::{Mat4, Quat, Vec3};

use super::words::{Words, lines};
use super::{ByteRange, Course, exact_sphere, material, number, plane, point_light, triangles};
use crate::base::{Result, msg};
use crate::geometry::solid::face_axes;
use crate::optics::FovAxis;
use crate::scene::{CylinderKeys, Object, Section, ShapeKeys, TriangleKeys};

/// `x,y,z`.
fn vector(words: &mut Words) -> Result<Vec3> {
    let word = words.word().ok_or_else(|| words.error(msg!("course-too-short")))?;
    let numbers: Option<Vec<f32>> = word.split(',').map(|part| number(part).ok()).collect();
    let numbers = numbers.and_then(|numbers| <[f32; 3]>::try_from(numbers).ok());
    numbers.map(Vec3::from).ok_or_else(|| words.error(msg!("course-expected-commas")))
}

/// The student's own program must refuse what is out of range. Here it is taken as it is, with a warning.
fn check_range(course: &mut Course, words: &Words, values: &[f32], range: RangeInclusive<f32>) {
    if let Some(value) = values.iter().find(|value| !range.contains(value)) {
        course.warn(&words.span, msg!("course-out-of-range", value = value, min = range.start(), max = range.end()));
    }
}

fn direction(course: &mut Course, words: &mut Words) -> Result<Vec3> {
    let direction = vector(words)?;
    check_range(course, words, direction.as_ref(), -1.0..=1.0);
    direction.try_normalize().ok_or_else(|| words.error(msg!("zero-direction")))
}

fn color(course: &mut Course, words: &mut Words) -> Result<Vec3> {
    let color = vector(words)?;
    check_range(course, words, color.as_ref(), 0.0..=255.0);
    Ok(color / 255.0)
}

/// A light's brightness.
fn ratio(course: &mut Course, words: &mut Words) -> Result<f32> {
    let ratio = words.number()?;
    check_range(course, words, &[ratio], 0.0..=1.0);
    Ok(ratio)
}

pub fn read(course: &mut Course) -> Result<()> {
    let model = &mut course.scene.lighting.model;
    (model.ambient, model.two_sided, course.scene.camera.fov_axis) = (Vec3::ZERO, true, FovAxis::Horizontal);
    for (element, mut words) in lines(course.text) {
        let span = words.span.clone();
        match element {
            "R" => course.set_size(&span, words.numbers()?)?,
            "A" => course.scene.lighting.model.ambient = ratio(course, &mut words)? * color(course, &mut words)?,
            "C" | "c" if course.spans.contains_key(&Section::Camera) => {
                course.warn(&span, msg!("course-first-camera"));
                continue;
            }
            "C" | "c" => camera(course, &span, &mut words)?,
            "L" | "l" => {
                let (light, ratio) = (point_light(vector(&mut words)?), ratio(course, &mut words)?);
                let tint = if words.has_more() { color(course, &mut words)? } else { Vec3::ONE };
                course.add_light(&span, None, ratio * tint, light)?;
            }
            _ => {
                let Some(object) = object(course, element, &mut words)? else {
                    course.ignore(&span, element);
                    continue;
                };
                let color = color(course, &mut words)?;
                let material = course.add_material(&span, material(color, color, Vec3::ZERO, 0.0));
                course.add_object(&span, element, object, Mat4::IDENTITY, material)?;
            }
        }
        words.end(course);
    }
    Ok(())
}

fn camera(course: &mut Course, span: &ByteRange, words: &mut Words) -> Result<()> {
    const WIDEST: f32 = 179.0;
    let (position, forward, mut fov) = (vector(words)?, direction(course, words)?, words.number()?);
    // The subject allows 180, which no flat picture can show.
    if (WIDEST.next_up()..=180.0).contains(&fov) {
        course.warn(&words.span, msg!("course-too-wide", limit = WIDEST));
        fov = WIDEST;
    }
    let up = if forward.cross(Vec3::Y).length() < 1e-4 { Vec3::Z * forward.y } else { Vec3::Y };
    course.look_along(span, position, forward, up, fov);
    Ok(())
}

/// None for an element of an author's own.
fn object(course: &mut Course, element: &str, words: &mut Words) -> Result<Option<Object>> {
    Ok(Some(match element {
        "sp" => exact_sphere(vector(words)?, words.number()? / 2.0),
        "pl" => plane(vector(words)?, direction(course, words)?),
        "tr" => triangles(TriangleKeys::new(&[vector(words)?, vector(words)?, vector(words)?])),
        "cy" => {
            let (center, along) = (vector(words)?, direction(course, words)?);
            let (axis, angle) = Quat::from_rotation_arc(Vec3::Y, along).to_axis_angle();
            let keys = CylinderKeys {
                radius: words.number()? / 2.0,
                height: words.number()?,
                exact: true,
                ..CylinderKeys::default()
            };
            Object {
                position: center,
                axis,
                angle: angle.to_degrees(),
                ..Object::with_shape_keys(ShapeKeys::Cylinder(keys))
            }
        }
        "sq" => {
            let (position, [right, up], half) =
                (vector(words)?, face_axes(direction(course, words)?), words.number()? / 2.0);
            let mut keys = TriangleKeys::new(&[-right - up, right - up, right + up, up - right].map(|it| it * half));
            keys.faces = [Vec3::new(0.0, 1.0, 2.0), Vec3::new(0.0, 2.0, 3.0)].into();
            Object { position, ..triangles(keys) }
        }
        _ => return Ok(None),
    }))
}

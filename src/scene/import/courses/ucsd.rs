//! UCSD CSE 167: a command on each line, with a current matrix and a current material.

use std::collections::HashMap;

use bevy::math::{Mat4, UVec2, Vec3};

use super::words::{Words, lines};
use super::{ByteRange, Course, directional_light, exact_sphere, material, point_light, rotation, triangles};
use crate::base::{Result, limits, msg};
use crate::optics::lighting::Light;
use crate::scene::{Material, TriangleKeys};

/// Triangles in a row with one matrix and one material, which become one object.
struct Run {
    span: ByteRange,
    has_normals: bool,
    matrix: Mat4,
    material: Material,
    corners: Vec<usize>,
}

struct State {
    matrix: Mat4,
    stack: Vec<Mat4>,
    material: Material,
    /// The last command that set some of the material.
    material_span: Option<ByteRange>,
    attenuation: Vec3,
    /// Positions and normals: first of `vertex`, then of `vertexnormal`.
    vertices: [Vec<[Vec3; 2]>; 2],
    run: Option<Run>,
}

pub fn read(course: &mut Course) -> Result<()> {
    course.scene.render.size = UVec2::new(640, 480);
    let (stack, material_span, vertices, run) = Default::default();
    let material = material(Vec3::splat(0.2), Vec3::ZERO, Vec3::ZERO, 1.0);
    let mut state =
        State { matrix: Mat4::IDENTITY, stack, material, material_span, attenuation: Vec3::X, vertices, run };
    for (command, mut words) in lines(course.text) {
        let span = words.span.clone();
        if state.obey(course, command, &span, &mut words)? {
            words.end(course);
        } else {
            course.ignore(&span, command);
        }
    }
    state.end_run(course)
}

impl State {
    /// False for an unknown command.
    fn obey(&mut self, course: &mut Course, command: &str, span: &ByteRange, words: &mut Words) -> Result<bool> {
        match command {
            "size" => course.set_size(span, words.numbers()?)?,
            "maxdepth" => {
                let depth = words.count()?;
                if depth > limits::BOUNCES as usize {
                    return Err(words.error(msg!("out-of-range", value = depth, min = 0, max = limits::BOUNCES)));
                }
                course.scene.render.bounces = depth as u32;
            }
            "output" | "maxverts" | "maxvertnorms" => while words.word().is_some() {},
            "camera" => course.look_at(span, words.vector()?, words.vector()?, words.vector()?, words.number()?),
            "translate" => self.matrix *= Mat4::from_translation(words.vector()?),
            "scale" => self.matrix *= Mat4::from_scale(words.vector()?),
            "rotate" => self.matrix *= rotation(words.numbers()?),
            "pushTransform" => self.stack.push(self.matrix),
            "popTransform" => match self.stack.pop() {
                Some(matrix) => self.matrix = matrix,
                None => course.warn(span, msg!("course-empty-stack")),
            },
            "attenuation" => self.attenuation = words.vector()?,
            "point" => {
                let light = Light {
                    attenuation: self.attenuation,
                    ..point_light(self.matrix.transform_point3(words.vector()?))
                };
                course.add_light(span, None, words.vector()?, light)?;
            }
            "directional" => {
                let light = directional_light(-self.matrix.transform_vector3(words.vector()?));
                course.add_light(span, None, words.vector()?, light)?;
            }
            "ambient" | "emission" | "diffuse" | "specular" | "shininess" => {
                self.end_run(course)?;
                let Material { optics, traced, .. } = &mut self.material;
                match command {
                    "ambient" => optics.ambient = words.vector()?,
                    "emission" => optics.emission = words.vector()?,
                    "diffuse" => optics.diffuse = words.vector()?,
                    "specular" => optics.specular = words.vector()?,
                    _ => optics.shininess = words.number()?,
                }
                (traced.reflection, self.material_span) = (optics.specular, Some(span.clone()));
            }
            "sphere" => {
                self.end_run(course)?;
                let object = exact_sphere(words.vector()?, words.number()?);
                let material = course.add_material(self.material_span.as_ref().unwrap_or(span), self.material.clone());
                course.add_object(span, command, object, self.matrix, material)?;
            }
            "vertex" => self.vertices[0].push([words.vector()?, Vec3::ZERO]),
            "vertexnormal" => self.vertices[1].push([words.vector()?, words.vector()?]),
            "tri" | "trinormal" => self.add_triangle(course, command == "trinormal", span, words)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_triangle(
        &mut self,
        course: &mut Course,
        has_normals: bool,
        span: &ByteRange,
        words: &mut Words,
    ) -> Result<()> {
        if self.run.as_ref().is_some_and(|run| (run.has_normals, run.matrix) != (has_normals, self.matrix)) {
            self.end_run(course)?;
        }
        let (matrix, count) = (self.matrix, self.vertices[usize::from(has_normals)].len());
        let start =
            || Run { span: span.clone(), has_normals, matrix, material: self.material.clone(), corners: Vec::new() };
        let run = self.run.get_or_insert_with(start);
        for _ in 0..3 {
            let index = words.count()?;
            if index >= count {
                return Err(words.error(msg!("index-out-of-range", index = index, count = count)));
            }
            run.corners.push(index);
        }
        Ok(())
    }

    fn end_run(&mut self, course: &mut Course) -> Result<()> {
        let Some(Run { span, has_normals, matrix, material, corners }) = self.run.take() else { return Ok(()) };
        let (mut numbers, mut used) = (HashMap::new(), Vec::new());
        let mut number = |index: usize| {
            *numbers.entry(index).or_insert_with(|| {
                used.push(self.vertices[usize::from(has_normals)][index]);
                (used.len() - 1) as f32
            })
        };
        let faces = corners.as_chunks().0.iter().map(|face: &[usize; 3]| Vec3::from(face.map(&mut number))).collect();
        if used.len() < 3 {
            course.warn(&span, msg!("course-left-out", reason = msg!("course-no-size")));
            return Ok(());
        }
        let mut keys = TriangleKeys::new(&used.iter().map(|vertex| vertex[0]).collect::<Vec<_>>());
        (keys.faces, keys.normals) = (faces, used.iter().filter(|_| has_normals).map(|vertex| vertex[1]).collect());
        let material = course.add_material(self.material_span.as_ref().unwrap_or(&span), material);
        course.add_object(&span, if has_normals { "trinormal" } else { "tri" }, triangles(keys), matrix, material)
    }
}

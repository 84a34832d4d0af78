//! Finds what each line of a student's shaders computes at one pixel.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::{DVec3, UVec2, Vec3};

use super::marks::{Mark, Quantities};
use super::raster::Triangle;
use super::rig::{Draw, Rig, Shot};
use super::vertices::{ShadedVertex, Shaders};
use crate::base::{Result, machine, msg};
use crate::glsl::run::Trace;
use crate::glsl::{Line, Stage};

/// The most values that are kept for one line. A line in a loop has one for each turn.
const MAX_VALUES_PER_LINE: usize = 4;
/// The most numbers of one value that are kept, which is a `mat4`'s.
const MAX_NUMBERS: usize = 16;
/// The most expressions that the vertex shader may evaluate for the whole scene. It is about three seconds' work.
const MAX_STEPS: usize = 200_000_000;
/// After this many vertices, a browser is given time to draw.
const VERTICES_PER_SLICE: usize = 256;

/// A value that a line has assigned or returned.
#[derive(Clone, Debug)]
pub struct LineValue {
    /// What it was assigned to. It is empty for a value that was returned.
    pub name: String,
    pub numbers: Vec<f64>,
    pub mark: Option<Mark>,
}

#[derive(Debug, Default)]
pub struct Inspection {
    /// The fragment shader's colour. It is `None` if the shaders draw nothing at the pixel.
    pub color: Option<Vec3>,
    /// The values of each stage, by their lines. The vertex shader's are at the triangle's nearest corner.
    pub values: [BTreeMap<Line, Vec<LineValue>>; 2],
}

/// The nearest triangle at the pixel, so far.
struct Covering<'a> {
    draw: &'a Draw,
    corners: [u32; 3],
    vertices: [ShadedVertex; 3],
    weights: DVec3,
    depth: f64,
}

/// The student's own `gl_Position` decides what is at the pixel, so a wrong matrix shows here as it does on the GPU.
pub async fn inspect(rig: &Rig, shot: &Shot, pixel: UVec2, cancelled: &AtomicBool) -> Result<Inspection> {
    let draws = rig.draws(shot);
    let mut nearest: Option<Covering> = None;
    let mut step_count = 0;
    for draw in draws.iter().filter(|draw| draw.uniforms.plain_color.is_none()) {
        let mut shaders = Shaders::new(rig, draw);
        let mut vertices = Vec::new();
        for index in 0..draw.mesh.positions.len() {
            let is_allowed = step_count + shaders.vertex.step_count < MAX_STEPS && !cancelled.load(Ordering::Relaxed);
            vertices.push(
                shaders
                    .shade_vertex(index, None)
                    .filter(|_| is_allowed)
                    .ok_or_else(|| msg!("review-too-many-vertices"))?,
            );
            if index % VERTICES_PER_SLICE == 0 {
                machine::give_way().await;
            }
        }
        step_count += shaders.vertex.step_count;
        for corners in &draw.mesh.indices {
            let shaded = corners.map(|corner| &vertices[corner as usize]);
            let Some(triangle) = Triangle::new(shaded, draw, shot.size) else { continue };
            if let Some(fragment) = triangle.fragment_at(pixel)
                && nearest.as_ref().is_none_or(|nearest| fragment.depth < nearest.depth)
                && triangle.shade(pixel, &mut shaders, rig, None).is_some()
            {
                nearest = Some(Covering {
                    draw,
                    corners: *corners,
                    vertices: shaded.map(Clone::clone),
                    weights: fragment.weights,
                    depth: fragment.depth,
                });
            }
        }
    }
    Ok(nearest.map(|covering| covering.inspect(rig, shot, pixel)).unwrap_or_default())
}

impl Covering<'_> {
    fn inspect(&self, rig: &Rig, shot: &Shot, pixel: UVec2) -> Inspection {
        let mut shaders = Shaders::new(rig, self.draw);
        let [mut of_vertex, mut of_fragment] = [(); 2].map(|()| Trace::with_assignments());
        let nearest_corner = self.weights.max_position();
        shaders.shade_vertex(self.corners[nearest_corner] as usize, Some(&mut of_vertex));
        let triangle = Triangle::new(self.vertices.each_ref(), self.draw, shot.size);
        let color = triangle.and_then(|triangle| triangle.shade(pixel, &mut shaders, rig, Some(&mut of_fragment)));

        let values = |stage: Stage, trace: &Trace, weights: DVec3| {
            let quantities = Quantities::at(rig, shot, self.draw, self.corners, weights);
            let source = rig.program.source.stage(stage);
            let mut lines: BTreeMap<Line, Vec<LineValue>> = BTreeMap::new();
            for assignment in trace.assignments.iter().flatten() {
                let values = lines.entry(source.line_of(assignment.target)).or_default();
                if values.len() < MAX_VALUES_PER_LINE {
                    let numbers: Vec<f64> =
                        trace.value(assignment).iter().take(MAX_NUMBERS).map(|cell| cell.number).collect();
                    let name = if assignment.is_return { "" } else { source.code(assignment.target) };
                    values.push(LineValue { name: name.to_owned(), mark: quantities.mark(&numbers), numbers });
                }
            }
            lines
        };
        Inspection {
            color,
            values: [
                values(Stage::Vertex, &of_vertex, DVec3::AXES[nearest_corner]),
                values(Stage::Fragment, &of_fragment, self.weights),
            ],
        }
    }
}

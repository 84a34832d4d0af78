//! Finds where a free-flying camera was, from the silhouette of the objects against the background.
//!
//! The search goes from coarse to fine. It scores a grid of directions around the scene, then finer grids around the
//! best directions, and then improves the best cameras by least squares on more and more samples.

use std::f32::consts::TAU;

use bevy::math::{Quat, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::grid::{FULL_LEVEL, levels_at};
use super::solver::LeastSquares;
use super::target::Target;
use crate::optics::{Camera, lighting::saturate};
use crate::scene::Scene;

/// A pixel within this many levels of the background's colour is background. That allows for JPEG's noise.
const BACKGROUND_LEVELS: f32 = 6.0;
/// The value of an object's pixel in a silhouette before its shading is added, in levels. It is large, so that the
/// shape counts for more than the shading, which may be at fault.
const OBJECT_VALUE: f32 = 200.0;
/// How far inside the picture its corners are sampled, in pixels. A border may have bled into the outermost ones.
const CORNER_INSET: u32 = 2;
/// Corners within this many levels of each other have the same colour. A background is flat, so this is small.
const SAME_CORNER_LEVELS: f32 = 2.0;
/// If this many of the four corners have the same colour, that is the background. An object may cover one.
const MIN_BACKGROUND_CORNERS: usize = 3;
/// If the objects cover this share of the picture or more, there is too little background for a useful silhouette.
const MAX_SILHOUETTE_COVERAGE: f32 = 0.9;

/// The number of samples with which the share of the picture that the objects cover is estimated.
const COVERAGE_SAMPLES: usize = 2_000;
/// The number of samples that should fall on objects when grids are scored. It is enough to show their shape.
const GRID_SAMPLES_ON_OBJECTS: f32 = 300.0;
/// The fewest samples with which grids are scored, so that the background is covered too.
const MIN_GRID_SAMPLES: f32 = 1_000.0;
/// The most samples with which grids are scored, which limits the time when the objects are tiny.
const MAX_GRID_SAMPLES: f32 = 5_000.0;

/// The number of directions in the first grid around the scene. They are 15° apart, which the finer grids can bridge.
const AZIMUTH_COUNT: usize = 24;
/// The number of elevations in the first grid. They reach from below the scene's own camera to well above it.
const ELEVATION_COUNT: usize = 8;
/// The spacing of those elevations, in radians. It is about the same as that of the directions.
const ELEVATION_STEP: f32 = 0.25;
/// How far the lowest elevation is below the scene's own camera, in radians. People fly above a scene more than below.
const LOWEST_ELEVATION: f32 = 0.75;
/// The number of cameras that are kept from the first grid. It is large, because a symmetric scene has many good ones.
const KEPT_FROM_FIRST_GRID: usize = 16;
/// The spacing of the second grid, in radians. It is a third of the first grid's, so that it fills the gaps.
const SECOND_GRID_STEP: f32 = 0.085;
/// The number of cameras that are kept from the second grid, where the scores are more reliable.
const KEPT_FROM_SECOND_GRID: usize = 6;
/// The spacing of the third grid, in radians. It is about a third of the second grid's.
const THIRD_GRID_STEP: f32 = 0.03;
/// The number of cameras that are kept from the third grid. It is small, because least squares is slow.
const KEPT_FROM_THIRD_GRID: usize = 4;

/// How many times a camera of a grid is turned and moved to frame the objects. The second time corrects the first.
const FRAMING_ROUNDS: usize = 2;
/// The limit on the logarithm of the ratio of two coverages, so that a camera that sees nothing does not jump far.
const MAX_LOG_COVERAGE_RATIO: f32 = 1.5;

/// The most rounds of least squares in each pass, which limits its time.
const SOLVER_ROUNDS: usize = 16;
/// The number of samples in the first pass of least squares. It is small, because that pass has several cameras.
const FIRST_PASS_SAMPLES: usize = 8_000;
/// The solver's first step in that pass, in radians. It is about the spacing of the last grid.
const FIRST_PASS_STEP: f32 = 0.04;
/// The number of cameras that are kept from the first pass, so that a close second gets another chance.
const KEPT_FROM_FIRST_PASS: usize = 2;
/// The number of samples in the second pass, which chooses the one camera.
const SECOND_PASS_SAMPLES: usize = 20_000;
/// The solver's first step in that pass, in radians. It covers the error that the first pass leaves.
const SECOND_PASS_STEP: f32 = 0.015;
/// The number of samples in the last pass. It is large, so that enough of them lie on the edges.
const LAST_PASS_SAMPLES: usize = 60_000;
/// The solver's first step in that pass, in radians. It moves the picture by a few pixels.
const LAST_PASS_STEP: f32 = 0.004;
/// The weight of the shading in the later passes, out of 1. Wrong lighting would pull the camera from its exact place.
const REDUCED_SHADING_WEIGHT: f32 = 0.5;

/// How a camera differs from the scene's own. Angles are in radians.
#[derive(Clone, Copy, Default)]
struct CameraOffset {
    /// How far it has orbited to the right, around the point that the scene's camera looks at.
    azimuth: f32,
    /// How far it has orbited upward.
    elevation: f32,
    /// The natural logarithm of the factor by which its distance from that point has grown.
    log_distance: f32,
    /// How far it has then turned to the right, where it stands.
    yaw: f32,
    /// How far it has then turned upward.
    pitch: f32,
}

impl CameraOffset {
    /// The offset as the solver takes it.
    fn to_numbers(self) -> Vec<f32> {
        vec![self.azimuth, self.elevation, self.log_distance, self.yaw, self.pitch]
    }

    fn from_numbers(numbers: &[f32]) -> Option<Self> {
        let &[azimuth, elevation, log_distance, yaw, pitch] = numbers else { return None };
        Some(Self { azimuth, elevation, log_distance, yaw, pitch })
    }

    fn applied_to(self, mut camera: Camera) -> Camera {
        camera.orbit(Vec2::new(self.azimuth, self.elevation));
        camera.position = camera.look_at + (camera.position - camera.look_at) * self.log_distance.exp();

        let yaw = Quat::from_axis_angle(camera.up.normalize(), -self.yaw);
        let pitch = Quat::from_axis_angle(camera.axes().x_axis, self.pitch);
        camera.look_at = camera.position + yaw * pitch * (camera.look_at - camera.position);
        camera
    }

    /// The 3×3 grid of directions around this one, `step` radians apart.
    fn neighbours(self, step: f32) -> Vec<Self> {
        let mut neighbours = Vec::new();
        for up in [-step, 0.0, step] {
            for right in [-step, 0.0, step] {
                neighbours.push(Self { azimuth: self.azimuth + right, elevation: self.elevation + up, ..self });
            }
        }
        neighbours
    }
}

/// A camera, and how badly its silhouette fits the picture's.
struct ScoredOffset {
    offset: CameraOffset,
    cost: f32,
}

/// The camera from which the scene looks most like the picture.
pub fn find(target: &Target) -> Camera {
    let estimated_coverage = Silhouette::new(target, COVERAGE_SAMPLES, 1.0).seen_coverage().share;
    let grid_samples = (GRID_SAMPLES_ON_OBJECTS / estimated_coverage).clamp(MIN_GRID_SAMPLES, MAX_GRID_SAMPLES);
    let coarse = Silhouette::new(target, grid_samples as usize, 1.0);

    let mut offsets = coarse.best_in_grid(first_grid(), KEPT_FROM_FIRST_GRID);
    for (step, kept) in [(SECOND_GRID_STEP, KEPT_FROM_SECOND_GRID), (THIRD_GRID_STEP, KEPT_FROM_THIRD_GRID)] {
        let grid = offsets.iter().flat_map(|offset| offset.neighbours(step)).collect();
        offsets = coarse.best_in_grid(grid, kept);
    }
    // The camera may not have moved at all.
    offsets.push(CameraOffset::default());

    let first_pass = Silhouette::new(target, FIRST_PASS_SAMPLES, 1.0);
    offsets = first_pass.best_after_solving(offsets, FIRST_PASS_STEP, KEPT_FROM_FIRST_PASS);

    let second_pass = Silhouette::new(target, SECOND_PASS_SAMPLES, REDUCED_SHADING_WEIGHT);
    offsets = second_pass.best_after_solving(offsets, SECOND_PASS_STEP, 1);

    let last_shading_weight = if coarse.seen_coverage().shows_background() { 0.0 } else { REDUCED_SHADING_WEIGHT };
    let last_pass = Silhouette::new(target, LAST_PASS_SAMPLES, last_shading_weight);
    offsets = last_pass.best_after_solving(offsets, LAST_PASS_STEP, 1);

    let own_camera = target.resolved.scene.camera;
    offsets.first().map_or(own_camera, |offset| offset.applied_to(own_camera))
}

/// Directions from all around the scene.
fn first_grid() -> Vec<CameraOffset> {
    let mut grid = Vec::new();
    for row in 0..ELEVATION_COUNT {
        let elevation = row as f32 * ELEVATION_STEP - LOWEST_ELEVATION;
        for column in 0..AZIMUTH_COUNT {
            let azimuth = column as f32 * TAU / AZIMUTH_COUNT as f32;
            grid.push(CameraOffset { azimuth, elevation, ..CameraOffset::default() });
        }
    }
    grid
}

fn lowest_costs(mut scored: Vec<ScoredOffset>, count: usize) -> Vec<CameraOffset> {
    scored.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    scored.iter().take(count).map(|scored| scored.offset).collect()
}

/// The scene's background, in levels.
fn scene_background(target: &Target) -> Vec3 {
    saturate(target.resolved.scene.render.background) * FULL_LEVEL
}

/// The picture's background, in levels. It is read from the corners, because a fault such as gamma changes it too.
fn picture_background(target: &Target) -> Vec3 {
    let between_corners = target.size() - 1 - 2 * CORNER_INSET;
    let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
    let colors = corners.map(|corner| levels_at(&target.seen, corner * between_corners + CORNER_INSET));
    let is_shared = |color: &Vec3| {
        let alike = colors.iter().filter(|corner| corner.abs_diff_eq(*color, SAME_CORNER_LEVELS));
        alike.count() >= MIN_BACKGROUND_CORNERS
    };
    colors.into_iter().find(is_shared).unwrap_or(scene_background(target))
}

/// A colour's value in a silhouette: 0 for the background, and otherwise a large number plus some of its brightness.
fn silhouette_value(color: Vec3, background: Vec3, shading_weight: f32) -> Vec3 {
    if color.abs_diff_eq(background, BACKGROUND_LEVELS) {
        Vec3::ZERO
    } else {
        Vec3::splat(OBJECT_VALUE) + color.element_sum() / 3.0 * shading_weight
    }
}

/// Where the objects are in a silhouette.
struct Coverage {
    /// The mean position of their pixels.
    centroid: Vec2,
    /// The share of the picture that they cover.
    share: f32,
}

impl Coverage {
    fn new(pixels: &[UVec2], values: &[Vec3]) -> Self {
        let mut sum = Vec2::ZERO;
        let mut count: usize = 0;
        for (pixel, value) in pixels.iter().zip(values) {
            if *value != Vec3::ZERO {
                sum += pixel.as_vec2();
                count += 1;
            }
        }
        let count = count.max(1) as f32;
        Self { centroid: sum / count, share: count / pixels.len() as f32 }
    }

    fn shows_background(&self) -> bool {
        self.share < MAX_SILHOUETTE_COVERAGE
    }
}

/// The picture's silhouette at a sample of its pixels, against which cameras are scored.
struct Silhouette<'a> {
    target: &'a Target<'a>,
    pixels: Vec<UVec2>,
    /// The picture's [`silhouette_value`] at each pixel.
    seen: Vec<Vec3>,
    /// How much the brightness of the objects counts, from 0 to 1.
    shading_weight: f32,
}

impl<'a> Silhouette<'a> {
    fn new(target: &'a Target<'a>, sample_count: usize, shading_weight: f32) -> Self {
        let background = picture_background(target);
        let pixels = target.spread_pixels(sample_count);
        let colors = pixels.iter().map(|pixel| levels_at(&target.seen, *pixel));
        let seen = colors.map(|color| silhouette_value(color, background, shading_weight)).collect();
        Self { target, pixels, seen, shading_weight }
    }

    fn seen_coverage(&self) -> Coverage {
        Coverage::new(&self.pixels, &self.seen)
    }

    /// The silhouette that a camera sees. Returns None if it is not a valid camera.
    fn draw(&self, offset: CameraOffset) -> Option<Vec<Vec3>> {
        let mut scene = Scene::clone(&self.target.resolved.scene);
        scene.camera = offset.applied_to(scene.camera);
        scene.validate().ok()?;

        let resolved = self.target.resolve(scene);
        let tracer = self.target.tracer(&resolved);
        let colors = tracer.shade_cached_hits(&tracer.cache_hits(&self.pixels))?;
        let background = scene_background(self.target);
        Some(colors.into_iter().map(|color| silhouette_value(color, background, self.shading_weight)).collect())
    }

    /// Frames the objects from each direction of a grid, and returns the `count` cameras that fit best.
    fn best_in_grid(&self, grid: Vec<CameraOffset>, count: usize) -> Vec<CameraOffset> {
        let wanted = self.seen_coverage();
        let framed = grid.into_par_iter().filter_map(|offset| self.frame_objects(offset, &wanted));
        lowest_costs(framed.filter_map(|offset| self.score(offset)).collect(), count)
    }

    /// Improves each camera by least squares, and returns the `count` that then fit best.
    fn best_after_solving(&self, offsets: Vec<CameraOffset>, step: f32, count: usize) -> Vec<CameraOffset> {
        let solved = offsets.into_par_iter().filter_map(|offset| self.solve(offset, step, SOLVER_ROUNDS));
        lowest_costs(solved.collect(), count)
    }

    /// Turns a camera and changes its distance, until the objects have the place and the size that are wanted.
    fn frame_objects(&self, mut offset: CameraOffset, wanted: &Coverage) -> Option<CameraOffset> {
        if !wanted.shows_background() {
            return Some(offset);
        }
        let radians_per_pixel = self.target.resolved.scene.camera.fov.to_radians() / self.target.size().y as f32;
        for _ in 0..FRAMING_ROUNDS {
            let drawn = Coverage::new(&self.pixels, &self.draw(offset)?);
            let turn = (drawn.centroid - wanted.centroid) * radians_per_pixel;
            offset.yaw += turn.x;
            offset.pitch -= turn.y;

            // The area that an object covers falls with the square of its distance.
            let log_ratio = (drawn.share / wanted.share).ln();
            offset.log_distance += log_ratio.clamp(-MAX_LOG_COVERAGE_RATIO, MAX_LOG_COVERAGE_RATIO) / 2.0;
        }
        Some(offset)
    }

    /// Scores a camera without moving it.
    fn score(&self, offset: CameraOffset) -> Option<ScoredOffset> {
        self.solve(offset, 0.0, 0)
    }

    fn solve(&self, start: CameraOffset, step: f32, rounds: usize) -> Option<ScoredOffset> {
        let weights = vec![1.0; self.pixels.len()];
        let predict = |numbers: &[f32]| self.draw(CameraOffset::from_numbers(numbers)?);
        let problem = LeastSquares { wanted: &self.seen, weights: &weights, predict: &predict };
        let solution = problem.minimize(start.to_numbers(), step, rounds)?;
        Some(ScoredOffset { offset: CameraOffset::from_numbers(&solution.numbers)?, cost: solution.cost })
    }
}

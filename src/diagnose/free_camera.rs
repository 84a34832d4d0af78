//! Finds where a camera that flies was, from a picture's outlines.

use std::f32::consts::TAU;

use bevy::math::{Quat, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::{Target, grid::levels, solver::LeastSquares};
use crate::optics::{Camera, lighting::saturate};
use crate::scene::Scene;

/// Turns about what the scene's camera looks at, the logarithm of the distance, and the turns of the head.
type CameraOffset = [f32; 5];

fn camera_at(home: &Camera, &[around, above, away, right, up]: &CameraOffset) -> Camera {
    let mut camera = *home;
    camera.orbit(Vec2::new(around, above));
    camera.position = camera.look_at + (camera.position - camera.look_at) * away.exp();
    let head = Quat::from_axis_angle(camera.up.normalize(), -right) * Quat::from_axis_angle(camera.axes().x_axis, up);
    camera.look_at = camera.position + head * (camera.look_at - camera.position);
    camera
}

struct Silhouette {
    pixels: Vec<UVec2>,
    wanted: Vec<Vec3>,
}

/// Where the background is one colour, being off it counts for more than any shading, which may be at fault.
fn marked(levels: Vec3, background: Vec3, shading: f32) -> Vec3 {
    if levels.abs_diff_eq(background, 6.0) {
        Vec3::ZERO
    } else {
        Vec3::splat(200.0) + levels.element_sum() / 3.0 * shading
    }
}

/// The middle of what is not background, and its share of the picture.
fn middle_and_share(pixels: &[UVec2], marks: &[Vec3]) -> (Vec2, f32) {
    let covered =
        || pixels.iter().zip(marks).filter(|(_, mark)| **mark != Vec3::ZERO).map(|(pixel, _)| pixel.as_vec2());
    let count = covered().count().max(1) as f32;
    (covered().sum::<Vec2>() / count, count / pixels.len() as f32)
}

pub fn find(target: &Target) -> Camera {
    let (home, size) = (target.resolved.scene.camera, target.size());
    let background = saturate(target.resolved.scene.render.background) * 255.0;
    // A fault such as gamma changes the background too.
    let seen = |pixel: UVec2| levels(&target.seen, pixel);
    let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| seen(corner * (size - 5) + 2));
    let is_shared = |color: &Vec3| corners.iter().filter(|other| other.abs_diff_eq(*color, 2.0)).count() > 2;
    let theirs = corners.into_iter().find(is_shared).unwrap_or(background);
    let sample = |count: usize, shading: f32| {
        let pixels = target.spread_pixels(count);
        let wanted = pixels.iter().map(|pixel| marked(seen(*pixel), theirs, shading)).collect();
        Silhouette { pixels, wanted }
    };
    let draw = |pose: &CameraOffset, sample: &Silhouette, shading: f32| -> Option<Vec<Vec3>> {
        let scene = Scene { camera: camera_at(&home, pose), ..Scene::clone(&target.resolved.scene) };
        let resolved = scene.validate().is_ok().then(|| target.resolve(scene))?;
        let tracer = target.tracer(&resolved);
        Some(
            tracer
                .levels(&tracer.cache_hits(&sample.pixels))?
                .into_iter()
                .map(|levels| marked(levels, background, shading))
                .collect(),
        )
    };
    let refine = |pose: CameraOffset, sample: &Silhouette, shading: f32, step: f32| -> Option<(f32, CameraOffset)> {
        let (weights, predict) =
            (vec![1.0; sample.pixels.len()], |numbers: &[f32]| draw(numbers.try_into().ok()?, sample, shading));
        let problem = LeastSquares { wanted: &sample.wanted, weights: &weights, predict: &predict };
        let (numbers, predicted) = problem.minimize(pose.into(), step, if step > 0.0 { 16 } else { 0 })?;
        Some((problem.cost(&predicted), numbers.try_into().ok()?))
    };
    let best = |poses: Vec<Option<(f32, CameraOffset)>>, count: usize| {
        let mut poses: Vec<(f32, CameraOffset)> = poses.into_iter().flatten().collect();
        poses.sort_by(|a, b| a.0.total_cmp(&b.0));
        poses.into_iter().take(count).map(|(_, pose)| pose).collect::<Vec<CameraOffset>>()
    };

    // Enough to put some hundreds on what there is to see.
    let first = sample(2_000, 1.0);
    let rough =
        sample((300.0 / middle_and_share(&first.pixels, &first.wanted).1).clamp(1_000.0, 5_000.0) as usize, 1.0);
    let (middle, share) = middle_and_share(&rough.pixels, &rough.wanted);
    let radians_a_pixel = home.fov.to_radians() / size.y as f32;
    let centred = |mut pose: CameraOffset| {
        for _ in 0..if share < 0.9 { 2 } else { 0 } {
            let (its_middle, its_share) = middle_and_share(&rough.pixels, &draw(&pose, &rough, 1.0)?);
            let turn = (its_middle - middle) * radians_a_pixel;
            [pose[2], pose[3], pose[4]] =
                [pose[2] + (its_share / share).ln().clamp(-1.5, 1.5) / 2.0, pose[3] + turn.x, pose[4] - turn.y];
        }
        refine(pose, &rough, 1.0, 0.0)
    };
    let start = |index: usize| [(index % 24) as f32 * TAU / 24.0, (index / 24) as f32 * 0.25 - 0.75, 0.0, 0.0, 0.0];
    let mut poses = best((0..24 * 8).into_par_iter().map(start).map(centred).collect(), 16);
    for (by, kept) in [(0.085, 6), (0.03, 4)] {
        let near = |pose: &CameraOffset| {
            std::array::from_fn::<CameraOffset, 9, _>(|it| {
                [
                    pose[0] + by * ((it % 3) as f32 - 1.0),
                    pose[1] + by * ((it / 3) as f32 - 1.0),
                    pose[2],
                    pose[3],
                    pose[4],
                ]
            })
        };
        poses = best(poses.par_iter().flat_map_iter(near).map(centred).collect(), kept);
    }
    poses.push([0.0; 5]);
    for (count, shading, step, kept) in
        [(8_000, 1.0, 0.04, 2), (20_000, 0.5, 0.015, 1), (60_000, if share < 0.9 { 0.0 } else { 0.5 }, 0.004, 1)]
    {
        let sample = sample(count, shading);
        poses = best(poses.into_par_iter().map(|pose| refine(pose, &sample, shading, step)).collect(), kept);
    }
    poses.first().map_or(home, |pose| camera_at(&home, pose))
}

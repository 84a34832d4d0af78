//! Least squares for a few numbers that a picture depends on, edges and all.
//!
//! An edge has no slope, so slopes are taken over a step that starts wide and narrows as the answer nears.

use bevy::math::Vec3;

/// Solves a small system by elimination. Each row ends in its right-hand side.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f32> {
    for pivot in 0..rows.len() {
        let row: Vec<f64> = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
        for other in &mut rows {
            let factor = other[pivot];
            other.iter_mut().zip(&row).for_each(|(entry, pivot_entry)| *entry -= factor * pivot_entry);
        }
        rows[pivot] = row;
    }
    rows.iter().map(|row| row[rows.len()] as f32).map(|it| if it.is_finite() { it } else { 0.0 }).collect()
}

pub struct LeastSquares<'a> {
    pub wanted: &'a [Vec3],
    pub weights: &'a [f32],
    /// None for numbers that make no scene.
    pub predict: &'a dyn Fn(&[f32]) -> Option<Vec<Vec3>>,
}

impl LeastSquares<'_> {
    /// Beyond this many levels a difference counts in proportion, and not by its square.
    const KNEE: f32 = 10.0;

    pub fn cost(&self, predicted: &[Vec3]) -> f32 {
        let costs = self.wanted.iter().zip(predicted).zip(self.weights);
        costs
            .map(|((wanted, predicted), weight)| weight * (wanted.distance(*predicted).hypot(Self::KNEE) - Self::KNEE))
            .sum()
    }

    /// `step` is a large change of any one number. Returns the numbers, and what they predict.
    pub fn minimize(&self, mut numbers: Vec<f32>, mut step: f32, rounds: usize) -> Option<(Vec<f32>, Vec<Vec3>)> {
        let mut predicted = (self.predict)(&numbers)?;
        let mut cost = self.cost(&predicted);
        let (first_cost, finest) = (cost, step / 200.0);
        for round in 0..rounds {
            let change = self.descent(&numbers, &predicted, step);
            let mut best: Option<(Vec<f32>, Vec<Vec3>, f32)> = None;
            for factor in [1.0, 2.5, 6.0, 0.35] {
                if factor > 2.0 && best.as_ref().is_none_or(|(.., last)| *last * 3.0 < factor)
                    || (factor < 1.0 && best.is_some())
                {
                    continue;
                }
                let moved: Vec<f32> =
                    numbers.iter().zip(&change).map(|(number, change)| number + change * factor).collect();
                let Some(drawn) = (self.predict)(&moved) else { continue };
                let its_cost = self.cost(&drawn);
                if its_cost < cost {
                    (cost, best) = (its_cost, Some((moved, drawn, factor)));
                }
            }
            let moved = best.map_or(0.0, |(moved, drawn, factor)| {
                (numbers, predicted) = (moved, drawn);
                change.iter().fold(0.0, |most: f32, it| most.max(it.abs())) * factor
            });
            step = moved.clamp(step / 3.0, step);
            // Most keys have nothing to do with the fault, and show it at once.
            if step < finest || (round >= 1 && cost > 0.97 * first_cost) {
                break;
            }
        }
        Some((numbers, predicted))
    }

    /// Gauss and Newton's.
    fn descent(&self, numbers: &[f32], predicted: &[Vec3], step: f32) -> Vec<f32> {
        let slope = |index: usize| -> Vec<Vec3> {
            let [below, above] = [-step, step].map(|by| {
                let mut moved = numbers.to_vec();
                moved[index] += by;
                (self.predict)(&moved)
            });
            let width = step * (f32::from(below.is_some()) + f32::from(above.is_some())).max(1.0);
            above
                .as_deref()
                .unwrap_or(predicted)
                .iter()
                .zip(below.as_deref().unwrap_or(predicted))
                .map(|(a, b)| (*a - *b) / width)
                .collect()
        };
        let slopes: Vec<Vec<Vec3>> = (0..numbers.len()).map(slope).collect();
        let errors: Vec<Vec3> =
            self.wanted.iter().zip(predicted).map(|(wanted, predicted)| *wanted - *predicted).collect();
        let trust: Vec<f32> = errors
            .iter()
            .zip(self.weights)
            .map(|(error, weight)| weight / error.length().hypot(3.0 * Self::KNEE))
            .collect();
        let dot = |one: &[Vec3], other: &[Vec3]| {
            (0..one.len()).map(|it| f64::from(trust[it] * one[it].dot(other[it]))).sum::<f64>()
        };
        let mut rows: Vec<Vec<f64>> =
            slopes.iter().map(|one| slopes.iter().chain([&errors]).map(|other| dot(one, other)).collect()).collect();
        // A number that changes nothing stays as it is.
        let largest = (0..rows.len()).map(|it| rows[it][it]).fold(1e-12, f64::max);
        rows.iter_mut().enumerate().for_each(|(index, row)| row[index] += 1e-4 * largest);
        solve(rows)
    }
}

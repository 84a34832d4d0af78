//! The sphere chart: its two tables, and the spheres that they stand for.

use bevy::math::Vec3;

use crate::geometry::shapes::Shape;
use crate::optics::{lighting, microfacet::roughness_like};

/// A grid of spheres: a row for each shininess, and a column for each pair of diffuse and specular.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub shininess: Vec<f32>,
    pub diffuse: Vec<Vec3>,
    pub specular: Vec<f32>,
}

impl Default for Chart {
    fn default() -> Self {
        Self { shininess: vec![10.0], diffuse: vec![Vec3::ONE], specular: vec![0.5] }
    }
}

impl Chart {
    pub const SPHERE: Shape = Shape::Sphere { radius: 1.0, slices: 100, stacks: 100 };

    pub fn triangle_count(&self) -> u64 {
        (self.shininess.len() * self.diffuse.len()) as u64 * Self::SPHERE.triangle_count()
    }

    /// The distance between centres: 120, or less where that keeps the grid inside 720×600.
    pub fn spacing(&self) -> f32 {
        (720.0 / self.diffuse.len() as f32).min(600.0 / self.shininess.len() as f32).min(120.0)
    }

    pub fn radius(&self) -> f32 {
        self.spacing() * 50.0 / 120.0
    }

    pub fn center(&self, row: usize, column: usize) -> Vec3 {
        let from_middle = |index: usize, count: usize| index as f32 - (count as f32 - 1.0) / 2.0;
        Vec3::new(from_middle(column, self.diffuse.len()), -from_middle(row, self.shininess.len()), 0.0)
            * self.spacing()
    }

    pub fn material(&self, row: usize, column: usize) -> lighting::Material {
        lighting::Material {
            ambient: Vec3::ONE,
            diffuse: self.diffuse[column],
            specular: Vec3::splat(self.specular[column]),
            emission: Vec3::ZERO,
            shininess: self.shininess[row],
            roughness: roughness_like(self.shininess[row]),
        }
    }
}

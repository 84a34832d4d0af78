//! The table `[chart]`, and the grid of spheres that it stands for.

use bevy::math::{Vec2, Vec3};

use crate::geometry::shapes::Shape;
use crate::optics::lighting::{self, microfacet::roughness_like};

/// The distance between the centres of neighbouring spheres, if the grid fits into [`MAX_GRID_SIZE`] with it.
const FULL_SPACING: f32 = 120.0;
/// The radius of a sphere at [`FULL_SPACING`]. At a smaller spacing, it shrinks in proportion.
const FULL_RADIUS: f32 = 50.0;
/// The largest width and height of the grid.
const MAX_GRID_SIZE: Vec2 = Vec2::new(720.0, 600.0);

/// A grid of spheres: a row for each shininess, and a column for each pair of diffuse and specular.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub shininess: Vec<f32>,
    pub diffuse: Vec<Vec3>,
    /// A valid scene has as many of these as of `diffuse`.
    pub specular: Vec<f32>,
}

impl Default for Chart {
    fn default() -> Self {
        Self { shininess: vec![10.0], diffuse: vec![Vec3::ONE], specular: vec![0.5] }
    }
}

impl Chart {
    /// The mesh that all the spheres share.
    pub const SPHERE: Shape = Shape::Sphere { radius: 1.0, slices: 100, stacks: 100 };

    pub fn triangle_count(&self) -> u64 {
        (self.shininess.len() * self.diffuse.len()) as u64 * Self::SPHERE.triangle_count()
    }

    /// The distance between the centres of neighbouring spheres.
    pub fn spacing(&self) -> f32 {
        let column_width = MAX_GRID_SIZE.x / self.diffuse.len() as f32;
        let row_height = MAX_GRID_SIZE.y / self.shininess.len() as f32;
        column_width.min(row_height).min(FULL_SPACING)
    }

    pub fn radius(&self) -> f32 {
        self.spacing() * FULL_RADIUS / FULL_SPACING
    }

    /// The centre of one sphere. The grid is centred on the origin, and row 0 is at the top.
    pub fn center(&self, row: usize, column: usize) -> Vec3 {
        let from_middle = |index: usize, count: usize| index as f32 - (count as f32 - 1.0) / 2.0;
        let x = from_middle(column, self.diffuse.len());
        let y = -from_middle(row, self.shininess.len());
        Vec3::new(x, y, 0.0) * self.spacing()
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

//! The matrices of one object under one camera, and what they make of each space.

use bevy::math::{DMat4, DVec3};

use super::binding::{Role, Space};

/// The matrices follow OpenGL: the camera looks along −z, and depths in clip space go from −w to w.
#[derive(Clone, Copy, Debug)]
pub struct Frames {
    pub model: DMat4,
    pub view: DMat4,
    pub projection: DMat4,
}

impl Frames {
    /// The matrix that leads from one space to another.
    pub fn transform(&self, from: Space, to: Space) -> DMat4 {
        if from > to {
            return self.transform(to, from).inverse();
        }
        let steps = &[self.model, self.view, self.projection][from as usize..to as usize];
        steps.iter().fold(DMat4::IDENTITY, |product, step| *step * product)
    }

    /// The matrix of a role. It is the identity for a role that these matrices do not decide.
    pub fn matrix(&self, role: Role) -> DMat4 {
        match role {
            Role::Transform(from, to) => self.transform(from, to),
            Role::NormalMatrix(from, to) => self.transform(to, from).transpose(),
            _ => DMat4::IDENTITY,
        }
    }

    pub fn camera_position(&self) -> DVec3 {
        self.view.inverse().w_axis.truncate()
    }

    /// Keeps only the matrices between two spaces. The others become the identity.
    pub fn limited_to(self, (from, to): (Space, Space)) -> Self {
        let keep = |matrix: DMat4, start: Space| if (from..to).contains(&start) { matrix } else { DMat4::IDENTITY };
        Self {
            model: keep(self.model, Space::Object),
            view: keep(self.view, Space::World),
            projection: keep(self.projection, Space::Eye),
        }
    }
}

/// The cells of a matrix with this many columns and rows, which is the upper left part of `matrix`.
pub fn matrix_cells(matrix: DMat4, columns: usize, rows: usize, is_for_row_vectors: bool) -> [f64; 16] {
    let matrix = if is_for_row_vectors { matrix.transpose() } else { matrix };
    let mut cells = [0.0; 16];
    for (index, cell) in cells[..columns * rows].iter_mut().enumerate() {
        *cell = matrix.col(index / rows)[index % rows];
    }
    cells
}

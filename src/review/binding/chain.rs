//! Finds the matrices through which a vertex goes on its way to `gl_Position`.

use bevy::math::DMat4;

use crate::glsl::run::{Cell, Origin, Trace};
use crate::glsl::{Input, Operation, Site, padded_to_mat4};

/// A longer chain is cut off here. It also limits how deep products of matrices are followed.
const MAX_LENGTH: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Chain {
    /// The indices of the inputs that are its matrices, in the order in which they are applied.
    pub matrices: Vec<usize>,
    /// The values of all its factors in the same order, with those that the shader builds itself.
    pub values: Vec<DMat4>,
    /// Whether the vertex is a row vector, on the left of its matrices.
    pub has_row_vectors: bool,
    /// The last product with the vertex.
    pub site: Option<Site>,
}

/// For each step of a trace, whether its result depends on an input that is wanted.
pub fn dependence(trace: &Trace, is_wanted: impl Fn(usize) -> bool) -> impl Fn(&Cell) -> bool {
    let depends = move |cell: &Cell, steps: &[bool]| match cell.origin {
        Origin::Input { index, .. } => is_wanted(index as usize),
        Origin::Step { index, .. } => steps[index as usize],
        _ => false,
    };
    let mut steps = Vec::with_capacity(trace.steps.len());
    for step in &trace.steps {
        steps.push(trace.operands(step).iter().any(|cell| depends(cell, &steps)));
    }
    move |cell| depends(cell, &steps)
}

impl Chain {
    /// Follows `gl_Position` back through the cells that `is_from_vertex`.
    pub fn of(trace: &Trace, position: Cell, inputs: &[Input], is_from_vertex: impl Fn(&Cell) -> bool) -> Self {
        let mut chain = Self::default();
        let mut cell = position;
        while let Some(step) = trace.step_of(cell) {
            let Some(next) = trace.operands(step).iter().find(|cell| is_from_vertex(cell)) else { break };
            cell = *next;
            if let Operation::Product { rows, columns, .. } = step.operation
                && rows.min(columns) == 1
            {
                let is_row = rows == 1;
                let mut factors = Vec::new();
                add_factors(trace, trace.operand(step, usize::from(is_row)), &mut factors, 0);
                if !is_row {
                    factors.reverse();
                }
                let input_of = |cells: &&[Cell]| match cells[0].origin {
                    Origin::Input { index, .. } if inputs[index as usize].ty.is_matrix() => Some(index as usize),
                    _ => None,
                };
                chain.matrices.splice(0..0, factors.iter().filter_map(input_of));
                chain.values.splice(0..0, factors.iter().map(|cells| value_of(cells, is_row)));
                chain.has_row_vectors = is_row;
                chain.site.get_or_insert(step.site);
            }
        }
        chain.matrices.truncate(MAX_LENGTH);
        chain
    }
}

/// Adds the matrices of which a matrix is the product, from left to right.
fn add_factors<'a>(trace: &'a Trace, matrix: &'a [Cell], factors: &mut Vec<&'a [Cell]>, depth: usize) {
    match trace.step_of(matrix[0]).filter(|_| depth < MAX_LENGTH) {
        Some(step) if matches!(step.operation, Operation::Product { rows: 2.., columns: 2.., .. }) => {
            (0..2).for_each(|operand| add_factors(trace, trace.operand(step, operand), factors, depth + 1));
        }
        _ => factors.push(matrix),
    }
}

/// A square matrix as one for column vectors.
fn value_of(cells: &[Cell], is_for_row_vectors: bool) -> DMat4 {
    let numbers: Vec<f64> = cells.iter().map(|cell| cell.number).collect();
    let matrix = if numbers.len().isqrt().pow(2) == numbers.len() { padded_to_mat4(&numbers) } else { DMat4::IDENTITY };
    if is_for_row_vectors { matrix.transpose() } else { matrix }
}

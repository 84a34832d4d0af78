//! The record of a run: every operation that it made, and where each of its numbers came from.

use std::ops::Range;

use crate::glsl::operation::Operation;
use crate::glsl::program::Site;
use crate::glsl::shader::VariableId;
use crate::glsl::source::{Span, Stage};

/// One number of a value. Copying it, as a swizzle or an assignment does, keeps its origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub number: f64,
    pub origin: Origin,
}

impl Cell {
    pub fn constant(number: f64) -> Self {
        Self { number, origin: Origin::Constant }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// It follows from the shader's text alone.
    #[default]
    Constant,
    /// It is from a variable that was never given a value. Its number is 0.
    Unset(Stage, VariableId),
    /// It is a component of the input with this index in the program's interface.
    Input { index: u32, component: u8 },
    /// It is a component of the result of the step with this index.
    Step { index: u32, component: u8 },
    /// It is a part of `gl_FragCoord`.
    Pixel,
}

/// One operation, of which some operand was not constant.
#[derive(Clone, Debug)]
pub struct Step {
    pub operation: Operation,
    pub site: Site,
    /// Where in [`Trace::cells`] each of the three operands starts, then the result, and then where that ends.
    pub(super) bounds: [u32; 5],
}

/// A value that was given to a variable, or that a function returned.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The text of the variable, or of the returned expression.
    pub target: Span,
    pub is_return: bool,
    pub(super) cells: Range<usize>,
}

#[derive(Default)]
pub struct Trace {
    /// A step comes after those that its operands came from.
    pub steps: Vec<Step>,
    /// The values that decided a branch, and were not constant.
    pub conditions: Vec<Cell>,
    /// The selector of each `switch` that was run, with each of its labels.
    pub switches: Vec<(Cell, f64)>,
    /// These are recorded only by a trace from [`Self::with_assignments`].
    pub assignments: Option<Vec<Assignment>>,
    pub(super) cells: Vec<Cell>,
}

impl Trace {
    pub fn with_assignments() -> Self {
        Self { assignments: Some(Vec::new()), ..Self::default() }
    }

    /// An operand of a step. One that the operation does not have is empty.
    pub fn operand(&self, step: &Step, index: usize) -> &[Cell] {
        &self.cells[step.bounds[index] as usize..step.bounds[index + 1] as usize]
    }

    /// The cells of all of a step's operands.
    pub fn operands(&self, step: &Step) -> &[Cell] {
        &self.cells[step.bounds[0] as usize..step.bounds[3] as usize]
    }

    pub fn result(&self, step: &Step) -> &[Cell] {
        &self.cells[step.bounds[3] as usize..step.bounds[4] as usize]
    }

    pub fn value(&self, assignment: &Assignment) -> &[Cell] {
        &self.cells[assignment.cells.clone()]
    }

    /// The step that computed a cell.
    pub fn step_of(&self, cell: Cell) -> Option<&Step> {
        match cell.origin {
            Origin::Step { index, .. } => self.steps.get(index as usize),
            _ => None,
        }
    }
}

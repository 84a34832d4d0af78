//! Multiplies a shader's colour out into a sum of products, by going through the steps of its trace.
//!
//! Sums and products are followed. A dot product, a length or any other operation on whole vectors is not: its result
//! is recognised as a quantity of the textbook, or is unknown.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::recognition::{Quantity, Recognizer};
use super::sources::Sources;
use super::sum::{Factor, Flaw, Sum};
use super::textbook::is_close;
use crate::glsl::Operation;
use crate::glsl::run::{Cell, Origin, Step, Trace};

/// To see whether a light fades with distance, the distance is multiplied by this.
const FURTHER: f64 = 1.01;

pub struct Expansion<'a, 'b> {
    pub recognizer: &'b mut Recognizer<'a>,
    pub trace: &'a Trace,
    /// For each step, the sum of each of its first four components that is needed.
    sums: Vec<[Option<Rc<Sum>>; 4]>,
    /// The quantities that have been recognised, each with the index of its step.
    pub met: Vec<(usize, Quantity)>,
    /// The ways in which the shader's colour differs from the sum, and which are no fault.
    pub curves: BTreeSet<ColorCurve>,
    /// How many products have been made, as a measure of the work.
    pub product_count: usize,
}

/// A function that is applied to the finished colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColorCurve {
    Gamma,
    ToneMapping,
}

/// For each step, a bit for each component on which the `roots` depend through sums, products and curves.
pub fn needed_components(trace: &Trace, roots: impl Iterator<Item = Cell>) -> Vec<u8> {
    let mut needed = vec![0; trace.steps.len()];
    let need = |needed: &mut [u8], cell: Cell| {
        if let Origin::Step { index, component: component @ 0..4 } = cell.origin {
            needed[index as usize] |= 1 << component;
        }
    };
    roots.for_each(|cell| need(&mut needed, cell));
    for (index, step) in trace.steps.iter().enumerate().rev() {
        let bits = needed[index];
        for component in (0..4).filter(|component| bits & (1 << component) != 0 && is_followed(step)) {
            operand_cells(trace, step, component).into_iter().flatten().for_each(|cell| need(&mut needed, cell));
        }
    }
    needed
}

fn is_followed(step: &Step) -> bool {
    step.operation.is_by_component() && !step.operation.is_derivative()
}

/// The cells from which one component of a step's result is computed.
fn operand_cells(trace: &Trace, step: &Step, component: usize) -> [Option<Cell>; 3] {
    [0, 1, 2].map(|index| trace.operand(step, index)).map(|cells| cells.get(component).or(cells.first()).copied())
}

impl<'a, 'b> Expansion<'a, 'b> {
    pub fn new(recognizer: &'b mut Recognizer<'a>, needed: &[u8]) -> Self {
        let trace = recognizer.sourced.trace;
        let needed_steps = || (0..needed.len()).filter(|index| needed[*index] != 0);
        for index in needed_steps().filter(|index| trace.steps[*index].operation == Operation::Dot) {
            if recognizer.sourced.of_steps[index].contains(Sources::NORMAL) {
                let value = trace.result(&trace.steps[index])[0].number;
                let is_negated_next = trace.steps.get(index + 1).is_some_and(|next| {
                    next.operation == Operation::Negate && trace.operands(next) == trace.result(&trace.steps[index])
                });
                recognizer.look_for_diffuse(index, if is_negated_next { -value } else { value });
            }
        }

        let sums = vec![Default::default(); needed.len()];
        let mut expansion =
            Self { recognizer, trace, sums, met: Vec::new(), curves: BTreeSet::new(), product_count: 0 };
        for index in needed_steps() {
            for component in (0..4).filter(|component| needed[index] & (1 << component) != 0) {
                let sum = expansion.expand_step(index, component);
                expansion.product_count += sum.products.len();
                expansion.sums[index][component] = Some(sum.into());
            }
        }
        expansion
    }

    pub fn sum_of(&self, cell: Cell) -> Rc<Sum> {
        Rc::new(match cell.origin {
            Origin::Step { index, component } => match self.sums[index as usize].get(usize::from(component)) {
                Some(Some(sum)) => return sum.clone(),
                _ => Sum::of(cell.number, &[]),
            },
            Origin::Input { .. } if self.recognizer.sourced.of(&[cell]).intersects(Sources::VERTEX) => {
                Sum::of(cell.number, &[Factor::Pattern])
            }
            Origin::Input { index, component } => {
                Sum::of(cell.number, &[Factor::Input { index: index as usize, component }])
            }
            Origin::Unset(stage, variable) => Sum::default().with_flaw(Flaw::Unset(stage, variable)),
            Origin::Constant | Origin::Pixel => Sum::of(cell.number, &[]),
        })
    }

    fn expand_step(&mut self, index: usize, component: usize) -> Sum {
        let trace = self.trace;
        let step = &trace.steps[index];
        let value = trace.result(step)[component].number;
        let sources = self.recognizer.sourced.of_steps[index];
        if !is_followed(step) {
            return self.leaf(index, component, value);
        }
        let cells = operand_cells(trace, step, component).map(Option::unwrap_or_default);
        let sums = cells.map(|cell| self.sum_of(cell));
        let sum = self.apply(index, cells, sums.each_ref().map(|sum| &**sum), value);

        // A shader may work a cosine or a distance out by hand, or negate one.
        let is_scalar_geometry = trace.result(step).len() == 1 && sources.intersects(Sources::VERTEX);
        let is_unresolved =
            sums.iter().any(|sum| sum.factors().any(|factor| matches!(factor, Factor::Unknown | Factor::Pattern)));
        let is_negation =
            step.operation != Operation::Abs && value != 0.0 && cells.iter().any(|cell| cell.number == -value);
        let may_resolve = !matches!(step.operation, Operation::Abs | Operation::Max | Operation::Min | Operation::Pow);
        if is_scalar_geometry && ((is_unresolved && may_resolve) || is_negation) {
            if let Some(quantity) = self.recognizer.quantity(index, value) {
                return self.recognized(quantity, index, value);
            }
            if is_unrecognized_lighting(sources, &sum) {
                return unknown(index, value);
            }
        }
        sum
    }

    /// The sum for an operation that is not followed.
    fn leaf(&mut self, index: usize, component: usize, value: f64) -> Sum {
        let trace = self.trace;
        let step = &trace.steps[index];
        let sources = self.recognizer.sourced.of_steps[index];
        if let (Operation::Texture, Origin::Input { index, .. }) = (step.operation, trace.operands(step)[0].origin) {
            return Sum::of(value, &[Factor::Input { index: index as usize, component: component as u8 }]);
        }
        let quantity = match trace.result(step).len() {
            _ if !sources.intersects(Sources::VERTEX) => None,
            1 => self.recognizer.quantity(index, value),
            // The z of R is R·V for a distant viewer.
            _ if sources.contains(Sources::NORMAL) => self.recognizer.highlight(index, value),
            _ => None,
        };
        let is_dot_with_normal = step.operation == Operation::Dot && sources.contains(Sources::NORMAL);
        let is_lighting =
            is_dot_with_normal || (sources.intersects(Sources::VERTEX) && sources.contains(Sources::LIGHT));
        match quantity {
            Some(quantity) => self.recognized(quantity, index, value),
            None if let Some(flaw) = self.unset_source(index) => Sum::of(value, &[Factor::Unknown]).with_flaw(flaw),
            None if is_lighting && !sources.contains(Sources::SHADOW) => unknown(index, value),
            None if sources.intersects(Sources::VERTEX) => Sum::of(value, &[Factor::Pattern]),
            None => Sum::of(value, &[]),
        }
    }

    /// A variable without a value, on which a step depends.
    fn unset_source(&self, index: usize) -> Option<Flaw> {
        let sourced = self.recognizer.sourced;
        let steps = sourced.ancestors(index, |sources| sources.contains(Sources::UNSET));
        steps.into_iter().flat_map(|index| self.trace.operands(&self.trace.steps[index])).find_map(|cell| {
            match cell.origin {
                Origin::Unset(stage, variable) => Some(Flaw::Unset(stage, variable)),
                _ => None,
            }
        })
    }

    pub fn recognized(&mut self, quantity: Quantity, step: usize, value: f64) -> Sum {
        self.met.push((step, quantity));
        let factor = if matches!(quantity, Quantity::Unrelated) {
            Factor::Pattern
        } else {
            Factor::Quantity { quantity, step, value }
        };
        let mut sum = Sum::of(value, &[factor]);
        if let (Quantity::Distance(_), [product]) = (quantity, &mut sum.products[..]) {
            product.value_further_away *= FURTHER;
        }
        sum
    }

    /// The sum for an operation on each component, given its operands as cells and as sums.
    fn apply(&mut self, index: usize, cells: [Cell; 3], [a, b, c]: [&Sum; 3], value: f64) -> Sum {
        let step = &self.trace.steps[index];
        // A value that is multiplied by itself is squared on purpose.
        let site = Some(step.site).filter(|_| cells[0] != cells[1]);
        let is_lit_color = |(cell, sum): &(Cell, &Sum)| {
            cell.number > 0.0 && sum.factors().count() > 1 && sum.factors().any(Factor::is_shading)
        };
        let sum = match step.operation {
            Operation::Add => a.plus(b),
            Operation::Subtract => a.plus(&b.scaled(-1.0)),
            Operation::Negate => a.scaled(-1.0),
            Operation::Abs => a.scaled(cells[0].number.signum()),
            Operation::Multiply if site.is_none() && !a.factors().any(Factor::is_highlight_cosine) => {
                self.curve(index, cells, [a, b, c], value)
            }
            Operation::Multiply => a.times(b, site),
            Operation::Fma => a.times(b, site).plus(c),
            Operation::Divide => a.times(&self.reciprocal(index, cells[1].number, b), None),
            Operation::Mix => {
                // A share that is only a setting, such as a mask, is not followed. It may well be used twice.
                let setting = Sum::of(cells[2].number, &[]).with_flaws_of(&[c]);
                let share = if c.factors().all(|factor| matches!(factor, Factor::Input { .. })) { &setting } else { c };
                a.times(&Sum::of(1.0, &[]).plus(&share.scaled(-1.0)), None).plus(&b.times(share, None))
            }
            // A lower bound cuts a negative value off. Any positive bound on a colour only keeps it from going dark or
            // burning out, and is ignored.
            Operation::Max if let Some((_, lit)) = [(cells[0], a), (cells[1], b)].into_iter().find(is_lit_color) => {
                lit.clone().with_flaws_of(&[a, b])
            }
            Operation::Max => if value == cells[0].number { a } else { b }.clone().with_flaws_of(&[a, b]),
            Operation::Min if a.factors().any(Factor::is_shading) && cells[1].number > 0.0 => {
                a.clone().with_flaws_of(&[b])
            }
            Operation::Min if b.factors().any(Factor::is_shading) && cells[0].number > 0.0 => {
                b.clone().with_flaws_of(&[a])
            }
            Operation::Min => if value == cells[0].number { a } else { b }.clone().with_flaws_of(&[a, b]),
            _ => self.curve(index, cells, [a, b, c], value),
        };
        // Half Lambert, (N·L + 1) / 2, is a style and no forgotten clamp.
        match sum.factors().collect::<Vec<_>>()[..] {
            [factor @ Factor::Quantity { value: cosine, .. }, ref others @ ..]
                if factor.is_shading()
                    && others.is_empty()
                    && sum.products.len() == 2
                    && is_close(value, (cosine + 1.0) / 2.0) =>
            {
                Sum::of(value, &[Factor::Stylized(step.site)])
            }
            _ => sum,
        }
    }
}

/// A scalar that is made from a light and the normal, and that matches no quantity, is a fault and not a pattern.
fn is_unrecognized_lighting(sources: Sources, sum: &Sum) -> bool {
    let is_only_pattern = sum.factors().any(|factor| matches!(factor, Factor::Pattern))
        && sum.factors().all(|factor| matches!(factor, Factor::Pattern | Factor::Input { .. }));
    let is_lighting = sources.contains(Sources::LIGHT | Sources::NORMAL) && !sources.contains(Sources::SHADOW);
    is_lighting && is_only_pattern && sum.flaws.is_empty()
}

pub fn unknown(step: usize, value: f64) -> Sum {
    Sum::of(value, &[Factor::Unknown]).with_flaw(Flaw::Unknown(step))
}

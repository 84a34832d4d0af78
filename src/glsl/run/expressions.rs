//! Evaluates expressions on a stack of cells.

use super::statements::Flow;
use super::trace::{Cell, Origin, Step};
use super::{Run, Stop};
use crate::glsl::operation::{MAX_CELLS, Operation};
use crate::glsl::program::Site;
use crate::glsl::shader::{Expression, ExpressionId, ExpressionKind, FunctionId, Storage};
use crate::glsl::types::{Scalar, Type};

/// Copying this many cells counts as one more step, so that a loop over large arrays is stopped as soon as any other.
pub(super) const CELLS_PER_STEP: usize = MAX_CELLS;

/// Some cells of the memory: a variable, or a part of one.
#[derive(Clone, Copy)]
struct Place {
    offset: usize,
    /// The components that a swizzle has chosen. Without one, the cells follow each other.
    components: Option<[u8; 4]>,
}

impl Place {
    fn address(self, index: usize) -> usize {
        self.offset + self.components.map_or(index, |components| components[index].into())
    }

    /// The part of this place that a field, an index or a swizzle chooses.
    fn part(self, part: Self) -> Self {
        match (self.components, part.components) {
            (Some(outer), Some(inner)) => {
                Self { components: Some(inner.map(|index| outer[usize::from(index)])), ..self }
            }
            _ => Self { offset: self.address(part.offset), components: part.components },
        }
    }
}

impl Run<'_, '_> {
    /// Pushes an expression's value. Returns where on the stack it starts.
    pub(super) fn evaluate(&mut self, id: ExpressionId) -> Result<usize, Stop> {
        self.enter()?;
        let start = self.stack.len();
        let expression = &self.shader[id];
        let operands = &expression.operands[..];
        match expression.kind {
            ExpressionKind::Literal(number) => self.stack.push(Cell::constant(number)),
            _ if self.shader.root_variable(id).is_some() => {
                let place = self.place(id)?;
                self.load(place, expression.ty.size());
            }
            ExpressionKind::Variable(_)
            | ExpressionKind::Field { .. }
            | ExpressionKind::Index
            | ExpressionKind::Swizzle(_) => {
                self.evaluate(operands[0])?;
                let part = self.part(expression)?;
                self.replace_from(start, |whole| {
                    (0..expression.ty.size()).map(|index| whole[part.address(index)]).collect()
                });
            }
            ExpressionKind::Construct => self.construct(expression)?,
            ExpressionKind::Operation(operation) => self.operate(id, operation)?,
            ExpressionKind::Choose => {
                let chosen = if self.holds(operands[0])? { operands[1] } else { operands[2] };
                self.evaluate(chosen)?;
            }
            ExpressionKind::Assign { gives_old_value } => self.assign(operands[0], operands[1], gives_old_value)?,
            ExpressionKind::Call(function) => self.call(function, operands)?,
            ExpressionKind::Sequence => {
                self.evaluate_and_drop(operands[0])?;
                self.evaluate(operands[1])?;
            }
        }
        self.invocation.step_count += (self.stack.len() - start) / CELLS_PER_STEP;
        self.depth -= 1;
        Ok(start)
    }

    fn replace_from(&mut self, start: usize, make: impl FnOnce(&[Cell]) -> Vec<Cell>) {
        let cells = make(&self.stack[start..]);
        self.stack.truncate(start);
        self.stack.extend(cells);
    }

    fn place(&mut self, id: ExpressionId) -> Result<Place, Stop> {
        let expression = &self.shader[id];
        match expression.kind {
            ExpressionKind::Variable(variable) => Ok(Place { offset: self.shader[variable].offset, components: None }),
            _ => Ok(self.place(expression.operands[0])?.part(self.part(expression)?)),
        }
    }

    /// The cells that a field, an index or a swizzle takes from its operand. An index outside an array is clamped.
    fn part(&mut self, expression: &Expression) -> Result<Place, Stop> {
        Ok(match expression.kind {
            ExpressionKind::Swizzle(components) => Place { offset: 0, components: Some(components) },
            ExpressionKind::Field { offset, .. } => Place { offset, components: None },
            _ => {
                let index = self.scalar(expression.operands[1])?.number as usize;
                let last_offset = self.shader[expression.operands[0]].ty.size() - expression.ty.size();
                Place { offset: index.saturating_mul(expression.ty.size()).min(last_offset), components: None }
            }
        })
    }

    fn load(&mut self, place: Place, size: usize) {
        let memory = &self.invocation.memory;
        self.stack.extend((0..size).map(|index| memory[place.address(index)]));
    }

    /// Copies the stack from `start` on into a place.
    fn store(&mut self, place: Place, start: usize) {
        for (index, cell) in self.stack[start..].iter().enumerate() {
            self.invocation.memory[place.address(index)] = *cell;
        }
    }

    fn assign(&mut self, target: ExpressionId, value: ExpressionId, gives_old_value: bool) -> Result<(), Stop> {
        let place = self.place(target)?;
        if gives_old_value {
            self.load(place, self.shader[target].ty.size());
        }
        let start = self.evaluate(value)?;
        self.store(place, start);
        self.record_assignment(self.shader[target].span, start, false);
        if gives_old_value {
            self.stack.truncate(start);
        }
        Ok(())
    }

    fn construct(&mut self, expression: &Expression) -> Result<(), Stop> {
        let start = self.stack.len();
        for operand in &expression.operands {
            self.evaluate(*operand)?;
        }
        let first = self.stack[start];
        let size = expression.ty.size();
        match (&expression.ty, &self.shader[expression.operands[0]].ty, expression.operands.len()) {
            (&Type::Matrix { rows, .. }, given @ (Type::Matrix { .. } | Type::Vector(_, 1)), 1) => {
                let given_size = if let Type::Matrix { columns, rows } = *given { (columns, rows) } else { (0, 0) };
                let diagonal = if given.is_matrix() { Cell::constant(1.0) } else { first };
                let cell = |cells: &[Cell], column: usize, row: usize| match given_size {
                    (columns, rows) if column < columns && row < rows => cells[column * rows + row],
                    _ if column == row => diagonal,
                    _ => Cell::default(),
                };
                self.replace_from(start, |cells| {
                    (0..size).map(|index| cell(cells, index / rows, index % rows)).collect()
                });
            }
            // One scalar fills a vector, and cells that are left over are dropped.
            _ => self.stack.resize(start + size, first),
        }
        Ok(())
    }

    fn call(&mut self, id: FunctionId, arguments: &[ExpressionId]) -> Result<(), Stop> {
        let shader = self.shader;
        let function = &shader[id];
        let start = self.stack.len();
        let mut outputs = Vec::new();
        // All the arguments are evaluated before any is stored, since one may call the same function.
        for (argument, parameter) in arguments.iter().zip(&function.parameters) {
            if shader[*parameter].storage == Storage::In {
                self.evaluate(*argument)?;
            } else {
                let place = self.place(*argument)?;
                self.load(place, shader[*parameter].ty.size());
                outputs.push((place, &shader[*parameter]));
            }
        }
        for parameter in function.parameters.iter().rev() {
            let first = self.stack.len() - shader[*parameter].ty.size();
            self.store(Place { offset: shader[*parameter].offset, components: None }, first);
            self.stack.truncate(first);
            if shader[*parameter].storage == Storage::Out {
                self.unset(*parameter);
            }
        }

        if self.block(function.body.as_deref().unwrap_or_default())? != Flow::Return {
            self.stack.resize(start + function.result.size(), Cell::default());
        }
        for (place, parameter) in outputs {
            let first = self.stack.len();
            self.load(Place { offset: parameter.offset, components: None }, parameter.ty.size());
            self.store(place, first);
            self.stack.truncate(first);
        }
        Ok(())
    }

    fn operate(&mut self, id: ExpressionId, operation: Operation) -> Result<(), Stop> {
        let expression = &self.shader[id];
        let mut bounds = [self.stack.len(); 4];
        for index in 0..3 {
            if let Some(operand) = expression.operands.get(index) {
                self.evaluate(*operand)?;
            }
            bounds[index + 1] = self.stack.len();
        }
        let scalar = expression.ty.scalar().unwrap_or(Scalar::Float);
        // An integer or a bool is already stored as the float that it converts to.
        if operation == Operation::Convert && scalar == Scalar::Float {
            return Ok(());
        }

        let start = bounds[0];
        let mut numbers = [0.0; 2 * MAX_CELLS];
        numbers.iter_mut().zip(&self.stack[start..]).for_each(|(number, cell)| *number = cell.number);
        let operands = [0, 1, 2].map(|index| &numbers[bounds[index] - start..bounds[index + 1] - start]);
        let result = &mut [0.0; MAX_CELLS][..expression.ty.size()];
        if operation == Operation::Texture || operation.is_derivative() {
            self.apply_with_neighbours(operation, operands, result);
        } else {
            operation.apply(scalar, operands, result);
        }

        let is_constant = self.stack[start..].iter().all(|cell| cell.origin == Origin::Constant);
        let Some(trace) = self.trace.as_mut().filter(|_| !is_constant) else {
            self.stack.truncate(start);
            self.stack.extend(result.iter().map(|number| Cell::constant(*number)));
            return Ok(());
        };
        let [first, second, third, end] = bounds.map(|bound| (trace.cells.len() + bound - start) as u32);
        let index = trace.steps.len() as u32;
        let site = Site { stage: self.shader.stage, expression: id };
        trace.steps.push(Step { operation, site, bounds: [first, second, third, end, end + result.len() as u32] });
        trace.cells.extend(self.stack.drain(start..));
        let cells = result
            .iter()
            .zip(0..)
            .map(|(number, component)| Cell { number: *number, origin: Origin::Step { index, component } });
        self.stack.extend(cells);
        trace.cells.extend_from_slice(&self.stack[start..]);
        Ok(())
    }

    fn apply_with_neighbours(&mut self, operation: Operation, [first, second, _]: [&[f64]; 3], result: &mut [f64]) {
        let values = if operation == Operation::Texture { second } else { first };
        let invocation = &mut *self.invocation;
        let position = invocation.derivative_operands.len();
        invocation.derivative_operands.extend(values);
        let change = |axis: usize, index: usize| {
            invocation.neighbours[axis].get(position + index).map_or(0.0, |neighbour| neighbour - values[index])
        };
        if operation == Operation::Texture {
            let changes = [0, 1].map(|axis| [change(axis, 0), change(axis, 1)]);
            result.copy_from_slice(&(self.textures)(first[0], [values[0], values[1]], changes)[..result.len()]);
            return;
        }
        for (index, component) in result.iter_mut().enumerate() {
            *component = match operation {
                Operation::DerivativeX => change(0, index),
                Operation::DerivativeY => change(1, index),
                _ => change(0, index).abs() + change(1, index).abs(),
            };
        }
    }
}

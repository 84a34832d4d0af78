//! The typed form of one shader. The interpreter runs it, and `wgsl` translates it for the GPU.

use std::ops::Index;

use super::operation::{MAX_CELLS, Operation};
use super::preprocessor::Dialect;
use super::source::{Fault, Span, Stage};
use super::types::{Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExpressionId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub u32);

#[derive(Debug)]
pub struct Shader {
    pub stage: Stage,
    pub dialect: Dialect,
    /// An expression comes after all of its operands.
    pub expressions: Vec<Expression>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The declarations of the global variables, which run before `main`.
    pub prologue: Vec<Statement>,
    pub main: FunctionId,
    /// The cells of all the variables. GLSL has no recursion, so each variable has one fixed place.
    pub memory_size: usize,
    /// The empty span before the first function, where another uniform could be declared.
    pub end_of_declarations: Span,
    /// What we accept, but some drivers refuse.
    pub warnings: Vec<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Plain,
    Constant,
    Uniform,
    /// An attribute of a vertex shader, a varying of a fragment shader, or a parameter.
    In,
    Out,
    InOut,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    /// The index of its first cell in the shader's memory.
    pub offset: usize,
    /// The span of its name in the declaration.
    pub span: Span,
    /// The function that it belongs to. A global variable has none.
    pub function: Option<FunctionId>,
    pub initializer: Option<ExpressionId>,
    /// The name by which the two stages match a varying. For an interface block, it is the block's name.
    pub link_name: String,
    /// Its `layout(location = …)`.
    pub location: Option<u32>,
    pub is_flat: bool,
    /// Whether OpenGL or three.js declares it, and not the shader.
    pub is_built_in: bool,
    pub is_used: bool,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<VariableId>,
    pub result: Type,
    /// The empty span after the `{` of its body.
    pub body_start: Span,
    /// It is `None` if the function has only a prototype.
    pub body: Option<Vec<Statement>>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub operands: Vec<ExpressionId>,
    pub ty: Type,
    /// Its text, with any parentheses around it.
    pub span: Span,
    /// Whether it has no text of its own, as an implicit conversion has none.
    pub is_implicit: bool,
    pub function: Option<FunctionId>,
    /// The number of levels of operands below it.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExpressionKind {
    Literal(f64),
    Variable(VariableId),
    /// A field of the operand, with the index of its first cell in the struct.
    Field {
        index: usize,
        offset: usize,
    },
    /// The operands are an array, a matrix or a vector, and the index.
    Index,
    /// The components of the operand. The expression's type says how many of the four are used.
    Swizzle([u8; 4]),
    /// A constructor, whose operands already have the right type of component.
    Construct,
    Operation(Operation),
    /// `?:`, which also stands for `&&` and `||`. Only the chosen operand is evaluated.
    Choose,
    /// The operands are the target and the value. `a += b` is stored as `a = a + b`, and `a++` gives the old value.
    Assign {
        gives_old_value: bool,
    },
    Call(FunctionId),
    /// The comma operator.
    Sequence,
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// Gives a variable the value of its initializer, or else marks it as not set.
    Declare(VariableId),
    Evaluate(ExpressionId),
    If {
        condition: ExpressionId,
        then: Vec<Self>,
        otherwise: Vec<Self>,
    },
    /// A `for` or `while` loop, or without `tests_first` a `do` loop.
    Loop {
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: Vec<Self>,
        tests_first: bool,
        span: Span,
    },
    Switch {
        selector: ExpressionId,
        cases: Vec<Case>,
    },
    Return(Option<ExpressionId>),
    Break,
    Continue,
    Discard,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// It is `None` for `default`.
    pub label: Option<f64>,
    pub body: Vec<Statement>,
}

impl Statement {
    /// Calls `visit` for each of these statements, and for all that they contain.
    pub fn walk<'a>(statements: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for statement in statements {
            visit(statement);
            match statement {
                Self::If { then, otherwise, .. } => {
                    [then, otherwise].into_iter().for_each(|body| Self::walk(body, visit))
                }
                Self::Loop { body, .. } => Self::walk(body, visit),
                Self::Switch { cases, .. } => cases.iter().for_each(|case| Self::walk(&case.body, visit)),
                _ => {}
            }
        }
    }
}

impl Index<ExpressionId> for Shader {
    type Output = Expression;

    fn index(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

impl Index<VariableId> for Shader {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl Index<FunctionId> for Shader {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}

impl Shader {
    pub fn expression_ids(&self) -> impl DoubleEndedIterator<Item = ExpressionId> + use<> {
        (0..self.expressions.len() as u32).map(ExpressionId)
    }

    pub fn variable_ids(&self) -> impl Iterator<Item = VariableId> + use<> {
        (0..self.variables.len() as u32).map(VariableId)
    }

    pub fn globals(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| variable.function.is_none())
    }

    pub fn global(&self, name: &str) -> Option<&Variable> {
        self.globals().find(|variable| variable.name == name)
    }

    /// The variable that receives a fragment shader's colour. Of several, it is the one at the lowest location.
    pub fn color_output(&self) -> Option<&Variable> {
        let outputs = self.globals().filter(|variable| variable.storage == Storage::Out && variable.is_used);
        let colors = outputs.filter(|variable| variable.name != "gl_FragDepth" && variable.ty.size() >= 3);
        colors.min_by_key(|variable| variable.location.unwrap_or(0))
    }

    /// `main`, and the functions that it calls, directly or not.
    pub fn reachable_functions(&self) -> Vec<FunctionId> {
        let mut found = vec![self.main];
        let mut next = 0;
        while let Some(&caller) = found.get(next) {
            next += 1;
            for expression in
                self.expressions.iter().filter(|expression| expression.function.unwrap_or(self.main) == caller)
            {
                if let ExpressionKind::Call(callee) = expression.kind
                    && !found.contains(&callee)
                {
                    found.push(callee);
                }
            }
        }
        found
    }

    pub fn uses(&self, is_wanted: impl Fn(Operation) -> bool) -> bool {
        let mut kinds = self.expressions.iter().map(|expression| expression.kind);
        kinds.any(|kind| matches!(kind, ExpressionKind::Operation(operation) if is_wanted(operation)))
    }

    /// The variable that an expression such as `lights[i].color.rgb` is a part of.
    pub fn root_variable(&self, id: ExpressionId) -> Option<VariableId> {
        match self[id].kind {
            ExpressionKind::Variable(variable) => Some(variable),
            ExpressionKind::Field { .. } | ExpressionKind::Index | ExpressionKind::Swizzle(_) => {
                self.root_variable(self[id].operands[0])
            }
            _ => None,
        }
    }

    /// Skips the implicit conversions around what the student wrote.
    pub fn as_written(&self, id: ExpressionId) -> ExpressionId {
        match &self[id].operands[..] {
            [inner] if self[id].is_implicit => self.as_written(*inner),
            _ => id,
        }
    }

    /// The value of a constant scalar or vector. `budget` limits how many expressions are looked at.
    pub fn constant(&self, id: ExpressionId, budget: &mut usize) -> Option<Vec<f64>> {
        *budget = budget.checked_sub(1)?;
        let Expression { kind, operands, ty: Type::Vector(scalar, length), .. } = &self[id] else { return None };
        let values: Vec<Vec<f64>> =
            operands.iter().map(|operand| self.constant(*operand, budget)).collect::<Option<_>>()?;
        match *kind {
            ExpressionKind::Literal(number) => Some(vec![number]),
            ExpressionKind::Variable(variable) if self[variable].storage == Storage::Constant => {
                self.constant(self[variable].initializer?, budget)
            }
            ExpressionKind::Swizzle(components) => {
                Some(components[..*length].iter().map(|index| values[0][usize::from(*index)]).collect())
            }
            ExpressionKind::Construct => Some(values.concat().into_iter().cycle().take(*length).collect()),
            ExpressionKind::Choose => Some(values[if values[0][0] != 0.0 { 1 } else { 2 }].clone()),
            ExpressionKind::Operation(operation) => Some(apply(operation, *scalar, &values, *length)),
            _ => None,
        }
    }
}

fn apply(operation: Operation, scalar: Scalar, operands: &[Vec<f64>], length: usize) -> Vec<f64> {
    let mut result = [0.0; MAX_CELLS];
    let operands = [0, 1, 2].map(|index| operands.get(index).map_or(&[][..], Vec::as_slice));
    operation.apply(scalar, operands, &mut result[..length]);
    result[..length].to_vec()
}

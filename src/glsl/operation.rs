//! The operators and built-in functions, and the numbers that they compute.

use bevy::math::{DMat4, DVec3};

use super::types::Scalar;

/// The most cells in an operand or a result, which is a `mat4`'s.
pub const MAX_CELLS: usize = 16;

/// An operator or a built-in function. Most have the name that GLSL gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    // These work on each component by itself. A scalar operand is used for every component.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Not,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    /// Changes the type of the components to that of the result.
    Convert,
    /// A function of one float, by its index in [`CURVES`].
    Curve(u8),
    Abs,
    Sign,
    Atan2,
    Pow,
    Mod,
    Min,
    Max,
    Mix,
    Step,
    Smoothstep,
    Fma,
    // These need the values at the neighbouring pixels, so the interpreter works them out itself.
    DerivativeX,
    DerivativeY,
    Fwidth,
    /// Its operands are a sampler and the coordinates.
    Texture,
    // The rest work on whole vectors and matrices.
    Any,
    All,
    Dot,
    Cross,
    Length,
    Distance,
    Normalize,
    Reflect,
    Refract,
    FaceForward,
    /// The product of linear algebra. A vector on the left is one row, and on the right one column.
    Product {
        rows: u8,
        inner: u8,
        columns: u8,
    },
    /// The operand has this many rows.
    Transpose {
        rows: u8,
    },
    Inverse,
    Determinant,
}

/// A function of one float.
pub struct Curve {
    pub glsl: &'static str,
    pub wgsl: &'static str,
    apply: fn(f64) -> f64,
}

const fn curve(glsl: &'static str, wgsl: &'static str, apply: fn(f64) -> f64) -> Curve {
    Curve { glsl, wgsl, apply }
}

pub static CURVES: [Curve; 26] = [
    curve("radians", "radians", f64::to_radians),
    curve("degrees", "degrees", f64::to_degrees),
    curve("sin", "sin", f64::sin),
    curve("cos", "cos", f64::cos),
    curve("tan", "tan", f64::tan),
    curve("asin", "asin", f64::asin),
    curve("acos", "acos", f64::acos),
    curve("atan", "atan", f64::atan),
    curve("sinh", "sinh", f64::sinh),
    curve("cosh", "cosh", f64::cosh),
    curve("tanh", "tanh", f64::tanh),
    curve("asinh", "asinh", f64::asinh),
    curve("acosh", "acosh", f64::acosh),
    curve("atanh", "atanh", f64::atanh),
    curve("exp", "exp", f64::exp),
    curve("log", "log", f64::ln),
    curve("exp2", "exp2", f64::exp2),
    curve("log2", "log2", f64::log2),
    curve("sqrt", "sqrt", f64::sqrt),
    curve("inversesqrt", "inverseSqrt", |x| x.sqrt().recip()),
    curve("floor", "floor", f64::floor),
    curve("ceil", "ceil", f64::ceil),
    curve("trunc", "trunc", f64::trunc),
    curve("round", "round", f64::round_ties_even),
    curve("roundEven", "round", f64::round_ties_even),
    curve("fract", "fract", |x| x - x.floor()),
];

impl Operation {
    /// The operator that GLSL writes between two operands.
    pub fn symbol(self) -> Option<&'static str> {
        Some(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply | Self::Product { .. } => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            _ => return None,
        })
    }

    /// The name in GLSL of a function of one float.
    pub fn curve_name(self) -> Option<&'static str> {
        let Self::Curve(index) = self else { return None };
        Some(CURVES[usize::from(index)].glsl)
    }

    pub fn is_comparison(self) -> bool {
        use Operation::*;
        matches!(self, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual)
    }

    pub fn is_derivative(self) -> bool {
        matches!(self, Self::DerivativeX | Self::DerivativeY | Self::Fwidth)
    }

    /// Whether each component of the result depends only on the same component of the operands.
    pub fn is_by_component(self) -> bool {
        use Operation::*;
        let is_of_vectors =
            matches!(self, Any | All | Dot | Cross | Length | Distance | Normalize | Reflect | Refract | FaceForward);
        !is_of_vectors && !matches!(self, Texture | Product { .. } | Transpose { .. } | Inverse | Determinant)
    }

    /// Computes the result, whose components have the type `scalar`. A missing operand is an empty slice.
    pub fn apply(self, scalar: Scalar, operands: [&[f64]; 3], result: &mut [f64]) {
        if !self.is_by_component() {
            return self.apply_to_whole(operands, result);
        }
        for (index, component) in result.iter_mut().enumerate() {
            let numbers = operands.map(|operand| operand.get(index).or(operand.first()).copied().unwrap_or(0.0));
            *component = self.apply_to_numbers(scalar, numbers);
        }
    }

    /// Computes one component of an operation that [`Self::is_by_component`].
    pub fn apply_to_numbers(self, scalar: Scalar, numbers: [f64; 3]) -> f64 {
        let [a, b, _] = numbers;
        match scalar {
            Scalar::Float => self.apply_to_floats(numbers),
            Scalar::Int => (self.apply_to_integers(a as i64, b as i64) as i32).into(),
            Scalar::Uint => (self.apply_to_integers(a as i64, b as i64) as u32).into(),
            Scalar::Bool => f64::from(match self {
                Self::Less => a < b,
                Self::LessOrEqual => a <= b,
                Self::Greater => a > b,
                Self::GreaterOrEqual => a >= b,
                Self::Equal | Self::Not => a == b,
                _ => a != b,
            }),
        }
    }

    fn apply_to_floats(self, [a, b, c]: [f64; 3]) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Negate => -a,
            Self::Curve(index) => (CURVES[usize::from(index)].apply)(a),
            Self::Abs => a.abs(),
            Self::Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
            Self::Atan2 => a.atan2(b),
            // GLSL leaves the power of a negative number undefined. GPUs give NaN, but drivers turn a square into x·x.
            Self::Pow if a < 0.0 && b != 2.0 => f64::NAN,
            Self::Pow => a.powf(b),
            Self::Mod => a - b * (a / b).floor(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Mix => a * (1.0 - c) + b * c,
            Self::Step => f64::from(b >= a),
            Self::Smoothstep => {
                let t = ((c - a) / (b - a)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }
            Self::Fma => a * b + c,
            _ => a,
        }
    }

    /// The caller wraps the result to 32 bits. A division by zero, which GLSL leaves undefined, gives what WGSL gives.
    fn apply_to_integers(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b).unwrap_or(a),
            Self::Remainder => a.checked_rem(b).unwrap_or(0),
            Self::Negate => a.wrapping_neg(),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::BitNot => !a,
            Self::ShiftLeft => a << (b & 31),
            Self::ShiftRight => a >> (b & 31),
            Self::Abs => a.wrapping_abs(),
            Self::Sign => a.signum(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            _ => a,
        }
    }

    fn apply_to_whole(self, [a, b, c]: [&[f64]; 3], result: &mut [f64]) {
        let dot = |left: &[f64], right: &[f64]| left.iter().zip(right).map(|(x, y)| x * y).sum::<f64>();
        let mut fill = |component: &dyn Fn(usize) -> f64| {
            result.iter_mut().enumerate().for_each(|(index, cell)| *cell = component(index));
        };
        match self {
            Self::Any => fill(&|_| a.iter().any(|x| *x != 0.0).into()),
            Self::All => fill(&|_| a.iter().all(|x| *x != 0.0).into()),
            Self::Dot => fill(&|_| dot(a, b)),
            Self::Length => fill(&|_| dot(a, a).sqrt()),
            Self::Distance => fill(&|_| a.iter().zip(b).map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt()),
            Self::Cross => fill(&|i| DVec3::from_slice(a).cross(DVec3::from_slice(b))[i]),
            Self::Normalize => fill(&|i| a[i] / dot(a, a).sqrt()),
            Self::Reflect => fill(&|i| a[i] - 2.0 * dot(a, b) * b[i]),
            Self::Refract => {
                let (cosine, eta) = (dot(a, b), c[0]);
                let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
                fill(&|i| if k < 0.0 { 0.0 } else { eta * a[i] - (eta * cosine + k.sqrt()) * b[i] });
            }
            Self::FaceForward => fill(&|i| if dot(b, c) < 0.0 { a[i] } else { -a[i] }),
            Self::Product { rows, inner, .. } => {
                let (rows, inner) = (usize::from(rows), usize::from(inner));
                for (column, weights) in result.chunks_mut(rows).zip(b.chunks(inner)) {
                    for (row, cell) in column.iter_mut().enumerate() {
                        *cell = weights.iter().enumerate().map(|(k, weight)| a[k * rows + row] * weight).sum();
                    }
                }
            }
            Self::Transpose { rows } => {
                let columns = a.len() / usize::from(rows);
                fill(&|i| a[i % columns * usize::from(rows) + i / columns]);
            }
            Self::Inverse => {
                let (side, inverse) = (a.len().isqrt(), padded_to_mat4(a).inverse());
                fill(&|i| inverse.col(i / side)[i % side]);
            }
            Self::Determinant => fill(&|_| padded_to_mat4(a).determinant()),
            _ => fill(&|_| 0.0),
        }
    }
}

/// Puts a square matrix into the corner of an identity matrix, which changes neither its inverse nor its determinant.
pub fn padded_to_mat4(cells: &[f64]) -> DMat4 {
    let side = cells.len().isqrt();
    let mut matrix = DMat4::IDENTITY;
    for (index, cell) in cells.iter().enumerate() {
        matrix.col_mut(index / side)[index % side] = *cell;
    }
    matrix
}

//! GLSL's types. Every value is stored as a row of numbers, which are called its cells. A matrix's are by column.

use std::fmt;
use std::sync::Arc;

/// The type of one cell. A value converts implicitly to any later type but `Bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// A vector with this many components. With one, it is a scalar.
    Vector(Scalar, usize),
    Matrix {
        columns: usize,
        rows: usize,
    },
    /// A sampler's one cell is the number of its texture. A shadow sampler gives a `float`.
    Sampler {
        is_shadow: bool,
    },
    Struct(Arc<Struct>),
    Array(Arc<Self>, usize),
}

#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<(String, Type)>,
    /// The number of cells.
    pub size: usize,
    /// How many levels of structs and arrays it has.
    pub depth: usize,
}

/// A part of a variable that is neither a struct nor an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// The name as a host program writes it, such as `lights[0].position`.
    pub path: String,
    pub ty: Type,
    /// The index of its first cell.
    pub offset: usize,
}

impl Type {
    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    pub const INT: Self = Self::Vector(Scalar::Int, 1);
    pub const FLOAT: Self = Self::vec(1);

    /// A vector of floats.
    pub const fn vec(length: usize) -> Self {
        Self::Vector(Scalar::Float, length)
    }

    /// The built-in type with this name. Double precision is read as single.
    pub fn named(name: &str) -> Option<Self> {
        let length = |digit: &u8| usize::from(digit - b'0');
        Some(match name.as_bytes() {
            b"void" => Self::Void,
            b"bool" => Self::BOOL,
            b"int" => Self::INT,
            b"uint" => Self::Vector(Scalar::Uint, 1),
            b"float" | b"double" => Self::FLOAT,
            [prefix @ .., b'v', b'e', b'c', digit @ b'2'..=b'4'] => match prefix {
                b"" | b"d" => Self::vec(length(digit)),
                b"i" => Self::Vector(Scalar::Int, length(digit)),
                b"u" => Self::Vector(Scalar::Uint, length(digit)),
                b"b" => Self::Vector(Scalar::Bool, length(digit)),
                _ => return None,
            },
            [b'm', b'a', b't', side @ b'2'..=b'4'] | [b'd', b'm', b'a', b't', side @ b'2'..=b'4'] => {
                Self::Matrix { columns: length(side), rows: length(side) }
            }
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
                Self::Matrix { columns: length(columns), rows: length(rows) }
            }
            _ => {
                let shape = name.strip_prefix("sampler")?;
                let plain_shape = shape.trim_end_matches("Shadow").trim_end_matches("Array");
                if !matches!(plain_shape, "1D" | "2D" | "3D" | "Cube" | "2DRect" | "2DMS" | "Buffer") {
                    return None;
                }
                Self::Sampler { is_shadow: shape.ends_with("Shadow") }
            }
        })
    }

    /// The number of cells.
    pub fn size(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Vector(_, length) => *length,
            Self::Matrix { columns, rows } => columns * rows,
            Self::Sampler { .. } => 1,
            Self::Struct(structure) => structure.size,
            Self::Array(element, count) => element.size().saturating_mul(*count),
        }
    }

    /// How many levels of structs and arrays it has.
    pub fn depth(&self) -> usize {
        match self {
            Self::Struct(structure) => structure.depth,
            Self::Array(element, _) => element.depth() + 1,
            _ => 0,
        }
    }

    /// The type of the components of a scalar, a vector or a matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _) => Some(*scalar),
            Self::Matrix { .. } => Some(Scalar::Float),
            _ => None,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Vector(_, 1))
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self, Self::Matrix { .. })
    }

    /// Whether it is `vec3` or `vec4`, which can hold a point, a direction or a colour.
    pub fn is_vec3_or_vec4(&self) -> bool {
        matches!(self, Self::Vector(Scalar::Float, 3 | 4))
    }

    /// What `[…]` takes from a value of this type, and how many of those it has.
    pub fn element(&self) -> Option<(Self, usize)> {
        match self {
            Self::Vector(scalar, length @ 2..) => Some((Self::Vector(*scalar, 1), *length)),
            Self::Matrix { columns, rows } => Some((Self::vec(*rows), *columns)),
            Self::Array(element, count) => Some((Self::clone(element), *count)),
            _ => None,
        }
    }

    /// The leaves of a variable of this type, which has this name and whose cells start at `offset`.
    pub fn leaves(&self, name: &str, mut offset: usize) -> Vec<Leaf> {
        let parts: Vec<(String, &Self)> = match self {
            Self::Struct(structure) => {
                structure.fields.iter().map(|(field, ty)| (format!("{name}.{field}"), ty)).collect()
            }
            Self::Array(element, count) => (0..*count).map(|index| (format!("{name}[{index}]"), &**element)).collect(),
            _ => return vec![Leaf { path: name.to_owned(), ty: self.clone(), offset }],
        };
        let mut leaves = Vec::new();
        for (path, ty) in parts {
            leaves.extend(ty.leaves(&path, offset));
            offset += ty.size();
        }
        leaves
    }
}

/// Writes the type's name in GLSL.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => write!(f, "void"),
            Self::Vector(scalar, 1) => f.write_str(["bool", "int", "uint", "float"][*scalar as usize]),
            Self::Vector(scalar, length) => write!(f, "{}vec{length}", ["b", "i", "u", ""][*scalar as usize]),
            Self::Matrix { columns, rows } if columns == rows => write!(f, "mat{columns}"),
            Self::Matrix { columns, rows } => write!(f, "mat{columns}x{rows}"),
            Self::Sampler { .. } => write!(f, "sampler"),
            Self::Struct(structure) => f.write_str(&structure.name),
            Self::Array(element, count) => write!(f, "{element}[{count}]"),
        }
    }
}

//! Compiles and runs a student's GLSL. Nothing here uses the ECS, or knows anything of lighting.
//!
//! `files` finds the shaders in what the student has given us. `parser` turns each into a typed [`Shader`], and a
//! [`Program`] links two of them. `run` interprets that form, and `wgsl` translates it for the GPU.

mod condition;
pub mod files;
mod interface;
mod lexer;
mod operation;
mod parser;
mod prelude;
mod preprocessor;
mod program;
pub mod run;
mod shader;
mod source;
mod types;
pub mod wgsl;

pub use interface::{Input, Interface, output_for};
pub use operation::{Operation, padded_to_mat4};
pub use program::{Program, Site};
pub use shader::{ExpressionId, ExpressionKind, FunctionId, Shader, Statement, Storage, VariableId};
pub use source::{Fault, Line, PairSource, SourceFile, Span, Stage, StageSource};
pub use types::{Scalar, Type};

//! Finds the changes to a student's lines that make the shaders right.
//!
//! Every edit is a change of the text, which is compiled and run again. What is shown is therefore what was tried.

mod edit;
mod flow;
mod mistake;
mod search;
mod term_edits;
mod vector_edits;
mod vocabulary;

pub use mistake::Mistake;
pub use search::{Attempt, Budget, Search};

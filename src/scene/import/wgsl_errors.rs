//! Words naga's errors about types for a learner. naga's own messages name its internal tables, as in "Expression [7]".

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::proc::TypeResolution;
use naga::valid::{CallError, ComposeError, ExpressionError, FunctionError, ValidationError};
use naga::{BinaryOperator, Handle, Module, Type, TypeInner};

use crate::base::{Message, msg};

/// The names of GLSL's commonest types. A line that starts with one is a declaration as GLSL writes it.
const GLSL_TYPES: [&str; 8] = ["float", "int", "bool", "vec2", "vec3", "vec4", "mat3", "mat4"];

/// Explains an error of the parser, which also checks the built-in functions. It gives us only a sentence, so the kind
/// of error is known by how that starts. `text` is the shader.
pub fn explain_parse_error(error: &ParseError, text: &str) -> Message {
    let message = error.message();
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).map(plain_type_name).collect();
    let argument = message.split_once("argument #").and_then(|(_, rest)| rest.split(' ').next());
    let starts = |words: &str| message.starts_with(words);

    match (&quoted[..], argument) {
        ([_, expected, found], _) if starts("the type of") => {
            msg!("wgsl-wrong-type", found = found, expected = expected)
        }
        ([found, expected], _) if starts("automatic conversions") => {
            msg!("wgsl-wrong-type", found = found, expected = expected)
        }
        ([name], Some(number)) if starts("inconsistent type") => {
            msg!("wgsl-mixed-arguments", number = number, name = name)
        }
        ([name], Some(number)) if starts("wrong type") => msg!("wgsl-wrong-argument", number = number, name = name),
        ([name], _) if starts("no definition in scope") => msg!("wgsl-unknown-name", name = name),
        ([name], _) if starts("invalid field accessor") => msg!("wgsl-unknown-field", name = name),
        _ if starts("invalid left-hand side") => msg!("wgsl-not-assignable"),
        _ if starts("expected assignment") && is_glsl_declaration(error, text) => msg!("wgsl-glsl-declaration"),
        _ => msg!("shader-invalid", detail = message),
    }
}

/// The type of a literal, such as `1.0`, has a name that nobody writes. This gives the type that it usually becomes.
fn plain_type_name(name: &str) -> &str {
    match name {
        "{AbstractFloat}" => "f32",
        "{AbstractInt}" => "i32",
        _ => name,
    }
}

fn is_glsl_declaration(error: &ParseError, text: &str) -> bool {
    let before = error.location(text).and_then(|place| text.get(..place.offset as usize));
    before.and_then(|before| before.split_whitespace().last()).is_some_and(|word| GLSL_TYPES.contains(&word))
}

/// Explains an error of the validator.
pub fn explain_validation_error(error: &ValidationError, module: &Module) -> Message {
    if let ValidationError::Function { source, .. } = error
        && let Some(explanation) = explain_function_error(source, module)
    {
        return explanation;
    }
    let causes = std::iter::successors(Some(error as &dyn Error), |&cause| cause.source());
    msg!("shader-invalid", detail = causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}

fn explain_function_error(error: &FunctionError, module: &Module) -> Option<Message> {
    let type_name = |ty: Handle<Type>| module.to_ctx().type_to_string(ty);
    Some(match error {
        FunctionError::Expression { source, .. } => return explain_expression_error(source, module),
        FunctionError::InvalidReturnType { expected_ty: Some(ty), .. } => {
            msg!("wgsl-return", expected = type_name(*ty))
        }
        FunctionError::InvalidIfType(_) => msg!("wgsl-condition"),
        FunctionError::InvalidStoreTypes { .. } => msg!("wgsl-assigned-type"),
        FunctionError::InvalidCall { function, error } => {
            let name = module.functions[*function].name.as_deref()?;
            match error {
                CallError::ArgumentCount { required, seen } => {
                    msg!("wgsl-argument-count", name = name, expected = required, found = seen)
                }
                CallError::ArgumentType { index, required, .. } => {
                    msg!("wgsl-argument-type", number = index + 1, name = name, expected = type_name(*required))
                }
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn explain_expression_error(error: &ExpressionError, module: &Module) -> Option<Message> {
    let type_name =
        |inner: &TypeInner| module.to_ctx().type_resolution_to_string(&TypeResolution::Value(inner.clone()));
    match error {
        ExpressionError::InvalidBinaryOperandTypes { op, lhs_type, rhs_type, .. } => {
            // naga cannot name a struct from its contents alone.
            let is_struct = |inner: &TypeInner| matches!(inner, TypeInner::Struct { .. });
            if is_struct(lhs_type) || is_struct(rhs_type) {
                return None;
            }
            Some(msg!(
                "wgsl-operands",
                operator = symbol_of(*op)?,
                left = type_name(lhs_type),
                right = type_name(rhs_type)
            ))
        }
        ExpressionError::Compose(ComposeError::ComponentCount { given, expected }) => {
            Some(msg!("wgsl-component-count", expected = expected, found = given))
        }
        _ => None,
    }
}

/// How an operator of arithmetic or comparison is written.
fn symbol_of(operator: BinaryOperator) -> Option<&'static str> {
    Some(match operator {
        BinaryOperator::Add => "+",
        BinaryOperator::Subtract => "-",
        BinaryOperator::Multiply => "*",
        BinaryOperator::Divide => "/",
        BinaryOperator::Modulo => "%",
        BinaryOperator::Equal => "==",
        BinaryOperator::NotEqual => "!=",
        BinaryOperator::Less => "<",
        BinaryOperator::LessEqual => "<=",
        BinaryOperator::Greater => ">",
        BinaryOperator::GreaterEqual => ">=",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::scene::import::wgsl::check_text;

    /// This also notices if a new version of naga rewords one of its sentences.
    #[test]
    fn common_type_errors_are_explained_in_plain_words() {
        for (statement, words) in [
            ("let a: f32 = l;", "has the type vec3<f32>, but f32 is needed"),
            ("let a: vec3f = 1.0;", "has the type f32, but vec3<f32> is needed"),
            ("var a = 1; a = 1.5;", "has the type f32, but i32 is needed"),
            ("let a = l + vec4f(1.0);", "+ cannot join vec3<f32> and vec4<f32>"),
            ("let a = max(l, 0.0);", "argument 2 of max has another type"),
            ("let a = normalize(1.0);", "normalize cannot take this type as argument 1"),
            ("let a = vec3f(l, 1.0);", "needs 3 values, and is given 4"),
            ("return l;", "must return the type Terms"),
            ("var a = 1.0; a = l;", "another type than the variable"),
            ("let a = 1.0; a = 2.0;", "cannot be changed"),
            ("if l > vec3f(0.0) { }", "one true or false"),
            ("let a = reaches(l, l);", "argument 1 of reaches must have the type Light"),
            ("let a = reaches(light);", "reaches takes 2 arguments, and is given 1"),
            ("let a = normalise(l);", "nothing is called “normalise”"),
            ("let a = l.w;", "no part called “w”"),
            ("vec3 a = l;", "as GLSL does"),
            ("let a = light + l;", "does not compile"),
        ] {
            let marker = "let shows = ";
            let text =
                include_str!("../../../assets/shaders/toon.wgsl").replace(marker, &format!("{statement} {marker}"));
            let message = check_text(&text).err().unwrap().cause.to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}

//! One step of an explanation, and the ways in which its numbers are written.

use bevy::math::{Mat4, Vec3};

/// One row of an explanation: a named value, and perhaps how it was calculated.
#[derive(Default)]
pub struct Step {
    pub label: String,
    /// The formula in symbols. If there is no calculation, this is the value itself.
    pub formula: String,
    /// Whether `formula` is mathematics, and not a plain value or a name.
    pub is_math: bool,
    /// The formula with its numbers put in, and the result. Each is shown on a line of its own.
    pub numbers: Vec<String>,
    /// A colour to show beside the step.
    pub swatch: Option<Vec3>,
    pub matrix: Option<Mat4>,
}

impl Step {
    /// A step that only states a value or a formula.
    pub(super) fn fact(label: impl ToString, value: impl Into<String>) -> Self {
        Self { label: label.to_string(), formula: value.into(), ..Self::default() }
    }

    /// A step that states a vector.
    pub(super) fn vector(label: impl ToString, value: Vec3) -> Self {
        Self::fact(label, format_tuple(value.as_ref()))
    }

    /// A step that states a colour, with its swatch.
    pub(super) fn color(label: impl ToString, value: Vec3) -> Self {
        Self::fact(label, format_color(value)).with_swatch(value)
    }

    /// A formula, followed by one line that begins with an equals sign.
    pub fn calculation(label: impl ToString, formula: impl Into<String>, numbers: String) -> Self {
        Self { numbers: vec![format!("= {numbers}")], is_math: true, ..Self::fact(label, formula) }
    }

    /// A calculation whose result is a colour. That gets a line of its own, and a swatch.
    pub fn color_calculation(label: impl ToString, formula: impl Into<String>, numbers: String, result: Vec3) -> Self {
        let mut step = Self::calculation(label, formula, numbers).with_swatch(result);
        step.numbers.push(format!("= {}", format_color(result)));
        step
    }

    pub(super) fn with_swatch(self, swatch: Vec3) -> Self {
        Self { swatch: Some(swatch), ..self }
    }
}

/// Writes a number with at most three decimals. Adding zero turns −0 into 0.
pub fn format_number(value: f32) -> String {
    without_trailing_zeros(&format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0))
}

/// Writes a number with at most five decimals. A depth bias, for example, is often less than a thousandth.
pub fn format_precise_number(value: f32) -> String {
    without_trailing_zeros(&format!("{value:.5}"))
}

fn without_trailing_zeros(decimal: &str) -> String {
    decimal.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Writes numbers as `(1, 0.5, 0)`.
pub fn format_tuple(values: &[f32]) -> String {
    let numbers: Vec<String> = values.iter().copied().map(format_number).collect();
    format!("({})", numbers.join(", "))
}

/// Writes a colour as a tuple, or as one number if it is a grey.
pub fn format_color(value: Vec3) -> String {
    if value == Vec3::splat(value.x) { format_number(value.x) } else { format_tuple(value.as_ref()) }
}

/// Writes the product of two colours, without working it out.
pub fn format_product(left: Vec3, right: Vec3) -> String {
    format!("{} × {}", format_color(left), format_color(right))
}

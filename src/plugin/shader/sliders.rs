//! Finds the sliders that a user's shader declares, such as `var<private> bands: f32 = 4.0; // slider 1..8`.

use std::ops::RangeInclusive;

use super::{INTERFACE_WITH_TIME_AND_SLIDERS, interface_of};

/// A variable of a user's shader, whose value the user sets with a slider.
#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub name: String,
    pub default: f32,
    pub range: RangeInclusive<f32>,
}

/// Returns each line that tries to declare a slider: its number, counted from 1, and the slider if the line is well
/// formed.
pub fn declarations(lighting: &str) -> impl Iterator<Item = (usize, Option<Slider>)> {
    let text = if interface_of(lighting) >= INTERFACE_WITH_TIME_AND_SLIDERS { lighting } else { "" };
    text.lines().zip(1..).filter_map(|(line, line_number)| {
        let (code, range) = split_declaration(line)?;
        Some((line_number, parse_slider(code, range)))
    })
}

/// Returns the well-formed sliders of a lighting shader, in the order of their declarations.
pub fn sliders_of(lighting: &str) -> impl Iterator<Item = Slider> {
    declarations(lighting).filter_map(|(_, slider)| slider)
}

/// If a line has code and then a `// slider` comment, returns the code and the rest of that comment.
fn split_declaration(line: &str) -> Option<(&str, &str)> {
    let (code, comment) = line.split_once("//")?;
    if code.trim().is_empty() {
        return None;
    }
    Some((code, comment.trim().strip_prefix("slider")?))
}

/// Reads code such as `var<private> bands: f32 = 4.0;` and a range such as `1..8`.
fn parse_slider(code: &str, range: &str) -> Option<Slider> {
    let declaration = code.trim().strip_prefix("var<private>")?.strip_suffix(';')?;
    let (name_and_type, default) = declaration.split_once('=')?;
    let (name, type_name) = name_and_type.split_once(':')?;

    let (low, high) = range.split_once("..")?;
    let low = parse_number(low)?;
    let high = parse_number(high)?;
    if type_name.trim() != "f32" || low >= high {
        return None;
    }
    Some(Slider { name: name.trim().to_owned(), default: parse_number(default)?, range: low..=high })
}

/// Reads a finite number, which may have WGSL's `f` suffix.
fn parse_number(text: &str) -> Option<f32> {
    let number: f32 = text.trim().trim_end_matches('f').parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}

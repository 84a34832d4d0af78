//! `--sweep KEY=A..B:N`: the values that one key takes in a row of pictures.

use super::{Scene, schema::KeyValue};
use crate::base::{Diagnostic, Message, Result, Source, limits, msg};

/// The values between the two ends are rounded to this many decimal places after the first digit of the step.
const EXTRA_DECIMALS: f64 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The key as `--set` spells it.
    pub key: String,
    /// The value in the first picture. It is one number, or as many as the key has.
    first: Vec<f64>,
    /// The value in the last picture.
    last: Vec<f64>,
    /// The number of pictures.
    count: u32,
}

impl std::str::FromStr for Sweep {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        Self::parse(text).ok_or_else(|| msg!("sweep-syntax", limit = limits::FRAMES))
    }
}

impl Sweep {
    /// A sweep over at least two pictures. `first` and `last` have as many numbers as the key.
    pub fn new(key: String, first: &[f32], last: &[f32], count: u32) -> Self {
        let widened =
            |numbers: &[f32]| numbers.iter().filter_map(|number| finite_number(&KeyValue::Number(*number))).collect();
        Self { key, first: widened(first), last: widened(last), count }
    }

    fn parse(text: &str) -> Option<Self> {
        let (key, rest) = text.split_once('=')?;
        let (range, count) = rest.rsplit_once(':')?;
        let (first, last) = range.split_once("..")?;
        let first = parse_numbers(first.trim())?;
        let last = parse_numbers(last.trim())?;
        let count = count.trim().parse().ok()?;
        if !(2..=limits::FRAMES).contains(&count) || first.len() != last.len() || first.is_empty() {
            return None;
        }
        Some(Self { key: key.trim().to_owned(), first, last, count })
    }

    /// The key's value in each picture.
    pub fn values(&self) -> impl Iterator<Item = Vec<f64>> {
        (0..self.count).map(|index| {
            let ends = self.first.iter().zip(&self.last);
            ends.map(|(first, last)| self.interpolate(*first, *last, index)).collect()
        })
    }

    /// One number of the value in the picture at `index`. It is rounded, so that a short label can show exactly the
    /// value that is drawn.
    fn interpolate(&self, first: f64, last: f64, index: u32) -> f64 {
        let last_index = self.count - 1;
        let step = (last - first) / f64::from(last_index);
        if index == 0 || step == 0.0 {
            return first;
        }
        if index == last_index {
            return last;
        }
        let decimals = (EXTRA_DECIMALS - step.abs().log10().floor()).max(0.0);
        let scale = 10f64.powf(decimals);
        // Adding 0 turns -0 into 0.
        ((first + step * f64::from(index)) * scale).round() / scale + 0.0
    }

    /// The text under the picture that has this value.
    pub fn label(&self, values: &[f64]) -> String {
        if let [value] = values {
            return format!("{} = {value}", self.key);
        }
        let values: Vec<String> = values.iter().map(f64::to_string).collect();
        format!("{} = [{}]", self.key, values.join(", "))
    }

    /// Returns the scene with the key set to this value, and the picture's label. A key that takes only whole numbers
    /// gets the nearest ones.
    pub fn applied(&self, values: &[f64], scene: &Scene, scene_file: &Source) -> Result<(Scene, String)> {
        let apply = |values: &[f64]| -> Result<(Scene, String)> {
            let label = self.label(values);
            let assignment = label.replacen(" = ", "=", 1);
            Ok((scene.clone().overridden(&[assignment], scene_file)?, label))
        };
        let mut outcome = apply(values);
        if outcome.as_ref().is_err_and(|problem| problem.cause.key == "expected-whole-number") {
            let rounded: Vec<f64> = values.iter().map(|value| value.round()).collect();
            outcome = apply(&rounded);
        }
        outcome.map_err(|problem| Diagnostic { file: Some("--sweep".into()), ..problem })
    }
}

/// Reads one end of the range: a number, or a TOML list of numbers.
fn parse_numbers(text: &str) -> Option<Vec<f64>> {
    // Rust's parser comes first, because it also accepts spellings such as ".5".
    let value = match text.parse() {
        Ok(number) => KeyValue::Number(number),
        Err(_) => KeyValue::parse_toml(text)?,
    };
    match value {
        KeyValue::List(items) => items.iter().map(finite_number).collect(),
        single => Some(vec![finite_number(&single)?]),
    }
}

/// Widens a number through its shortest decimal. A cast would make the label of 0.1 read 0.10000000149011612.
fn finite_number(value: &KeyValue) -> Option<f64> {
    match value {
        KeyValue::Number(number) if number.is_finite() => number.to_string().parse().ok(),
        _ => None,
    }
}

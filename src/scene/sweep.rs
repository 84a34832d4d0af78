//! `KEY=A..B:N`: the values that one key takes in a row of pictures.

use toml_edit::Value;

use super::{Scene, read::datum, schema::KeyValue};
use crate::base::{Diagnostic, Message, Result, Source, limits, msg};

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub key: String,
    /// One number each, or as many as the key has.
    ends: [Vec<f64>; 2],
    count: u32,
}

impl std::str::FromStr for Sweep {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        let number = |datum: &KeyValue| match datum {
            // By its shortest decimal, or 0.1 would be labelled 0.100000001.
            KeyValue::Number(number) if number.is_finite() => number.to_string().parse().ok(),
            _ => None,
        };
        let end = |text: &str| match text
            .trim()
            .parse::<f32>()
            .map(KeyValue::Number)
            .ok()
            .or_else(|| Some(datum(&text.trim().parse::<Value>().ok()?)))?
        {
            KeyValue::List(items) => items.iter().map(number).collect::<Option<Vec<f64>>>(),
            one => Some(vec![number(&one)?]),
        };
        let parts = || {
            let (key, rest) = text.split_once('=')?;
            let (range, count) = rest.rsplit_once(':')?;
            let (from, to) = range.split_once("..")?;
            let count = count.trim().parse().ok().filter(|count| (2..=limits::FRAMES).contains(count))?;
            let ends = Some([end(from)?, end(to)?]).filter(|[from, to]| from.len() == to.len() && !from.is_empty())?;
            Some(Self { key: key.trim().to_owned(), ends, count })
        };
        parts().ok_or_else(|| msg!("sweep-syntax", limit = limits::FRAMES))
    }
}

impl Sweep {
    /// Rounded to what a label can show, so that the label is the value drawn.
    pub fn values(&self) -> impl Iterator<Item = Vec<f64>> {
        (0..self.count).map(|index| {
            let value = |(from, to): (&f64, &f64)| {
                let step = (to - from) / f64::from(self.count - 1);
                let scale = 10f64.powf((2.0 - step.abs().log10().floor()).max(0.0));
                match index {
                    _ if index == 0 || step == 0.0 => *from,
                    _ if index == self.count - 1 => *to,
                    _ => ((from + step * f64::from(index)) * scale).round() / scale + 0.0,
                }
            };
            self.ends[0].iter().zip(&self.ends[1]).map(value).collect()
        })
    }

    pub fn label(&self, values: &[f64]) -> String {
        match values {
            [one] => format!("{} = {one}", self.key),
            _ => format!("{} = [{}]", self.key, values.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")),
        }
    }

    /// The scene at one step, and its label. A key that counts takes the nearest whole number.
    pub fn applied(&self, values: &[f64], scene: &Scene, home: &Source) -> Result<(Scene, String)> {
        let attempt = |values: &[f64]| {
            let label = self.label(values);
            Ok((scene.clone().overridden(&[label.replacen(" = ", "=", 1)], home)?, label))
        };
        let outcome: Result<_> = match attempt(values) {
            Err(Diagnostic { cause, .. }) if cause.key == "expected-whole-number" => {
                attempt(&values.iter().map(|value| value.round()).collect::<Vec<_>>())
            }
            outcome => outcome,
        };
        outcome.map_err(|problem| Diagnostic { file: Some("--sweep".into()), ..problem })
    }
}

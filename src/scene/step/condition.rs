//! A condition on one key of a scene, such as `shadows.filter=none` or `light.sun.position.x=2..5`.

use std::ops::RangeInclusive;

use crate::base::{Message, Source, msg};
use crate::scene::Scene;
use crate::scene::overrides::SLIDERS;
use crate::scene::schema::KeyValue;

/// The endings of a path that choose one number of a vector or a colour, each with that number's index.
const COMPONENTS: [(&str, usize); 6] = [(".x", 0), (".y", 1), (".z", 2), (".r", 0), (".g", 1), (".b", 2)];

pub struct Condition<'a> {
    /// The key, as `--set` spells it.
    pub path: &'a str,
    test: Test<'a>,
}

enum Test<'a> {
    /// The key must have this value, which is written as `--set` takes it.
    Equals(&'a str),
    /// One of the key's numbers must lie in the range. With no `component`, all of them must.
    Within { range: RangeInclusive<f32>, component: Option<usize> },
}

impl<'a> Condition<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Message> {
        let (path, value) = text.split_once('=').ok_or_else(|| msg!("condition-syntax"))?;
        let (path, value) = (path.trim(), value.trim());
        // A shader's slider is a single number, and may itself be called x.
        let ending = COMPONENTS.iter().find(|(ending, _)| path.ends_with(ending) && !path.starts_with(SLIDERS));
        let component = ending.map(|(_, index)| *index);
        // One number of a vector is tested as a range that has no width.
        let ends = value.split_once("..").or(component.map(|_| (value, value)));
        let range =
            ends.and_then(|(min, max)| Some(parse_end(min, f32::NEG_INFINITY)?..=parse_end(max, f32::INFINITY)?));

        match range {
            Some(range) if range.is_empty() => Err(msg!("interval-inverted")),
            Some(range) => {
                let path = ending.and_then(|(ending, _)| path.strip_suffix(ending)).unwrap_or(path);
                Ok(Self { path, test: Test::Within { range, component } })
            }
            // A path or a name may have two dots in it too.
            None => Ok(Self { path, test: Test::Equals(value) }),
        }
    }

    /// Whether the condition holds. It fails if the scene has no such key, or the key can have no such value.
    pub fn holds(&self, scene: &Scene) -> Result<bool, Message> {
        let values = scene.values_at(self.path)?;
        match &self.test {
            Test::Equals(written) => {
                let mut wanted = scene.clone();
                wanted.assign(self.path, written, &Source::nowhere())?;
                Ok(values == wanted.values_at(self.path)?)
            }
            Test::Within { range, component } => {
                // A slider that has not been moved has no value in the scene.
                let mut holds = !values.is_empty();
                for value in &values {
                    holds &= numbers_of(value, *component)?.iter().all(|number| range.contains(number));
                }
                Ok(holds)
            }
        }
    }
}

/// Reads one end of a range. An end that is left out is `open_end`.
fn parse_end(text: &str, open_end: f32) -> Option<f32> {
    if text.trim().is_empty() { Some(open_end) } else { text.trim().parse().ok() }
}

/// All the numbers of a value, or only the one at the index `component`.
fn numbers_of(value: &KeyValue, component: Option<usize>) -> Result<Vec<f32>, Message> {
    let items = match (value, component) {
        (KeyValue::List(items), Some(index)) => items.get(index..=index).unwrap_or(&[KeyValue::Other]),
        (KeyValue::List(items), None) => items,
        // A size that is the same along every axis is one number.
        (single, _) => std::slice::from_ref(single),
    };
    let number = |item: &KeyValue| if let KeyValue::Number(number) = item { Some(*number) } else { None };
    items.iter().map(number).collect::<Option<_>>().ok_or_else(|| msg!("condition-not-number"))
}

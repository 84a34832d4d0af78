//! JSON whose values know their places in the file.

use bevy::math::Vec3;
use jsonc_parser::{ast::Value, common::Ranged};

use super::{ByteRange, Course, number};
use crate::base::{Diagnostic, Message, Result, msg};

pub fn parse<'a>(course: &Course<'a>) -> Result<Value<'a>> {
    let parsed = jsonc_parser::parse_to_ast(course.text, &Default::default(), &Default::default());
    let parsed = parsed.map_err(|error| {
        course.error(&(error.range().start..error.range().end), msg!("json-syntax", detail = error.kind()))
    })?;
    parsed.value.ok_or_else(|| msg!("file-empty").into())
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    text: &'a str,
    value: &'a Value<'a>,
    /// Its own, or that of the list that it is in.
    pub key: &'a str,
}

impl<'a> Node<'a> {
    pub fn new(course: &Course<'a>, value: &'a Value<'a>, key: &'a str) -> Self {
        Self { text: course.text, value, key }
    }

    pub fn span(self) -> ByteRange {
        self.value.start()..self.value.end()
    }

    pub fn error(self, cause: Message) -> Diagnostic {
        let problem = Diagnostic::from(cause).at(self.text, Some(self.span()));
        if self.key.is_empty() { problem } else { problem.for_key(self.key) }
    }

    /// In the file's order.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = Self> {
        let entries = self.value.as_object().into_iter().flat_map(|object| &object.properties);
        entries.map(move |entry| Self { value: &entry.value, key: entry.name.as_str(), ..self })
    }

    /// Its entries whose keys are not among these, which spaces part.
    pub fn others(self, known: &'static str) -> Result<impl Iterator<Item = Self>> {
        self.value.as_object().ok_or_else(|| self.error(msg!("json-expected-object")))?;
        Ok(self.entries().filter(|entry| known.split(' ').all(|key| key != entry.key)))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().rfind(|entry| entry.key == key)
    }

    pub fn need(self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(msg!("missing-key")).for_key(key))
    }

    pub fn or<T>(self, key: &str, default: T, read: fn(Self) -> Result<T>) -> Result<T> {
        self.get(key).map_or(Ok(default), read)
    }

    pub fn items(self) -> Result<Vec<Self>> {
        let list = self.value.as_array().ok_or_else(|| self.error(msg!("expected-list")))?;
        Ok(list.elements.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn text(self) -> Result<&'a str> {
        self.value.as_string_lit().map(|text| &*text.value).ok_or_else(|| self.error(msg!("expected-text")))
    }

    pub fn number(self) -> Result<f32> {
        number(self.value.as_number_lit().map_or("", |number| number.value)).map_err(|cause| self.error(cause))
    }

    pub fn numbers<const N: usize>(self) -> Result<[f32; N]> {
        let numbers: Vec<f32> =
            self.items().unwrap_or_default().into_iter().map(Self::number).collect::<Result<_>>()?;
        numbers.try_into().map_err(|_| self.error(msg!("expected-numbers", count = N)))
    }

    pub fn vector(self) -> Result<Vec3> {
        self.numbers().map(Vec3::from)
    }

    /// Its text, which must be one of these.
    pub fn choice(self, names: &[&'static str]) -> Result<&'static str> {
        Ok(names[crate::scene::schema::choose(names, self.text()?).map_err(|cause| self.error(cause))?])
    }
}

//! Words and numbers of the formats that are plain text, each with its place.

use std::str::SplitWhitespace;

use bevy::math::Vec3;

use super::{ByteRange, Course, number};
use crate::base::{Diagnostic, Message, Result, msg};

pub struct Words<'a> {
    text: &'a str,
    rest: SplitWhitespace<'a>,
    /// Of the last word taken.
    pub span: ByteRange,
}

/// Each line that says something, with its first word taken. `#` starts a comment.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, Words<'_>)> {
    text.lines().filter_map(|line| {
        let mut words = Words::new(text, line.split('#').next()?);
        Some((words.word()?, words))
    })
}

impl<'a> Words<'a> {
    /// `part` lies within `text`.
    pub fn new(text: &'a str, part: &'a str) -> Self {
        Self { text, rest: part.split_whitespace(), span: 0..0 }
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let word = self.rest.next()?;
        let start = word.as_ptr().addr() - self.text.as_ptr().addr();
        self.span = start..start + word.len();
        Some(word)
    }

    pub fn has_more(&self) -> bool {
        self.rest.clone().next().is_some()
    }

    pub fn error(&self, cause: Message) -> Diagnostic {
        Diagnostic::from(cause).at(self.text, Some(self.span.clone()))
    }

    pub fn numbers<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for slot in &mut numbers {
            let word = self.word().ok_or_else(|| self.error(msg!("course-too-short")))?;
            *slot = number(word).map_err(|cause| self.error(cause))?;
        }
        Ok(numbers)
    }

    pub fn number(&mut self) -> Result<f32> {
        self.numbers().map(|[number]| number)
    }

    pub fn count(&mut self) -> Result<usize> {
        let number = self.number()?;
        if number >= 0.0 && number.fract() == 0.0 {
            Ok(number as usize)
        } else {
            Err(self.error(msg!("expected-whole-number")))
        }
    }

    pub fn vector(&mut self) -> Result<Vec3> {
        self.numbers().map(Vec3::from)
    }

    /// Nothing more is expected.
    pub fn end(mut self, course: &mut Course) {
        if self.word().is_some() {
            course.warn(&self.span, msg!("course-trailing"));
        }
    }
}

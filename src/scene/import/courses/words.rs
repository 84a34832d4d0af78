//! Reads the words and numbers of the plain-text formats, and keeps the place of each for errors.

use std::str::SplitWhitespace;

use bevy::math::Vec3;

use super::{ByteRange, SceneBuilder, parse_number};
use crate::base::{Diagnostic, Message, Result, msg};

/// The words of a line or of a whole file. Each method that reads takes the next ones.
pub struct Words<'a> {
    /// The text of the whole file.
    file_text: &'a str,
    unread: SplitWhitespace<'a>,
    /// The place of the last word that was read.
    pub span: ByteRange,
}

/// Splits each line into its first word and the remaining words. `#` starts a comment, and empty lines are skipped.
pub fn commands(file_text: &str) -> impl Iterator<Item = (&str, Words<'_>)> {
    file_text.lines().filter_map(|line| {
        let without_comment = line.split('#').next()?;
        let mut words = Words::new(file_text, without_comment);
        let command = words.word()?;
        Some((command, words))
    })
}

impl<'a> Words<'a> {
    /// Starts to read `part`, which must be a slice of `file_text`.
    pub fn new(file_text: &'a str, part: &'a str) -> Self {
        Self { file_text, unread: part.split_whitespace(), span: 0..0 }
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let word = self.unread.next()?;
        let start = word.as_ptr().addr() - self.file_text.as_ptr().addr();
        self.span = start..start + word.len();
        Some(word)
    }

    /// Reads a word that must be there.
    pub fn require_word(&mut self) -> Result<&'a str> {
        self.word().ok_or_else(|| self.error(msg!("course-too-short")))
    }

    pub fn has_more(&self) -> bool {
        self.unread.clone().next().is_some()
    }

    /// Makes an error that points to the last word that was read.
    pub fn error(&self, cause: Message) -> Diagnostic {
        Diagnostic::from(cause).at(self.file_text, Some(self.span.clone()))
    }

    pub fn number(&mut self) -> Result<f32> {
        let word = self.require_word()?;
        parse_number(word).map_err(|cause| self.error(cause))
    }

    pub fn numbers<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    /// Reads a whole number that is not negative.
    pub fn whole_number(&mut self) -> Result<usize> {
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

    /// Passes over all the words that are left.
    pub fn skip_rest(&mut self) {
        while self.word().is_some() {}
    }

    /// Gives a warning if any word is left.
    pub fn expect_end(mut self, builder: &mut SceneBuilder) {
        if self.word().is_some() {
            builder.warn(&self.span, msg!("course-trailing"));
        }
    }
}

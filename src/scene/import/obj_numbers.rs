//! Parses the coordinates and indices in the statements of an OBJ file.

use std::num::NonZeroU32;

use super::text::{expected_number, parse_number, words};
use crate::base::{Result, msg};

/// An index into one of the reader's lists. It is stored counted from 1, so that an `Option` of it takes only four
/// bytes. A large model needs millions of these.
#[derive(Clone, Copy, PartialEq)]
pub struct ListIndex(NonZeroU32);

impl ListIndex {
    /// `index` counts from 0.
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Returns the index counted from 0.
    #[inline]
    pub fn get(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Parses up to `N` numbers, and also returns how many there were. The missing ones are 0.
pub fn parse_numbers<const N: usize>(text: &[u8], min_count: usize) -> Result<([f64; N], usize)> {
    let mut numbers = [0.0; N];
    let mut count = 0;
    for (slot, word) in numbers.iter_mut().zip(words(text)) {
        let Some(number) = parse_number(word) else { break };
        *slot = number;
        count += 1;
    }
    if count < min_count { Err(expected_number()) } else { Ok((numbers, count)) }
}

/// Parses an index into a list that has `list_length` items so far. OBJ counts from 1, and a negative index counts back
/// from the end. Empty text gives `None`.
#[inline]
pub fn parse_index(text: &[u8], list_length: usize) -> Result<Option<ListIndex>> {
    let (is_negative, digits) = match text {
        [] => return Ok(None),
        [b'-', digits @ ..] => (true, digits),
        [b'+', digits @ ..] => (false, digits),
        digits => (false, digits),
    };
    let Some(number) = parse_digits(digits) else {
        return Err(msg!("line-unreadable", detail = msg!("expected-whole-number")).into());
    };
    let number = number as usize;
    if !(1..=list_length).contains(&number) {
        return Err(msg!("index-out-of-range", index = text.escape_ascii(), count = list_length).into());
    }
    Ok(Some(ListIndex::new(if is_negative { list_length - number } else { number - 1 })))
}

/// Parses the index of a corner's texture coordinates or normal, which may be absent.
#[inline]
pub fn parse_attribute_index(text: Option<&[u8]>, list_length: usize) -> Result<Option<ListIndex>> {
    match text {
        // Some exporters write 0 for an attribute that a face does not have.
        None | Some(b"0") => Ok(None),
        Some(text) => parse_index(text, list_length),
    }
}

/// Parses decimal digits. Returns `None` if there is any other character, or if the number is too large.
#[inline]
fn parse_digits(digits: &[u8]) -> Option<u32> {
    let mut number: u32 = 0;
    for &byte in digits {
        let digit = char::from(byte).to_digit(10)?;
        number = number.checked_mul(10)?.checked_add(digit)?;
    }
    Some(number)
}

//! Parses the coordinates and indices in the statements of an OBJ file.

use std::num::NonZeroU32;

use super::text::{expected_number, parse_number, words};
use crate::base::{Result, msg};

/// Any number with this many digits fits into a `u32`.
const MAX_PLAIN_DIGITS: usize = 9;

/// An index into one of the reader's lists. It is stored counted from 1, so that an `Option` of it takes only four
/// bytes. A large model needs millions of these.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// A corner of a face, which the file writes as `position/uv/normal`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceCorner {
    pub position: ListIndex,
    pub uv: Option<ListIndex>,
    pub normal: Option<ListIndex>,
}

/// Parses up to `N` numbers, and also returns how many there were. The missing ones are 0.
pub fn parse_numbers<const N: usize>(text: &[u8], min_count: usize) -> Result<([f64; N], usize)> {
    let mut numbers = [0.0; N];
    let mut count = 0;
    // Most numbers are plain, and are parsed without a search for the word's end.
    let mut rest = text;
    while count < N
        && let Ok((number, length)) = fast_float2::parse_partial(rest)
        && let Some(next_word) = after_word(&rest[length..])
    {
        numbers[count] = number;
        count += 1;
        rest = next_word;
    }
    for (slot, word) in numbers[count..].iter_mut().zip(words(rest)) {
        let Some(number) = parse_number(word) else { break };
        *slot = number;
        count += 1;
    }
    if count < min_count { Err(expected_number()) } else { Ok((numbers, count)) }
}

/// Skips the spaces at the end of a word. Returns `None` if the word goes on.
#[inline]
fn after_word(rest: &[u8]) -> Option<&[u8]> {
    rest.first().is_none_or(u8::is_ascii_whitespace).then(|| rest.trim_ascii_start())
}

/// Fills `corners` from the text that follows `f`. `list_lengths` are the numbers of positions, texture coordinates and
/// normals so far.
pub fn parse_corners(text: &[u8], list_lengths: [usize; 3], corners: &mut Vec<FaceCorner>) -> Result<()> {
    corners.clear();
    let mut rest = text;
    while let Some((corner, next_word)) = parse_plain_corner(rest, list_lengths) {
        corners.push(corner);
        rest = next_word;
    }

    let mut is_position_missing = false;
    for word in words(rest) {
        match parse_any_corner(word, list_lengths)? {
            Some(corner) => corners.push(corner),
            None => is_position_missing = true,
        }
    }
    if is_position_missing || corners.len() < 3 { Err(msg!("face-too-short").into()) } else { Ok(()) }
}

/// Parses the corner at the start of the text in one pass, and returns it with the text that follows. It gives up on
/// anything but valid indices without a sign, which is what nearly all of a large file has.
#[inline]
fn parse_plain_corner(text: &[u8], list_lengths: [usize; 3]) -> Option<(FaceCorner, &[u8])> {
    let mut indices = [None; 3];
    let mut rest = text;
    for (slot, list_length) in indices.iter_mut().zip(list_lengths) {
        let mut number: u64 = 0;
        let length_before = rest.len();
        // Only a number with too many digits can wrap around, and that is turned down below.
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            rest = after;
        }
        match length_before - rest.len() {
            0 => {}
            1..=MAX_PLAIN_DIGITS if number <= list_length as u64 => {
                *slot = Some(ListIndex(NonZeroU32::new(number as u32)?))
            }
            _ => return None,
        }
        let [b'/', after @ ..] = rest else { break };
        rest = after;
    }
    let [position, uv, normal] = indices;
    Some((FaceCorner { position: position?, uv, normal }, after_word(rest)?))
}

/// Parses one word as a corner. Returns `None` if it has no position.
fn parse_any_corner(word: &[u8], [positions, uvs, normals]: [usize; 3]) -> Result<Option<FaceCorner>> {
    let mut fields = word.split(|byte| *byte == b'/');
    let position = parse_index(fields.next().unwrap_or_default(), positions)?;
    let uv = parse_attribute_index(fields.next(), uvs)?;
    let normal = parse_attribute_index(fields.next(), normals)?;
    Ok(position.map(|position| FaceCorner { position, uv, normal }))
}

/// Parses an index into a list that has `list_length` items so far. OBJ counts from 1, and a negative index counts back
/// from the end. Empty text gives `None`.
fn parse_index(text: &[u8], list_length: usize) -> Result<Option<ListIndex>> {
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
fn parse_attribute_index(text: Option<&[u8]>, list_length: usize) -> Result<Option<ListIndex>> {
    match text {
        // Some exporters write 0 for an attribute that a face does not have.
        None | Some(b"0") => Ok(None),
        Some(text) => parse_index(text, list_length),
    }
}

/// Parses decimal digits. Returns `None` if there is any other character, or if the number is too large.
fn parse_digits(digits: &[u8]) -> Option<u32> {
    let mut number: u32 = 0;
    for &byte in digits {
        let digit = char::from(byte).to_digit(10)?;
        number = number.checked_mul(10)?.checked_add(digit)?;
    }
    Some(number)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn the_quick_way_reads_a_corner_as_the_general_one_does(word in "([0-9]{0,2}/?){1,4}[-#x]?|[0-9]{8,21}") {
            let lengths = [60, 30, 90];
            if let Some((corner, rest)) = parse_plain_corner(word.as_bytes(), lengths) {
                prop_assert_eq!((Some(corner), rest.len()), (parse_any_corner(word.as_bytes(), lengths).unwrap(), 0));
            }
        }

        #[test]
        fn the_quick_way_reads_numbers_as_word_by_word(text in "(-?[0-9]{1,2}([.,e#][0-9]?)?[ \t]{1,2}){0,5}[1#]?") {
            let by_word: Vec<f64> = words(text.as_bytes()).map_while(parse_number).take(4).collect();
            let (numbers, count) = parse_numbers::<4>(text.as_bytes(), 0).unwrap();
            prop_assert_eq!(format!("{:?}", &numbers[..count]), format!("{by_word:?}"));
        }
    }
}

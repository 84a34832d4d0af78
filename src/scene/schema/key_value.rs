//! A key's value of any type. It is made from TOML, and checked as it is converted to the type that a key needs.

use std::ops::RangeInclusive;

use bevy::color::Srgba;
use bevy::math::{Mat4, UVec2, Vec3, Vec4};
use toml_edit::{Item as TomlItem, Value as TomlValue};

use crate::base::{Message, Source, limits, msg};
use crate::geometry::shapes::Rows;

/// The ranges of a key that holds a number.
#[derive(Clone)]
pub struct NumberRange {
    /// The values that the key may take.
    pub allowed: RangeInclusive<f32>,
    /// The values that its slider offers.
    pub usual: RangeInclusive<f32>,
}

impl NumberRange {
    pub const ANY: RangeInclusive<f32> = -limits::MAGNITUDE..=limits::MAGNITUDE;
    pub const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=limits::MAGNITUDE;
    pub const POSITIVE: RangeInclusive<f32> = 1.0 / limits::MAGNITUDE..=limits::MAGNITUDE;
}

/// A key's value, whatever its type.
#[derive(Clone, Debug, PartialEq)]
pub enum KeyValue {
    Flag(bool),
    Number(f32),
    Text(String),
    File(Option<Source>),
    List(Vec<KeyValue>),
    /// A list of rows of three numbers. It may be very long, so its copies share their memory.
    Rows(Rows),
    Table(Vec<(String, KeyValue)>),
    /// A date or a list of tables, which no key takes.
    Other,
}

impl KeyValue {
    /// Reads a text as one TOML value. Returns `None` if it is not one.
    pub fn parse_toml(text: &str) -> Option<Self> {
        let value: TomlValue = text.parse().ok()?;
        Some(Self::from_toml_value(&value))
    }

    pub fn from_toml_value(value: &TomlValue) -> Self {
        match value {
            TomlValue::Boolean(flag) => Self::Flag(*flag.value()),
            TomlValue::Integer(integer) => Self::Number(*integer.value() as f32),
            TomlValue::Float(real) => Self::Number(*real.value() as f32),
            TomlValue::String(text) => Self::Text(text.value().clone()),
            TomlValue::Array(items) => Self::List(items.iter().map(Self::from_toml_value).collect()),
            TomlValue::InlineTable(table) => {
                Self::Table(table.iter().map(|(key, value)| (key.to_owned(), Self::from_toml_value(value))).collect())
            }
            TomlValue::Datetime(_) => Self::Other,
        }
    }

    /// Converts a value or a table. A table with a header gives the same result as an inline one.
    pub fn from_toml_item(item: &TomlItem) -> Self {
        match item {
            TomlItem::Value(value) => Self::from_toml_value(value),
            TomlItem::Table(table) => {
                Self::Table(table.iter().map(|(key, item)| (key.to_owned(), Self::from_toml_item(item))).collect())
            }
            TomlItem::ArrayOfTables(_) | TomlItem::None => Self::Other,
        }
    }

    pub(super) fn from_numbers(numbers: &[f32]) -> Self {
        Self::List(numbers.iter().copied().map(Self::Number).collect())
    }

    pub(super) fn from_vectors(vectors: &[Vec3]) -> Self {
        Self::List(vectors.iter().map(|vector| Self::from_numbers(&vector.to_array())).collect())
    }

    /// Converts a point or a direction in OpenGL's homogeneous coordinates `[x, y, z, w]` to three numbers. Returns
    /// `None` if the value is not such a list, or if this key has no use for one.
    pub(super) fn convert_homogeneous(&self, key: &str) -> Result<Option<Self>, Message> {
        let Self::List(items) = self else { return Ok(None) };
        let [Self::Number(x), Self::Number(y), Self::Number(z), Self::Number(w)] = items[..] else {
            return Ok(None);
        };
        match key {
            "position" if w == 0.0 => {
                // OpenGL writes a directional light in this way. Subtracting from 0 avoids printing "-0.0".
                let direction = [0.0 - x, 0.0 - y, 0.0 - z];
                Err(msg!("position-at-infinity", direction = format!("{direction:?}")))
            }
            "position" | "look_at" => Ok(Some(Self::from_numbers(&[x / w, y / w, z / w]))),
            "direction" | "up" | "normal" if w == 0.0 => Ok(Some(Self::from_numbers(&[x, y, z]))),
            _ => Ok(None),
        }
    }

    pub(super) fn to_flag(&self) -> Result<bool, Message> {
        let Self::Flag(flag) = self else { return Err(msg!("expected-flag")) };
        Ok(*flag)
    }

    /// Returns the number, if it lies in the range.
    pub fn to_number(&self, range: &RangeInclusive<f32>) -> Result<f32, Message> {
        let Self::Number(number) = *self else { return Err(msg!("expected-number")) };
        if range.contains(&number) {
            Ok(number)
        } else if !number.is_finite() {
            Err(msg!("not-finite"))
        } else if number <= 0.0 && *range == NumberRange::POSITIVE {
            Err(msg!("not-positive"))
        } else {
            Err(msg!("out-of-range", value = number, min = range.start(), max = range.end()))
        }
    }

    pub(super) fn to_whole_number(&self, range: &RangeInclusive<u32>) -> Result<u32, Message> {
        let number = self.to_number(&(*range.start() as f32..=*range.end() as f32))?;
        if number.fract() == 0.0 { Ok(number as u32) } else { Err(msg!("expected-whole-number")) }
    }

    /// Converts each item of a list with `convert`.
    pub(super) fn to_list<T>(&self, convert: impl Fn(&Self) -> Result<T, Message>) -> Result<Vec<T>, Message> {
        let Self::List(items) = self else { return Err(msg!("expected-list")) };
        items.iter().map(convert).collect()
    }

    /// Converts a list of exactly `N` numbers.
    pub(super) fn to_numbers<const N: usize>(&self) -> Result<[f32; N], Message> {
        let wrong_count = || msg!("expected-numbers", count = N);
        let Self::List(_) = self else { return Err(wrong_count()) };
        let numbers = self.to_list(|item| item.to_number(&NumberRange::ANY))?;
        numbers.try_into().map_err(|_| wrong_count())
    }

    pub(super) fn to_vector(&self) -> Result<Vec3, Message> {
        self.to_numbers().map(Vec3::from)
    }

    /// Converts a picture's width and height.
    pub(super) fn to_pixels(&self) -> Result<UVec2, Message> {
        let sides = self.to_list(|side| side.to_whole_number(&(0..=limits::RENDER_SIDE)))?;
        let [width, height] = sides[..] else { return Err(msg!("expected-numbers", count = 2)) };
        Ok(UVec2::new(width, height))
    }

    /// Converts four rows of four numbers.
    pub(super) fn to_matrix(&self) -> Result<Mat4, Message> {
        let rows = self.to_list(Self::to_numbers::<4>).map_err(|_| msg!("expected-matrix"))?;
        let rows: [[f32; 4]; 4] = rows.try_into().map_err(|_| msg!("expected-matrix"))?;
        Ok(Mat4::from_cols_array_2d(&rows).transpose())
    }

    /// Converts `[r, g, b]`, `[r, g, b, a]`, one number for a grey, `"#rgb"` or `"#rrggbb"`.
    pub(super) fn to_color(&self) -> Result<Vec3, Message> {
        match self {
            Self::List(items) if items.len() == 3 => self.to_vector(),
            // The fourth number is OpenGL's alpha, which lighting does not use.
            Self::List(items) if items.len() == 4 => Ok(Vec4::from(self.to_numbers()?).truncate()),
            Self::Number(_) => self.to_number(&NumberRange::ANY).map(Vec3::splat),
            Self::Text(text) => parse_hex_color(text).ok_or_else(|| msg!("expected-color")),
            _ => Err(msg!("expected-color")),
        }
    }

    pub(super) fn to_text(&self) -> Result<&str, Message> {
        let Self::Text(text) = self else { return Err(msg!("expected-text")) };
        Ok(text)
    }

    /// Converts a path that is relative to `scene_file`. An empty path names no file.
    pub(super) fn to_file(&self, scene_file: &Source) -> Result<Option<Source>, Message> {
        if let Self::File(file) = self {
            return Ok(file.clone());
        }
        let path = self.to_text()?;
        if path.is_empty() {
            return Ok(None);
        }
        // In TOML, the Windows path "maps\new.png" holds a line break.
        if path.contains(char::is_control) {
            return Err(msg!("path-has-escape"));
        }
        Ok(Some(scene_file.resolve(path)))
    }
}

/// Reads `#rgb` or `#rrggbb`.
fn parse_hex_color(text: &str) -> Option<Vec3> {
    let digits = text.trim().strip_prefix('#')?;
    if !matches!(digits.len(), 3 | 6) {
        return None;
    }
    let color = Srgba::hex(digits).ok()?;
    Some(Vec3::new(color.red, color.green, color.blue))
}

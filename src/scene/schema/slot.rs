//! Gets and sets the value of one key, whatever its type.

use std::{collections::BTreeMap, ops::RangeInclusive};

use bevy::math::{Mat4, UVec2, Vec2, Vec3};

use super::file_kind::FileKind;
use super::key_value::{KeyValue, NumberRange};
use super::spelling::choose;
use crate::base::{Choice, Message, Source, msg};
use crate::geometry::shapes::Rows;
use crate::optics::mistakes::{Mistake, Mistakes};

/// A reference to a key's value in a scene. The variant decides how the value is written in a file, and which control
/// a panel shows for it.
pub enum Slot<'a> {
    Flag(&'a mut bool),
    Real(&'a mut f32, NumberRange),
    /// A whole number, with the values that it may take.
    Count(&'a mut u32, RangeInclusive<u32>),
    Pair(&'a mut Vec2),
    /// Three numbers, with the step by which dragging in a panel changes them.
    Vector(&'a mut Vec3, f32),
    /// Three numbers, which a file may write as one if they are equal.
    Size(&'a mut Vec3),
    Color(&'a mut Vec3),
    /// The corners of a quad.
    Corners(&'a mut [Vec3; 4]),
    Choice(&'a mut dyn Choice),
    /// A text of one line.
    Line(&'a mut String),
    /// A text of several lines.
    Prose(&'a mut String),
    MaterialName(&'a mut String),
    File(&'a mut Option<Source>, FileKind),
    Mistakes(&'a mut Mistakes),
    /// A list of numbers, none of which is negative.
    Reals(&'a mut Vec<f32>),
    Colors(&'a mut Vec<Vec3>),
    /// A picture's width and height.
    Pixels(&'a mut UVec2),
    /// A matrix, which a file writes row by row.
    Matrix(&'a mut Mat4),
    /// Any number of rows of three numbers.
    Rows(&'a mut Rows),
    MaterialNames(&'a mut Vec<String>),
    /// A list of texts of one line each. A file may write a list of one as the text alone.
    Lines(&'a mut Vec<String>),
    /// The two ends of a range of numbers, the lower one first. An empty list stands for no range.
    Interval(&'a mut Option<Vec2>),
    /// Numbers with names that the user chooses.
    Named(&'a mut BTreeMap<String, f32>),
}

/// Makes the slot of a real number. A file may give any value in `allowed`, and a slider offers those in `usual`.
pub fn real(value: &mut f32, allowed: RangeInclusive<f32>, usual: RangeInclusive<f32>) -> Slot<'_> {
    Slot::Real(value, NumberRange { allowed, usual })
}

impl Slot<'_> {
    pub fn get(&self) -> KeyValue {
        match self {
            Self::Flag(flag) => KeyValue::Flag(**flag),
            Self::Real(real, _) => KeyValue::Number(**real),
            Self::Count(count, _) => KeyValue::Number(**count as f32),
            Self::Pair(pair) => KeyValue::from_numbers(&pair.to_array()),
            Self::Size(size) if **size == Vec3::splat(size.x) => KeyValue::Number(size.x),
            Self::Vector(vector, _) | Self::Size(vector) | Self::Color(vector) => {
                KeyValue::from_numbers(&vector.to_array())
            }
            Self::Corners(corners) => KeyValue::from_vectors(&corners[..]),
            Self::Choice(choice) => KeyValue::Text(choice.name().to_owned()),
            Self::Line(text) | Self::Prose(text) | Self::MaterialName(text) => KeyValue::Text(text.to_string()),
            Self::File(file, _) => KeyValue::File((**file).clone()),
            Self::Mistakes(mistakes) => {
                KeyValue::List(mistakes.iter().map(|mistake| KeyValue::Text(mistake.name().to_owned())).collect())
            }
            Self::Reals(reals) => KeyValue::from_numbers(reals),
            Self::Colors(colors) => KeyValue::from_vectors(colors),
            Self::Pixels(size) => KeyValue::from_numbers(&size.as_vec2().to_array()),
            Self::Matrix(matrix) => {
                let rows = matrix.transpose().to_cols_array_2d();
                KeyValue::List(rows.iter().map(|row| KeyValue::from_numbers(row)).collect())
            }
            Self::Rows(rows) => KeyValue::Rows(Rows::clone(rows)),
            Self::MaterialNames(texts) | Self::Lines(texts) => {
                KeyValue::List(texts.iter().cloned().map(KeyValue::Text).collect())
            }
            Self::Interval(Some(ends)) => KeyValue::from_numbers(&ends.to_array()),
            Self::Interval(None) => KeyValue::List(Vec::new()),
            Self::Named(numbers) => KeyValue::Table(
                numbers.iter().map(|(name, number)| (name.clone(), KeyValue::Number(*number))).collect(),
            ),
        }
    }

    /// Stores `value`. If it has the wrong type or is out of range, the old value stays. Paths are relative to
    /// `scene_file`.
    pub fn set(&mut self, value: &KeyValue, scene_file: &Source) -> Result<(), Message> {
        match self {
            Self::Flag(flag) => **flag = value.to_flag()?,
            Self::Real(real, range) => **real = value.to_number(&range.allowed)?,
            Self::Count(count, range) => **count = value.to_whole_number(range)?,
            Self::Pair(pair) => **pair = Vec2::from(value.to_numbers()?),
            Self::Size(size) if matches!(value, KeyValue::Number(_)) => {
                **size = Vec3::splat(value.to_number(&NumberRange::ANY)?);
            }
            Self::Vector(vector, _) | Self::Size(vector) => **vector = value.to_vector()?,
            Self::Color(color) => **color = value.to_color()?,
            Self::Corners(corners) => {
                let points = value.to_list(KeyValue::to_vector)?;
                **corners = points.try_into().map_err(|_| msg!("expected-corners"))?;
            }
            Self::Choice(choice) => choice.select(choose(choice.names(), value.to_text()?)?),
            Self::Line(text) | Self::Prose(text) | Self::MaterialName(text) => {
                **text = value.to_text()?.replace("\r\n", "\n");
            }
            Self::File(file, _) => **file = value.to_file(scene_file)?,
            Self::Mistakes(mistakes) => **mistakes = to_mistakes(value)?,
            Self::Reals(reals) => **reals = value.to_list(|real| real.to_number(&NumberRange::NOT_NEGATIVE))?,
            Self::Colors(colors) => **colors = value.to_list(KeyValue::to_color)?,
            Self::Pixels(size) => **size = value.to_pixels()?,
            Self::Matrix(matrix) => **matrix = value.to_matrix()?,
            Self::Rows(rows) => **rows = to_rows(value)?,
            Self::MaterialNames(names) => **names = value.to_list(|name| name.to_text().map(String::from))?,
            Self::Lines(lines) => **lines = to_lines(value)?,
            Self::Interval(ends) => **ends = to_interval(value)?,
            Self::Named(numbers) => **numbers = to_named_numbers(value)?,
        }
        Ok(())
    }
}

/// Converts a list of mistakes' names, or one text with commas between the names.
fn to_mistakes(value: &KeyValue) -> Result<Mistakes, Message> {
    if let KeyValue::Text(names) = value {
        return names.split(',').filter(|name| !name.is_empty()).map(find_mistake).collect();
    }
    let mistakes = value.to_list(|name| find_mistake(name.to_text()?))?;
    Ok(mistakes.into_iter().collect())
}

fn find_mistake(name: &str) -> Result<Mistake, Message> {
    let names: Vec<&str> = Mistake::all().map(Mistake::name).collect();
    let index = choose(&names, name)?;
    Ok(Mistake::named(names[index]).unwrap_or_default())
}

fn to_lines(value: &KeyValue) -> Result<Vec<String>, Message> {
    match value {
        KeyValue::Text(line) => Ok(vec![line.clone()]),
        _ => value.to_list(|line| line.to_text().map(String::from)),
    }
}

fn to_interval(value: &KeyValue) -> Result<Option<Vec2>, Message> {
    if *value == KeyValue::List(Vec::new()) {
        return Ok(None);
    }
    let [min, max] = value.to_numbers()?;
    if min <= max { Ok(Some(Vec2::new(min, max))) } else { Err(msg!("interval-inverted")) }
}

fn to_rows(value: &KeyValue) -> Result<Rows, Message> {
    if let KeyValue::Rows(rows) = value {
        return Ok(rows.clone());
    }
    Ok(value.to_list(KeyValue::to_vector)?.into())
}

fn to_named_numbers(value: &KeyValue) -> Result<BTreeMap<String, f32>, Message> {
    let KeyValue::Table(entries) = value else { return Err(msg!("expected-named-numbers")) };
    let mut numbers = BTreeMap::new();
    for (name, number) in entries {
        numbers.insert(name.clone(), number.to_number(&NumberRange::ANY)?);
    }
    Ok(numbers)
}

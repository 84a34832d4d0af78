//! The description of a table's keys that the reader, the writer, `--set`, reloading and the panels all work from.

use std::{collections::BTreeMap, ops::RangeInclusive};

use bevy::math::{Mat4, UVec2, Vec2, Vec3};

use super::{Mistake, Mistakes, typed};
use crate::base::{Choice, Message, Source, limits, msg};
use crate::geometry::shapes::Rows;

pub trait Table {
    /// Which keys there are may depend on an earlier one, such as an object's shape.
    fn fields(&mut self) -> Vec<Field<'_>>;

    /// A table with the same keys, at their defaults.
    fn defaults(&self) -> Box<dyn Table>;

    /// Brings dependent keys into line after one has been set.
    fn settle(&mut self) {}
}

impl dyn Table + '_ {
    pub fn keys(&mut self) -> Vec<&'static str> {
        self.fields().iter().map(|field| field.key).collect()
    }

    pub fn values(&mut self) -> Vec<(&'static str, KeyValue)> {
        self.fields().iter().map(|field| (field.key, field.slot.get())).collect()
    }

    /// `home` is the file that paths are relative to.
    pub fn set(&mut self, key: &str, datum: &KeyValue, home: &Source) -> Result<(), Message> {
        let field = self.fields().into_iter().find(|field| field.key == key);
        match field {
            Some(mut field) => field.slot.set(typed::without_w(key, datum)?.as_ref().unwrap_or(datum), home)?,
            None => return Err(unknown_key(key, self.keys())),
        }
        self.settle();
        Ok(())
    }
}

pub struct Field<'a> {
    pub key: &'static str,
    pub slot: Slot<'a>,
    /// Its name in OpenGL; empty where it has none.
    pub opengl: &'static str,
    /// A file must state it.
    pub required: bool,
    /// Whether it has any effect, given the table's other keys.
    pub applies: bool,
}

pub fn field<'a>(key: &'static str, slot: Slot<'a>, opengl: &'static str) -> Field<'a> {
    Field { key, slot, opengl, required: false, applies: true }
}

impl Field<'_> {
    pub fn only_if(self, applies: bool) -> Self {
        Self { applies, ..self }
    }

    pub fn required_if(self, required: bool) -> Self {
        Self { required, applies: required, ..self }
    }
}

/// The values that a number may take, and those that a slider offers.
#[derive(Clone)]
pub struct NumberRange {
    pub allowed: RangeInclusive<f32>,
    pub usual: RangeInclusive<f32>,
}

impl NumberRange {
    pub const ANY: RangeInclusive<f32> = -limits::MAGNITUDE..=limits::MAGNITUDE;
    pub const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=limits::MAGNITUDE;
    pub const POSITIVE: RangeInclusive<f32> = 1.0 / limits::MAGNITUDE..=limits::MAGNITUDE;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    Scene,
    Model,
    Image,
    Shader,
}

pub enum Slot<'a> {
    Flag(&'a mut bool),
    Real(&'a mut f32, NumberRange),
    Count(&'a mut u32, RangeInclusive<u32>),
    Pair(&'a mut Vec2),
    /// With the step that dragging it takes.
    Vector(&'a mut Vec3, f32),
    /// Three numbers, or one for all three.
    Size(&'a mut Vec3),
    Color(&'a mut Vec3),
    Corners(&'a mut [Vec3; 4]),
    Choice(&'a mut dyn Choice),
    Line(&'a mut String),
    Prose(&'a mut String),
    MaterialName(&'a mut String),
    File(&'a mut Option<Source>, FileKind),
    Mistakes(&'a mut Mistakes),
    Reals(&'a mut Vec<f32>),
    Colors(&'a mut Vec<Vec3>),
    Pixels(&'a mut UVec2),
    Matrix(&'a mut Mat4),
    Rows(&'a mut Rows),
    MaterialNames(&'a mut Vec<String>),
    Named(&'a mut BTreeMap<String, f32>),
}

/// A key's value, whatever its type.
#[derive(Clone, Debug, PartialEq)]
pub enum KeyValue {
    Flag(bool),
    Number(f32),
    Text(String),
    File(Option<Source>),
    List(Vec<KeyValue>),
    /// A list of lists, too long to copy.
    Rows(Rows),
    Table(Vec<(String, KeyValue)>),
    /// A date or a list of tables, which no key takes.
    Other,
}

impl Slot<'_> {
    pub fn get(&self) -> KeyValue {
        let numbers = |numbers: &[f32]| KeyValue::List(numbers.iter().copied().map(KeyValue::Number).collect());
        let vectors =
            |vectors: &[Vec3]| KeyValue::List(vectors.iter().map(|vector| numbers(vector.as_ref())).collect());
        match self {
            Self::Flag(flag) => KeyValue::Flag(**flag),
            Self::Real(real, _) => KeyValue::Number(**real),
            Self::Count(count, _) => KeyValue::Number(**count as f32),
            Self::Pair(pair) => numbers(&pair.to_array()),
            Self::Size(size) if **size == Vec3::splat(size.x) => KeyValue::Number(size.x),
            Self::Vector(vector, _) | Self::Size(vector) | Self::Color(vector) => numbers(&vector.to_array()),
            Self::Corners(corners) => vectors(&corners[..]),
            Self::Choice(choice) => KeyValue::Text(choice.name().to_owned()),
            Self::Line(text) | Self::Prose(text) | Self::MaterialName(text) => KeyValue::Text(text.to_string()),
            Self::File(file, _) => KeyValue::File((**file).clone()),
            Self::Mistakes(all) => {
                KeyValue::List(all.iter().map(|one| KeyValue::Text(one.name().to_owned())).collect())
            }
            Self::Reals(reals) => numbers(reals),
            Self::Colors(colors) => vectors(colors),
            Self::Pixels(size) => numbers(size.as_vec2().as_ref()),
            Self::Matrix(matrix) => {
                KeyValue::List(matrix.transpose().to_cols_array_2d().map(|row| numbers(&row)).into())
            }
            Self::Rows(rows) => KeyValue::Rows(Rows::clone(rows)),
            Self::MaterialNames(names) => KeyValue::List(names.iter().cloned().map(KeyValue::Text).collect()),
            Self::Named(all) => {
                KeyValue::Table(all.iter().map(|(name, it)| (name.clone(), KeyValue::Number(*it))).collect())
            }
        }
    }

    /// Leaves the value alone if `datum` has the wrong type or is out of range.
    pub fn set(&mut self, datum: &KeyValue, home: &Source) -> Result<(), Message> {
        match (self, datum) {
            (Self::Flag(flag), KeyValue::Flag(value)) => **flag = *value,
            (Self::Flag(_), _) => return Err(msg!("expected-flag")),
            (Self::Real(real, span), _) => **real = datum.number(&span.allowed)?,
            (Self::Count(count, range), _) => **count = datum.count(range)?,
            (Self::Pair(pair), _) => **pair = datum.numbers()?.into(),
            (Self::Size(size), KeyValue::Number(_)) => **size = Vec3::splat(datum.number(&NumberRange::ANY)?),
            (Self::Vector(vector, _) | Self::Size(vector), _) => **vector = datum.numbers()?.into(),
            (Self::Color(color), _) => **color = datum.color()?,
            (Self::Corners(corners), _) => {
                let points = datum.list(|point| point.numbers().map(Vec3::from))?;
                **corners = points.try_into().map_err(|_| msg!("expected-corners"))?;
            }
            (Self::Choice(choice), _) => choice.select(choose(choice.names(), datum.text()?)?),
            (Self::Line(text) | Self::Prose(text) | Self::MaterialName(text), _) => {
                **text = datum.text()?.replace("\r\n", "\n");
            }
            (Self::File(file, _), KeyValue::File(value)) => file.clone_from(value),
            (Self::File(file, _), _) => **file = datum.path(home)?,
            (Self::Mistakes(all), KeyValue::Text(names)) => {
                **all = names.split(',').filter(|name| !name.is_empty()).map(mistake).collect::<Result<_, _>>()?;
            }
            (Self::Mistakes(all), _) => **all = datum.list(|name| mistake(name.text()?))?.into_iter().collect(),
            (Self::Reals(reals), _) => **reals = datum.list(|real| real.number(&NumberRange::NOT_NEGATIVE))?,
            (Self::Colors(colors), _) => **colors = datum.list(KeyValue::color)?,
            (Self::Pixels(size), _) => {
                let sides: Result<[u32; 2], _> = datum.list(|side| side.count(&(0..=limits::RENDER_SIDE)))?.try_into();
                **size = sides.map_err(|_| msg!("expected-numbers", count = 2))?.into();
            }
            (Self::Matrix(matrix), _) => {
                let rows = datum.list(KeyValue::numbers::<4>).ok().and_then(|rows| rows.try_into().ok());
                **matrix = Mat4::from_cols_array_2d(&rows.ok_or_else(|| msg!("expected-matrix"))?).transpose();
            }
            (Self::Rows(rows), KeyValue::Rows(value)) => rows.clone_from(value),
            (Self::Rows(rows), _) => **rows = datum.list(|row| row.numbers().map(Vec3::from))?.into(),
            (Self::MaterialNames(names), _) => **names = datum.list(|name| name.text().map(String::from))?,
            (Self::Named(all), KeyValue::Table(given)) => {
                **all = given
                    .iter()
                    .map(|(name, it)| Ok((name.clone(), it.number(&NumberRange::ANY)?)))
                    .collect::<Result<_, _>>()?;
            }
            (Self::Named(_), _) => return Err(msg!("expected-named-numbers")),
        }
        Ok(())
    }
}

impl KeyValue {
    pub(super) fn number(&self, range: &RangeInclusive<f32>) -> Result<f32, Message> {
        match *self {
            Self::Number(number) if range.contains(&number) => Ok(number),
            Self::Number(number) if !number.is_finite() => Err(msg!("not-finite")),
            Self::Number(number) if number <= 0.0 && *range == NumberRange::POSITIVE => Err(msg!("not-positive")),
            Self::Number(number) => Err(msg!("out-of-range", value = number, min = range.start(), max = range.end())),
            _ => Err(msg!("expected-number")),
        }
    }

    fn count(&self, range: &RangeInclusive<u32>) -> Result<u32, Message> {
        let number = self.number(&(*range.start() as f32..=*range.end() as f32))?;
        if number.fract() == 0.0 { Ok(number as u32) } else { Err(msg!("expected-whole-number")) }
    }

    fn list<T>(&self, item: impl Fn(&Self) -> Result<T, Message>) -> Result<Vec<T>, Message> {
        let Self::List(items) = self else { return Err(msg!("expected-list")) };
        items.iter().map(item).collect()
    }

    fn numbers<const N: usize>(&self) -> Result<[f32; N], Message> {
        let wrong_shape = || msg!("expected-numbers", count = N);
        let Self::List(_) = self else { return Err(wrong_shape()) };
        self.list(|item| item.number(&NumberRange::ANY))?.try_into().map_err(|_| wrong_shape())
    }

    fn color(&self) -> Result<Vec3, Message> {
        match self {
            Self::List(items) if items.len() == 3 => Ok(self.numbers()?.into()),
            // OpenGL's alpha, which lighting does not use.
            Self::List(items) if items.len() == 4 => Ok(bevy::math::Vec4::from(self.numbers()?).truncate()),
            Self::Number(_) => self.number(&NumberRange::ANY).map(Vec3::splat),
            Self::Text(text) => (text.trim().strip_prefix('#'))
                .filter(|hex| matches!(hex.len(), 3 | 6))
                .and_then(|hex| bevy::color::Srgba::hex(hex).ok())
                .map(|color| Vec3::new(color.red, color.green, color.blue))
                .ok_or_else(|| msg!("expected-color")),
            _ => Err(msg!("expected-color")),
        }
    }

    fn text(&self) -> Result<&str, Message> {
        let Self::Text(text) = self else { return Err(msg!("expected-text")) };
        Ok(text)
    }

    fn path(&self, home: &Source) -> Result<Option<Source>, Message> {
        match self.text()? {
            "" => Ok(None),
            // In TOML, "maps\new.png" holds a line break.
            path if path.contains(char::is_control) => Err(msg!("path-has-escape")),
            path => Ok(Some(home.resolve(path))),
        }
    }
}

fn mistake(name: &str) -> Result<Mistake, Message> {
    let names: Vec<&str> = Mistake::all().map(Mistake::name).collect();
    Ok(Mistake::named(names[choose(&names, name)?]).unwrap_or_default())
}

pub fn choose(names: &[&str], written: &str) -> Result<usize, Message> {
    let wanted = written.trim().to_lowercase().replace(['_', ' '], "-");
    names.iter().position(|name| *name == wanted).ok_or_else(|| {
        let nearest = nearest(&wanted, names.iter().copied());
        msg!("unknown-choice", value = written, nearest = nearest, all = names.join(", "))
    })
}

/// The candidate most like `written`, or `none` if none is close, which messages select on.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> &'a str {
    let written: String = written.to_lowercase().chars().take(64).collect();
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(meant) = typed::meanings(&written).find(|meant| candidates.contains(meant)) {
        return meant;
    }
    let scored = candidates.into_iter().map(|candidate| {
        let known: String = candidate.to_lowercase().chars().take(64).collect();
        let edits = strsim::normalized_damerau_levenshtein(&written, &known);
        let overlaps = written.len() > 2 && (known.contains(&written) || written.contains(&known));
        (edits + if overlaps { 0.25 } else { 0.0 }, candidate)
    });
    scored
        .filter(|(score, _)| *score >= 0.45)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or("none", |(_, candidate)| candidate)
}

pub fn unknown_key(key: &str, known: Vec<&str>) -> Message {
    msg!("unknown-key", key = key, nearest = nearest(key, known.iter().copied()), all = known.join(", "))
}

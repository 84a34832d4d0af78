//! The numbers that a user's shader asks to be given: `var<private> bands: f32 = 4.0; // slider 1..8`.

use std::ops::RangeInclusive;

use super::interface_of;

#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub name: String,
    pub default: f32,
    pub range: RangeInclusive<f32>,
}

/// Each line that asks for one, by its number from 1, and the slider if the line is well formed.
pub fn declarations(lighting: &str) -> impl Iterator<Item = (usize, Option<Slider>)> {
    let has_sliders = interface_of(lighting) >= 2;
    lighting.lines().zip(1..).filter(move |_| has_sliders).filter_map(|(line, number)| {
        let (code, comment) = line.split_once("//").filter(|(code, _)| !code.trim().is_empty())?;
        Some((number, slider(code, comment.trim().strip_prefix("slider")?)))
    })
}

fn slider(code: &str, range: &str) -> Option<Slider> {
    let number = |text: &str| text.trim().trim_end_matches('f').parse().ok().filter(|it: &f32| it.is_finite());
    let (declared, default) = code.trim().strip_prefix("var<private>")?.strip_suffix(';')?.split_once('=')?;
    let name = declared.split_once(':').filter(|(_, kind)| kind.trim() == "f32")?.0.trim().to_owned();
    let (low, high) = range.split_once("..")?;
    let range = number(low)?..=number(high)?;
    (range.start() < range.end()).then_some(Slider { name, default: number(default)?, range })
}

pub fn sliders_of(lighting: &str) -> impl Iterator<Item = Slider> {
    declarations(lighting).filter_map(|(_, slider)| slider)
}

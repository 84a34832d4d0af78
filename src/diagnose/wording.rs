//! A diagnosis in sentences, in pictures, and as JSON, whose keys are a promise to scripts.

use bevy::math::{UVec2, Vec2};
use image::{Rgb, RgbImage, imageops};
use serde_json::{Value, json};

use super::{Allowance, Cause, Diagnosis, Fault, Finding, Region, Verdict, difference};
use crate::base::{Choice, Message, msg, tr, tr_help};
use crate::cpu::{explanation::number, json::json_numbers};
use crate::optics::mistakes::{Mistake, Scope};

impl Mistake {
    pub fn title(self) -> String {
        tr(&format!("mistake-{}", self.name()))
    }

    /// What it looks like, and how to mend it.
    pub fn advice(self) -> String {
        tr_help(&format!("mistake-{}", self.name())).unwrap_or_default()
    }
}

/// To three figures, which is as far as a picture tells.
fn rounded(values: &[f32]) -> Vec<f32> {
    let unit = 10f32.powf(values.iter().fold(1e-6, |most: f32, it| most.max(it.abs())).log10().floor() - 2.0);
    values.iter().map(|value| format!("{:.6}", (value / unit).round() * unit).parse().unwrap_or(*value)).collect()
}

fn spelt(values: &[f32]) -> String {
    let list = values.iter().copied().map(number).collect::<Vec<_>>().join(", ");
    if values.len() == 1 { list } else { format!("[{list}]") }
}

impl Cause {
    pub fn id(&self) -> &'static str {
        if let Fault::Formula(mistake) = self.fault { mistake.name() } else { "wrong-value" }
    }

    pub fn title(&self) -> String {
        let (title, scope) = match &self.fault {
            Fault::Formula(mistake) => (mistake.title(), mistake.scope),
            Fault::Value { key, expected, found } => {
                return msg!("cause-value", key = key, found = spelt(&rounded(found)), expected = spelt(expected))
                    .to_string();
            }
        };
        match scope {
            Scope::Everywhere => title,
            Scope::Light(kind) => {
                msg!("cause-only-light", title = title, kind = kind.label().to_lowercase()).to_string()
            }
            Scope::Shape(shape) => {
                msg!("cause-only-shape", title = title, shape = tr(&format!("choice-{shape}")).to_lowercase())
                    .to_string()
            }
            Scope::Mirrors => msg!("cause-only-mirrors", title = title).to_string(),
        }
    }

    pub fn advice(&self) -> String {
        if let Fault::Formula(mistake) = self.fault { mistake.advice() } else { tr("cause-value-advice") }
    }

    fn to_json(&self) -> Value {
        let explains = (f64::from(self.explains) * 1e3).round().max(1.0) / 1e3;
        let mut json = json!({ "mistake": self.id(), "explains": explains, "advice": self.advice() });
        let value =
            |values: &[f32]| if values.len() == 1 { json_numbers(values)[0].clone() } else { json_numbers(values) };
        match &self.fault {
            Fault::Value { key, expected, found } => {
                (json["key"], json["expected"], json["found"]) =
                    (key.as_str().into(), value(expected), value(&rounded(found)));
            }
            Fault::Formula(mistake) => match mistake.scope {
                Scope::Everywhere => {}
                Scope::Light(kind) => json["only"] = kind.name().into(),
                Scope::Shape(shape) => json["only"] = shape.into(),
                Scope::Mirrors => json["only"] = "reflections".into(),
            },
        }
        json
    }
}

impl Finding {
    pub fn sentence(&self) -> String {
        let name = self.name.as_deref().unwrap_or_default();
        let place = match self.place {
            Region::Shadows if self.name.is_some() => msg!("finding-shadows-of", name = name).to_string(),
            Region::Object => msg!("finding-object", name = name).to_string(),
            Region::Light => msg!("finding-light", name = name).to_string(),
            place => tr(&format!("finding-{}", place.name())),
        };
        match self.ratio {
            Some(ratio @ ..1.0) => {
                msg!("finding-too-dark", place = place, percent = (100.0 - 100.0 * ratio).round()).to_string()
            }
            Some(ratio @ ..2.0) => {
                msg!("finding-too-bright", place = place, percent = (100.0 * ratio - 100.0).round()).to_string()
            }
            Some(_) => msg!("finding-far-too-bright", place = place).to_string(),
            None => place,
        }
    }
}

impl Allowance {
    fn note(&self) -> Message {
        match self {
            Self::Lossy => msg!("note-lossy"),
            Self::ColorProfile => msg!("note-profile"),
            Self::Quarter => msg!("note-quarter"),
            Self::Reduced { size: [width, height] } => msg!("note-reduced", width = width, height = height),
            Self::Spin { degrees } => msg!("note-spin", degrees = format!("{degrees:.1}")),
            Self::ShadowBias => msg!("note-shadow-bias"),
            Self::Moved { key, expected, found } => {
                msg!("note-moved", key = key, found = spelt(found), expected = spelt(expected))
            }
            Self::Edges { count, pixel: [x, y] } => msg!("note-edges", count = count, x = x, y = y),
            Self::Levels { most } => msg!("note-levels", most = most),
        }
    }
}

impl Diagnosis {
    pub fn summary(&self) -> Message {
        match self.verdict {
            Verdict::Matches => msg!("verdict-matches"),
            Verdict::Mistakes => msg!("verdict-mistakes"),
            Verdict::Geometry => msg!("verdict-geometry"),
            Verdict::Unexplained => msg!("verdict-unexplained"),
        }
    }

    pub fn verdict_name(&self) -> &'static str {
        self.summary().key.trim_start_matches("verdict-")
    }

    /// What is right in a picture that nothing reproduces.
    pub fn agreement(&self) -> Option<String> {
        let names: Vec<String> = self.agreeing.iter().map(|place| tr(&format!("agrees-{}", place.name()))).collect();
        (!names.is_empty()).then(|| msg!("agrees", list = names.join(&tr("agrees-comma"))).to_string())
    }

    pub fn notes(&self) -> Vec<String> {
        let part = self.part.map(|part| {
            msg!("note-part", width = part.width(), height = part.height(), x = part.min.x, y = part.min.y)
        });
        let moved = match self.shift.abs().max_element() {
            _ if self.cropped > 1.0 => Some(msg!("note-cropped")),
            1.6.. => Some(msg!("note-cropped")),
            0.3.. => Some(msg!("note-shifted", x = number(self.shift.x), y = number(self.shift.y))),
            _ => None,
        };
        let camera = self.camera.map(|it| {
            msg!(
                "note-camera",
                position = spelt(&rounded(it.position.as_ref())),
                look_at = spelt(&rounded(it.look_at.as_ref()))
            )
        });
        [part, moved, self.lacks_mirrors.then(|| msg!("note-no-mirrors")), camera]
            .into_iter()
            .flatten()
            .chain(self.allowances.iter().map(Allowance::note))
            .map(|note| note.to_string())
            .collect()
    }

    pub fn to_json(&self) -> Value {
        let finding = |it: &Finding| json!({ "where": it.place.name(), "name": it.name, "pixel": it.pixel.to_array(), "ratio": it.ratio.map(|ratio| json_numbers(rounded(&[ratio]))[0].clone()), "text": it.sentence() });
        let camera = |it: crate::optics::Camera| json!({ "position": json_numbers(it.position.as_ref()), "look_at": json_numbers(it.look_at.as_ref()) });
        json!({
            "matches": self.verdict == Verdict::Matches,
            "verdict": self.verdict_name(),
            "summary": self.summary().to_string(),
            "causes": self.causes.iter().map(Cause::to_json).collect::<Value>(),
            "alternatives": self.alternatives.iter().map(Cause::to_json).collect::<Value>(),
            "findings": self.findings.iter().map(finding).collect::<Value>(),
            "score": self.score,
            "part": self.part.map(|part| [part.min.x, part.min.y, part.width(), part.height()]),
            "camera": self.camera.map(camera),
            "spin": json_numbers([self.spin])[0],
            "notes": self.notes(),
        })
    }

    /// Of `picture_size`, with the findings outlined. What lies outside the part that was used is black.
    pub fn difference(&self, picture_size: UVec2) -> RgbImage {
        let part = self.part.unwrap_or(bevy::math::URect::from_corners(UVec2::ZERO, picture_size));
        let mut whole = RgbImage::new(picture_size.x, picture_size.y);
        let difference = difference(&self.reference, &self.seen);
        imageops::replace(&mut whole, &*super::resized(&difference, part.size()), part.min.x.into(), part.min.y.into());
        for &[from, to] in self.findings.iter().flat_map(|finding| &finding.outline) {
            let steps = from.distance(to).ceil().max(1.0);
            for point in (0..=steps as u32).map(|step| Vec2::lerp(from, to, step as f32 / steps)) {
                whole[point.as_uvec2().min(picture_size - 1).into()] = Rgb([255, 196, 84]);
            }
        }
        whole
    }

    /// The picture beside the scene with the causes applied; with none, beside the scene as it is.
    pub fn proof(&self) -> RgbImage {
        let mut both = RgbImage::new(2 * self.seen.width(), self.seen.height());
        imageops::replace(&mut both, &*self.seen, 0, 0);
        imageops::replace(
            &mut both,
            &**self.redrawing.as_ref().unwrap_or(&self.reference),
            self.seen.width().into(),
            0,
        );
        both
    }
}

//! An examination and its diagnosis as named bytes, for a browser's worker, which shares no memory with its page.

use std::sync::Arc;

use bevy::math::{Rect, URect};
use image::RgbImage;
use serde::{Serialize, de::DeserializeOwned};

use super::{Cause, Diagnosis, Examination, Fault, Finding, Options, Picture, Region, Verdict};
use crate::base::{Choice, Diagnostic, Result, Source, hold, limits, msg};
use crate::optics::{Camera, lighting::LightKind, mistakes::Scope};
use crate::scene::{AssetCache, Mistake, ResolvedScene, Scene, ShapeKind, read::SceneFile};

pub type WorkerMessage = Vec<(String, Vec<u8>)>;
/// A mistake's row, scope and sparing of the far side, or else a key and its two values; then its share.
type FlatCause = (Option<(usize, usize, bool)>, Option<(String, Vec<f32>, Vec<f32>)>, Option<f32>);
type FlatFinding = (usize, Option<String>, [u32; 2], Option<f32>, Vec<[[f32; 2]; 2]>);

const VERDICTS: [Verdict; 4] = [Verdict::Matches, Verdict::Mistakes, Verdict::Geometry, Verdict::Unexplained];

fn garbled(detail: impl ToString) -> Diagnostic {
    msg!("own-fault", detail = detail).into()
}

fn entry(name: &str, value: impl Serialize) -> (String, Vec<u8>) {
    (name.to_owned(), serde_json::to_vec(&value).unwrap_or_default())
}

fn bytes<'a>(parcel: &'a WorkerMessage, name: &str) -> Result<&'a [u8]> {
    parcel.iter().find(|(its, _)| its == name).map(|(_, bytes)| &bytes[..]).ok_or_else(|| garbled(name))
}

fn value<T: DeserializeOwned>(parcel: &WorkerMessage, name: &str) -> Result<T> {
    serde_json::from_slice(bytes(parcel, name)?).map_err(garbled)
}

fn picture_entries(name: &str, picture: &RgbImage) -> [(String, Vec<u8>); 2] {
    [entry(&format!("{name} size"), picture.dimensions()), (name.to_owned(), picture.to_vec())]
}

fn picture(parcel: &WorkerMessage, name: &str) -> Result<Arc<RgbImage>> {
    let (width, height) = value(parcel, &format!("{name} size"))?;
    RgbImage::from_raw(width, height, bytes(parcel, name)?.into()).map(Arc::new).ok_or_else(|| garbled(name))
}

fn sides(part: URect) -> [u32; 4] {
    [part.min.x, part.min.y, part.max.x, part.max.y]
}

fn part([left, top, right, bottom]: [u32; 4]) -> URect {
    URect::new(left, top, right, bottom)
}

fn scopes() -> impl Iterator<Item = Scope> {
    let lights = LightKind::ALL.iter().map(|kind| Scope::Light(*kind));
    [Scope::Everywhere, Scope::Mirrors]
        .into_iter()
        .chain(lights)
        .chain(ShapeKind::ALL.iter().map(|it| Scope::Shape(it.name())))
}

impl Examination {
    /// With the files that only the page has. The worker fetches the rest itself.
    pub fn to_message(&self, picture: &Picture) -> Result<WorkerMessage> {
        let Options { tolerance, free_camera, part } = self.options;
        let mut parcel = vec![
            entry("scene", SceneFile::standalone(&self.resolved.scene).text),
            entry("options", (self.spin, tolerance, free_camera, part.map(sides), picture.lossy)),
            entry("window", picture.window.map(sides)),
        ];
        parcel.extend(picture_entries("picture", &picture.pixels));
        parcel.extend(picture.in_srgb.iter().flat_map(|pixels| picture_entries("in sRGB", pixels)));
        for file in self.assets.made_from().map(|file| file.packed().map_or(file.clone(), |(zip, _)| zip)) {
            let name = file.spelt_from(&SceneFile::nowhere());
            if matches!(file, Source::Memory(_)) && bytes(&parcel, &name).is_err() {
                parcel.push((name, file.read(limits::DATA_FILE_BYTES)?.into_owned()));
            }
        }
        Ok(parcel)
    }

    pub fn hold_files(parcel: &WorkerMessage) {
        for (name, bytes) in parcel {
            if let Source::Memory(path) = SceneFile::nowhere().resolve(name) {
                hold(path, bytes.clone());
            }
        }
    }

    pub fn from_message(parcel: &WorkerMessage) -> Result<(Self, Picture)> {
        let scene = SceneFile::parse(SceneFile::nowhere(), value(parcel, "scene")?)?.scene;
        let assets = AssetCache::default().loaded_for(&scene)?;
        let (spin, tolerance, free_camera, sides, lossy): (_, _, _, Option<_>, _) = value(parcel, "options")?;
        let (resolved, options) = (
            ResolvedScene::new(scene.into(), &assets, None).into(),
            Options { tolerance, free_camera, part: sides.map(part) },
        );
        let picture = Picture {
            pixels: picture(parcel, "picture")?,
            lossy,
            in_srgb: picture(parcel, "in sRGB").ok(),
            is_converted: false,
            window: value::<Option<_>>(parcel, "window")?.map(part),
        };
        Ok((Self { resolved, assets, spin, options }, picture))
    }
}

fn flat_cause(cause: &Cause) -> FlatCause {
    match cause.fault.clone() {
        Fault::Value { key, expected, found } => (None, Some((key, expected, found)), Some(cause.explains)),
        Fault::Formula(mistake) => {
            let row = Mistake::every_form().position(|mut form| {
                (form.scope, form.spares_far_side) = (mistake.scope, mistake.spares_far_side);
                form == mistake
            });
            let scope = scopes().position(|scope| scope == mistake.scope);
            (row.zip(scope).map(|(row, scope)| (row, scope, mistake.spares_far_side)), None, Some(cause.explains))
        }
    }
}

fn cause((formula, value, explains): FlatCause) -> Option<Cause> {
    let formula = formula.and_then(|(row, scope, spares_far_side)| {
        let mut mistake = Mistake::every_form().nth(row)?;
        (mistake.scope, mistake.spares_far_side) = (scopes().nth(scope)?, spares_far_side);
        Some(Fault::Formula(mistake))
    });
    let fault = formula.or(value.map(|(key, expected, found)| Fault::Value { key, expected, found }))?;
    Some(Cause { fault, explains: explains.unwrap_or_default() })
}

impl Diagnosis {
    pub fn to_message(&self) -> WorkerMessage {
        let finding = |it: &Finding| -> FlatFinding {
            let outline = it.outline.iter().map(|ends| ends.map(Into::into)).collect();
            (it.place.index(), it.name.clone(), it.pixel.into(), it.ratio, outline)
        };
        let view = [self.view.min, self.view.max, self.shift].map(<[f32; 2]>::from);
        let camera = self.camera.map(|it| [it.position, it.look_at, it.up].map(<[f32; 3]>::from));
        let mut parcel = vec![
            entry("verdict", (VERDICTS.iter().position(|it| *it == self.verdict), self.score, self.lacks_mirrors)),
            entry(
                "causes",
                [&self.causes, &self.alternatives].map(|all| all.iter().map(flat_cause).collect::<Vec<_>>()),
            ),
            entry("findings", self.findings.iter().map(finding).collect::<Vec<_>>()),
            entry("agreeing", self.agreeing.iter().map(Choice::index).collect::<Vec<_>>()),
            entry("framing", (self.part.map(sides), view, self.cropped, camera)),
            entry("allowances", &self.allowances),
            entry("spin", self.spin),
        ];
        let pictures =
            [("seen", Some(&self.seen)), ("reference", Some(&self.reference)), ("redrawing", self.redrawing.as_ref())];
        parcel.extend(pictures.into_iter().filter_map(|(name, it)| Some(picture_entries(name, it?))).flatten());
        parcel
    }

    pub fn from_message(parcel: WorkerMessage, scene: &Scene) -> Result<Self> {
        let (verdict, score, lacks_mirrors): (usize, _, _) = value(&parcel, "verdict")?;
        let causes: [Vec<FlatCause>; 2] = value(&parcel, "causes")?;
        let [causes, alternatives] = causes.map(|all| all.into_iter().filter_map(cause).collect());
        let finding = |(place, name, pixel, ratio, outline): FlatFinding| {
            let outline = outline.into_iter().map(|ends| ends.map(Into::into)).collect();
            Finding { place: Region::ALL[place], name, pixel: pixel.into(), ratio, outline }
        };
        let (sides, [min, max, shift], cropped, camera): (Option<_>, [[f32; 2]; 3], _, Option<[[f32; 3]; 3]>) =
            value(&parcel, "framing")?;
        let camera = camera.map(|places| places.map(Into::into));
        Ok(Self {
            verdict: VERDICTS[verdict],
            causes,
            alternatives,
            findings: value::<Vec<FlatFinding>>(&parcel, "findings")?.into_iter().map(finding).collect(),
            agreeing: value::<Vec<usize>>(&parcel, "agreeing")?.into_iter().map(|place| Region::ALL[place]).collect(),
            score,
            part: sides.map(part),
            view: Rect { min: min.into(), max: max.into() },
            shift: shift.into(),
            cropped,
            lacks_mirrors,
            allowances: value(&parcel, "allowances")?,
            spin: value(&parcel, "spin")?,
            camera: camera.map(|[position, look_at, up]| Camera { position, look_at, up, ..scene.camera }),
            seen: picture(&parcel, "seen")?,
            reference: picture(&parcel, "reference")?,
            redrawing: picture(&parcel, "redrawing").ok(),
        })
    }
}

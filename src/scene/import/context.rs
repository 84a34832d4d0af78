//! The state that a reader keeps while it imports one file: its warnings, and the other files that it has used.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use bevy::math::{DVec3, Vec3};

use super::{companions::locate, image};
use crate::base::{Diagnostic, FileStamp, Message, Result, Source, limits, msg};
use crate::optics::Texture;

/// A file gives at most this many warnings, so that a damaged one cannot flood the user with them.
const MAX_WARNINGS: usize = 50;
/// A coordinate beyond this, in the file's own units, is measured from a nearer origin. At this distance, the steps
/// between `f32` values have grown to about 0.001.
const FAR_COORDINATE: f64 = 10_000.0;

/// The import of one file, and what was learnt during it.
pub struct Import {
    pub file: Source,
    /// Every file that was looked at, with its stamp from just before it was read.
    pub stamps: Vec<(Source, FileStamp)>,
    /// The optional files, such as textures, that could not be used, each with the reason.
    pub unusable: Vec<(Source, Diagnostic)>,
    /// The point from which the model's positions are measured. The first finite position decides it.
    pub(super) origin: Option<Vec3>,
    warnings: Vec<Diagnostic>,
    /// The textures that have been read, so that each is read once. `None` marks one that could not be used.
    textures: HashMap<Source, Option<Arc<Texture>>>,
}

impl Import {
    pub fn new(file: Source) -> Self {
        let stamps = vec![(file.clone(), file.stamp())];
        Self { file, stamps, unusable: Vec::new(), origin: None, warnings: Vec::new(), textures: HashMap::new() }
    }

    /// All the warnings about a file that did load.
    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.unusable.into_iter().map(|(_, problem)| problem).chain(self.warnings).collect()
    }

    /// Adds a warning, unless the same one has been given already.
    pub(super) fn warn(&mut self, cause: Message) {
        let warning = Diagnostic::new(&self.file, cause).warning();
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Warns that a feature of the file is left out, although it would change how the model looks.
    pub(super) fn warn_ignored(&mut self, feature: &str) {
        self.warn(msg!("feature-ignored", feature = feature));
    }

    /// Converts a position of the file to `f32`. The coordinates of a land survey are too large for `f32` to keep their
    /// last digits, so they are measured from an origin beside the first position.
    pub(super) fn relative_to_origin(&mut self, point: DVec3) -> Vec3 {
        if self.origin.is_none() && point.is_finite() {
            let is_far = point.abs().cmpgt(DVec3::splat(FAR_COORDINATE));
            self.origin = Some(DVec3::select(is_far, point.round(), DVec3::ZERO).as_vec3());
        }
        (point - self.origin.unwrap_or_default().as_dvec3()).as_vec3()
    }

    /// Reads another file that the model needs, and records its stamp.
    pub(super) fn read(&mut self, file: &Source) -> Result<Cow<'static, [u8]>> {
        self.stamps.push((file.clone(), file.stamp()));
        file.read(limits::DATA_FILE_BYTES)
    }

    /// Reads and decodes a file that the model can do without. A failure becomes a warning. `written_path` is the path
    /// as it is written in the file `named_by`.
    pub(super) fn read_optional<T>(
        &mut self,
        named_by: &Source,
        written_path: &[u8],
        decode: fn(&[u8]) -> Result<T>,
    ) -> Option<T> {
        let file = locate(named_by, written_path);
        let mut problem = match self.read(&file).and_then(|bytes| decode(&bytes)) {
            Ok(contents) => return Some(contents),
            Err(problem) => problem,
        };
        if problem.cause.key == "file-missing" && looks_wrongly_decoded(written_path) {
            problem = msg!("name-not-utf8").into();
        }
        let warning = problem.in_file(&file).warning();
        self.unusable.push((file, warning));
        None
    }

    /// Reads the texture that the file `named_by` names, or returns the copy that was read before.
    pub(super) fn load_texture(&mut self, named_by: &Source, written_path: &[u8]) -> Option<Arc<Texture>> {
        let file = locate(named_by, written_path);
        if !self.textures.contains_key(&file) {
            let texture = self.read_optional(named_by, written_path, decode_texture);
            self.textures.insert(file.clone(), texture);
        }
        self.textures[&file].clone()
    }
}

pub(super) fn decode_texture(bytes: &[u8]) -> Result<Arc<Texture>> {
    Ok(Arc::new(Texture::new(image::decode(bytes)?)))
}

/// Whether a name seems to be in another encoding than UTF-8. Some Chinese text in GBK is also valid UTF-8, and then
/// reads as rare letters from UTF-8's two-byte range.
fn looks_wrongly_decoded(name: &[u8]) -> bool {
    let is_unlikely =
        |letter: char| matches!(letter, '\u{180}'..='\u{385}' | '\u{460}'..='\u{5cf}' | char::REPLACEMENT_CHARACTER);
    String::from_utf8_lossy(name).chars().any(is_unlikely)
}

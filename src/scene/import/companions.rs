//! The other files that a model names, found despite the way that other systems wrote their paths.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use bevy::math::{DVec3, Vec3};

use super::image;
use crate::base::{Diagnostic, FileStamp, Message, Result, Source, limits, msg};
use crate::optics::Texture;

/// The reading of one file, and what was learnt on the way.
pub struct Import {
    pub file: Source,
    /// Every file that was looked at, as it was just before.
    pub stamps: Vec<(Source, FileStamp)>,
    /// Those of them that were no use.
    pub unusable: Vec<(Source, Diagnostic)>,
    /// What the model's points are measured from.
    pub(super) origin: Option<Vec3>,
    warnings: Vec<Diagnostic>,
    textures: HashMap<Source, Option<Arc<Texture>>>,
}

impl Import {
    pub fn new(file: Source) -> Self {
        let stamps = vec![(file.clone(), file.stamp())];
        Self { file, stamps, unusable: Vec::new(), origin: None, warnings: Vec::new(), textures: HashMap::new() }
    }

    /// What there is to say about a file that did load.
    pub fn problems(self) -> Vec<Diagnostic> {
        self.unusable.into_iter().map(|(_, problem)| problem).chain(self.warnings).collect()
    }

    pub(super) fn warn(&mut self, cause: Message) {
        const MOST: usize = 50;
        let warning = Diagnostic::new(&self.file, cause).warning();
        if self.warnings.len() < MOST && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Survey coordinates are too large for `f32` to keep their last digits, so they are measured from the first.
    pub(super) fn relative_to_origin(&mut self, point: DVec3) -> Vec3 {
        const FAR: f64 = 10_000.0;
        if self.origin.is_none() && point.is_finite() {
            self.origin =
                Some(DVec3::select(point.abs().cmpgt(DVec3::splat(FAR)), point.round(), DVec3::ZERO).as_vec3());
        }
        (point - self.origin.unwrap_or_default().as_dvec3()).as_vec3()
    }

    /// Says that a feature which would change the look is left out.
    pub(super) fn warn_ignored(&mut self, feature: &str) {
        self.warn(msg!("feature-ignored", feature = feature));
    }

    pub(super) fn read(&mut self, file: &Source) -> Result<Cow<'static, [u8]>> {
        self.stamps.push((file.clone(), file.stamp()));
        file.read(limits::DATA_FILE_BYTES)
    }

    /// Reads a file that the model can do without.
    pub(super) fn read_optional<T>(
        &mut self,
        named_by: &Source,
        written: &[u8],
        decode: fn(&[u8]) -> Result<T>,
    ) -> Option<T> {
        let file = locate(named_by, written);
        let outcome = self.read(&file).and_then(|bytes| decode(&bytes)).map_err(|problem| match problem.cause.key {
            // Some GBK is also valid UTF-8, as letters from the two-byte range.
            "file-missing" if String::from_utf8_lossy(written).chars().any(looks_wrongly_decoded) => {
                msg!("name-not-utf8").into()
            }
            _ => problem,
        });
        outcome.map_err(|problem| self.unusable.push((file.clone(), problem.in_file(file).warning()))).ok()
    }

    pub(super) fn load_texture(&mut self, named_by: &Source, written: &[u8]) -> Option<Arc<Texture>> {
        let file = locate(named_by, written);
        if !self.textures.contains_key(&file) {
            let texture =
                self.read_optional(named_by, written, |bytes| Ok(Arc::new(Texture::new(image::decode(bytes)?))));
            self.textures.insert(file.clone(), texture);
        }
        self.textures[&file].clone()
    }
}

fn looks_wrongly_decoded(letter: char) -> bool {
    matches!(letter, '\u{180}'..='\u{385}' | '\u{460}'..='\u{5cf}' | char::REPLACEMENT_CHARACTER)
}

/// The path as written if that exists; else its last parts, beside the naming file, in any letter case.
pub(super) fn locate(named_by: &Source, written: &[u8]) -> Source {
    // A name in another encoding can still be a file's, byte for byte.
    let is_named = |file: &Source| {
        let start = written.strip_suffix(file.path().file_name().unwrap_or_default().as_encoded_bytes());
        matches!(start, Some([] | [.., b'/' | b'\\']))
    };
    if str::from_utf8(written).is_err()
        && let Some(file) = named_by.folder().children().into_iter().find(is_named)
    {
        return file;
    }
    let written = String::from_utf8_lossy(written).trim().trim_matches('"').replace('\\', "/");
    // Two slashes would reach another machine on Windows; Blender means by them "beside this file".
    let written = if written.starts_with("//") { written.trim_start_matches('/') } else { &written };
    let literal = named_by.resolve(written);
    if literal.exists() {
        return literal;
    }
    let parts: Vec<&str> = written.split('/').collect();
    let tails = (parts.len().saturating_sub(8)..parts.len()).map(|start| parts[start..].join("/"));
    let usual_folders =
        ["textures", "images", "../textures"].map(|folder| format!("{folder}/{}", parts[parts.len() - 1]));
    let beside = tails.clone().chain(usual_folders).filter_map(|tail| in_any_case(named_by.folder(), &tail));
    // A file that was named by its whole path is packed under the end of that path.
    let packed = tails.filter_map(|tail| in_any_case(named_by.packed()?.0, &tail));
    beside.chain(packed).find(|file| named_by.may_name(file)).unwrap_or(literal)
}

fn in_any_case(folder: Source, relative: &str) -> Option<Source> {
    let found = relative.split('/').try_fold(folder, |folder, part| match part {
        "." => Some(folder),
        ".." => Some(folder.folder()),
        _ if !part.is_empty() && !part.contains(':') && folder.join(part).exists() => Some(folder.join(part)),
        _ => folder.children().into_iter().find(|child| child.file_name().eq_ignore_ascii_case(part)),
    });
    found.filter(|file| !file.stamp().is_folder)
}

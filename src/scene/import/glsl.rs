//! Reads a file that holds a student's GLSL, with the files that it includes.

use super::Import;
use crate::base::{Diagnostic, Result, Source, limits, msg};
use crate::glsl::files::{included_paths, stages_in};
use crate::glsl::{SourceFile, Stage};

/// The ways in which the names of a vertex shader and its fragment shader usually differ. Longer ones come first.
const PARTNER_WORDS: [[&str; 2]; 7] = [
    ["vertex", "fragment"],
    ["Vertex", "Fragment"],
    ["vshader", "fshader"],
    ["vert", "frag"],
    ["Vert", "Frag"],
    ["vs", "fs"],
    ["VS", "FS"],
];

/// Comments come in every encoding, and GLSL itself is ASCII. So bytes that are not UTF-8 are no error.
fn read_source(file: &Source) -> Result<SourceFile> {
    let bytes = file.read(limits::GLSL_FILE_BYTES)?;
    Ok(SourceFile::new(file.to_string(), &encoding_rs::UTF_8.decode(&bytes).0))
}

impl Import {
    /// The file comes first in the result. An included file that is missing is left out, and the compiler warns of it.
    pub fn read_glsl(&mut self) -> Result<Vec<SourceFile>> {
        let mut files = vec![(self.file.clone(), read_source(&self.file)?)];
        // A C++ file's own includes are not GLSL.
        let may_include = crate::glsl::files::SHADER_EXTENSIONS.contains(&&*self.file.extension());
        let mut next = 0;
        while let Some((file, source)) = files.get(next).filter(|_| may_include).cloned() {
            next += 1;
            for path in included_paths(&source.text).take(limits::GLSL_FILES) {
                let written = file.resolve(path);
                let places = [written.clone(), file.folder().join(written.file_name())];
                let Some(found) = places.into_iter().find(Source::exists) else { continue };
                if files.len() < limits::GLSL_FILES && files.iter().all(|(known, _)| *known != found) {
                    self.stamps.push((found.clone(), found.stamp()));
                    files.push((found.clone(), read_source(&found)?));
                }
            }
        }
        Ok(files.into_iter().map(|(_, source)| source).collect())
    }
}

/// The stages of the shaders that a file holds, each once. It fails if there are none.
pub fn stages_of(file: &Source) -> Result<Vec<Stage>> {
    let found = stages_in(&read_source(file)?);
    let stages: Vec<Stage> = Stage::ALL.into_iter().filter(|stage| found.contains(stage)).collect();
    if stages.is_empty() { Err(Diagnostic::new(file, msg!("glsl-none-found"))) } else { Ok(stages) }
}

/// A file with the stages that it holds. If that is only one, a file beside it that is named for the other follows.
pub fn with_partner(file: &Source) -> Result<Vec<(Source, Vec<Stage>)>> {
    let stages = stages_of(file)?;
    let mut files = vec![(file.clone(), stages.clone())];
    if let [own] = stages[..] {
        let other = Stage::ALL[1 - own as usize];
        let names =
            PARTNER_WORDS.iter().map(|words| file.file_name().replace(words[own as usize], words[other as usize]));
        let partner = names.map(|name| file.folder().join(name)).find(|partner| stages_of(partner) == Ok(vec![other]));
        files.extend(partner.map(|partner| (partner, vec![other])));
    }
    Ok(files)
}

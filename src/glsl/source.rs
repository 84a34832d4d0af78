//! The text of a pair of shaders, and where each part of it is in the student's files.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Diagnostic, Message};

/// A file as the student wrote it. It is a shader, or a program that holds shaders as strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The name by which messages refer to the file.
    pub name: String,
    pub text: String,
}

impl SourceFile {
    /// Every kind of line end becomes `\n`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// The line with this number, counted from 1.
    pub fn line(&self, number: usize) -> &str {
        self.text.split('\n').nth(number.saturating_sub(1)).unwrap_or_default()
    }

    /// Replaces the line with this number.
    pub fn set_line(&mut self, number: usize, text: &str) {
        let lines = self.text.split('\n').zip(1..).map(|(line, index)| if index == number { text } else { line });
        self.text = lines.collect::<Vec<_>>().join("\n");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Vertex,
    Fragment,
}

impl Stage {
    /// Whether a macro is one that a host program defines for this stage, such as `COMPILING_VERTEX_SHADER`. One that
    /// only mentions the stage, such as `PER_VERTEX`, is not.
    pub fn is_named_by(self, macro_name: &str) -> bool {
        const FILLERS: [&str; 12] = [
            "SHADER",
            "STAGE",
            "PROGRAM",
            "COMPILING",
            "COMPILE",
            "BUILDING",
            "BUILD",
            "TYPE",
            "GLSL",
            "GL",
            "IS",
            "_",
        ];
        let rest = FILLERS.iter().fold(macro_name.to_uppercase(), |name, filler| name.replace(filler, ""));
        match self {
            Self::Vertex => matches!(&*rest, "VERTEX" | "VERT" | "VS"),
            Self::Fragment => matches!(&*rest, "FRAGMENT" | "FRAG" | "FS" | "PIXEL"),
        }
    }

    pub const ALL: [Self; 2] = [Self::Vertex, Self::Fragment];
}

/// A range of bytes in one [`Piece`] of a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub piece: u16,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        if last.piece == self.piece { Self { end: last.end.max(self.end), ..self } } else { self }
    }

    /// The empty span just after this one.
    pub fn after(self) -> Self {
        Self { start: self.end, ..self }
    }
}

/// A line of one of the student's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Line {
    /// The index of the file in [`PairSource::files`].
    pub file: usize,
    /// Counted from 1.
    pub number: usize,
}

/// Some whole lines of a file, which hold GLSL.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub first_line: Line,
    /// The lines as the file has them.
    pub written: String,
    /// The same bytes, with blanks for all that is not GLSL, such as the quotes of a host program. A position in the
    /// one text is therefore the same position in the other. A string's `\n` escape has become `\r` and a blank.
    pub code: String,
    /// The name by which an `#include` asks for this piece. The pieces without one are compiled in their order.
    pub include_name: Option<String>,
}

/// The text of one shader.
#[derive(Clone, Debug, PartialEq)]
pub struct StageSource {
    pub stage: Stage,
    pub pieces: Vec<Piece>,
    /// Whether the text holds both stages, and chooses between them with a macro such as `VERTEX_SHADER`.
    pub holds_both_stages: bool,
}

impl StageSource {
    pub fn code(&self, span: Span) -> &str {
        self.pieces[usize::from(span.piece)].code.get(span.range()).unwrap_or_default()
    }

    /// Whether a span lies on one line, and has none of a host program's quotes or escapes in it.
    pub fn is_editable(&self, span: Span) -> bool {
        let code = self.code(span);
        self.pieces[usize::from(span.piece)].written.get(span.range()) == Some(code) && !code.contains('\n')
    }

    /// The line on which a span starts.
    pub fn line_of(&self, span: Span) -> Line {
        let piece = &self.pieces[usize::from(span.piece)];
        let line_ends = piece.code.bytes().take(span.start as usize).filter(|byte| *byte == b'\n').count();
        Line { number: piece.first_line.number + line_ends, ..piece.first_line }
    }

    /// The file that has the shader's `main`.
    pub fn main_file(&self) -> usize {
        self.pieces.iter().rfind(|piece| piece.include_name.is_none()).map_or(0, |piece| piece.first_line.file)
    }

    /// Replaces a span that [`Self::is_editable`]. The new text must have no line end, so every line keeps its number.
    pub fn replace(&mut self, span: Span, text: &str) {
        let piece = &mut self.pieces[usize::from(span.piece)];
        piece.code.replace_range(span.range(), text);
        piece.written.replace_range(span.range(), text);
    }

    /// Each line that the shader is on, as the file has it.
    pub fn lines(&self) -> impl Iterator<Item = (Line, &str)> {
        self.pieces.iter().flat_map(|piece| {
            let Line { file, number: first } = piece.first_line;
            piece.written.split('\n').zip(first..).map(move |(text, number)| (Line { file, number }, text))
        })
    }
}

/// A vertex shader and the fragment shader that goes with it.
#[derive(Clone, Debug, PartialEq)]
pub struct PairSource {
    pub files: Arc<[SourceFile]>,
    /// In the order of [`Stage::ALL`].
    pub stages: [StageSource; 2],
}

impl PairSource {
    /// The line on which each shader's code starts. It tells this pair from the others in the same files.
    pub fn place(&self) -> [Option<Line>; 2] {
        self.stages.each_ref().map(|stage| {
            let Piece { first_line, code, .. } = stage.pieces.iter().rfind(|piece| piece.include_name.is_none())?;
            let blank_count = code.lines().take_while(|line| line.trim().is_empty()).count();
            Some(Line { number: first_line.number + blank_count, ..*first_line })
        })
    }

    pub fn stage(&self, stage: Stage) -> &StageSource {
        &self.stages[stage as usize]
    }

    /// The names of the two shaders' files, or of the one file that holds both.
    pub fn file_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.stages.iter().map(|stage| self.files[stage.main_file()].name.as_str()).collect();
        names.dedup();
        names
    }

    /// Turns a fault into an error that points at its place in the student's own file.
    pub fn locate(&self, stage: Stage, fault: Fault) -> Diagnostic {
        let Line { file, number } = self.stage(stage).pieces[usize::from(fault.span.piece)].first_line;
        let file = &self.files[file];
        let offset: usize = file.text.split_inclusive('\n').take(number - 1).map(str::len).sum();
        let range = fault.span.range();
        Diagnostic::new(&file.name, fault.cause).at(&file.text, Some(offset + range.start..offset + range.end))
    }
}

/// An error or a warning, at a place in one stage's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub span: Span,
    pub cause: Message,
}

impl Fault {
    pub fn new(span: Span, cause: Message) -> Self {
        Self { span, cause }
    }
}

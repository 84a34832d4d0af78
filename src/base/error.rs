//! The one kind of failure, which the window and the command line both show.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;
use serde_json::json;

use crate::base::Message;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub line_text: String,
    /// The bytes of `line_text` at fault.
    marked: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: Option<String>,
    pub place: Option<Box<Span>>,
    /// The scene key at fault, as `--set` spells it.
    pub key: Option<String>,
    pub cause: Message,
}

impl From<Message> for Diagnostic {
    fn from(cause: Message) -> Self {
        Self { severity: Severity::Error, file: None, place: None, key: None, cause }
    }
}

impl Diagnostic {
    pub fn new(file: impl fmt::Display, cause: Message) -> Self {
        Self::from(cause).in_file(file)
    }

    /// Names the file, unless a more exact one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub fn for_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Points at a range of bytes in the file's text.
    pub fn at(mut self, text: &str, span: Option<Range<usize>>) -> Self {
        self.place = span.map(|span| {
            let start = text.floor_char_boundary(span.start);
            let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
            let line_text = text[line_start..].lines().next().unwrap_or_default();
            let inside = |offset: usize| line_text.floor_char_boundary(offset.max(start) - line_start);
            Box::new(Span {
                line: text[..start].matches('\n').count() + 1,
                column: text[line_start..start].chars().count() + 1,
                line_text: line_text.to_owned(),
                marked: inside(start)..inside(span.end),
            })
        });
        self
    }

    /// Points at a whole line, counted from 1.
    pub fn at_line(self, text: &str, line: usize) -> Self {
        let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        self.at(text, Some(start..text.len()))
    }

    /// Whether it is about a file that holds nothing to lose.
    pub fn is_missing_or_empty_file(&self) -> bool {
        matches!(self.cause.key, "file-missing" | "file-empty")
    }

    pub fn headline(&self) -> String {
        self.key.as_ref().map_or_else(|| self.cause.to_string(), |key| format!("{key}: {}", self.cause))
    }

    /// `file:line:column`, as far as known.
    pub fn location(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.place.as_ref().map_or_else(|| file.clone(), |at| format!("{file}:{}:{}", at.line, at.column)))
    }

    pub fn to_json(&self) -> serde_json::Value {
        json!({
            "severity": self.severity,
            "file": self.file,
            "line": self.place.as_ref().map(|place| place.line),
            "column": self.place.as_ref().map(|place| place.column),
            "key": self.key,
            "cause": self.cause.to_string(),
            "help": self.cause.help(),
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(self.headline()));
        group = match (&self.file, &self.place) {
            (Some(file), Some(place)) => group.element(
                Snippet::source(&place.line_text)
                    .line_start(place.line)
                    .path(file)
                    .annotation(AnnotationKind::Primary.span(place.marked.clone())),
            ),
            (Some(file), None) => group.element(Origin::path(file)),
            (None, _) => group,
        };
        if let Some(help) = self.cause.help() {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

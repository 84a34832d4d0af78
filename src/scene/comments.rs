//! Carries comments from one text of a scene to another, each to the key or table that it stood beside.

use std::collections::HashMap;
use std::ops::Range;

use toml_edit::Document;
use toml_parser::lexer::TokenKind;

use super::read::{SceneFile, tables_of};
use super::{Id, Section};

/// A table, in a way that holds from one version of the scene to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    /// The file itself, which has the key `format`.
    File,
    Single(Section),
    Item(Id),
}

/// A table's header, or one of its keys.
type CommentAnchor = (Owner, Option<String>);

struct Comment<'a> {
    text: &'a str,
    /// None for one that comes after everything else.
    anchor: Option<CommentAnchor>,
    /// Whether it follows its anchor on the same line. Otherwise it stands above it.
    is_trailing: bool,
}

fn tokens(text: &str, kind: TokenKind) -> Vec<Range<usize>> {
    let tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() == kind);
    tokens.map(|token| token.span().start()..token.span().end()).collect()
}

/// How often a text has each comment.
fn comment_counts(text: &str) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for span in tokens(text, TokenKind::Comment) {
        *counts.entry(text[span].trim_end()).or_default() += 1;
    }
    counts
}

/// Those that are left once `counts` of each have been passed over.
fn comments_not_in<'a>(comments: Vec<Comment<'a>>, mut counts: HashMap<&'a str, usize>) -> Vec<Comment<'a>> {
    let is_new = |comment: &Comment<'a>| {
        let count = counts.entry(comment.text).or_default();
        let is_new = *count == 0;
        *count = count.saturating_sub(1);
        is_new
    };
    comments.into_iter().filter(is_new).collect()
}

impl SceneFile {
    /// Adds the comments that were written into `base` to make `edited`.
    pub fn with_comments_added(self, edited: &Self, base: &str) -> Self {
        let mut known = comment_counts(base);
        for (text, count) in comment_counts(&self.text) {
            let known = known.entry(text).or_default();
            *known = count.max(*known);
        }
        let text = self.text_with(&comments_not_in(edited.comments(), known));
        Self { text, ..self }
    }

    /// Puts back the comments of `old` that rewriting has dropped, such as those inside a list. The comments of a table
    /// that has been deleted go with it.
    pub(super) fn with_comments_kept(self, old: &Self) -> Self {
        let kept = comment_counts(&self.text);
        if old.is_course() || kept == comment_counts(&old.text) {
            return self;
        }
        let mut comments = old.comments();
        comments.retain(|comment| match comment.anchor {
            Some((Owner::Item(id), _)) => self.scene.find(id).is_some(),
            Some((Owner::Single(Section::Chart), _)) => self.scene.chart.is_some(),
            _ => true,
        });
        let text = self.text_with(&comments_not_in(comments, kept));
        Self { text, ..self }
    }

    /// Every header and key, with the byte at which it starts, in the order of the text.
    fn anchors(&self) -> Vec<(usize, CommentAnchor)> {
        let Ok(document) = Document::parse(&*self.text) else { return Vec::new() };
        let format = document.key("format").and_then(|key| key.span());
        let mut anchors = Vec::from_iter(format.map(|span| (span.start, (Owner::File, None))));
        for (section, (table, header)) in tables_of(&document, &self.scene) {
            let owner = self.scene.id_of(section).map_or(Owner::Single(section), Owner::Item);
            anchors.extend(header.map(|span| (span.start, (owner, None))));
            for (key, _) in table.iter() {
                let span = table.key(key).and_then(|key| key.span());
                anchors.extend(span.map(|span| (span.start, (owner, Some(key.to_owned())))));
            }
        }
        anchors.sort_by_key(|(start, _)| *start);
        anchors
    }

    fn comments(&self) -> Vec<Comment<'_>> {
        let anchors = self.anchors();
        let comment = |span: Range<usize>| {
            let line_start = self.text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
            let is_trailing = !self.text[line_start..span.start].trim().is_empty();
            let next = anchors.partition_point(|(start, _)| *start < span.start);
            let index = if is_trailing { next.checked_sub(1) } else { Some(next) };
            let anchor = index.and_then(|index| anchors.get(index)).map(|(_, anchor)| anchor.clone());
            Comment { text: self.text[span].trim_end(), anchor, is_trailing }
        };
        tokens(&self.text, TokenKind::Comment).into_iter().map(comment).collect()
    }

    /// A comment whose key is not in this text goes above its table, and failing that at the end.
    fn text_with(&self, comments: &[Comment]) -> String {
        if comments.is_empty() {
            return self.text.clone();
        }
        let starts: HashMap<CommentAnchor, usize> =
            self.anchors().into_iter().map(|(start, anchor)| (anchor, start)).collect();
        // A line break inside a string is no token, so a comment is safe beside any of these.
        let line_breaks = tokens(&self.text, TokenKind::Newline);
        let mut commented_ends: Vec<usize> =
            tokens(&self.text, TokenKind::Comment).iter().map(|span| span.end).collect();
        let mut insertions: Vec<(usize, String)> = Vec::new();
        let mut ending = String::new();
        for Comment { text, anchor, is_trailing } in comments {
            let own = anchor.as_ref().and_then(|anchor| starts.get(anchor));
            let Some(&start) = own.or_else(|| starts.get(&(anchor.as_ref()?.0, None))) else {
                ending += &format!("{text}\n");
                continue;
            };
            let line = line_breaks.partition_point(|span| span.start < start);
            match line_breaks.get(line).map(|span| span.start) {
                Some(end) if *is_trailing && own.is_some() && !commented_ends.contains(&end) => {
                    commented_ends.push(end);
                    insertions.push((end, format!(" {text}")));
                }
                _ => insertions
                    .push((line.checked_sub(1).map_or(0, |above| line_breaks[above].end), format!("{text}\n"))),
            }
        }
        insertions.sort_by_key(|(at, _)| *at);
        let mut text = String::new();
        let mut copied = 0;
        for (at, inserted) in insertions {
            text += &self.text[copied..at];
            text += &inserted;
            copied = at;
        }
        text += &self.text[copied..];
        if !ending.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text + &ending
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{ShapeKind, builtin};

    fn file(text: &str) -> SceneFile {
        SceneFile::parse(builtin::source("test"), text.into()).unwrap()
    }

    #[test]
    fn a_comment_follows_its_key_or_else_its_table_or_else_goes_last() {
        let base =
            file("format = 1\n[camera]\nfov = 30\n[[object]]\nshape = 'box'\n[[object]]\nshape = 'cone' # old\n");
        let mut mine = file(
            "# top\nformat = 1\n[camera]\nfov = 30 # narrow\nnear = 0.1 # default\n[[object]] # gone\nshape = 'box'\n\
             # pointed\n[[object]]\nshape = 'cone' # old\n",
        );
        let mut theirs = file("format = 1\n[[object]]\nshape = 'cone'\n[camera]\nfov = 40\n");
        mine.scene.adopt_identities(&base.scene);
        theirs.scene.adopt_identities(&base.scene);
        assert_eq!(
            theirs.with_comments_added(&mine, &base.text).text,
            "# top\nformat = 1\n# pointed\n[[object]]\nshape = 'cone'\n# default\n[camera]\nfov = 40 # narrow\n# gone\n"
        );
    }

    #[test]
    fn saving_keeps_the_comments_inside_lists_and_beside_keys_that_go() {
        let old = file(
            "camera.position = [\n 1, # right\n 2, 3]\nobject = [\n  # first\n  { shape = 'sphere', radius = 2 }, # ball\n  \
             { shape = 'box' }, # deleted\n]\n",
        );
        let mut scene = old.scene.clone();
        scene.camera.position.x = 5.0;
        scene.objects.truncate(1);
        scene.objects[0].shape = ShapeKind::Box;
        scene.table(Section::Object(0)).settle();
        let saved = old.rewritten(&scene, old.source.clone()).text;
        assert_eq!(["# right", "# first", "# ball", "# deleted"].map(|text| saved.matches(text).count()), [1, 1, 1, 0]);
        assert_eq!(file(&saved).scene, scene);
    }
}

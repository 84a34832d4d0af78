//! Carries comments from one text of a scene to another. Each goes to the key or table that it stood beside.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use toml_edit::Document;
use toml_parser::lexer::TokenKind;

use super::read::SceneFile;
use super::toml_reader::written_tables;
use super::{Id, Section};

/// Names a table in a way that stays the same from one version of the scene to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    /// The file itself. It has no header, so its key `format` stands in for one.
    File,
    Single(Section),
    Item(Id),
}

/// What a comment belongs to: a table's header, or one of its keys.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Anchor {
    owner: Owner,
    /// This is `None` for the header.
    key: Option<String>,
}

impl Anchor {
    fn header(owner: Owner) -> Self {
        Self { owner, key: None }
    }
}

struct Comment<'a> {
    text: &'a str,
    /// This is `None` for a comment that comes after everything else.
    anchor: Option<Anchor>,
    /// Whether the comment follows its anchor on the same line. Otherwise it stands above it.
    is_trailing: bool,
}

/// A piece of text to insert, and the byte at which it goes.
struct Insertion {
    offset: usize,
    text: String,
}

impl SceneFile {
    /// Adds the comments that were written into the text `base` to make `edited`, unless this text has them already.
    pub fn with_comments_added(self, edited: &Self, base: &str) -> Self {
        let mut known = comment_counts(base);
        for (text, count) in comment_counts(&self.text) {
            let known_count = known.entry(text).or_default();
            *known_count = count.max(*known_count);
        }
        let text = self.text_with(&self.without_known(edited.comments(), known));
        Self { text, ..self }
    }

    /// Puts back the comments of `old` that rewriting has dropped, such as those inside a list. The comments of a
    /// deleted table are not put back.
    pub(super) fn with_comments_kept(self, old: &Self) -> Self {
        let kept = comment_counts(&self.text);
        if old.is_course() || kept == comment_counts(&old.text) {
            return self;
        }
        let mut comments = old.comments();
        comments.retain(|comment| comment.anchor.as_ref().is_none_or(|anchor| self.has_table(anchor.owner)));
        let text = self.text_with(&self.without_known(comments, kept));
        Self { text, ..self }
    }

    /// Removes from a list as many comments with each text as `known` counts. Of several with the same text, those that
    /// this file has at the same anchor are removed first, so that the rest go back to the keys that lack them.
    fn without_known<'a>(&self, mut comments: Vec<Comment<'a>>, mut known: HashMap<&str, usize>) -> Vec<Comment<'a>> {
        let own_comments = self.comments();
        let in_place: HashSet<(&str, &Option<Anchor>)> =
            own_comments.iter().map(|comment| (comment.text, &comment.anchor)).collect();
        comments.retain(|comment| {
            let is_in_place = in_place.contains(&(comment.text, &comment.anchor));
            !(is_in_place && take_one(&mut known, comment.text))
        });
        comments.retain(|comment| !take_one(&mut known, comment.text));
        comments
    }

    fn has_table(&self, owner: Owner) -> bool {
        match owner {
            Owner::Item(id) => self.scene.find(id).is_some(),
            Owner::Single(Section::Chart) => self.scene.chart.is_some(),
            Owner::Single(_) | Owner::File => true,
        }
    }

    /// Every header and key, with the byte at which it starts, in the order of the text.
    fn anchors(&self) -> Vec<(usize, Anchor)> {
        let Ok(document) = Document::parse(self.text.as_str()) else { return Vec::new() };
        let mut anchors = Vec::new();
        if let Some(span) = document.key("format").and_then(|key| key.span()) {
            anchors.push((span.start, Anchor::header(Owner::File)));
        }
        for table in written_tables(&document, &self.scene) {
            let owner = self.scene.id_of(table.section).map_or(Owner::Single(table.section), Owner::Item);
            if let Some(span) = &table.span {
                anchors.push((span.start, Anchor::header(owner)));
            }
            for (key, _) in table.entries.iter() {
                if let Some(span) = table.key_span(key) {
                    anchors.push((span.start, Anchor { owner, key: Some(key.to_owned()) }));
                }
            }
        }
        anchors.sort_by_key(|(start, _)| *start);
        anchors
    }

    /// The comments of this text. A trailing one belongs to the anchor before it, and any other to the next anchor.
    fn comments(&self) -> Vec<Comment<'_>> {
        let anchors = self.anchors();
        let mut comments = Vec::new();
        for span in token_spans(&self.text, TokenKind::Comment) {
            let line_start = self.text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
            let is_trailing = !self.text[line_start..span.start].trim().is_empty();
            let (before, after) = anchors.split_at(anchors.partition_point(|(start, _)| *start < span.start));
            let neighbor = if is_trailing { before.last() } else { after.first() };
            let anchor = neighbor.map(|(_, anchor)| anchor.clone());
            comments.push(Comment { text: self.text[span].trim_end(), anchor, is_trailing });
        }
        comments
    }

    /// Returns this text with more comments. A comment whose key is not in the text goes above its table. If the table
    /// is missing too, the comment goes at the end.
    fn text_with(&self, comments: &[Comment]) -> String {
        if comments.is_empty() {
            return self.text.clone();
        }
        let starts: HashMap<Anchor, usize> =
            self.anchors().into_iter().map(|(start, anchor)| (anchor, start)).collect();
        // A line break inside a string is not a token, so a comment is safe beside any of these.
        let line_breaks = token_spans(&self.text, TokenKind::Newline);
        // These are the ends of the lines that have a comment already.
        let mut commented_ends: Vec<usize> =
            token_spans(&self.text, TokenKind::Comment).iter().map(|span| span.end).collect();
        let mut insertions = Vec::new();
        let mut ending = String::new();
        for Comment { text, anchor, is_trailing } in comments {
            let anchor_start = anchor.as_ref().and_then(|anchor| starts.get(anchor));
            let table_start = anchor.as_ref().and_then(|anchor| starts.get(&Anchor::header(anchor.owner)));
            let Some(&start) = anchor_start.or(table_start) else {
                ending += &format!("{text}\n");
                continue;
            };
            let (before, after) = line_breaks.split_at(line_breaks.partition_point(|span| span.start < start));
            if *is_trailing
                && anchor_start.is_some()
                && let Some(line_end) = after.first().map(|line_break| line_break.start)
                && !commented_ends.contains(&line_end)
            {
                commented_ends.push(line_end);
                insertions.push(Insertion { offset: line_end, text: format!(" {text}") });
            } else {
                let line_start = before.last().map_or(0, |line_break| line_break.end);
                insertions.push(Insertion { offset: line_start, text: format!("{text}\n") });
            }
        }
        let mut text = with_insertions(&self.text, insertions);
        if !ending.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text + &ending
    }
}

/// Returns a text with pieces inserted. Pieces at the same offset keep their order.
fn with_insertions(original: &str, mut insertions: Vec<Insertion>) -> String {
    insertions.sort_by_key(|insertion| insertion.offset);
    let mut text = String::new();
    let mut copied_bytes = 0;
    for insertion in insertions {
        text += &original[copied_bytes..insertion.offset];
        text += &insertion.text;
        copied_bytes = insertion.offset;
    }
    text + &original[copied_bytes..]
}

/// Where the TOML tokens of one kind are in a text, in bytes.
fn token_spans(text: &str, kind: TokenKind) -> Vec<Range<usize>> {
    let tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() == kind);
    tokens.map(|token| token.span().start()..token.span().end()).collect()
}

/// Counts how often a text has each comment.
fn comment_counts(text: &str) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for span in token_spans(text, TokenKind::Comment) {
        *counts.entry(text[span].trim_end()).or_default() += 1;
    }
    counts
}

/// Lowers the count of a comment's text by one. Returns false if there was none left.
fn take_one(counts: &mut HashMap<&str, usize>, text: &str) -> bool {
    match counts.get_mut(text) {
        Some(count) if *count > 0 => {
            *count -= 1;
            true
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{ShapeKind, tests::parse_file};

    #[test]
    fn a_comment_follows_its_key_or_else_its_table_or_else_goes_last() {
        let base =
            parse_file("format = 1\n[camera]\nfov = 30\n[[object]]\nshape = 'box'\n[[object]]\nshape = 'cone' # old\n");
        let mut ours = parse_file(
            "# top\nformat = 1\n[camera]\nfov = 30 # narrow\nnear = 0.1 # default\n[[object]] # gone\nshape = 'box'\n\
             # pointed\n[[object]]\nshape = 'cone' # old\n",
        );
        let mut theirs = parse_file("format = 1\n[[object]]\nshape = 'cone'\n[camera]\nfov = 40\n");
        ours.scene.adopt_identities(&base.scene);
        theirs.scene.adopt_identities(&base.scene);
        assert_eq!(
            theirs.with_comments_added(&ours, &base.text).text,
            "# top\nformat = 1\n# pointed\n[[object]]\nshape = 'cone'\n\
             # default\n[camera]\nfov = 40 # narrow\n# gone\n"
        );
    }

    #[test]
    fn two_comments_with_the_same_text_keep_their_own_keys() {
        let base = parse_file("[camera]\nfov = 30\nnear = 0.2 # tuned\n");
        let edited = parse_file("[camera]\nfov = 30 # tuned\nnear = 0.2 # tuned\n");
        assert_eq!(base.clone().with_comments_added(&edited, &base.text).text, edited.text);
        assert_eq!(base.with_comments_kept(&edited).text, edited.text);
    }

    #[test]
    fn saving_keeps_the_comments_inside_lists_and_beside_keys_that_go() {
        let old = parse_file(
            "camera.position = [\n 1, # right\n 2, 3]\n\
             object = [\n  # first\n  { shape = 'sphere', radius = 2 }, # ball\n  \
             { shape = 'box' }, # deleted\n]\n",
        );
        let mut scene = old.scene.clone();
        scene.camera.position.x = 5.0;
        scene.objects.truncate(1);
        scene.objects[0].shape = ShapeKind::Box;
        scene.table(Section::Object(0)).settle();
        let saved = old.rewritten(&scene, old.source.clone()).text;
        assert_eq!(["# right", "# first", "# ball", "# deleted"].map(|text| saved.matches(text).count()), [1, 1, 1, 0]);
        assert_eq!(parse_file(&saved).scene, scene);
    }
}

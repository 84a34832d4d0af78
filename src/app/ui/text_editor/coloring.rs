//! Gives the words of a scene or a shader their syntax colours. The `egui_code_editor` crate finds the words.

use std::sync::Arc;

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{Color32, Id, TextStyle, Ui};
use egui_code_editor::{Syntax, Token, TokenType};

use crate::app::document::Text;
use crate::app::ui::theme;

/// A longer text has no colours, since finding its words at each key press would be slow.
const MAX_COLORED_BYTES: usize = 60_000;
const WGSL_KEYWORDS: [&str; 22] = [
    "alias",
    "break",
    "case",
    "const",
    "continue",
    "continuing",
    "default",
    "discard",
    "else",
    "false",
    "fn",
    "for",
    "if",
    "let",
    "loop",
    "private",
    "return",
    "struct",
    "switch",
    "true",
    "var",
    "while",
];
const WGSL_TYPES: [&str; 15] = [
    "array", "bool", "f32", "i32", "mat2x2f", "mat3x3f", "mat4x4f", "ptr", "u32", "vec2", "vec2f", "vec3", "vec3f",
    "vec4", "vec4f",
];

const GLSL_KEYWORDS: &str = "attribute break case const continue default discard do else false flat for highp if in inout \
    layout lowp mediump out precision return struct switch true uniform varying while";
const GLSL_TYPES: &str =
    "bool float int ivec2 ivec3 ivec4 mat2 mat3 mat4 sampler2D samplerCube uint vec2 vec3 vec4 void";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Plain,
    Comment,
    /// A keyword, or the heading of a scene's table.
    Keyword,
    Type,
    Function,
    Number,
    String,
}

/// A run of text that has one role. The runs of a text follow one another without gaps.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    /// The length in bytes.
    length: usize,
    role: Role,
}

fn syntax_of(kind: Text) -> Syntax {
    let syntax = Syntax { hyperlinks: [].into(), ..Syntax::default() };
    match kind {
        // TOML has no block comments. The lexer needs delimiters for them, so it gets ones that never match.
        Text::Scene => syntax
            .with_comment("#")
            .with_comment_multiline(["\n\n"; 2])
            .with_quotes(['"', '\''])
            .with_keywords(["true", "false"]),
        Text::Shader => syntax.with_quotes([]).with_keywords(WGSL_KEYWORDS).with_types(WGSL_TYPES),
        Text::Vertex | Text::Fragment => {
            let words = |list: &'static str| list.split_whitespace().collect::<std::collections::BTreeSet<_>>();
            syntax.with_quotes([]).with_keywords(words(GLSL_KEYWORDS)).with_types(words(GLSL_TYPES))
        }
    }
}

fn runs(kind: Text, text: &str) -> Vec<Run> {
    if text.len() > MAX_COLORED_BYTES {
        return vec![Run { length: text.len(), role: Role::Plain }];
    }
    let mut runs: Vec<Run> = Vec::new();
    let mut is_line_start = true;
    let mut is_heading = false;
    for token in Token::default().tokens(&syntax_of(kind), text) {
        let word = token.buffer();
        is_heading = if is_line_start { kind == Text::Scene && word.starts_with('[') } else { is_heading };
        is_line_start = word.ends_with('\n');
        let role = match token.ty() {
            TokenType::Comment(_) => Role::Comment,
            _ if is_heading => Role::Keyword,
            TokenType::Keyword => Role::Keyword,
            TokenType::Type => Role::Type,
            TokenType::Function => Role::Function,
            TokenType::Numeric(_) => Role::Number,
            TokenType::Str(_) => Role::String,
            _ => Role::Plain,
        };
        match runs.last_mut() {
            Some(last) if last.role == role => last.length += word.len(),
            _ => runs.push(Run { length: word.len(), role }),
        }
    }
    runs
}

fn color_of(ui: &Ui, role: Role) -> Color32 {
    match role {
        Role::Plain => ui.visuals().text_color(),
        Role::Comment => ui.visuals().weak_text_color(),
        Role::Keyword => theme::ink(ui, Color32::from_rgb(220, 160, 255)),
        Role::Type => theme::ink(ui, Color32::from_rgb(110, 215, 225)),
        Role::Function => theme::ink(ui, Color32::from_rgb(130, 180, 255)),
        Role::Number => theme::ink(ui, theme::ACCENT),
        Role::String => theme::ink(ui, theme::GOOD),
    }
}

/// Lays a text out in its colours. The runs of the last text are remembered, since this is called in every frame.
pub fn layout(ui: &Ui, kind: Text, text: &str, wrap_width: f32) -> LayoutJob {
    let (cache_id, text_id) = (Id::new("syntax colours"), Id::new((kind as usize, text)));
    let cached: Option<(Id, Arc<[Run]>)> = ui.data(|data| data.get_temp(cache_id));
    let runs = cached.filter(|(id, _)| *id == text_id).map_or_else(|| runs(kind, text).into(), |(_, runs)| runs);
    ui.data_mut(|data| data.insert_temp(cache_id, (text_id, runs.clone())));

    let font = TextStyle::Monospace.resolve(ui.style());
    let mut job = LayoutJob::default();
    job.wrap.max_width = wrap_width;
    // This gives an empty text a font too.
    job.append("", 0.0, TextFormat::simple(font.clone(), Color32::WHITE));
    let mut rest = text;
    for run in runs.iter() {
        let (part, after) = rest.split_at(run.length);
        job.append(part, 0.0, TextFormat::simple(font.clone(), color_of(ui, run.role)));
        rest = after;
    }
    job
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn colored_words(kind: Text, text: &str) -> Vec<(Role, &str)> {
        let mut rest = text;
        let mut words = Vec::new();
        for run in runs(kind, text) {
            let (word, after) = rest.split_at(run.length);
            words.extend((run.role != Role::Plain).then_some((run.role, word.trim())));
            rest = after;
        }
        assert_eq!(rest, "");
        words
    }

    #[test]
    fn words_get_their_roles() {
        use Role::*;
        let shader = [(Keyword, "let"), (Type, "f32"), (Function, "max"), (Number, "0.5"), (Comment, "// it's lit")];
        assert_eq!(colored_words(Text::Shader, "let lit: f32 = max(a, 0.5); // it's lit\nb"), shader);
        let scene = [(Keyword, "[[light]]"), (String, "'#1'"), (Comment, "# 灯"), (Number, "2")];
        assert_eq!(colored_words(Text::Scene, "[[light]]\nname = '#1' # 灯\nsize = [2]"), scene);
    }

    proptest! {
        #![proptest_config(seeded(512))]
        #[test]
        fn the_runs_cover_any_text_exactly(text in r#"(fn|f32|[a1._(/*#"'\[\\ \n\r\t光。²]){0,16}"#) {
            for kind in Text::ALL {
                prop_assert_eq!(runs(kind, &text).iter().map(|run| run.length).sum::<usize>(), text.len());
                colored_words(kind, &text);
            }
        }
    }
}

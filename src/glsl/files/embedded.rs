//! Finds the shaders in a file: the file itself, the scripts of a web page, or the strings of a program.

use std::ops::Range;

use super::strings::{self, Part, PartKind, Text};
use crate::glsl::lexer::{self, Token};
use crate::glsl::source::{Line, Piece, SourceFile, Stage, StageSource};

/// The most shaders that are taken from one file.
const MAX_SHADERS: usize = 64;
/// The most other strings, such as a common header, that are joined to one shader.
const MAX_SHARED_PIECES: usize = 4;
/// A string is cut out with its whole lines, and a minified file is one line. The search ends after this many bytes.
const MAX_COPIED_BYTES: usize = 16 << 20;
/// How many of [`EXTENSIONS`] are of files that hold nothing but GLSL.
const SHADER_EXTENSION_COUNT: usize = 16;

/// The extensions of the files that hold nothing but GLSL, and then of the programs that may hold it in their strings.
pub const EXTENSIONS: [&str; 34] = [
    "vert",
    "frag",
    "vs",
    "fs",
    "glsl",
    "vsh",
    "fsh",
    "vshader",
    "fshader",
    "vertexshader",
    "fragmentshader",
    "vertex",
    "fragment",
    "shader",
    "glslv",
    "glslf",
    "html",
    "htm",
    "js",
    "mjs",
    "jsx",
    "ts",
    "tsx",
    "c",
    "cc",
    "cpp",
    "cxx",
    "h",
    "hpp",
    "py",
    "java",
    "kt",
    "cs",
    "rs",
];
pub const SHADER_EXTENSIONS: &[&str] = EXTENSIONS.split_at(SHADER_EXTENSION_COUNT).0;
const HOST_EXTENSIONS: &[&str] = EXTENSIONS.split_at(SHADER_EXTENSION_COUNT).1;

pub fn shaders_in(file: &SourceFile, index: usize) -> Vec<StageSource> {
    let text = &file.text;
    let extension = file.name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
    let whole = Text { parts: vec![raw(0..text.len())], words_before: Vec::new(), spliced_names: Vec::new() };
    let texts = if SHADER_EXTENSIONS.contains(&&*extension) {
        Vec::new()
    } else if extension.starts_with("htm") || text.trim_start().starts_with('<') {
        texts_of_page(text)
    } else {
        strings::texts(text, 0..text.len(), extension == "py")
    };

    let has_main = |candidate: &&Text| candidate.parts.iter().any(|part| text[part.range.clone()].contains("main"));
    let mut shaders = Vec::new();
    let mut name_lookups = 0;
    let mut copied_bytes = 0;
    for found in texts.iter().filter(has_main).take(MAX_SHADERS * MAX_SHADERS) {
        if shaders.len() >= MAX_SHADERS || copied_bytes > MAX_COPIED_BYTES {
            break;
        }
        let spliced = found.parts.iter().filter(|part| part.kind == PartKind::Spliced);
        let spliced_words = spliced.flat_map(|part| strings::words(&text[part.range.clone()]).next_back());
        let names: Vec<&str> =
            found.spliced_names.iter().map(String::as_str).chain(spliced_words).take(MAX_SHADERS).collect();
        let is_shared_code = |other: &&Text| other.words_before.iter().any(|word| names.contains(&word.as_str()));
        let shared = texts.iter().filter(|other| !names.is_empty() && is_shared_code(other) && !has_main(other));
        let shared: Vec<Piece> =
            shared.take(MAX_SHARED_PIECES).map(|other| piece_of(text, index, other, &mut name_lookups)).collect();
        let shared: Vec<Piece> = shared.into_iter().filter(|piece| piece.code.contains([';', '#'])).collect();
        let piece = piece_of(text, index, found, &mut name_lookups);
        copied_bytes += piece.code.len();
        for mut shader in split_into_stages(piece, "") {
            shader.pieces.splice(0..0, shared.iter().cloned());
            shaders.push(shader);
        }
    }
    if shaders.is_empty() && !HOST_EXTENSIONS.contains(&&*extension) {
        shaders = split_into_stages(piece_of(text, index, &whole, &mut name_lookups), &extension);
    }
    shaders
}

fn raw(range: Range<usize>) -> Part {
    Part { range, kind: PartKind::Raw }
}

/// The scripts of a web page that are not JavaScript, and the strings in those that are.
fn texts_of_page(page: &str) -> Vec<Text> {
    let lower = page.to_ascii_lowercase();
    let after = |start: usize, wanted: &str| lower[start..].find(wanted).map(|index| start + index + wanted.len());
    let mut texts = Vec::new();
    let mut position = 0;
    while let Some(tag) = after(position, "<") {
        position = tag;
        if lower[tag..].starts_with("!--") {
            position = after(tag, "-->").unwrap_or(page.len());
        } else if lower[tag..].starts_with("script") || lower[tag..].starts_with("textarea") {
            let Some(start) = after(tag, ">") else { break };
            let closing = if lower[tag..].starts_with('s') { "</script" } else { "</textarea" };
            position = after(start, closing).map_or(page.len(), |end| end - closing.len());
            let attributes = &lower[tag..start];
            let is_javascript =
                !attributes.contains("type") || attributes.contains("javascript") || attributes.contains("module");
            if is_javascript && closing == "</script" {
                texts.extend(strings::texts(page, start..position, false));
            } else {
                texts.push(Text {
                    parts: vec![raw(start..position)],
                    words_before: Vec::new(),
                    spliced_names: Vec::new(),
                });
            }
        }
    }
    texts
}

/// Cuts the lines of a text out of its file, and blanks all that is not the text. `name_lookups` counts the searches
/// of the whole file, of which only so many are made.
fn piece_of(file: &str, index: usize, text: &Text, name_lookups: &mut usize) -> Piece {
    let first = text.parts.first().map_or(0, |part| part.range.start);
    let last = text.parts.last().map_or(0, |part| part.range.end);
    let start = file[..first].rfind('\n').map_or(0, |line_end| line_end + 1);
    let written = &file[start..file[last..].find('\n').map_or(file.len(), |length| last + length)];

    let mut code: Vec<u8> = written.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for part in &text.parts {
        let (source, at) = (&file[part.range.clone()], part.range.start - start);
        if part.kind == PartKind::Spliced {
            *name_lookups += 1;
            let follows_code = code[..at].trim_ascii_end().last().is_some_and(|last| !b";{}".contains(last));
            let number = (*name_lookups <= MAX_SHADERS).then(|| number_named(file, source)).flatten();
            // What the host works out is unknown. Inside an expression it is most likely a number.
            let stand_in = number.filter(|number| number.len() <= source.len()).unwrap_or("2");
            if follows_code && !source.contains('\n') {
                code[at..at + stand_in.len()].copy_from_slice(stand_in.as_bytes());
            }
        } else {
            code[at..at + source.len()].copy_from_slice(source.as_bytes());
            if part.kind == PartKind::Escaped {
                blank_escapes(&mut code[at..at + source.len()]);
            }
        }
    }
    Piece {
        first_line: Line { file: index, number: file[..start].matches('\n').count() + 1 },
        written: written.to_owned(),
        code: String::from_utf8(code).unwrap_or_else(|_| written.to_owned()),
        include_name: None,
    }
}

/// The number that a program assigns to the last name in `expression`.
fn number_named<'a>(file: &'a str, expression: &str) -> Option<&'a str> {
    let name = strings::words(expression).next_back()?;
    file.match_indices(name).find_map(|(start, _)| {
        let value = file[start + name.len()..].trim_start().strip_prefix('=')?.trim_start();
        let length = value.find(|letter: char| !letter.is_ascii_digit() && letter != '.')?;
        (length > 0).then(|| &value[..length])
    })
}

fn blank_escapes(code: &mut [u8]) {
    for index in 1..code.len() {
        if code[index - 1] == b'\\' {
            code[index - 1] = if code[index] == b'n' { b'\r' } else { b' ' };
            if matches!(code[index], b'n' | b't' | b'r' | b'0' | b'\\') {
                code[index] = b' ';
            }
        }
    }
}

/// Makes a shader of a piece that has one `main`, and several of a piece that has more.
fn split_into_stages(piece: Piece, extension: &str) -> Vec<StageSource> {
    let tokens = lexer::tokens(&piece.code, 0);
    let is_main = |index: &usize| matches!(&tokens[*index..], [void, main, open, ..] if [void.text, main.text, open.text] == ["void", "main", "("]);
    let mains: Vec<usize> = (0..tokens.len()).filter(is_main).take(MAX_SHADERS).collect();
    let source = |stage: Stage, piece: Piece, holds_both_stages: bool| StageSource {
        stage,
        pieces: vec![piece],
        holds_both_stages,
    };

    let is_conditional = |pair: &[Token]| {
        matches!(pair[0].text, "ifdef" | "if" | "(" | "defined") && Stage::Vertex.is_named_by(pair[1].text)
    };
    if mains.len() == 2 && tokens.windows(2).any(is_conditional) {
        return Stage::ALL.map(|stage| source(stage, piece.clone(), true)).into();
    }
    let mut starts = vec![0];
    starts.extend(mains.windows(2).map(|pair| pair[0] + start_of_next_shader(&tokens[pair[0]..pair[1]])));
    // A file that is meant to be a shader gets an error for its missing `main`. Any other text is just not a shader.
    let is_shader = !mains.is_empty() || (SHADER_EXTENSIONS.contains(&extension) && extension != "glsl");

    let mut shaders = Vec::new();
    for (index, start) in starts.iter().enumerate().filter(|_| is_shader) {
        let own = &tokens[*start..starts.get(index + 1).copied().unwrap_or(tokens.len())];
        let has = |word: &str| own.iter().any(|token| token.text == word);
        // Geometry, tessellation and compute shaders are left out.
        if has("EmitVertex") || has("gl_in") || has("gl_TessCoord") || has("local_size_x") {
            continue;
        }
        let is_vertex = has("gl_Position") || (mains.len() <= 1 && extension.starts_with('v') && !has("gl_FragColor"));
        let mut part = piece.clone();
        if let (Some(first), Some(last), 2..) = (own.first(), own.last(), mains.len()) {
            let own_range = first.span.start as usize..last.span.end as usize;
            let blank = |(at, byte): (usize, u8)| if byte == b'\n' || own_range.contains(&at) { byte } else { b' ' };
            part.code =
                String::from_utf8_lossy(&piece.code.bytes().enumerate().map(blank).collect::<Vec<u8>>()).into_owned();
        }
        shaders.push(source(if is_vertex { Stage::Vertex } else { Stage::Fragment }, part, false));
    }
    shaders
}

/// Given the tokens from one `main` up to the next, finds where the second shader starts: at a `#version`, or else
/// after the first `main`.
fn start_of_next_shader(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let ends_main = |token: &Token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        token.text == "}" && depth == 0
    };
    let version = tokens.windows(2).position(|pair| [pair[0].text, pair[1].text] == ["#", "version"]);
    version.or_else(|| tokens.iter().position(ends_main).map(|brace| brace + 1)).unwrap_or(tokens.len())
}

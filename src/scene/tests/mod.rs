//! Tests of reading, editing and saving scenes, and the samples that they share.

mod built_in;
mod editing;
mod reading;
mod saving;
mod suggestions;

use super::{builtin, read::SceneFile};
use crate::base::{Diagnostic, Result};

/// A small scene with comments, Chinese names, a hexadecimal colour and a Windows path.
const SMALL: &str = r##"# My scene
[lighting]
shading = "Gouraud" # for week 3

[[object]] # first
name = "球"
shape = "sphere"
material = "红"

[material."红"]
diffuse = "#ff0000" # pure
texture = 'maps\wood.png'

[[light]]
position = [0, 10, 0]
"##;

fn try_parse(text: &str) -> Result<SceneFile> {
    SceneFile::parse(builtin::source("test"), text.to_owned())
}

pub(super) fn parse_file(text: &str) -> SceneFile {
    try_parse(text).unwrap()
}

/// The error of a text that must be refused.
fn parse_error(text: &str) -> Diagnostic {
    try_parse(text).expect_err(text)
}

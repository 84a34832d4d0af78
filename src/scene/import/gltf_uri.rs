//! Where a glTF file's buffers and images are.

use base64::Engine;

use super::damaged;
use crate::base::{Result, msg};

pub type Buffers<'a> = [std::borrow::Cow<'a, [u8]>];

/// The bytes of a `data:` URI.
pub fn embedded(uri: &str) -> Option<Result<Vec<u8>>> {
    let (_, encoded) = uri.strip_prefix("data:")?.split_once(',')?;
    Some(base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).map_err(damaged))
}

pub fn path_of(uri: &str) -> Result<Vec<u8>> {
    let path: Vec<u8> = percent_encoding::percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).collect();
    if memchr::memmem::find(&path, b"://").is_some() { Err(msg!("not-local", uri = uri).into()) } else { Ok(path) }
}

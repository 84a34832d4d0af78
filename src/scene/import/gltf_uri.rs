//! Interprets the URIs by which a glTF file names its buffers and images.

use std::borrow::Cow;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::damaged;
use crate::base::{Result, msg};

/// The bytes of each of a file's buffers.
pub type Buffers<'a> = [Cow<'a, [u8]>];

/// Decodes the Base64 of a `data:` URI. Returns `None` for any other kind of URI.
pub fn decode_data_uri(uri: &str) -> Option<Result<Vec<u8>>> {
    let (_, encoded) = uri.strip_prefix("data:")?.split_once(',')?;
    Some(STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).map_err(damaged))
}

/// Returns the path of the file that a URI names. A URI with another scheme than `file`, such as `https`, is refused.
pub fn local_path(uri: &str) -> Result<Vec<u8>> {
    let encoded_path = uri.strip_prefix("file://").unwrap_or(uri);
    let path: Vec<u8> = percent_encoding::percent_decode_str(encoded_path).collect();
    if memchr::memmem::find(&path, b"://").is_some() {
        return Err(msg!("not-local", uri = uri).into());
    }
    Ok(path)
}

//! ACL2's characters are the 256 Latin-1 codes.

use std::borrow::Cow;

pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// [`decode`], without a copy where the bytes are ASCII.
pub fn view(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.into(),
        _ => decode(bytes).into(),
    }
}

/// Source text as its writer saw it: UTF-8, and Latin-1 where it is not that.
pub fn or_utf8(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &decode(chunk.invalid())).collect()
}

/// The inverse of [`decode`]. A character past Latin-1 becomes `?`.
pub fn encode(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
}

//! ACL2's characters are the 256 Latin-1 codes.

pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// The inverse of [`decode`]. A character past Latin-1 becomes `?`.
pub fn encode(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
}

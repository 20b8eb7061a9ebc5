//! Tells text in wide characters, which no parser here reads.

/// Why `text` cannot be read, if it starts with the mark or the zero bytes of UTF-16 or UTF-32.
pub fn wide_encoding(text: &[u8]) -> Option<String> {
    let name = match text {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32",
        [1..=255, 0, 0, 0, ..] | [0, 0, 0, 1..=255, ..] => "UTF-32",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "UTF-16",
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => "UTF-16",
        _ => return None,
    };
    Some(format!("it is in {name}; save it as UTF-8"))
}

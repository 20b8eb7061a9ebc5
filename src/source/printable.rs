//! Makes text safe to show.

/// `text` with control codes spelled out, so that a user's text cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

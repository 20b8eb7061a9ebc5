//! Where Dracula, which reads as Racket does, differs from ACL2. Modular ACL2 is read in its way.

use super::lexer::{self, Token};
use super::{Reader, atom};
use crate::lisp::{Object, Package, latin1};
use crate::source::Place;

const ESCAPES: [(u8, u8); 8] =
    [(b'a', 7), (b'b', 8), (b't', 9), (b'n', 10), (b'v', 11), (b'f', 12), (b'r', 13), (b'e', 27)];

/// A decimal, which is exact, or a name with a colon inside. `None` for any other word.
pub fn word(text: &[u8], package: &Package) -> Result<Option<Object>, String> {
    let spelling = latin1::decode(text);
    if atom::float(text).is_ok() {
        return Ok(atom::exact_float(&spelling.to_ascii_lowercase())?.map(Object::from));
    }
    let has_colon = spelling.find(':').is_some_and(|at| at > 0) && !spelling.contains("::");
    let is_plain = !spelling.contains(['|', '\\']);
    Ok((has_colon && is_plain).then(|| package.intern(&spelling.to_ascii_uppercase()).into()))
}

pub fn string(mut text: &[u8]) -> Result<Object, String> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some((&first, rest)) = text.split_first() {
        let (byte, rest) = if first == b'\\' { escape(rest)? } else { (first, rest) };
        bytes.push(byte);
        text = rest;
    }
    Ok(bytes.into())
}

/// The character that a backslash before `text` stands for, and the rest of `text`.
fn escape(text: &[u8]) -> Result<(u8, &[u8]), String> {
    let coded = |start: usize, radix: u32| {
        let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix);
        let end = start + text[start..].iter().take(3 - start).take_while(is_digit).count();
        Some((u8::from_str_radix(&latin1::decode(&text[start..end]), radix).ok()?, &text[end..]))
    };
    let found = match text {
        [same @ (b'"' | b'\'' | b'\\'), rest @ ..] => Some((*same, rest)),
        [b'0'..=b'7', ..] => coded(0, 8),
        [b'x', ..] => coded(1, 16),
        [letter, rest @ ..] => ESCAPES.iter().find(|it| it.0 == *letter).map(|it| (it.1, rest)),
        [] => None,
    };
    let shown = || String::from_utf8_lossy(&text[..text.len().min(1)]).into_owned();
    found.ok_or_else(|| format!("the escape `\\{}` in this string is not understood", shown()))
}

impl Reader {
    /// The next string whose characters are others in Dracula than they are in ACL2.
    pub fn disputed_string(&self) -> Option<Place> {
        let text = &self.file.bytes[..];
        let mut rest = &text[self.offset..];
        loop {
            rest = Some(lexer::skip_blank(rest)).filter(|it| !it.is_empty())?;
            let (after, token) = lexer::token(rest).ok()?;
            if matches!(token, Token::String(it) if string(it).is_ok_and(|own| own != atom::string(it)))
            {
                return Some(self.file.place(text.len() - rest.len()));
            }
            rest = after;
        }
    }
}

//! Moves a reader past what a saved ACL2s file holds besides events.

use super::{Reader, form_length, layout, surplus_close};
use crate::source::{Diagnostic, Location};

/// What the first word of a list says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    /// It is an event, even amid prose.
    Event,
    /// It is code where it stands alone.
    Code,
    /// It may be prose.
    Word,
}

impl Reader {
    /// Whether the line comes next that Dracula writes at the top of a file of Modular ACL2.
    pub fn is_at_language_line(&self) -> bool {
        layout::language_line(&self.file.bytes, self.offset).is_some()
    }

    /// Passes over an editor's header, if it comes next. Returns a reader at its last `in-package`.
    pub fn skip_header(&mut self) -> Option<Reader> {
        if let Some(end) = layout::language_line(&self.file.bytes, self.offset) {
            (self.offset, self.is_racket) = (end, true);
        }
        let (in_package, end) = layout::header(&self.file.bytes, self.offset)?;
        self.offset = end;
        in_package.map(|offset| Reader { offset, ..Reader::new(self.file.clone()) })
    }

    /// Whether nothing more stands on the current line.
    pub fn is_at_line_end(&self) -> bool {
        layout::ends_line(&self.file.bytes, self.offset)
    }

    /// Passes over a heading, a quoted list or a stretch of prose, and says whether one came next.
    /// `kind` tells what a list is by its first word.
    pub fn skip_prose(&mut self, kind: &dyn Fn(&[u8]) -> Head) -> Result<bool, Diagnostic> {
        let (text, previous_end) = (&self.file.bytes[..], self.offset);
        let at = layout::after_blank(text, previous_end);
        let form_end = || Some(at + form_length(&text[at..])?);
        let prose_end = || layout::prose_end(text, at, &|word| kind(word) == Head::Event);
        let follows_list = text[..previous_end].ends_with(b")");
        let end = match text[at..] {
            [] | [b')', ..] | [b'#', b'|', ..] => return Ok(false),
            [b'#', ..] if layout::is_conditional(text, at) => return Ok(false),
            [b'(', ..] if layout::head_at(text, at).is_some_and(|it| kind(it) != Head::Word) => {
                return Ok(false);
            }
            // It may be an aside that is never closed, and must not take the events after it along.
            [b'(', ..] => match prose_end() {
                end if form_end().is_some_and(|form_end| form_end <= end) => return Ok(false),
                end => Ok(end),
            },
            [b'"', ..] => layout::string_end(text, at)
                .ok_or_else(|| Diagnostic::new("this string is never closed", self.file.place(at))),
            [b'\'' | b'`', b'(', ..] => Ok(form_end().unwrap_or_else(prose_end)),
            _ => match follows_list.then(|| layout::surplus_close(text, previous_end)).flatten() {
                Some(close) => Err(surplus_close(self.file.place(close))),
                None if matches!(text[at..], [b':', next, ..] if next.is_ascii_alphabetic()) => {
                    return Ok(false);
                }
                None => Ok(prose_end()),
            },
        };
        self.offset = end.clone().unwrap_or_else(|_| layout::next_line_form(text, at, self.indent));
        end.map(|_| true)
    }
}

impl Location {
    /// The offset just past the form here. One that is never closed ends with its line.
    pub fn form_end(&self) -> usize {
        let rest_of_line = || self.line_bytes().len().saturating_sub(self.column);
        self.offset + form_length(&self.file.bytes[self.offset..]).unwrap_or_else(rest_of_line)
    }

    /// What follows the form on its last line.
    pub fn after_form(&self) -> &[u8] {
        self.file.bytes[self.form_end()..]
            .split(|it| b"\r\n".contains(it))
            .next()
            .unwrap_or_default()
    }

    /// The first word of the list here, as it is written.
    pub fn head(&self) -> Option<&[u8]> {
        layout::head_at(&self.file.bytes, self.offset)
    }
}

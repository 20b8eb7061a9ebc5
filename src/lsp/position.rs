//! Between the bytes of a file and an editor's positions, whose columns count UTF-16 units.

use std::path::{self, Path};

use lsp_types::{Position, Range, Uri};

use crate::lisp::latin1;
use crate::source::{Location, SourceFile};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The document that is being checked. The editor knows it by its own spelling of the path.
pub struct Home {
    pub uri: Uri,
    /// As its source file has it.
    pub name: String,
    /// Whether the editor's text starts with a byte order mark, which most editors hide.
    pub shows_mark: bool,
}

impl Home {
    pub fn holds(&self, location: &Location) -> bool {
        location.file.name == self.name
    }

    /// `None` for text that no editor can open, such as the prelude's.
    pub fn uri_of(&self, file: &SourceFile) -> Option<Uri> {
        let path = Path::new(&file.name);
        match () {
            () if file.name == self.name => Some(self.uri.clone()),
            () if file.name.starts_with('<') || path.extension() == Some("cert".as_ref()) => None,
            () => Uri::from_file_path(path::absolute(path).ok()?).ok(),
        }
    }

    pub fn range(&self, file: &SourceFile, bytes: std::ops::Range<usize>) -> Range {
        let position = |offset| {
            let (line, start) = (file.line_of(offset), file.line_start(offset));
            let before = latin1::or_utf8(&file.bytes[start..offset]);
            let is_hidden = start == 0 && !(self.shows_mark && file.name == self.name);
            let shown = before.strip_prefix(BYTE_ORDER_MARK).filter(|_| is_hidden);
            Position::new(line as u32 - 1, shown.unwrap_or(&before).encode_utf16().count() as u32)
        };
        Range::new(position(bytes.start), position(bytes.end))
    }

    /// That of the whole form.
    pub fn form(&self, location: &Location) -> Range {
        self.range(&location.file, location.offset..location.form_end())
    }

    /// That of the form, as far as its first line goes.
    pub fn first_line(&self, location: &Location) -> Range {
        let line_end = location.offset - location.column + location.line_bytes().len();
        self.range(
            &location.file,
            location.offset..location.form_end().min(line_end.max(location.offset)),
        )
    }

    pub fn link(&self, location: &Location) -> Option<lsp_types::Location> {
        Some(lsp_types::Location::new(self.uri_of(&location.file)?, self.first_line(location)))
    }

    /// With its separator; empty for a document that has none.
    pub fn folder(&self) -> &str {
        self.name.trim_end_matches(|it| !path::is_separator(it))
    }
}

/// A position past the end of its line, or of the text, means that end.
pub fn offset_in(text: &str, Position { line, character }: Position) -> usize {
    let mut rest = text;
    for _ in 0..line {
        let Some(end) = rest.find(['\r', '\n']) else { return text.len() };
        rest = rest[end..].strip_prefix("\r\n").unwrap_or(&rest[end + 1..]);
    }
    let mut units = 0;
    let is_reached = |c: char| {
        units += c.len_utf16();
        units > character as usize || c == '\r' || c == '\n'
    };
    text.len() - rest.len() + rest.find(is_reached).unwrap_or(rest.len())
}

/// Whether they have a position in common, if only an end.
pub fn touch(a: Range, b: Range) -> bool {
    a.start <= b.end && b.start <= a.end
}

pub fn share_a_line(a: Range, b: Range) -> bool {
    a.start.line <= b.end.line && b.start.line <= a.end.line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn every_offset_comes_back_from_its_position() {
        let text = "\u{feff}é\r\n😀(a)\r\r∀ b\n\nc";
        let (uri, name) = (Uri::parse("file:///a").unwrap(), "a".to_owned());
        let (home, file) =
            (Home { uri, name, shows_mark: true }, Sources::default().add("a", text.into()));
        let offsets = text.char_indices().map(|it| it.0).chain([text.len()]);
        for offset in
            offsets.filter(|it| !(text[..*it].ends_with('\r') && text[*it..].starts_with('\n')))
        {
            assert_eq!(offset_in(text, home.range(&file, offset..offset).start), offset);
        }
        assert_eq!(home.range(&file, 11..14), Range::new(Position::new(1, 2), Position::new(1, 5)));
        assert_eq!(offset_in(text, Position::new(1, 99)), 14);
        assert_eq!(offset_in(text, Position::new(99, 0)), text.len());
    }
}

//! The page's building blocks. Each escapes the text that it is given.

use itertools::Itertools;

use crate::lisp::{form_length, latin1};
use crate::report::picture::{Forest, Picture, cut, escape};
use crate::source::Location;

/// A listing shows no more of the source.
const MAX_LINES: usize = 60;
const MAX_COLUMNS: usize = 400;

pub fn heading(text: &str) -> String {
    format!("<h3>{}</h3>\n", escape(text))
}

pub fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", escape(text))
}

/// Keeps the lines' layout, without the indentation that they share.
pub fn block(lines: &[String]) -> String {
    let indent = |line: &String| line.len() - line.trim_start_matches(' ').len();
    let Some(shared) = lines.iter().map(indent).min() else { return String::new() };
    format!("<pre>{}</pre>\n", lines.iter().map(|line| escape(&line[shared..])).join("\n"))
}

pub fn figure(forest: Forest) -> String {
    let svg = forest.without_atoms().map(|forest| forest.canvas().inline());
    svg.map(|svg| format!("<figure>\n{svg}</figure>\n")).unwrap_or_default()
}

/// The numbered lines that the form at `location` spans, with the form in a `<mark>`.
pub fn listing(location: &Location, class: &str) -> String {
    let bytes = &location.file.bytes;
    let end = location.offset + form_length(&bytes[location.offset..]).unwrap_or(0);
    let show =
        |bytes: &[u8]| escape(&cut(&latin1::or_utf8(bytes).replace('\t', "    "), MAX_COLUMNS));
    let before = show(&bytes[location.offset - location.column..location.offset]);
    let after = show(bytes[end..].split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default());
    let form = latin1::or_utf8(&bytes[location.offset..end]).replace("\r\n", "\n");
    let lines = form.split(['\r', '\n']).collect_vec();
    let numbered = lines.iter().enumerate().take(MAX_LINES).map(|(index, line)| {
        let before = if index == 0 { &before } else { "" };
        let after = if index + 1 == lines.len() { &after } else { "" };
        let (number, line) = (location.line + index, show(line.as_bytes()));
        format!("<span class=\"number\">{number}</span>{before}<mark>{line}</mark>{after}")
    });
    let more = (lines.len() > MAX_LINES).then(|| "…".to_owned());
    format!("<pre class=\"{class}\">{}</pre>\n", numbered.chain(more).join("\n"))
}

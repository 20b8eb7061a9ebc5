//! Draws a diagnostic with its source lines, as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::printable;
use crate::lisp::{form_length, latin1};
use crate::source::{Diagnostic, Place, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

pub fn render(
    diagnostic: &Diagnostic,
    severity: Severity,
    sources: &Sources,
    colour: bool,
) -> String {
    let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(printable(&diagnostic.message)));
    let primary = diagnostic.place.map(|place| (place, AnnotationKind::Primary, String::new()));
    let related = diagnostic.related.iter();
    let related = related.map(|(place, label)| (*place, AnnotationKind::Context, printable(label)));
    for (place, kind, label) in primary.into_iter().chain(related) {
        group = group.element(snippet(place, kind, label, sources));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

/// The line of `place`, with the form there underlined as far as the line goes.
fn snippet(
    place: Place,
    kind: AnnotationKind,
    label: String,
    sources: &Sources,
) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let location = sources.locate(place);
    let line = location.line_bytes();
    let (before, rest) = line.split_at(location.column.min(line.len()));
    let length = form_length(&location.file.bytes[location.offset..]).unwrap_or(1);
    let (form, after) = rest.split_at(length.min(rest.len()));
    let [before, form, after] =
        [before, form, after].map(|bytes| printable(&latin1::or_utf8(bytes).replace('\t', "    ")));
    let annotation = kind.span(before.len()..before.len() + form.len());
    Snippet::source(before + &form + &after)
        .line_start(location.line)
        .path(printable(&location.file.name))
        .annotation(annotation.label((!label.is_empty()).then_some(label)))
}

//! Draws a diagnostic with its source lines, as rustc does.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rustc_hash::FxHashSet;

use crate::alloy::translate::AlloyFailure;
use crate::checking::{Fatal, Sink};
use crate::lisp::{form_length, latin1};
use crate::record::{CheckedConjecture, Examination, Record, Status};
use crate::source::{Diagnostic, Place, Sources, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// The sink that draws what is wrong with the input. If `out` is closed there is nowhere left to complain.
pub struct Diagnostics<W> {
    out: W,
    colour: bool,
    /// Whether the reason of an unsupported conjecture is drawn too.
    draws_reasons: bool,
    /// In the present file, many tasks of which may meet the same fault.
    shown: FxHashSet<Diagnostic>,
}

impl<W: Write> Diagnostics<W> {
    pub fn new(out: W, colour: bool, draws_reasons: bool) -> Self {
        Diagnostics { out, colour, draws_reasons, shown: FxHashSet::default() }
    }

    fn show(&mut self, fault: &Diagnostic, severity: Severity, sources: &Sources) {
        if self.shown.insert(fault.clone()) {
            _ = self
                .out
                .write_all((render(fault, severity, sources, self.colour) + "\n").as_bytes());
        }
    }
}

impl<W: Write> Sink for Diagnostics<W> {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        match record {
            Record::Examined(it) if let Examination::Unsupported(fault) = &it.result => {
                self.show(fault, Severity::Error, sources)
            }
            Record::Command(it) if let Some(AlloyFailure::Refused(fault)) = &it.failure => {
                self.show(fault, Severity::Error, sources)
            }
            Record::Error(it) if record.status() == Status::BadInput => {
                self.show(&it.fault, Severity::Error, sources)
            }
            Record::Error(it) => self.show(&it.fault, Severity::Warning, sources),
            Record::File(_) => self.shown = FxHashSet::default(),
            _ => {}
        }
        Ok(())
    }

    fn warning(&mut self, fault: &Diagnostic, sources: &Sources) {
        self.show(fault, Severity::Warning, sources);
    }

    fn verdict(&mut self, record: &CheckedConjecture, sources: &Sources) -> Result<(), Fatal> {
        if let (true, Err(fault)) = (self.draws_reasons, &record.result) {
            self.show(fault, Severity::Error, sources);
        }
        Ok(())
    }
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

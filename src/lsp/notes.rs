//! A record as a note: its diagnostic, its hint and its explanation.

use itertools::Itertools;
use lsp_types::DiagnosticSeverity::{self, Error, Warning};
use lsp_types::{DiagnosticRelatedInformation, Range};

use super::analysis::Note;
use super::position::Home;
use crate::budget::Stop;
use crate::diagnosis::{Blame, Diagnosis};
use crate::record::{CheckedConjecture, Examination, Examined, Label, Outcome, Subject};
use crate::report::picture::cut;
use crate::report::{Wording, advice, diagnosis, finding, scope, text};
use crate::search::{Searched, Verdict};
use crate::source::{Diagnostic, Location, Place, Sources, printable};

/// A search that is stopped sooner than this is not worth a warning, since a longer one follows.
const TELLING_UNITS: u64 = 400_000;

/// Editors show a message's first line beside the code. Longer values go on lines of their own.
const MAX_FIRST_LINE: usize = 120;

const MAX_MESSAGE: usize = 2_000;
const MAX_SUSPECTS: usize = 3;

pub struct Notes<'a> {
    pub home: &'a Home,
    pub sources: &'a Sources,
}

impl Notes<'_> {
    pub fn of_conjecture(&self, record: &CheckedConjecture) -> Note {
        let (label, verdict) = (&record.heading.label, text::verdict(record, self.sources, false));
        // The form is in sight already.
        let mut lines = verdict.lines().filter(|it| !it.starts_with("  | ")).join("\n") + "\n";
        let searched = match &record.result {
            Ok(searched) => searched,
            Err(fault) => return self.unsupported(label, fault, &lines),
        };
        let conjecture = &searched.goal.conjecture;
        if let Some(found) = searched.findings.counterexamples.first() {
            lines += &text::drawing(conjecture, &found.values);
        }
        let note = self.note(label, &(lines + &advice::lines(record, false).join("\n")));
        let name = if record.heading.is_named { &label.name } else { "this" };
        let Some(found) = searched.findings.counterexamples.first() else {
            let (hint, is_amiss) = reach(searched, record.outcome());
            let warning = is_amiss.then(|| self.diagnostic(label, Warning, &hint, Vec::new()));
            return Note { hint: (!is_amiss).then_some(hint), diagnostic: warning, ..note };
        };
        let (inputs, reasons) =
            (text::inputs(conjecture, found), text::reasons(conjecture, &found.values, false));
        let message = failure(format!("{name} is false"), inputs, reasons);
        let related =
            self.suspects(&record.advice.diagnosis, "the conjecture", &Wording::of(conjecture));
        Note { diagnostic: Some(self.diagnostic(label, Error, &message, related)), ..note }
    }

    pub fn of_examined(&self, record: &Examined) -> Option<Note> {
        let (label, lines) = (&record.label, || finding::lines(record, false).join("\n"));
        let hinted = |hint: &str| Note {
            hint: Some(hint.to_owned()),
            ..self.note(label, &format!("{label}: {hint}."))
        };
        let finding = match (&record.result, record.subject) {
            (Examination::Failed(finding), _) => finding,
            (Examination::Unsupported(fault), _) => {
                return Some(self.unsupported(label, fault, &lines()));
            }
            (Examination::PassedOver, _) | (_, Subject::Property) => return None,
            (Examination::Passed, Subject::Test) => return Some(hinted("passes")),
            (Examination::Passed, _) => return Some(hinted("no fault found")),
            (Examination::Stopped(Stop::Units), _) => return Some(hinted("no answer so far")),
            (Examination::Stopped(stop), _) => return Some(hinted(&format!("unknown: {stop}"))),
        };
        let (name, subject) = match record.subject {
            Subject::Test => ("this test", "the test"),
            Subject::Function => (&*label.name, "the contract"),
            Subject::Property => ("this", "the contract"),
        };
        let headline = format!("{name} {}", finding::headline(record));
        let message = failure(headline, finding::inputs(record), finding::reasons(record));
        let mut related = self.suspects(&record.diagnosis, subject, &finding::wording(record));
        related.extend(finding.call().and_then(|it| self.related(it, "it fails here".to_owned())));
        let diagnostic = Some(self.diagnostic(label, Error, &message, related));
        Some(Note { diagnostic, ..self.note(label, &lines()) })
    }

    /// One whose place is in another file is shown at `otherwise`.
    pub fn of_fault(
        &self,
        fault: &Diagnostic,
        severity: DiagnosticSeverity,
        otherwise: Range,
    ) -> Note {
        let location = fault.place.map(|it| self.sources.locate(it));
        let own = location.as_ref().filter(|it| self.home.holds(it));
        let cause = fault.place.filter(|_| own.is_none()).map(|it| (it, "the cause".to_owned()));
        let related = cause.iter().chain(&fault.related);
        let related = related.filter_map(|(place, label)| self.related(*place, label.clone()));
        let message = Diagnostic { place: cause.as_ref().map(|it| it.0), ..fault.clone() };
        let range = own.map_or(otherwise, |it| self.home.first_line(it));
        let diagnostic =
            self.at(range, severity, &message.summary(self.sources), related.collect());
        Note { form: range, diagnostic: Some(diagnostic), ..Note::default() }
    }

    fn unsupported(&self, label: &Label, fault: &Diagnostic, lines: &str) -> Note {
        let diagnostic = self.of_fault(fault, Warning, self.first_line(label)).diagnostic;
        Note { diagnostic, hint: Some("not checked".to_owned()), ..self.note(label, lines) }
    }

    fn note(&self, label: &Label, explanation: &str) -> Note {
        let form = self.own(label).map(|it| self.home.form(it)).unwrap_or_default();
        Note { form, explanation: self.shown(explanation.trim_end()), ..Note::default() }
    }

    /// What a macro of another file states has no form here.
    fn own<'l>(&self, label: &'l Label) -> Option<&'l Location> {
        Some(&label.location).filter(|it| self.home.holds(it))
    }

    fn first_line(&self, label: &Label) -> Range {
        self.own(label).map(|it| self.home.first_line(it)).unwrap_or_default()
    }

    fn diagnostic(
        &self,
        label: &Label,
        severity: DiagnosticSeverity,
        message: &str,
        related: Vec<DiagnosticRelatedInformation>,
    ) -> lsp_types::Diagnostic {
        let elsewhere =
            (!self.home.holds(&label.location)).then(|| format!("{}: ", label.location));
        self.at(
            self.first_line(label),
            severity,
            &(elsewhere.unwrap_or_default() + message),
            related,
        )
    }

    fn at(
        &self,
        range: Range,
        severity: DiagnosticSeverity,
        message: &str,
        related: Vec<DiagnosticRelatedInformation>,
    ) -> lsp_types::Diagnostic {
        let message = cut(&self.shown(message), MAX_MESSAGE);
        let related_information = Some(related).filter(|it| !it.is_empty());
        lsp_types::Diagnostic { related_information, ..plain(range, severity, message) }
    }

    /// Words for the command line, fitted to the editor. Strings are left alone.
    fn shown(&self, lines: &str) -> String {
        let folder = self.home.folder();
        let changes = [
            (format!("at {folder}"), "at "),
            (format!("--> {folder}"), "--> "),
            // The server has neither flag.
            ("`--acl2`".to_owned(), "`pythia check --acl2`"),
            (": --explain".to_owned(), ": `pythia check --explain`"),
        ];
        let (mut text, mut is_in_string) = (String::new(), false);
        let mut rest = lines.strip_prefix(folder).unwrap_or(lines).chars();
        while !rest.as_str().is_empty() {
            let mut changes = changes.iter().filter(|_| !is_in_string);
            match changes.find_map(|(old, new)| Some((rest.as_str().strip_prefix(old)?, new))) {
                Some((after, new)) => (rest, text) = (after.chars(), text + new),
                None => text.extend(rest.next().inspect(|it| is_in_string ^= *it == '"')),
            }
        }
        text.lines().map(printable).join("\n")
    }

    fn related(&self, place: Place, message: String) -> Option<DiagnosticRelatedInformation> {
        let location = self.home.link(&self.sources.locate(place))?;
        Some(DiagnosticRelatedInformation { location, message: self.shown(&message) })
    }

    fn suspects(
        &self,
        found: &Option<Diagnosis>,
        subject: &str,
        wording: &Wording,
    ) -> Vec<DiagnosticRelatedInformation> {
        let Some(found) = found else { return Vec::new() };
        let shown =
            found.suspects.iter().take(if found.edits.is_empty() { MAX_SUSPECTS } else { 1 });
        let each = shown.enumerate().filter_map(|(rank, suspect)| {
            let claim = match found.blame {
                _ if rank > 0 => "the mistake may also be here".to_owned(),
                Blame::Definition if found.has_plausible_mend() => {
                    "the mistake is most likely here".to_owned()
                }
                _ => format!("if {subject} says what you meant, the mistake is most likely here"),
            };
            let seen = suspect
                .sighting
                .iter()
                .map(|it| diagnosis::sighting(suspect, it, subject, wording));
            self.related(suspect.place, [claim].into_iter().chain(seen).join(": "))
        });
        each.collect()
    }
}

pub fn plain(range: Range, severity: DiagnosticSeverity, message: String) -> lsp_types::Diagnostic {
    let (severity, source) = (Some(severity), Some("pythia".to_owned()));
    lsp_types::Diagnostic { range, severity, source, message: message.into(), ..Default::default() }
}

/// As in "REV-REV is false for x = 0", with the reasons below.
fn failure(headline: String, inputs: Vec<String>, reasons: Vec<String>) -> String {
    let is_brief = inputs.iter().all(|it| !it.starts_with("     "))
        && inputs.iter().map(String::len).sum::<usize>() <= MAX_FIRST_LINE;
    let start = match is_brief {
        _ if inputs.is_empty() => vec![headline],
        true => vec![format!("{headline} for {}", inputs.iter().map(|it| it.trim()).join(", "))],
        false => [vec![headline + " for"], inputs].concat(),
    };
    start.iter().chain(&reasons).join("\n")
}

/// How far a search without a counterexample went, and whether its author should look into that.
fn reach(searched: &Searched, outcome: Outcome) -> (String, bool) {
    let findings = &searched.findings;
    let is_telling = findings.units >= TELLING_UNITS || findings.stop != Some(Stop::Units);
    let tests = match findings.tally.satisfying {
        0 => "no input so far meets the hypotheses".to_owned(),
        1 => "1 test passed".to_owned(),
        count => format!("{count} tests passed"),
    };
    match searched.verdict() {
        Verdict::NoneInScope(coverage) if outcome == Outcome::Vacuous && coverage.complete => {
            ("nothing satisfies the hypotheses".to_owned(), true)
        }
        Verdict::NoneInScope(_) if outcome == Outcome::Vacuous => (tests, is_telling),
        Verdict::NoneInScope(coverage) if coverage.vacuous => (tests, false),
        Verdict::NoneInScope(coverage) => {
            (format!("no counterexample {}", scope::of_search(searched, coverage)), false)
        }
        Verdict::Unknown(doubt) if is_telling => {
            (format!("unknown: {}", text::reason(searched, &doubt)), findings.tally.satisfying == 0)
        }
        _ if findings.tally.satisfying > 0 => (tests, false),
        _ => ("no answer so far".to_owned(), false),
    }
}

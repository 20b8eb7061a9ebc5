//! A record's advice as edits of the text.

use itertools::Itertools;
use lsp_types::TextEdit;

use super::analysis::Fix;
use super::position::Home;
use crate::diagnosis::{Blame, Diagnosis, splice};
use crate::explain::failing_test;
use crate::lisp::{Object, latin1, sym};
use crate::logic::Conjecture;
use crate::record::{Advice, CheckedConjecture, Heading, Record};
use crate::repair::Suggestion;
use crate::report::picture::cut;
use crate::report::{Wording, advice, diagnosis, finding};
use crate::source::{Location, SourceFile, printable};

const MAX_TITLE: usize = 120;
const WIDTH: usize = 88;

/// The likelier repairs come first. `is_top_level` is of the record's form.
pub fn of(record: &Record, home: &Home, is_top_level: bool) -> Vec<Fix> {
    let record = match record {
        Record::Conjecture(record) => record,
        Record::Examined(it) => return mends(it.diagnosis.as_ref(), &finding::wording(it), home),
        _ => return Vec::new(),
    };
    let Ok(searched) = &record.result else { return Vec::new() };
    let (conjecture, found) = (&searched.goal.conjecture, record.advice.diagnosis.as_ref());
    let mut fixes = mends(found, &Wording::of(conjecture), home);
    for (rank, suggestion) in found.iter().flat_map(|it| &it.suggestions).enumerate() {
        let is_preferred = rank == 0 && found.is_some_and(|it| it.blame == Blame::Statement);
        let fix = restatement(suggestion, &record.heading, conjecture, home);
        fixes.extend(fix.map(|it| Fix { is_preferred, ..it }));
    }
    let test = test(record).filter(|_| is_top_level);
    fixes.extend(
        test.and_then(|it| addition(&it, &record.heading.label.location, conjecture, home)),
    );
    fixes
}

fn mends(found: Option<&Diagnosis>, wording: &Wording, home: &Home) -> Vec<Fix> {
    let is_clear = found.is_some_and(|it| it.blame == Blame::Definition && it.has_plausible_mend());
    let each = found.iter().flat_map(|it| &it.edits).enumerate().filter_map(|(rank, edit)| {
        let title =
            format!("in {}, {}", wording.name(edit.function), diagnosis::change(edit, wording));
        let fix = fix(&title, &edit.file, edit.range.clone(), &edit.text, home)?;
        Some(Fix { is_preferred: is_clear && rank == 0, ..fix })
    });
    each.collect()
}

/// `None` if the statement is not written out in its form, as when a macro makes it.
fn restatement(
    suggestion: &Suggestion,
    heading: &Heading,
    conjecture: &Conjecture,
    home: &Home,
) -> Option<Fix> {
    let (repaired, form) = (advice::event(heading, suggestion), &heading.label.location);
    let spliced = |old: &Object, new| {
        let place = old.place()?;
        form.file.offset_of(place).filter(|it| (form.offset..form.form_end()).contains(it))?;
        splice((old, place), new, &conjecture.package, &conjecture.world)
    };
    let event = heading.event.as_ref().filter(|it| it.car() == repaired.car());
    let change = event.and_then(|it| spliced(it, &repaired));
    let change = change.or_else(|| spliced(&heading.formula, &suggestion.theorem))?;
    fix(&advice::change(conjecture, suggestion), &form.file, change.range, &change.text, home)
}

/// An event that fails until the counterexample is mended. ACL2's own tests would also check
/// guards, which a conjecture does not, so there it is a `thm`.
fn test(record: &CheckedConjecture) -> Option<Object> {
    let searched = record.result.as_ref().ok()?;
    let (conjecture, first) =
        (&searched.goal.conjecture, searched.findings.counterexamples.first()?);
    (!conjecture.variables.is_empty() && conjecture.interpretations.is_empty()).then_some(())?;
    let Advice { test, stray, .. } = &record.advice;
    if test.is_some() || stray.is_some() || conjecture.package.is_acl2s() {
        return test.clone();
    }
    let equation = failing_test(sym!("EQUAL"), conjecture, &first.values);
    let claim = if *equation.nth(2) == Object::T { equation.nth(1) } else { &equation }.clone();
    Some(Object::form(sym!("THM"), [claim]))
}

/// `test` on lines of its own after the form, or after the comment that ends the form's last line.
fn addition(test: &Object, form: &Location, conjecture: &Conjecture, home: &Home) -> Option<Fix> {
    let (bytes, wording) = (&form.file.bytes, Wording::of(conjecture));
    let rest = form.after_form();
    let is_last = matches!(rest.trim_ascii_start(), [] | [b';', ..]);
    let at = form.form_end() + if is_last { rest.len() } else { 0 };
    let line_end = if bytes.windows(2).any(|it| it == b"\r\n") { "\r\n" } else { "\n" };
    let lines = wording.lay_out(test, WIDTH);
    let text = latin1::encode(&lines.iter().map(|it| format!("{line_end}{it}")).join(""));
    // A test that is there already would only be repeated.
    (!bytes.windows(text.len()).any(|it| it == text)).then_some(())?;
    fix(&format!("add the failing test {}", wording.form(test)), &form.file, at..at, &text, home)
}

fn fix(
    title: &str,
    file: &SourceFile,
    range: std::ops::Range<usize>,
    text: &[u8],
    home: &Home,
) -> Option<Fix> {
    let mut title = cut(&printable(title), MAX_TITLE);
    title[..1].make_ascii_uppercase();
    // The editor would save a character past ASCII in other bytes than the one that was searched with.
    let is_faithful = str::from_utf8(text).is_ok() || str::from_utf8(&file.bytes).is_err();
    let edit =
        is_faithful.then(|| TextEdit::new(home.range(file, range), latin1::or_utf8(text)))?;
    Some(Fix { title, uri: home.uri_of(file)?, edit, is_preferred: false })
}

//! A record as an entry, and the sink of `--format json`. Scripts rely on the keys, so none may be renamed.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{alloy, finding, json, text};
use crate::checking::{Fatal, Sink};
use crate::record::{
    CheckedConjecture, Entry, InputError, Label, Outcome, Record, RunKey, VerdictName,
};
use crate::search::Verdict;
use crate::source::Sources;

pub struct JsonLines<W> {
    pub out: W,
    pub origin: RunKey,
}

impl<W: Write> Sink for JsonLines<W> {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        Ok(write(&mut self.out, &line(record, sources, &self.origin))?)
    }
}

/// JSON lets some control codes stand raw in a string, and a terminal would obey them.
pub fn write(out: &mut impl Write, line: &dyn Display) -> io::Result<()> {
    let mut text = String::new();
    for c in line.to_string().chars() {
        if c.is_control() { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    out.write_all((text + "\n").as_bytes())
}

/// The record's entry, and the details that no fold needs.
pub fn line(record: &Record, sources: &Sources, origin: &RunKey) -> Value {
    let mut line = json!(entry(record, sources, origin));
    let details = match record {
        Record::Conjecture(it) => json::details(it),
        Record::Examined(it) => finding::details(it),
        Record::Command(it) => alloy::details(it, sources),
        Record::File(it) if !it.borrowed.is_empty() => {
            let each = it
                .borrowed
                .iter()
                .map(|it| json!({"name": it.name.name(), "in_hypothesis": it.is_in_hypothesis}));
            json!({"borrowed": each.collect::<Value>()})
        }
        _ => Value::Null,
    };
    json::merge(&mut line, details);
    line
}

pub fn entry(record: &Record, sources: &Sources, origin: &RunKey) -> Entry {
    let mut entry = Entry::new(record.kind(), record.outcome(), record.status(), origin.clone());
    match record {
        Record::Conjecture(it) => {
            add_label(&mut entry, &it.heading.label);
            add_verdict(&mut entry, it, sources);
        }
        Record::Examined(it) => {
            add_label(&mut entry, &it.label);
            finding::add_result(&mut entry, it);
        }
        Record::Command(it) => alloy::add_result(&mut entry, it, sources),
        Record::Error(it) => add_error(&mut entry, it, sources),
        Record::File(it) => entry.file = it.name.clone(),
        Record::End(_) => {}
    }
    entry
}

fn add_label(entry: &mut Entry, Label { name, location, repeat, submission }: &Label) {
    (entry.name, entry.file) = (name.clone(), location.file.name.clone());
    (entry.line, entry.repeat, entry.submission) = (location.line, *repeat, submission.clone());
}

fn add_verdict(entry: &mut Entry, record: &CheckedConjecture, sources: &Sources) {
    let searched = match &record.result {
        Ok(searched) => searched,
        Err(fault) => {
            (entry.verdict, entry.seconds) = (Some(VerdictName::Unsupported), Some(0.0));
            return entry.reason = Some(fault.summary(sources));
        }
    };
    (entry.verdict, entry.seconds) =
        (Some(json::verdict_name(searched)), Some(json::seconds(searched)));
    entry.counterexamples = json::counterexamples(searched);
    entry.reason = match (searched.verdict(), entry.outcome) {
        (Verdict::Unknown(doubt), _) => Some(text::reason(searched, &doubt)),
        (_, Outcome::Uncovered) => Some(text::UNCOVERED.to_owned()),
        (_, Outcome::Vacuous) if record.falls_short => {
            Some("no input that was tried meets the hypotheses".to_owned())
        }
        _ => None,
    };
}

fn add_error(entry: &mut Entry, InputError { file, fault, .. }: &InputError, sources: &Sources) {
    let location = fault.place.map(|place| sources.locate(place));
    entry.file = location.as_ref().map_or(file, |it| &it.file.name).clone();
    entry.submission = Some(file.clone()).filter(|it| *it != entry.file);
    entry.line = location.map_or(0, |it| it.line);
    entry.message = Some(fault.message.clone());
}

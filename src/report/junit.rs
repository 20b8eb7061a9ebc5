//! Results as JUnit XML: a suite for each file, and a case for each result.

use std::io;

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::ElementWriter;

use rustc_hash::FxHashMap;

use super::summary;
use crate::record::{Entry, Ledger, Outcome, RecordKind, Status};
use crate::source::printable;

type Xml = Writer<Vec<u8>>;

/// The suite of what concerns no one file.
const RUN: &str = "run";

pub fn document(ledger: &Ledger) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let (gaps, (general, particular)): (_, (Vec<_>, Vec<_>)) =
        (ledger.gaps(), ledger.entries().partition(|it| it.owner().is_empty()));
    let entries = particular.into_iter().chain(general).chain(&gaps).collect_vec();
    write(&mut xml, &entries).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

fn suite_of(entry: &Entry) -> &str {
    if entry.owner().is_empty() { RUN } else { entry.owner() }
}

fn write(xml: &mut Xml, entries: &[&Entry]) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    group(xml, "testsuites", "pythia", entries).write_inner_content(|xml| {
        entries.chunk_by(|a, b| a.owner() == b.owner()).try_for_each(|suite| {
            let cases = |xml: &mut Xml| {
                suite.iter().zip(names(suite)).try_for_each(|(entry, name)| case(xml, entry, &name))
            };
            group(xml, "testsuite", suite_of(suite[0]), suite).write_inner_content(cases).map(drop)
        })
    })?;
    Ok(())
}

/// Some readers keep only one case of each name, so a name that recurs gets a number.
fn names(suite: &[&Entry]) -> Vec<String> {
    let mut seen = FxHashMap::<String, usize>::default();
    let name = |entry: &&Entry| {
        let name = match (entry.finding, entry.record) {
            (Some(kind), _) => format!("{} ({kind})", entry.name),
            (_, RecordKind::Test) => format!("{} (check)", entry.name),
            (_, RecordKind::Audit) => format!("{} (audit)", entry.name),
            (_, RecordKind::Error) => "loading".to_owned(),
            (_, RecordKind::Conjecture | RecordKind::Command) => entry.name.clone(),
            (_, RecordKind::File | RecordKind::End) => "finishing".to_owned(),
        };
        match seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} #{count}"),
        }
    };
    suite.iter().map(name).collect()
}

/// The element that marks a case as not passed.
fn mark(entry: &Entry) -> Option<&'static str> {
    match (entry.status, entry.outcome) {
        (Status::Found, _) => Some("failure"),
        (Status::BadInput, _) => Some("error"),
        (Status::Incomplete, _) | (_, Outcome::Unknown | Outcome::PassedOver) => Some("skipped"),
        (Status::Clean, _) => None,
    }
}

fn group<'x>(
    xml: &'x mut Xml,
    tag: &'x str,
    name: &str,
    entries: &[&Entry],
) -> ElementWriter<'x, Vec<u8>> {
    let count = |kind| entries.iter().filter(|entry| mark(entry) == Some(kind)).count().to_string();
    let seconds = entries.iter().fold(0.0, |sum, entry| sum + entry.seconds.unwrap_or(0.0));
    xml.create_element(tag).with_attributes([
        ("name", printable(name).as_str()),
        ("tests", &entries.len().to_string()),
        ("failures", &count("failure")),
        ("errors", &count("error")),
        ("skipped", &count("skipped")),
        ("time", &format!("{seconds:.6}")),
    ])
}

/// All text is made printable, since XML has no way to write most control characters.
fn case(xml: &mut Xml, entry: &Entry, name: &str) -> io::Result<()> {
    let element = xml.create_element("testcase").with_attributes([
        ("name", printable(name).as_str()),
        ("classname", &printable(suite_of(entry))),
        ("file", &printable(&entry.file)),
        ("line", &entry.line.max(1).to_string()),
        ("time", &format!("{:.6}", entry.seconds.unwrap_or(0.0))),
    ]);
    let Some(mark) = mark(entry) else { return element.write_empty().map(drop) };
    let message = printable(&entry.reason.clone().unwrap_or_else(|| summary::gist(entry)));
    element.write_inner_content(|xml| {
        let detail = xml.create_element(mark).with_attribute(("message", message.as_str()));
        detail.write_text_content(BytesText::new(&message)).map(drop)
    })?;
    Ok(())
}

//! Results as JUnit XML: a suite for each file, and a case for each result.

use std::io;

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::ElementWriter;

use super::ledger::{Entry, Ledger};
use super::printable;
use super::summary::Outcome;

type Xml = Writer<Vec<u8>>;

pub fn document(ledger: &Ledger) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    write(&mut xml, &ledger.entries().collect_vec()).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

fn write(xml: &mut Xml, entries: &[&Entry]) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    group(xml, "testsuites", "pythia", entries).write_inner_content(|xml| {
        entries.chunk_by(|a, b| a.owner() == b.owner()).try_for_each(|suite| {
            let cases = |xml: &mut Xml| suite.iter().try_for_each(|entry| case(xml, entry));
            group(xml, "testsuite", suite[0].owner(), suite).write_inner_content(cases).map(drop)
        })
    })?;
    Ok(())
}

/// The element that marks a case as not passed.
fn mark(entry: &Entry) -> Option<&'static str> {
    match entry.outcome() {
        Outcome::False | Outcome::FailedTest | Outcome::Fault => Some("failure"),
        Outcome::Unknown | Outcome::Unsupported => Some("skipped"),
        Outcome::SyntaxError | Outcome::Unreadable => Some("error"),
        Outcome::NoneInScope | Outcome::PassedTest | Outcome::SoundFunction => None,
    }
}

fn group<'x>(
    xml: &'x mut Xml,
    tag: &'x str,
    name: &str,
    entries: &[&Entry],
) -> ElementWriter<'x, Vec<u8>> {
    let count = |kind| entries.iter().filter(|entry| mark(entry) == Some(kind)).count().to_string();
    let seconds = entries.iter().fold(0.0, |sum, entry| sum + entry.seconds);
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
fn case(xml: &mut Xml, entry: &Entry) -> io::Result<()> {
    let kind = entry.finding.as_ref().map(|kind| format!(" ({kind})")).unwrap_or_default();
    let element = xml.create_element("testcase").with_attributes([
        ("name", printable(&format!("{}{kind}", entry.name)).as_str()),
        ("classname", &printable(entry.owner())),
        ("file", &printable(&entry.file)),
        ("line", &entry.line.to_string()),
        ("time", &format!("{:.6}", entry.seconds)),
    ]);
    let Some(mark) = mark(entry) else { return element.write_empty().map(drop) };
    let message = printable(&entry.reason.clone().unwrap_or_else(|| entry.gist()));
    element.write_inner_content(|xml| {
        let detail = xml.create_element(mark).with_attribute(("message", message.as_str()));
        detail.write_text_content(BytesText::new(&message)).map(drop)
    })?;
    Ok(())
}

//! Results as one S-expression, for the book that runs Pythia from the ACL2 prompt.
//!
//! It is `(:PYTHIA-ANSWER FORMAT VERSION RESULT...)`. A result is
//! `(VERDICT SUMMARY COUNTEREXAMPLES LINES WORTH REPLAYS)`, and a counterexample is `(ALIST . LINES)`.
//! `WORTH` is `T` if finding nothing would speak for the conjecture, and otherwise says why not.
//! `REPLAYS` is `NIL` if ACL2 can evaluate the conjecture, with local witnesses at most. Otherwise it has
//! for each counterexample the event that proves it one, or `NIL`.

use itertools::Itertools;

use super::{advice, text};
use crate::checking::{Fatal, Sink};
use crate::eval::Stuck;
use crate::lisp::{Object, Package};
use crate::load::template::PRIVATE;
use crate::logic::{Conjecture, Role};
use crate::record::CheckedConjecture;
use crate::record::Record;
use crate::search::{Searched, Verdict};
use crate::source::{Sources, printable};

const FORMAT: u32 = 2;

pub struct Answer {
    results: Vec<String>,
    in_full: bool,
}

impl Sink for Answer {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        if let Record::Conjecture(record) = record {
            self.add(record, sources, self.in_full);
        }
        Ok(())
    }
}

impl Answer {
    pub fn new(in_full: bool) -> Answer {
        Answer { results: Vec::new(), in_full }
    }

    fn add(&mut self, record: &CheckedConjecture, sources: &Sources, in_full: bool) {
        let quote = |line: &str| string(&without_places(&printable(line), sources));
        let quote_all = |lines: &[String]| lines.iter().map(|line| quote(line)).join("\n");
        let text = text::verdict(record, sources, in_full);
        let text =
            text.strip_prefix(&printable(&record.heading.label.to_string())).unwrap_or(&text);
        let mut lines = text.lines().map(str::to_owned);
        let (summary, mut lines) = (lines.next().unwrap_or_default(), lines.collect_vec());
        let (mut counterexamples, mut replays) = (Vec::new(), String::new());
        let verdict = match record.result.as_ref().map(|it| (it.verdict(), &it.goal.conjecture)) {
            Err(_) => "UNSUPPORTED",
            Ok((Verdict::Unknown(_), _)) => "UNKNOWN",
            Ok((Verdict::NoneInScope(_), _)) => "NONE-IN-SCOPE",
            Ok((Verdict::False(found), conjecture)) => {
                let printer = Package::acl2().printer();
                counterexamples.extend(found.iter().map(|one| {
                    let pairs = conjecture.variables.iter().zip(&one.values);
                    let alist = pairs.map(|(name, it)| Object::cons((*name).into(), it.clone()));
                    let lines = text::counterexample(conjecture, one, in_full);
                    format!("({}\n{})", printer.print(&Object::list(alist)), quote_all(&lines))
                }));
                if needs_proof(conjecture) {
                    let all =
                        [&record.advice.replay].into_iter().chain(&record.advice.later_replays);
                    let event =
                        |it: &Option<Object>| it.clone().filter(is_readable).unwrap_or(Object::NIL);
                    replays = all.map(|it| printer.print(&event(it))).join("\n");
                }
                lines.clear();
                "FALSE"
            }
        };
        lines.extend(advice::lines(record, in_full));
        let (summary, found, lines) =
            (quote(&summary), counterexamples.join("\n"), quote_all(&lines));
        let flaw = record.result.as_ref().map_or(Some("it could not be run"), flaw);
        let worth = flaw.map_or("T".to_owned(), string);
        self.results
            .push(format!("(:{verdict} {summary}\n({found})\n({lines})\n{worth}\n({replays}))"));
    }

    /// In Latin-1, which is what ACL2 reads.
    pub fn bytes(&self) -> Vec<u8> {
        let (version, results) = (env!("CARGO_PKG_VERSION"), self.results.join("\n"));
        let text = format!("(:PYTHIA-ANSWER {FORMAT} \"{version}\"\n{results})\n");
        text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
    }
}

/// Whether it reaches a quantifier or a choice, or is read otherwise than by local witnesses.
fn needs_proof(conjecture: &Conjecture) -> bool {
    let world = &conjecture.world;
    let seeks = |id| matches!(world.function(id).role, Role::Search(_));
    conjecture.interpretations.iter().any(|it| it.found.is_some())
        || world.reachable(&conjecture.formula).into_iter().any(seeks)
}

/// One symbol of a package that ACL2 lacks would cost it the whole answer.
fn is_readable(event: &Object) -> bool {
    event.leaves().filter_map(Object::as_symbol).all(|it| it.package_name() != PRIVATE)
}

/// Why a search says little of its conjecture by finding nothing.
fn flaw(searched: &Searched) -> Option<&'static str> {
    let (tally, obstacle) = (searched.findings.tally, searched.findings.obstacle);
    let is_open = |it| matches!(it, Stuck::Undefined(_) | Stuck::Unspecified);
    let coverage = match searched.verdict() {
        Verdict::NoneInScope(coverage) => Some(coverage),
        _ => None,
    };
    if !searched.goal.conjecture.interpretations.is_empty() && coverage.is_none() {
        Some("only some of the definitions that the axioms allow were tried")
    } else if let Some(whole) = coverage.filter(|it| it.complete) {
        whole.vacuous.then_some("nothing satisfies the hypotheses")
    } else if tally.stuck.into_iter().chain(obstacle).any(is_open) {
        Some("it needs values that no definition fixes")
    } else if coverage.is_some_and(|it| it.is_telling()) {
        None
    } else if tally.undecided > tally.satisfying {
        Some("too many of the tests gave no value")
    } else if tally.satisfying == 0 {
        Some("no input that was tested met the hypotheses")
    } else {
        None
    }
}

fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Drops each `, at file:line`, since the file is gone by the time that the user reads it.
fn without_places(line: &str, sources: &Sources) -> String {
    let leads =
        sources.names().flat_map(|name| [", at ", " at ", ": "].map(|it| format!("{it}{name}:")));
    leads.fold(line.to_owned(), |line, lead| {
        let mut parts = line.split(&lead);
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |kept, part| {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_aside = kept.trim_start().starts_with("note:");
            kept + rest.strip_prefix(',').filter(|_| is_aside).unwrap_or(rest)
        })
    })
}

//! Records as plain data, for callers outside the crate.

use crate::checking::{Fatal, Sink};
use crate::record::{self, CheckedConjecture, Outcome, RecordKind, RunKey, Status};
use crate::report::prose::Prose;
use crate::report::{json, lines, text};
use crate::search;
use crate::source::Sources;

/// What became of one conjecture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// As ACL2 prints it, if it has one.
    pub name: Option<String>,
    /// Where it starts, counted from 1.
    pub line: usize,
    /// What the search came to.
    pub verdict: Verdict,
}

/// The answer for one conjecture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is false: each variable with its value, as ACL2 prints them.
    Counterexample(Vec<(String, String)>),
    /// No input in a scope is a counterexample. Unless `complete`, a larger one may be.
    #[non_exhaustive]
    NoneInScope {
        /// The most conses in each variable's value.
        conses: usize,
        /// Integers fit this many bits, in two's complement.
        bitwidth: u32,
        /// No bound of any kind mattered.
        complete: bool,
    },
    /// Nothing was found and no scope was covered, for this reason.
    Unknown(String),
    /// It could not be searched, for this reason.
    Unsupported(String),
}

/// All that `pythia check` would report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// In the order in which they were made.
    pub records: Vec<Record>,
    /// The greatest of theirs, which is the program's exit status.
    pub status: Status,
}

/// What became of a conjecture, a test, an audit, a file or the run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// What it is about.
    pub kind: RecordKind,
    /// What became of that.
    pub outcome: Outcome,
    /// What that means for the run.
    pub status: Status,
    /// As in `REV-REV` or `CHECK-17`; empty for an error, a file or the run.
    pub name: String,
    /// Empty for the run.
    pub file: String,
    /// Counted from 1; 0 if there is none.
    pub line: usize,
    /// For a conjecture.
    pub checked: Option<Checked>,
    /// The variables of a counterexample or a fault, with their values.
    pub bindings: Vec<(String, String)>,
    /// The repaired formulas that are suggested for a false conjecture, best first.
    pub suggestions: Vec<String>,
    /// The repaired definitions that are suggested, best first, each as the text of its event.
    pub edits: Vec<String>,
    /// What the program prints for it, with the explanation and the advice.
    pub text: String,
    /// Its line of `--format json`, which has every detail.
    pub json: String,
}

pub(super) struct Collector {
    pub records: Vec<Record>,
    pub prose: Prose<Vec<u8>>,
    pub origin: RunKey,
}

impl Sink for Collector {
    fn verdict(&mut self, record: &CheckedConjecture, sources: &Sources) -> Result<(), Fatal> {
        self.prose.verdict(record, sources)
    }

    fn record(&mut self, record: &record::Record, sources: &Sources) -> Result<(), Fatal> {
        self.prose.record(record, sources)?;
        let mut text = String::from_utf8_lossy(&std::mem::take(&mut self.prose.out)).into_owned();
        let (entry, mut checked, mut suggestions) =
            (lines::entry(record, sources, &self.origin), None, Vec::new());
        match record {
            record::Record::Error(it) => text = it.fault.summary(sources),
            record::Record::Conjecture(it) => {
                checked = Some(Checked::of(it, sources));
                let all = it.advice.diagnosis.iter().flat_map(|it| &it.suggestions);
                suggestions
                    .extend(all.map(|it| it.goal.conjecture.package.printer().print(&it.theorem)));
            }
            _ => {}
        }
        self.records.push(Record {
            bindings: entry.values().map(|(name, value)| (name.into(), value.into())).collect(),
            json: lines::line(record, sources, &self.origin).to_string(),
            edits: record
                .diagnosis()
                .iter()
                .flat_map(|it| &it.1.edits)
                .map(|it| it.definition.clone())
                .collect(),
            kind: entry.record,
            outcome: entry.outcome,
            status: entry.status,
            name: entry.name,
            file: entry.file,
            line: entry.line,
            checked,
            suggestions,
            text,
        });
        Ok(())
    }
}

/// Keeps the verdicts, and ends the run at the first input that cannot be used.
#[derive(Default)]
pub(super) struct Verdicts {
    pub checked: Vec<Checked>,
    pub fault: Option<String>,
}

impl Sink for Verdicts {
    fn record(&mut self, record: &record::Record, sources: &Sources) -> Result<(), Fatal> {
        match record {
            record::Record::Conjecture(it) => self.checked.push(Checked::of(it, sources)),
            record::Record::Error(it) if self.fault.is_none() => {
                return Err(Fatal::Usage(self.fault.insert(it.fault.summary(sources)).clone()));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Checked {
    fn of(record: &CheckedConjecture, sources: &Sources) -> Checked {
        let verdict = match record.result.as_ref().map(|it| (it, it.verdict())) {
            Err(fault) => Verdict::Unsupported(fault.summary(sources)),
            Ok((searched, search::Verdict::False(found))) => {
                let pairs = json::assignment(&searched.goal.conjecture, &found[0].values).bindings;
                let pair = |(name, it): (_, serde_json::Value)| {
                    (name, it.as_str().unwrap_or_default().into())
                };
                Verdict::Counterexample(pairs.into_iter().map(pair).collect())
            }
            Ok((_, search::Verdict::NoneInScope(it))) => Verdict::NoneInScope {
                conses: it.conses(),
                bitwidth: it.scope.bitwidth,
                complete: it.complete,
            },
            Ok((searched, search::Verdict::Unknown(doubt))) => {
                Verdict::Unknown(text::reason(searched, &doubt))
            }
        };
        let label = &record.heading.label;
        Checked {
            name: record.heading.is_named.then(|| label.name.clone()),
            line: label.location.line,
            verdict,
        }
    }
}

//! How many results of each kind each file had.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::table::Table;
use super::{Report, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    False,
    NoneInScope,
    Unknown,
    Unsupported,
    FailedTest,
    PassedTest,
    /// Of a contract, a guard or termination.
    Fault,
    SoundFunction,
    SyntaxError,
    Unreadable,
}

impl Outcome {
    pub fn of(report: &Report) -> Outcome {
        match report.result.as_ref().map(|searched| searched.verdict()) {
            Ok(Verdict::False(_)) => Outcome::False,
            Ok(Verdict::NoneInScope(_)) => Outcome::NoneInScope,
            Ok(Verdict::Unknown(_)) => Outcome::Unknown,
            Err(_) => Outcome::Unsupported,
        }
    }

    /// `kind` is as in JSON.
    pub fn of_finding(kind: &str) -> Outcome {
        if kind == "check" { Outcome::FailedTest } else { Outcome::Fault }
    }

    /// For those that have a JSON line.
    fn key(self) -> Option<&'static str> {
        Some(match self {
            Outcome::False => "counterexample",
            Outcome::NoneInScope => "none-in-scope",
            Outcome::Unknown => "unknown",
            Outcome::Unsupported => "unsupported",
            Outcome::FailedTest => "check",
            Outcome::Fault => "other-finding",
            _ => return None,
        })
    }

    fn column(self) -> Option<&'static str> {
        Some(match self {
            Outcome::False => "false",
            Outcome::NoneInScope => "none in scope",
            Outcome::Unknown => "unknown",
            Outcome::Unsupported => "unsupported",
            Outcome::FailedTest => "tests failed",
            Outcome::PassedTest => "tests passed",
            Outcome::Fault => "other faults",
            Outcome::SyntaxError => "syntax errors",
            Outcome::Unreadable => "unreadable",
            Outcome::SoundFunction => return None,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Counts(BTreeMap<Outcome, usize>);

impl Counts {
    pub fn add(&mut self, outcome: Outcome) {
        *self.0.entry(outcome).or_default() += 1;
    }

    pub fn absorb(&mut self, other: &Counts) {
        other.0.iter().for_each(|(outcome, count)| *self.0.entry(*outcome).or_default() += count);
    }

    pub fn of(&self, outcome: Outcome) -> usize {
        self.0.get(&outcome).copied().unwrap_or(0)
    }

    /// As in "7 of 8 tests pass; no fault was found in 5 functions".
    pub fn quiet_successes(&self) -> Option<String> {
        let (passed, sound) = (self.of(Outcome::PassedTest), self.of(Outcome::SoundFunction));
        let tests = match passed + self.of(Outcome::FailedTest) {
            _ if passed == 0 => None,
            1 => Some("1 test passes".to_owned()),
            all => Some(format!("{passed} of {all} tests pass")),
        };
        let plural = if sound == 1 { "" } else { "s" };
        let other = if self.of(Outcome::Fault) > 0 { "other " } else { "" };
        let functions =
            (sound > 0).then(|| format!("no fault was found in {sound} {other}function{plural}"));
        Some(tests.into_iter().chain(functions).join("; ")).filter(|words| !words.is_empty())
    }
}

#[derive(Default)]
pub struct Summary(IndexMap<String, Counts>);

impl Summary {
    pub fn of(&mut self, file: &str) -> &mut Counts {
        self.0.entry(file.to_owned()).or_default()
    }

    pub fn total(&self) -> Counts {
        let mut total = Counts::default();
        self.0.values().for_each(|counts| total.absorb(counts));
        total
    }

    /// The counts in all, and those of each file.
    pub fn json(&self) -> Value {
        let counts = |counts: &Counts| {
            let each = counts
                .0
                .iter()
                .filter_map(|(it, count)| Some((it.key()?.to_owned(), (*count).into())));
            Value::Object(each.collect())
        };
        let files: Map<_, _> = self.0.iter().map(|(name, it)| (name.clone(), counts(it))).collect();
        json!({"total": counts(&self.total()), "files": files})
    }

    /// A row for each file, and a column for each kind of result that occurred.
    pub fn table(&self) -> String {
        let total = self.total();
        let columns = total.0.keys().filter_map(|it| Some((*it, it.column()?))).collect_vec();
        let mut table = Table::new(["file"].into_iter().chain(columns.iter().map(|(_, it)| *it)));
        let all = format!("{} file{}", self.0.len(), if self.0.len() == 1 { "" } else { "s" });
        for (name, counts) in self.0.iter().chain([(&all, &total)]) {
            let cells = columns.iter().map(|(outcome, _)| counts.of(*outcome).to_string());
            table.add([name.clone()].into_iter().chain(cells));
        }
        table.to_string()
    }
}

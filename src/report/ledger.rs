//! Results read back from JSON lines, from any number of runs, with one entry for each subject.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;

use super::summary::{Outcome, Summary};
use crate::budget::Stop;

/// The keys of a line that a summary needs. Any others are passed over.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Entry {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub submission: Option<String>,
    pub verdict: Option<Verdict>,
    pub finding: Option<String>,
    #[serde(default)]
    pub seconds: f64,
    pub reason: Option<String>,
    pub message: Option<String>,
    repeat: Option<usize>,
    shard: Option<String>,
    #[serde(default)]
    counterexamples: Vec<Assignment>,
    #[serde(default)]
    bindings: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, Deserialize)]
struct Assignment {
    bindings: serde_json::Map<String, serde_json::Value>,
}

/// Each says more than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Unsupported,
    Unknown,
    NoneInScope,
    Counterexample,
}

impl Entry {
    /// Stands for a file that could not be read whole, which has no line of its own.
    pub fn of_error(file: &str, line: usize, message: String) -> Entry {
        Entry {
            name: "loading".into(),
            file: file.into(),
            line,
            message: Some(message),
            ..Entry::default()
        }
    }

    pub fn outcome(&self) -> Outcome {
        match (self.verdict, &self.finding) {
            (Some(Verdict::Counterexample), _) => Outcome::False,
            (Some(Verdict::NoneInScope), _) => Outcome::NoneInScope,
            (Some(Verdict::Unknown), _) => Outcome::Unknown,
            (Some(Verdict::Unsupported), _) => Outcome::Unsupported,
            (None, Some(kind)) => Outcome::of_finding(kind),
            (None, None) => Outcome::Unreadable,
        }
    }

    pub fn was_interrupted(&self) -> bool {
        self.reason.as_ref().is_some_and(|it| it.starts_with(&Stop::Cancelled.to_string()))
    }

    /// The file whose definitions it is about.
    pub fn owner(&self) -> &str {
        self.submission.as_ref().unwrap_or(&self.file)
    }

    /// `file:line:` and what is wrong, on one line.
    pub fn gist(&self) -> String {
        let bindings = self.counterexamples.first().map_or(&self.bindings, |first| &first.bindings);
        let mut values =
            bindings.iter().map(|(name, it)| format!("{name} = {}", it.as_str().unwrap_or("")));
        let values =
            if bindings.is_empty() { String::new() } else { format!(" at {}", values.join(", ")) };
        let what = self.message.clone().unwrap_or_else(|| format!("{} is false", self.name));
        let owner = self.submission.as_ref().map(|it| format!(" (for {it})")).unwrap_or_default();
        format!("{}:{}: {what}{values}{owner}", self.file, self.line)
    }
}

/// Orders the entries by file and line, whatever the order of the runs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Subject {
    owner: String,
    file: String,
    line: usize,
    name: String,
    repeat: Option<usize>,
    message: Option<String>,
}

#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<Subject, Entry>,
    /// For each number of shards, those that were heard from.
    shards: IndexMap<usize, BTreeSet<usize>>,
}

impl Ledger {
    /// Of two entries on one subject, the one that says more is kept.
    pub fn add(&mut self, entry: Entry) {
        let shard = entry.shard.as_ref().and_then(|it| it.split_once('/'));
        if let Some((Ok(index), Ok(count))) = shard.map(|(i, n)| (i.parse(), n.parse())) {
            self.shards.entry(count).or_default().insert(index);
        }
        let Entry { file, line, name, repeat, message, .. } = entry.clone();
        let subject =
            Subject { owner: entry.owner().to_owned(), file, line, name, repeat, message };
        if self.entries.get(&subject).is_none_or(|old| old.verdict <= entry.verdict) {
            self.entries.insert(subject, entry);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        self.entries().for_each(|entry| summary.of(entry.owner()).add(entry.outcome()));
        summary
    }

    /// As `I/N`, the shards of which there is no line although their siblings have some.
    pub fn silent_shards(&self) -> impl Iterator<Item = String> {
        self.shards.iter().flat_map(|(count, heard)| {
            (1..=*count)
                .filter(|index| !heard.contains(index))
                .map(move |index| format!("{index}/{count}"))
        })
    }
}

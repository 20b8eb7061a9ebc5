//! A record as plain data: what counts, tables and JUnit need of it, and a JSON line stores.

use serde::de::Error;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{FindingKind, Outcome, RecordKind, Shard, Status};

/// The version of the JSON lines.
const FORMAT: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub record: RecordKind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub line: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub repeat: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submission: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<VerdictName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<FindingKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counterexamples: Vec<Assignment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bindings: Option<Map<String, Value>>,
    pub outcome: Outcome,
    pub status: Status,
    #[serde(flatten)]
    pub origin: RunKey,
    format: u64,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub bindings: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerdictName {
    Counterexample,
    NoneInScope,
    Unknown,
    Unsupported,
}

/// Runs with the same key were asked to check the same things, so one can stand in for another.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunKey {
    /// The same for all shards of one command line. Lines without a version have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

impl Entry {
    pub fn new(record: RecordKind, outcome: Outcome, status: Status, origin: RunKey) -> Entry {
        Entry {
            record,
            name: String::new(),
            file: String::new(),
            line: 0,
            repeat: 0,
            submission: None,
            verdict: None,
            finding: None,
            seconds: None,
            reason: None,
            message: None,
            counterexamples: Vec::new(),
            bindings: None,
            outcome,
            status,
            origin,
            format: FORMAT,
        }
    }

    /// Reads a line of this release or an earlier one. Other keys are passed over.
    pub fn read(line: &[u8]) -> serde_json::Result<Entry> {
        let mut keys: Map<String, Value> = serde_json::from_slice(line)?;
        match keys.get("format") {
            None => add_version(&mut keys)?,
            Some(version) if *version == FORMAT => {}
            Some(other) => {
                let cause = format!("its format is {other}, and this Pythia reads {FORMAT}");
                return Err(Error::custom(cause));
            }
        }
        serde_json::from_value(keys.into())
    }

    /// The file whose definitions it is about.
    pub fn owner(&self) -> &str {
        self.submission.as_ref().unwrap_or(&self.file)
    }

    /// The first counterexample, or the inputs of a finding.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        let first = self.counterexamples.first().map(|it| &it.bindings);
        let bindings = first.or(self.bindings.as_ref()).into_iter().flatten();
        bindings.map(|(name, value)| (name.as_str(), value.as_str().unwrap_or_default()))
    }
}

/// The first release wrote lines only for conjectures and findings, and none for a run's end.
fn add_version(keys: &mut Map<String, Value>) -> serde_json::Result<()> {
    let text = |key| keys.get(key).and_then(Value::as_str);
    let (record, outcome) = match (text("verdict"), text("finding")) {
        (Some("counterexample"), _) => (RecordKind::Conjecture, Outcome::False),
        (Some("none-in-scope"), _)
            if keys.contains_key("vacuous") && keys.get("satisfying") == Some(&json!(0)) =>
        {
            (RecordKind::Conjecture, Outcome::Vacuous)
        }
        (Some(verdict), _) => (RecordKind::Conjecture, serde_json::from_value(verdict.into())?),
        (None, Some("check")) => (RecordKind::Test, Outcome::TestFailed),
        (None, Some(_)) => (RecordKind::Audit, Outcome::Fault),
        (None, None) => return Err(Error::custom("it has no `format`, `verdict` or `finding`")),
    };
    let was_interrupted = text("reason").is_some_and(|it| it.starts_with("interrupted"));
    let status = if was_interrupted { Status::Incomplete } else { outcome.status() };
    let added = [
        ("record", json!(record)),
        ("outcome", json!(outcome)),
        ("status", json!(status)),
        ("format", json!(FORMAT)),
    ];
    keys.extend(added.map(|(key, value)| (key.to_owned(), value)));
    Ok(())
}

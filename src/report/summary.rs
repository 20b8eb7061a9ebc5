//! A ledger in brief: a line for each fault, and how many results of each kind each file had.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::table::Table;
use crate::record::{Counts, Entry, Ledger, Outcome};

/// In the order of the table's columns, each with its key in JSON, its column, and its name alone.
#[rustfmt::skip]
const WORDS: [(Outcome, &str, Option<&str>, &str); 18] = [
    (Outcome::False, "counterexample", Some("false"), "false"),
    (Outcome::Unexpected, "unexpected", Some("unexpected"), "against its `expect`"),
    (Outcome::FalseAsExpected, "false-as-expected", Some("false as expected"), "false as expected"),
    (Outcome::Instance, "instance", Some("instance"), "instance"),
    (Outcome::NoInstance, "no-instance", Some("no instance"), "no instance"),
    (Outcome::NoneInScope, "none-in-scope", Some("none in scope"), "none in scope"),
    (Outcome::Vacuous, "none-in-scope", Some("vacuous"), "vacuous"),
    (Outcome::Uncovered, "none-in-scope", Some("not covered"), "not covered"),
    (Outcome::Unknown, "unknown", Some("unknown"), "unknown"),
    (Outcome::Unsupported, "unsupported", Some("unsupported"), "unsupported"),
    (Outcome::TestFailed, "check", Some("tests failed"), "test failed"),
    (Outcome::TestPassed, "test-passed", Some("tests passed"), "test passed"),
    (Outcome::Fault, "other-finding", Some("other faults"), "fault"),
    (Outcome::NoFault, "no-fault", None, "no fault found"),
    (Outcome::PassedOver, "passed-over", None, "passed over"),
    (Outcome::SyntaxError, "syntax-error", Some("syntax errors"), "syntax error"),
    (Outcome::Unreadable, "unreadable", Some("unreadable"), "unreadable"),
    (Outcome::Refused, "refused", Some("refused"), "refused"),
];

pub fn name(outcome: Outcome) -> &'static str {
    WORDS.iter().find(|row| row.0 == outcome).map_or("cut short", |row| row.3)
}

/// `file:line:` and what is wrong, on one line.
pub fn gist(entry: &Entry) -> String {
    let values = entry.values().map(|(name, value)| format!("{name} = {value}")).join(", ");
    let at = if values.is_empty() { "" } else { " at " };
    let what = entry.message.clone().unwrap_or_else(|| format!("{} is false", entry.name));
    let owner = entry.submission.as_ref().map(|it| format!(" (for {it})")).unwrap_or_default();
    let place =
        if entry.line == 0 { String::new() } else { format!("{}:{}: ", entry.file, entry.line) };
    format!("{place}{what}{at}{values}{owner}")
}

/// The counts in all, and those of each file.
pub fn json(ledger: &Ledger) -> Value {
    let keyed = |counts: Counts| {
        let mut keys = Map::new();
        for (key, count) in WORDS.iter().filter_map(|row| Some((row.1, counts.get(&row.0)?))) {
            keys.insert(
                key.into(),
                (keys.get(key).and_then(Value::as_u64).unwrap_or(0) + *count as u64).into(),
            );
        }
        Value::Object(keys)
    };
    let files = ledger.files().filter(|(name, _)| !name.is_empty());
    let files: Map<_, _> =
        files.map(|(name, it)| (name.into(), keyed(Ledger::count(it)))).collect();
    let gaps = ledger.gaps().into_iter().filter_map(|it| it.reason).collect_vec();
    let total = keyed(Ledger::count(ledger.entries()));
    json!({"total": total, "files": files, "gaps": gaps, "status": ledger.status()})
}

/// A row for each file, and a column for each kind of result that occurred. A class that is marked
/// has one more, for each submission's status.
pub fn table(ledger: &Ledger) -> String {
    let rows = ledger.files().filter(|(name, _)| !name.is_empty()).collect_vec();
    let all = rows.iter().flat_map(|(_, entries)| entries.clone()).collect_vec();
    let total = Ledger::count(all.iter().copied());
    let columns = WORDS.iter().filter(|row| total.contains_key(&row.0));
    let columns = columns.filter_map(|row| Some((row.0, row.2?))).collect_vec();
    let is_marked = all.iter().any(|it| it.submission.is_some() && !it.name.is_empty());
    let titles = columns.iter().map(|(_, title)| *title).chain(is_marked.then_some("status"));
    let mut table = Table::new(["file"].into_iter().chain(titles));
    let last = format!("{} file{}", rows.len(), if rows.len() == 1 { "" } else { "s" });
    let rows = rows.into_iter().map(|(name, entries)| (name, entries.collect_vec()));
    for (name, entries) in rows.chain([(last.as_str(), all.clone())]) {
        let counts = Ledger::count(entries.iter().copied());
        let status = u8::from(entries.iter().map(|it| it.status).max().unwrap_or_default());
        let cells = columns.iter().map(|(outcome, _)| counts.get(outcome).copied().unwrap_or(0));
        let cells = cells.chain(is_marked.then_some(status.into())).map(|it| it.to_string());
        table.add([name.to_owned()].into_iter().chain(cells));
    }
    table.to_string()
}

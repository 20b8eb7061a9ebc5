//! The entries of any number of runs, with one result for each subject.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Counts, Entry, Outcome, RecordKind, RunKey, Shard, Status};

/// Orders a file's entries by line, whatever the order of the runs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SubjectKey {
    file: String,
    line: usize,
    name: String,
    repeat: usize,
    kind: RecordKind,
}

#[derive(Default)]
pub struct Ledger {
    /// A subject has several entries only if it has several faults.
    files: IndexMap<String, BTreeMap<SubjectKey, Vec<Entry>>>,
    /// Whether each run came to its end, and the last file that it spoke of.
    runs: BTreeMap<RunKey, (bool, String)>,
    /// What is known to be lacking besides, as from an empty file.
    gaps: Vec<Entry>,
}

impl Ledger {
    /// Of two entries on one subject, the one that says more is kept.
    pub fn add(&mut self, mut entry: Entry) {
        let (is_whole, last_file) = self.runs.entry(entry.origin.clone()).or_default();
        if entry.record == RecordKind::End {
            *is_whole |= entry.outcome == Outcome::Complete;
            return;
        }
        entry.owner().clone_into(last_file);
        let subjects = self.files.entry(last_file.clone()).or_default();
        if entry.record == RecordKind::File {
            return;
        }
        entry.counterexamples.truncate(1);
        let Entry { file, line, name, repeat, record: kind, .. } = entry.clone();
        let known = subjects.entry(SubjectKey { file, line, name, repeat, kind }).or_default();
        let rank = |it: &Entry| (it.outcome, it.status);
        let is_sibling = |it: &Entry| {
            let is_one_of_several = kind == RecordKind::Error || it.outcome == Outcome::Fault;
            is_one_of_several && entry.message.is_some() && it.message != entry.message
        };
        if known.iter().all(|it| is_sibling(it) || rank(&entry) <= rank(it)) {
            known.retain(is_sibling);
            known.push(entry);
        }
    }

    /// Notes that results are lacking, for a reason that no entry shows.
    pub fn add_gap(&mut self, reason: String) {
        self.gaps.push(gap(reason));
    }

    pub fn sort_files(&mut self) {
        self.files.sort_keys();
    }

    /// Each file with its entries. Faults of a run as a whole have a file without a name.
    pub fn files(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &Entry> + Clone)> {
        self.files.iter().map(|(name, subjects)| (name.as_str(), subjects.values().flatten()))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.files().flat_map(|(_, entries)| entries)
    }

    pub fn count<'a>(entries: impl Iterator<Item = &'a Entry>) -> Counts {
        entries.map(|it| it.outcome).counts().into_iter().collect()
    }

    /// An entry for each run that died or was interrupted, and for the shards that never spoke.
    pub fn gaps(&self) -> Vec<Entry> {
        let is_covered = |key: &RunKey| {
            let unsharded = RunKey { shard: None, ..key.clone() };
            key.run.is_some() && self.runs.get(&unsharded).is_some_and(|(is_whole, _)| *is_whole)
        };
        let runs = self.runs.iter().filter(|(key, _)| !is_covered(key)).collect_vec();
        let unfinished = runs.iter().filter(|(key, (is_whole, _))| key.run.is_some() && !is_whole);
        let unfinished = unfinished.map(|(key, (_, file))| {
            let run = key.shard.map_or("a run".to_owned(), |shard| format!("shard {shard}"));
            let place =
                if file.is_empty() { String::new() } else { format!(", in or after {file}") };
            format!("{run} did not finish{place}")
        });
        let mut heard = BTreeMap::<_, BTreeSet<Shard>>::new();
        for (RunKey { run, shard }, _) in &runs {
            shard.inspect(|it| _ = heard.entry((run, it.count())).or_default().insert(*it));
        }
        let silent = heard.values().filter_map(|shards| {
            const MOST_NAMED: usize = 20;
            let silent = shards.first()?.siblings().filter(|it| !shards.contains(it));
            let silent = silent.take(MOST_NAMED).join(", ");
            (!silent.is_empty()).then(|| format!("no line comes from shard {silent}"))
        });
        self.gaps.iter().cloned().chain(unfinished.chain(silent).map(gap)).collect()
    }

    pub fn status(&self) -> Status {
        let gaps = self.gaps();
        self.entries().chain(&gaps).map(|it| it.status).max().unwrap_or_default()
    }
}

fn gap(reason: String) -> Entry {
    let mut entry =
        Entry::new(RecordKind::End, Outcome::CutShort, Status::Incomplete, RunKey::default());
    entry.reason = Some(reason);
    entry
}

//! `--shard I/N`: one of N disjoint parts of a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    /// From 1.
    index: usize,
    count: usize,
}

impl Shard {
    /// Tasks are dealt in turn. Each file starts one shard later, so that many short files spread
    /// out too, and a file that one machine cannot read moves no other file's tasks.
    pub fn holds(self, file: usize, task: usize) -> bool {
        (file + task) % self.count == self.index - 1
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// All the shards of its run, itself among them.
    pub fn siblings(self) -> impl Iterator<Item = Shard> {
        (1..=self.count).map(move |index| Shard { index, ..self })
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let parts = text.split_once('/');
        let shard =
            parts.and_then(|(i, n)| Some(Shard { index: i.parse().ok()?, count: n.parse().ok()? }));
        shard
            .filter(|it| (1..=it.count).contains(&it.index))
            .ok_or("expected I/N, with I from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Shard, Self::Error> {
        text.parse()
    }
}

//! What an agent may ask, one JSON object a line.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
pub enum Request {
    Reset { problem: Option<Choice>, seed: Option<u64> },
    Step { action: Choice, quota: Option<std::num::NonZeroU32> },
    Render {},
    Close {},
}

/// One of a list that the greeting gave.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected an index from 0, or a name")]
pub enum Choice {
    Index(usize),
    Name(String),
}

impl Choice {
    /// Its index among `names`, each of which is a `noun`.
    pub fn among<'a>(
        &self,
        mut names: impl ExactSizeIterator<Item = &'a str>,
        noun: &str,
    ) -> Result<usize, String> {
        match self {
            Choice::Index(index) if *index < names.len() => Ok(*index),
            Choice::Index(index) => Err(format!(
                "there is no {noun} {index}; the last is {}",
                names.len().saturating_sub(1)
            )),
            Choice::Name(name) => names
                .position(|it| it.eq_ignore_ascii_case(name))
                .ok_or_else(|| format!("there is no {noun} named {name:?}")),
        }
    }
}

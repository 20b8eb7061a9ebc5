//! All that one call of `measure` found, in the form in which it is saved.

use serde::{Deserialize, Serialize};

use super::Spread;

const VERSION: u64 = 1;

#[derive(Debug, thiserror::Error)]
pub enum SurveyError {
    #[error("it is no run saved by `pythia measure --save`: {0}")]
    Syntax(#[from] serde_json::Error),
    #[error("its format has version {0}, and this Pythia reads version {VERSION}")]
    Version(u64),
}

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    #[serde(rename = "pythia-measure")]
    version: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Survey {
    #[serde(rename = "pythia-measure")]
    version: u64,
    pub settings: Settings,
    pub conjectures: Vec<Measured>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The version of the program.
    pub pythia: String,
    /// With a seed, they make `check` repeat a run.
    pub flags: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Measured {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub runs: Spread,
    /// Empty unless it was isolated and could be split.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<MeasuredPart>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct MeasuredPart {
    pub term: String,
    pub runs: Spread,
}

impl Survey {
    pub fn new(flags: String, conjectures: Vec<Measured>) -> Survey {
        let settings = Settings { pythia: env!("CARGO_PKG_VERSION").to_owned(), flags };
        Survey { version: VERSION, settings, conjectures }
    }

    pub fn read(json: &[u8]) -> Result<Survey, SurveyError> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        match serde_json::from_slice::<Header>(json)?.version {
            VERSION => Ok(serde_json::from_slice(json)?),
            other => Err(SurveyError::Version(other)),
        }
    }

    /// The entry for the same conjecture as `other`. Files are renamed and lines move, so these
    /// only choose among equal names.
    pub fn counterpart(&self, other: &Measured) -> Option<&Measured> {
        let named = self.conjectures.iter().filter(|it| it.name == other.name);
        named.min_by_key(|it| (it.file != other.file, it.line.abs_diff(other.line)))
    }
}

impl Measured {
    /// The index of the part with the dearest run.
    pub fn dearest_part(&self) -> Option<usize> {
        (0..self.parts.len()).rev().max_by_key(|at| self.parts[*at].runs.dearest().units)
    }
}

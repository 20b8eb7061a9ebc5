//! Findings other than verdicts, as text and as JSON.

mod guard;
mod termination;
mod test;

use serde_json::{Map, Value, json};

use super::json::{label, merge};
use super::{Label, Voice, printable};
use crate::audit::{Finding, Inputs};
use crate::lisp::Object;

/// A finding about one function, conjecture or test.
pub struct Audited {
    pub label: Label,
    pub voice: Voice,
    pub finding: Finding,
}

/// What a kind of fault says for itself.
struct Account<'a> {
    /// Follows the name, as in "breaks its output contract".
    headline: String,
    inputs: &'a Inputs,
    /// Follow the inputs, and are indented with them.
    lines: Vec<String>,
    /// Further keys of the JSON line.
    keys: Value,
}

impl Audited {
    pub fn kind(&self) -> &'static str {
        match self.finding {
            Finding::Contract(_) => "contract",
            Finding::Guard(_) => "guard",
            Finding::Termination(_) => "termination",
            Finding::Check(_) => "check",
        }
    }

    fn account(&self) -> Account<'_> {
        match &self.finding {
            Finding::Contract(fault) => guard::account(fault, "contract", &self.voice),
            Finding::Guard(fault) => guard::account(fault, "guard", &self.voice),
            Finding::Termination(fault) => termination::account(fault, &self.voice),
            Finding::Check(fault) => test::account(fault, &self.voice),
        }
    }

    pub fn headline(&self) -> String {
        self.account().headline
    }

    pub fn lines(&self) -> Vec<String> {
        let Account { headline, inputs, lines, .. } = self.account();
        let inputs =
            inputs.iter().map(|(name, it)| format!("    {}", self.voice.binding(*name, it)));
        let heading = format!("{} {headline}.", self.label);
        let all =
            [heading].into_iter().chain(inputs).chain(lines.iter().map(|it| format!("  {it}")));
        all.map(|line| printable(&line)).collect()
    }

    pub fn json(&self) -> Value {
        let Account { headline, inputs, keys, .. } = self.account();
        let binding = |(name, value): &(_, _)| {
            (self.voice.exact(&Object::Symbol(*name)), self.voice.exact(value).into())
        };
        let mut line = json!({"finding": self.kind()});
        merge(&mut line, label(&self.label));
        line["message"] = format!("{} {headline}", self.label.name).into();
        line["bindings"] = inputs.iter().map(binding).collect::<Map<_, _>>().into();
        merge(&mut line, keys);
        line
    }
}

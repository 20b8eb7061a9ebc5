//! The sink of `--gradescope`: a test for each conjecture and test of the course.
//!
//! A student reads it, so it has the counterexamples but none of the mends.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{finding, text};
use crate::checking::weights::weight;
use crate::checking::{Fatal, Sink};
use crate::logic::Conjecture;
use crate::record::{Examination, Examined, Finding, Label, Record, Status, Subject};
use crate::source::{Place, Sources, printable};

/// Gradescope shows all of it on one page.
const MAX_OUTPUT: usize = 10_000;

#[derive(Default)]
pub struct Gradescope {
    /// By their order in the course's file.
    tests: BTreeMap<(usize, usize, String), Mark>,
    /// What is amiss in the submission besides.
    remarks: Vec<String>,
    is_whole: bool,
}

struct Mark {
    name: String,
    weight: f64,
    has_passed: bool,
    output: Vec<String>,
    /// For a conjecture, the places of the functions that it reaches.
    functions: Vec<Place>,
}

impl Gradescope {
    /// Whether the records may have left out a claim of the course.
    pub fn has_gaps(&self) -> bool {
        !self.is_whole || self.tests.is_empty()
    }

    /// Fails those of `claims` that have no record.
    pub fn fill(&mut self, claims: &[Label]) -> Result<(), Fatal> {
        for label in claims {
            if !self.tests.contains_key(&key(label)) {
                self.mark(
                    label,
                    false,
                    "This was not checked; see the message at the top.".into(),
                )?;
            }
        }
        Ok(())
    }

    pub fn document(&self) -> String {
        let test = |Mark { name, weight, has_passed, output, .. }: &Mark| {
            json!({
                "name": name,
                "score": if *has_passed { *weight } else { 0.0 },
                "max_score": weight,
                "status": if *has_passed { "passed" } else { "failed" },
                "output": shown(output),
            })
        };
        let unfinished = (!self.is_whole).then(|| "The check did not finish.".to_owned());
        let score =
            self.tests.values().filter(|it| it.has_passed).fold(0.0, |sum, it| sum + it.weight);
        let document = json!({
            "extra_data": {"pythia": 1},
            "score": score,
            "output": shown(&self.remarks.iter().cloned().chain(unfinished).collect_vec()),
            "tests": self.tests.values().map(test).collect::<Value>(),
        });
        format!("{document:#}\n")
    }

    /// A claim passes if all of its records do.
    fn mark(
        &mut self,
        label: &Label,
        has_passed: bool,
        output: String,
    ) -> Result<&mut Mark, Fatal> {
        let again =
            if label.repeat > 0 { format!(" ({})", label.repeat + 1) } else { String::new() };
        let (name, weight) = (printable(&label.name) + &again, weight(&label.location)?);
        let new =
            Mark { name, weight, has_passed: true, output: Vec::new(), functions: Vec::new() };
        let mark = self.tests.entry(key(label)).or_insert(new);
        mark.has_passed &= has_passed;
        mark.output.push(output);
        Ok(mark)
    }

    /// ACL2s would not admit it, whatever holds of the inputs on which it returns. Functions are audited last.
    fn fail_users_of(&mut self, looping: &Examined) {
        let place = looping.label.location.file.place(looping.label.location.offset);
        for mark in
            self.tests.values_mut().filter(|it| it.has_passed && it.functions.contains(&place))
        {
            (mark.has_passed, mark.output) = (false, vec![account(looping)]);
        }
    }
}

impl Sink for Gradescope {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        let is_clean = record.status() == Status::Clean;
        match record {
            Record::Conjecture(it) => {
                let mark =
                    self.mark(&it.heading.label, is_clean, text::verdict(it, sources, false))?;
                if let Ok(Conjecture { world, formula, .. }) =
                    it.result.as_ref().map(|it| &it.goal.conjecture)
                {
                    let reached = world.reachable(formula).into_iter();
                    mark.functions.extend(reached.filter_map(|id| world.function(id).place));
                }
            }
            Record::Examined(it) => match (it.subject, &it.result) {
                (Subject::Test, Examination::Passed) => {
                    self.mark(&it.label, true, format!("{} passes.", it.label))?;
                }
                (_, Examination::Passed | Examination::PassedOver) => {}
                (Subject::Function, result) => {
                    if matches!(result, Examination::Failed(Finding::Termination(_))) {
                        self.fail_users_of(it);
                    }
                    self.remarks.push(account(it));
                }
                (Subject::Test | Subject::Property, _) => {
                    _ = self.mark(&it.label, is_clean, account(it))?
                }
            },
            Record::Error(it) => self.remarks.push(it.fault.summary(sources)),
            Record::Command(_) => {}
            Record::File(it) => self.is_whole = it.is_whole,
            Record::End(it) => self.is_whole &= it.is_whole,
        }
        Ok(())
    }
}

fn key(label: &Label) -> (usize, usize, String) {
    (label.location.offset, label.repeat, label.name.clone())
}

fn account(examined: &Examined) -> String {
    let heading = format!("{} {}.", examined.label, finding::headline(examined));
    [vec![heading], finding::inputs(examined), finding::reasons(examined)].concat().join("\n")
}

fn shown(paragraphs: &[String]) -> String {
    super::picture::cut(
        &paragraphs.iter().flat_map(|it| it.lines()).map(printable).join("\n"),
        MAX_OUTPUT,
    )
}

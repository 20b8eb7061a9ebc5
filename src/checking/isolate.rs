//! `--isolate`: searches each part of a conjecture.

use std::time::Instant;

use super::Fatal;
use super::file::FileRun;
use crate::budget::{Limits, Meter};
use crate::concrete::{TestResult, Tester};
use crate::lisp::Object;
use crate::record::SearchedPart;
use crate::search::{Counterexample, Searched};

impl FileRun<'_, '_> {
    /// The parts share as much time as the whole had, and each has its units. One that is false
    /// refutes the whole too.
    pub fn isolate(
        &mut self,
        whole: &mut Searched,
        name: &str,
    ) -> Result<Vec<SearchedPart>, Fatal> {
        let parts = whole.goal.conjecture.parts();
        // Parts are searched under one reading of open functions, so only that of a counterexample serves.
        let has_readings =
            !whole.goal.conjecture.interpretations.is_empty() || whole.findings.models.is_some();
        if parts.len() < 2 || has_readings && whole.findings.counterexamples.is_empty() {
            return Ok(Vec::new());
        }
        let (count, started, all) = (parts.len(), Instant::now(), self.limits());
        let mut results = Vec::new();
        for (done, part) in parts.into_iter().enumerate() {
            let limits = Limits { units: all.units, ..all.part(0, (count - done) as u32) };
            let searched = self.search(part.conjecture.clone(), name, limits)?;
            if whole.findings.counterexamples.is_empty()
                && let Some(found) = widened(&searched, whole)
            {
                whole.findings.counterexamples.push(found);
                whole.findings.units += searched.findings.units;
                whole.time += started.elapsed();
            }
            results.push(SearchedPart { part, searched });
        }
        Ok(results)
    }
}

/// The part's counterexample, with `nil` for the variables that it lacks.
fn widened(part: &Searched, whole: &Searched) -> Option<Counterexample> {
    let Counterexample { values, engine, .. } = part.findings.counterexamples.first()?;
    let value = |variable| {
        let at = part.goal.conjecture.variables.iter().position(|it| it == variable);
        at.map_or(Object::NIL, |at| values[at].clone())
    };
    let values: Vec<Object> = whole.goal.conjecture.variables.iter().map(value).collect();
    let outcome = Tester::new(&whole.goal.conjecture, &Meter::unlimited()).test_thoroughly(&values);
    (outcome == Ok(TestResult::Refutes)).then_some(Counterexample::new(values, *engine))
}

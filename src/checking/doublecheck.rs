//! The generators of a `defproperty` are no hypotheses. But a counterexample that they could give
//! shows a fault that its author's own tests may meet, so it is the one to show.

use itertools::Itertools;

use super::Fatal;
use super::file::FileRun;
use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::{Object, Symbol};
use crate::load::Claim;
use crate::load::template::form;
use crate::search::{Counterexample, Searched};

/// The search among the generators' values gets this fraction of the conjecture's budget.
const PARTS: u32 = 4;
const FUEL: u64 = 100_000;

fn project(values: &[Object], from: &[Symbol], onto: &[Symbol]) -> Option<Vec<Object>> {
    onto.iter().map(|name| Some(values[from.iter().position(|it| it == name)?].clone())).collect()
}

fn stating(claim: &Claim, form: Object) -> Claim {
    let mut claim = claim.clone();
    claim.form = form;
    claim
}

impl FileRun<'_, '_> {
    /// Whether the first counterexample passes `test`, if that can be told.
    fn passes(&mut self, searched: &Searched, claim: &Claim, test: &Object) -> Option<bool> {
        let (conjecture, found) =
            (&searched.goal.conjecture, searched.findings.counterexamples.first()?);
        conjecture.interpretations.is_empty().then_some(())?;
        let test = self.loader.conjecture(&stating(claim, test.clone())).ok()?;
        let values = project(&found.values, &conjecture.variables, &test.variables)?;
        let mut machine = Machine::new(test.world.clone(), Meter::unlimited());
        Some(!machine.evaluate(&test.formula, &test.variables, &values, FUEL).ok()?.is_nil())
    }

    /// A variable and its generator, if that cannot give its value in the first counterexample.
    pub fn never_generated(
        &mut self,
        searched: &Searched,
        claim: &Claim,
    ) -> Option<(Object, Object)> {
        let mut all = self.loader.generated(claim).into_iter();
        let failed = all.find(|it| self.passes(searched, claim, &it.test) == Some(false))?;
        Some((failed.variable, failed.generator))
    }

    /// Puts first the counterexamples that the generators may give, if a search finds any.
    pub fn prefer_generated(
        &mut self,
        searched: &mut Searched,
        claim: &Claim,
        name: &str,
    ) -> Result<(), Fatal> {
        let (original, findings) = (&searched.goal.conjecture, &searched.findings);
        if findings.counterexamples.is_empty()
            || findings.is_drawn
            || !original.interpretations.is_empty()
            || !self.run.settings.with.is_empty()
        {
            return Ok(());
        }
        let mut tests = self.loader.generated(claim).into_iter().map(|it| it.test).collect_vec();
        tests.retain(|it| self.loader.conjecture(&stating(claim, it.clone())).is_ok());
        if tests.iter().all(|it| self.passes(searched, claim, it) == Some(true)) {
            return Ok(());
        }
        let form = form!("(implies (and @tests) $formula)", tests, formula = claim.form);
        let narrowed = self.loader.conjecture(&stating(claim, form)).ok();
        let Some(narrowed) = narrowed.filter(|it| it.interpretations.is_empty()) else {
            return Ok(());
        };
        let among = self.search(narrowed, name, self.limits().part(0, PARTS))?;
        let own = |it: Counterexample| {
            let values =
                project(&it.values, &among.goal.conjecture.variables, &original.variables)?;
            Some(Counterexample::new(values, it.engine))
        };
        let (count, all) = (findings.counterexamples.len(), findings.counterexamples.clone());
        let preferred = among.findings.counterexamples.into_iter().filter_map(own);
        let all = preferred.chain(all).unique_by(|it| it.values.clone()).take(count).collect();
        searched.findings.counterexamples = all;
        searched.findings.units += among.findings.units;
        searched.time += among.time;
        Ok(())
    }
}

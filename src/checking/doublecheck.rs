//! The generators of a `defproperty` are no hypotheses. But a counterexample that they could give
//! shows a fault in what its author meant, and another only that a hypothesis is missing.

use itertools::Itertools;

use super::Fatal;
use super::file::FileRun;
use crate::budget::Meter;
use crate::concrete::Example;
use crate::diagnosis::{Blame, Diagnosis};
use crate::eval::Machine;
use crate::lisp::{Object, Symbol};
use crate::load::template::form;
use crate::load::{Claim, Generated};
use crate::record::Stray;
use crate::repair::{Repairer, VariationSearch, typed_variables};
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
    /// Puts first the counterexamples that the generators may give, if a search finds any. Returns
    /// the generator that stands against the first one after that.
    pub fn prefer_generated(
        &mut self,
        searched: &mut Searched,
        claim: &Claim,
        name: &str,
    ) -> Result<Option<Stray>, Fatal> {
        let (conjecture, findings) = (&searched.goal.conjecture, &searched.findings);
        let is_chosen = findings.is_drawn || !self.run.settings.with.is_empty();
        if findings.counterexamples.is_empty()
            || is_chosen
            || !conjecture.interpretations.is_empty()
        {
            return Ok(None);
        }
        let mut all = self.loader.generated(claim);
        for generated in &mut all {
            let count = generated.tests.len();
            generated
                .tests
                .retain(|it| self.loader.conjecture(&stating(claim, it.clone())).is_ok());
            generated.is_exact &= generated.tests.len() == count;
        }
        let tests = all.iter().flat_map(|it| &it.tests).collect_vec();
        let are_met = tests.iter().all(|it| self.passes(searched, claim, it) == Some(true))
            || self.search_among(&tests, searched, claim, name)?;
        let typed = typed_variables(&claim.form);
        let strays = all.iter().filter_map(|Generated { variable, generator, tests, is_exact }| {
            searched.goal.conjecture.variables.contains(variable).then_some(())?;
            let passed =
                tests.iter().filter(|_| !are_met).map(|it| self.passes(searched, claim, it));
            let passed = passed.collect_vec();
            let (is_certain, is_typed) = (passed.contains(&Some(false)), typed.contains(variable));
            let is_doubtful = !is_typed && (!is_exact || passed.contains(&None));
            let (variable, generator) = (*variable, generator.clone());
            (is_certain || is_doubtful).then_some(Stray {
                variable,
                generator,
                is_certain,
                is_typed,
            })
        });
        Ok(strays.min_by_key(|it| (it.is_typed, !it.is_certain)))
    }

    /// Whether the first counterexample passes `test`, if that can be told.
    fn passes(&mut self, searched: &Searched, claim: &Claim, test: &Object) -> Option<bool> {
        let (conjecture, found) =
            (&searched.goal.conjecture, searched.findings.counterexamples.first()?);
        let test = self.loader.conjecture(&stating(claim, test.clone())).ok()?;
        let values = project(&found.values, &conjecture.variables, &test.variables)?;
        let mut machine = Machine::new(test.world.clone(), Meter::unlimited());
        Some(!machine.evaluate(&test.formula, &test.variables, &values, FUEL).ok()?.is_nil())
    }

    /// Whether a counterexample passes `tests`. Such ones then come first.
    fn search_among(
        &mut self,
        tests: &[&Object],
        searched: &mut Searched,
        claim: &Claim,
        name: &str,
    ) -> Result<bool, Fatal> {
        let form = form!("(implies (and @tests) $formula)", tests, formula = claim.form);
        let narrowed = self.loader.conjecture(&stating(claim, form)).ok();
        let Some(narrowed) = narrowed.filter(|it| it.interpretations.is_empty()) else {
            return Ok(false);
        };
        let among = self.search(narrowed, name, self.limits().part(0, PARTS))?;
        let variables = (&among.goal.conjecture.variables, &searched.goal.conjecture.variables);
        let own = |it: &Counterexample| {
            Some(Counterexample::new(project(&it.values, variables.0, variables.1)?, it.engine))
        };
        let preferred = among.findings.counterexamples.iter().filter_map(own).collect_vec();
        let (is_found, others) = (!preferred.is_empty(), &mut searched.findings.counterexamples);
        let all = preferred.into_iter().chain(others.clone()).unique_by(|it| it.values.clone());
        *others = all.take(others.len()).collect();
        searched.findings.units += among.findings.units;
        searched.time += among.time;
        Ok(is_found)
    }
}

/// For a property that fails on values which its author never meant. No definition is blamed for
/// those, and the hypotheses to add are the generators' types, or all that is known of them.
pub fn diagnose_untyped(
    search: &mut VariationSearch,
    examples: Vec<Example>,
    units: u64,
) -> Diagnosis {
    let (claim, variables) = (search.claim, &search.original.conjecture.variables);
    let (typed, mut types, mut others) = (typed_variables(&claim.form), Vec::new(), Vec::new());
    for generated in
        search.loader.generated(claim).iter().filter(|it| variables.contains(&it.variable))
    {
        let is_usable = |test: &&Object| {
            let mut names = test.leaves().filter_map(Object::as_symbol);
            names.all(|it| search.loader.may_call(claim, it.name()))
                && search
                    .translate(test)
                    .is_some_and(|it| it.variables.iter().all(|name| variables.contains(name)))
        };
        let (own, rest): (Vec<_>, Vec<_>) =
            generated.tests.iter().filter(is_usable).partition(|it| generated.is_type(it));
        types.extend(own.last().copied().filter(|_| !typed.contains(&generated.variable)).cloned());
        others.extend(rest.into_iter().cloned());
    }
    let mut repairer = Repairer::new(search, examples, units);
    let choices =
        [types.clone(), [types, others].concat()].into_iter().dedup().filter(|it| !it.is_empty());
    let suggestions = match choices
        .into_iter()
        .find_map(|it| repairer.assuming(it, &mut search.part(0.5)))
    {
        Some(suggestion) => vec![suggestion],
        None => repairer.suggest(search, f64::MAX).into_iter().filter(|it| it.is_typing).collect(),
    };
    let blame = if suggestions.is_empty() { Blame::Unclear } else { Blame::Statement };
    Diagnosis { suggestions, ..Diagnosis::without_advice(blame) }
}

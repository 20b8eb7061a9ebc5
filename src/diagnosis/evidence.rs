//! What the file demands of its functions, as inputs on which each demand holds or fails.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::runner::{Focus, RunState, Runner, Watcher};
use super::subject::InspectedSet;
use crate::concrete::Example;
use crate::lisp::{Object, Symbol};
use crate::load::{Claim, OwnFunction};
use crate::logic::{Conjecture, Term};
use crate::repair::VariationSearch;
use crate::shape::Bounds;
use crate::source::Place;

/// Of each outcome, for the statement under diagnosis and for each other.
const OWN_CASES: [usize; 2] = [12, 40];
const OTHER_CASES: [usize; 2] = [4, 16];
const ENOUGH_RUNS: usize = 3;
const SAMPLING_UNITS: u64 = 12_000;
const REFUTING_UNITS: u64 = 15_000;

/// A run that costs more makes no case, unless it is the counterexample.
pub const MAX_CASE_UNITS: u64 = 4_000;
const MAX_FIRST_CASE_UNITS: u64 = 200_000;

/// A conjecture, a test or an output contract.
#[derive(Clone)]
pub struct Statement {
    pub name: String,
    pub claim: Claim,
    pub is_contract: bool,
}

/// All that a file states and defines. It lasts from one diagnosis to the next.
#[derive(Default)]
pub struct Specification {
    pub statements: Vec<Statement>,
    pub functions: Vec<OwnFunction>,
    /// By statement, with what they cost.
    samples: FxHashMap<usize, (Rc<[Example]>, u64)>,
}

pub struct Requirement {
    pub statement: Statement,
    pub conjecture: Conjecture,
    pub reaches: InspectedSet,
    /// `t` if it holds, `nil` if it fails, and 0 if a hypothesis does.
    verdict: Term,
    /// The same where the hypotheses hold, and the subjects that they reach.
    truth: Term,
    assumes: InspectedSet,
}

pub struct Case {
    pub requirement: usize,
    pub scope: Vec<(Symbol, Object)>,
    pub holds: bool,
    pub units: u64,
    pub is_ill_typed: bool,
    /// Whether it meets the hypotheses.
    is_admitted: bool,
    pub covered: FxHashSet<Place>,
}

/// The first requirement is the one under diagnosis, and the first case its counterexample.
pub struct Evidence {
    pub runner: Runner,
    pub requirements: Vec<Requirement>,
    pub cases: Vec<Case>,
    /// The statements that there was no time to look at.
    pub unseen: usize,
}

/// The units for a run with a mutant, where the original took these.
pub fn allowance(units: u64) -> u64 {
    4 * units + 200
}

impl Specification {
    pub fn new(statements: Vec<Statement>, functions: Vec<OwnFunction>) -> Specification {
        Specification { statements, functions, samples: FxHashMap::default() }
    }

    /// They are charged for again when they are known, so that no diagnosis depends on an earlier one.
    fn samples(
        &mut self,
        index: usize,
        conjecture: &Conjecture,
        search: &VariationSearch,
    ) -> Rc<[Example]> {
        if let Some((examples, units)) = self.samples.get(&index) {
            _ = search.meter.spend(*units);
            return examples.clone();
        }
        let (before, bounds) = (search.meter.spent(), Bounds::none(conjecture.variables.len()));
        let goal = search.goal_within(conjecture.clone(), bounds);
        let mut examples = search.examples(&goal, 2 * OTHER_CASES[1], SAMPLING_UNITS);
        if examples.iter().all(|it| !it.refutes) {
            let found = search.search(&goal, REFUTING_UNITS).counterexamples;
            examples
                .extend(found.into_iter().map(|it| Example { values: it.values, refutes: true }));
        }
        let examples: Rc<[_]> = examples.into();
        // The next diagnosis may read open functions otherwise.
        if !search.has_stopped() && conjecture.interpretations.is_empty() {
            self.samples.insert(index, (examples.clone(), search.meter.spent() - before));
        }
        examples
    }
}

impl Evidence {
    /// `examples` start with the counterexample. `None` if that cannot be run.
    pub fn new(
        runner: Runner,
        statement: Statement,
        conjecture: &Conjecture,
        examples: &[Example],
    ) -> Option<Evidence> {
        let mut evidence =
            Evidence { runner, requirements: Vec::new(), cases: Vec::new(), unseen: 0 };
        evidence.require(statement, conjecture.clone());
        evidence
            .learn_within(0, &examples.first()?.values, MAX_FIRST_CASE_UNITS)
            .filter(|holds| !holds)?;
        evidence.learn_some(0, &examples[1..], OWN_CASES);
        Some(evidence)
    }

    /// Adds the file's other statements about the subjects, the nearest first, for up to `units`.
    pub fn consult(
        &mut self,
        specification: &mut Specification,
        search: &mut VariationSearch,
        units: u64,
    ) {
        let (own, end) = (self.requirements[0].statement.clone(), search.meter.spent() + units);
        let sources = &search.original.conjecture.world.sources;
        let line = |it: &Claim| sources.locate(it.place).line;
        let others = specification.statements.iter().cloned().enumerate();
        let others = others
            .filter(|(_, it)| it.claim.place != own.claim.place || it.claim.form != own.claim.form);
        let own_line = line(&own.claim);
        for (index, statement) in
            others.sorted_by_cached_key(|(_, it)| line(&it.claim).abs_diff(own_line))
        {
            if search.meter.spent() > end || search.has_stopped() {
                self.unseen += 1;
                continue;
            }
            _ = search.meter.spend(50);
            let Ok(conjecture) = search.loader.conjecture(&statement.claim) else { continue };
            if self.runner.reached_by(&conjecture.formula) != 0 {
                let examples = specification.samples(index, &conjecture, search);
                self.require(statement, conjecture);
                self.learn_some(self.requirements.len() - 1, &examples, OTHER_CASES);
            }
        }
    }

    /// Adds those of `examples` that hold, and run a site that few such cases do.
    pub fn widen(&mut self, examples: &[Example]) {
        let passing = self.cases.iter().filter(|it| it.holds);
        let mut runs = passing.flat_map(|it| it.covered.iter().copied()).counts();
        for example in examples.iter().filter(|it| !it.refutes) {
            let count = self.cases.len();
            self.learn(0, &example.values);
            let Some(case) = self.cases.get(count) else { continue };
            if case.covered.iter().all(|it| runs.get(it) >= Some(&ENOUGH_RUNS)) {
                self.cases.pop();
            } else {
                case.covered.iter().for_each(|it| *runs.entry(*it).or_default() += 1);
            }
        }
    }

    fn require(&mut self, statement: Statement, conjecture: Conjecture) {
        let truth =
            Term::branch(conjecture.conclusion.clone(), Term::quote(true), Term::quote(false));
        let hypotheses = Term::and(conjecture.hypotheses.iter().cloned());
        let assumes = self.runner.reached_by(&hypotheses);
        let verdict = Term::branch(hypotheses, truth.clone(), Term::quote(Object::Int(0)));
        let reaches = self.runner.reached_by(&verdict);
        self.requirements.push(Requirement {
            statement,
            conjecture,
            reaches,
            verdict,
            truth,
            assumes,
        });
    }

    /// Takes so many that fail and so many that hold, spread over the sizes.
    fn learn_some(&mut self, requirement: usize, examples: &[Example], counts: [usize; 2]) {
        let size = |it: &&Example| it.values.iter().map(Object::conses).sum::<usize>();
        for (refutes, count) in [true, false].into_iter().zip(counts) {
            let all = examples
                .iter()
                .filter(|it| it.refutes == refutes)
                .sorted_by_key(size)
                .collect_vec();
            for rank in 0..count.min(all.len()) {
                self.learn(requirement, &all[rank * all.len() / count.min(all.len())].values);
            }
        }
    }

    /// Adds a case, and says whether it holds of the functions as they are.
    pub fn learn(&mut self, requirement: usize, values: &[Object]) -> Option<bool> {
        let most = self.cases.first().map_or(0, |it| 4 * it.units).max(MAX_CASE_UNITS);
        self.learn_within(requirement, values, most)
    }

    fn learn_within(&mut self, requirement: usize, values: &[Object], units: u64) -> Option<bool> {
        let Requirement { conjecture, verdict, .. } = &self.requirements[requirement];
        let scope = conjecture.variables.iter().copied().zip(values.iter().cloned()).collect_vec();
        let mut covered = FxHashSet::default();
        let watcher: Watcher = &mut |place, value, _: &RunState| {
            covered.insert(place);
            value
        };
        let verdict = self.runner.run(verdict, &scope, Focus::All, units, Some(watcher))?;
        // An edit must not make another statement's hypotheses admit an input that refutes it.
        let is_admitted = !verdict.is_integer();
        let holds = (requirement > 0 || is_admitted).then_some(!verdict.is_nil())?;
        let (units, is_ill_typed) = (self.runner.cost, self.runner.was_ill_typed);
        self.cases.push(Case {
            requirement,
            scope,
            holds,
            units,
            is_ill_typed,
            is_admitted,
            covered,
        });
        Some(holds)
    }

    /// Whether the case comes out well. One that failed does so also if a hypothesis now excludes it.
    pub fn passes(&mut self, index: usize, focus: Focus, watcher: Option<Watcher>) -> bool {
        let Case { requirement, scope, holds, units, is_admitted, .. } = &self.cases[index];
        let Requirement { verdict, truth, assumes, .. } = &self.requirements[*requirement];
        let verdict = match focus {
            Focus::One(subject, _) if assumes >> subject & 1 == 0 && *is_admitted => truth,
            _ => verdict,
        };
        match self.runner.run(verdict, scope, focus, allowance(*units), watcher) {
            Some(Object::Int(_)) => *requirement > 0 || !holds,
            verdict => verdict == Some(Object::T),
        }
    }

    /// Likewise, but a large case that is cut off counts as passed: the mend may have more to do.
    pub fn may_pass(&mut self, index: usize, focus: Focus) -> bool {
        let size = |it: &Case| it.scope.iter().map(|it| it.1.conses()).sum::<usize>();
        self.passes(index, focus, None)
            || self.runner.cost >= allowance(self.cases[index].units)
                && size(&self.cases[index]) > size(&self.cases[0]) + 1
    }

    /// The failing cases of the statement under diagnosis.
    pub fn failures(&self) -> impl Iterator<Item = usize> + use<> {
        let positions = self.cases.iter().positions(|it| it.requirement == 0 && !it.holds);
        positions.collect_vec().into_iter()
    }

    /// The cases that hold, and run the subterm at `place`.
    pub fn successes_at(&self, place: Place) -> impl Iterator<Item = usize> + use<> {
        self.cases
            .iter()
            .positions(|it| it.holds && it.covered.contains(&place))
            .collect_vec()
            .into_iter()
    }

    /// How many of the file's other conjectures and tests fail, and how many hold.
    pub fn others(&self) -> (usize, usize) {
        let fails = |at: &usize| self.cases.iter().any(|it| it.requirement == *at && !it.holds);
        let others = 1..self.requirements.len();
        let stated = others.filter(|at| !self.requirements[*at].statement.is_contract);
        let (failing, holding): (Vec<_>, Vec<_>) = stated.partition(fails);
        (failing.len(), holding.len())
    }
}

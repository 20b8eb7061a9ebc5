//! Inputs that pass and inputs that fail, and which of them each candidate hypothesis holds on.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::VariationSearch;
use super::candidates::Candidates;
use super::forms::{negation, with_hypotheses};
use super::roles::VariableRole;
use crate::concrete::{Example, TestResult, Tester};
use crate::eval::{EntryPoint, Machine, MachineValue};
use crate::lisp::{Object, sym};
use crate::logic::Conjecture;

/// A set of inputs of the pool, which has at most this many bits of each outcome.
pub type InputSet = u128;
const CAPACITY: usize = InputSet::BITS as usize;

/// Room is kept for the counterexamples that later searches find.
const FIRST_FAILURES: usize = 88;

const FUEL: u64 = 3_000;
const OPERAND_FUEL: u64 = 100_000;

/// For the inputs near the failing ones.
const NEARBY_UNITS: u64 = 60_000;

const NATURAL_WEIGHT: f64 = 0.8;

/// Sparse predicates that are given inputs of their own.
const ENRICHED: usize = 8;

/// A candidate, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SignedCandidate(pub usize, pub bool);

struct PoolRow {
    values: Vec<Object>,
    /// Whether each number is a natural and each list a true list.
    is_natural: bool,
    /// On the machine's heap; `None` where an operand has no value.
    operands: Vec<Option<MachineValue>>,
}

pub struct InputPool {
    candidates: Candidates,
    machine: Machine,
    predicates: Vec<EntryPoint>,
    operands: Vec<EntryPoint>,
    passing: Vec<PoolRow>,
    failing: Vec<PoolRow>,
    /// For each candidate, the failing inputs that it excludes, and those that its negation does.
    excluded: Vec<[InputSet; 2]>,
    /// Likewise the passing inputs that it keeps, once that was needed.
    kept: FxHashMap<usize, [InputSet; 2]>,
}

fn all(count: usize) -> InputSet {
    InputSet::MAX.checked_shr((CAPACITY - count) as u32).unwrap_or(0)
}

impl InputPool {
    pub fn new(
        variations: &mut VariationSearch,
        candidates: Candidates,
        examples: Vec<Example>,
    ) -> InputPool {
        let conjecture = &variations.original.conjecture;
        let mut machine = Machine::new(conjecture.world.clone(), variations.meter.clone());
        let mut pool = InputPool {
            predicates: candidates
                .predicates
                .iter()
                .map(|(term, names)| machine.compile(term, names))
                .collect(),
            operands: candidates
                .operands
                .iter()
                .map(|(term, _)| machine.compile(term, &conjecture.variables))
                .collect(),
            excluded: vec![[0; 2]; candidates.all.len()],
            candidates,
            machine,
            passing: Vec::new(),
            failing: Vec::new(),
            kept: FxHashMap::default(),
        };
        pool.admit(examples, 48);
        let types =
            conjecture.variables.iter().zip(&pool.candidates.roles).filter_map(|(name, role)| {
                match *role {
                    VariableRole::NUMBER => Some(Object::form(sym!("NATP"), [(*name).into()])),
                    VariableRole::LIST => Some(Object::form(sym!("TRUE-LISTP"), [(*name).into()])),
                    _ => None,
                }
            });
        pool.admit_assuming(variations, &types.collect_vec(), 48);
        pool.enrich(variations);
        pool
    }

    /// Takes up to `count` of each outcome, spread over the examples.
    fn admit(&mut self, examples: Vec<Example>, count: usize) {
        let (failing, passing): (Vec<_>, Vec<_>) = examples.into_iter().partition(|it| it.refutes);
        let room = FIRST_FAILURES.saturating_sub(self.failing.len());
        failing.into_iter().take(count.min(room)).for_each(|it| self.learn(it.values));
        let stride = passing.len().div_ceil(count).max(1);
        for example in passing.into_iter().step_by(stride).take(CAPACITY - self.passing.len()) {
            let row = self.row(example.values);
            self.passing.push(row);
        }
        self.kept.clear();
    }

    /// Random inputs seldom satisfy a predicate such as "is a search tree", so a plausible one
    /// that excludes every failure and keeps next to nothing gets inputs made for it.
    fn enrich(&mut self, variations: &mut VariationSearch) {
        let plausible = (0..self.excluded.len()).map(|at| SignedCandidate(at, false));
        let plausible =
            plausible.filter(|it| self.excludes_all(&[*it]) && self.cost(*it) <= 0.3).collect_vec();
        let sparse = plausible
            .into_iter()
            .filter(|it| self.kept_by(*it).count_ones() < 4)
            .take(ENRICHED)
            .collect_vec();
        for literal in sparse {
            self.admit_assuming(variations, &[self.form(literal)], 4);
        }
    }

    /// Adds inputs that satisfy `hypotheses`, up to `count` of them passing.
    fn admit_assuming(
        &mut self,
        variations: &mut VariationSearch,
        hypotheses: &[Object],
        count: usize,
    ) {
        let Some(conjecture) =
            variations.translate(&with_hypotheses(&variations.claim.form, hypotheses))
        else {
            return;
        };
        let variables = variations.original.conjecture.variables.clone();
        let goal = variations.goal_within(
            Conjecture { variables, ..conjecture },
            variations.original.bounds.clone(),
        );
        // The later ones are the less trivial.
        let examples =
            variations.examples(&goal, count + 8, 2_000 * count as u64).into_iter().rev();
        self.admit(examples.collect(), count);
    }

    fn row(&mut self, values: Vec<Object>) -> PoolRow {
        let arguments = values.iter().map(|value| self.machine.heap.import(value)).collect_vec();
        let operands = self.operands.iter().map(|entry| {
            self.machine.meter().spend(0).ok()?;
            self.machine.start(*entry, &arguments, OPERAND_FUEL);
            self.machine.resume().ok()
        });
        let operands = operands.collect();
        let is_natural =
            values.iter().zip(&self.candidates.roles).all(|(value, role)| match *role {
                VariableRole::NUMBER => value.as_integer().is_some_and(|n| n >= 0.into()),
                VariableRole::LIST => value.is_true_list(),
                _ => true,
            });
        PoolRow { operands, values, is_natural }
    }

    fn truth(
        machine: &mut Machine,
        entry: EntryPoint,
        operands: &[usize],
        row: &PoolRow,
    ) -> Option<bool> {
        machine.meter().spend(0).ok()?;
        let arguments: smallvec::SmallVec<[MachineValue; 8]> =
            operands.iter().map(|at| row.operands[*at]).collect::<Option<_>>()?;
        let mark = machine.heap.mark();
        machine.start(entry, &arguments, FUEL);
        let truth = machine.resume().ok().map(|value| value != MachineValue::NIL);
        machine.heap.release(mark);
        truth
    }

    /// Takes in an input that refutes the conjecture.
    pub fn learn(&mut self, values: Vec<Object>) {
        if self.failing.len() < CAPACITY {
            let row = self.row(values);
            for (candidate, excluded) in self.candidates.all.iter().zip(&mut self.excluded) {
                let entry = self.predicates[candidate.predicate];
                if let Some(truth) =
                    InputPool::truth(&mut self.machine, entry, &candidate.operands, &row)
                {
                    excluded[usize::from(truth)] |= 1 << self.failing.len();
                }
            }
            self.failing.push(row);
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = &[Object]> {
        self.failing.iter().map(|row| &row.values[..])
    }

    pub fn all_passing(&self) -> InputSet {
        all(self.passing.len())
    }

    /// How many there are.
    pub fn candidates(&self) -> usize {
        self.excluded.len()
    }

    /// How much of the pool these inputs are. Those that the author had in mind count most.
    pub fn share(&self, kept: InputSet) -> f64 {
        let natural = self.passing.iter().enumerate().filter(|(_, row)| row.is_natural);
        let natural = natural.fold(0, |set: InputSet, (place, _)| set | 1 << place);
        let part = |whole: InputSet| {
            f64::from((kept & whole).count_ones()) / f64::from(whole.count_ones().max(1))
        };
        let overall = part(all(self.passing.len()));
        if natural.count_ones() < 4 {
            overall
        } else {
            NATURAL_WEIGHT * part(natural) + (1.0 - NATURAL_WEIGHT) * overall
        }
    }

    pub fn cost(&self, SignedCandidate(at, is_negated): SignedCandidate) -> f64 {
        self.candidates.all[at].costs[usize::from(is_negated)]
    }

    pub fn form(&self, SignedCandidate(at, is_negated): SignedCandidate) -> Object {
        let form = &self.candidates.all[at].form;
        if is_negated { negation(form) } else { form.clone() }
    }

    pub fn excluded_by(&self, SignedCandidate(at, is_negated): SignedCandidate) -> InputSet {
        self.excluded[at][usize::from(is_negated)]
    }

    pub fn excludes_all(&self, literals: &[SignedCandidate]) -> bool {
        literals.iter().fold(0, |so_far, it| so_far | self.excluded_by(*it))
            == all(self.failing.len())
    }

    pub fn kept_by(&mut self, SignedCandidate(at, is_negated): SignedCandidate) -> InputSet {
        let candidate = &self.candidates.all[at];
        let kept = self.kept.entry(at).or_insert_with(|| {
            let mut kept = [0; 2];
            for (place, row) in self.passing.iter().enumerate() {
                let truth = InputPool::truth(
                    &mut self.machine,
                    self.predicates[candidate.predicate],
                    &candidate.operands,
                    row,
                );
                truth.inspect(|truth| kept[usize::from(!truth)] |= 1 << place);
            }
            kept
        });
        kept[usize::from(is_negated)]
    }

    /// Whether both are about what one call returns.
    pub fn test_one_result(&self, a: SignedCandidate, b: SignedCandidate) -> bool {
        let [a, b] = [a, b].map(|it| self.candidates.all[it.0].form.nth(1));
        a.is_cons() && a == b
    }

    pub fn is_typing(&self, SignedCandidate(at, is_negated): SignedCandidate) -> bool {
        !is_negated && self.candidates.all[at].is_typing
    }

    /// An input that refutes `repaired`, made of a failing one by exchanging one value or two for others in the pool.
    pub fn failure_nearby(
        &self,
        repaired: &Conjecture,
        variations: &VariationSearch,
    ) -> Option<Vec<Object>> {
        let variables = variations.original.conjecture.variables.clone();
        let (count, mut rng) =
            (variables.len(), fastrand::Rng::with_seed(variations.original.seed));
        let mut tester = Tester::new(
            &Conjecture { variables, ..repaired.clone() },
            &variations.meter.portion(NEARBY_UNITS),
        );
        let rows = self.passing.iter().chain(&self.failing).collect_vec();
        let failing =
            self.failing.iter().take(16).chain(self.failing.iter().skip(16).rev().take(8));
        for (other, row, at) in iproduct!(&rows, failing, 0..count) {
            let mut values = row.values.clone();
            values[at] = other.values[at].clone();
            if rng.u8(..4) == 0 {
                values[rng.usize(..count)] =
                    rows[rng.usize(..rows.len())].values[rng.usize(..count)].clone();
            }
            if tester.test(&values).ok()? == TestResult::Refutes {
                return Some(values);
            }
        }
        None
    }

    /// Whether only lists of at most one element, or numbers up to 1, are left of some variable; or
    /// only the atoms of its type.
    pub fn leaves_trifles(&self, kept: InputSet) -> bool {
        let loses_all = |is_large: &dyn Fn(&PoolRow) -> bool| {
            let mut rows =
                self.passing.iter().enumerate().filter(|(place, _)| kept >> place & 1 == 1);
            !rows.any(|(_, row)| is_large(row))
                && self.passing.iter().chain(&self.failing).any(is_large)
        };
        self.candidates.roles.iter().enumerate().any(|(variable, role)| {
            let is_large = |row: &PoolRow| match &row.values[variable] {
                Object::Int(n) => role.is_number && n.unsigned_abs() > 1,
                value if value.is_number() => role.is_number,
                value => {
                    role.is_list
                        && (value.cdr().is_cons() || value.car().is_cons() && !value.is_true_list())
                }
            };
            loses_all(&is_large) || role.is_list && loses_all(&|row| row.values[variable].is_cons())
        })
    }

    /// Whether keeping only these inputs pins a variable that was free to one value.
    pub fn pins_a_variable(&self, kept: InputSet) -> bool {
        let variables = self.failing.first().map_or(0, |row| row.values.len());
        (0..variables).any(|variable| {
            let rows = self.passing.iter().enumerate().filter(|(place, _)| kept >> place & 1 == 1);
            let every = self.passing.iter().chain(&self.failing).map(|row| &row.values[variable]);
            rows.map(|(_, row)| &row.values[variable]).all_equal()
                && every.unique().nth(1).is_some()
        })
    }
}

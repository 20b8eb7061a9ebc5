//! Inputs that pass and inputs that fail, and which of them each candidate hypothesis holds on.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Workshop;
use super::candidates::Candidates;
use super::forms::{negation, with_hypotheses};
use super::roles::Role;
use crate::concrete::Example;
use crate::eval::{Entry, Machine, Value};
use crate::lisp::{Object, sym};
use crate::logic::Conjecture;

/// A set of inputs of the pool, which has at most this many bits of each outcome.
pub type Inputs = u128;
const CAPACITY: usize = Inputs::BITS as usize;

/// Room is kept for the counterexamples that later searches find.
const FIRST_FAILURES: usize = 88;

const FUEL: u64 = 3_000;

const NATURAL_WEIGHT: f64 = 0.8;

/// Sparse predicates that are given inputs of their own.
const ENRICHED: usize = 8;

/// A candidate, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Literal(pub usize, pub bool);

struct Row {
    values: Vec<Object>,
    /// Whether each number is a natural and each list a true list.
    is_natural: bool,
    /// On the machine's heap; `None` where an operand has no value.
    operands: Vec<Option<Value>>,
}

pub struct Pool {
    candidates: Candidates,
    machine: Machine,
    predicates: Vec<Entry>,
    operands: Vec<Entry>,
    passing: Vec<Row>,
    failing: Vec<Row>,
    /// For each candidate, the failing inputs that it excludes, and those that its negation does.
    excluded: Vec<[Inputs; 2]>,
    /// Likewise the passing inputs that it keeps, once that was needed.
    kept: FxHashMap<usize, [Inputs; 2]>,
}

fn all(count: usize) -> Inputs {
    Inputs::MAX.checked_shr((CAPACITY - count) as u32).unwrap_or(0)
}

impl Pool {
    pub fn new(workshop: &mut Workshop, candidates: Candidates, examples: Vec<Example>) -> Pool {
        let conjecture = &workshop.original.conjecture;
        let mut machine = Machine::new(conjecture.world.clone(), workshop.meter.clone());
        let mut pool = Pool {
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
                    Role::NUMBER => Some(Object::form(sym!("NATP"), [(*name).into()])),
                    Role::LIST => Some(Object::form(sym!("TRUE-LISTP"), [(*name).into()])),
                    _ => None,
                }
            });
        pool.admit_assuming(workshop, &types.collect_vec(), 48);
        pool.enrich(workshop);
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
    fn enrich(&mut self, workshop: &mut Workshop) {
        let plausible = (0..self.excluded.len()).map(|at| Literal(at, false));
        let plausible =
            plausible.filter(|it| self.excludes_all(&[*it]) && self.cost(*it) <= 0.3).collect_vec();
        let sparse = plausible
            .into_iter()
            .filter(|it| self.kept_by(*it).count_ones() < 4)
            .take(ENRICHED)
            .collect_vec();
        for literal in sparse {
            self.admit_assuming(workshop, &[self.form(literal)], 4);
        }
    }

    /// Adds inputs that satisfy `hypotheses`, up to `count` of them passing.
    fn admit_assuming(&mut self, workshop: &mut Workshop, hypotheses: &[Object], count: usize) {
        let Some(conjecture) =
            workshop.translate(&with_hypotheses(&workshop.claim.form, hypotheses))
        else {
            return;
        };
        let variables = workshop.original.conjecture.variables.clone();
        let goal = workshop
            .goal_within(Conjecture { variables, ..conjecture }, workshop.original.bounds.clone());
        // The later ones are the less trivial.
        let examples = workshop.examples(&goal, count + 8, 2_000 * count as u64).into_iter().rev();
        self.admit(examples.collect(), count);
    }

    fn row(&mut self, values: Vec<Object>) -> Row {
        let arguments = values.iter().map(|value| self.machine.heap.import(value)).collect_vec();
        let operands = self.operands.iter().map(|entry| {
            self.machine.start(*entry, &arguments, FUEL);
            self.machine.resume().ok()
        });
        let operands = operands.collect();
        let is_natural =
            values.iter().zip(&self.candidates.roles).all(|(value, role)| match *role {
                Role::NUMBER => value.as_integer().is_some_and(|n| n >= 0.into()),
                Role::LIST => value.is_true_list(),
                _ => true,
            });
        Row { operands, values, is_natural }
    }

    fn truth(machine: &mut Machine, entry: Entry, operands: &[usize], row: &Row) -> Option<bool> {
        let arguments: smallvec::SmallVec<[Value; 8]> =
            operands.iter().map(|at| row.operands[*at]).collect::<Option<_>>()?;
        let mark = machine.heap.mark();
        machine.start(entry, &arguments, FUEL);
        let truth = machine.resume().ok().map(|value| value != Value::NIL);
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
                    Pool::truth(&mut self.machine, entry, &candidate.operands, &row)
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

    pub fn all_passing(&self) -> Inputs {
        all(self.passing.len())
    }

    /// How many there are.
    pub fn candidates(&self) -> usize {
        self.excluded.len()
    }

    /// How much of the pool these inputs are. Those that the author had in mind count most.
    pub fn share(&self, kept: Inputs) -> f64 {
        let natural = self.passing.iter().enumerate().filter(|(_, row)| row.is_natural);
        let natural = natural.fold(0, |set: Inputs, (place, _)| set | 1 << place);
        let part = |whole: Inputs| {
            f64::from((kept & whole).count_ones()) / f64::from(whole.count_ones().max(1))
        };
        let overall = part(all(self.passing.len()));
        if natural.count_ones() < 4 {
            overall
        } else {
            NATURAL_WEIGHT * part(natural) + (1.0 - NATURAL_WEIGHT) * overall
        }
    }

    pub fn cost(&self, Literal(at, is_negated): Literal) -> f64 {
        self.candidates.all[at].costs[usize::from(is_negated)]
    }

    pub fn form(&self, Literal(at, is_negated): Literal) -> Object {
        let form = &self.candidates.all[at].form;
        if is_negated { negation(form) } else { form.clone() }
    }

    pub fn excluded_by(&self, Literal(at, is_negated): Literal) -> Inputs {
        self.excluded[at][usize::from(is_negated)]
    }

    pub fn excludes_all(&self, literals: &[Literal]) -> bool {
        literals.iter().fold(0, |so_far, it| so_far | self.excluded_by(*it))
            == all(self.failing.len())
    }

    pub fn kept_by(&mut self, Literal(at, is_negated): Literal) -> Inputs {
        let candidate = &self.candidates.all[at];
        let kept = self.kept.entry(at).or_insert_with(|| {
            let mut kept = [0; 2];
            for (place, row) in self.passing.iter().enumerate() {
                let truth = Pool::truth(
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

    /// Whether keeping only these inputs pins a variable that was free to one value.
    pub fn pins_a_variable(&self, kept: Inputs) -> bool {
        let variables = self.failing.first().map_or(0, |row| row.values.len());
        (0..variables).any(|variable| {
            let rows = self.passing.iter().enumerate().filter(|(place, _)| kept >> place & 1 == 1);
            let every = self.passing.iter().chain(&self.failing).map(|row| &row.values[variable]);
            rows.map(|(_, row)| &row.values[variable]).all_equal()
                && every.unique().nth(1).is_some()
        })
    }
}

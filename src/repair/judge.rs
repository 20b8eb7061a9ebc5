//! Ranks candidate repairs on a pool of inputs.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Workshop;
use super::candidates::{Candidates, is_predicate};
use super::edits::edits;
use super::forms::{negation, replace, with_hypotheses};
use super::roles::Role;
use crate::concrete::{Example, Outcome, Tester};
use crate::eval::{Entry, Machine, Value};
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, Term, TermKind};

/// A set of inputs of the pool, which has at most this many bits of each outcome.
type Inputs = u128;
const CAPACITY: usize = Inputs::BITS as usize;

/// Room is kept for the counterexamples that later searches find.
const FIRST_FAILURES: usize = 88;

const FUEL: u64 = 3_000;

/// How much less of the pool a hypothesis may keep for each unit of cost that it saves, as a logarithm.
const COST_WEIGHT: f64 = 1.0;
const NATURAL_WEIGHT: f64 = 0.8;
const PAIR_COST: f64 = 1.0;
const EDIT_COST: f64 = 1.6;

/// Pairs are made of this many of the cheapest hypotheses that exclude something.
const PAIRED: usize = 150;

/// Sparse predicates that are given inputs of their own.
const ENRICHED: usize = 8;

#[derive(Clone)]
pub struct Proposal {
    pub added: Vec<Object>,
    pub edit: Option<(Object, Object)>,
    pub theorem: Object,
    /// Higher for a weaker and a simpler one.
    pub score: f64,
    kept: Inputs,
}

/// A candidate, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Literal(usize, bool);

struct Row {
    values: Vec<Object>,
    /// Whether each number is a natural and each list a true list.
    is_natural: bool,
    /// On the machine's heap; `None` where an operand has no value.
    operands: Vec<Option<Value>>,
}

pub struct Judge {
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
    edits: Vec<(Proposal, Tester)>,
    tried: FxHashSet<Vec<Literal>>,
    accepted: Vec<Proposal>,
    /// The conclusion's variables, if it is itself a test on them that a hypothesis could restate.
    restatable: Option<Vec<Symbol>>,
}

fn all(count: usize) -> Inputs {
    Inputs::MAX.checked_shr((CAPACITY - count) as u32).unwrap_or(0)
}

impl Judge {
    pub fn new(workshop: &mut Workshop, examples: Vec<Example>) -> Judge {
        let conjecture = &workshop.original.conjecture;
        let candidates = Candidates::gather(workshop, &examples);
        let mut machine = Machine::new(conjecture.world.clone(), workshop.meter.clone());
        let mut judge = Judge {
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
            restatable: is_flat(&conjecture.conclusion)
                .then(|| conjecture.conclusion.free_variables()),
            edits: edited(workshop, &examples),
            candidates,
            machine,
            passing: Vec::new(),
            failing: Vec::new(),
            kept: FxHashMap::default(),
            tried: FxHashSet::default(),
            accepted: Vec::new(),
        };
        judge.admit(examples, 48);
        let types =
            conjecture.variables.iter().zip(&judge.candidates.roles).filter_map(|(name, role)| {
                match *role {
                    Role::NUMBER => Some(Object::form(sym!("NATP"), [(*name).into()])),
                    Role::LIST => Some(Object::form(sym!("TRUE-LISTP"), [(*name).into()])),
                    _ => None,
                }
            });
        judge.admit_assuming(workshop, &types.collect_vec(), 48);
        judge.enrich(workshop);
        judge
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

    /// Takes in an input that refutes the conjecture, or an edit of it.
    pub fn learn(&mut self, values: Vec<Object>) {
        self.edits.retain_mut(|(_, tester)| tester.test(&values) == Ok(Outcome::Holds));
        if self.failing.len() < CAPACITY {
            let row = self.row(values);
            for (candidate, excluded) in self.candidates.all.iter().zip(&mut self.excluded) {
                let entry = self.predicates[candidate.predicate];
                if let Some(truth) =
                    Judge::truth(&mut self.machine, entry, &candidate.operands, &row)
                {
                    excluded[usize::from(truth)] |= 1 << self.failing.len();
                }
            }
            self.failing.push(row);
        }
    }

    /// Where it belongs among those accepted: before a stronger one that is hardly simpler.
    pub fn accept(&mut self, proposal: Proposal) -> usize {
        let cost = |it: &Proposal| self.share(it.kept).ln() - it.score;
        let is_outdone = |old: &Proposal| {
            old.edit.is_none()
                && proposal.edit.is_none()
                && old.kept & !proposal.kept == 0
                && cost(&proposal) < cost(old) + 0.6
        };
        let rank = self.accepted.iter().position(is_outdone).unwrap_or(self.accepted.len());
        self.accepted.insert(rank, proposal);
        rank
    }

    /// How much of the pool these inputs are. Those that the author had in mind count most.
    fn share(&self, kept: Inputs) -> f64 {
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

    fn cost(&self, Literal(at, is_negated): Literal) -> f64 {
        self.candidates.all[at].costs[usize::from(is_negated)]
    }

    fn form(&self, Literal(at, is_negated): Literal) -> Object {
        let form = &self.candidates.all[at].form;
        if is_negated { negation(form) } else { form.clone() }
    }

    fn excluded_by(&self, Literal(at, is_negated): Literal) -> Inputs {
        self.excluded[at][usize::from(is_negated)]
    }

    fn excludes_all(&self, literals: &[Literal]) -> bool {
        literals.iter().fold(0, |so_far, it| so_far | self.excluded_by(*it))
            == all(self.failing.len())
    }

    fn kept_by(&mut self, Literal(at, is_negated): Literal) -> Inputs {
        let candidate = &self.candidates.all[at];
        let kept = self.kept.entry(at).or_insert_with(|| {
            let mut kept = [0; 2];
            for (place, row) in self.passing.iter().enumerate() {
                let truth = Judge::truth(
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
    fn pins_a_variable(&self, kept: Inputs) -> bool {
        let variables = self.failing.first().map_or(0, |row| row.values.len());
        (0..variables).any(|variable| {
            let rows = self.passing.iter().enumerate().filter(|(place, _)| kept >> place & 1 == 1);
            let every = self.passing.iter().chain(&self.failing).map(|row| &row.values[variable]);
            rows.map(|(_, row)| &row.values[variable]).all_equal()
                && every.unique().nth(1).is_some()
        })
    }

    /// The best repair that has not been proposed yet.
    pub fn next(&mut self, workshop: &Workshop) -> Option<Proposal> {
        workshop.meter.spend(1_000).ok()?;
        let literals =
            (0..self.excluded.len()).flat_map(|at| [Literal(at, false), Literal(at, true)]);
        let useful = literals.filter(|it| self.excluded_by(*it) != 0);
        let useful = useful.sorted_by(|a, b| self.cost(*a).total_cmp(&self.cost(*b)));
        let (alone, partial): (Vec<_>, Vec<_>) = useful.partition(|it| self.excludes_all(&[*it]));
        let pairs =
            partial.into_iter().take(PAIRED).combinations(2).filter(|pair| self.excludes_all(pair));
        let sets = alone
            .into_iter()
            .map(|it| vec![it])
            .chain(pairs)
            .filter(|set| !self.tried.contains(set));
        let mut best: Option<(f64, Inputs, Vec<Literal>)> = None;
        for set in sets.collect_vec() {
            let cost = set.iter().map(|it| self.cost(*it) + PAIR_COST).sum::<f64>() - PAIR_COST;
            let to_beat = best.as_ref().map_or(f64::MIN, |(score, ..)| *score);
            if -COST_WEIGHT * cost <= to_beat {
                continue;
            }
            let kept = set.iter().fold(Inputs::MAX, |so_far, it| so_far & self.kept_by(*it));
            let score = self.share(kept).ln() - COST_WEIGHT * cost;
            let mentions = |name: &Symbol| {
                set.iter()
                    .any(|it| self.form(*it).leaves().any(|leaf| leaf.as_symbol() == Some(*name)))
            };
            let restates = kept == all(self.passing.len())
                && self.restatable.as_ref().is_some_and(|names| names.iter().all(mentions));
            let is_subsumed = self.accepted.iter().any(|weaker| kept & !weaker.kept == 0);
            if kept != 0
                && score > to_beat
                && !restates
                && !is_subsumed
                && !self.pins_a_variable(kept)
            {
                best = Some((score, kept, set));
            }
        }
        workshop.meter.spend(0).ok()?;
        match best {
            Some((score, kept, set))
                if self.edits.first().is_none_or(|(edit, _)| edit.score < score) =>
            {
                let added = set.iter().map(|it| self.form(*it)).collect_vec();
                self.tried.insert(set);
                Some(Proposal {
                    theorem: with_hypotheses(&workshop.claim.form, &added),
                    added,
                    edit: None,
                    score,
                    kept,
                })
            }
            _ => (!self.edits.is_empty()).then(|| self.edits.remove(0).0),
        }
    }
}

/// Whether a term applies one test, or its negation, to variables, their lengths and constants.
fn is_flat(term: &Term) -> bool {
    let is_operand = |form: &Object| {
        !form.is_cons() || form.car().as_symbol() == Some(sym!("LEN")) && !form.nth(1).is_cons()
    };
    match (term.kind(), term.source()) {
        (TermKind::If([test, ..]), Some(form)) if form.car().as_symbol() == Some(sym!("NOT")) => {
            is_flat(test)
        }
        (_, Some(form)) => form.cdr().iter().all(is_operand),
        _ => false,
    }
}

/// The edits of the conclusion that hold on every example, each with its tester.
fn edited(workshop: &mut Workshop, examples: &[Example]) -> Vec<(Proposal, Tester)> {
    let original = &workshop.original.conjecture;
    let survivor = |(old, new): (Object, Object)| {
        let theorem = replace(&workshop.claim.form, &old, &new);
        // An edit that makes two sides the same, or blinds the test, leaves nothing to prove.
        let is_hollow = |term: &Term| match term.source() {
            Some(form) if form.car().as_symbol() == Some(sym!("IFF")) && *form == new => {
                !term.children().any(|side| is_predicate(side, &original.world, &mut Vec::new()))
            }
            Some(form) => {
                form.iter().count() == 3
                    && form.nth(1) == form.nth(2)
                    && is_predicate(term, &original.world, &mut Vec::new())
            }
            None => false,
        };
        let conjecture =
            workshop.translate(&theorem).filter(|it| !it.conclusion.subterms().any(is_hollow))?;
        let mut tester = Tester::new(
            &Conjecture { variables: original.variables.clone(), ..conjecture },
            &workshop.meter,
        );
        let holds =
            examples.iter().all(|example| tester.test(&example.values) == Ok(Outcome::Holds));
        let proposal = Proposal {
            added: Vec::new(),
            edit: Some((old, new)),
            theorem,
            score: -COST_WEIGHT * EDIT_COST,
            kept: 0,
        };
        holds.then_some((proposal, tester))
    };
    edits(&original.conclusion).into_iter().filter_map(survivor).collect()
}

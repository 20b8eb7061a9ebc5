//! Ranks candidate repairs on a pool of inputs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::candidates::{Candidates, is_predicate};
use super::edits::{StatementEdit, edits};
use super::forms::{replace, with_hypotheses};
use super::pool::{InputPool, InputSet, SignedCandidate};
use super::{VariationSearch, is_inequality};
use crate::concrete::{Example, TestResult, Tester};
use crate::eval::Machine;
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, Term, TermKind};

/// How much less of the pool a hypothesis may keep for each unit of cost that it saves, as a logarithm.
const COST_WEIGHT: f64 = 1.0;
const PAIR_COST: f64 = 1.0;

/// Pairs are made of this many of the cheapest hypotheses that exclude something.
const PAIRED: usize = 150;

#[derive(Clone)]
pub struct Proposal {
    pub added: Vec<Object>,
    pub edit: Option<(Object, Object)>,
    pub theorem: Object,
    /// Higher for a weaker and a simpler one.
    pub score: f64,
    pub is_typing: bool,
    kept: InputSet,
}

impl Proposal {
    /// One that comes from elsewhere, and was not weighed against others.
    pub fn typing(added: Vec<Object>, theorem: Object) -> Proposal {
        Proposal { added, edit: None, theorem, score: 0.0, is_typing: true, kept: 0 }
    }
}

pub struct Judge {
    pub pool: InputPool,
    edits: Vec<(Proposal, Tester)>,
    tried: FxHashSet<Vec<SignedCandidate>>,
    accepted: Vec<Proposal>,
    /// The conclusion's variables, if it is itself a test on them that a hypothesis could restate.
    restatable: Option<Vec<Symbol>>,
}

impl Judge {
    pub fn new(variations: &mut VariationSearch, examples: Vec<Example>) -> Judge {
        let conclusion = &variations.original.conjecture.conclusion;
        let candidates = Candidates::gather(variations, &examples);
        let mut judge = Judge {
            restatable: is_flat(conclusion).then(|| conclusion.free_variables()),
            edits: edited(variations, &examples),
            pool: InputPool::new(variations, candidates, examples),
            tried: FxHashSet::default(),
            accepted: Vec::new(),
        };
        judge.edits.retain_mut(|(_, tester)| judge.pool.failures().all(|it| is_mended(tester, it)));
        judge
    }

    /// Takes in an input that refutes the conjecture, or an edit of it.
    pub fn learn(&mut self, values: Vec<Object>) {
        self.edits.retain_mut(|(_, tester)| is_mended(tester, &values));
        self.pool.learn(values);
    }

    /// Where it belongs among those accepted: before a stronger one that is hardly simpler.
    pub fn accept(&mut self, proposal: Proposal) -> usize {
        let cost = |it: &Proposal| self.pool.share(it.kept).ln() - it.score;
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

    /// The best repair that has not been proposed yet.
    pub fn next(&mut self, variations: &VariationSearch) -> Option<Proposal> {
        variations.meter.spend(1_000).ok()?;
        let literals = (0..self.pool.candidates())
            .flat_map(|at| [SignedCandidate(at, false), SignedCandidate(at, true)]);
        let useful = literals.filter(|it| self.pool.excluded_by(*it) != 0);
        let useful = useful.sorted_by(|a, b| self.pool.cost(*a).total_cmp(&self.pool.cost(*b)));
        let (alone, partial): (Vec<_>, Vec<_>) =
            useful.partition(|it| self.pool.excludes_all(&[*it]));
        let pairs = partial
            .into_iter()
            .take(PAIRED)
            .combinations(2)
            .filter(|pair| self.pool.excludes_all(pair));
        let sets = alone
            .into_iter()
            .map(|it| vec![it])
            .chain(pairs)
            .filter(|set| !self.tried.contains(set));
        let mut best: Option<(f64, InputSet, Vec<SignedCandidate>)> = None;
        for set in sets.collect_vec() {
            let costs = set.iter().map(|it| self.pool.cost(*it));
            let cost = match set[..] {
                [a, b] if self.pool.test_one_result(a, b) => costs.fold(0.0, f64::max) + 0.3,
                _ => costs.map(|it| it + PAIR_COST).sum::<f64>() - PAIR_COST,
            };
            let to_beat = best.as_ref().map_or(f64::MIN, |(score, ..)| *score);
            if -COST_WEIGHT * cost <= to_beat {
                continue;
            }
            let kept = set.iter().fold(InputSet::MAX, |so_far, it| so_far & self.pool.kept_by(*it));
            let score = self.pool.share(kept).ln() - COST_WEIGHT * cost;
            let mentions = |name: &Symbol| {
                set.iter().any(|it| {
                    self.pool.form(*it).leaves().any(|leaf| leaf.as_symbol() == Some(*name))
                })
            };
            let restates = kept == self.pool.all_passing()
                && self.restatable.as_ref().is_some_and(|names| names.iter().all(mentions));
            let is_subsumed = self.accepted.iter().any(|weaker| kept & !weaker.kept == 0);
            if kept != 0
                && score > to_beat
                && !restates
                && !is_subsumed
                && !self.pool.pins_a_variable(kept)
                && !self.pool.leaves_trifles(kept)
            {
                best = Some((score, kept, set));
            }
        }
        (!variations.has_stopped()).then_some(())?;
        match best {
            Some((score, kept, set))
                if self.edits.first().is_none_or(|(edit, _)| edit.score < score) =>
            {
                // A type comes before the test that needs it.
                let ordered =
                    set.iter().sorted_by_key(|it| it.1 || self.pool.form(**it).iter().count() > 2);
                let added = ordered.map(|it| self.pool.form(*it)).collect_vec();
                let is_typing = set.iter().all(|it| self.pool.is_typing(*it));
                self.tried.insert(set);
                Some(Proposal {
                    theorem: with_hypotheses(&variations.claim.form, &added),
                    added,
                    edit: None,
                    score,
                    is_typing,
                    kept,
                })
            }
            _ => (!self.edits.is_empty()).then(|| self.edits.remove(0).0),
        }
    }
}

fn is_mended(tester: &mut Tester, values: &[Object]) -> bool {
    matches!(tester.test(values), Ok(TestResult::Holds | TestResult::FailsHypotheses))
}

/// Whether `form` is a test, and what it gives on the examples.
fn values_of(
    variations: &mut VariationSearch,
    form: &Object,
    examples: &[Example],
) -> Option<(bool, Vec<Object>)> {
    let variables = &variations.original.conjecture.variables;
    let Conjecture { world, formula, .. } = variations
        .translate(form)
        .filter(|it| it.variables.iter().all(|it| variables.contains(it)))?;
    let is_test = is_predicate(&formula, &world);
    let mut machine = Machine::new(world, variations.meter.clone());
    let entry = machine.compile(&formula, variables);
    let values = examples.iter().filter_map(|it| machine.run(entry, &it.values, 10_000).ok());
    Some((is_test, values.collect()))
}

/// Whether `new` has one value on all the examples, where `old` has several.
fn is_flattened(
    variations: &mut VariationSearch,
    old: &Object,
    new: &Object,
    examples: &[Example],
) -> bool {
    let mut varies = |form: &Object| {
        let (is_test, values) = values_of(variations, form, examples)?;
        (!is_test).then(|| !values.iter().all_equal())
    };
    varies(new) == Some(false) && varies(old) == Some(true)
}

/// Whether `new` is a call of many arguments in which one has become another kind of thing.
fn scrambles(
    variations: &mut VariationSearch,
    old: &Object,
    new: &Object,
    examples: &[Example],
) -> bool {
    let mut kinds = |form: &Object| {
        let values = values_of(variations, form, examples).map(|it| it.1).unwrap_or_default();
        values.iter().map(|it| (it.is_number(), it.is_true_list())).unique().collect_vec()
    };
    let mut changed = old.cdr().iter().zip(new.cdr().iter()).filter(|(a, b)| a != b);
    old.cdr().iter().count() > 3
        && changed.any(|(before, after)| {
            let before = kinds(before);
            !kinds(after).iter().any(|it| before.contains(it))
        })
}

/// Whether `new` puts things in order that are mostly no numbers.
fn compares_other_things(
    variations: &mut VariationSearch,
    new: &Object,
    examples: &[Example],
) -> bool {
    is_inequality(new)
        && new.cdr().iter().any(|side| {
            let values = values_of(variations, side, examples).map(|it| it.1).unwrap_or_default();
            2 * values.iter().filter(|it| it.is_number()).count() < values.len()
        })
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

/// The edits of the statement that hold on every example, each with its tester.
fn edited(variations: &mut VariationSearch, examples: &[Example]) -> Vec<(Proposal, Tester)> {
    let original = &variations.original.conjecture;
    let survivor = |StatementEdit { old, new, cost, is_of_hypothesis }| {
        let theorem = replace(&variations.claim.form, &old, &new);
        // An edit that makes two sides the same, or blinds the test, leaves nothing to prove.
        let is_hollow = |term: &Term| match term.source() {
            Some(form) if form.car().as_symbol() == Some(sym!("IFF")) && *form == new => {
                !term.children().any(|side| is_predicate(side, &original.world))
            }
            Some(form) => {
                form.iter().count() == 3
                    && form.nth(1) == form.nth(2)
                    && is_predicate(term, &original.world)
            }
            None => false,
        };
        let conjecture =
            variations.translate(&theorem).filter(|it| !it.conclusion.subterms().any(is_hollow))?;
        conjecture.variables.iter().all(|it| original.variables.contains(it)).then_some(())?;
        let mut tester = Tester::new(
            &Conjecture { variables: original.variables.clone(), ..conjecture },
            &variations.meter,
        );
        let (mut kept, passing) = (0, examples.iter().filter(|it| !it.refutes).count());
        for example in examples {
            match tester.test(&example.values).ok()? {
                TestResult::Holds => kept += usize::from(!example.refutes),
                TestResult::FailsHypotheses if is_of_hypothesis => {}
                _ => return None,
            }
        }
        let share = (kept + 1) as f64 / (passing + 1) as f64;
        (share > 0.5
            && (kept > 0 || !is_of_hypothesis)
            && !is_flattened(variations, &old, &new, examples)
            && !scrambles(variations, &old, &new, examples)
            && !compares_other_things(variations, &new, examples))
        .then_some(())?;
        let (edit, score) = (Some((old, new)), share.ln() - COST_WEIGHT * cost);
        Some((
            Proposal { added: Vec::new(), edit, theorem, score, is_typing: false, kept: 0 },
            tester,
        ))
    };
    edits(original).into_iter().filter_map(survivor).collect()
}

//! Ranks candidate repairs on a pool of inputs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::VariationSearch;
use super::candidates::{Candidates, is_predicate};
use super::edits::edits;
use super::forms::{replace, with_hypotheses};
use super::pool::{InputPool, InputSet, SignedCandidate};
use crate::concrete::{Example, TestResult, Tester};
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, Term, TermKind};

/// How much less of the pool a hypothesis may keep for each unit of cost that it saves, as a logarithm.
const COST_WEIGHT: f64 = 1.0;
const PAIR_COST: f64 = 1.0;
const EDIT_COST: f64 = 1.6;

/// Pairs are made of this many of the cheapest hypotheses that exclude something.
const PAIRED: usize = 150;

#[derive(Clone)]
pub struct Proposal {
    pub added: Vec<Object>,
    pub edit: Option<(Object, Object)>,
    pub theorem: Object,
    /// Higher for a weaker and a simpler one.
    pub score: f64,
    kept: InputSet,
}

pub struct Judge {
    pool: InputPool,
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
        let holds = |tester: &mut Tester, values| tester.test(values) == Ok(TestResult::Holds);
        judge.edits.retain_mut(|(_, tester)| judge.pool.failures().all(|it| holds(tester, it)));
        judge
    }

    /// Takes in an input that refutes the conjecture, or an edit of it.
    pub fn learn(&mut self, values: Vec<Object>) {
        self.edits.retain_mut(|(_, tester)| tester.test(&values) == Ok(TestResult::Holds));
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
            let cost =
                set.iter().map(|it| self.pool.cost(*it) + PAIR_COST).sum::<f64>() - PAIR_COST;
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
            {
                best = Some((score, kept, set));
            }
        }
        (!variations.has_stopped()).then_some(())?;
        match best {
            Some((score, kept, set))
                if self.edits.first().is_none_or(|(edit, _)| edit.score < score) =>
            {
                let added = set.iter().map(|it| self.pool.form(*it)).collect_vec();
                self.tried.insert(set);
                Some(Proposal {
                    theorem: with_hypotheses(&variations.claim.form, &added),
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
fn edited(variations: &mut VariationSearch, examples: &[Example]) -> Vec<(Proposal, Tester)> {
    let original = &variations.original.conjecture;
    let survivor = |(old, new): (Object, Object)| {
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
        let mut tester = Tester::new(
            &Conjecture { variables: original.variables.clone(), ..conjecture },
            &variations.meter,
        );
        let holds =
            examples.iter().all(|example| tester.test(&example.values) == Ok(TestResult::Holds));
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

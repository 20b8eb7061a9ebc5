//! From hypotheses to a grammar, whose states are conditions on one object.
//!
//! Partial evaluation of a condition on each kind of atom gives the state's atoms. On `(cons a d)`
//! it gives alternatives, each a condition on `a` and one on `d`, and these are states in turn.
//! Other variables count as unknown values, or as unknown integers of a range once that is known.
//! [`super::minimise`] tidies the result.
//!
//! The work is capped by [`MAX_STATES`] and [`MAX_UNITS`]; past them, what remains allows any
//! object. If either runs out, a second attempt uses the variables' types alone.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::condition::{Condition, Conditions};
use super::expression::{HoleExpr, HoleNode};
use super::minimise::GrammarState;
use super::unfold::Unfolder;
use super::{Alphabet, Atoms};
use crate::budget::Meter;
use crate::logic::{Conjecture, Term, TermKind};

/// For each of at most two attempts.
const MAX_UNITS: u64 = 100_000;
const MAX_STATES: usize = 600;

/// How many symbols are put to a test of their names.
const MAX_SYMBOLS: usize = 64;

/// How many times bounds are passed from one variable to another.
const ROUNDS: usize = 4;

/// How many functions may be given up for making states without end.
const MAX_IGNORED: usize = 2;

/// The states, of which the first allows everything, and the state of each variable.
pub fn derive(conjecture: &Conjecture, meter: &Meter) -> (Vec<GrammarState>, Vec<usize>) {
    let attempt = |conjecture: &Conjecture| {
        let meter = meter.portion(MAX_UNITS);
        let grammar = derive_on(conjecture, &meter);
        let is_finished = meter.spend(0).is_ok() && grammar.0.len() <= MAX_STATES;
        (grammar, is_finished)
    };
    let (whole, is_finished) = attempt(conjecture);
    // One hard hypothesis must not cost the variables their types.
    let typed = (!is_finished).then(|| with_types_alone(conjecture)).flatten();
    typed.map(|it| attempt(&it)).filter(|(_, is_finished)| *is_finished).map_or(whole, |it| it.0)
}

/// Keeps the hypotheses that call no function, and the first recogniser of each variable. `None`
/// if there are no others.
fn with_types_alone(conjecture: &Conjecture) -> Option<Conjecture> {
    let mut typed = FxHashSet::default();
    let is_type = |hypothesis: &&Term| match hypothesis.kind() {
        TermKind::Call(_, arguments) if let [argument] = &arguments[..] => {
            matches!(argument.kind(), TermKind::Var(name) if typed.insert(*name))
        }
        _ => hypothesis.callees().next().is_none(),
    };
    let hypotheses = conjecture.hypotheses.iter().filter(is_type).cloned().collect_vec();
    (hypotheses.len() < conjecture.hypotheses.len())
        .then(|| Conjecture { hypotheses, ..conjecture.clone() })
}

fn derive_on(conjecture: &Conjecture, meter: &Meter) -> (Vec<GrammarState>, Vec<usize>) {
    let mut ignored = Vec::new();
    loop {
        let mut conditions =
            Conditions::new(Unfolder::new(conjecture, ignored.clone(), meter.clone()));
        let (states, roots) = explore(conjecture, &mut conditions);
        let may_retry =
            states.len() > MAX_STATES && ignored.len() < MAX_IGNORED && meter.spend(0).is_ok();
        match may_retry.then(|| conditions.most_tested()).flatten() {
            Some((function, tests)) if tests > MAX_STATES / 4 => ignored.push(function),
            _ => return (states, roots),
        }
    }
}

fn explore(
    conjecture: &Conjecture,
    conditions: &mut Conditions,
) -> (Vec<GrammarState>, Vec<usize>) {
    let meter = conditions.unfolder.meter.clone();
    let mut found = IndexSet::<_, FxBuildHasher>::from_iter([Condition::TRUE]);
    let roots = of_variables(conjecture, conditions);
    let roots = roots.into_iter().map(|root| found.insert_full(root).0).collect();
    let symbols = Alphabet::of(conjecture).symbols();
    let symbols = &symbols[..symbols.len().min(MAX_SYMBOLS)];
    let mut states = vec![GrammarState::any()];
    while let Some(&condition) = found.get_index(states.len()) {
        if states.len() > MAX_STATES || meter.spend(10).is_err() {
            states.push(GrammarState::any());
            continue;
        }
        let mut number = |condition| found.insert_full(condition).0;
        let conses = conditions.conses(condition).into_iter();
        let conses = conses.map(|(car, cdr)| (number(car), number(cdr))).collect();
        states.push(GrammarState { atoms: conditions.atoms(condition, symbols), conses });
    }
    (states, roots)
}

/// Each variable is the hole in turn, and the others are unknowns, as narrow as is known by then.
fn of_variables(conjecture: &Conjecture, conditions: &mut Conditions) -> Vec<Condition> {
    let free = conjecture.hypotheses.iter().map(conjecture.places_in()).collect_vec();
    let count = conjecture.variables.len();
    let mut relevant = vec![Vec::new(); count];
    for (hypothesis, places) in conjecture.hypotheses.iter().zip(&free) {
        places.iter().for_each(|place| relevant[*place].push((hypothesis, places)));
    }
    let (mut roots, mut is_stale) = (vec![Condition::TRUE; count], vec![true; count]);
    for i in (0..ROUNDS).flat_map(|_| 0..count) {
        if !is_stale[i] || conditions.unfolder.meter.spend(1).is_err() {
            continue;
        }
        let before =
            std::mem::replace(&mut conditions.unfolder.bindings.pairs[i].1, HoleExpr::HOLE);
        let tests = relevant[i].iter().map(|(hypothesis, _)| {
            let expr = conditions.unfolder.term(hypothesis);
            conditions.test(expr, true)
        });
        let tests = tests.collect_vec();
        roots[i] = conditions.all(tests);
        let after = unknown_for(roots[i], conditions);
        conditions.unfolder.bindings.pairs[i].1 = after;
        if after != before {
            relevant[i].iter().flat_map(|(_, places)| *places).for_each(|j| is_stale[*j] = true);
        }
        is_stale[i] = false;
    }
    roots
}

fn unknown_for(condition: Condition, conditions: &mut Conditions) -> HoleExpr {
    if !conditions.conses(condition).is_empty() {
        return HoleExpr::ANY;
    }
    let mut atoms: Atoms = conditions.atoms(condition, &[]);
    let exprs = &mut conditions.unfolder.exprs;
    match (atoms.integers.take(), &std::mem::take(&mut atoms.constants)[..]) {
        _ if !atoms.is_empty() => HoleExpr::ANY,
        (None, [only]) => exprs.quote(only.clone()),
        (Some(range), []) => match range.lo.clone().filter(|_| range.lo == range.hi) {
            Some(only) => exprs.quote(only),
            None => exprs.add(HoleNode::Integer(range)),
        },
        _ => HoleExpr::ANY,
    }
}

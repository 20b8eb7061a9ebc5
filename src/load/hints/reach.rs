//! A conjecture that a step keeps an invariant, stated of the states that steps reach. Random states
//! seldom meet an invariant, but the program knows how to build ones that do.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::{Object, Symbol};
use crate::load::definition::{Definition, Kind};
use crate::load::{Claim, Loader};
use crate::logic::{
    Conjecture, FunctionId, Hints, Primitive, Recast, RecastKind, Steps, Term, TermKind,
};

const MAX_CANDIDATES: usize = 24;
const MAX_STARTS: usize = 4;
const FUEL: u64 = 50_000;

/// The state, the step function and its arguments, if a hypothesis `(p state)` is concluded of a step.
fn step(conjecture: &Conjecture) -> Option<(Symbol, FunctionId, Vec<Symbol>)> {
    let variable = |term: &Term| match term.kind() {
        TermKind::Var(name) if conjecture.variables.contains(name) => Some(*name),
        _ => None,
    };
    let calls = |term: &Term| match term.kind() {
        TermKind::Call(id, arguments) if !conjecture.world.function(*id).built_in => {
            Some((*id, arguments.clone()))
        }
        _ => None,
    };
    let assumed = conjecture.hypotheses.iter().filter_map(calls).collect_vec();
    conjecture.conclusion.subterms().filter_map(calls).find_map(|(test, tested)| {
        tested.iter().enumerate().find_map(|(at, argument)| {
            let (function, arguments) = calls(argument)?;
            let names = arguments.iter().map(variable).collect::<Option<Vec<_>>>()?;
            let states =
                assumed.iter().filter(|it| it.0 == test).filter_map(|it| variable(&it.1[at]));
            let state = { states }.find(|it| names.contains(it))?;
            names.iter().all_unique().then_some((state, function, names))
        })
    })
}

fn is_only_about(term: &Term, names: &[Symbol]) -> bool {
    term.free_variables().iter().all(|it| names.contains(it))
}

impl Loader {
    pub(super) fn reached(&mut self, conjecture: &Conjecture, claim: &Claim) -> Option<Recast> {
        let (state, function, arguments) = step(conjecture)?;
        let world = &conjecture.world;
        let (trace, inputs) =
            (Symbol::with_home("pythia", "TRACE"), arguments.iter().filter(|it| **it != state));
        let inputs = inputs.copied().collect_vec();
        let on_step = |step: Term, body: Term| {
            let parts = std::iter::successors(Some(step.clone()), |it| Some(it.to(Primitive::Cdr)));
            let parts = parts
                .map(|it| if inputs.len() == 1 { step.clone() } else { it.to(Primitive::Car) });
            body.under(&inputs.iter().copied().zip(parts).collect_vec())
        };
        let (run, steps) = (world.declare("RUN", &[state, trace]), Term::var(trace));
        let next = Term::call(function, arguments.iter().copied().map(Term::var).collect_vec());
        let again = Term::call(
            run,
            [on_step(steps.to(Primitive::Car), next.clone()), steps.to(Primitive::Cdr)],
        );
        world.define(run, Term::branch(steps.to(Primitive::Consp), again, Term::var(state)));

        let those = |names: &[Symbol]| {
            conjecture
                .hypotheses
                .iter()
                .filter(|it| is_only_about(it, names))
                .cloned()
                .collect_vec()
        };
        let is_trace = world.list_recogniser(|step| on_step(step, Term::and(those(&inputs))));
        let invariant = Term::and(those(&[state]));
        let starts = self.starts(conjecture, claim, state, invariant.clone());
        let start = starts.iter().zip(0..).fold(Term::var(state), |rest, ((_, value), at)| {
            let is_chosen = Term::var(state).equal(Term::quote(Object::Int(at)));
            Term::branch(is_chosen, Term::quote(value.clone()), rest)
        });
        let first =
            [Term::call(is_trace, [steps]), invariant.clone().under(&[(state, start.clone())])];
        let reached = Term::call(run, [start, Term::var(trace)]);
        let original = conjecture.clone();
        let steps = Arc::new(Steps { original, state, inputs, next, invariant, starts });
        let kind = RecastKind::Reached(steps.clone());
        let mut recast = conjecture.recast(first.into(), vec![(state, reached)], kind);
        recast.conjecture.variables = [&conjecture.variables[..], &[trace]].concat();
        recast.conjecture.hints = Some(Arc::new(Hints { steps: Some(steps), ..Hints::default() }));
        Some(recast)
    }

    /// The constants and the calls without arguments, near the claim, that meet the invariant: each as
    /// a form, and its value.
    fn starts(
        &mut self,
        conjecture: &Conjecture,
        claim: &Claim,
        state: Symbol,
        invariant: Term,
    ) -> Vec<(Object, Object)> {
        let form = |it: &Rc<Definition>| match &it.kind {
            Kind::Constant(_) => Some(Object::from(it.name)),
            Kind::Function(defun) if defun.formals.is_empty() && !defun.is_program.get() => {
                Some(Object::form(it.name, []))
            }
            _ => None,
        };
        let forms =
            self.near(claim, conjecture).iter().filter_map(form).take(MAX_CANDIDATES).collect_vec();
        let terms = forms.into_iter().filter_map(|it| Some((self.term_over(&it, &[], claim)?, it)));
        let mut machine = Machine::new(conjecture.world.clone(), Meter::unlimited());
        let test = machine.compile(&invariant, &[state]);
        let starts = terms.collect_vec().into_iter().filter_map(|(term, form)| {
            let value = machine.evaluate(&term, &[], &[], FUEL).ok().filter(Object::is_cons)?;
            let holds =
                machine.run(test, std::slice::from_ref(&value), FUEL).is_ok_and(|it| !it.is_nil());
            holds.then_some((form, value))
        });
        starts.take(MAX_STARTS).collect()
    }
}

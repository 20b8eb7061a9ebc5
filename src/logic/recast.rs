//! A conjecture stated anew, over variables from which the original's are computed.

use std::sync::Arc;

use itertools::Itertools;

use super::{Conjecture, Term, TermKind};
use crate::lisp::{Object, Symbol, sym};

/// What the file around a conjecture says about its inputs. No claim of coverage rests on a guess.
#[derive(Debug, Default)]
pub struct Hints {
    /// Types that the functions which it calls ask of its variables.
    pub guards: Vec<Term>,
    /// Terms without variables: the file's constants, and the inputs of its tests.
    pub seeds: Arc<[Term]>,
    /// Its state is one that the step function reaches.
    pub reached: Option<Arc<Recast>>,
    /// It is such a recast, by these steps.
    pub steps: Option<Arc<Steps>>,
    /// This is searched in its place.
    pub replacement: Option<Arc<Recast>>,
}

#[derive(Clone, Debug)]
pub struct Recast {
    /// Each of its counterexamples gives one of the original.
    pub conjecture: Conjecture,
    /// The original's variables that are not simply the same in it, as terms over its variables.
    pub values: Vec<(Symbol, Term)>,
    pub kind: RecastKind,
}

#[derive(Clone, Debug)]
pub enum RecastKind {
    /// It only has further hypotheses. If those were declared, as guards, inputs should keep to them.
    Typed { is_declared: bool },
    /// Each of the `arrays` is its commonest value, and an alist of the other cells. If that stands for
    /// every input, the original is covered as far as this is. `initial` says that the other cells
    /// are as their stobj was created.
    Sparse { arrays: Vec<Object>, is_exact: bool, initial: Vec<Term> },
    /// ACL2's state has only the globals that it must have.
    PlainState,
    /// Each of these variables is one of its function objects.
    Functions(Vec<(Symbol, Vec<Object>)>),
    /// The user gave these forms for `values`.
    Drawn(Vec<Object>),
    /// The one of `values` comes of steps.
    Reached(Arc<Steps>),
}

#[derive(Clone, Debug)]
pub struct Steps {
    /// The recast has its variables, and then one that lists the `inputs` of each step.
    pub original: Conjecture,
    pub state: Symbol,
    pub inputs: Vec<Symbol>,
    /// The call of the step function, on the state and the inputs.
    pub next: Term,
    /// The hypotheses about the state alone.
    pub invariant: Term,
    /// Forms and their values. The state's own variable is an index of these, or else the start.
    pub starts: Vec<(Object, Object)>,
}

impl Conjecture {
    /// With these hypotheses first, and then `values` for some of its variables, bound in turn.
    pub fn recast(
        &self,
        first: Vec<Term>,
        values: Vec<(Symbol, Term)>,
        kind: RecastKind,
    ) -> Recast {
        let under =
            |term: Term| values.iter().rfold(term, |term, it| term.under(std::slice::from_ref(it)));
        let is_bound = |term: &Term| {
            term.free_variables().iter().any(|name| values.iter().any(|it| it.0 == *name))
        };
        let (bound, free): (Vec<_>, Vec<_>) = self.hypotheses.iter().cloned().partition(is_bound);
        let bound = (!bound.is_empty()).then(|| under(Term::and(bound)));
        let hypotheses = first.into_iter().chain(free).chain(bound).collect_vec();
        let conjecture = self.stating(hypotheses, under(self.conclusion.clone()));
        Recast { conjecture, values, kind }
    }

    /// Another statement in the same world. The variables that they share keep their order.
    pub fn stating(&self, hypotheses: Vec<Term>, conclusion: Term) -> Conjecture {
        let formula = Term::implies(Term::and(hypotheses.iter().cloned()), conclusion.clone());
        let mut variables = formula.free_variables();
        variables.sort_by_key(|name| {
            self.variables.iter().position(|it| it == name).unwrap_or(usize::MAX)
        });
        let seeds =
            self.hints.as_ref().map(|it| Hints { seeds: it.seeds.clone(), ..Hints::default() });
        Conjecture {
            formula,
            variables,
            hypotheses,
            conclusion,
            hints: seeds.map(Arc::new),
            ..self.clone()
        }
    }
}

impl Recast {
    /// A term over its variables for the list of the values of `variables`, which are the original's.
    pub fn originals(&self, variables: &[Symbol]) -> Term {
        let is_known = |name: &Symbol| {
            self.conjecture.variables.contains(name) || self.values.iter().any(|it| it.0 == *name)
        };
        let list = variables.iter().rfold(Term::quote(false), |rest, name| {
            let value = if is_known(name) { Term::var(*name) } else { Term::quote(false) };
            Term::cons(value, rest)
        });
        self.values.iter().rfold(list, |term, it| Term::new(TermKind::Let(vec![it.clone()], term)))
    }

    /// For some of the original's variables, a form that builds the value as these `inputs` did.
    pub fn constructions(&self, inputs: &[Object]) -> Vec<(Symbol, Object)> {
        let Conjecture { variables, world, .. } = &self.conjecture;
        let input = |name: Symbol| {
            variables.iter().position(|it| *it == name).map_or(&Object::NIL, |at| &inputs[at])
        };
        let binding = |name: Symbol, form| Object::form(name, [form]);
        match &self.kind {
            RecastKind::Typed { .. }
            | RecastKind::Sparse { .. }
            | RecastKind::PlainState
            | RecastKind::Functions(_) => Vec::new(),
            RecastKind::Drawn(forms) => {
                let mut made: Vec<(Symbol, Object)> = Vec::new();
                for ((name, term), form) in self.values.iter().zip(forms) {
                    let value = |it: Symbol| match made.iter().find(|made| made.0 == it) {
                        Some((_, form)) => form.clone(),
                        None => world.records.form_of(input(it)),
                    };
                    let bindings = Object::list(
                        term.free_variables().into_iter().map(|it| binding(it, value(it))),
                    );
                    let bound = Object::form(sym!("LET"), [bindings.clone(), form.clone()]);
                    made.push((*name, if bindings.is_nil() { form.clone() } else { bound }));
                }
                made
            }
            RecastKind::Reached(steps) => {
                let (state, trace) = (steps.state, &inputs[inputs.len() - 1]);
                let start = match input(state) {
                    Object::Int(at) if let Some(it) = steps.starts.get(*at as usize) => {
                        it.0.clone()
                    }
                    value => world.records.form_of(value),
                };
                let step = |given: &Object| {
                    let argument = |term: &Term| match steps
                        .inputs
                        .iter()
                        .position(|it| Term::var(*it) == *term)
                    {
                        None => state.into(),
                        Some(_) if steps.inputs.len() == 1 => world.records.form_of(given),
                        Some(at) => world.records.form_of(given.nth(at)),
                    };
                    let call = steps.next.callees().next().map(|id| world.function(id).name);
                    Object::form(call.unwrap_or(state), steps.next.children().map(argument))
                };
                let forms = [start.clone()].into_iter().chain(trace.iter().map(step));
                let bindings = Object::list(forms.map(|it| binding(state, it)));
                let steps = Object::form(sym!("LET*"), [bindings, state.into()]);
                vec![(state, if trace.is_cons() { steps } else { start })]
            }
        }
    }
}

//! A slow evaluator that tells an observer what the user's own code does.

use std::sync::Arc;

use itertools::Itertools;

use crate::budget::{Meter, deep};
use crate::eval::{EntryPoint, Machine, apply_primitive, surcharge};
use crate::lisp::{Object, Symbol};
use crate::logic::{Bindings, FunctionId, Term, TermKind, World};

/// The steps of one run, which also bounds its depth.
const MAX_STEPS: u32 = 100_000;
const BUILT_IN_FUEL: u64 = 1_000_000;

/// A call of one of the user's functions.
#[derive(Clone, Debug)]
pub struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Object>,
    /// The call as it was written.
    pub site: Option<Object>,
}

pub trait TraceObserver {
    /// `term` is a conditional, and its test came out as `truth`, within this of the run's calls.
    fn branch(&mut self, _term: &Term, _truth: bool, _within: Option<usize>) {}

    /// `term` applies a primitive or a built-in function; `written` is the nearest form around it
    /// that the user wrote.
    fn apply(&mut self, _term: &Term, _arguments: &[Object], _written: Option<&Object>) {}
}

pub struct Tracer {
    world: Arc<World>,
    machine: Machine,
    built_ins: rustc_hash::FxHashMap<FunctionId, EntryPoint>,
    meter: Meter,
    /// Those of the latest run, each with the place of its caller.
    pub calls: Vec<(Call, Option<usize>)>,
    within: Option<usize>,
    steps: u32,
}

impl Tracer {
    pub fn new(world: &Arc<World>, meter: &Meter) -> Tracer {
        let machine = Machine::new(world.clone(), meter.clone());
        Tracer {
            world: world.clone(),
            machine,
            built_ins: Default::default(),
            meter: meter.clone(),
            calls: Vec::new(),
            within: None,
            steps: 0,
        }
    }

    /// `None` if the run was cut off.
    pub fn run(
        &mut self,
        term: &Term,
        names: &[Symbol],
        values: &[Object],
        observer: &mut dyn TraceObserver,
    ) -> Option<Object> {
        self.meter.spend(0).ok()?;
        (self.steps, self.calls, self.within) = (0, Vec::new(), None);
        let value = self.value(
            term,
            &mut names.iter().copied().zip(values.iter().cloned()).collect(),
            None,
            observer,
        );
        self.meter.spend(u64::from(self.steps) / 2).ok().and(value)
    }

    fn value(
        &mut self,
        term: &Term,
        scope: &mut Bindings<Object>,
        written: Option<&Object>,
        observer: &mut dyn TraceObserver,
    ) -> Option<Object> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return None;
        }
        let written = term.source().filter(|form| form.place().is_some()).or(written);
        deep(|| {
            let mut value = |part, scope: &mut _| self.value(part, scope, written, observer);
            match term.kind() {
                TermKind::Var(name) => scope.get(*name).cloned(),
                TermKind::Quote(constant) => Some(constant.clone()),
                TermKind::If([test, then, otherwise]) => {
                    let truth = !value(test, scope)?.is_nil();
                    observer.branch(term, truth, self.within);
                    self.value(if truth { then } else { otherwise }, scope, written, observer)
                }
                TermKind::Or([first, second]) => match value(first, scope)? {
                    found if found.is_nil() => value(second, scope),
                    found => Some(found),
                },
                TermKind::Let(bindings, body) => {
                    let bound: Vec<_> = bindings
                        .iter()
                        .map(|(name, it)| Some((*name, value(it, scope)?)))
                        .collect::<Option<_>>()?;
                    let outer = scope.enter(bound);
                    let result = value(body, scope);
                    scope.leave(outer);
                    result
                }
                TermKind::Primitive(primitive, arguments) => {
                    let arguments: Vec<_> =
                        arguments.iter().map(|it| value(it, scope)).collect::<Option<_>>()?;
                    observer.apply(term, &arguments, written);
                    self.meter.spend(surcharge::for_applying(*primitive, &arguments)).ok()?;
                    apply_primitive(*primitive, &arguments, &self.world.packages).ok()
                }
                TermKind::Call(id, arguments) => {
                    let arguments =
                        arguments.iter().map(|it| value(it, scope)).collect::<Option<_>>()?;
                    self.call(
                        term,
                        Call { function: *id, arguments, site: written.cloned() },
                        observer,
                    )
                }
            }
        })
    }

    fn call(
        &mut self,
        term: &Term,
        call: Call,
        observer: &mut dyn TraceObserver,
    ) -> Option<Object> {
        let world = self.world.clone();
        let function = world.function(call.function);
        if function.built_in {
            observer.apply(term, &call.arguments, call.site.as_ref());
            let entry = *self.built_ins.entry(call.function).or_insert_with(|| {
                let formals = function.formals.iter().copied().map(Term::var).collect_vec();
                self.machine.compile(&Term::call(call.function, formals), &function.formals)
            });
            self.meter.spend(surcharge::for_copying(&call.arguments)).ok()?;
            return self.machine.run(entry, &call.arguments, BUILT_IN_FUEL).ok();
        }
        let mut scope =
            function.formals.iter().copied().zip(call.arguments.iter().cloned()).collect();
        let caller = self.within.replace(self.calls.len());
        self.calls.push((call, caller));
        let result = self.value(function.body()?, &mut scope, None, observer);
        self.within = caller;
        result
    }
}

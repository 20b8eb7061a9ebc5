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

pub trait TraceObserver {
    /// `term` applies a primitive or a built-in function; `written` is the nearest form around it
    /// that the user wrote.
    fn apply(&mut self, term: &Term, arguments: &[Object], written: Option<&Object>);
}

pub struct Tracer {
    world: Arc<World>,
    machine: Machine,
    built_ins: rustc_hash::FxHashMap<FunctionId, EntryPoint>,
    meter: Meter,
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
        self.steps = 0;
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
                    let arguments: Vec<_> =
                        arguments.iter().map(|it| value(it, scope)).collect::<Option<_>>()?;
                    if self.world.function(*id).built_in {
                        observer.apply(term, &arguments, written);
                    }
                    self.call(*id, arguments, observer)
                }
            }
        })
    }

    fn call(
        &mut self,
        id: FunctionId,
        arguments: Vec<Object>,
        observer: &mut dyn TraceObserver,
    ) -> Option<Object> {
        let world = self.world.clone();
        let function = world.function(id);
        if function.built_in {
            let entry = *self.built_ins.entry(id).or_insert_with(|| {
                let formals = function.formals.iter().copied().map(Term::var).collect_vec();
                self.machine.compile(&Term::call(id, formals), &function.formals)
            });
            self.meter.spend(surcharge::for_copying(&arguments)).ok()?;
            return self.machine.run(entry, &arguments, BUILT_IN_FUEL).ok();
        }
        let mut scope = function.formals.iter().copied().zip(arguments).collect();
        self.value(function.body()?, &mut scope, None, observer)
    }
}

//! The calls of open functions and quantifiers that a value rests on.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{Meter, deep};
use crate::eval::{CallPattern, Decider, Decision, GroundCall, Machine, apply_primitive};
use crate::lisp::Object;
use crate::logic::{Bindings, Conjecture, FunctionId, Meaning, Role, Term, TermKind, World};

const FUEL: u64 = 50_000_000;

pub struct Trace {
    world: Arc<World>,
    machine: Machine,
    leads: FxHashMap<FunctionId, bool>,
    /// The calls that lead to one, each after those that it made.
    pub calls: IndexMap<GroundCall, Object>,
    /// With the number of calls that came before each.
    pub lemmas: IndexMap<(FunctionId, Vec<CallPattern>), usize>,
    /// The [floors](Decider::floors) of each search that has any.
    pub floors: Vec<(GroundCall, Object)>,
}

impl Trace {
    pub fn new(world: &Arc<World>, meter: &Meter) -> Trace {
        let machine = Machine::new(world.clone(), meter.clone());
        let (leads, calls, lemmas, floors) = Default::default();
        Trace { world: world.clone(), machine, leads, calls, lemmas, floors }
    }

    /// `None` if it was cut short.
    pub fn run(&mut self, conjecture: &Conjecture, values: &[Object]) -> Option<Object> {
        let mut scope = conjecture.variables.iter().copied().zip(values.iter().cloned()).collect();
        self.value(&conjecture.formula, &mut scope)
    }

    /// The arguments and values of the calls of this function, under whatever model.
    pub fn points(&self, id: FunctionId) -> Vec<(Vec<Object>, Object)> {
        let function = self.world.function(id);
        let is_it = |other| {
            self.world.function(other).name == function.name && self.world.function(other).is_open()
        };
        let calls = self.calls.iter().filter(|((other, _), _)| is_it(*other));
        let points =
            calls.map(|((_, all), value)| (all[..function.formals.len()].to_vec(), value.clone()));
        points.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Whether the function is, or reaches, one that ACL2 cannot run.
    pub fn leads(&mut self, id: FunctionId) -> bool {
        let world = &self.world;
        *self.leads.entry(id).or_insert_with(|| {
            let mut reached = [id].into_iter().chain(world.reachable_from(id));
            reached.any(|it| world.function(it).role != Role::Ordinary)
        })
    }

    pub fn value(&mut self, term: &Term, scope: &mut Bindings<Object>) -> Option<Object> {
        self.machine.meter().spend(1).ok()?;
        deep(|| match term.kind() {
            TermKind::Var(name) => scope.get(*name).cloned(),
            TermKind::Quote(value) => Some(value.clone()),
            TermKind::If([test, then, otherwise]) => {
                let taken = if self.value(test, scope)?.is_nil() { otherwise } else { then };
                self.value(taken, scope)
            }
            TermKind::Or([first, second]) => match self.value(first, scope)? {
                value if value.is_nil() => self.value(second, scope),
                value => Some(value),
            },
            TermKind::Let(pairs, body) => {
                let values = pairs.iter().map(|(name, it)| Some((*name, self.value(it, scope)?)));
                let values: Vec<_> = values.collect::<Option<_>>()?;
                let outer = scope.enter(values);
                let value = self.value(body, scope);
                scope.leave(outer);
                value
            }
            TermKind::Primitive(primitive, terms) => {
                let values: Vec<_> =
                    terms.iter().map(|it| self.value(it, scope)).collect::<Option<_>>()?;
                apply_primitive(*primitive, &values, &self.world.packages).ok()
            }
            TermKind::Call(id, terms) => {
                let values = terms.iter().map(|it| self.value(it, scope)).collect::<Option<_>>()?;
                self.call((*id, values))
            }
        })
    }

    pub fn call(&mut self, call: GroundCall) -> Option<Object> {
        if let Some(known) = self.calls.get(&call) {
            return Some(known.clone());
        }
        let (world, id) = (self.world.clone(), call.0);
        let function = world.function(id);
        let given = function.formals.iter().copied().zip(call.1.iter().cloned()).collect_vec();
        let value = match function.meaning.get() {
            _ if !self.leads(id) => return self.machine.call(id, &call.1, FUEL).ok(),
            Some(Meaning::Defined(body)) if !function.is_open() => {
                self.value(body, &mut given.into_iter().collect())?
            }
            Some(Meaning::Sought(bound, condition)) => {
                let mut decider = Decider::new(world.clone(), self.machine.meter().clone());
                match decider.decide(bound, condition, &given, FUEL).ok()? {
                    Decision::Met(values) => {
                        let found = bound.iter().copied().zip(values.iter().cloned());
                        self.value(condition, &mut given.into_iter().chain(found).collect())?;
                        Object::list(values)
                    }
                    Decision::Never => {
                        decider
                            .ground_calls()
                            .try_for_each(|it| self.call(it.clone()).map(drop))?;
                        for lemma in decider.lemmas() {
                            self.lemmas.entry(lemma.clone()).or_insert(self.calls.len());
                        }
                        self.floors.extend(decider.floors().map(|it| (call.clone(), it.clone())));
                        Object::NIL
                    }
                    Decision::Unsettled => return None,
                }
            }
            _ => self.machine.call(id, &call.1, FUEL).ok()?,
        };
        Some(self.calls.entry(call).or_insert(value).clone())
    }
}

//! Runs terms with one function's body exchanged, or with an observer at every subterm.
//!
//! It walks terms, so that a mutant needs no compiling. A call that cannot reach the function in
//! focus goes to the compiled evaluator.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::subject::{Inspected, InspectedSet};
use crate::budget::{Meter, deep};
use crate::eval::{EntryPoint, FUEL_PER_UNIT, Machine, apply_native, apply_primitive, surcharge};
use crate::explain::is_completed;
use crate::lisp::{Object, Symbol};
use crate::logic::{FunctionId, Term, TermKind, World};
use crate::source::Place;

const STEPS_PER_UNIT: u64 = 4;

/// The values of a function are remembered once a call of it has cost this many units.
const COSTLY: u64 = 40;

/// A call that was stepped into.
#[derive(Clone, Debug)]
pub struct TracedCall {
    pub function: FunctionId,
    pub arguments: Vec<Object>,
    /// Where it was written.
    pub place: Option<Place>,
}

/// Where a run stands.
#[derive(Default)]
pub struct RunState {
    bindings: Vec<(Symbol, Object)>,
    /// Each with where its arguments start among the bindings, and how many they are.
    frames: Vec<(FunctionId, usize, usize, Option<Place>)>,
}

impl RunState {
    /// Later bindings shadow earlier ones.
    pub fn scope(&self) -> &[(Symbol, Object)] {
        &self.bindings[self.frames.last().map_or(0, |frame| frame.1)..]
    }

    /// Of the innermost call.
    pub fn arguments(&self) -> impl Iterator<Item = &Object> {
        self.scope().iter().take(self.frames.last().map_or(0, |frame| frame.2)).map(|it| &it.1)
    }

    pub fn path(&self) -> Vec<TracedCall> {
        let call = |&(function, start, count, place): &(_, usize, usize, _)| {
            let arguments = self.bindings[start..start + count].iter().map(|it| it.1.clone());
            TracedCall { function, arguments: arguments.collect(), place }
        };
        self.frames.iter().map(call).collect()
    }
}

/// Is told the value of each subterm that has a place, and may give another.
pub type Watcher<'a> = &'a mut dyn FnMut(Place, Object, &RunState) -> Object;

/// What a run steps into.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    All,
    /// The subject of this index, with this body.
    One(usize, &'a Term),
    /// That, and the other subjects too.
    AllWith(usize, &'a Term),
}

#[derive(Clone, Copy)]
struct Callee {
    subject: Option<usize>,
    reaches: InspectedSet,
    is_inlined: bool,
    is_costly: bool,
    entry: Option<EntryPoint>,
}

pub struct Runner {
    world: Arc<World>,
    pub meter: Meter,
    machine: Machine,
    /// By name and place, since a definition has a function for each purpose.
    subjects: FxHashMap<(Symbol, Option<Place>), usize>,
    bodies: Vec<Term>,
    callees: FxHashMap<FunctionId, Callee>,
    remembered: FxHashMap<(FunctionId, Vec<Object>), Object>,
    /// Of the last run.
    pub cost: u64,
    /// Whether it made an ill-typed call, in what it stepped into.
    pub was_ill_typed: bool,
}

struct Walk<'a, 'w> {
    runner: &'a mut Runner,
    world: &'a World,
    focus: Focus<'a>,
    watcher: Option<Watcher<'w>>,
    state: RunState,
    steps: u64,
    most_steps: u64,
    /// The part of the steps that the compiled evaluator has charged.
    charged: u64,
}

impl Runner {
    pub fn new(world: &Arc<World>, subjects: &[Inspected], meter: &Meter) -> Runner {
        let key = |it: &Inspected| (it.function.name, Some(it.function.place));
        Runner {
            world: world.clone(),
            meter: meter.clone(),
            machine: Machine::new(world.clone(), meter.clone()),
            subjects: subjects.iter().map(key).zip(0..).collect(),
            bodies: subjects.iter().map(|it| it.body.clone()).collect(),
            callees: FxHashMap::default(),
            remembered: FxHashMap::default(),
            cost: 0,
            was_ill_typed: false,
        }
    }

    /// The subjects that `term` can call.
    pub fn reached_by(&mut self, term: &Term) -> InspectedSet {
        term.callees().fold(0, |set, id| set | self.callee(id).reaches)
    }

    /// `None` if it has no value within `units`.
    pub fn run(
        &mut self,
        term: &Term,
        scope: &[(Symbol, Object)],
        focus: Focus,
        units: u64,
        watcher: Option<Watcher>,
    ) -> Option<Object> {
        self.meter.spend(1).ok()?;
        self.was_ill_typed = false;
        let (world, most_steps) = (self.world.clone(), units * STEPS_PER_UNIT);
        let state = RunState { bindings: scope.to_vec(), frames: Vec::new() };
        let mut walk = Walk {
            runner: self,
            world: &world,
            focus,
            watcher,
            state,
            steps: 0,
            most_steps,
            charged: 0,
        };
        let value = walk.value(term);
        let Walk { steps, charged, .. } = walk;
        self.cost = steps / STEPS_PER_UNIT;
        self.meter.spend((steps - charged) / STEPS_PER_UNIT).ok().and(value)
    }

    fn callee(&mut self, id: FunctionId) -> Callee {
        *self.callees.entry(id).or_insert_with(|| {
            let subject = |id| {
                let function = self.world.function(id);
                self.subjects.get(&(function.name, function.place)).copied()
            };
            let (function, reached) = (self.world.function(id), self.world.reachable_from(id));
            _ = self.meter.spend(reached.len() as u64 / 4);
            let subjects = reached.iter().chain([&id]).filter_map(|id| subject(*id));
            Callee {
                subject: subject(id),
                reaches: subjects.fold(0, |set, index| set | 1 << index),
                is_inlined: function.built_in
                    && function.native.is_none()
                    && !reached.contains(&id),
                is_costly: false,
                entry: None,
            }
        })
    }
}

impl Walk<'_, '_> {
    fn charge(&mut self, steps: u64) -> Option<()> {
        self.steps = self.steps.saturating_add(steps).min(self.most_steps.max(self.steps) + 1);
        (self.steps <= self.most_steps).then_some(())
    }

    fn value(&mut self, term: &Term) -> Option<Object> {
        self.charge(1)?;
        let value = match term.kind() {
            TermKind::Var(name) => self.state.scope().iter().rfind(|it| it.0 == *name)?.1.clone(),
            TermKind::Quote(constant) => constant.clone(),
            _ => deep(|| self.compound(term))?,
        };
        Some(match (&mut self.watcher, term.source().and_then(Object::place)) {
            (Some(watcher), Some(place)) => watcher(place, value, &self.state),
            _ => value,
        })
    }

    fn values<'t>(&mut self, terms: impl Iterator<Item = &'t Term>) -> Option<Vec<Object>> {
        terms.map(|term| self.value(term)).collect()
    }

    fn compound(&mut self, term: &Term) -> Option<Object> {
        match term.kind() {
            TermKind::If([test, then, otherwise]) => {
                let taken = if self.value(test)?.is_nil() { otherwise } else { then };
                self.value(taken)
            }
            TermKind::Or([first, second]) => match self.value(first)? {
                found if found.is_nil() => self.value(second),
                found => Some(found),
            },
            TermKind::Let(bindings, body) => {
                let values = self.values(bindings.iter().map(|it| &it.1))?;
                let outer = self.state.bindings.len();
                self.state.bindings.extend(bindings.iter().map(|it| it.0).zip(values));
                let value = self.value(body);
                self.state.bindings.truncate(outer);
                value
            }
            TermKind::Primitive(primitive, arguments) => {
                let mut values = [Object::NIL, Object::NIL];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = self.value(argument)?;
                }
                let values = &values[..arguments.len()];
                self.note_types(term, values);
                self.charge(surcharge::for_applying(*primitive, values) * STEPS_PER_UNIT)?;
                apply_primitive(*primitive, values, &self.world.packages).ok()
            }
            TermKind::Call(id, arguments) => {
                let arguments = self.values(arguments.iter())?;
                self.note_types(term, &arguments);
                self.call(*id, arguments, term.source().and_then(Object::place))
            }
            TermKind::Var(_) | TermKind::Quote(_) => None,
        }
    }

    fn note_types(&mut self, term: &Term, arguments: &[Object]) {
        if !matches!(self.focus, Focus::One(..)) && !self.runner.was_ill_typed {
            self.runner.was_ill_typed = is_completed(term, arguments, self.world);
        }
    }

    fn call(
        &mut self,
        id: FunctionId,
        arguments: Vec<Object>,
        place: Option<Place>,
    ) -> Option<Object> {
        let (callee, function) = (self.runner.callee(id), self.world.function(id));
        let body = match (self.focus, callee.subject) {
            (Focus::One(index, body) | Focus::AllWith(index, body), Some(own)) if index == own => {
                body.clone()
            }
            (Focus::All | Focus::AllWith(..), Some(own)) => self.runner.bodies[own].clone(),
            (Focus::One(index, _), _) if callee.reaches >> index & 1 == 1 => {
                function.body()?.clone()
            }
            (Focus::All | Focus::AllWith(..), _) if callee.reaches != 0 => function.body()?.clone(),
            _ if callee.is_inlined => function.body()?.clone(),
            _ => return self.compiled_call(id, callee, arguments),
        };
        let start = self.state.bindings.len();
        self.state.frames.push((id, start, arguments.len(), place));
        self.state.bindings.extend(function.formals.iter().copied().zip(arguments));
        let value = self.value(&body);
        self.state.frames.pop();
        self.state.bindings.truncate(start);
        value
    }

    fn compiled_call(
        &mut self,
        id: FunctionId,
        callee: Callee,
        arguments: Vec<Object>,
    ) -> Option<Object> {
        let function = self.world.function(id);
        let size: u64 = arguments.iter().map(|it| it.conses() as u64).sum();
        self.charge(4 + size / 2 + surcharge::for_copying(&arguments) * STEPS_PER_UNIT)?;
        if let Some(value) = function.native.and_then(|it| apply_native(it, &arguments)) {
            let value = value.ok()?;
            return self
                .charge(surcharge::for_computing([&value]) * STEPS_PER_UNIT)
                .map(|()| value);
        }
        let (runner, key) = (&mut *self.runner, (id, arguments));
        if let Some(value) = callee.is_costly.then(|| runner.remembered.get(&key)).flatten() {
            return Some(value.clone());
        }
        let entry = callee.entry.unwrap_or_else(|| {
            let formals = function.formals.iter().copied().map(Term::var).collect_vec();
            runner.machine.compile(&Term::call(id, formals), &function.formals)
        });
        let fuel = (self.most_steps - self.steps) / STEPS_PER_UNIT * FUEL_PER_UNIT;
        let before = runner.meter.spent();
        let value = runner.machine.run(entry, &key.1, fuel).ok();
        let spent = runner.meter.spent() - before;
        let is_costly = callee.is_costly || spent > COSTLY;
        if callee.entry.is_none() || is_costly != callee.is_costly {
            runner.callees.insert(id, Callee { entry: Some(entry), is_costly, ..callee });
        }
        runner.remembered.extend(value.clone().filter(|_| spent > COSTLY).map(|it| (key, it)));
        self.steps += spent * STEPS_PER_UNIT;
        self.charged += spent * STEPS_PER_UNIT;
        value
    }
}

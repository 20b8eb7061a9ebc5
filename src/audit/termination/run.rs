//! Runs a clique on one input, and proves, if it can, that the run never ends.
//!
//! A call on sets of arguments never returns if, on every path, it needs the value of a call whose
//! arguments lie in the same sets: the shortest run that returned would hold a shorter one. With
//! sets of one object that is a repeated call. A run that merely goes deep suggests larger sets.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::site::call_form;
use super::value::Value;
use crate::budget::{Meter, deep};
use crate::eval::{EntryPoint, Machine, apply_primitive, surcharge};
use crate::lisp::{Object, Symbol, number};
use crate::load::Clique;
use crate::logic::{FunctionId, Term, TermKind, World};

/// A run is examined for drift at this depth, or once an argument has this many bits or leaves.
const MAX_DEPTH: usize = 48;
const MAX_SIZE: usize = 1_000;

const MAX_STEPS: u32 = 10_000;
const FUEL: u64 = 20_000;

/// The start of a run that never ends.
pub struct Loop {
    /// Functions and their arguments, each call made by the one before.
    pub calls: Vec<(Symbol, Vec<Object>)>,
    /// The index of the call that the last one repeats. Without one, the arguments drift.
    pub repeats: Option<usize>,
    /// Where the last call is written.
    pub form: Object,
}

struct Frame {
    function: FunctionId,
    arguments: Vec<Value>,
    form: Object,
}

/// Why there is no value. The stack is left as it was.
enum Halt {
    /// Every path needs a call that a frame on the stack covers.
    Recurs,
    Deep,
    GaveUp,
}

pub struct Runner<'a> {
    clique: &'a Clique,
    world: Arc<World>,
    meter: Meter,
    machine: Machine,
    entries: FxHashMap<FunctionId, EntryPoint>,
    stack: Vec<Frame>,
    steps: u32,
    /// Whether the run is on sets, where what cannot be computed is `Any`.
    is_abstract: bool,
}

type Scope = Vec<(Symbol, Value)>;

impl<'a> Runner<'a> {
    pub fn new(clique: &'a Clique, world: &Arc<World>, meter: &Meter) -> Runner<'a> {
        Runner {
            clique,
            world: world.clone(),
            meter: meter.clone(),
            machine: Machine::new(world.clone(), meter.clone()),
            entries: FxHashMap::default(),
            stack: Vec::new(),
            steps: 0,
            is_abstract: false,
        }
    }

    /// The loop that the member at `index` enters on `inputs`, if they are in its domain.
    pub fn find_loop(&mut self, index: usize, inputs: &[Object]) -> Option<Loop> {
        let member = &self.clique.members[index];
        let arguments = inputs.iter().cloned().map(Value::Known).collect_vec();
        (self.steps, self.is_abstract) = (0, false);
        self.stack.clear();
        let mut scope = member.formals.iter().copied().zip(arguments.clone()).collect();
        let domain = self.value(&member.domain, &mut scope, None);
        self.meter.spend(u64::from(self.steps) / 32).ok()?;
        domain.ok()?.truth().filter(|holds| *holds)?;
        let halt = self.run(member.id, arguments)?;
        let mut frames = std::mem::take(&mut self.stack);
        let repeats = match halt {
            Halt::Recurs => {
                let last = frames.last()?;
                frames.iter().position(|it| it.covers(last.function, &last.arguments))
            }
            Halt::Deep if self.drifts(&frames) => {
                frames.truncate(4);
                None
            }
            _ => return None,
        };
        let call = |frame: &Frame| {
            let values = frame.arguments.iter().filter_map(Value::known).cloned();
            (self.world.function(frame.function).name, values.collect())
        };
        Some(Loop { calls: frames.iter().map(call).collect(), repeats, form: frames.pop()?.form })
    }

    fn run(&mut self, function: FunctionId, arguments: Vec<Value>) -> Option<Halt> {
        self.steps = 0;
        self.stack.clear();
        let halt = self.call(Frame { function, arguments, form: Object::NIL }).err();
        self.meter.spend(u64::from(self.steps) / 2).ok().and(halt)
    }

    /// Whether the last of `frames` is one of a set of calls that never return.
    fn drifts(&mut self, frames: &[Frame]) -> bool {
        let Some(last) = frames.last() else { return false };
        let recent = frames[frames.len() / 2..].iter().filter(|it| it.function == last.function);
        self.is_abstract = true;
        [false, true].into_iter().any(|converges| {
            let trend = |index: usize| {
                let history = recent.clone().filter_map(|it| it.arguments[index].known());
                Value::trend(&history.collect_vec(), converges)
            };
            let sets = (0..last.arguments.len()).map(trend).collect_vec();
            sets.iter().zip(&last.arguments).all(|(set, argument)| set.covers(argument))
                && matches!(self.run(last.function, sets), Some(Halt::Recurs))
        })
    }

    fn value(
        &mut self,
        term: &Term,
        scope: &mut Scope,
        written: Option<&Object>,
    ) -> Result<Value, Halt> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Halt::GaveUp);
        }
        let written = term.source().filter(|form| form.place().is_some()).or(written);
        let mut values = |this: &mut Self, count: usize| -> Result<Vec<Value>, Halt> {
            term.children().take(count).map(|it| deep(|| this.value(it, scope, written))).collect()
        };
        match term.kind() {
            TermKind::Var(name) => {
                let found = scope.iter().rfind(|(bound, _)| bound == name);
                found.map(|(_, value)| value.clone()).ok_or(Halt::GaveUp)
            }
            TermKind::Quote(constant) => Ok(Value::Known(constant.clone())),
            TermKind::If([_, then, otherwise]) => match values(self, 1)?[0].truth() {
                Some(true) => deep(|| self.value(then, scope, written)),
                Some(false) => deep(|| self.value(otherwise, scope, written)),
                None => self.either([then, otherwise], scope),
            },
            TermKind::Or([_, second]) => match values(self, 1)?.remove(0) {
                first if first.truth() != Some(false) => Ok(first),
                _ => deep(|| self.value(second, scope, written)),
            },
            TermKind::Let(bindings, body) => {
                let bound = values(self, bindings.len())?;
                let outer = scope.len();
                scope.extend(bindings.iter().map(|(name, _)| *name).zip(bound));
                let result = deep(|| self.value(body, scope, written));
                scope.truncate(outer);
                result
            }
            TermKind::Primitive(primitive, arguments) => {
                let arguments = values(self, arguments.len())?;
                let Some(objects) = all_known(&arguments) else {
                    return Ok(Value::apply(*primitive, &arguments));
                };
                self.meter
                    .spend(surcharge::for_applying(*primitive, &objects))
                    .map_err(|_| Halt::GaveUp)?;
                let result = apply_primitive(*primitive, &objects, &self.world.packages);
                result.map(Value::Known).map_err(|_| Halt::GaveUp)
            }
            TermKind::Call(function, arguments) => {
                let arguments = values(self, arguments.len())?;
                let form = match self.is_abstract || !self.is_member(*function) {
                    true => Object::NIL,
                    false => call_form(term, written, &self.world),
                };
                self.call(Frame { function: *function, arguments, form })
            }
        }
    }

    /// A test on sets went both ways.
    fn either(&mut self, branches: [&Term; 2], scope: &mut Scope) -> Result<Value, Halt> {
        let depth = self.stack.len();
        let outcomes = branches.map(|branch| {
            let outcome = deep(|| self.value(branch, scope, None));
            self.stack.truncate(depth);
            outcome
        });
        match outcomes {
            [Err(Halt::Recurs), Err(Halt::Recurs)] => Err(Halt::Recurs),
            [Ok(a), Ok(b)] if a.covers(&b) => Ok(a),
            [Ok(a), Ok(b)] if b.covers(&a) => Ok(b),
            _ => Ok(Value::Any),
        }
    }

    fn is_member(&self, function: FunctionId) -> bool {
        self.clique.members.iter().any(|member| member.id == function)
    }

    fn call(&mut self, frame: Frame) -> Result<Value, Halt> {
        let (world, clique, id) = (self.world.clone(), self.clique, frame.function);
        let function = world.function(id);
        let member = clique.members.iter().find(|member| member.id == id);
        if member.is_none()
            && let Some(objects) = all_known(&frame.arguments)
        {
            let entry = *self.entries.entry(id).or_insert_with(|| {
                let formals = function.formals.iter().copied().map(Term::var).collect_vec();
                self.machine.compile(&Term::call(id, formals), &function.formals)
            });
            self.meter.spend(surcharge::for_copying(&objects)).map_err(|_| Halt::GaveUp)?;
            let result = self.machine.run(entry, &objects, FUEL);
            return result.map(Value::Known).map_err(|_| Halt::GaveUp);
        }
        if function.built_in
            && function.name.acl2_name() == "TRUE-LISTP"
            && frame.arguments[0].is_list()
        {
            return Ok(Value::Known(Object::T));
        }
        let is_deep = self.stack.len() >= MAX_DEPTH || frame.arguments.iter().any(is_large);
        let recurs = !is_deep && self.stack.iter().any(|it| it.covers(id, &frame.arguments));
        let is_running = self.stack.iter().any(|it| it.function == id);
        // Only the clique's own loops are of interest.
        if self.is_abstract && !(recurs && member.is_some()) && (is_running || is_deep) {
            return Ok(Value::Any);
        }
        let Some(body) = member.map(|it| &it.body).or(function.body()) else {
            return Ok(Value::Any);
        };
        let mut scope = function.formals.iter().copied().zip(frame.arguments.clone()).collect();
        if is_deep {
            return Err(Halt::Deep);
        }
        self.stack.push(frame);
        if recurs {
            return Err(Halt::Recurs);
        }
        let result = deep(|| self.value(body, &mut scope, None))?;
        self.stack.pop();
        Ok(result)
    }
}

impl Frame {
    fn covers(&self, function: FunctionId, arguments: &[Value]) -> bool {
        self.function == function && self.arguments.iter().zip(arguments).all(|(a, b)| a.covers(b))
    }
}

fn all_known(values: &[Value]) -> Option<Vec<Object>> {
    values.iter().map(|value| value.known().cloned()).collect()
}

fn is_large(value: &Value) -> bool {
    let is_long = |(index, leaf)| index > MAX_SIZE || number::size_in_bits(leaf) > MAX_SIZE as u64;
    value.known().is_some_and(|object| object.leaves().enumerate().any(is_long))
}

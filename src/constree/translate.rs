//! Turns terms into values, and so the user's functions into relations over nodes.
//!
//! A call is replaced by the function's body, once for each tuple of nodes that it is called on.
//! That is sound whatever the function does, and it ends when the function descends, because the
//! heap is acyclic. Any recursion that goes on for too long is cut off and its value is unknown.
//!
//! No predicate is known by name. A call of a function that descends by `car` and `cdr` joins its
//! arguments with that table of nodes. So a recogniser is a set of nodes, `len` gives each node an
//! integer, `assoc` gives it a node, and `equal` is a binary relation. Mutual recursion needs
//! nothing more. A function that computes an argument as it goes, such as an accumulator, is
//! unrolled instead. Calls on constants go to the evaluator.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::descent::Recursion;
use super::guard::GuardId;
use super::value::{GuardedValue, ValueCase, ValueTable};
use crate::budget::{Meter, Stop, deep};
use crate::eval::{EntryPoint, Machine, Stuck, surcharge};
use crate::lisp::Object;
use crate::logic::{Bindings, Conjecture, FunctionId, Term, TermKind, World};
use crate::shape::Scope;

/// How often, within one outermost call, a function may recur without descending.
const STALLS: u32 = 32;
/// The fuel for a call whose arguments are constants.
const FUEL: u64 = 20_000;
/// The most formulas in a problem: about a gigabyte once they are clauses.
pub const MOST_FORMULAS: usize = 2_000_000;
/// What it costs to build one.
pub const UNITS_PER_FORMULA: u64 = 2;

type CallArguments = SmallVec<[GuardedValue; 4]>;

/// The state of one function's translation.
struct Unfolding {
    recursion: Rc<Recursion>,
    /// The arguments of the innermost call in progress.
    caller: Option<CallArguments>,
    stalls: u32,
    count: usize,
    entry: Option<EntryPoint>,
}

pub struct HeapTranslator<'a> {
    pub values: ValueTable,
    pub world: &'a World,
    /// The most bits in a computed integer.
    pub widest: u64,
    pub equalities: FxHashMap<(GuardedValue, GuardedValue), GuardId>,
    calls: FxHashMap<(FunctionId, CallArguments), GuardedValue>,
    unfoldings: FxHashMap<FunctionId, Unfolding>,
    most_unfoldings: usize,
    machine: Machine,
    pub meter: &'a Meter,
    charged: usize,
}

impl<'a> HeapTranslator<'a> {
    pub fn new(
        values: ValueTable,
        conjecture: &'a Conjecture,
        scope: &Scope,
        meter: &'a Meter,
    ) -> Self {
        HeapTranslator {
            world: &conjecture.world,
            widest: 3 * u64::from(scope.bitwidth) + 72,
            equalities: FxHashMap::default(),
            calls: FxHashMap::default(),
            unfoldings: FxHashMap::default(),
            // Enough for a binary relation on the nodes, several times over.
            most_unfoldings: 256 + 16 * scope.leaves().pow(2),
            machine: Machine::new(conjecture.world.clone(), meter.clone()),
            meter,
            charged: values.size(),
            values,
        }
    }

    pub fn charge(&mut self) -> Result<(), Stop> {
        let size = self.values.size();
        if size > MOST_FORMULAS {
            return Err(Stop::Memory);
        }
        let built = size - std::mem::replace(&mut self.charged, size);
        self.meter.spend(1 + UNITS_PER_FORMULA * built as u64)
    }

    /// The condition under which `term` is not `nil`.
    pub fn truth(
        &mut self,
        term: &Term,
        variables: &mut Bindings<GuardedValue>,
    ) -> Result<GuardId, Stop> {
        let value = self.term(term, variables)?;
        Ok(self.values.truth(value))
    }

    fn term(
        &mut self,
        term: &Term,
        variables: &mut Bindings<GuardedValue>,
    ) -> Result<GuardedValue, Stop> {
        self.charge()?;
        deep(|| match term.kind() {
            TermKind::Var(name) => {
                Ok(*variables.get(*name).expect("the loader refuses free variables"))
            }
            TermKind::Quote(object) => Ok(self.values.constant(object)),
            TermKind::If([test, then, otherwise]) => match self.truth(test, variables)? {
                GuardId::TRUE => self.term(then, variables),
                GuardId::FALSE => self.term(otherwise, variables),
                test => {
                    let then = self.term(then, variables)?;
                    let otherwise = self.term(otherwise, variables)?;
                    Ok(self.values.merge(vec![(test, then), (!test, otherwise)]))
                }
            },
            TermKind::Or([first, second]) => {
                let first = self.term(first, variables)?;
                let test = self.values.truth(first);
                if test == GuardId::TRUE {
                    return Ok(first);
                }
                let first = self.values.restrict(first, |_, case| case != ValueCase::NIL);
                let second = self.term(second, variables)?;
                Ok(self.values.merge(vec![(test, first), (!test, second)]))
            }
            TermKind::Let(bindings, body) => {
                let bound =
                    bindings.iter().map(|(name, it)| Ok((*name, self.term(it, variables)?)));
                let bound = bound.collect::<Result<Vec<_>, Stop>>()?;
                let outer = variables.enter(bound);
                let value = self.term(body, variables);
                variables.leave(outer);
                value
            }
            TermKind::Primitive(primitive, arguments) => {
                let arguments = self.terms(arguments, variables)?;
                self.primitive(*primitive, &arguments)
            }
            TermKind::Call(function, arguments) => {
                let arguments = self.terms(arguments, variables)?;
                self.call(*function, arguments)
            }
        })
    }

    fn terms(
        &mut self,
        terms: &[Term],
        variables: &mut Bindings<GuardedValue>,
    ) -> Result<CallArguments, Stop> {
        terms.iter().map(|term| self.term(term, variables)).collect()
    }

    fn call(&mut self, id: FunctionId, arguments: CallArguments) -> Result<GuardedValue, Stop> {
        let key = (id, arguments);
        if let Some(&known) = self.calls.get(&key) {
            return Ok(known);
        }
        let arguments = &key.1;
        let objects: Option<Vec<_>> = arguments.iter().map(|&a| self.values.as_object(a)).collect();
        let recursion = self.unfolding(id).recursion.clone();
        let several_nodes = |&&place: &&usize| {
            let cases = self.values.cases(arguments[place]);
            cases.len() > 1 && cases.iter().any(|&(_, case)| stands_alone(&self.values, case))
        };
        let result = match (objects, self.world.function(id).native) {
            (Some(objects), native) if native.is_some() || !recursion.changing.is_empty() => {
                self.evaluate(id, &objects)?
            }
            (_, Some(native)) => self.native(native, arguments),
            _ => match recursion.descending.iter().find(several_nodes) {
                Some(&place) => self.split(id, arguments, place)?,
                None => self.unfold(id, arguments, &recursion)?,
            },
        };
        self.calls.insert(key, result);
        Ok(result)
    }

    fn unfolding(&mut self, id: FunctionId) -> &mut Unfolding {
        self.unfoldings.entry(id).or_insert_with(|| {
            let recursion = Rc::new(Recursion::of(self.world, id));
            Unfolding { recursion, caller: None, stalls: 0, count: 0, entry: None }
        })
    }

    fn evaluate(&mut self, id: FunctionId, objects: &[Object]) -> Result<GuardedValue, Stop> {
        let formals = &self.world.function(id).formals;
        let entry = self.unfolding(id).entry.unwrap_or_else(|| {
            let variables: Vec<Term> = formals.iter().copied().map(Term::var).collect();
            self.machine.compile(&Term::call(id, variables), formals)
        });
        self.unfolding(id).entry = Some(entry);
        self.meter.spend(surcharge::for_copying(objects))?;
        match self.machine.run(entry, objects, FUEL) {
            Ok(object) => Ok(self.values.constant(&object)),
            Err(Stuck::Stopped(stop)) => Err(stop),
            Err(_) => Ok(self.values.unknown_value()),
        }
    }

    /// Joins the argument at `place` with the function's relation: a call for each cons that it
    /// may be, and one for all its atoms, where `consp` is false outright.
    fn split(
        &mut self,
        id: FunctionId,
        arguments: &CallArguments,
        place: usize,
    ) -> Result<GuardedValue, Stop> {
        let (mut choices, mut atoms) = (Vec::new(), Vec::new());
        for (guard, case) in self.values.cases(arguments[place]) {
            if stands_alone(&self.values, case) {
                choices.push((guard, self.values.only(case)));
            } else {
                atoms.push(guard);
            }
        }
        if !atoms.is_empty() {
            let guard = self.values.guards.all(choices.iter().map(|&(guard, _)| !guard));
            let is_atom = |values: &ValueTable, case| !stands_alone(values, case);
            choices.push((guard, self.values.restrict(arguments[place], is_atom)));
        }
        // Last to first, so that a node's row is ready before its parent's needs it.
        for (_, choice) in choices.iter_mut().rev() {
            let mut arguments = arguments.clone();
            arguments[place] = *choice;
            *choice = self.call(id, arguments)?;
        }
        Ok(self.values.merge(choices))
    }

    fn unfold(
        &mut self,
        id: FunctionId,
        arguments: &CallArguments,
        recursion: &Recursion,
    ) -> Result<GuardedValue, Stop> {
        let function = self.world.function(id);
        let Some(body) = function.body().filter(|_| self.may_unfold(id, arguments, recursion))
        else {
            return Ok(self.values.unknown_value());
        };
        let caller = self.unfolding(id).caller.replace(arguments.clone());
        let mut variables =
            function.formals.iter().copied().zip(arguments.iter().copied()).collect();
        let result = self.term(body, &mut variables)?;
        self.unfolding(id).caller = caller;
        Ok(result)
    }

    fn may_unfold(
        &mut self,
        id: FunctionId,
        arguments: &[GuardedValue],
        recursion: &Recursion,
    ) -> bool {
        let values = &self.values;
        let state = self.unfoldings.get_mut(&id).expect("the call made the state");
        let Some(caller) = &state.caller else {
            state.stalls = 0;
            return true;
        };
        let descends = |(&now, &before)| values.height(now) < values.height(before);
        if !arguments.iter().zip(caller).any(descends) {
            let mut cases = recursion.changing.iter().flat_map(|&p| values.cases(arguments[p]));
            state.stalls += 1;
            if state.stalls > STALLS || cases.any(|(_, case)| case.is_unknown()) {
                return false;
            }
        }
        state.count += 1;
        state.count <= self.most_unfoldings
    }
}

/// Whether a descending argument gets a call of its own for this case.
fn stands_alone(values: &ValueTable, case: ValueCase) -> bool {
    values.is_cons(case) || case.is_unknown()
}

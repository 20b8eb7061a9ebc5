//! The evaluator's interface: compile a term once, run it many times.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::{Address, Code};
use super::compile::compile;
use super::run::Thread;
use super::seek::Seeker;
use super::{Heap, MachineValue, Stuck};
use crate::budget::Meter;
use crate::lisp::{Object, Symbol};
use crate::logic::{FunctionId, Term, World};

/// A compiled term. It belongs to the machine that compiled it.
#[derive(Clone, Copy, Debug)]
pub struct EntryPoint(Address);

/// One unit of fuel pays for one call, or for as much other work.
pub struct Machine {
    pub heap: Heap,
    pub(super) world: Arc<World>,
    pub(super) meter: Meter,
    pub(super) code: Code,
    pub(super) thread: Thread,
    calls: FxHashMap<FunctionId, EntryPoint>,
    pub(super) seeker: Option<Box<Seeker>>,
    /// The quantifiers that wait for this machine.
    pub(super) nesting: usize,
}

impl Machine {
    pub fn new(world: Arc<World>, meter: Meter) -> Machine {
        let (heap, code, thread, calls) = Default::default();
        Machine { heap, world, meter, code, thread, calls, seeker: None, nesting: 0 }
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Requires that `variables` include the term's free ones, and that the functions it reaches
    /// have their meanings by now. Constants go on the heap, so release it no further than this.
    pub fn compile(&mut self, term: &Term, variables: &[Symbol]) -> EntryPoint {
        EntryPoint(compile(term, variables, &self.world, &mut self.code, &mut self.heap))
    }

    /// The value of `entry` on `arguments`, one for each of its variables.
    pub fn run(
        &mut self,
        entry: EntryPoint,
        arguments: &[Object],
        fuel: u64,
    ) -> Result<Object, Stuck> {
        self.run_with(entry, arguments, fuel, Heap::import, Heap::export)
    }

    /// As [`Machine::run`], for macros: parts of the arguments keep their places in the result.
    pub fn run_keeping_places(
        &mut self,
        entry: EntryPoint,
        arguments: &[Object],
        fuel: u64,
    ) -> Result<Object, Stuck> {
        self.run_with(entry, arguments, fuel, Heap::import_remembering, Heap::export)
    }

    /// Whether the value is other than `nil`.
    #[cfg(test)]
    pub fn holds(
        &mut self,
        entry: EntryPoint,
        arguments: &[Object],
        fuel: u64,
    ) -> Result<bool, Stuck> {
        self.run(entry, arguments, fuel).map(|value| !value.is_nil())
    }

    /// Compiles `term` and runs it once.
    pub fn evaluate(
        &mut self,
        term: &Term,
        variables: &[Symbol],
        values: &[Object],
        fuel: u64,
    ) -> Result<Object, Stuck> {
        let entry = self.compile(term, variables);
        self.run(entry, values, fuel)
    }

    /// The value of a function, which is compiled only once.
    pub fn call(
        &mut self,
        id: FunctionId,
        arguments: &[Object],
        fuel: u64,
    ) -> Result<Object, Stuck> {
        let entry = self.calls.get(&id).copied().unwrap_or_else(|| {
            let formals = self.world.function(id).formals.clone();
            self.compile(
                &Term::call(id, formals.iter().copied().map(Term::var).collect::<Vec<_>>()),
                &formals,
            )
        });
        self.calls.insert(id, entry);
        self.run(entry, arguments, fuel)
    }

    /// Frees what the run made once `export` has read the value.
    pub fn run_with<T>(
        &mut self,
        entry: EntryPoint,
        arguments: &[Object],
        fuel: u64,
        import: impl Fn(&mut Heap, &Object) -> MachineValue,
        export: impl FnOnce(&Heap, MachineValue) -> Result<T, Stuck>,
    ) -> Result<T, Stuck> {
        let mark = self.heap.mark();
        let values: smallvec::SmallVec<[MachineValue; 8]> =
            arguments.iter().map(|argument| import(&mut self.heap, argument)).collect();
        self.start(entry, &values, fuel);
        let result = self.resume().and_then(|value| export(&self.heap, value));
        self.heap.release(mark);
        result
    }

    /// Those that were compiled, by rising address.
    pub fn functions(&self) -> impl Iterator<Item = (Address, FunctionId)> {
        self.code.owners.iter().filter_map(|(start, id)| Some((*start, (*id)?)))
    }

    /// Of the latest run.
    pub fn fuel_left(&self) -> u64 {
        self.thread.fuel.max(0) as u64
    }

    /// Sets up a run on values that are already on the heap. [`Machine::resume`] carries it out.
    pub fn start(&mut self, entry: EntryPoint, arguments: &[MachineValue], fuel: u64) {
        self.thread.reset(entry.0, arguments, fuel);
    }
}

//! Which definition a name has at each point of the load.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::definition::Definition;
use super::epoch::Epoch;
use crate::lisp::Symbol;
use crate::logic::FunctionId;

/// A point of the load. The clock ticks at each definition and at the end of each scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u32);

impl Time {
    /// When only the prelude is defined.
    pub const PRELUDE: Time = Time(0);
    pub const NEVER: Time = Time(u32::MAX);

    pub fn previous(self) -> Time {
        Time(self.0.saturating_sub(1))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BindingId(usize);

#[derive(Clone)]
struct Binding {
    definition: Rc<Definition>,
    from: Time,
    until: Time,
}

/// The whole history of every name, so that any body can be translated at any later point.
#[derive(Default)]
pub struct Names {
    now: Time,
    bindings: Vec<Binding>,
    histories: FxHashMap<Symbol, Vec<BindingId>>,
    functions: FxHashMap<FunctionId, Rc<Definition>>,
    /// For each of those, one for each epoch in which it was called.
    ids: FxHashMap<*const Definition, Vec<(Epoch, FunctionId)>>,
}

impl Names {
    /// A copy for a world that has none of the functions yet.
    pub fn without_functions(&self) -> Names {
        let (bindings, histories) = (self.bindings.clone(), self.histories.clone());
        Names { now: self.now, bindings, histories, ..Names::default() }
    }

    /// Every definition that was ever bound, with repeats.
    pub fn all(&self) -> impl Iterator<Item = &Rc<Definition>> {
        self.defined_since(BindingId(0))
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn tick(&mut self) {
        self.now.0 += 1;
    }

    /// Gives the definition's name that meaning from now on.
    pub fn bind(&mut self, definition: Rc<Definition>) -> BindingId {
        let id = self.mark();
        self.histories.entry(definition.name).or_default().push(id);
        self.bindings.push(Binding { definition, from: self.now, until: Time::NEVER });
        id
    }

    /// Binds anew those of `bindings` that were in force at `time`.
    pub fn bind_again(&mut self, bindings: Range<BindingId>, time: Time) {
        self.tick();
        for index in bindings.start.0..bindings.end.0 {
            if time < self.bindings[index].until {
                self.bind(self.bindings[index].definition.clone());
            }
        }
    }

    /// The id that the next binding will have.
    pub fn mark(&self) -> BindingId {
        BindingId(self.bindings.len())
    }

    pub fn bound_since(&self, mark: BindingId) -> impl Iterator<Item = BindingId> {
        (mark.0..self.bindings.len()).map(BindingId)
    }

    pub fn defined_since(&self, mark: BindingId) -> impl Iterator<Item = &Rc<Definition>> {
        self.bindings[mark.0..].iter().map(|binding| &binding.definition)
    }

    /// Ends those of `bindings` that have not ended yet.
    pub fn end(&mut self, bindings: &[BindingId]) {
        self.tick();
        for id in bindings {
            let until = &mut self.bindings[id.0].until;
            *until = self.now.min(*until);
        }
    }

    pub fn end_since(&mut self, mark: BindingId) {
        self.end(&self.bound_since(mark).collect::<Vec<_>>());
    }

    pub fn current(&self, name: Symbol) -> Option<&Rc<Definition>> {
        self.get(name, self.now)
    }

    pub fn get(&self, name: Symbol, time: Time) -> Option<&Rc<Definition>> {
        self.live(name, time).next()
    }

    /// The definitions of `name` in force at `time`, each hiding those after it.
    pub fn live(&self, name: Symbol, time: Time) -> impl Iterator<Item = &Rc<Definition>> {
        let history = self.histories.get(&name).map_or(&[][..], Vec::as_slice);
        let begun = &history[..history.partition_point(|id| self.bindings[id.0].from <= time)];
        let bindings = begun.iter().rev().map(|id| &self.bindings[id.0]);
        bindings.filter(move |it| time < it.until).map(|it| &it.definition)
    }

    /// Every definition that `name` ever has, in order.
    pub fn history(&self, name: Symbol) -> impl Iterator<Item = &Rc<Definition>> {
        let history = self.histories.get(&name).into_iter().flatten();
        history.map(|id| &self.bindings[id.0].definition)
    }

    pub fn visible(&self, time: Time) -> impl Iterator<Item = &Rc<Definition>> {
        let live = self.bindings.iter().filter(move |it| (it.from..it.until).contains(&time));
        live.map(|binding| &binding.definition)
    }

    /// Those that appear together at `time`.
    pub fn defined_at(&self, time: Time) -> impl Iterator<Item = &Rc<Definition>> {
        let later = &self.bindings[self.bindings.partition_point(|it| it.from < time)..];
        let bound = later.iter().take_while(move |it| it.from == time).map(|it| &it.definition);
        bound.filter(move |it| it.time == time)
    }

    pub fn record_function(&mut self, id: FunctionId, definition: Rc<Definition>) {
        self.functions.insert(id, definition);
    }

    pub fn ids_of(&mut self, definition: &Rc<Definition>) -> &mut Vec<(Epoch, FunctionId)> {
        self.ids.entry(Rc::as_ptr(definition)).or_default()
    }

    /// A function's body is translated anew, since `mbe` now means its other arm.
    pub fn enter_logic(&mut self, definition: &Rc<Definition>) {
        if definition.defun().is_some_and(|it| it.is_program.replace(false)) {
            self.ids_of(definition).clear();
        }
    }

    pub fn of_function(&self, id: FunctionId) -> Option<&Rc<Definition>> {
        self.functions.get(&id)
    }
}

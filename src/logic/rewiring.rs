//! Gives some functions other bodies, by copying all that leads to them. The originals stay as they
//! are, for the searches that share them.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Function, FunctionId, Meaning, Term, TermKind, World};
use crate::lisp::Symbol;

pub struct Rewiring {
    world: Arc<World>,
    /// Further parameters of every copy, which are passed on unchanged.
    extra: Vec<Symbol>,
    /// A function that needs no copy maps to itself.
    targets: FxHashMap<FunctionId, FunctionId>,
}

impl Rewiring {
    /// No term may bind one of `extra`.
    pub fn new(world: &Arc<World>, extra: Vec<Symbol>) -> Rewiring {
        Rewiring { world: world.clone(), extra, targets: FxHashMap::default() }
    }

    /// Calls of `id` go to the result from now on, which is yet to be [defined](World::define).
    pub fn divert(&mut self, id: FunctionId) -> FunctionId {
        let function = self.world.function(id);
        let formals = [&function.formals[..], &self.extra].concat();
        let copy = self.world.add(Function { formals, meaning: OnceLock::new(), ..*function });
        self.targets.insert(id, copy);
        copy
    }

    /// Gives these the further parameters too, whether they need them or not. Their copies.
    pub fn include(&mut self, ids: &[FunctionId]) -> Vec<FunctionId> {
        let world = self.world.clone();
        let new = ids.iter().copied().filter(|id| !self.targets.contains_key(id)).collect_vec();
        for (id, copy) in new.iter().map(|id| (*id, self.divert(*id))).collect_vec() {
            let function = world.function(id);
            let formals = function.formals.iter().copied().map(Term::var).collect_vec();
            world
                .define(copy, function.body().map_or(Term::call(id, formals), |it| self.apply(it)));
        }
        ids.iter().map(|id| self.target(*id)).collect()
    }

    /// Calls of `id` stay as they are, whatever it leads to.
    pub fn keep(&mut self, id: FunctionId) {
        self.targets.insert(id, id);
    }

    fn target(&self, id: FunctionId) -> FunctionId {
        self.targets.get(&id).copied().unwrap_or(id)
    }

    /// Each original with its copy.
    pub fn copies(&self) -> impl Iterator<Item = (FunctionId, FunctionId)> {
        self.targets.iter().map(|(old, new)| (*old, *new)).filter(|(old, new)| old != new)
    }

    /// Requires that all that `term` reaches has its meaning.
    pub fn apply(&mut self, term: &Term) -> Term {
        let world = self.world.clone();
        let mut new: IndexSet<FunctionId, FxBuildHasher> = IndexSet::default();
        new.extend(term.callees().filter(|id| !self.targets.contains_key(id)));
        let (mut callers, mut next) = (FxHashMap::<_, Vec<_>>::default(), 0);
        while let Some(&id) = new.get_index(next) {
            for callee in &world.outline(id).callees {
                callers.entry(*callee).or_default().push(id);
                new.extend((!self.targets.contains_key(callee)).then_some(*callee));
            }
            next += 1;
        }
        let changed = callers.keys().copied().filter(|id| self.target(*id) != *id);
        let (mut pending, mut copied) = (changed.sorted().collect_vec(), Vec::new());
        while let Some(id) = pending.pop() {
            for caller in callers.remove(&id).unwrap_or_default() {
                if !self.targets.contains_key(&caller) {
                    copied.push((caller, self.divert(caller)));
                    pending.push(caller);
                }
            }
        }
        new.into_iter().for_each(|id| _ = self.targets.entry(id).or_insert(id));
        for (old, copy) in copied {
            let meaning = match world.function(old).meaning.get() {
                Some(Meaning::Defined(body)) => Meaning::Defined(self.redirected(body)),
                Some(Meaning::Sought(bound, condition)) => {
                    Meaning::Sought(bound.clone(), self.redirected(condition))
                }
                _ => unreachable!("a function that calls another has a term"),
            };
            world.function(copy).meaning.get_or_init(|| meaning);
        }
        self.redirected(term)
    }

    fn redirected(&self, term: &Term) -> Term {
        let inner = term.map_children(|child| self.redirected(child));
        match inner.kind() {
            TermKind::Call(id, arguments) if self.target(*id) != *id => {
                let extra = self.extra.iter().copied().map(Term::var);
                let call = Term::call(
                    self.target(*id),
                    arguments.iter().cloned().chain(extra).collect_vec(),
                );
                term.source().cloned().into_iter().fold(call, Term::with_source)
            }
            _ => inner,
        }
    }
}

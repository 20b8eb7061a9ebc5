//! What can be read off a definition without running it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Meter, deep};
use crate::lisp::Symbol;
use crate::logic::{FunctionId, Primitive, Term, TermKind, World};

pub struct FunctionFacts {
    pub is_recursive: bool,
    /// For each formal, whether the body takes it apart. This guides unfolding: a wrong guess
    /// costs precision only.
    pub takes_apart: Vec<bool>,
    pub is_natural: bool,
}

pub struct KnownFunctions<'a> {
    world: &'a World,
    meter: Meter,
    known: FxHashMap<FunctionId, Rc<FunctionFacts>>,
    recursive: FxHashMap<FunctionId, bool>,
}

impl<'a> KnownFunctions<'a> {
    pub fn new(world: &'a World, meter: Meter) -> Self {
        KnownFunctions {
            world,
            meter,
            known: FxHashMap::default(),
            recursive: FxHashMap::default(),
        }
    }

    pub fn of(&mut self, id: FunctionId) -> Rc<FunctionFacts> {
        if let Some(summary) = self.known.get(&id) {
            return summary.clone();
        }
        let function = self.world.function(id);
        let takes_apart = |&formal| function.body().is_some_and(|b| self.takes_apart(b, formal));
        let summary = Rc::new(FunctionFacts {
            takes_apart: function.formals.iter().map(takes_apart).collect(),
            is_recursive: self.is_recursive(id),
            is_natural: self.returns_natural(id, &mut FxHashSet::default()),
        });
        self.known.insert(id, summary.clone());
        summary
    }

    fn is_recursive(&mut self, id: FunctionId) -> bool {
        *self.recursive.entry(id).or_insert_with(|| {
            self.world.outline(id).callees.contains(&id) || self.meter.spend(0).is_err() || {
                let reached = self.world.reachable_from(id);
                self.meter.spend(reached.len() as u64).is_err() || reached.contains(&id)
            }
        })
    }

    fn takes_apart(&mut self, body: &Term, formal: Symbol) -> bool {
        let is_formal = |term: &Term| *term.kind() == TermKind::Var(formal);
        body.subterms().any(|term| match term.kind() {
            TermKind::Primitive(Primitive::Consp | Primitive::Car | Primitive::Cdr, arguments) => {
                is_formal(&arguments[0])
            }
            TermKind::Call(callee, arguments) => arguments.iter().enumerate().any(|(i, term)| {
                is_formal(term)
                    && !self.is_recursive(*callee)
                    && deep(|| self.of(*callee)).takes_apart[i]
            }),
            _ => false,
        })
    }

    /// By induction on the computation, the functions already `assumed` return naturals.
    fn returns_natural(&self, id: FunctionId, assumed: &mut FxHashSet<FunctionId>) -> bool {
        let body = self.world.function(id).body();
        !assumed.insert(id) || body.is_some_and(|body| self.is_natural(body, assumed))
    }

    fn is_natural(&self, term: &Term, assumed: &mut FxHashSet<FunctionId>) -> bool {
        deep(|| match term.kind() {
            TermKind::Quote(value) => value.as_integer().is_some_and(|n| n >= 0.into()),
            TermKind::If([_, branches @ ..]) => {
                branches.iter().all(|branch| self.is_natural(branch, assumed))
            }
            TermKind::Primitive(Primitive::Add | Primitive::Multiply, arguments) => {
                arguments.iter().all(|argument| self.is_natural(argument, assumed))
            }
            TermKind::Let(_, body) => self.is_natural(body, assumed),
            TermKind::Call(callee, _) => self.returns_natural(*callee, assumed),
            _ => false,
        })
    }
}

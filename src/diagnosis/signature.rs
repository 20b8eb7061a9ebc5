//! ACL2's rules for multiple values and stobjs, which the logic does not have but an edit must keep.
//!
//! Terms have lost some of what the rules need, so a body may seem to break them as it is. An edit is
//! therefore judged only by what it changes.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::deep;
use crate::lisp::{Symbol, sym};
use crate::logic::{FunctionId, Primitive, Term, TermKind, World};

/// For each value, the stobj that it is. Empty for a call whose function is still being looked at.
type Outputs = Vec<Option<Symbol>>;

pub struct Signatures<'a> {
    world: &'a World,
    is_stobj: &'a dyn Fn(Symbol) -> bool,
    known: FxHashMap<FunctionId, Outputs>,
    breaches: usize,
}

impl<'a> Signatures<'a> {
    pub fn new(world: &'a World, is_stobj: &'a dyn Fn(Symbol) -> bool) -> Self {
        Signatures { world, is_stobj, known: FxHashMap::default(), breaches: 0 }
    }

    /// Whether a function with the body `old` is still admitted with `new`.
    pub fn are_kept(&mut self, old: &Term, new: &Term) -> bool {
        let [old, new] =
            [old, new].map(|it| (self.outputs(it), std::mem::take(&mut self.breaches)));
        old.0 == new.0 && new.1 <= old.1
    }

    fn stobj(&self, name: Symbol) -> Option<Symbol> {
        Some(name).filter(|it| (self.is_stobj)(*it))
    }

    fn expect(&mut self, term: &Term, names: impl IntoIterator<Item = Symbol>) {
        let (found, wanted) = (self.outputs(term), names.into_iter().map(|it| self.stobj(it)));
        self.breaches += usize::from(!found.is_empty() && !found.into_iter().eq(wanted));
    }

    fn expect_ordinary(&mut self, term: &Term) {
        self.expect(term, [Symbol::NIL]);
    }

    fn outputs(&mut self, term: &Term) -> Outputs {
        deep(|| match term.kind() {
            TermKind::Var(name) => vec![self.stobj(*name)],
            TermKind::If([test, then, otherwise]) => {
                self.expect_ordinary(test);
                let [a, b] = [then, otherwise].map(|it| self.outputs(it));
                self.breaches += usize::from(a != b && !a.is_empty() && !b.is_empty());
                if a.len() < b.len() { b } else { a }
            }
            TermKind::Let(bindings, body) => match (&bindings[..], body.kind()) {
                ([(whole, values)], TermKind::Let(parts, rest))
                    if parts.len() > 1 && parts[0].1 == Term::var(*whole).to(Primitive::Car) =>
                {
                    self.expect(values, parts.iter().map(|it| it.0));
                    self.outputs(rest)
                }
                _ => {
                    bindings.iter().for_each(|(name, value)| self.expect(value, [*name]));
                    self.outputs(body)
                }
            },
            TermKind::Primitive(Primitive::Cons, _)
                if term.source().is_some_and(|it| *it.car() == sym!("MV").into()) =>
            {
                let tails = std::iter::successors(Some(term), |it| it.children().nth(1));
                let values = tails.filter_map(|it| it.children().next()).collect_vec();
                values.into_iter().flat_map(|it| self.argument(it, true)).collect()
            }
            TermKind::Call(id, arguments) => self.call(*id, arguments),
            _ => {
                term.children().for_each(|it| self.expect_ordinary(it));
                vec![None]
            }
        })
    }

    /// A stobj is passed only as its own variable.
    fn argument(&mut self, term: &Term, may_be_stobj: bool) -> Outputs {
        match term.kind() {
            TermKind::Var(name) if may_be_stobj => return vec![self.stobj(*name)],
            _ => self.expect_ordinary(term),
        }
        vec![None]
    }

    fn call(&mut self, id: FunctionId, arguments: &[Term]) -> Outputs {
        let function = self.world.function(id);
        for (formal, argument) in function.formals.iter().zip(arguments) {
            let wanted = self.stobj(*formal);
            self.breaches += usize::from(self.argument(argument, wanted.is_some()) != [wanted]);
        }
        // This is how an updater is defined.
        if function.built_in
            && function.name.name().starts_with("UPDATE-NTH")
            && let Some(TermKind::Var(name)) = arguments.last().map(Term::kind)
        {
            return vec![self.stobj(*name)];
        }
        if !self.known.contains_key(&id) {
            self.known.insert(id, Vec::new());
            let breaches = self.breaches;
            let outputs = function.body().map(|it| self.outputs(it));
            self.breaches = breaches;
            self.known.insert(id, outputs.unwrap_or_else(|| vec![None]));
        }
        self.known[&id].clone()
    }
}

//! Terms: formulas with every macro expanded and every function resolved.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{FunctionId, Primitive};
use crate::budget::deep;
use crate::lisp::{Object, Symbol};

/// An immutable term. Cheap to clone. Equality is structural, and ignores sources.
#[derive(Clone, Debug)]
pub struct Term(Arc<TermNode>);

#[derive(Debug)]
struct TermNode {
    kind: TermKind,
    source: Option<Object>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TermKind {
    Var(Symbol),
    Quote(Object),
    /// Test, then, else. Only the branch taken is evaluated.
    If([Term; 3]),
    /// The first term unless it is `nil`, else the second: `(if a a b)` without the copy.
    Or([Term; 2]),
    /// Binds the variables in parallel; the body also sees the variables around it.
    Let(Vec<(Symbol, Term)>, Term),
    Primitive(Primitive, Vec<Term>),
    Call(FunctionId, Vec<Term>),
}

impl Term {
    pub fn new(kind: TermKind) -> Term {
        Term(Arc::new(TermNode { kind, source: None }))
    }

    /// The same term, recorded as the translation of `form`.
    pub fn with_source(mut self, form: Object) -> Term {
        match Arc::get_mut(&mut self.0) {
            Some(node) => node.source = Some(form),
            None => self.0 = Arc::new(TermNode { kind: self.kind().clone(), source: Some(form) }),
        }
        self
    }

    pub fn var(name: Symbol) -> Term {
        Term::new(TermKind::Var(name))
    }

    pub fn quote(value: impl Into<Object>) -> Term {
        Term::new(TermKind::Quote(value.into()))
    }

    pub fn branch(test: Term, then: Term, otherwise: Term) -> Term {
        Term::new(TermKind::If([test, then, otherwise]))
    }

    pub fn primitive(primitive: Primitive, arguments: impl Into<Vec<Term>>) -> Term {
        Term::new(TermKind::Primitive(primitive, arguments.into()))
    }

    pub fn call(function: FunctionId, arguments: impl Into<Vec<Term>>) -> Term {
        Term::new(TermKind::Call(function, arguments.into()))
    }

    pub fn cons(car: Term, cdr: Term) -> Term {
        Term::primitive(Primitive::Cons, [car, cdr])
    }

    pub fn equal(self, other: Term) -> Term {
        Term::primitive(Primitive::Equal, [self, other])
    }

    /// `(primitive self)`.
    pub fn to(&self, primitive: Primitive) -> Term {
        Term::primitive(primitive, [self.clone()])
    }

    /// `(or term...)`.
    pub fn or(terms: impl IntoIterator<Item = Term, IntoIter: DoubleEndedIterator>) -> Term {
        let disjoin = |rest, term| Term::new(TermKind::Or([term, rest]));
        terms.into_iter().rev().reduce(disjoin).unwrap_or_else(|| Term::quote(false))
    }

    /// `(and term...)`.
    pub fn and(terms: impl IntoIterator<Item = Term, IntoIter: DoubleEndedIterator>) -> Term {
        let conjoin = |rest, term| Term::branch(term, rest, Term::quote(false));
        terms.into_iter().rev().reduce(conjoin).unwrap_or_else(|| Term::quote(true))
    }

    /// `(not term)`.
    pub fn negation(term: Term) -> Term {
        Term::branch(term, Term::quote(false), Term::quote(true))
    }

    /// `(implies hypothesis conclusion)`, lazy so that no fuel goes on a conclusion in vain.
    pub fn implies(hypothesis: Term, conclusion: Term) -> Term {
        let truth = Term::branch(conclusion, Term::quote(true), Term::quote(false));
        Term::branch(hypothesis, truth, Term::quote(true))
    }

    pub fn kind(&self) -> &TermKind {
        &self.0.kind
    }

    /// The outermost form, as written, that translated to this term.
    pub fn source(&self) -> Option<&Object> {
        self.0.source.as_ref()
    }

    pub fn as_constant(&self) -> Option<&Object> {
        if let TermKind::Quote(value) = self.kind() { Some(value) } else { None }
    }

    pub fn is_nil(&self) -> bool {
        self.as_constant().is_some_and(Object::is_nil)
    }

    pub fn is_t(&self) -> bool {
        self.as_constant() == Some(&Object::T)
    }

    /// The immediate subterms, in the order of evaluation.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Term> {
        let (bindings, terms): (&[(Symbol, Term)], &[Term]) = match self.kind() {
            TermKind::Var(_) | TermKind::Quote(_) => (&[], &[]),
            TermKind::If(parts) => (&[], parts),
            TermKind::Or(parts) => (&[], parts),
            TermKind::Let(bindings, body) => (bindings, std::slice::from_ref(body)),
            TermKind::Primitive(_, arguments) | TermKind::Call(_, arguments) => (&[], arguments),
        };
        bindings.iter().map(|(_, value)| value).chain(terms)
    }

    /// The same term, with the same source, on what `change` makes of each of its children.
    pub fn map_children(&self, mut change: impl FnMut(&Term) -> Term) -> Term {
        let mut kind = self.kind().clone();
        let (bindings, terms): (&mut [(Symbol, Term)], &mut [Term]) = match &mut kind {
            TermKind::Var(_) | TermKind::Quote(_) => return self.clone(),
            TermKind::If(parts) => (&mut [], parts),
            TermKind::Or(parts) => (&mut [], parts),
            TermKind::Let(bindings, body) => (bindings, std::slice::from_mut(body)),
            TermKind::Primitive(_, parts) | TermKind::Call(_, parts) => (&mut [], parts),
        };
        let children = bindings.iter_mut().map(|(_, value)| value).chain(terms);
        children.for_each(|child| *child = deep(|| change(child)));
        Term(Arc::new(TermNode { kind, source: self.0.source.clone() }))
    }

    /// This term under those of `bindings` that it uses: the others might not return.
    pub fn under(self, bindings: &[(Symbol, Term)]) -> Term {
        let free = self.free_set();
        let used: Vec<_> = bindings.iter().filter(|(it, _)| free.contains(it)).cloned().collect();
        if used.is_empty() { self } else { Term::new(TermKind::Let(used, self)) }
    }

    /// This term and all below it, parents first.
    pub fn subterms(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().rev());
            Some(next)
        })
    }

    /// The functions called, with repeats.
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.subterms().filter_map(|term| match term.kind() {
            TermKind::Call(function, _) => Some(*function),
            _ => None,
        })
    }

    /// In the order of their first occurrence.
    pub fn free_variables(&self) -> Vec<Symbol> {
        self.free_set().into_iter().collect()
    }

    fn free_set(&self) -> IndexSet<Symbol, FxBuildHasher> {
        let mut free = IndexSet::default();
        self.collect_free(&mut FxHashMap::default(), &mut free);
        free
    }

    /// `bound` counts the `let`s around this term that bind each name.
    fn collect_free(
        &self,
        bound: &mut FxHashMap<Symbol, u32>,
        free: &mut IndexSet<Symbol, FxBuildHasher>,
    ) {
        deep(|| match self.kind() {
            TermKind::Var(name) if bound.get(name).is_none_or(|lets| *lets == 0) => {
                _ = free.insert(*name)
            }
            TermKind::Let(bindings, body) => {
                bindings.iter().for_each(|(_, value)| value.collect_free(bound, free));
                bindings.iter().for_each(|(name, _)| *bound.entry(*name).or_default() += 1);
                body.collect_free(bound, free);
                bindings.iter().for_each(|(name, _)| *bound.entry(*name).or_default() -= 1);
            }
            _ => self.children().for_each(|child| child.collect_free(bound, free)),
        });
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || deep(|| self.kind() == other.kind())
    }
}

impl Drop for TermNode {
    /// A long `list` or `cond` is a deep term, whose derived drop could overflow the stack.
    fn drop(&mut self) {
        let kind = std::mem::replace(&mut self.kind, TermKind::Var(Symbol::NIL));
        deep(|| drop(kind));
    }
}

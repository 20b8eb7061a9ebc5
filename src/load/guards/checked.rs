//! Terms that carry, at each call, what that call requires.

use std::sync::Arc;

use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::logic::{FunctionId, Term, TermKind, World};
use crate::source::Place;

/// Which requirements count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Those of ACL2's guard verification, where `implies` is a function like any other.
    Guards,
    /// The same with `implies` lazy, as ACL2s has it.
    Contracts,
    /// Those that a run checks, which does not compare the arms of `mbe`.
    Run,
    /// Only input contracts, outside which a value is unspecified.
    Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Guard(Symbol),
    Input(Symbol),
    Output,
    /// Some clause of a `match` must fit.
    Match,
    /// An error must not be reached.
    Unreachable,
    /// What `the`, a type declaration, `assert$`, `mbe` or `mbt` says must be so.
    Assertion,
}

/// A form that requires something of some values.
#[derive(Clone, Debug)]
pub struct Site {
    pub demand: Demand,
    pub call: Object,
    pub place: Place,
    /// As the caller wrote them.
    pub arguments: Vec<Object>,
    /// The names that the conjuncts have for the arguments.
    pub formals: Vec<Symbol>,
    pub conjuncts: Vec<Object>,
}

/// The sites of a term, and the function whose calls mark them in it.
pub struct Marks {
    function: FunctionId,
    sites: Vec<Site>,
}

/// Only the translator and [`Marks`] see marks. No engine is given one.
pub enum Mark<'a> {
    /// The first term is there for its requirements alone, and the second gives the value.
    Then(&'a Term, &'a Term),
    /// A term for each of the site's arguments, and for each of its conjuncts. None has marks.
    Require(&'a Site, &'a [Term], &'a [Term]),
}

/// Everything that it reaches has been translated.
pub struct MarkedTerm {
    pub world: Arc<World>,
    pub variables: Vec<Symbol>,
    pub term: Term,
    pub marks: Marks,
}

impl Marks {
    pub(in crate::load) fn new(function: FunctionId) -> Marks {
        Marks { function, sites: Vec::new() }
    }

    pub(in crate::load) fn then(&self, first: Term, value: Term) -> Term {
        Term::call(self.function, [Term::quote(false), first, value])
    }

    pub(in crate::load) fn require(&mut self, site: Site, terms: Vec<Term>) -> Term {
        let index = Term::quote(Object::Int(self.sites.len() as i64));
        self.sites.push(site);
        Term::call(self.function, [vec![index], terms].concat())
    }

    pub fn of<'a>(&'a self, term: &'a Term) -> Option<Mark<'a>> {
        let TermKind::Call(function, parts) = term.kind() else { return None };
        (*function == self.function).then(|| match parts[0].as_constant() {
            Some(&Object::Int(index)) => {
                let site = &self.sites[index as usize];
                let (arguments, conjuncts) = parts[1..].split_at(site.arguments.len());
                Mark::Require(site, arguments, conjuncts)
            }
            _ => Mark::Then(&parts[1], &parts[2]),
        })
    }

    /// `term` without its marks.
    pub fn value(&self, term: &Term) -> Term {
        match self.of(term) {
            Some(Mark::Then(_, last)) => term
                .source()
                .into_iter()
                .cloned()
                .fold(deep(|| self.value(last)), Term::with_source),
            Some(Mark::Require(..)) => Term::quote(true),
            None => term.map_children(|child| self.value(child)),
        }
    }
}

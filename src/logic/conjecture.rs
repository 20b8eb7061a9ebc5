//! A formula to refute, split into hypotheses and a conclusion.

use std::sync::Arc;

use super::{Bindings, FunctionId, Hints, Term, TermKind, World};
use crate::budget::deep;
use crate::lisp::{Object, Package, Symbol};
use crate::source::Place;

/// Every function that it can reach has been translated.
#[derive(Clone, Debug)]
pub struct Conjecture {
    pub world: Arc<World>,
    /// The package that it was read in, and that its values are printed in.
    pub package: Package,
    pub formula: Term,
    pub variables: Vec<Symbol>,
    /// The formula is `nil` exactly when no hypothesis is and the conclusion is.
    pub hypotheses: Vec<Term>,
    pub conclusion: Term,
    /// If there are any, a counterexample still refutes it, but their absence says nothing.
    pub interpretations: Vec<Interpretation>,
    pub hints: Option<Arc<Hints>>,
}

/// One legal reading of a function that no definition fixes.
#[derive(Clone, Debug)]
pub struct Interpretation {
    pub function: FunctionId,
    pub name: Symbol,
    /// Where the reading comes from, as in "its local witness".
    pub source: &'static str,
    pub place: Place,
    /// A call on the formals, and what that is taken to be.
    pub definition: Option<(Object, Object)>,
    /// If a search chose it.
    pub found: Option<Reading>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// A form over the function's formals.
    Everywhere(Object),
    /// Its value on some arguments. Elsewhere any that its constraints allow will do.
    At(Vec<(Vec<Object>, Object)>),
}

impl Interpretation {
    pub const BY_ATTACHMENT: &str = "its attachment";
    pub const BY_NOTHING: &str = "no definition";

    /// False of a function that was given no value, and so has no reading to show.
    pub fn is_read(&self) -> bool {
        self.source != Self::BY_NOTHING
    }

    pub fn is_attached(&self) -> bool {
        self.source == Self::BY_ATTACHMENT
    }
}

impl Conjecture {
    /// Terms that all hold exactly when `term` does.
    pub fn conjuncts(term: &Term) -> Vec<Term> {
        let mut conjuncts = Vec::new();
        collect_conjuncts(term, &mut conjuncts);
        conjuncts
    }

    pub fn new(world: Arc<World>, package: Package, formula: Term) -> Conjecture {
        let (hypotheses, conclusion) = split(&formula);
        let variables = formula.free_variables();
        Conjecture {
            world,
            package,
            formula,
            variables,
            hypotheses,
            conclusion,
            interpretations: Vec::new(),
            hints: None,
        }
    }

    /// For a term over its variables, the places of those that the term has free.
    pub fn places_in(&self) -> impl Fn(&Term) -> Vec<usize> {
        let places: Bindings<usize> = self.variables.iter().copied().zip(0..).collect();
        move |term| term.free_variables().iter().filter_map(|it| places.get(*it).copied()).collect()
    }

    /// The conjecture whose counterexamples are the assignments that satisfy `condition`.
    pub fn that_nothing_satisfies(world: Arc<World>, package: Package, condition: Term) -> Self {
        Conjecture::new(world, package, Term::implies(condition, Term::quote(false)))
    }
}

fn split(formula: &Term) -> (Vec<Term>, Term) {
    deep(|| match formula.kind() {
        TermKind::If([test, then, otherwise]) if then.is_t() && otherwise.is_nil() => split(test),
        TermKind::If([test, then, otherwise]) if otherwise.is_t() && !then.is_nil() => {
            let (later, conclusion) = split(then);
            let mut hypotheses = Vec::new();
            collect_conjuncts(test, &mut hypotheses);
            hypotheses.extend(later);
            (hypotheses, conclusion)
        }
        TermKind::Let(bindings, body) => match split(body) {
            (hypotheses, _) if hypotheses.is_empty() => (hypotheses, formula.clone()),
            (hypotheses, conclusion) => {
                let under = |part: Term| part.under(bindings);
                (hypotheses.into_iter().map(under).collect(), under(conclusion))
            }
        },
        _ => (Vec::new(), formula.clone()),
    })
}

fn collect_conjuncts(term: &Term, conjuncts: &mut Vec<Term>) {
    match term.kind() {
        TermKind::If([first, rest, otherwise]) if otherwise.is_nil() => deep(|| {
            collect_conjuncts(first, conjuncts);
            collect_conjuncts(rest, conjuncts);
        }),
        _ if term.is_t() => {}
        _ => conjuncts.push(term.clone()),
    }
}

//! Core forms whose arguments are all terms.

use std::iter;

use super::MANY;
use crate::lisp::{Object, number};
use crate::logic::Primitive::{self, Add, Car, Cdr, Cons, Consp, Equal, Less, Multiply};
use crate::logic::{Term, TermKind};

/// A name, the least and the most arguments, and how they combine.
type Operator = (&'static str, usize, usize, fn(Vec<Term>) -> Term);

const OPERATORS: &[Operator] = &[
    ("IF", 3, 3, |terms| Term::new(TermKind::If(exactly(terms)))),
    ("AND", 0, MANY, |terms| Term::and(terms)),
    ("OR", 0, MANY, Term::or),
    ("NOT", 1, 1, |terms| Term::negation(only(terms))),
    ("NULL", 1, 1, |terms| Term::negation(only(terms))),
    ("IMPLIES", 2, 2, |terms| {
        let [hypothesis, conclusion] = exactly(terms);
        Term::implies(hypothesis, conclusion)
    }),
    ("ATOM", 1, 1, |terms| Term::negation(Term::primitive(Consp, terms))),
    ("ENDP", 1, 1, |terms| Term::negation(Term::primitive(Consp, terms))),
    ("EQ", 2, 2, |terms| Term::primitive(Equal, terms)),
    ("EQL", 2, 2, |terms| Term::primitive(Equal, terms)),
    ("=", 2, 2, |terms| Term::primitive(Equal, terms)),
    ("INT=", 2, 2, |terms| Term::primitive(Equal, terms)),
    ("/=", 2, 2, |terms| Term::negation(Term::primitive(Equal, terms))),
    ("LIST", 0, MANY, list),
    ("MV", 2, MANY, list),
    ("LIST*", 1, MANY, |terms| nest(Cons, terms)),
    ("+", 0, MANY, |terms| arithmetic(Add, 0, terms)),
    ("*", 0, MANY, |terms| arithmetic(Multiply, 1, terms)),
    ("-", 1, 2, |terms| inverse(Add, Primitive::Negate, number::negate, terms)),
    ("/", 1, 2, |terms| inverse(Multiply, Primitive::Reciprocal, number::reciprocal, terms)),
    ("1+", 1, 1, |terms| Term::primitive(Add, [Term::quote(Object::Int(1)), only(terms)])),
    ("1-", 1, 1, |terms| Term::primitive(Add, [Term::quote(Object::Int(-1)), only(terms)])),
    (">", 2, 2, greater),
    ("<=", 2, 2, |terms| Term::negation(greater(terms))),
    (">=", 2, 2, |terms| Term::negation(Term::primitive(Less, terms))),
    ("FORCE", 1, 1, only),
    ("CASE-SPLIT", 1, 1, only),
    ("HIDE", 1, 1, only),
    ("DOUBLE-REWRITE", 1, 1, only),
    ("EC-CALL", 1, 1, only),
    ("NON-EXEC", 1, 1, only),
];

const ORDINALS: [&str; 10] =
    ["FIRST", "SECOND", "THIRD", "FOURTH", "FIFTH", "SIXTH", "SEVENTH", "EIGHTH", "NINTH", "TENTH"];

pub fn find(name: &str) -> Option<&'static Operator> {
    OPERATORS.iter().find(|operator| operator.0 == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    OPERATORS.iter().map(|operator| operator.0).chain(ORDINALS).chain(["REST"])
}

/// The steps, innermost first, of an accessor such as `cadr` or `third`.
pub fn path(name: &str) -> Option<Vec<Primitive>> {
    if let Some(index) = ORDINALS.iter().position(|ordinal| *ordinal == name) {
        return Some(iter::repeat_n(Cdr, index).chain([Car]).collect());
    }
    let letters = if name == "REST" { "D" } else { name.strip_prefix('C')?.strip_suffix('R')? };
    let step = |letter| match letter {
        'A' => Some(Car),
        'D' => Some(Cdr),
        _ => None,
    };
    (1..=4).contains(&letters.len()).then(|| letters.chars().rev().map(step).collect())?
}

/// Element `index` of `list`.
pub fn element(index: usize, list: Term) -> Term {
    Term::primitive(Car, [(0..index).fold(list, |rest, _| Term::primitive(Cdr, [rest]))])
}

fn exactly<const N: usize>(terms: Vec<Term>) -> [Term; N] {
    terms.try_into().expect("the arity was checked")
}

fn only(terms: Vec<Term>) -> Term {
    let [term] = exactly(terms);
    term
}

fn greater(mut terms: Vec<Term>) -> Term {
    terms.reverse();
    Term::primitive(Less, terms)
}

/// Associates to the right.
fn nest(primitive: Primitive, terms: Vec<Term>) -> Term {
    let apply = |rest, term| Term::primitive(primitive, [term, rest]);
    terms.into_iter().rev().reduce(apply).expect("there is a term")
}

fn list(mut terms: Vec<Term>) -> Term {
    terms.push(Term::quote(false));
    nest(Cons, terms)
}

/// A lone argument is still combined with `unit`, which turns a non-number into 0.
fn arithmetic(primitive: Primitive, unit: i64, mut terms: Vec<Term>) -> Term {
    if terms.len() < 2 {
        terms.insert(0, Term::quote(Object::Int(unit)));
    }
    nest(primitive, terms)
}

/// `(- x y)` is `(+ x (- y))`, and `/` likewise.
fn inverse(
    combine: Primitive,
    invert: Primitive,
    invert_constant: fn(&Object) -> Object,
    mut terms: Vec<Term>,
) -> Term {
    let last = only(terms.split_off(terms.len() - 1));
    terms.push(match last.as_constant() {
        Some(constant) => Term::quote(invert_constant(constant)),
        None => Term::primitive(invert, [last]),
    });
    nest(combine, terms)
}

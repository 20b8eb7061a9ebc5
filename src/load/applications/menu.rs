//! The functions that a variable ranges over, and the recast in which it does.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::lisp::{Object, Symbol};
use crate::load::template::{self, PRIVATE};
use crate::logic::{Conjecture, Recast, RecastKind, Term};

/// By arity, simplest first. Lambda objects are translated, as `apply$` needs them.
const STOCK: [&str; 3] = [
    "((lambda () 'nil) (lambda () 't) (lambda () '0) (lambda () '1))",
    "(identity not unary-- car cdr consp len natp evenp
      (lambda (x) 'nil) (lambda (x) 't) (lambda (x) '0) (lambda (x) (binary-+ '1 x))
      (lambda (x) (binary-+ x x)) (lambda (x) (cons x 'nil)) (lambda (x) (revappend x 'nil)))",
    "(cons binary-+ equal < binary-* binary-append max
      (lambda (x y) x) (lambda (x y) y) (lambda (x y) 'nil) (lambda (x y) 't)
      (lambda (x y) (cons y x)) (lambda (x y) (binary-+ '1 y)) (lambda (x y) (not (equal x y)))
      (lambda (x y) (binary-+ x (unary-- y))) (lambda (x y) (not (< y x))))",
];

/// What is tried where the number of arguments cannot be seen.
pub fn or_usual(arities: &BTreeSet<usize>) -> Vec<usize> {
    if arities.is_empty() { vec![1, 2] } else { arities.iter().copied().collect() }
}

/// Small functions of `arity` arguments that need no warrant.
pub fn stock(arity: usize) -> Vec<Object> {
    let text = STOCK.get(arity).map(|it| (*it).to_owned()).unwrap_or_else(|| {
        let formals = (1..=arity).map(|at| format!("x{at}")).collect_vec();
        let nest = |name, last: &str| {
            formals.iter().rfold(last.to_owned(), |rest, it| format!("({name} {it} {rest})"))
        };
        let others = ["'nil".into(), "'t".into(), nest("cons", "'nil"), nest("binary-+", "'0")];
        let lambda = |body| format!("(lambda ({}) {body})", formals.join(" "));
        format!("({})", formals.iter().chain(&others).map(lambda).join(" "))
    });
    template::read(&text).iter().cloned().collect()
}

/// Each variable with a menu is chosen from it by Booleans, so that every scope holds all of it.
pub fn recast(conjecture: &Conjecture, menus: Vec<(Symbol, Vec<Object>)>) -> Recast {
    let (mut types, mut values) = (Vec::new(), Vec::new());
    for (number, (name, menu)) in menus.iter().enumerate() {
        let bit = |at| Symbol::with_home(PRIVATE, &format!("CHOICE-{number}-{at}"));
        let formals = (0..menu.len().next_power_of_two().ilog2()).map(bit).collect_vec();
        let bits = formals.iter().copied().map(Term::var).collect_vec();
        let is_boolean =
            |bit: &Term| Term::or([false, true].map(|it| bit.clone().equal(Term::quote(it))));
        types.extend(bits.iter().map(is_boolean));
        // In the formula itself, the menu's symbols would count among the atoms of every scope.
        let chosen = conjecture.world.declare("CHOSEN", &formals);
        conjecture.world.define(chosen, choice(&bits, menu));
        values.push((*name, Term::call(chosen, bits)));
    }
    conjecture.recast(types, values, RecastKind::Functions(menus))
}

/// It is the first of `menu` where all `bits` are `nil`.
fn choice(bits: &[Term], menu: &[Object]) -> Term {
    if let [only] = menu {
        return Term::quote(only.clone());
    }
    let (early, late) = menu.split_at(menu.len().div_ceil(2));
    Term::branch(bits[0].clone(), choice(&bits[1..], late), choice(&bits[1..], early))
}

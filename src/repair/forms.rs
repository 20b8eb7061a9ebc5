//! Builds formulas as the user would write them.

use std::sync::Arc;

use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};

fn is_call_of(form: &Object, names: [&str; 2]) -> bool {
    form.car().as_symbol().is_some_and(|it| names.contains(&it.name()))
}

/// The conjuncts that `formula` assumes, if it is an implication.
pub fn hypotheses(formula: &Object) -> Vec<Object> {
    match formula.nth(1) {
        _ if !is_call_of(formula, ["IMPLIES", "=>"]) => Vec::new(),
        all if is_call_of(all, ["AND", "^"]) => all.cdr().iter().cloned().collect(),
        only => vec![only.clone()],
    }
}

/// `formula` with more hypotheses, after those that it has.
pub fn with_hypotheses(formula: &Object, added: &[Object]) -> Object {
    let conclusion = if is_call_of(formula, ["IMPLIES", "=>"]) { formula.nth(2) } else { formula };
    let hypothesis = match [&hypotheses(formula), added].concat() {
        all if all.len() == 1 => all[0].clone(),
        all => Object::form(sym!("AND"), all),
    };
    Object::form(sym!("IMPLIES"), [hypothesis, conclusion.clone()])
}

pub fn negation(form: &Object) -> Object {
    match form.car().as_symbol().map(Symbol::acl2_name) {
        Some("NOT") => form.nth(1).clone(),
        Some("<") => Object::form(sym!("<="), [form.nth(2).clone(), form.nth(1).clone()]),
        Some("CONSP") => Object::form(sym!("ATOM"), [form.nth(1).clone()]),
        _ => Object::form(sym!("NOT"), [form.clone()]),
    }
}

/// `form` with arguments replaced wherever `change` gives something, outermost first.
pub fn rewrite(form: &Object, change: &dyn Fn(&Object) -> Option<Object>) -> Object {
    change(form).unwrap_or_else(|| match form {
        Object::Cons(pair) if pair.car != sym!("QUOTE").into() && form.is_true_list() => {
            let head = if pair.car.is_cons() {
                deep(|| rewrite(&pair.car, change))
            } else {
                pair.car.clone()
            };
            Object::cons(
                head,
                Object::list(pair.cdr.iter().map(|part| deep(|| rewrite(part, change)))),
            )
        }
        _ => form.clone(),
    })
}

/// `form` with the very cons `old` replaced.
pub fn replace(form: &Object, old: &Object, new: &Object) -> Object {
    rewrite(form, &|part| match (part, old) {
        (Object::Cons(a), Object::Cons(b)) if Arc::ptr_eq(a, b) => Some(new.clone()),
        _ => None,
    })
}

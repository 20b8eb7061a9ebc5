//! `defevaluator`: an evaluator for the terms over some functions, as the witness of its constraints.

use std::iter::repeat_n;

use itertools::Itertools;

use super::{open, wrappers};
use crate::lisp::{Object, Symbol};
use crate::load::syntax::head;
use crate::load::template::form;
use crate::load::translate;
use crate::logic::Primitive;

/// The head of an event that stands for the theorems about an evaluator. No file can spell it.
pub const UNLISTED_CONSTRAINTS: &str = "unlisted constraints";

pub fn is_evaluator(event: &Object) -> bool {
    event
        .car()
        .as_symbol()
        .is_some_and(|it| matches!(it.name(), "DEFEVALUATOR" | "DEFEVALUATOR-FAST"))
}

/// The `encapsulate` that `(defevaluator one many ((function formal...)...))` stands for.
pub fn expand(event: &Object) -> Object {
    let (one, many) = (event.nth(1), event.nth(2));
    let clause = |call: &Object| {
        let argument = |index| form!("($one (nth $index (cdr x)) a)", one, index);
        let arguments: Vec<Object> = (0..call.cdr().iter().count()).map(argument).collect();
        form!("((eq (car x) '$function) ($function @arguments))", function = call.car(), arguments)
    };
    let clauses: Vec<Object> = event.nth(3).iter().map(clause).collect();
    form!(
        "(encapsulate ((($one * *) => *) (($many * *) => *))
           (local (mutual-recursion
             (defun $one (x a)
               (cond ((symbolp x) (and x (cdr (assoc-equal x a))))
                     ((atom x) nil)
                     ((eq (car x) 'quote) (cadr x))
                     ((consp (car x)) ($one (caddar x) (pairlis$ (cadar x) ($many (cdr x) a))))
                     @clauses))
             (defun $many (x a)
               (and (consp x) (cons ($one (car x) a) ($many (cdr x) a))))))
           ($unlisted))",
        unlisted = Symbol::acl2(UNLISTED_CONSTRAINTS),
        one,
        many,
        clauses
    )
}

/// The `defevaluator` whose constraints include all that this `encapsulate` exports, if any does.
pub fn recognise(encapsulate: &Object) -> Option<Object> {
    let [one, many] = encapsulate.nth(1).iter().map(open::signature_name).collect_array()?;
    let general = form!(
        "((implies (and (consp x) (syntaxp (not (equal a ''nil))) (not (equal (car x) 'quote)))
                   (equal ($one x a) ($one (cons (car x) (kwote-lst ($many (cdr x) a))) nil)))
          (implies (symbolp x) (equal ($one x a) (and x (cdr (assoc-equal x a)))))
          (implies (and (consp x) (equal (car x) 'quote)) (equal ($one x a) (cadr x)))
          (implies (and (consp x) (consp (car x)))
                   (equal ($one x a)
                          ($one (caddr (car x)) (pairlis$ (cadr (car x)) ($many (cdr x) a)))))
          (implies (not (consp x-lst)) (equal ($many x-lst a) nil))
          (implies (consp x-lst)
                   (equal ($many x-lst a) (cons ($one (car x-lst) a) ($many (cdr x-lst) a))))
          (implies (and (not (consp x)) (not (symbolp x))) (equal ($one x a) nil))
          (implies (and (consp x) (not (consp (car x))) (not (symbolp (car x))))
                   (equal ($one x a) nil)))",
        one,
        many
    );
    let mut pending = encapsulate.iter().skip(2).cloned().collect_vec();
    let (mut calls, mut is_evaluator) = (Vec::new(), false);
    while let Some(event) = pending.pop() {
        match head(&event) {
            "DEFTHM" | "DEFTHMD" if general.iter().contains(event.nth(2)) => is_evaluator = true,
            "DEFTHM" | "DEFTHMD" => calls.push(interpreted_call(one, event.nth(2))?),
            "LOCAL" | "IN-THEORY" | "SET-INHIBIT-WARNINGS" | "VALUE-TRIPLE" | "LOGIC" => {}
            "RECORD-EXPANSION" => pending.push(event.nth(2).clone()),
            name => pending.extend(wrappers::wrapped(name, &event)?.iter().cloned()),
        }
    }
    calls.reverse();
    is_evaluator.then(|| form!("(defevaluator $one $many $calls)", one, many, calls))
}

/// The call in `formula`, if that says no more than that `one` interprets its function.
fn interpreted_call(one: &Object, formula: &Object) -> Option<Object> {
    let call = formula.nth(2).nth(2);
    let expected = form!(
        "(implies (and (consp x) (equal (car x) '$function)) (equal ($one x a) $call))",
        function = call.car(),
        one,
        call
    );
    let is_in_place = |(index, argument): (usize, &Object)| {
        let (mut part, mut steps) = (argument.nth(1), Vec::new());
        while let Some(path) = translate::path(head(part)) {
            steps.extend(path.into_iter().rev());
            part = part.nth(1);
        }
        let wanted = [Primitive::Car].into_iter().chain(repeat_n(Primitive::Cdr, index + 1));
        *argument == form!("($one $path a)", one, path = argument.nth(1))
            && *part == form!("x")
            && steps.into_iter().eq(wanted)
    };
    (*formula == expected && call.cdr().iter().enumerate().all(is_in_place)).then(|| call.clone())
}

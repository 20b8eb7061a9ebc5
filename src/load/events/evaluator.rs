//! `defevaluator`: an evaluator for the terms over some functions, as the witness of its constraints.

use crate::lisp::Object;
use crate::load::template::form;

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
               (and (consp x) (cons ($one (car x) a) ($many (cdr x) a)))))))",
        one,
        many,
        clauses
    )
}

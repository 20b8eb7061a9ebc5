//! What `apply$`, `loop$` and `flet` refuse. Their values are compared with ACL2's elsewhere.

use super::outcomes;

fn outcome(formula: &str) -> String {
    outcomes(&format!(
        "(defun$ twice (x) (list x x))
         (defun bare (x) x)
         (defun$ each-twice (l) (loop$ for x in l collect (twice x)))
         (defun$ call (f x) (apply$ f (list x)))
         (thm {formula})"
    ))
}

#[test]
fn a_warrant_among_the_hypotheses_determines_an_application() {
    for formula in [
        "(equal (apply$ 'len '((1 2))) 2)",
        "(equal (call 'len '(1 2)) 2)",
        "(implies (warrant twice do$) (equal (call (lambda$ (x) (twice x)) 1) '(1 1)))",
        "(implies (warrant twice) (equal (apply$ 'twice '(1)) '(1 1)))",
        "(implies (and (natp 1) (apply$-warrant-twice)) (equal (each-twice '(1)) '((1 1))))",
        "(implies (natp 1) (implies (warrant twice each-twice) (apply$ 'each-twice '((1)))))",
    ] {
        assert_eq!(outcome(formula), "5 => T", "{formula}");
    }
}

#[test]
fn undetermined_applications_are_refused() {
    for (formula, cause) in [
        ("(apply$ 'twice x)", "only under its warrant"),
        ("(each-twice x)", "only under its warrant"),
        ("(warrant twice)", "only under its warrant"),
        ("(implies (not (warrant twice)) (apply$ 'twice x))", "only under its warrant"),
        ("(implies (or x (warrant twice)) (apply$ 'twice x))", "only under its warrant"),
        ("(implies (warrant each-twice) (apply$ 'each-twice x))", "only under its warrant"),
        ("(implies (warrant bare) (apply$ 'bare x))", "unknown function"),
        ("(implies (warrant call) (apply$ 'call (list 'len x)))", "not tame"),
        ("(loop$ for f in x collect (apply$ f nil))", "not tame"),
        ("(call 'twice x)", "only under its warrant"),
        ("(equal (lambda$ (x) x) y)", "used as data"),
        ("(apply$ 'append x)", "is not known"),
        ("(apply$ '%sum x)", "is not known"),
        ("(apply$ 'synp x)", "is not known"),
        ("(apply$ '(lambda (x) (+ x 1)) x)", "is not known"),
        ("(apply$ '(lambda (x) y) x)", "is not known"),
        ("(apply$ (lambda$ (x) y) x)", "is free"),
        ("(flet ((f (x) y)) (f 1))", "is free"),
        ("(loop$ while x do (return x))", "begins with FOR or WITH"),
        ("(loop$ with x = 1 until x)", "WITH or DO was expected"),
        ("(loop$ with x = 1 do (return (twice x)))", "only under its warrant"),
        ("(loop$ with x = 1 do (setq x (+ 1 x)))", "no measure"),
        ("(loop$ with x = 1 do (setq y x))", "may not set Y"),
        ("(loop$ with x = 1 do (return (setq x 2)))", "have no value"),
        ("(loop$ with x = 1 do (let ((x 2)) (return x)))", "binds X again"),
        ("(loop$ with x = 1 do (loop-finish) finally (loop-finish))", "not stand in FINALLY"),
    ] {
        let outcome = outcome(formula);
        assert!(outcome.contains(cause), "{formula}: {outcome}");
    }
}

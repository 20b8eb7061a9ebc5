//! Whole models, as snapshots.

use super::*;
use crate::load::testing::conjecture;

fn emit(definitions: &str, hypothesis: &str, conses: usize) -> EmittedModel {
    let conjecture = conjecture(&format!("{definitions} (thm (implies {hypothesis} nil))"));
    let variables = conjecture.variables.len();
    let bounds = Bounds { conses: vec![Some(conses); variables], bitwidth: Some(2) };
    model("TEST", &conjecture, &Alphabet::of(&conjecture), &bounds, &bounds.clamp(conses, 2))
}

#[test]
fn a_recogniser_is_a_set_of_nodes() {
    let ordered = "(defun orderedp (x)
                     (if (atom x)
                         (null x)
                       (and (integerp (car x))
                            (or (atom (cdr x)) (<= (car x) (cadr x)))
                            (orderedp (cdr x)))))";
    let model = emit(ordered, "(orderedp x)", 3);
    assert!(model.is_exact);
    let opened: Vec<_> = model.library.iter().map(|module| module.name).collect();
    assert_eq!(opened, ["acl2/atoms", "acl2/constree", "acl2/preorder"]);
    insta::assert_snapshot!(model.text);
}

#[test]
fn mutual_recursion_and_relations_between_variables() {
    let terms = "(mutual-recursion
                   (defun expr (x)
                     (if (atom x) (eq x :var) (and (member (car x) '(+ -)) (exprs (cdr x)))))
                   (defun exprs (x)
                     (if (atom x) (null x) (and (expr (car x)) (exprs (cdr x))))))";
    let model = emit(terms, "(and (exprs y) (member-equal x y))", 2);
    assert!(model.is_exact);
    insta::assert_snapshot!(model.text);
}

#[test]
fn sums_get_headroom() {
    let sum = "(defun sum (x) (if (consp x) (+ (car x) (sum (cdr x))) 0))";
    insta::assert_snapshot!(emit(sum, "(and (equal (len x) 4) (< (sum x) -7))", 4).text);
}

#[test]
fn recursion_that_need_not_end_is_over_approximated() {
    // As an equation over nodes, this would say that `nil` is odd exactly if it is not.
    let odd = "(defun odd (x) (and (not (equal x 1)) (not (odd (cdr x)))))";
    let model = emit(odd, "(odd x)", 1);
    assert!(!model.is_exact);
    insta::assert_snapshot!(model.text);
}

#[test]
fn a_counted_descent_is_unrolled() {
    insta::assert_snapshot!(emit("", "(equal (nth i x) :k)", 2).text);
}

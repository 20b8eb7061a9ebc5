//! Explanations of what is large, and under a meter that has stopped.

use itertools::Itertools;

use super::{completions, false_parts};
use crate::budget::{Limits, Meter};
use crate::lisp::Object;
use crate::load::testing::conjecture;

#[test]
fn nothing_is_worked_out_past_the_limits() {
    let conjecture = conjecture("(defun f (x) (if (< x 1) (+ x 1) 0)) (thm (equal (f x) 0))");
    let found = |meter: &Meter| {
        let values = [Object::NIL];
        [
            !false_parts(&conjecture, &values, meter).is_empty(),
            !completions(&conjecture, &values, meter).is_empty(),
        ]
    };
    assert_eq!(found(&Meter::unlimited()), [true; 2]);
    let stopped = Meter::new(Limits::of_units(0));
    assert!(stopped.spend(1).is_err());
    assert_eq!(found(&stopped), [false; 2]);
}

#[test]
fn blame_takes_units_in_proportion_to_the_variables() {
    let units = |count: usize| {
        let sum = (0..count).map(|at| format!("x{at}")).join(" ");
        let conjecture = conjecture(&format!("(thm (natp (list {sum})))"));
        let meter = Meter::unlimited();
        assert_eq!(false_parts(&conjecture, &vec![Object::NIL; count], &meter).len(), 1);
        meter.spent()
    };
    assert!(units(2_000) < 11 * units(200));
}

#[test]
fn an_operand_may_compare_values_that_share_their_parts() {
    let conjecture = conjecture(
        "(defun full (n) (if (zp n) nil (let ((s (full (1- n)))) (cons s s))))
         (thm (consp (equal (full 40) (full 40))))",
    );
    let parts = false_parts(&conjecture, &[], &Meter::unlimited());
    assert_eq!(parts[0].operands[0].1, Object::T);
}

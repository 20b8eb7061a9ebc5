//! Bad input gets its place and cause, and harms only what needs it.

use insta::assert_snapshot;

use super::outcomes;

#[test]
fn faulty_definitions() {
    assert_snapshot!(outcomes(
        "(defun my-merge (x y) (append x y))
         (defun typo (x) (my-mrege x x))
         (defun short (x) (my-merge x))
         (defun free (items) (cons items
                                   itmes))
         (defun twice (x x) x)
         (defun early (x) (late x))
         (defun late (x) x)
         (defun two-bodies (x) (car x) (cdr x))
         (defun slow (x) (declare (xargs :mode :program)) x)
         (defun spin (x) (spin x))
         (thm (typo 1))
         (thm (short 1))
         (thm (free 1))
         (thm (twice 1 1))
         (thm (early 1))
         (thm (two-bodies 1))
         (thm (slow 1))
         (thm (spin 1))
         (thm (my-merge '(1) '(2)))"
    ));
}

#[test]
fn malformed_terms_and_claims() {
    assert_snapshot!(outcomes(
        "(thm (let (x 1) x))
         (thm (let ((x 1) (x 2)) x))
         (thm (let ((t 1)) t))
         (thm (cond (a b c)))
         (thm (cond x))
         (thm (case x (t 1) (2 3)))
         (thm (if x y))
         (thm (len (1 2)))
         (thm ((car x)))
         (thm (car . x))
         (thm (true-lisp x))
         (thm *nothing*)
         (thm (member x y :tset 'equal))
         (defthm (equal x x))
         (defthm extra (implies p q) r)
         (defthn misspelt t)
         (thm (equal x x)
(thm t)"
    ));
}

#[test]
fn redefinitions() {
    assert_snapshot!(outcomes(
        "(defun f (x) x)
         (defun f (x) (declare (xargs :guard t)) x)
         (defun g (x) (f x))
         (thm (f 1))
         (defun f (x) (list x))
         (thm (f 1))
         (thm (g 1))
         (defun len (x) 0)
         (thm (len nil))
         (thm (length '(1 2)))"
    ));
}

#[test]
fn skipped_events() {
    assert_snapshot!(outcomes(
        r#"(defchoose pick (x) (y) (< x y))
           (thm (pick 1))
           (encapsulate (((any *) => *)) (local (defun any (x) x)) (thm (any 1)))
           (encapsulate () (local (defun hidden () 1)))
           (thm (hidden))
           (include-book "elsewhere")
           (thm (quux 1))
           (in-package "NOWHERE")"#
    ));
}

#[test]
fn runaway_macros_and_constants() {
    assert_snapshot!(outcomes(
        "(defmacro again (x) `(again ,x))
         (defmacro double (x) `(double (cons ,x ,x)))
         (defmacro fan (n) (if (zp n) 0 `(+ (fan ,(1- n)) (fan ,(1- n)))))
         (defmacro picky (x) (if (symbolp x) x (er hard 'picky \"no\")))
         (defun spin (x) (spin x))
         (defconst *never* (spin 0))
         (defconst *self* *self*)
         (again 1)
         (thm (again 1))
         (thm (double 1))
         (thm (fan 60))
         (thm (picky 1))
         (thm *never*)
         (thm *self*)"
    ));
}

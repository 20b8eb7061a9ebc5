//! Loading stops when it is told to, and grows no faster than its input.

use itertools::Itertools;

use crate::budget::{Limits, Stop};
use crate::load::Loader;
use crate::source::Files;

#[test]
fn nothing_is_loaded_or_translated_after_a_stop() {
    let limits = Limits::default();
    let mut loader = Loader::new(Files::default(), limits.clone());
    let first = loader.load_text("a.lisp", "(defun f (x) x) (thm (f x))".into());
    assert_eq!(first.stop, None);
    limits.cancel.raise();
    let second = loader.load_text("b.lisp", "(thm t) (".into());
    assert_eq!(second.stop, Some(Stop::Interrupted));
    assert!(second.claims.is_empty() && second.syntax_errors.is_empty());
    let fault = loader.conjecture(&first.claims[0]).err().unwrap();
    assert_eq!(fault.message, Stop::Interrupted.to_string());
}

#[test]
fn a_form_that_shares_its_way_to_a_huge_size_is_refused() {
    let text = "(defun grow (n x) (if (zp n) x (grow (- n 1) (cons x x))))
        (defconst *big* (grow 40 nil)) (defun f () '#.*big*)";
    let loaded = Loader::default().load_text("a.lisp", text.into());
    assert_eq!(loaded.syntax_errors[0].message, "this form is too large");
}

fn record(fields: usize) -> String {
    format!("(defdata r (record {}))", (0..fields).map(|n| format!("(f{n} . nat)")).join(" "))
}

#[test]
fn a_record_grows_with_its_fields() {
    let conses = |fields| {
        let loaded = Loader::default().load_text("a.lisp", record(fields).into());
        let defuns = loaded.functions.iter().filter_map(|it| it.definition.defun());
        defuns.map(|it| it.body.form.conses()).sum::<usize>()
    };
    assert!(conses(200) <= 2 * conses(100));
}

#[test]
fn a_wide_record_has_its_fields() {
    let call = format!("(r {})", (0..20).join(" "));
    let claim = format!("(thm (let ((x (set-r-f7 70 {call}))) (list (rp x) (r-f7 x) (r-f19 x))))");
    assert_eq!(super::outcomes(&(record(20) + &claim)), "1 => (T 70 19)");
}

#[test]
fn only_the_first_unknown_names_are_searched_for() {
    let guesses = |count| {
        let text = (0..count).map(|n| format!("(defun fun{n} (x) x) (thm (fum{n} x))")).join("\n");
        super::outcomes(&text).matches("did you mean").count()
    };
    assert_eq!([guesses(10), guesses(150)], [10, 100]);
}

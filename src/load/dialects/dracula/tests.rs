//! Dracula's forms against what they mean in ACL2.

use itertools::Itertools;

use crate::lisp::{Object, Package, Packages, Symbol, read_all};
use crate::load::template::form;
use crate::load::tests::{evaluate, outcomes, run};
use crate::load::{Loader, prelude, restate};
use crate::source::Sources;

const MODULAR: &str =
    "#reader(planet \"reader.ss\" (\"cce\" \"dracula.plt\") \"modular\" \"lang\")";

/// Each entry is a term and its value in ACL2 8.5, with the real teachpacks.
const ANSWERS: &str = include_str!("../../../../tests/data/classroom/teachpack-answers.lsp");

fn read(text: &str) -> Vec<Object> {
    let file = Sources::default().add("form", text.into());
    read_all(file, &Package::acl2(), &Packages::default()).unwrap()
}

fn with_teachpacks() -> Loader {
    let include =
        |it: &super::Teachpack| format!("(include-book \"{}\" :dir :teachpacks)", it.name);
    let mut loader = Loader::default();
    let loaded = loader.load_text("a.lisp", super::Teachpack::all().map(include).join("").into());
    assert_eq!(loaded.warnings, []);
    loader
}

#[test]
fn teachpacks_give_the_recorded_answers() {
    let (mut loader, answers) = (with_teachpacks(), read(ANSWERS));
    for entry in &answers {
        let term = entry.car().to_string();
        assert_eq!(evaluate(&mut loader, &term).as_ref(), Ok(entry.nth(1)), "{term}");
    }
    let asked = Object::list(answers);
    for name in super::Teachpack::all().flat_map(|it| it.index().keys()) {
        let name = Symbol::acl2(name);
        assert!(prelude::text_of(name, &loader.release).is_none(), "the prelude hides {name}");
        assert!(
            name.name().starts_with('%') || asked.leaves().contains(&Object::from(name)),
            "{name}"
        );
    }
}

#[test]
fn a_teachpack_must_be_included_and_yields_to_the_students_own() {
    insta::assert_snapshot!(outcomes(
        "(thm (words \"a\"))
         (include-book \"io-utilities\" :dir :teachpacks)
         (include-book \"doublecheck\" :dir :teachpacks)
         (defun tokens (x) (list 'own x \"\\n\"))
         (thm (list (tokens 1) (words \"a b\")))
         (thm (empty-tree))
         (thm (file->string \"a\" state))
         (thm (random-natural))
         (include-book \"of-our-course\" :dir :teachpacks)"
    ));
}

#[test]
fn only_where_gives_hypotheses() {
    let text = "(defproperty a :repeat 9 :limit 9
                  (x :value (random-natural) :where (and (natp x) (evenp x)) y z :limit 3 :where z)
                  (< x y) :rule-classes nil)
                (defproperty b (x :value (random-natural)) (natp x))";
    let loaded = Loader::default().load_text("a.lisp", text.into());
    let forms = loaded.claims.into_iter().map(|it| it.form).collect_vec();
    assert_eq!(forms, read("(implies (and (natp x) (evenp x) z) (< x y)) (natp x)"));
}

#[test]
fn a_property_that_is_only_tested_assumes_its_generators() {
    let text = "(defproperty-logic a (n :value (random-natural)) n)
                (defproperty-program a (n :value (random-between 1 9) :where (oddp n)
                                        xs :value (random-list-of (random-natural) :size n)) xs)
                (program)
                (defproperty b (n :value (random-natural)) n)
                (defmacro random-symbol () '(random$ 9 state))
                (defproperty c (s :value (random-symbol)) s)";
    let claims = Loader::default().load_text("a.lisp", text.into()).claims;
    let expected = "n
        (implies (and (integerp n) (<= 1 n) (<= n 9) (nat-listp xs) (equal (len xs) (nfix n)) (oddp n)) xs)
        (implies (natp n) n)";
    assert_eq!(claims[..3].iter().map(|it| it.form.clone()).collect_vec(), read(expected));
    assert!(outcomes(text).contains("cannot tell which values `(random-symbol)` gives"));
}

#[test]
fn a_hypothesis_goes_to_the_last_variable_that_it_needs() {
    let forms = read(
        "(defproperty p :repeat 5 (x :where (a x) :value (g) y z :value (h)) (f x) :hints nil)
         (defproperty p :repeat 5
           (x :value (g) :where (and (a x) (b x)) y :where (c y x) z :value (h)) (f x) :hints nil)",
    );
    assert_eq!(restate(&forms[0], &read("(c y x) (b x)"), None).as_ref(), Some(&forms[1]));
}

/// Each generator, whether it is understood in full, values that it can give, and some that it cannot.
#[test]
fn generators_are_understood() {
    let cases = [
        ("(random-between 2 (+ 1 3))", true, "2 4", "1 5 5/2 nil"),
        ("(random-between (random-natural) 4)", false, "-9 4", "5"),
        ("(random-list-of (random-between 0 1) :size 2)", true, "(0 1)", "(0) (0 2) (0 1 . 2)"),
        (
            "(random-list-of (random-list-of (random-char)))",
            true,
            "nil (nil (#\\a))",
            "(#\\a) ((1))",
        ),
        ("(random-digit-list)", true, "(9 0)", "(10)"),
        ("(random-case 'a :weight 3 (random-element-of '(1 2)))", true, "a 2", "3 b"),
        ("(list 'at (random-boolean))", true, "(at t) (at nil)", "(at) (at 1) (at t t)"),
        ("(below 3)", true, "(3 . 0) (3 . 3)", "(2 . 0) (3 . 4)"),
        ("(tree)", false, "0 ((1 . 2) . 3)", "a (a . 1)"),
        ("(* 2 (random-natural))", false, "1 a", ""),
    ];
    for (generator, is_exact, given, others) in cases {
        let text = format!(
            "(defrandom below (x) (cons x (random-between 0 x)))
             (defrandom tree () (if (random-boolean) (random-natural) (cons (tree) (tree))))
             (defproperty p (x :value {generator}) x)"
        );
        let mut loader = Loader::default();
        let loaded = loader.load_text("a.lisp", text.into());
        let generated = loader.generated(&loaded.claims[0]).remove(0);
        assert_eq!(generated.is_exact, is_exact, "{generator}");
        for (values, is_given) in [(given, true), (others, false)] {
            for value in read(values) {
                let (mut claim, tests) = (loaded.claims[0].clone(), &generated.tests);
                claim.form = form!("(let ((x '$value)) (and @tests t))", value, tests);
                let formula = loader.conjecture(&claim).unwrap().formula;
                assert_eq!(run(&loader, &formula), Ok(is_given.into()), "{generator} {value}");
            }
        }
    }
}

#[test]
fn modules_keep_their_names_apart_and_meet_their_contracts() {
    insta::assert_snapshot!(outcomes(&format!(
        "{MODULAR}
         (interface ISum (sig add (a b)) (con adds (list (add 2 3))))
         (interface ITwice (include ISum) (sig twice (a)))
         (module MPlus (export ISum (add +)))
         (module MTimes (defun helper (a b) (* a b)) (defun add (a b) (helper a b)) (export ISum))
         (module MTwice (import ISum (add op))
           (defun helper (a) (op a a)) (defun twice (a) (helper a))
           (defthm own (twice .5))
           (export ITwice))
         (module Alone (import ITwice) (defthm text (coerce \"\\n\\101\\x42\" 'list)) (defthm unlinked:yet (twice 1)))
         (link Adding (MPlus MTwice))
         (link Squaring (MTimes MTwice))
         (invoke Adding)
         (thm (twice 7))
         (link Both (Adding MTimes Nowhere))
         (module Loops (invoke Loops) (import INone))
         (thm \"\\q\")"
    )));
}

#[test]
fn faults_name_their_place_and_cause() {
    insta::assert_snapshot!(outcomes(
        "(defproperty (x) x)
         (defproperty a (x :value (random-natural)))
         (defproperty b (x :were (natp x)) x)
         (defproperty c :times 3 (x) x)
         (defproperty d (x (random-natural)) x)
         (defproperty e (x :where) x)
         (defproperty f (x) x (natp x))
         (defproperty g (x) ...)
         (check-expect 1)
         (check-within 1 2)
         (defstructure s a (:options (:conc-name t-)))
         (defstructure u a)
         (thm (make-u))
         (thm (update-u x :b 1))
         (module m)
         (defproperty h (x) y :value (random-natural))"
    ));
}

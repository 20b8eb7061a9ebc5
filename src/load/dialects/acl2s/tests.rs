//! ACL2s's forms against the plain ACL2 that they mean.

use itertools::Itertools;

use super::Dialect;
use crate::lisp::{Object, Package, Packages, read_all};
use crate::load::restate;
use crate::load::syntax::name_of;
use crate::load::tests::{evaluate, outcomes};
use crate::load::{Loaded, Loader};
use crate::source::Sources;

fn load(text: &str) -> (Loader, Loaded) {
    let mut loader = Loader::default();
    let loaded = loader.load_text("a.lisp", text.into());
    assert_eq!((&loaded.syntax_errors[..], &loaded.warnings[..]), (&[][..], &[][..]));
    (loader, loaded)
}

fn read(text: &str) -> Object {
    let file = Sources::default().add("form", text.into());
    read_all(file, &Package::acl2s(), &Packages::default()).unwrap().remove(0)
}

/// Each term's value as printed in the file's package, or why it has none.
fn assert_values(text: &str, cases: &[(&str, &str)]) {
    let (mut loader, _) = load(text);
    let printer = loader.package().printer().lower_case();
    for (term, expected) in cases {
        let found = evaluate(&mut loader, term).map_or_else(|why| why, |it| printer.print(&it));
        assert_eq!(found, *expected, "{term}");
    }
}

#[test]
fn every_embedded_definition_translates() {
    let texts = [include_str!("everyday.lisp"), include_str!("types.lisp")];
    let files = texts.map(|it| (it, Dialect::Acl2s)).into_iter();
    for (text, dialect) in files.chain([(include_str!("beginner.lisp"), Dialect::Beginner)]) {
        let mut loader = Loader::default();
        loader.set_dialect(dialect);
        let file = Sources::default().add("prelude", text.into());
        for event in read_all(file, &loader.package(), &Packages::default()).unwrap() {
            let is_formal = |it: &&Object| super::keyword_name(it).is_none();
            let arguments = event.nth(2).iter().filter(is_formal).map(|_| Object::NIL);
            let call = match name_of(event.car()) {
                "DEFCONST" => event.nth(1).clone(),
                _ if name_of(event.nth(1)) == "MSETS" => read("(msets nil nil nil)"),
                _ => Object::cons(event.nth(1).clone(), Object::list(arguments)),
            };
            let call = loader.package().printer().print(&call);
            assert_eq!(loader.term(&call).err(), None, "{call}");
        }
    }
}

#[test]
fn everyday_names_keep_their_contracts() {
    assert_values(
        "(in-package \"ACL2S\")",
        &[
            ("(list (app) (app '(a)) (app '(a) '(b) '(c)))", "(nil (a) (a b c))"),
            ("(list (in 1 '(2 1 3)) (nin 1 nil) (rev '(1 2 . 3)))", "(t t (2 1))"),
            ("(list (^ 1 2) (v nil 3) (=> nil nil) (! 1) (!= 1 2) (<=> 1 2))", "(2 3 t nil t t)"),
            ("(list (lthird '(a b c)) (<< 1 'a) (l< '(1 2) '(2 0)) (bitp 1))", "(c t t t)"),
            ("(b* (((cons x y) '(1 . 2))) (+ x y))", "3"),
            ("(head nil)", "HEAD is called outside its contract"),
            ("(llen '(1 . 2))", "LLEN is called outside its contract"),
            ("(lenp 1)", "<command line>:1: unknown function LENP; did you mean LEN?"),
        ],
    );
}

/// The values are those of ACL2s in ACL2 8.6.
#[test]
fn later_additions_have_their_values() {
    assert_values(
        "(defdata span (record (upto . nat) (from . nat)))
         (defdata tree (oneof nil (node (val . nat) (next . tree))))",
        &[
            ("(msets nil :a 1 :b 2 :a 3)", "((:a . 3) (:b . 2))"),
            ("(list (-> 1 nil) (<- 1 nil) (llist 1 'a) (cw? nil \"a\"))", "(nil t (1 0) nil)"),
            (
                "(list (remove-dups '(a b a c b)) (repeat 2 'a) (alist-vals '(1 (2 . 3))))",
                "((a b c) (a a) (3))",
            ),
            ("(list (ltenth '(1 2 3 4 5 6 7 8 9 10)) (lcadadr '(1 (2 3))))", "(10 3)"),
            (
                "(list (nth-nat 3) (nth-pos 3) (nth-neg 3) (nth-integer 3) (nth-integer 4))",
                "(3 4 -4 -2 2)",
            ),
            (
                "(b* (((span a b) (span 1 2)) ((node & (node c ?d)) (node 3 (node 4 nil)))) (list a b c))",
                "(1 2 4)",
            ),
            ("(b* ((s (span 1 2)) ((span s b) s)) (list s b))", "(1 nil)"),
            ("(lsixth '(1))", "LCDDDR is called outside its contract"),
            (
                "(prefixp 1 2)",
                "<command line>:1: unknown function PREFIXP; did you mean ACL2::PREFIXP?",
            ),
            ("(o+ 1 2)", "<command line>:1: O+ is built into ACL2s, but Pythia lacks it"),
        ],
    );
}

#[test]
fn a_students_own_library_function_leaves_the_librarys_alone() {
    assert_values(
        "(definec repeat (l :tl) :tl (app l l)) (definec prefixp (x :all) :all 'own)
         (defun acl2::alist-keys (x) 'own)",
        &[
            (
                "(list (repeat '(1)) (acl2::repeat 1 'a) (prefixp 1) (acl2::sublistp '(2) '(1 2)))",
                "((1 1) (a) own t)",
            ),
            ("(list (acl2::alist-keys 1) (acl2::sub-alistp '((1 . 2)) nil))", "(own nil)"),
        ],
    );
    assert!(outcomes("(thm (prefixp x x))").contains("unknown function PREFIXP"));
}

#[test]
fn beginner_mode_has_its_own_lists() {
    assert_values(
        "(in-package \"ACL2S B\") (defunc abs (x) :input-contract t :output-contract t 'own)",
        &[
            ("(list (listp '(1 . 2)) (len '(1 2)) (rest '(1 . 2)) (abs 1))", "(nil 2 2 own)"),
            ("(first nil)", "FIRST is called outside its contract"),
            ("(endp 3)", "ENDP is called outside its contract"),
        ],
    );
}

#[test]
fn a_students_definition_hides_ours() {
    assert_values(
        "(definec rev (x :all) :all 'own) (defdata bit (oneof 'on 'off))
         (make-n-ary-macro join cons nil t)",
        &[("(list (rev 1) (lrev '(1 2)) (bitp 'on) (join 1 2 3))", "(own (2 1) t (1 2 . 3))")],
    );
}

#[test]
fn contracts_gather_types_and_options() {
    let (_, loaded) = load(
        "(definec f (x y :nat z :all) :int \"Doc.\" :ic (^ (< x y) z) (declare (ignore z))
           (- x y) :pre (evenp x) :oc (< (f x y z) 0) :skip-tests t)
         (definecd g (x nat l tl) all :none)
         (defunc h (x) :input-contract t :output-contract (natp (h x)) 0)",
    );
    let contract = |function: &crate::load::OwnFunction| {
        let crate::load::definition::Kind::Function(defun) = &function.definition.kind else {
            panic!("it is a function");
        };
        let contract = defun.contract.as_ref().unwrap();
        let [input, output] =
            [&contract.input, &contract.output].map(|it| Object::list(it.clone()));
        Object::list([input, output, defun.body.form.clone()])
    };
    let expected = [
        "(((natp x) (natp y) (< x y) z (evenp x)) ((intp (f x y z)) (< (f x y z) 0)) (- x y))",
        "(((natp x) (tlp l)) () :none)",
        "(() ((natp (h x))) 0)",
    ];
    assert_eq!(loaded.functions.iter().map(contract).collect_vec(), expected.map(read));
}

#[test]
fn match_agrees_with_its_plain_twin() {
    let (mut loader, _) = load(
        "(defconst *c* 7)
         (definec f (x y :all) :all
           (match x
             (!y 'same) (*c* 'seven) (() 'empty)
             ((a a) (list 'twice a))
             ((:or ('+ 0 e) ('+ e 0)) e)
             ((:nat . :symbol) 'typed)
             ((:key v) v)
             (:rational (:pos 'positive) ((:t (< x -1)) 'low))
             ((:r stringp) 'string)
             ((x . &) ((& . :nat) (list 'nested x)) (& x))))
         (defun twin (x y)
           (cond ((equal x y) 'same) ((equal x 7) 'seven) ((null x) 'empty)
                 ((equal x (list (car x) (car x))) (list 'twice (car x)))
                 ((equal x (list '+ 0 (caddr x))) (caddr x))
                 ((equal x (list '+ (cadr x) 0)) (cadr x))
                 ((and (natp (car x)) (symbolp (cdr x))) 'typed)
                 ((equal x (list :key (cadr x))) (cadr x))
                 ((rationalp x) (cond ((posp x) 'positive) ((< x -1) 'low)))
                 ((stringp x) 'string)
                 ((consp x) (if (natp (cdr x)) (list 'nested (car x)) (car x)))))",
    );
    let values = "5; 7; nil; (a a); (a b); (+ 0 q); (+ q 0); (+ q 1); (1 . a); (a . 1); (:key 3); 2; 0; \
                  -2; \"s\"; other; (a a a)";
    for value in values.split("; ") {
        let [ours, twin] =
            ["f", "twin"].map(|f| evaluate(&mut loader, &format!("({f} '{value} 5)")));
        assert_eq!(ours.unwrap(), twin.unwrap(), "{value}");
    }
}

#[test]
fn properties_state_their_formulas() {
    let (_, loaded) = load(
        "(property (x y :nat z :all) :hyps (^ (< x y) z) (=> (evenp x) y) :proofs? nil)
         (modeling-start)
         (property named :vars (l :tl) :h l :b (car l))
         (property (equal x x) :check-contracts? t)
         (modeling-admit-all)
         (property () t)
         (propertyd both (x y :tl :cons) :check-contracts? nil :test-contracts? t (== x y))
         (property-fail (x :nat) nil)
         (defdatas-subtype (pos nat int))
         (defdatas-disjoint-strict (pos neg symbol))
         (with-time-limit 5 (must-prove y))
         (test? x)",
    );
    let expected = [
        (None, "(implies (and (natp x) (natp y) (< x y) z) (=> (evenp x) y))", true),
        (Some("NAMED"), "(implies (and (tlp l) l) (car l))", false),
        (None, "(equal x x)", true),
        (None, "t", true),
        (Some("BOTH"), "(implies (and (tlp x) (consp x) (tlp y) (consp y)) (== x y))", true),
        (None, "(and (implies (posp x) (natp x)) (implies (natp x) (intp x)))", false),
        (
            None,
            "(and (implies (posp x) (not (negp x))) (implies (posp x) (not (symbolp x)))
                  (implies (negp x) (not (symbolp x))))",
            false,
        ),
        (None, "y", false),
        (None, "x", false),
    ];
    let found = loaded
        .claims
        .iter()
        .map(|it| (it.name.map(|it| it.name()), it.form.clone(), it.checks_contracts));
    assert_eq!(
        found.collect_vec(),
        expected.map(|(name, form, checks)| (name, read(form), checks))
    );
}

#[test]
fn restated_properties_keep_their_notation() {
    let cases = [
        ("(property (x :nat) (f x))", "(property (x :nat) :hyps (p x) :body (g x))"),
        ("(property n (x :nat) :b (f x))", "(property n (x :nat) :h (p x) :b (g x))"),
        ("(property (x :nat) :h (^ a b) (f x))", "(property (x :nat) :h (^ a b (p x)) (g x))"),
        (
            "(property (x :nat) (! (f x)) :hyps a)",
            "(property (x :nat) (! (g x)) :hyps (and a (p x)))",
        ),
    ];
    for (event, expected) in cases {
        let edit = Some((&read("(f x)"), &read("(g x)")));
        assert_eq!(restate(&read(event), &[read("(p x)")], edit), Some(read(expected)));
    }
    assert_eq!(restate(&read("(thm x)"), &[read("(p x)")], None), None);
}

#[test]
fn the_dialect_is_inferred_only_from_what_plain_acl2_lacks() {
    let cases = [
        ("(defun f (x) x) (check= (f 1) 1) (test? (f x))", "ACL2"),
        ("(thm (equal (rev (app x y)) x))", "ACL2"),
        ("(defun tlp (x) x) (defun g (match) (tlp match)) (thm (tlp '(== x)))", "ACL2"),
        ("(defmacro property (x) `(thm ,x)) (property t)", "ACL2"),
        ("(include-book \"acl2s/cgen/top\" :dir :system) (defdata n nat)", "ACL2"),
        ("(in-package \"ACL2\") (property (x :nat) x)", "ACL2"),
        ("(thm (tlp x))", "ACL2S"),
        ("(check= (app nil nil) nil)", "ACL2S"),
        ("(definec f (x :tl) :bool (listp x))", "ACL2S"),
        ("(defunc f (x) :input-contract (listp x) :output-contract t x)", "ACL2S B"),
        (";$ACL2s-SMode$;Beginner\n(thm x)", "ACL2S B"),
    ];
    for (text, package) in cases {
        assert_eq!(load(text).0.package().name(), package, "{text}");
    }
    let (mut loader, _) = load("(definec f (x :nat) :nat x)");
    let next = loader.load_text("b.lisp", "(thm (f 1))".into());
    assert!(loader.conjecture(&next.claims[0]).is_ok());
    loader.set_dialect(Dialect::Acl2);
    assert_eq!(loader.load_text("c.lisp", "(thm (tlp x))".into()).claims[0].package.name(), "ACL2");
}

#[test]
fn faults_name_their_place_and_cause() {
    let wide = "(:or a a) ".repeat(12);
    insta::assert_snapshot!(outcomes(&format!(
        "(definec a (:nat x) :nat x)
         (definec b (x :nat y) :nat x)
         (definec c (x :nat) (+ x 1))
         (definec d (x :natural) :nat x)
         (thm (d 1))
         (definec e (x :nat) :nat x)
         (definec e (x :int) :nat x)
         (property (x :nat) :hyp x x)
         (property (x :nat) x (< x 1))
         (property name)
         (thm (match 1 (1)))
         (thm (match 1 (({wide}) 1)))
         (check= 1)
         :program
         (definec p (x :nat) :nat x)
         (test? (p 1))
         (thm (p 1))"
    )));
}

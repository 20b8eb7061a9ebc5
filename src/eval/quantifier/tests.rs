//! Quantifiers against brute force. Those that loops can bound are reached through `defun-sk`.

use itertools::{Itertools, iproduct};

use super::{Decider, Decision};
use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::{Object, Symbol, sym};
use crate::load::template::read;
use crate::load::testing::conjecture;
use crate::logic::TermKind;

const HELPERS: &str = "
(defun above (v x) (if (endp x) t (and (< (car x) v) (above v (cdr x)))))
(defun walk (p at x)
  (cond ((endp p) (equal at 3))
        (t (and (member (car p) (list (nth at x) (+ at 1))) (natp (car p)) (< (car p) 5)
                (walk (cdr p) (car p) x)))))";

const TESTS: &str = "
(member _ x); (assoc _ (pairlis$ x x)); (equal _ _); (equal _ _); (< _ _); (< _ _); (<= _ _)
; (natp _); (integerp _); (rationalp _); (consp _); (symbolp _); (zp _); (evenp _); (null _)
; (above _ x); (walk _ n x); (true-listp _); (member _ _); (acl2-numberp _); (stringp _); (integer-range-p -1 3 _)";

const TERMS: &str =
    "v; v; v; v; w; w; w; n; 0; 2; 1/2; 'a; (len x); (+ 1 _); (- _ _); (* 2 _); (* _ _)
; (car _); (cdr _); (cons _ _); (nth _ x); (nfix _); (mod _ 3); (/ _ 2)";

const OBJECTS: &str = r#"(nil t a b 0 1 2 3 4 5 6 -1 -2 -3 1/2 -1/2 3/2 1/4 5/2 #c(0 1) #c(2 -1) #\a "a"
(nil) (0) (1) (2) (3) (a) (0 . 0) (0 . 1) (2 . a) (1 2) (2 3) (1 2 3) ((0)) (1/2) (0 0))"#;

fn pick(rng: &mut fastrand::Rng, menu: &str, depth: usize) -> String {
    let items = menu.split(';').map(str::trim).filter(|it| depth > 0 || !it.contains('_'));
    let mut parts = rng.choice(items.collect_vec()).unwrap().split('_');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let depth = rng.usize(..depth).min(rng.usize(..depth));
        text + &pick(rng, TERMS, depth) + part
    })
}

fn condition(rng: &mut fastrand::Rng, depth: usize) -> String {
    match rng.u8(..8) {
        _ if depth == 0 => pick(rng, TESTS, 3),
        0 => format!("(not {})", condition(rng, depth - 1)),
        1 => format!("(or {} {})", condition(rng, depth - 1), condition(rng, depth - 1)),
        2 => format!("(and (natp v) (< v (len x)) {})", condition(rng, depth - 1)),
        3 => format!("(and (member w x) {})", condition(rng, depth - 1)),
        _ => format!("(and {} {})", condition(rng, depth - 1), condition(rng, depth - 1)),
    }
}

#[test]
fn nothing_is_ruled_out_that_brute_force_finds() {
    let (objects, mut rng) = (read(OBJECTS), fastrand::Rng::with_seed(0));
    let (mut met, mut never, mut unsettled) = (0, 0, 0);
    for _ in 0..250 {
        let text = condition(&mut rng, 3);
        let read_in = conjecture(&format!(
            "{HELPERS} (defun c (v w x n) {text}) (defun-sk q (x n) (exists (v w) {text}))
             (thm (list (c v w x n) (q x n)))"
        ));
        let calls = read_in.formula.subterms().filter(|it| matches!(it.kind(), TermKind::Call(..)));
        let [plain, quantified] = calls.collect_array().unwrap();
        let mut machine = Machine::new(read_in.world.clone(), Meter::unlimited());
        let entry = machine.compile(plain, &read_in.variables);
        for given in read("((nil 0) ((0 1 3) 1) ((2 a 1/2) 2))").iter() {
            let (x, n) = (given.nth(0), given.nth(1));
            let mut holds = |v: &Object, w: &Object| {
                machine.holds(entry, &[v, w, x, n].map(Object::clone), 100_000).unwrap()
            };
            let exists = iproduct!(objects.iter(), objects.iter()).any(|(v, w)| holds(v, w));
            let known: [(Symbol, _); 2] = [(sym!("X"), x.clone()), (sym!("N"), n.clone())];
            let mut decider = Decider::new(read_in.world.clone(), Meter::unlimited());
            let decision = decider.decide(&[sym!("V"), sym!("W")], plain, &known, 20_000).unwrap();
            match &decision {
                Decision::Met(values) => assert!(holds(&values[0], &values[1]), "{text} {given}"),
                Decision::Never => assert!(!exists, "{text} on {given}"),
                Decision::Unsettled => unsettled += 1,
            }
            let is_met = matches!(decision, Decision::Met(_));
            (met, never) =
                (met + u32::from(is_met), never + u32::from(decision == Decision::Never));
            let (names, values): (Vec<_>, Vec<_>) = known.into_iter().unzip();
            match machine.evaluate(quantified, &names, &values, 20_000).map(|it| it.is_nil()) {
                Ok(true) => assert!(!exists && !is_met, "{text} on {given}, by loops"),
                Ok(false) => assert_ne!(decision, Decision::Never, "{text} on {given}, by loops"),
                Err(_) => {}
            }
        }
    }
    assert!(met > 100 && never > 100 && unsettled < 100, "{met} {never} {unsettled}");
}

#[test]
fn what_no_loop_can_bound_is_decided() {
    for (condition, expected) in [
        ("(and (integerp v) (equal (* 3 v) 12))", true),
        ("(and (integerp v) (equal (* 5 v) 12))", false),
        ("(and (posp v) (posp w) (< 1 v) (< 1 w) (equal (* v w) 91))", true),
        ("(and (posp v) (posp w) (< 1 v) (< 1 w) (equal (* v w) 97))", false),
        ("(and (rationalp v) (< 1/3 v) (< v 1/2))", true),
        ("(and (rationalp v) (< 1/2 v) (< v 1/2))", false),
        ("(and (integerp v) (integerp w) (<= 0 v) (< v w) (< w 2) (not (equal (+ v w) 1)))", false),
        ("(and (unsigned-byte-p 64 v) (< (expt 2 64) (+ v 1)))", false),
        ("(not (iff (member v '(1 2 1)) (member v '(2 1))))", false),
        ("(not (equal (nth v '(1 2)) (nth v '(1 2 nil))))", false),
        ("(and (true-listp v) (cycle v 0))", false),
        ("(not (or (consp v) (symbolp v) (acl2-numberp v) (stringp v) (characterp v) t))", false),
    ] {
        let found = conjecture(&format!(
            "(defun cycle (p at) (if (endp p) (equal at 2) (and (equal (car p) (- 1 at)) (cycle (cdr p) (car p)))))
             (defun-sk q () (exists (v w) {condition})) (thm (q))"
        ));
        let mut machine = Machine::new(found.world.clone(), Meter::unlimited());
        let value = machine.evaluate(&found.formula, &[], &[], 1_000_000);
        assert_eq!(value.map(|it| !it.is_nil()), Ok(expected), "{condition}");
    }
}

#[test]
fn an_atom_of_no_kind_may_exist() {
    let found = conjecture(
        "(defun-sk q () (forall v (or (consp v) (symbolp v) (acl2-numberp v) (stringp v) (characterp v)))) (thm (q))",
    );
    let mut machine = Machine::new(found.world.clone(), Meter::unlimited());
    assert!(machine.evaluate(&found.formula, &[], &[], 1_000_000).is_err());
}

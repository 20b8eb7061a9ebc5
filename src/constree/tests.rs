//! Compares the instances with brute force: the evaluator on every assignment in the scope.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::HeapInstances;
use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::Object;
use crate::load::testing::conjecture;
use crate::logic::{Conjecture, Term};
use crate::shape::{Alphabet, Bounds, Scope};

const DEFINITIONS: &str = "
(defun ordered (x)
  (cond ((atom x) (null x))
        ((not (integerp (car x))) nil)
        ((atom (cdr x)) (null (cdr x)))
        (t (and (<= (car x) (cadr x)) (ordered (cdr x))))))
(defun pairs (x) (if (atom x) (null x) (and (consp (car x)) (pairs (cdr x)))))
(defun mem (a x) (and (consp x) (if (equal a (car x)) x (mem a (cdr x)))))
(defun setp (x) (if (atom x) (null x) (and (not (mem (car x) (cdr x))) (setp (cdr x)))))
(defun subset (x y) (or (atom x) (and (mem (car x) y) (subset (cdr x) (cdr y)))))
(defun searchp (x lo hi)
  (if (atom x)
      (null x)
    (and (integerp (car x)) (consp (cdr x))
         (or (null lo) (< lo (car x))) (or (null hi) (< (car x) hi))
         (searchp (cadr x) lo (car x)) (searchp (cddr x) (car x) hi))))
(mutual-recursion
  (defun formp (x) (if (atom x) (integerp x) (and (eq (car x) t) (formsp (cdr x)))))
  (defun formsp (x) (if (atom x) (null x) (and (formp (car x)) (formsp (cdr x))))))
(defun sum (x) (if (atom x) 0 (+ (car x) (sum (cdr x)))))
(defun flip (x onto) (if (atom x) onto (flip (cdr x) (cons (car x) onto))))
(defun size (x) (if (atom x) 0 (+ 1 (size (car x)) (size (cdr x)))))
(defun even (n) (if (zp n) t (not (even (- n 1)))))
(defun spin (x) (if (consp x) (spin (cons x x)) (null x)))
(defun liar (x) (not (liar x)))
";

struct HypothesisCase {
    conjecture: Conjecture,
    alphabet: Alphabet,
    bounds: Bounds,
    scope: Scope,
}

impl HypothesisCase {
    fn new(condition: &str, conses: &[usize], bitwidth: u32) -> HypothesisCase {
        let conjecture = conjecture(&format!("{DEFINITIONS} (thm (implies {condition} nil))"));
        assert_eq!(conjecture.variables.len(), conses.len());
        HypothesisCase {
            alphabet: Alphabet::of(&conjecture),
            bounds: Bounds { bitwidth: Some(bitwidth), ..Bounds::none(conses.len()) },
            scope: Scope { conses: conses.to_vec(), bitwidth },
            conjecture,
        }
    }

    fn instances(&self, seed: u64, meter: &Meter) -> impl Iterator<Item = Vec<Object>> + use<> {
        let HypothesisCase { conjecture, alphabet, bounds, scope } = self;
        let mut all = HeapInstances::new(
            conjecture,
            alphabet,
            bounds,
            scope,
            seed,
            Default::default(),
            meter,
        )
        .unwrap();
        std::iter::from_fn(move || all.next().unwrap())
    }

    fn all(&self) -> BTreeSet<String> {
        let printed = |values| Object::list(values).to_string();
        let all = self.instances(7, &Meter::unlimited()).map(printed).collect_vec();
        assert!(all.iter().all_unique());
        all.into_iter().collect()
    }

    /// Every object of at most `most` conses, with the number of fresh symbols in use after it.
    fn objects(&self, most: usize, used: usize) -> Vec<(Object, usize)> {
        let half = 1 << (self.scope.bitwidth - 1);
        let mut atoms = self.alphabet.leaves(&self.bounds);
        atoms.extend((-half..half).map(Object::Int));
        let renamed = self.alphabet.fresh_symbols_are_interchangeable();
        let names = if renamed { used + 1 } else { self.scope.leaves() };
        let fresh = self.alphabet.fresh_symbols().take(names).zip(1..);
        let mut objects = atoms.into_iter().unique().map(|atom| (atom, used)).collect_vec();
        objects.extend(fresh.map(|(symbol, count)| (symbol.into(), used.max(count))));
        for (car, used) in most.checked_sub(1).map_or(Vec::new(), |rest| self.objects(rest, used)) {
            let cdrs = self.objects(most - 1 - car.conses(), used).into_iter();
            objects.extend(cdrs.map(|(cdr, used)| (Object::cons(car.clone(), cdr), used)));
        }
        objects
    }

    fn brute_force(&self) -> BTreeSet<String> {
        let mut assignments = vec![(Vec::new(), 0)];
        for &most in &self.scope.conses {
            let extend = |(values, used): (Vec<Object>, usize)| {
                let objects = self.objects(most, used).into_iter();
                objects.map(move |(object, used)| ([&values[..], &[object]].concat(), used))
            };
            assignments = assignments.into_iter().flat_map(extend).collect();
        }
        let Conjecture { world, hypotheses, variables, .. } = &self.conjecture;
        let mut machine = Machine::new(world.clone(), Meter::unlimited());
        let entry = machine.compile(&Term::and(hypotheses.clone()), variables);
        assignments.retain(|(values, _)| machine.holds(entry, values, 500) == Ok(true));
        assignments.into_iter().map(|(values, _)| Object::list(values).to_string()).collect()
    }
}

fn assert_exact(condition: &str, conses: &[usize], bitwidth: u32) {
    let case = HypothesisCase::new(condition, conses, bitwidth);
    let (found, expected) = (case.all(), case.brute_force());
    assert!(!expected.is_empty(), "nothing satisfies {condition}");
    assert_eq!(found.symmetric_difference(&expected).next(), None, "{condition}");
}

/// Returns the instances.
fn assert_covers(condition: &str, conses: &[usize], bitwidth: u32) -> BTreeSet<String> {
    let case = HypothesisCase::new(condition, conses, bitwidth);
    let (found, expected) = (case.all(), case.brute_force());
    assert!(!expected.is_empty(), "nothing satisfies {condition}");
    assert_eq!(expected.difference(&found).next(), None, "{condition}");
    found
}

#[test]
fn without_hypotheses_every_object_comes_once() {
    assert_exact("(equal x x)", &[3], 1);
    assert_exact("(equal (cons x y) (cons x y))", &[1, 1], 1);
}

#[test]
fn preorder_admits_each_shape_once() {
    let text = "(defun bare (x) (if (atom x) (null x) (and (bare (car x)) (bare (cdr x)))))
                (thm (implies (bare x) nil))";
    let conjecture = conjecture(text);
    let (alphabet, scope) = (Alphabet::of(&conjecture), Scope { conses: vec![7], bitwidth: 1 });
    let case = HypothesisCase { conjecture, alphabet, bounds: Bounds::none(1), scope };
    assert_eq!(case.all().len(), [1, 1, 2, 5, 14, 42, 132, 429].iter().sum::<usize>());
}

#[test]
fn there_are_35_ordered_lists() {
    assert_eq!(HypothesisCase::new("(ordered x)", &[3], 2).all().len(), 35);
    assert_exact("(ordered x)", &[3], 2);
}

#[test]
fn recognisers_are_exact() {
    assert_exact("(pairs x)", &[4], 1);
    assert_exact("(setp x)", &[3], 1);
    assert_exact("(formp x)", &[4], 1);
    assert_exact("(searchp x nil nil)", &[3], 2);
    assert_eq!(
        HypothesisCase::new("(searchp x nil nil)", &[6], 2).all().len(),
        1 + 4 + 6 * 2 + 4 * 5
    );
}

#[test]
fn relations_between_variables_are_exact() {
    assert_exact("(and (setp x) (consp x) (subset x y))", &[2, 2], 1);
    assert_exact("(and (equal x y) (consp x))", &[2, 2], 1);
    assert_exact("(and (pairs x) (equal (cdr (assoc-equal k x)) t))", &[2, 1], 1);
    assert_exact("(and (true-listp x) (natp i) (equal (nth i x) t))", &[2, 0], 2);
    assert_exact("(equal (flip x nil) (cons y (last x)))", &[2, 1], 1);
}

#[test]
fn lengths_and_sums_are_exact() {
    assert_exact("(and (integer-listp x) (equal (sum x) (- (len x))))", &[3], 2);
    assert_exact("(and (integer-listp x) (< (sum x) -3))", &[3], 2);
    assert_exact("(let ((n (size x))) (and (true-listp x) (< (len x) n)))", &[3], 1);
    assert_exact("(and (even n) (posp n))", &[0], 5);
}

#[test]
fn arithmetic_has_acl2s_completions() {
    assert_exact("(< x y)", &[1, 0], 2);
    assert_exact("(and (characterp c) (< (char-code c) n))", &[0, 0], 7);
    assert_exact("(and (symbolp s) (equal (symbol-name s) \"A\"))", &[1], 1);
    for function in ["floor", "ceiling", "truncate", "mod", "rem", "*"] {
        let integers = "(integerp a) (integerp b) (integerp c)";
        assert_exact(&format!("(and {integers} (equal ({function} a b) c))"), &[0; 3], 3);
    }
    assert_exact("(and (integerp a) (evenp (ash a -1)) (< (ash a 2) 9))", &[0], 4);
    assert_covers("(equal (+ x y) 1/2)", &[0, 0], 2);
}

#[test]
fn a_hard_part_leaves_the_rest_in_force() {
    let fields = "(and (equal (logcount (car x)) 1) (integerp (car x)) (ordered (cdr x)))";
    let found = assert_covers(&format!("(equal {fields} t)"), &[2], 2);
    assert_eq!(found.len(), 4 * 5);
    assert_covers("(not (and (equal (logcount x) 1) (integerp x)))", &[0], 3);
}

#[test]
fn endless_recursion_is_cut_off() {
    assert_covers("(spin x)", &[1], 1);
    assert_covers("(or (null x) (liar x))", &[1], 1);
}

#[test]
fn vacuous_hypotheses_have_no_instance() {
    assert!(HypothesisCase::new("(and (ordered x) (pairs x) x)", &[20], 8).all().is_empty());
    assert!(HypothesisCase::new("(and (ordered x) (equal (len x) 50))", &[49], 8).all().is_empty());
}

#[test]
fn long_lists_and_wide_integers_are_cheap() {
    for (length, bitwidth, units) in [(10, 4, 100_000), (50, 8, 1_000_000), (3, 80, 200_000)] {
        let condition = format!("(and (ordered x) (equal (len x) {length}))");
        let meter = Meter::unlimited();
        let values =
            HypothesisCase::new(&condition, &[length], bitwidth).instances(1, &meter).next();
        let items = values.unwrap()[0].iter().map(|item| item.as_integer().unwrap()).collect_vec();
        assert!(items.len() == length && items.is_sorted());
        assert!(meter.spent() < units, "{} units for {length} integers", meter.spent());
    }
}

#[test]
fn early_instances_vary_in_every_variable() {
    let case = HypothesisCase::new("(and (ordered x) (pairs y))", &[8, 8], 8);
    let first = |seed| case.instances(seed, &Meter::unlimited()).take(100).collect_vec();
    let instances = first(1);
    for variable in 0..2 {
        let values = || instances.iter().map(|values| &values[variable]);
        assert!(values().unique().count() > 60);
        assert!(values().map(Object::conses).unique().count() > 6);
        assert!(values().flat_map(Object::leaves).unique().count() > 40);
    }
    assert_eq!(instances, first(1));
    assert_ne!(instances, first(2));
}

fn random_term(rng: &mut fastrand::Rng, functions: &[(&str, usize)], depth: u32) -> String {
    if depth == 0 {
        let leaves = ["x", "x", "(car x)", "(cdr x)", "(cadr x)", "nil", "-1", "'(t . 0)"];
        return rng.choice(leaves).unwrap().to_owned();
    }
    let &(function, arity) = rng.choice(functions).unwrap();
    let mut arguments = (0..arity).map(|_| {
        let depth = rng.u32(..depth);
        random_term(rng, functions, depth)
    });
    format!("({function} {})", arguments.join(" "))
}

#[test]
fn random_hypotheses_agree_with_brute_force() {
    let unary = ["car", "cdr", "consp", "not", "symbolp", "len", "ordered", "last"].map(|f| (f, 1));
    let binary = ["cons", "equal", "equal", "<", "or", "mem", "flip", "append"].map(|f| (f, 2));
    let exact = [&unary[..], &binary, &[("if", 3)]].concat();
    let inexact = [&exact[..], &[("+", 2), ("logcount", 1), ("spin", 1), ("/", 1)]].concat();
    for seed in 0..60 {
        let is_exact = seed % 2 == 0;
        let functions = if is_exact { &exact } else { &inexact };
        let term = random_term(&mut fastrand::Rng::with_seed(seed), functions, 4);
        let case = HypothesisCase::new(&format!("(and (equal x x) {term})"), &[2], 1);
        let (found, expected) = (case.all(), case.brute_force());
        assert!(if is_exact { found == expected } else { found.is_superset(&expected) }, "{term}");
    }
}

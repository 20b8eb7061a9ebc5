//! Narrowing against brute force, and each tactic on what it is for.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::*;
use crate::budget::{Limits, Meter, Stop};
use crate::lisp::Object;
use crate::load::testing::conjecture;
use crate::shape::{Alphabet, Bounds, Scope, Shapes};

/// Checks every suspect with a tester of its own.
struct TestJudge {
    tester: Tester,
    found: Vec<Vec<Object>>,
    wants_all: bool,
}

impl TestSink for TestJudge {
    fn suspect(&mut self, values: &[Object]) -> Result<TestResult, Stop> {
        assert_eq!(self.tester.test_thoroughly(values), Ok(TestResult::Refutes), "{values:?}");
        self.found.push(values.to_vec());
        if self.wants_all { Ok(TestResult::Refutes) } else { Err(Stop::Satisfied) }
    }

    fn count(&mut self, _: TestResult) {}
}

fn with_problem<T>(text: &str, work: impl FnOnce(&ConcreteProblem, &mut TestJudge) -> T) -> T {
    let (conjecture, unlimited) = (&conjecture(text), Meter::unlimited());
    let problem = ConcreteProblem {
        conjecture,
        alphabet: &Alphabet::of(conjecture),
        shapes: &Shapes::of(conjecture, &unlimited),
        bounds: &Bounds::none(conjecture.variables.len()),
        seed: 1,
        meter: Meter::new(Limits::of_units(3_000_000)),
    };
    let tester = Tester::new(conjecture, &unlimited);
    work(&problem, &mut TestJudge { tester, found: Vec::new(), wants_all: false })
}

fn finds(tactic: fn(&ConcreteProblem, &mut dyn TestSink) -> Result<(), Stop>, text: &str) -> bool {
    with_problem(text, |problem, judge| tactic(problem, judge) == Err(Stop::Satisfied))
}

fn claim(text: &str, conses: usize) -> Option<CoverClaim> {
    with_problem(text, |problem, judge| {
        let scope = Scope { conses: vec![conses; problem.bounds.conses.len()], bitwidth: 3 };
        Coverer::new(problem).unwrap().cover(&scope, judge).unwrap()
    })
}

fn formula(rng: &mut Rng, depth: u32) -> String {
    const TERMS: [&str; 12] =
        ["x", "x", "y", "y", "(car x)", "(cdr x)", "(+ y 1)", "(cons y y)", "0", "5", "'k", "nil"];
    const TESTS: [&str; 8] =
        ["consp", "not", "integerp", "natp", "symbolp", "rationalp", "true-listp", "booleanp"];
    let [a, b] = [(); 2].map(|()| rng.choice(TERMS).unwrap());
    match rng.u8(..if depth == 0 { 3 } else { 6 }) {
        0 => format!("({} {a})", rng.choice(TESTS).unwrap()),
        1 => format!("(equal {a} {b})"),
        2 => format!("(< {a} {b})"),
        3 => format!("(not {})", formula(rng, depth - 1)),
        4 => format!("(and {} {})", formula(rng, depth - 1), formula(rng, depth - 1)),
        _ => format!("(or {} {})", formula(rng, depth - 1), formula(rng, depth - 1)),
    }
}

#[test]
fn covering_reports_every_counterexample_in_the_scope() {
    let (mut rng, mut claims) = (Rng::with_seed(7), Vec::new());
    for _ in 0..120 {
        let (hypothesis, conclusion) = (formula(&mut rng, 1), formula(&mut rng, 3));
        let text = format!("(thm (implies (and (cons x y) {hypothesis}) {conclusion}))");
        with_problem(&text, |problem, judge| {
            judge.wants_all = true;
            let scope = Scope { conses: vec![1, 0], bitwidth: 2 };
            let claim = Coverer::new(problem).unwrap().cover(&scope, judge).unwrap().unwrap();
            let mut atoms = problem.alphabet.leaves(problem.bounds);
            atoms.extend((-2..2).map(Object::Int));
            atoms.extend(problem.alphabet.fresh_symbols().take(1).map(Object::from));
            let pairs = iproduct!(&atoms, &atoms).map(|(a, b)| Object::cons(a.clone(), b.clone()));
            let found: rustc_hash::FxHashSet<_> = judge.found.iter().collect();
            for (x, y) in iproduct!(pairs.chain(atoms.clone()).collect_vec(), atoms) {
                let values = vec![x, y];
                let outcome = judge.tester.test(&values).unwrap();
                assert_eq!(
                    outcome == TestResult::Refutes,
                    found.contains(&values),
                    "{text} {values:?}"
                );
                assert!(!claim.vacuous || outcome == TestResult::FailsHypotheses, "{text}");
            }
            if claim.complete && found.is_empty() {
                let meter = Meter::new(Limits::of_units(3_000));
                assert_ne!(
                    sample(&ConcreteProblem { meter, ..*problem }, judge),
                    Err(Stop::Satisfied)
                );
                assert!(judge.found.is_empty(), "{text}");
            }
            claims.push(claim);
        });
    }
    assert!(claims.iter().any(|claim| claim.complete) && claims.iter().any(|claim| claim.vacuous));
}

#[test]
fn a_claim_is_complete_only_if_no_bound_mattered() {
    let is_complete = |text| claim(text, 3).unwrap().complete;
    assert!(is_complete("(thm (implies (consp x) (equal (cons (car x) (cdr x)) x)))"));
    assert!(is_complete("(thm (implies (and (natp n) (< n 4)) (< (* n n) 10)))"));
    assert!(is_complete("(thm (implies (and (integerp n) (< 9 n)) (< 3 n)))"));
    assert!(!is_complete("(thm (implies (natp n) (not (equal (* n n) 1369))))"));
    assert!(!is_complete("(thm (< (len x) 9))"));
    assert!(!is_complete("(thm (implies (rationalp x) (or (<= x 5) (<= 6 x))))"));
}

#[test]
fn an_undecided_input_forfeits_the_claim() {
    let text = "(defun down (n) (if (equal n 0) t (down (- n 1))))
                (thm (implies (integerp n) (down n)))";
    assert_eq!(claim(text, 0), None);
}

#[test]
fn deepening_follows_what_the_run_asks() {
    let text = "(thm (not (and (equal (nth 9 x) 123456) (equal (car (nth 4 x)) \"key\"))))";
    assert!(finds(deepen, text));
}

#[test]
fn sampling_reaches_boundaries_long_lists_and_equalities() {
    for formula in [
        "(implies (unsigned-byte-p 64 x) (< (logcount x) 63))",
        "(implies (integer-listp x) (or (< (len x) 40) (not (no-duplicatesp x))))",
        "(implies (and (stringp s) (equal u (string-append s s))) (< (length u) 20))",
    ] {
        assert!(finds(sample, &format!("(thm {formula})")), "{formula}");
    }
}

#[test]
fn sampling_generates_through_sparse_hypotheses() {
    let text = "(defun chain (x n)
                  (if (atom x) (null x) (and (equal (car x) n) (chain (cdr x) (mod (* n 7) 1009)))))
                (thm (implies (chain x 1) (< (len x) 12)))";
    assert!(finds(sample, text));
}

#[test]
fn mutation_follows_new_states() {
    let text = "(defun digitsp (x)
                  (if (atom x) (null x) (and (natp (car x)) (< (car x) 3) (digitsp (cdr x)))))
                (defun lock (x s)
                  (cond ((atom x) (list s))
                        ((equal (car x) (mod (floor (* s s) 7) 3)) (lock (cdr x) (+ s 1)))
                        (t (lock (cdr x) 0))))
                (thm (implies (digitsp x) (not (equal (lock x 0) '(30)))))";
    assert!(finds(mutate, text));
}

#[test]
fn evolving_grows_twins_that_differ_only_where_they_may() {
    let text = "(defun cellp (x) (and (consp x) (natp (car x)) (booleanp (cdr x))))
        (defun cellsp (x) (if (consp x) (and (cellp (car x)) (cellsp (cdr x))) (null x)))
        (defun alike (x y)
          (if (consp x)
              (and (consp y) (equal (cdar x) (cdar y)) (or (cdar x) (equal (caar x) (caar y)))
                   (alike (cdr x) (cdr y)))
            (atom y)))
        (defun chase (n at x) (if (zp n) at (chase (- n 1) (car (nth at x)) x)))
        (thm (implies (and (cellsp x) (cellsp y) (alike x y))
                      (or (< (chase 2 0 x) 4) (equal (chase 3 0 x) (chase 3 0 y)))))";
    assert!(finds(|problem, sink| evolve(problem, Taste::Large, sink), text));
}

#[test]
fn evolving_ends_where_nothing_new_turns_up() {
    let text = "(thm (implies (nat-listp x) (true-listp x)))";
    for taste in [Taste::Small, Taste::Large] {
        assert_eq!(with_problem(text, |problem, judge| evolve(problem, taste, judge)), Ok(()));
    }
}

//! Every engine against brute force, on random programs. This guards the claim "none in scope".

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;

use super::output::Event;
use super::worker::run_briefly;
use super::{Coverage, Engine, Findings, Goal, Options, Tactic, search};
use crate::budget::{Limits, Meter};
use crate::concrete::{TestResult, Tester};
use crate::eval::Machine;
use crate::lisp::Object;
use crate::load::testing::conjecture;
use crate::logic::{Native, Primitive};
use crate::shape::Bounds;

const CONSTANTS: [&str; 16] = [
    "0",
    "1",
    "-1",
    "2",
    "3",
    "nil",
    "t",
    "'k",
    ":k",
    "'list",
    "1/2",
    "#c(1 -1)",
    "#\\a",
    "\"a\"",
    "'(1 . k)",
    "'(#\\a 0)",
];

const HYPOTHESES: [&str; 12] = [
    "t",
    "t",
    "t",
    "(true-listp x)",
    "(integer-listp x)",
    "(alistp x)",
    "(natp y)",
    "(rationalp y)",
    "(stringp y)",
    "(symbol-listp x)",
    "(not (consp y))",
    "(member y '(k 1 nil))",
];

const LIBRARY: [(&str, usize); 8] = [
    ("len", 1),
    ("append", 2),
    ("nth", 2),
    ("member-equal", 2),
    ("reverse", 1),
    ("nfix", 1),
    ("zp", 1),
    ("lexorder", 2),
];

fn term(rng: &mut Rng, depth: u32, leaves: &[&str], functions: &[(&str, usize)]) -> String {
    let (name, arity) = match rng.u8(..20) {
        _ if depth == 0 && rng.u8(..4) == 0 => return rng.choice(CONSTANTS).unwrap().to_owned(),
        _ if depth == 0 => return rng.choice(leaves).unwrap().to_string(),
        0..=8 => rng.choice(Primitive::ALL).map(|p| (p.name(), p.arity())).unwrap(),
        9..=11 => rng.choice(Native::ALL).map(|n| (n.name(), n.arity())).unwrap(),
        12..=13 => ("if", 3),
        14 => ("or", 2),
        15 => rng.choice(LIBRARY).unwrap(),
        _ => rng.choice(functions).copied().unwrap_or(("cons", 2)),
    };
    let mut argument = |_| {
        let depth = rng.u32(..depth);
        term(rng, depth, leaves, functions)
    };
    format!("({name} {})", (0..arity).map(&mut argument).join(" "))
}

/// A recursion over trees, one with an accumulator and two tail calls, and one over a counter.
fn definitions(rng: &mut Rng) -> String {
    let mut part = |leaves: &[&str]| term(rng, 2, leaves, &[]);
    let [base, step] =
        [part(&["a", "b"]), part(&["(f (car a) b)", "(f (cdr a) b)", "(car a)", "b"])];
    let [test, one, other] = [(); 3].map(|_| part(&["(car a)", "b"]));
    let down = part(&["(h (- a 1) b)", "a", "b"]);
    format!(
        "(defun f (a b) (if (consp a) {step} {base}))
         (defun g (a b) (cond ((atom a) b) ({test} (g (cdr a) {one})) (t (g (cdr a) {other}))))
         (defun h (a b) (if (or (zp a) (< 5 a)) b {down}))"
    )
}

fn goal(text: &str, conses: [usize; 2]) -> Arc<Goal> {
    let conjecture = conjecture(text);
    let conses =
        conjecture.variables.iter().map(|name| Some(conses[usize::from(name.name() == "Y")]));
    let bounds = Bounds { conses: conses.collect(), bitwidth: Some(2) };
    Arc::new(Goal::new(conjecture, bounds, 0))
}

fn everything_in_scope(goal: &Goal) -> Vec<Vec<Object>> {
    fn trees(leaves: &[Object], conses: usize) -> Vec<Object> {
        let pairs = (0..conses).flat_map(|left| {
            trees(leaves, left).into_iter().cartesian_product(trees(leaves, conses - 1 - left))
        });
        if conses == 0 { leaves.to_vec() } else { pairs.map(|(a, b)| Object::cons(a, b)).collect() }
    }
    let scope = goal.target().unwrap();
    let fresh = goal.alphabet.fresh_symbols().take(scope.leaves()).map(Object::from);
    let leaves = goal.alphabet.leaves(&goal.bounds).into_iter().chain((-2..2).map(Object::Int));
    let leaves = leaves.chain(fresh).unique().collect_vec();
    let values = |most: &usize| (0..=*most).flat_map(|conses| trees(&leaves, conses)).collect_vec();
    scope.conses.iter().map(values).multi_cartesian_product().collect()
}

fn run(goal: &Arc<Goal>, engine: Engine, count: usize) -> Findings {
    search(goal, &Options { engine, count, jobs: 1, limits: Limits::of_units(400_000) })
}

/// Asks for the rarest value of a random term, which leaves an engine few ways to be lucky, and
/// for one that the term is unlikely to have.
fn conjectures(seed: u64) -> Vec<(String, Arc<Goal>)> {
    let rng = &mut Rng::with_seed(seed);
    let definitions = definitions(rng);
    let term = term(rng, 3, &["x", "y", "(car x)", "(cdr x)"], &[("f", 2), ("g", 2), ("h", 2)]);
    let (hypothesis, conses) =
        (rng.choice(HYPOTHESES).unwrap(), rng.choice([[1, 0], [1, 0], [0, 0]]).unwrap());
    let probe = goal(&format!("{definitions} (thm (and {hypothesis} {term}))"), conses);
    let mut machine = Machine::new(probe.conjecture.world.clone(), Meter::unlimited());
    let entry = machine.compile(&probe.conjecture.formula, &probe.conjecture.variables);
    let mut counts = BTreeMap::new();
    for values in everything_in_scope(&probe) {
        if let Some(value) = machine.run(entry, &values, 10_000).ok().filter(|v| v.conses() < 8) {
            *counts.entry(value.to_string()).or_insert(0) += 1;
        }
    }
    let rarest =
        counts.into_iter().filter(|(value, _)| value.is_ascii()).min_by_key(|(_, count)| *count);
    let values = rarest.map(|(value, _)| value).into_iter().chain(["-7".to_owned()]);
    let texts = values.map(|value| {
        format!("{definitions}\n(thm (implies {hypothesis} (not (equal {term} '{value}))))")
    });
    texts.map(|text| (text.clone(), goal(&text, conses))).collect()
}

fn agrees_with_brute_force(engine: Engine, seeds: u64) {
    let seeds = std::env::var("PYTHIA_TEST_SEEDS").map_or(seeds, |count| count.parse().unwrap());
    let (mut decided, mut total) = (0, 0);
    for (text, goal) in (0..seeds).flat_map(conjectures) {
        let mut tester = Tester::new(&goal.conjecture, &Meter::unlimited());
        let outcomes =
            everything_in_scope(&goal).into_iter().map(|values| tester.test_on(&values, 10_000));
        let outcomes: Vec<TestResult> = outcomes.try_collect().unwrap();
        let findings = run(&goal, engine, 1);
        if findings.counterexamples.is_empty() && findings.cover_bounds(&goal) {
            assert!(!outcomes.contains(&TestResult::Refutes), "missed a counterexample:\n{text}");
            let is_vacuous = findings.coverage.as_ref().unwrap().vacuous;
            assert!(!(is_vacuous && outcomes.contains(&TestResult::Holds)), "not vacuous:\n{text}");
        }
        // Asking for more makes an encoding propose many candidates, each of which is checked.
        if engine == Engine::Symbolic && !findings.counterexamples.is_empty() {
            assert!(!run(&goal, engine, 6).counterexamples.is_empty());
        }
        if findings.coverage.as_ref().is_some_and(|coverage| coverage.complete) {
            let bounds = Bounds::none(goal.bounds.conses.len());
            let unbounded = Arc::new(Goal::new(goal.conjecture.clone(), bounds, 0));
            let others =
                if engine == Engine::Symbolic { Engine::Concrete } else { Engine::Symbolic };
            assert_eq!(run(&unbounded, others, 1).counterexamples, [], "not complete:\n{text}");
        }
        decided +=
            usize::from(!findings.counterexamples.is_empty() || findings.cover_bounds(&goal));
        total += 1;
    }
    assert!(10 * decided >= 8 * total, "only {decided} of {total} were decided");
}

#[test]
fn symbolic_agrees_with_brute_force() {
    agrees_with_brute_force(Engine::Symbolic, 150);
}

#[test]
fn a_rare_branch_of_any_kind_is_not_lost_beside_one_of_any_other() {
    let computed = ["(coerce (list y) 'string)", "(code-char y)", "(+ y 5)", "(cons y y)"];
    let kinds = computed.into_iter().chain(["nil", "0", "'k", "\"a\"", "#\\a"]).collect_vec();
    for (rare, usual) in kinds.iter().cartesian_product(&kinds).filter(|(a, b)| a != b) {
        let value = format!("(if (equal (* 7 x) (+ 864190 (* 2 x))) {rare} {usual})");
        let text = format!("(thm (implies (and (natp x) (natp y)) (equal {value} {usual})))");
        let goal = Arc::new(Goal::new(conjecture(&text), Bounds::none(2), 0));
        assert_eq!(run(&goal, Engine::Symbolic, 1).counterexamples.len(), 1, "{text}");
    }
}

#[test]
fn concrete_agrees_with_brute_force() {
    agrees_with_brute_force(Engine::Concrete, 100);
}

#[test]
fn relational_agrees_with_brute_force() {
    agrees_with_brute_force(Engine::Relational, 40);
}

#[test]
fn nothing_rests_on_a_value_outside_a_contract() {
    let findings = |claim: &str, engine| {
        let text = format!(
            "(in-package \"ACL2S\") (definec f (n :nat) :int (+ n 1))
             (thm (implies (integerp x) {claim}))"
        );
        run(&goal(&text, [0, 0]), engine, 1)
    };
    for engine in [Engine::Symbolic, Engine::Concrete, Engine::Relational] {
        // By the body alone, the first would be false and the second true.
        for claim in ["(posp (f x))", "(< x (f x))"] {
            let Findings { counterexamples, coverage, .. } = findings(claim, engine);
            assert_eq!((counterexamples, coverage), (vec![], None), "{engine:?} {claim}");
        }
        let found = findings("(equal (f x) 1)", engine).counterexamples;
        assert_eq!(found[0].values, [Object::Int(1)], "{engine:?}");
    }
}

/// Arithmetic on a binary fraction `x`, a ratio `y`, and the integers that they are made of.
fn numeric_term(rng: &mut Rng, depth: u32) -> String {
    const LEAVES: [&str; 12] = ["x", "x", "x", "y", "y", "m", "e", "2", "3", "-1/4", "5/6", "1024"];
    const OTHERS: [&str; 8] = [
        "(+ # #)",
        "(- # #)",
        "(* # #)",
        "(/ # #)",
        "(min # #)",
        "(abs #)",
        "(numerator #)",
        "(denominator #)",
    ];
    let form = match rng.choice(Native::ALL).unwrap() {
        _ if depth == 0 => return rng.choice(LEAVES).unwrap().to_owned(),
        _ if rng.bool() => rng.choice(OTHERS).unwrap().to_owned(),
        Native::Expt => "(expt 1/4 (mod # 5))".to_owned(),
        Native::Ash => "(ash # (* e (mod # 70)))".to_owned(),
        Native::Evenp | Native::Logbitp if rng.bool() => "(if (integerp #) # 0)".to_owned(),
        native => format!("({}{})", native.name(), " #".repeat(native.arity())),
    };
    let mut operand = || {
        let depth = rng.u32(..depth);
        numeric_term(rng, depth)
    };
    form.split('#').map(str::to_owned).reduce(|all, rest| all + &operand() + &rest).unwrap()
}

#[test]
fn words_and_fractions_have_the_evaluators_values() {
    let proved = (0..200).filter(|&seed| {
        let term = numeric_term(&mut Rng::with_seed(seed), 3);
        let term = format!("(let ((x (* m (expt 2 e))) (y (/ e m))) {term})");
        let probe = conjecture(&format!("(thm (cons (cons m e) {term}))"));
        let mut machine = Machine::new(probe.world.clone(), Meter::unlimited());
        let entry = machine.compile(&probe.formula, &probe.variables);
        let mut rows = (-4..=6).cartesian_product(-3..=3).map(|(m, e)| {
            let values =
                probe.variables.iter().map(|it| Object::Int(if it.name() == "M" { m } else { e }));
            machine.run(entry, &values.collect_vec(), 100_000).unwrap()
        });
        let text = format!(
            "(thm (implies (and (integerp m) (<= -4 m) (<= m 6) (integerp e) (<= -3 e) (<= e 3))
                           (equal {term} (cdr (assoc-equal (cons m e) '({}))))))",
            rows.join(" ")
        );
        let goal = Goal::new(conjecture(&text), Bounds::none(2), 0);
        let solver = Tactic::named("words-solve").unwrap();
        // A model that the evaluator disagrees with fails an assertion in the tactic.
        let events = run_briefly(solver, &goal, 1, Limits::of_units(1_000_000)).log.events;
        matches!(events[..], [(_, Event::Covered(Coverage { complete: true, .. }))])
    });
    assert!(proved.count() >= 170);
}

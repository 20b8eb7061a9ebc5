//! The machine against a plain interpreter, and at its limits.

use fastrand::Rng;
use itertools::Itertools;

use super::{Machine, Stuck, apply_native, apply_primitive};
use crate::budget::{Meter, Stop, deep};
use crate::lisp::{Object, Symbol};
use crate::load::Loader;
use crate::logic::{Term, TermKind, World};

const DEFINITIONS: &str = "
    (defun swap (x y) (cons y x))
    (defun pick (x y z) (if x (swap y z) (or y z)))
    (defun rotate (list x y) (if (consp list) (rotate (cdr list) y (cons (car list) x)) (swap x y)))
    (defun depth (n) (if (zp n) 0 (1+ (depth (1- n)))))
    (defun spin (x) (spin x))
    (defun sink (x) (cons x (sink x)))";

const VARIABLES: [&str; 3] = ["X", "Y", "Z"];
const CONSTANTS: &str = "nil nil t 0 1 -1 2 7 1/2 'a :a :b #\\a \"ab\" '(1) '(a(b)) '((1)2) \
                         2147483648 4611686018427387903 -4611686018427387904 9223372036854775807";
const OPERATORS: [&str; 3] = [
    "car cdr consp not integerp symbolp stringp rationalp - / 1+ 1- len natp evenp lognot",
    "cons equal < <= + * and or implies swap append logand logxor member lexorder",
    "if if if and or pick rotate list",
];

fn load() -> Loader {
    let mut loader = Loader::default();
    assert_eq!(loader.load_text("test.lisp", DEFINITIONS.into()).warnings, []);
    loader
}

fn interpret(world: &World, term: &Term, bound: &[(Symbol, Object)]) -> Object {
    let value = |term| deep(|| interpret(world, term, bound));
    match term.kind() {
        TermKind::Var(name) => bound.iter().rfind(|it| it.0 == *name).unwrap().1.clone(),
        TermKind::Quote(object) => object.clone(),
        TermKind::If([test, then, other]) => value(if value(test).is_nil() { other } else { then }),
        TermKind::Or([a, b]) => {
            Some(value(a)).filter(|it| !it.is_nil()).unwrap_or_else(|| value(b))
        }
        TermKind::Let(bindings, body) => {
            let inner = bindings.iter().map(|(name, term)| (*name, value(term)));
            interpret(world, body, &bound.iter().cloned().chain(inner).collect_vec())
        }
        TermKind::Primitive(primitive, arguments) => {
            let values = arguments.iter().map(value).collect_vec();
            apply_primitive(*primitive, &values, &world.packages).unwrap()
        }
        TermKind::Call(id, arguments) => {
            let (function, values) =
                (world.function(*id), arguments.iter().map(value).collect_vec());
            if let Some(result) = function.native.and_then(|it| apply_native(it, &values)) {
                return result.unwrap();
            }
            let bound = function.formals.iter().copied().zip(values).collect_vec();
            interpret(world, function.body().unwrap(), &bound)
        }
    }
}

fn word(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(words.split_whitespace().collect_vec()).unwrap()
}

fn random_term(rng: &mut Rng, depth: u32) -> String {
    let terms =
        |rng: &mut Rng, count| (0..count).map(|_| random_term(rng, depth - 1)).collect_vec();
    match if depth == 0 { rng.usize(..3) } else { rng.usize(..16) } {
        0 => word(rng, CONSTANTS).to_owned(),
        1 | 2 => VARIABLES[rng.usize(..3)].to_owned(),
        3 | 4 => {
            let (first, parts) = (rng.usize(..3), terms(rng, 3));
            let (a, b) = (VARIABLES[first], VARIABLES[(first + 1) % 3]);
            format!("(let (({a} {}) ({b} {})) {})", parts[0], parts[1], parts[2])
        }
        choice => {
            let arity = choice % 3 + 1;
            format!("({} {})", word(rng, OPERATORS[arity - 1]), terms(rng, arity).join(" "))
        }
    }
}

#[test]
fn the_machine_agrees_with_a_plain_interpreter() {
    let (mut loader, mut rng) = (load(), Rng::with_seed(1));
    let world = loader.world().clone();
    let mut machine = Machine::new(world.clone(), Meter::unlimited());
    let constant = |text| loader.term(text).unwrap().as_constant().unwrap().clone();
    let constants = CONSTANTS.split_whitespace().map(constant).collect_vec();
    let variables = VARIABLES.map(Symbol::acl2);
    for _ in 0..4_000 {
        let text = random_term(&mut rng, 4);
        let term = loader.term(&text).unwrap();
        let entry = machine.compile(&term, &variables);
        for _ in 0..5 {
            let values = variables.map(|_| rng.choice(&constants).unwrap().clone());
            let bound = variables.into_iter().zip(values.clone()).collect_vec();
            let expected = interpret(&world, &term, &bound);
            assert_eq!(
                machine.run(entry, &values, 1_000_000),
                Ok(expected),
                "{text} on {values:?}"
            );
        }
    }
}

fn run(text: &str, meter: Meter, fuel: u64) -> Result<Object, String> {
    let mut loader = load();
    let term = loader.term(text).unwrap();
    let result = Machine::new(loader.world().clone(), meter).evaluate(&term, &[], &[], fuel);
    result.map_err(|stuck| stuck.describe(loader.world()))
}

#[test]
fn deep_recursion_returns() {
    assert_eq!(run("(depth 500000)", Meter::unlimited(), u64::MAX), Ok(Object::Int(500_000)));
}

#[test]
fn endless_recursion_names_its_function() {
    assert_eq!(
        run("(len (spin 1))", Meter::unlimited(), 10_000),
        Err("a run of SPIN was cut off".into())
    );
    assert_eq!(
        run("(sink 1)", Meter::unlimited(), u64::MAX),
        Err("a run of SINK was cut off".into())
    );
}

#[test]
fn the_meter_stops_a_run() {
    let stopped = Stuck::Stopped(Stop::Units).describe(&World::default());
    assert_eq!(run("(spin 1)", Meter::unlimited().portion(100), u64::MAX), Err(stopped));
}

#[test]
fn a_recursion_on_numbers_is_remembered() {
    let mut loader = load();
    let text = "(defun fib (n) (if (or (zp n) (= n 1)) (nfix n) (+ (fib (- n 1)) (fib (- n 2)))))";
    loader.load_text("fib.lisp", text.into());
    let term = loader.term("(fib 90)").unwrap();
    let value =
        Machine::new(loader.world().clone(), Meter::unlimited()).evaluate(&term, &[], &[], 50_000);
    assert_eq!(value, Ok(Object::Int(2_880_067_194_370_816_120)));
}

//! Grammars of typical recognisers, and their soundness against the evaluator.

use fastrand::Rng;
use itertools::Itertools;

use super::{IntRange, ShapeId, Shapes};
use crate::budget::{Limits, Meter};
use crate::eval::Machine;
use crate::lisp::{Object, sym};
use crate::load::testing::conjecture;
use crate::logic::{Conjecture, Term};

/// Shapes that are on no cycle and have one alternative or only atoms are written in place.
fn show(shapes: &Shapes, id: ShapeId, is_definition: bool) -> String {
    let (shape, atoms) = (&shapes[id], &shapes[id].atoms);
    if id == Shapes::ANY {
        return "any".into();
    }
    if !is_definition && has_name(shapes, id) {
        return format!("S{}", id.index());
    }
    let end = |end: &Option<_>| end.iter().join("");
    let range =
        atoms.integers.iter().map(|IntRange { lo, hi }| format!("[{}..{}]", end(lo), end(hi)));
    let ratio = match &atoms.ratio_floors {
        IntRange { lo: None, hi: None } => "ratio".to_owned(),
        IntRange { lo, hi } => format!("ratio[{}..{}]", end(lo), end(hi)),
    };
    let refused = atoms.refused_symbols.iter().map(|symbol| format!(" not {symbol}"));
    let symbol = format!("symbol{}", refused.format(""));
    let kinds = [
        (atoms.ratios, &*ratio),
        (atoms.complexes, "complex"),
        (atoms.characters, "character"),
        (atoms.strings, "string"),
        (atoms.symbols, &*symbol),
        (atoms.others, "other"),
    ];
    let kinds = kinds.iter().filter(|kind| kind.0).map(|kind| kind.1.to_owned());
    let part = |id| show(shapes, id, false);
    let conses = shape.conses.iter().map(|&(car, cdr)| format!("({} . {})", part(car), part(cdr)));
    atoms.constants.iter().map(Object::to_string).chain(range).chain(kinds).chain(conses).join("|")
}

fn has_name(shapes: &Shapes, id: ShapeId) -> bool {
    let shape = &shapes[id];
    shape.is_list_like || shape.conses.len() + usize::from(!shape.atoms.is_empty()) > 1
}

fn grammar(conjecture: &Conjecture) -> String {
    let shapes = Shapes::of(conjecture, &Meter::unlimited());
    let variables = conjecture.variables.iter().zip(&shapes.variables);
    let variables = variables.map(|(name, &id)| format!("{name}: {}", show(&shapes, id, false)));
    let named = (1..shapes.len() as u32).map(ShapeId).filter(|&id| has_name(&shapes, id));
    let rules = named.map(|id| format!("S{} = {}", id.index(), show(&shapes, id, true)));
    variables.chain(rules).join("\n  ")
}

const DEFINITIONS: &str = "
(defun size (x) (if (endp x) 0 (+ (size (rest x)) 1)))
(defun below (x n) (if (atom x) (null x) (and (natp (car x)) (< (car x) n) (below (cdr x) n))))
(defun ordered (x)
  (cond ((atom x) (null x))
        ((atom (cdr x)) (and (integerp (car x)) (null (cdr x))))
        (t (and (integerp (car x)) (<= (car x) (cadr x)) (ordered (cdr x))))))
(defun counted (x i) (if (atom x) (null x) (and (natp (car x)) (<= (car x) i) (counted (cdr x) (1+ i)))))
(defun keys (x) (if (atom x) nil (append (keys (nth 1 x)) (cons (car x) (keys (nth 2 x))))))
(defun bst (x lo hi)
  (or (null x)
      (and (true-listp x) (= (len x) 3) (integerp (car x)) (< lo (car x)) (< (car x) hi)
           (bst (nth 1 x) lo (car x)) (bst (nth 2 x) (car x) hi))))
(defun expr (e)
  (if (atom e) (or (integerp e) (member e '(x y)))
    (and (true-listp e)
         (case (car e)
           ((+ *) (and (= (size e) 3) (expr (cadr e)) (expr (caddr e))))
           (- (and (= (size e) 2) (expr (cadr e))))))))
(defun point (x)
  (and (alistp x) (equal (strip-cars x) '(name at))
       (let ((name (cdr (car x))) (at (cdr (assoc 'at x)))) (and (stringp name) (bitp at)))))
(defun sum (x)
  (and (consp x)
       (cond ((or (atom x) (eq (car x) :leaf))
              (and (true-listp (cdr x)) (eql (len (cdr x)) 1) (natp (nth 0 (cdr x)))))
             (t (and (eq (car x) :pair) (consp (cdr x)) (sum (cadr x)) (sum (cddr x)))))))
(mutual-recursion
 (defun ticks (x i) (or (atom x) (and (not (equal (car x) i)) (tocks (cdr x) (1+ i)))))
 (defun tocks (x i) (or (atom x) (ticks (cdr x) (1+ i)))))
(mutual-recursion
 (defun term (x) (if (atom x) (symbolp x) (and (stringp (car x)) (terms (cdr x)))))
 (defun terms (x) (if (atom x) (null x) (and (term (car x)) (terms (cdr x))))))";

fn assuming(hypotheses: &str) -> Conjecture {
    conjecture(&format!("{DEFINITIONS} (thm (implies (and {hypotheses}) (equal x 'goal)))"))
}

#[test]
fn grammars() {
    let cases = [
        "(integer-listp x) (consp x)",
        "(unsigned-byte-p 31 n) (natp x) (< x n)",
        "(member x '(1 2 4 a \"s\"))",
        "(below x 2) (<= (size x) 2)",
        "(below x n) (posp n) (< n 5)",
        "(ordered x) (no-duplicatesp x) (evenp (len x)) (< (len x) 1000)",
        "(counted x 0)",
        "(nat-listp x) (counted x (len x)) (ticks x 0)",
        "(natp (cdr x)) (equal (car x) (+ 1 (max 0 (cdr x))))",
        "(bst x lo hi) (ordered (keys x))",
        "(expr x)",
        "(term x)",
        "(point x)",
        "(sum x)",
        "(symbol-alistp x)",
        "(not (true-listp x))",
        "(true-listp x) (equal (length x) 2) (signed-byte-p 8 (nth 1 x))",
        "(or (booleanp x) (and (rationalp x) (< 0 x)))",
        "(integer-listp x) (stringp (car x))",
        "(rationalp x) (or (and (< 1/2 x) (<= x 3)) (equal x -3/2))",
        "(symbolp x) (not (keywordp x))",
    ];
    let shown = cases.map(|case| format!("{case}\n  {}", grammar(&assuming(case))));
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn grammars_of_defdata() {
    let types = "(in-package \"ACL2S\")
        (defdata share (range rational (0 < _ <= 1)))
        (defdata exam (record (points . nat) (share . share) (late . bool)))
        (defdata marks (map nat (enum '(pass fail))))
        (defdata sum (oneof var (list sum '+ sum)))
        (definec is-short (x :marks) :bool (endp (cdr x)))";
    let shown = ["(examp x)", "(marksp x) (is-short x)", "(sump x)"].map(|case| {
        let text = format!("{types} (thm (implies (and {case}) (equal x 0)))");
        format!("{case}\n  {}", grammar(&conjecture(&text)))
    });
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn sizes_and_cycles() {
    let shapes = Shapes::of(&assuming("(bst x lo hi) (consp x)"), &Meter::unlimited());
    let root = shapes.variables[0];
    let (key, children) = shapes[root].conses[0];
    let tree = shapes[children].conses[0].0;
    assert_eq!([root, tree].map(|id| shapes[id].min_conses), [3, 0]);
    assert!(shapes.same_cycle(tree, children) && !shapes[tree].is_list_like);
    assert!(!shapes.same_cycle(root, root) && !shapes.same_cycle(key, key));
    assert!(shapes[Shapes::ANY].is_list_like);
}

#[test]
fn equalities_are_ordered_and_acyclic() {
    let conjecture = assuming("(equal x (cons y z)) (eql (car z) y) (equal z (cdr x))");
    let shapes = Shapes::of(&conjecture, &Meter::unlimited());
    assert_eq!(shapes.equalities.iter().map(|pair| pair.0).collect_vec(), [1, 0]);
}

/// Fills in a random template: `?` is a test, `@` a value, `%` a constant, `!` a recursive call.
fn random_text(rng: &mut Rng, sort: char, depth: u32, calls: &'static str) -> String {
    let templates = match (sort, depth) {
        ('%', _) => "0;1;2;3;-1;1/2;nil;t;'a;'(1);'(a . 2);#c(1 1)",
        ('!', _) => calls,
        ('@', 0) => "x;x;x;(car x);(cdr x);(cadr x);n;%",
        ('@', _) => {
            "@;@;(len @);(size @);(nth % @);(+ % @);(+ @ @);(- @);(* @ @);(cons @ @);(if ? @ @);\
             (or @ @);(nfix @);(last @);(append @ @);(let ((x @)) @)"
        }
        (_, 0) => "(consp x);(integerp @);(natp @);(symbolp @);(null @);(< @ %);!;!",
        _ => {
            "(and ? ?);(or ? ?);(not ?);(if ? ? ?);(equal @ %);(equal @ @);(< @ @);(< % @);(<= @ %);\
             (member @ '(0 2 a));(member @ @);(true-listp @);(rationalp @);(keywordp @);(below @ @);(ordered @);!"
        }
    };
    let template = rng.choice(templates.split(';').collect_vec()).unwrap();
    fill(rng, template, depth.saturating_sub(1), calls)
}

fn fill(rng: &mut Rng, template: &str, depth: u32, calls: &'static str) -> String {
    let piece = |c| if "?@%!".contains(c) { random_text(rng, c, depth, calls) } else { c.into() };
    template.chars().map(piece).collect()
}

fn random_object(rng: &mut Rng, depth: u32) -> Object {
    match rng.u32(..if depth == 0 { 6 } else { 11 }) {
        0 | 1 => Object::NIL,
        2..=4 => Object::Int(rng.i64(-2..5)),
        5 => {
            let ratio = crate::lisp::number::reciprocal(&Object::Int(2));
            rng.choice([Object::T, sym!("A").into(), Object::Char(b'a'), ratio]).unwrap()
        }
        6..=8 => Object::cons(random_object(rng, depth - 1), random_object(rng, depth - 1)),
        _ => Object::list((0..rng.u32(1..4)).map(|_| random_object(rng, depth / 2))),
    }
}

#[test]
fn shapes_hold_all_that_satisfies_the_hypotheses() {
    let (mut satisfied, mut excluded) = (0, 0);
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let recursion = "(p (cdr x) n);(p (car x) n);(p (cdr x) (1- n));(p (cdr x) (car x))";
        let (base, step) = (fill(rng, "?", 1, "t"), fill(rng, "?", 2, recursion));
        let claim = rng.choice(["? ?", "? (p x %)", "(natp n) (< n 3) ?", "(integerp x) ?"]);
        let claim = fill(rng, claim.unwrap(), 3, "(p x n);(p @ %)");
        let text = format!(
            "(defun p (x n) (declare (ignorable n)) (if (consp x) {step} {base}))
             (thm (implies (and {claim}) (equal x n)))"
        );
        let conjecture = conjecture(&format!("{DEFINITIONS} {text}"));
        // Some runs are cut short, which must only widen the shapes.
        let units = if seed % 4 == 0 { rng.u64(..1000) } else { u64::MAX };
        let shapes = Shapes::of(&conjecture, &Meter::new(Limits::of_units(units)));
        let mut machine = Machine::new(conjecture.world.clone(), Meter::unlimited());
        let entry =
            machine.compile(&Term::and(conjecture.hypotheses.clone()), &conjecture.variables);
        for _ in 0..200 {
            let values = [random_object(rng, 2), random_object(rng, 2)];
            let fits = shapes.variables.iter().zip(&values).all(|(&id, v)| shapes.contains(id, v));
            let holds = machine.holds(entry, &values, 10_000) == Ok(true);
            assert!(fits || !holds, "{text}\nexcludes {values:?} by\n  {}", grammar(&conjecture));
            satisfied += usize::from(holds);
            excluded += usize::from(!fits);
        }
    }
    assert!(satisfied > 10_000 && excluded > 50_000, "{satisfied} {excluded}");
}

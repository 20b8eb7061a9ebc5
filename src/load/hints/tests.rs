//! Sparse arrays against the lists that they stand for.

use std::sync::Arc;

use fastrand::Rng;

use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::Object;
use crate::load::Loader;

const DEFINITIONS: &str = "
    (defstobj st (pc :type integer :initially 0) (mem :type (array (integer 0 3) (300)) :initially 0))
    (defun fill-to (n v st) (if (zp n) st (fill-to (- n 1) v (update-memi (- n 1) v st))))
    (defun copy (from to st) (update-memi to (memi from st) st))
    (defun total (n st) (if (zp n) 0 (+ (nfix (memi (- n 1) st)) (total (- n 1) st))))";

fn number(rng: &mut Rng, depth: u32) -> String {
    let mut part = |make: fn(&mut Rng, u32) -> String| make(rng, depth.saturating_sub(1));
    let forms = match depth {
        0 => ["i", "j", "0", "2", "299", "300", "303", "-1", "nil"].map(str::to_owned).to_vec(),
        _ => vec![
            part(number),
            format!("(memi {} {})", part(number), part(state)),
            format!("(len (nth 1 {}))", part(state)),
            format!("(total 3 {})", part(state)),
            format!("(car (nth 1 {}))", part(state)),
        ],
    };
    rng.choice(forms).unwrap()
}

fn state(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return rng.choice(["st", "st", "(create-st)"]).unwrap().to_owned();
    }
    let [a, b] = [(); 2].map(|_| number(rng, depth - 1));
    let [s, other] = [(); 2].map(|_| state(rng, depth - 1));
    let forms = [
        format!("(update-memi {a} {b} {s})"),
        format!("(update-pc {a} {s})"),
        format!("(copy {a} {b} {s})"),
        format!("(fill-to {a} {b} {s})"),
        format!("(if (equal {a} {b}) {s} {other})"),
    ];
    rng.choice(forms).unwrap()
}

#[test]
fn a_sparse_conjecture_means_what_the_original_does() {
    let (mut rng, mut outcomes) = (Rng::with_seed(5), [0; 2]);
    for round in 0..90 {
        let claim = match round % 3 {
            0 => format!("(equal {} {})", state(&mut rng, 1), state(&mut rng, 2)),
            1 => format!("(equal {} {})", number(&mut rng, 2), number(&mut rng, 2)),
            _ => format!("(stp {})", state(&mut rng, 2)),
        };
        let text =
            format!("{DEFINITIONS} (thm (implies (and (stp st) (natp i) (natp j)) {claim}))");
        let mut loader = Loader::default();
        let loaded = loader.load_text("test.lisp", text.into());
        let last = loaded.claims.last().unwrap();
        let dense = loader.conjecture(last).unwrap();
        let hinted = loader.hinted(dense.clone(), last, &Arc::default(), &[]).unwrap();
        let recast = hinted.hints.unwrap().replacement.clone().unwrap();
        let mut machine = Machine::new(dense.world.clone(), Meter::unlimited());
        let mut run = |term, values: &[Object]| {
            machine.evaluate(term, &dense.variables, values, u64::MAX).unwrap()
        };
        let originals = recast.originals(&dense.variables);
        for _ in 0..8 {
            let mut any = |all: &[i64]| Object::Int(*rng.choice(all).unwrap());
            let writes = [(); 3].map(|_| Object::cons(any(&[0, 1, 2, 299]), any(&[0, 0, 2])));
            let array = Object::cons(any(&[0, 2]), Object::list(writes));
            let sparse = [Object::list([any(&[0]), array]), any(&[0, 1, 299]), any(&[0, 2, 300])];
            let lists: Vec<Object> = run(&originals, &sparse).iter().cloned().collect();
            let fails = run(&dense.formula, &lists).is_nil();
            assert_eq!(run(&recast.conjecture.formula, &sparse).is_nil(), fails, "{claim}");
            outcomes[usize::from(fails)] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

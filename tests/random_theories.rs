//! Verdicts on random theories over two or three elements, against all of their models.

use itertools::{Itertools, iproduct};

use crate::common::check;

/// Tables for a function, a predicate and a constant.
#[derive(Clone)]
struct Model {
    f: Vec<usize>,
    p: Vec<bool>,
    c: usize,
}

enum Term {
    Variable(usize),
    Constant,
    Call(Box<Term>),
}

/// A disjunction of `(p a)` and `(equal a b)`, each perhaps negated.
struct Clause(Vec<(bool, Term, Option<Term>)>);

impl Term {
    fn random(rng: &mut fastrand::Rng) -> Term {
        match rng.u8(..7) {
            0 => Term::Constant,
            1..4 => Term::Variable(rng.usize(..2)),
            _ => Term::Call(Box::new(Term::random(rng))),
        }
    }

    fn value(&self, model: &Model, values: [usize; 2]) -> usize {
        match self {
            Term::Variable(at) => values[*at],
            Term::Constant => model.c,
            Term::Call(inner) => model.f[inner.value(model, values)],
        }
    }

    fn text(&self) -> String {
        match self {
            Term::Variable(at) => ["x", "y"][*at].to_owned(),
            Term::Constant => "(c)".to_owned(),
            Term::Call(inner) => format!("(f {})", inner.text()),
        }
    }
}

impl Clause {
    fn random(rng: &mut fastrand::Rng) -> Clause {
        let count = rng.usize(1..4);
        let mut literal = || (rng.bool(), Term::random(rng), rng.bool().then(|| Term::random(rng)));
        Clause((0..count).map(|_| literal()).collect())
    }

    fn holds(&self, model: &Model) -> bool {
        iproduct!(0..model.f.len(), 0..model.f.len()).all(|(x, y)| {
            self.0.iter().any(|(sign, a, b)| {
                let a = a.value(model, [x, y]);
                *sign == b.as_ref().map_or(model.p[a], |b| a == b.value(model, [x, y]))
            })
        })
    }

    fn text(&self) -> String {
        let literal = |(sign, a, b): &(bool, Term, Option<Term>)| {
            let atom = match b {
                Some(b) => format!("(equal {} {})", a.text(), b.text()),
                None => format!("(p {})", a.text()),
            };
            if *sign { atom } else { format!("(not {atom})") }
        };
        format!("(implies (and (in x) (in y)) (or {}))", self.0.iter().map(literal).join(" "))
    }
}

fn all_models(size: usize) -> Vec<Model> {
    let functions = (0..size).map(|_| 0..size).multi_cartesian_product();
    let predicates = (0..size).map(|_| [false, true]).multi_cartesian_product();
    iproduct!(functions, predicates, 0..size).map(|(f, p, c)| Model { f, p, c }).collect()
}

#[test]
fn a_conjecture_is_refuted_exactly_if_some_model_breaks_it() {
    let (mut rng, mut counts) = (fastrand::Rng::with_seed(0), [0; 2]);
    for round in 0..12 {
        let size = 2 + round % 2;
        let mut models = all_models(size);
        let witness = rng.choice(&models).unwrap().clone();
        let clauses = std::iter::repeat_with(|| Clause::random(&mut rng));
        let mut clauses = clauses.filter(|it| it.holds(&witness));
        let (constraints, conjectures) =
            (clauses.by_ref().take(3).collect_vec(), clauses.take(5).collect_vec());
        models.retain(|model| constraints.iter().all(|it| it.holds(model)));
        let stated = |(at, it): (usize, &Clause)| {
            let head = if round % 3 == 0 && at == 0 { "defaxiom" } else { "defthm" };
            format!("({head} constraint-{at} {} :rule-classes nil)", it.text())
        };
        let (axioms, theorems): (Vec<_>, Vec<_>) =
            constraints.iter().enumerate().map(stated).partition(|it| it.starts_with("(defaxiom"));
        let text = format!(
            "(defun in (x) (member x '({})))
             (encapsulate (((f *) => *) ((p *) => *) ((c) => *))
               (local (defun f (x) (nth x '({}))))
               (local (defun p (x) (nth x '({}))))
               (local (defun c () {}))
               (defthm closed (and (in (c)) (implies (in x) (in (f x)))))
               {})
             {} {}",
            (0..size).join(" "),
            witness.f.iter().join(" "),
            witness.p.iter().map(|it| if *it { "t" } else { "nil" }).join(" "),
            witness.c,
            theorems.join("\n"),
            axioms.join("\n"),
            conjectures.iter().map(|it| format!("(thm {})", it.text())).join("\n"),
        );
        let lines = check(&text, "--format json --rlimit 300000").json();
        for (line, conjecture) in lines[lines.len() - conjectures.len()..].iter().zip(&conjectures)
        {
            let is_false = !models.iter().all(|it| conjecture.holds(it));
            counts[usize::from(is_false)] += 1;
            assert_eq!(line["verdict"] == "counterexample", is_false, "{text}\n{line}");
        }
    }
    assert!(counts.iter().all(|it| *it > 10), "{counts:?}");
}

//! Orders the parts of a conjecture so that narrowing stays lazy.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::budget::Stop;
use crate::concrete::ConcreteProblem;
use crate::concrete::sample::{InputRunner, Sampler};
use crate::concrete::tester::verdict;
use crate::eval::{MachineValue, Stuck};
use crate::logic::Term;

const SAMPLES: usize = 48;
const FUEL: u64 = 2_000;

/// A recogniser reads all of its argument, so one that the shapes already ensure is best left
/// until the conclusion has failed. Those are taken to be the hypotheses that no sample fails. A
/// wrong guess costs only time, since every hypothesis is still checked.
pub fn lazy_verdict(problem: &ConcreteProblem) -> Result<Term, Stop> {
    let conjecture = problem.conjecture;
    let (mut runner, mut sampler) = (InputRunner::new(problem), Sampler::new(problem)?);
    // Each takes only its own variables, or the work would be their product.
    let places = conjecture.hypotheses.iter().map(conjecture.places_in()).collect_vec();
    let compile = |term: &Term| (runner.machine.compile(term, &term.free_variables()), true);
    let mut hypotheses: Vec<_> = conjecture.hypotheses.iter().map(compile).collect();
    let (mark, mut input) = (runner.machine.heap.mark(), Vec::new());
    for round in 0..SAMPLES {
        if hypotheses.iter().all(|(_, is_ensured)| !is_ensured) {
            break;
        }
        sampler.restyle(1 + round / 8, round % 8 == 7);
        sampler.sample(&mut input);
        runner.build(&input)?;
        for ((entry, is_ensured), places) in
            hypotheses.iter_mut().zip(&places).filter(|(it, _)| it.1)
        {
            let values: SmallVec<[_; 8]> = places.iter().map(|at| runner.values[*at]).collect();
            runner.machine.start(*entry, &values, FUEL);
            match runner.machine.resume() {
                Err(Stuck::Stopped(stop)) => return Err(stop),
                value => *is_ensured = value.is_ok_and(|value| value != MachineValue::NIL),
            }
        }
        runner.machine.heap.release(mark);
    }
    let those = |wanted: bool| {
        let all = conjecture.hypotheses.iter().zip(&hypotheses);
        all.filter(|(_, (_, is_ensured))| *is_ensured == wanted)
            .map(|(h, _)| h.clone())
            .collect_vec()
    };
    Ok(verdict(those(false), conjecture.conclusion.clone(), Term::and(those(true))))
}

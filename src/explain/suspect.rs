//! Finds the branch that failing runs take and passing runs do not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::{Call, TraceObserver, Tracer};
use crate::budget::Meter;
use crate::concrete::Example;
use crate::lisp::Object;
use crate::logic::{Conjecture, Term, TermKind};

/// Runs of each outcome that are compared with the counterexample's.
const COMPARED: usize = 40;
const UNITS: u64 = 150_000;

#[derive(Clone, Debug)]
pub struct Suspect {
    /// From the conclusion's call down to the one that takes the branch.
    pub path: Vec<Call>,
    /// As written.
    pub test: Object,
    pub truth: bool,
    /// What the branch returns, as written.
    pub arm: Object,
}

/// A conditional, by address, and its outcome.
type Branch = (*const TermKind, bool);

#[derive(Default)]
struct Taken {
    seen: FxHashSet<Branch>,
    /// In the order of first use, each with the call that it was in.
    details: Option<Vec<(Branch, Term, usize)>>,
}

impl TraceObserver for Taken {
    fn branch(&mut self, term: &Term, truth: bool, within: Option<usize>) {
        let branch = (std::ptr::from_ref(term.kind()), truth);
        if let Some(call) = within
            && self.seen.insert(branch)
            && let Some(details) = &mut self.details
        {
            details.push((branch, term.clone(), call));
        }
    }
}

/// Of the branches that the conclusion takes on `values`, the one most tied to failure among the
/// `examples`, by Ochiai's measure. Of equals, the one taken last.
pub fn suspect(
    conjecture: &Conjecture,
    values: &[Object],
    examples: &[Example],
    meter: &Meter,
) -> Option<Suspect> {
    let mut tracer = Tracer::new(&conjecture.world, &meter.portion(UNITS));
    let mut taken_on = |values: &[Object], details| {
        let mut taken = Taken { details, ..Taken::default() };
        tracer.run(&conjecture.conclusion, &conjecture.variables, values, &mut taken)?;
        Some((taken, std::mem::take(&mut tracer.calls)))
    };
    let (own, calls) = taken_on(values, Some(Vec::new()))?;
    let mut counts: FxHashMap<Branch, [u32; 2]> = FxHashMap::default();
    let of_outcome =
        |refutes| examples.iter().filter(move |it| it.refutes == refutes).rev().take(COMPARED);
    for example in itertools::interleave(of_outcome(false), of_outcome(true)) {
        let Some((taken, _)) = taken_on(&example.values, None) else { break };
        taken.seen.into_iter().for_each(|branch| {
            counts.entry(branch).or_default()[usize::from(example.refutes)] += 1
        });
    }
    let guilt = |branch: &Branch| {
        let [passing, failing] = counts.get(branch).copied().unwrap_or_default().map(f64::from);
        (failing + 1.0) / (failing + passing + 1.0).sqrt()
    };
    let suspects = own.details.iter().flatten().filter_map(|(branch, term, call)| {
        let TermKind::If([test, then, otherwise]) = term.kind() else { return None };
        let test = test.source().filter(|form| form.place().is_some())?;
        Some((branch, test, if branch.1 { then } else { otherwise }, *call))
    });
    let (branch, test, arm, call) = suspects.max_by(|a, b| guilt(a.0).total_cmp(&guilt(b.0)))?;
    let callers = std::iter::successors(Some(call), |at| calls[*at].1);
    let mut path: Vec<Call> = callers.map(|at| calls[at].0.clone()).collect();
    path.reverse();
    Some(Suspect { path, test: test.clone(), truth: branch.1, arm: conjecture.world.form_of(arm) })
}

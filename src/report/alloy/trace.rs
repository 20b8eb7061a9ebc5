//! The states of a trace as text, each with what changed on the way to it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::solution::{set, values};
use crate::alloy::Solution;
use crate::alloy::instance::{AlloyInstance, InstanceSig};

/// The name and the tuples of each sig and field that is `var`.
type StateValues = Vec<(String, Vec<Vec<String>>)>;

fn variable_parts(state: &AlloyInstance) -> StateValues {
    let shown = || state.sigs.iter().enumerate().filter(|(_, sig)| !sig.is_private);
    let uses = shown().flat_map(|(_, sig)| &sig.fields).map(|field| &field.name).counts();
    let of_sig = |(index, sig): (usize, &InstanceSig)| {
        let atoms = state.atoms(index).into_iter().map(|atom| vec![atom.clone()]);
        let own = sig.is_variable.then(|| (sig.name.clone(), atoms.collect()));
        let fields = sig.fields.iter().filter(|field| field.is_variable).map(|field| {
            let owner =
                if uses[&field.name] > 1 { format!("{} <: ", sig.name) } else { String::new() };
            (owner + &field.name, field.tuples.clone())
        });
        own.into_iter().chain(fields).collect_vec()
    };
    shown().flat_map(of_sig).collect()
}

/// Each relation that differs, with what it gains and loses.
fn changes(old: &StateValues, new: &StateValues) -> Vec<String> {
    let part = |verb: &str, all: &[Vec<String>], except: &[Vec<String>]| {
        let except: FxHashSet<_> = except.iter().collect();
        let mut rest = all.iter().filter(|tuple| !except.contains(tuple)).peekable();
        rest.peek().is_some().then(|| format!("{verb} {}", set(rest)))
    };
    let each = old.iter().zip(new).filter_map(|((name, old), (_, new))| {
        let parts =
            part("gains", new, old).into_iter().chain(part("loses", old, new)).join(" and ");
        (!parts.is_empty()).then(|| format!("{name} {parts}"))
    });
    each.collect()
}

/// For each state, how it differs from the one before.
pub fn arrivals(solution: &Solution) -> Vec<Vec<String>> {
    let states = solution.states.iter().map(variable_parts).collect_vec();
    let later = states.windows(2).map(|two| changes(&two[0], &two[1]));
    [Vec::new()].into_iter().chain(later).collect()
}

pub fn lines(solution: &Solution, loop_start: usize) -> Vec<String> {
    let states = solution.states.iter().map(variable_parts).collect_vec();
    let step = |old, new| {
        let changes = changes(old, new);
        let none = changes.is_empty().then(|| "nothing that is shown changes".to_owned());
        changes.into_iter().chain(none).map(|change| format!("      | {change}"))
    };
    let mut lines = Vec::new();
    for (time, state) in states.iter().enumerate() {
        let mark = if time == loop_start { ", where the loop starts" } else { "" };
        lines.push(format!("  state {time}{mark}:"));
        lines.extend(
            state.iter().map(|(name, tuples)| format!("    {name} = {}", set(tuples.iter()))),
        );
        lines.extend(values(solution, time));
        match states.get(time + 1) {
            Some(next) => lines.extend(step(state, next)),
            None if time == loop_start => {
                lines.push(format!("  and state {time} repeats for ever."))
            }
            None => {
                lines.extend(step(state, &states[loop_start]));
                lines.push(format!("  and back to state {loop_start}, for ever."));
            }
        }
    }
    lines
}

//! An instance as text.

use std::iter::once;

use itertools::Itertools;

use super::{place_and_name, trace, words};
use crate::alloy::Solution;
use crate::alloy::instance::{AlloyInstance, InstanceField, InstanceSigId, QueryValue};
use crate::record::CommandHeading;
use crate::source::{Sources, printable};

/// A cell longer than this does not push the other rows' columns out of sight.
const MAX_ALIGNED: usize = 40;

/// `number` counts from 1, and is left out if only one solution is asked for.
pub fn solution_text(
    heading: &CommandHeading,
    number: Option<usize>,
    solution: &Solution,
    sources: &Sources,
) -> String {
    let which = number.map_or("found".to_owned(), |number| number.to_string());
    let length = match (solution.loop_start, solution.states.len()) {
        (None, _) => String::new(),
        (_, 1) => ", a trace of 1 state".to_owned(),
        (_, count) => format!(", a trace of {count} states"),
    };
    let noun = words(heading.kind).1;
    let headline = format!("{}: {noun} {which}{length}.", place_and_name(heading, sources));
    let note = solution.depends_on_overflow.then(|| {
        let bits = solution.states[0].bitwidth;
        format!("  note: it depends on overflow of {bits}-bit integers; raise the scope of `Int`, or use --forbid-overflow.")
    });
    let fixed = tables(&solution.states[0]).into_iter().map(|line| format!("    {line}"));
    let rest = match solution.loop_start {
        Some(loop_start) => trace::lines(solution, loop_start),
        None => values(solution, 0).collect(),
    };
    once(headline)
        .chain(fixed)
        .chain(rest)
        .chain(note)
        .map(|line| printable(line.trim_end()))
        .join("\n")
}

/// A line for each query.
pub fn values(solution: &Solution, time: usize) -> impl Iterator<Item = String> {
    solution.values.iter().map(move |(query, values)| {
        let value = match &values[time] {
            QueryValue::Truth(truth) => truth.to_string(),
            QueryValue::Integer(integer) => integer.to_string(),
            QueryValue::Tuples(tuples) => set(tuples.iter()),
            QueryValue::Unknown(cause) => format!("unknown: {cause}"),
        };
        format!("    `{query}` is {value}")
    })
}

pub fn set<'a>(tuples: impl Iterator<Item = &'a Vec<String>>) -> String {
    format!("{{{}}}", tuples.map(|tuple| tuple.join("->")).format(", "))
}

/// A signature with fields is a table with a row for each atom. Any other is a line, unless it is a
/// `one sig` that shows in its parent. What is `var` is left to the states of a trace.
fn tables(instance: &AlloyInstance) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, sig) in instance.sigs.iter().enumerate().filter(|(_, sig)| !sig.is_private) {
        let atoms = instance.atoms(index);
        let fields = sig.fields.iter().filter(|field| !field.is_variable).collect_vec();
        if !fields.is_empty() && !atoms.is_empty() {
            let header = once(&sig.name).chain(fields.iter().map(|field| &field.name));
            let rows = atoms.iter().map(|&atom| {
                once(atom.clone()).chain(fields.iter().map(|field| cell(field, atom))).collect()
            });
            lines.extend(aligned(&once(header.cloned().collect()).chain(rows).collect_vec()));
        } else if !sig.is_variable && (!sig.is_one || sig.parent == InstanceSigId::Univ) {
            lines.push(format!("{} = {{{}}}", sig.name, atoms.iter().format(", ")));
        }
    }
    lines.extend(instance.witnesses.iter().map(InstanceField::to_string));
    lines
}

fn cell(field: &InstanceField, atom: &String) -> String {
    let own = field.tuples.iter().filter(|tuple| tuple[0] == *atom);
    own.map(|tuple| tuple[1..].join("->")).join(", ")
}

fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| width <= MAX_ALIGNED).max().unwrap_or(0)
    };
    let widths = (0..rows[0].len()).map(width).collect_vec();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).join(" | ")
    };
    rows.iter().map(line).collect()
}

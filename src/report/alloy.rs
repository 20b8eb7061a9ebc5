//! The results of an Alloy model's commands, as text and as JSON.

use std::iter::once;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::alloy::Solution;
use crate::alloy::instance::{AlloyInstance, InstanceField, InstanceSigId};
use crate::alloy::model::{AlloyCommand, CommandKind};
use crate::alloy::translate::AlloyFailure;
use crate::source::{Sources, printable};

/// A cell longer than this does not push the other rows' columns out of sight.
const MAX_ALIGNED: usize = 40;

/// What became of one command.
pub struct Outcome<'a> {
    pub index: usize,
    pub command: &'a AlloyCommand,
    pub solutions: usize,
    /// Whether more than one solution was asked for.
    pub is_counted: bool,
    pub failure: Option<AlloyFailure>,
    pub time: Duration,
    pub units: u64,
}

impl Outcome<'_> {
    pub fn satisfiable(&self) -> Option<bool> {
        (self.solutions > 0 || self.failure.is_none()).then_some(self.solutions > 0)
    }

    /// Whether `expect` says otherwise. `None` if it says nothing, or there is no answer.
    pub fn is_unexpected(&self) -> Option<bool> {
        Some(self.command.expect? != self.satisfiable()?)
    }

    /// The last line about the command. There is none if its one solution says it all.
    pub fn text(&self, sources: &Sources) -> Option<String> {
        let noun = words(self.command).1;
        let news = match (&self.failure, self.solutions) {
            (Some(AlloyFailure::Refused(fault)), _) => format!("refused: {}", fault.message),
            (Some(stop), 0) => format!("unknown: {stop}"),
            (Some(stop), count) => format!("{stop}, so there may be more than these {count}"),
            (None, 0) => format!("no {noun} in scope"),
            (None, 1) if !self.is_counted && self.is_unexpected() != Some(true) => return None,
            (None, 1) => format!("1 {noun}"),
            (None, count) => format!("{count} {noun}s"),
        };
        let surprise =
            if self.is_unexpected() == Some(true) { ", against its `expect`" } else { "" };
        Some(printable(&format!("{}: {news}{surprise}.", heading(self.command, sources))))
    }

    /// `found` has the [`solution_json`] of each solution.
    pub fn json(&self, found: &[String], sources: &Sources) -> String {
        let mut line = json!({
            "index": self.index,
            "label": self.command.label,
            "kind": words(self.command).0,
            "satisfiable": self.satisfiable(),
            "seconds": self.time.as_micros() as f64 / 1e6,
            "units": self.units,
        });
        match &self.failure {
            Some(AlloyFailure::Refused(fault)) => line["reason"] = fault.summary(sources).into(),
            Some(stop) => line["reason"] = stop.to_string().into(),
            None if self.is_counted => line["instances"] = self.solutions.into(),
            None => {}
        }
        if let Some(is_unexpected) = self.is_unexpected() {
            line["as_expected"] = (!is_unexpected).into();
        }
        // Solutions can be very many, so they are kept as text and spliced in.
        let line = line.to_string();
        match line.strip_suffix('}').filter(|_| !found.is_empty()) {
            Some(open) => format!("{open},\"found\":[{}]}}", found.join(",")),
            None => line,
        }
    }
}

/// The command's keyword, and what it finds.
fn words(command: &AlloyCommand) -> (&'static str, &'static str) {
    match command.kind {
        CommandKind::Run => ("run", "instance"),
        CommandKind::Check => ("check", "counterexample"),
    }
}

fn heading(command: &AlloyCommand, sources: &Sources) -> String {
    let place = command.place.map(|place| format!("{}: ", sources.locate(place)));
    format!("{}{} {}", place.unwrap_or_default(), words(command).0, command.label)
}

/// `number` counts from 1, and is left out if only one solution is asked for.
pub fn solution_text(
    command: &AlloyCommand,
    number: Option<usize>,
    solution: &Solution,
    sources: &Sources,
) -> String {
    let which = number.map_or("found".to_owned(), |number| number.to_string());
    let heading = format!("{}: {} {which}.", heading(command, sources), words(command).1);
    let note = solution.depends_on_overflow.then(|| {
        let bits = solution.instance.bitwidth;
        format!("  note: it depends on overflow of {bits}-bit integers; raise the scope of `Int`, or use --forbid-overflow.")
    });
    let tables = tables(&solution.instance).into_iter().map(|line| format!("    {line}"));
    once(heading).chain(tables).chain(note).map(|line| printable(line.trim_end())).join("\n")
}

/// A signature with fields is a table with a row for each atom. Any other is a line, unless it is a
/// `one sig` that shows in its parent.
fn tables(instance: &AlloyInstance) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, sig) in instance.sigs.iter().enumerate().filter(|(_, sig)| !sig.is_private) {
        let atoms = instance.atoms(index);
        if !sig.fields.is_empty() && !atoms.is_empty() {
            let header = once(&sig.name).chain(sig.fields.iter().map(|field| &field.name));
            let rows = atoms.iter().map(|&atom| {
                once(atom.clone()).chain(sig.fields.iter().map(|field| cell(field, atom))).collect()
            });
            lines.extend(aligned(&once(header.cloned().collect()).chain(rows).collect_vec()));
        } else if !sig.is_one || sig.parent == InstanceSigId::Univ {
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

pub fn solution_json(solution: &Solution) -> String {
    let instance = &solution.instance;
    let mut relations = Map::new();
    for (index, sig) in instance.sigs.iter().enumerate() {
        let atoms = instance.atoms(index).into_iter().map(|atom| json!([atom]));
        relations.insert(sig.name.clone(), atoms.collect());
        for field in &sig.fields {
            relations.insert(format!("{}.{}", sig.name, field.name), json!(field.tuples));
        }
    }
    relations
        .extend(instance.witnesses.iter().map(|field| (field.name.clone(), json!(field.tuples))));
    json!({"relations": Value::Object(relations), "overflow": solution.depends_on_overflow})
        .to_string()
}

//! An Alloy instance as a graph: a node for each atom, and an edge from a tuple's first to its last.

use indexmap::IndexMap;
use itertools::Itertools;

use super::graph::{Edge, Graph};
use super::label;
use crate::alloy::instance::AlloyInstance;

/// A node's label with more lines loses the rest.
const MAX_LINES: usize = 12;

impl Graph {
    /// Private signatures are left out. Subsets, witnesses of one column, and tuples that end in
    /// an integer, a string or their own first atom are lines in that atom's label.
    pub fn of_instance(instance: &AlloyInstance) -> Graph {
        let public = instance.sigs.iter().filter(|sig| !sig.is_private);
        let (sigs, subsets): (Vec<_>, Vec<_>) =
            public.clone().partition(|sig| sig.supersets.is_empty());
        let atoms = sigs.iter().flat_map(|sig| &sig.atoms);
        let mut nodes: IndexMap<&String, Vec<String>> =
            atoms.map(|atom| (atom, Vec::new())).collect();
        let declared = nodes.len();
        for subset in subsets {
            for atom in &subset.atoms {
                nodes.entry(atom).or_default().push(format!("({})", subset.name));
            }
        }
        let mut edges: IndexMap<(usize, usize), Vec<String>> = IndexMap::new();
        for field in public.flat_map(|sig| &sig.fields).chain(&instance.witnesses) {
            for tuple in &field.tuples {
                let Some((first, rest)) = tuple.split_first() else { continue };
                let from = nodes.entry(first);
                let from = (from.index(), from.or_default()).0;
                let Some((last, middle)) = rest.split_last() else {
                    nodes[from].push(format!("({})", field.name));
                    continue;
                };
                let name = match middle {
                    [] => field.name.clone(),
                    _ => format!("{}[{}]", field.name, middle.join(", ")),
                };
                match nodes.get_index_of(last).filter(|to| *to < declared && *to != from) {
                    Some(to) => edges.entry((from, to)).or_default().push(name),
                    None => nodes[from].push(format!("{name}: {last}")),
                }
            }
        }
        let edge = |((from, to), names): (_, Vec<_>)| Edge { from, to, label: lines(&names) };
        Graph {
            title: instance.command.clone(),
            nodes: nodes
                .into_iter()
                .map(|(atom, notes)| lines(&[vec![atom.clone()], notes].concat()))
                .collect(),
            edges: edges.into_iter().map(edge).collect(),
        }
    }
}

fn lines(texts: &[String]) -> String {
    let more = (texts.len() > MAX_LINES).then(|| format!("… {} more", texts.len() - MAX_LINES));
    texts.iter().take(MAX_LINES).map(|text| label(text)).chain(more).join("\n")
}

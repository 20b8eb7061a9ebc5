//! Lays out the model: header, atoms, definitions, hypotheses, command.

use indexmap::IndexSet;
use itertools::Itertools;

use super::definition::{DefinitionKind, EmittedDefinition};
use super::formula::PartialFormula;
use super::names::tree_name;
use super::translate::ModelTranslator;
use crate::shape::Scope;

pub fn write(
    title: &str,
    scope: &Scope,
    from: &mut ModelTranslator,
    hypotheses: &[PartialFormula],
) -> String {
    let predicate = predicate(from, hypotheses);
    let definitions = definitions(from, &predicate);
    let compares_nodes = calls(&definitions, "equal") || calls(&predicate, "equal");
    let equality = if compares_nodes { "open acl2/equality\n" } else { "" };

    let atoms = &from.atoms;
    let nodes = 1 + scope.conses.iter().map(|conses| 2 * conses + 1).sum::<usize>();
    // Integers also number the nodes.
    let largest = from.pass.largest.max(atoms.largest_leaf()).max(nodes.max(2) as u64 - 1);
    let bitwidth = largest.ilog2() + 2;
    let narrowed = match scope.bitwidth > atoms.bitwidth {
        true => format!("-- The Analyzer cannot hold the scope's {} bits.\n", scope.bitwidth),
        false => String::new(),
    };

    let trees = from.conjecture.variables.iter().map(|variable| tree_name(*variable)).collect_vec();
    let mut limits = String::new();
    let mut first = 1;
    for (tree, conses) in trees.iter().zip(&scope.conses) {
        let last = first + 2 * conses;
        limits += &format!("  Occupies[{tree}, {first}, {last}] -- conses: at most {conses}\n");
        first = last + 1;
    }
    let variables: String =
        trees.iter().map(|t| format!("one sig {t} extends Tree {{}}\n")).collect();
    let roots = trees.iter().map(|tree| format!("{tree}.root")).join(", ");

    format!(
        "-- The hypotheses of {title}, translated by Pythia.\n\
         \n\
         open acl2/constree\nopen acl2/atoms\nopen acl2/preorder\n{equality}\
         \n\
         {variables}\n\
         {declarations}\n\
         -- The scope. Leaves have {leaf_bits}-bit integers; the command's wider ones keep arithmetic exact.\n\
         {narrowed}\
         fact {{\n{limits}  Node.value in {leaves}\n{renaming}}}\n\
         \n\
         {definitions}{predicate}\n\
         Instances: run {{ hypotheses[{roots}] }}\n  \
         for {nodes} Node, {tree_count} Tree, {bitwidth} Int, 0 seq,\n    {atom_scopes}\n",
        title = title.replace(char::is_control, " "),
        declarations = atoms.declarations(bitwidth),
        leaf_bits = atoms.bitwidth,
        leaves = atoms.leaf_values(),
        renaming = atoms.renaming_constraint(),
        tree_count = trees.len(),
        atom_scopes = atoms.scopes(),
    )
}

fn predicate(from: &mut ModelTranslator, hypotheses: &[PartialFormula]) -> String {
    let conjecture = from.conjecture;
    let mut parameters =
        conjecture.variables.iter().map(|v| from.pass.names.variable(*v)).join(", ");
    if !parameters.is_empty() {
        parameters += ": Node";
    }
    let mut text = format!("pred hypotheses[{parameters}] {{\n");
    for (term, formula) in conjecture.hypotheses.iter().zip(hypotheses) {
        text += &format!("  -- {}\n{}", from.quoted(term), note(&formula.gaps(), "  "));
        // Braces keep a formula that starts with `(` or `-` from continuing the one before.
        text += &match formula.bound(true).layout(4) {
            _ if formula.bound(true) == PartialFormula::Constant(true) => String::new(),
            lines if lines.contains('\n') => format!("  {{\n    {lines}\n  }}\n"),
            line if line.starts_with(['(', '-']) => format!("  {{ {line} }}\n"),
            line => format!("  {line}\n"),
        };
    }
    text + "}\n"
}

/// The definitions that `predicate` needs, callees first.
fn definitions(from: &ModelTranslator, predicate: &str) -> String {
    let all = from.pass.definitions.values().collect_vec();
    let callees = |text: &str| all.iter().positions(|d| calls(text, &d.name)).collect_vec();
    let mut needed: IndexSet<usize> = callees(predicate).into_iter().collect();
    let mut next = 0;
    while let Some(&index) = needed.get_index(next) {
        needed.extend(callees(&all[index].body));
        next += 1;
    }
    needed.iter().rev().map(|index| definition(all[*index]) + "\n").collect()
}

fn calls(text: &str, name: &str) -> bool {
    let continues = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.match_indices(&format!("{name}[")).any(|(at, _)| !text[..at].ends_with(continues))
}

fn definition(definition: &EmittedDefinition) -> String {
    let EmittedDefinition { name, form, parameters, body, .. } = definition;
    let variables = parameters.iter().map(|node| &node.0).join(", ");
    let heading = format!("-- {form}\n{}", note(&definition.gaps, ""));
    if !definition.is_recursive {
        let body = body.replace("\n  ", "\n");
        return format!("{heading}pred {name}[{variables}: Node] {{\n  {body}\n}}\n");
    }
    let columns = parameters.iter().map(|_| "Node").join(" -> ");
    let table = format!("Def_{name}.table");
    let result = match definition.kind {
        DefinitionKind::Int => Some("one Int"),
        DefinitionKind::PartialInt => Some("lone Int"),
        DefinitionKind::Node => Some("one Node"),
        _ => None,
    };
    let (field, lookup, equation) = match result {
        Some(result) => (
            format!("{columns} -> {result}"),
            format!("fun {name}[{variables}: Node]: {result} {{ {table}[{variables}] }}"),
            format!("=\n    {body}"),
        ),
        None => (
            if parameters.len() == 1 { "set Node".to_owned() } else { columns },
            format!(
                "pred {name}[{variables}: Node] {{ {} in {table} }}",
                variables.replace(", ", " -> ")
            ),
            format!("iff (\n    {body}\n  )"),
        ),
    };
    format!(
        "{heading}one sig Def_{name} {{ table: {field} }}\n{lookup}\n\
         fact {{\n  all {variables}: Node | {name}[{variables}] {equation}\n}}\n"
    )
}

fn note(gaps: &[String], indent: &str) -> String {
    gaps.iter().unique().map(|gap| format!("{indent}-- Over-approximated: {gap}\n")).collect()
}

//! Writes pictures in Graphviz's language. Nodes are numbered, so users' text is only in labels.

use itertools::Itertools;

use super::graph::{Edge, Graph};
use super::legible;
use super::trace::Filmstrip;
use super::tree::{Forest, Tree};

pub fn forest(forest: &Forest) -> String {
    let (mut statements, mut count) = (vec!["ordering=out".to_owned()], 0);
    for (index, (name, tree)) in forest.trees().enumerate() {
        statements.push(format!("v{index} [shape=plaintext, label={}]", quoted(name)));
        statements.push(format!("v{index} -> n{count}"));
        add_tree(&tree, &mut count, &mut statements);
    }
    digraph(&forest.title, &statements)
}

/// Numbers the nodes in preorder, from `count`.
fn add_tree(tree: &Tree, count: &mut usize, statements: &mut Vec<String>) {
    let node = format!("n{count}");
    *count += 1;
    match tree {
        Tree::Atom(text) => statements.push(format!("{node} [label={}]", quoted(text))),
        Tree::Elided(text) => {
            statements.push(format!("{node} [style=dashed, label={}]", quoted(text)))
        }
        Tree::Cons(car, cdr) => {
            statements.push(format!(
                r#"{node} [shape=record, height=0.3, width=0.6, label="<car>|<cdr>"]"#
            ));
            for (port, part) in [("car", car), ("cdr", cdr)] {
                statements.push(format!("{node}:{port} -> n{count}"));
                add_tree(part, count, statements);
            }
        }
    }
}

pub fn graph(graph: &Graph) -> String {
    digraph(&graph.title, &statements_of(graph, "n"))
}

/// A cluster for each state.
pub fn filmstrip(Filmstrip { title, frames, .. }: &Filmstrip) -> String {
    let clusters = frames.iter().enumerate().map(|(time, (caption, graph))| {
        let mut statements = statements_of(graph, &format!("s{time}n"));
        // Graphviz leaves out a cluster that has no node.
        statements.extend(
            graph
                .nodes
                .is_empty()
                .then(|| format!(r#"s{time} [shape=plaintext, label="no atoms"]"#)),
        );
        let statements = statements.join(";\n    ");
        format!(
            "subgraph cluster_{time} {{\n    label={};\n    {statements};\n  }}",
            quoted(caption)
        )
    });
    digraph(title, &clusters.collect_vec())
}

fn statements_of(Graph { nodes, edges, .. }: &Graph, prefix: &str) -> Vec<String> {
    let nodes =
        nodes.iter().enumerate().map(|(n, text)| format!("{prefix}{n} [label={}]", quoted(text)));
    let edges = edges.iter().map(|Edge { from, to, label }| {
        format!("{prefix}{from} -> {prefix}{to} [label={}]", quoted(label))
    });
    nodes.chain(edges).collect()
}

fn digraph(title: &str, statements: &[String]) -> String {
    let common = [
        format!("graph [fontname=monospace, labelloc=t, label={}]", quoted(&super::label(title))),
        "node [fontname=monospace, shape=box, style=rounded, height=0.3, width=0.3]".to_owned(),
        "edge [fontname=monospace]".to_owned(),
    ];
    format!("digraph {{\n  {};\n}}\n", common.iter().chain(statements).join(";\n  "))
}

/// In a label, Graphviz expands escapes such as `\N`, and entities such as `&lt;`.
fn quoted(text: &str) -> String {
    let escape =
        |line| legible(line).replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;");
    format!("\"{}\"", text.lines().map(escape).join(r"\n"))
}

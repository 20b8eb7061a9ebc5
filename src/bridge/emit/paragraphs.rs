//! Assembles the model: header, atoms, definitions, hypotheses, command.

use indexmap::IndexSet;
use itertools::Itertools;

use super::definition::{DefinitionKind, EmittedDefinition};
use super::formula::PartialFormula;
use super::names::tree_name;
use super::syntax::{AlloyExpr, Block, Definiens, Joint, Paragraph, Statement};
use super::translate::ModelTranslator;
use crate::shape::Scope;

pub fn paragraphs(
    title: &str,
    scope: &Scope,
    from: &mut ModelTranslator,
    hypotheses: &[PartialFormula],
) -> Vec<Paragraph> {
    let predicate = predicate(from, hypotheses);
    let stated = hypotheses.iter().map(|formula| formula.bound(true)).collect_vec();
    let is_stated = |name: &str| stated.iter().any(|formula| formula.mentions(name));
    let definitions = needed(from, is_stated);
    let compares = is_stated("equal") || definitions.iter().any(|it| it.body.mentions("equal"));
    let modules = ["acl2/constree", "acl2/atoms", "acl2/preorder"].into_iter();

    let atoms = &from.atoms;
    let nodes = 1 + scope.conses.iter().map(|conses| 2 * conses + 1).sum::<usize>();
    // Integers also number the nodes.
    let largest = from.pass.largest.max(atoms.largest_leaf()).max(nodes.max(2) as u64 - 1);
    let bitwidth = largest.ilog2() + 2;
    let trees = from.conjecture.variables.iter().map(|variable| tree_name(*variable)).collect_vec();

    let title = format!("The hypotheses of {title}, translated by Pythia.");
    let mut all = vec![Paragraph::Comment(title), Paragraph::Blank];
    all.extend(modules.chain(compares.then_some("acl2/equality")).map(Paragraph::Open));
    all.push(Paragraph::Blank);
    all.extend(trees.iter().map(|tree| Paragraph::Atoms(vec![tree.clone()], "Tree")));
    all.push(Paragraph::Blank);
    all.extend(atoms.declarations(bitwidth));
    all.push(Paragraph::Blank);
    all.extend(limits(scope, from, &trees));
    all.push(Paragraph::Blank);
    all.extend(definitions.into_iter().flat_map(definition));
    let roots = trees.iter().map(|tree| AlloyExpr::name(tree).follow(&["root"]));
    let sizes =
        vec![(nodes, "Node"), (trees.len(), "Tree"), (bitwidth as usize, "Int"), (0, "seq")];
    let (goal, scopes) = (AlloyExpr::call("hypotheses", roots), [sizes, atoms.scopes()]);
    all.extend([predicate, Paragraph::Blank, Paragraph::Run { label: "Instances", goal, scopes }]);
    all
}

fn limits(scope: &Scope, from: &ModelTranslator, trees: &[String]) -> Vec<Paragraph> {
    let (atoms, mut lines, mut first) = (&from.atoms, Vec::new(), 1);
    for (tree, conses) in trees.iter().zip(&scope.conses) {
        let last = first + 2 * *conses as i64;
        let arguments = [AlloyExpr::name(tree), AlloyExpr::Number(first), AlloyExpr::Number(last)];
        let remark = format!("conses: at most {conses}");
        lines.push(Statement::Plain(AlloyExpr::call("Occupies", arguments), Some(remark)));
        first = last + 1;
    }
    let leaves = AlloyExpr::name("Node").follow(&["value"]).with(Joint::In, &atoms.leaf_values());
    let others = [leaves].into_iter().chain(atoms.renaming_constraint());
    lines.extend(others.map(|line| Statement::Plain(line, None)));
    let heading = format!(
        "The scope. Leaves have {}-bit integers; the command's wider ones keep arithmetic exact.",
        atoms.bitwidth
    );
    let narrowed = (scope.bitwidth > atoms.bitwidth)
        .then(|| format!("The Analyzer cannot hold the scope's {} bits.", scope.bitwidth));
    let comments = [heading].into_iter().chain(narrowed).map(Paragraph::Comment);
    comments.chain([Paragraph::Fact(Block::Lines(lines))]).collect()
}

fn predicate(from: &mut ModelTranslator, hypotheses: &[PartialFormula]) -> Paragraph {
    let (conjecture, mut lines) = (from.conjecture, Vec::new());
    for (term, formula) in conjecture.hypotheses.iter().zip(hypotheses) {
        lines.push(Statement::Comment(from.quoted(term)));
        lines.extend(notes(&formula.gaps()).map(Statement::Comment));
        let stated = Some(formula.bound(true)).filter(|it| *it != PartialFormula::Constant(true));
        lines.extend(stated.map(Statement::Formula));
    }
    let parameters =
        conjecture.variables.iter().map(|it| from.pass.names.variable(*it).0).collect();
    let (name, body) = ("hypotheses".to_owned(), Block::Lines(lines));
    Paragraph::Function { name, parameters, result: None, body }
}

/// The definitions that the hypotheses need, callees first.
fn needed<'a>(
    from: &'a ModelTranslator,
    is_stated: impl Fn(&str) -> bool,
) -> Vec<&'a EmittedDefinition> {
    let all = &from.pass.definitions;
    let mut needed: IndexSet<usize> = all.values().positions(|it| is_stated(&it.name)).collect();
    let mut next = 0;
    while let Some(&caller) = needed.get_index(next) {
        needed.extend(all.values().positions(|it| all[caller].body.mentions(&it.name)));
        next += 1;
    }
    needed.iter().rev().map(|index| &all[*index]).collect()
}

/// A recursive one is a table, which a fact defines.
fn definition(definition: &EmittedDefinition) -> Vec<Paragraph> {
    let EmittedDefinition { name, form, body, gaps, .. } = definition;
    let parameters = definition.parameters.iter().map(|node| node.0.clone()).collect_vec();
    let function = |result, body| Paragraph::Function {
        name: name.clone(),
        parameters: parameters.clone(),
        result,
        body,
    };
    let mut all =
        [form.clone()].into_iter().chain(notes(gaps)).map(Paragraph::Comment).collect_vec();
    if let (false, Definiens::Truth(formula)) = (definition.is_recursive, body) {
        let body = Block::Lines(vec![Statement::Formula(formula.clone())]);
        all.extend([function(None, body), Paragraph::Blank]);
        return all;
    }
    let (node, holder) = (AlloyExpr::name("Node"), format!("Def_{name}"));
    let table = AlloyExpr::name(&holder).follow(&["table"]);
    let result = match definition.kind {
        DefinitionKind::Int => Some(AlloyExpr::name("Int").counted("one")),
        DefinitionKind::PartialInt => Some(AlloyExpr::name("Int").counted("lone")),
        DefinitionKind::Node => Some(node.clone().counted("one")),
        _ => None,
    };
    let columns = parameters.iter().map(|_| node.clone()).chain(result.clone());
    let bound = match AlloyExpr::chain(Joint::Product, columns) {
        only @ AlloyExpr::Name(_) => only.counted("set"),
        product => product,
    };
    let lookup = match result {
        Some(_) => AlloyExpr::Call(table.into(), parameters[..].into()),
        None => AlloyExpr::chain(Joint::Product, parameters.clone()).with(Joint::In, &table),
    };
    all.extend([Paragraph::Holder(holder, "table", bound), function(result, Block::Short(lookup))]);
    let fact = Statement::Defines { name: name.clone(), parameters, body: body.clone() };
    all.extend([Paragraph::Fact(Block::Lines(vec![fact])), Paragraph::Blank]);
    all
}

fn notes(gaps: &[String]) -> impl Iterator<Item = String> {
    gaps.iter().unique().map(|gap| format!("Over-approximated: {gap}"))
}

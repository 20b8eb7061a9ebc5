//! Calls: expanded in place, or made a reference to a definition if that is well founded.

use itertools::Itertools;

use super::definition::{Argument, DefinitionKind, Specialisation};
use super::formula::PartialFormula;
use super::syntax::AlloyExpr;
use super::translate::ModelTranslator;
use super::value::{BoundedInt, NodeExpr, TermValue};
use crate::lisp::Object;
use crate::logic::{FunctionId, Term};

/// The Analyzer cannot index relations with more columns.
const MOST_COLUMNS: usize = 3;
const DEEPEST_UNROLLING: u64 = 8;
const DEEPEST_EXPANSION: usize = 100;

impl ModelTranslator<'_> {
    pub fn call(&mut self, term: &Term, id: FunctionId, arguments: Vec<TermValue>) -> TermValue {
        let weight = arguments.iter().map(weight).fold(0, u64::saturating_add);
        let before = self.context.expanding.iter().rfind(|(outer, _)| *outer == id);
        let depth = self.context.expanding.iter().filter(|(outer, _)| *outer == id).count() as u64;
        let unrolls = depth > 0 && self.counts_along_a_list(&arguments);
        if unrolls && depth > self.conses.min(DEEPEST_UNROLLING) {
            return self.unknown(term);
        }
        let counts_down = unrolls || before.is_some_and(|(_, outer)| weight < *outer);
        let may_expand =
            (before.is_none() || counts_down) && self.context.expanding.len() < DEEPEST_EXPANSION;
        let builds = arguments.iter().any(|argument| matches!(argument, TermValue::Cons(_)));
        if !(may_expand && (counts_down || builds))
            && let Some(value) = self.refer(id, &arguments)
        {
            return value;
        }
        let function = self.world.function(id);
        let Some(body) = function.body().filter(|_| may_expand) else {
            return self.unknown(term);
        };
        self.context.expanding.push((id, weight));
        let value = self.term(body, &mut function.formals.iter().copied().zip(arguments).collect());
        self.context.expanding.pop();
        value
    }

    /// Whether a recursion descends with a computed integer, as `nth` does. No relation over nodes
    /// can hold that integer, so it is unrolled, as deep as an object in scope can be.
    fn counts_along_a_list(&self, arguments: &[TermValue]) -> bool {
        let descends = |argument: &TermValue| match argument {
            TermValue::Node(node) => {
                node.parent().is_some_and(|parent| self.is_known_cons(&parent))
            }
            _ => false,
        };
        arguments.iter().any(|argument| matches!(argument, TermValue::Int(_)))
            && arguments.iter().any(descends)
    }

    /// The call as a reference to a definition, unless it can or should not be one.
    fn refer(&mut self, id: FunctionId, values: &[TermValue]) -> Option<TermValue> {
        let arguments = values.iter().map(|value| match (value.as_node(), value) {
            (Some(_), _) => Argument::Node,
            (None, TermValue::Constant(object)) => Argument::Constant(object.clone()),
            (None, _) => Argument::Unknown,
        });
        let key = Specialisation { function: id, arguments: arguments.collect() };
        let nodes = values.iter().filter_map(TermValue::as_node).collect_vec();
        let enclosing = self.context.enclosing.as_ref().map(|outer| outer.function);
        let suitable = if self.world.recursion_of(id).is_some() {
            nodes.len() <= MOST_COLUMNS
        } else {
            // In a recursive body, expansion is what shows the descent and its `consp`.
            !self.world.function(id).built_in
                && !key.arguments.contains(&Argument::Unknown)
                && enclosing.is_none_or(|outer| self.world.recursion_of(outer).is_none())
        };
        if !suitable || nodes.is_empty() || self.assumption(&key)?.kind == DefinitionKind::Expanded
        {
            return None;
        }
        let is_cyclic = enclosing.is_some_and(|outer| self.world.recur_together(id, outer));
        let descents = if is_cyclic { self.descents(&key, &nodes)? } else { Vec::new() };
        let name = self.define(&key);
        let expr = AlloyExpr::call(&name, nodes.into_iter().map(|node| node.0));
        let cause = self.print(&self.world.function(id).name.into());
        let holds = PartialFormula::test(expr.clone());
        let something = TermValue::Something(format!("the value of {cause}"));
        Some(match self.assumptions[&key].kind {
            DefinitionKind::Expanded => return None,
            DefinitionKind::Boolean => TermValue::boolean(holds),
            DefinitionKind::Truth => TermValue::branch(holds, something, TermValue::NIL),
            DefinitionKind::BooleanBound => {
                TermValue::boolean(holds.and(PartialFormula::Unknown(cause)))
            }
            DefinitionKind::TruthBound => {
                TermValue::branch(holds, TermValue::Unknown(cause), TermValue::NIL)
            }
            DefinitionKind::Node => TermValue::Node(NodeExpr(expr)),
            kind @ (DefinitionKind::Int | DefinitionKind::PartialInt) => {
                let is_known = PartialFormula::test(expr.clone().counted("some"));
                let int = match is_cyclic {
                    true => BoundedInt { expr, constant: 0, fanout: 1, descents },
                    false => BoundedInt::within(expr, self.magnitude_of(id)),
                };
                match self.admit(int) {
                    None => TermValue::Unknown(format!("{cause}, which may overflow")),
                    Some(int) if kind == DefinitionKind::Int => TermValue::Int(int),
                    Some(int) => {
                        TermValue::branch(is_known, TermValue::Int(int), TermValue::Unknown(cause))
                    }
                }
            }
        })
    }

    /// The arguments by which a recursive call descends, if it does.
    ///
    /// The measure is the number of conses in the measured parameters. It falls when each measured
    /// argument lies within a measured parameter of its own, and one lies strictly within a cons.
    /// So, in an acyclic heap, the definitions have exactly one solution.
    fn descents(
        &mut self,
        callee: &Specialisation,
        arguments: &[NodeExpr],
    ) -> Option<Vec<NodeExpr>> {
        let caller = self.context.enclosing.clone()?;
        let parameters = self.parameters(&caller);
        let mut unused = self.assumptions[&caller].measured.clone();
        let measured = self.assumptions[callee].measured.clone();
        let stays = |&i: &usize| parameters.get(i).is_some_and(|p| p.leads_to(&arguments[i]));
        let (mut kept, mut strict) = (Vec::new(), Vec::new());
        for index in measured.iter().copied().sorted_by_key(|index| !stays(index)) {
            let argument = &arguments[index];
            let Some(at) = unused.iter().position(|&p| parameters[p].leads_to(argument)) else {
                continue;
            };
            let source = unused.remove(at);
            kept.push(index);
            if *argument != parameters[source] && self.is_known_cons(&parameters[source]) {
                strict.push((source, argument.clone()));
            }
        }
        if strict.is_empty() {
            return None;
        }
        self.measure_only(callee, &kept);
        self.context.descended.extend(strict.iter().map(|(source, _)| source));
        Some(strict.into_iter().map(|(_, argument)| argument).collect())
    }
}

/// What is known of a value before solving. A recursion that uses it up can be unrolled.
pub fn weight(value: &TermValue) -> u64 {
    match value {
        TermValue::Constant(Object::Int(n)) => n.unsigned_abs(),
        TermValue::Constant(object) => object.conses() as u64,
        TermValue::Cons(parts) => {
            weight(&parts[0]).saturating_add(weight(&parts[1])).saturating_add(1)
        }
        _ => 0,
    }
}

//! Syntax to nodes: binders, and the expansion of macros.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::modules::{MacroId, ModuleId};
use super::node::{DeclGroup, Decls, Draft, DraftOp, DraftState, DraftValue};
use super::reach::UsedItem;
use super::types::AlloyType;
use super::typing::{Sort, sort_of_operand};
use super::{Resolved, Resolver};
use crate::alloy::model::{
    AlloySetOp, AlloyVariable, SigId, TypedExprKind, TypedFormula, TypedFormulaKind, TypedIntKind,
    VariableId,
};
use crate::alloy::syntax::{AlloyOperator, Binder, ParsedDecl, ParsedExpr, ParsedKind};
use crate::budget::deep;
use crate::source::{Diagnostic, Place};

/// As in the Analyzer.
const MAX_MACRO_DEPTH: usize = 20;

const MAX_EFFORT: usize = 1_000_000;

/// What the names in an expression can refer to.
pub struct NameContext {
    pub module: ModuleId,
    /// The innermost is last.
    pub locals: Vec<(Rc<str>, Draft)>,
    /// In a sig's fields and fact, where a field of the sig stands for `this.field`.
    pub sig: Option<SigId>,
    /// A field's bound can name only the fields of its own sig and of those above it.
    pub is_field_bound: bool,
    /// A query can name the atoms and witnesses of an instance.
    pub is_query: bool,
    macro_depth: usize,
}

impl NameContext {
    pub fn new(module: ModuleId) -> NameContext {
        NameContext {
            module,
            locals: Vec::new(),
            sig: None,
            is_field_bound: false,
            is_query: false,
            macro_depth: 0,
        }
    }

    pub fn of_sig(module: ModuleId, sig: SigId, this: Draft) -> NameContext {
        NameContext {
            locals: vec![("this".into(), this)],
            sig: Some(sig),
            ..NameContext::new(module)
        }
    }

    pub fn local(&self, name: &str) -> Option<&Draft> {
        self.locals.iter().rev().find(|(local, _)| **local == *name).map(|(_, node)| node)
    }
}

impl Resolver<'_> {
    /// Both passes and the warnings, for an expression that is part of no other.
    pub(super) fn check_whole(
        &mut self,
        expr: &ParsedExpr,
        sort: Sort,
        context: &mut NameContext,
    ) -> Resolved<Draft> {
        let node = self.check_as(expr, sort, context)?;
        self.inspect(&node, context.module);
        Ok(node)
    }

    /// Both passes.
    pub(super) fn check_as(
        &mut self,
        expr: &ParsedExpr,
        sort: Sort,
        context: &mut NameContext,
    ) -> Resolved<Draft> {
        let node = self.check(expr, context)?;
        self.settle_as(&node, sort)
    }

    pub(super) fn spend(&mut self, place: Place) -> Resolved<()> {
        self.effort += 1;
        if self.effort > MAX_EFFORT {
            let cause = "expanding macros and resolving overloaded names takes too long here";
            return Err(Diagnostic::new(cause, place).with_help(
                "use `fun` or `pred` in place of macros, and qualify overloaded names",
            ));
        }
        Ok(())
    }

    fn check(&mut self, expr: &ParsedExpr, context: &mut NameContext) -> Resolved<Draft> {
        let (place, operands) = (expr.place, &expr.operands);
        if context.macro_depth > 0 {
            self.spend(place)?;
        }
        deep(|| match &expr.kind {
            ParsedKind::Number(value) => Ok(Draft::int(TypedIntKind::Literal(*value), place)),
            ParsedKind::String(text) => Ok(Draft::set(
                TypedExprKind::String(text.clone()),
                AlloyType::of(&[SigId::STRING]),
                place,
            )),
            ParsedKind::Unexpanded(name) => self.global(name, false, place, context),
            ParsedKind::Name(name) => match self.name(name, place, context)? {
                Draft { state: DraftState::Macro(id, given), .. } => {
                    self.expand(id, given, place, context)
                }
                node => {
                    self.named_variables.extend(node.as_variable());
                    Ok(node)
                }
            },
            ParsedKind::Apply(AlloyOperator::Set(AlloySetOp::Join)) => {
                let left = self.check(&operands[0], context)?;
                let right = self.check(&operands[1], context)?;
                let DraftState::Macro(id, given) = &right.state else {
                    return self.join(left, &right, place);
                };
                let argument = self.settle_unless_macro(left)?;
                self.expand(
                    *id,
                    given.iter().cloned().chain([argument]).collect(),
                    right.place,
                    context,
                )
            }
            ParsedKind::Apply(operator) => {
                let op = DraftOp::Plain(*operator);
                let mut nodes = Vec::with_capacity(operands.len());
                for (at, operand) in operands.iter().enumerate() {
                    self.warn_of_missing_operator(operand, context.module);
                    // Settling formulas at once reports errors in the order of the text.
                    nodes.push(match sort_of_operand(&op, at) {
                        Sort::Formula => self.check_as(operand, Sort::Formula, context)?,
                        _ => self.check(operand, context)?,
                    });
                }
                self.apply(op, nodes, place)
            }
            ParsedKind::Let(name) => {
                let value = self.check_as(&operands[0], Sort::Any, context)?;
                let id = self.new_variable(&name.text, &value.ty);
                let variable = match value.value() {
                    Some(DraftValue::Formula(_)) => {
                        let formula =
                            TypedFormula { kind: Arc::new(TypedFormulaKind::Variable(id)), place };
                        Draft::leaf(DraftValue::Formula(formula), AlloyType::formula(), place)
                    }
                    Some(DraftValue::Int(_)) => Draft::int(TypedIntKind::Variable(id), place),
                    _ => self.variable(id, place),
                };
                context.locals.push((name.text.clone(), variable));
                let body = self.check(&operands[1], context)?;
                context.locals.pop();
                self.warn_if_unused(id, name, context.module);
                self.apply(DraftOp::Let(id), vec![value, body], place)
            }
            ParsedKind::Bind(binder, decls) => {
                let outer = context.locals.len();
                let Decls { groups, bounds: mut nodes } = self.declare(decls, context)?;
                if let Some(atoms) = self.meta_atoms(*binder, decls, &nodes) {
                    context.locals.truncate(outer);
                    return self.for_each_meta_atom(expr, &nodes[0], &atoms, context);
                }
                let variables = groups.iter().flat_map(|group| group.variables.clone());
                let declared = variables.zip(decls.iter().flat_map(|it| &it.names)).collect_vec();
                let op = DraftOp::Bind(*binder, groups.into());
                nodes.push(self.check_as(
                    &operands[0],
                    sort_of_operand(&op, decls.len()),
                    context,
                )?);
                context.locals.truncate(outer);
                for (id, name) in declared.into_iter().filter(|_| *binder != Binder::Comprehension)
                {
                    self.warn_if_unused(id, name, context.module);
                }
                self.apply(op, nodes, place)
            }
        })
    }

    /// A macro may be passed to a macro, and so may a function that still lacks arguments.
    fn settle_unless_macro(&mut self, node: Draft) -> Resolved<Draft> {
        let is_unapplied = matches!(node.state, DraftState::Choice(..)) && !node.ty.is_valid();
        if is_unapplied || matches!(node.state, DraftState::Macro(..) | DraftState::Partial(..)) {
            Ok(node)
        } else {
            self.settle_as(&node, Sort::Any)
        }
    }

    /// The body is read in the macro's own module, where only its parameters are bound.
    fn expand(
        &mut self,
        id: MacroId,
        given: Rc<[Draft]>,
        place: Place,
        caller: &NameContext,
    ) -> Resolved<Draft> {
        let definition = self.modules.macro_definition(id);
        if given.len() < definition.parameters.len() {
            return Ok(Draft::new(DraftState::Macro(id, given), AlloyType::default(), place));
        }
        if caller.macro_depth == MAX_MACRO_DEPTH {
            let name = &definition.name.text;
            let cause = format!("macros nest more than {MAX_MACRO_DEPTH} deep at `{name}`");
            return Err(Diagnostic::new(cause, place).with_help("a macro cannot be recursive"));
        }
        let names = definition.parameters.iter().map(|name| name.text.clone());
        let mut context = NameContext {
            locals: names.zip(given.iter().cloned()).collect(),
            macro_depth: caller.macro_depth + 1,
            ..NameContext::new(id.module)
        };
        match self.check(&definition.body, &mut context) {
            Ok(node) => Ok(node.expanded_at(place)),
            Err(error) if caller.macro_depth > 0 => Err(error),
            Err(error) => Err(error.with_related(Some(place), "in the macro used here")),
        }
    }

    /// Checks the declarations and leaves their variables in the context.
    pub(super) fn declare(
        &mut self,
        decls: &[ParsedDecl],
        context: &mut NameContext,
    ) -> Resolved<Decls> {
        let mut checked = Decls::default();
        for decl in decls {
            let mut bound = self.check_as(&decl.bound, Sort::Set, context)?;
            if decl.disjoint_values {
                bound = bound.also_using(UsedItem::DisjointValues(decl.names[0].place));
            } else if decl.is_definition {
                bound = bound.also_using(UsedItem::DefinedParameter(decl.names[0].place));
            }
            let mut variables = Vec::new();
            for name in &decl.names {
                let id = self.new_variable(&name.text, &bound.ty);
                context.locals.push((name.text.clone(), self.variable(id, name.place)));
                variables.push(id);
            }
            checked.groups.push(DeclGroup { variables, disjoint: decl.disjoint });
            checked.bounds.push(bound);
        }
        Ok(checked)
    }

    pub(super) fn new_variable(&mut self, name: &str, ty: &AlloyType) -> VariableId {
        let variable =
            AlloyVariable { name: name.into(), arity: ty.arity(), columns: ty.columns() };
        self.model.variables.push(variable);
        self.variable_types.push(ty.clone());
        VariableId(self.variable_types.len() - 1)
    }

    pub(super) fn variable(&self, id: VariableId, place: Place) -> Draft {
        Draft::set(TypedExprKind::Variable(id), self.variable_types[id.0].clone(), place)
    }
}

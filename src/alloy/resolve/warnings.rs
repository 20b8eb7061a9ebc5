//! Warnings about declarations and variables: what is legal, and most likely a slip.

use itertools::Itertools;

use super::Resolver;
use super::modules::ModuleId;
use super::node::{Draft, DraftValue};
use super::types::{AlloyType, short};
use crate::alloy::model::{Parent, SigId, TypedExprKind, VariableId};
use crate::alloy::syntax::{Name, ParsedDecl, ParsedExpr};
use crate::budget::deep;
use crate::source::{Diagnostic, Place};

impl Resolver<'_> {
    fn warn(&mut self, cause: String, place: impl Into<Option<Place>>, help: &str) {
        self.model.warnings.push(Diagnostic::new(cause, place).with_help(help));
    }

    pub(super) fn warn_if_unused(&mut self, variable: VariableId, name: &Name, module: ModuleId) {
        if !self.named_variables.contains(&variable) && !self.modules[module].is_built_in {
            let cause = format!("the variable `{}` is unused", name.text);
            self.model.warnings.push(Diagnostic::new(cause, name.place));
        }
    }

    pub(super) fn warn_of_missing_operator(&mut self, part: &ParsedExpr, module: ModuleId) {
        if part.unjoined.is_some() && !self.modules[module].is_built_in {
            let cause = "two formulas stand on one line with no operator, so both must hold";
            self.warn(
                cause.into(),
                part.unjoined,
                "if that is meant, write `and`, or start a new line",
            );
        }
    }

    pub(super) fn warn_of_result(&mut self, body: &Draft, result: &AlloyType) {
        if self.are_disjoint(&body.ty, result) {
            let (found, declared) = (self.describe(&body.ty), self.describe(result));
            let cause =
                format!("this body is {found}, which is disjoint from the result, {declared}");
            self.model.warnings.push(Diagnostic::new(cause, body.place));
        }
    }

    pub(super) fn are_disjoint(&self, a: &AlloyType, b: &AlloyType) -> bool {
        a.is_inhabited() && b.is_inhabited() && !self.hierarchy.intersects(a, b)
    }

    pub(super) fn warn_of_static_field(&mut self, sig: SigId, decl: &ParsedDecl, bound: &Draft) {
        let Name { text, place } = &decl.names[0];
        let own = self.model[sig].is_variable.then_some((sig, "belongs to"));
        let named = || self.variable_sig_in(bound).map(|sig| (sig, "is bounded by"));
        if let Some((sig, role)) = own.or_else(named).filter(|_| !decl.is_variable) {
            let sig = short(&self.model[sig].label);
            let cause =
                format!("the field `{text}` never changes, but it {role} `{sig}`, which is `var`");
            self.warn(cause, *place, "if it should change too, declare it with `var`");
        }
    }

    fn variable_sig_in(&self, node: &Draft) -> Option<SigId> {
        match (node.value()?, &node.parts) {
            (_, Some(parts)) => parts.1.iter().find_map(|part| deep(|| self.variable_sig_in(part))),
            (DraftValue::Set(set), None) if let TypedExprKind::Sig(sig) = *set.kind => {
                self.model[sig].is_variable.then_some(sig)
            }
            _ => None,
        }
    }

    fn warn_of_inheritance(&mut self, id: SigId) {
        let (parents, extends) = match &self.model[id].parent {
            Parent::Extends(parent) if !parent.is_builtin() => (vec![*parent], true),
            Parent::Subset { of, exact: false } => (of.clone(), false),
            _ => return,
        };
        for parent in parents {
            let (sig, parent) = (&self.model[id], &self.model[parent]);
            let (name, above) = (short(&sig.label), short(&parent.label));
            if parent.is_variable && !sig.is_variable {
                let cause =
                    format!("`{name}` never changes, but it lies in `{above}`, which is `var`");
                self.warn(cause, sig.place, "if it should change too, declare it with `var`");
            } else if extends && sig.is_variable && !parent.is_variable {
                let cause = format!("`{name}` is `var`, but it extends `{above}`, which is not");
                let help =
                    "no atom ever moves between extensions; for a subset that changes, write `in`";
                self.warn(cause, sig.place, help);
            }
        }
    }

    /// Adds those about whole sigs and files, and puts all in order. A macro, or a module with
    /// parameters, may have given the same one several times.
    pub(super) fn finish_warnings(&mut self) {
        self.modules.sig_ids().for_each(|sig| self.warn_of_inheritance(sig));
        let of_files = self.modules.instances.iter().flat_map(|it| it.syntax.warnings.clone());
        let all = std::mem::take(&mut self.model.warnings).into_iter().chain(of_files);
        self.model.warnings = all.unique().sorted_by_key(|warning| warning.place).collect();
    }
}

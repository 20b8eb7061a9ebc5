//! Where only the truth of a value matters.

use rustc_hash::FxHashSet;

use super::{FunctionId, Primitive, Term, TermKind, World};
use crate::budget::deep;

impl World {
    /// Whether `term` is plainly `t` or `nil`, however open functions are read.
    pub fn is_boolean(&self, term: &Term) -> bool {
        let (mut pending, mut seen) = (vec![term], FxHashSet::default());
        while let Some(term) = pending.pop() {
            match term.kind() {
                TermKind::Quote(_) if term.is_t() || term.is_nil() => {}
                TermKind::If([_, arms @ ..]) | TermKind::Or(arms) => pending.extend(arms),
                TermKind::Let(_, body) => pending.push(body),
                TermKind::Primitive(Primitive::Equal | Primitive::Less, _) => {}
                TermKind::Primitive(primitive, _) if primitive.is_recogniser() => {}
                TermKind::Call(id, _) if !seen.insert(*id) => {}
                TermKind::Call(id, _) if self.function(*id).is_outside_contract => {}
                TermKind::Call(id, _) if !self.function(*id).is_open() => {
                    match self.function(*id).body() {
                        Some(body) => pending.push(body),
                        None => return false,
                    }
                }
                _ => return false,
            }
        }
        true
    }

    /// The functions of which more than the truth may matter to that of `formulas`. Open functions
    /// are not looked into.
    pub fn observed<'a>(&self, formulas: impl Iterator<Item = &'a Term>) -> FxHashSet<FunctionId> {
        let mut seen = FxHashSet::default();
        formulas.for_each(|it| self.observe(it, false, &mut seen));
        seen.into_iter().filter(|(_, is_observed)| *is_observed).map(|(id, _)| id).collect()
    }

    fn observe(&self, term: &Term, is_observed: bool, seen: &mut FxHashSet<(FunctionId, bool)>) {
        let mut visit = |term, is_observed| deep(|| self.observe(term, is_observed, seen));
        match term.kind() {
            TermKind::If([test, arms @ ..]) => {
                visit(test, false);
                arms.iter().for_each(|it| visit(it, is_observed));
            }
            TermKind::Or(arms) => arms.iter().for_each(|it| visit(it, is_observed)),
            TermKind::Let(pairs, body) => {
                pairs.iter().for_each(|(_, value)| visit(value, true));
                visit(body, is_observed);
            }
            TermKind::Call(id, arguments) => {
                let function = self.function(*id);
                let is_connective =
                    function.built_in && matches!(function.name.acl2_name(), "IFF" | "XOR");
                arguments.iter().for_each(|it| visit(it, !is_connective));
                if seen.insert((*id, is_observed)) && !function.is_open() {
                    let is_observed = is_observed && function.body().is_some();
                    function
                        .term()
                        .into_iter()
                        .for_each(|it| deep(|| self.observe(it, is_observed, seen)));
                }
            }
            _ => term.children().for_each(|it| visit(it, true)),
        }
    }
}

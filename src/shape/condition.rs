//! Hash-consed conjunctions and disjunctions of tests on the hole.

use std::ops::Index;
use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::expression::{HoleExpr, HoleMentions, HoleNode};
use super::unfold::Unfolder;
use crate::budget::deep;
use crate::logic::{FunctionId, Primitive};

/// A larger test is taken to grow without end, and is dropped.
const MAX_TEST_SIZE: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition(u32);

impl Condition {
    pub const TRUE: Condition = Condition(0);
    pub const FALSE: Condition = Condition(1);
}

/// There is no negation above a test, so weakening any part weakens the whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The expression is other than `nil` (`true`), or is `nil` (`false`).
    Test(HoleExpr, bool),
    All(Rc<[Condition]>),
    Any(Rc<[Condition]>),
}

pub struct Conditions<'a> {
    pub unfolder: Unfolder<'a>,
    forms: IndexMap<Form, HoleMentions, FxBuildHasher>,
    tests: FxHashMap<(HoleExpr, bool), Condition>,
    substituted: FxHashMap<(Condition, HoleExpr, HoleExpr), Condition>,
}

impl<'a> Conditions<'a> {
    pub fn new(unfolder: Unfolder<'a>) -> Self {
        let constants = [Form::All([].into()), Form::Any([].into())];
        let forms = constants.into_iter().map(|form| (form, HoleMentions::default())).collect();
        let (tests, substituted) = Default::default();
        Conditions { unfolder, forms, tests, substituted }
    }

    pub fn mentions(&self, condition: Condition) -> HoleMentions {
        self.forms[condition.0 as usize]
    }

    /// The function that most tests are about, and how many are.
    pub fn most_tested(&self) -> Option<(FunctionId, usize)> {
        let mut counts = IndexMap::<_, _, FxBuildHasher>::default();
        for form in self.forms.keys() {
            if let Form::Test(expr, _) = form
                && let Some(function) = self.unfolder.exprs.callee(*expr)
            {
                *counts.entry(function).or_insert(0) += 1;
            }
        }
        counts.into_iter().max_by_key(|&(_, count)| count)
    }

    fn add(&mut self, form: Form) -> Condition {
        let mentions = match &form {
            Form::Test(expr, _) => self.unfolder.exprs.mentions(*expr),
            Form::All(parts) | Form::Any(parts) => parts
                .iter()
                .fold(HoleMentions::default(), |all, &part| all.union(self.mentions(part))),
        };
        Condition(self.forms.insert_full(form, mentions).0 as u32)
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Condition>) -> Condition {
        let parts = self.flatten(parts, true);
        let values = parts.iter().filter(|&&part| self.fixes_value(part));
        if parts.contains(&Condition::FALSE) || values.count() > 1 || self.has_opposites(&parts) {
            return Condition::FALSE;
        }
        if let [only] = parts[..] { only } else { self.add(Form::All(parts.into())) }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Condition>) -> Condition {
        let parts = self.flatten(parts, false);
        if parts.contains(&Condition::TRUE) || self.has_opposites(&parts) {
            return Condition::TRUE;
        }
        if let [only] = parts[..] { only } else { self.add(Form::Any(parts.into())) }
    }

    fn flatten(&self, parts: impl IntoIterator<Item = Condition>, is_all: bool) -> Vec<Condition> {
        let mut flat = Vec::new();
        for part in parts {
            match (&self[part], is_all) {
                (Form::All(inner), true) | (Form::Any(inner), false) => flat.extend(inner.iter()),
                _ => flat.push(part),
            }
        }
        flat.into_iter().sorted_unstable().dedup().collect()
    }

    /// Whether it says that the hole is a certain constant.
    fn fixes_value(&self, condition: Condition) -> bool {
        matches!(self[condition], Form::Test(expr, true) if matches!(
            &self.unfolder.exprs[expr],
            HoleNode::Primitive(Primitive::Equal, sides) if sides[0] == HoleExpr::HOLE
        ))
    }

    /// Tests with unknowns in them are left out: each occurrence may mean something else.
    fn has_opposites(&self, sorted: &[Condition]) -> bool {
        sorted.iter().any(|&part| match self[part] {
            Form::Test(expr, true) => {
                (self.forms.get_index_of(&Form::Test(expr, false)))
                    .is_some_and(|i| sorted.binary_search(&Condition(i as u32)).is_ok())
                    && self.unfolder.exprs.is_exact(expr)
            }
            _ => false,
        })
    }

    /// A condition that holds whenever the truth of `expr` is `wanted`.
    pub fn test(&mut self, expr: HoleExpr, wanted: bool) -> Condition {
        if let Some(&known) = self.tests.get(&(expr, wanted)) {
            return known;
        }
        let exprs = &self.unfolder.exprs;
        let result = match (self.unfolder.truth(expr), &exprs[expr]) {
            (Some(truth), _) if truth != wanted => Condition::FALSE,
            (Some(_), _) => Condition::TRUE,
            (_, &HoleNode::If(parts)) => deep(|| self.test_branches(parts, wanted)),
            _ if exprs.is_closed(expr) || exprs.size(expr) > MAX_TEST_SIZE => Condition::TRUE,
            _ => self.add(Form::Test(expr, wanted)),
        };
        self.tests.insert((expr, wanted), result);
        result
    }

    fn test_branches(&mut self, [test, then, otherwise]: [HoleExpr; 3], wanted: bool) -> Condition {
        // In `(or a b)`, the first branch is known to be other than `nil`.
        let is_or = then == test && self.unfolder.exprs.is_exact(test);
        let then = self.test(if is_or { HoleExpr::T } else { then }, wanted);
        let otherwise = self.test(otherwise, wanted);
        if then == otherwise {
            return then;
        }
        let (yes, no) = (self.test(test, true), self.test(test, false));
        let first = if otherwise == Condition::TRUE { then } else { self.all([yes, then]) };
        let second = if then == Condition::TRUE { otherwise } else { self.all([no, otherwise]) };
        self.any([first, second])
    }

    /// `condition` with other expressions for the hole and the head.
    pub fn substitute(
        &mut self,
        condition: Condition,
        hole: HoleExpr,
        head: HoleExpr,
    ) -> Condition {
        if let Some(&known) = self.substituted.get(&(condition, hole, head)) {
            return known;
        }
        let result = match self[condition].clone() {
            Form::Test(expr, wanted) => {
                let expr = self.unfolder.substitute(expr, hole, head);
                self.test(expr, wanted)
            }
            ref form @ (Form::All(ref parts) | Form::Any(ref parts)) => {
                let is_all = matches!(form, Form::All(_));
                let decisive = if is_all { Condition::FALSE } else { Condition::TRUE };
                let parts = parts.iter().map(|&part| deep(|| self.substitute(part, hole, head)));
                let parts = parts.take_while_inclusive(|&part| part != decisive).collect_vec();
                if is_all { self.all(parts) } else { self.any(parts) }
            }
        };
        self.substituted.insert((condition, hole, head), result);
        result
    }
}

impl Index<Condition> for Conditions<'_> {
    type Output = Form;

    fn index(&self, condition: Condition) -> &Form {
        self.forms.get_index(condition.0 as usize).expect("a condition of this table").0
    }
}

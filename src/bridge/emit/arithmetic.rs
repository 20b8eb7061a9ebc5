//! Arithmetic on Alloy's integers. Each expression has a bound, so that none can overflow.

use itertools::Itertools;

use super::formula::PartialFormula;
use super::primitive::{gap, type_test};
use super::syntax::{AlloyExpr, Joint};
use super::translate::ModelTranslator;
use super::value::{BoundedInt, NodeExpr, TermValue};
use crate::lisp::{Object, number};
use crate::logic::{Primitive, Term};

impl ModelTranslator<'_> {
    /// The value as one of Alloy's integers, if it always is one.
    pub fn as_int(&mut self, value: &TermValue) -> Option<BoundedInt> {
        let int = match value {
            TermValue::Int(int) => int.clone(),
            TermValue::Constant(object) => {
                let n = self.atoms.as_int(object)?;
                BoundedInt::within(AlloyExpr::Number(n), n.unsigned_abs())
            }
            TermValue::Node(node) if self.is_known_int(node) => {
                BoundedInt::within(node.value(), self.atoms.largest_leaf())
            }
            TermValue::If(test, arms) if test.gaps().is_empty() => {
                BoundedInt::choice(test, self.as_int(&arms[0])?, self.as_int(&arms[1])?)
            }
            _ => return None,
        };
        self.admit(int)
    }

    /// Makes room for `int` in the bit width, if there can be any.
    pub fn admit(&mut self, int: BoundedInt) -> Option<BoundedInt> {
        let magnitude = Some(self.magnitude(&int)).filter(|most| *most <= self.atoms.limit)?;
        self.pass.largest = self.pass.largest.max(magnitude);
        Some(int)
    }

    pub fn magnitude(&self, int: &BoundedInt) -> u64 {
        int.constant.saturating_add(int.fanout.saturating_mul(self.recursive_magnitude()))
    }

    /// One integer expression for a choice between some, which spares a split into cases.
    pub fn merge_integers(&mut self, value: TermValue) -> TermValue {
        fn computes(value: &TermValue) -> bool {
            match value {
                TermValue::If(_, arms) => arms.iter().any(computes),
                _ => matches!(value, TermValue::Int(_)),
            }
        }
        if computes(&value) { self.as_int(&value).map_or(value, TermValue::Int) } else { value }
    }

    fn is_known_int(&self, node: &NodeExpr) -> bool {
        self.outcome(&type_test(Primitive::Integerp, node)) == Some(true)
            && !self.atoms.has_named_leaf(Object::is_integer)
    }

    pub fn less(&mut self, a: &TermValue, b: &TermValue) -> PartialFormula {
        let (a, b) = (fix(a), fix(b));
        match (&a, &b) {
            (TermValue::Constant(a), TermValue::Constant(b)) => {
                return PartialFormula::Constant(number::compare(a, b).is_lt());
            }
            (unknown @ (TermValue::Unknown(_) | TermValue::Something(_)), _)
            | (_, unknown @ (TermValue::Unknown(_) | TermValue::Something(_))) => {
                return gap(unknown);
            }
            _ => {}
        }
        if let (Some(a), Some(b)) = (self.as_int(&a), self.as_int(&b)) {
            return PartialFormula::test(a.expr.with(Joint::Less, &b.expr));
        }
        let operands = [a, b].map(|operand| match (self.as_int(&operand), operand) {
            (_, TermValue::Node(NodeExpr(expr)) | TermValue::Int(BoundedInt { expr, .. })) => expr,
            (_, TermValue::Constant(number)) => {
                self.atoms.declare(&number);
                self.atoms.expr(&number)
            }
            _ => unreachable!("choices were taken by cases, and a cons counts as 0"),
        });
        PartialFormula::test(AlloyExpr::call("less", operands))
    }

    /// A sum, product or negation. It is unknown where an operand is a number that Alloy lacks.
    pub fn arithmetic(
        &mut self,
        term: &Term,
        primitive: Primitive,
        operands: &[TermValue],
    ) -> TermValue {
        let operands = operands.iter().map(fix).collect_vec();
        if operands.iter().all(|operand| matches!(operand, TermValue::Constant(_))) {
            return self.tabulate(term, &operands);
        }
        let mut is_named = PartialFormula::Constant(false);
        let mut ints = Vec::new();
        for operand in &operands {
            ints.push(match (self.as_int(operand), operand) {
                (Some(int), _) => int,
                (None, TermValue::Node(node)) => {
                    let named = node.value().with(Joint::Intersection, &AlloyExpr::name("Number"));
                    is_named = is_named.or(PartialFormula::test(named.counted("some")));
                    BoundedInt::within(node.passed_to("ifix"), self.atoms.largest_leaf())
                }
                (None, TermValue::Unknown(cause) | TermValue::Something(cause)) => {
                    return TermValue::Something(cause.clone());
                }
                _ => return TermValue::Something(self.quoted(term)),
            });
        }
        let call = |name| AlloyExpr::call(name, ints.iter().map(|int| int.expr.clone()));
        let result = match (primitive, &ints[..]) {
            (Primitive::Add, [a, b]) => self.sum(a, b),
            (_, [a, b]) => {
                let most = self.magnitude(a).saturating_mul(self.magnitude(b));
                BoundedInt::within(call("mul"), most)
            }
            _ => BoundedInt { expr: call("negate"), ..ints[0].clone() },
        };
        let Some(result) = self.admit(result) else {
            return TermValue::Something(format!("{}, which may overflow", self.quoted(term)));
        };
        let inexact = TermValue::Something(format!("{} on named numbers", self.quoted(term)));
        TermValue::branch(is_named, inexact, TermValue::Int(result))
    }

    fn sum(&self, a: &BoundedInt, b: &BoundedInt) -> BoundedInt {
        let expr = AlloyExpr::call("plus", [a.expr.clone(), b.expr.clone()]);
        let mut pairs = a.descents.iter().cartesian_product(&b.descents);
        if pairs.any(|(a, b)| a.leads_to(b) || b.leads_to(a)) {
            return BoundedInt::within(expr, self.magnitude(a) + self.magnitude(b));
        }
        let descents = [&a.descents[..], &b.descents].concat();
        BoundedInt {
            expr,
            constant: a.constant + b.constant,
            fanout: a.fanout + b.fanout,
            descents,
        }
    }
}

/// Arithmetic takes what is no number for 0.
fn fix(value: &TermValue) -> TermValue {
    match value {
        TermValue::Constant(object) if object.is_number() => value.clone(),
        TermValue::Constant(_) | TermValue::Cons(_) => TermValue::Constant(Object::Int(0)),
        _ => value.clone(),
    }
}

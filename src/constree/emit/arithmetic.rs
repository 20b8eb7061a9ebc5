//! Arithmetic on Alloy's integers. Each expression has a bound, so that none can overflow.

use itertools::Itertools;

use super::formula::Formula;
use super::primitive::{gap, type_test};
use super::translate::Translator;
use super::value::{Int, Node, Value};
use crate::lisp::{Object, number};
use crate::logic::{Primitive, Term};

impl Translator<'_> {
    /// The value as one of Alloy's integers, if it always is one.
    pub fn as_int(&mut self, value: &Value) -> Option<Int> {
        let int = match value {
            Value::Int(int) => int.clone(),
            Value::Constant(object) => {
                let n = self.atoms.as_int(object)?;
                Int::within(n.to_string(), n.unsigned_abs())
            }
            Value::Node(node) if self.is_known_int(node) => {
                Int::within(format!("{}.value", node.0), self.atoms.largest_leaf())
            }
            Value::If(test, arms) if test.gaps().is_empty() => {
                Int::choice(test, self.as_int(&arms[0])?, self.as_int(&arms[1])?)
            }
            _ => return None,
        };
        self.admit(int)
    }

    /// Makes room for `int` in the bit width, if there can be any.
    pub fn admit(&mut self, int: Int) -> Option<Int> {
        let magnitude = Some(self.magnitude(&int)).filter(|most| *most <= self.atoms.limit)?;
        self.pass.largest = self.pass.largest.max(magnitude);
        Some(int)
    }

    pub fn magnitude(&self, int: &Int) -> u64 {
        int.constant.saturating_add(int.fanout.saturating_mul(self.recursive_magnitude()))
    }

    /// One integer expression for a choice between some, which spares a split into cases.
    pub fn merge_integers(&mut self, value: Value) -> Value {
        fn computes(value: &Value) -> bool {
            match value {
                Value::If(_, arms) => arms.iter().any(computes),
                _ => matches!(value, Value::Int(_)),
            }
        }
        if computes(&value) { self.as_int(&value).map_or(value, Value::Int) } else { value }
    }

    fn is_known_int(&self, node: &Node) -> bool {
        self.outcome(&type_test(Primitive::Integerp, node)) == Some(true)
            && !self.atoms.has_named_leaf(Object::is_integer)
    }

    pub fn less(&mut self, a: &Value, b: &Value) -> Formula {
        let (a, b) = (fix(a), fix(b));
        match (&a, &b) {
            (Value::Constant(a), Value::Constant(b)) => {
                return Formula::Constant(number::compare(a, b).is_lt());
            }
            (unknown @ (Value::Unknown(_) | Value::Something(_)), _)
            | (_, unknown @ (Value::Unknown(_) | Value::Something(_))) => return gap(unknown),
            _ => {}
        }
        if let (Some(a), Some(b)) = (self.as_int(&a), self.as_int(&b)) {
            return Formula::test(format!("{} < {}", a.text, b.text));
        }
        let [a, b] = [a, b].map(|operand| match (self.as_int(&operand), operand) {
            (_, Value::Node(Node(text)) | Value::Int(Int { text, .. })) => text,
            (None, Value::Constant(number)) => {
                self.atoms.declare(&number);
                self.atoms.text(&number)
            }
            (int, _) => int.map_or_else(String::new, |int| int.text),
        });
        Formula::test(format!("less[{a}, {b}]"))
    }

    /// A sum, product or negation. It is unknown where an operand is a number that Alloy lacks.
    pub fn arithmetic(&mut self, term: &Term, primitive: Primitive, operands: &[Value]) -> Value {
        let operands = operands.iter().map(fix).collect_vec();
        if operands.iter().all(|operand| matches!(operand, Value::Constant(_))) {
            return self.tabulate(term, &operands);
        }
        let mut is_named = Formula::Constant(false);
        let mut ints = Vec::new();
        for operand in &operands {
            ints.push(match (self.as_int(operand), operand) {
                (Some(int), _) => int,
                (None, Value::Node(Node(node))) => {
                    is_named = is_named.or(Formula::test(format!("some {node}.value & Number")));
                    Int::within(format!("ifix[{node}]"), self.atoms.largest_leaf())
                }
                (None, Value::Unknown(cause) | Value::Something(cause)) => {
                    return Value::Something(cause.clone());
                }
                _ => return Value::Something(self.quoted(term)),
            });
        }
        let result = match (primitive, &ints[..]) {
            (Primitive::Add, [a, b]) => self.sum(a, b),
            (_, [a, b]) => {
                let most = self.magnitude(a).saturating_mul(self.magnitude(b));
                Int::within(format!("mul[{}, {}]", a.text, b.text), most)
            }
            _ => Int { text: format!("negate[{}]", ints[0].text), ..ints[0].clone() },
        };
        let Some(result) = self.admit(result) else {
            return Value::Something(format!("{}, which may overflow", self.quoted(term)));
        };
        let inexact = Value::Something(format!("{} on named numbers", self.quoted(term)));
        Value::branch(is_named, inexact, Value::Int(result))
    }

    fn sum(&self, a: &Int, b: &Int) -> Int {
        let text = format!("plus[{}, {}]", a.text, b.text);
        let mut pairs = a.descents.iter().cartesian_product(&b.descents);
        if pairs.any(|(a, b)| a.leads_to(b) || b.leads_to(a)) {
            return Int::within(text, self.magnitude(a) + self.magnitude(b));
        }
        let descents = [&a.descents[..], &b.descents].concat();
        Int { text, constant: a.constant + b.constant, fanout: a.fanout + b.fanout, descents }
    }
}

/// Arithmetic takes what is no number for 0.
fn fix(value: &Value) -> Value {
    match value {
        Value::Constant(object) if object.is_number() => value.clone(),
        Value::Constant(_) | Value::Cons(_) => Value::Constant(Object::Int(0)),
        _ => value.clone(),
    }
}

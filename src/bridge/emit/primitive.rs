//! ACL2's primitives on Alloy expressions, arithmetic apart.

use indexmap::IndexMap;
use itertools::Itertools;

use super::formula::PartialFormula;
use super::syntax::{AlloyExpr, Joint};
use super::translate::ModelTranslator;
use super::value::{NodeExpr, TermValue};
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Primitive, Term};

impl ModelTranslator<'_> {
    pub fn primitive(
        &mut self,
        term: &Term,
        primitive: Primitive,
        arguments: Vec<TermValue>,
    ) -> TermValue {
        use Primitive as P;
        if let (P::Cons, [car, cdr]) = (primitive, &arguments[..]) {
            return TermValue::Cons(Box::new([car.clone(), cdr.clone()]));
        }
        let arguments = arguments.into_iter().map(|value| self.merge_integers(value)).collect();
        self.by_cases(term, arguments, &|this, arguments| match (primitive, arguments) {
            (P::Car, [pair]) => part(pair, 0),
            (P::Cdr, [pair]) => part(pair, 1),
            (P::Equal, [a, b]) => TermValue::boolean(this.equal(a, b)),
            (P::Less, [a, b]) => TermValue::boolean(this.less(a, b)),
            (P::Add | P::Multiply | P::Negate, _) => this.arithmetic(term, primitive, arguments),
            (_, [value]) if primitive.is_recogniser() => this.recognise(term, primitive, value),
            // The one primitive left that looks inside a cons.
            (P::Coerce, [_, kind]) if *kind != TermValue::Constant(sym!("LIST").into()) => {
                this.unknown(term)
            }
            _ => this.tabulate(term, arguments),
        })
    }

    fn recognise(&mut self, term: &Term, primitive: Primitive, value: &TermValue) -> TermValue {
        let example = match value {
            TermValue::Node(node) if primitive == Primitive::Consp => {
                return TermValue::boolean(node.is_cons());
            }
            TermValue::Node(node) => return TermValue::boolean(type_test(primitive, node)),
            TermValue::Constant(object) => object.clone(),
            TermValue::Int(_) => Object::Int(0),
            TermValue::Cons(_) => Object::list([Object::NIL]),
            _ => return TermValue::boolean(gap(value)),
        };
        self.evaluate(term, vec![example]).map_or_else(|| self.unknown(term), TermValue::Constant)
    }

    fn equal(&mut self, a: &TermValue, b: &TermValue) -> PartialFormula {
        use TermValue::*;
        let is_pair = |value: &TermValue| matches!(value, Cons(_) | Constant(Object::Cons(_)));
        match (a, b) {
            (Constant(a), Constant(b)) => PartialFormula::Constant(a == b),
            (Constant(Object::Symbol(Symbol::NIL)), other)
            | (other, Constant(Object::Symbol(Symbol::NIL))) => other.truth().negated(),
            (If(test, arms), other) | (other, If(test, arms)) => {
                let (then, otherwise) = (self.equal(&arms[0], other), self.equal(&arms[1], other));
                PartialFormula::branch(test.clone(), then, otherwise)
            }
            (Unknown(_) | Something(_), _) => gap(a),
            (_, Unknown(_) | Something(_)) => gap(b),
            (Node(a), Node(b)) if a == b => PartialFormula::Constant(true),
            (Node(a), Node(b)) => {
                PartialFormula::test(AlloyExpr::call("equal", [a.0.clone(), b.0.clone()]))
            }
            (Node(_), Constant(pair)) | (Constant(pair), Node(_))
                if pair.conses() as u64 > self.conses =>
            {
                PartialFormula::Constant(false)
            }
            (Node(node), pair) | (pair, Node(node)) if is_pair(pair) => {
                node.is_cons().and(self.equal_parts(a, b))
            }
            _ if is_pair(a) && is_pair(b) => self.equal_parts(a, b),
            (Node(node), Constant(atom)) | (Constant(atom), Node(node))
                if self.atoms.leaves.contains(atom) =>
            {
                node.test(node.value().with(Joint::Equal, &self.atoms.expr(atom)), false)
            }
            (Node(node), Int(int)) | (Int(int), Node(node)) => {
                node.test(node.value().with(Joint::Equal, &int.expr), false)
            }
            _ => match (self.as_int(a), self.as_int(b)) {
                (Some(a), Some(b)) => PartialFormula::test(a.expr.with(Joint::Equal, &b.expr)),
                _ => PartialFormula::Constant(false),
            },
        }
    }

    fn equal_parts(&mut self, a: &TermValue, b: &TermValue) -> PartialFormula {
        let [cars, cdrs] = [0, 1].map(|side| deep(|| self.equal(&part(a, side), &part(b, side))));
        cars.and(cdrs)
    }

    /// Evaluates a function of one node or integer on all that it can be. Requires a function that
    /// takes a cons as it takes any other cons.
    pub fn tabulate(&mut self, term: &Term, arguments: &[TermValue]) -> TermValue {
        const MOST_RESULTS: usize = 16;
        let varies = |value: &TermValue| !matches!(value, TermValue::Constant(_));
        let (subject, domain, usual) = match arguments.iter().filter(|a| varies(a)).collect_vec()[..]
        {
            [] => (AlloyExpr::name("none"), Vec::new(), Object::NIL),
            [TermValue::Node(node)] => {
                let leaves = self.atoms.leaves.iter().cloned().collect();
                (node.value(), leaves, Object::list([Object::NIL]))
            }
            [TermValue::Int(int)] => {
                let most = self.magnitude(int) as i64;
                (int.expr.clone(), (-most..=most).map(Object::Int).collect(), Object::Int(0))
            }
            [unknown @ (TermValue::Unknown(_) | TermValue::Something(_))] => {
                return part(unknown, 0);
            }
            _ => return self.unknown(term),
        };
        let mut result_on = |input: &Object| {
            let fill = |a: &TermValue| {
                if let TermValue::Constant(c) = a { c.clone() } else { input.clone() }
            };
            self.evaluate(term, arguments.iter().map(fill).collect())
        };
        let (usual, of_nil) = (result_on(&usual), result_on(&Object::NIL));
        let mut groups: IndexMap<Option<Object>, Vec<Object>> = IndexMap::new();
        for input in domain {
            groups.entry(result_on(&input)).or_default().push(input);
        }
        groups.shift_remove(&usual);
        if groups.len() > MOST_RESULTS {
            return self.unknown(term);
        }
        let value =
            |result: Option<Object>| result.map_or_else(|| self.unknown(term), TermValue::Constant);
        let mut table = value(usual);
        if let Some(TermValue::Node(node)) = arguments.iter().find(|a| varies(a)) {
            table = TermValue::branch(node.is_nil(), value(of_nil), table);
        }
        groups.into_iter().rfold(table, |rest, (result, inputs)| {
            let set = AlloyExpr::chain(Joint::Union, inputs.iter().map(|it| self.atoms.expr(it)));
            let test = match inputs.len() {
                1 => subject.with(Joint::Equal, &set),
                _ => subject.with(Joint::Intersection, &set).counted("some"),
            };
            TermValue::branch(PartialFormula::test(test), value(result), rest)
        })
    }
}

/// The library has a predicate for each of ACL2's type tests.
pub fn type_test(primitive: Primitive, node: &NodeExpr) -> PartialFormula {
    let name = primitive.name().to_ascii_lowercase().replace('-', "_");
    node.test(node.passed_to(&name), primitive == Primitive::Symbolp)
}

/// The outcome of a test on a value that was not translated.
pub fn gap(value: &TermValue) -> PartialFormula {
    part(value, 0).truth()
}

/// The `car` for `side` 0, the `cdr` for 1.
fn part(pair: &TermValue, side: usize) -> TermValue {
    match pair {
        TermValue::Constant(object) => {
            TermValue::Constant([object.car(), object.cdr()][side].clone())
        }
        TermValue::Node(node) => TermValue::Node(NodeExpr(node.0.follow(&[["car", "cdr"][side]]))),
        TermValue::Int(_) => TermValue::NIL,
        TermValue::Cons(parts) => parts[side].clone(),
        TermValue::If(test, arms) => {
            TermValue::branch(test.clone(), part(&arms[0], side), part(&arms[1], side))
        }
        TermValue::Unknown(cause) | TermValue::Something(cause) => {
            TermValue::Unknown(cause.clone())
        }
    }
}

//! What a term comes to, in terms of Alloy expressions.

use super::formula::{AtomicTest, PartialFormula};
use super::syntax::AlloyExpr;
use crate::lisp::Object;

#[derive(Clone, Debug, PartialEq)]
pub enum TermValue {
    Constant(Object),
    Node(NodeExpr),
    Int(BoundedInt),
    /// A cons that the term builds, and so is not in the heap.
    Cons(Box<[TermValue; 2]>),
    If(PartialFormula, Box<[TermValue; 2]>),
    /// Not translated, for this cause.
    Unknown(String),
    /// Likewise, but not `nil`.
    Something(String),
}

/// An expression for one node. A descendant's is its ancestor's and then `car`s or `cdr`s.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeExpr(pub AlloyExpr);

/// An expression for an integer, and a bound on its absolute value: `constant` plus the values of
/// `fanout` recursive calls, which descend to disjoint nodes among `descents`.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundedInt {
    pub expr: AlloyExpr,
    pub constant: u64,
    pub fanout: u64,
    pub descents: Vec<NodeExpr>,
}

impl NodeExpr {
    /// Whether `other` is this node or is reached from it by `car` and `cdr`.
    pub fn leads_to(&self, other: &NodeExpr) -> bool {
        let ((start, fields), (other_start, other_fields)) = (self.0.as_path(), other.0.as_path());
        start == other_start && other_fields.starts_with(fields)
    }

    pub fn parent(&self) -> Option<NodeExpr> {
        let (start, fields) = self.0.as_path();
        Some(NodeExpr(start.follow(fields.split_last()?.1)))
    }

    /// The atom that it holds, if it is a leaf.
    pub fn value(&self) -> AlloyExpr {
        self.0.follow(&["value"])
    }

    pub fn passed_to(&self, function: &str) -> AlloyExpr {
        AlloyExpr::call(function, [self.0.clone()])
    }

    /// A test of this node alone, whose outcome on `nil` is `of_nil`. The other outcome shows that
    /// its parent is a cons, since the `car` and the `cdr` of an atom are `nil`.
    pub fn test(&self, expr: AlloyExpr, of_nil: bool) -> PartialFormula {
        PartialFormula::Test(AtomicTest {
            expr,
            shows_cons: self.parent().map(|node| (node, !of_nil)),
        })
    }

    pub fn is_cons(&self) -> PartialFormula {
        let shows_cons = Some((self.clone(), true));
        PartialFormula::Test(AtomicTest { expr: self.passed_to("consp"), shows_cons })
    }

    pub fn is_nil(&self) -> PartialFormula {
        self.test(self.passed_to("null"), true)
    }
}

impl BoundedInt {
    pub fn within(expr: AlloyExpr, constant: u64) -> BoundedInt {
        BoundedInt { expr, constant, fanout: 0, descents: Vec::new() }
    }

    pub fn choice(test: &PartialFormula, then: BoundedInt, otherwise: BoundedInt) -> BoundedInt {
        BoundedInt {
            expr: AlloyExpr::choice(test, then.expr, otherwise.expr),
            constant: then.constant.max(otherwise.constant),
            fanout: then.fanout.max(otherwise.fanout),
            descents: [then.descents, otherwise.descents].concat(),
        }
    }
}

impl TermValue {
    pub const NIL: TermValue = TermValue::Constant(Object::NIL);

    pub fn boolean(formula: PartialFormula) -> TermValue {
        TermValue::branch(formula, TermValue::Constant(Object::T), TermValue::NIL)
    }

    pub fn branch(test: PartialFormula, then: TermValue, otherwise: TermValue) -> TermValue {
        let is_plain = |value: &TermValue| matches!(value, TermValue::Constant(_));
        match test {
            PartialFormula::Constant(true) => then,
            PartialFormula::Constant(false) => otherwise,
            _ if then == otherwise => then,
            _ if then.is_boolean()
                && otherwise.is_boolean()
                && !(is_plain(&then) && is_plain(&otherwise)) =>
            {
                TermValue::boolean(PartialFormula::branch(test, then.truth(), otherwise.truth()))
            }
            _ => TermValue::If(test, Box::new([then, otherwise])),
        }
    }

    pub fn is_boolean(&self) -> bool {
        match self {
            TermValue::Constant(object) => object.is_nil() || *object == Object::T,
            TermValue::If(_, arms) => arms.iter().all(TermValue::is_boolean),
            _ => false,
        }
    }

    /// That the value is not `nil`.
    pub fn truth(&self) -> PartialFormula {
        match self {
            TermValue::Constant(object) => PartialFormula::Constant(!object.is_nil()),
            TermValue::Node(node) => node.is_nil().negated(),
            TermValue::Int(_) | TermValue::Cons(_) | TermValue::Something(_) => {
                PartialFormula::Constant(true)
            }
            TermValue::If(test, arms) => {
                PartialFormula::branch(test.clone(), arms[0].truth(), arms[1].truth())
            }
            TermValue::Unknown(cause) => PartialFormula::Unknown(cause.clone()),
        }
    }

    /// The value as a node of the heap, if it always is one.
    pub fn as_node(&self) -> Option<NodeExpr> {
        match self {
            TermValue::Node(node) => Some(node.clone()),
            TermValue::Constant(object) if object.is_nil() => {
                Some(NodeExpr(AlloyExpr::name("Nil")))
            }
            TermValue::If(test, arms) if test.gaps().is_empty() => {
                Some(NodeExpr(AlloyExpr::choice(test, arms[0].as_node()?.0, arms[1].as_node()?.0)))
            }
            _ => None,
        }
    }

    /// Roughly the length of its text.
    pub fn size(&self) -> usize {
        match self {
            TermValue::Node(NodeExpr(expr)) | TermValue::Int(BoundedInt { expr, .. }) => {
                expr.to_string().len()
            }
            TermValue::Cons(parts) => 4 + parts[0].size() + parts[1].size(),
            TermValue::If(test, arms) => test.size() + arms[0].size() + arms[1].size(),
            TermValue::Constant(_) | TermValue::Unknown(_) | TermValue::Something(_) => 4,
        }
    }

    /// How many `if`-free alternatives it has.
    pub fn cases(&self) -> usize {
        match self {
            TermValue::If(_, arms) => arms[0].cases() + arms[1].cases(),
            TermValue::Cons(parts) => {
                parts[0].cases().saturating_mul(parts[1].cases()).min(1 << 16)
            }
            _ => 1,
        }
    }
}

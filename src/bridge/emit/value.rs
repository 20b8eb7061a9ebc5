//! What a term comes to, in terms of Alloy expressions.

use super::formula::{AtomicTest, PartialFormula};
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

/// An expression for one node. A descendant's text is its ancestor's and then `.car` or `.cdr`s.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeExpr(pub String);

/// An expression for an integer, and a bound on its absolute value: `constant` plus the values of
/// `fanout` recursive calls, which descend to disjoint nodes among `descents`.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundedInt {
    pub text: String,
    pub constant: u64,
    pub fanout: u64,
    pub descents: Vec<NodeExpr>,
}

impl NodeExpr {
    /// Whether `other` is this node or is reached from it by `car` and `cdr`.
    pub fn leads_to(&self, other: &NodeExpr) -> bool {
        other.0.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub fn parent(&self) -> Option<NodeExpr> {
        let parent = self.0.strip_suffix(".car").or(self.0.strip_suffix(".cdr"));
        parent.map(|text| NodeExpr(text.to_owned()))
    }

    /// A test of this node alone, whose outcome on `nil` is `of_nil`. The other outcome shows that
    /// its parent is a cons, since the `car` and the `cdr` of an atom are `nil`.
    pub fn test(&self, text: String, of_nil: bool) -> PartialFormula {
        PartialFormula::Test(AtomicTest {
            text,
            shows_cons: self.parent().map(|node| (node.0, !of_nil)),
        })
    }

    pub fn is_cons(&self) -> PartialFormula {
        let shows_cons = Some((self.0.clone(), true));
        PartialFormula::Test(AtomicTest { text: format!("consp[{}]", self.0), shows_cons })
    }

    pub fn is_nil(&self) -> PartialFormula {
        self.test(format!("null[{}]", self.0), true)
    }
}

impl BoundedInt {
    pub fn within(text: String, constant: u64) -> BoundedInt {
        BoundedInt { text, constant, fanout: 0, descents: Vec::new() }
    }

    pub fn choice(test: &PartialFormula, then: BoundedInt, otherwise: BoundedInt) -> BoundedInt {
        BoundedInt {
            text: choice(test, &then.text, &otherwise.text),
            constant: then.constant.max(otherwise.constant),
            fanout: then.fanout.max(otherwise.fanout),
            descents: [then.descents, otherwise.descents].concat(),
        }
    }
}

/// Requires that `test` has no gaps.
fn choice(test: &PartialFormula, then: &str, otherwise: &str) -> String {
    match test {
        PartialFormula::Not(inner) => choice(inner, otherwise, then),
        PartialFormula::Test(test) => format!("({} implies {then} else {otherwise})", test.text),
        _ => format!("(({}) implies {then} else {otherwise})", test.line()),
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
            TermValue::Constant(object) if object.is_nil() => Some(NodeExpr("Nil".to_owned())),
            TermValue::If(test, arms) if test.gaps().is_empty() => {
                Some(NodeExpr(choice(test, &arms[0].as_node()?.0, &arms[1].as_node()?.0)))
            }
            _ => None,
        }
    }

    /// Roughly the length of its text.
    pub fn size(&self) -> usize {
        match self {
            TermValue::Node(NodeExpr(text)) | TermValue::Int(BoundedInt { text, .. }) => text.len(),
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

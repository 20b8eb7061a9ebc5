//! What a term comes to, in terms of Alloy expressions.

use super::formula::{Formula, Test};
use crate::lisp::Object;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Constant(Object),
    Node(Node),
    Int(Int),
    /// A cons that the term builds, and so is not in the heap.
    Cons(Box<[Value; 2]>),
    If(Formula, Box<[Value; 2]>),
    /// Not translated, for this cause.
    Unknown(String),
    /// Likewise, but not `nil`.
    Something(String),
}

/// An expression for one node. A descendant's text is its ancestor's and then `.car` or `.cdr`s.
#[derive(Clone, Debug, PartialEq)]
pub struct Node(pub String);

/// An expression for an integer, and a bound on its absolute value: `constant` plus the values of
/// `fanout` recursive calls, which descend to disjoint nodes among `descents`.
#[derive(Clone, Debug, PartialEq)]
pub struct Int {
    pub text: String,
    pub constant: u64,
    pub fanout: u64,
    pub descents: Vec<Node>,
}

impl Node {
    /// Whether `other` is this node or is reached from it by `car` and `cdr`.
    pub fn leads_to(&self, other: &Node) -> bool {
        other.0.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub fn parent(&self) -> Option<Node> {
        let parent = self.0.strip_suffix(".car").or(self.0.strip_suffix(".cdr"));
        parent.map(|text| Node(text.to_owned()))
    }

    /// A test of this node alone, whose outcome on `nil` is `of_nil`. The other outcome shows that
    /// its parent is a cons, since the `car` and the `cdr` of an atom are `nil`.
    pub fn test(&self, text: String, of_nil: bool) -> Formula {
        Formula::Test(Test { text, shows_cons: self.parent().map(|node| (node.0, !of_nil)) })
    }

    pub fn is_cons(&self) -> Formula {
        let shows_cons = Some((self.0.clone(), true));
        Formula::Test(Test { text: format!("consp[{}]", self.0), shows_cons })
    }

    pub fn is_nil(&self) -> Formula {
        self.test(format!("null[{}]", self.0), true)
    }
}

impl Int {
    pub fn within(text: String, constant: u64) -> Int {
        Int { text, constant, fanout: 0, descents: Vec::new() }
    }

    pub fn choice(test: &Formula, then: Int, otherwise: Int) -> Int {
        Int {
            text: choice(test, &then.text, &otherwise.text),
            constant: then.constant.max(otherwise.constant),
            fanout: then.fanout.max(otherwise.fanout),
            descents: [then.descents, otherwise.descents].concat(),
        }
    }
}

/// Requires that `test` has no gaps.
fn choice(test: &Formula, then: &str, otherwise: &str) -> String {
    match test {
        Formula::Not(inner) => choice(inner, otherwise, then),
        Formula::Test(test) => format!("({} implies {then} else {otherwise})", test.text),
        _ => format!("(({}) implies {then} else {otherwise})", test.line()),
    }
}

impl Value {
    pub const NIL: Value = Value::Constant(Object::NIL);

    pub fn boolean(formula: Formula) -> Value {
        Value::branch(formula, Value::Constant(Object::T), Value::NIL)
    }

    pub fn branch(test: Formula, then: Value, otherwise: Value) -> Value {
        let is_plain = |value: &Value| matches!(value, Value::Constant(_));
        match test {
            Formula::Constant(true) => then,
            Formula::Constant(false) => otherwise,
            _ if then == otherwise => then,
            _ if then.is_boolean()
                && otherwise.is_boolean()
                && !(is_plain(&then) && is_plain(&otherwise)) =>
            {
                Value::boolean(Formula::branch(test, then.truth(), otherwise.truth()))
            }
            _ => Value::If(test, Box::new([then, otherwise])),
        }
    }

    pub fn is_boolean(&self) -> bool {
        match self {
            Value::Constant(object) => object.is_nil() || *object == Object::T,
            Value::If(_, arms) => arms.iter().all(Value::is_boolean),
            _ => false,
        }
    }

    /// That the value is not `nil`.
    pub fn truth(&self) -> Formula {
        match self {
            Value::Constant(object) => Formula::Constant(!object.is_nil()),
            Value::Node(node) => node.is_nil().negated(),
            Value::Int(_) | Value::Cons(_) | Value::Something(_) => Formula::Constant(true),
            Value::If(test, arms) => {
                Formula::branch(test.clone(), arms[0].truth(), arms[1].truth())
            }
            Value::Unknown(cause) => Formula::Unknown(cause.clone()),
        }
    }

    /// The value as a node of the heap, if it always is one.
    pub fn as_node(&self) -> Option<Node> {
        match self {
            Value::Node(node) => Some(node.clone()),
            Value::Constant(object) if object.is_nil() => Some(Node("Nil".to_owned())),
            Value::If(test, arms) if test.gaps().is_empty() => {
                Some(Node(choice(test, &arms[0].as_node()?.0, &arms[1].as_node()?.0)))
            }
            _ => None,
        }
    }

    /// Roughly the length of its text.
    pub fn size(&self) -> usize {
        match self {
            Value::Node(Node(text)) | Value::Int(Int { text, .. }) => text.len(),
            Value::Cons(parts) => 4 + parts[0].size() + parts[1].size(),
            Value::If(test, arms) => test.size() + arms[0].size() + arms[1].size(),
            Value::Constant(_) | Value::Unknown(_) | Value::Something(_) => 4,
        }
    }

    /// How many `if`-free alternatives it has.
    pub fn cases(&self) -> usize {
        match self {
            Value::If(_, arms) => arms[0].cases() + arms[1].cases(),
            Value::Cons(parts) => parts[0].cases().saturating_mul(parts[1].cases()).min(1 << 16),
            _ => 1,
        }
    }
}

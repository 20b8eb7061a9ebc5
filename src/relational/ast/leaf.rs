//! Relations, variables and their declarations.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{Expr, ExprKind};

/// A name and an arity, equal only to its own clones.
#[derive(Clone)]
struct AstLeaf(Rc<(String, usize)>);

impl AstLeaf {
    fn new(name: String, arity: usize) -> Self {
        assert!(arity > 0, "{name} has no columns");
        AstLeaf(Rc::new((name, arity)))
    }
}

impl PartialEq for AstLeaf {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for AstLeaf {}

impl Hash for AstLeaf {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for AstLeaf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.0)
    }
}

/// An unknown of the problem. Two relations of the same name are distinct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Relation(AstLeaf);

impl Relation {
    pub fn new(name: impl Into<String>, arity: usize) -> Self {
        Relation(AstLeaf::new(name.into(), arity))
    }

    pub fn name(&self) -> &str {
        &self.0.0.0
    }

    pub fn arity(&self) -> usize {
        self.0.0.1
    }

    pub fn expr(&self) -> Expr {
        Expr::new(ExprKind::Relation(self.clone()), self.arity())
    }
}

/// What a quantifier, comprehension or sum binds. Two variables of the same name are distinct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoundVariable(AstLeaf);

impl BoundVariable {
    pub fn new(name: impl Into<String>) -> Self {
        BoundVariable::with_arity(name, 1)
    }

    pub fn with_arity(name: impl Into<String>, arity: usize) -> Self {
        BoundVariable(AstLeaf::new(name.into(), arity))
    }

    pub fn name(&self) -> &str {
        &self.0.0.0
    }

    pub fn arity(&self) -> usize {
        self.0.0.1
    }

    pub fn expr(&self) -> Expr {
        Expr::new(ExprKind::Variable(self.clone()), self.arity())
    }

    /// The variable ranges over the single tuples of `domain`.
    pub fn one_of(&self, domain: &Expr) -> Decl {
        self.declare(Multiplicity::One, domain)
    }

    /// The variable ranges over the subsets of `domain` that have this multiplicity.
    pub fn declare(&self, multiplicity: Multiplicity, domain: &Expr) -> Decl {
        assert_eq!(self.arity(), domain.arity(), "the arity of {self:?}");
        Decl { variable: self.clone(), multiplicity, domain: domain.clone(), is_lenient: false }
    }
}

/// How many tuples a set has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multiplicity {
    Lone,
    One,
    Some,
    Set,
}

/// A variable and its range, which may mention the variables declared before it.
#[derive(Clone, Debug)]
pub struct Decl {
    pub variable: BoundVariable,
    pub multiplicity: Multiplicity,
    pub domain: Expr,
    /// A quantifier passes over the bindings that make its body undefined.
    pub is_lenient: bool,
}

impl Decl {
    pub fn is_higher_order(&self) -> bool {
        self.multiplicity != Multiplicity::One
    }
}

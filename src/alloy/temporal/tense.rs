//! How the value of a node depends on time.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::operators::Primitive;
use crate::budget::deep;
use crate::relational::{AstNode, Expr, ExprKind, Formula, IntExpr, Relation, Rewriter};

#[derive(Clone, Copy, Default)]
pub struct Tense {
    /// It has a relation that changes, or a temporal operator.
    pub is_timed: bool,
    /// It looks ahead without limit.
    pub is_unbounded: bool,
    /// How deeply its past operators nest.
    pub past_depth: usize,
}

/// Knows nodes by their address, so any that it was asked about must outlive it.
pub struct Tenses {
    pub mutable: IndexSet<Relation, FxBuildHasher>,
    known: FxHashMap<usize, Tense>,
    /// Of the children that were visited so far.
    gathered: Tense,
}

impl Tenses {
    pub fn new(mutable: &[Relation]) -> Tenses {
        let mutable = mutable.iter().cloned().collect();
        Tenses { mutable, known: FxHashMap::default(), gathered: Tense::default() }
    }

    pub fn of_formula(&mut self, formula: &Formula) -> Tense {
        self.of(formula.node(), |this| {
            formula.map_children(this);
            let Some((primitive, _)) = Primitive::of(formula) else { return };
            let own = &mut this.gathered;
            own.is_timed = true;
            own.is_unbounded |= primitive == Primitive::Until;
            own.past_depth +=
                usize::from(matches!(primitive, Primitive::Before | Primitive::Since));
        })
    }

    pub fn of_expr(&mut self, expr: &Expr) -> Tense {
        self.of(expr.node(), |this| {
            expr.map_children(this);
            this.gathered.is_timed |= match expr.node().kind() {
                ExprKind::Relation(relation) => this.mutable.contains(relation),
                kind => matches!(kind, ExprKind::Foreign(_)),
            };
        })
    }

    pub fn of_int(&mut self, int: &IntExpr) -> Tense {
        self.of(int.node(), |this| drop(int.map_children(this)))
    }

    fn of<K>(&mut self, node: &Rc<AstNode<K>>, visit: impl FnOnce(&mut Self)) -> Tense {
        let address = Rc::as_ptr(node).addr();
        if let Some(known) = self.known.get(&address) {
            return *known;
        }
        let outer = std::mem::take(&mut self.gathered);
        deep(|| visit(self));
        let own = std::mem::replace(&mut self.gathered, outer);
        self.known.insert(address, own);
        own
    }

    fn gather<T: Clone>(&mut self, child: &T, of: fn(&mut Self, &T) -> Tense) -> T {
        let tense = of(self, child);
        self.gathered.is_timed |= tense.is_timed;
        self.gathered.is_unbounded |= tense.is_unbounded;
        self.gathered.past_depth = self.gathered.past_depth.max(tense.past_depth);
        child.clone()
    }
}

impl Rewriter for Tenses {
    fn formula(&mut self, formula: &Formula) -> Formula {
        self.gather(formula, Tenses::of_formula)
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        self.gather(expr, Tenses::of_expr)
    }

    fn int(&mut self, int: &IntExpr) -> IntExpr {
        self.gather(int, Tenses::of_int)
    }
}

//! Small random problems that use every operator and share subterms.

use fastrand::Rng;
use itertools::Itertools;

use crate::relational::*;

pub struct Generator {
    rng: Rng,
    pub bounds: RelationBounds,
    scope: Vec<BoundVariable>,
    /// Earlier formulas, to be used again where their variables are in scope.
    formulas: Vec<Formula>,
}

impl Generator {
    /// Three plain atoms and two integers; a set and a binary relation of at most nine open tuples.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut universe = Universe::new();
        let plain = TupleSet::of_atoms(["a", "b", "c"].map(|name| universe.add(name)));
        let values = [[0, 1], [-2, 1], [2, 2]][rng.usize(..3)];
        let numbers = TupleSet::of_atoms(values.map(|value| universe.add_integer("n", value)));
        let everything = plain.union(&numbers);
        let uppers = match rng.u8(..4) {
            0 => [plain.clone(), plain.product(&numbers)],
            1 => [numbers, plain.product(&plain).difference(&diagonal(&plain))],
            2 => [plain.clone(), plain.product(&plain).difference(&diagonal(&plain))],
            _ => [(everything.clone(), 3), (everything.product(&everything), 6)].map(
                |(all, size)| {
                    TupleSet::of_tuples(all.arity(), rng.choose_multiple(all.iter(), size))
                },
            ),
        };
        let mut bounds = RelationBounds::new(universe);
        for (name, upper) in ["s", "r"].into_iter().zip(uppers) {
            let lower =
                TupleSet::of_tuples(upper.arity(), upper.iter().filter(|_| rng.u8(..20) == 0));
            bounds.bound(&Relation::new(name, upper.arity()), lower, upper);
        }
        Generator { rng, bounds, scope: Vec::new(), formulas: Vec::new() }
    }

    pub fn relation(&self, arity: usize) -> Relation {
        self.bounds.iter().nth(arity - 1).unwrap().0.clone()
    }

    /// Builds a body under new declarations, which sometimes shadow an outer variable.
    fn under<T>(
        &mut self,
        count: usize,
        multiplicity: Multiplicity,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<Decl>, T) {
        let outer = self.scope.len();
        let mut declare = |_| {
            let domain = self.expr(1, 1);
            let shadowed = self.scope.first().filter(|_| self.rng.u8(..8) == 0).cloned();
            let variable = shadowed.unwrap_or_else(|| BoundVariable::new("x"));
            self.scope.push(variable.clone());
            Decl { is_lenient: self.rng.bool(), ..variable.declare(multiplicity, &domain) }
        };
        let decls = (0..count).map(&mut declare).collect_vec();
        let body = body(self);
        self.scope.truncate(outer);
        (decls, body)
    }

    pub fn expr(&mut self, arity: usize, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else {
            return match (arity, self.rng.u8(..8), self.rng.choice(&self.scope)) {
                (1, 0..4, Some(variable)) => variable.expr(),
                (1, 4, _) => Expr::univ(),
                (2, 4, _) => Expr::iden(),
                _ if self.rng.u8(..20) == 0 => Expr::none(arity),
                (1, ..) if self.rng.u8(..40) == 0 => Expr::atom(UniverseAtom(1)),
                _ => self.relation(arity).expr(),
            };
        };
        match (self.rng.u8(..12), arity) {
            (0, _) => self.expr(arity, depth).union(&self.expr(arity, depth)),
            (1, _) => self.expr(arity, depth).intersection(&self.expr(arity, depth)),
            (2, _) => self.expr(arity, depth).difference(&self.expr(arity, depth)),
            (3, _) => self.expr(arity, depth).override_with(&self.expr(arity, depth)),
            (4, _) => self.expr(arity, depth).join(&self.expr(2, depth)),
            (5, _) => self.expr(2, depth).join(&self.expr(arity, depth)),
            (6, _) => self.formula(depth).ite_expr(&self.expr(arity, depth), &self.expr(arity, 0)),
            (7, _) => {
                let (decls, body) =
                    self.under(arity, Multiplicity::One, |this| this.formula(depth));
                Expr::comprehension(decls, &body)
            }
            (8, 1) => self.int(depth).to_atom(),
            (8, _) => self.expr(1, depth).product(&self.expr(1, depth)),
            (9, 2) => self.expr(2, depth).transpose(),
            (10, 2) => self.expr(2, depth).closure(),
            (11, 2) => self.expr(1, 0).join(&self.expr(2, depth).product(&self.expr(1, 0))),
            _ => self.expr(arity, 0),
        }
    }

    pub fn int(&mut self, depth: u32) -> IntExpr {
        let below = depth.saturating_sub(1);
        match self.rng.u8(..if depth == 0 { 4 } else { 10 }) {
            0 => IntExpr::constant(self.rng.i32(-3..6)),
            1 => self.expr(1, below).count(),
            2 => self.expr(2, below).count(),
            3 if depth % 2 == 1 => self.expr(1, depth).bitwise_or(),
            3 => self.expr(1, depth).sum(),
            4 => self
                .formula(below)
                .ite_int(&self.int(below), &IntExpr::constant(0).sub(&self.int(below))),
            5 => {
                let (decls, body) = self.under(1, Multiplicity::One, |this| this.int(below));
                IntExpr::sum_over(decls, &body)
            }
            6 => self.int(below).shl(&self.int(0)),
            _ => {
                use IntExpr as I;
                let op =
                    [I::add, I::sub, I::mul, I::div, I::rem, I::shr, I::sha][self.rng.usize(..7)];
                op(&self.int(below), &self.int(below))
            }
        }
    }

    pub fn formula(&mut self, depth: u32) -> Formula {
        let (below, arity) = (depth.saturating_sub(1), self.rng.usize(1..3));
        let formula = match self.rng.u8(..if depth == 0 { 5 } else { 14 }) {
            0 => self.expr(arity, depth).subset_of(&self.expr(arity, depth)),
            1 => self.expr(arity, depth).equals(&self.expr(arity, below)),
            2 => {
                let test = [Expr::no, Expr::lone, Expr::one, Expr::some][self.rng.usize(..4)];
                test(&self.expr(arity, depth))
            }
            3 => {
                use IntExpr as I;
                let test = [I::equals, I::lt, I::le, I::gt, I::ge][self.rng.usize(..5)];
                test(&self.int(depth), &self.int(below))
            }
            4 => {
                let visible =
                    |f: &&Formula| f.summary().free.iter().all(|v| self.scope.contains(v));
                let earlier = self.formulas.iter().rfind(visible).cloned();
                earlier.unwrap_or_else(|| self.relation(2).expr().at_most(2))
            }
            5 => self.formula(below).not(),
            6 => self.formula(below).and(&self.formula(below)),
            7 => self.formula(below).implies(&self.formula(below)),
            8 => self.formula(below).iff(&self.formula(below)),
            9 => self.formula(below).ite(&self.formula(below), &self.formula(below)),
            pick => {
                let (decls, body) =
                    self.under(arity, Multiplicity::One, |this| this.formula(below));
                if pick < 12 {
                    Formula::for_all(decls, &body)
                } else {
                    Formula::exists(decls, &body)
                }
            }
        };
        self.formulas.push(formula.clone());
        formula
    }

    /// An existential over sets, written as a negated universal, sometimes under a universal.
    pub fn higher_order(&mut self) -> Formula {
        use Multiplicity::{Lone, One, Set, Some};
        let (multiplicity, outer) = ([Lone, Set, Some][self.rng.usize(..3)], self.rng.usize(..2));
        let (decls, body) = self.under(outer, One, |this| {
            let (decls, body) = this.under(1, multiplicity, |this| this.formula(1));
            Formula::for_all(decls, &body).not()
        });
        Formula::for_all(decls, &body)
    }
}

fn diagonal(set: &TupleSet) -> TupleSet {
    TupleSet::of_tuples(2, set.atoms().map(|atom| [atom; 2]))
}

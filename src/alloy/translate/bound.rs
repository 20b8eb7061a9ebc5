//! What follows `:` or `in`: multiplicities, arrows and sequences.

use super::AlloyFailure;
use super::fixed::Fixed;
use super::formula::disjoint;
use super::translator::{CommandTranslator, Translated};
use crate::alloy::model::{self, AlloySetOp, BoundShape, SigId};
use crate::budget::deep;
use crate::relational::{BoundVariable, Decl, Expr, Formula, IntExpr, Multiplicity};
use crate::source::Place;

pub struct RelationalBound {
    pub multiplicity: Multiplicity,
    /// Every tuple that is allowed.
    pub tuples: Expr,
    /// The two sides of an arrow that has multiplicities.
    sides: Option<Box<[RelationalBound; 2]>>,
    is_sequence: bool,
    place: Place,
}

impl RelationalBound {
    /// Whether it asks for more than a subset.
    pub fn is_demanding(&self) -> bool {
        self.multiplicity != Multiplicity::Set || self.sides.is_some()
    }

    pub fn fixed(&self) -> Fixed {
        match (self.multiplicity, self.sides.as_deref()) {
            (Multiplicity::Lone | Multiplicity::One, _) => Fixed::all(self.tuples.arity()),
            (_, Some([left, right])) => {
                // Not every tuple of a side with arrows of its own is constrained.
                let of = |side: &RelationalBound, other: &RelationalBound| match other.sides {
                    None => deep(|| side.fixed()),
                    Some(_) => Fixed::default(),
                };
                of(left, right) | of(right, left).after(left.tuples.arity())
            }
            (_, None) => Fixed::default(),
        }
    }
}

pub fn multiplicity(written: model::AlloyMultiplicity) -> Multiplicity {
    match written {
        model::AlloyMultiplicity::Set => Multiplicity::Set,
        model::AlloyMultiplicity::Lone => Multiplicity::Lone,
        model::AlloyMultiplicity::One => Multiplicity::One,
        model::AlloyMultiplicity::Some => Multiplicity::Some,
    }
}

impl CommandTranslator<'_> {
    pub fn bound(&mut self, bound: &model::DeclBound) -> Result<RelationalBound, AlloyFailure> {
        let (tuples, sides) = match &bound.shape {
            BoundShape::Within(expr) => (self.expr(expr)?, None),
            BoundShape::Arrow(left, right) | BoundShape::Sequence(left, right) => {
                let sides = [deep(|| self.bound(left))?, deep(|| self.bound(right))?];
                (
                    self.combine(AlloySetOp::Product, &sides[0].tuples, &sides[1].tuples),
                    Some(sides.into()),
                )
            }
        };
        let is_sequence = matches!(bound.shape, BoundShape::Sequence(..));
        Ok(RelationalBound {
            multiplicity: multiplicity(bound.multiplicity),
            tuples,
            sides,
            is_sequence,
            place: place_of(bound),
        })
    }

    pub fn within(
        &mut self,
        value: &Expr,
        bound: &RelationalBound,
    ) -> Result<Formula, AlloyFailure> {
        let inside = value.subset_of(&bound.tuples);
        Ok(if bound.is_demanding() { inside.and(&self.fits(value, bound)?) } else { inside })
    }

    /// That `value` has the multiplicities of `bound`, given that it has only tuples of it.
    pub fn fits(&mut self, value: &Expr, bound: &RelationalBound) -> Result<Formula, AlloyFailure> {
        let size = (bound.multiplicity != Multiplicity::Set).then(|| value.has(bound.multiplicity));
        Ok(Formula::and_all(size.into_iter().chain(self.arrow_constraints(value, bound)?)))
    }

    fn arrow_constraints(
        &mut self,
        value: &Expr,
        bound: &RelationalBound,
    ) -> Result<Vec<Formula>, AlloyFailure> {
        let Some([left, right]) = bound.sides.as_deref() else { return Ok(Vec::new()) };
        // Each level of arrows may be visited twice for each visit of the level above.
        if left.sides.is_some() || right.sides.is_some() {
            self.count_terms(bound.tuples.arity(), bound.place)?;
        }
        let mut constraints = Vec::new();
        if right.is_demanding() {
            constraints.push(self.for_each_tuple(left, |this, atoms| {
                let image = atoms.iter().fold(value.clone(), |rest, atom| atom.join(&rest));
                deep(|| this.fits(&image, right))
            })?);
        }
        if left.is_demanding() {
            constraints.push(self.for_each_tuple(right, |this, atoms| {
                let sources = atoms.iter().rfold(value.clone(), |rest, atom| rest.join(atom));
                deep(|| this.fits(&sources, left))
            })?);
        }
        if bound.is_sequence {
            let indices = self.domain(value);
            let starts = indices.difference(&indices.join(&self.successor()));
            constraints.push(starts.subset_of(&IntExpr::constant(0).to_atom()));
        }
        Ok(constraints)
    }

    /// As in the Analyzer, a tuple counts only if it has the multiplicities of `side`'s own arrows.
    fn for_each_tuple(
        &mut self,
        side: &RelationalBound,
        body: impl FnOnce(&mut Self, &[Expr]) -> Result<Formula, AlloyFailure>,
    ) -> Result<Formula, AlloyFailure> {
        let (mut decls, mut atoms, mut rest) = (Vec::new(), Vec::new(), side.tuples.clone());
        for _ in 0..side.tuples.arity() {
            if let Some(atom) = atoms.last() {
                rest = Expr::join(atom, &rest);
            }
            let variable = BoundVariable::new("atom");
            decls.push(variable.one_of(&self.domain(&rest)));
            atoms.push(variable.expr());
        }
        let mut holds = body(self, &atoms)?;
        if side.sides.is_some() {
            let tuple = atoms[1..].iter().fold(atoms[0].clone(), |head, atom| head.product(atom));
            holds =
                Formula::and_all(deep(|| self.arrow_constraints(&tuple, side))?).implies(&holds);
        }
        Ok(Formula::for_all(decls, &holds))
    }

    /// Binds the variables, and returns them with what else their declarations ask of them.
    pub fn declare(
        &mut self,
        written: &[model::TypedDecl],
    ) -> Result<(Vec<Decl>, Vec<Formula>), AlloyFailure> {
        let (mut decls, mut guards) = (Vec::new(), Vec::new());
        for decl in written {
            let bound = self.bound(&decl.bound)?;
            let is_first_order = bound.multiplicity == Multiplicity::One;
            // As in the Analyzer, `all i: Int` means those on which nothing overflows.
            let is_lenient = bound.tuples.identity() == self.sigs[SigId::INT.0].identity();
            let (mut domain, mut values) = (bound.tuples.clone(), Vec::new());
            for &id in &decl.variables {
                let variable = BoundVariable::with_arity(self.full_name(id), domain.arity());
                let value = variable.expr();
                decls.push(Decl { is_lenient, ..variable.declare(bound.multiplicity, &domain) });
                guards.extend(self.arrow_constraints(&value, &bound)?);
                if !is_first_order {
                    self.higher_order.push((variable.name().into(), id, bound.place));
                } else {
                    self.note_lone(&value);
                    if decl.disjoint {
                        domain = domain.difference(&value);
                    }
                }
                self.bind(id, Translated::Set(value.clone()));
                values.push(value);
            }
            guards.extend((decl.disjoint && !is_first_order).then(|| disjoint(&values)));
        }
        Ok((decls, guards))
    }
}

fn place_of(mut bound: &model::DeclBound) -> Place {
    loop {
        match &bound.shape {
            BoundShape::Within(expr) => return expr.place,
            BoundShape::Arrow(left, _) | BoundShape::Sequence(left, _) => bound = left,
        }
    }
}

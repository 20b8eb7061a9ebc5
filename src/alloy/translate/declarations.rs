//! What holds in every instance: the constraints of signatures and fields, and the facts.

use itertools::Itertools;

use super::AlloyFailure;
use super::bound::multiplicity;
use super::fixed::Fixed;
use super::formula::disjoint;
use super::translator::{CommandTranslator, Translated};
use crate::alloy::model::{
    AlloyMultiplicity, AlloySetOp, FieldId, FieldValue, Ordering, Parent, SigId, VariableId,
};
use crate::alloy::temporal;
use crate::relational::{BoundVariable, Expr, Formula, Relation};

impl CommandTranslator<'_> {
    pub fn axioms(&mut self) -> Result<Vec<Formula>, AlloyFailure> {
        let (model, mut axioms) = (self.model, Vec::new());
        for sig in (0..model.sigs.len()).map(SigId).filter(|sig| !sig.is_builtin()) {
            self.constrain_sig(sig, &mut axioms);
            self.constrain_lifetimes(sig, &mut axioms);
        }
        for field in (0..model.fields.len()).map(FieldId) {
            let mut own = Vec::new();
            self.constrain_field(field, &mut own)?;
            if self.guards.is_some() && !model[model[field].sig].is_meta {
                let (title, all) =
                    (format!("field `{}`", model[field].name), Formula::and_all(own));
                own = vec![
                    self.is_typed(field),
                    self.owned_by(title, |it| it.guard(model[field].place, all)),
                ];
            }
            axioms.extend(own);
        }
        // Declarations hold in every state, and so do the facts of signatures. Others are about the first.
        let is_mutable = model.first_variable().is_some();
        let throughout = |formula: Formula| match is_mutable || formula.summary().has_foreign {
            true => temporal::always(formula),
            false => formula,
        };
        axioms = axioms.into_iter().map(throughout).collect();
        for fact in &model.facts {
            let translate = |this: &mut Self| this.paragraph(fact.title.clone(), &fact.formula);
            axioms.push(match fact.this {
                Some((this, sig)) => {
                    throughout(self.for_each_atom(this, sig, |t, _| translate(t))?)
                }
                None => translate(self)?,
            });
        }
        Ok(axioms)
    }

    /// No atom ever moves between two extensions, or between one and the rest of their parent. And
    /// a scope counts all the atoms that a signature ever has.
    fn constrain_lifetimes(&self, parent: SigId, axioms: &mut Vec<Formula>) {
        let children = &self.frame.hierarchy.children[parent.0];
        if !children.iter().any(|child| self.frame.lifetimes.contains_key(child)) {
            return;
        }
        let (mut rest, mut lifetimes) = (self.sigs[parent.0].clone(), Vec::new());
        for &child in children {
            let now = &self.sigs[child.0];
            let ever = self.frame.lifetimes.get(&child).map_or(now.clone(), Relation::expr);
            axioms.push(now.subset_of(&ever));
            if self.model[child].multiplicity != AlloyMultiplicity::One {
                axioms.push(ever.at_most(self.frame.sizes.most[child.0]));
            }
            rest = rest.difference(now);
            lifetimes.push(ever);
        }
        lifetimes.push(rest);
        axioms.push(disjoint(&lifetimes));
    }

    fn constrain_sig(&mut self, id: SigId, axioms: &mut Vec<Formula>) {
        let (sig, atoms) = (&self.model[id], self.sigs[id.0].clone());
        let exprs = |sigs: &[SigId]| sigs.iter().map(|sig| self.sigs[sig.0].clone()).collect_vec();
        let union = |sigs: &[SigId]| exprs(sigs).into_iter().reduce(|a, b| a.union(&b));
        axioms.push(atoms.has(multiplicity(sig.multiplicity)));
        match &sig.parent {
            Parent::Subset { of, exact: true } => {
                axioms.extend(union(of).map(|all| atoms.equals(&all)))
            }
            Parent::Subset { of, .. } => axioms.extend(union(of).map(|all| atoms.subset_of(&all))),
            Parent::Extends(_) if sig.is_variable && sig.multiplicity == AlloyMultiplicity::One => {
            }
            Parent::Extends(_) | Parent::None => {
                axioms.push(atoms.at_most(self.frame.sizes.most[id.0]))
            }
        }
        let children = &self.frame.hierarchy.children[id.0];
        if let Some(below) = union(children) {
            axioms.push(if sig.is_abstract {
                below.equals(&atoms)
            } else {
                below.subset_of(&atoms)
            });
            axioms.push(disjoint(&exprs(children)));
        }
        if matches!(sig.multiplicity, AlloyMultiplicity::One | AlloyMultiplicity::Lone) {
            self.note_lone(&atoms);
        }
    }

    fn constrain_field(
        &mut self,
        id: FieldId,
        axioms: &mut Vec<Formula>,
    ) -> Result<(), AlloyFailure> {
        let field = &self.model[id];
        let (relation, owners) = (self.fields[id.0].clone(), self.sigs[field.sig.0].clone());
        let (mut allowed, mut fixed) = (self.padded(&owners, field.arity), Fixed::default());
        let for_each = self.for_each_atom(field.this, field.sig, |this, owner| {
            let value = this.combine(AlloySetOp::Join, owner, &relation);
            let bound = match &field.value {
                FieldValue::Defined(expr) => return Ok(value.equals(&this.expr(expr)?)),
                FieldValue::Within(bound) => this.bound(bound)?,
            };
            fixed = bound.fixed();
            if !bound.tuples.summary().free.is_empty() {
                return this.within(&value, &bound);
            }
            allowed = owners.product(&bound.tuples);
            this.fits(&value, &bound)
        })?;
        axioms.extend([relation.subset_of(&allowed), for_each]);
        let others = field.disjoint_from.iter().map(|other| &self.fields[other.0]);
        axioms.extend(others.map(|other| other.intersection(&relation).no()));
        if field.disjoint_values {
            let (a, b) = (BoundVariable::new("this"), BoundVariable::new("that"));
            let decls = [a.one_of(&owners), b.one_of(&owners.difference(&a.expr()))];
            let values = [a, b].map(|owner| owner.expr().join(&relation));
            axioms.push(Formula::for_all(decls, &disjoint(&values)));
        }
        // An order on all that the field can hold makes it a function both ways.
        let is_order = |o: &Ordering| o.next == id && field.columns == [[o.owner, o.sig, o.sig]];
        if self.model.orderings.iter().any(is_order) {
            fixed = Fixed::all(2);
        }
        // A declaration that may be switched off tells nothing.
        if self.guards.is_none() {
            self.note_fixed(&relation, fixed.after(1));
        }
        Ok(())
    }

    fn is_typed(&self, field: FieldId) -> Formula {
        let products = self.model[field].columns.iter().filter_map(|columns| {
            columns.iter().map(|sig| self.sigs[sig.0].clone()).reduce(|a, b| a.product(&b))
        });
        let none = Expr::none(self.model[field].arity);
        self.fields[field.0].subset_of(&products.fold(none, |all, product| all.union(&product)))
    }

    /// A `one sig` needs no quantifier, so its facts can have witnesses.
    fn for_each_atom(
        &mut self,
        this: VariableId,
        sig: SigId,
        body: impl FnOnce(&mut Self, &Expr) -> Result<Formula, AlloyFailure>,
    ) -> Result<Formula, AlloyFailure> {
        let (atoms, variable) = (self.sigs[sig.0].clone(), BoundVariable::new("this"));
        let is_one = self.model[sig].multiplicity == AlloyMultiplicity::One;
        let atom = if is_one { atoms.clone() } else { variable.expr() };
        self.note_lone(&atom);
        self.bind(this, Translated::Set(atom.clone()));
        let holds = body(self, &atom)?;
        Ok(if is_one { holds } else { Formula::for_all([variable.one_of(&atoms)], &holds) })
    }
}

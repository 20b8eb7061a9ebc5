//! The meta-model: an atom `A$` for each sig `A`, and `A$f` for each of its fields.

use itertools::Itertools;

use super::check::NameContext;
use super::modules::{ModuleId, Modules};
use super::node::{Draft, DraftOp};
use super::types::AlloyType;
use super::typing::Sort;
use super::{Resolved, Resolver};
use crate::alloy::model::{
    AlloyMultiplicity, AlloyQuantifier, AlloySetOp, FieldValue, Parent, Sig, SigField, SigId,
    TypedExprKind,
};
use crate::alloy::syntax::{
    AlloyOperator, Binder, Inheritance, Name, ParsedDecl, ParsedExpr, ParsedKind, ParsedSig,
};
use crate::source::Place;

/// They are declared in the main module, and seen from all.
pub const META_ROOTS: [&str; 4] = ["sig$", "field$", "static$", "var$"];

pub struct MetaModel {
    /// In the order of [`META_ROOTS`]. The last two are declared after the atoms that they hold.
    roots: [SigId; 4],
    atoms: Vec<MetaAtom>,
    place: Place,
}

/// A `one sig` that stands for a sig, or for one of its fields.
struct MetaAtom {
    id: SigId,
    sig: SigId,
    field: Option<Name>,
    is_variable: bool,
}

impl MetaModel {
    /// Declares its sigs, if some module names one.
    pub fn add_to(modules: &mut Modules) -> Option<MetaModel> {
        let place = modules.instances.iter().find_map(|module| module.syntax.meta)?;
        let named = |text: &str| Name { text: text.into(), place };
        let described = modules.sig_ids().collect_vec();
        // Like an enum, a root has no atoms but its children's, whatever the scope.
        let [sigs, fields] = [META_ROOTS[0], META_ROOTS[1]].map(|root| {
            let root =
                ParsedSig { is_abstract: true, is_enum: true, ..ParsedSig::plain(named(root)) };
            modules.add_sig(ModuleId::MAIN, root)
        });
        let mut atoms = Vec::new();
        for sig in described {
            let (module, written) = modules.sig(sig);
            let written = written.clone();
            let decls = written.fields.iter();
            let own = decls.flat_map(|decl| decl.names.iter().map(move |name| Some((name, decl))));
            for field in [None].into_iter().chain(own) {
                let suffix = field.map_or("", |(name, _)| &name.text);
                let atom = ParsedSig {
                    inheritance: Inheritance::Extends(named(
                        META_ROOTS[usize::from(field.is_some())],
                    )),
                    multiplicity: AlloyMultiplicity::One,
                    is_private: written.is_private || field.is_some_and(|(_, it)| it.is_private),
                    ..ParsedSig::plain(named(&format!("{}${suffix}", written.name.text)))
                };
                atoms.push(MetaAtom {
                    id: modules.add_sig(module, atom),
                    sig,
                    field: field.map(|(name, _)| name.clone()),
                    is_variable: field.map_or(written.is_variable, |(_, decl)| decl.is_variable),
                });
            }
        }
        let [fixed, variable] = [META_ROOTS[2], META_ROOTS[3]]
            .map(|root| modules.add_sig(ModuleId::MAIN, ParsedSig::plain(named(root))));
        Some(MetaModel { roots: [sigs, fields, fixed, variable], atoms, place })
    }

    /// Marks its sigs, and gives `static$` and `var$` their atoms.
    pub fn mark(&self, sigs: &mut [Sig]) {
        sigs[self.roots[0].0..].iter_mut().for_each(|sig| sig.is_meta = true);
        for (root, is_variable) in [(self.roots[2], false), (self.roots[3], true)] {
            let of = self.atoms.iter().filter(|atom| atom.is_variable == is_variable);
            sigs[root.0].parent = Parent::Subset { of: of.map(|it| it.id).collect(), exact: true };
        }
    }

    fn those(&self, is_wanted: impl Fn(&MetaAtom) -> bool) -> Vec<SigId> {
        self.atoms.iter().filter(|atom| is_wanted(atom)).map(|atom| atom.id).collect()
    }
}

impl Resolver<'_> {
    /// Every atom has a `value`. That of a sig also has `fields`, `parent` and `subfields`.
    pub(super) fn declare_meta_fields(&mut self) -> Resolved<()> {
        let Some(meta @ MetaModel { place, .. }) = &self.modules.meta else { return Ok(()) };
        for &MetaAtom { id, sig, ref field, is_variable } in &meta.atoms {
            if let Some(name) = field {
                let fields = self.model[sig].fields.iter();
                for field in
                    fields.filter(|it| self.model[**it].name == *name.text).copied().collect_vec()
                {
                    let ty = self.field_types[field.0].clone();
                    let value = Draft::set(TypedExprKind::Field(field), ty, *place);
                    self.define_field(id, "value", &value, is_variable)?;
                }
                continue;
            }
            let is_below = |other: SigId| {
                other == sig
                    || !matches!(self.model[other].parent, Parent::Subset { .. })
                        && self.hierarchy.meet(other, sig) == other
            };
            let parent = &self.model[sig].parent;
            let sets = [
                ("fields", meta.those(|it| it.field.is_some() && it.sig == sig)),
                (
                    "parent",
                    meta.those(|it| it.field.is_none() && *parent == Parent::Extends(it.sig)),
                ),
                ("subfields", meta.those(|it| it.field.is_some() && is_below(it.sig))),
            ];
            self.define_field(id, "value", &self.sig(sig, *place), is_variable)?;
            for (name, atoms) in sets {
                let union = self.union(atoms.iter().map(|atom| self.sig(*atom, *place)), *place)?;
                self.define_field(id, name, &union, false)?;
            }
        }
        Ok(())
    }

    fn union(&self, mut sets: impl Iterator<Item = Draft>, place: Place) -> Resolved<Draft> {
        let none = Draft::set(TypedExprKind::None, AlloyType::empty(1), place);
        let union = DraftOp::Plain(AlloyOperator::Set(AlloySetOp::Union));
        sets.try_fold(none, |all, set| self.apply(union.clone(), vec![all, set], place))
    }

    fn define_field(
        &mut self,
        sig: SigId,
        name: &str,
        value: &Draft,
        is_variable: bool,
    ) -> Resolved<()> {
        let ty = self.hierarchy.binary(AlloySetOp::Product, &self.sig_types[sig.0], &value.ty);
        let field = SigField {
            name: name.into(),
            sig,
            arity: ty.arity(),
            columns: ty.columns(),
            this: self.new_this(sig),
            value: FieldValue::Defined(value.to_set()?),
            disjoint_from: Vec::new(),
            disjoint_values: false,
            is_private: false,
            is_variable,
            place: value.place,
        };
        self.add_field(field, &ty);
        Ok(())
    }

    /// The atoms that a binder ranges over, if its one variable is an atom of the meta-model.
    pub(super) fn meta_atoms(
        &self,
        binder: Binder,
        decls: &[ParsedDecl],
        bounds: &[Draft],
    ) -> Option<Vec<SigId>> {
        let (meta, [decl], [bound]) = (self.modules.meta.as_ref()?, decls, bounds) else {
            return None;
        };
        let is_meta = |columns: &Vec<SigId>| self.model[columns[0]].is_meta;
        let is_expanded = matches!(
            binder,
            Binder::Comprehension
                | Binder::Quantifier(AlloyQuantifier::All | AlloyQuantifier::Some)
        );
        let is_atom = bound.to_declared_bound().ok()?.multiplicity == AlloyMultiplicity::One;
        let columns = bound.ty.columns();
        let ranges_over_meta = !columns.is_empty() && columns.iter().all(is_meta);
        (is_expanded && decl.names.len() == 1 && is_atom && ranges_over_meta).then(|| {
            meta.those(|atom| self.hierarchy.intersects(&self.sig_types[atom.id.0], &bound.ty))
        })
    }

    /// Reads the body of a binder once for each atom, so that `f.value` has a type of its own each time.
    pub(super) fn for_each_meta_atom(
        &mut self,
        whole: &ParsedExpr,
        bound: &Draft,
        atoms: &[SigId],
        context: &mut NameContext,
    ) -> Resolved<Draft> {
        let ParsedKind::Bind(binder, decls) = &whole.kind else { unreachable!("it is a binder") };
        let (place, warned, mut cases) = (whole.place, self.model.warnings.len(), Vec::new());
        let range = match bound.parts.as_deref() {
            Some((DraftOp::Plain(AlloyOperator::Within(_)), operands)) => &operands[0],
            _ => bound,
        };
        for &atom in atoms {
            self.spend(place)?;
            let atom = self.sig(atom, place);
            context.locals.push((decls[0].names[0].text.clone(), atom.clone()));
            let body = self.check_as(&whole.operands[0], Sort::Formula, context)?;
            context.locals.pop();
            let apply = |operator, operands| self.apply(DraftOp::Plain(operator), operands, place);
            let sides = vec![apply(AlloyOperator::In, vec![atom.clone(), range.clone()])?, body];
            cases.push(match binder {
                Binder::Quantifier(AlloyQuantifier::All) => apply(AlloyOperator::Implies, sides)?,
                Binder::Quantifier(_) => apply(AlloyOperator::And, sides)?,
                _ => {
                    let none = self.union(std::iter::empty(), place)?;
                    apply(AlloyOperator::If, vec![apply(AlloyOperator::And, sides)?, atom, none])?
                }
            });
        }
        let all = match binder {
            Binder::Quantifier(AlloyQuantifier::All) => {
                self.apply(DraftOp::Plain(AlloyOperator::And), cases, place)?
            }
            Binder::Quantifier(_) => self.apply(DraftOp::Plain(AlloyOperator::Or), cases, place)?,
            _ => self.union(cases.into_iter(), place)?,
        };
        // What is idle for one atom may matter for another, so none of it is worth a warning.
        self.model.warnings.truncate(warned);
        Ok(Draft { parts: None, ..all })
    }
}

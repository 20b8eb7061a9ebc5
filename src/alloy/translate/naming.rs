//! Names the atoms of an instance as the Analyzer does: after the most specific signature.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::frame::SigFrame;
use super::scopes::name;
use crate::alloy::instance::{self, InstanceField, InstanceSig};
use crate::alloy::model::{AlloyMultiplicity, Model, Parent, SigField, SigId};
use crate::relational::{Instance, Relation, TupleSet};

/// By atom, its name and signature. An atom that no signature has is `univ`'s. An atom has
/// one name in all the states of a trace.
pub fn names(model: &Model, frame: &SigFrame, states: &[Instance]) -> Vec<(String, SigId)> {
    let found = &states[0];
    let mut owners = vec![SigId::UNIV; found.universe().size()];
    for sig in [SigId::INT, SigId::STRING].iter().chain(&frame.hierarchy.downwards) {
        let atoms = states.iter().flat_map(|state| state.tuples(&frame.sigs[sig.0]).atoms());
        atoms.for_each(|atom| owners[atom.index()] = *sig);
    }
    let mut counts = vec![0; model.sigs.len()];
    let named = found.universe().atoms().zip(owners).map(|(atom, sig)| {
        if sig.is_builtin() {
            return (found.universe().name(atom).to_owned(), sig);
        }
        counts[sig.0] += 1;
        (format!("{}${}", name(model, sig), counts[sig.0] - 1), sig)
    });
    named.collect()
}

pub fn present(
    model: &Model,
    frame: &SigFrame,
    title: &str,
    found: &Instance,
    names: &[(String, SigId)],
) -> instance::AlloyInstance {
    let spell = |tuples: &TupleSet| -> Vec<Vec<String>> {
        tuples
            .iter()
            .map(|tuple| tuple.iter().map(|a| names[a.index()].0.clone()).collect())
            .collect()
    };
    let own_atoms = |sig: SigId| {
        let is_subset = matches!(model[sig].parent, Parent::Subset { .. });
        let members = found.tuples(&frame.sigs[sig.0]).atoms().map(|atom| &names[atom.index()]);
        members.filter(|named| is_subset || named.1 == sig).map(|named| named.0.clone()).collect()
    };
    let mut instance =
        instance::AlloyInstance::new(title, frame.sizes.bitwidth, frame.sizes.max_seq);
    instance.strings = own_atoms(SigId::STRING);
    for id in (0..model.sigs.len()).map(SigId).filter(|sig| !sig.is_builtin()) {
        let sig = &model[id];
        let (parent, supersets) = match &sig.parent {
            Parent::Extends(parent) => (reference(*parent), Vec::new()),
            Parent::Subset { of, .. } => (instance::InstanceSigId::Univ, references(of)),
            Parent::None => continue,
        };
        let fields = sig.fields.iter().map(|&field| InstanceField {
            name: model[field].name.clone(),
            types: types(&model[field]),
            is_variable: model[field].is_variable,
            tuples: spell(found.tuples(&frame.fields[field.0])),
        });
        instance.sigs.push(InstanceSig {
            name: name(model, id).to_owned(),
            parent,
            supersets,
            is_one: sig.multiplicity == AlloyMultiplicity::One,
            is_private: sig.is_private || sig.is_meta,
            is_variable: frame.may_change(model, id),
            atoms: own_atoms(id),
            fields: fields.collect(),
        });
    }
    instance.witnesses.extend(witnesses(found, names).into_iter().map(|(name, _, tuples)| {
        let types = vec![vec![instance::InstanceSigId::Univ; tuples.arity()]];
        InstanceField { name, types, is_variable: false, tuples: spell(tuples) }
    }));
    instance
}

/// Those that are shown, each under a name of its own.
pub fn witnesses<'a>(
    found: &'a Instance,
    names: &[(String, SigId)],
) -> Vec<(String, &'a Relation, &'a TupleSet)> {
    let mut taken = FxHashSet::default();
    let all = found.iter().filter(|(relation, _)| relation.name().starts_with('$'));
    // The witness of a branch that the instance does not need may be anything.
    let live =
        all.filter(|(_, it)| it.iter().flatten().all(|atom| names[atom.index()].1 != SigId::UNIV));
    let named = live.filter_map(|(relation, tuples)| {
        let later = (2..).map(|number| format!("{}_{number}", relation.name()));
        let mut candidates = std::iter::once(relation.name().to_owned()).chain(later);
        Some((candidates.find(|name| taken.insert(name.clone()))?, relation, tuples))
    });
    named.collect()
}

/// The Analyzer reads no field without a type, not even one that is always empty.
fn types(field: &SigField) -> Vec<Vec<instance::InstanceSigId>> {
    let loosest = [field.sig].into_iter().pad_using(field.arity, |_| SigId::UNIV).collect_vec();
    let products = field.columns.iter().chain(field.columns.is_empty().then_some(&loosest));
    products.map(|columns| references(columns)).collect()
}

fn references(sigs: &[SigId]) -> Vec<instance::InstanceSigId> {
    sigs.iter().copied().map(reference).collect_vec()
}

fn reference(sig: SigId) -> instance::InstanceSigId {
    match sig {
        SigId::UNIV => instance::InstanceSigId::Univ,
        SigId::INT => instance::InstanceSigId::Int,
        SigId::SEQ_INT => instance::InstanceSigId::SeqInt,
        SigId::STRING => instance::InstanceSigId::String,
        SigId(index) => instance::InstanceSigId::Declared(index - SigId::STRING.0 - 1),
    }
}

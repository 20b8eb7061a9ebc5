//! Sigs and their inheritance.

use indexmap::IndexSet;

use super::Resolved;
use super::modules::{BUILTIN_SIGS, ModuleId, Modules};
use super::types::{AlloyType, TypeHierarchy};
use crate::alloy::model::{AlloyMultiplicity, Parent, Sig, SigId};
use crate::alloy::syntax::{self, Inheritance};
use crate::budget::deep;
use crate::source::Diagnostic;

/// All sigs, and the ids of those that are not built in, each after its parents.
pub fn declare(modules: &Modules) -> Resolved<(Vec<Sig>, Vec<SigId>)> {
    let mut sigs = Vec::from(BUILTIN_SIGS.map(builtin));
    sigs[SigId::UNIV.0].parent = Parent::None;
    sigs[SigId::SEQ_INT.0].parent = Parent::Extends(SigId::INT);
    for id in modules.sig_ids() {
        let (module, sig) = modules.sig(id);
        sigs.push(Sig {
            label: format!("{}/{}", modules[module].prefix, sig.name.text),
            parent: parent(modules, module, sig)?,
            is_abstract: sig.is_abstract,
            multiplicity: sig.multiplicity,
            is_enum: sig.is_enum,
            is_private: sig.is_private,
            is_variable: sig.is_variable,
            is_meta: false,
            is_exact: false,
            fields: Vec::new(),
            place: Some(sig.name.place),
        });
    }
    for module in modules.ids() {
        for (name, _) in modules[module].syntax.parameters.iter().filter(|(_, exact)| *exact) {
            let own = syntax::Name { text: format!("this/{}", name.text).into(), ..*name };
            let sig = &mut sigs[modules.find_sig(module, &own)?.0];
            if sig.is_variable {
                let cause = format!(
                    "`{}` is `var`, so it cannot be given to a module that makes its scope exact",
                    super::types::short(&sig.label)
                );
                return Err(Diagnostic::new(cause, sig.place)
                    .with_related(Some(name.place), "this parameter is exact"));
            }
            sig.is_exact = true;
        }
    }
    modules.meta.iter().for_each(|meta| meta.mark(&mut sigs));
    let mut order = IndexSet::new();
    for id in modules.sig_ids() {
        place_after_parents(id, &sigs, &mut IndexSet::new(), &mut order)?;
    }
    Ok((sigs, order.into_iter().collect()))
}

fn builtin(label: &str) -> Sig {
    Sig {
        label: label.into(),
        parent: Parent::Extends(SigId::UNIV),
        is_abstract: false,
        multiplicity: AlloyMultiplicity::Set,
        is_enum: false,
        is_private: false,
        is_variable: false,
        is_meta: false,
        is_exact: false,
        fields: Vec::new(),
        place: None,
    }
}

fn parent(modules: &Modules, module: ModuleId, sig: &syntax::ParsedSig) -> Resolved<Parent> {
    let name = match &sig.inheritance {
        Inheritance::None => return Ok(Parent::Extends(SigId::UNIV)),
        Inheritance::Subset { .. } if sig.is_abstract => {
            return Err(Diagnostic::new("a subset sig cannot be abstract", sig.name.place));
        }
        Inheritance::Subset { of, exact } => {
            let of =
                of.iter().map(|name| modules.find_sig(module, name)).collect::<Resolved<_>>()?;
            return Ok(Parent::Subset { of, exact: *exact });
        }
        Inheritance::Extends(name) => name,
    };
    let parent = modules.find_sig(module, name)?;
    let kind = match (!parent.is_builtin()).then(|| modules.sig(parent).1) {
        None if parent != SigId::UNIV => "built-in",
        Some(syntax::ParsedSig { inheritance: Inheritance::Subset { .. }, .. }) => "subset",
        Some(syntax::ParsedSig { is_enum: true, .. })
            if sig.multiplicity != AlloyMultiplicity::One =>
        {
            return Err(Diagnostic::new("only a `one sig` can extend an enum", name.place));
        }
        _ => return Ok(Parent::Extends(parent)),
    };
    let cause = format!("the {kind} sig `{}` cannot be extended", name.text);
    Err(Diagnostic::new(cause, name.place).with_help("write `in` for `extends`"))
}

fn place_after_parents(
    id: SigId,
    sigs: &[Sig],
    below: &mut IndexSet<SigId>,
    order: &mut IndexSet<SigId>,
) -> Resolved<()> {
    let sig = &sigs[id.0];
    if id.is_builtin() || order.contains(&id) {
        return Ok(());
    }
    if !below.insert(id) {
        let name = super::types::short(&sig.label);
        return Err(Diagnostic::new(format!("the sig `{name}` inherits from itself"), sig.place));
    }
    let parents = match &sig.parent {
        Parent::None => &[],
        Parent::Extends(parent) => std::slice::from_ref(parent),
        Parent::Subset { of, .. } => &of[..],
    };
    for &parent in parents {
        deep(|| place_after_parents(parent, sigs, below, order))?;
    }
    order.insert(id);
    Ok(())
}

/// A subset sig is no type of its own: it has that of its parents.
pub fn types(sigs: &[Sig], parents_first: &[SigId]) -> Vec<AlloyType> {
    let hierarchy = TypeHierarchy::of(sigs);
    let mut types: Vec<AlloyType> = (0..sigs.len()).map(|id| AlloyType::of(&[SigId(id)])).collect();
    for id in parents_first {
        if let Parent::Subset { of, .. } = &sigs[id.0].parent {
            types[id.0] =
                of.iter().fold(AlloyType::empty(1), |ty, of| hierarchy.union(&ty, &types[of.0]));
        }
    }
    types
}

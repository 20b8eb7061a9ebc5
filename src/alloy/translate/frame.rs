//! The relations that stand for a model's signatures and fields, and their bounds under a scope.

use indexmap::IndexMap;
use itertools::Itertools;

use super::AlloyFailure;
use super::scopes::{SigTree, Sizes, name};
use crate::alloy::model::{AlloyMultiplicity, FieldId, Model, Ordering, Parent, SigId};
use crate::budget::{Meter, deep};
use crate::relational::{Relation, RelationBounds, TupleSet, Universe, UniverseAtom};
use crate::source::{Diagnostic, Place};

/// About what a tuple takes in the bounds, the circuit and the solver.
const TUPLE_BYTES: u128 = 400;

/// The finder charges for those tuples that get a variable, but only once all are built.
const TUPLES_PER_UNIT: u128 = 16;

#[derive(Clone)]
pub struct SigFrame {
    pub hierarchy: SigTree,
    pub sizes: Sizes,
    /// By signature. That of `univ` is not bound.
    pub sigs: Vec<Relation>,
    pub fields: Vec<Relation>,
    /// For each `var` extension, the atoms that it may ever have.
    pub lifetimes: IndexMap<SigId, Relation>,
    /// Those that the bounds may fix.
    pub orderings: Vec<Ordering>,
    /// Each integer to the next, if that is used.
    pub successor: Option<Relation>,
    /// The literals that are used, with their quotes.
    strings: IndexMap<String, Relation>,
    /// By signature: how many atoms are made for it and for none of its children.
    own_atoms: Vec<usize>,
}

/// The atoms that each signature must and may have.
struct Members {
    lower: Vec<Vec<UniverseAtom>>,
    upper: Vec<Vec<UniverseAtom>>,
}

impl SigFrame {
    /// Exact signatures get atoms of their own, and a top-level one gets as many more as its scope
    /// leaves for all that are below it. A scope that is too small for those atoms grows.
    pub fn new(model: &Model, hierarchy: SigTree, mut sizes: Sizes) -> SigFrame {
        let (mut own_atoms, mut all_atoms) = (vec![0; model.sigs.len()], vec![0; model.sigs.len()]);
        for sig in hierarchy.downwards.iter().rev() {
            let children = hierarchy.children[sig.0].iter();
            let below = children.map(|child| all_atoms[child.0]).fold(0, usize::saturating_add);
            sizes.most[sig.0] = sizes.most[sig.0].max(below);
            if sizes.is_exact[sig.0] || model[*sig].parent == Parent::Extends(SigId::UNIV) {
                own_atoms[sig.0] = sizes.most[sig.0] - below;
            }
            all_atoms[sig.0] = below + own_atoms[sig.0];
        }
        let extensions = hierarchy.downwards.iter().flat_map(|sig| &hierarchy.children[sig.0]);
        let variable = extensions.filter(|sig| model[**sig].is_variable);
        SigFrame {
            lifetimes: variable.map(|sig| (*sig, Relation::new("lifetime", 1))).collect(),
            orderings: model.orderings.clone(),
            hierarchy,
            sizes,
            sigs: model.sigs.iter().map(|sig| Relation::new(&sig.label, 1)).collect(),
            fields: model.fields.iter().map(|f| Relation::new(&f.name, f.arity)).collect(),
            successor: None,
            strings: IndexMap::new(),
            own_atoms,
        }
    }

    /// The sizes, where an extension has no more atoms than its parent and its exact siblings leave it.
    pub fn reachable_sizes(&self) -> Sizes {
        let SigTree { children, downwards } = &self.hierarchy;
        let (mut sizes, mut reserved) = (self.sizes.clone(), vec![0; self.own_atoms.len()]);
        for sig in downwards.iter().rev() {
            let below = children[sig.0].iter().map(|child| reserved[child.0]);
            reserved[sig.0] = below.fold(self.own_atoms[sig.0], usize::saturating_add);
        }
        for parent in downwards {
            let below = children[parent.0].iter().map(|child| reserved[child.0]);
            let free = sizes.most[parent.0].saturating_sub(below.fold(0, usize::saturating_add));
            for child in &children[parent.0] {
                sizes.most[child.0] =
                    sizes.most[child.0].min(reserved[child.0].saturating_add(free));
            }
        }
        sizes
    }

    /// The relations of the signatures and fields that stay the same, and those that may change.
    pub fn fixed_and_mutable(&self, model: &Model) -> [Vec<Relation>; 2] {
        let sigs = (SigId::INT.0..model.sigs.len())
            .map(|id| (&self.sigs[id], self.may_change(model, SigId(id))));
        let fields = self.fields.iter().zip(model.fields.iter().map(|field| field.is_variable));
        let mut sorted = [Vec::new(), Vec::new()];
        for (relation, may_change) in sigs.chain(fields) {
            sorted[usize::from(may_change)].push(relation.clone());
        }
        sorted
    }

    /// To the Analyzer, a signature that only names others changes with them, even without `var`.
    pub fn may_change(&self, model: &Model, sig: SigId) -> bool {
        let named = match (&model[sig].parent, &self.hierarchy.children[sig.0][..]) {
            (Parent::Subset { of, exact: true }, _) => &of[..],
            (_, only @ [_]) if model[sig].is_abstract => only,
            _ => &[],
        };
        model[sig].is_variable || named.iter().any(|other| deep(|| self.may_change(model, *other)))
    }

    /// The Analyzer would give such a signature its size in the first state alone.
    pub fn refuse_drifting_sizes(&self, model: &Model) -> Result<(), Diagnostic> {
        let drifts = |&id: &SigId| {
            let is_sized =
                self.sizes.is_exact[id.0] || model[id].multiplicity != AlloyMultiplicity::Set;
            is_sized && !model[id].is_variable && self.may_change(model, id)
        };
        let Some(sig) = (0..model.sigs.len()).map(SigId).find(drifts) else { return Ok(()) };
        let cause = format!(
            "`{}` only names what is `var`, so it needs `var` too to have a multiplicity, and cannot have an exact scope",
            name(model, sig)
        );
        Err(Diagnostic::new(cause, model[sig].place))
    }

    /// The relation that holds just this literal.
    pub fn string(&mut self, text: &str) -> &Relation {
        self.strings.entry(format!("\"{text}\"")).or_insert_with(|| Relation::new("literal", 1))
    }

    pub fn literals(&self) -> impl Iterator<Item = &String> {
        self.strings.keys()
    }

    /// Refuses bounds that would take more than `memory` bytes, and pays for the others, before it builds them.
    pub fn bounds(
        &self,
        model: &Model,
        memory: usize,
        place: Option<Place>,
        meter: &Meter,
    ) -> Result<RelationBounds, AlloyFailure> {
        let mut room = Room { left: memory as u128 / TUPLE_BYTES, unpaid: 0, memory, place };
        room.take("`Int`", 1 << self.sizes.bitwidth)?;
        room.take("`String`", self.sizes.strings as u128)?;
        for &sig in &self.hierarchy.downwards {
            room.take(&format!("`{}`", name(model, sig)), self.own_atoms[sig.0] as u128)?;
        }
        room.pay(meter)?;
        let mut universe = Universe::new();
        let mut members = self.populate(model, &mut universe);
        self.share_out(model, &mut members, &mut room)?;
        for field in &model.fields {
            let size = |columns: &Vec<SigId>| {
                let sizes = columns.iter().map(|sig| members.upper[sig.0].len() as u128);
                sizes.fold(1, u128::saturating_mul)
            };
            let tuples = field.columns.iter().map(size).fold(0, u128::saturating_add);
            room.take(&format!("the field `{}`", field.name), tuples)?;
        }

        room.pay(meter)?;
        let mut bounds = RelationBounds::new(universe);
        let set = |atoms: &[UniverseAtom]| TupleSet::of_atoms(atoms.iter().copied());
        for (sig, relation) in self.sigs.iter().enumerate().skip(SigId::INT.0) {
            bounds.bound(relation, set(&members.lower[sig]), set(&members.upper[sig]));
        }
        for (sig, relation) in &self.lifetimes {
            bounds.bound_above(relation, set(&members.upper[sig.0]));
        }
        for (field, relation) in model.fields.iter().zip(&self.fields) {
            let products = field.columns.iter().map(|columns| {
                let sets = columns.iter().map(|sig| set(&members.upper[sig.0]));
                sets.reduce(|left, right| left.product(&right)).expect("a field has columns")
            });
            let upper = products.reduce(|a, b| a.union(&b));
            bounds.bound_above(relation, upper.unwrap_or(TupleSet::empty(field.arity)));
        }
        if let Some(successor) = &self.successor {
            let pairs = members.upper[SigId::INT.0].windows(2);
            bounds.bound_exactly(successor, TupleSet::of_tuples(2, pairs));
        }
        for (relation, &atom) in self.strings.values().zip(&members.upper[SigId::STRING.0]) {
            bounds.bound_exactly(relation, set(&[atom]));
        }
        self.fix_orderings(model, &members, &mut bounds);
        Ok(bounds)
    }

    /// Makes the atoms, and gives each signature those that are made for it or its descendants.
    fn populate(&self, model: &Model, universe: &mut Universe) -> Members {
        let mut upper = vec![Vec::new(); model.sigs.len()];
        for &sig in &self.hierarchy.downwards {
            let names = (0..self.own_atoms[sig.0]).map(|n| format!("{}${n}", name(model, sig)));
            upper[sig.0] = names.map(|name| universe.add(name)).collect();
        }
        let mut lower = upper.clone();
        for sig in self.hierarchy.downwards.iter().rev() {
            let children = self.hierarchy.children[sig.0].iter();
            let below = children.flat_map(|child| &lower[child.0]).copied().collect_vec();
            upper[sig.0].extend(&below);
            lower[sig.0] = if self.sizes.is_exact[sig.0] { upper[sig.0].clone() } else { below };
        }
        let half = (1i64 << self.sizes.bitwidth) / 2;
        let integers = (-half..half).map(|n| universe.add_integer(n.to_string(), n)).collect_vec();
        let spare = (0..).map(|n| format!("\"String{n}\""));
        let strings = self.strings.keys().cloned().chain(spare).unique();
        let strings = strings.take(self.sizes.strings.max(self.strings.len()));
        for (sig, atoms) in [
            (SigId::SEQ_INT, integers[half as usize..][..self.sizes.max_seq].to_vec()),
            (SigId::INT, integers),
            (SigId::STRING, strings.map(|text| universe.add(text)).collect()),
        ] {
            (lower[sig.0], upper[sig.0]) = (atoms.clone(), atoms);
        }
        upper[SigId::UNIV.0] = universe.atoms().collect();
        Members { lower, upper }
    }

    /// A child with room to spare may have any atom of its parent that no child must have, and a
    /// subset signature any of its parents'.
    fn share_out(
        &self,
        model: &Model,
        Members { lower, upper }: &mut Members,
        room: &mut Room,
    ) -> Result<(), Diagnostic> {
        for parent in &self.hierarchy.downwards {
            let children = &self.hierarchy.children[parent.0];
            let taken = children.iter().flat_map(|child| &lower[child.0]);
            // Beside a `var` child, the Analyzer keeps the atoms of an exact signature for itself.
            let is_closed =
                !model[*parent].is_abstract && children.iter().any(|it| model[*it].is_variable);
            let taken =
                taken.chain(lower[parent.0].iter().filter(|_| is_closed)).sorted().collect_vec();
            let free = upper[parent.0].iter().filter(|atom| taken.binary_search(atom).is_err());
            let free = free.copied().collect_vec();
            for &child in children.iter().filter(|c| self.sizes.most[c.0] > lower[c.0].len()) {
                room.take(&format!("`{}`", name(model, child)), free.len() as u128)?;
                upper[child.0].extend(&free);
            }
        }
        let mut is_done = vec![false; model.sigs.len()];
        (0..model.sigs.len()).for_each(|sig| gather(model, SigId(sig), upper, &mut is_done));
        Ok(())
    }

    /// An enum is ordered as it is written. So are the atoms made for an ordered signature, if it
    /// has no others: nothing else tells them apart, so any order is a renaming of this one.
    fn fix_orderings(&self, model: &Model, members: &Members, bounds: &mut RelationBounds) {
        let mut is_fixed = vec![false; model.sigs.len()];
        for &Ordering { sig, owner, first, next, .. } in &self.orderings {
            let atoms = &members.lower[sig.0];
            let is_uniform = self.sizes.is_exact[sig.0] && self.own_atoms[sig.0] == atoms.len();
            let is_free = is_uniform && !std::mem::replace(&mut is_fixed[sig.0], true);
            let [owner] = members.upper[owner.0][..] else { continue };
            if !is_free && !model[sig].is_enum {
                continue;
            }
            let firsts = TupleSet::of_tuples(2, atoms.first().map(|&atom| [owner, atom]));
            let steps = TupleSet::of_tuples(3, atoms.windows(2).map(|two| [owner, two[0], two[1]]));
            for (FieldId(field), tuples) in [(first, firsts), (next, steps)] {
                let field = &self.fields[field];
                if bounds.get(field).is_some_and(|(_, upper)| tuples.is_subset(upper)) {
                    bounds.bound_exactly(field, tuples);
                }
            }
        }
    }
}

/// Gives a subset signature the upper bounds of its parents.
fn gather(model: &Model, sig: SigId, upper: &mut [Vec<UniverseAtom>], is_done: &mut [bool]) {
    if let Parent::Subset { of, .. } = &model[sig].parent
        && !std::mem::replace(&mut is_done[sig.0], true)
    {
        of.iter().for_each(|&parent| deep(|| gather(model, parent, upper, is_done)));
        upper[sig.0] = of.iter().flat_map(|parent| &upper[parent.0]).copied().unique().collect();
    }
}

/// How many more tuples fit in memory.
struct Room {
    left: u128,
    unpaid: u128,
    memory: usize,
    place: Option<Place>,
}

impl Room {
    fn take(&mut self, what: &str, tuples: u128) -> Result<(), Diagnostic> {
        self.left = self.left.checked_sub(tuples).ok_or_else(|| {
            let (needed, limit) = (tuples.saturating_mul(TUPLE_BYTES) >> 20, self.memory >> 20);
            let cause = format!(
                "the scope is too large: {what} has up to {tuples} tuples, which take about \
                 {needed} MB, and all relations must fit in {limit} MB"
            );
            Diagnostic::new(cause, self.place).with_help("lower the scope")
        })?;
        self.unpaid += tuples;
        Ok(())
    }

    fn pay(&mut self, meter: &Meter) -> Result<(), AlloyFailure> {
        Ok(meter.spend((std::mem::take(&mut self.unpaid) / TUPLES_PER_UNIT) as u64)?)
    }
}

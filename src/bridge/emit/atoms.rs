//! The atoms of a model: which can be leaves, which need names, and their declarations.

use indexmap::IndexSet;
use itertools::Itertools;

use super::names::{atom_name, kind_name};
use super::syntax::{AlloyExpr, Block, INTEGER, Joint, Paragraph};
use crate::lisp::{Object, number};
use crate::shape::{Alphabet, Bounds, Scope};

/// The Analyzer makes an atom of each integer, and cannot index ternary relations past ten bits.
const WIDEST_LEAVES: u32 = 8;

pub struct ModelAtoms {
    /// The width of the scope's integers.
    pub bitwidth: u32,
    /// The largest absolute value that the model may compute with.
    pub limit: u64,
    /// The values of leaves: all but `nil`.
    pub leaves: IndexSet<Object>,
    /// The atoms to declare: leaves, and numbers that they are compared with.
    named: IndexSet<Object>,
    /// The fresh symbols, if they can stand in for each other.
    interchangeable: Vec<Object>,
}

impl ModelAtoms {
    pub fn new(alphabet: &Alphabet, bounds: &Bounds, scope: &Scope) -> ModelAtoms {
        let bitwidth = scope.bitwidth.clamp(1, WIDEST_LEAVES);
        let half = 1 << (bitwidth - 1);
        let others = alphabet.leaves(bounds).into_iter().filter(|leaf| !leaf.is_nil());
        let fresh = alphabet.fresh_symbols().take(scope.leaves()).map(Object::from);
        let mut fresh = fresh.collect_vec();
        let leaves: IndexSet<_> =
            (-half..half).map(Object::Int).chain(others).chain(fresh.clone()).collect();
        if !alphabet.fresh_symbols_are_interchangeable() {
            fresh.clear();
        }
        let limit = (1 << bitwidth.max(WIDEST_LEAVES - 1)) - 1;
        let mut atoms =
            ModelAtoms { bitwidth, limit, leaves, named: IndexSet::new(), interchangeable: fresh };
        atoms.named = atoms.leaves.iter().filter(|a| atoms.as_int(a).is_none()).cloned().collect();
        atoms
    }

    /// The atom as one of Alloy's integers, unless it needs a name.
    pub fn as_int(&self, atom: &Object) -> Option<i64> {
        if let Object::Int(n) = atom {
            (n.unsigned_abs() <= self.limit).then_some(*n)
        } else {
            None
        }
    }

    pub fn expr(&self, atom: &Object) -> AlloyExpr {
        self.as_int(atom).map_or_else(|| AlloyExpr::name(&atom_name(atom)), AlloyExpr::Number)
    }

    pub fn declare(&mut self, number: &Object) {
        if self.as_int(number).is_none() {
            self.named.insert(number.clone());
        }
    }

    /// The largest absolute value of an Alloy integer at a leaf.
    pub fn largest_leaf(&self) -> u64 {
        self.leaves.iter().filter_map(|a| self.as_int(a)).map(i64::unsigned_abs).max().unwrap_or(0)
    }

    pub fn has_named_leaf(&self, is_wanted: fn(&Object) -> bool) -> bool {
        self.leaves.iter().any(|leaf| self.as_int(leaf).is_none() && is_wanted(leaf))
    }

    /// The set of all that a leaf can hold.
    pub fn leaf_values(&self) -> AlloyExpr {
        let half = 1 << (self.bitwidth - 1);
        let in_scope = integers([(Joint::AtLeast, -half), (Joint::AtMost, half - 1)]);
        let wider = self.leaves.iter().skip(2 * half as usize).filter_map(|a| self.as_int(a));
        let not_leaves = self.named.iter().filter(|atom| !self.leaves.contains(*atom));
        let named = [AlloyExpr::name("Atom")].into_iter().chain(not_leaves.map(|it| self.expr(it)));
        let most = [AlloyExpr::chain(Joint::Difference, named), in_scope];
        AlloyExpr::chain(Joint::Union, most.into_iter().chain(wider.map(AlloyExpr::Number)))
    }

    /// What leaves one of all the assignments that differ by renaming fresh symbols.
    pub fn renaming_constraint(&self) -> Option<AlloyExpr> {
        let pairs = self.interchangeable.iter().map(|it| self.expr(it)).tuple_windows();
        let pairs = pairs.map(|(a, b)| a.with(Joint::Pair, &b));
        (self.interchangeable.len() > 1)
            .then(|| AlloyExpr::call("IntroducedInOrder", [AlloyExpr::chain(Joint::Union, pairs)]))
    }

    /// The `one sig`s. Those of numbers say where they lie among the integers and each other.
    pub fn declarations(&self, model_bitwidth: u32) -> Vec<Paragraph> {
        let declared = self.named.iter().filter(|atom| **atom != Object::T);
        let (mut numbers, others): (Vec<_>, Vec<_>) = declared.partition(|atom| atom.is_number());
        let kinds = others.into_iter().sorted_by_key(|a| kind_name(a)).chunk_by(|a| kind_name(a));
        let declare =
            |(kind, atoms)| Paragraph::Atoms(Iterator::map(atoms, atom_name).collect(), kind);
        let mut all = kinds.into_iter().map(declare).collect_vec();
        numbers.sort_by(|a, b| number::compare(a, b));
        let (half, mut previous) = (1 << (model_bitwidth - 1), Vec::new());
        for atom in numbers {
            let is_below = |n: &i64| number::compare(&Object::Int(*n), atom).is_lt();
            let below = match (-half..half).rev().find(is_below) {
                None => AlloyExpr::name("none"),
                Some(n) if n == half - 1 => AlloyExpr::name("Int"),
                Some(n) => integers([(Joint::AtMost, n)]),
            };
            let below = AlloyExpr::chain(Joint::Union, [below].into_iter().chain(previous));
            let exceeds = self.expr(atom).follow(&["exceeds"]);
            all.push(Paragraph::Atoms(vec![atom_name(atom)], kind_name(atom)));
            all.push(Paragraph::Fact(Block::Short(exceeds.with(Joint::Equal, &below))));
            previous = vec![self.expr(atom), exceeds];
        }
        all
    }

    /// A command's scopes for the kinds of atom, which admit no unnamed one.
    pub fn scopes(&self) -> Vec<(usize, &'static str)> {
        let count = |kind| self.named.iter().filter(|atom| kind_name(atom) == kind).count();
        let kinds = ["Symbol", "Character", "Text", "Big", "Ratio", "Complex"];
        kinds.map(|kind| (count(kind), kind)).into()
    }
}

fn integers<const N: usize>(bounds: [(Joint, i64); N]) -> AlloyExpr {
    let tests =
        bounds.map(|(joint, n)| AlloyExpr::name(INTEGER).with(joint, &AlloyExpr::Number(n)));
    AlloyExpr::Integers(AlloyExpr::chain(Joint::And, tests).into())
}

//! The atoms worth putting at the leaves of a conjecture's inputs.

use std::sync::Arc;

use itertools::Itertools;
use num_rational::BigRational;
use rustc_hash::FxHashSet;

use super::Bounds;
use crate::lisp::{Complex, Object, Package, Symbol};
use crate::logic::{Conjecture, Outline, Primitive};

/// A kind of atom that is in a scope only if some function can tell it from a fresh symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AtomKind {
    Ratios,
    Complexes,
    Characters,
    Strings,
    /// Symbols told apart by name or package.
    Symbols,
}

impl AtomKind {
    pub fn name(self) -> &'static str {
        match self {
            AtomKind::Ratios => "ratios",
            AtomKind::Complexes => "complexes",
            AtomKind::Characters => "characters",
            AtomKind::Strings => "strings",
            AtomKind::Symbols => "symbols",
        }
    }

    fn seen_by(primitive: Primitive) -> &'static [AtomKind] {
        use AtomKind::*;
        use Primitive as P;
        match primitive {
            P::Numberp | P::Add | P::Multiply | P::Negate | P::Reciprocal | P::Less => {
                &[Ratios, Complexes]
            }
            P::Realpart | P::Imagpart => &[Ratios, Complexes],
            P::Rationalp | P::Numerator | P::Denominator | P::Complex => &[Ratios],
            P::ComplexRationalp => &[Complexes],
            P::Characterp | P::CharCode | P::CodeChar => &[Characters],
            P::Stringp | P::PkgImports | P::PkgWitness => &[Strings],
            P::Coerce => &[Characters, Strings],
            P::SymbolName | P::SymbolPackageName | P::Intern => &[Strings, Symbols],
            // A fresh symbol stands in for no other atom once symbols can be recognised.
            P::Symbolp => &[Ratios, Complexes, Characters, Strings],
            P::BadAtomLessEqual | P::Car | P::Cdr | P::Cons | P::Consp | P::Equal | P::Integerp => {
                &[]
            }
        }
    }

    /// The atoms of this kind that a scope holds, simplest first.
    pub fn samples(self) -> Vec<Object> {
        let ratio = |top: i32, bottom: i32| BigRational::new_raw(top.into(), bottom.into());
        match self {
            AtomKind::Ratios => [ratio(1, 2), ratio(-1, 2), ratio(3, 2)].map(Object::from).into(),
            AtomKind::Complexes => vec![Complex::new(ratio(0, 1), ratio(1, 1)).into()],
            AtomKind::Characters => b"aA0z".map(Object::Char).into(),
            AtomKind::Strings => ["", "a", "b", "aa"].map(Object::string).into(),
            AtomKind::Symbols => vec![Symbol::keyword("A").into()],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Alphabet {
    /// The atoms in the conjecture and the user's definitions, nearest first, without `t` and `nil`.
    pub mentioned: Vec<Object>,
    /// Those that only the prelude's definitions mention. They help to find, and are in no scope.
    pub built_in: Vec<Object>,
    /// The kinds that some function can tell apart.
    pub kinds: Vec<AtomKind>,
    package: Package,
}

impl Alphabet {
    pub fn of(conjecture: &Conjecture) -> Alphabet {
        let world = &conjecture.world;
        let functions = world.reachable(&conjecture.formula).into_iter();
        let (built_in, own): (Vec<_>, Vec<_>) =
            functions.partition(|id| world.function(*id).built_in);
        let formula = Outline::of(&conjecture.formula);
        let own = || [&formula].into_iter().chain(own.iter().map(|id| world.outline(*id)));
        let all = || own().chain(built_in.iter().map(|id| world.outline(*id)));
        let mut seen = FxHashSet::from_iter([&Object::NIL, &Object::T]);
        let mentioned = new_atoms(own(), &mut seen);
        let kinds = all().flat_map(|it| &it.primitives).flat_map(|it| AtomKind::seen_by(*it));
        Alphabet {
            built_in: new_atoms(built_in.iter().map(|id| world.outline(*id)), &mut seen),
            mentioned,
            kinds: kinds.copied().unique().sorted().collect(),
            package: conjecture.package.clone(),
        }
    }

    /// The leaves of every scope, beside its integers and fresh symbols: `nil`, `t`, the atoms
    /// mentioned (integers too, however wide, unless `bounds` forbid it), and the samples.
    pub fn leaves(&self, bounds: &Bounds) -> Vec<Object> {
        let mentioned = self.mentioned.iter().filter(|atom| bounds.admit_atom(atom)).cloned();
        let samples = self.kinds.iter().flat_map(|kind| kind.samples());
        let samples = samples.filter(|atom| !self.mentioned.contains(atom));
        [Object::NIL, Object::T].into_iter().chain(mentioned).chain(samples).collect()
    }

    /// Symbols that nothing mentions: `a`, `b`, ..., `z`, `a1`, ...
    pub fn fresh_symbols(&self) -> impl Iterator<Item = Symbol> {
        let names = (0u32..).cartesian_product('A'..='Z').map(|(round, letter)| match round {
            0 => letter.to_string(),
            _ => format!("{letter}{round}"),
        });
        names.map(|name| self.package.intern(&name)).filter(|symbol| {
            let atom = Object::Symbol(*symbol);
            *symbol != Symbol::T
                && !self.mentioned.contains(&atom)
                && !self.built_in.contains(&atom)
        })
    }

    /// The symbols worth trying: a few fresh ones, those mentioned, and odd ones if names matter.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mentioned = self.mentioned.iter().chain(self.built_in.iter().take(24));
        let mut symbols = self.fresh_symbols().take(4).collect_vec();
        symbols.extend(mentioned.filter_map(Object::as_symbol));
        if !self.fresh_symbols_are_interchangeable() {
            let twins = symbols.iter().take(6).map(|symbol| Symbol::keyword(symbol.name()));
            symbols.extend(twins.chain(["", "a", "NIL"].map(Symbol::keyword)).collect_vec());
        }
        symbols
    }

    /// Whether a scope's fresh symbols can stand in for each other, so that assignments that
    /// differ only by renaming them need no separate check.
    pub fn fresh_symbols_are_interchangeable(&self) -> bool {
        !self.kinds.contains(&AtomKind::Symbols)
    }
}

fn new_atoms<'a>(
    bodies: impl Iterator<Item = &'a Outline>,
    seen: &mut FxHashSet<&'a Object>,
) -> Vec<Object> {
    let constants = bodies.flat_map(|it| &it.constants);
    let (mut visited, mut found) = (FxHashSet::default(), Vec::new());
    for constant in constants {
        let mut pending = vec![constant];
        while let Some(next) = pending.pop() {
            match next {
                // Shared parts are walked once: as a tree, a constant can be vast.
                Object::Cons(pair)
                    if Arc::strong_count(pair) == 1 || visited.insert(Arc::as_ptr(pair)) =>
                {
                    pending.extend([&pair.cdr, &pair.car])
                }
                Object::Cons(_) => {}
                atom => found.extend(seen.insert(atom).then(|| atom.clone())),
            }
        }
    }
    found
}

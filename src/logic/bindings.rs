//! What the variables stand for, in a walk that goes under `let`s.

use rustc_hash::FxHashMap;

use crate::lisp::Symbol;

/// Up to this many variables are found sooner by a scan than by their hashes.
const MAX_SCANNED: usize = 16;

/// It is collected from the outermost variables. Later ones hide earlier ones.
#[derive(Clone, Default)]
pub struct Bindings<T> {
    pub pairs: Vec<(Symbol, T)>,
    /// The places of the outermost variables, if they are many.
    places: FxHashMap<Symbol, usize>,
}

impl<T> Bindings<T> {
    pub fn get(&self, name: Symbol) -> Option<&T> {
        let inner = self.pairs[self.places.len()..].iter().rfind(|(bound, _)| *bound == name);
        inner.or_else(|| Some(&self.pairs[*self.places.get(&name)?])).map(|(_, value)| value)
    }

    /// Goes under a `let`. Returns what [`Bindings::leave`] needs to come back.
    pub fn enter(&mut self, pairs: impl IntoIterator<Item = (Symbol, T)>) -> usize {
        let outer = self.pairs.len();
        self.pairs.extend(pairs);
        outer
    }

    pub fn leave(&mut self, outer: usize) {
        self.pairs.truncate(outer);
    }
}

impl<T> FromIterator<(Symbol, T)> for Bindings<T> {
    fn from_iter<I: IntoIterator<Item = (Symbol, T)>>(pairs: I) -> Self {
        let pairs = Vec::from_iter(pairs);
        let hashed = if pairs.len() > MAX_SCANNED { &pairs[..] } else { &[] };
        Bindings { places: hashed.iter().map(|(name, _)| *name).zip(0..).collect(), pairs }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inner_names_hide_outer_ones_among_few_and_many() {
        let name = |at: usize| Symbol::acl2(&format!("X{at}"));
        for count in [2, 100] {
            let mut bindings: Bindings<_> = (0..count).map(|at| (name(at), at)).collect();
            let outer = bindings.enter([(name(0), 7)]);
            assert_eq!([0, 1, count].map(|at| bindings.get(name(at))), [Some(&7), Some(&1), None]);
            bindings.leave(outer);
            assert_eq!(bindings.get(name(0)), Some(&0));
        }
    }
}

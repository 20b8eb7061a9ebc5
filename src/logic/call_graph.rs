//! Which functions call which. Unless a method says otherwise, it requires that every function that
//! can be reached has been given its meaning.

use std::convert::Infallible;
use std::sync::PoisonError;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{FunctionId, Term, World};
use crate::budget::deep;

type Functions = IndexSet<FunctionId, FxBuildHasher>;

impl World {
    /// The functions that `term` can reach, nearest first.
    pub fn reachable(&self, term: &Term) -> Vec<FunctionId> {
        self.closure(term.callees())
    }

    /// The functions that the body of `id` can reach, nearest first.
    pub fn reachable_from(&self, id: FunctionId) -> Vec<FunctionId> {
        self.closure(self.outline(id).callees.iter().copied())
    }

    /// Those that `terms` can reach other than through an open function, nearest first.
    pub fn reachable_outside_open<'a>(
        &self,
        terms: impl Iterator<Item = &'a Term>,
    ) -> Vec<FunctionId> {
        let (mut found, mut next) = (Functions::from_iter(terms.flat_map(Term::callees)), 0);
        while let Some(&id) = found.get_index(next) {
            found.extend(self.outline(id).callees.iter().filter(|_| !self.function(id).is_open()));
            next += 1;
        }
        found.into_iter().collect()
    }

    fn closure(&self, roots: impl Iterator<Item = FunctionId>) -> Vec<FunctionId> {
        let Ok(reached) = self.reach(roots, |_| Ok::<_, Infallible>(()));
        reached
    }

    /// `roots` and all that they reach, nearest first. `visit` may give each its meaning on the way.
    pub fn reach<E>(
        &self,
        roots: impl Iterator<Item = FunctionId>,
        mut visit: impl FnMut(FunctionId) -> Result<(), E>,
    ) -> Result<Vec<FunctionId>, E> {
        let (mut found, mut next) = (Functions::from_iter(roots), 0);
        while let Some(&id) = found.get_index(next) {
            visit(id)?;
            found.extend(&self.outline(id).callees);
            next += 1;
        }
        Ok(found.into_iter().collect())
    }

    /// The least of the functions that reach `id` and that it reaches, if it is recursive.
    pub fn recursion_of(&self, id: FunctionId) -> Option<FunctionId> {
        if self.entry(id).recursion.get().is_none() {
            let _alone = self.finding_recursions.lock().unwrap_or_else(PoisonError::into_inner);
            self.find_recursions(id, &mut Functions::default());
        }
        *self.entry(id).recursion.get()?
    }

    /// Whether each reaches the other. So `recur_together(id, id)` says that `id` is recursive.
    pub fn recur_together(&self, a: FunctionId, b: FunctionId) -> bool {
        self.recursion_of(a).is_some_and(|first| self.recursion_of(b) == Some(first))
    }

    /// Tarjan's algorithm. Returns the first place in `open` that `id` reaches, if there is one.
    fn find_recursions(&self, id: FunctionId, open: &mut Functions) -> Option<usize> {
        self.entry(id).recursion.get().is_none().then_some(())?;
        let (at, true) = open.insert_full(id) else { return open.get_index_of(&id) };
        let callees = self.outline(id).callees.iter();
        let first = callees.filter_map(|it| deep(|| self.find_recursions(*it, open))).min();
        if first.is_some_and(|first| first < at) {
            return first;
        }
        let least = first.and(open[at..].iter().min().copied());
        open.drain(at..).for_each(|member| _ = self.entry(member).recursion.set(least));
        None
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use crate::load::testing::conjecture;

    #[test]
    fn recursions_agree_with_reachability_on_random_programs() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..40 {
            let mut calls =
                || (0..rng.usize(..3)).map(|_| format!("(f{})", rng.usize(..8))).join(" ");
            let functions =
                (0..8).map(|at| format!("(defun f{at} () (list {}))", calls())).join(" ");
            let all = (0..8).map(|at| format!("(f{at})")).join(" ");
            let found = conjecture(&format!("(mutual-recursion {functions}) (thm (list {all}))"));
            let (world, ids) = (&found.world, found.formula.callees().collect_vec());
            assert_eq!(ids.len(), 8);
            let reaches = |a, b| world.reachable_from(a).contains(&b);
            for (&a, &b) in iproduct!(&ids, &ids) {
                assert_eq!(
                    world.recur_together(a, b),
                    reaches(a, b) && reaches(b, a),
                    "{functions}"
                );
            }
        }
    }
}

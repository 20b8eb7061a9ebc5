//! How large the objects of a shape can be.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Atoms, ShapeId, Shapes};
use crate::budget::deep;
use crate::lisp::Object;

impl Shapes {
    /// Whether it is a list of any length, perhaps after a few fixed items.
    pub fn ends_in_a_list(&self, id: ShapeId) -> bool {
        let rest = |id: &ShapeId| self[*id].conses.first().map(|(_, cdr)| *cdr);
        std::iter::successors(Some(id), rest).take(self.len()).any(|id| self[id].is_list_like)
    }

    /// The conses of its largest object; `None` if there is no largest.
    pub fn max_conses(&self, id: ShapeId) -> Option<usize> {
        self.largest(id, &mut FxHashMap::default())
    }

    fn largest(&self, id: ShapeId, known: &mut FxHashMap<ShapeId, Option<usize>>) -> Option<usize> {
        if let Some(answer) = known.get(&id) {
            return *answer;
        }
        // A shape that is met again below itself has objects of any size.
        known.insert(id, None);
        let answer = self[id].conses.iter().try_fold(0, |most: usize, (car, cdr)| {
            let parts =
                deep(|| self.largest(*car, known)?.checked_add(self.largest(*cdr, known)?))?;
            Some(most.max(parts.checked_add(1)?))
        });
        known.insert(id, answer);
        answer
    }

    /// The shapes of the elements, if every object of the shape is a true list.
    pub fn list_elements(&self, id: ShapeId) -> Option<Vec<ShapeId>> {
        let only_nil = Atoms { constants: vec![Object::NIL], ..Atoms::default() };
        let (mut tails, mut elements, mut next) = (vec![id], Vec::new(), 0);
        while let Some(&tail) = tails.get(next) {
            (self[tail].atoms.is_empty() || self[tail].atoms == only_nil).then_some(())?;
            for (car, cdr) in &self[tail].conses {
                elements.push(*car);
                if !tails.contains(cdr) {
                    tails.push(*cdr);
                }
            }
            next += 1;
        }
        Some(elements.into_iter().unique().collect())
    }
}

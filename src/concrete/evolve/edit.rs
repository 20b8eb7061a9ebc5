//! Makes mutants: new constructors around and in place of parts, and parts of other inputs.

use fastrand::Rng;
use itertools::Itertools;
use smallvec::SmallVec;

use super::Values;
use super::grammar::Grammar;
use super::numbering::{renumber, shift};
use super::sites::{Pair, Site, Sites, Spare, Spares, follow, replace};
use crate::eval::{Heap, MachineValue};
use crate::shape::ShapeId;

/// Past so many new conses, parts are as small as they can be.
const AMPLE_CONSES: usize = 2_000;

#[derive(Clone, Copy)]
enum Edit {
    /// Puts the part under new constructors.
    Wrap,
    /// Puts it where a part of another input has one of its own.
    Embed,
    /// Takes a part out of it, and puts the two side by side, as a `let` does.
    Extract,
    /// Puts one of its own parts in its place.
    Hoist,
    Borrow,
    Copy,
    Swap,
    Regrow,
}

/// With their weights. The first four need a recursive shape.
const EDITS: [(Edit, u8); 8] = [
    (Edit::Wrap, 12),
    (Edit::Embed, 9),
    (Edit::Extract, 7),
    (Edit::Hoist, 3),
    (Edit::Borrow, 5),
    (Edit::Copy, 1),
    (Edit::Swap, 1),
    (Edit::Regrow, 7),
];

/// Makes one input.
pub struct Editor<'a> {
    pub grammar: &'a Grammar<'a>,
    pub sites: &'a Sites,
    pub spares: &'a Spares,
    pub heap: &'a mut Heap,
    pub rng: &'a mut Rng,
    /// Those that have been begun.
    pub conses: usize,
}

impl<'a> Editor<'a> {
    pub fn new(
        grammar: &'a Grammar,
        sites: &'a Sites,
        spares: &'a Spares,
        heap: &'a mut Heap,
        rng: &'a mut Rng,
    ) -> Self {
        Editor { grammar, sites, spares, heap, rng, conses: 0 }
    }

    pub fn is_ample(&self) -> bool {
        self.conses > AMPLE_CONSES
    }

    pub fn atom(&mut self, shape: ShapeId) -> MachineValue {
        self.grammar.atom(shape, self.sites.recursive.len() + 1, self.rng)
    }

    /// Requires the input whose sites these are, and that there are some.
    pub fn mutant(&mut self, parent: &Values) -> Values {
        let (mut input, count) = (parent.clone(), [1, 1, 1, 1, 2, 3][self.rng.usize(..6)]);
        let mut places: SmallVec<[(usize, bool); 4]> = (0..count).map(|_| self.place()).collect();
        // From the back, an edit moves no site that is yet to be edited.
        places.sort_unstable();
        for (at, is_tweak) in places.into_iter().rev() {
            _ = if is_tweak { self.tweak(at, &mut input) } else { self.rebuild(at, &mut input) };
        }
        input
    }

    /// A site, and whether it only gets another atom.
    fn place(&mut self) -> (usize, bool) {
        let Sites { all, recursive, atoms, .. } = self.sites;
        match self.rng.u8(..10) {
            0..3 if let Some(at) = self.rng.choice(atoms) => (*at, true),
            0..9 if let Some(at) = self.rng.choice(recursive) => (*at, false),
            _ => (self.rng.usize(..all.len()), false),
        }
    }

    /// Half of the time twins come to differ here.
    fn tweak(&mut self, at: usize, input: &mut Values) -> Option<()> {
        let site = &self.sites.all[at];
        let mut values = self.current(site, input)?;
        let nudged = values[0].as_int().map(|n| n + if self.rng.bool() { 1 } else { -1 });
        let nudged = nudged.filter(|n| self.grammar[site.shape].allows(*n) && self.rng.bool());
        let drawn = (0..3).map(|_| self.atom(site.shape)).find(|it| *it != values[0]);
        let atom = nudged.and_then(MachineValue::int).or(drawn)?;
        match site.has_twin() && self.rng.bool() {
            true => values[self.rng.usize(..2)] = atom,
            false => values = [atom; 2],
        }
        self.put(site, values, input)
    }

    fn rebuild(&mut self, at: usize, input: &mut Values) -> Option<()> {
        let site = &self.sites.all[at];
        let edits = &EDITS[if self.grammar[site.shape].is_recursive { 0 } else { 4 }..];
        let mut lot = self.rng.u8(..edits.iter().map(|it| it.1).sum::<u8>());
        let (edit, _) =
            edits.iter().find(|it| lot.checked_sub(it.1).map(|it| lot = it).is_none())?;
        let old = self.current(site, input)?;
        let (mut values, added) = self.edited(*edit, at, old, input)?;
        if site.has_twin() && self.rng.u8(..16) == 0 {
            let side = self.rng.usize(..2);
            values[side] = old[side];
        }
        self.put(site, values, input)?;
        if self.rng.u8(..if self.grammar.shapes[site.shape].is_list_like { 8 } else { 2 }) == 0 {
            self.put_in_likes(at, values, input);
        }
        if added != 0 {
            self.adjust_integers(site, added, input);
        }
        Some(())
    }

    /// Equal parts may have to stay so, as what is written and what was there must have one type.
    fn put_in_likes(&mut self, at: usize, values: Pair, input: &mut Values) {
        let site = &self.sites.all[at];
        for other in &self.sites.all[site.end..] {
            if other.shape == site.shape && are_equal(other.values[0], site.values[0], self.heap) {
                self.put(other, values, input);
            }
        }
    }

    /// What takes the place of `old`, and how much further down its rest then lies.
    fn edited(
        &mut self,
        edit: Edit,
        at: usize,
        old: Pair,
        input: &mut Values,
    ) -> Option<(Pair, i64)> {
        let (sites, site) = (self.sites, &self.sites.all[at]);
        let (shape, count) = (site.shape, [1, 1, 1, 1, 2, 2, 2, 3][self.rng.usize(..8)]);
        Some(match edit {
            Edit::Wrap => (self.sprout(shape, count, Some(at), &[old]), count as i64),
            Edit::Embed => {
                let Spare { values, path } = self.rng.choice(self.spares.contexts(shape))?;
                (self.replaced(*values, path, old)?, path.len() as i64)
            }
            Edit::Extract => {
                let (inner, leaf) = (sites.like(shape, at..site.end, self.rng)?, self.atom(shape));
                let rest = self.replaced(old, sites.between(site, inner), [leaf; 2])?;
                (self.sprout(shape, count.min(2), Some(at), &[rest, inner.values]), 0)
            }
            Edit::Hoist => {
                let inner = match self.rng.bool() {
                    true => sites.all[at + 1..site.end].iter().find(|it| it.shape == shape),
                    false => sites.like(shape, at + 1..site.end, self.rng),
                }?;
                (inner.values, site.rank as i64 - inner.rank as i64)
            }
            Edit::Borrow => (self.rng.choice(self.spares.pieces(shape))?.values, 0),
            Edit::Copy => (sites.like(shape, 0..sites.all.len(), self.rng)?.values, 0),
            Edit::Swap => {
                let other = sites.like(shape, site.end..sites.all.len(), self.rng)?;
                self.put(other, old, input)?;
                (other.values, 0)
            }
            Edit::Regrow => {
                let count = count - usize::from(self.rng.u8(..4) == 0);
                (self.sprout(shape, count, Some(at), &[]), 0)
            }
        })
    }

    /// Integers may be places in a list that has changed its length, or keys of a tree.
    fn adjust_integers(&mut self, site: &Site, added: i64, input: &mut Values) {
        let (way, field) = (self.rng.u8(..32), self.rng.u8(..).trailing_zeros() as usize / 2);
        // 0 and 1 are more often flags and counts than places.
        let from = (site.rank + self.rng.usize(..2)).max(2) as i64;
        let (is_list, is_infix) = (self.grammar.shapes[site.shape].is_list_like, self.rng.bool());
        for variable in site.variables.into_iter().dedup() {
            let value = &mut input[variable];
            match way {
                0..12 if is_list => *value = shift(*value, from, added, self.heap),
                30.. => *value = renumber(*value, field, is_infix, self.heap),
                _ => {}
            }
        }
    }

    fn replaced(&mut self, wholes: Pair, path: &[u8], parts: Pair) -> Option<Pair> {
        let mut side = |at: usize| replace(wholes[at], path, parts[at], self.heap);
        Some([side(0)?, side(1)?])
    }

    fn current(&self, site: &Site, input: &Values) -> Option<Pair> {
        let side = |at: usize| follow(input[site.variables[at]], self.sites.path(site), self.heap);
        Some([side(0)?, side(1)?])
    }

    fn put(&mut self, site: &Site, values: Pair, input: &mut Values) -> Option<()> {
        for (variable, value) in site.variables.into_iter().dedup().zip(values) {
            input[variable] = replace(input[variable], self.sites.path(site), value, self.heap)?;
        }
        Some(())
    }
}

fn are_equal(a: MachineValue, b: MachineValue, heap: &Heap) -> bool {
    a == b
        || heap
            .parts(a)
            .zip(heap.parts(b))
            .is_some_and(|(a, b)| are_equal(a[0], b[0], heap) && are_equal(a[1], b[1], heap))
}

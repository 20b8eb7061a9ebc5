//! Small edits that keep an input in its shapes.
//!
//! They change an atom, take an operand of a comparison, insert, delete, duplicate, swap or splice.

use std::ops::Range;

use super::atoms::{Menu, pick};
use super::fields::redraw;
use super::{InputNode, Sampler, subtree};
use crate::concrete::interval::{integer, word};
use crate::lisp::Object;
use crate::shape::ShapeId;

impl Sampler<'_> {
    /// One edit, which may take a part of `donor`, or swap the atoms of one of the `hints`.
    pub fn edit(
        &mut self,
        input: &mut Vec<InputNode>,
        donor: &[InputNode],
        hints: &[(Object, Object)],
    ) {
        for _ in 0..8 {
            let edited = match self.atoms.rng.u8(..16) {
                0..3 => self.tweak(input),
                3 | 4 => self.follow_hint(input, hints),
                5 | 6 => self.regrow(input),
                7..10 => self.insert(input),
                10 | 11 => self.delete(input),
                12 => self.duplicate(input),
                13 => self.swap(input),
                14 => self.splice(input, donor),
                _ => self.splice(input, &input.clone()),
            };
            if edited.is_some() {
                return;
            }
        }
    }

    /// Takes one more step, if the input is a history: adds to either end of a recursive part.
    pub fn extend(&mut self, input: &mut Vec<InputNode>) -> Option<()> {
        let root = self.find(input, 0..input.len(), |_| true)?;
        let shapes = self.shapes();
        let mut parts = std::iter::successors(subtree(input, 0), |last| subtree(input, last.end));
        let variable = parts.find(|part| part.contains(&root))?;
        let first =
            variable.clone().find(|at| shapes.same_cycle(input[*at].shape, input[*at].shape))?;
        let shape = input[first].shape;
        let last = subtree(input, first)?.rfind(|at| input[*at].shape == shape)?;
        let at = pick(&mut self.atoms.rng, &[first, last]);
        self.wrap(input, at)
    }

    /// Gives one variable the value that it has in `other`, or a value made of both of its values.
    pub fn cross(&mut self, input: &mut Vec<InputNode>, other: &[InputNode]) -> Option<()> {
        let shapes = self.shapes();
        let variable = self.atoms.rng.usize(..shapes.variables.len());
        let value = |input: &[InputNode]| {
            std::iter::successors(subtree(input, 0), |last| subtree(input, last.end)).nth(variable)
        };
        let (own, foreign) = (value(input)?, value(other)?);
        let recursive =
            own.clone().find(|at| shapes.same_cycle(input[*at].shape, input[*at].shape));
        let takes_whole = shapes.variables.len() > 1 && self.atoms.rng.bool();
        let Some(at) = recursive.filter(|_| !takes_whole) else {
            input.splice(own, other[foreign].iter().cloned());
            return Some(());
        };
        let (shape, old) = (input[at].shape, subtree(input, at)?);
        let from = foreign.into_iter().find(|at| other[*at].shape == shape)?;
        let (left, right) = (input[old.clone()].to_vec(), &other[subtree(other, from)?]);
        let slot = |part: &[InputNode], from: usize| {
            subtree(part, (from..part.len()).find(|at| part[*at].shape == shape)?)
        };
        let mut joined = self.fresh(shape, 1);
        match slot(&joined, 1).and_then(|first| Some((slot(&joined, first.end)?, first))) {
            // A tree gets them as two branches; a list gets one after the other.
            Some((second, first)) => {
                joined.splice(second, right.iter().cloned());
                joined.splice(first, left);
            }
            None => {
                let end = subtree(&left, left.iter().rposition(|node| node.shape == shape)?)?;
                joined = left;
                joined.splice(end, right.iter().cloned());
            }
        }
        input.splice(old, joined);
        Some(())
    }

    /// A node in `range`, at or after a random place.
    fn find(
        &mut self,
        input: &[InputNode],
        range: Range<usize>,
        wanted: impl Fn(&InputNode) -> bool,
    ) -> Option<usize> {
        let from = self.atoms.rng.usize(range.start..range.end.max(range.start + 1));
        (from..range.end).chain(range.start..from).find(|at| wanted(&input[*at]))
    }

    fn find_recursive(&mut self, input: &[InputNode]) -> Option<usize> {
        let shapes = self.shapes();
        self.find(input, 0..input.len(), |node| shapes.same_cycle(node.shape, node.shape))
    }

    /// A proper part of the part at `at` that has the same shape; often the nearest.
    fn find_within(&mut self, input: &[InputNode], at: usize) -> Option<Range<usize>> {
        let (mut inside, shape) = (at + 1..subtree(input, at)?.end, input[at].shape);
        let start = match self.atoms.rng.bool() {
            true => inside.find(|at| input[*at].shape == shape),
            false => self.find(input, inside, |node| node.shape == shape),
        };
        subtree(input, start?)
    }

    fn fresh(&mut self, shape: ShapeId, size: usize) -> Vec<InputNode> {
        let mut part = Vec::new();
        self.grow(shape, size, &mut part);
        part
    }

    /// An atom that its shape leaves a choice of.
    fn find_free_atom(&mut self, input: &[InputNode]) -> Option<usize> {
        let from = self.atoms.rng.usize(..input.len());
        let is_free = |node: &InputNode| node.atom.is_some() && self.menu(node.shape).has_choice();
        (from..input.len()).chain(0..from).find(|at| is_free(&input[*at]))
    }

    fn tweak(&mut self, input: &mut [InputNode]) -> Option<()> {
        let (at, other) = (self.find_free_atom(input)?, self.find_free_atom(input)?);
        let Menu { integers, cuts, .. } = self.menu(input[at].shape);
        let (range, cuts) = (*integers, cuts.clone());
        let (old, rng) = (input[at].atom.clone()?, &mut self.atoms.rng);
        let new = match (&old, word(&old)) {
            _ if at != other && rng.u8(..4) == 0 => input[other].atom.clone()?,
            (_, Some(n))
                if let Some(new) = redraw(rng, n, range, &cuts).filter(|_| rng.u8(..3) > 0) =>
            {
                integer(new)
            }
            (_, Some(n)) => integer(match rng.u8(..8) {
                0 => n ^ 1 << rng.u32(..=(n.abs() + 1).ilog2() + 1),
                1 => pick(rng, &[-n, n / 2, 2 * n, 0]),
                2 => n + rng.i128(-16..=16),
                _ => n + pick(rng, &[1, -1]),
            }),
            (Object::String(bytes), _) => {
                let (start, count) = (rng.usize(..=bytes.len()), rng.usize(..3));
                let end = (start + count).min(bytes.len());
                let middle = match rng.u8(..4) {
                    0 => Vec::new(),
                    1 if bytes.len() < 100 => bytes[rng.usize(..=start)..end].to_vec(),
                    _ => vec![self.atoms.character()],
                };
                [&bytes[..start], &middle, &bytes[end..]].concat().into()
            }
            _ => self.draw_atom(input[at].shape),
        };
        if self.atoms.rng.u8(..8) == 0 {
            return self.rename(input, &old, &new);
        }
        self.put(&mut input[at], new)
    }

    fn put(&self, node: &mut InputNode, atom: Object) -> Option<()> {
        self.menu(node.shape).allows(&atom).then(|| node.atom = Some(atom))
    }

    fn rename(&self, input: &mut [InputNode], old: &Object, new: &Object) -> Option<()> {
        let places = input.iter_mut().filter(|node| node.atom.as_ref() == Some(old));
        places.filter_map(|node| self.put(node, new.clone())).last()
    }

    /// Makes a comparison that the run made come out the other way, if an operand was an input.
    /// If neither was, one may still be an input, or a field of one, plus a constant.
    fn follow_hint(&mut self, input: &mut [InputNode], hints: &[(Object, Object)]) -> Option<()> {
        let (mut old, mut new) = self.atoms.rng.choice(hints)?.clone();
        if self.atoms.rng.bool() {
            std::mem::swap(&mut old, &mut new);
        }
        let nudge = pick(&mut self.atoms.rng, &[0, 0, 1, -1]);
        let new = word(&new).map_or(new, |n| integer(n + nudge));
        if let Some(at) = self.find(input, 0..input.len(), |node| node.atom.as_ref() == Some(&old))
        {
            return self.put(&mut input[at], new);
        }
        let at = self.find_free_atom(input)?;
        let cuts = self.menu(input[at].shape).cuts.clone();
        let field = self.atoms.rng.choice(cuts).filter(|_| self.atoms.rng.u8(..4) > 0);
        let distance = (word(&new)? - word(&old)?).checked_mul(1 << field.unwrap_or(0))?;
        let shifted = word(input[at].atom.as_ref()?)?.checked_add(distance)?;
        self.put(&mut input[at], integer(shifted))
    }

    fn regrow(&mut self, input: &mut Vec<InputNode>) -> Option<()> {
        let (at, size) = (self.atoms.rng.usize(..input.len()), self.atoms.rng.usize(..4));
        let part = self.fresh(input[at].shape, size);
        input.splice(subtree(input, at)?, part);
        Some(())
    }

    fn insert(&mut self, input: &mut Vec<InputNode>) -> Option<()> {
        let at = self.find_recursive(input)?;
        self.wrap(input, at)
    }

    /// Puts the part at `at` under a new constructor or two.
    fn wrap(&mut self, input: &mut Vec<InputNode>, at: usize) -> Option<()> {
        let (old, size) = (subtree(input, at)?, pick(&mut self.atoms.rng, &[1, 1, 1, 2, 3]));
        let mut new = self.fresh(input[at].shape, size);
        let is_slot = |node: &InputNode| node.shape == input[at].shape;
        let slot = match self.atoms.rng.bool() {
            true => (1..new.len()).rfind(|at| is_slot(&new[*at])),
            false => self.find(&new, 1..new.len(), is_slot),
        };
        new.splice(subtree(&new, slot?)?, input[old.clone()].iter().cloned());
        input.splice(old, new);
        Some(())
    }

    fn delete(&mut self, input: &mut Vec<InputNode>) -> Option<()> {
        let at = self.find_recursive(input)?;
        let (outer, inner) = (subtree(input, at)?, self.find_within(input, at)?);
        input.drain(inner.end..outer.end);
        input.drain(outer.start..inner.start);
        Some(())
    }

    fn duplicate(&mut self, input: &mut Vec<InputNode>) -> Option<()> {
        let at = self.find_recursive(input)?;
        let (outer, inner) = (input[subtree(input, at)?].to_vec(), self.find_within(input, at)?);
        input.splice(inner, outer);
        Some(())
    }

    fn swap(&mut self, input: &mut [InputNode]) -> Option<()> {
        let a = self.find_free_atom(input)?;
        let is_peer = |node: &InputNode| node.shape == input[a].shape && node.atom.is_some();
        let b = self.find(input, 0..input.len(), is_peer).filter(|b| *b != a)?;
        input.swap(a, b);
        Some(())
    }

    fn splice(&mut self, input: &mut Vec<InputNode>, donor: &[InputNode]) -> Option<()> {
        let at = self.find(input, 0..input.len(), |node| node.atom.is_none())?;
        let from = self.find(donor, 0..donor.len(), |node| node.shape == input[at].shape)?;
        input.splice(subtree(input, at)?, donor[subtree(donor, from)?].iter().cloned());
        Some(())
    }
}

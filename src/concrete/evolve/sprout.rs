//! Makes new parts: a few constructors, whose recursive places are filled mostly with what exists.

use smallvec::{SmallVec, smallvec};

use super::Values;
use super::edit::Editor;
use super::sites::Pair;
use crate::budget::deep;
use crate::eval::{InputHole, MachineValue, ValueView};
use crate::shape::ShapeId;

/// A recursive place of a new value. Templates are values with holes, which number these.
#[derive(Clone, Copy)]
enum Slot {
    Open(ShapeId),
    Template(MachineValue),
    Filled(Pair),
}

type Slots = SmallVec<[Slot; 16]>;

impl Editor<'_> {
    /// With `size` constructors in each variable. Twins are equal.
    pub fn sprout_input(&mut self, size: usize, as_twins: bool) -> Values {
        let grammar = self.grammar;
        let mut input = smallvec![MachineValue::NIL; grammar.shapes.variables.len()];
        for &[own, twin] in grammar.roots(as_twins) {
            let [value, _] = self.sprout(grammar.shapes.variables[own], size, None, &[]);
            (input[own], input[twin]) = (value, value);
        }
        input
    }

    /// A value with `count` new constructors, for the site at `place`. It holds `kept`, if it can.
    pub fn sprout(
        &mut self,
        shape: ShapeId,
        count: usize,
        place: Option<usize>,
        kept: &[Pair],
    ) -> Pair {
        let mut slots = Slots::new();
        let root = self.template(shape, &mut slots);
        for _ in 0..count {
            let Some((at, id)) = self.open_slot(&slots, None) else { break };
            let Some(parts) = self.rng.choice(&self.grammar[id].conses) else { continue };
            slots[at] = Slot::Template(self.cons_template(*parts, &mut slots));
        }
        for kept in kept {
            if let Some((at, _)) = self.open_slot(&slots, Some(shape)) {
                slots[at] = Slot::Filled(*kept);
            }
        }
        let mut at = 0;
        while let Some(slot) = slots.get(at).copied() {
            if let Slot::Open(id) = slot {
                let reused = place.filter(|_| at > 0).and_then(|it| self.reused(id, it, kept));
                slots[at] = reused.map_or_else(|| self.leaf(id, &mut slots), Slot::Filled);
            }
            at += 1;
        }
        let own = self.filled(root, &slots, 0);
        let differs = slots.iter().any(|it| matches!(it, Slot::Filled([a, b]) if a != b));
        [own, if differs { self.filled(root, &slots, 1) } else { own }]
    }

    fn open_slot(&mut self, slots: &Slots, shape: Option<ShapeId>) -> Option<(usize, ShapeId)> {
        let mut open = slots.iter().enumerate().filter_map(|(at, slot)| match slot {
            Slot::Open(id) if shape.is_none_or(|it| it == *id) => Some((at, *id)),
            _ => None,
        });
        open.nth(self.rng.usize(..open.clone().count().max(1)))
    }

    /// Perhaps a part of what is being replaced, of the rest of the input, or of another one.
    fn reused(&mut self, id: ShapeId, place: usize, kept: &[Pair]) -> Option<Pair> {
        let all = &self.sites.all;
        let range = match self.rng.u8(..16) {
            0..8 if kept.is_empty() => place + 1..all[place].end,
            0..8 => return None,
            8..13 => 0..all.len(),
            _ => return Some(self.rng.choice(self.spares.pieces(id))?.values),
        };
        Some(self.sites.like(id, range, self.rng)?.values)
    }

    fn leaf(&mut self, id: ShapeId, slots: &mut Slots) -> Slot {
        let rule = &self.grammar[id];
        match rule.smallest.filter(|_| !rule.has_atoms() && !self.is_ample()) {
            Some(parts) => Slot::Template(self.cons_template(parts, slots)),
            None => Slot::Filled([self.atom(id); 2]),
        }
    }

    /// Chooses all but the recursive parts.
    fn template(&mut self, id: ShapeId, slots: &mut Slots) -> MachineValue {
        let rule = &self.grammar[id];
        if rule.is_recursive {
            slots.push(Slot::Open(id));
            return MachineValue::hole(InputHole(slots.len() as u32 - 1));
        }
        let options = rule.conses.len() + usize::from(rule.has_atoms());
        match rule.conses.get(self.rng.usize(..options.max(1))) {
            Some(parts) if !self.is_ample() => deep(|| self.cons_template(*parts, slots)),
            _ => self.atom(id),
        }
    }

    fn cons_template(&mut self, parts: (ShapeId, ShapeId), slots: &mut Slots) -> MachineValue {
        self.conses += 1;
        let (car, cdr) = (self.template(parts.0, slots), self.template(parts.1, slots));
        self.heap.cons(car, cdr)
    }

    fn filled(&mut self, template: MachineValue, slots: &Slots, side: usize) -> MachineValue {
        if let ValueView::Hole(hole) = template.view() {
            return match slots[hole.0 as usize] {
                Slot::Template(inner) => deep(|| self.filled(inner, slots, side)),
                Slot::Filled(values) => values[side],
                Slot::Open(_) => MachineValue::NIL,
            };
        }
        let Some(parts) = self.heap.parts(template) else { return template };
        let filled = parts.map(|it| self.filled(it, slots, side));
        if filled == parts { template } else { self.heap.cons(filled[0], filled[1]) }
    }
}

//! The arena that holds the machine's conses, and the passage between objects and values.
//!
//! It is truncated after each run. Fuel bounds allocation, so there is no collector and no
//! reference count.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{InputHole, MachineValue, Stuck, ValueView};
use crate::budget::deep;
use crate::lisp::{Cons, Object, number};

/// 128 MB of conses, or as much of strings and numbers.
const MAX_CELLS: usize = 8 << 20;

/// Below this many conses, copying a shared part again is cheaper than remembering it.
const WORTH_SHARING: usize = 64;

/// A comparison that takes more steps than this, and than the heap has cells, is going through
/// shared parts again. From then on it remembers the pairs that it has seen.
const FORGETFUL_STEPS: usize = 4096;
const MAX_REMEMBERED_PAIRS: usize = 1 << 20;

#[derive(Default)]
pub struct Heap {
    pub(super) cells: Vec<[MachineValue; 2]>,
    boxes: Vec<Object>,
    /// The size of the boxes, in cells.
    boxed_weight: usize,
    /// What each hole has been filled with.
    holes: Vec<Option<MachineValue>>,
    /// The objects that some cells were copied from, by rising index.
    origins: Vec<(usize, Object)>,
}

/// A state of the heap to go back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapMark {
    cells: usize,
    boxes: usize,
    boxed_weight: usize,
    holes: usize,
}

impl HeapMark {
    /// Whether `value` is a cons that was made before it.
    pub fn holds(self, value: MachineValue) -> bool {
        value.as_cons().is_some_and(|cell| cell < self.cells)
    }

    /// How many conses were made between it and `value`, if that is a later cons.
    #[inline]
    pub fn conses_until(self, value: MachineValue) -> Option<usize> {
        value.as_cons()?.checked_sub(self.cells)
    }

    #[inline]
    pub fn conses_since(self, heap: &Heap) -> usize {
        heap.cells() - self.cells
    }
}

impl Heap {
    pub fn mark(&self) -> HeapMark {
        let Heap { cells, boxes, boxed_weight, holes, .. } = self;
        HeapMark {
            cells: cells.len(),
            boxes: boxes.len(),
            boxed_weight: *boxed_weight,
            holes: holes.len(),
        }
    }

    /// Frees everything made since `mark`.
    pub fn release(&mut self, mark: HeapMark) {
        self.cells.truncate(mark.cells);
        self.boxes.truncate(mark.boxes);
        self.boxed_weight = mark.boxed_weight;
        self.holes.truncate(mark.holes);
        self.origins.truncate(self.origins.partition_point(|(index, _)| *index < mark.cells));
    }

    pub(super) fn is_full(&self) -> bool {
        self.cells.len() + self.boxed_weight > MAX_CELLS
    }

    #[inline]
    pub fn cons(&mut self, car: MachineValue, cdr: MachineValue) -> MachineValue {
        self.cells.push([car, cdr]);
        MachineValue::cons(self.cells.len() - 1)
    }

    #[inline]
    pub fn parts(&self, value: MachineValue) -> Option<[MachineValue; 2]> {
        value.as_cons().map(|cell| self.cells[cell])
    }

    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    pub fn new_hole(&mut self) -> InputHole {
        self.holes.push(None);
        InputHole(self.holes.len() as u32 - 1)
    }

    /// `None` empties the hole again.
    pub fn fill(&mut self, hole: InputHole, value: Option<MachineValue>) {
        self.holes[hole.0 as usize] = value;
    }

    /// `value` itself, or what fills it if it is a hole.
    #[inline]
    pub fn resolve(&self, mut value: MachineValue) -> Result<MachineValue, Stuck> {
        while let ValueView::Hole(hole) = value.view() {
            value = self.holes[hole.0 as usize].ok_or(Stuck::Demands(hole))?;
        }
        Ok(value)
    }

    /// The part that the `steps` of a path lead to.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        mut value: MachineValue,
        mut steps: u32,
    ) -> Result<MachineValue, Stuck> {
        while steps > 1 {
            match value.as_cons() {
                Some(cell) => (value, steps) = (self.cells[cell][steps as usize & 1], steps >> 1),
                None if value.is_hole() => value = self.resolve(value)?,
                None => return Ok(MachineValue::NIL),
            }
        }
        Ok(value)
    }

    pub fn import(&mut self, object: &Object) -> MachineValue {
        match object {
            Object::Cons(_) => self.copy_in(object, false, &mut FxHashMap::default()),
            atom => self.import_atom(atom),
        }
    }

    /// As [`Heap::import`], but exporting a part gives back the very same object, with its place.
    pub(super) fn import_remembering(&mut self, object: &Object) -> MachineValue {
        self.copy_in(object, true, &mut FxHashMap::default())
    }

    #[inline]
    fn import_atom(&mut self, atom: &Object) -> MachineValue {
        let immediate = match atom {
            Object::Int(n) => MachineValue::int(*n),
            Object::Symbol(symbol) => Some(MachineValue::symbol(*symbol)),
            Object::Char(code) => Some(MachineValue::character(*code)),
            _ => None,
        };
        immediate.unwrap_or_else(|| {
            self.boxed_weight += 6 + atom_bytes(atom) / size_of::<[MachineValue; 2]>();
            self.boxes.push(atom.clone());
            MachineValue::boxed(self.boxes.len() - 1)
        })
    }

    fn copy_in(
        &mut self,
        object: &Object,
        remember: bool,
        shared: &mut FxHashMap<*const Cons, MachineValue>,
    ) -> MachineValue {
        let Object::Cons(pair) = object else { return self.import_atom(object) };
        if object.conses() < WORTH_SHARING {
            let [car, cdr] =
                [&pair.car, &pair.cdr].map(|part| self.copy_in(part, remember, shared));
            return self.cons_from(object, car, cdr, remember);
        }
        // A long spine is walked by a loop, which needs no stack.
        let (mut spine, mut rest) = (Vec::new(), object);
        let mut value = loop {
            match rest {
                Object::Cons(pair) if rest.conses() >= WORTH_SHARING => {
                    let key = (Arc::strong_count(pair) > 1).then_some(Arc::as_ptr(pair));
                    if let Some(known) = key.and_then(|key| shared.get(&key)) {
                        break *known;
                    }
                    spine.push((rest, key));
                    rest = &pair.cdr;
                }
                _ => break self.copy_in(rest, remember, shared),
            }
        };
        for (tail, key) in spine.into_iter().rev() {
            let car = deep(|| self.copy_in(tail.car(), remember, shared));
            value = self.cons_from(tail, car, value, remember);
            shared.extend(key.map(|key| (key, value)));
        }
        value
    }

    fn cons_from(
        &mut self,
        origin: &Object,
        car: MachineValue,
        cdr: MachineValue,
        remember: bool,
    ) -> MachineValue {
        if remember {
            self.origins.push((self.cells.len(), origin.clone()));
        }
        self.cons(car, cdr)
    }

    /// Fails on a hole that is still empty.
    pub fn export(&self, value: MachineValue) -> Result<Object, Stuck> {
        self.copy_out(value, &mut FxHashMap::default())
    }

    fn copy_out(
        &self,
        value: MachineValue,
        shared: &mut FxHashMap<usize, Object>,
    ) -> Result<Object, Stuck> {
        let mut spine = Vec::new();
        let mut rest = self.resolve(value)?;
        let mut object = loop {
            let Some(index) = rest.as_cons() else { break self.atom(rest) };
            let origin = self.origins.binary_search_by_key(&index, |(index, _)| *index);
            if let Some(known) = origin.ok().map(|at| &self.origins[at].1).or(shared.get(&index)) {
                break known.clone();
            }
            spine.push(index);
            rest = self.resolve(self.cells[index][1])?;
        };
        for index in spine.into_iter().rev() {
            let car = deep(|| self.copy_out(self.cells[index][0], shared))?;
            object = Object::cons(car, object);
            if object.conses() >= WORTH_SHARING {
                shared.insert(index, object.clone());
            }
        }
        Ok(object)
    }

    /// The atom that a resolved value is. A cons gives `nil`.
    pub fn atom(&self, value: MachineValue) -> Object {
        match value.view() {
            ValueView::Int(n) => Object::Int(n),
            ValueView::Symbol(symbol) => Object::Symbol(symbol),
            ValueView::Char(code) => Object::Char(code),
            ValueView::Boxed(index) => self.boxes[index].clone(),
            ValueView::Cons(_) | ValueView::Hole(_) => Object::NIL,
        }
    }

    /// ACL2's `equal`, which takes `fuel` for each pair of conses. It demands a hole only if no
    /// other part settles the answer.
    pub(super) fn equal(
        &self,
        a: MachineValue,
        b: MachineValue,
        fuel: &mut i64,
    ) -> Result<bool, Stuck> {
        self.compare(a, b, fuel, |_, _| {})
    }

    /// The first part of `a` or `b` that is no hole, and that has `hole` opposite it in the other.
    pub(super) fn opposite(
        &self,
        hole: InputHole,
        a: MachineValue,
        b: MachineValue,
        mut fuel: i64,
    ) -> Option<MachineValue> {
        let mut found = None;
        _ = self.compare(a, b, &mut fuel, |a, b| {
            for (one, other) in [(a, b), (b, a)] {
                if one == MachineValue::hole(hole) {
                    found = found.or(self.resolve(other).ok());
                }
            }
        });
        found
    }

    /// Tells `on_open` of the pairs of parts that a hole keeps it from comparing.
    fn compare(
        &self,
        a: MachineValue,
        b: MachineValue,
        fuel: &mut i64,
        mut on_open: impl FnMut(MachineValue, MachineValue),
    ) -> Result<bool, Stuck> {
        let mut pending = smallvec::SmallVec::<[(MachineValue, MachineValue); 16]>::new();
        let (mut answer, mut seen) = (Ok(true), FxHashSet::default());
        let repeats_below = *fuel - self.cells.len().max(FORGETFUL_STEPS) as i64;
        pending.push((a, b));
        while let Some((a, b)) = pending.pop() {
            if a == b {
                continue;
            }
            let (a, b) = match (self.resolve(a), self.resolve(b)) {
                (Ok(a), Ok(b)) => (a, b),
                (Err(demand), _) | (_, Err(demand)) => {
                    on_open(a, b);
                    answer = answer.and(Err(demand));
                    continue;
                }
            };
            match (a.view(), b.view()) {
                _ if a == b => {}
                (ValueView::Cons(i), ValueView::Cons(j)) => {
                    *fuel -= 1;
                    if *fuel < 0 {
                        return Err(Stuck::OutOfFuel(None));
                    }
                    if *fuel < repeats_below && is_repeat(&mut seen, (i as u32, j as u32)) {
                        continue;
                    }
                    let ([car_a, cdr_a], [car_b, cdr_b]) = (self.cells[i], self.cells[j]);
                    pending.extend([(cdr_a, cdr_b), (car_a, car_b)]);
                }
                (ValueView::Boxed(i), ValueView::Boxed(j)) if self.boxes[i] == self.boxes[j] => {}
                _ => return Ok(false),
            }
        }
        answer
    }
}

#[cold]
fn is_repeat(seen: &mut FxHashSet<(u32, u32)>, pair: (u32, u32)) -> bool {
    if seen.len() < MAX_REMEMBERED_PAIRS { !seen.insert(pair) } else { seen.contains(&pair) }
}

fn atom_bytes(atom: &Object) -> usize {
    match atom {
        Object::String(bytes) => bytes.len(),
        _ => number::size_in_bits(atom) as usize / 8,
    }
}

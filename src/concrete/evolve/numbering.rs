//! Edits of many integers at once, for those that must keep a relation to each other.

use smallvec::SmallVec;

use crate::eval::{Heap, MachineValue};

/// Adds `amount` to each integer from `from` up.
pub fn shift(value: MachineValue, from: i64, amount: i64, heap: &mut Heap) -> MachineValue {
    let Some(parts) = heap.parts(value) else {
        let moved = value.as_int().filter(|n| *n >= from).map(|n| (n + amount).max(0));
        return moved.and_then(MachineValue::int).unwrap_or(value);
    };
    let shifted = parts.map(|it| shift(it, from, amount, heap));
    if shifted == parts { value } else { heap.cons(shifted[0], shifted[1]) }
}

/// Makes the `field`th integer of each list in `value` rise from left to right. If `is_infix`, it
/// counts as lying after the first of the list's branches, wherever it is written.
pub fn renumber(
    value: MachineValue,
    field: usize,
    is_infix: bool,
    heap: &mut Heap,
) -> MachineValue {
    Renumbering { field, is_infix, next: 1, heap }.of(value)
}

struct Renumbering<'a> {
    field: usize,
    is_infix: bool,
    /// Odd, which leaves room for a key between any two.
    next: i64,
    heap: &'a mut Heap,
}

impl Renumbering<'_> {
    fn of(&mut self, value: MachineValue) -> MachineValue {
        let (mut items, mut end) = (SmallVec::<[MachineValue; 8]>::new(), value);
        while let Some([car, cdr]) = self.heap.parts(end) {
            items.push(car);
            end = cdr;
        }
        let places = 0..items.len();
        let key = places.clone().filter(|at| items[*at].as_int().is_some()).nth(self.field);
        let branch =
            places.clone().find(|at| items[*at].is_cons() || items[*at] == MachineValue::NIL);
        let turn = if self.is_infix { key.max(branch) } else { key };
        for at in places {
            items[at] = if items[at].is_cons() { self.of(items[at]) } else { items[at] };
            if let Some(key) = key.filter(|_| turn == Some(at)) {
                items[key] = MachineValue::int(self.next).unwrap_or(items[key]);
                self.next += 2;
            }
        }
        items.into_iter().rev().fold(end, |rest, item| self.heap.cons(item, rest))
    }
}

//! Remembers the values of recursions on numbers, such as a logarithm by halving, for as long as that
//! pays. The tables outlive a run.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Heap, MachineValue};
use crate::lisp::{Object, number};
use crate::logic::{FunctionId, Primitive, Term, TermKind, World};

const MAX_ARGUMENTS: usize = 4;
const MAX_ENTRIES: usize = 20_000;
const MAX_KEY_BITS: u64 = 8_192;

/// The fuel for a look into a table. A call is remembered if it took several times as much.
pub const LOOKUP_FUEL: i64 = 4;
const WORTH_REMEMBERING: i64 = 6 * LOOKUP_FUEL;

/// A table is given up once it has cost this much more fuel than it saved.
const MAX_LOSS: i64 = 4_000;
const MAX_CREDIT: i64 = 1_000_000;

type Key = SmallVec<[Object; MAX_ARGUMENTS]>;

#[derive(Default)]
pub struct CallMemo {
    /// With the fuel that each took.
    values: FxHashMap<Key, (Object, i64)>,
    credit: i64,
}

/// Whether the calls of `id` in `caller` go through a table. A loop would only fill it.
pub fn is_remembered(id: FunctionId, caller: Option<FunctionId>, world: &World) -> bool {
    let (function, outline) = (world.function(id), world.outline(id));
    let has = |primitive| outline.primitives.contains(&primitive);
    !function.built_in
        && outline.callees.contains(&id)
        && (1..=MAX_ARGUMENTS).contains(&function.formals.len())
        && !has(Primitive::Consp)
        && (caller != Some(id) || function.body().is_some_and(|it| calls_on_a_path(it, id) > 1))
}

fn calls_on_a_path(term: &Term, id: FunctionId) -> usize {
    let calls = |term| crate::budget::deep(|| calls_on_a_path(term, id));
    match term.kind() {
        TermKind::If([test, then, otherwise]) => calls(test) + calls(then).max(calls(otherwise)),
        kind => {
            usize::from(matches!(kind, TermKind::Call(it, _) if *it == id))
                + term.children().map(calls).sum::<usize>()
        }
    }
}

fn atom(value: MachineValue, heap: &Heap) -> Option<Object> {
    let value = heap.resolve(value).ok().filter(|it| !it.is_cons())?;
    Some(heap.atom(value)).filter(|it| number::size_in_bits(it) <= MAX_KEY_BITS)
}

impl CallMemo {
    pub fn is_in_use(&self) -> bool {
        self.credit > -MAX_LOSS
    }

    #[inline(never)]
    pub fn recall(&mut self, arguments: &[MachineValue], heap: &mut Heap) -> Option<MachineValue> {
        self.credit -= LOOKUP_FUEL;
        if !self.is_in_use() {
            self.values = FxHashMap::default();
        }
        let key = arguments.iter().map(|it| atom(*it, heap)).collect::<Option<Key>>()?;
        let (value, fuel) = self.values.get(&key)?;
        self.credit = (self.credit + fuel).min(MAX_CREDIT);
        Some(heap.import(value))
    }

    /// A value may be an atom, or a few, as from `mv`.
    #[inline(never)]
    pub fn remember(
        &mut self,
        arguments: &[MachineValue],
        value: MachineValue,
        fuel: i64,
        heap: &Heap,
    ) {
        let entry = || {
            let (mut items, mut rest) = (Vec::new(), value);
            while let Some(cell) = rest.as_cons().filter(|_| items.len() < MAX_ARGUMENTS) {
                items.push(atom(heap.cells[cell][0], heap)?);
                rest = heap.cells[cell][1];
            }
            let key = arguments.iter().map(|it| atom(*it, heap)).collect::<Option<Key>>()?;
            Some((key, (Object::dotted(items, atom(rest, heap)?), fuel)))
        };
        if fuel >= WORTH_REMEMBERING {
            if self.values.len() >= MAX_ENTRIES {
                self.values.clear();
            }
            self.values.extend(entry());
        }
    }
}

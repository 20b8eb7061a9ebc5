//! The prelude's commonest walks down a list, done without a call for each cons.

use super::{Heap, MachineValue};
use crate::logic::Function;

/// As many conses take one unit of fuel.
const STEPS_PER_FUEL: i64 = 4;

/// A longer list is left to the definition, which the fuel can cut off.
const MAX_STEPS: i64 = 4_096;

#[derive(Clone, Copy, Debug)]
pub enum ListWalk {
    Len,
    TrueListp,
    Nth,
    Member,
    Assoc,
}

impl ListWalk {
    pub fn of(function: &Function) -> Option<ListWalk> {
        Some(match function.name.acl2_name() {
            _ if !function.built_in => return None,
            "LEN" => ListWalk::Len,
            "TRUE-LISTP" => ListWalk::TrueListp,
            "NTH" => ListWalk::Nth,
            "MEMBER-EQUAL" => ListWalk::Member,
            "ASSOC-EQUAL" => ListWalk::Assoc,
            _ => return None,
        })
    }

    /// The value, and the fuel that it took. `None` leaves it to the definition, as at an empty hole.
    #[inline]
    pub fn apply(self, arguments: &[MachineValue], heap: &Heap) -> Option<(MachineValue, i64)> {
        let known = |value| heap.resolve(value).ok();
        let (key, mut rest) = match self {
            ListWalk::Len | ListWalk::TrueListp => (MachineValue::NIL, known(arguments[0])?),
            _ => (known(arguments[0]).filter(|it| it.is_immediate())?, known(arguments[1])?),
        };
        let mut steps = 0;
        let value = loop {
            let Some([first, next]) = heap.parts(rest) else {
                break match self {
                    ListWalk::Len => MachineValue::int(steps)?,
                    ListWalk::TrueListp => MachineValue::boolean(rest == MachineValue::NIL),
                    _ => MachineValue::NIL,
                };
            };
            match self {
                ListWalk::Nth if key.as_int().is_none_or(|at| at <= steps) => break first,
                ListWalk::Member if known(first)? == key => break rest,
                ListWalk::Assoc if known(heap.follow(first, 0b10).ok()?)? == key => break first,
                _ if steps == MAX_STEPS => return None,
                _ => (rest, steps) = (known(next)?, steps + 1),
            }
        };
        Some((value, 1 + steps / STEPS_PER_FUEL))
    }
}

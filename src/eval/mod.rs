//! Runs terms on objects with ACL2's logical semantics, on fuel.
//!
//! **Invariant.** A run gives the value that ACL2's logic gives, or says why it has none, and
//! always ends.
//!
//! A term is compiled once to register code. The machine keeps its own stack and heap, so no
//! program can overflow the host's stack, and freeing a run's garbage is one truncation.
//!
//! The prelude is Lisp, shared by every engine. Integer functions whose definitions go through
//! rationals or unary recursion (`floor`, `ash`, `logand` and kin) also have [`native`] versions.

mod code;
mod compile;
mod heap;
mod lists;
mod machine;
mod memo;
mod native;
mod primitive;
mod probe;
mod quantifier;
mod question;
mod run;
mod seek;
pub mod surcharge;
#[cfg(test)]
mod tests;
mod value;

pub use heap::{Heap, HeapMark};
pub use machine::{EntryPoint, Machine};
pub use native::apply_native;
pub use primitive::apply_primitive;
pub use probe::{Probe, RunObserver};
pub use quantifier::{CallPattern, Decider, Decision, GroundCall};
pub use question::HoleQuestion;
pub use run::{FUEL_PER_UNIT, Snapshot};
pub use value::{InputHole, MachineValue, ValueView};

use crate::budget::Stop;
use crate::logic::{FunctionId, World};

/// Why a run gave no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuck {
    /// The fuel or the stack ran out, in this function if one was running.
    OutOfFuel(Option<FunctionId>),
    /// A number or the heap outgrew its limit.
    TooLarge,
    /// The function has no definition to run.
    Undefined(FunctionId),
    /// Nothing that this function seeks was found, and it was not shown that nothing exists.
    Unsettled(FunctionId),
    /// The logic does not fix this value, as for `pkg-witness` of an unknown package.
    Unspecified,
    /// The run needs to know what is in this hole, and can be resumed once it is filled.
    Demands(InputHole),
    Stopped(Stop),
}

impl Stuck {
    pub fn describe(self, world: &World) -> String {
        let name = |id| world.function(id).name;
        match self {
            Stuck::OutOfFuel(Some(id)) => format!("a run of {} was cut off", name(id)),
            Stuck::OutOfFuel(None) => "the evaluation did not finish".to_owned(),
            Stuck::TooLarge => "a value grew too large to compute".to_owned(),
            Stuck::Undefined(id) if world.function(id).is_outside_contract => {
                format!("{} is called outside its contract", name(id))
            }
            Stuck::Undefined(id) => format!("the logic does not determine {}", name(id)),
            Stuck::Unsettled(id) => format!("the quantifier of {} was not decided", name(id)),
            Stuck::Unspecified | Stuck::Demands(_) => "the logic leaves a value open".to_owned(),
            Stuck::Stopped(stop) => stop.to_string(),
        }
    }
}

impl From<Stop> for Stuck {
    fn from(stop: Stop) -> Stuck {
        Stuck::Stopped(stop)
    }
}

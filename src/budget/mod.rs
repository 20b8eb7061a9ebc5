//! Resource units, deadlines, cancellation and memory.
//!
//! Work is counted in deterministic units, so that a run can be repeated exactly. One unit is about
//! 0.1 to 1 µs on one core. The clock is only an outer limit.

mod limits;
mod memory;
mod meter;

pub use limits::{Cancel, Limits, Stop};
pub use memory::MemoryWatch;
pub use meter::{Meter, Supervisor};

/// The bytes that a program's first thread has on Linux. Some recursions, such as the dropping of an
/// Alloy term, do not go through [`deep`], so a thread that loads or checks needs as many.
pub const MAIN_STACK: usize = 8 << 20;

/// Runs one level of a recursion whose depth the input decides, growing the stack if need be.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}

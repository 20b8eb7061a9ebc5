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

/// Runs one level of a recursion whose depth the input decides, growing the stack if need be.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}

//! The relational engine: turns a conjecture's hypotheses into a relational problem over cons
//! trees, and enumerates its instances with the model finder.
//!
//! **Invariant.** Every assignment in the scope that satisfies the hypotheses is produced, once,
//! before the engine reports that there are no more. Assignments that differ only by renaming fresh
//! symbols count as one, unless a function reads symbols' names. Others may be produced too, but
//! only where part of a hypothesis is unknown; the evaluator drops them.
//!
//! The engine never sees the conclusion: the evaluator tests each instance. It suits inputs that
//! are hard to generate, and it finds hypotheses that nothing satisfies.
//!
//! These are unknown:
//!
//! - Recursion that does not descend, after 32 steps; and any recursion far longer than the scope
//!   explains.
//! - Arithmetic that mixes a ratio or a complex number with a varying integer. Comparisons are
//!   exact.
//! - `code-char`, `/`, `expt` and the bitwise functions of a varying integer, and a shift by a
//!   varying distance.
//! - Integers of more than about three times the scope's width.
//!
//! The solver may answer any question about an unknown object as it likes. No assignment is lost
//! that way, and the rest of the hypothesis still holds: one hard field does not free a whole
//! record.

mod arithmetic;
mod decode;
mod descent;
mod guard;
mod heap;
mod instances;
mod integer;
mod primitives;
mod problem;
mod structure;
mod sweep;
mod translate;
mod value;
mod variety;

pub use instances::HeapInstances;

#[cfg(test)]
mod tests;

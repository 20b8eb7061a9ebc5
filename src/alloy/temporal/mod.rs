//! Linear temporal logic with past, over lassos, on a model finder that knows nothing of time.
//!
//! A trace is an endless row of states, each with its own copy of the relations that change. A
//! *lasso* of length k repeats its states from some l < k on. Primes and `after` just name a later
//! state, even one beyond k, which is then tied to the state that it repeats. So only `until` and
//! its kin depend on k, and all else is translated once, for every length, into one solver.
//!
//! A formula about the past can differ between two rounds of the loop, but only for as many rounds
//! as its past operators nest (Latvala, Biere, Heljanko and Junttila).

mod lasso;
mod operators;
mod outline;
mod search;
mod tense;
#[cfg(test)]
mod tests;
mod trace;
mod unroll;

pub use operators::{always, apply, prime};
pub use search::TraceSearch;
pub use trace::{Replay, Trace};

//! Faults of a file other than false conjectures: contracts, guards, termination and tests.

mod auditor;
pub mod guard;
pub mod termination;
pub mod test;
pub mod witness;

pub use auditor::{Auditor, Inputs};

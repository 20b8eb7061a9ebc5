//! Faults of a file other than false conjectures: contracts, guards, termination and tests.

mod auditor;
pub mod guard;
pub mod termination;
pub mod test;
pub mod witness;

pub use auditor::{Auditor, Inputs};

pub enum Finding {
    /// Of an ACL2s function or property.
    Contract(guard::Fault),
    Guard(guard::Fault),
    Termination(termination::Fault),
    Check(test::Fault),
}

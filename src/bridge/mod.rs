//! Carries ACL2 to Alloy and back: hypotheses and bindings as Alloy's text, and the instances of a
//! user's Alloy predicate as inputs.
//!
//! **Invariant.** An emitted model has every assignment in its scope that satisfies the hypotheses,
//! and says so where it has more. Inputs that are drawn from a model support no claim of coverage.

pub mod drawn;
pub mod emit;
pub mod instance_files;

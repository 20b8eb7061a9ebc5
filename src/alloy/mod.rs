//! The alloy module.

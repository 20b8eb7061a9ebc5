//! The logic module.

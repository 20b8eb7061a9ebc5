//! The constree module.

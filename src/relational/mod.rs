//! The relational module.

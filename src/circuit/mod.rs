//! The circuit module.

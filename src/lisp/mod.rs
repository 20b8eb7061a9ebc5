//! The lisp module.

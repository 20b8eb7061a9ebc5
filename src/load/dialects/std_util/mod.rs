//! The macros of `std/util`. Their only state is the signatures that `define` has seen.

pub mod aggregate;
pub mod binders;
pub mod collections;
pub mod define;
pub mod formals;
pub mod layout;
pub mod record;
pub mod returns;

pub use returns::Signatures;

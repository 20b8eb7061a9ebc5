//! Where text comes from, places in it, and faults at those places. It knows no language.

mod diagnostic;
pub mod files;
mod place;
mod printable;

pub use diagnostic::Diagnostic;
pub use place::{Location, Place, SourceFile, Sources, is_export};
pub use printable::printable;

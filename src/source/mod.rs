//! Where text comes from, places in it, and faults at those places. It knows no language.

mod access;
mod confinement;
mod diagnostic;
mod encoding;
pub mod files;
mod place;
mod printable;
mod sightings;

pub use access::Files;
pub use confinement::{Confinement, OffLimits};
pub use diagnostic::Diagnostic;
pub use encoding::wide_encoding;
pub use place::{Location, Place, SourceFile, Sources, Span, is_export};
pub use printable::printable;
pub use sightings::Sightings;

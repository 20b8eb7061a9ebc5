//! ACL2 objects, packages, the printer and the reader.

mod diagnostic;
pub mod files;
pub mod latin1;
pub mod number;
mod object;
mod package;
mod printable;
mod printer;
mod reader;
mod serialized;
mod source;
mod symbol;
mod version;

pub use diagnostic::Diagnostic;
pub use object::{Complex, Cons, Object};
pub use package::{Package, Packages};
pub use printable::printable;
pub use printer::Printer;
pub use reader::{Head, ReadContext, Reader, form_length, host_marker, read_all};
pub use serialized::Serialized;
pub use source::{Location, Place, SourceFile, Sources, is_export};
pub use symbol::Symbol;
pub(crate) use symbol::sym;
pub use version::Version;

/// Runs one level of a recursion whose depth the input decides, growing the stack if need be.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}

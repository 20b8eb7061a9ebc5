//! ACL2 objects, packages, the printer and the reader.

pub mod latin1;
pub mod number;
mod object;
mod package;
mod printer;
mod reader;
mod serialized;
mod symbol;
mod version;

pub use object::{Complex, Cons, Object};
pub use package::{Package, Packages};
pub use printer::Printer;
pub use reader::{
    Head, ReadContext, Reader, after_blank, form_length, host_marker, is_constituent, read_all,
};
pub use serialized::Serialized;
pub use symbol::Symbol;
pub(crate) use symbol::sym;
pub use version::Version;

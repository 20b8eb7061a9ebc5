//! Terms, the world of definitions, and conjectures.

mod call_graph;
mod conjecture;
mod outline;
mod parts;
mod primitive;
mod records;
mod term;
mod trusting;
mod world;

pub use conjecture::{Conjecture, Interpretation};
pub use outline::Outline;
pub use parts::ConjecturePart;
pub use primitive::{Native, Primitive};
pub use records::{RecordType, RecordTypes};
pub use term::{Term, TermKind};
pub use world::{Function, FunctionId, Meaning, World};

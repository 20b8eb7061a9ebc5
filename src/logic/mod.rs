//! Terms, the world of definitions and conjectures, with the tools that every pass over them needs.
//!
//! **Invariant.** A term never changes and a world only grows, so searches share both while the
//! loader goes on. Every function that a conjecture can reach has its meaning.

mod bindings;
mod call_graph;
mod conjecture;
mod digest;
mod outline;
mod parts;
mod primitive;
mod recast;
mod records;
mod rewiring;
mod sharing;
mod term;
mod trusting;
mod truth;
mod world;

pub use bindings::Bindings;
pub use conjecture::{Conjecture, Interpretation, Reading};
pub use outline::Outline;
pub use parts::ConjecturePart;
pub use primitive::{Native, Primitive};
pub use recast::{Hints, Recast, RecastKind, Steps};
pub use records::{RecordType, RecordTypes};
pub use rewiring::Rewiring;
pub use sharing::share_calls;
pub use term::{Term, TermKind};
pub use world::{Function, FunctionId, Meaning, Role, World};

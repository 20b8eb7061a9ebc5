//! ACL2 objects as relations: the heap, the translator of hypotheses, and the decoder.

mod arithmetic;
mod decode;
mod descent;
pub mod drawn;
pub mod emit;
mod guard;
mod heap;
pub mod instance_files;
mod instances;
mod integer;
mod primitives;
mod problem;
mod structure;
mod sweep;
mod translate;
mod value;
mod variety;

pub use instances::Instances;

#[cfg(test)]
mod tests;

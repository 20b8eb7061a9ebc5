//! ACL2 objects as relations: the heap, the translator of hypotheses, and the decoder.

mod arithmetic;
mod decode;
mod descent;
mod guard;
mod heap;
mod instances;
mod integer;
mod primitives;
mod problem;
mod structure;
mod sweep;
mod translate;
mod value;
mod variety;

pub use instances::HeapInstances;

#[cfg(test)]
mod tests;

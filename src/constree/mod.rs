//! ACL2 objects as relations: the heap, the translator of hypotheses, and the decoder.

mod instances;

pub use instances::Instances;

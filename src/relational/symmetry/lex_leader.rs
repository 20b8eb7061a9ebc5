//! Asks that no exchange of neighbouring atoms makes an instance lexicographically greater.
//!
//! All comparisons read the tuples in one order, so the greatest renaming of an instance passes every
//! one of them, and also any prefix of them.

use itertools::Itertools;

use super::{AtomClass, swapped};
use crate::budget::Stop;
use crate::circuit::{Bit, Circuit};
use crate::relational::UniverseAtom;
use crate::relational::matrix::{Matrix, Packing};

/// Compares at most `length` pairs of tuples for each exchange, reading the matrices in order.
pub fn lex_leader<'a>(
    classes: &[AtomClass],
    matrices: impl Iterator<Item = &'a Matrix>,
    length: usize,
    packing: Packing,
    circuit: &mut Circuit,
) -> Result<Bit, Stop> {
    let open = matrices.filter(|matrix| matrix.bits().any(|bit| bit != Bit::TRUE));
    let matrices = open.collect_vec();
    let mut ordered = Vec::new();
    for pair in classes.iter().flat_map(|class| class.windows(2)) {
        let mut compared = Vec::new();
        for matrix in &matrices {
            if compared.len() < length {
                circuit.charge(matrix.len() as u64 / 16)?;
                compared.extend(moved(matrix, [pair[0], pair[1]], packing));
            }
        }
        compared.truncate(length);
        let mut equal_so_far = Bit::TRUE;
        for (own, image) in compared {
            ordered.push(circuit.or_all([!equal_so_far, own, !image]));
            // Given the clause above, the two are equal unless `own` alone is true.
            let not_greater = circuit.implies(own, image);
            equal_so_far = circuit.and(equal_so_far, not_greater);
        }
    }
    Ok(circuit.and_all(ordered))
}

/// The bits of each two tuples that the exchange maps to each other, by the earlier of them.
fn moved(
    matrix: &Matrix,
    pair: [UniverseAtom; 2],
    packing: Packing,
) -> impl Iterator<Item = (Bit, Bit)> {
    let keys = matrix.entries().iter().filter_map(|&(key, _)| {
        let image = packing.pack(swapped(packing.unpack(key, matrix.arity()), pair));
        (key != image).then(|| (key.min(image), key.max(image)))
    });
    let bits = keys.sorted_unstable().dedup().map(|(a, b)| (matrix.get(a), matrix.get(b)));
    bits.filter(|(own, image)| own != image)
}

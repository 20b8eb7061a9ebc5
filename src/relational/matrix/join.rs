//! The relational join.

use super::{Matrix, MatrixEntry};
use crate::circuit::Circuit;
use crate::relational::{FinderError, FinderOptions};

impl Matrix {
    pub fn join(
        &self,
        other: &Matrix,
        circuit: &mut Circuit,
        options: &FinderOptions,
    ) -> Result<Matrix, FinderError> {
        let (packing, rest) = (self.packing, other.arity - 1);
        let arity = self.arity - 1 + rest;
        let head = |entry: &MatrixEntry| packing.split(entry.0, 1).0;
        let mut entries = Vec::new();
        let mut paths: Vec<MatrixEntry> = Vec::new();
        for group in self.entries.chunk_by(|a, b| head(a) == head(b)) {
            paths.clear();
            for &(key, bit) in group {
                let row = other.row(packing.split(key, 1).1).iter();
                paths
                    .extend(row.map(|far| (packing.split(far.0, rest).1, circuit.and(bit, far.1))));
            }
            paths.sort_unstable_by_key(|path| path.0);
            for parallel in paths.chunk_by(|a, b| a.0 == b.0) {
                let key = packing.concat(head(&group[0]), parallel[0].0, rest);
                entries.push((key, circuit.or_all(parallel.iter().map(|path| path.1))));
            }
            circuit.charge((group.len() + paths.len()) as u64 / 8)?;
            options.admit(arity, entries.len() as u128)?;
        }
        Ok(Matrix::new(packing, arity, entries))
    }
}

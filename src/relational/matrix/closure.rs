//! The transitive closure, by Warshall's algorithm: at most n³ gates, where squaring takes n³ log n.

use itertools::{Itertools, iproduct};

use super::Matrix;
use crate::circuit::{Bit, Circuit};
use crate::relational::{FinderError, FinderOptions};

impl Matrix {
    pub fn closure(
        &self,
        circuit: &mut Circuit,
        options: &FinderOptions,
    ) -> Result<Matrix, FinderError> {
        let ends = self.entries.iter().flat_map(|entry| self.packing.unpack(entry.0, 2));
        let atoms = ends.sorted_unstable().dedup().collect_vec();
        let n = atoms.len();
        options.admit(2, (n as u128).pow(2))?;
        let mut reach = vec![Bit::FALSE; n * n];
        for &(key, bit) in self.entries() {
            let places = self.packing.unpack(key, 2).map(|a| atoms.partition_point(|&b| b < a));
            reach[places.fold(0, |cell, place| cell * n + place)] = bit;
        }
        for via in 0..n {
            let others = (0..n).filter(|&other| other != via);
            let targets =
                others.clone().filter(|to| reach[via * n + to] != Bit::FALSE).collect_vec();
            let sources = others.filter(|from| reach[from * n + via] != Bit::FALSE).collect_vec();
            for from in sources {
                for to in &targets {
                    let detour = circuit.and(reach[from * n + via], reach[via * n + to]);
                    reach[from * n + to] = circuit.or(reach[from * n + to], detour);
                }
                circuit.charge(1 + targets.len() as u64 / 32)?;
            }
        }
        let keys = iproduct!(&atoms, &atoms).map(|(&from, &to)| self.packing.pack([from, to]));
        Ok(self.like(keys.zip(reach).collect()))
    }
}

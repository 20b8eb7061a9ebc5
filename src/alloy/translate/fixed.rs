//! Which columns of an expression the other columns fix, in every instance that satisfies the
//! declarations. A set whose one column is fixed has at most one atom, and is cheaper to compare.

use std::ops::BitOr;

use crate::alloy::model::AlloySetOp;

/// A bit for each column, the first lowest. Columns beyond the 64th count as not fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fixed(u64);

impl Fixed {
    /// For a relation of at most one tuple.
    pub fn all(arity: usize) -> Fixed {
        Fixed(u64::MAX).first(arity)
    }

    pub fn has(self, column: usize) -> bool {
        self.skip(column).0 & 1 == 1
    }

    /// The same columns, when `count` more come before them.
    pub fn after(self, count: usize) -> Fixed {
        Fixed(self.0.unbounded_shl(count as u32))
    }

    fn skip(self, count: usize) -> Fixed {
        Fixed(self.0.unbounded_shr(count as u32))
    }

    fn first(self, count: usize) -> Fixed {
        Fixed(self.0 & !Fixed(u64::MAX).after(count).0)
    }

    pub fn transposed(self) -> Fixed {
        self.skip(1) | self.first(1).after(1)
    }

    /// `left_arity` is that of `a`.
    pub fn of_binary(op: AlloySetOp, a: Fixed, b: Fixed, left_arity: usize) -> Fixed {
        let shared = left_arity - 1;
        match op {
            AlloySetOp::Union | AlloySetOp::Override => Fixed::default(),
            AlloySetOp::Intersection => a | b,
            AlloySetOp::Difference | AlloySetOp::Range => a,
            AlloySetOp::Domain => b,
            AlloySetOp::Product => a | b.after(left_arity),
            // One side's columns stay fixed if the other side fixes the column that they share.
            AlloySetOp::Join => {
                let left = if b.has(0) { a.first(shared) } else { Fixed::default() };
                let right = if a.has(shared) { b.skip(1).after(shared) } else { Fixed::default() };
                left | right
            }
        }
    }
}

impl BitOr for Fixed {
    type Output = Fixed;

    fn bitor(self, other: Fixed) -> Fixed {
        Fixed(self.0 | other.0)
    }
}

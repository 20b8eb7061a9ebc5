//! The kinds of term, and what each means.

use std::rc::Rc;

use itertools::Either;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::linear::Linear;
use super::{Word, low_mask};
use crate::circuit::{Bit, Bus, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Product,
    /// Rounded down. As in ACL2, dividing `x` by zero gives 0 and leaves `x`.
    Quotient,
    Remainder,
    And,
    Or,
    Xor,
    /// Distances are naturals.
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// The bits from a place up: so many, or all.
    Slice(usize, Option<usize>),
    /// Of a natural: its bits up to the highest 1, and its ones.
    Length,
    Ones,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Wires(Bus),
    Sum(Rc<Linear>),
    Unary(Unary, Word),
    Binary(Binary, [Word; 2]),
    Ite(Bit, [Word; 2]),
}

impl Unary {
    pub fn apply(self, a: &BigInt) -> BigInt {
        match self {
            Unary::Slice(low, None) => a >> low,
            Unary::Slice(low, Some(count)) => (a >> low) & low_mask(count),
            Unary::Length => a.bits().into(),
            Unary::Ones => a.magnitude().count_ones().into(),
        }
    }
}

impl Binary {
    pub fn apply(self, a: &BigInt, b: &BigInt) -> BigInt {
        match self {
            Binary::Product => a * b,
            Binary::Quotient if b.is_zero() => BigInt::ZERO,
            Binary::Remainder if b.is_zero() => a.clone(),
            Binary::Quotient => a.div_floor(b),
            Binary::Remainder => a.mod_floor(b),
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Left => a << b.to_usize().unwrap_or(0),
            Binary::Right => a >> b.to_u64().unwrap_or(a.bits()).min(a.bits()),
        }
    }
}

impl Operation {
    pub fn operands(&self) -> impl Iterator<Item = &Word> {
        match self {
            Operation::Sum(sum) => Either::Left(sum.terms.iter().map(|it| &it.0)),
            Operation::Wires(_) => Either::Right([].iter()),
            Operation::Unary(_, operand) => Either::Right(std::slice::from_ref(operand).iter()),
            Operation::Binary(_, pair) | Operation::Ite(_, pair) => Either::Right(pair.iter()),
        }
    }

    /// Those that it reads itself.
    pub fn gates(&self) -> &[Bit] {
        match self {
            Operation::Wires(bus) => bus.bits(),
            Operation::Ite(test, _) => std::slice::from_ref(test),
            _ => &[],
        }
    }

    pub fn value<'a>(
        &'a self,
        of: impl Fn(&'a Word) -> &'a BigInt,
        truth: impl Fn(Bit) -> bool,
    ) -> BigInt {
        match self {
            Operation::Wires(bus) => number(bus.bits().iter().map(|it| truth(*it))),
            Operation::Sum(sum) => {
                sum.terms.iter().fold(sum.constant.clone(), |all, (word, by)| all + of(word) * by)
            }
            Operation::Unary(unary, a) => unary.apply(of(a)),
            Operation::Binary(binary, [a, b]) => binary.apply(of(a), of(b)),
            Operation::Ite(test, arms) => of(&arms[usize::from(!truth(*test))]).clone(),
        }
    }
}

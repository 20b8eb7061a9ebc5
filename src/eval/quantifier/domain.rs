//! What an unknown may still be.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::lisp::{Complex, Object, Symbol, number};
use crate::logic::Primitive;

/// A set of kinds of object.
pub type Kinds = u8;

pub const INTEGER: Kinds = 1;
pub const RATIO: Kinds = 2;
const COMPLEX: Kinds = 4;
pub const CONS: Kinds = 8;
const SYMBOL: Kinds = 16;
pub const CHARACTER: Kinds = 32;
const STRING: Kinds = 64;
pub const RATIONAL: Kinds = INTEGER | RATIO;
pub const NUMBER: Kinds = RATIONAL | COMPLEX;

/// The last bit is for atoms of no kind, which the logic allows and nobody can write.
pub const ANY: Kinds = Kinds::MAX;

pub fn kind_of(object: &Object) -> Kinds {
    match object {
        Object::Int(_) | Object::BigInt(_) => INTEGER,
        Object::Ratio(_) => RATIO,
        Object::Complex(_) => COMPLEX,
        Object::Cons(_) => CONS,
        Object::Symbol(_) => SYMBOL,
        Object::Char(_) => CHARACTER,
        Object::String(_) => STRING,
    }
}

pub fn recognised_by(primitive: Primitive) -> Option<Kinds> {
    Some(match primitive {
        Primitive::Integerp => INTEGER,
        Primitive::Rationalp => RATIONAL,
        Primitive::Numberp => NUMBER,
        Primitive::ComplexRationalp => COMPLEX,
        Primitive::Consp => CONS,
        Primitive::Symbolp => SYMBOL,
        Primitive::Characterp => CHARACTER,
        Primitive::Stringp => STRING,
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

#[derive(Clone)]
pub struct Domain {
    pub kinds: Kinds,
    /// By [`Side`], both included. Only an integer or a ratio has any, and an integer's are integers.
    ends: [Option<Object>; 2],
    pub excluded: Vec<Object>,
}

impl Domain {
    pub fn of(kinds: Kinds) -> Domain {
        Domain { kinds, ends: [None, None], excluded: Vec::new() }
    }

    pub fn end(&self, side: Side) -> Option<&Object> {
        self.ends[side as usize].as_ref()
    }

    pub fn admits(&self, object: &Object) -> bool {
        self.kinds & kind_of(object) != 0
            && self.end(Side::Lower).is_none_or(|it| number::compare(it, object).is_le())
            && self.end(Side::Upper).is_none_or(|it| number::compare(object, it).is_le())
            && !self.excluded.contains(object)
    }

    /// Requires that it is all integers or all ratios.
    pub fn bound(&mut self, side: Side, end: &Object, is_strict: bool) {
        let (inwards, step) = match side {
            Side::Lower => (Ordering::Greater, Object::Int(1)),
            Side::Upper => (Ordering::Less, Object::Int(-1)),
        };
        let mut end = end.clone();
        if is_strict && !self.excluded.contains(&end) && self.kinds != INTEGER {
            self.excluded.push(end.clone());
        }
        if self.kinds == INTEGER {
            if !end.is_integer() {
                let below = Object::from(number::floor(&end, &Object::Int(1)));
                end = if side == Side::Lower { number::add(&below, &step) } else { below };
            } else if is_strict {
                end = number::add(&end, &step);
            }
            while self.excluded.contains(&end) {
                end = number::add(&end, &step);
            }
        }
        if self.end(side).is_none_or(|old| number::compare(&end, old) == inwards) {
            self.ends[side as usize] = Some(end);
        }
    }

    pub fn exclude(&mut self, object: &Object) {
        self.excluded.push(object.clone());
        for side in [Side::Lower, Side::Upper] {
            if self.end(side) == Some(object) {
                self.bound(side, object, true);
            }
        }
    }

    pub fn meet(&mut self, other: &Domain) {
        self.kinds &= other.kinds;
        for side in [Side::Lower, Side::Upper] {
            other.end(side).into_iter().for_each(|end| self.bound(side, end, false));
        }
        other.excluded.iter().for_each(|it| self.exclude(it));
    }

    pub fn is_empty(&self) -> bool {
        match &self.ends {
            _ if self.kinds == 0 => true,
            [Some(lo), Some(hi)] => number::compare(lo, hi).is_gt() || lo == hi && !self.admits(lo),
            _ => false,
        }
    }

    /// How many candidates [`Domain::member`] has, if they leave out none of its members.
    pub fn size(&self) -> Option<u64> {
        match (self.kinds, &self.ends) {
            (INTEGER, [Some(lo), Some(hi)]) => {
                let span = number::add(hi, &number::negate(lo)).as_integer()?;
                u64::try_from(span + 1).ok()
            }
            (_, [Some(lo), Some(hi)]) if lo == hi => Some(1),
            (CHARACTER, _) => Some(256),
            _ => None,
        }
    }

    /// Requires an index below its size. The result may be one that is excluded.
    pub fn member(&self, index: u64) -> Object {
        match self.end(Side::Lower) {
            Some(lo) => number::add(lo, &Object::Int(index as i64)),
            None => Object::Char((index as u8).wrapping_add(b'a')),
        }
    }

    /// Up to `count` of its members, simplest first, with each kind in turn.
    pub fn samples(&self, count: usize) -> Vec<Object> {
        let ranks = 0..(count + self.excluded.len()) as i64 * 2;
        let kinds = [SYMBOL, INTEGER, RATIO, CHARACTER, STRING, CONS, COMPLEX];
        let kinds = kinds.into_iter().filter(|it| self.kinds & it != 0);
        let all = ranks.cartesian_product(kinds).map(|(rank, kind)| self.sample(kind, rank));
        all.filter(|it| self.admits(it)).take(count).collect()
    }

    fn sample(&self, kind: Kinds, rank: i64) -> Object {
        let outwards = Object::Int(if rank % 2 == 0 { -rank / 2 } else { rank / 2 + 1 });
        let fraction = || number::reciprocal(&Object::Int(rank / 2 + 2));
        match (kind, &self.ends) {
            (INTEGER, [lo, hi]) => {
                let lo = lo.iter().filter(|it| number::compare(it, &Object::Int(0)).is_gt());
                let hi = hi.iter().filter(|it| number::compare(it, &Object::Int(0)).is_lt());
                lo.chain(hi).fold(outwards, |sum, end| number::add(&sum, end))
            }
            (RATIO, [Some(lo), Some(hi)]) => {
                let span = number::add(hi, &number::negate(lo));
                let part = number::reciprocal(&Object::Int(rank + 2));
                number::add(lo, &number::multiply(&span, &part))
            }
            (RATIO, ends) => {
                let sign = Object::Int(if rank % 2 == 0 { 1 } else { -1 });
                let offset = number::multiply(&sign, &fraction());
                ends.iter().flatten().fold(offset, |sum, end| number::add(&sum, end))
            }
            (SYMBOL, _) if rank < 2 => (rank == 1).into(),
            (SYMBOL, _) => Symbol::keyword(&format!("K{}", rank - 1)).into(),
            (CHARACTER, _) => Object::Char((rank as u8).wrapping_add(b'a')),
            (STRING, _) => Object::string(&"a".repeat(rank as usize)),
            (CONS, _) => Object::list([outwards]),
            _ => number::add(&outwards, &Complex::i().into()),
        }
    }
}

//! The checksum by which a certificate may identify its book. The factors are ACL2's.

use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;
use rustc_hash::FxHashMap;

use crate::budget::deep;
use crate::lisp::{Cons, Object, latin1, number};

/// A prime, and also the mask of 31 bits.
const MODULUS: u64 = (1 << 31) - 1;

pub fn checksum(object: &Object) -> u64 {
    shared(object, &mut FxHashMap::default())
}

/// A certificate's objects share so much that they cannot be walked as trees.
fn shared(object: &Object, known: &mut FxHashMap<*const Cons, u64>) -> u64 {
    let Object::Cons(cons) = object else { return atom(object) };
    if let Some(sum) = known.get(&Arc::as_ptr(cons)) {
        return *sum;
    }
    let (car, cdr) = deep(|| (shared(&cons.car, known), shared(&cons.cdr, known)));
    let sum = times(car, 627_718_124) ^ times(cdr, 278_917_287);
    known.insert(Arc::as_ptr(cons), sum);
    sum
}

fn times(sum: u64, factor: u64) -> u64 {
    sum * factor % MODULUS
}

fn atom(object: &Object) -> u64 {
    match object {
        Object::Char(code) => times((*code).into(), 619_823_821),
        Object::String(bytes) => string(bytes),
        Object::Symbol(symbol) => {
            let name = |name| string(&latin1::encode(name));
            times(name(symbol.package_name()), 938_187_814) ^ name(symbol.name())
        }
        Object::Complex(it) => {
            times(rational(&it.im), 18_783_723) ^ times(rational(&it.re), 981_827_319)
        }
        _ => rational(&number::rational(object)),
    }
}

fn rational(number: &BigRational) -> u64 {
    match number.is_integer() {
        true => integer(number.numer()),
        false => {
            times(integer(number.numer()), 111_298_397)
                ^ times(integer(number.denom()), 391_892_127)
        }
    }
}

fn integer(number: &BigInt) -> u64 {
    let bits = number.magnitude().to_radix_le(2);
    let digit = |bits: &[u8]| bits.iter().rfold(0, |digit, bit| digit << 1 | u64::from(*bit));
    let sum = bits.chunks(31).fold(28_371_987, |sum, bits| sum ^ times(digit(bits), 392_894_102));
    if number.sign() == Sign::Minus { times(sum, 283_748_912) } else { sum }
}

/// Each word of four bytes overlaps the next by one.
fn string(bytes: &[u8]) -> u64 {
    let chunks = (0..bytes.len()).step_by(3).map(|at| &bytes[at..bytes.len().min(at + 4)]);
    chunks.fold(times(bytes.len() as u64 + 1, 718_273_893), |sum, chunk| {
        let mut word = [0; 4];
        word[..chunk.len()].copy_from_slice(chunk);
        sum ^ times(u64::from(u32::from_be_bytes(word)) & MODULUS, 506_249_751)
    })
}

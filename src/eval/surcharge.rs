//! The units for work on large objects that no run counts. Everyday objects cost none.

use super::FUEL_PER_UNIT;
use super::primitive::cost;
use crate::lisp::{Object, number};
use crate::logic::Primitive;

/// A larger value most likely shares its parts, which are visited once.
const MAX_CHARGED_CONSES: usize = 100_000;

const CONSES_PER_UNIT: usize = 32;

/// For putting `objects` on a machine's heap, or for comparing them.
pub fn for_copying(objects: &[Object]) -> u64 {
    let parts = objects.iter().map(|object| 1 + object.conses().min(MAX_CHARGED_CONSES));
    (parts.sum::<usize>() / CONSES_PER_UNIT) as u64
}

/// For one call of [`super::apply_primitive`].
pub fn for_applying(primitive: Primitive, arguments: &[Object]) -> u64 {
    match primitive {
        Primitive::Cons | Primitive::Car | Primitive::Cdr => 0,
        Primitive::Equal => {
            arguments.iter().map(std::slice::from_ref).map(for_copying).min().unwrap_or(0)
        }
        Primitive::Coerce => for_copying(arguments) + for_computing(arguments),
        _ if primitive.is_recogniser() => 0,
        _ => for_computing(arguments),
    }
}

/// For arithmetic on those of `objects` that are long numbers, and for reading long strings.
pub fn for_computing<'a>(objects: impl IntoIterator<Item = &'a Object>) -> u64 {
    let is_long = |object: &&Object| match object {
        Object::String(bytes) => bytes.len() > 256,
        _ => number::size_in_bits(object) > 1024,
    };
    cost(objects.into_iter().filter(is_long)) as u64 / FUEL_PER_UNIT
}

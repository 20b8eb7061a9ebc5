//! ACL2's primitives on objects, completions included.

use super::Stuck;
use crate::lisp::{Complex, Object, Package, Packages, latin1, number, sym};
use crate::logic::Primitive;

/// The most bits that a computed number may have.
pub(super) const MAX_BITS: u64 = 1 << 20;

/// Reducing a fraction is quadratic, and one step must stay short to keep a time limit.
const MAX_FRACTION_BITS: u64 = 1 << 16;

/// Requires as many arguments as the primitive takes.
pub fn apply_primitive(
    primitive: Primitive,
    arguments: &[Object],
    packages: &Packages,
) -> Result<Object, Stuck> {
    let (x, y) = (&arguments[0], arguments.get(1).unwrap_or(&Object::NIL));
    let text = |object: &Object| object.as_text().unwrap_or_default();
    let package = |name: &str| packages.get(name).ok_or(Stuck::Unspecified);
    Ok(match primitive {
        Primitive::Add | Primitive::Multiply if is_too_large(x, y) => return Err(Stuck::TooLarge),
        Primitive::Add => number::add(x, y),
        Primitive::Multiply => number::multiply(x, y),
        Primitive::Negate => number::negate(x),
        Primitive::Reciprocal => number::reciprocal(x),
        Primitive::Less => number::compare(x, y).is_lt().into(),
        Primitive::Complex => Complex::new(number::rational(x), number::rational(y)).into(),
        Primitive::Realpart => number::complex(x).re.into(),
        Primitive::Imagpart => number::complex(x).im.into(),
        Primitive::Numerator => number::rational(x).into_raw().0.into(),
        Primitive::Denominator => number::rational(x).into_raw().1.into(),
        Primitive::Cons => Object::cons(x.clone(), y.clone()),
        Primitive::Car => x.car().clone(),
        Primitive::Cdr => x.cdr().clone(),
        Primitive::Equal => (x == y).into(),
        Primitive::CharCode => Object::Int(code_of(x).into()),
        Primitive::CodeChar => match x {
            Object::Int(code) => Object::Char(u8::try_from(*code).unwrap_or(0)),
            _ => Object::Char(0),
        },
        Primitive::Coerce => match x {
            _ if y.as_symbol() != Some(sym!("LIST")) => {
                x.iter().map(code_of).collect::<Vec<u8>>().into()
            }
            Object::String(bytes) => Object::list(bytes.iter().copied().map(Object::Char)),
            _ => Object::NIL,
        },
        Primitive::SymbolName => Object::string(x.as_symbol().map_or("", |s| s.name())),
        Primitive::SymbolPackageName => {
            Object::string(x.as_symbol().map_or("", |s| s.package_name()))
        }
        Primitive::Intern => match (x, y) {
            (Object::String(name), Object::Symbol(witness)) => {
                package(witness.package_name())?.intern(&latin1::decode(name)).into()
            }
            _ => Object::NIL,
        },
        Primitive::PkgWitness => {
            let is_name = matches!(x, Object::String(_));
            let home = if is_name { package(&text(x))? } else { Package::acl2() };
            home.intern("ACL2-PKG-WITNESS").into()
        }
        Primitive::PkgImports => match x {
            Object::String(_) => {
                Object::list(package(&text(x))?.imports().into_iter().map(Object::from))
            }
            _ => Object::NIL,
        },
        // No object that can be written down is a bad atom.
        Primitive::BadAtomLessEqual => Object::NIL,
        Primitive::Numberp => x.is_number().into(),
        Primitive::Rationalp => x.is_rational().into(),
        Primitive::Integerp => x.is_integer().into(),
        Primitive::Consp => x.is_cons().into(),
        Primitive::ComplexRationalp => matches!(x, Object::Complex(_)).into(),
        Primitive::Characterp => matches!(x, Object::Char(_)).into(),
        Primitive::Stringp => matches!(x, Object::String(_)).into(),
        Primitive::Symbolp => matches!(x, Object::Symbol(_)).into(),
    })
}

fn code_of(object: &Object) -> u8 {
    if let Object::Char(code) = object { *code } else { 0 }
}

fn is_fraction(object: &Object) -> bool {
    object.is_number() && !object.is_integer()
}

pub(super) fn is_too_large(x: &Object, y: &Object) -> bool {
    let limit = if is_fraction(x) || is_fraction(y) { MAX_FRACTION_BITS } else { MAX_BITS };
    number::size_in_bits(x) + number::size_in_bits(y) > limit
}

/// The fuel for one step that reads or makes these objects.
pub(super) fn cost<'a>(objects: impl IntoIterator<Item = &'a Object>) -> i64 {
    let of_one = |object: &Object| {
        let words = number::size_in_bits(object) / 64;
        match object {
            Object::String(bytes) => 2 + bytes.len() as u64 / 16,
            Object::Cons(_) => 4 * object.conses() as u64,
            Object::Ratio(_) if number::size_in_bits(object) <= 32 => 8,
            _ if number::is_dyadic_ratio(object) => 5 + words / 2 + words * words / 64,
            _ if is_fraction(object) => 24 + 32 * words + 8 * words * words,
            _ => 2 + words + words * words / 64,
        }
    };
    objects.into_iter().map(of_one).sum::<u64>() as i64
}

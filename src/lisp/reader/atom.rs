//! Turns single tokens into atoms.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit0, digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize};
use nom::{IResult, Parser};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Num, Zero};

use crate::lisp::{Object, Package, Packages, Symbol, latin1};

pub const CHARACTER_NAMES: [(&str, u8); 6] = [
    ("Space", b' '),
    ("Tab", b'\t'),
    ("Newline", b'\n'),
    ("Page", 12),
    ("Return", b'\r'),
    ("Rubout", 127),
];

/// Parsing is quadratic in the digits, so a longer number would look like a hang.
const MAX_DIGITS: usize = 100_000;

/// The cause of a fault; the reader adds the place.
type Parsed<T> = Result<T, String>;

pub fn string(escaped: &[u8]) -> Object {
    let mut bytes = Vec::with_capacity(escaped.len());
    let mut rest = escaped.iter();
    while let Some(&byte) = rest.next() {
        bytes.extend(if byte == b'\\' { rest.next().copied() } else { Some(byte) });
    }
    bytes.into()
}

pub fn raw_string(text: &[u8]) -> Object {
    let unescaped = |piece: &str| match piece.strip_suffix("\\}") {
        Some(before) if before.trim_end_matches('\\').ends_with("\"\"\"") => format!("{before}}}"),
        _ => piece.to_owned(),
    };
    Object::string(&latin1::decode(text).split_inclusive('}').map(unescaped).collect::<String>())
}

pub fn character(name: &[u8]) -> Parsed<Object> {
    let named =
        CHARACTER_NAMES.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name));
    match (name, named) {
        ([code], _) | (_, Some((_, code))) => Ok(Object::Char(*code)),
        _ => Err(format!(
            "`#\\{}` is no character: the names are Space, Tab, Newline, Page, Return and Rubout",
            String::from_utf8_lossy(name)
        )),
    }
}

/// A number or a symbol.
pub fn word(text: &[u8], package: &Package, packages: &Packages) -> Parsed<Object> {
    if text.first().is_some_and(|byte| byte.is_ascii_digit() || b"+-.".contains(byte)) {
        let spelling = latin1::decode(text);
        let digits = spelling.strip_suffix('.').filter(|digits| !digits.contains('/'));
        if let Some(number) = rational(digits.unwrap_or(&spelling), 10)? {
            return Ok(number.into());
        }
        if float(text).is_ok() {
            return Err(format!(
                "ACL2 has no floating-point numbers: write `{spelling}` as a ratio, such as 3/2"
            ));
        }
    }
    symbol(text, package, packages).map(Object::Symbol)
}

pub fn float(text: &[u8]) -> IResult<&[u8], &[u8], ()> {
    let sign = || opt(one_of("+-"));
    let exponent = || (one_of("eEsSfFdDlL"), sign(), digit1);
    let with_fraction = recognize((digit0, tag("."), digit1, opt(exponent())));
    let with_exponent = recognize((digit1, opt(tag(".")), exponent()));
    all_consuming(recognize((sign(), alt((with_fraction, with_exponent))))).parse(text)
}

/// An optional sign, digits, and an optional denominator.
fn rational(text: &str, radix: u32) -> Parsed<Option<BigRational>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (numerator, denominator) = unsigned.split_once('/').unwrap_or((unsigned, "1"));
    if !numerator.chars().chain(denominator.chars()).all(|c| c.is_digit(radix)) {
        return Ok(None);
    }
    if text.len() > MAX_DIGITS {
        return Err(format!("this number has more than {MAX_DIGITS} digits"));
    }
    let parse = |digits| BigInt::from_str_radix(digits, radix);
    let (Ok(top), Ok(bottom)) = (parse(numerator), parse(denominator)) else { return Ok(None) };
    let top = if text.starts_with('-') { -top } else { top };
    match denominator {
        "1" => Ok(Some(BigRational::from_integer(top))),
        _ if bottom.is_zero() => Err(format!("`{text}` divides by zero")),
        _ => Ok(Some(BigRational::new(top, bottom))),
    }
}

/// `#b`, `#o`, `#x`, `#Nr`, `#u`, `#f` and `#d`.
pub fn sharp_number(digits: &[u8], word: &[u8]) -> Parsed<Object> {
    let (digits, word) = (latin1::decode(digits), latin1::decode(word));
    let lower = word.to_ascii_lowercase();
    let number = match (digits.parse(), lower.split_at_checked(1)) {
        (Ok(radix @ 2..=36), Some(("r", rest))) => rational(rest, radix)?,
        _ if !digits.is_empty() => None,
        (_, Some(("u", rest))) => with_radix(&rest.replace('_', ""))?,
        (_, Some(("f", rest))) => exact_float(&rest.replace('_', ""))?,
        (_, Some(("d", rest))) => {
            rest.replace('d', "e").parse().ok().and_then(BigRational::from_float::<f64>)
        }
        (_, Some(("b" | "o" | "x", _))) => with_radix(&lower)?,
        _ => None,
    };
    number.map(Object::from).ok_or_else(|| format!("ACL2 cannot read `#{digits}{word}`"))
}

fn with_radix(text: &str) -> Parsed<Option<BigRational>> {
    match text.split_at_checked(1) {
        Some(("b", digits)) => rational(digits, 2),
        Some(("o", digits)) => rational(digits, 8),
        Some(("x", digits)) => rational(digits, 16),
        _ => rational(text, 10),
    }
}

/// `1.5e3`, or in hexadecimal `x1.8p3`, as the rational that it denotes.
pub fn exact_float(text: &str) -> Parsed<Option<BigRational>> {
    let (text, radix, marker, base) = match text.strip_prefix('x') {
        Some(text) => (text, 16, 'p', 2),
        None => (text, 10, 'e', 10),
    };
    let (mantissa, exponent) = text.split_once(marker).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let Ok(exponent) = exponent.parse::<i16>() else { return Ok(None) };
    let power = |base: u32, n: i32| BigRational::from_integer(base.into()).pow(n);
    let digits = rational(&format!("{whole}{fraction}"), radix)?;
    Ok(digits.map(|n| n * power(base, exponent.into()) / power(radix, fraction.len() as i32)))
}

fn symbol(text: &[u8], package: &Package, packages: &Packages) -> Parsed<Symbol> {
    let mut name = String::with_capacity(text.len());
    let mut prefixes = Vec::new();
    let (mut bytes, mut in_bars) = (text.iter(), false);
    while let Some(&byte) = bytes.next() {
        match byte {
            b'\\' => name.extend(bytes.next().copied().map(char::from)),
            b'|' => in_bars = !in_bars,
            _ if in_bars => name.push(char::from(byte)),
            b':' => prefixes.push(std::mem::take(&mut name)),
            _ => name.push(char::from(byte.to_ascii_uppercase())),
        }
    }
    match prefixes.as_slice() {
        [] => Ok(package.intern(&name)),
        [home, between @ ..] if between.len() <= 1 && between.iter().all(String::is_empty) => {
            match home.as_str() {
                "" => Ok(Symbol::keyword(&name)),
                home => Ok(find_package(home, packages)?.intern(&name)),
            }
        }
        _ => Err(format!("`{}` has too many colons", String::from_utf8_lossy(text))),
    }
}

pub fn find_package(name: &str, packages: &Packages) -> Parsed<Package> {
    // Every host Lisp knows these other names for COMMON-LISP.
    let known_as = if matches!(name, "CL" | "LISP") { "COMMON-LISP" } else { name };
    packages.get(known_as).ok_or_else(|| format!("there is no package named \"{name}\""))
}

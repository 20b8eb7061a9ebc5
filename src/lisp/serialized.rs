//! ACL2's binary `#Z` format: tables of atoms, then conses as pairs of earlier indices.

use std::ops::Range;

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;
use num_traits::Zero;

use super::{Complex, Object, Symbol, latin1};

const OPENER: &[u8] = b"#Z";
/// Stands before and after the data, and names the third version of the format.
const MAGIC: &[u8] = b"\xac\x12\x0b\xc9";

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it ends in the middle of an object")]
    Truncated,
    #[error("an object is not marked as version 3 of the serialize format")]
    Unmarked,
    #[error("an object refers to a part that it does not have")]
    Dangling,
    #[error("a number is malformed")]
    Number,
}

enum Atom<'a> {
    Ready(Object),
    String(&'a [u8]),
    Symbol { package: &'a [u8], name: &'a [u8] },
}

/// One object, checked but not built: most of a certificate is never needed.
pub struct Serialized<'a> {
    atoms: Vec<Atom<'a>>,
    conses: Vec<[u32; 2]>,
    root: usize,
}

impl<'a> Serialized<'a> {
    pub fn starts(input: &[u8]) -> bool {
        input.trim_ascii_start().starts_with(OPENER)
    }

    /// The object that `input` starts with, and what follows it.
    pub fn parse(input: &'a [u8]) -> Result<(Serialized<'a>, &'a [u8]), Damage> {
        let mut input = Input(input.trim_ascii_start());
        input.expect(OPENER)?;
        input.expect(MAGIC)?;
        let root = input.index()?;
        let atoms = input.atoms()?;
        let mut conses = Vec::new();
        for _ in input.count()? {
            // The lowest bit of the first says whether the cons was a hons.
            let parts = [input.index()? >> 1, input.index()?];
            if parts.iter().any(|part| *part >= atoms.len() + conses.len()) {
                return Err(Damage::Dangling);
            }
            conses.push(parts.map(|part| part as u32));
        }
        // Which lists were fast alists, and their sizes.
        while input.index()? != 0 {
            input.index()?;
        }
        input.expect(MAGIC)?;
        if root >= atoms.len() + conses.len() {
            return Err(Damage::Dangling);
        }
        Ok((Serialized { atoms, conses, root }, input.0))
    }

    pub fn object(&self) -> Object {
        self.build(self.root)
    }

    pub fn is_atom(&self) -> bool {
        self.root < self.atoms.len()
    }

    fn parts(&self, index: usize) -> Option<[usize; 2]> {
        Some(self.conses[index.checked_sub(self.atoms.len())?].map(|part| part as usize))
    }

    fn build(&self, root: usize) -> Object {
        let mut is_needed = vec![false; root + 1];
        is_needed[root] = true;
        for index in (0..=root).rev() {
            if is_needed[index] {
                self.parts(index).into_iter().flatten().for_each(|part| is_needed[part] = true);
            }
        }
        let mut built: Vec<Object> = Vec::with_capacity(root + 1);
        for (index, is_needed) in is_needed.into_iter().enumerate() {
            built.push(match self.parts(index) {
                _ if !is_needed => Object::NIL,
                Some([car, cdr]) => Object::cons(built[car].clone(), built[cdr].clone()),
                None => self.atoms[index].object(),
            });
        }
        built.swap_remove(root)
    }
}

impl Atom<'_> {
    fn object(&self) -> Object {
        match self {
            Atom::Ready(object) => object.clone(),
            Atom::String(bytes) => bytes.to_vec().into(),
            Atom::Symbol { package, name } => {
                Symbol::with_home(&latin1::view(package), &latin1::view(name)).into()
            }
        }
    }
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], Damage> {
        self.0.split_off(..length).ok_or(Damage::Truncated)
    }

    fn expect(&mut self, mark: &[u8]) -> Result<(), Damage> {
        if self.take(mark.len())? == mark { Ok(()) } else { Err(Damage::Unmarked) }
    }

    /// A natural in base 128, lowest digit first. All but the last have their top bit set.
    fn digits(&mut self) -> Result<&'a [u8], Damage> {
        self.take(self.0.iter().position(|byte| *byte < 128).ok_or(Damage::Truncated)? + 1)
    }

    fn index(&mut self) -> Result<usize, Damage> {
        match self.digits()? {
            digits if digits.len() > 4 => Err(Damage::Dangling),
            digits => Ok(digits.iter().rfold(0, |sum, digit| sum << 7 | usize::from(digit & 127))),
        }
    }

    fn count(&mut self) -> Result<Range<usize>, Damage> {
        Ok(0..self.index()?)
    }

    fn natural(&mut self) -> Result<BigInt, Damage> {
        let digits: Vec<u8> = self.digits()?.iter().map(|digit| digit & 127).collect();
        BigInt::from_radix_le(Sign::Plus, &digits, 128).ok_or(Damage::Number)
    }

    fn rational(&mut self) -> Result<BigRational, Damage> {
        match (self.index()?, self.natural()?, self.natural()?) {
            (sign, _, bottom) if sign > 1 || bottom.is_zero() => Err(Damage::Number),
            (sign, top, bottom) => Ok(BigRational::new(if sign == 1 { -top } else { top }, bottom)),
        }
    }

    fn string(&mut self) -> Result<&'a [u8], Damage> {
        let length = self.index()? >> 1;
        self.take(length)
    }

    fn atoms(&mut self) -> Result<Vec<Atom<'a>>, Damage> {
        let mut atoms = vec![Atom::Ready(Object::NIL), Atom::Ready(Object::T)];
        for _ in self.count()? {
            atoms.push(Atom::Ready(self.natural()?.into()));
        }
        for _ in self.count()? {
            atoms.push(Atom::Ready(self.rational()?.into()));
        }
        for _ in self.count()? {
            atoms.push(Atom::Ready(Complex::new(self.rational()?, self.rational()?).into()));
        }
        for _ in self.count()? {
            atoms.push(Atom::Ready(Object::Char(self.take(1)?[0])));
        }
        for _ in self.count()? {
            atoms.push(Atom::String(self.string()?));
        }
        for _ in self.count()? {
            let package = self.string()?;
            for _ in self.count()? {
                atoms.push(Atom::Symbol { package, name: self.string()? });
            }
        }
        Ok(atoms)
    }
}

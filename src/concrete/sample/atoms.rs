//! Random atoms, drawn so that the atoms of one sample are related.
//!
//! Large integers are ends of ranges, powers of two, runs of ones, the conjecture's constants, and
//! their neighbours. Some samples draw evenly from short ranges, and a ratio often complements the
//! one before it.

use fastrand::Rng;
use itertools::Itertools;
use num_rational::BigRational;

use super::fields;
use crate::concrete::ConcreteProblem;
use crate::concrete::interval::{HORIZON, Interval, integer, saturated, word};
use crate::lisp::{Complex, Object, Symbol};
use crate::shape::{AtomKind, Atoms};

const MAX_STRING: usize = 200;

/// A range of up to this many integers may be drawn from evenly.
const MAX_EVEN_RANGE: i128 = 1 << 10;

#[derive(Clone, Copy, PartialEq)]
enum MenuKind {
    Integer,
    Constant,
    Symbol,
    Ratio,
    Character,
    String,
    Complex,
}

/// The atoms of one shape.
pub struct Menu {
    pub integers: Interval,
    /// Where the code parts their bits, rising.
    pub cuts: Vec<u32>,
    pub constants: Vec<Object>,
    ratio_floors: Interval,
    symbols: Vec<Symbol>,
    refused_symbols: Vec<Symbol>,
    /// With repeats, the likelier ones more often.
    kinds: Vec<MenuKind>,
}

impl Menu {
    pub fn new(atoms: &Atoms, problem: &ConcreteProblem) -> Menu {
        let integers = Interval::around(atoms.integers.as_ref()).within(problem.bounds);
        let constants = atoms.constants.iter().filter(|atom| problem.bounds.admit_atom(atom));
        let constants = constants.cloned().collect_vec();
        let mut symbols = if atoms.symbols { problem.alphabet.symbols() } else { Vec::new() };
        if symbols.iter().any(|symbol| !atoms.refused_symbols.contains(symbol)) {
            symbols.retain(|symbol| !atoms.refused_symbols.contains(symbol));
        }
        let if_seen = |kind| 1 + 2 * usize::from(problem.alphabet.kinds.contains(&kind));
        // Between close bounds, nearly every rational is a ratio.
        let of_ratios = if integers.len() <= 2 { 24 } else { if_seen(AtomKind::Ratios) };
        let kinds = [
            (MenuKind::Integer, !integers.is_empty(), 12),
            (MenuKind::Constant, !constants.is_empty(), 3),
            (MenuKind::Symbol, atoms.symbols, 6),
            (MenuKind::Ratio, atoms.ratios, of_ratios),
            (MenuKind::Character, atoms.characters, if_seen(AtomKind::Characters)),
            (MenuKind::String, atoms.strings, if_seen(AtomKind::Strings)),
            (MenuKind::Complex, atoms.complexes, 1),
        ];
        let repeat = |(kind, allowed, weight)| vec![kind; usize::from(allowed) * weight];
        Menu {
            integers,
            cuts: Vec::new(),
            constants,
            ratio_floors: Interval::around(Some(&atoms.ratio_floors)),
            symbols,
            refused_symbols: atoms.refused_symbols.clone(),
            kinds: kinds.into_iter().flat_map(repeat).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn has_choice(&self) -> bool {
        self.constants.len() > 1 || self.kinds.iter().any(|kind| *kind != MenuKind::Constant)
    }

    pub fn allows(&self, atom: &Object) -> bool {
        let has = |kind| self.kinds.contains(&kind);
        self.constants.contains(atom)
            || match atom {
                Object::Ratio(n) => {
                    has(MenuKind::Ratio)
                        && self.ratio_floors.contains(saturated(&n.floor().to_integer()))
                }
                Object::Complex(_) => has(MenuKind::Complex),
                Object::Char(_) => has(MenuKind::Character),
                Object::String(_) => has(MenuKind::String),
                Object::Symbol(symbol) => {
                    has(MenuKind::Symbol)
                        && ![Symbol::NIL, Symbol::T].contains(symbol)
                        && !self.refused_symbols.contains(symbol)
                }
                _ => word(atom).is_some_and(|n| self.integers.contains(n)),
            }
    }
}

pub struct AtomSource {
    pub rng: Rng,
    integers: Vec<i128>,
    characters: Vec<u8>,
    strings: Vec<Vec<u8>>,
    ratios: Vec<BigRational>,
    /// Chooses the few kinds, symbols and characters that this sample favours.
    taste: u64,
    /// How many it favours.
    variety: u64,
    /// Out of 16, the chance of any other kind, and of an integer near an earlier one.
    mixing: u8,
    echoing: u8,
    /// Small integers are these, or follow the last one by this step.
    small: Interval,
    step: i128,
    is_wild: bool,
    /// Whether all of a short range is equally likely.
    is_even: bool,
    last_ratio: Option<BigRational>,
    earlier_integers: Vec<i128>,
    earlier_strings: Vec<Vec<u8>>,
}

impl AtomSource {
    pub fn new(problem: &ConcreteProblem, quoted: &[Object]) -> AtomSource {
        let alphabet = problem.alphabet;
        let atoms = || alphabet.mentioned.iter().chain(alphabet.built_in.iter().take(24));
        let code = |atom: &Object| if let Object::Char(code) = atom { Some(*code) } else { None };
        let ratio =
            |atom: &Object| if let Object::Ratio(n) = atom { Some((**n).clone()) } else { None };
        let text = |object: &Object| match object {
            Object::String(bytes) => Some(bytes.to_vec()),
            Object::Cons(_) => object.iter().map(code).collect(),
            _ => None,
        };
        let strings = atoms().chain(quoted).filter_map(text).filter(|s| s.len() <= MAX_STRING);
        let strings = strings.chain([b"a".to_vec()]).collect_vec();
        let characters = atoms().filter_map(code).chain(strings.iter().flatten().copied());
        AtomSource {
            rng: Rng::with_seed(problem.seed),
            integers: atoms().filter_map(word).chain([0]).collect(),
            characters: characters.chain(*b"b").unique().collect(),
            ratios: atoms().filter_map(ratio).collect(),
            strings,
            taste: 0,
            variety: 1,
            mixing: 0,
            echoing: 0,
            small: Interval { lo: 0, hi: 1 },
            step: 0,
            is_wild: false,
            is_even: false,
            last_ratio: None,
            earlier_integers: Vec::new(),
            earlier_strings: Vec::new(),
        }
    }

    /// Begins a sample of about this size. Only a wild one has large integers.
    pub fn restyle(&mut self, size: usize, is_wild: bool) {
        let rng = &mut self.rng;
        let most = pick(rng, &[1, 2, 3, 4, 8, size as i128 + 1, 4 * size as i128 + 9]);
        self.small = Interval { lo: if rng.u8(..3) == 0 { -most } else { 0 }, hi: most };
        self.step = pick(rng, &[0, 0, 0, 0, 0, 1, 2, -1]);
        (self.taste, self.variety, self.is_wild) =
            (rng.u64(..), pick(rng, &[2, 2, 3, 4, 8, 64]), is_wild);
        (self.mixing, self.echoing) = (pick(rng, &[0, 0, 2, 16]), pick(rng, &[0, 0, 3, 8, 12]));
        (self.is_even, self.last_ratio) = (self.bias(u64::MAX).is_multiple_of(3), None);
        self.earlier_integers.clear();
        self.earlier_strings.clear();
    }

    /// Makes the integers to come mostly these, or near them.
    pub fn recall<'a>(&mut self, atoms: impl Iterator<Item = &'a Object>) {
        self.earlier_integers.extend(atoms.filter_map(word).take(64));
        self.earlier_integers.sort_unstable();
        self.earlier_integers.dedup();
        (self.echoing, self.step) = (12, 0);
    }

    /// A number that depends only on `key` and the sample.
    pub fn bias(&self, key: u64) -> u64 {
        Rng::with_seed(self.taste ^ key.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u64(..)
    }

    /// One of the few indices below `count` that this sample favours.
    fn favourite(&mut self, count: usize) -> usize {
        let which = self.rng.u64(..self.variety);
        self.bias(which) as u32 as usize % count
    }

    /// Requires that the menu is not empty.
    pub fn atom(&mut self, menu: &Menu, size: usize) -> Object {
        let is_mixed = self.rng.u8(..16) < self.mixing;
        let at = if is_mixed { self.rng.u32(..) } else { self.taste as u32 };
        match menu.kinds[at as usize % menu.kinds.len()] {
            MenuKind::Integer if let Some(n) = self.in_fields(menu) => integer(n),
            MenuKind::Integer => integer(self.integer(menu.integers)),
            MenuKind::Constant => pick(&mut self.rng, &menu.constants),
            MenuKind::Symbol => {
                let at = self.favourite(menu.symbols.len());
                menu.symbols[at].into()
            }
            MenuKind::Ratio if !self.ratios.is_empty() && self.rng.bool() => {
                // A tolerance that is mentioned is often crossed by a fraction or a multiple of it.
                let (top, bottom) = pick(&mut self.rng, &[(1, 1), (1, 1), (1, 2), (-1, 2), (3, 2)]);
                let factor = BigRational::new_raw(top.into(), bottom.into());
                (pick(&mut self.rng, &self.ratios) * factor).into()
            }
            MenuKind::Ratio => {
                let mut ratio = self.ratio(menu.ratio_floors);
                // Ratios whose sum is whole are otherwise rare.
                if let Some(last) = self.last_ratio.take().filter(|_| self.rng.bool()) {
                    ratio = ratio.floor() + last.ceil() - last;
                }
                self.last_ratio.insert(ratio).clone().into()
            }
            MenuKind::Character => Object::Char(self.character()),
            MenuKind::String => self.string(size).into(),
            MenuKind::Complex if self.rng.bool() => {
                Complex::new(self.ratio(Interval::ALL), self.ratio(Interval::ALL)).into()
            }
            MenuKind::Complex => {
                let [re, im] = [self.rng.i32(-2..3), pick(&mut self.rng, &[1, -1, 2])];
                let part = |n: i32| BigRational::from_integer(n.into());
                Complex::new(part(re), part(im)).into()
            }
        }
    }

    /// Nearly half the samples have their words in fields, once those are known.
    fn in_fields(&mut self, menu: &Menu) -> Option<i128> {
        let is_due = match menu.cuts.is_empty() {
            true => self.is_wild && menu.integers.hi < HORIZON && self.taste >> 60 == 0,
            false => self.taste >> 60 < 9 && self.rng.u8(..8) > 0,
        };
        let n = is_due.then(|| fields::draw(&mut self.rng, menu.integers, &menu.cuts))??;
        Some(menu.integers.fold(n))
    }

    fn integer(&mut self, range: Interval) -> i128 {
        let rng = &mut self.rng;
        let nudge = pick(rng, &[0, 0, 0, 0, 1, -1, 1, -1, 2, -2]);
        let n = match self.earlier_integers.last() {
            _ if self.is_even && (9..=MAX_EVEN_RANGE).contains(&range.len()) => {
                rng.i128(range.lo..=range.hi)
            }
            Some(last) if rng.u8(..16) < self.echoing => match rng.u8(..8) {
                0 | 1 => *last,
                2..5 => pick(rng, &self.earlier_integers),
                _ => pick(rng, &self.earlier_integers) + nudge,
            },
            Some(last) if self.step != 0 && rng.u8(..16) > 0 => last + self.step * rng.i128(1..3),
            _ if self.is_wild && rng.u8(..4) > 0 => self.boundary(range) + nudge,
            _ if range.len() <= 8 && self.variety > 2 => {
                range.lo + i128::from(rng.u8(..range.len() as u8))
            }
            _ => rng.i64(self.small.lo as i64..=self.small.hi as i64).into(),
        };
        let n = range.fold(n.clamp(-HORIZON, HORIZON));
        self.earlier_integers.push(n);
        n
    }

    /// An integer at which something may change.
    fn boundary(&mut self, range: Interval) -> i128 {
        let rng = &mut self.rng;
        let width = match 128 - (range.lo.abs() | range.hi.abs()).leading_zeros() {
            ..=100 if rng.bool() => 128 - (range.lo.abs() | range.hi.abs()).leading_zeros(),
            most @ ..=100 => rng.u32(..=most),
            _ => pick(rng, &[4, 5, 6, 7, 8, 9, 10, 12, 16, 31, 32, 33, 63, 64, 70]),
        };
        let (some, fewer) = (rng.u32(..=width), rng.u32(..=width));
        let magnitude = match rng.u8(..10) {
            0 | 1 => {
                let end = pick(rng, &[range.lo, range.hi]);
                return if end.abs() < HORIZON { end } else { 1 << width };
            }
            2 | 3 => pick(rng, &self.integers),
            4 => 1 << some,
            5 => (1 << some) - (1 << fewer.min(some)) / 2 - 1,
            6 => (1 << some) + (1 << fewer),
            _ => rng.i128(0..1 << width),
        };
        if range.lo < 0 && rng.u8(..3) == 0 { -magnitude } else { magnitude }
    }

    fn ratio(&mut self, floors: Interval) -> BigRational {
        let bottom = pick(&mut self.rng, &[2, 2, 2, 3, 3, 4, 5, 7, 10, 100]);
        let whole = self.integer(Interval::of_width(32)) - i128::from(self.rng.u8(..4) == 0);
        let whole = floors.fold(whole).clamp(-HORIZON >> 8, HORIZON >> 8);
        BigRational::new((whole * bottom + self.rng.i128(1..bottom)).into(), bottom.into())
    }

    pub fn character(&mut self) -> u8 {
        match self.rng.u8(..16) {
            0 if self.is_wild => self.rng.u8(..),
            1..6 if self.is_wild => pick(&mut self.rng, b"AZaz09 \n\0\x7f\xff"),
            _ => {
                let at = self.favourite(self.characters.len());
                self.characters[at]
            }
        }
    }

    fn string(&mut self, size: usize) -> Vec<u8> {
        let (length, mut text) = (self.rng.usize(..=size.clamp(2, MAX_STRING)), Vec::new());
        while text.len() < length {
            if self.rng.u8(..24) < self.echoing {
                let echoes = !self.earlier_strings.is_empty() && self.rng.bool();
                let piece =
                    pick(&mut self.rng, if echoes { &self.earlier_strings } else { &self.strings });
                let end =
                    if self.rng.bool() { piece.len() } else { self.rng.usize(..=piece.len()) };
                text.extend(&piece[..end]);
            } else {
                text.push(self.character());
            }
        }
        self.earlier_strings.push(text.clone());
        text
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

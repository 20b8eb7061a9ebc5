//! The objects of ACL2's universe.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::{fmt, iter, mem};

use num_bigint::BigInt;
use num_rational::BigRational;
use rustc_hash::FxHashSet;

use super::{Package, Symbol, latin1, sym};
use crate::budget::deep;
use crate::source::Place;

pub type Complex = num_complex::Complex<BigRational>;

/// An immutable ACL2 object. Cheap to clone.
///
/// A number has one representation, the first that fits; build numbers with `From`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Object {
    Int(i64),
    BigInt(Arc<BigInt>),
    Ratio(Arc<BigRational>),
    Complex(Arc<Complex>),
    Char(u8),
    String(Arc<Vec<u8>>),
    Symbol(Symbol),
    Cons(Arc<Cons>),
}

/// A pair. Its place plays no part in equality.
pub struct Cons {
    pub car: Object,
    pub cdr: Object,
    conses: u32,
    place: Option<Place>,
}

impl Object {
    pub const NIL: Object = Object::Symbol(Symbol::NIL);
    pub const T: Object = Object::Symbol(Symbol::T);

    pub fn cons(car: Object, cdr: Object) -> Object {
        Object::cons_at(car, cdr, None)
    }

    pub fn cons_at(car: Object, cdr: Object, place: Option<Place>) -> Object {
        let conses = u32::try_from(1 + car.conses() as u64 + cdr.conses() as u64);
        Object::Cons(Arc::new(Cons { car, cdr, conses: conses.unwrap_or(u32::MAX), place }))
    }

    pub fn list(items: impl IntoIterator<Item = Object>) -> Object {
        Object::dotted(items, Object::NIL)
    }

    /// The list of `items` that ends in `tail`.
    pub fn dotted(items: impl IntoIterator<Item = Object>, tail: Object) -> Object {
        let items: Vec<Object> = items.into_iter().collect();
        items.into_iter().rfold(tail, |rest, item| Object::cons(item, rest))
    }

    /// The form `(head argument...)`.
    pub fn form(head: Symbol, arguments: impl IntoIterator<Item = Object>) -> Object {
        Object::cons(head.into(), Object::list(arguments))
    }

    pub fn string(text: &str) -> Object {
        latin1::encode(text).into()
    }

    /// `(quote self)`.
    pub fn quoted(self) -> Object {
        Object::form(sym!("QUOTE"), [self])
    }

    /// The shortest form that evaluates to this object.
    pub fn as_constant_form(&self) -> Object {
        match self {
            Object::Symbol(Symbol::NIL | Symbol::T) => self.clone(),
            Object::Symbol(symbol) if !symbol.is_keyword() => self.clone().quoted(),
            Object::Cons(_) => self.clone().quoted(),
            _ => self.clone(),
        }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Object::Symbol(Symbol::NIL))
    }

    pub fn is_cons(&self) -> bool {
        matches!(self, Object::Cons(_))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Object::Int(_) | Object::BigInt(_))
    }

    pub fn is_rational(&self) -> bool {
        self.is_integer() || matches!(self, Object::Ratio(_))
    }

    pub fn is_number(&self) -> bool {
        self.is_rational() || matches!(self, Object::Complex(_))
    }

    pub fn is_true_list(&self) -> bool {
        self.final_cdr().is_nil()
    }

    pub fn as_symbol(&self) -> Option<Symbol> {
        if let Object::Symbol(symbol) = self { Some(*symbol) } else { None }
    }

    pub fn as_text(&self) -> Option<String> {
        if let Object::String(bytes) = self { Some(latin1::decode(bytes)) } else { None }
    }

    pub fn as_integer(&self) -> Option<BigInt> {
        match self {
            Object::Int(n) => Some((*n).into()),
            Object::BigInt(n) => Some(BigInt::clone(n)),
            _ => None,
        }
    }

    /// `nil` for an atom, as in the logic.
    pub fn car(&self) -> &Object {
        if let Object::Cons(pair) = self { &pair.car } else { &Object::NIL }
    }

    /// `nil` for an atom, as in the logic.
    pub fn cdr(&self) -> &Object {
        if let Object::Cons(pair) = self { &pair.cdr } else { &Object::NIL }
    }

    /// `nil` past the end, as in the logic.
    pub fn nth(&self, index: usize) -> &Object {
        self.iter().nth(index).unwrap_or(&Object::NIL)
    }

    /// The conses of the spine, first to last.
    pub fn tails(&self) -> impl Iterator<Item = &Object> + Clone {
        iter::successors(Some(self), |rest| Some(rest.cdr())).take_while(|rest| rest.is_cons())
    }

    /// The elements; the final `cdr` is left out.
    pub fn iter(&self) -> impl Iterator<Item = &Object> + Clone {
        self.tails().map(Object::car)
    }

    pub fn final_cdr(&self) -> &Object {
        self.tails().last().map_or(self, Object::cdr)
    }

    /// Every atom of the tree, left to right.
    pub fn leaves(&self) -> impl Iterator<Item = &Object> {
        let mut pending = vec![self];
        iter::from_fn(move || {
            let mut next = pending.pop()?;
            while let Object::Cons(pair) = next {
                pending.push(&pair.cdr);
                next = &pair.car;
            }
            Some(next)
        })
    }

    /// The number of conses, shared ones counted each time. Constant time; saturates at 2³² − 1.
    pub fn conses(&self) -> usize {
        if let Object::Cons(pair) = self { pair.conses as usize } else { 0 }
    }

    /// Where the reader found this cons: a list's opening parenthesis, or, for a later cons of the
    /// spine, the start of its element. So an atom's place is that of the tail that holds it.
    pub fn place(&self) -> Option<Place> {
        if let Object::Cons(pair) = self { pair.place } else { None }
    }
}

/// A tree of more conses most likely shares its parts, and may be too large to walk.
const SURELY_SHARED: u32 = 1 << 22;

impl PartialEq for Cons {
    fn eq(&self, other: &Cons) -> bool {
        if self.conses > SURELY_SHARED {
            return self.equals_shared(other);
        }
        let (mut left, mut right) = (self, other);
        loop {
            if left.conses != right.conses || !deep(|| left.car == right.car) {
                return false;
            }
            match (&left.cdr, &right.cdr) {
                (Object::Cons(a), Object::Cons(b)) if !Arc::ptr_eq(a, b) => (left, right) = (a, b),
                (a, b) => return a == b,
            }
        }
    }
}

impl Eq for Cons {}

impl Hash for Cons {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // A prefix is enough to spread keys, and keeps hashing cheap on huge shared trees.
        const LEAVES_HASHED: usize = 64;
        (self.conses, self.car.conses()).hash(state);
        let leaves = self.car.leaves().chain(self.cdr.leaves());
        leaves.take(LEAVES_HASHED).for_each(|leaf| leaf.hash(state));
    }
}

impl Drop for Cons {
    /// Frees a large tree with a loop, where the derived drop would overflow the stack.
    fn drop(&mut self) {
        const SAFE_TO_RECURSE: u32 = 200;
        if self.conses <= SAFE_TO_RECURSE {
            return;
        }
        let mut pending = Vec::new();
        self.detach_children(&mut pending);
        while let Some(pair) = pending.pop() {
            if let Some(mut pair) = Arc::into_inner(pair) {
                pair.detach_children(&mut pending);
            }
        }
    }
}

impl Cons {
    /// Compares each pair of parts once.
    fn equals_shared(&self, other: &Cons) -> bool {
        let (mut pending, mut seen) = (vec![(self, other)], FxHashSet::default());
        while let Some((left, right)) = pending.pop() {
            for parts in [(&left.car, &right.car), (&left.cdr, &right.cdr)] {
                match parts {
                    (Object::Cons(a), Object::Cons(b)) if a.conses == b.conses => {
                        let is_new = !Arc::ptr_eq(a, b) && seen.insert([a, b].map(Arc::as_ptr));
                        pending.extend(is_new.then_some((&**a, &**b)));
                    }
                    (a, b) if a.is_cons() || a != b => return false,
                    _ => {}
                }
            }
        }
        true
    }

    fn detach_children(&mut self, pending: &mut Vec<Arc<Cons>>) {
        for child in [&mut self.cdr, &mut self.car] {
            if let Object::Cons(pair) = mem::replace(child, Object::NIL) {
                pending.push(pair);
            }
        }
        self.conses = 1;
    }
}

impl From<Symbol> for Object {
    fn from(symbol: Symbol) -> Object {
        Object::Symbol(symbol)
    }
}

impl From<bool> for Object {
    fn from(truth: bool) -> Object {
        if truth { Object::T } else { Object::NIL }
    }
}

impl From<Vec<u8>> for Object {
    fn from(bytes: Vec<u8>) -> Object {
        Object::String(Arc::new(bytes))
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Package::acl2().printer().print(self))
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trees_that_share_their_parts_compare_at_once() {
        let vast = |leaf| (0..100).fold(Object::Int(leaf), |it, _| Object::cons(it.clone(), it));
        let pair = |a, b| Object::cons(vast(a), vast(b));
        assert!(pair(0, 1) == pair(0, 1) && pair(0, 1) != pair(0, 0));
    }

    #[test]
    fn huge_trees_compare_print_and_drop() {
        let long = || Object::list((0..300_000).map(Object::Int));
        let nested = || (0..300_000).fold(Object::NIL, |tree, _| Object::cons(tree, Object::T));
        assert!(long() == long() && nested() == nested() && long() != nested());
        assert!(long().to_string().ends_with(" 299999)"));
        assert_eq!(nested().to_string().len(), 300_000 * "( . T)".len() + "NIL".len());
    }
}

//! Finds atoms that the bounds cannot tell apart, and rules out most renamings of an instance.
//!
//! A formula that names no atom is as true of an instance as of any renaming that keeps the bounds
//! and the atoms' integers, so it is enough to keep one of each family of renamings.

mod classes;
mod lex_leader;

pub use classes::detect;
pub use lex_leader::lex_leader;

use super::UniverseAtom;

/// Two or more atoms, in order, that may be permuted freely.
pub type AtomClass = Vec<UniverseAtom>;

/// `atoms` with `a` and `b` exchanged.
fn swapped(
    atoms: impl Iterator<Item = UniverseAtom>,
    [a, b]: [UniverseAtom; 2],
) -> impl Iterator<Item = UniverseAtom> {
    atoms.map(move |atom| match atom {
        _ if atom == a => b,
        _ if atom == b => a,
        _ => atom,
    })
}

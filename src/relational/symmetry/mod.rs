//! Finds atoms that the bounds cannot tell apart, and rules out most renamings of an instance.
//!
//! A formula that names no atom is as true of an instance as of any renaming that keeps the bounds
//! and the atoms' integers, so it is enough to keep one of each family of renamings.
//!
//! So an atom that carries an integer is like no other. The comparisons read the first
//! [`super::FinderOptions::symmetry_breaking`] pairs of tuples. Breaking is off when that is 0, and
//! when the formula names an atom with [`super::Expr::constant`]; an exactly bound relation does
//! the same job and keeps it on.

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

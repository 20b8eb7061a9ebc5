//! What a hole may still become, and how a question divides that.

use std::ops::Range;

use itertools::Itertools;

use crate::concrete::ConcreteProblem;
use crate::concrete::interval::{Interval, integer, word};
use crate::eval::{HoleQuestion, Machine, MachineValue};
use crate::lisp::Object;
use crate::logic::Primitive;
use crate::shape::ShapeId;

#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    pub shape: ShapeId,
    /// The variable that the hole is part of.
    pub variable: usize,
    /// How many conses were chosen on the way down to it.
    pub depth: u32,
    /// A run of [`Domains::atoms`]. None of them is among the integers.
    pub atoms: Range<usize>,
    pub integers: Interval,
    /// Whether it may be any cons of its shape.
    pub conses: bool,
    /// Whether it also stands for atoms that are not listed. They are no integers, `t` or `nil`.
    pub is_open: bool,
    /// Whether the user's bound took integers from it.
    pub is_clamped: bool,
}

impl Domain {
    pub fn count_atoms(&self) -> i128 {
        self.atoms.len() as i128 + self.integers.len()
    }

    pub fn is_empty(&self) -> bool {
        !self.conses && self.count_atoms() == 0
    }

    /// Only these of its integers.
    pub fn only(&self, integers: Interval) -> Domain {
        Domain { atoms: 0..0, integers, conses: false, is_open: false, ..self.clone() }
    }
}

pub struct Domains {
    /// Grows and shrinks with the search.
    pub atoms: Vec<MachineValue>,
    /// The fresh symbols, in their order.
    pub fresh: Vec<MachineValue>,
    by_shape: Vec<Option<Domain>>,
}

impl Domains {
    /// Each shape lists its constants, and what it allows of `leaves` and of `fresh` symbols.
    pub fn new(
        problem: &ConcreteProblem,
        leaves: &[Object],
        fresh: usize,
        machine: &mut Machine,
    ) -> Self {
        let fresh = problem.alphabet.fresh_symbols().take(fresh).collect_vec();
        let (plain, rest) = leaves.split_at(1);
        let candidates = plain.iter().cloned().chain(fresh.iter().copied().map(Object::from));
        let candidates = candidates.chain(rest.iter().cloned()).filter(|atom| !atom.is_integer());
        let candidates = candidates.unique().map(|atom| (machine.heap.import(&atom), atom));
        let candidates = candidates.collect_vec();
        let mut domains = Domains {
            atoms: Vec::new(),
            fresh: fresh.into_iter().map(MachineValue::symbol).collect(),
            by_shape: vec![None; problem.shapes.len()],
        };
        let mut pending = problem.shapes.variables.clone();
        while let Some(id) = pending.pop() {
            if domains.by_shape[id.index()].is_some() {
                continue;
            }
            let (shape, start) = (&problem.shapes[id], domains.atoms.len());
            let atoms = &shape.atoms;
            let all_integers = Interval::around(atoms.integers.as_ref());
            let integers = all_integers.within(problem.bounds);
            let listed = candidates.iter().filter(|(_, atom)| atoms.contains(atom));
            domains.atoms.extend(listed.map(|(value, _)| *value));
            let mut is_clamped = integers != all_integers;
            for constant in &atoms.constants {
                if !problem.bounds.admit_atom(constant) {
                    is_clamped = true;
                } else if !word(constant).is_some_and(|n| integers.contains(n))
                    && candidates.iter().all(|(_, atom)| atom != constant)
                {
                    domains.atoms.push(machine.heap.import(constant));
                }
            }
            let kinds = [atoms.ratios, atoms.complexes, atoms.characters, atoms.strings];
            domains.by_shape[id.index()] = Some(Domain {
                shape: id,
                variable: 0,
                depth: 0,
                atoms: start..domains.atoms.len(),
                integers,
                conses: !shape.conses.is_empty(),
                is_open: kinds.contains(&true) || atoms.symbols || atoms.others,
                is_clamped,
            });
            pending.extend(shape.conses.iter().flat_map(|&(car, cdr)| [car, cdr]));
        }
        domains
    }

    pub fn of(&self, shape: ShapeId) -> &Domain {
        self.by_shape[shape.index()].as_ref().expect("the variables reach this shape")
    }

    /// The one value of `domain`, if that is an atom.
    pub fn single(&self, domain: &Domain, machine: &mut Machine) -> Option<MachineValue> {
        let is_single = !domain.conses && !domain.is_open && domain.count_atoms() == 1;
        is_single.then(|| match self.atoms[domain.atoms.clone()] {
            [atom] => atom,
            _ => machine.heap.import(&integer(domain.integers.lo)),
        })
    }

    /// The parts of `domain` that answer no, no again, and yes. `None` if it cannot be divided so.
    pub fn divide(
        &mut self,
        domain: &Domain,
        question: HoleQuestion,
        machine: &Machine,
    ) -> Option<[Domain; 3]> {
        let all = domain.integers;
        let (mut no, mut above, mut yes) =
            (domain.clone(), domain.only(Interval::EMPTY), domain.only(Interval::EMPTY));
        let is_listed = |atom: &MachineValue| machine.answer_for(question, *atom);
        let listed = self.atoms[domain.atoms.clone()].iter().filter(|a| is_listed(a)).count();
        let of_zero = || machine.answer_for(question, MachineValue::ZERO);
        match question {
            HoleQuestion::Is(recogniser) => {
                if of_zero() {
                    (no.integers, yes.integers) = (Interval::EMPTY, all);
                }
                yes.conses = domain.conses && recogniser == Primitive::Consp;
                yes.is_open =
                    domain.is_open && !matches!(recogniser, Primitive::Consp | Primitive::Integerp);
            }
            HoleQuestion::Equals(other) => {
                let atom = machine.heap.atom(other);
                if !atom.is_integer() {
                    let is_boolean = other == MachineValue::NIL || other == MachineValue::T;
                    yes.is_open = domain.is_open && listed == 0 && !is_boolean;
                } else if let n = word(&atom)?
                    && all.contains(n)
                {
                    yes.integers = Interval { lo: n, hi: n };
                    (no.integers, above.integers) = (all.below(n), all.above(n));
                    if n <= 0 || no.integers.is_empty() {
                        std::mem::swap(&mut no.integers, &mut above.integers);
                    }
                }
            }
            HoleQuestion::Below(bound) | HoleQuestion::Above(bound) => {
                let bound = i128::from(bound);
                (yes.integers, no.integers) = match question {
                    HoleQuestion::Below(_) => (all.below(bound), all.above(bound - 1)),
                    _ => (all.above(bound), all.below(bound + 1)),
                };
                // To `<`, a cons is 0.
                (yes.conses, yes.is_open) = (domain.conses && of_zero(), domain.is_open);
            }
        }
        no.conses &= !yes.conses;
        if listed == domain.atoms.len() {
            (yes.atoms, no.atoms) = (no.atoms, 0..0);
        } else if listed > 0 {
            for (part, answer) in [(&mut yes, true), (&mut no, false)] {
                let start = self.atoms.len();
                for at in domain.atoms.clone() {
                    if is_listed(&self.atoms[at]) == answer {
                        self.atoms.push(self.atoms[at]);
                    }
                }
                part.atoms = start..self.atoms.len();
            }
        }
        Some([no, above, yes])
    }

    /// How odd the plainest member is.
    pub fn oddity(&self, domain: &Domain) -> i128 {
        let of_integer = |n: i128| 1 + 2 * n.abs() + i128::from(n < 0) * 2;
        let of_atom = |atom: &MachineValue| if *atom == MachineValue::NIL { 0 } else { 4 };
        let atom = self.atoms[domain.atoms.clone()].first().map(of_atom);
        let integer = domain.integers.outwards().next().map(of_integer);
        atom.into_iter().chain(integer).min().unwrap_or(i128::MAX)
    }
}

//! An instance as the Alloy Analyzer presents it: named signatures and fields, and their tuples.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigInt;

use crate::budget::deep;

#[derive(Clone, Debug)]
pub struct AlloyInstance {
    pub command: String,
    /// Every integer in a tuple must fit.
    pub bitwidth: u32,
    /// The longest sequence.
    pub max_seq: usize,
    pub sigs: Vec<InstanceSig>,
    /// With their quotes.
    pub strings: Vec<String>,
    /// The values of the outer existential variables, such as `$x`.
    pub witnesses: Vec<InstanceField>,
}

/// A signature that is built in, or else its index in [`AlloyInstance::sigs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstanceSigId {
    Univ,
    Int,
    SeqInt,
    String,
    Declared(usize),
}

#[derive(Clone, Debug)]
pub struct InstanceSig {
    /// With its module, unless that is the main one.
    pub name: String,
    pub parent: InstanceSigId,
    /// Not empty for a subset signature, whose `parent` then means nothing.
    pub supersets: Vec<InstanceSigId>,
    pub is_one: bool,
    pub is_private: bool,
    pub is_variable: bool,
    /// Those that belong to none of its children.
    pub atoms: Vec<String>,
    pub fields: Vec<InstanceField>,
}

#[derive(Clone, Debug)]
pub struct InstanceField {
    pub name: String,
    /// A union of products, each with the field's own signature first.
    pub types: Vec<Vec<InstanceSigId>>,
    pub is_variable: bool,
    pub tuples: Vec<Vec<String>>,
}

/// What an expression comes to in one state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QueryValue {
    Truth(bool),
    Integer(BigInt),
    Tuples(Vec<Vec<String>>),
    /// With the cause.
    Unknown(String),
}

/// An instance of a `run`, or a counterexample to a `check`.
pub struct Solution {
    /// Just one, unless the command is temporal.
    pub states: Vec<AlloyInstance>,
    /// In a trace, the state that follows the last.
    pub loop_start: Option<usize>,
    /// Each query, with its value in each state.
    pub values: Vec<(String, Vec<QueryValue>)>,
    /// It would be none if overflow were forbidden.
    pub depends_on_overflow: bool,
}

impl AlloyInstance {
    pub fn new(command: &str, bitwidth: u32, max_seq: usize) -> AlloyInstance {
        let (sigs, strings, witnesses) = Default::default();
        AlloyInstance { command: command.to_owned(), bitwidth, max_seq, sigs, strings, witnesses }
    }

    /// Adds a signature that has no atoms yet.
    pub fn declare(&mut self, name: &str, parent: InstanceSigId) -> InstanceSigId {
        let (name, (supersets, atoms, fields)) = (name.to_owned(), Default::default());
        self.sigs.push(InstanceSig {
            name,
            parent,
            supersets,
            is_one: false,
            is_private: false,
            is_variable: false,
            atoms,
            fields,
        });
        InstanceSigId::Declared(self.sigs.len() - 1)
    }

    /// Adds a `one sig`, and returns its atom.
    pub fn declare_one(&mut self, name: &str, parent: InstanceSigId) -> String {
        let atom = format!("{name}$0");
        self.declare(name, parent);
        if let Some(sig) = self.sigs.last_mut() {
            (sig.is_one, sig.atoms) = (true, vec![atom.clone()]);
        }
        atom
    }

    /// The atoms of a signature, its children's included.
    pub fn atoms(&self, index: usize) -> Vec<&String> {
        let is_child = |&other: &usize| self.sigs[other].parent == InstanceSigId::Declared(index);
        let children = (0..self.sigs.len()).filter(is_child);
        let inherited = children.flat_map(|child| deep(|| self.atoms(child)));
        self.sigs[index].atoms.iter().chain(inherited).collect()
    }
}

/// One line a relation. A `one sig` shows only in its parent.
impl fmt::Display for AlloyInstance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, sig) in self.sigs.iter().enumerate() {
            if !sig.is_one || sig.parent == InstanceSigId::Univ {
                writeln!(f, "{} = {{{}}}", sig.name, self.atoms(index).iter().format(", "))?;
            }
            for field in &sig.fields {
                writeln!(f, "{field}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for InstanceField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tuples = self.tuples.iter().map(|tuple| tuple.join("->"));
        write!(f, "{} = {{{}}}", self.name, tuples.format(", "))
    }
}

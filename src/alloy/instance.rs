//! An instance as the Alloy Analyzer presents it: named signatures and fields, and their tuples.

use std::fmt;

use itertools::Itertools;

#[derive(Clone, Debug)]
pub struct Instance {
    pub command: String,
    /// Every integer in a tuple must fit.
    pub bitwidth: u32,
    /// Parents come before their children.
    pub sigs: Vec<Sig>,
}

/// A signature that is built in, or else its index in [`Instance::sigs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SigId {
    Univ,
    Int,
    Declared(usize),
}

#[derive(Clone, Debug)]
pub struct Sig {
    pub name: String,
    pub parent: SigId,
    pub is_one: bool,
    /// Those that belong to none of its children.
    pub atoms: Vec<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// A union of products, each with the field's own signature first.
    pub types: Vec<Vec<SigId>>,
    pub tuples: Vec<Vec<String>>,
}

impl Instance {
    /// Adds a signature that has no atoms yet.
    pub fn declare(&mut self, name: &str, parent: SigId) -> SigId {
        let (name, atoms, fields) = (name.to_owned(), Vec::new(), Vec::new());
        self.sigs.push(Sig { name, parent, is_one: false, atoms, fields });
        SigId::Declared(self.sigs.len() - 1)
    }

    /// Adds a `one sig`, and returns its atom.
    pub fn declare_one(&mut self, name: &str, parent: SigId) -> String {
        let atom = format!("{name}$0");
        let (name, atoms, fields) = (name.to_owned(), vec![atom.clone()], Vec::new());
        self.sigs.push(Sig { name, parent, is_one: true, atoms, fields });
        atom
    }

    /// The atoms of a signature, its children's included.
    fn atoms(&self, index: usize) -> Vec<&String> {
        let is_child = |&other: &usize| self.sigs[other].parent == SigId::Declared(index);
        let inherited = (0..self.sigs.len()).filter(is_child).flat_map(|child| self.atoms(child));
        self.sigs[index].atoms.iter().chain(inherited).collect()
    }
}

/// One line a relation. A `one sig` shows only in its parent.
impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, sig) in self.sigs.iter().enumerate() {
            if !sig.is_one || sig.parent == SigId::Univ {
                writeln!(f, "{} = {{{}}}", sig.name, self.atoms(index).iter().format(", "))?;
            }
            for field in &sig.fields {
                let tuples = field.tuples.iter().map(|tuple| tuple.join("->"));
                writeln!(f, "{} = {{{}}}", field.name, tuples.format(", "))?;
            }
        }
        Ok(())
    }
}

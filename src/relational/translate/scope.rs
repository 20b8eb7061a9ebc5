//! Binds variables, and runs through the tuples that they range over.

use super::Translator;
use crate::circuit::Bit;
use crate::relational::matrix::{Key, Matrix};
use crate::relational::{Decl, Error, Variable};

pub struct Binding {
    variable: Variable,
    pub value: Matrix,
    /// Equal only for equal values: a tuple's key, or a witness's number with the top bit set.
    pub identity: u64,
}

/// One way to bind some declarations.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The chosen tuples, end to end.
    pub key: Key,
    /// Whether each of them is in its domain.
    pub possible: Bit,
}

impl Translator {
    pub(super) fn binding(&self, variable: &Variable) -> Result<&Binding, Error> {
        let found = self.scope.iter().rev().find(|binding| binding.variable == *variable);
        found.ok_or_else(|| Error::Unbound { name: variable.name().into() })
    }

    pub(super) fn bind<T>(
        &mut self,
        variable: &Variable,
        value: Matrix,
        identity: u64,
        within: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scope.push(Binding { variable: variable.clone(), value, identity });
        self.cache.varying += 1;
        let result = within(self);
        self.cache.varying -= 1;
        self.scope.pop();
        result
    }

    /// The tuples of a first-order declaration's domain.
    pub(super) fn domain(&mut self, decl: &Decl) -> Result<super::Partial<Matrix>, Error> {
        if decl.is_higher_order() {
            return Err(Error::HigherOrder { variable: decl.variable.name().into() });
        }
        self.expr(&decl.domain)
    }

    /// Calls `visit` under each binding of `decls`, in the order of their keys. It returns whether
    /// its result is undefined; this returns whether a domain or a possible result is.
    pub(super) fn each_choice(
        &mut self,
        decls: &[Decl],
        visit: &mut impl FnMut(&mut Self, Choice) -> Result<Bit, Error>,
    ) -> Result<Bit, Error> {
        self.extend_choice(decls, Choice { key: 0, possible: Bit::TRUE }, visit)
    }

    fn extend_choice(
        &mut self,
        decls: &[Decl],
        choice: Choice,
        visit: &mut impl FnMut(&mut Self, Choice) -> Result<Bit, Error>,
    ) -> Result<Bit, Error> {
        let Some((decl, rest)) = decls.split_first() else { return visit(self, choice) };
        let domain = self.domain(decl)?;
        let mut undefined = domain.undefined;
        for &(key, bit) in domain.value.entries() {
            self.circuit.charge(1)?;
            let longer = Choice {
                key: self.packing.concat(choice.key, key, decl.variable.arity()),
                possible: self.circuit.and(choice.possible, bit),
            };
            let inner = self.bind(&decl.variable, domain.value.singleton(key), key, |this| {
                this.extend_choice(rest, longer, visit)
            })?;
            let reached = self.circuit.and(bit, inner);
            undefined = self.circuit.or(undefined, reached);
        }
        Ok(undefined)
    }
}

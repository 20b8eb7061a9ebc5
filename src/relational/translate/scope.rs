//! Binds variables, and runs through the tuples that they range over.

use super::MatrixTranslator;
use crate::circuit::Bit;
use crate::relational::matrix::{Matrix, TupleKey};
use crate::relational::{BoundVariable, Decl, FinderError};

pub struct VariableBinding {
    pub variable: BoundVariable,
    pub value: Matrix,
    /// Equal only for equal values: a tuple's key, or a witness's number with the top bit set.
    pub identity: u64,
}

/// One way to bind some declarations.
#[derive(Clone, Copy)]
pub struct DeclChoice {
    /// The chosen tuples, end to end.
    pub key: TupleKey,
    /// Whether each of them is in its domain.
    pub possible: Bit,
}

impl MatrixTranslator {
    pub(super) fn binding(
        &self,
        variable: &BoundVariable,
    ) -> Result<&VariableBinding, FinderError> {
        let found = self.scope.iter().rev().find(|binding| binding.variable == *variable);
        found.ok_or_else(|| FinderError::Unbound { name: variable.name().into() })
    }

    pub(super) fn bind<T>(
        &mut self,
        variable: &BoundVariable,
        value: Matrix,
        identity: u64,
        within: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scope.push(VariableBinding { variable: variable.clone(), value, identity });
        self.cache.varying += 1;
        let result = within(self);
        self.cache.varying -= 1;
        self.scope.pop();
        result
    }

    /// The tuples of a first-order declaration's domain.
    pub(super) fn domain(&mut self, decl: &Decl) -> Result<super::Partial<Matrix>, FinderError> {
        if decl.is_higher_order() {
            return Err(FinderError::HigherOrder { variable: decl.variable.name().into() });
        }
        self.expr(&decl.domain)
    }

    /// Calls `visit` under each binding of `decls`, in the order of their keys. It returns whether
    /// its result is undefined; this returns whether a domain or a possible result is.
    pub(super) fn each_choice(
        &mut self,
        decls: &[Decl],
        visit: &mut impl FnMut(&mut Self, DeclChoice) -> Result<Bit, FinderError>,
    ) -> Result<Bit, FinderError> {
        self.extend_choice(decls, DeclChoice { key: 0, possible: Bit::TRUE }, visit)
    }

    fn extend_choice(
        &mut self,
        decls: &[Decl],
        choice: DeclChoice,
        visit: &mut impl FnMut(&mut Self, DeclChoice) -> Result<Bit, FinderError>,
    ) -> Result<Bit, FinderError> {
        let Some((decl, rest)) = decls.split_first() else { return visit(self, choice) };
        let domain = self.domain(decl)?;
        let mut undefined = domain.undefined;
        for &(key, bit) in domain.value.entries() {
            self.circuit.charge(1)?;
            let longer = DeclChoice {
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

//! A form that has ACL2 confirm a counterexample.

use crate::lisp::{Object, Symbol, sym};

/// The theorem that `formula` is false at these values. A proof evaluates it without regard to
/// guards, multiple values or stobjs, any of which could stop it at the prompt.
pub fn replay(formula: &Object, variables: &[Symbol], values: &[Object]) -> Object {
    let pairs = variables
        .iter()
        .zip(values)
        .map(|(name, value)| Object::form(*name, [value.as_constant_form()]));
    let instance = match variables {
        [] => formula.clone(),
        _ => Object::form(sym!("LET"), [Object::list(pairs), formula.clone()]),
    };
    Object::form(sym!("THM"), [Object::form(sym!("NOT"), [instance])])
}

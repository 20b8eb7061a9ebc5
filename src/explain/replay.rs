//! Forms that have ACL2 or ACL2s confirm a counterexample.

use rustc_hash::FxHashSet;

use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Bindings, Conjecture, RecordTypes, TermKind};
use crate::repair::rewrite;

/// A larger form most likely quotes a value that shares its parts.
const MAX_WALKED_CONSES: usize = 100_000;

/// The theorem that `formula` is false at these values. A proof evaluates it without regard to
/// guards, multiple values or stobjs, any of which could stop it at the prompt.
pub fn replay(
    formula: &Object,
    variables: &[Symbol],
    values: &[Object],
    warrants: Vec<Object>,
) -> Object {
    let plain = RecordTypes::default();
    let pairs = variables.iter().copied().zip(values.iter().map(|value| plain.form_of(value)));
    let mut fails = Object::form(sym!("NOT"), [bound(formula, pairs.collect())]);
    if !warrants.is_empty() {
        fails = Object::form(sym!("IMPLIES"), [Object::form(sym!("WARRANT"), warrants), fails]);
    }
    Object::form(sym!("THM"), [fails])
}

/// A call of `head`, which is like `check=`, that fails for as long as the conclusion is false at these values.
pub fn failing_test(head: Symbol, conjecture: &Conjecture, values: &[Object]) -> Object {
    let Conjecture { world, conclusion, variables, .. } = conjecture;
    let (form, free) =
        (world.form_of(conclusion), FxHashSet::from_iter(conclusion.free_variables()));
    let pairs = variables.iter().zip(values).filter(|(name, _)| free.contains(*name));
    let pairs: Vec<_> = pairs.map(|(name, value)| (*name, world.records.form_of(value))).collect();
    let by_name: Bindings<_> = pairs.iter().cloned().collect();
    let value_of = |part: &Object| by_name.get(part.as_symbol()?).cloned();
    // Values can take the variables' places only in a nest of plain calls.
    let binds = conclusion.subterms().any(|it| matches!(it.kind(), TermKind::Let(..)));
    let sides =
        if binds || form.conses() > MAX_WALKED_CONSES || form.leaves().any(is_clause_keyword) {
            [bound(&form, pairs.clone()), Object::T]
        } else {
            let instance = rewrite(&form, &value_of);
            match instance.car().as_symbol().map(Symbol::name) {
                Some("EQUAL" | "==" | "=") => [instance.nth(1).clone(), instance.nth(2).clone()],
                _ => [instance, Object::T],
            }
        };
    Object::form(head, sides)
}

fn is_clause_keyword(atom: &Object) -> bool {
    atom.as_symbol().is_some_and(|it| matches!(it.name(), "COND" | "CASE" | "MATCH" | "CASE-MATCH"))
}

fn bound(form: &Object, pairs: Vec<(Symbol, Object)>) -> Object {
    if pairs.is_empty() {
        return form.clone();
    }
    let pairs = pairs.into_iter().map(|(name, value)| Object::form(name, [value]));
    Object::form(sym!("LET"), [Object::list(pairs), form.clone()])
}

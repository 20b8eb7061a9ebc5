//! The `-case` macro of a sum.

use itertools::Itertools;

use super::product::FtyProduct;
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::syntax::{head, name_of, show};
use crate::load::template::{form, forwarding_macro};

/// `kind` is the sum's kind function, if it has one. The conditions speak of `x`.
pub fn define(name: Symbol, x: Symbol, kind: Option<Symbol>, products: &[FtyProduct]) -> Object {
    let row = |it: &FtyProduct| {
        form!(
            "($kind $test $constructor)",
            kind = it.kind,
            test = it.condition,
            constructor = it.constructor
        )
    };
    let rows = products.iter().map(row).collect_vec();
    forwarding_macro(name, "CASE", form!("($x $kind @rows)", x, kind, rows))
}

pub fn case(naming: Naming, arguments: &Object) -> Result<Object> {
    let (data, subject, rest) = (arguments.car(), arguments.nth(1), arguments.cdr().cdr());
    let (x, kind, rows) = (data.car(), data.nth(1), data.cdr().cdr());
    let row = |key: &Object| {
        let row = rows.iter().find(|row| row.car() == key);
        row.ok_or_else(|| fault(format!("{} is not a kind of this type", show(key))))
    };
    let by_conditions = |result: &dyn Fn(&Object) -> Object| {
        let clause = |row: &Object| {
            let (test, result) = (row.nth(1), result(row));
            form!("((let (($x $subject)) $test) $result)", x, subject, test, result)
        };
        form!("(cond @clauses)", clauses = rows.iter().map(clause).collect_vec())
    };

    // One kind, or a quoted list of them, is a test.
    let only = rest.car();
    if rest.cdr().is_nil() && (!only.is_cons() || head(only) == "QUOTE") {
        let keys = if only.is_cons() { only.nth(1).clone() } else { form!("($only)", only) };
        keys.iter().try_for_each(|key| row(key).map(drop))?;
        return Ok(match (kind.is_nil(), only.is_cons()) {
            (true, _) => by_conditions(&|row| keys.iter().contains(row.car()).into()),
            (false, true) => form!("(member-equal ($kind $subject) $only)", kind, subject, only),
            (false, false) => form!("(eq ($kind $subject) $only)", kind, subject, only),
        });
    }

    let (variable, given) = (symbol(subject)?, Arguments::split(rest)?);
    let keyed = given.options.into_iter().map(|(key, term)| (Object::from(key), term));
    let listed = given
        .positional
        .iter()
        .map(|it| (it.car().clone(), form!("(progn$ @all)", all = it.cdr())));
    let (defaults, arms): (Vec<_>, Vec<_>) =
        keyed.chain(listed).partition(|(key, _)| matches!(name_of(key), "OTHERWISE" | "&"));
    arms.iter().try_for_each(|(key, _)| row(key).map(drop))?;
    let arm = |row: &Object| {
        let (_, term) = arms.iter().find(|(key, _)| key == row.car())?;
        Some(form!("(b* ((($binder $subject))) $term)", binder = row.nth(2), subject, term))
    };
    if kind.is_nil() {
        // The real macro ignores a default here.
        return Ok(by_conditions(&|row| arm(row).unwrap_or(Object::NIL)));
    }
    if let Some(missing) = rows.iter().find(|row| defaults.is_empty() && arm(row).is_none()) {
        return Err(fault(format!("the kind {} has no case", missing.car())));
    }
    let clauses = rows
        .iter()
        .filter_map(|row| Some(form!("($key $term)", key = row.car(), term = arm(row)?)));
    Ok(form!(
        "(let (($known ($kind $subject))) (case $known @clauses (otherwise $default)))",
        known = naming.affixed("", variable, ".KIND"),
        kind,
        subject,
        clauses = clauses.collect_vec(),
        default = defaults.first().map(|(_, term)| term),
    ))
}

//! What a type in a declaration or in `the` says of a value.

use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::load::syntax::head;
use crate::load::template::{all, form};

/// The test that `x` is of the type `spec`, if we know that type.
pub fn type_test(spec: &Object, x: &Object) -> Option<Object> {
    let (first, second) = (spec.nth(1), spec.nth(2));
    let parts =
        || spec.cdr().iter().map(|it| deep(|| type_test(it, x))).collect::<Option<Vec<_>>>();
    let recogniser = |kind: &str| form!("($test $x)", test = Symbol::acl2(&format!("{kind}P")), x);
    Some(match (spec.as_symbol().map_or("", Symbol::acl2_name), head(spec)) {
        ("T", _) => Object::T,
        (
            kind @ ("INTEGER" | "RATIONAL" | "STRING" | "CHARACTER" | "SYMBOL" | "CONS" | "BIT"
            | "LIST"),
            _,
        ) => recogniser(kind),
        ("ATOM" | "NULL", _) => form!("($spec $x)", spec, x),
        ("REAL", _) => recogniser("RATIONAL"),
        ("SIGNED-BYTE", _) => recogniser("INTEGER"),
        ("UNSIGNED-BYTE", _) => recogniser("NAT"),
        (_, "UNSIGNED-BYTE") if first.is_integer() => {
            form!("(unsigned-byte-p $first $x)", first, x)
        }
        (_, "SIGNED-BYTE") if first.is_integer() => form!("(signed-byte-p $first $x)", first, x),
        (_, "SATISFIES") => form!("($first $x)", first, x),
        (_, kind @ ("INTEGER" | "RATIONAL")) => {
            let lower = bound(first, |less, limit| form!("($less $limit $x)", less, limit, x));
            let upper = bound(second, |less, limit| form!("($less $x $limit)", less, limit, x));
            all([recogniser(kind), lower, upper])
        }
        (_, "MEMBER") => form!("(and (member-equal $x '$items) t)", x, items = spec.cdr()),
        (_, "AND" | "OR" | "NOT") => Object::cons(spec.car().clone(), Object::list(parts()?)),
        _ => return None,
    })
}

/// `*` is no bound, and one in parentheses is strict.
fn bound(limit: &Object, compare: impl Fn(Object, &Object) -> Object) -> Object {
    match limit {
        Object::Symbol(_) => Object::T,
        Object::Cons(_) => compare(form!("<"), limit.car()),
        _ => compare(form!("<="), limit),
    }
}

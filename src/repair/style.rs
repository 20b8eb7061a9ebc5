//! Code that nobody writes, since a part of it undoes or overrides another.

use itertools::Itertools;

use crate::lisp::{Object, Symbol};

fn head(form: &Object) -> &'static str {
    form.car().as_symbol().map_or("", Symbol::name)
}

fn is_constant(form: &Object) -> bool {
    match form.as_symbol() {
        Some(symbol) => symbol.is_keyword() || form.is_nil() || *form == Object::T,
        None => !form.is_cons() || head(form) == "QUOTE",
    }
}

fn adds_constant(form: &Object) -> bool {
    matches!(head(form), "1+" | "1-")
        || matches!(head(form), "+" | "-") && form.cdr().iter().any(Object::is_integer)
}

pub fn is_inequality(form: &Object) -> bool {
    matches!(head(form), "<" | "<=" | ">" | ">=")
}

/// It looks at the outermost call and its arguments.
pub fn is_pointless(form: &Object) -> bool {
    let arguments = form.cdr().iter().collect_vec();
    let has = |n| arguments.contains(&&Object::Int(n));
    match (head(form), &arguments[..]) {
        ("IF", [test, then, otherwise]) => is_constant(test) || then == otherwise,
        ("COND", [earlier @ .., _]) => earlier.iter().any(|it| is_constant(it.car())),
        ("AND" | "OR" | "^" | "V", [earlier @ .., _]) => {
            earlier.iter().any(|it| is_constant(it)) || !arguments.iter().all_unique()
        }
        ("NOT" | "REVERSE" | "-" | "/", [only]) => head(only) == head(form) || is_constant(only),
        ("CAR" | "CDR" | "FIRST" | "REST" | "CONSP" | "ENDP" | "ATOM" | "LEN", [only]) => {
            is_constant(only) || matches!(head(only), "CONS" | "LIST")
        }
        ("*", _) => has(0) || has(1),
        ("+" | "-" | "1+" | "1-", _) => {
            has(0)
                || adds_constant(form) && arguments.iter().any(|it| adds_constant(it))
                || head(form) == "-" && arguments.iter().all_equal()
        }
        ("APPEND" | "APP", _) => arguments.iter().any(|it| it.is_nil()),
        ("/" | "FLOOR" | "MOD" | "CEILING" | "TRUNCATE", [a, b]) => a == b || **b == Object::Int(0),
        ("MIN" | "MAX", [a, b])
            if [(a, b), (b, a)]
                .iter()
                .any(|(sum, part)| adds_constant(sum) && sum.iter().contains(**part)) =>
        {
            true
        }
        ("EXPT", [base, _]) => matches!(base, Object::Int(0 | 1)),
        (
            "EQUAL" | "=" | "==" | "EQL" | "!=" | "/=" | "<" | "<=" | ">" | ">=" | "MIN" | "MAX",
            [a, b],
        ) => a == b || is_constant(a) && is_constant(b),
        _ => false,
    }
}

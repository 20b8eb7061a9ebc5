//! The slips of the pen that people make in a call or a constant.

use itertools::Itertools;

use crate::lisp::{Object, Symbol, sym};

/// Each may be written for another of its line.
const KIN: [&str; 13] = [
    "< <= > >= EQUAL /=",
    "+ - * /",
    "AND OR",
    "CAR CDR CAAR CADR CDAR CDDR CADDR CDDDR CADAR CADDDR",
    "FIRST SECOND THIRD FOURTH REST",
    "MIN MAX",
    "FLOOR CEILING TRUNCATE MOD REM",
    "CONS APPEND LIST REVAPPEND",
    "ENDP CONSP",
    "LOGAND LOGIOR LOGXOR",
    "1+ 1-",
    "NATP POSP INTEGERP RATIONALP",
    "EVENP ODDP",
];

/// Other words for a member of a line.
const SYNONYMS: [(&str, &str); 8] = [
    ("=", "EQUAL"),
    ("==", "EQUAL"),
    ("EQL", "EQUAL"),
    ("!=", "/="),
    ("^", "AND"),
    ("V", "OR"),
    ("ATOM", "ENDP"),
    ("APP", "APPEND"),
];

/// The order of their arguments changes no value, or is no slip.
const SYMMETRIC: &str = "EQUAL = == EQL EQ /= != IFF AND OR ^ V + * MIN MAX LOGAND LOGIOR LOGXOR \
    LET LET* B* MV-LET CASE MATCH CASE-MATCH IMPLIES => < <= > >=";

/// Only this many arguments of a call change places.
const MAX_SWAPPED: usize = 6;

/// `call` with a kindred function, or with two arguments swapped.
pub fn of_call(call: &Object) -> Vec<Object> {
    let Some(head) = call.car().as_symbol().filter(|it| *it != sym!("QUOTE")) else {
        return Vec::new();
    };
    let name = SYNONYMS.iter().find(|it| it.0 == head.name()).map_or(head.name(), |it| it.1);
    let kin =
        KIN.iter().map(|line| line.split(' ')).filter(|line| line.clone().contains(name)).flatten();
    let with_head = |other| Object::cons(Symbol::acl2(other).into(), call.cdr().clone());
    let mut found = kin.filter(|other| *other != name).map(with_head).collect_vec();
    let arguments = call.cdr().iter().cloned().collect_vec();
    if !SYMMETRIC.split_whitespace().contains(head.name()) {
        let swappable = usize::from(name == "IF")..arguments.len().min(MAX_SWAPPED);
        for [a, b] in swappable.array_combinations() {
            let mut swapped = arguments.clone();
            swapped.swap(a, b);
            found.push(Object::form(head, swapped));
        }
    }
    found
}

/// A number that is off by one or has the other sign; the other truth value.
pub fn of_constant(form: &Object) -> Vec<Object> {
    match form.as_integer() {
        Some(n) => [&n + 1, &n - 1, -&n]
            .into_iter()
            .map(|it: num_bigint::BigInt| it.into())
            .filter(|it| it != form)
            .collect(),
        None if form.is_nil() => vec![Object::T],
        None if *form == Object::T => vec![Object::NIL],
        None => Vec::new(),
    }
}

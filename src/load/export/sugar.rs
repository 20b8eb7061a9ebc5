//! Turns a translated term back into a form that a person would write, and that means the same.

use itertools::Itertools;

use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::load::syntax::head;

/// A form in the user's words, and its translation.
pub type Spelling = (Object, Object);

/// Proper parts of `term` for which there is a spelling get that.
pub fn sugar(term: &Object, spellings: &[Spelling]) -> Object {
    let part = |part: &Object| match spellings
        .iter()
        .find(|(form, term)| form.is_cons() && term == part)
    {
        Some((form, _)) if part.is_cons() && head(part) != "QUOTE" => form.clone(),
        _ => deep(|| sugar(part, spellings)),
    };
    if !term.is_cons() || !term.is_true_list() {
        return term.clone();
    }
    // Only a form that has a place is shown in explanations.
    let call = |name: Symbol, arguments: Vec<Object>| {
        Object::cons_at(name.into(), Object::list(arguments), term.place())
    };
    let nested = |name: Symbol, first: Object, rest: Object| {
        let others = if rest.car().as_symbol() == Some(name) {
            rest.cdr().iter().cloned().collect()
        } else {
            vec![rest]
        };
        call(name, [vec![first], others].concat())
    };
    let arguments = term.cdr().iter().collect_vec();
    let is_nil = |term: &Object| head(term) == "QUOTE" && term.nth(1).is_nil();
    match (head(term), &arguments[..]) {
        ("QUOTE", [value]) => value.as_constant_form(),
        ("QUOTE", _) => term.clone(),
        ("IF", [test, then, otherwise]) if is_nil(otherwise) => {
            nested(sym!("AND"), part(test), part(then))
        }
        ("IF", [test, then, otherwise]) if test == then => {
            nested(sym!("OR"), part(test), part(otherwise))
        }
        ("BINARY-+", [a, b]) if head(b) == "UNARY--" && b.cdr().iter().count() == 1 => {
            call(sym!("-"), vec![part(a), part(b.nth(1))])
        }
        ("BINARY-+", [a, b]) => call(sym!("+"), vec![part(a), part(b)]),
        ("BINARY-*", [a, b]) => call(sym!("*"), vec![part(a), part(b)]),
        ("UNARY--", [a]) => call(sym!("-"), vec![part(a)]),
        ("UNARY-/", [a]) => call(sym!("/"), vec![part(a)]),
        ("BINARY-APPEND", [a, b]) => call(sym!("APPEND"), vec![part(a), part(b)]),
        ("NOT", [less]) if head(less) == "<" && less.cdr().iter().count() == 2 => {
            call(sym!("<="), vec![part(less.nth(2)), part(less.nth(1))])
        }
        ("CONS", [a, b]) if is_nil(b) => call(sym!("LIST"), vec![part(a)]),
        ("CONS", [a, b]) => match part(b) {
            rest if head(&rest) == "LIST" => nested(sym!("LIST"), part(a), rest),
            rest => call(sym!("CONS"), vec![part(a), rest]),
        },
        _ if let Some(name) = term.car().as_symbol() => {
            call(name, arguments.into_iter().map(part).collect())
        }
        _ if head(term.car()) == "LAMBDA"
            && term.car().nth(1).iter().count() == arguments.len() =>
        {
            let (formals, body) = (term.car().nth(1), term.car().nth(2));
            // This is how macros such as `member` wrap their function.
            if body.is_cons() && head(body) != "QUOTE" && body.cdr() == formals {
                return deep(|| {
                    sugar(
                        &Object::cons_at(body.car().clone(), term.cdr().clone(), term.place()),
                        spellings,
                    )
                });
            }
            let changed = formals.iter().zip(arguments).filter(|(formal, actual)| formal != actual);
            let bindings =
                changed.map(|(formal, actual)| Object::list([formal.clone(), part(actual)]));
            call(sym!("LET"), vec![Object::list(bindings), part(body)])
        }
        _ => term.clone(),
    }
}

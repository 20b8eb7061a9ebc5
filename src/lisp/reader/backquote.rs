//! Expands a backquoted template to calls of `cons` and `append`, as ACL2's reader does.

use crate::lisp::{Object, Symbol, deep, sym};

/// Heads the marker that stands for `,form` or `,@form` until its backquote is expanded. No file
/// can name it, since package names are upper case.
pub fn marker(splices: bool) -> Symbol {
    Symbol::with_home("reader", if splices { ",@" } else { "," })
}

fn is_marked(form: &Object, splices: bool) -> bool {
    form.car()
        .as_symbol()
        .is_some_and(|head| head.package_name() == "reader" && head == marker(splices))
}

fn has_marker(form: &Object) -> bool {
    form.leaves().filter_map(Object::as_symbol).any(|leaf| leaf.package_name() == "reader")
}

/// Fails on `,@` where there is no list to splice into.
pub fn expand(template: &Object) -> Option<Object> {
    if !has_marker(template) {
        return Some(template.clone().quoted());
    }
    let is_marker = |form: &Object| is_marked(form, false) || is_marked(form, true);
    let mut items: Vec<&Object> =
        template.tails().take_while(|tail| !is_marker(tail)).map(Object::car).collect();
    // A constant tail stays one constant, so that a macro equals its copy in a certificate.
    if items.len() == template.tails().count() {
        items.truncate(items.iter().rposition(|item| has_marker(item)).map_or(0, |last| last + 1));
    }
    let end = template.tails().nth(items.len()).unwrap_or(template.final_cdr());
    let mut rest = match end {
        _ if is_marked(end, true) => return None,
        _ if is_marked(end, false) => Some(end.nth(1).clone()),
        _ if end.is_nil() => None,
        _ => Some(end.clone().quoted()),
    };
    for item in items.into_iter().rev() {
        rest = Some(match (is_marked(item, true), rest) {
            (true, None) => item.nth(1).clone(),
            (true, Some(rest)) => Object::form(sym!("APPEND"), [item.nth(1).clone(), rest]),
            (false, rest) => {
                let rest = rest.unwrap_or_else(|| Object::NIL.quoted());
                Object::form(sym!("CONS"), [deep(|| expand(item))?, rest])
            }
        });
    }
    rest
}

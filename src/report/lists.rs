//! Shows the conses that a backquote left as the `list` that a person would write.

use crate::budget::deep;
use crate::lisp::{Object, sym};

/// A larger form most likely shares its parts, and is abbreviated anyway.
const MAX_CONSES: usize = 10_000;

/// `form`, with `(list a b)` for each `(cons a (cons b 'nil))` outside a quotation.
pub fn with_lists(form: &Object) -> Object {
    let head = form.car().as_symbol();
    let is_data = !form.is_cons() || !form.is_true_list() || head == Some(sym!("QUOTE"));
    if is_data || form.conses() > MAX_CONSES {
        return form.clone();
    }
    let within = |part: &Object| deep(|| with_lists(part));
    let (mut items, mut rest) = (Vec::new(), form);
    while rest.car().as_symbol() == Some(sym!("CONS")) && rest.iter().count() == 3 {
        items.push(rest.nth(1));
        rest = rest.nth(2);
    }
    if *rest == Object::NIL.quoted() {
        Object::form(sym!("LIST"), items.into_iter().map(within))
    } else {
        Object::list(form.iter().map(within))
    }
}

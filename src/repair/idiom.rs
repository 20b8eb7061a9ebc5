//! Hypotheses as an ACL2s user spells them.

use super::forms::rewrite;
use crate::lisp::{Object, Package, Symbol};

/// `hypothesis` in the words of `package`. `formula` is the one that it is added to.
pub fn respell(hypothesis: &Object, formula: &Object, package: &Package) -> Object {
    if !package.is_acl2s() {
        return hypothesis.clone();
    }
    let head = |form: &Object| form.car().as_symbol().map_or("", Symbol::acl2_name);
    let call =
        |name: &str, like: &Object| Object::cons(package.intern(name).into(), like.cdr().clone());
    let is_beginner = package.name() != "ACL2S";
    let list_test = if is_beginner { "LISTP" } else { "TLP" };
    // `in` has no value on anything but a true list.
    let is_list = |form: &Object| {
        let test = Object::form(package.intern(list_test), [form.clone()]);
        *formula.nth(1) == test || formula.nth(1).iter().any(|conjunct| *conjunct == test)
    };
    rewrite(hypothesis, &|form| match head(form) {
        "TRUE-LISTP" => Some(call(list_test, form)),
        _ if is_beginner => None,
        "NOT" if head(form.nth(1)) == "EQUAL" => Some(call("!=", form.nth(1))),
        "EQUAL" => Some(call("==", form)),
        "MEMBER-EQUAL" if is_list(form.nth(2)) => Some(call("IN", form)),
        _ => None,
    })
}

//! Words for a broken guard or contract.

use itertools::Itertools;
use serde_json::json;

use super::Account;
use crate::audit::guard::Fault;
use crate::budget::deep;
use crate::lisp::{Object, Package, Symbol};
use crate::load::{Demand, Site};
use crate::report::json::merge;
use crate::report::{Wording, text};

/// `noun` is "contract" or "guard".
pub fn account<'a>(fault: &'a Fault, noun: &str, wording: &Wording) -> Account<'a> {
    let Site { demand, call, place, .. } = &fault.site;
    let [requires, missing] =
        [&fault.requires, &fault.missing].map(|it| in_dialect(it, &wording.package));
    let location = wording.world.sources.locate(*place);
    let mut keys = json!({
        "call": wording.exact(call), "call_file": location.file.name, "call_line": location.line,
    });
    let mut lines = Vec::new();
    if let Some((function, arguments)) = &fault.within {
        lines.push(format!("while running {}", wording.call(*function, arguments)));
        let call = Object::form(*function, arguments.iter().map(Object::as_constant_form));
        keys["within"] = wording.computed(&call).into();
    }
    if *demand == Demand::Output {
        lines.extend(text::aligned(&[
            (wording.form(call), wording.value(&fault.values[0])),
            (wording.form(&requires), "nil".to_owned()),
        ]));
        let (value, requires) = (wording.computed(&fault.values[0]), wording.exact(&requires));
        merge(&mut keys, json!({ "value": value, "requires": requires }));
    } else {
        let rows = argument_rows(fault, wording);
        let colon = if rows.is_empty() { "" } else { ":" };
        lines.push(format!("in {}, at {location}{colon}", wording.form(call)));
        lines.extend(rows.iter().map(|row| format!("  {row}")));
        keys["arguments"] = fault.values.iter().map(|it| wording.computed(it)).collect();
    }
    let stated = match demand {
        Demand::Guard(name) | Demand::Input(name) => {
            let heading = Object::form(*name, fault.site.formals.iter().map(|it| (*it).into()));
            let [heading, shown] =
                [&heading, &requires].map(|it| wording.form(&local(it, fault, wording)));
            lines.push(format!("{heading} requires {shown}"));
            Some(local(&requires, fault, wording))
        }
        Demand::Assertion => {
            lines.push(format!("this requires {}", wording.form(&missing)));
            Some(missing.clone())
        }
        _ => None,
    };
    if let Some(stated) = stated {
        merge(
            &mut keys,
            json!({ "requires": wording.exact(&stated), "missing": wording.exact(&missing) }),
        );
        if *demand != Demand::Assertion && !fault.inputs.is_empty() && has_variable(&missing) {
            lines.push(format!("missing hypothesis: {}", wording.form(&missing)));
        }
    }
    Account { headline: headline(*demand, noun, wording), inputs: &fault.inputs, lines, keys }
}

fn has_variable(form: &Object) -> bool {
    let is_variable =
        |it: Symbol| !it.is_keyword() && Object::T != it.into() && !it.name().starts_with('*');
    crate::load::instantiate(form, &|name| is_variable(name).then_some(Object::NIL)) != *form
}

fn headline(demand: Demand, noun: &str, wording: &Wording) -> String {
    match demand {
        Demand::Guard(name) => format!("calls {} outside its {noun}", wording.name(name)),
        Demand::Input(name) => format!("calls {} outside its input contract", wording.name(name)),
        Demand::Output => "breaks its output contract".to_owned(),
        Demand::Match => "has a match in which no clause fits".to_owned(),
        Demand::Unreachable => "reaches an error".to_owned(),
        Demand::Assertion => "asserts something false".to_owned(),
    }
}

/// Constants speak for themselves.
fn argument_rows(fault: &Fault, wording: &Wording) -> Vec<String> {
    let pairs = fault.site.arguments.iter().zip(&fault.values);
    let rows = pairs.map(|(form, value)| match fault.site.demand {
        Demand::Match => ("the value".to_owned(), wording.value(value)),
        _ => (wording.form(form), wording.value(value)),
    });
    text::aligned(&rows.filter(|(form, value)| form != value).unique().collect_vec())
}

/// `form` with the callee's parameters in the reader's package, so that they need no prefix.
fn local(form: &Object, fault: &Fault, wording: &Wording) -> Object {
    let is_formal = |name| fault.site.formals.contains(&name);
    crate::load::instantiate(form, &|name| {
        is_formal(name).then(|| wording.package.intern(name.name()).into())
    })
}

/// ACL2s has shorter words for two common tests.
fn in_dialect(form: &Object, package: &Package) -> Object {
    let head = |form: &Object| form.car().as_symbol().map_or("", Symbol::acl2_name);
    if !package.name().starts_with("ACL2S") || !form.is_cons() {
        return form.clone();
    }
    match head(form) {
        "TRUE-LISTP" => Object::cons(package.intern("TLP").into(), form.cdr().clone()),
        "NOT" if head(form.nth(1)) == "EQUAL" => {
            Object::cons(package.intern("!=").into(), form.nth(1).cdr().clone())
        }
        "OR" => {
            let parts = form.cdr().iter().map(|it| deep(|| in_dialect(it, package)));
            Object::cons(form.car().clone(), Object::list(parts))
        }
        _ => form.clone(),
    }
}

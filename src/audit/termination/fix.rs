//! The usual remedies: a base case that catches more, or a measure.

use itertools::Itertools;

use super::Auditor;
use crate::lisp::{Object, Symbol, sym};
use crate::load::{Clique, Measure, Member};
use crate::logic::{Primitive, Term, TermKind};

const MAX_OF_A_KIND: usize = 3;

pub enum Fix {
    /// Tests as written, each with its replacement.
    Tests(Vec<(Object, Object)>),
    Measure(Object),
}

/// Fixes for the member at `index`, each with the clique that it gives.
pub fn candidates(auditor: &mut Auditor, clique: &Clique, index: usize) -> Vec<(Fix, Clique)> {
    let terms = clique.members.iter().flat_map(|member| member.body.subterms());
    let edits = terms.filter_map(|term| wider_test(term.source()?, clique.is_acl2s));
    let edits = edits.unique().take(MAX_OF_A_KIND).collect_vec();
    let mut fixes = edits.iter().map(|edit| Fix::Tests(vec![edit.clone()])).collect_vec();
    fixes.extend((edits.len() > 1).then_some(Fix::Tests(edits)));
    if clique.members.len() == 1 && !clique.orders.is_empty() {
        fixes.extend(measures(&clique.members[index]).into_iter().map(Fix::Measure));
    }
    let apply = |fix: Fix| {
        let mut fixed = clique.clone();
        for member in &mut fixed.members {
            let mut translate = |form| auditor.loader.term_over_formals(member.id, form);
            match &fix {
                Fix::Measure(form) => member.measure = Measure::Declared(translate(form)?),
                Fix::Tests(edits) => {
                    for (old, new) in edits {
                        if member.body.subterms().any(|term| term.source() == Some(old)) {
                            member.body = replace(&member.body, old, &translate(new)?);
                        }
                    }
                }
            }
        }
        Some((fix, fixed))
    };
    fixes.into_iter().filter_map(apply).collect()
}

/// In ACL2s, `zp` and `endp` could break a contract, so their unguarded kin are offered.
fn wider_test(test: &Object, is_acl2s: bool) -> Option<(Object, Object)> {
    let zero = Object::Int(0);
    let (subject, end) = match (test.car().as_symbol()?.name(), test.nth(1), test.nth(2)) {
        ("=" | "==" | "EQUAL" | "EQL" | "EQ", a, b) if *a == zero || a.is_nil() => (b, a),
        ("=" | "==" | "EQUAL" | "EQL" | "EQ", a, b) => (a, b),
        ("ZEROP" | "ZIP", a, _) => (a, &zero),
        ("NULL" | "NOT", a, _) => (a, &Object::NIL),
        _ => return None,
    };
    let subject = Object::from(subject.as_symbol()?);
    let wider = match (end, is_acl2s) {
        (Object::Int(0), false) => Object::form(sym!("ZP"), [subject]),
        (Object::Int(0), true) => Object::form(sym!("<="), [subject, zero.clone()]),
        (_, false) if end.is_nil() => Object::form(sym!("ENDP"), [subject]),
        (_, true) if end.is_nil() => Object::form(sym!("ATOM"), [subject]),
        _ => return None,
    };
    Some((test.clone(), wider))
}

/// The declared measure made natural, or the distance between two sides of a comparison.
fn measures(member: &Member) -> Vec<Object> {
    let natural = |form: Object| Object::form(sym!("NFIX"), [form]);
    let call = |name: Symbol, a: &Object, b: &Object| Object::form(name, [a.clone(), b.clone()]);
    let distances = |term: &Term| {
        let TermKind::Primitive(Primitive::Less, sides) = term.kind() else { return None };
        let (low, high) = (sides[0].source()?, sides[1].source()?);
        let (up, down) = (call(sym!("-"), high, low), call(sym!("-"), low, high));
        Some([up, call(sym!("+"), &Object::Int(1), &down)].map(natural))
    };
    let declared = match &member.measure {
        Measure::Declared(measure) => measure.source().cloned().map(natural),
        Measure::Guessed => None,
        Measure::Unknown => return Vec::new(),
    };
    let distances = member.body.subterms().filter_map(distances).flatten();
    declared.into_iter().chain(distances).unique().take(MAX_OF_A_KIND).collect()
}

fn replace(term: &Term, old: &Object, new: &Term) -> Term {
    match term.source() == Some(old) {
        true => new.clone(),
        false => term.map_children(|part| replace(part, old, new)),
    }
}

//! Expands a backquoted template to calls of `cons` and `append`, as ACL2's reader does.

use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};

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

pub enum Fault {
    /// `,@` stands where there is no list to splice into.
    NothingToSpliceInto,
    TooLarge,
}

/// The conses in `(cons 'item rest)`.
const CONSES_PER_ITEM: usize = 5;

/// Takes the conses that it visits and makes out of `room`: nested backquotes multiply both.
pub fn expand(template: &Object, room: &mut usize) -> Result<Object, Fault> {
    spend(room, template.conses())?;
    Ok(code(template, room)?.unwrap_or_else(|| template.clone().quoted()))
}

fn spend(room: &mut usize, conses: usize) -> Result<(), Fault> {
    let fits = conses <= *room;
    *room = room.saturating_sub(conses);
    fits.then_some(()).ok_or(Fault::TooLarge)
}

/// `None` if the template is a constant.
fn code(template: &Object, room: &mut usize) -> Result<Option<Object>, Fault> {
    let is_marker = |form: &Object| is_marked(form, false) || is_marked(form, true);
    let tails: Vec<&Object> = template.tails().take_while(|tail| !is_marker(tail)).collect();
    let end = tails.last().map_or(template, |last| last.cdr());
    if is_marked(end, true) {
        return Err(Fault::NothingToSpliceInto);
    }
    // A constant tail stays one constant, so that a macro equals its copy in a certificate.
    let mut rest = is_marked(end, false).then(|| end.nth(1).clone());
    for tail in tails.into_iter().rev() {
        let (item, splices) = (tail.car(), is_marked(tail.car(), true));
        let first = if splices { Some(item.nth(1).clone()) } else { deep(|| code(item, room))? };
        if first.is_none() && rest.is_none() {
            continue;
        }
        spend(room, CONSES_PER_ITEM)?;
        let first = first.unwrap_or_else(|| item.clone().quoted());
        rest = Some(if splices && tail.cdr().is_nil() {
            first
        } else {
            let rest = rest.unwrap_or_else(|| tail.cdr().clone().quoted());
            Object::form(if splices { sym!("APPEND") } else { sym!("CONS") }, [first, rest])
        });
    }
    Ok(rest)
}

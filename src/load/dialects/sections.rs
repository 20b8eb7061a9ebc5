//! Events that only wrap others: sections, rules, flag theorems, constants and tests.

use super::arguments::{Arguments, fault, is_keyword, symbol};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::syntax::name_of;
use crate::load::template::{form, forwarding_macro};

/// `events` with a scope for their local ones, unless they share the enclosing scope.
pub fn scoped(events: Object, shares_scope: bool) -> Object {
    match shares_scope {
        true => form!("(progn @events)", events),
        false => form!("(encapsulate () @events)", events),
    }
}

pub fn section(arguments: &Object, shares_scope: bool) -> Result<Object> {
    let Arguments { positional, events, .. } = Arguments::split(arguments.cdr())?;
    Ok(scoped(form!("(@positional @events)", positional, events), shares_scope))
}

/// Events that are tried and then undone.
pub fn trial(_: Naming, arguments: &Object) -> Result<Object> {
    let events = Arguments::split(arguments)?.positional;
    Ok(form!("(encapsulate () (local (progn @events)))", events))
}

pub fn must_succeed(naming: Naming, arguments: &Object) -> Result<Object> {
    trial(naming, &form!("($first)", first = arguments.car()))
}

pub fn must_run(_: Naming, arguments: &Object) -> Result<Object> {
    Ok(form!("(assert-event $term :stobjs-out :auto)", term = arguments.car()))
}

/// `(assert! term event)` stands for the event if the term holds.
pub fn assert_bang(_: Naming, arguments: &Object) -> Result<Object> {
    let (term, event) = (arguments.car(), Some(arguments.nth(1)).filter(|it| it.is_cons()));
    Ok(form!("(progn (assert-event $term) $event)", term, event))
}

pub fn defrule(_: Naming, arguments: &Object) -> Result<Object> {
    prepared(form!("(defthm $name)", name = arguments.car()), arguments.cdr())
}

pub fn rule(_: Naming, arguments: &Object) -> Result<Object> {
    prepared(form!("(thm)"), arguments)
}

/// A malformed rule stays a claim, so that its fault is reported as that claim's.
fn prepared(start: Object, arguments: &Object) -> Result<Object> {
    let Ok(parsed) = Arguments::split(arguments) else {
        return Ok(form!("(@start @arguments)", start, arguments));
    };
    let classes = parsed.given("RULE-CLASSES").map(|it| form!("(:rule-classes $it)", it));
    let claim = form!("(@start @formula @classes)", start, formula = parsed.positional, classes);
    Ok(match (parsed.given("PREP-LEMMAS"), parsed.given("PREP-BOOKS")) {
        (None, None) => claim,
        (lemmas, books) => form!(
            "(encapsulate () (local (encapsulate () @lemmas)) (local (progn @books)) $claim)",
            lemmas,
            books,
            claim
        ),
    })
}

pub fn defval(_: Naming, arguments: &Object) -> Result<Object> {
    let parsed = Arguments::parse(arguments, &["SHOWDEF SHOWVAL PREPWORK"])?;
    let [name, value] = parsed.exactly("a name and a term")?;
    let (before, after) = (parsed.get("PREPWORK"), &parsed.events);
    Ok(form!("(encapsulate () @before (defconst $name $value) @after)", before, name, value, after))
}

pub fn defconsts(_: Naming, arguments: &Object) -> Result<Object> {
    let (names, value) = (arguments.car(), arguments.nth(1));
    if !names.cdr().is_cons() {
        let name = if names.is_cons() { names.car() } else { names };
        return Ok(form!("(defconst $name $value)", name, value));
    }
    let constants = names.iter().enumerate().filter(|(_, name)| name_of(name).starts_with('*'));
    let define =
        |(n, name): (usize, _)| form!("(defconst $name (mv-nth $n $value))", name, n, value);
    Ok(scoped(Object::list(constants.map(define)), true))
}

/// Defines the macro for theorems. The flag function itself serves only their proofs.
pub fn make_flag(naming: Naming, arguments: &Object) -> Result<Object> {
    let parsed = Arguments::split(arguments)?;
    let default = match &parsed.positional[..] {
        [member] => naming.affixed("DEFTHM-FLAG-", symbol(member)?, ""),
        [flag, _] => naming.affixed("DEFTHM-", symbol(flag)?, ""),
        _ => return Err(fault("expected the names of the flag function and of a function")),
    };
    Ok(flag_macro(parsed.name_or("DEFTHM-MACRO-NAME", default)?))
}

pub fn flag_macro(name: Symbol) -> Object {
    forwarding_macro(name, "FLAG-THEOREMS", Object::NIL)
}

/// Each part is `(defthm name formula :flag flag)` or `(flag formula :name name)`.
pub fn flag_theorems(naming: Naming, arguments: &Object) -> Result<Object> {
    let shared_name = Some(arguments.nth(1)).filter(|it| !is_keyword(it));
    let mut claims = Vec::new();
    for part in Arguments::split(arguments.cdr())?.positional.iter().filter(|it| it.is_cons()) {
        let is_defthm = matches!(name_of(part.car()), "DEFTHM" | "DEFTHMD");
        let rest = if is_defthm { part.cdr().cdr() } else { part.cdr() };
        let options = Arguments::split(rest.cdr())?;
        let name = match (options.given("NAME"), shared_name.and_then(Object::as_symbol)) {
            _ if options.is_on("SKIP") => continue,
            _ if is_defthm => part.nth(1).clone(),
            (Some(name), _) => name.clone(),
            (None, Some(it)) => naming.affixed("", it, &format!("-{}", name_of(part.car()))).into(),
            (None, None) => return Err(fault("a flag theorem needs a name")),
        };
        claims.push(claim_at(part, name, rest.car().clone(), &options));
    }
    Ok(form!("(progn @claims)", claims))
}

/// A theorem that is reported at the place of `origin`.
pub fn claim_at(origin: &Object, name: Object, formula: Object, options: &Arguments) -> Object {
    let classes = options.given("RULE-CLASSES").map(|it| form!("(:rule-classes $it)", it));
    let rest = form!("($name $formula @classes)", name, formula, classes);
    Object::cons_at(form!("defthm"), rest, origin.place())
}

//! `defaggregate`: records that do not fix their fields.

use itertools::Itertools;

use super::formals::{self, Formal};
use super::layout::{Laid, Layout};
use super::record;
use crate::lisp::Object;
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, symbol};
use crate::load::template::{all, form};

const OPTIONS: &str = "TAG LAYOUT HONS MODE PRED REQUIRE REST ALREADY-DEFINEDP SUPPRESS-XDOC
    EXTRA-BINDER-NAMES EXTRA-FIELD-KEYWORDS";

pub fn defaggregate(naming: Naming, arguments: &Object) -> Result<Object> {
    let (name, options) =
        (symbol(arguments.car())?, Arguments::parse(arguments.cdr(), &[OPTIONS])?);
    let [fields] = options.exactly("a list of fields")?;
    let fields = Formal::parse_all(fields)?;
    let (names, x) = (formals::names(&fields), naming.symbol_beside(name, "X"));
    let tag = options.given("TAG");
    // Here `:list` is an alist in order, and `:alist` is one in any order.
    let layout = options.given("LAYOUT").map_or(Ok(Layout::Alist), Layout::parse)?;
    let ordered = if layout == Layout::List { Layout::Alist } else { layout };
    let mut laid = Laid::tagged(ordered, tag, &names, x);
    if layout == Layout::Alist {
        let pairs = if tag.is_some() { form!("(cdr $x)", x) } else { x.into() };
        laid.checks.truncate(if tag.is_some() { 2 } else { 0 });
        laid.checks.push(form!("(and (alistp $pairs) (consp $pairs))", pairs));
        let path = |name| form!("(cdr (assoc-equal '$name $pairs))", name, pairs);
        laid.paths = names.iter().map(path).collect();
    }
    let Laid { checks, paths, construction } = laid;

    let pred = options.name_or("PRED", naming.affixed("", name, "-P"))?;
    let required = options.or("REQUIRE", Object::NIL);
    let guards = fields.iter().map(|it| it.guard.clone());
    let guard = all(guards.chain(required.iter().map(|it| it.nth(1).clone())));
    let mut events = Vec::from_iter(options.given("MODE").cloned());
    if !options.is_on("ALREADY-DEFINEDP") {
        let bindings = names.iter().zip(&paths).map(|(name, it)| form!("($name $it)", name, it));
        events.push(form!(
            "(defun $pred ($x) (and @checks (let $bindings $guard)))",
            pred,
            x,
            checks,
            bindings = bindings.collect_vec(),
            guard
        ));
    }
    let mut slots = Vec::new();
    for (field, path) in fields.iter().zip(paths) {
        let accessor = record::accessor_name(naming, name, field.name);
        events.push(form!(
            "(defun $accessor ($x) (declare (xargs :guard ($pred $x))) $path)",
            accessor,
            x,
            pred,
            path
        ));
        slots.push(record::slot(field.name, accessor, field.options.get("DEFAULT")));
    }
    for constructor in [name, naming.affixed("HONSED-", name, "")] {
        events.push(form!(
            "(defun $constructor $names (declare (xargs :guard $guard)) $construction)",
            constructor,
            names,
            guard,
            construction
        ));
        events.push(record::maker(naming, constructor, &slots));
    }
    events.push(record::changer(naming, name, &slots));
    events.push(record::binder(
        naming,
        name,
        &slots,
        &record::extra_slots(naming, name, &options)?,
    ));
    let (rest, after) = (options.get("REST"), &options.events);
    Ok(form!("(encapsulate () @events @rest @after)", events, rest, after))
}

//! `defstructure`, as far as courses use it: a list of the structure's name and its slots.

use itertools::Itertools;

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, is_keyword, symbol};
use crate::load::syntax::{name_of, show};
use crate::load::template::{form, forwarding_macro};

/// The keyword of an option, which is written alone or with arguments.
fn key(option: &Object) -> &'static str {
    name_of(if option.is_cons() { option.car() } else { option })
}

/// Another option may change the layout or the names.
fn require_known(options: &Object, known: &[&str]) -> Result<()> {
    match options.iter().find(|it| !known.contains(&key(it))) {
        Some(other) => Err(fault(format!("the option {} is not understood here", show(other)))),
        None => Ok(()),
    }
}

fn find<'a>(options: &'a Object, name: &'a str) -> impl Iterator<Item = &'a Object> {
    options.iter().filter(move |it| key(it) == name)
}

pub fn defstructure(naming: Naming, arguments: &Object) -> Result<Object> {
    let name = symbol(arguments.car())?;
    let parts = arguments.cdr().iter().filter(|it| !matches!(it, Object::String(_)));
    let (options, slots): (Vec<_>, Vec<_>) = parts.partition(|it| is_keyword(it.car()));
    let options = match options[..] {
        [] => &Object::NIL,
        [only] if key(only) == "OPTIONS" => only.cdr(),
        _ => return Err(fault("the options belong in one list (:options ...)")),
    };
    require_known(options, &["ASSERT", "SLOT-WRITERS"])?;
    let has_writers = find(options, "SLOT-WRITERS").next().is_some();
    let named = |prefix, suffix: &str| naming.affixed(prefix, name, suffix);
    let (mut events, mut formals, mut described) = (Vec::new(), Vec::new(), Vec::new());
    let (mut layout, mut readings, mut assertions) = (Vec::new(), Vec::new(), Vec::new());
    let mut tail = form!("(cdr $name)", name);
    for (index, slot) in slots.into_iter().enumerate() {
        let formal = symbol(if slot.is_cons() { slot.car() } else { slot })?;
        require_known(slot.cdr(), &["ASSERT", "DEFAULT"])?;
        let suffix = format!("-{}", formal.name());
        let (reader, writer) = (named("", &suffix), has_writers.then(|| named("SET-", &suffix)));
        events.push(form!("(defun $reader ($name) (car $tail))", reader, name, tail));
        events.extend(writer.map(|writer| {
            let at = index + 1;
            form!("(defun $writer (%new $name) (update-nth $at %new $name))", writer, name, at)
        }));
        let default = find(slot.cdr(), "DEFAULT").next().map(|it| it.nth(1).clone().quoted());
        let key = Symbol::keyword(formal.name());
        described.push(form!("($key $reader $writer $default)", key, reader, writer, default));
        readings.push(form!("($formal ($reader $name))", formal, reader, name));
        assertions.extend(find(slot.cdr(), "ASSERT").map(|it| it.nth(1)));
        layout.push(form!("(consp $tail)", tail));
        formals.push(formal);
        tail = form!("(cdr $tail)", tail);
    }
    assertions.extend(find(options, "ASSERT").map(|it| it.nth(1)));
    let description = form!("($name @described)", name, described);
    Ok(form!(
        "(progn @events
                (defun $name $formals (list '$name @formals))
                (defun $weak ($name) (and (consp $name) @layout (null $tail) (eq (car $name) '$name)))
                (defun $strong ($name) (and ($weak $name) (let $readings (and @assertions t))))
                $maker
                $updater)",
        events,
        name,
        formals,
        weak = named("WEAK-", "-P"),
        layout,
        tail,
        strong = named("", "-P"),
        readings,
        assertions,
        maker = forwarding_macro(named("MAKE-", ""), "MAKE-STRUCTURE", description.clone()),
        updater = forwarding_macro(named("UPDATE-", ""), "UPDATE-STRUCTURE", description),
    ))
}

/// The constructor's call. `description` is `(name (keyword reader writer default)...)`, and
/// `other` gives the value of a slot that the keywords in `given` leave out.
fn construct(
    description: &Object,
    given: &Object,
    other: impl Fn(&Object) -> Result<Object>,
) -> Result<Object> {
    let slots = description.cdr();
    let keys = slots.iter().map(|it| name_of(it.car())).join(" ");
    let given = Arguments::parse(given, &[&keys])?;
    given.exactly::<0>("nothing")?;
    let value =
        |slot: &Object| given.get(name_of(slot.car())).cloned().map_or_else(|| other(slot), Ok);
    let values = slots.iter().map(value).collect::<Result<Vec<_>>>()?;
    Ok(form!("($name @values)", name = description.car(), values))
}

pub fn make(_: Naming, arguments: &Object) -> Result<Object> {
    construct(arguments.car(), arguments.cdr(), |slot| match slot.nth(3) {
        default if default.is_cons() => Ok(default.clone()),
        _ => Err(fault(format!("{} has no default, and must be given", show(slot.car())))),
    })
}

/// A single slot is changed by its writer, if it has one, which keeps all else of any object.
pub fn update(_: Naming, arguments: &Object) -> Result<Object> {
    let (description, old, given) = (arguments.car(), arguments.nth(1), arguments.cdr().cdr());
    let slot = description.cdr().iter().find(|it| it.car() == given.car() && !it.nth(2).is_nil());
    if let (Some(slot), 2) = (slot, given.iter().count()) {
        return Ok(form!("($writer $new $old)", writer = slot.nth(2), new = given.nth(1), old));
    }
    let call = construct(description, given, |slot| Ok(form!("($get %old)", get = slot.nth(1))))?;
    Ok(form!("(let ((%old $old)) $call)", old, call))
}

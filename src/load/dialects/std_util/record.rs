//! The macros that come with an aggregate or a product: `make-`, `change-` and its `b*` binder.

use itertools::Itertools;

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::syntax::{name_of, show};
use crate::load::template::{form, forwarding_macro};

pub fn accessor_name(naming: Naming, record: Symbol, field: Symbol) -> Symbol {
    naming.affixed("", record, &format!("->{}", field.name()))
}

/// A field as the macros know it.
pub fn slot(name: Symbol, accessor: Symbol, default: Option<&Object>) -> Object {
    form!("($name $accessor $default)", name, accessor, default)
}

pub fn maker(naming: Naming, constructor: Symbol, slots: &[Object]) -> Object {
    let data = form!("($constructor @slots)", constructor, slots);
    forwarding_macro(naming.affixed("MAKE-", constructor, ""), "MAKE", data)
}

pub fn changer(naming: Naming, constructor: Symbol, slots: &[Object]) -> Object {
    let data = form!("($constructor @slots)", constructor, slots);
    forwarding_macro(naming.affixed("CHANGE-", constructor, ""), "CHANGE", data)
}

/// The slots that `:extra-binder-names` adds, each given as `name` or `(name . accessor)`.
pub fn extra_slots(naming: Naming, record: Symbol, options: &Arguments) -> Result<Vec<Object>> {
    let extra = |it: &Object| match it.as_symbol() {
        Some(name) => Ok(slot(name, accessor_name(naming, record, name), None)),
        None => Ok(slot(symbol(it.car())?, symbol(it.cdr())?, None)),
    };
    options.or("EXTRA-BINDER-NAMES", Object::NIL).iter().map(extra).collect()
}

pub fn binder(naming: Naming, constructor: Symbol, slots: &[Object], extra: &[Object]) -> Object {
    let data = form!("(@slots @extra)", slots, extra);
    forwarding_macro(naming.affixed("PATBIND-", constructor, ""), "BIND-FIELDS", data)
}

/// A call of the constructor in `data`, on what `given` or else `otherwise` has for each slot.
fn construct(
    data: &Object,
    given: &Object,
    otherwise: impl Fn(&Object) -> Object,
) -> Result<Object> {
    let (constructor, slots, given) = (data.car(), data.cdr(), Arguments::split(given)?);
    let keys = || given.options.iter().map(|(key, _)| *key);
    if let Some(stray) = given.positional.first() {
        return Err(fault(format!("a field's keyword was expected, not {}", show(stray))));
    }
    if let Some(key) = keys().find(|key| !slots.iter().any(|it| name_of(it.car()) == key.name())) {
        return Err(fault(format!("{constructor} has no field {key}")));
    }
    if let Some(key) = keys().duplicates().next() {
        return Err(fault(format!("the field {key} is given twice")));
    }
    let value =
        |it: &Object| given.get(name_of(it.car())).cloned().unwrap_or_else(|| otherwise(it));
    Ok(Object::cons(constructor.clone(), Object::list(slots.iter().map(value))))
}

pub fn make(_: Naming, arguments: &Object) -> Result<Object> {
    construct(arguments.car(), arguments.cdr(), |slot| slot.nth(2).clone())
}

pub fn change(_: Naming, arguments: &Object) -> Result<Object> {
    let kept = |slot: &Object| form!("($accessor %old)", accessor = slot.nth(1));
    let new = construct(arguments.car(), arguments.cdr().cdr(), kept)?;
    Ok(form!("(let ((%old $old)) $new)", old = arguments.nth(1), new))
}

/// Binds those symbols in the rest of a `b*` that are called `x.field`, whatever their package.
pub fn bind_fields(_: Naming, arguments: &Object) -> Result<Object> {
    let [slots, pattern, forms, rest] = [0, 1, 2, 3].map(|index| arguments.nth(index));
    let pattern = Arguments::parse(pattern, &["QUIETP"])?;
    let [x] = pattern.exactly("one variable")?;
    let prefix = format!("{}.", symbol(x)?.name());
    let binding = |name: Symbol| {
        let field = name.name().strip_prefix(&prefix).filter(|_| !name.is_keyword())?;
        let accessor = slots.iter().find(|it| name_of(it.car()) == field)?.nth(1);
        Some(form!("($name ($accessor $x))", name, accessor, x))
    };
    let bindings = rest.leaves().filter_map(Object::as_symbol).unique().filter_map(binding);
    let inner = form!("(let $bindings $rest)", bindings = bindings.collect_vec(), rest);
    Ok(match forms.is_nil() {
        true => inner,
        false => form!("(let (($x @forms)) $inner)", x, forms, inner),
    })
}

//! `b*` and its standard binders.

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::syntax::{head, name_of, show};
use crate::load::template::{PRIVATE, form};
use crate::source::Diagnostic;

/// Expands the first binding only, so that a user's binder sees the others as they were written.
pub fn b_star(naming: Naming, arguments: &Object) -> Result<Object> {
    let (bindings, body) = (arguments.car(), arguments.cdr());
    let Some(last) = body.iter().last() else { return Err(fault("the body is missing")) };
    if bindings.is_nil() {
        return Ok(last.clone());
    }
    let (binding, others) = (bindings.car(), bindings.cdr());
    let rest =
        if others.is_nil() { last.clone() } else { form!("(b* $others @body)", others, body) };
    let expansion = if binding.is_cons() && binding.is_true_list() {
        bind(naming, binding.car(), binding.cdr(), rest)
    } else {
        let found = if bindings.is_cons() { binding } else { bindings };
        Err(fault(format!("a binding is (pattern term), not {}", show(found))))
    };
    expansion.map_err(|it| Diagnostic { place: binding.place().or(bindings.place()), ..it })
}

/// `(def-b*-binder name :body term)`.
pub fn define_binder(naming: Naming, arguments: &Object) -> Result<Object> {
    let name = naming.affixed("PATBIND-", symbol(arguments.car())?, "");
    let body = Arguments::parse(arguments.cdr(), &["BODY DECLS"])?.or("BODY", Object::NIL);
    Ok(form!("(defmacro $name (args forms rest-expr) $body)", name, body))
}

/// The variable that `x` or `?x` binds. `&`, `-` and `?!x` bind none.
fn variable(naming: Naming, pattern: &Object) -> Result<Option<Symbol>> {
    let name = symbol(pattern)?;
    Ok(match name.name().strip_prefix('?') {
        Some(unused) if unused.starts_with('!') => None,
        Some(plain) => Some(naming.symbol_beside(name, plain)),
        None => Some(name).filter(|it| !matches!(it.name(), "&" | "-")),
    })
}

fn only(forms: &Object) -> Result<&Object> {
    match forms.iter().count() {
        1 => Ok(forms.car()),
        count => Err(fault(format!("this binding takes one term, but is given {count}"))),
    }
}

/// A variable for what `pattern` takes apart. Its parts differ from it, so none captures it.
fn temporary(pattern: &Object) -> Object {
    Symbol::with_home(PRIVATE, &pattern.to_string()).into()
}

/// The parts are bound in turn, and a variable is not copied first: in `((cons x y) x)`, the real
/// `y` too is a part of the new `x`.
fn bind_in_turn(
    pattern: &Object,
    forms: &Object,
    bindings: &dyn Fn(&Object) -> Result<Vec<Object>>,
    rest: &Object,
) -> Result<Object> {
    let value = only(forms)?;
    let is_plain = !value.is_cons() || head(value) == "QUOTE";
    let whole = if is_plain { value.clone() } else { temporary(pattern) };
    let inner = form!("(b* $bindings $rest)", bindings = bindings(&whole)?, rest);
    Ok(if is_plain { inner } else { form!("(let (($whole $value)) $inner)", whole, value, inner) })
}

/// The binder of a constructor, whose pattern has a part for each accessor. The arguments are
/// `(constructor accessor...)`, and then those of any binder.
pub fn bind_parts(_: Naming, arguments: &Object) -> Result<Object> {
    let [names, parts, forms, rest] = [0, 1, 2, 3].map(|index| arguments.nth(index));
    let (pattern, accessors) = (Object::cons(names.car().clone(), parts.clone()), names.cdr());
    let (wanted, given) = (accessors.iter().count(), parts.iter().count());
    if wanted != given {
        let message = format!("the pattern {} has the wrong number of parts", show(&pattern));
        let fault = Diagnostic::new(message, parts.place());
        return Err(fault.with_help(format!("it takes one for each field, in order: {wanted}")));
    }
    let bindings = |whole: &Object| {
        let binding = |(part, get)| form!("($part ($get $whole))", part, get, whole);
        Ok(parts.iter().zip(accessors.iter()).map(binding).collect())
    };
    bind_in_turn(&pattern, forms, &bindings, rest)
}

fn bind(naming: Naming, pattern: &Object, forms: &Object, rest: Object) -> Result<Object> {
    if !pattern.is_cons() {
        return Ok(match variable(naming, pattern)? {
            Some(name) => {
                only(forms)?;
                form!("(let (($name @forms)) $rest)", name, forms, rest)
            }
            None => rest,
        });
    }
    let parts = pattern.cdr();
    let (first, others) = (parts.car(), parts.cdr());
    let outcome = forms.iter().last();
    let take_apart = |bindings: &dyn Fn(&Object) -> Result<Vec<Object>>| {
        bind_in_turn(pattern, forms, bindings, &rest)
    };
    let halves = |second: Object| {
        take_apart(&|whole| {
            Ok(vec![
                form!("($first (car $whole))", first, whole),
                form!("($second (cdr $whole))", second, whole),
            ])
        })
    };
    let count = parts.iter().count();
    match (head(pattern), count) {
        ("QUOTE" | "RUN-WHEN" | "RUN-IF" | "RUN-UNLESS", 1) | ("LIST", 0) => Ok(rest),
        ("WITH-FAST" | "WITH-STOLEN" | "FREE-ON-EXIT", _) => Ok(rest),
        ("WHEN" | "IF", 1) if forms.is_nil() => Ok(form!("(or $first $rest)", first, rest)),
        ("WHEN" | "IF", 1) => Ok(form!("(if $first $outcome $rest)", first, outcome, rest)),
        ("UNLESS", 1) => Ok(form!("(if $first $rest $outcome)", first, outcome, rest)),
        ("THE", 2) => bind(naming, others.car(), forms, rest),
        ("LIST*", 1) => bind(naming, first, forms, rest),
        ("CONS", 2) => halves(others.car().clone()),
        ("LIST" | "LIST*", 1..) => halves(Object::cons(pattern.car().clone(), others.clone())),
        (binder @ ("NTHS" | "NTHS*"), _) => take_apart(&|whole| {
            let binding = |(n, part): (usize, &Object)| match binder {
                "NTHS*" if n + 1 == count => form!("($part (nthcdr $n $whole))", part, n, whole),
                _ => form!("($part (nth $n $whole))", part, n, whole),
            };
            Ok(parts.iter().enumerate().map(binding).collect())
        }),
        ("ASSOCS", _) => take_apart(&|whole| {
            let binding = |part: &Object| {
                let (target, key) = match part.is_cons() {
                    true => (part.car(), part.nth(1).clone()),
                    false => (part, form!("'$key", key = variable(naming, part)?)),
                };
                Ok(form!("($target (cdr (assoc-equal $key $whole)))", target, key, whole))
            };
            parts.iter().map(binding).collect()
        }),
        ("ACCESS", 1..) => {
            let value = only(forms)?;
            let binding = |part: &Object| {
                let (target, field) =
                    if part.is_cons() { (part.car(), part.nth(1)) } else { (part, part) };
                let key = Symbol::keyword(name_of(field));
                form!("($target (access $first $value $key))", target, first, value, key)
            };
            Ok(form!("(b* $all $rest)", all = Object::list(others.iter().map(binding)), rest))
        }
        ("MV", 2..) => multiple_values(naming, parts, only(forms)?, rest),
        ("ER", 1) => Ok(form!(
            "(mv-let (%error %result state) $value
               (if %error (mv %error %result state) (b* (($first %result)) $rest)))",
            value = only(forms)?,
            first,
            rest
        )),
        ("CMP", 1) => Ok(form!(
            "(mv-let (%error %result) $value
               (if %error (mv %error %result) (b* (($first %result)) $rest)))",
            value = only(forms)?,
            first,
            rest
        )),
        ("FUN", 1) => {
            let is_wrapped = matches!(head(first), "INLINE" | "NOTINLINE");
            let call = if is_wrapped { first.nth(1) } else { first };
            let (name, formals) = (call.car(), call.cdr());
            Ok(form!("(flet (($name $formals $outcome)) $rest)", name, formals, outcome, rest))
        }
        ("RET", _) => {
            let name = naming.affixed("PATBIND-", symbol(only(forms)?.car())?, "-RET");
            Ok(form!("($name $parts $forms $rest)", name, parts, forms, rest))
        }
        ("WHEN" | "IF" | "UNLESS" | "THE" | "CONS" | "LIST*" | "MV" | "ER" | "FUN", _) => {
            Err(fault(format!("the pattern {} has the wrong number of parts", show(pattern))))
        }
        _ => {
            let name = naming.affixed("PATBIND-", symbol(pattern.car())?, "");
            if naming.names.history(name).next().is_none() {
                let message = format!("{} is not a known binder", show(pattern.car()));
                return Err(fault(message).with_help(format!("no macro {name} is defined")));
            }
            Ok(form!("($name $parts $forms $rest)", name, parts, forms, rest))
        }
    }
}

/// Variables are bound at once, and patterns after them.
fn multiple_values(naming: Naming, parts: &Object, value: &Object, rest: Object) -> Result<Object> {
    let (mut names, mut patterns) = (Vec::new(), Vec::new());
    for tail in parts.tails() {
        let part = tail.car();
        let plain = match part.as_symbol() {
            Some(Symbol::T | Symbol::NIL) | None => None,
            Some(_) => variable(naming, part)?,
        };
        let name = plain.map_or_else(|| temporary(&form!("(mv @tail)", tail)), Object::from);
        if part.is_cons() {
            patterns.push(form!("($part $name)", part, name));
        }
        names.push(name);
    }
    Ok(form!("(mv-let $names $value (b* $patterns $rest))", names, value, patterns, rest))
}

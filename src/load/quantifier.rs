//! `defun-sk` and `defchoose`. Each gets a function for its body, and one that seeks values for it.

use super::dialects::acl2s::Host;
use super::open::{Constraints, OpenGroup, StandIn};
use super::template::{PRIVATE, form};
use super::theory::Quantifier;
use super::{Loader, Result, syntax};
use crate::lisp::{Object, Symbol};
use crate::logic::Role;
use crate::source::{Diagnostic, Place};

/// The reader of a source file or of an export. They differ in when a function appears.
pub trait Definer {
    fn loader(&mut self) -> &mut Loader;

    fn place(&self) -> Place;

    fn define_function(&mut self, name: Symbol, formals: &[Symbol], body: Object) -> Result<()>;
}

/// Forms over the free variables.
struct Binder {
    bound: Vec<Symbol>,
    free: Vec<Symbol>,
    /// The body, over the bound variables too.
    matrix: Object,
    /// It, or its negation for a `forall`.
    sought: Object,
    /// Likewise, in the user's words.
    written: Object,
    /// The list of the first values that meet `sought`, if any do.
    search: Object,
}

impl Binder {
    /// `body` with the bound variables as the elements of `list`.
    fn at(&self, list: &Object, body: &Object) -> Object {
        form!("(mv-let $bound $list $body)", bound = self.bound, list, body)
    }
}

pub fn option<'a>(event: &'a Object, name: &str) -> Option<&'a Object> {
    let keyword = Object::from(Symbol::keyword(name));
    event
        .tails()
        .find(|tail| *tail.car() == keyword)
        .map(|tail| tail.nth(1))
        .filter(|it| !it.is_nil())
}

/// `(defchoose name bound free body)`, not strengthened.
pub fn defchoose(host: &mut impl Definer, event: &Object) -> Result<()> {
    let name = syntax::variable(event.nth(1), host.place())?;
    let parts = event.iter().skip(4);
    let parts = parts.take_while(|part| !part.as_symbol().is_some_and(Symbol::is_keyword));
    let body =
        parts.last().ok_or_else(|| Diagnostic::new("DEFCHOOSE needs a body", host.place()))?;
    let binder = binder(host, name, event.nth(2), event.nth(3), body, false)?;
    define_choice(host, event, name, &binder, name)
}

/// `(defun-sk name formals (quantifier bound body))`.
pub fn defun_sk(host: &mut impl Definer, event: &Object) -> Result<()> {
    let name = syntax::variable(event.nth(1), host.place())?;
    let quantifier = |part: &Object| part.car().as_symbol().map(Symbol::name);
    let formula =
        event.iter().skip(3).find(|part| matches!(quantifier(part), Some("FORALL" | "EXISTS")));
    let formula = formula
        .ok_or_else(|| Diagnostic::new("DEFUN-SK needs a FORALL or an EXISTS", host.place()))?;
    let is_universal = quantifier(formula) == Some("FORALL");
    let binder = binder(host, name, formula.nth(1), event.nth(2), formula.nth(2), is_universal)?;
    let loader = &*host.loader();
    let named = |key, suffix| {
        let usual = || loader.naming().affixed("", name, suffix);
        option(event, key).and_then(Object::as_symbol).unwrap_or_else(usual)
    };
    let theorem = named("THM-NAME", if is_universal { "-NECC" } else { "-SUFF" });
    let witness = named("SKOLEM-NAME", "-WITNESS");
    let definition = match option(event, "CONSTRAIN").and_then(Object::as_symbol) {
        None => name,
        Some(Symbol::T) => loader.naming().affixed("", name, "-DEFINITION"),
        Some(rule) => rule,
    };
    // A strengthened choice is a particular one.
    if option(event, "STRENGTHEN").is_none() {
        define_choice(host, event, witness, &binder, theorem)?;
    }
    // Where it holds, its value is its body's at the choice.
    let (search, value) = (&binder.search, binder.at(&form!("%found"), &binder.matrix));
    let test = match is_universal {
        true => form!("(not %found)"),
        false => form!("%found"),
    };
    let body =
        form!("(let ((%found $search)) (and $test (%true-value $value)))", search, test, value);
    host.define_function(name, &binder.free, body)?;
    let (place, loader) = (host.place(), host.loader());
    let quantifier = Some(Quantifier { bound: binder.bound, witness, definition, theorem });
    let group =
        OpenGroup { quantifier, ..loader.new_group(StandIn::Quantifier, event, name, place) };
    loader.open.add(group);
    Ok(())
}

fn binder(
    host: &mut impl Definer,
    name: Symbol,
    bound: &Object,
    free: &Object,
    body: &Object,
    is_negated: bool,
) -> Result<Binder> {
    let bound = if bound.is_cons() { bound.clone() } else { Object::list([bound.clone()]) };
    let (bound, free) =
        (syntax::variables(&bound, host.place())?, syntax::variables(free, host.place())?);
    let all = [&bound[..], &free].concat();
    syntax::require_distinct(&all, host.place())?;
    let mut define = |part: &str, role, formals: &[Symbol], body| {
        let own =
            Symbol::with_home(PRIVATE, &format!("{}::{} {part}", name.package_name(), name.name()));
        host.define_function(own, formals, body)?;
        host.loader()
            .names
            .current(own)
            .iter()
            .filter_map(|it| it.defun())
            .for_each(|it| it.role.set(role));
        Result::Ok(form!("($own @formals)", own, formals))
    };
    let matrix = define("body", Role::Matrix(name), &all, body.clone())?;
    let [sought, written] =
        [&matrix, body].map(|it| if is_negated { form!("(not $it)", it) } else { it.clone() });
    let search = form!("(%seek $name $bound $sought)", name, bound, sought);
    let search = define("search", Role::Search(name), &free, search)?;
    Ok(Binder { bound, free, matrix, sought, written, search })
}

/// A choice gives its one value, or a list of them. Where nothing will do, it may give anything.
fn define_choice(
    host: &mut impl Definer,
    event: &Object,
    name: Symbol,
    binder: &Binder,
    theorem: Symbol,
) -> Result<()> {
    let Binder { bound, free, sought, search, .. } = binder;
    let call = form!("($name @free)", name, free);
    let (value, list, is_shaped) = match &bound[..] {
        [only] => (Object::from(*only), form!("(list $call)", call), Object::T),
        _ => {
            let values = form!("(list @bound)", bound);
            let is_shaped = form!("(equal $call $values)", call, values);
            (values, call, is_shaped)
        }
    };
    host.define_function(name, free, binder.at(search, &value))?;
    let (place, loader) = (host.place(), host.loader());
    let meets = form!("(and $is_shaped (or $sought (not $search)))", is_shaped, sought, search);
    let claims = vec![loader.new_claim(Some(theorem), &binder.at(&list, &meets), place)];
    let constraints = Some(Constraints { claims, functions: Vec::new() });
    let choice = Some((bound.clone(), binder.written.clone()));
    let group =
        OpenGroup { constraints, choice, ..loader.new_group(StandIn::Search, event, name, place) };
    loader.open.add(group);
    Ok(())
}

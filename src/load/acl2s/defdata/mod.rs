//! ACL2s's `defdata` and its kin, as expansions to plain functions on ACL2s's own layouts.

mod built_in;
mod enumerator;
mod parse;
mod recogniser;
mod record;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::lisp::{Object, Package, Symbol, sym};
use crate::load::definition::{Constant, Definition, Kind};
use crate::load::library::template::form;
use crate::load::{Loader, Result, syntax};
use crate::source::{Diagnostic, Place};
use parse::{Clique, type_name};

/// A type expression, with its constants and bounds evaluated.
#[derive(Clone, Debug, PartialEq)]
enum Type {
    Constant(Object),
    /// A type of an earlier event.
    Known(Known),
    /// A type of the same event, by its index there.
    Sibling(usize),
    Union(Vec<Type>),
    Cons(Box<[Type; 2]>),
    Range(Range),
    /// This and those below stand only at the top of a definition, since each needs a function.
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<[Type; 2]>),
    Record(Vec<Field>),
}

#[derive(Clone, Debug, PartialEq)]
struct Range {
    is_integer: bool,
    /// Each bound, and whether it is left out.
    low: Option<(Object, bool)>,
    high: Option<(Object, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
struct Field {
    name: Symbol,
    of: Type,
}

/// What later events need to know of a type.
#[derive(Clone, Debug, PartialEq)]
struct Known {
    recogniser: Symbol,
    /// The value of its enumerator at 0, if we know it.
    first: Option<Object>,
}

/// The user's types, by name alone, since `:nat` and `nat` are one type.
#[derive(Default)]
pub struct Types(FxHashMap<&'static str, Known>);

impl Loader {
    /// The plain event that `event` stands for, if it is `defdata` or one of its kin.
    pub(in crate::load) fn defdata_event(
        &mut self,
        event: &Object,
        place: Place,
    ) -> Option<Result<Object>> {
        let head = event.car().as_symbol()?;
        let expander: fn(&mut Loader, &Object, Place) -> Result<Object> = match head.name() {
            "DEFDATA" => Loader::defdata,
            "DEFDATA-ALIAS" => Loader::defdata_alias,
            "REGISTER-TYPE" | "REGISTER-CUSTOM-TYPE" => Loader::register_type,
            "DEFDATA-SUBTYPE"
            | "DEFDATA-SUBTYPE-STRICT"
            | "DEFDATA-DISJOINT"
            | "DEFDATA-DISJOINT-STRICT"
            | "DEFDATA-EQUAL"
            | "DEFDATA-EQUAL-STRICT" => Loader::type_relation,
            // They steer ACL2s's testing and proofs.
            "DEFDATA-ATTACH" | "SIG" => |_, _, _| Ok(form!("(progn)")),
            _ => return None,
        };
        let applies = self.is_library_name(head, self.names.now(), &["acl2s"]);
        applies.then(|| {
            expander(self, event, place).map_err(|fault| Diagnostic {
                message: format!("in {}: {}", head.name(), fault.message),
                ..fault
            })
        })
    }

    /// The recogniser of the type that a keyword or a plain symbol names now.
    pub(in crate::load) fn recogniser_of(&self, type_name: Symbol) -> Option<Symbol> {
        self.known_type(type_name).map(|known| known.recogniser)
    }

    fn known_type(&self, name: Symbol) -> Option<Known> {
        let built_in = built_in::find(name.name(), &self.acl2s_package());
        // A type ends with its recogniser, as when that was local or is undone.
        let has_ended = |known: &&Known| {
            self.names.history(known.recogniser).next().is_some()
                && self.names.get(known.recogniser, self.names.now()).is_none()
        };
        self.types.0.get(name.name()).filter(|known| !has_ended(known)).cloned().or(built_in)
    }

    fn acl2s_package(&self) -> Package {
        self.world.packages.get("ACL2S").unwrap_or(Package::acl2())
    }

    fn required_type(&self, name: &Object, place: Place) -> Result<Known> {
        name.as_symbol()
            .and_then(|name| self.known_type(name))
            .ok_or_else(|| parse::unknown_type(name, self.type_names(), place))
    }

    pub(in crate::load) fn type_names(&self) -> impl Iterator<Item = &'static str> {
        built_in::names().chain(self.types.0.keys().copied().sorted())
    }

    /// A name that ACL2s derives from a type's. It lies in the current package.
    fn derived_name(&self, prefix: &str, name: Symbol, suffix: &str) -> Symbol {
        self.package.intern(&format!("{prefix}{}{suffix}", name.name()))
    }

    /// The value of a ground term inside a type.
    fn type_constant(&mut self, form: &Object, place: Place) -> Result<Object> {
        self.names.tick();
        let (name, time) = (sym!("DEFDATA"), self.names.now());
        let owner = Definition { name, place, time, kind: Kind::Constrained };
        self.value_of(&owner, &Constant { form: form.clone(), value: Default::default() })
    }

    fn defdata(&mut self, event: &Object, place: Place) -> Result<Object> {
        let clique = Clique::parse(self, event, place)?;
        let (mut recognisers, mut others) = (Vec::new(), Vec::new());
        for (index, member) in clique.members.iter().enumerate() {
            recognisers.push(self.recogniser(&clique, member));
            if let Type::Record(fields) = &member.of {
                others.extend(self.record_functions(&clique, member.name, fields));
            }
            if member.is_named {
                others.extend(self.values_constant(member));
                // ACL2s enumerates the name of such a constant, which is not of the type.
                let first = clique.first(index).filter(|_| !clique.names_constant);
                others.extend(self.enumerators(member, first.as_ref()));
                let known = Known { recogniser: member.recogniser, first };
                self.types.0.insert(member.name.name(), known);
            }
        }
        Ok(form!("(progn (mutual-recursion @recognisers) @others)", recognisers, others))
    }

    /// A type that is a choice among constants lists them in `*name-values*`.
    fn values_constant(&self, member: &parse::Member) -> Option<Object> {
        let Type::Union(choices) = &member.of else { return None };
        let value = |it: &Type| if let Type::Constant(it) = it { Some(it.clone()) } else { None };
        let values: Vec<Object> = choices.iter().map(value).collect::<Option<_>>()?;
        let name = self.derived_name("*", member.name, "-VALUES*");
        let is_free = self.names.get(name, self.names.now()).is_none();
        is_free.then(|| form!("(defconst $name (quote (@values)))", name, values))
    }

    fn defdata_alias(&mut self, event: &Object, place: Place) -> Result<Object> {
        let (name, old) =
            (type_name(event.nth(1), place)?, self.required_type(event.nth(2), place)?);
        let chosen = syntax::keyword_value(event.cdr().cdr().cdr(), "PRED");
        let recogniser = chosen.and_then(Object::as_symbol).filter(|it| *it != Symbol::NIL);
        let recogniser = recogniser.unwrap_or_else(|| self.derived_name("", name, "P"));
        self.types.0.insert(name.name(), Known { recogniser, first: old.first });
        let body = form!("($old x)", old = old.recogniser);
        Ok(function(recogniser, form!("(x)"), Object::T, body))
    }

    fn register_type(&mut self, event: &Object, place: Place) -> Result<Object> {
        let name = type_name(event.nth(1), place)?;
        let given = syntax::keyword_value(event.cdr().cdr(), "PREDICATE").unwrap_or(event.nth(4));
        let recogniser = (given.as_symbol().filter(|it| !syntax::is_self_evaluating(*it)))
            .ok_or_else(|| Diagnostic::new("the name of the predicate is missing", place))?;
        self.types.0.insert(name.name(), Known { recogniser, first: None });
        Ok(form!("(progn)"))
    }

    /// The conjecture that one type lies within, apart from, or exactly on another.
    fn type_relation(&mut self, event: &Object, place: Place) -> Result<Object> {
        let x = self.package.intern("X");
        let test = |name| Ok(form!("($p $x)", p = self.required_type(name, place)?.recogniser, x));
        let (a, b): (Result<_>, Result<_>) = (test(event.nth(1)), test(event.nth(2)));
        let (a, b) = (a?, b?);
        let formula = match event.car().as_symbol().and_then(|it| it.name().split('-').nth(1)) {
            Some("SUBTYPE") => form!("(implies $a $b)", a, b),
            Some("DISJOINT") => form!("(implies $a (not $b))", a, b),
            _ => form!("(iff $a $b)", a, b),
        };
        Ok(form!("(thm $formula)", formula))
    }
}

/// These functions are in the logic even where the file is in `:program` mode.
fn function(name: Symbol, formals: Object, guard: Object, body: Object) -> Object {
    form!(
        "(defun $name $formals (declare (xargs :mode :logic :guard $guard)) $body)",
        name,
        formals,
        guard,
        body
    )
}

//! Built-in knowledge of the std and fty libraries, whose own macros need `make-event`.
//!
//! Each form expands to plain events or terms. The user's conses are kept, and so their places.

mod aggregate;
mod arguments;
mod binders;
mod collections;
mod define;
mod formals;
mod fty;
mod layout;
mod record;
mod returns;
mod sections;
pub mod template;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names::Time;
use super::{Loader, Result};
use crate::lisp::{Object, Package, Symbol};
use crate::source::{Diagnostic, Place};
use arguments::{fault, name_of};
use template::{PRIVATE, form};

/// What the libraries keep in ACL2's tables.
#[derive(Default)]
pub struct Library {
    fixtypes: fty::Fixtypes,
    functions: FxHashMap<Symbol, Rc<returns::Signature>>,
    /// The function that `defret` speaks of by default.
    current: Option<Symbol>,
}

/// Takes the arguments of a call.
type Expander = fn(&mut Loader, &Object) -> Result<Object>;

// A library is the community's books in these folders, or these books.
const STD: &[&str] = &["std/util"];
const FTY: &[&str] = &["centaur/fty"];
const TYPES: &[&str] = &["std/util", "centaur/fty"];
const XDOC: &[&str] = &["xdoc", "std/util", "kestrel/utilities/xdoc"];
const FLAG: &[&str] = &["tools/flag.lisp"];
const RULESETS: &[&str] = &["tools/rulesets.lisp"];
const TESTING: &[&str] = &["std/testing", "kestrel/utilities/deftest.lisp"];

/// The books that define the event `name`, and its expansion.
fn event(name: Symbol) -> Option<(&'static [&'static str], Expander)> {
    let nothing: Expander = |_, _| Ok(form!("(progn)"));
    Some(match (name.name(), name.package_name()) {
        ("CURRENT-FUNCTION", PRIVATE) => (STD, returns::set_current),
        ("FLAG-THEOREMS", PRIVATE) => (FLAG, sections::flag_theorems),
        ("DEFINE", _) => (STD, define::define),
        ("DEFINES", _) => (STD, define::defines),
        ("DEFINE-SK", _) => (STD, define::define_sk),
        ("DEFRET" | "DEFRETD", _) => (STD, returns::defret),
        ("DEFRET-MUTUAL", _) => (STD, returns::defret_mutual),
        ("MORE-RETURNS", _) => (STD, returns::more_returns),
        ("DEFRULE" | "DEFRULED" | "DEFRULEL" | "DEFRULEDL", _) => (STD, sections::defrule),
        ("RULE", _) => (STD, sections::rule),
        ("DEFVAL", _) => (STD, sections::defval),
        ("DEFCONSTS", _) => (STD, sections::defconsts),
        ("DEF-B*-BINDER", _) => (STD, binders::define_binder),
        ("DEFSECTION", _) => (XDOC, |_, rest| sections::section(rest, false)),
        ("DEFSECTION-PROGN", _) => (XDOC, |_, rest| sections::section(rest, true)),
        ("MAKE-FLAG", _) => (FLAG, sections::make_flag),
        ("DEFAGGREGATE", _) => (STD, aggregate::defaggregate),
        ("DEFENUM", _) => (STD, collections::defenum),
        ("DEFPROJECTION", _) => (STD, collections::defprojection),
        ("DEFLIST", "STD") => (STD, collections::deflist),
        ("DEFALIST", "STD") => (STD, collections::defalist),
        ("DEFLIST", _) => (TYPES, |it, rest| fty::single(it, "DEFLIST", rest)),
        ("DEFALIST", _) => (TYPES, |it, rest| fty::single(it, "DEFALIST", rest)),
        ("DEFMAP", _) => (FTY, |it, rest| fty::single(it, "DEFMAP", rest)),
        ("DEFPROD", _) => (FTY, |it, rest| fty::single(it, "DEFPROD", rest)),
        ("DEFTAGSUM", _) => (FTY, |it, rest| fty::single(it, "DEFTAGSUM", rest)),
        ("DEFFLEXSUM", _) => (FTY, |it, rest| fty::single(it, "DEFFLEXSUM", rest)),
        ("DEFTRANSSUM", _) => (FTY, |it, rest| fty::single(it, "DEFTRANSSUM", rest)),
        ("DEFOPTION", _) => (FTY, |it, rest| fty::single(it, "DEFOPTION", rest)),
        ("DEFTYPES", _) => (FTY, fty::deftypes),
        ("DEFFIXTYPE", _) => (FTY, fty::deffixtype),
        ("ASSERT!", _) => (TESTING, sections::assert_bang),
        ("ASSERT-EQUAL", _) => (TESTING, |_, rest| Ok(form!("(assert-event (equal @rest))", rest))),
        ("ASSERT!-STOBJ" | "MUST-EVAL-TO" | "MUST-EVAL-TO-T", _) => (TESTING, |_, rest| {
            Ok(form!("(assert-event $term :stobjs-out :auto)", term = rest.car()))
        }),
        ("MUST-SUCCEED*" | "DEFTEST", _) => (TESTING, sections::trial),
        ("MUST-SUCCEED" | "MUST-SUCCEED!", _) => {
            (TESTING, |it, rest| sections::trial(it, &form!("($first)", first = rest.car())))
        }
        (other, _) => (sections::home_if_inert(other)?, nothing),
    })
}

fn term(name: Symbol) -> Option<Expander> {
    Some(match (name.name(), name.package_name()) {
        ("B*", _) => binders::b_star,
        ("RAISE", _) => |_, rest| Ok(form!("(er hard? 'raise @rest)", rest)),
        ("MAKE", PRIVATE) => record::make,
        ("CHANGE", PRIVATE) => record::change,
        ("BIND-FIELDS", PRIVATE) => record::bind_fields,
        ("BIND-RETURNS", PRIVATE) => returns::bind_returns,
        ("CASE", PRIVATE) => fty::case,
        ("FAULT", PRIVATE) => |_, rest| Err(fault(rest.car().as_text().unwrap_or_default())),
        _ => return None,
    })
}

impl Loader {
    /// The plain event that `form` stands for, if it is one of the libraries' events.
    pub(super) fn library_event(&mut self, form: &Object, place: Place) -> Option<Result<Object>> {
        let name = form.car().as_symbol()?;
        if name.acl2_name() == "TABLE" {
            self.note_library_table(form.cdr());
        }
        let (homes, expander) = event(name)?;
        let applies = self.is_library_name(name, self.names.now(), homes);
        applies.then(|| expander(self, form.cdr()).map_err(|it| placed(it, name, place)))
    }

    /// The form that `form` stands for, if it calls one of the libraries' macros.
    pub(super) fn library_term(
        &mut self,
        form: &Object,
        time: Time,
        place: Place,
    ) -> Option<Result<Object>> {
        let name = form.car().as_symbol()?;
        let expander = term(name)?;
        let applies = self.is_library_name(name, time, STD);
        applies.then(|| expander(self, form.cdr()).map_err(|it| placed(it, name, place)))
    }

    /// Whether `name` is undefined, or defined by one of the community's books in `homes`.
    pub(super) fn is_library_name(&self, name: Symbol, time: Time, homes: &[&str]) -> bool {
        self.names.get(name, time).is_none_or(|definition| {
            let book = self.books.identity_at(definition.place);
            book.is_some_and(|book| homes.iter().any(|home| book.starts_with(home)))
        })
    }

    /// Certificates hold the entries that the real macros made, in `(table name 'key (cons new old))`.
    fn note_library_table(&mut self, arguments: &Object) {
        let new = arguments.nth(2).nth(1);
        match (name_of(arguments.car()), name_of(arguments.nth(1).nth(1))) {
            // `(cons 'name 'record)`
            ("FIXTYPES", "FIXTYPE-ALIST") => self.library.fixtypes.note(new.nth(2).nth(1)),
            // `'(name . record)`
            ("DEFINE", "GUTS-ALIST") => returns::note(self, new.nth(1).cdr()),
            _ => {}
        }
    }

    fn is_defined(&mut self, name: Symbol) -> bool {
        super::prelude::is_built_in(name) || self.names.get(name, self.names.now()).is_some()
    }

    /// The symbol called `name` in the package of `model`. Common Lisp's own takes no new ones.
    fn symbol_beside(&self, model: Symbol, name: &str) -> Symbol {
        let package = Some(model.package_name()).filter(|it| *it != "COMMON-LISP");
        let package = package.and_then(|it| self.world.packages.get(it));
        package.unwrap_or(Package::acl2()).intern(name)
    }

    pub(super) fn affixed(&self, prefix: &str, name: Symbol, suffix: &str) -> Symbol {
        self.symbol_beside(name, &format!("{prefix}{}{suffix}", name.name()))
    }
}

fn placed(fault: Diagnostic, name: Symbol, place: Place) -> Diagnostic {
    let message = match name.package_name() {
        PRIVATE => fault.message,
        _ => format!("in {}: {}", name.name(), fault.message),
    };
    Diagnostic { message, place: fault.place.or(Some(place)), ..fault }
}

/// The field called `name` in one of the libraries' own records, which are alists.
fn recorded<'a>(record: &'a Object, name: &str) -> &'a Object {
    record.iter().find(|pair| name_of(pair.car()) == name).map_or(&Object::NIL, Object::cdr)
}

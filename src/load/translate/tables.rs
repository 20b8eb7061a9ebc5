//! Tables. Each `table` event is bound like a constant, so that it can be local, and is evaluated
//! only when a `make-event` reads its table.

use super::FormTranslator;
use crate::budget::deep;
use crate::lisp::{Object, Reader, Symbol};
use crate::load::definition::{Constant, Definition, Kind};
use crate::load::events::inert;
use crate::load::names::Time;
use crate::load::syntax::{is_among, name_of};
use crate::load::template::form;
use crate::load::unread::{Effect, TRY_ACL2};
use crate::load::{Result, syntax};
use crate::source::Diagnostic;

/// ACL2 fills these itself, or by events that Pythia passes over.
const OF_ACL2: &str = "
    ACL2-DEFAULTS-TABLE ACL2-SYSTEM-TABLE ATTACH-STOBJ-TABLE BADGE-TABLE CUSTOM-KEYWORDS-TABLE
    DEFAULT-HINTS-TABLE DIVE-INTO-MACROS-TABLE DUPLICATE-KEYS-ACTION-TABLE DWP-TABLE
    EQUATIONAL-POLYP-LIMIT-TABLE EVISC-TABLE GUARD-MSG-TABLE HONS INCLUDE-BOOK-DIR!-TABLE
    INDUCTION-DEPTH-LIMIT-TABLE INHIBIT-ER-SOFT-TABLE INHIBIT-ER-TABLE INHIBIT-ERO-TABLE
    INHIBIT-WARNINGS-TABLE INVISIBLE-FNS-TABLE LD-KEYWORD-ALIASES LOCK-TABLE MACRO-ALIASES-TABLE
    MEMOIZE-TABLE NTH-ALIASES-TABLE PARTIAL-FUNCTIONS-TABLE PC-COMMAND-TABLE PE-TABLE
    PPR-SPECIAL-SYMS PUFF-INCLUDED-BOOKS RETURN-LAST-TABLE RW-CACHE-STATE-TABLE SAVED-MEMOIZE-TABLE
    SKIP-META-TERMP-CHECKS-TABLE SYSTEM-EVENT-TABLE TERM-TABLE THEORY-INVARIANT-TABLE
    TRUSTED-CL-PROC-TABLE UNKNOWN-CONSTRAINTS-TABLE UNTRANS-TABLE USER-DEFINED-FUNCTIONS-TABLE
    WATERFALL-PARALLELISM-TABLE";

/// The real macros of the libraries that Pythia knows itself fill these, and its own do not.
const OF_LIBRARIES: &str = "
    XDOC DEFINE DEFINES B*-BINDER-TABLE RULESET-TABLE FLAG-FNS LISTP-RULES LISTFIX-RULES
    PROJECTION-RULES MAPAPPEND-RULES ALISTP-RULES DEFRULE DEFUNC-DEFAULTS-TABLE ACL2S-DEFAULTS-TABLE
    ACL2S-PROPERTY-TABLE TYPE-METADATA-TABLE PREFERRED-DEFS";
const LIBRARY_PACKAGES: [&str; 8] = ["STD", "FTY", "GL", "FGL", "XDOC", "FLAG", "DEFDATA", "CGEN"];

/// The name under which the changes to `table` are bound. No file can spell it.
fn key(table: Symbol) -> Symbol {
    Symbol::with_home("table", &format!("{}::{}", table.package_name(), table.name()))
}

/// Whether something other than `table` events fills it.
fn is_foreign(table: Symbol) -> bool {
    is_among(OF_ACL2, table.acl2_name())
        || is_among(OF_LIBRARIES, table.name())
        || LIBRARY_PACKAGES.contains(&table.package_name())
}

/// What to bind for `(table name key value operation term)`, unless that only reads the table. The
/// constant's value is `(operation key value)`.
pub fn change(event: &Object) -> Option<(Symbol, Kind)> {
    let table = event.nth(1).as_symbol().filter(|it| !is_foreign(*it))?;
    let form = match event.iter().skip(2).collect::<Vec<_>>()[..] {
        [key, value] => form!("(list :put $key $value)", key, value),
        [key, value, operation] | [key, value, operation, Object::Symbol(Symbol::NIL)] => {
            form!("(list $operation $key $value)", operation, key, value)
        }
        [_, _, operation, term] => form!("(list $operation nil '$term)", operation, term),
        _ => return None,
    };
    Some((key(table), Kind::Constant(Constant::from(form))))
}

impl FormTranslator<'_> {
    /// The value of `(table-alist 'table (w state))` at `time`.
    pub(super) fn table(&mut self, table: Symbol, time: Time) -> Result<Object> {
        let subject = || format!("the table {table} is not known");
        if is_foreign(table) {
            let message = format!("{}, since ACL2 or a library fills it", subject());
            return Err(Diagnostic::new(message, None).with_help(TRY_ACL2));
        }
        self.require_no_local_change(table)?;
        let changes: Vec<_> = self.loader.names.live(key(table), time).cloned().collect();
        // Oldest first.
        let (mut entries, mut cleared, mut guard) = (Vec::<Object>::new(), Time::PRELUDE, None);
        for definition in changes.iter().rev() {
            let Kind::Constant(constant) = &definition.kind else { continue };
            let change = deep(|| self.loader.value_of(definition, constant))?;
            let (key, value) = (change.nth(1), change.nth(2));
            let added = match name_of(change.car()) {
                "GUARD" if !value.is_nil() => {
                    guard = Some(value.clone());
                    continue;
                }
                "CLEAR" => {
                    (entries, cleared) = (value.iter().cloned().collect(), definition.time);
                    entries.reverse();
                    entries.clone()
                }
                "PUT" => {
                    let entry = Object::cons(key.clone(), value.clone());
                    match entries.iter_mut().rfind(|old| old.car() == key) {
                        Some(old) => *old = entry.clone(),
                        None => entries.push(entry.clone()),
                    }
                    vec![entry]
                }
                _ => continue,
            };
            if let Some(guard) =
                guard.as_ref().filter(|_| !self.loader.books.holds(definition.place))
            {
                added.iter().try_for_each(|it| self.require_guard(guard, it, definition))?;
            }
        }
        match self.loader.timeline().doubt(subject, &Effect::Table(table), cleared, time) {
            Some(doubt) => Err(doubt),
            None => Ok(Object::list(entries.into_iter().rev())),
        }
    }

    /// ACL2 refuses a `change` whose entry breaks the table's guard.
    fn require_guard(&mut self, guard: &Object, entry: &Object, change: &Definition) -> Result<()> {
        let (key, value) = (entry.car(), entry.cdr());
        let form = form!("(let ((key '$key) (val '$value)) $guard)", key, value, guard);
        if self.loader.value_of(change, &Constant::from(form))?.is_nil() {
            let message = format!("the entry {} breaks its table's guard", syntax::show(entry));
            return Err(Diagnostic::new(message, change.place));
        }
        Ok(())
    }

    /// Fails if a local event of the book that is being read may have changed `table`. An included
    /// book's are passed over, but its `make-event`s saw them when it was certified.
    fn require_no_local_change(&mut self, table: Symbol) -> Result<()> {
        for place in self.loader.books.passed_locals() {
            let read = Reader::at(self.loader.world.sources.locate(place))
                .read(&self.loader.package(), self.loader);
            if !matches!(read, Ok(Some((event, _))) if leaves_alone(&event, table)) {
                let message = format!("a local event may have changed the table {table}");
                return Err(Diagnostic::new(message, place));
            }
        }
        Ok(())
    }
}

fn leaves_alone(event: &Object, table: Symbol) -> bool {
    match syntax::head(event) {
        "LOCAL" | "PROGN" => event.cdr().iter().all(|it| leaves_alone(it, table)),
        "TABLE" => event.nth(1).as_symbol() != Some(table),
        "DEFUN" | "DEFUND" | "DEFMACRO" | "DEFCONST" => true,
        head => inert::defines_nothing(head.as_bytes()),
    }
}

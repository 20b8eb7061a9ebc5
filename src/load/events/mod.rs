//! Carries out events. Each is either carried out or noted as unread: none is dropped in silence.

mod acl2s;
mod assertion;
mod claim;
pub mod command;
mod constraints;
mod define;
mod dracula;
mod elided;
mod evaluator;
mod host;
pub mod inert;
mod made;
mod modules;
mod open;
mod package;
mod redefine;
mod redundancy;
mod relations;
pub mod unfinished;
mod unread;
mod wrappers;

use std::mem;
use std::path::PathBuf;

use self::constraints::Gathering;
use super::books::Role;
use super::definition::Kind;
use super::dialects::acl2s::prose;
use super::dialects::table::ACL2S;
use super::macros::{Effort, Macro};
use super::names::BindingId;
use super::unread::TRY_ACL2;
use super::{Loaded, Loader, Result, prelude, syntax};
use crate::budget::deep;
use crate::lisp::{Object, Printer, Symbol};
use crate::source::{Diagnostic, Place};

/// What ends with a file or an `encapsulate`.
#[derive(Clone, Default)]
pub struct LocalScope {
    pub locals: Vec<BindingId>,
    pub local_books: Vec<PathBuf>,
    pub is_program_mode: bool,
    /// In an included book, only the witnesses of constrained functions are worth having.
    skips_locals: bool,
    /// Whether the whole scope stands inside a `local`.
    is_within_local: bool,
}

impl LocalScope {
    pub fn of_included_book() -> LocalScope {
        LocalScope { skips_locals: true, ..LocalScope::default() }
    }

    /// The scope of an `encapsulate` inside this one.
    fn inner(&self, has_signatures: bool) -> LocalScope {
        let skips_locals = self.skips_locals && !has_signatures;
        LocalScope { is_program_mode: self.is_program_mode, skips_locals, ..LocalScope::default() }
    }
}

/// The loading of one top-level form.
struct Events<'a> {
    loader: &'a mut Loader,
    loaded: &'a mut Loaded,
    /// The innermost event that was written in a file rather than made by a macro.
    place: Place,
    is_local: bool,
    /// Whether it may be prose, or a bare expression, in an ACL2s file.
    is_aside: bool,
    /// Whether it stands where proofs are skipped.
    is_assumed: bool,
    /// Whether the fault on its way out has been laid to an inner event already.
    is_fault_noted: bool,
    effort: Effort,
    /// What a certificate says that the current event was expanded from.
    written: Option<Object>,
    gathering: Option<Gathering>,
}

impl Loader {
    pub(super) fn load_event(&mut self, form: &Object, place: Place, loaded: &mut Loaded) {
        self.load_form(form, place, false, loaded);
    }

    pub(super) fn load_form(
        &mut self,
        form: &Object,
        place: Place,
        is_aside: bool,
        loaded: &mut Loaded,
    ) {
        let mut events = Events {
            loader: self,
            loaded,
            place,
            is_local: false,
            is_aside,
            is_assumed: false,
            is_fault_noted: false,
            effort: Effort::default(),
            written: None,
            gathering: None,
        };
        if let Err(fault) = events.run(form) {
            // What follows a runaway expansion is abandoned with it.
            let fault =
                if events.effort.is_exhausted { events.leave_unread(form, fault) } else { fault };
            events.warn(fault);
        }
    }

    /// Ends the current scope's local events, and goes on in `next`.
    pub(super) fn end_scope(&mut self, next: LocalScope) {
        let ended = mem::replace(&mut self.scope, next);
        self.names.end(&ended.locals);
        self.books.end_inclusions(&ended.local_books);
    }
}

impl Events<'_> {
    fn run(&mut self, event: &Object) -> Result<()> {
        if self.loader.evaluator.stop().is_some() {
            return Ok(());
        }
        let outer = self.place;
        (self.place, self.is_fault_noted) = (event.place().unwrap_or(outer), false);
        let outcome = deep(|| {
            if self.set_aside_if_unfinished(event) {
                Ok(())
            } else {
                self.dispatch_on_any_host(event)
            }
        });
        let outcome = outcome.map_err(|fault| {
            self.loader.gaps.skipped.push((event.clone(), self.in_place(event, &fault)));
            let is_noted = self.is_fault_noted || self.effort.is_exhausted;
            if is_noted { fault } else { self.leave_unread(event, fault) }
        });
        if outcome.is_err() {
            self.lose_constraints();
        }
        self.is_fault_noted = outcome.is_err();
        self.place = outer;
        outcome
    }

    /// A faulty event is passed over, but runaway expansion abandons the whole top-level form.
    fn run_all(&mut self, events: &Object) -> Result<()> {
        for event in events.iter() {
            match self.run(event) {
                Err(fault) if !self.effort.is_exhausted => self.warn(fault),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Names the event and its place, since the cause may lie in some macro's body.
    fn in_place(&self, event: &Object, cause: &Diagnostic) -> Diagnostic {
        let at = self.loader.world.sources.locate(self.place);
        let head = Printer::for_messages().print(event.car());
        let message = format!("the {head} at {at}, which was skipped: {cause}");
        Diagnostic::new(message, self.place)
    }

    fn warn(&mut self, fault: Diagnostic) {
        self.loaded.warnings.push(fault);
    }

    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, self.place)
    }

    fn dispatch(&mut self, event: &Object) -> Result<()> {
        if !event.is_cons() {
            return self.command(event);
        }
        let Some(head) = event.car().as_symbol().filter(|_| event.is_true_list()) else {
            return Err(self.fault(format!("{} is not an event", syntax::show(event))));
        };
        if head.name() == "INCLUDE-RAW"
            || head.name() == "PROGN!" && event.iter().any(wrappers::sets_raw_mode)
        {
            self.loader.gaps.raw_lisp.push(self.place);
        }
        let is_included = self.loader.books.role() == Role::Included;
        if self.loader.open.skips_proofs && !self.is_assumed && head.name() != "INCLUDE-BOOK" {
            return self.assume(event, &Object::list([event.clone()]));
        }
        if is_included
            && inert::defines_nothing(head.name().as_bytes())
            && !self.note_for_constraints(head.name())
        {
            return Ok(());
        }
        self.note_setting(event);
        self.loader.guard_requests.note(head, event);
        if let Some(expansion) = self.loader.dialect_event(head, event, self.place) {
            self.note_for_constraints(head.name());
            return self.run(&expansion?);
        }
        if let Some(outcome) = self.dracula_event(head, event) {
            return outcome;
        }
        let now = self.loader.names.now();
        if self.loader.is_library_name(head, now, ACL2S) && self.acl2s_event(head, event).is_some()
        {
            self.lose_constraints();
            return Ok(());
        }
        let built_in =
            || prelude::is_event(head).then(|| self.loader.built_in(Symbol::acl2(head.name())))?;
        if let Some(definition) = self.current(head).or_else(built_in) {
            return match &definition.kind {
                Kind::Macro(the_macro) => {
                    let (place, effort) = (self.place, &mut self.effort);
                    let expansion =
                        self.loader.expand(&definition, the_macro, event, place, effort)?;
                    self.effort.depth += 1;
                    let outcome = self.run(&expansion);
                    self.effort.depth -= 1;
                    outcome
                }
                Kind::Function(_) => self.call(event),
                _ => Err(self.loader.gaps.unusable(
                    &definition,
                    self.place,
                    &self.loader.world.sources,
                )),
            };
        }
        // Matching by name alone forgives a package that fails to import an event.
        if let Some(events) = wrappers::wrapped(head.name(), event) {
            return self.run_all(&events);
        }
        self.note_for_constraints(head.name());
        if self.change_setting(head.name(), event.nth(1)) || self.assertion(head.name(), event) {
            return Ok(());
        }
        match head.name() {
            "DEFUNS" => {
                let defuns: Vec<_> = event
                    .cdr()
                    .iter()
                    .map(|it| Object::cons(event.car().clone(), it.clone()))
                    .collect();
                self.define_functions(&defuns)
            }
            "DEFUN" | "DEFUND" | "DEFN" | "DEFND" | "DEFUN-INLINE" | "DEFUND-INLINE"
            | "DEFUN-NOTINLINE" | "DEFUND-NOTINLINE" | "DEFUN-NX" | "DEFUND-NX" | "DEFABBREV"
            | "DEFEXEC" => self.define_functions([event]),
            "MUTUAL-RECURSION" => self.define_functions(event.cdr().iter()),
            "DEFMACRO" => self.define(event, Macro::parse(event, self.place).map(Kind::Macro)),
            "DEFCONST" => self.define(event, Kind::constant(event, self.place)),
            "DEFSTUB" => self.defstub(event),
            "DEFATTACH" => self.defattach(event),
            "DEFCHOOSE" => return self.defchoose(event),
            "DEFUN-SK" | "DEFUND-SK" => return self.defun_sk(event),
            "DEFAXIOM" => return self.assume(event, &Object::NIL),
            "SKIP-PROOFS" => return self.assume(event, event.cdr()),
            "PARTIAL-ENCAPSULATE" => {
                // Its constraints are unknown, so the witnesses inside prove nothing.
                event.nth(1).iter().for_each(|signature| self.constrain(signature));
                return self.run_all(&without_locals(event.cdr().cdr().cdr()));
            }
            "DEFTHM-STD" => self.non_standard_claim(event),
            "VERIFY-TERMINATION" => self.verify_termination(event),
            "DEFTHM" | "DEFTHMD" => self.named_claim(event),
            "DEFEQUIV" | "DEFREFINEMENT" | "DEFCONG" => self.relation_claim(event),
            "THM" => _ = self.claim(None, event.cdr()),
            "IN-PACKAGE" => return self.in_package(event),
            "DEFPKG" => return self.defpkg(event),
            "PROGRAM" | "LOGIC" => self.loader.scope.is_program_mode = head.name() == "PROGRAM",
            "STATE-GLOBAL-LET*" => return self.run_under(event.nth(1), event.cdr().cdr()),
            "REVERT-WORLD" => return self.encapsulate(&Object::NIL, event.cdr(), true),
            "INCLUDE-BOOK" if is_included && self.is_local => {}
            "INCLUDE-BOOK" => self.loader.include_book(event, self.place, self.is_local),
            "ADD-INCLUDE-BOOK-DIR" | "ADD-INCLUDE-BOOK-DIR!" => {
                return self.loader.add_book_folder(event, self.place);
            }
            "LD" => return self.ld(event),
            "RECORD-EXPANSION" => return self.recorded_expansion(event),
            _ if evaluator::is_evaluator(event) => return self.run(&evaluator::expand(event)),
            "MAKE-EVENT" => return self.make_event(event),
            "TABLE" => self.table(event),
            "PROGN!" => return self.progn_bang(event),
            "LOCAL" if self.loader.scope.skips_locals => {
                self.loader.books.pass_over_local(self.place)
            }
            "LOCAL" => {
                let outer = mem::replace(&mut self.is_local, true);
                let outcome = self.in_local(|it| it.run_all(event.cdr()));
                self.is_local = outer;
                return outcome;
            }
            "ENCAPSULATE" => {
                let events = self.encapsulated(event);
                return self.encapsulate(event.nth(1), &events, false);
            }
            evaluator::UNLISTED_CONSTRAINTS => {}
            name if inert::is_inert(name) => {}
            name if inert::is_command(name) || prelude::is_built_in(head) => {
                return self.call(event);
            }
            _ if self.loader.lookup(head, now).is_some_and(|it| it.defun().is_some()) => {
                return self.call(event);
            }
            _ => self.skip(head, event),
        }
        Ok(())
    }

    /// A term in an event's place only shows its value, unless it runs events of its own.
    fn call(&mut self, term: &Object) -> Result<()> {
        if self.may_run_event(term) {
            let message = format!("only ACL2 can tell which events this {} runs", term.car());
            return Err(self.fault(message).with_help(TRY_ACL2));
        }
        Ok(())
    }

    /// Runs `events` in a scope of their own. With `all_local`, nothing outlasts it.
    fn encapsulate(&mut self, signatures: &Object, events: &Object, all_local: bool) -> Result<()> {
        if signatures.is_cons() {
            self.lose_constraints();
        }
        if signatures.is_cons()
            && signatures.iter().all(|it| self.is_open_already(open::signature_name(it)))
        {
            // It repeats an earlier one, whose witnesses stay.
            return self.run_all(&without_locals(events));
        }
        let is_within_local = self.is_local || self.loader.scope.is_within_local;
        let inner = LocalScope { is_within_local, ..self.loader.scope.inner(signatures.is_cons()) };
        let mut outer = mem::replace(&mut self.loader.scope, inner);
        let (is_local, first) =
            (mem::replace(&mut self.is_local, all_local), self.loader.names.mark());
        signatures.iter().for_each(|signature| self.constrain(signature));
        let first_claim = self.loaded.claims.len();
        let own = Gathering { constraints: Some(Default::default()), is_in_local: false };
        let around = signatures.is_cons().then(|| self.gathering.replace(own));
        let outcome = self.run_all(events);
        let gathered = around.and_then(|it| mem::replace(&mut self.gathering, it)?.constraints);
        self.is_local = is_local;
        if is_local {
            outer.locals.extend(self.loader.names.bound_since(first));
        }
        let witnesses = self.witnesses(signatures);
        self.loader.end_scope(outer);
        if let Some(witnesses) = witnesses.filter(|witnesses| !witnesses.is_empty()) {
            let is_proved = self.loader.books.is_certified();
            let claims = if is_proved { &[] } else { &self.loaded.claims[first_claim..] }.to_vec();
            self.export_witnesses(events, witnesses, claims, gathered);
        }
        outcome
    }

    fn skip(&mut self, head: Symbol, event: &Object) {
        if head.name().contains("DEF") {
            self.note_skipped(head, event.nth(1));
        }
        let fault = self.fault(format!("{head} is not understood, so this event is skipped"));
        self.loader.gaps.skipped.push((
            event.clone(),
            self.in_place(event, &self.fault(super::unknown::NOT_UNDERSTOOD)),
        ));
        let guess = prose::misspelt_event(head.name());
        let fault = Diagnostic { help: guess.map(|it| format!("did you mean {it}?")), ..fault };
        let fault = self.leave_unread(event, fault);
        self.warn(fault);
    }
}

fn without_locals(events: &Object) -> Object {
    Object::list(events.iter().filter(|event| syntax::head(event) != "LOCAL").cloned())
}

//! Translates forms to terms: expands macros, resolves names, checks variables and arities.
//! Every name is read as of the time of its context, however much has been loaded since.

mod apply;
mod binding;
mod borrowed;
mod checking;
mod do_loop;
mod flet;
mod operators;
mod quantifier;
mod range;
mod special;
mod state;
mod statement;
pub mod tables;

use std::rc::Rc;

use super::definition::{Definition, Kind};
use super::macros::Effort;
use super::names::Time;
use super::syntax::{self, show};
use super::template::PRIVATE;
use super::{Loader, Result, prelude, unknown};
use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::logic::{Primitive, Term};
use crate::source::{Diagnostic, Place};
pub(super) use apply::{CORE_FUNCTIONS, SCIONS, is_written_lambda};
pub(super) use operators::path;

/// No limit on the number of arguments.
const MANY: usize = usize::MAX;

const MAX_EXPORTED_DEPTH: usize = 1_000;

/// Where a form stands.
pub struct Context {
    time: Time,
    /// The innermost form that was written in a file rather than made by a macro.
    place: Place,
    bound: Vec<Symbol>,
    /// The definition that the form belongs to. Without one, variables may be free.
    owner: Option<Symbol>,
    /// Whether a hard error ends the run, rather than being `nil` as in the logic.
    errors_abort: bool,
    /// Whether it runs as raw Lisp, as in `:program` mode.
    is_raw: bool,
    /// Whether a fault anywhere in it is one of the whole, even in a body.
    is_strict: bool,
}

impl Context {
    /// A conjecture, or a term that may have free variables.
    pub fn open(time: Time, place: Place) -> Context {
        Context {
            time,
            place,
            bound: Vec::new(),
            owner: None,
            errors_abort: false,
            is_raw: false,
            is_strict: false,
        }
    }

    /// The body of a function, which can call itself.
    pub fn function(owner: &Definition, place: Place, bound: Vec<Symbol>) -> Context {
        Context { bound, owner: Some(owner.name), ..Context::open(owner.time, place) }
    }

    /// The body of a macro or constant, which cannot use itself.
    pub fn evaluated(owner: &Definition, place: Place, bound: Vec<Symbol>) -> Context {
        let time = owner.time.previous();
        Context { time, errors_abort: true, ..Context::function(owner, place, bound) }
    }

    pub fn time(&self) -> Time {
        self.time
    }

    pub fn makes_event(&self) -> bool {
        self.owner.is_some_and(|it| it.acl2_name() == "MAKE-EVENT")
    }

    pub fn strict(self) -> Context {
        Context { is_strict: true, ..self }
    }

    pub fn raw_if(self, is_raw: bool) -> Context {
        Context { is_raw, ..self }
    }

    pub fn variables(&self) -> &[Symbol] {
        &self.bound
    }
}

/// The macros and functions that are translated here, not defined in the prelude.
pub fn core_forms() -> impl Iterator<Item = &'static str> {
    special::names().chain(operators::names()).filter(|name| !name.starts_with('%'))
}

pub fn is_core_form(name: &str) -> bool {
    special::find(name).is_some()
        || operators::find(name).is_some()
        || operators::path(name).is_some()
}

impl Loader {
    /// The functions that the term calls may still lack their bodies.
    pub(super) fn translate(&mut self, form: &Object, context: Context) -> Result<Term> {
        let (effort, flets) = (Effort::default(), Vec::new());
        FormTranslator { loader: self, context, effort, flets, checker: None, block: None }
            .term(form)
    }

    /// A call of the prelude's function `name`.
    pub(super) fn call_built_in(&mut self, name: Symbol, arguments: impl Into<Vec<Term>>) -> Term {
        let definition = self.built_in(name).expect("the prelude defines it");
        let Kind::Function(defun) = &definition.kind else { unreachable!("it is a function") };
        Term::call(self.function_id(&definition, defun), arguments)
    }
}

struct FormTranslator<'a> {
    loader: &'a mut Loader,
    context: Context,
    effort: Effort,
    /// The local functions in scope, innermost last.
    flets: Vec<flet::LocalFunction>,
    /// Present if calls are to be marked with what they require.
    checker: Option<checking::CallMarker>,
    /// Present within the statements of a loop.
    block: Option<statement::Block>,
}

impl FormTranslator<'_> {
    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, self.context.place)
    }

    /// A fault in `part` of the current form.
    fn fault_in(&self, part: &Object, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, part.place().unwrap_or(self.context.place))
    }

    fn resolve(&mut self, name: Symbol) -> Result<Rc<Definition>> {
        let Context { time, place, owner, .. } = self.context;
        let Some(definition) = self.loader.lookup(name, time) else {
            let floating_point = prelude::floating_point(name, place, &self.loader.release);
            return Err(floating_point.unwrap_or_else(|| self.loader.unknown(name, time, place)));
        };
        self.loader
            .submission
            .iter_mut()
            .for_each(|it| it.note_use(owner, time, (name, &definition)));
        Ok(definition)
    }

    fn term(&mut self, form: &Object) -> Result<Term> {
        self.term_at(form, form.place())
    }

    /// The first element of `tail`, which knows its place even if it is an atom.
    fn first(&mut self, tail: &Object) -> Result<Term> {
        self.term_at(tail.car(), tail.car().place().or(tail.place()))
    }

    fn terms(&mut self, forms: &Object) -> Result<Vec<Term>> {
        forms.tails().map(|tail| self.first(tail)).collect()
    }

    fn term_at(&mut self, form: &Object, place: Option<Place>) -> Result<Term> {
        let outer = self.context.place;
        self.context.place = place.unwrap_or(outer);
        let term = match form {
            _ if let Some(tried) = self.loader.trial.replacement(form, self.context.owner) => {
                return self.term(&tried);
            }
            _ if let Some(meaning) = self.exported_expansion(form) => self.expanded(&meaning),
            Object::Symbol(name) => self.symbol(*name),
            Object::Cons(_) => deep(|| self.application_or_fault(form)),
            _ => Ok(Term::quote(form.clone())),
        };
        self.context.place = outer;
        let is_written = place.is_some() || self.effort.depth == 0;
        Ok(if is_written { term?.with_source(form.clone()) } else { term? })
    }

    fn exported_expansion(&self, form: &Object) -> Option<Object> {
        self.loader.spellings.of(form, self.context.time).filter(|_| self.context.owner.is_none())
    }

    /// Only a damaged export can make expansions nest without end.
    fn expanded(&mut self, meaning: &Object) -> Result<Term> {
        if self.effort.depth > MAX_EXPORTED_DEPTH {
            return Err(self.fault("the spellings of this conjecture lead in a circle"));
        }
        self.effort.depth += 1;
        let term = deep(|| self.term(meaning));
        self.effort.depth -= 1;
        term
    }

    fn symbol(&mut self, name: Symbol) -> Result<Term> {
        let Context { place, owner, .. } = self.context;
        if self.context.bound.contains(&name) {
            return Ok(Term::var(name));
        }
        if syntax::is_self_evaluating(name) {
            return Ok(Term::quote(name));
        }
        if syntax::is_constant_name(name) {
            let definition = self.resolve(name)?;
            return match &definition.kind {
                Kind::Constant(it) => {
                    deep(|| self.loader.value_of(&definition, it)).map(Term::quote)
                }
                _ => Err(self.loader.gaps.unusable(&definition, place, &self.loader.world.sources)),
            };
        }
        let Some(owner) = owner else {
            return syntax::variable(&name.into(), place).map(Term::var);
        };
        if self.is_unbound_state(&name.into()) && self.context.errors_abort {
            return Err(self.fault(format!("only ACL2 has the {name} that this needs")));
        }
        let guess = unknown::nearest(name.name(), self.context.bound.iter().map(|it| it.name()));
        let help = match guess.filter(|_| name.name().len() > 1) {
            Some(guess) => format!("did you mean {guess}?"),
            None => "make it a parameter, or quote it if the symbol is meant".to_owned(),
        };
        Err(self.fault(format!("the variable {name} is free in {owner}")).with_help(help))
    }

    /// A fault in a body spoils only its own branch, which a macro's run may never take.
    fn application_or_fault(&mut self, form: &Object) -> Result<Term> {
        self.loader.evaluator.require_running(self.context.place)?;
        let bound = self.context.bound.len();
        let term = if self.checker.is_some() {
            self.checked_application(form)
        } else {
            self.application(form)
        };
        term.or_else(|fault| {
            if self.context.owner.is_none() || self.context.is_strict || self.effort.is_exhausted {
                return Err(fault);
            }
            self.loader.evaluator.require_running(self.context.place)?;
            self.context.bound.truncate(bound);
            Ok(self.loader.faulty_term(fault))
        })
    }

    fn application(&mut self, form: &Object) -> Result<Term> {
        let (head, arguments) = (form.car(), form.cdr());
        if !form.is_true_list() {
            return Err(self.fault(format!("the dotted list {} is not a term", show(form))));
        }
        if syntax::head(head) == "LAMBDA" {
            return self.lambda(head, arguments);
        }
        let Some(name) = head.as_symbol().filter(|name| !syntax::is_self_evaluating(*name)) else {
            let help = if head.is_cons() {
                "check the parentheses"
            } else {
                "quote the list if it is data"
            };
            return Err(self.fault(format!("{} is not a function", show(head))).with_help(help));
        };
        match name.name() {
            _ if name.package_name() != PRIVATE => {}
            "UNDETERMINED" => {
                let subject = arguments.car().as_symbol().unwrap_or(name);
                return Ok(self.loader.undetermined_term(subject));
            }
            "SEEK" => return self.seek(arguments),
            "TRUE-VALUE" => return self.true_value(arguments),
            _ => {}
        }
        if let Some(term) = self.local_call(name, arguments)? {
            return Ok(term);
        }
        if let Some(term) = self.statement(name, arguments)? {
            return Ok(term);
        }
        let Context { time, place, .. } = self.context;
        if let Some(expansion) =
            self.loader.dialect_term(name, form, (time, place), &mut self.effort)
        {
            self.enter_own_macro();
            self.effort.depth += 1;
            let term = expansion.and_then(|expansion| self.term(&expansion));
            self.effort.depth -= 1;
            return term;
        }
        if let Some(term) = self.state_form(name, arguments)? {
            return Ok(term);
        }
        // The user's names come first, so that an attempt to redefine a built-in is reported.
        if self.loader.names.get(name, time).is_none()
            && let Some(term) = self.core_form(name, arguments)?
        {
            return Ok(term);
        }
        let definition = self.resolve(name)?;
        match &definition.kind {
            Kind::Function(defun) => {
                let arity = defun.formals.len();
                self.check_arity(name, arity, arity, arguments).map_err(|fault| {
                    let is_own = definition.time != Time::PRELUDE;
                    fault.with_related(is_own.then_some(definition.place), "defined here")
                })?;
                let id = match self.context.is_raw {
                    true => self.loader.raw_function_id(&definition, defun),
                    false => self.loader.function_id(&definition, defun),
                };
                Ok(Term::call(id, self.terms(arguments)?))
            }
            Kind::Macro(_)
                if let Some(lender) =
                    self.loader.submission.as_ref().filter(|it| it.lends(&definition, time)) =>
            {
                self.borrowed_call(name, form, lender.last_time())
            }
            Kind::Macro(it) => {
                let expansion =
                    self.loader.expand(&definition, it, form, place, &mut self.effort)?;
                if definition.time == Time::PRELUDE {
                    self.enter_own_macro();
                }
                self.effort.depth += 1;
                let term = self.term(&expansion);
                self.effort.depth -= 1;
                term
            }
            _ => Err(self.loader.gaps.unusable(&definition, place, &self.loader.world.sources)),
        }
    }

    fn core_form(&mut self, name: Symbol, arguments: &Object) -> Result<Option<Term>> {
        let text = name.acl2_name();
        Ok(Some(if let Some(primitive) = Primitive::from_name(text) {
            self.check_arity(name, primitive.arity(), primitive.arity(), arguments)?;
            Term::primitive(primitive, self.terms(arguments)?)
        } else if let Some((_, least, most, translate)) = special::find(text) {
            self.check_arity(name, *least, *most, arguments)?;
            translate(self, arguments)?
        } else if let Some((_, least, most, combine)) = operators::find(text) {
            self.check_arity(name, *least, *most, arguments)?;
            combine(self.terms(arguments)?)
        } else if let Some(path) = operators::path(text) {
            self.check_arity(name, 1, 1, arguments)?;
            let step = |term, primitive| Term::primitive(primitive, [term]);
            path.into_iter().fold(self.first(arguments)?, step)
        } else if let Some(warrant) = self.scion_warrant(text) {
            self.check_arity(name, 0, 0, arguments)?;
            warrant
        } else {
            return Ok(None);
        }))
    }

    fn check_arity(
        &self,
        name: Symbol,
        least: usize,
        most: usize,
        arguments: &Object,
    ) -> Result<()> {
        match arguments.iter().count() {
            given if (least..=most).contains(&given) => Ok(()),
            given => Err(self.fault(syntax::wrong_arity(name, least, most, given))),
        }
    }

    fn call_built_in(&mut self, name: Symbol, arguments: impl Into<Vec<Term>>) -> Term {
        self.loader.call_built_in(name, arguments)
    }
}

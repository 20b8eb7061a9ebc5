//! Translation that marks each call with what it requires.
//!
//! A mark must never ask for more than ACL2 does. So a guard counts only where the user's text or
//! macros made the call: our own macros expand in ways of their own. Leaving a mark out is safe.

use itertools::Itertools;

use super::binding::bind;
use super::{Context, FormTranslator};
use crate::lisp::{Object, Symbol, sym};
use crate::load::definition::Kind;
use crate::load::guards::{
    Demand, Guard, MarkedTerm, Marks, Rules, Site, table, turns_checking_off, type_test,
};
use crate::load::macros::Effort;
use crate::load::names::Time;
use crate::load::syntax::{head, keyword_value, name_of};
use crate::load::template::{PRIVATE, form};
use crate::load::{Loader, Result};
use crate::logic::Term;
use crate::source::Place;

pub struct CallMarker {
    rules: Rules,
    marks: Marks,
    origin: CallOrigin,
}

/// Where the current form comes from.
#[derive(Clone)]
struct CallOrigin {
    /// The innermost form around it that a file holds.
    written: Object,
    place: Place,
    /// Whether one of our macros has been expanded since.
    is_ours: bool,
}

/// A guard, with the time at which its names are to be read.
struct Requirement {
    demand: Demand,
    guard: Guard,
    time: Time,
}

impl Loader {
    /// `(implies guard body)` with its marks. A `promise` is a call, and what must hold after it.
    pub(in crate::load) fn translate_checked(
        &mut self,
        guard: &Object,
        body: &Object,
        promise: Option<(Object, Vec<Object>)>,
        context: Context,
        rules: Rules,
    ) -> Option<MarkedTerm> {
        let Context { time, place, .. } = context;
        let formals = context.bound.clone();
        let marks = Marks::new(self.undetermined_term(sym!("%MARK")).callees().next()?);
        let origin = CallOrigin { written: body.clone(), place, is_ours: false };
        let checker = Some(CallMarker { rules, marks, origin });
        let (effort, flets) = (Effort::default(), Vec::new());
        let mut translator =
            FormTranslator { loader: self, context, effort, flets, checker, block: None };
        let (guard, mut term) = (translator.term(guard).ok()?, translator.term(body).ok()?);
        if let Some((call, conjuncts)) = promise {
            term = translator.promising(term, call, conjuncts).ok()?;
        }
        let marks = translator.checker?.marks;
        let term = if guard.is_t() { term } else { Term::implies(guard, term) };
        let reached = self.complete(&term).ok()?;
        self.open_reached((&term, &reached), time, false).ok()?;
        let variables = formals.into_iter().chain(term.free_variables()).unique().collect();
        Some(MarkedTerm { world: self.world.clone(), variables, term, marks })
    }
}

impl FormTranslator<'_> {
    fn checker(&mut self) -> &mut CallMarker {
        self.checker.as_mut().expect("only a checked translation comes here")
    }

    /// Call this before translating the expansion of one of our macros.
    pub(super) fn enter_own_macro(&mut self) {
        if let Some(checker) = &mut self.checker {
            checker.origin.is_ours = true;
        }
    }

    pub(super) fn checked_application(&mut self, form: &Object) -> Result<Term> {
        let outer = self.checker().origin.clone();
        if let Some(place) = form.place().filter(|_| self.loader.is_written(form)) {
            self.checker().origin = CallOrigin { written: form.clone(), place, is_ours: false };
        }
        let term = self.checked_form(form);
        self.checker().origin = outer;
        term
    }

    /// Translates without marks.
    fn plain(&mut self, form: &Object) -> Result<Term> {
        let checker = self.checker.take();
        let term = self.term(form);
        self.checker = checker;
        // A local function brings its own.
        Ok(self.checker().marks.value(&term?))
    }

    fn checked_form(&mut self, form: &Object) -> Result<Term> {
        let name = form.car().as_symbol().filter(|it| form.is_true_list() && !self.is_local(*it));
        let Some(name) = name else { return self.application(form) };
        if self.loader.names.get(name, self.context.time).is_none()
            && let Some(term) = self.special_form(name, form)?
        {
            return Ok(term);
        }
        // These recognisers of types have guards, which are no fault of whoever names the type.
        if self.checker().rules == Rules::Contracts
            && matches!(name.name(), "EVENP" | "ODDP" | "ZP" | "STANDARD-CHAR-P")
            && !self.loader.is_written(form)
        {
            return self.application(form);
        }
        match self.requirement(name, form.cdr()) {
            Some(requirement) => self.guarded_call(form, requirement),
            None => self.application(form),
        }
    }

    /// The forms in which ACL2 does not simply check the arguments and then the call.
    fn special_form(&mut self, name: Symbol, form: &Object) -> Result<Option<Term>> {
        let (rules, arguments) = (self.checker().rules, form.cdr().iter().cloned().collect_vec());
        let is_proved = matches!(rules, Rules::Guards | Rules::Contracts);
        let asides = match (name.acl2_name(), &arguments[..]) {
            ("MBE", _) if is_proved => {
                match ["LOGIC", "EXEC"].map(|it| keyword_value(form.cdr(), it)) {
                    [Some(logic), Some(exec)] => {
                        let arms = vec![self.plain(logic)?, self.term(exec)?];
                        let forms = vec![logic.clone(), exec.clone()];
                        vec![self.assertion(form, forms, arms, form!("(equal x y)"))]
                    }
                    _ => Vec::new(),
                }
            }
            ("MBT", [test]) if is_proved => {
                let term = self.plain(test)?;
                vec![self.assertion(form, arguments.clone(), vec![term], form!("(equal x t)"))]
            }
            (
                "MBE" | "MBT" | "NON-EXEC" | "MUST-BE-EQUAL" | "LET-MBE" | "RETURN-LAST" | "APPLY$"
                | "%MAP" | "LOOP$" | "DO$" | "STOBJ-LET",
                _,
            ) => Vec::new(),
            _ if rules == Rules::Values => return Ok(None),
            ("WITH-GUARD-CHECKING", [setting, _])
                if rules == Rules::Run && turns_checking_off(setting) =>
            {
                Vec::new()
            }
            ("EC-CALL", [call]) if rules == Rules::Run => return self.term(call).map(Some),
            ("EC-CALL", [call]) if self.is_function(call.car()) => self.terms(call.cdr())?,
            ("EC-CALL", _) => Vec::new(),
            ("IMPLIES", [_, _]) if rules == Rules::Guards => self.terms(form.cdr())?,
            ("CW" | "HARD-ERROR", _) => self.terms(form.cdr())?,
            ("ILLEGAL", _) => vec![self.unreachable(form, Demand::Unreachable, Vec::new())?],
            ("ER", [kind, rest @ ..]) => match name_of(kind) {
                "HARD" | "HARD!" => {
                    vec![self.unreachable(form, Demand::Unreachable, Vec::new())?]
                }
                _ => rest.iter().map(|it| self.term(it)).try_collect()?,
            },
            ("%NO-MATCH", [_]) => vec![self.unreachable(form, Demand::Match, arguments)?],
            ("PROG2$" | "PROGN$", [_, ..]) => {
                let mut terms = self.terms(form.cdr())?;
                let last = terms.pop().expect("there is a form");
                return Ok(Some(self.after(terms, last)));
            }
            ("ASSERT$", [test, value]) => {
                let (term, value) = (self.term(test)?, self.term(value)?);
                let mark = self.assertion(form, vec![test.clone()], vec![term], form!("x"));
                return Ok(Some(self.after(vec![mark], value)));
            }
            ("THE", [spec, value]) => {
                let (term, test) = (self.term(value)?, type_test(spec, &form!("x")));
                let test = test.unwrap_or(Object::T);
                vec![self.assertion(form, vec![value.clone()], vec![term], test)]
            }
            _ => return Ok(None),
        };
        let value = self.plain(form)?;
        Ok(Some(self.after(asides, value)))
    }

    fn is_function(&mut self, name: &Object) -> bool {
        name.as_symbol().is_some_and(|name| self.arity(name).is_some())
    }

    fn requirement(&mut self, name: Symbol, arguments: &Object) -> Option<Requirement> {
        let definition = self.loader.lookup(name, self.context.time);
        let time = definition.as_ref().map_or(Time::PRELUDE, |it| it.time);
        let defun = match definition.as_ref().map(|it| &it.kind) {
            Some(Kind::Function(defun)) => Some(defun),
            _ => None,
        };
        let defun = defun.filter(|it| it.formals.len() == arguments.iter().count());
        // The libraries' binders read the same fields as ours.
        let is_accessor = time != Time::PRELUDE
            && (name.name().contains("->") || self.loader.world.records.has_accessor(name));
        let is_ours = self.checker().origin.is_ours && !is_accessor;
        let (demand, guard) = match defun {
            Some(defun) if defun.contract.is_some() => (Demand::Input(name), Guard::of(defun)),
            _ if is_ours || self.checker().rules == Rules::Values => {
                return None;
            }
            _ => {
                let built_in = (time == Time::PRELUDE).then_some(name.acl2_name());
                let listed = built_in.and_then(|name| {
                    table::of_call(name, arguments, self.loader.release.version())
                });
                (Demand::Guard(name), listed.or_else(|| defun.map(Guard::of))?)
            }
        };
        (!guard.conjuncts.is_empty()).then_some(Requirement { demand, guard, time })
    }

    /// The arguments, then the requirement, then the call.
    fn guarded_call(&mut self, form: &Object, requirement: Requirement) -> Result<Term> {
        let count = requirement.guard.formals.len();
        let (mut bindings, mut parts, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        for (index, tail) in form.cdr().tails().take(count).enumerate() {
            let term = self.first(tail)?;
            if tail.car().is_cons() && head(tail.car()) != "QUOTE" {
                bindings.push((temporary(index), term));
                parts.push(temporary(index).into());
                terms.push(Term::var(temporary(index)));
            } else {
                parts.push(tail.car().clone());
                terms.push(term);
            }
        }
        let options = form.cdr().iter().skip(count).cloned();
        let call = Object::cons(form.car().clone(), Object::list(parts.into_iter().chain(options)));
        let outer = self.context.bound.len();
        self.context.bound.extend(bindings.iter().map(|(name, _)| *name));
        self.effort.depth += 1;
        let value = self.plain(&call);
        self.effort.depth -= 1;
        self.context.bound.truncate(outer);
        let arguments = form.cdr().iter().take(count).cloned().collect();
        let mark = self.mark(form, arguments, terms, requirement);
        Ok(bind(bindings, self.after(vec![mark], value?)))
    }

    /// A mark on `terms`, which have none of their own. Conjuncts that we cannot run are left out.
    fn mark(
        &mut self,
        form: &Object,
        arguments: Vec<Object>,
        mut terms: Vec<Term>,
        Requirement { demand, guard: Guard { formals, conjuncts }, time }: Requirement,
    ) -> Term {
        let CallOrigin { written, place, is_ours } = self.checker().origin.clone();
        let actuals = formals.iter().copied().zip(terms.clone()).collect_vec();
        let is_usable = |conjunct: &Object| {
            let term = self.loader.translate(conjunct, Context::open(time, place)).ok();
            let term = term.filter(|it| self.loader.complete(it).is_ok());
            let free = term.as_ref().map(Term::free_variables).unwrap_or_default();
            let used = actuals.iter().filter(|(name, _)| free.contains(name)).cloned();
            let is_closed = demand == Demand::Output || free.iter().all(|it| formals.contains(it));
            let term = term.filter(|_| is_closed).map(|it| bind(used.collect(), it));
            term.map(|it| terms.push(it)).is_some()
        };
        let conjuncts = conjuncts.into_iter().filter(is_usable).collect();
        let (demand, is_alias) = match (demand, written.car().as_symbol()) {
            (Demand::Guard(it), Some(head)) if stands_for(head, it) => (Demand::Guard(head), true),
            (Demand::Input(it), Some(head)) if stands_for(head, it) => (Demand::Input(head), true),
            _ => (demand, false),
        };
        let call = if is_ours || is_alias { written } else { form.clone() };
        self.checker()
            .marks
            .require(Site { demand, call, place, arguments, formals, conjuncts }, terms)
    }

    /// Requires `test` of one or two terms, which it calls `x` and `y`.
    fn assertion(
        &mut self,
        form: &Object,
        arguments: Vec<Object>,
        terms: Vec<Term>,
        test: Object,
    ) -> Term {
        let formals = [sym!("X"), sym!("Y")][..terms.len()].to_vec();
        let tests = if self.checker().origin.is_ours { Vec::new() } else { vec![test] };
        let (guard, time) = (Guard::new(formals, tests), self.context.time);
        let names = (0..terms.len()).map(temporary);
        let requirement = Requirement { demand: Demand::Assertion, guard, time };
        let mark = self.mark(form, arguments, names.clone().map(Term::var).collect(), requirement);
        bind(names.zip(terms).collect(), mark)
    }

    fn unreachable(&mut self, form: &Object, demand: Demand, shown: Vec<Object>) -> Result<Term> {
        if demand != Demand::Match && self.checker().origin.is_ours {
            return Ok(Term::quote(true));
        }
        let terms = shown.iter().map(|it| self.plain(it)).try_collect()?;
        let guard = Guard::new(Vec::new(), vec![Object::NIL]);
        Ok(self.mark(form, shown, terms, Requirement { demand, guard, time: Time::PRELUDE }))
    }

    /// `body`, and then the output contract, whose `conjuncts` speak of `call`.
    fn promising(&mut self, body: Term, call: Object, conjuncts: Vec<Object>) -> Result<Term> {
        let (guard, time) = (Guard::new(Vec::new(), conjuncts), self.context.time);
        let (value, demand) = (self.plain(&call)?, Demand::Output);
        let mark =
            self.mark(&call, vec![call.clone()], vec![value], Requirement { demand, guard, time });
        Ok(self.after(vec![body], mark))
    }

    /// `body`, after a check of the types that `declarations` give to variables.
    pub(super) fn under_types(&mut self, declarations: &[Object], body: Term) -> Result<Term> {
        if self.checker.as_ref().is_none_or(|it| it.rules == Rules::Values) {
            return Ok(body);
        }
        let mut marks = Vec::new();
        for declaration in declarations.iter().filter(|it| head(it) == "TYPE") {
            for variable in declaration.iter().skip(2) {
                let test = type_test(declaration.nth(1), &form!("x")).unwrap_or(Object::T);
                let term = self.plain(variable)?;
                marks.push(self.assertion(declaration, vec![variable.clone()], vec![term], test));
            }
        }
        Ok(self.after(marks, body))
    }

    fn after(&mut self, asides: Vec<Term>, value: Term) -> Term {
        let marks = &self.checker().marks;
        asides.into_iter().rfold(value, |value, aside| marks.then(aside, value))
    }
}

/// Whether a macro is, by the usual naming, the way to call a function.
fn stands_for(the_macro: Symbol, function: Symbol) -> bool {
    let name = function.name();
    name.strip_suffix("-FN").or(name.strip_prefix("BIN-")) == Some(the_macro.name())
}

/// Holds an argument while its call is checked. No file can name it.
fn temporary(index: usize) -> Symbol {
    Symbol::with_home(PRIVATE, &format!("ARGUMENT{index}"))
}

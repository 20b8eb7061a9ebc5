//! A second definition of a name that differs from the first.

use std::rc::Rc;

use super::Events;
use crate::budget::deep;
use crate::lisp::Object;
use crate::load::definition::{Definition, Kind};
use crate::load::names::Time;
use crate::load::redefinition::Permission;
use crate::load::syntax;
use crate::load::unread::{Effect, TRY_ACL2};
use crate::source::{Diagnostic, Place};

impl Events<'_> {
    pub(super) fn redefine(&mut self, old: &Rc<Definition>, place: Place, kind: Kind) {
        let (name, at) = (old.name, self.loader.world.sources.locate(old.place));
        let fault = |message: String| {
            Diagnostic::new(message, place).with_related(Some(old.place), "the earlier definition")
        };
        let subject = || format!("whether {name} may be defined again is not known");
        let doubt = match self.loader.redefinitions.permission {
            _ if self.is_given(old) => {
                let refusal = fault(format!("{name} is already defined by the course, at {at}"));
                return drop(self.establish(name, place, Err(refusal)));
            }
            Permission::Granted => None,
            Permission::Unknown => Some(fault(subject()).with_help(TRY_ACL2)),
            Permission::Refused => {
                let now = self.loader.names.now();
                let doubt =
                    self.loader.timeline().doubt(subject, &Effect::Permission, Time::PRELUDE, now);
                let refusal = fault(format!("{name} is already defined differently, at {at}"))
                    .with_help("rename or remove one of them");
                if doubt.is_none() {
                    // ACL2 refuses it, so the earlier callers are as they were.
                    self.establish(name, place, Err(refusal));
                    return;
                }
                Some(refusal)
            }
        };
        let arity = |kind: &Kind| match kind {
            Kind::Function(defun) => Some(defun.formals.len()),
            _ => None,
        };
        let fits = arity(&kind) == arity(&old.kind);
        let new = self.establish(name, place, doubt.map_or(Ok(kind), Err));
        if arity(&old.kind).is_none() {
            return;
        }
        let misfit = || fault(format!("{name} is redefined so that its earlier calls do not fit"));
        let new = match fits || matches!(new.kind, Kind::Faulty(_)) {
            true => new,
            false => self.definition(name, place, Kind::Faulty(misfit())),
        };
        self.loader.redefinitions.add(old.clone(), new);
        self.retire_macros(old, place);
    }

    /// A macro is compiled once, so one that may call `function` would go on running the old one.
    fn retire_macros(&mut self, function: &Rc<Definition>, place: Place) {
        let (loader, before) = (&*self.loader, self.loader.names.now().previous());
        let runs_it = |it: &&Rc<Definition>| match &it.kind {
            Kind::Macro(the_macro) if it.time > function.time => {
                loader.timeline().mentions(&unquoted(the_macro.body()), before).holds(function)
            }
            _ => false,
        };
        let macros: Vec<_> =
            loader.names.visible(before).filter(runs_it).map(|it| it.name).collect();
        for name in macros {
            let message = format!("the macro {name} runs {}, which is redefined", function.name);
            let fault = Diagnostic::new(message, place).with_help(TRY_ACL2);
            self.bind(self.definition(name, place, Kind::Faulty(fault)));
        }
    }
}

/// `form` without its constants, whose symbols are not run.
fn unquoted(form: &Object) -> Object {
    match form {
        _ if syntax::head(form) == "QUOTE" => Object::NIL,
        Object::Cons(_) => Object::list(form.iter().map(|it| deep(|| unquoted(it)))),
        atom => atom.clone(),
    }
}

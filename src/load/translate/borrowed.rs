//! A submission's macro in a course's claim. It is called as a function is: it sees neither the
//! forms of its arguments nor the course's names, and its own names keep their meanings.

use std::mem;

use super::binding::bind;
use super::{Context, FormTranslator};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::names::Time;
use crate::load::syntax::head;
use crate::load::template::PRIVATE;
use crate::logic::Term;

impl FormTranslator<'_> {
    /// `time` is the submission's last.
    pub(super) fn borrowed_call(
        &mut self,
        name: Symbol,
        call: &Object,
        time: Time,
    ) -> Result<Term> {
        let (mut bindings, mut arguments) = (Vec::new(), Vec::new());
        for tail in call.cdr().tails() {
            let argument = tail.car();
            if head(argument) == "QUOTE" || argument.as_constant_form() == *argument {
                arguments.push(argument.clone());
            } else {
                let variable = Symbol::with_home(PRIVATE, &format!("VALUE{}", bindings.len()));
                bindings.push((variable, self.first(tail)?));
                arguments.push(variable.into());
            }
        }
        let bound = bindings.iter().map(|(variable, _)| *variable).collect();
        let inner = Context { time, bound, owner: Some(name), ..self.context };
        let outer = (mem::replace(&mut self.context, inner), mem::take(&mut self.flets));
        let body = self.term(&Object::form(name, arguments));
        (self.context, self.flets) = outer;
        Ok(bind(bindings, body?))
    }
}

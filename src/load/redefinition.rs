//! Redefinition. When ACL2 allows it, the callers of a function call its new definition.

use std::rc::Rc;

use super::definition::{Definition, Kind};
use super::names::Time;
use super::syntax::head;
use crate::lisp::{Object, Symbol};

/// Whether a name may be defined again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Permission {
    #[default]
    Refused,
    Granted,
    Unknown,
}

impl Permission {
    /// From a form whose value is to be the `ld-redefinition-action`.
    pub fn of_action(form: &Object) -> Permission {
        let value = if head(form) == "QUOTE" { form.nth(1) } else { form };
        match value {
            _ if value.is_nil() => Permission::Refused,
            _ if value.car().as_symbol().is_some_and(Symbol::is_keyword) => Permission::Granted,
            _ => Permission::Unknown,
        }
    }

    /// What the command `name` sets, given its first argument.
    pub fn set_by(name: &str, argument: &Object) -> Option<Permission> {
        match name {
            "REDEF" | "REDEF!" | "REDEF+" => Some(Permission::Granted),
            "REDEF-" => Some(Permission::Refused),
            "SET-LD-REDEFINITION-ACTION" => Some(Permission::of_action(argument)),
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Redefinitions {
    pub permission: Permission,
    /// Each function with what replaced it, oldest first: a function of the same arity, or a fault.
    made: Vec<(Rc<Definition>, Rc<Definition>)>,
}

impl Redefinitions {
    pub fn add(&mut self, old: Rc<Definition>, new: Rc<Definition>) {
        debug_assert!(matches!(new.kind, Kind::Function(_) | Kind::Faulty(_)));
        self.made.push((old, new));
    }

    pub fn last(&self, time: Time) -> Option<Time> {
        self.made.iter().map(|(_, new)| new.time).rfind(|it| *it <= time)
    }

    /// What a call of `function` calls at `time`.
    pub fn follow<'a>(&'a self, function: &'a Rc<Definition>, time: Time) -> &'a Rc<Definition> {
        let in_force = self.made.iter().take_while(|(_, new)| new.time <= time);
        in_force.fold(function, |it, (old, new)| if Rc::ptr_eq(it, old) { new } else { it })
    }

    pub fn undo_after(&mut self, time: Time) {
        self.made.retain(|(_, new)| new.time <= time);
    }
}

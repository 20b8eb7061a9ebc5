//! What a name can stand for, parsed from its event but not translated.

use std::cell::Cell;

use super::Result;
use super::macros::Macro;
use super::memo::Memo;
use super::names::Time;
use super::syntax::{self, Body};
use super::unread::Unread;
use crate::lisp::{Object, Symbol};
use crate::logic::Role;
use crate::source::{Diagnostic, Place};

pub struct Definition {
    pub name: Symbol,
    pub place: Place,
    /// When it appears. The functions of a `mutual-recursion` appear together.
    pub time: Time,
    pub kind: Kind,
}

pub enum Kind {
    Function(Defun),
    Macro(Macro),
    Constant(Constant),
    /// Introduced by a signature, so that no definition fixes its values.
    Constrained,
    /// An event with this head seems to define the name, but was not understood.
    Skipped(Symbol),
    /// Whatever needs the name fails with this.
    Faulty(Diagnostic),
    /// An event whose effects are unknown. Its name is no user's.
    Unread(Unread),
}

pub struct Defun {
    pub formals: Vec<Symbol>,
    /// Its declarations hold the guard, the measure and the types, unexpanded.
    pub body: Body,
    pub contract: Option<Contract>,
    pub is_program: Cell<bool>,
    /// Its mode as defined. A later event may bring it into the logic, with a measure of its own.
    pub was_program: bool,
    pub role: Cell<Role>,
}

/// What an ACL2s function requires and promises: conjuncts, as forms over its formals.
#[derive(PartialEq, Eq)]
pub struct Contract {
    pub input: Vec<Object>,
    /// These speak of the value as a call on the formals.
    pub output: Vec<Object>,
}

pub struct Constant {
    pub form: Object,
    pub value: Memo<Result<Object>>,
}

impl Definition {
    pub fn defun(&self) -> Option<&Defun> {
        if let Kind::Function(defun) = &self.kind { Some(defun) } else { None }
    }
}

impl From<Object> for Constant {
    fn from(form: Object) -> Constant {
        Constant { form, value: Memo::default() }
    }
}

impl Kind {
    /// Parses `(defun name formals declaration... body)`.
    pub fn function(event: &Object, place: Place, default_is_program: bool) -> Result<Kind> {
        let formals = syntax::variables(event.nth(2), place)?;
        let body = Body::parse(event.cdr().cdr().cdr(), place)?;
        let mode = body.xarg("MODE").and_then(Object::as_symbol);
        let was_program = mode.map_or(default_is_program, |mode| mode.name() == "PROGRAM");
        let is_program = was_program.into();
        Ok(Kind::Function(Defun {
            formals,
            body,
            contract: None,
            is_program,
            was_program,
            role: Cell::default(),
        }))
    }

    /// Parses `(defconst name form)`, which may end in a documentation string.
    pub fn constant(event: &Object, place: Place) -> Result<Kind> {
        if !event.nth(1).as_symbol().is_some_and(syntax::is_constant_name) {
            return Err(Diagnostic::new("a constant's name must begin and end with `*`", place));
        }
        match event.iter().skip(2).collect::<Vec<_>>()[..] {
            [form] | [form, Object::String(_)] => Ok(Kind::Constant(Constant::from(form.clone()))),
            _ => Err(Diagnostic::new("DEFCONST takes a name and one term", place)),
        }
    }

    /// Whether defining a name as `other` after this changes nothing.
    pub fn is_same(&self, other: &Kind) -> bool {
        match (self, other) {
            (Kind::Function(a), Kind::Function(b)) => {
                a.formals == b.formals && a.body.form == b.body.form && a.contract == b.contract
            }
            (Kind::Macro(a), Kind::Macro(b)) => a.is_same(b),
            (Kind::Constant(a), Kind::Constant(b)) => a.form == b.form,
            (Kind::Constrained, Kind::Constrained) => true,
            _ => false,
        }
    }
}

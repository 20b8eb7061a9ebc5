//! Writes forms, values and places as the file's author would.

use std::sync::Arc;

use super::lists::with_lists;
use crate::lisp::{Object, Package, Printer, Symbol};
use crate::logic::{Conjecture, World};
use crate::source::{Place, is_export};

/// Forms and values in explanations are cut off here. Bindings never are, since users paste them.
pub const MAX_SHOWN: usize = 200;

const MAX_COMPUTED: usize = 10_000;

#[derive(Clone)]
pub struct Wording {
    pub world: Arc<World>,
    pub package: Package,
}

impl Wording {
    pub fn of(conjecture: &Conjecture) -> Wording {
        Wording { world: conjecture.world.clone(), package: conjecture.package.clone() }
    }

    pub fn is_acl2s(&self) -> bool {
        self.package.is_acl2s()
    }

    /// For people to read.
    pub fn printer(&self) -> Printer {
        self.package.printer().lower_case().abbreviated(MAX_SHOWN)
    }

    pub fn form(&self, form: &Object) -> String {
        self.printer().print(&with_lists(form))
    }

    /// In full, on lines of at most about `width` characters.
    pub fn lay_out(&self, form: &Object, width: usize) -> Vec<String> {
        self.package.printer().lower_case().lay_out(&with_lists(form), width)
    }

    pub fn name(&self, name: Symbol) -> String {
        self.form(&name.into())
    }

    /// Quoted if need be, and with constructor calls for records.
    pub fn value(&self, value: &Object) -> String {
        self.form(&self.world.records.form_of(value))
    }

    /// `(f '(1 2) 3)`.
    pub fn call(&self, function: Symbol, arguments: &[Object]) -> String {
        self.form(&Object::form(
            function,
            arguments.iter().map(|it| self.world.records.form_of(it)),
        ))
    }

    /// `x = '(0)`, in full.
    pub fn binding(&self, name: Symbol, value: &Object) -> String {
        let printer = self.package.printer().lower_case();
        format!("{} = {}", self.name(name), printer.print(&self.world.records.form_of(value)))
    }

    /// `, at file:line`, or nothing.
    pub fn at(&self, place: Option<Place>) -> String {
        let location = place.map(|place| self.world.sources.locate(place));
        let location = location.filter(|it| !is_export(&it.file.bytes));
        location.map(|it| format!(", at {it}")).unwrap_or_default()
    }

    /// As ACL2 prints it, for JSON.
    pub fn exact(&self, object: &Object) -> String {
        self.package.printer().print(object)
    }

    /// Likewise for what a run computed, which no scope bounds.
    pub fn computed(&self, value: &Object) -> String {
        self.package.printer().abbreviated(MAX_COMPUTED).print(value)
    }
}

//! Tables. Each `table` event is bound like a constant, so that it can be local, and is evaluated
//! only when a `make-event` reads its table.

use super::definition::{Constant, Kind};
use super::names::Time;
use super::{Loader, Result};
use crate::lisp::{Object, Symbol, deep, sym};

/// The name under which the changes to `table` are bound. No file can spell it.
fn key(table: Symbol) -> Symbol {
    Symbol::with_home("table", &format!("{}::{}", table.package_name(), table.name()))
}

/// What to bind for `(table name key value operation)`, unless that only reads the table.
pub fn change(event: &Object) -> Option<(Symbol, Kind)> {
    let operation = match event.iter().skip(2).collect::<Vec<_>>()[..] {
        [_, _] => "PUT",
        [_, _, operation] => operation.as_symbol()?.name(),
        _ => return None,
    };
    let parts = match operation {
        "PUT" => [Object::T, event.nth(2).clone(), event.nth(3).clone()],
        "CLEAR" => [Object::NIL, Object::NIL, event.nth(3).clone()],
        _ => return None,
    };
    let constant = Constant { form: Object::form(sym!("LIST"), parts), value: Default::default() };
    Some((key(event.nth(1).as_symbol()?), Kind::Constant(constant)))
}

impl Loader {
    /// The value of `(table-alist 'table (w state))` at `time`.
    pub(super) fn table(&mut self, table: Symbol, time: Time) -> Result<Object> {
        let changes: Vec<_> = self.names.live(key(table), time).cloned().collect();
        // Oldest first.
        let mut entries: Vec<Object> = Vec::new();
        for definition in changes.iter().rev() {
            let Kind::Constant(constant) = &definition.kind else { continue };
            let change = deep(|| self.value_of(definition, constant))?;
            let (key, value) = (change.nth(1), change.nth(2));
            let entry = Object::cons(key.clone(), value.clone());
            if change.car().is_nil() {
                entries = value.iter().cloned().collect();
                entries.reverse();
            } else if let Some(old) = entries.iter_mut().rfind(|old| old.car() == key) {
                *old = entry;
            } else {
                entries.push(entry);
            }
        }
        Ok(Object::list(entries.into_iter().rev()))
    }
}

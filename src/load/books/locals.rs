//! An included book's local events are passed over, but its `make-event`s see them when it is
//! certified.

use super::Books;
use crate::lisp::{Object, Reader, Symbol};
use crate::load::events::inert;
use crate::load::{Loader, Result, syntax};
use crate::source::{Diagnostic, Place};

impl Books {
    pub fn pass_over_local(&mut self, place: Place) {
        self.open.last_mut().into_iter().for_each(|file| file.passed_locals.push(place));
    }
}

impl Loader {
    /// Fails if a local event of the book that is being read may have changed `table`.
    pub(in crate::load) fn require_no_local_change(&mut self, table: Symbol) -> Result<()> {
        let places = self.books.open.last().map(|file| file.passed_locals.clone());
        for place in places.into_iter().flatten() {
            let read = Reader::at(self.world.sources.locate(place)).read(&self.package(), self);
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

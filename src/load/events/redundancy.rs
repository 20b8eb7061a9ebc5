//! When a second definition of a name only repeats the first.

use super::Events;
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::definition::{Definition, Kind};
use crate::load::translate::Context;
use crate::logic::Term;

impl Events<'_> {
    /// Whether defining `old`'s name as `new` changes nothing. As in ACL2, bodies are compared
    /// after translation and constants by value.
    pub(super) fn is_redundant(&mut self, old: &Definition, new: &Kind) -> bool {
        if old.kind.is_same(new) {
            return true;
        }
        match (&old.kind, new) {
            (Kind::Function(a), Kind::Function(b))
                if a.formals == b.formals && a.contract == b.contract =>
            {
                self.translate_alike(old, &a.formals, [&a.body.form, &b.body.form])
            }
            (Kind::Macro(a), Kind::Macro(b)) if a.lambda_list() == b.lambda_list() => {
                self.translate_alike(old, &a.variables(), [a.body(), b.body()])
            }
            (Kind::Constant(a), Kind::Constant(b)) => {
                let now = self.same_name_now(old);
                self.loader
                    .value_of(old, a)
                    .is_ok_and(|value| Ok(value) == self.loader.value_of(&now, b))
            }
            // We define a function where `defun-inline` defines a macro.
            (Kind::Macro(it), Kind::Function(_)) | (Kind::Function(_), Kind::Macro(it)) => {
                let suffix = |leaf: &Object| leaf.as_symbol()?.name().strip_prefix(old.name.name());
                it.body()
                    .leaves()
                    .any(|leaf| matches!(suffix(leaf), Some("$INLINE" | "$NOTINLINE")))
            }
            _ => false,
        }
    }

    /// Whether `new` says what ACL2's own definition does, which stays in force either way.
    pub(super) fn repeats_built_in(&mut self, name: Symbol, new: &Kind) -> bool {
        self.loader.built_in(name).is_some_and(|old| self.is_redundant(&old, new))
    }

    fn same_name_now(&self, old: &Definition) -> Definition {
        let (name, place) = (old.name, old.place);
        Definition { name, place, time: self.loader.names.now(), kind: Kind::Constrained }
    }

    fn translate_alike(
        &mut self,
        old: &Definition,
        formals: &[Symbol],
        bodies: [&Object; 2],
    ) -> bool {
        let now = self.same_name_now(old);
        let [a, b]: [Result<Term>; 2] = bodies.map(|body| {
            self.loader.translate(body, Context::function(&now, now.place, formals.to_vec()))
        });
        a.is_ok() && a == b
    }
}

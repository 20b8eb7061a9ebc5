//! All that the symbols of a form lead to. It holds more than the form calls, and so bounds what a
//! form that cannot be run might do.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::definition::{Definition, Kind};
use super::epoch::Timeline;
use super::names::Time;
use crate::lisp::{Object, Symbol};

#[derive(Default)]
pub struct Mentions {
    definitions: FxHashSet<*const Definition>,
    /// By name alone, which forgives a package that fails to import an event.
    names: FxHashSet<&'static str>,
    /// Whether one of the definitions could not be read.
    pub has_gap: bool,
}

impl Mentions {
    pub fn of_names(names: impl IntoIterator<Item = Symbol>) -> Mentions {
        Mentions { names: names.into_iter().map(Symbol::name).collect(), ..Mentions::default() }
    }

    pub fn holds(&self, definition: &Rc<Definition>) -> bool {
        self.definitions.contains(&Rc::as_ptr(definition))
    }

    /// `names` are separated by white space.
    pub fn names_any(&self, names: &str) -> bool {
        names.split_ascii_whitespace().any(|name| self.names.contains(name))
    }

    pub fn names(&self, symbol: Symbol) -> bool {
        self.names.contains(symbol.name())
    }

    pub fn add(&mut self, definition: &Rc<Definition>) -> bool {
        self.definitions.insert(Rc::as_ptr(definition))
    }

    pub fn absorb(&mut self, other: Mentions) {
        self.definitions.extend(other.definitions);
        self.names.extend(other.names);
        self.has_gap |= other.has_gap;
    }
}

impl Timeline<'_> {
    pub(super) fn mentions(&self, form: &Object, time: Time) -> Mentions {
        let (mut found, mut pending) = (Mentions::default(), vec![(form, time)]);
        while let Some((form, time)) = pending.pop() {
            for name in form.leaves().filter_map(Object::as_symbol) {
                // An option such as `:skip-proofs` is no event.
                found.names.extend((!name.is_keyword()).then(|| name.name()));
                let Some(definition) = self.names.get(name, time).filter(|it| found.add(it)) else {
                    continue;
                };
                pending.extend(self.open.group_of(definition).map(|it| (&it.event, it.since)));
                match &definition.kind {
                    // It may also build a form, which is read where it is used.
                    Kind::Function(defun) => {
                        pending.extend([definition.time, time].map(|it| (&defun.body.form, it)))
                    }
                    Kind::Macro(the_macro) => pending.push((the_macro.body(), time)),
                    Kind::Constant(constant) => pending.push((&constant.form, time)),
                    Kind::Skipped(_) => found.has_gap = true,
                    Kind::Constrained | Kind::Faulty(_) | Kind::Unread(_) => {}
                }
            }
        }
        found
    }
}

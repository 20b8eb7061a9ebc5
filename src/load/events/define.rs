//! Events that give a name a meaning, and what happens if it has one already.

use std::rc::Rc;

use super::Events;
use crate::lisp::{Object, Package, Symbol};
use crate::load::books::Role;
use crate::load::definition::{Definition, Kind};
use crate::load::{OwnFunction, Result, measure, prelude, syntax};
use crate::source::{Diagnostic, Place};

impl Events<'_> {
    /// Defines the functions at one time, so that each can call the others.
    pub(super) fn define_functions<'e>(&mut self, events: impl IntoIterator<Item = &'e Object>) {
        self.loader.names.tick();
        for event in events {
            let place = event.place().unwrap_or(self.place);
            let kind = Kind::function(event, place, self.loader.scope.is_program_mode);
            self.introduce(event.nth(1), place, kind);
            if let Some(twin) = self.inline_twin(event) {
                let kind = Kind::function(event, place, self.loader.scope.is_program_mode);
                self.introduce(&twin.into(), place, kind);
            }
        }
    }

    /// `(defun-inline f ...)` makes `f` a macro for the function `f$inline`. We define both.
    fn inline_twin(&self, event: &Object) -> Option<Symbol> {
        let (_, suffix) = event.car().as_symbol()?.name().split_once('-')?;
        let name = event.nth(1).as_symbol().filter(|_| suffix.ends_with("INLINE"))?;
        let home = if name.acl2_name().is_empty() { name.package_name() } else { "ACL2" };
        Some(self.loader.world.packages.get(home)?.intern(&format!("{}${suffix}", name.name())))
    }

    pub(super) fn define(&mut self, event: &Object, kind: Result<Kind>) {
        self.loader.names.tick();
        self.introduce(event.nth(1), self.place, kind);
    }

    /// Contracts are audited unasked, so a malformed function with one must not go unmentioned.
    pub(super) fn list_if_faulty(&mut self, name: &Object) {
        if let Some(definition) = name.as_symbol().and_then(|name| self.current(name))
            && matches!(definition.kind, Kind::Faulty(_))
            && self.loader.books.role() == Role::Named
        {
            let (name, place, package) = (definition.name, self.place, self.loader.package());
            self.loaded.functions.push(OwnFunction { name, place, package, definition });
        }
    }

    pub(super) fn constrain(&mut self, signature: &Object) {
        let name = super::open::signature_name(signature);
        self.loader.names.tick();
        self.introduce(name, signature.place().unwrap_or(self.place), Ok(Kind::Constrained));
    }

    /// Remembers that a skipped event seems to define `name`. A guess never hides a definition.
    pub(super) fn note_skipped(&mut self, event: Symbol, name: &Object) {
        let Some(name) = name.as_symbol() else { return };
        if self.current(name).is_none() && !prelude::is_built_in(name) {
            self.bind_next(name, Kind::Skipped(event));
        }
    }

    /// A setting of how termination is proved ends with its file or `encapsulate`.
    pub(super) fn note_setting(&mut self, event: &Object) {
        if let Some((name, kind)) = measure::setting(event) {
            self.loader.scope.locals.extend((!self.is_local).then_some(self.loader.names.mark()));
            self.bind_next(name, kind);
        }
    }

    pub(super) fn verify_termination(&mut self, event: &Object) {
        let names = event.cdr().iter().map(|it| if it.is_cons() { it.car() } else { it });
        for name in names.filter_map(Object::as_symbol) {
            if let Some(definition) = self.current(name).filter(|it| !self.is_given(it)) {
                self.loader.names.enter_logic(&definition);
            }
        }
    }

    /// Whether a submission is being loaded, and `definition` is from before it, and not its to change.
    pub(super) fn is_given(&self, definition: &Definition) -> bool {
        let submission = self.loader.submission.as_ref();
        submission.is_some_and(|it| it.is_loading() && !it.times.contains(&definition.time))
    }

    pub(super) fn current(&self, name: Symbol) -> Option<Rc<Definition>> {
        self.loader.names.current(name).cloned()
    }

    pub(super) fn definition(&self, name: Symbol, place: Place, kind: Kind) -> Rc<Definition> {
        Rc::new(Definition { name, place, time: self.loader.names.now(), kind })
    }

    pub(super) fn bind_next(&mut self, name: Symbol, kind: Kind) {
        self.loader.names.tick();
        self.bind(self.definition(name, self.place, kind));
    }

    pub(super) fn bind(&mut self, definition: Rc<Definition>) {
        let binding = self.loader.names.bind(definition);
        if self.is_local {
            self.loader.scope.locals.push(binding);
        }
    }

    fn introduce(&mut self, name: &Object, place: Place, kind: Result<Kind>) {
        let Some(name) = name.as_symbol().filter(|it| !syntax::is_self_evaluating(*it)) else {
            let message = format!("{} cannot be the name of a definition", syntax::show(name));
            return self.warn(Diagnostic::new(message, place));
        };
        let kind = match (kind, self.current(name)) {
            (Ok(kind), None) if self.is_reserved(name) && self.repeats_built_in(name, &kind) => {
                return;
            }
            _ if self.is_reserved(name) => {
                let message = format!("{name} is built into ACL2 and cannot be redefined");
                Err(Diagnostic::new(message, place).with_help("choose another name"))
            }
            (Ok(kind), Some(old)) => match (&old.kind, &kind) {
                // ACL2 rejected the faulty event, which left the name free.
                (Kind::Skipped(_) | Kind::Faulty(_), _) if !self.was_defined(name) => Ok(kind),
                // This is its witness.
                (Kind::Constrained, _) if self.is_local || self.loader.scope.is_within_local => {
                    Ok(kind)
                }
                _ if self.is_redundant(&old, &kind) => {
                    if let Kind::Function(after) = &kind
                        && !after.is_program.get()
                        && !self.is_given(&old)
                    {
                        self.loader.names.enter_logic(&old);
                    }
                    // Bound again, since this event may outlast a local original.
                    return self.bind(old);
                }
                _ => return self.redefine(&old, place, kind),
            },
            (kind, _) => kind,
        };
        self.establish(name, place, kind);
    }

    pub(super) fn establish(
        &mut self,
        name: Symbol,
        place: Place,
        kind: Result<Kind>,
    ) -> Rc<Definition> {
        let kind = kind.inspect_err(|fault| self.warn(fault.clone()));
        let definition = self.definition(name, place, kind.unwrap_or_else(Kind::Faulty));
        if self.loader.books.role() == Role::Named && matches!(definition.kind, Kind::Function(_)) {
            let (package, definition) = (self.loader.package(), definition.clone());
            self.loaded.functions.push(OwnFunction { name, place, package, definition });
        }
        match (&definition.kind, self.gathered()) {
            (Kind::Function(it), Some(constraints)) if !it.is_program.get() => {
                constraints.functions.push(definition.clone())
            }
            (Kind::Faulty(_), _) => self.lose_constraints(),
            _ => {}
        }
        self.bind(definition.clone());
        definition
    }

    /// In a book, either ACL2 lacks the name or the definition is ACL2's own. Beginner mode has few
    /// of ACL2's names, and leaves the others to the student.
    fn is_reserved(&self, name: Symbol) -> bool {
        prelude::is_built_in(name)
            && !self.loader.books.is_trusted()
            && !Package::is_for_beginners(self.loader.package.name())
    }

    /// Whether a sound definition of `name` is still in force behind a faulty one.
    fn was_defined(&self, name: Symbol) -> bool {
        let mut live = self.loader.names.live(name, self.loader.names.now());
        live.any(|it| !matches!(it.kind, Kind::Skipped(_) | Kind::Faulty(_)))
    }
}

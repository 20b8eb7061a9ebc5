//! Events in which `...` or `XXX` still stands for what a student is to write.

use super::Events;
use crate::budget::deep;
use crate::lisp::{Object, Package, Symbol, form_length};
use crate::load::definition::Kind;
use crate::load::dialects::acl2s::prose::{CONJECTURES, DEFINITIONS};
use crate::load::syntax::name_of;
use crate::source::{Diagnostic, Place, Sources};

pub struct Placeholder {
    name: &'static str,
    place: Place,
}

impl Placeholder {
    /// The first placeholder in `form`, which stands at `place`.
    pub fn find(
        form: &Object,
        place: Place,
        sources: &Sources,
        package: &Package,
    ) -> Option<Placeholder> {
        if let Some(name) = form.as_symbol().map(Symbol::name) {
            return Placeholder::is_placeholder(name, place, sources, package)
                .then_some(Placeholder { name, place });
        }
        let in_tail = |tail: &Object| {
            deep(|| Placeholder::find(tail.car(), tail.place().unwrap_or(place), sources, package))
        };
        form.tails().find_map(in_tail)
    }

    /// No Lisp reads bare dots as a name. `xxx` is a name like any other, so only ACL2s files, and
    /// only capitals, make it a placeholder.
    fn is_placeholder(name: &str, place: Place, sources: &Sources, package: &Package) -> bool {
        let is_run_of = |mark| name.len() >= 3 && name.bytes().all(|byte| byte == mark);
        let is_written_so = || {
            let at = sources.locate(place);
            let text = &at.file.bytes[at.offset..];
            let form = &text[..form_length(text).unwrap_or(0)];
            form.windows(name.len()).any(|word| word == name.as_bytes())
        };
        let is_letters = (is_run_of(b'X') || is_run_of(b'?')) && package.is_acl2s();
        (is_run_of(b'.') || is_letters) && is_written_so()
    }

    pub fn fault(&self, what: &str) -> Diagnostic {
        let message = format!("{what} is unfinished: `{}` is still to be filled in", self.name);
        Diagnostic::new(message, self.place)
    }
}

impl Events<'_> {
    /// If `event` is unfinished, makes that the fault of what it defines or states.
    pub(super) fn set_aside_if_unfinished(&mut self, event: &Object) -> bool {
        let head = name_of(event.car());
        let is_conjecture = CONJECTURES.contains(&head);
        let is_definition = DEFINITIONS.contains(&head) || head == "MUTUAL-RECURSION";
        let is_own = event.place().is_some() && !self.loader.books.is_trusted();
        if !is_own || !(is_conjecture || is_definition) {
            return false;
        }
        let Some(hole) =
            Placeholder::find(event, self.place, &self.loader.world.sources, &self.loader.package)
        else {
            return false;
        };
        if is_conjecture {
            let fault = hole.fault(&format!("this {head}"));
            let (claims, warnings) = (self.loaded.claims.len(), self.loaded.warnings.len());
            let tests = self.loaded.tests.len();
            // Whatever else is wrong with it comes of the hole.
            _ = self.dispatch(event);
            self.loaded.warnings.truncate(warnings);
            for claim in &mut self.loaded.claims[claims..] {
                claim.name = claim.name.filter(|name| name.name() != hole.name);
                claim.fault = Some(fault.clone());
            }
            if self.loaded.claims.len() == claims && self.loaded.tests.len() == tests {
                self.warn(fault);
            }
            return true;
        }
        let names: Vec<&Object> = match event.nth(1) {
            _ if head == "MUTUAL-RECURSION" => event.cdr().iter().map(|it| it.nth(1)).collect(),
            Object::Cons(_) => event.cdr().iter().map(Object::car).collect(),
            name => vec![name],
        };
        for name in names.into_iter().filter_map(Object::as_symbol) {
            let fault = hole.fault(name.name());
            let recogniser = self.loader.package.intern(&format!("{}P", name.name()));
            let name = if head == "DEFDATA" { recogniser } else { name };
            if self.current(name).is_none() {
                self.bind_next(name, Kind::Faulty(fault.clone()));
            }
            self.warn(fault);
        }
        true
    }
}

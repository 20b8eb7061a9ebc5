//! The events of Dracula's and Proof Pad's teachpacks.

use super::Events;
use crate::lisp::{Object, Reader, Symbol};
use crate::load::dialects::acl2s::Host;
use crate::load::dialects::dracula::property::Property;
use crate::load::dialects::dracula::{Teachpack, structure};
use crate::load::own::Truth;
use crate::load::template::form;
use crate::load::{Result, syntax};
use crate::source::Diagnostic;

/// Dracula has `defstructure` built in, and passes over this book.
const STRUCTURES: &str = "data-structures/structures";

impl Events<'_> {
    /// Carries out `event` if it is one of Dracula's.
    pub(super) fn dracula_event(&mut self, head: Symbol, event: &Object) -> Option<Result<()>> {
        match head.name() {
            "INCLUDE-BOOK" => self.include_teachpack(event)?,
            "DEFSTRUCTURE" => return self.defstructure(head, event),
            _ if self.loader.names.current(head).is_some() => return None,
            name if Property::is_head(name) => self.defproperty(event),
            "DEFRANDOM" => {
                let (name, formals, body) = (event.nth(1), event.nth(2), event.cdr().cdr().cdr());
                let mode = form!("(declare (xargs :mode :program))");
                return Some(self.run(&form!(
                    "(defun $name $formals $mode @body)",
                    name,
                    formals,
                    mode,
                    body
                )));
            }
            // Proof Pad lets a test choose its equality.
            "CHECK-EXPECT"
                if event.iter().count() == 5 && syntax::name_of(event.nth(3)) == "EQUIV" =>
            {
                let call =
                    form!("($same $a $b)", same = event.nth(4), a = event.nth(1), b = event.nth(2));
                self.check(head, &Object::form(head, [call]), 1, Truth::NotNil)
            }
            "CHECK-EXPECT" => self.check(head, event, 2, Truth::NotNil),
            "CHECK-WITHIN" => self.check(head, event, 3, Truth::Within),
            "CHECK-ERROR" => {
                let fault = self.fault("only Dracula can tell the message of an error");
                self.record_test(vec![event.nth(1).clone()], Truth::NotNil, Some(fault))
            }
            name if self.loader.dialects.dracula.is_inert(name) => {}
            _ => return self.modular_event(head, event),
        }
        Some(Ok(()))
    }

    /// The real book is taken where it can be found, except for tests and properties.
    fn include_teachpack(&mut self, event: &Object) -> Option<()> {
        let is_missing = || self.loader.books.find(event, ".lisp", self.place).is_err();
        match (syntax::book_folder(event), &event.nth(1).as_text()?[..]) {
            ("TEACHPACKS", name) => {
                let teachpack =
                    Teachpack::named(name).filter(|it| it.is_for_tests() || is_missing())?;
                self.loader.names.tick();
                self.loader.dialects.dracula.include(teachpack, self.loader.names.now());
                self.warn_of_escapes();
                Some(())
            }
            ("SYSTEM", STRUCTURES) => is_missing().then_some(()),
            _ => None,
        }
    }

    /// A file of plain ACL2 does not say whether Dracula runs it, or ACL2.
    fn warn_of_escapes(&mut self) {
        let reader = Reader::new(self.loader.world.sources.locate(self.place).file);
        let place = (!reader.is_at_language_line()).then(|| reader.disputed_string()).flatten();
        if place.is_some() && self.loaded.warnings.iter().all(|it| it.place != place) {
            let message = "Dracula makes a special character of an escape in this string, but ACL2 and Pythia only drop the backslash";
            self.warn(
                Diagnostic::new(message, place)
                    .with_help("build the string with coerce and code-char"),
            );
        }
    }

    /// The real macro would add its lemmas to a student's conjectures.
    fn defstructure(&mut self, head: Symbol, event: &Object) -> Option<Result<()>> {
        let (loader, is_defined) = (&*self.loader, self.current(head).is_some());
        let is_real = loader.is_library_name(head, loader.names.now(), &["data-structures"]);
        (!is_defined || is_real && loader.dialects.dracula.is_used()).then_some(())?;
        match structure::defstructure(loader.naming(), event.cdr()) {
            Ok(expansion) => Some(self.run(&expansion)),
            Err(_) if is_defined => None,
            Err(fault) => Some(Err(self.fault(format!("in DEFSTRUCTURE: {}", fault.message)))),
        }
    }

    fn defproperty(&mut self, event: &Object) {
        let kind = syntax::name_of(event.car());
        let is_test = kind.ends_with("-PROGRAM") || self.loader.scope.is_program_mode;
        let statement = Property::parse(event, self.place).and_then(|it| match is_test {
            true => Ok(it.statement(self.tested_inputs(&it)?)),
            false => Ok(it.statement([])),
        });
        // A claim with a name would be a constraint of the `encapsulate` around it.
        let name = Property::name_of(event);
        let claim = match statement {
            Ok(statement) => self.claim(name.filter(|_| !is_test), &statement),
            Err(fault) => self.record(name, event, Some(fault)),
        };
        (claim.name, claim.event, claim.is_only_tested) = (name, Some(event.clone()), true);
    }

    /// A property that is never proved speaks only of what its generators give.
    fn tested_inputs(&self, property: &Property) -> Result<Vec<Object>> {
        let mut hypotheses = Vec::new();
        for mut generated in self.loader.generated_by(property, self.loader.names.now()) {
            if !generated.is_exact {
                let generator = syntax::show(&generated.generator);
                let message = format!(
                    "this is only a test, and Pythia cannot tell which values {generator} gives"
                );
                let fault =
                    Diagnostic::new(message, generated.generator.place().unwrap_or(self.place));
                return Err(fault.with_help("state it as a theorem, with hypotheses"));
            }
            // Each type of a list includes the next.
            let last_type = generated.tests.iter().rposition(|it| generated.is_type(it));
            hypotheses.extend(generated.tests.drain(last_type.unwrap_or(0)..));
        }
        Ok(hypotheses)
    }
}

//! Events that differ between host Lisps, through `#+sbcl` and its kin.

use itertools::Itertools;

use super::Events;
use crate::lisp::{Object, host_marker};
use crate::load::definition::Kind;
use crate::load::{Result, syntax};
use crate::source::Diagnostic;

/// Their parts are events, each of which is looked at by itself.
const GROUPS: [&str; 6] =
    ["PROGN", "PROGN!", "LOCAL", "WITH-OUTPUT", "DEFSECTION", "DEFSECTION-PROGN"];

impl Events<'_> {
    /// If the host decides a part of `event`, that is the fault of all that it defines or states.
    pub(super) fn dispatch_on_any_host(&mut self, event: &Object) -> Result<()> {
        let Some(fault) = self.host_dependence(event) else { return self.dispatch(event) };
        let (before, warnings) = (self.loader.names.now(), self.loaded.warnings.len());
        let (claims, tests) = (self.loaded.claims.len(), self.loaded.tests.len());
        let functions = self.loaded.functions.len();
        let outcome = match event.nth(2) {
            _ if *event.car() != host_marker().into() => self.dispatch(event),
            // A book is read only once, and may yet be included on every host.
            inner if inner.is_nil() || syntax::head(inner) == "INCLUDE-BOOK" => Err(fault.clone()),
            inner => self.run(inner),
        };
        self.loaded.warnings.truncate(warnings);
        self.loaded.functions.truncate(functions);
        self.loaded.claims[claims..].iter_mut().for_each(|it| it.fault = Some(fault.clone()));
        self.loaded.tests[tests..].iter_mut().for_each(|it| it.fault = Some(fault.clone()));
        let visible = self.loader.names.visible(self.loader.names.now());
        let defined = visible.filter(|it| it.time > before).map(|it| it.name).collect_vec();
        self.loader.names.tick();
        for name in defined {
            self.bind(self.definition(name, self.place, Kind::Faulty(fault.clone())));
        }
        outcome.map_err(|_| fault)
    }

    fn host_dependence(&self, event: &Object) -> Option<Diagnostic> {
        let searched = match event.place().and(event.car().as_symbol())?.name() {
            "ENCAPSULATE" => event.nth(1),
            name if GROUPS.contains(&name) => return None,
            _ => event,
        };
        self.loader.release.host_dependence(searched, self.place)
    }
}

//! Modular ACL2. Invoking a module carries out each of its parts in a scope of its own, where an
//! import means the definition that an earlier part exported.

use std::mem;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Events;
use crate::lisp::{Object, Reader, Symbol};
use crate::load::definition::{Definition, Kind};
use crate::load::dialects::dracula::modules::{Modules, Port, PortFunction};
use crate::load::syntax::{self, head};
use crate::load::template::form;
use crate::load::{Loaded, Loader, Result, prelude};
use crate::source::Diagnostic;

/// By interface and function. Each definition has the function's external name.
type Exports = FxHashMap<(Symbol, Symbol), Rc<Definition>>;

impl Loader {
    /// A module that its file does not invoke still has its claims.
    pub(in crate::load) fn run_uninvoked_modules(&mut self, loaded: &mut Loaded) {
        for (name, place) in self.dialects.dracula.modules.take_uninvoked() {
            self.load_event(&form!("(invoke $name)", name), place, loaded);
        }
    }
}

impl Events<'_> {
    /// Carries out `event` if it is one of Modular ACL2's, in a file of that language.
    pub(super) fn modular_event(&mut self, head: Symbol, event: &Object) -> Option<Result<()>> {
        syntax::is_among("REQUIRE INTERFACE MODULE LINK RESTRICT INVOKE", head.name())
            .then_some(())?;
        let file = self.loader.world.sources.locate(self.place).file;
        // Within a module, one could invoke itself.
        (Reader::new(file).is_at_language_line() && !self.is_local).then_some(())?;
        let (mark, place) = (self.loader.names.mark(), self.place);
        self.modules().start.get_or_insert(mark);
        let is_own = self.loader.books.named_text.is_some_and(|it| it.contains(place));
        let outcome = match head.name() {
            "REQUIRE" => event.cdr().iter().try_for_each(|file| self.require(file)),
            "INTERFACE" => self.modules().add_interface(event),
            "INVOKE" if is_own => self.invoke(event.nth(1)),
            "INVOKE" => Ok(()),
            _ => self.modules().add(event, is_own.then_some(place)),
        };
        Some(outcome.map_err(|it| Diagnostic { place: it.place.or(Some(place)), ..it }))
    }

    fn modules(&mut self) -> &mut Modules {
        &mut self.loader.dialects.dracula.modules
    }

    fn require(&mut self, file: &Object) -> Result<()> {
        let event = form!("(require $file)", file);
        let path = self.loader.books.find(&event, "", self.place)?;
        let path = self.loader.books.files.canonical(&path).unwrap_or(path);
        match self.modules().required.insert(path) {
            true => self.loader.ld(&event, self.place, self.loaded),
            false => Ok(()),
        }
    }

    /// The exports are known after it. The modules see nothing that is outside them.
    fn invoke(&mut self, name: &Object) -> Result<()> {
        let (parts, start) = (self.modules().invoke(name)?, self.modules().start);
        let (names, start) = (&mut self.loader.names, start.expect("each modular event sets it"));
        let is_current =
            |it: &&Rc<Definition>| names.current(it.name).is_some_and(|now| Rc::ptr_eq(now, it));
        let outside = names.defined_since(start).filter(is_current).cloned().collect_vec();
        names.end_since(start);
        let mut exports = Exports::default();
        let outcome = parts.iter().try_for_each(|module| self.run_module(module, &mut exports));
        let exported = exports.into_iter().sorted_by_key(|it| it.0).map(|it| it.1);
        self.loader.names.tick();
        outside.into_iter().chain(exported).for_each(|it| self.bind(it));
        outcome
    }

    fn run_module(&mut self, module: &Object, exports: &mut Exports) -> Result<()> {
        let outer = mem::take(&mut self.loader.scope);
        let is_local = mem::replace(&mut self.is_local, true);
        let (mut imported, mut exported, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        for item in module.iter().skip(2) {
            // One module's expansions take nothing from the next one's.
            self.effort = Default::default();
            let place = item.place().unwrap_or(self.place);
            match matches!(head(item), "IMPORT" | "EXPORT").then(|| self.modules().port(item)) {
                None => outcome = outcome.and(self.run_all(&Object::list([item.clone()]))),
                Some(Ok(port)) if head(item) == "EXPORT" => exported.push((port, item)),
                Some(Ok(port)) => {
                    self.at(item, |it| it.import(&port, exports));
                    imported.push(port.interface);
                }
                Some(Err(fault)) => self.warn(Diagnostic { place: Some(place), ..fault }),
            }
        }
        for (port, item) in &exported {
            self.at(item, |it| it.export(port, module.nth(1), exports));
        }
        // Contracts speak of the external names.
        imported.extend(exported.iter().map(|it| it.0.interface));
        self.loader.names.tick();
        let known = exports.iter().filter(|it| imported.contains(&it.0.0)).sorted_by_key(|it| it.0);
        known.for_each(|(_, definition)| self.bind(definition.clone()));
        for contract in exported.iter().flat_map(|it| &it.0.contracts) {
            self.at(contract, |it| it.named_claim(contract));
        }
        self.is_local = is_local;
        self.loader.end_scope(outer);
        outcome
    }

    fn at(&mut self, form: &Object, work: impl FnOnce(&mut Self)) {
        let outer = self.place;
        self.place = form.place().unwrap_or(outer);
        work(self);
        self.place = outer;
    }

    fn import(&mut self, port: &Port, exports: &Exports) {
        for function @ &PortFunction { external, internal, .. } in &port.functions {
            let definition = match exports.get(&(port.interface, external)) {
                None if internal == external && prelude::is_built_in(internal) => continue,
                None => {
                    let message = format!(
                        "{internal} is imported from {}, which no module linked before this one exports",
                        port.interface
                    );
                    let fault = self.fault(message).with_help("check the file that links them");
                    self.definition(internal, self.place, Kind::Faulty(fault))
                }
                Some(it) if internal == external => it.clone(),
                Some(it) => self.synonym(internal, external, Some(it.clone()), function),
            };
            self.loader.names.tick();
            self.bind(definition);
        }
    }

    fn export(&mut self, port: &Port, module: &Object, exports: &mut Exports) {
        for function @ &PortFunction { external, internal, .. } in &port.functions {
            let (key, interface) = ((port.interface, external), port.interface);
            let refusal =
                |message| self.definition(external, self.place, Kind::Faulty(self.fault(message)));
            let definition = match self.loader.lookup(internal, self.loader.names.now()) {
                _ if exports.contains_key(&key) => {
                    refusal(format!("{interface} is exported twice"))
                }
                _ if internal != external => self.synonym(external, internal, None, function),
                _ if prelude::is_built_in(internal) && self.current(internal).is_none() => continue,
                Some(it) => it,
                None => {
                    refusal(format!("{module} exports {interface}, but does not define {internal}"))
                }
            };
            exports.insert(key, definition);
        }
    }

    /// A function `name`, not yet bound, that calls `target`. `meaning` is that of `target` in it.
    fn synonym(
        &mut self,
        name: Symbol,
        target: Symbol,
        meaning: Option<Rc<Definition>>,
        PortFunction { formals, .. }: &PortFunction,
    ) -> Rc<Definition> {
        let event = form!("(defun $name $formals ($target @formals))", name, formals, target);
        let kind = Kind::function(&event, self.place, false).unwrap_or_else(Kind::Faulty);
        self.loader.names.tick();
        let lent = Vec::from_iter(meaning.map(|it| self.loader.names.bind(it)));
        let definition = self.definition(name, self.place, kind);
        self.loader.names.end(&lent);
        definition
    }
}

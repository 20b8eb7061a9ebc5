//! Events that define or select a package.

use super::Events;
use crate::lisp::{Object, Package, Symbol};
use crate::load::definition::{Constant, Definition, Kind};
use crate::load::{Result, syntax};

impl Events<'_> {
    fn package_name(&self, event: &Object) -> Result<String> {
        let fault = || self.fault(format!("{} needs a package's name as a string", event.car()));
        event.nth(1).as_text().ok_or_else(fault)
    }

    pub(super) fn in_package(&mut self, event: &Object) -> Result<()> {
        let name = self.package_name(event)?;
        let fault = || {
            let fault = self.fault(format!("unknown package \"{name}\""));
            fault.with_help(format!("reading goes on in \"{}\"", self.loader.package.name()))
        };
        let package = self.loader.world.packages.get(&name).ok_or_else(fault)?;
        self.loader.enter(package);
        Ok(())
    }

    pub(super) fn defpkg(&mut self, event: &Object) -> Result<()> {
        let name = self.package_name(event)?;
        // Certificates repeat the packages of the books that they include.
        if self.loader.books.is_trusted() && self.loader.world.packages.fixed(&name).is_some() {
            return Ok(());
        }
        self.loader.names.tick();
        let constant = Constant { form: event.nth(2).clone(), value: Default::default() };
        let (place, time) = (self.place, self.loader.names.now());
        let owner = Definition { name: Symbol::acl2(&name), place, time, kind: Kind::Constrained };
        let imports = self.loader.value_of(&owner, &constant)?;
        let symbols: Option<Vec<Symbol>> = imports.iter().map(Object::as_symbol).collect();
        let Some(symbols) = symbols.filter(|_| imports.is_true_list()) else {
            let found = syntax::show(&imports);
            return Err(self.fault(format!("a package imports a list of symbols, not {found}")));
        };
        let package = Package::new(&name, symbols);
        match self.loader.world.packages.fixed(&name) {
            None => self.loader.world.packages.define(package),
            Some(old) if old.imports() == package.imports() || Package::is_for_beginners(&name) => {
            }
            Some(_) => return Err(self.fault(format!("\"{name}\" already has other imports"))),
        }
        Ok(())
    }
}

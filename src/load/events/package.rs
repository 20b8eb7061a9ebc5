//! Events that define or select a package.

use super::Events;
use crate::lisp::{Object, Package, Symbol};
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
        let packages = &self.loader.world.packages;
        match &mut self.loader.submission {
            Some(it) if it.is_loading() => {
                it.packages.extend(packages.fixed(&name).is_none().then(|| name.clone()))
            }
            // The course's package replaces the submission's.
            Some(it) => _ = it.packages.remove(&name).then(|| packages.remove(&name)),
            None => {}
        }
        // Certificates repeat the packages of the books that they include.
        if self.loader.books.is_trusted() && self.loader.world.packages.fixed(&name).is_some() {
            return Ok(());
        }
        let imports = self.loader.value_now(Symbol::acl2(&name), event.nth(2), self.place)?;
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

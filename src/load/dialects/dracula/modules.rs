//! The interfaces and modules of Modular ACL2, kept as they were written until they are invoked.

use std::path::PathBuf;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::arguments::{fault, symbol};
use crate::load::names::BindingId;
use crate::load::syntax::{head, show};
use crate::source::{Diagnostic, Place};

#[derive(Clone, Default)]
pub struct Modules {
    /// Where the bindings begin that modules do not see.
    pub start: Option<BindingId>,
    pub required: FxHashSet<PathBuf>,
    interfaces: FxHashMap<Symbol, Object>,
    /// The `module` events that each module is linked from, in order.
    parts: FxHashMap<Symbol, Vec<Object>>,
    /// The modules of the named file, in order.
    own: Vec<(Symbol, Place)>,
    invoked: FxHashSet<Option<Place>>,
}

/// What an `import` or an `export` says.
pub struct Port {
    pub interface: Symbol,
    pub functions: Vec<PortFunction>,
    /// Its `con` forms.
    pub contracts: Vec<Object>,
}

pub struct PortFunction {
    pub external: Symbol,
    /// Its name in the module.
    pub internal: Symbol,
    pub formals: Object,
}

impl Modules {
    pub fn add_interface(&mut self, event: &Object) -> Result<()> {
        let is_known = |it: &&Object| match head(it) {
            "SIG" => it.nth(1).as_symbol().is_some() && it.nth(2).is_true_list(),
            kind => kind == "CON" || kind == "INCLUDE",
        };
        if let Some(other) = event.iter().skip(2).find(|it| !is_known(it)) {
            let message = format!("an interface holds sig, con and include, not {}", show(other));
            return Err(Diagnostic::new(message, other.place()));
        }
        self.interfaces.insert(symbol(event.nth(1))?, event.cdr().cdr().clone());
        Ok(())
    }

    /// `event` is a `module`, a `link` or a `restrict`. `own_place` is its place in the named file.
    pub fn add(&mut self, event: &Object, own_place: Option<Place>) -> Result<()> {
        let name = symbol(event.nth(1))?;
        let parts = match head(event) {
            "MODULE" => vec![event.clone()],
            "RESTRICT" => self.parts(event.nth(2))?.to_vec(),
            _ => {
                let names = event.iter().skip(2).last().filter(|it| it.is_true_list());
                let names =
                    names.ok_or_else(|| fault("LINK needs a name and a list of modules"))?;
                let parts: Vec<_> = names.iter().map(|it| self.parts(it)).try_collect()?;
                parts.into_iter().flatten().unique_by(|it| it.place()).cloned().collect()
            }
        };
        self.parts.insert(name, parts);
        self.own.extend(own_place.map(|place| (name, place)));
        Ok(())
    }

    fn parts(&self, name: &Object) -> Result<&[Object]> {
        let parts = name.as_symbol().and_then(|it| self.parts.get(&it));
        Ok(parts.ok_or_else(|| missing("module", name))?)
    }

    /// The `module` events to carry out.
    pub fn invoke(&mut self, name: &Object) -> Result<Vec<Object>> {
        let parts = self.parts(name)?.to_vec();
        self.invoked.extend(parts.iter().map(Object::place));
        Ok(parts)
    }

    /// Those to invoke so that no module of the named file is left out. Links go before their parts.
    pub fn take_uninvoked(&mut self) -> Vec<(Symbol, Place)> {
        let (mut own, mut covered) =
            (std::mem::take(&mut self.own), std::mem::take(&mut self.invoked));
        own.reverse();
        own.retain(|(name, _)| {
            self.parts[name].iter().filter(|it| covered.insert(it.place())).count() > 0
        });
        own.reverse();
        own
    }

    /// Reads `(import interface (external internal)...)`, or the like `export`.
    pub fn port(&self, form: &Object) -> Result<Port> {
        let (interface, renamings) = (symbol(form.nth(1))?, form.cdr().cdr());
        let parts =
            self.interfaces.get(&interface).ok_or_else(|| missing("interface", form.nth(1)))?;
        let of_kind = |kind| parts.iter().filter(move |it| head(it) == kind);
        if let Some(other) = renamings.iter().find(|it| it.iter().count() != 2) {
            return Err(fault(format!("a renaming is (external internal), not {}", show(other))));
        }
        let function = |signature: &Object| {
            let renaming = renamings.iter().find(|it| it.car() == signature.nth(1));
            let (external, internal) = (signature.nth(1), renaming.unwrap_or(signature).nth(1));
            let formals = signature.nth(2).clone();
            Ok(PortFunction { external: symbol(external)?, internal: symbol(internal)?, formals })
        };
        let functions = of_kind("SIG").map(function).collect::<Result<_>>()?;
        Ok(Port { interface, functions, contracts: of_kind("CON").cloned().collect() })
    }
}

fn missing(kind: &str, name: &Object) -> Diagnostic {
    fault(format!("there is no {kind} {}", show(name)))
        .with_help("require the file that defines it")
}

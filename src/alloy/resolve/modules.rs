//! The instances of modules that make up a model, and the names that each can see.

use std::ops::Index;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::meta::{META_ROOTS, MetaModel};
use super::{Resolved, distinct};
use crate::alloy::model::{AlloyFunctionId, SigId};
use crate::alloy::syntax::{Name, ParsedFunction, ParsedMacro, ParsedModule, ParsedSig};
use crate::source::{Diagnostic, Place};

/// The labels of the sigs that every model has, in the order of their ids.
pub const BUILTIN_SIGS: [&str; 4] = ["univ", "Int", "seq/Int", "String"];

pub fn builtin_sig(name: &str) -> Option<SigId> {
    BUILTIN_SIGS.iter().position(|label| *label == name).map(SigId)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub usize);

impl ModuleId {
    pub const MAIN: ModuleId = ModuleId(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MacroId {
    pub module: ModuleId,
    index: usize,
}

#[derive(Clone, Copy)]
pub enum ModuleMember {
    Sig(SigId),
    Function(AlloyFunctionId),
    Macro(MacroId),
    Assertion(ModuleId, usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visibility {
    Public,
    Private,
}

pub struct Link {
    pub alias: Rc<str>,
    pub target: ModuleId,
    pub is_private: bool,
}

/// A module with sigs for its parameters.
pub struct ModuleInstance {
    pub syntax: Rc<ParsedModule>,
    pub is_built_in: bool,
    pub arguments: Vec<SigId>,
    /// What the labels of its members start with: `this`, or a chain of aliases.
    pub prefix: String,
    pub links: Vec<Link>,
    /// Itself, what it opens, and what those open in public.
    pub visible: Vec<ModuleId>,
    members: FxHashMap<Rc<str>, Vec<(ModuleMember, Visibility)>>,
}

pub struct Modules {
    /// Of the main file.
    pub start: Place,
    pub instances: Vec<ModuleInstance>,
    /// Only if some module names it.
    pub meta: Option<MetaModel>,
    /// By id, after the built-ins.
    sigs: Vec<(ModuleId, ParsedSig)>,
    functions: Vec<(ModuleId, usize)>,
}

impl Index<ModuleId> for Modules {
    type Output = ModuleInstance;

    fn index(&self, id: ModuleId) -> &ModuleInstance {
        &self.instances[id.0]
    }
}

impl Modules {
    pub fn new(start: Place) -> Modules {
        Modules {
            start,
            instances: Vec::new(),
            meta: None,
            sigs: Vec::new(),
            functions: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        syntax: Rc<ParsedModule>,
        is_built_in: bool,
        arguments: Vec<SigId>,
    ) -> Resolved<ModuleId> {
        let module = ModuleId(self.instances.len());
        let parameters = syntax.parameters.iter().map(|(name, _)| name).take(arguments.len());
        distinct(parameters.clone().chain(syntax.sigs.iter().map(|sig| &sig.name)), "a sig")?;
        distinct(syntax.macros.iter().map(|definition| &definition.name), "a macro")?;
        distinct(syntax.assertions.iter().flat_map(|assertion| &assertion.name), "an assertion")?;
        let mut members = FxHashMap::<_, Vec<_>>::default();
        let mut add = |name: &Name, member, is_private| {
            let visibility = if is_private { Visibility::Private } else { Visibility::Public };
            members.entry(name.text.clone()).or_default().push((member, visibility));
        };
        for (name, &sig) in parameters.zip(&arguments) {
            add(name, ModuleMember::Sig(sig), true);
        }
        for (index, function) in syntax.functions.iter().enumerate() {
            let id = AlloyFunctionId(self.functions.len());
            add(&function.name, ModuleMember::Function(id), function.is_private);
            self.functions.push((module, index));
        }
        for (index, definition) in syntax.macros.iter().enumerate() {
            distinct(&definition.parameters, "a parameter")?;
            add(
                &definition.name,
                ModuleMember::Macro(MacroId { module, index }),
                definition.is_private,
            );
        }
        for (index, assertion) in syntax.assertions.iter().enumerate() {
            assertion
                .name
                .iter()
                .for_each(|name| add(name, ModuleMember::Assertion(module, index), false));
        }
        let (prefix, links, visible) = (String::new(), Vec::new(), vec![module]);
        self.instances.push(ModuleInstance {
            syntax,
            is_built_in,
            arguments,
            prefix,
            links,
            visible,
            members,
        });
        for sig in &self[module].syntax.clone().sigs {
            self.add_sig(module, sig.clone());
        }
        Ok(module)
    }

    pub fn add_sig(&mut self, module: ModuleId, sig: ParsedSig) -> SigId {
        let id = SigId(BUILTIN_SIGS.len() + self.sigs.len());
        let visibility = if sig.is_private { Visibility::Private } else { Visibility::Public };
        let members = self.instances[module.0].members.entry(sig.name.text.clone()).or_default();
        members.insert(0, (ModuleMember::Sig(id), visibility));
        self.sigs.push((module, sig));
        id
    }

    /// Brings `visible` up to date with the links.
    pub fn refresh(&mut self, module: ModuleId) {
        let mut visible = vec![module];
        let mut next = 0;
        while let Some(&reached) = visible.get(next) {
            for link in self[reached].links.iter().filter(|link| next == 0 || !link.is_private) {
                if !visible.contains(&link.target) {
                    visible.push(link.target);
                }
            }
            next += 1;
        }
        self.instances[module.0].visible = visible;
    }

    pub fn ids(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.instances.len()).map(ModuleId)
    }

    /// Without the built-ins.
    pub fn sig_ids(&self) -> impl Iterator<Item = SigId> + use<> {
        (0..self.sigs.len()).map(|index| SigId(BUILTIN_SIGS.len() + index))
    }

    pub fn function_ids(&self) -> impl Iterator<Item = AlloyFunctionId> + use<> {
        (0..self.functions.len()).map(AlloyFunctionId)
    }

    /// Requires a sig that is not built in.
    pub fn sig(&self, id: SigId) -> (ModuleId, &ParsedSig) {
        let (module, sig) = &self.sigs[id.0 - BUILTIN_SIGS.len()];
        (*module, sig)
    }

    pub fn function(&self, id: AlloyFunctionId) -> (ModuleId, &ParsedFunction) {
        let (module, index) = self.functions[id.0];
        (module, &self[module].syntax.functions[index])
    }

    pub fn function_label(&self, id: AlloyFunctionId) -> String {
        let (module, function) = self.function(id);
        format!("{}/{}", self[module].prefix, function.name.text)
    }

    pub fn macro_definition(&self, id: MacroId) -> &ParsedMacro {
        &self[id.module].syntax.macros[id.index]
    }

    /// The members that `pick` accepts, among those that the name can mean in `from`. A plain name
    /// means those of all visible modules. A qualified one means those of the module it names, and
    /// only if there are none, those of the modules visible from there.
    pub fn find<T: PartialEq>(
        &self,
        from: ModuleId,
        name: &str,
        pick: impl Fn(ModuleMember) -> Option<T>,
    ) -> Vec<T> {
        let from = if META_ROOTS.contains(&name) { ModuleId::MAIN } else { from };
        let within = |modules: &[ModuleId], name: &str| {
            let mut found = Vec::new();
            for &module in modules {
                let members = self[module].members.get(name).into_iter().flatten();
                let seen = members.filter(|(_, how)| module == from || *how == Visibility::Public);
                for item in seen.filter_map(|(member, _)| pick(*member)) {
                    if !found.contains(&item) {
                        found.push(item);
                    }
                }
            }
            found
        };
        let Some((path, last)) = name.rsplit_once('/') else {
            return within(&self[from].visible, name);
        };
        let mut aliases = path.split('/').skip_while(|alias| *alias == "this");
        let named = aliases.try_fold(from, |module, alias| {
            let link = self[module].links.iter().find(|link| *link.alias == *alias)?;
            (module == from || !link.is_private).then_some(link.target)
        });
        let Some(named) = named else { return Vec::new() };
        let own = within(&[named], last);
        if own.is_empty() { within(&self[named].visible, last) } else { own }
    }

    pub fn find_sig(&self, from: ModuleId, name: &Name) -> Resolved<SigId> {
        if let Some(sig) = builtin_sig(&name.text) {
            return Ok(sig);
        }
        let as_sig = |member| if let ModuleMember::Sig(sig) = member { Some(sig) } else { None };
        only(self.find(from, &name.text, as_sig), "sig", name)
    }

    pub fn names(&self, from: ModuleId) -> impl Iterator<Item = &Rc<str>> {
        self[from].visible.iter().flat_map(|&module| self[module].members.keys())
    }

    /// Whether any module has a sig, function or macro of that name, visible or not.
    pub fn declares(&self, name: &str) -> bool {
        let mut members =
            self.instances.iter().filter_map(|module| module.members.get(name)).flatten();
        members.any(|(member, _)| !matches!(member, ModuleMember::Assertion(..)))
    }

    pub fn declares_field(&self, name: &str) -> bool {
        let fields = self.sig_ids().flat_map(|sig| self.sig(sig).1.fields.iter());
        fields.flat_map(|decl| &decl.names).map(|field| &*field.text).contains(name)
    }
}

/// What a name means where types cannot decide.
pub fn only<T>(found: Vec<T>, what: &str, name: &Name) -> Resolved<T> {
    let Name { text, place } = name;
    found.into_iter().exactly_one().map_err(|found| match found.count() {
        0 => Diagnostic::new(format!("the {what} `{text}` cannot be found"), *place),
        count => Diagnostic::new(format!("`{text}` is ambiguous: it has {count} meanings"), *place)
            .with_help("rename one of them, or qualify it, as in `module/name`"),
    })
}

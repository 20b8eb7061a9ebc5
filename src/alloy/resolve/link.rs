//! Finds, parses and instantiates the modules that a model opens.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Resolved;
use super::meta::MetaModel;
use super::modules::{Link, ModuleId, Modules};
use crate::alloy::library::MODULES;
use crate::alloy::model::SigId;
use crate::alloy::syntax::{self, Name, OldForms, Open, ParsedModule, ParsedSig};
use crate::source::{Diagnostic, SourceFile, Sources, files};

const ALWAYS_OPEN: &str = "util/integer";

/// Modules with parameters can multiply: each may open the next one twice.
const MAX_INSTANCES: usize = 1000;

#[derive(Clone, PartialEq, Eq, Hash)]
enum ModuleOrigin {
    Main,
    /// The canonical path.
    Disk(PathBuf),
    Library(&'static str),
}

struct ModuleFile {
    origin: ModuleOrigin,
    syntax: Rc<ParsedModule>,
    /// One for each `open`.
    aliases: Vec<Rc<str>>,
    folder: Option<PathBuf>,
}

struct Linker<'a> {
    sources: &'a Sources,
    old: OldForms,
    modules: Modules,
    parsed: FxHashMap<ModuleOrigin, Rc<ModuleFile>>,
    /// For each instance, its file and the instance that first opened it.
    files: Vec<(Rc<ModuleFile>, Option<ModuleId>)>,
    /// The `open`s that are still to be linked.
    waiting: VecDeque<(ModuleId, usize)>,
}

pub fn link(
    main: &SourceFile,
    folder: Option<&Path>,
    sources: &Sources,
    old: OldForms,
) -> Resolved<Modules> {
    let mut syntax = syntax::parse(main, old)?;
    // Nothing instantiates the main module, so its parameters are sigs of its own.
    let parameters = syntax.parameters.iter().map(|(name, _)| ParsedSig::plain(name.clone()));
    syntax.sigs.splice(0..0, parameters);
    let mut linker = Linker {
        sources,
        old,
        modules: Modules::new(main.place(0)),
        parsed: FxHashMap::default(),
        files: Vec::new(),
        waiting: VecDeque::new(),
    };
    let file = ModuleFile::new(ModuleOrigin::Main, syntax, main, folder.map(Path::to_owned))?;
    linker.instantiate(file, Vec::new(), None)?;
    linker.link_all()?;
    let mut modules = linker.modules;
    modules.ids().for_each(|module| modules.refresh(module));
    assign_prefixes(&mut modules);
    modules.meta = MetaModel::add_to(&mut modules);
    Ok(modules)
}

impl ModuleFile {
    fn new(
        origin: ModuleOrigin,
        mut syntax: ParsedModule,
        source: &SourceFile,
        folder: Option<PathBuf>,
    ) -> Resolved<Rc<ModuleFile>> {
        if syntax.name.as_ref().is_none_or(|name| *name.text != *ALWAYS_OPEN) {
            let path = Name { text: ALWAYS_OPEN.into(), place: source.place(0) };
            syntax
                .opens
                .insert(0, Open { path, arguments: Vec::new(), alias: None, is_private: false });
        }
        let aliases = aliases(&syntax.opens);
        for (at, open) in syntax.opens.iter().enumerate() {
            let spelling = |open: &Open| {
                [&open.path].into_iter().chain(&open.arguments).map(|name| &name.text).join(" ")
            };
            let mut earlier = aliases[..at].iter().zip(&syntax.opens);
            if earlier
                .any(|(alias, other)| *alias == aliases[at] && spelling(other) != spelling(open))
            {
                let cause = format!("two different modules are opened as `{}`", aliases[at]);
                return Err(Diagnostic::new(cause, open.path.place));
            }
        }
        Ok(Rc::new(ModuleFile { origin, syntax: Rc::new(syntax), aliases, folder }))
    }

    /// Where a module may lie. If this file is `a/b/c`, paths start two folders up, but the folders
    /// that both paths begin with need not have those names.
    fn places_of(&self, path: &str) -> Vec<PathBuf> {
        let Some(folder) = self.folder.as_ref().filter(|_| path != ALWAYS_OPEN) else {
            return Vec::new();
        };
        let (mut own, mut rest) = (self.syntax.name.as_ref().map_or("", |name| &name.text), path);
        while let Some((ours, theirs)) = own.split_once('/').zip(rest.split_once('/'))
            && ours.0 == theirs.0
        {
            (own, rest) = (ours.1, theirs.1);
        }
        let mut root = folder.clone();
        for _ in own.matches('/') {
            match root.components().next_back() {
                Some(Component::Normal(_)) => drop(root.pop()),
                _ => root.push(".."),
            }
        }
        let places = [root.join(format!("{rest}.als")), folder.join(format!("{path}.als"))];
        places.into_iter().dedup().collect()
    }
}

/// An `open` without an alias goes by the last part of its path if that is free, else by a number.
fn aliases(opens: &[Open]) -> Vec<Rc<str>> {
    let is_plain = |open: &Open| open.arguments.is_empty() && !open.path.text.contains('/');
    let given = |open: &Open| open.alias.clone().or(is_plain(open).then(|| open.path.text.clone()));
    let mut taken = opens.iter().filter_map(given).collect_vec();
    let mut derived = |at: usize, open: &Open| {
        let last: Rc<str> = open.path.text.rsplit('/').next().unwrap_or_default().into();
        if taken.contains(&last) {
            return format!("open${}", at + 1).into();
        }
        taken.push(last.clone());
        last
    };
    opens
        .iter()
        .enumerate()
        .map(|(at, open)| given(open).unwrap_or_else(|| derived(at, open)))
        .collect()
}

/// A module is labelled by its best chain of aliases: without numbers, short, early in the alphabet.
fn assign_prefixes(modules: &mut Modules) {
    let rank =
        |prefix: &str| (prefix.contains('$'), prefix.matches('/').count(), prefix.to_lowercase());
    let mut changed = VecDeque::from([ModuleId::MAIN]);
    while let Some(module) = changed.pop_front() {
        let start = if module == ModuleId::MAIN {
            String::new()
        } else {
            format!("{}/", modules[module].prefix)
        };
        let links = modules[module].links.iter();
        for (target, prefix) in
            links.map(|link| (link.target, format!("{start}{}", link.alias))).collect_vec()
        {
            let old = &mut modules.instances[target.0].prefix;
            if old.is_empty() || rank(&prefix) < rank(old) {
                *old = prefix;
                changed.push_back(target);
            }
        }
    }
    modules.instances[ModuleId::MAIN.0].prefix = "this".into();
}

impl Linker<'_> {
    /// An argument may be a sig of a module that is opened later, so an `open` can wait its turn.
    fn link_all(&mut self) -> Resolved<()> {
        let mut failures = 0;
        while let Some((module, at)) = self.waiting.pop_front() {
            let file = self.files[module.0].0.clone();
            let open = &file.syntax.opens[at];
            if !open.arguments.is_empty() {
                self.modules.refresh(module);
                self.modules[module]
                    .visible
                    .clone()
                    .into_iter()
                    .for_each(|id| self.modules.refresh(id));
            }
            match open.arguments.iter().map(|name| self.modules.find_sig(module, name)).collect() {
                Ok(arguments) => {
                    let target = self.open(module, &open.path, arguments)?;
                    let link = Link {
                        alias: file.aliases[at].clone(),
                        target,
                        is_private: open.is_private,
                    };
                    self.modules.instances[module.0].links.push(link);
                    failures = 0;
                }
                Err(error) if failures > self.waiting.len() => return Err(error),
                Err(_) => {
                    self.waiting.push_back((module, at));
                    failures += 1;
                }
            }
        }
        Ok(())
    }

    /// The same file with the same arguments is the same instance.
    fn open(&mut self, from: ModuleId, path: &Name, arguments: Vec<SigId>) -> Resolved<ModuleId> {
        let file = self.find(&self.files[from.0].0.clone(), path)?;
        let refuse = |cause: String| Err(Diagnostic::new(cause, path.place));
        let (name, wanted) = (&path.text, file.syntax.parameters.len());
        if wanted != arguments.len() {
            let (plural, given) = (if wanted == 1 { "" } else { "s" }, arguments.len());
            return refuse(format!("`{name}` takes {wanted} sig{plural}, but is given {given}"));
        }
        let is_file = |id: &ModuleId| self.files[id.0].0.origin == file.origin;
        if std::iter::successors(Some(from), |id| self.files[id.0].1).any(|id| is_file(&id)) {
            return refuse(format!("`{name}` opens itself, directly or through other modules"));
        }
        match self.modules.ids().find(|id| is_file(id) && self.modules[*id].arguments == arguments)
        {
            Some(same) => Ok(same),
            None if self.files.len() == MAX_INSTANCES => {
                refuse(format!("this model opens more than {MAX_INSTANCES} modules"))
            }
            None => self.instantiate(file, arguments, Some(from)),
        }
    }

    fn instantiate(
        &mut self,
        file: Rc<ModuleFile>,
        arguments: Vec<SigId>,
        from: Option<ModuleId>,
    ) -> Resolved<ModuleId> {
        let is_built_in = matches!(file.origin, ModuleOrigin::Library(_));
        let module = self.modules.add(file.syntax.clone(), is_built_in, arguments)?;
        self.waiting.extend((0..file.syntax.opens.len()).map(|at| (module, at)));
        self.files.push((file, from));
        Ok(module)
    }

    fn find(&mut self, from: &ModuleFile, path: &Name) -> Resolved<Rc<ModuleFile>> {
        let places = from.places_of(&path.text);
        let in_markdown = places.iter().map(|place| place.with_extension("md"));
        for place in places.iter().cloned().interleave(in_markdown) {
            let name = place.display().to_string();
            match place.canonicalize().and_then(|real| Ok((files::read(&real)?, real))) {
                // Markdown of the same name may be only about the module.
                Ok((bytes, _))
                    if !places.contains(&place) && !syntax::is_literate_model(&bytes) => {}
                Ok((bytes, real)) => {
                    return self.parse(ModuleOrigin::Disk(real), &name, &bytes, place.parent());
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => {
                    return Err(Diagnostic::new(
                        format!("cannot read {name}: {error}"),
                        path.place,
                    ));
                }
            }
        }
        let Some(module) = MODULES.iter().find(|module| *module.name == *path.text) else {
            let tried = places.iter().map(|place| format!("{}, nor ", place.display())).join("");
            return Err(Diagnostic::new(
                format!("the module `{}` cannot be found", path.text),
                path.place,
            )
            .with_help(format!("it is not {tried}a built-in module")));
        };
        let name = format!("{}.als", module.name);
        self.parse(ModuleOrigin::Library(module.name), &name, module.text.as_bytes(), None)
    }

    fn parse(
        &mut self,
        origin: ModuleOrigin,
        name: &str,
        bytes: &[u8],
        folder: Option<&Path>,
    ) -> Resolved<Rc<ModuleFile>> {
        if let Some(file) = self.parsed.get(&origin) {
            return Ok(file.clone());
        }
        let source = self.sources.add(name, bytes.to_vec());
        let old = if let ModuleOrigin::Disk(_) = origin { self.old } else { OldForms::None };
        let syntax = syntax::parse(&source, old)?;
        let file = ModuleFile::new(origin.clone(), syntax, &source, folder.map(Path::to_owned))?;
        self.parsed.insert(origin, file.clone());
        Ok(file)
    }
}

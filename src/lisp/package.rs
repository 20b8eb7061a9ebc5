//! Packages: what a name means where it is read.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Printer, Symbol, Version};

pub(super) const ACL2: &str = "ACL2";
pub(super) const COMMON_LISP: &str = "COMMON-LISP";
pub(super) const KEYWORD: &str = "KEYWORD";
const ACL2_USER: &str = "ACL2-USER";
const ACL2S: &str = "ACL2S";
const SETS: &str = "SET";
/// Those of ACL2s's Beginner, Bare Bones and Theorem Proving Beginner modes.
const FOR_BEGINNERS: [&str; 3] = ["ACL2S B", "ACL2S BB", "ACL2S T"];
const WITHIN_ACL2S: [&str; 4] = [ACL2S, "ACL2S-SHARED", "CGEN", "DEFDATA"];
/// Names of ACL2 to which Beginner mode gives other meanings.
const BEGINNERS_OWN: [&str; 8] =
    ["LISTP", "ENDP", "FIRST", "REST", "SECOND", "THIRD", "LEN", "REV"];
/// Courses define a type `bit` of their own, which later versions of ACL2s allow.
const LEFT_FREE: &str = "BITP";
const WITHOUT_IMPORTS: [&str; 5] =
    [COMMON_LISP, KEYWORD, "ACL2-PC", "ACL2-INPUT-CHANNEL", "ACL2-OUTPUT-CHANNEL"];

/// The names in `(pkg-imports "ACL2")` and in `*acl2-exports*`, as ACL2 8.5 lists them.
const COMMON_LISP_NAMES: &str = include_str!("names/common-lisp.txt");
const EXPORTED_NAMES: &str = include_str!("names/acl2-exports.txt");
/// What ACL2 8.6 adds to `*acl2-exports*`, and what it drops.
const EXPORTED_SINCE_8_6: &str = include_str!("names/acl2-exports-added.txt");
const UNEXPORTED_SINCE_8_6: &str = include_str!("names/acl2-exports-dropped.txt");
/// The everyday names of ACL2 that `ACL2S` imports besides those two lists.
const ACL2S_IMPORTS: &str = include_str!("names/acl2s-imports.txt");

pub(super) fn is_common_lisp_name(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| COMMON_LISP_NAMES.split_ascii_whitespace().collect());
    NAMES.contains(name)
}

/// A package with its imports. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Package(Option<Arc<Definition>>);

#[derive(Debug)]
struct Definition {
    name: String,
    imports: FxHashMap<&'static str, Symbol>,
}

impl Package {
    pub const fn acl2() -> Package {
        Package(None)
    }

    pub fn new(name: &str, imports: impl IntoIterator<Item = Symbol>) -> Package {
        let imports = imports.into_iter().map(|symbol| (symbol.name(), symbol)).collect();
        Package(Some(Arc::new(Definition { name: name.to_owned(), imports })))
    }

    pub fn acl2s() -> Package {
        Package::of_acl2s(ACL2S).expect("it is built in")
    }

    pub fn beginner() -> Package {
        Package::of_acl2s(FOR_BEGINNERS[0]).expect("it is built in")
    }

    /// That of the ordered sets, as far as ACL2s users see it.
    pub fn sets() -> Package {
        static BUILT: LazyLock<Package> = LazyLock::new(|| {
            let names = [COMMON_LISP_NAMES, EXPORTED_NAMES]
                .into_iter()
                .flat_map(str::split_ascii_whitespace);
            Package::new(
                SETS,
                names.filter(|it| !["UNION", "DELETE"].contains(it)).map(Symbol::acl2),
            )
        });
        BUILT.clone()
    }

    pub fn is_of_acl2s(name: &str) -> bool {
        WITHIN_ACL2S.contains(&name) || Package::is_for_beginners(name)
    }

    pub fn is_for_beginners(name: &str) -> bool {
        FOR_BEGINNERS.contains(&name)
    }

    fn of_acl2s(name: &str) -> Option<Package> {
        const COUNT: usize = WITHIN_ACL2S.len() + FOR_BEGINNERS.len();
        static BUILT: [OnceLock<Package>; COUNT] = [const { OnceLock::new() }; COUNT];
        let index = WITHIN_ACL2S.iter().chain(&FOR_BEGINNERS).position(|it| *it == name)?;
        let build = || {
            let lists = [COMMON_LISP_NAMES, EXPORTED_NAMES, ACL2S_IMPORTS];
            let own = if Package::is_for_beginners(name) { &BEGINNERS_OWN[..] } else { &[] };
            let names = lists.into_iter().flat_map(str::split_ascii_whitespace);
            Package::new(
                name,
                names.filter(|it| !own.contains(it) && *it != LEFT_FREE).map(Symbol::acl2),
            )
        };
        Some(BUILT[index].get_or_init(build).clone())
    }

    /// The value of `*acl2-exports*`.
    pub fn acl2_exports(version: Version) -> impl Iterator<Item = Symbol> {
        let mut names = EXPORTED_NAMES.split_ascii_whitespace().collect_vec();
        if version == Version::V8_6 {
            let dropped: FxHashSet<_> = UNEXPORTED_SINCE_8_6.split_ascii_whitespace().collect();
            names.retain(|name| !dropped.contains(name));
            names.extend(EXPORTED_SINCE_8_6.split_ascii_whitespace());
            names.sort_unstable();
        }
        names.into_iter().map(Symbol::acl2)
    }

    pub fn name(&self) -> &str {
        self.0.as_ref().map_or(ACL2, |definition| &definition.name)
    }

    /// What `name` means here.
    pub fn intern(&self, name: &str) -> Symbol {
        let Some(definition) = &self.0 else { return Symbol::acl2(name) };
        let imported = definition.imports.get(name).copied();
        imported.unwrap_or_else(|| Symbol::with_home(&definition.name, name))
    }

    /// Whether this is `ACL2S`, or the package of one of its modes.
    pub fn is_acl2s(&self) -> bool {
        Package::is_of_acl2s(self.name())
    }

    /// Whether `symbol` is written here without a prefix.
    pub fn sees(&self, symbol: Symbol) -> bool {
        symbol.package_name() == self.name() || self.intern(symbol.name()) == symbol
    }

    /// The value of `pkg-imports`.
    pub fn imports(&self) -> Vec<Symbol> {
        match &self.0 {
            Some(definition) => definition.imports.values().copied().sorted().collect(),
            None => COMMON_LISP_NAMES.split_ascii_whitespace().map(Symbol::acl2).collect(),
        }
    }

    pub fn printer(&self) -> Printer {
        Printer::new(self.clone())
    }
}

/// The packages that one world knows, the built-in ones included.
#[derive(Debug, Default)]
pub struct Packages {
    defined: RwLock<FxHashMap<String, Package>>,
    knows_all: bool,
    offers_sets: AtomicBool,
}

impl Clone for Packages {
    fn clone(&self) -> Packages {
        Packages {
            defined: self.defined.read().unwrap_or_else(PoisonError::into_inner).clone().into(),
            knows_all: self.knows_all,
            offers_sets: self.offers_sets.load(Ordering::Relaxed).into(),
        }
    }
}

impl Hash for Packages {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let defined = self.defined.read().unwrap_or_else(PoisonError::into_inner);
        for (name, package) in defined.iter().sorted_by_key(|it| it.0) {
            let imports = package.0.iter().flat_map(|it| it.imports.values());
            (name, imports.map(|it| it.index()).sorted_unstable().collect_vec()).hash(state);
        }
        self.offers_sets.load(Ordering::Relaxed).hash(state);
    }
}

impl Packages {
    /// For reading what ACL2 printed, where a prefix is always the symbol's home.
    pub fn all_without_imports() -> Packages {
        Packages { knows_all: true, ..Packages::default() }
    }

    pub fn get(&self, name: &str) -> Option<Package> {
        static USER: LazyLock<Package> = LazyLock::new(|| {
            let exports = Package::acl2_exports(Version::V8_5);
            Package::new(ACL2_USER, exports.chain(Package::acl2().imports()))
        });
        match name {
            ACL2 => Some(Package::acl2()),
            ACL2_USER => Some(USER.clone()),
            _ if self.knows_all || WITHOUT_IMPORTS.contains(&name) => Some(Package::new(name, [])),
            SETS if self.offers_sets.load(Ordering::Relaxed) => {
                self.defined(name).or_else(|| Some(Package::sets()))
            }
            _ => self.defined(name).or_else(|| Package::of_acl2s(name)),
        }
    }

    /// As `get`, but without ACL2s's packages, which a `defpkg` may still replace.
    pub fn fixed(&self, name: &str) -> Option<Package> {
        let is_replaceable = WITHIN_ACL2S.contains(&name) || name == SETS;
        if is_replaceable { self.defined(name) } else { self.get(name) }
    }

    /// From now on `SET` needs no `defpkg`, as in ACL2s.
    pub fn offer_sets(&self) {
        self.offers_sets.store(true, Ordering::Relaxed);
    }

    fn defined(&self, name: &str) -> Option<Package> {
        self.defined.read().unwrap_or_else(PoisonError::into_inner).get(name).cloned()
    }

    /// Takes back a `defpkg`.
    pub fn remove(&self, name: &str) -> Option<Package> {
        self.defined.write().unwrap_or_else(PoisonError::into_inner).remove(name)
    }

    /// Takes back a `defpkg` if it replaced a package of ours, and says whether it did.
    pub fn revert(&self, name: &str) -> bool {
        let replacement = self.remove(name);
        let is_ours = self.get(name).is_some();
        replacement.filter(|_| !is_ours).into_iter().for_each(|it| self.define(it));
        is_ours
    }

    pub fn define(&self, package: Package) {
        let mut packages = self.defined.write().unwrap_or_else(PoisonError::into_inner);
        packages.insert(package.name().to_owned(), package);
    }
}

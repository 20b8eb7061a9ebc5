//! Interned symbols.

use std::cmp::Ordering;
use std::fmt;
use std::sync::{LazyLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::package::{ACL2, COMMON_LISP, KEYWORD, is_common_lisp_name};
use super::{Object, Printer};

/// A symbol: a home package and a name. Ordered as by ACL2's `symbol<`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

/// The symbol that a literal name means in the `ACL2` package, looked up only once.
macro_rules! sym {
    ($name:literal) => {{
        static SYMBOL: std::sync::LazyLock<$crate::lisp::Symbol> =
            std::sync::LazyLock::new(|| $crate::lisp::Symbol::acl2($name));
        *SYMBOL
    }};
}
pub(crate) use sym;

struct Entry {
    package: &'static str,
    name: &'static str,
    visible_in_acl2: bool,
}

type Names = FxHashMap<&'static str, Symbol>;

#[derive(Default)]
struct Table {
    entries: boxcar::Vec<Entry>,
    by_package: RwLock<FxHashMap<&'static str, Names>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let table = Table::default();
    table.intern(COMMON_LISP, "NIL");
    table.intern(COMMON_LISP, "T");
    table
});

impl Table {
    fn intern(&self, package: &str, name: &str) -> Symbol {
        let known = self.by_package.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(symbol) = known.get(package).and_then(|names| names.get(name)) {
            return *symbol;
        }
        drop(known);
        let mut known = self.by_package.write().unwrap_or_else(PoisonError::into_inner);
        let leak = |text: &str| &*text.to_owned().leak();
        let package = known.get_key_value(package).map_or_else(|| leak(package), |(key, _)| *key);
        let name = leak(name);
        *known.entry(package).or_default().entry(name).or_insert_with(|| {
            let visible_in_acl2 =
                package == ACL2 || (package == COMMON_LISP && is_common_lisp_name(name));
            Symbol(self.entries.push(Entry { package, name, visible_in_acl2 }) as u32)
        })
    }
}

impl Symbol {
    pub const NIL: Symbol = Symbol(0);
    pub const T: Symbol = Symbol(1);

    /// The symbol whose home is `package`. To respect imports, use [`super::Package::intern`].
    pub fn with_home(package: &str, name: &str) -> Symbol {
        TABLE.intern(package, name)
    }

    /// What `name` means in the `ACL2` package.
    pub fn acl2(name: &str) -> Symbol {
        Symbol::with_home(if is_common_lisp_name(name) { COMMON_LISP } else { ACL2 }, name)
    }

    pub fn keyword(name: &str) -> Symbol {
        Symbol::with_home(KEYWORD, name)
    }

    fn entry(self) -> &'static Entry {
        &TABLE.entries[self.0 as usize]
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub fn package_name(self) -> &'static str {
        self.entry().package
    }

    pub fn is_keyword(self) -> bool {
        self.package_name() == KEYWORD
    }

    /// The name if the symbol is written without a prefix in the `ACL2` package, else `""`.
    pub fn acl2_name(self) -> &'static str {
        let entry = self.entry();
        if entry.visible_in_acl2 { entry.name } else { "" }
    }

    /// A dense number that differs from run to run, so nothing may be ordered by it.
    pub const fn index(self) -> u32 {
        self.0
    }

    /// Requires a number that [`Symbol::index`] gave.
    pub const fn from_index(index: u32) -> Symbol {
        Symbol(index)
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.name(), self.package_name()).cmp(&(other.name(), other.package_name()))
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Printer::for_messages().print(&Object::Symbol(*self)))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

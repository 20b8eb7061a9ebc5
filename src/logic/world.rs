//! The world: every function that terms can call.

use std::sync::{LazyLock, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::{Native, Outline, Primitive, RecordTypes, Term, TermKind};
use crate::budget::deep;
use crate::lisp::{Object, Packages, Symbol, sym};
use crate::source::{Diagnostic, Place, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);

#[derive(Debug)]
pub struct Function {
    pub name: Symbol,
    pub formals: Vec<Symbol>,
    pub place: Option<Place>,
    /// Whether it comes from the prelude rather than from the user.
    pub built_in: bool,
    pub native: Option<Native>,
    /// Whether it stands for what the ACL2s function of this name gives outside its contract.
    pub is_outside_contract: bool,
    pub role: Role,
    /// Set once, when something first needs the function.
    pub meaning: OnceLock<Meaning>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Ordinary,
    /// No definition fixes it, so its body is only one of those that it may have.
    Open,
    /// The body of the quantifier or choice of this name. The bound variables are its first formals.
    Matrix(Symbol),
    /// It seeks a list of values for them.
    Search(Symbol),
}

#[derive(Debug)]
pub enum Meaning {
    Defined(Term),
    /// A list of values for these variables at which the condition holds, or `nil` if there are none.
    Sought(Vec<Symbol>, Term),
    /// The logic does not fix its values.
    Open,
    /// The definition could not be translated.
    Faulty(Diagnostic),
}

impl Function {
    pub fn is_open(&self) -> bool {
        self.role == Role::Open
    }

    pub fn body(&self) -> Option<&Term> {
        if let Some(Meaning::Defined(body)) = self.meaning.get() { Some(body) } else { None }
    }

    /// Its body, or the condition on what it seeks.
    pub fn term(&self) -> Option<&Term> {
        match self.meaning.get()? {
            Meaning::Defined(term) | Meaning::Sought(_, term) => Some(term),
            Meaning::Open | Meaning::Faulty(_) => None,
        }
    }
}

/// It only grows, so the loader can extend it while searches share it. Which name means which
/// function at a given point of a file is the loader's business.
#[derive(Debug, Default)]
pub struct World {
    pub packages: Packages,
    pub sources: Sources,
    pub records: RecordTypes,
    /// Kept, so that searching one conjecture again and again does not make the world grow.
    pub(super) trusting_copies: Mutex<FxHashMap<FunctionId, FunctionId>>,
    pub(super) finding_recursions: Mutex<()>,
    functions: boxcar::Vec<WorldEntry>,
}

/// A function, and what is worked out once from its body.
#[derive(Debug)]
pub(super) struct WorldEntry {
    function: Function,
    outline: OnceLock<Outline>,
    pub recursion: OnceLock<Option<FunctionId>>,
}

impl World {
    /// A copy that grows on its own, and starts without any function.
    pub fn without_functions(&self) -> World {
        let (packages, sources, records) =
            (self.packages.clone(), self.sources.clone(), self.records.clone());
        World { packages, sources, records, ..World::default() }
    }

    pub fn add(&self, function: Function) -> FunctionId {
        let (outline, recursion) = Default::default();
        FunctionId(self.functions.push(WorldEntry { function, outline, recursion }) as u32)
    }

    /// A function of Pythia's own making, which is yet to be [defined](World::define).
    pub fn declare(&self, name: &str, formals: &[Symbol]) -> FunctionId {
        self.add(Function {
            name: Symbol::with_home("pythia", name),
            formals: formals.to_vec(),
            place: None,
            built_in: true,
            native: None,
            is_outside_contract: false,
            role: Role::Ordinary,
            meaning: OnceLock::new(),
        })
    }

    pub fn define(&self, id: FunctionId, body: Term) {
        self.function(id).meaning.get_or_init(|| Meaning::Defined(body));
    }

    /// A test of true lists whose elements pass `test`.
    pub fn list_recogniser(&self, test: impl FnOnce(Term) -> Term) -> FunctionId {
        let (id, list) = (self.declare("LIST-OF", &[sym!("X")]), Term::var(sym!("X")));
        let step =
            Term::and([test(list.to(Primitive::Car)), Term::call(id, [list.to(Primitive::Cdr)])]);
        self.define(id, Term::branch(list.to(Primitive::Consp), step, Term::negation(list)));
        id
    }

    pub(super) fn entry(&self, id: FunctionId) -> &WorldEntry {
        &self.functions[id.0 as usize]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.entry(id).function
    }

    /// That of the function's body; empty while it has none.
    pub fn outline(&self, id: FunctionId) -> &Outline {
        static EMPTY: LazyLock<Outline> = LazyLock::new(Outline::default);
        let WorldEntry { function, outline, .. } = self.entry(id);
        function.term().map_or(&EMPTY, |body| outline.get_or_init(|| Outline::of(body)))
    }

    /// A form that means `term`, in the user's own words where they are known.
    pub fn form_of(&self, term: &Term) -> Object {
        if let Some(source) = term.source() {
            return source.clone();
        }
        let form = |term| deep(|| self.form_of(term));
        let head = match term.kind() {
            TermKind::Var(name) => return (*name).into(),
            TermKind::Quote(value) => return value.as_constant_form(),
            TermKind::Let(bindings, body) => {
                let pairs = bindings.iter().map(|(name, value)| Object::form(*name, [form(value)]));
                return Object::form(sym!("LET"), [Object::list(pairs), form(body)]);
            }
            TermKind::If([test, then, otherwise]) if otherwise.is_nil() => {
                return Object::form(sym!("AND"), [form(test), form(then)]);
            }
            TermKind::If([test, then, otherwise]) if then.is_nil() && otherwise.is_t() => {
                return Object::form(sym!("NOT"), [form(test)]);
            }
            TermKind::If(_) => sym!("IF"),
            TermKind::Or(_) => sym!("OR"),
            TermKind::Primitive(primitive, _) => Symbol::acl2(primitive.name()),
            TermKind::Call(function, _) => self.function(*function).name,
        };
        Object::form(head, term.children().map(form))
    }
}

//! Turns events and macros into a world. It reads text only through `source`, and prints nothing.
//!
//! Loading only records which name means what, and from when. A body is translated when a
//! conjecture first reaches it, so a fault in it harms nothing else, and start-up does not grow with the
//! prelude. Macros run on the evaluator, which hands back the very conses that it was given, so a term
//! knows the user's text and line through any expansion.
//!
//! A certificate is evidence that may be out of date: `books/fit.rs` decides whether it fits, and
//! `books/expansion.rs` tries the source first. A running ACL2 is the second front door: its export
//! loads as ordinary definitions, so everything after the loader is shared.

mod applications;
mod books;
mod course;
mod definition;
mod dialects;
mod doublecheck;
mod editing;
mod epoch;
mod events;
pub mod export;
mod guards;
mod hints;
mod history;
mod lists;
mod lookup;
mod macros;
mod meaning;
mod measure;
mod memo;
mod mentions;
mod model;
mod names;
mod navigation;
mod open;
mod own;
mod prelude;
mod quantifier;
mod recovery;
mod redefinition;
mod submission;
mod syntax;
pub mod template;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod theory;
mod translate;
mod unknown;
mod unread;
mod version;
mod vocabulary;
mod warrants;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::budget::{Limits, Stop};
use crate::lisp::{Object, Package, Reader, Symbol};
use crate::logic::{Conjecture, Term, World};
use crate::source::{Diagnostic, Files, Place};
use applications::Dispatched;
use books::Books;
#[cfg(any(test, fuzzing))]
pub use books::certificate::Certificate;
pub use books::shelf::Shelf;
pub use course::Borrowed;
pub use dialects::acl2s::Dialect;
use dialects::acl2s::prose::Prose;
pub use dialects::restate::restate;
pub use doublecheck::Generated;
use epoch::{Epoch, Purpose, Timeline};
use events::LocalScope;
pub use guards::{Demand, Mark, MarkedTerm, Marks, Site, instantiate};
use meaning::MacroEvaluator;
pub use measure::{Clique, Measure, Member};
pub use model::Model;
use names::{Names, Time};
use open::OpenFunctions;
pub use open::StandIn;
pub use own::{OwnFunction, Test, Truth};
use redefinition::Redefinitions;
pub use theory::{Group, Quantifier, Theory};
use translate::Context;
pub use warrants::needed_warrants;

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Everything that has been loaded so far, the prelude included.
pub struct Loader {
    world: Arc<World>,
    names: Names,
    open: OpenFunctions,
    redefinitions: Redefinitions,
    epoch: Epoch,
    release: version::Release,
    package: Package,
    scope: LocalScope,
    evaluator: MacroEvaluator,
    books: Books,
    dialects: dialects::Dialects,
    spellings: export::Spellings,
    guard_requests: guards::GuardRequests,
    gaps: unknown::Gaps,
    submission: Option<submission::Submission>,
    trial: editing::BodyTrial,
}

/// What one file holds besides definitions.
#[derive(Clone, Default)]
pub struct Loaded {
    pub claims: Vec<Claim>,
    pub functions: Vec<OwnFunction>,
    pub tests: Vec<Test>,
    /// Where each top-level form starts.
    pub forms: Vec<Place>,
    /// Reading goes on after each. A book that is refused is one too.
    pub syntax_errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Why loading ended before the file did.
    pub stop: Option<Stop>,
    /// Of a course's file: what its claims and tests use and only the submission defines.
    pub borrowed: Vec<Borrowed>,
}

/// A conjecture that has not been translated yet.
#[derive(Clone, Debug)]
pub struct Claim {
    pub name: Option<Symbol>,
    pub place: Place,
    pub package: Package,
    /// The formula as written.
    pub form: Object,
    /// The whole `property`, or the whole `defthm` or its kin if it has a name.
    pub event: Option<Object>,
    /// Whether ACL2s would reject it if it could break a contract.
    pub checks_contracts: bool,
    /// Whether it stands for an event that was not read, and may state anything.
    pub is_unread: bool,
    /// Whether it is only tested, and so may call functions in `:program` mode.
    is_only_tested: bool,
    time: Time,
    /// What is wrong with the event around the formula.
    fault: Option<Diagnostic>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: io::Error,
}

impl Default for Loader {
    fn default() -> Loader {
        Loader::new(Files::default(), Limits::default())
    }
}

impl Loader {
    /// Once the clock of `limits` has failed, it loads and translates nothing more. Units are not
    /// counted: each expansion has a fixed bound.
    pub fn new(files: Files, limits: Limits) -> Loader {
        let world = Arc::new(World::default());
        Loader {
            evaluator: MacroEvaluator::new(&world, limits),
            world,
            names: Names::default(),
            open: OpenFunctions::default(),
            redefinitions: Redefinitions::default(),
            epoch: Epoch::default(),
            release: version::Release::default(),
            package: Package::acl2(),
            scope: LocalScope::default(),
            books: Books::new(files),
            dialects: Default::default(),
            spellings: Default::default(),
            guard_requests: Default::default(),
            gaps: Default::default(),
            submission: None,
            trial: Default::default(),
        }
    }

    /// A copy in which nothing has been translated. It shares the definitions, and whatever they
    /// remember. Requires that there is no submission.
    fn fork(&self, files: Files, limits: Limits) -> Loader {
        let world = Arc::new(self.world.without_functions());
        let mut books = self.books.clone();
        books.files = files;
        Loader {
            evaluator: MacroEvaluator::new(&world, limits),
            world,
            names: self.names.without_functions(),
            open: self.open.clone(),
            redefinitions: self.redefinitions.clone(),
            epoch: self.epoch,
            release: self.release.clone(),
            package: self.package(),
            scope: self.scope.clone(),
            books,
            dialects: self.dialects.clone(),
            spellings: self.spellings.clone(),
            guard_requests: self.guard_requests.clone(),
            gaps: self.gaps.clone(),
            submission: None,
            trial: Default::default(),
        }
    }

    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// The current package at the end of what was loaded.
    pub fn package(&self) -> Package {
        self.package.clone()
    }

    /// Reads files that name no package, and terms, in this dialect whatever they hold.
    pub fn set_dialect(&mut self, dialect: Dialect) {
        self.dialects.acl2s.chosen = Some(dialect);
        self.enter(dialect.package());
    }

    /// Enters the package in which the named file with these contents starts.
    fn enter_dialect_of(&mut self, bytes: &[u8]) {
        self.enter(self.dialects.acl2s.package_for(bytes, self.prose()));
    }

    fn enter(&mut self, package: Package) {
        if package.is_acl2s() {
            self.dialects.acl2s.is_on = true;
            self.world.packages.offer_sets();
        }
        self.package = package;
    }

    fn prose(&self) -> Prose<'_> {
        Prose { names: &self.names, package: &self.package, limits: &self.evaluator.limits }
    }

    fn timeline(&self) -> Timeline<'_> {
        Timeline { names: &self.names, open: &self.open, epoch: self.epoch }
    }

    pub fn load_file(&mut self, path: &Path) -> Result<Loaded, LoadError> {
        Ok(self.read_named(path, self.bytes_of(path)?, true))
    }

    fn bytes_of(&self, path: &Path) -> Result<Vec<u8>, LoadError> {
        self.books.read(path).map_err(|cause| LoadError { path: path.into(), cause })
    }

    /// Text has no portcullis and no certificate.
    pub fn load_text(&mut self, name: &str, bytes: Vec<u8>) -> Loaded {
        self.read_named(Path::new(name), bytes, false)
    }

    /// Translates `claim` and all that it reaches, against the definitions before it.
    pub fn conjecture(&mut self, claim: &Claim) -> Result<Conjecture> {
        self.conjecture_and_axioms(claim, self.open.layers.meets_axioms).map(|it| it.0)
    }

    /// Unless it `allows_axioms` about open functions, one is a fault.
    fn conjecture_and_axioms(
        &mut self,
        claim: &Claim,
        allows_axioms: bool,
    ) -> Result<(Conjecture, Vec<Term>)> {
        if let Some(fault) = &claim.fault {
            return Err(fault.clone());
        }
        self.move_to(claim.time, Purpose::Refute);
        let formula = self.translate(&claim.form, Context::open(claim.time, claim.place))?;
        let assumed = self.complete(&formula).map(|_| warrants::assumed(&self.world, &formula))?;
        let Dispatched { term: formula, reached, menus } =
            self.dispatched(formula, Some(assumed.clone()), claim.time, claim.place)?;
        if !claim.is_only_tested {
            self.require_logic_mode(&reached)?;
        }
        warrants::require_warrants(&self.world, &assumed, &formula, &reached, claim.place)?;
        let (open, axioms) = self.open_reached((&formula, &reached), claim.time, allows_axioms)?;
        let interpretations = self.interpretations(open, [&formula].into_iter().chain(&axioms));
        let conjecture = Conjecture::new(self.world.clone(), claim.package.clone(), formula);
        Ok((applications::over_menus(Conjecture { interpretations, ..conjecture }, menus), axioms))
    }

    /// Reads one form and translates it, with all that it reaches, at the end of what was loaded.
    /// It may have free variables. Its value is the one that ACL2 would compute.
    pub fn term(&mut self, text: &str) -> Result<Term> {
        self.read_term(text, Purpose::Run)
    }

    /// Likewise, but with open functions read as in a conjecture.
    pub fn condition(&mut self, text: &str) -> Result<Term> {
        self.read_term(text, Purpose::Refute)
    }

    fn read_term(&mut self, text: &str, purpose: Purpose) -> Result<Term> {
        let file = self.world.sources.add("<command line>", text.into());
        let (start, package) = (file.place(0), self.package());
        let mut reader = Reader::new(file);
        let first = reader.read(&package, self)?;
        let (form, place) = first.ok_or_else(|| Diagnostic::new("a term is missing", start))?;
        if let Some((_, extra)) = reader.read(&package, self)? {
            return Err(Diagnostic::new("one term was expected, but more follows", extra));
        }
        self.move_to(self.names.now(), purpose);
        self.release.host_dependence(&form, place).map_or(Ok(()), Err)?;
        let term = self.translate(&form, Context::open(self.names.now(), place))?;
        Ok(self.dispatched(term, None, self.names.now(), place)?.term)
    }
}

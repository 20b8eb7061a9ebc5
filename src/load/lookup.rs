//! What a name means at a time: the user's definition, a dialect's macro, or the prelude's. This is
//! all that the dialects see of the loader.

use std::rc::Rc;

use super::definition::{Definition, Kind};
use super::dialects::acl2s::defdata::{KnownType, Types};
use super::dialects::acl2s::{Host, TypeSite, contract, embedded, patterns};
use super::dialects::table::{self, Expander, Library};
use super::dialects::{Dialects, Naming};
use super::macros::{Effort, Macro};
use super::names::Time;
use super::syntax::{self, name_of};
use super::template::PRIVATE;
use super::{Loader, Result, prelude};
use crate::lisp::{Object, Package, Reader, Symbol};
use crate::logic::RecordType;
use crate::source::{Diagnostic, Place};

impl Loader {
    pub(super) fn lookup(&self, name: Symbol, time: Time) -> Option<Rc<Definition>> {
        let own = self.names.get(name, time).cloned();
        let standard = own.or_else(|| self.built_in(name)).or_else(|| self.embedded(name, time));
        let standard = standard.or_else(|| self.of_teachpack(name, time));
        standard.or_else(|| self.submission.as_ref()?.offer(name, time, &self.names).cloned())
    }

    /// The user's definitions at `time`, with those that a course may borrow.
    pub(super) fn visible(&self, time: Time) -> impl Iterator<Item = &Rc<Definition>> {
        let lenders = self.submission.iter().filter(move |it| it.last_time() < time);
        let lent = lenders.flat_map(|it| self.names.visible(it.last_time()));
        let is_meant = move |it: &&Rc<Definition>| {
            self.lookup(it.name, time).is_some_and(|meant| Rc::ptr_eq(&meant, it))
        };
        lent.filter(is_meant).chain(self.names.visible(time))
    }

    /// Whether `name` is undefined, or defined by one of the books of `library`.
    pub(super) fn is_library_name(&self, name: Symbol, time: Time, library: Library) -> bool {
        self.names.get(name, time).is_none_or(|definition| {
            let book = self.books.identity_at(definition.place);
            book.is_some_and(|book| library.iter().any(|home| book.starts_with(home)))
        })
    }

    /// The plain event that `event` stands for, if `head` means one of a dialect's macros.
    pub(super) fn dialect_event(
        &mut self,
        head: Symbol,
        event: &Object,
        place: Place,
    ) -> Option<Result<Object>> {
        let (library, expander) = table::event(head)?;
        self.is_library_name(head, self.names.now(), library).then(|| {
            let naming = Naming { names: &self.names, packages: &self.world.packages };
            let expansion = match expander {
                Expander::Plain(expand) => expand(naming, event.cdr()),
                Expander::Std(expand) => expand(&mut self.dialects.signatures, naming, event.cdr()),
                Expander::Fty(expand) => expand(&mut self.dialects.fixtypes, naming, event),
                Expander::Defdata(expand) => expand(self, event, place),
            };
            expansion.map_err(|it| placed(it, head, place))
        })
    }

    /// Likewise for a term.
    pub(super) fn dialect_term(
        &self,
        head: Symbol,
        form: &Object,
        (time, place): (Time, Place),
        effort: &mut Effort,
    ) -> Option<Result<Object>> {
        if head.name() == "MATCH" && self.knows_acl2s(head, time) {
            let package = &self.world.packages.get(head.package_name())?;
            let site = TypeSite { host: self, package, time, place };
            return self
                .names
                .get(head, time)
                .is_none()
                .then(|| patterns::expand(form, site, effort));
        }
        let expand = table::term(head).filter(|_| self.is_library_name(head, time, table::STD))?;
        Some(expand(self.naming(), form.cdr()).map_err(|it| placed(it, head, place)))
    }

    /// A submission has a state of its own, so that it changes nothing for what is before or after.
    pub(super) fn dialects_at(&self, time: Time) -> &Dialects {
        self.submission.as_ref().and_then(|it| it.dialects_at(time)).unwrap_or(&self.dialects)
    }

    /// Whether `name` may mean what it does in ACL2s, as it must in ACL2s's own definitions.
    pub(super) fn knows_acl2s(&self, name: Symbol, time: Time) -> bool {
        let is_on = time == Time::PRELUDE || self.dialects_at(time).acl2s.is_on;
        !name.is_keyword() && (is_on || Package::is_of_acl2s(name.package_name()))
    }

    /// ACL2's definition.
    pub(super) fn built_in(&self, name: Symbol) -> Option<Rc<Definition>> {
        Some(self.parsed(name, prelude::text_of(name, &self.release)?, &Package::acl2()))
    }

    /// ACL2s's definition of a symbol with this name.
    pub(super) fn embedded(&self, name: Symbol, time: Time) -> Option<Rc<Definition>> {
        let name = Some(name).filter(|it| self.knows_acl2s(*it, time))?;
        match embedded::text_of(name, &self.release) {
            Some((text, package)) => Some(self.parsed(package.intern(name.name()), text, &package)),
            // Later versions of ACL2s import more of ACL2's names.
            None if Package::is_of_acl2s(name.package_name()) => {
                self.built_in(Symbol::acl2(name.name()))
            }
            None => None,
        }
    }

    /// The definition in one of Dracula's teachpacks. These may call each other.
    fn of_teachpack(&self, name: Symbol, time: Time) -> Option<Rc<Definition>> {
        let dracula = &self.dialects_at(time).dracula;
        let sees_all = time == Time::PRELUDE && (dracula.is_used() || self.submission.is_some());
        Some(self.parsed(name, dracula.text_of(name, time, sees_all)?, &Package::acl2()))
    }

    /// `text` lacks its opening parenthesis.
    fn parsed(&self, name: Symbol, text: &str, package: &Package) -> Rc<Definition> {
        if let Some(known) = self.release.parsed.borrow().get(&name) {
            return known.clone();
        }
        let file = self.world.sources.add("<prelude>", format!("({text}").into());
        let read = Reader::new(file).read(package, &mut &self.world.packages);
        let (event, place) = read.ok().flatten().expect("the prelude can be read");
        let kind = match syntax::head(&event) {
            // The one constant that Lisp cannot compute from what the primitives know.
            _ if name.name() == "*ACL2-EXPORTS*" => {
                let exports = Package::acl2_exports(self.release.version()).map(Object::from);
                Ok(Kind::Constant(Object::list(exports).quoted().into()))
            }
            "DEFMACRO" => Macro::parse(&event, place).map(Kind::Macro),
            "DEFCONST" => Kind::constant(&event, place),
            _ if contract::is_definer(name_of(event.car())) => {
                let site = TypeSite { host: self, package, time: Time::PRELUDE, place };
                contract::function(&event, site, false)
            }
            _ => Kind::function(&event, place, false),
        };
        let kind = kind.unwrap_or_else(Kind::Faulty);
        let definition = Rc::new(Definition { name, place, time: Time::PRELUDE, kind });
        self.release.parsed.borrow_mut().insert(name, definition.clone());
        definition
    }
}

impl Host for Loader {
    fn naming(&self) -> Naming<'_> {
        Naming { names: &self.names, packages: &self.world.packages }
    }

    fn package(&self) -> &Package {
        &self.package
    }

    fn is_function(&self, name: Symbol, time: Time) -> bool {
        prelude::is_built_in(name) || self.lookup(name, time).is_some()
    }

    fn may_be_unread(&self, name: Symbol) -> bool {
        self.gaps.possible_origin(name, &self.world.sources).is_some()
    }

    fn types(&self, time: Time) -> Option<&Types> {
        (time != Time::PRELUDE).then(|| &self.dialects_at(time).acl2s.types)
    }

    fn types_mut(&mut self) -> &mut Types {
        &mut self.dialects.acl2s.types
    }

    fn borrowed_type(&self, name: Symbol, time: Time) -> Option<KnownType> {
        let submission = self.submission.as_ref()?;
        let is_lent = |name| self.lookup(name, time).map(|it| submission.lends(&it, time));
        let known = self.types(submission.last_time())?.get(name.name())?;
        // A type also goes by its usual recogniser, which may be the course's.
        let usual = self.package.intern(&format!("{}P", name.name()));
        (is_lent(known.recogniser)? && is_lent(usual) != Some(false)).then(|| known.clone())
    }

    fn evaluate(&mut self, form: &Object, place: Place) -> Result<Object> {
        self.evaluator.require_running(place)?;
        self.value_now(Symbol::acl2("DEFDATA"), form, place)
    }

    fn add_record(&self, record: RecordType) {
        self.world.records.add(record);
    }
}

fn placed(fault: Diagnostic, name: Symbol, place: Place) -> Diagnostic {
    let message = match name.package_name() {
        PRIVATE => fault.message,
        _ => format!("in {}: {}", name.name(), fault.message),
    };
    Diagnostic { message, place: fault.place.or(Some(place)), ..fault }
}

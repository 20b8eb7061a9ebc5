//! fty's types. Each gets a recogniser, a fixer, an equivalence and perhaps a count. The only
//! state is the tables of fixtypes and of bitstructs.

mod bitstruct;
mod case;
mod fixtype;
mod list;
mod product;
pub mod restricted;
mod sum;

use std::rc::Rc;

use itertools::Itertools;

use super::arguments::{Arguments, fault, symbol};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::syntax::{name_of, show};
use crate::load::template::form;
pub use bitstruct::defbitstruct;
pub use case::case;
use fixtype::Fixtype;
pub use fixtype::Fixtypes;

const SHARED: &str = "PRED FIX EQUIV COUNT NO-COUNT MEASURE XVAR INLINE ENABLE-RULES PREPWORK
    POST-PRED-EVENTS POST-FIX-EVENTS POST-EVENTS";

type BuildBodies = fn(&mut FtyGroup, &FtyHeader) -> Result<Bodies>;

/// The options of a kind of type, and how it is built.
fn builder(kind: &str) -> Option<(&'static str, BuildBodies)> {
    const ALIST: &str = "KEY-TYPE VAL-TYPE TRUE-LISTP UNIQUE-KEYS STRATEGY KEYP-OF-NIL VALP-OF-NIL
        ALREADY-DEFINEDP";
    Some(match kind {
        "DEFPROD" => ("LAYOUT TAG HONS REQUIRE EXTRA-BINDER-NAMES NO-CTOR-MACROS", sum::defprod),
        "DEFTAGSUM" => ("LAYOUT KIND CASE BASE-CASE-OVERRIDE", sum::deftagsum),
        "DEFFLEXSUM" => ("KIND CASE SHAPE KIND-BODY", sum::defflexsum),
        "DEFOPTION" => ("CASE", sum::defoption),
        "DEFTRANSSUM" => ("KIND CASE", sum::deftranssum),
        "DEFLIST" => ("ELT-TYPE TRUE-LISTP NON-EMPTYP ELEMENTP-OF-NIL CHEAP", list::deflist),
        "DEFALIST" | "DEFMAP" => (ALIST, list::defalist),
        "DEFSET" => ("ELT-TYPE ELEMENTP-OF-NIL", list::defset),
        "DEFOMAP" => ("KEY-TYPE VAL-TYPE GET SET", list::defomap),
        _ => return None,
    })
}

/// What every kind of type has.
struct FtyHeader {
    kind: &'static str,
    build: BuildBodies,
    name: Symbol,
    pred: Symbol,
    fix: Symbol,
    count: Option<Symbol>,
    /// The parameter of its functions.
    x: Symbol,
    options: Arguments,
}

/// The terms in `x` that define one type.
struct Bodies {
    /// Either is missing if the function exists already.
    pred: Option<Object>,
    fix: Option<Object>,
    count: Object,
    /// Events that the fixer needs, and events that need it.
    before_fix: Vec<Object>,
    after_fix: Vec<Object>,
    tags: Vec<Object>,
}

/// Types that are defined together.
struct FtyGroup<'a> {
    fixtypes: &'a Fixtypes,
    naming: Naming<'a>,
    members: &'a [FtyHeader],
    /// Whether a member has been used as the type of a part.
    is_recursive: bool,
}

impl FtyHeader {
    fn parse(
        naming: Naming,
        kind: &'static str,
        form: &Object,
        x: Option<&Object>,
    ) -> Result<FtyHeader> {
        let unknown = || fault(format!("types of the kind {kind} are not supported"));
        let (known, build) = builder(kind).ok_or_else(unknown)?;
        let (name, options) =
            (symbol(form.car())?, Arguments::parse(form.cdr(), &[SHARED, known])?);
        let derived = |key, suffix| options.name_or(key, naming.affixed("", name, suffix));
        let has_count = !options.is_on("NO-COUNT") && options.get("COUNT") != Some(&Object::NIL);
        let mentions = match kind {
            "DEFFLEXSUM" => Object::list(options.positional.iter().cloned()),
            _ => options.or("MEASURE", Object::NIL),
        };
        let x = options.given("XVAR").or(x).or(mentions.leaves().find(|it| name_of(it) == "X"));
        Ok(FtyHeader {
            kind,
            build,
            name,
            pred: derived("PRED", "-P")?,
            fix: derived("FIX", "-FIX")?,
            count: has_count.then(|| derived("COUNT", "-COUNT")).transpose()?,
            x: x.map_or(Ok(naming.symbol_beside(name, "X")), symbol)?,
            options,
        })
    }

    fn defun(&self, name: Symbol, body: &Object) -> Object {
        form!("(defun $name ($x) $body)", name, x = self.x, body)
    }
}

impl FtyGroup<'_> {
    fn member(&self, name: Symbol) -> Option<&FtyHeader> {
        let named = self.members.iter().find(|it| it.name == name);
        named.or_else(|| self.members.iter().find(|it| it.pred == name))
    }

    /// The type that `name` stands for, where `nil` is no type.
    fn fixtype(&mut self, name: Option<&Object>) -> Result<Option<Rc<Fixtype>>> {
        let Some(name) = name.filter(|it| !it.is_nil()).map(symbol).transpose()? else {
            return Ok(None);
        };
        let Some(&FtyHeader { name, pred, fix, .. }) = self.member(name) else {
            return self.fixtypes.find(name).map(Some);
        };
        self.is_recursive = true;
        Ok(Some(Rc::new(Fixtype { name, pred: pred.into(), fix: fix.into(), tags: Vec::new() })))
    }

    /// The count of `term`, if its type is a member that has one.
    fn count(&self, fixtype: &Option<Rc<Fixtype>>, term: Object) -> Option<Object> {
        let count = self.member(fixtype.as_ref()?.name)?.count?;
        Some(form!("($count $term)", count, term))
    }
}

/// A type on its own.
pub fn single(fixtypes: &mut Fixtypes, naming: Naming, event: &Object) -> Result<Object> {
    define(
        fixtypes,
        naming,
        &[FtyHeader::parse(naming, name_of(event.car()), event.cdr(), None)?],
        None,
    )
}

pub fn deftypes(fixtypes: &mut Fixtypes, naming: Naming, event: &Object) -> Result<Object> {
    let shared = Arguments::parse(event.cdr().cdr(), &[SHARED])?;
    let header = |form: &Object| match form.is_cons() {
        true => FtyHeader::parse(naming, name_of(form.car()), form.cdr(), shared.given("XVAR")),
        false => Err(fault(format!("a type was expected, not {}", show(form)))),
    };
    let members: Vec<FtyHeader> = shared.positional.iter().map(header).try_collect()?;
    define(fixtypes, naming, &members, Some(&shared))
}

fn define(
    fixtypes: &mut Fixtypes,
    naming: Naming,
    members: &[FtyHeader],
    shared: Option<&Arguments>,
) -> Result<Object> {
    let mut group = FtyGroup { fixtypes, naming, members, is_recursive: false };
    let bodies: Vec<Bodies> = members.iter().map(|it| (it.build)(&mut group, it)).try_collect()?;
    let has_counts = match (shared, members) {
        (None, [only]) => {
            let is_on_request = matches!(only.kind, "DEFPROD" | "DEFSET" | "DEFOMAP");
            only.options.is_on("COUNT") || (group.is_recursive && !is_on_request)
        }
        _ => !shared.is_some_and(|it| it.is_on("NO-COUNT")),
    };
    let options = || shared.into_iter().chain(members.iter().map(|it| &it.options));
    let given = |key| options().filter_map(move |it| it.get(key)).flat_map(Object::iter).cloned();
    let each = || members.iter().zip(&bodies);
    let together = |definition: &dyn Fn(&FtyHeader, &Bodies) -> Option<Object>| {
        let definitions = each().filter_map(|(header, it)| definition(header, it)).collect_vec();
        form!("(mutual-recursion @definitions)", definitions)
    };
    let mut events = given("PREPWORK").collect_vec();
    events.push(together(&|header, it| Some(header.defun(header.pred, it.pred.as_ref()?))));
    events.extend(given("POST-PRED-EVENTS"));
    events.extend(bodies.iter().flat_map(|it| it.before_fix.clone()));
    events.push(together(&|header, it| Some(header.defun(header.fix, it.fix.as_ref()?))));
    for (FtyHeader { name, pred, fix, options, .. }, it) in each() {
        let equiv = options.name_or("EQUIV", naming.affixed("", *name, "-EQUIV"))?;
        events
            .extend((!naming.is_defined(equiv)).then(|| equivalence(equiv, *fix, form!("equal"))));
        fixtypes.add(*name, *pred, *fix, it.tags.clone());
    }
    events.extend(given("POST-FIX-EVENTS"));
    events.extend(bodies.iter().flat_map(|it| it.after_fix.clone()));
    if has_counts {
        events.push(together(&|header, it| Some(header.defun(header.count?, &it.count))));
    }
    events.extend(given("POST-EVENTS"));
    events.extend(options().flat_map(|it| it.events.iter().cloned()));
    Ok(form!("(encapsulate () (logic) @events)", events))
}

fn equivalence(name: Symbol, fix: Symbol, equal: Object) -> Object {
    form!("(defun $name (x y) ($equal ($fix x) ($fix y)))", name, equal, fix)
}

pub fn deffixtype(fixtypes: &mut Fixtypes, naming: Naming, event: &Object) -> Result<Object> {
    let known = "PRED FIX EQUIV DEFINE EXECUTABLEP FORWARD INLINE EQUAL TOPIC
        NO-REWRITE-QUOTED-CONSTANT";
    let options = Arguments::parse(event.cdr().cdr(), &[known])?;
    let named =
        |key| options.get(key).map_or_else(|| Err(fault(format!(":{key} is missing"))), symbol);
    let (fix, equiv) = (named("FIX")?, named("EQUIV")?);
    fixtypes.add(symbol(event.nth(1))?, named("PRED")?, fix, Vec::new());
    Ok(match options.is_on("DEFINE") && !naming.is_defined(equiv) {
        true => equivalence(equiv, fix, options.or("EQUAL", form!("equal"))),
        false => form!("(progn)"),
    })
}

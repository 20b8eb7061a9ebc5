//! std's recognisers and maps: `deflist`, `defalist`, `defprojection` and `defenum`.

use super::formals::{self, Formal};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::template::{all, form, substitute};

const SHARED: &str = "GUARD MODE ALREADY-DEFINEDP REST PREPWORK THEORY-HACK CHEAP";

/// A function that walks down its parameter `x`.
struct ListWalk {
    name: Symbol,
    x: Symbol,
    parameters: Object,
    names: Vec<Symbol>,
    options: Arguments,
}

impl ListWalk {
    fn parse(naming: Naming, arguments: &Object, known: &str) -> Result<ListWalk> {
        let name = symbol(arguments.car())?;
        let options = Arguments::parse(arguments.cdr(), &[SHARED, known])?;
        let parameters = options.positional.first().cloned().unwrap_or(Object::NIL);
        let names = formals::names(&Formal::parse_all(&parameters)?);
        let x = naming.symbol_beside(name, "X");
        if !names.contains(&x) {
            return Err(fault(format!("the parameters of {name} must include {x}")));
        }
        Ok(ListWalk { name, x, parameters, names, options })
    }

    /// `call`, on the `part` of `x` instead of `x`.
    fn on(&self, part: &str, call: &Object) -> Object {
        let part = form!("($part $x)", part = Symbol::acl2(part), x = self.x);
        let arguments = substitute(call.cdr(), &|name| (name == self.x).then(|| part.clone()));
        if call.is_cons() { Object::cons(call.car().clone(), arguments) } else { call.clone() }
    }

    fn again(&self) -> Object {
        self.on("CDR", &form!("($name @names)", name = self.name, names = self.names))
    }

    /// What a recogniser asks of the atom at `end`.
    fn ending(&self, end: Object) -> Object {
        if self.options.is_on("TRUE-LISTP") { form!("(null $end)", end) } else { Object::T }
    }

    fn events(&self, is_defined: bool, body: Object) -> Object {
        let ListWalk { name, parameters, options, .. } = self;
        let passed = options.pass_on(&["GUARD", "MODE", "RETURNS"]);
        let definition = match is_defined {
            true => form!("(progn)"),
            false => {
                form!("(%define $name $parameters @passed $body)", name, parameters, passed, body)
            }
        };
        let (before, rest, after) = (options.get("PREPWORK"), options.get("REST"), &options.events);
        form!("(encapsulate () @before $definition @rest @after)", before, definition, rest, after)
    }
}

pub fn deflist(naming: Naming, arguments: &Object) -> Result<Object> {
    let walk =
        ListWalk::parse(naming, arguments, "NEGATEDP TRUE-LISTP NON-EMPTYP ELEMENTP-OF-NIL")?;
    let [_, element] = walk.options.exactly("parameters and a test of one element")?;
    let (x, again, mut test) = (walk.x, walk.again(), walk.on("CAR", element));
    if walk.options.is_on("NEGATEDP") {
        test = form!("(not $test)", test);
    }
    let body = if walk.options.is_on("NON-EMPTYP") {
        let end = walk.ending(form!("(cdr $x)", x));
        form!("(and (consp $x) $test (if (consp (cdr $x)) $again $end))", x, test, again, end)
    } else {
        form!(
            "(if (consp $x) (and $test $again) $end)",
            x,
            test,
            again,
            end = walk.ending(x.into())
        )
    };
    Ok(walk.events(naming.is_defined(walk.name), body))
}

pub fn defalist(naming: Naming, arguments: &Object) -> Result<Object> {
    let walk = ListWalk::parse(naming, arguments, "KEY VAL TRUE-LISTP KEYP-OF-NIL VALP-OF-NIL")?;
    let (x, test) = (walk.x, |part, key| walk.on(part, &walk.options.or(key, Object::T)));
    let pair = form!("(consp (car $x))", x);
    let step = all([pair, test("CAAR", "KEY"), test("CDAR", "VAL"), walk.again()]);
    let body = form!("(if (consp $x) $step $end)", x, step, end = walk.ending(x.into()));
    Ok(walk.events(walk.options.is_on("ALREADY-DEFINEDP"), body))
}

pub fn defprojection(naming: Naming, arguments: &Object) -> Result<Object> {
    let known = "NIL-PRESERVINGP RESULT-TYPE RETURNS OPTIMIZE PARALLELIZE SHARE-SUFFIX";
    let walk = ListWalk::parse(naming, arguments, known)?;
    let [_, element] = walk.options.exactly("parameters and a call on one element")?;
    let (x, first, again) = (walk.x, walk.on("CAR", element), walk.again());
    let body = form!("(if (consp $x) (cons $first $again) nil)", x, first, again);
    Ok(walk.events(walk.options.is_on("ALREADY-DEFINEDP"), body))
}

pub fn defenum(naming: Naming, arguments: &Object) -> Result<Object> {
    let (name, members) = (symbol(arguments.car())?, arguments.nth(1));
    let known = "MODE DEFAULT FIX EQUIV MEMBER DISABLE-FC";
    let options = Arguments::parse(arguments.cdr().cdr(), &[known])?;
    let last = members.iter().last().ok_or_else(|| fault("the list of members is missing"))?;
    let stem = name.name().strip_suffix("-P").unwrap_or(name.name());
    let derived = |key| options.name_or(key, naming.symbol_beside(name, &format!("{stem}-{key}")));
    let x = naming.symbol_beside(name, "X");
    Ok(form!(
        "(progn (defun $name ($x) (or @tests))
                (defun $fix ($x) (if ($name $x) $x '$default))
                (%deffixtype $name :pred $name :fix $fix :equiv $equiv :define t))",
        name,
        x,
        tests = Object::list(members.iter().map(|it| form!("(equal $x '$it)", x, it))),
        fix = derived("FIX")?,
        default = options.or("DEFAULT", last.clone()),
        equiv = derived("EQUIV")?,
    ))
}

//! Types that are a part of another: subtypes, bytes and lists of one length.

use super::fixtype::Fixtypes;
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::template::form;

/// A type whose fixer keeps its objects, and has a default for the others.
struct Restriction<'a> {
    naming: Naming<'a>,
    name: Symbol,
    x: Symbol,
    options: Arguments,
}

impl<'a> Restriction<'a> {
    fn parse(naming: Naming<'a>, event: &Object, known: &str) -> Result<Restriction<'a>> {
        let name = symbol(event.nth(1))?;
        let options = Arguments::parse(event.cdr().cdr(), &["PRED FIX EQUIV", known])?;
        Ok(Restriction { naming, name, x: naming.symbol_beside(name, "X"), options })
    }

    fn required(&self, key: &str) -> Result<&Object> {
        self.options.given(key).ok_or_else(|| fault(format!(":{key} is missing")))
    }

    fn derived(&self, key: &str, suffix: &str) -> Result<Symbol> {
        self.options.name_or(key, self.naming.affixed("", self.name, suffix))
    }

    /// Without a `test`, the recogniser exists already.
    fn events(&self, test: Option<Object>, default: Object) -> Result<Object> {
        let (pred, x) = (self.derived("PRED", "-P")?, self.x);
        Ok(form!(
            "(encapsulate () (logic)
               @recogniser
               (defun $fix ($x) (if ($pred $x) $x $default))
               (%deffixtype $name :pred $pred :fix $fix :equiv $equiv :define t))",
            name = self.name,
            recogniser = test.map(|it| form!("((defun $pred ($x) $it))", pred, x, it)),
            pred,
            x,
            default,
            fix = self.derived("FIX", "-FIX")?,
            equiv = self.derived("EQUIV", "-EQUIV")?,
        ))
    }
}

pub fn defsubtype(fixtypes: &mut Fixtypes, naming: Naming, event: &Object) -> Result<Object> {
    let it = Restriction::parse(naming, event, "SUPERTYPE RESTRICTION FIX-VALUE")?;
    let wider = &fixtypes.find(symbol(it.required("SUPERTYPE")?)?)?.pred;
    let own = it.required("RESTRICTION")?;
    let test = form!("(and ($wider $x) ($own $x))", wider, own, x = it.x);
    it.events(Some(test), it.options.or("FIX-VALUE", Object::NIL))
}

pub fn defbyte(_: &mut Fixtypes, naming: Naming, event: &Object) -> Result<Object> {
    let it = Restriction::parse(naming, event, "SIZE SIGNED")?;
    let (size, x) = (it.required("SIZE")?, it.x);
    let test = match it.options.is_on("SIGNED") {
        true => form!("(signed-byte-p $size $x)", size, x),
        false => form!("(unsigned-byte-p $size $x)", size, x),
    };
    let is_new = !naming.is_defined(it.derived("PRED", "-P")?);
    it.events(is_new.then_some(test), Object::Int(0))
}

pub fn deflist_of_len(fixtypes: &mut Fixtypes, naming: Naming, event: &Object) -> Result<Object> {
    let it = Restriction::parse(naming, event, "LIST-TYPE LENGTH")?;
    let list = fixtypes.find(symbol(it.required("LIST-TYPE")?)?)?;
    let (length, x) = (it.required("LENGTH")?, it.x);
    let test = form!("(and ($pred $x) (equal (len $x) $length))", pred = list.pred, x, length);
    it.events(Some(test), form!("($fix (take $length $x))", fix = list.fix, length, x))
}

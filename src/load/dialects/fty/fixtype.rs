//! The table of fixtypes: types with a function that forces any object into them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bitstruct::BitTypes;
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::arguments::fault;
use crate::load::dialects::recorded;
use crate::load::template::form;

pub struct Fixtype {
    pub name: Symbol,
    /// This and `fix` are what stands at the head of a call.
    pub pred: Object,
    pub fix: Object,
    /// The keywords that its objects begin with, if it is a tagged type that was read from source.
    pub tags: Vec<Object>,
}

#[derive(Clone, Default)]
pub struct Fixtypes {
    by_name: FxHashMap<Symbol, Rc<Fixtype>>,
    by_pred: FxHashMap<Symbol, Rc<Fixtype>>,
    pub bitstructs: BitTypes,
}

impl Fixtypes {
    pub fn add(&mut self, name: Symbol, pred: Symbol, fix: Symbol, tags: Vec<Object>) {
        let fixtype = Rc::new(Fixtype { name, pred: pred.into(), fix: fix.into(), tags });
        self.by_name.insert(name, fixtype.clone());
        self.by_pred.insert(pred, fixtype);
    }

    /// Takes a type from the record that the real `deffixtype` made.
    pub fn note(&mut self, record: &Object) {
        let fields = ["NAME", "PRED", "FIX"].map(|field| recorded(record, field).as_symbol());
        if let [Some(name), Some(pred), Some(fix)] = fields {
            self.add(name, pred, fix, Vec::new());
        }
    }

    /// The type with this name or recogniser.
    pub fn find(&self, name: Symbol) -> Result<Rc<Fixtype>> {
        let known = self.by_name.get(&name).or_else(|| self.by_pred.get(&name)).cloned();
        known.or_else(|| base_type(name).map(Rc::new)).ok_or_else(|| {
            let help = "include the book that defines it, or declare it with fty::deffixtype";
            fault(format!("{name} is not a known fixtype")).with_help(help)
        })
    }
}

/// The base types, for when their book is not at hand. Each row has the name, the recogniser,
/// and what other objects are fixed to.
fn base_type(wanted: Symbol) -> Option<Fixtype> {
    let rows = form!(
        r#"((nat natp 0) (int integerp 0) (rational rationalp 0) (acl2-number acl2-numberp 0)
            (pos posp 1) (bit bitp 0) (string stringp "") (symbol symbolp '||) (bool booleanp t)
            (character characterp (code-char 0)) (true-list true-listp (true-list-fix x))
            (any any-p x))"#
    );
    let row = rows.iter().find(|row| row.iter().take(2).any(|it| *it == wanted.into()))?;
    let name = row.car().as_symbol()?;
    let pred = if name.name() == "ANY" { form!("(lambda (x) t)") } else { row.nth(1).clone() };
    let fix = form!("(lambda (x) (if ($pred x) x $default))", pred, default = row.nth(2));
    Some(Fixtype { name, pred, fix, tags: Vec::new() })
}

/// `term` fixed to `fixtype`, if there is one.
pub fn fixed(fixtype: &Option<Rc<Fixtype>>, term: Object) -> Object {
    fixtype.as_ref().map_or(term.clone(), |it| form!("($fix $term)", fix = it.fix, term))
}

/// Whether `term` is of `fixtype`, if there is one.
pub fn test(fixtype: &Option<Rc<Fixtype>>, term: Object) -> Object {
    fixtype.as_ref().map_or(Object::T, |it| form!("($pred $term)", pred = it.pred, term))
}

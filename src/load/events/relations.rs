//! The theorems that `defequiv`, `defrefinement` and `defcong` stand for.

use super::Events;
use crate::lisp::{Object, Symbol};
use crate::load::syntax::name_of;
use crate::load::template::form;
use crate::load::{Result, syntax};

impl Events<'_> {
    /// A malformed one stays a claim, so that its fault is reported as that claim's.
    pub(super) fn relation_claim(&mut self, event: &Object) {
        match self.relation_theorem(event) {
            Ok(theorem) => self.named_claim(&theorem),
            Err(fault) => self.record(None, event, Some(fault)).is_unread = true,
        }
    }

    fn relation_theorem(&self, event: &Object) -> Result<Object> {
        let kind = name_of(event.car());
        let own = |name: &str| self.loader.package.intern(name);
        let relation = |at: usize| {
            let fault = || self.fault(format!("{kind} needs the name of a relation"));
            event.iter().nth(at).and_then(Object::as_symbol).ok_or_else(fault)
        };
        let (first, [x, y, z]) = (relation(1)?, ["X", "Y", "Z"].map(own));
        let (name, formula, arguments) = match kind {
            "DEFEQUIV" => {
                let formula = form!(
                    "(and (booleanp ($e $x $y)) ($e $x $x)
                          (implies ($e $x $y) ($e $y $x))
                          (implies (and ($e $x $y) ($e $y $z)) ($e $x $z)))",
                    e = first,
                    x,
                    y,
                    z
                );
                (format!("{}-IS-AN-EQUIVALENCE", first.name()), formula, 1)
            }
            "DEFREFINEMENT" => {
                let second = relation(2)?;
                let formula =
                    form!("(implies ($first $x $y) ($second $x $y))", first, second, x, y);
                (format!("{}-REFINES-{}", first.name(), second.name()), formula, 2)
            }
            _ => {
                let (second, call) = (relation(2)?, event.nth(3));
                let variables = syntax::variables(call.cdr(), self.place)?;
                let position = match event.nth(4) {
                    Object::Int(it) => usize::try_from(*it).unwrap_or(0),
                    _ => 0,
                };
                let old = position.checked_sub(1).and_then(|at| variables.get(at));
                let (function, &old) = call.car().as_symbol().zip(old).ok_or_else(|| {
                    self.fault("DEFCONG needs a call on variables, and the position of one of them")
                })?;
                let new = own(&format!("{}-EQUIV", old.name()));
                let changed: Vec<Symbol> =
                    variables.iter().map(|it| if *it == old { new } else { *it }).collect();
                let formula = form!(
                    "(implies ($first $old $new) ($second $call ($function @changed)))",
                    first,
                    second,
                    old,
                    new,
                    call,
                    function,
                    changed
                );
                let [first, second, function] = [first, second, function].map(Symbol::name);
                (format!("{first}-IMPLIES-{second}-{function}-{position}"), formula, 4)
            }
        };
        let options = event.tails().nth(arguments + 1).unwrap_or(&Object::NIL);
        let given = syntax::keyword_value(options, "EVENT-NAME").filter(|it| !it.is_nil());
        let name = given.cloned().unwrap_or_else(|| own(&name).into());
        Ok(form!("(defthm $name $formula :rule-classes nil)", name, formula))
    }
}

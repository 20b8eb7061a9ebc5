//! One alternative of a sum: its test, its fixer, its accessors and its constructor.

use std::rc::Rc;

use itertools::Itertools;

use super::fixtype::{Fixtype, fixed, test};
use super::{FtyGroup, FtyHeader};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault};
use crate::load::dialects::std_util::record;
use crate::load::template::{all, form};

pub struct FtyField {
    pub name: Symbol,
    pub fixtype: Option<Rc<Fixtype>>,
    /// Where it is in the type's variable.
    pub path: Object,
    pub accessor: Symbol,
    pub default: Option<Object>,
    /// Its value in terms of all fields, such that the product's requirement holds.
    pub reqfix: Option<Object>,
}

pub struct FtyProduct {
    pub kind: Object,
    /// Chooses this product, unless an earlier one is chosen.
    pub condition: Object,
    pub shape: Object,
    pub fields: Vec<FtyField>,
    pub type_name: Symbol,
    pub constructor: Symbol,
    pub construction: Object,
    /// Of these, `:require`, `:count-incr` and those about macros are read here.
    pub options: Arguments,
}

impl FtyProduct {
    fn bind(&self, value: impl Fn(&FtyField) -> Option<Object>, body: &Object) -> Object {
        let binding =
            |it: &FtyField| Some(form!("($name $value)", name = it.name, value = value(it)?));
        let bindings = self.fields.iter().filter_map(binding).collect_vec();
        form!("(let $bindings $body)", bindings, body)
    }

    fn with_fixed_fields(&self, body: &Object) -> Object {
        self.bind(|it| Some(fixed(&it.fixtype, it.path.clone())), body)
    }

    /// The construction, from fields that have their types but may not meet the requirement.
    fn repaired(&self) -> Object {
        self.bind(|it| it.reqfix.clone(), &self.construction)
    }

    pub fn recogniser(&self) -> Object {
        let types = self.fields.iter().map(|it| test(&it.fixtype, it.path.clone()));
        let required = self.options.get("REQUIRE");
        let required = required.map(|term| self.bind(|it| Some(it.path.clone()), term));
        form!("(and $shape $rest)", shape = self.shape, rest = all(types.chain(required)))
    }

    pub fn fixer(&self) -> Object {
        self.with_fixed_fields(&self.repaired())
    }

    pub fn count(&self, group: &FtyGroup, x: Symbol) -> Object {
        let part =
            |it: &FtyField| group.count(&it.fixtype, form!("($get $x)", get = it.accessor, x));
        let parts = self.fields.iter().filter_map(part).collect_vec();
        let fields = if parts.is_empty() { 0 } else { self.fields.len() };
        let own = 1 + fields + usize::from(self.options.is_on("COUNT-INCR"));
        form!("(+ $own @parts)", own, parts)
    }

    /// The accessors, the constructor and the macros. `is_chosen` holds of this product's objects;
    /// the accessors take any other for `nil`.
    pub fn events(
        &self,
        naming: Naming,
        header: &FtyHeader,
        is_chosen: &Object,
    ) -> Result<Vec<Object>> {
        let (x, constructor) = (header.x, self.constructor);
        let (mut events, mut slots) = (Vec::new(), Vec::new());
        for field in &self.fields {
            if field.name == x {
                let message = format!("the field {x} has the name of the type's own variable");
                return Err(fault(message).with_help("rename it, or give the type an :xvar"));
            }
            let mut value = match &field.reqfix {
                Some(term) => self.with_fixed_fields(term),
                None => fixed(&field.fixtype, field.path.clone()),
            };
            if *is_chosen != Object::T {
                value = form!("(let (($x (and $is_chosen $x))) $value)", x, is_chosen, value);
            }
            let (name, pred) = (field.accessor, header.pred);
            events.push(form!(
                "(defun $name ($x) (declare (xargs :guard ($pred $x))) $value)",
                name,
                x,
                pred,
                value
            ));
            slots.push(record::slot(field.name, field.accessor, field.default.as_ref()));
        }
        let names = self.fields.iter().map(|it| it.name).collect_vec();
        let typed =
            |it: &FtyField| it.fixtype.is_some().then(|| fixed(&it.fixtype, it.name.into()));
        let body = self.bind(typed, &self.repaired());
        events.push(form!("(defun $constructor $names $body)", constructor, names, body));
        let extra = record::extra_slots(naming, self.type_name, &self.options)?;
        events.push(record::binder(naming, constructor, &slots, &extra));
        if !self.options.is_on("NO-CTOR-MACROS") {
            events.push(record::maker(naming, constructor, &slots));
            events.push(record::changer(naming, constructor, &slots));
        }
        Ok(events)
    }
}

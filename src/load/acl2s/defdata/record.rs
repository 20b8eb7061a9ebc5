//! Records: maps from the fields' keywords, and from `:0tag` to the record's name.
//!
//! ACL2s defines them by `mget` and `mset`, which compare keys by name at each step. Here the keys
//! are sorted once, and those two are left for objects that do not have the record's layout.

use itertools::Itertools;

use super::parse::Clique;
use super::{Field, Type, function};
use crate::lisp::{Object, Symbol};
use crate::load::Loader;
use crate::load::library::template::{all, form};
use crate::logic::Record;

pub const TAG: &str = "0TAG";

/// A case for each set of absent fields gives an exact shape, but doubles the code with each field.
const MAX_CASE_SPLITS: usize = 5;

/// A key of the record. One whose value is `nil` is left out.
struct Slot {
    key: Symbol,
    of: Type,
    may_be_absent: bool,
}

fn key(field: &Field) -> Symbol {
    Symbol::keyword(field.name.name())
}

/// Whether `x` starts with the slot.
fn starts_with(slot: &Slot) -> Object {
    form!("(and (consp x) (consp (car x)) (eq (caar x) $key))", key = slot.key)
}

/// `body`, with `x` moved past the slot.
fn after(slot: &Slot, body: Object) -> Object {
    match slot.may_be_absent {
        true => form!("(let ((x (if $here (cdr x) x))) $body)", here = starts_with(slot), body),
        false => form!("(let ((x (cdr x))) $body)", body),
    }
}

/// Whether `x` has these slots alone, and each value passes its test.
fn layout_test(slots: &[Slot], test: impl Fn(&Type, &Object) -> Object) -> Object {
    let is_by_cases = slots.iter().filter(|slot| slot.may_be_absent).count() <= MAX_CASE_SPLITS;
    slots.iter().rfold(form!("(eq x nil)"), |rest, slot| {
        let (here, present) =
            (starts_with(slot), all([form!("(cdar x)"), test(&slot.of, &form!("(cdar x)"))]));
        let absent = if slot.may_be_absent { test(&slot.of, &Object::NIL) } else { Object::NIL };
        if slot.may_be_absent && is_by_cases {
            return form!(
                "(if $here (and $present (let ((x (cdr x))) $rest)) (and $absent $rest))",
                here,
                present,
                absent,
                rest
            );
        }
        let rest = after(slot, rest);
        form!("(and (if $here $present $absent) $rest)", here, present, absent, rest)
    })
}

/// The value of `key` in an `x` that has the layout.
fn selection(slots: &[Slot], key: Symbol) -> Object {
    let index = slots.iter().position(|slot| slot.key == key).expect("each field has a slot");
    let value = match slots[index].may_be_absent {
        true => form!("(and $here (cdar x))", here = starts_with(&slots[index])),
        false => form!("(cdar x)"),
    };
    slots[..index].iter().rfold(value, |body, slot| after(slot, body))
}

/// The record of `values`, which are terms, each with its key.
fn construction(name: Symbol, values: impl Iterator<Item = (Symbol, Object)>) -> Object {
    let pairs = values.chain([(Symbol::keyword(TAG), form!("'$name", name))]);
    pairs.sorted_by_key(|pair| pair.0).rfold(Object::NIL, |rest, (key, value)| {
        form!(
            "(let ((%value $value) (%rest $rest)) (if %value (cons (cons $key %value) %rest) %rest))",
            key,
            value,
            rest
        )
    })
}

/// The record of `values`, which are objects.
pub fn object(name: Symbol, fields: &[Field], values: Vec<Object>) -> Object {
    let pairs = fields.iter().map(key).zip(values).chain([(Symbol::keyword(TAG), name.into())]);
    let pairs = pairs.filter(|pair| !pair.1.is_nil()).sorted_by_key(|pair| pair.0);
    Object::list(pairs.map(|(key, value)| Object::cons(key.into(), value)))
}

impl Loader {
    fn slots(&mut self, clique: &Clique, name: Symbol, fields: &[Field]) -> Vec<Slot> {
        let tag = (Symbol::keyword(TAG), Type::Constant(name.into()));
        let typed = fields.iter().map(|field| (key(field), field.of.clone())).chain([tag]);
        let slot = |(key, of)| Slot { key, may_be_absent: self.may_be_nil(clique, &of), of };
        typed.sorted_by_key(|pair| pair.0).map(slot).collect()
    }

    /// When in doubt, true: that only makes the code longer.
    fn may_be_nil(&mut self, clique: &Clique, of: &Type) -> bool {
        match of {
            _ if self.evaluator.stop().is_some() => true,
            Type::Constant(value) => value.is_nil(),
            Type::Known(_) => {
                self.type_constant(&clique.test(of, &Object::NIL), clique.place) != Ok(Object::NIL)
            }
            // This ends, since no member is circular.
            Type::Sibling(index) => self.may_be_nil(clique, &clique.members[*index].of),
            Type::Union(parts) => parts.iter().any(|part| self.may_be_nil(clique, part)),
            Type::List(_) | Type::Set(_) | Type::Map(_) => true,
            Type::Cons(_) | Type::Range(_) | Type::Record(_) => false,
        }
    }

    pub(super) fn record_test(
        &mut self,
        clique: &Clique,
        name: Symbol,
        fields: &[Field],
    ) -> Object {
        layout_test(&self.slots(clique, name, fields), |of, x| clique.test(of, x))
    }

    /// The constructor, and each field's accessor and modifier.
    pub(super) fn record_functions(
        &mut self,
        clique: &Clique,
        name: Symbol,
        fields: &[Field],
    ) -> Vec<Object> {
        self.world
            .records
            .add(Record { constructor: name, fields: fields.iter().map(key).collect() });
        let slots = self.slots(clique, name, fields);
        // The space and the lower case keep the name from any of the user's.
        let has_layout = self.derived_name("", name, " layout");
        let is_record = form!("($name x)", name = self.derived_name("", name, "P"));
        let layout = layout_test(&slots, |of, x| match of {
            Type::Constant(_) => clique.test(of, x),
            _ => Object::T,
        });
        let formal = |field: &Field| Object::from(self.derived_name("", field.name, ""));
        let guard = all(fields.iter().map(|field| clique.test(&field.of, &formal(field))));
        let made = construction(name, fields.iter().map(|field| (key(field), formal(field))));
        let mut functions = vec![
            function(has_layout, form!("(x)"), Object::T, layout),
            function(name, Object::list(fields.iter().map(formal)), guard, made),
        ];
        let [mget, mset] = ["MGET", "MSET"].map(|name| self.acl2s_package().intern(name));
        for own in fields.iter().map(key) {
            let value = |it| (it, if it == own { form!("new") } else { selection(&slots, it) });
            let changed = construction(name, fields.iter().map(key).map(value));
            let get = form!(
                "(if ($has_layout x) $it ($mget $own x))",
                has_layout,
                it = selection(&slots, own),
                mget,
                own
            );
            let set = form!(
                "(if ($has_layout x) $changed ($mset $own new x))",
                has_layout,
                changed,
                mset,
                own
            );
            let named = |prefix| self.derived_name(prefix, name, &format!("-{}", own.name()));
            functions.push(function(named(""), form!("(x)"), is_record.clone(), get));
            functions.push(function(named("SET-"), form!("(new x)"), is_record.clone(), set));
        }
        functions
    }
}

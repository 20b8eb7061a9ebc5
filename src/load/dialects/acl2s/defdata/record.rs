//! Records: maps from the fields' keywords, and from `:0tag` to the record's name.
//!
//! ACL2s defines them by `mget` and `mset`, which compare keys by name at each step. Here the keys
//! are sorted once, and those two are left for objects that do not have the record's layout.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::parse::TypeGroup;
use super::{DataType, RecordField, function};
use crate::lisp::{Object, Symbol};
use crate::load::dialects::acl2s::Host;
use crate::load::template::{all, form, forwarding_macro};
use crate::logic::RecordType;

pub const TAG: &str = "0TAG";

/// A case for each set of absent fields gives an exact shape, but doubles the code with each field.
const MAX_CASE_SPLITS: usize = 5;

/// A modifier that is spelt out is cubic in the number of fields, so wider records search instead.
const MAX_SPELT_FIELDS: usize = 12;

/// A key of the record. One whose value is `nil` is left out.
struct RecordSlot {
    key: Symbol,
    of: DataType,
    may_be_absent: bool,
}

fn key(field: &RecordField) -> Symbol {
    Symbol::keyword(field.name.name())
}

/// Whether `x` starts with the slot.
fn starts_with(slot: &RecordSlot) -> Object {
    form!("(and (consp x) (consp (car x)) (eq (caar x) $key))", key = slot.key)
}

/// `body`, with `x` moved past the slot.
fn after(slot: &RecordSlot, body: Object) -> Object {
    match slot.may_be_absent {
        true => form!("(let ((x (if $here (cdr x) x))) $body)", here = starts_with(slot), body),
        false => form!("(let ((x (cdr x))) $body)", body),
    }
}

/// Whether `x` has these slots alone, and each value passes its test.
fn layout_test(slots: &[RecordSlot], test: impl Fn(&DataType, &Object) -> Object) -> Object {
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
fn selection(slots: &[RecordSlot], key: Symbol) -> Object {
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
pub fn object(name: Symbol, fields: &[RecordField], values: Vec<Object>) -> Object {
    let pairs = fields.iter().map(key).zip(values).chain([(Symbol::keyword(TAG), name.into())]);
    let pairs = pairs.filter(|pair| !pair.1.is_nil()).sorted_by_key(|pair| pair.0);
    Object::list(pairs.map(|(key, value)| Object::cons(key.into(), value)))
}

impl dyn Host {
    fn slots(
        &mut self,
        group: &TypeGroup,
        name: Symbol,
        fields: &[RecordField],
    ) -> Vec<RecordSlot> {
        let tag = (Symbol::keyword(TAG), DataType::Constant(name.into()));
        let typed = fields.iter().map(|field| (key(field), field.of.clone())).chain([tag]);
        let slot = |(key, of)| RecordSlot { key, may_be_absent: self.may_be_nil(group, &of), of };
        typed.sorted_by_key(|pair| pair.0).map(slot).collect()
    }

    /// When in doubt, true: that only makes the code longer.
    fn may_be_nil(&mut self, group: &TypeGroup, of: &DataType) -> bool {
        let (mut pending, mut seen) = (vec![of], FxHashSet::default());
        while let Some(of) = pending.pop() {
            match of {
                DataType::Sibling(at) => {
                    pending.extend(seen.insert(at).then(|| &group.members[*at].of))
                }
                DataType::Union(parts) => pending.extend(parts),
                DataType::Cons(_) | DataType::Range(_) | DataType::Record(_) => {}
                DataType::Constant(value) if !value.is_nil() => {}
                DataType::Known(_)
                    if self.evaluate(&group.test(of, &Object::NIL), group.place)
                        == Ok(Object::NIL) => {}
                _ => return true,
            }
        }
        false
    }

    pub(super) fn record_test(
        &mut self,
        group: &TypeGroup,
        name: Symbol,
        fields: &[RecordField],
    ) -> Object {
        layout_test(&self.slots(group, name, fields), |of, x| group.test(of, x))
    }

    /// The constructor, and each field's accessor and modifier, and the binder for `b*`.
    pub(super) fn record_functions(
        &mut self,
        group: &TypeGroup,
        name: Symbol,
        fields: &[RecordField],
    ) -> Vec<Object> {
        self.add_record(RecordType { constructor: name, fields: fields.iter().map(key).collect() });
        let slots = self.slots(group, name, fields);
        // The space and the lower case keep the name from any of the user's.
        let has_layout = self.derived_name("", name, " layout");
        let is_record = form!("($name x)", name = self.derived_name("", name, "P"));
        let layout = layout_test(&slots, |of, x| match of {
            DataType::Constant(_) => group.test(of, x),
            _ => Object::T,
        });
        let formal = |field: &RecordField| Object::from(self.derived_name("", field.name, ""));
        let guard = all(fields.iter().map(|field| group.test(&field.of, &formal(field))));
        let made = construction(name, fields.iter().map(|field| (key(field), formal(field))));
        let mut functions = vec![
            function(has_layout, form!("(x)"), Object::T, layout),
            function(name, Object::list(fields.iter().map(formal)), guard, made),
        ];
        let [mget, mset] = ["MGET", "MSET"].map(|name| self.acl2s_package().intern(name));
        let mut names = vec![name];
        for own in fields.iter().map(key) {
            let (get, set) =
                (form!("($mget $own x)", mget, own), form!("($mset $own new x)", mset, own));
            let if_laid_out =
                |it, other| form!("(if ($has_layout x) $it $other)", has_layout, it, other);
            let (get, set) = if fields.len() > MAX_SPELT_FIELDS {
                (if_laid_out(form!("(cdr (assoc-equal $own x))", own), get), set)
            } else {
                let value = |it| (it, if it == own { form!("new") } else { selection(&slots, it) });
                let changed = construction(name, fields.iter().map(key).map(value));
                (if_laid_out(selection(&slots, own), get), if_laid_out(changed, set))
            };
            let named = |prefix| self.derived_name(prefix, name, &format!("-{}", own.name()));
            functions.push(function(named(""), form!("(x)"), is_record.clone(), get));
            functions.push(function(named("SET-"), form!("(new x)"), is_record.clone(), set));
            names.push(named(""));
        }
        let binder = self.naming().affixed("PATBIND-", name, "");
        functions.push(forwarding_macro(binder, "BIND-PARTS", form!("(@names)", names)));
        functions
    }
}

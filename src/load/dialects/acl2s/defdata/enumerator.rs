//! Enumerators. They have a value only where we know which one ACL2s gives.

use super::parse::{GroupMember, TypeGroup};
use super::{DataType, NumberRange, function, record};
use crate::budget::deep;
use crate::lisp::{Object, number};
use crate::load::dialects::acl2s::Host;
use crate::load::template::form;

impl dyn Host {
    /// `nth-NAME-builtin` and `nth-NAME`.
    pub(super) fn enumerators(&self, member: &GroupMember, first: Option<&Object>) -> [Object; 2] {
        let name = self.derived_name("NTH-", member.name, "-BUILTIN");
        let unknown = form!("(%undetermined $name)", name);
        let body = match (member.of.constants(), first) {
            (Some(all), Some(_)) => {
                form!(
                    "(if (natp n) (nth (mod n $size) '$all) $unknown)",
                    size = all.len(),
                    all,
                    unknown
                )
            }
            (_, Some(first)) => form!("(if (equal n 0) '$first $unknown)", first, unknown),
            _ => unknown,
        };
        let names = [name, self.derived_name("NTH-", member.name, "")];
        names.map(|name| function(name, form!("(n)"), form!("(natp n)"), body.clone()))
    }
}

impl TypeGroup {
    /// The value of the member's enumerator at 0.
    pub(super) fn first(&self, index: usize) -> Option<Object> {
        self.first_of(&DataType::Sibling(index), &mut vec![None; self.members.len()])
    }

    /// `known` has the members that were met. One that is still being worked on has no value.
    fn first_of(&self, of: &DataType, known: &mut [Option<Option<Object>>]) -> Option<Object> {
        deep(|| match of {
            DataType::Constant(value) => Some(value.clone()),
            DataType::Known(earlier) => earlier.first.clone(),
            DataType::Sibling(index) if known[*index].is_some() => known[*index].clone()?,
            DataType::Sibling(index) => {
                known[*index] = Some(None);
                let first = match &self.members[*index] {
                    GroupMember { name, of: DataType::Record(fields), .. } => {
                        let values = fields.iter().map(|field| self.first_of(&field.of, known));
                        Some(record::object(*name, fields, values.collect::<Option<_>>()?))
                    }
                    member => self.first_of(&member.of, known),
                };
                known[*index] = Some(first.clone());
                first
            }
            // ACL2s puts the alternatives that do not recur first.
            DataType::Union(parts) => {
                let base = parts.iter().find(|part| !self.recurs(part));
                self.first_of(base.or(parts.first())?, known)
            }
            DataType::Cons(parts) => Some(Object::cons(
                self.first_of(&parts[0], known)?,
                self.first_of(&parts[1], known)?,
            )),
            DataType::Range(range) => range.first(),
            DataType::List(_) | DataType::Set(_) | DataType::Map(_) => Some(Object::NIL),
            DataType::Record(_) => None,
        })
    }

    /// Whether it mentions a type that heads one of the event's definitions.
    fn recurs(&self, of: &DataType) -> bool {
        deep(|| match of {
            DataType::Sibling(index) => *index < self.definitions || self.holds_definition(*index),
            DataType::Union(parts) => parts.iter().any(|part| self.recurs(part)),
            DataType::Cons(parts) => parts.iter().any(|part| self.recurs(part)),
            _ => false,
        })
    }

    fn holds_definition(&self, index: usize) -> bool {
        let DataType::Record(fields) = &self.members[index].of else { return true };
        fields.iter().any(|field| matches!(field.of, DataType::Sibling(_)))
    }
}

impl NumberRange {
    fn first(&self) -> Option<Object> {
        match self.low.as_ref()? {
            (low, false) if self.high.is_some() => Some(low.clone()),
            (low, true) if self.is_integer && self.high.is_some() => {
                Some(number::add(low, &Object::Int(1)))
            }
            _ => None,
        }
    }
}

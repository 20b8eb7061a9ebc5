//! Enumerators. They have a value only where we know which one ACL2s gives.

use super::parse::{Clique, Member};
use super::{Range, Type, function, record};
use crate::budget::deep;
use crate::lisp::{Object, number};
use crate::load::library::template::form;
use crate::load::{Loader, open};

impl Loader {
    /// `nth-NAME-builtin` and `nth-NAME`.
    pub(super) fn enumerators(&self, member: &Member, first: Option<&Object>) -> [Object; 2] {
        let name = self.derived_name("NTH-", member.name, "-BUILTIN");
        let unknown = form!("($head $name)", head = open::undetermined(), name);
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

impl Clique {
    /// The value of the member's enumerator at 0.
    pub(super) fn first(&self, index: usize) -> Option<Object> {
        self.first_of(&Type::Sibling(index), &mut vec![None; self.members.len()])
    }

    /// `known` has the members that were met. One that is still being worked on has no value.
    fn first_of(&self, of: &Type, known: &mut [Option<Option<Object>>]) -> Option<Object> {
        deep(|| match of {
            Type::Constant(value) => Some(value.clone()),
            Type::Known(earlier) => earlier.first.clone(),
            Type::Sibling(index) if known[*index].is_some() => known[*index].clone()?,
            Type::Sibling(index) => {
                known[*index] = Some(None);
                let first = match &self.members[*index] {
                    Member { name, of: Type::Record(fields), .. } => {
                        let values = fields.iter().map(|field| self.first_of(&field.of, known));
                        Some(record::object(*name, fields, values.collect::<Option<_>>()?))
                    }
                    member => self.first_of(&member.of, known),
                };
                known[*index] = Some(first.clone());
                first
            }
            // ACL2s puts the alternatives that do not recur first.
            Type::Union(parts) => {
                let base = parts.iter().find(|part| !self.recurs(part));
                self.first_of(base.or(parts.first())?, known)
            }
            Type::Cons(parts) => Some(Object::cons(
                self.first_of(&parts[0], known)?,
                self.first_of(&parts[1], known)?,
            )),
            Type::Range(range) => range.first(),
            Type::List(_) | Type::Set(_) | Type::Map(_) => Some(Object::NIL),
            Type::Record(_) => None,
        })
    }

    /// Whether it mentions a type that heads one of the event's definitions.
    fn recurs(&self, of: &Type) -> bool {
        deep(|| match of {
            Type::Sibling(index) => *index < self.definitions || self.holds_definition(*index),
            Type::Union(parts) => parts.iter().any(|part| self.recurs(part)),
            Type::Cons(parts) => parts.iter().any(|part| self.recurs(part)),
            _ => false,
        })
    }

    fn holds_definition(&self, index: usize) -> bool {
        let Type::Record(fields) = &self.members[index].of else { return true };
        fields.iter().any(|field| matches!(field.of, Type::Sibling(_)))
    }
}

impl Range {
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

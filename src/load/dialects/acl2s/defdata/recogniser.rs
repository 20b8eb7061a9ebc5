//! Recognisers. They only take conses apart and test the parts, which `shape` follows exactly.

use super::parse::{GroupMember, TypeGroup};
use super::{DataType, NumberRange, function};
use crate::budget::deep;
use crate::lisp::Object;
use crate::load::dialects::acl2s::Host;
use crate::load::template::{all, form};

/// A longer enumeration is searched, where a shorter one is tested case by case.
const MAX_CASES: usize = 64;

impl dyn Host {
    pub(super) fn recogniser(&mut self, group: &TypeGroup, member: &GroupMember) -> Object {
        let again = form!("($name (cdr x))", name = member.recogniser);
        let (acl2s, element) = (self.acl2s_package(), form!("(car x)"));
        let each = |tests: Vec<Object>| form!("(if (consp x) (and @tests) (eq x nil))", tests);
        let rises = |this: Object, next: Object| {
            form!("(or (atom (cdr x)) ($less $this $next))", less = acl2s.intern("<<"), this, next)
        };
        let body = match &member.of {
            DataType::List(of) => each(vec![group.test(of, &element), again]),
            DataType::Set(of) => {
                each(vec![group.test(of, &element), again, rises(element, form!("(cadr x)"))])
            }
            DataType::Map(parts) => each(vec![
                form!("(consp (car x))"),
                group.test(&parts[0], &form!("(caar x)")),
                form!("($is_key (caar x))", is_key = acl2s.intern("%IS-MAP-KEY")),
                form!("(cdar x)"),
                group.test(&parts[1], &form!("(cdar x)")),
                again,
                rises(form!("(caar x)"), form!("(caadr x)")),
            ]),
            DataType::Record(fields) => self.record_test(group, member.name, fields),
            other => group.test(other, &form!("x")),
        };
        function(member.recogniser, form!("(x)"), Object::T, body)
    }
}

impl TypeGroup {
    /// A term for whether `x` is of the type, which is not one that needs a function of its own.
    pub(super) fn test(&self, of: &DataType, x: &Object) -> Object {
        deep(|| match of {
            DataType::Constant(value) => form!("(equal $x $it)", x, it = value.as_constant_form()),
            DataType::Known(known) => form!("($name $x)", name = known.recogniser, x),
            DataType::Sibling(index) => {
                form!("($name $x)", name = self.members[*index].recogniser, x)
            }
            DataType::Union(parts) => match of.constants().filter(|it| it.len() > MAX_CASES) {
                Some(members) => form!("(and (member-equal $x '$members) t)", x, members),
                None => {
                    let tests: Vec<_> = parts.iter().map(|part| self.test(part, x)).collect();
                    form!("(or @tests)", tests)
                }
            },
            DataType::Cons(parts) => all([
                form!("(consp $x)", x),
                self.test(&parts[0], &form!("(car $x)", x)),
                self.test(&parts[1], &form!("(cdr $x)", x)),
            ]),
            DataType::Range(range) => range.test(x),
            DataType::List(_) | DataType::Set(_) | DataType::Map(_) | DataType::Record(_) => {
                unreachable!("the parser makes a member of each")
            }
        })
    }
}

impl DataType {
    /// Its objects, if it lists them.
    pub(super) fn constants(&self) -> Option<Vec<Object>> {
        let constant =
            |it: &DataType| if let DataType::Constant(it) = it { Some(it.clone()) } else { None };
        match self {
            DataType::Union(parts) => parts.iter().map(constant).collect(),
            other => Some(vec![constant(other)?]),
        }
    }
}

impl NumberRange {
    fn test(&self, x: &Object) -> Object {
        let below = |a: &Object, b: &Object, is_strict| match is_strict {
            true => form!("(< $a $b)", a, b),
            false => form!("(<= $a $b)", a, b),
        };
        let kind =
            if self.is_integer { form!("(integerp $x)", x) } else { form!("(rationalp $x)", x) };
        let low = self.low.iter().map(|(bound, is_strict)| below(bound, x, *is_strict));
        let high = self.high.iter().map(|(bound, is_strict)| below(x, bound, *is_strict));
        all([kind].into_iter().chain(low).chain(high))
    }
}

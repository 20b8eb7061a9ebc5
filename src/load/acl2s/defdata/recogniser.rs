//! Recognisers. They only take conses apart and test the parts, which `shape` follows exactly.

use super::parse::{Clique, Member};
use super::{Range, Type, function};
use crate::budget::deep;
use crate::lisp::Object;
use crate::load::Loader;
use crate::load::library::template::{all, form};

/// A longer enumeration is searched, where a shorter one is tested case by case.
const MAX_CASES: usize = 64;

impl Loader {
    pub(super) fn recogniser(&mut self, clique: &Clique, member: &Member) -> Object {
        let again = form!("($name (cdr x))", name = member.recogniser);
        let (acl2s, element) = (self.acl2s_package(), form!("(car x)"));
        let each = |tests: Vec<Object>| form!("(if (consp x) (and @tests) (eq x nil))", tests);
        let rises = |this: Object, next: Object| {
            form!("(or (atom (cdr x)) ($less $this $next))", less = acl2s.intern("<<"), this, next)
        };
        let body = match &member.of {
            Type::List(of) => each(vec![clique.test(of, &element), again]),
            Type::Set(of) => {
                each(vec![clique.test(of, &element), again, rises(element, form!("(cadr x)"))])
            }
            Type::Map(parts) => each(vec![
                form!("(consp (car x))"),
                clique.test(&parts[0], &form!("(caar x)")),
                form!("($is_key (caar x))", is_key = acl2s.intern("%IS-MAP-KEY")),
                form!("(cdar x)"),
                clique.test(&parts[1], &form!("(cdar x)")),
                again,
                rises(form!("(caar x)"), form!("(caadr x)")),
            ]),
            Type::Record(fields) => self.record_test(clique, member.name, fields),
            other => clique.test(other, &form!("x")),
        };
        function(member.recogniser, form!("(x)"), Object::T, body)
    }
}

impl Clique {
    /// A term for whether `x` is of the type, which is not one that needs a function of its own.
    pub(super) fn test(&self, of: &Type, x: &Object) -> Object {
        deep(|| match of {
            Type::Constant(value) => form!("(equal $x $it)", x, it = value.as_constant_form()),
            Type::Known(known) => form!("($name $x)", name = known.recogniser, x),
            Type::Sibling(index) => form!("($name $x)", name = self.members[*index].recogniser, x),
            Type::Union(parts) => match of.constants().filter(|it| it.len() > MAX_CASES) {
                Some(members) => form!("(and (member-equal $x '$members) t)", x, members),
                None => {
                    let tests: Vec<_> = parts.iter().map(|part| self.test(part, x)).collect();
                    form!("(or @tests)", tests)
                }
            },
            Type::Cons(parts) => all([
                form!("(consp $x)", x),
                self.test(&parts[0], &form!("(car $x)", x)),
                self.test(&parts[1], &form!("(cdr $x)", x)),
            ]),
            Type::Range(range) => range.test(x),
            Type::List(_) | Type::Set(_) | Type::Map(_) | Type::Record(_) => {
                unreachable!("the parser makes a member of each")
            }
        })
    }
}

impl Type {
    /// Its objects, if it lists them.
    pub(super) fn constants(&self) -> Option<Vec<Object>> {
        let constant =
            |it: &Type| if let Type::Constant(it) = it { Some(it.clone()) } else { None };
        match self {
            Type::Union(parts) => parts.iter().map(constant).collect(),
            other => Some(vec![constant(other)?]),
        }
    }
}

impl Range {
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

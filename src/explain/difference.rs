//! Where two objects first differ.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::budget::deep;
use crate::lisp::{Cons, Object, Symbol, sym};

/// A form that selects the place from `whole`, and what each object has there.
pub fn first_difference<'a>(
    a: &'a Object,
    b: &'a Object,
    whole: Object,
) -> (Object, &'a Object, &'a Object) {
    let mut steps = Vec::new();
    let (a, b) = differ(a, b, &mut steps, &mut FxHashSet::default()).unwrap_or((a, b));
    let select = |from, (selector, index)| Object::form(selector, [Object::Int(index), from]);
    (steps.into_iter().rfold(whole, select), a, b)
}

/// Adds the `steps` to the difference, the last first. A pair that was `seen` is equal, or the walk
/// would have ended there, so shared parts are compared once.
fn differ<'a>(
    mut a: &'a Object,
    mut b: &'a Object,
    steps: &mut Vec<(Symbol, i64)>,
    seen: &mut FxHashSet<[*const Cons; 2]>,
) -> Option<(&'a Object, &'a Object)> {
    let mut index = 0;
    while let (Object::Cons(left), Object::Cons(right)) = (a, b) {
        (!Arc::ptr_eq(left, right) && seen.insert([left, right].map(Arc::as_ptr))).then_some(())?;
        if let Some(found) = deep(|| differ(&left.car, &right.car, steps, seen)) {
            steps.push((sym!("NTH"), index));
            return Some(found);
        }
        (a, b, index) = (&left.cdr, &right.cdr, index + 1);
    }
    (a != b).then(|| {
        steps.extend((index > 0).then_some((sym!("NTHCDR"), index)));
        (a, b)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lisp::{Package, Packages, read_all};
    use crate::source::Sources;

    #[test]
    fn selects_the_innermost_difference() {
        for (text, expected) in [
            ("(a (b c d) e) (a (b c x) f)", "(NTH 2 (NTH 1 T)) D X"),
            ("(a b) (a b c)", "(NTHCDR 2 T) NIL (C)"),
            ("(a (b)) (a b)", "(NTH 1 T) (B) B"),
        ] {
            let file = Sources::default().add("", text.into());
            let both = read_all(file, &Package::acl2(), &Packages::default()).unwrap();
            let (selector, a, b) = first_difference(&both[0], &both[1], Object::T);
            assert_eq!(format!("{selector} {a} {b}"), expected);
        }
    }

    #[test]
    fn shared_parts_are_compared_once() {
        let vast = || (0..40).fold(Object::NIL, |it, _| Object::cons(it.clone(), it));
        let [a, b] = [0, 1].map(|last| Object::list([vast(), Object::Int(last)]));
        let (selector, a, b) = first_difference(&a, &b, Object::T);
        assert_eq!(format!("{selector} {a} {b}"), "(NTH 1 T) 0 1");
    }
}

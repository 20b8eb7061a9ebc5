//! Where two objects first differ.

use crate::lisp::{Object, sym};

/// A form that selects the place from `whole`, and what each object has there.
pub fn first_difference<'a>(
    mut a: &'a Object,
    mut b: &'a Object,
    whole: Object,
) -> (Object, &'a Object, &'a Object) {
    let mut selector = whole;
    while a.is_cons() && b.is_cons() {
        let mut index = 0;
        while a.is_cons() && b.is_cons() && a.car() == b.car() {
            (a, b, index) = (a.cdr(), b.cdr(), index + 1);
        }
        let is_element = a.is_cons() && b.is_cons();
        selector = Object::form(
            if is_element { sym!("NTH") } else { sym!("NTHCDR") },
            [Object::Int(index), selector],
        );
        if is_element {
            (a, b) = (a.car(), b.car());
        }
    }
    (selector, a, b)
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
}

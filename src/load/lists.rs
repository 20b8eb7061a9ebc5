//! Evaluates set operations on constant lists by hashing.
//!
//! A package's imports are unions and differences of lists of thousands of symbols. The evaluator
//! would take quadratic time over them, far more than all the rest of loading a book.

use rustc_hash::FxHashSet;

use super::syntax;
use crate::budget::deep;
use crate::lisp::{Object, Symbol};

/// The value of `form`, if it is built from constants by those operations alone.
pub fn constant_list(
    form: &Object,
    value_of: &mut dyn FnMut(Symbol) -> Option<Object>,
) -> Option<Object> {
    match form {
        _ if form.is_nil() => return Some(Object::NIL),
        Object::Symbol(name) => return value_of(*name),
        _ if !form.is_true_list() => return None,
        _ => {}
    }
    // The `-eq` and `-exec` variants differ only in their guards.
    let head = syntax::head(form);
    let variants = ["-EQ-EXEC", "-EQUAL", "-EQ", "$"];
    let stem = variants.iter().find_map(|variant| head.strip_suffix(variant));
    let operation: fn(&Object, Object) -> Object = match (stem, head, form.cdr().iter().count()) {
        (_, "QUOTE", 1) => return Some(form.nth(1).clone()),
        (Some("REMOVE-DUPLICATES"), _, 1) => {
            let list = deep(|| constant_list(form.nth(1), value_of))?;
            return list.is_true_list().then(|| without_duplicates(&list));
        }
        (_, "APPEND", _) | (_, "BINARY-APPEND", 2) => |x, y| Object::dotted(x.iter().cloned(), y),
        (Some("UNION"), _, 2..) => |x, y| Object::dotted(difference(x, &y), y),
        (Some("SET-DIFFERENCE"), _, 2) => |x, y| Object::list(difference(x, &y)),
        (Some("REMOVE"), _, 2) => |x, y| Object::list(y.iter().filter(|it| *it != x).cloned()),
        (_, "CONS", 2) => |x, y| Object::cons(x.clone(), y),
        _ => return None,
    };
    let values = form.cdr().iter().map(|argument| deep(|| constant_list(argument, value_of)));
    let values: Vec<Object> = values.collect::<Option<_>>()?;
    let is_small = values.iter().map(Object::conses).sum::<usize>() < MAX_CONSES;
    values
        .into_iter()
        .rev()
        .reduce(|y, x| if is_small { operation(&x, y) } else { y })
        .filter(|_| is_small)
}

/// Larger lists are left to the evaluator, which has limits.
const MAX_CONSES: usize = 1 << 20;

fn difference(x: &Object, y: &Object) -> Vec<Object> {
    let excluded: FxHashSet<&Object> = y.iter().collect();
    x.iter().filter(|it| !excluded.contains(it)).cloned().collect()
}

/// Keeps the last of each.
fn without_duplicates(list: &Object) -> Object {
    let (items, mut seen): (Vec<&Object>, _) = (list.iter().collect(), FxHashSet::default());
    let kept = items.into_iter().rev().filter(|item| seen.insert(*item));
    kept.fold(Object::NIL, |rest, item| Object::cons(item.clone(), rest))
}

//! A repaired property, in the notation in which it was written.

use itertools::Itertools;

use super::{acl2s, dracula};
use crate::budget::deep;
use crate::lisp::Object;
use crate::load::syntax::name_of;

/// The event with more hypotheses, and with the sub-form `edit.0` changed to `edit.1`. `None` if it
/// is no dialect's property, or lacks that sub-form.
pub fn restate(
    event: &Object,
    added_hypotheses: &[Object],
    edit: Option<(&Object, &Object)>,
) -> Option<Object> {
    let assuming = match name_of(event.car()) {
        "PROPERTY" | "PROPERTYD" => acl2s::property::assuming,
        name if dracula::property::Property::is_head(name) => dracula::property::assuming,
        _ => return None,
    };
    let event = match edit {
        // The place tells a form from its equals elsewhere.
        Some((old, new)) => replaced(event, &|it| it == old && it.place() == old.place(), new)
            .or_else(|| replaced(event, &|it| it == old, new))?,
        None => event.clone(),
    };
    if added_hypotheses.is_empty() { Some(event) } else { assuming(&event, added_hypotheses) }
}

/// `form` with its first element or sub-element that `is_old` replaced.
fn replaced(form: &Object, is_old: &impl Fn(&Object) -> bool, new: &Object) -> Option<Object> {
    let (index, item) = form.iter().enumerate().find_map(|(index, item)| {
        let changed =
            if is_old(item) { new.clone() } else { deep(|| replaced(item, is_old, new))? };
        Some((index, changed))
    })?;
    let mut items = form.iter().cloned().collect_vec();
    items[index] = item;
    Some(Object::dotted(items, form.final_cdr().clone()))
}

//! How an open function is read in a counterexample.

use itertools::Itertools;

use super::Wording;
use crate::lisp::{Object, sym};
use crate::logic::{Interpretation, Reading};

const WIDTH: usize = 88;

/// What a search found is shown in full, since users paste it.
pub fn lines(open: &Interpretation, wording: &Wording) -> Vec<String> {
    let (name, at) = (wording.name(open.name), wording.world.sources.locate(open.place));
    match (&open.found, &open.definition) {
        _ if !open.is_read() => Vec::new(),
        (Some(Reading::At(points)), _) => {
            let point = |(arguments, value): &(Vec<Object>, Object)| {
                format!("{} = {}", wording.call(open.name, arguments), wording.value(value))
            };
            let points = points.iter().map(point).join(", ");
            let line = format!("    with {points}, and any legal values of {name} elsewhere");
            Vec::from_iter((!points.is_empty()).then_some(line))
        }
        (Some(_), Some((call, body))) => {
            let event =
                Object::form(sym!("DEFUN"), [call.car(), call.cdr(), body].map(Object::clone));
            let starts = ["with"].into_iter().chain(std::iter::repeat(""));
            let mut lines = wording.lay_out(&event, WIDTH);
            lines[0] =
                lines[0].replacen(&format!("(defun {name} nil"), &format!("(defun {name} ()"), 1);
            let lines = starts.zip(lines);
            lines.map(|(start, line)| format!("    {start:4} {line}")).collect()
        }
        (_, definition) => {
            let equation = |(call, body): &_| {
                format!("{} = {}", wording.printer().print(call), wording.printer().print(body))
            };
            let what = definition.as_ref().map_or(name, equation);
            vec![format!("    with {what}, by {}, at {at}", open.source)]
        }
    }
}

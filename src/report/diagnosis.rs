//! Where the mistake most likely is, and its mend, in words and as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Wording, advice};
use crate::diagnosis::{Blame, Diagnosis, Edit, Sighting, Suspect, TracedCall};
use crate::lisp::{Object, form_length, latin1};

/// A path of calls that is longer loses its middle.
const MAX_PATH: usize = 12;

/// A longer line of source loses its ends.
const MAX_LINE: usize = 140;

/// A form that is only mentioned is cut off here.
const MAX_CITED: usize = 60;

const MAX_NAMED: usize = 3;

/// Of a larger form, only the part that changes is named.
const MAX_REPEATED_CONSES: usize = 9;

/// What the definitions have to answer for. `subject` is as in "the conjecture".
pub fn lines(
    diagnosis: &Diagnosis,
    subject: &str,
    wording: &Wording,
    in_full: bool,
) -> Vec<String> {
    let Diagnosis { blame, suspects, edits, suggestions } = diagnosis;
    let Some(first) = suspects.first() else { return Vec::new() };
    let function = wording.name(first.function);
    let mut lines = vec![match blame {
        Blame::Definition if !diagnosis.has_plausible_mend() => {
            format!(
                "help: if {subject} says what you meant, the mistake is most likely in {function}:"
            )
        }
        Blame::Definition => format!("help: the mistake is most likely in {function}:"),
        _ if suggestions.is_empty() && edits.is_empty() => {
            format!(
                "help: no small mend was found; if {subject} says what you meant, look at {function}:"
            )
        }
        _ => format!(
            "help: {subject} or a definition may be wrong; if it is a definition, most likely {function}:"
        ),
    }];
    lines.extend(excerpt(first, subject, wording));
    if let (true, Some(sighting)) = (in_full, &first.sighting) {
        lines.extend(path(&sighting.path, wording));
    }
    if let Some((best, others)) = edits.split_first() {
        lines.push(format!("help: {}:", change(best, wording)));
        lines.extend(difference(best, wording).iter().map(|line| format!("  {line}")));
        lines.push(format!("  {}", checked(best)));
        lines.extend(others.iter().map(|it| {
            format!(
                "help: or {}, in {}{}",
                change(it, wording),
                wording.name(it.function),
                wording.at(Some(it.place))
            )
        }));
    } else if suspects.len() > 1 {
        let mut others =
            suspects[1..].iter().take(if in_full { usize::MAX } else { 2 }).map(|it| {
                format!(
                    "{} in {}{}",
                    wording.printer().abbreviated(MAX_CITED).print(&it.form),
                    wording.name(it.function),
                    wording.at(Some(it.place))
                )
            });
        lines.push(format!("note: it may also be {}", others.join("; or ")));
    }
    lines
}

/// The suspect's line, with what it gave.
fn excerpt(suspect: &Suspect, subject: &str, wording: &Wording) -> Vec<String> {
    let location = wording.world.sources.locate(suspect.place);
    let (before, rest) = location.line_bytes().split_at(location.column);
    let length = form_length(&location.file.bytes[location.offset..]).unwrap_or(1).min(rest.len());
    let text = |bytes| latin1::or_utf8(bytes).replace('\t', "    ");
    let (before, form, after) = (text(before), text(&rest[..length]), text(&rest[length..]));
    let skipped = before.chars().count().saturating_sub(MAX_LINE / 2);
    let before = before.chars().skip(skipped).collect::<String>();
    let shown = format!("{before}{form}{after}").chars().take(MAX_LINE).collect::<String>();
    let (number, gap) = (location.line.to_string(), " ".repeat(location.line.to_string().len()));
    let (indent, marks) = (before.chars().count(), form.chars().count().min(MAX_LINE / 2));
    let label = if suspect.lacks_case { " a case is missing here" } else { "" };
    let mut lines = vec![
        format!("  {gap}--> {location}"),
        format!("  {number} | {}", shown.trim_end()),
        format!("  {gap} | {:indent$}{}{label}", "", "^".repeat(marks)),
    ];
    lines.extend(
        suspect.sighting.iter().map(|it| format!("  {}", sighting(suspect, it, subject, wording))),
    );
    lines
}

pub fn sighting(
    suspect: &Suspect,
    Sighting { path, gave, needed, suffices }: &Sighting,
    subject: &str,
    wording: &Wording,
) -> String {
    let within = path.last().map(|it| format!("in {}, ", call(it, wording))).unwrap_or_default();
    let (form, gave) = (wording.form(&suspect.form), wording.value(gave));
    let what = if form == gave { format!("this is {gave}") } else { format!("{form} is {gave}") };
    let better = needed.as_ref().map(|it| match suffices {
        true => format!("; with {} instead, {subject} would have held", wording.value(it)),
        false => format!("; the mend gives {}", wording.value(it)),
    });
    format!("{within}{what}{}", better.unwrap_or_default())
}

fn call(call: &TracedCall, wording: &Wording) -> String {
    wording.call(wording.world.function(call.function).name, &call.arguments)
}

/// Each call is indented below its caller.
fn path(calls: &[TracedCall], wording: &Wording) -> Vec<String> {
    let mut steps = calls.iter().map(|it| call(it, wording) + &wording.at(it.place)).collect_vec();
    if let Some(hidden) = steps.len().checked_sub(MAX_PATH).filter(|hidden| *hidden > 1) {
        steps.splice(MAX_PATH / 2..MAX_PATH / 2 + hidden, [format!("... {hidden} more calls ...")]);
    }
    let steps =
        steps.into_iter().enumerate().map(|(depth, step)| format!("    {:depth$}{step}", ""));
    ["  the calls that lead there:".to_owned()].into_iter().chain(steps).collect()
}

pub fn change(edit: &Edit, wording: &Wording) -> String {
    let printer = wording.printer().abbreviated(MAX_CITED);
    if let Some(clause) = &edit.clause {
        return format!("add the case {}", printer.print(clause));
    }
    let (old, new) = (edit.old.iter().collect_vec(), edit.new.iter().collect_vec());
    let (gone, come) = (without(&old, &new), without(&new, &old));
    match (&gone[..], &come[..]) {
        _ if edit.old.conses() <= MAX_REPEATED_CONSES => {}
        ([part], []) if old.len() > new.len() => {
            return format!("leave out {}", printer.print(part));
        }
        ([before], [after]) if old.len() == new.len() => {
            return format!("change {} to {}", printer.print(before), printer.print(after));
        }
        ([], []) if let Some((a, b)) = old.iter().zip(&new).find(|(a, b)| a != b) => {
            return format!("swap {} and {}", printer.print(a), printer.print(b));
        }
        _ => {}
    }
    format!("change {} to {}", printer.print(&edit.old), printer.print(&edit.new))
}

fn without<'a>(all: &[&'a Object], others: &[&Object]) -> Vec<&'a Object> {
    all.iter().copied().filter(|it| !others.contains(it)).collect()
}

/// The lines that the edit changes, before and after.
pub fn difference(edit: &Edit, wording: &Wording) -> Vec<String> {
    let (bytes, start) =
        (&edit.file.bytes, wording.world.sources.locate(edit.file.place(edit.range.start)));
    let end = edit.range.end
        + bytes[edit.range.end..].iter().take_while(|it| !b"\r\n".contains(it)).count();
    let (before, after) =
        (&bytes[start.offset - start.column..edit.range.start], &bytes[edit.range.end..end]);
    let lines = |middle: &[u8]| {
        let text = latin1::or_utf8(&[before, middle, after].concat()).replace('\t', "    ");
        text.replace("\r\n", "\n").split(['\r', '\n']).map(str::to_owned).collect_vec()
    };
    let (old, new) = (lines(&bytes[edit.range.clone()]), lines(&edit.text));
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let same_at_end =
        old[same..].iter().rev().zip(new[same..].iter().rev()).take_while(|(a, b)| a == b).count();
    let width = (start.line + old.len().max(new.len()) - 1).to_string().len();
    let marked = |lines: &[String], sign: char| {
        let numbered = (start.line + same..).zip(&lines[same..lines.len() - same_at_end]);
        numbered.map(|(number, line)| format!("{number:width$} {sign} {line}")).collect_vec()
    };
    [marked(&old, '-'), marked(&new, '+')].concat()
}

/// How far an edit was checked.
pub fn checked(Edit { goal, findings, mended, kept, unseen, .. }: &Edit) -> String {
    let own = match goal.conjecture.variables.is_empty() {
        true if goal.conjecture.interpretations.is_empty() => "then it holds".to_owned(),
        true => "then it holds under the readings that were tried".to_owned(),
        false => format!("then there is {}", advice::checked(goal, findings)),
    };
    let more = mended.len().checked_sub(MAX_NAMED + 1).map(|it| format!("{} more", it + 1));
    let names = mended.iter().take(MAX_NAMED).chain(&more).join(", ");
    let count = |count: usize| format!("{count} other claim{}", if count == 1 { "" } else { "s" });
    let clauses = [
        Some(own),
        (!names.is_empty()).then(|| format!("no failure of {names} is found either")),
        (*kept > 0).then(|| format!("{} of the file still passed a short search", count(*kept))),
        (*unseen > 0).then(|| format!("there was no time for {}", count(*unseen))),
    ];
    clauses.into_iter().flatten().join("; ")
}

pub fn json(Diagnosis { blame, suspects, edits, .. }: &Diagnosis, wording: &Wording) -> Value {
    let located = |function: crate::lisp::Symbol, place| {
        let location = wording.world.sources.locate(place);
        json!({"function": wording.exact(&function.into()), "file": location.file.name, "line": location.line})
    };
    let suspect = |it: &Suspect| {
        let mut keys = located(it.function, it.place);
        keys["term"] = wording.exact(&it.form).into();
        if let Some(Sighting { gave, needed, .. }) = &it.sighting {
            keys["gave"] = wording.computed(gave).into();
            needed.iter().for_each(|it| keys["needed"] = wording.computed(it).into());
        }
        keys
    };
    let edit = |it: &Edit| {
        let (mut keys, printer) = (located(it.function, it.place), it.package.printer());
        let rest = json!({
            "old": printer.print(&it.old), "new": printer.print(&it.new), "definition": it.definition,
            "checked": checked(it),
        });
        super::json::merge(&mut keys, rest);
        keys
    };
    match blame {
        Blame::Statement => json!({"blame": blame}),
        _ => json!({
            "blame": blame,
            "suspects": suspects.iter().map(suspect).collect::<Value>(),
            "edits": edits.iter().map(edit).collect::<Value>(),
        }),
    }
}

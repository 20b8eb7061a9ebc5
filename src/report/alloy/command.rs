//! The last words on a command: its answer, its scope, and why it found nothing.

use itertools::Itertools;

use super::{place_and_name, words};
use crate::alloy::model::CommandKind;
use crate::alloy::translate::{AlloyFailure, GuardedLine, Misfit, MisfitKind, UsedScope};
use crate::alloy::{Conflict, Explanation};
use crate::record::RanCommand;
use crate::report::picture::cut;
use crate::source::{Sources, printable};

/// A longer line of a model is cut off.
const MAX_QUOTE: usize = 100;

/// `None` if its one solution says it all.
pub fn command_text(ran: &RanCommand, sources: &Sources) -> Option<String> {
    let is_told = ran.solutions == 1 && !ran.is_counted && ran.failure.is_none();
    let headline = (!is_told || ran.is_unexpected() == Some(true))
        .then(|| format!("{}: {}.", place_and_name(&ran.heading, sources), news(ran)));
    let scope = ran.scope.as_ref().filter(|_| ran.satisfiable() == Some(false));
    let scope = scope.map(|it| format!("scope: {}.", scope_words(it)));
    let conflict = ran.explanation.iter().flat_map(|it| conflict_lines(ran, it, sources));
    let notes = notes(ran, sources).into_iter().map(|note| format!("note: {note}."));
    let details = scope.into_iter().chain(conflict).chain(notes).map(|line| format!("  {line}"));
    let text = headline.into_iter().chain(details).map(|line| printable(&line)).join("\n");
    (!text.is_empty()).then_some(text)
}

pub fn news(ran: &RanCommand) -> String {
    let noun = words(ran.heading.kind).1;
    let news = match (&ran.failure, ran.solutions) {
        (Some(AlloyFailure::Refused(fault)), _) => format!("refused: {}", fault.message),
        (Some(stop), 0) => format!("unknown: {stop}"),
        (Some(stop), count) => format!("{stop}, so there may be more than these {count}"),
        (None, 0) => format!("no {noun} in scope"),
        (None, 1) => format!("1 {noun}"),
        (None, count) => format!("{count} {noun}s"),
    };
    let surprise = if ran.is_unexpected() == Some(true) { ", against its `expect`" } else { "" };
    let excuse = match (ran.is_vacuous(), ran.heading.kind) {
        (Some(true), CommandKind::Check) => ", but that is vacuous: the facts have no instance",
        (Some(true), CommandKind::Run) => ", since the facts alone have none",
        _ => "",
    };
    format!("{news}{surprise}{excuse}")
}

fn scope_words(scope: &UsedScope) -> String {
    let sigs = scope.sigs.iter().map(|(name, count, is_exact)| {
        format!("{}{count} {name}", if *is_exact { "exactly " } else { "" })
    });
    let integers = match scope.bitwidth {
        0 => "no integers".to_owned(),
        bits => format!("{bits}-bit integers"),
    };
    let sequences = scope.max_seq.map(|most| format!("{most} seq"));
    let steps = scope.steps.as_ref().map(|it| match it.start() == it.end() {
        true => format!("exactly {} step{}", it.end(), if *it.end() == 1 { "" } else { "s" }),
        false => format!("{}..{} steps", it.start(), it.end()),
    });
    sigs.chain([integers]).chain(sequences).chain(steps).join(", ")
}

fn conflict_lines(ran: &RanCommand, explanation: &Explanation, sources: &Sources) -> Vec<String> {
    let Some(Conflict { lines, is_minimal }) = &explanation.conflict else {
        let is_wanted = ran.heading.kind == CommandKind::Run || ran.is_vacuous() == Some(true);
        return Vec::from_iter(match explanation.is_vacuous {
            _ if is_wanted => Some("the search for lines that conflict was cut short.".into()),
            None => Some("the search for an instance of the facts alone was cut short.".into()),
            Some(_) => None,
        });
    };
    let opening = match (lines.len(), is_minimal) {
        (0, _) => "the signatures alone have no instance in that scope.",
        (1, _) => "this line cannot hold in that scope:",
        (_, true) => "these lines conflict in that scope, and none can be left out:",
        (_, false) => "these lines conflict in that scope, though perhaps not all are needed:",
    };
    let quote = |line: &GuardedLine| {
        let (place, owners) = (sources.locate(line.place), line.owners.join(" and "));
        format!("  {place}: in {owners}: {}", cut(&source_of(line, sources), MAX_QUOTE))
    };
    [opening.to_owned()].into_iter().chain(lines.iter().map(quote)).collect()
}

pub fn source_of(line: &GuardedLine, sources: &Sources) -> String {
    String::from_utf8_lossy(sources.locate(line.place).line_bytes()).split_whitespace().join(" ")
}

/// What else bears on the answer.
pub fn notes(ran: &RanCommand, sources: &Sources) -> Vec<String> {
    let (Some(scope), Some(_)) = (&ran.scope, ran.satisfiable()) else {
        let noun = words(ran.heading.kind).1;
        let cleared =
            ran.cleared_steps.map(|most| format!("there is no {noun} within `{most} steps`"));
        return Vec::from_iter(cleared);
    };
    let wider = ran.explanation.as_ref().and_then(|it| it.wider);
    // A count is only bounded, so it is named only if it may have made a difference.
    let is_blamed = match ran.solutions {
        0 => wider.is_none_or(|(_, finds)| finds),
        _ => ran.has_overflowed,
    };
    let misfits = ran.misfits.iter().filter(|it| is_blamed || it.kind == MisfitKind::Constant);
    let mut notes =
        misfits.map(|it| misfit_words(it, scope.bitwidth, sources)).unique().collect_vec();
    let found =
        if ran.heading.kind == CommandKind::Run { "an instance" } else { "a counterexample" };
    notes.extend(
        wider
            .filter(|it| it.1)
            .map(|(width, _)| format!("with `{width} Int` in its scope, there is {found}")),
    );
    notes.extend(ran.recursion.map(|depth| {
        format!("recursion was cut off at depth {depth}, where a call is false, 0 or empty")
    }));
    notes.extend(ran.unextended.as_ref().map(|(label, scope)| {
        format!("run {label} has no instance that extends this one, for {}", scope_words(scope))
    }));
    notes
}

fn misfit_words(misfit: &Misfit, bits: u32, sources: &Sources) -> String {
    let (Misfit { value, place, .. }, half) = (misfit, 1i64 << (bits - 1));
    let (what, need) = match misfit.kind {
        MisfitKind::Constant => {
            (format!("{value} does not fit in"), format!("; it needs `{} Int`", misfit.width()))
        }
        // One that counts integers grows with the width.
        MisfitKind::Count => {
            (format!("a count of up to {value} tuples may not fit in"), String::new())
        }
    };
    let (place, range) = (sources.locate(*place), format!("{} to {}", -half, half - 1));
    format!("{place}: {what} {bits}-bit integers, which run from {range}{need}")
}

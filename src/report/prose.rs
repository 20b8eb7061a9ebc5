//! The sink of `--format text`. It shows a verdict before the advice on it is worked out.

use std::io::Write;

use itertools::Itertools;

use super::{advice, finding, text};
use crate::checking::{Fatal, Sink};
use crate::load::Borrowed;
use crate::record::{CheckedConjecture, Examination, FileEnd, Outcome, Record, Subject};
use crate::source::{Sources, printable};

/// No more of a submission's definitions than this are named.
const MAX_BORROWED: usize = 30;

pub struct Prose<W> {
    pub out: W,
    in_full: bool,
    draws: bool,
    /// Of the present file.
    examined: Vec<(Subject, Outcome)>,
}

impl<W> Prose<W> {
    pub fn new(out: W, in_full: bool, draws: bool) -> Self {
        Prose { out, in_full, draws, examined: Vec::new() }
    }

    /// Tests that pass and functions without a fault print nothing of their own, and so are summed
    /// up: "7 of 8 tests pass; no fault was found in 5 functions".
    fn closing_lines(&mut self, FileEnd { name, borrowed, .. }: &FileEnd) -> Vec<String> {
        let examined = std::mem::take(&mut self.examined);
        let count =
            |is: &dyn Fn(&(Subject, Outcome)) -> bool| examined.iter().filter(|it| is(it)).count();
        let passed = count(&|it| it.1 == Outcome::TestPassed);
        let tests = (passed > 0).then(|| match count(&|it| it.0 == Subject::Test) {
            1 => "1 test passes".to_owned(),
            all => format!("{passed} of {all} tests pass"),
        });
        let sound = count(&|it| *it == (Subject::Function, Outcome::NoFault));
        let plural = if sound == 1 { "" } else { "s" };
        let other = if count(&|it| it.1 == Outcome::Fault) > 0 { "other " } else { "" };
        let functions =
            (sound > 0).then(|| format!("no fault was found in {sound} {other}function{plural}"));
        let successes = tests.into_iter().chain(functions).join("; ");
        let more =
            borrowed.len().checked_sub(MAX_BORROWED + 1).map(|it| format!("{} more", it + 1));
        let mention = |it: &Borrowed| {
            format!(
                "{}{}",
                it.name.name(),
                if it.is_in_hypothesis { " (in a hypothesis)" } else { "" }
            )
        };
        let names = borrowed.iter().take(MAX_BORROWED).map(mention).chain(more).join(", ");
        let names =
            (!names.is_empty()).then(|| format!("the course uses its definition of {names}"));
        let lines = names.into_iter().chain((!successes.is_empty()).then_some(successes));
        lines.map(|words| format!("{name}: {words}.")).collect()
    }
}

impl<W: Write> Sink for Prose<W> {
    fn verdict(&mut self, record: &CheckedConjecture, sources: &Sources) -> Result<(), Fatal> {
        writeln!(self.out, "{}", text::verdict(record, sources, self.in_full))?;
        if let (true, Ok(searched)) = (self.draws, &record.result) {
            for found in &searched.findings.counterexamples {
                write!(self.out, "{}", text::drawing(&searched.goal.conjecture, &found.values))?;
            }
        }
        Ok(())
    }

    fn record(&mut self, record: &Record, _: &Sources) -> Result<(), Fatal> {
        let lines = match record {
            Record::Conjecture(record) => advice::lines(record, self.in_full),
            Record::Examined(it) => {
                self.examined.push((it.subject, it.outcome()));
                let is_quiet = matches!(it.result, Examination::Passed | Examination::PassedOver);
                if is_quiet { Vec::new() } else { finding::lines(it, self.in_full) }
            }
            Record::File(end) => self.closing_lines(end),
            Record::Command(_) | Record::Error(_) | Record::End(_) => Vec::new(),
        };
        Ok(lines.iter().try_for_each(|line| writeln!(self.out, "{}", printable(line)))?)
    }
}

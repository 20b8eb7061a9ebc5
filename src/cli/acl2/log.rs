//! Reads from ACL2's output how far `acl2/driver.lisp` came, and what failed on the way.

use itertools::Itertools;

/// Of ACL2's message about a form, this many words are kept.
const MOST_WORDS: usize = 80;

/// A top-level form of one of the inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub input: usize,
    pub form: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    Failed,
    Unreadable,
    /// The form ended the loading of its file.
    Left,
}

#[derive(Debug, Default)]
pub struct Log {
    /// `None` until the first input is opened.
    pub reached: Option<Position>,
    /// How many bytes of the export are whole records.
    pub exported: usize,
    pub is_complete: bool,
    /// Each with ACL2's message.
    pub mishaps: Vec<(Position, Mishap, String)>,
    /// What ACL2 printed after the driver's last line.
    pub rest: String,
}

impl Log {
    pub fn of(output: &str) -> Log {
        let (mut log, mut said) = (Log::default(), Vec::new());
        for line in output.lines() {
            let mark = line.strip_prefix("@pythia ").and_then(|mark| mark.split_once(' '));
            let Some((word, Ok(number))) = mark.map(|(word, number)| (word, number.parse())) else {
                said.push(line);
                continue;
            };
            let at = log.reached.unwrap_or_default();
            match word {
                "file" => log.reached = Some(Position { input: number, form: 0 }),
                "form" => log.reached = Some(Position { form: number, ..at }),
                "exported" => log.exported = number,
                "end" => log.is_complete = true,
                "unreadable" => log.mishaps.push((at, Mishap::Unreadable, message(&said))),
                "left" => log.mishaps.push((at, Mishap::Left, message(&said))),
                _ => log.mishaps.push((at, Mishap::Failed, message(&said))),
            }
            said.clear();
        }
        Log { rest: said.join("\n"), ..log }
    }
}

/// The first error, on one line. Those after it only say that the enclosing events failed too.
fn message(lines: &[&str]) -> String {
    let starts_error = |line: &&str| line.contains("ERROR") || line.contains("Error");
    let first = lines.iter().position(starts_error).unwrap_or(0);
    let ends = |line: &&&str| line.contains("ACL2 Error") || line.starts_with("*****");
    let length = 1 + lines.iter().skip(first + 1).take_while(|line| !ends(line)).count();
    let mut words = lines.iter().skip(first).take(length).flat_map(|it| it.split_whitespace());
    let kept = words.by_ref().take(MOST_WORDS).join(" ");
    if words.next().is_some() { kept + " ..." } else { kept }
}

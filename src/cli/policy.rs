//! `--policy`: one of the built-in policies, a saved one, or a command that is asked for each next tactic.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::Fatal;
use super::env::Choice;
use crate::budget::Cancel;
use crate::report::episode;
use crate::search::{Episode, Network, Plan, Policy, RandomPolicy, Rounds, Tactic, even_quota};
use crate::source::files;

/// For one answer. The first may wait for a large library to load.
const PATIENCE: Duration = Duration::from_secs(30);
const FAREWELL: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);
const MAX_ANSWER_BYTES: u64 = 4_096;

pub fn open(name: Option<&str>, interrupt: &Cancel) -> Result<Box<dyn Policy>, Fatal> {
    let name = name.unwrap_or("learned");
    let refuse = |cause: &dyn std::fmt::Display| {
        Fatal::Usage(format!("cannot use the policy `{name}`: {cause}"))
    };
    match name {
        "learned" => return Ok(Box::new(Network::learned())),
        "random" => return Ok(Box::new(RandomPolicy)),
        "rounds" => return Ok(Box::new(Rounds)),
        _ => {}
    }
    let words = super::platform::words(name).unwrap_or_default();
    let is_json = Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    if is_json && (words.len() < 2 || Path::new(name).is_file()) {
        let json = files::read(name.as_ref()).map_err(|cause| refuse(&cause))?;
        return Ok(Box::new(Network::read(&json).map_err(|cause| refuse(&cause))?));
    }
    let (program, arguments) =
        words.split_first().ok_or_else(|| refuse(&"it is empty, or a quote is not closed"))?;
    Ok(Box::new(
        Oracle::start(program, arguments, interrupt.clone()).map_err(|cause| refuse(&cause))?,
    ))
}

/// A running command. Threads do the writing and the reading, so that it cannot block the search.
struct Oracle {
    child: Child,
    questions: Sender<String>,
    answers: Receiver<Vec<u8>>,
    interrupt: Cancel,
    /// Questions that have had no answer yet.
    unanswered: usize,
    /// `None` until its first answer.
    start_up_time: Option<Duration>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Bare(Choice),
    Step { action: Choice },
}

impl Oracle {
    fn start(program: &str, arguments: &[String], interrupt: Cancel) -> io::Result<Oracle> {
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((questions, to_ask), (answered, answers)) =
            (channel::<String>(), std::sync::mpsc::sync_channel(1));
        thread::spawn(move || to_ask.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            loop {
                let mut line = Vec::new();
                let length = output.by_ref().take(MAX_ANSWER_BYTES).read_until(b'\n', &mut line);
                if length.unwrap_or(0) == 0 || answered.send(line).is_err() {
                    return;
                }
            }
        });
        _ = questions.send(format!("{}\n", episode::greeting(&Tactic::ALL)));
        Ok(Oracle { child, questions, answers, interrupt, unanswered: 0, start_up_time: None })
    }

    /// The answer to the last question. `None` if the user has interrupted, or time is up.
    fn answer(&mut self, deadline: Option<Instant>) -> Result<Option<Vec<u8>>, String> {
        let (asked, deadline) = (Instant::now(), self.start_up_time.and(deadline));
        self.unanswered += 1;
        while !self.interrupt.is_raised() && deadline.is_none_or(|end| Instant::now() < end) {
            match self.answers.recv_timeout(POLL) {
                Ok(line) => {
                    self.start_up_time.get_or_insert(asked.elapsed());
                    self.unanswered -= 1;
                    if self.unanswered == 0 {
                        return Ok(Some(line));
                    }
                }
                Err(RecvTimeoutError::Timeout) if asked.elapsed() < PATIENCE => {}
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!("it gave no answer in {} s", PATIENCE.as_secs()));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    // Ctrl-C ends it too, and its output closes just before it has a status.
                    thread::sleep(5 * POLL);
                    let status = self.child.try_wait().ok().flatten().map(|it| format!(" ({it})"));
                    if !self.interrupt.is_raised() {
                        return Err(format!(
                            "it ended without an answer{}",
                            status.unwrap_or_default()
                        ));
                    }
                }
            }
        }
        Ok(None)
    }
}

impl Policy for Oracle {
    fn plan(&mut self, episode: &Episode) -> Result<Plan, String> {
        let info = episode::info(episode, &Tactic::ALL);
        let question = json!({"observation": episode.features(), "info": info});
        _ = self.questions.send(format!("{question}\n"));
        // Then any tactic will do, since the search is about to end.
        let Some(line) = self.answer(episode.deadline())? else { return Rounds.plan(episode) };
        let text = String::from_utf8_lossy(line.trim_ascii());
        let choice = match serde_json::from_str(&text) {
            Ok(Answer::Bare(choice) | Answer::Step { action: choice }) => choice,
            Err(_) => Choice::Name(text.into_owned()),
        };
        let chosen = Tactic::ALL[choice.among(Tactic::ALL.iter().map(|it| it.name()), "action")?];
        if !episode.is_available(chosen) {
            return Err(format!("it chose {}, which is not available", chosen.name()));
        }
        Ok(Plan::only(chosen, even_quota))
    }

    fn take_start_up_time(&mut self) -> Duration {
        self.start_up_time.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

impl Drop for Oracle {
    /// The end of its input tells it to finish.
    fn drop(&mut self) {
        self.questions = channel().0;
        let closed = Instant::now();
        while closed.elapsed() < FAREWELL && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(POLL / 10);
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

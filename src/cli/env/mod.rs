//! `pythia env`: the search as episodes, over JSON lines.

mod environment;
mod request;

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::arguments::{ExtentFlags, LoadingFlags};
use super::{Console, Fatal, problems};
use crate::search::Tactic;
pub use environment::Environment;
pub use request::Choice;
use request::Request;

/// No request comes near this.
const MAX_REQUEST_BYTES: u64 = 1 << 16;

#[derive(Debug, Args)]
pub struct Env {
    /// Files whose conjectures are the problems
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Offer just this conjecture, or the one on this line; repeatable
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// What an observation is
    #[arg(long, default_value = "features")]
    observe: Observe,
    /// Leave this tactic out of the actions; repeatable
    #[arg(long, value_name = "TACTIC")]
    without: Vec<Tactic>,
    /// The steps after which an episode has failed
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: u32,
    /// For a counterexample, or for covering the scope
    #[arg(long, value_name = "R", default_value_t = 1.0, allow_negative_numbers = true, value_parser = reward)]
    reward_success: f64,
    /// When the steps, the units or the tactics run out
    #[arg(long, value_name = "R", default_value_t = -1.0, allow_negative_numbers = true, value_parser = reward)]
    reward_failure: f64,
    /// For any other step
    #[arg(long, value_name = "R", default_value_t = 0.0, allow_negative_numbers = true, value_parser = reward)]
    reward_step: f64,
    /// Show the tactics, the steps and the success rate on standard error after each step
    #[arg(long)]
    render: bool,
    #[command(flatten)]
    loading: LoadingFlags,
    #[command(flatten)]
    extent: ExtentFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Observe {
    /// Numbers from -1 to 1
    Features,
    /// The nodes and edges of the formula and of the functions that it reaches
    Graph,
    /// The formula and those functions, printed
    Text,
}

fn reward(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it: &f64| it.is_finite()).ok_or("expected a number")
}

pub fn run(arguments: &Env, console: &mut Console) -> Result<(), Fatal> {
    if arguments.files.iter().any(|path| path == Path::new("-")) {
        return Err(Fatal::Usage(
            "`env` reads requests from standard input, so it needs files".into(),
        ));
    }
    if Tactic::ALL.iter().all(|it| arguments.without.contains(it)) {
        return Err(Fatal::Usage("`--without` leaves no tactic".into()));
    }
    let Env { files, only, loading, extent, .. } = arguments;
    let problems = problems::gather(files, only, loading, &extent.settings(), console)?;
    let mut environment = Environment::new(arguments, problems);
    console.json(&environment.greeting())?;
    serve(&mut environment, &mut io::stdin().lock(), &mut |environment, reply| {
        if arguments.render && reply.get("reward").is_some() {
            console.redraw(&environment.rendering());
        }
        console.json(reply)
    })
}

/// Hands each reply to `send`.
pub fn serve(
    environment: &mut Environment,
    input: &mut impl BufRead,
    send: &mut dyn FnMut(&Environment, &Value) -> io::Result<()>,
) -> Result<(), Fatal> {
    let mut line = Vec::new();
    while let Some(request) = next_request(input, &mut line)? {
        let reply = match request {
            Ok(Request::Close {}) => break,
            Ok(Request::Render {}) => Ok(json!({"text": environment.rendering()})),
            Ok(Request::Reset { problem, seed }) => environment.reset(problem, seed),
            Ok(Request::Step { action, quota }) => environment.step(&action, quota),
            Err(cause) => Err(cause),
        };
        send(environment, &reply.unwrap_or_else(|cause| json!({"error": cause})))?;
    }
    Ok(())
}

/// `None` at the end of the input. Blank lines are passed over.
fn next_request(
    input: &mut impl BufRead,
    line: &mut Vec<u8>,
) -> Result<Option<Result<Request, String>>, Fatal> {
    let unreadable = |cause| Fatal::Usage(format!("cannot read standard input: {cause}"));
    loop {
        line.clear();
        let length =
            input.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', line).map_err(unreadable)?;
        if length as u64 == MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
            return Ok(Some(Err(format!("a request has at most {MAX_REQUEST_BYTES} bytes"))));
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if length == 0 || !text.is_empty() {
            return Ok(
                (length > 0).then(|| serde_json::from_slice(text).map_err(|it| it.to_string()))
            );
        }
    }
}

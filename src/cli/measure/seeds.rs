//! Searches each conjecture on each seed, one search to a core.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::thread;

use itertools::Itertools;

use super::Measure;
use crate::budget::{Cancel, Limits};
use crate::circuit::Backend;
use crate::cli::problems::{self, Problem};
use crate::cli::{Console, Fatal, policy};
use crate::logic::{Conjecture, ConjecturePart};
use crate::report::parts;
use crate::search::{Engine, Options, Policy, search_by};
use crate::spread::{Measured, MeasuredPart, Run, Spread, Survey};

/// A run's units, unless a flag sets a limit.
const DEFAULT_UNITS: u64 = 10_000_000;

/// As much as the main thread has, which does this work in `check`.
const STACK_BYTES: usize = 8 << 20;

/// After an interrupt, it holds the conjectures whose runs were all done.
pub fn survey(arguments: &Measure, console: &mut Console) -> Result<Survey, Fatal> {
    let Measure { files, only, loading, extent, .. } = arguments;
    let problems = problems::gather(files, only, loading, &extent.settings(), console)?;
    let split = |problem: &Problem| {
        let parts = arguments.isolate.then(|| problem.conjecture.parts());
        parts.filter(|parts| parts.len() > 1).unwrap_or_default()
    };
    let parts: Vec<Vec<ConjecturePart>> = problems.iter().map(split).collect();
    let subjects = problems.iter().zip(&parts).flat_map(|(problem, parts)| {
        [&problem.conjecture].into_iter().chain(parts.iter().map(|part| &part.conjecture))
    });
    let mut spreads = run_all(&subjects.collect_vec(), arguments, console)?.into_iter();
    let measured = problems.iter().zip(&parts).map_while(|(Problem { label, .. }, parts)| {
        let runs = spreads.next()?;
        let measured = |part| Some(MeasuredPart { term: parts::term(part), runs: spreads.next()? });
        let parts = parts.iter().map(measured).collect::<Option<_>>()?;
        let (file, line) = (label.location.file.name.clone(), label.location.line);
        Some(Measured { name: label.name.clone(), file, line, runs, parts })
    });
    Ok(Survey::new(flags(arguments), measured.collect()))
}

/// A spread for each subject, up to the first that was interrupted.
fn run_all(
    subjects: &[&Conjecture],
    arguments: &Measure,
    console: &Console,
) -> Result<Vec<Spread>, Fatal> {
    let seeds = usize::from(arguments.seeds.get());
    let cores =
        arguments.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (total, next) = (subjects.len() * seeds, AtomicUsize::new(0));
    let (cancel, (sender, receiver)) = (console.watched_interrupt(), channel());
    let work = |sender: std::sync::mpsc::Sender<(usize, Run)>| {
        let mut policy = policy::open(arguments.policy.as_deref(), cancel)?;
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(subject) = subjects.get(at / seeds) else { return Ok(()) };
            let seed = arguments.extent.seed.wrapping_add((at % seeds) as u64);
            let run = run_one(subject, seed, policy.as_mut(), arguments, cancel)
                .inspect_err(|_| next.store(total, Ordering::Relaxed))?;
            if cancel.is_raised() {
                return Ok(());
            }
            _ = sender.send((at, run));
        }
    };
    let mut runs = vec![None; total];
    thread::scope(|scope| {
        let start = |sender| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || work(sender))
        };
        let workers = std::iter::repeat_n(sender, cores.min(total)).map(start);
        let workers: Vec<_> = workers.try_collect().map_err(|cause| {
            Fatal::Usage(format!("cannot start {cores} jobs: {cause}; try fewer `--jobs`"))
        })?;
        let progress = console.progress();
        for (done, (at, run)) in (1..).zip(receiver) {
            runs[at] = Some(run);
            progress.update(|| format!("{done} of {total} runs"));
        }
        let resume = |panic| std::panic::resume_unwind(panic);
        workers
            .into_iter()
            .try_for_each::<_, Result<(), Fatal>>(|it| it.join().unwrap_or_else(resume))
    })?;
    let spread =
        |runs: &[Option<Run>]| runs.iter().copied().collect::<Option<Vec<_>>>()?.try_into().ok();
    Ok(runs.chunks(seeds).map_while(spread).collect())
}

fn run_one(
    conjecture: &Conjecture,
    seed: u64,
    policy: &mut dyn Policy,
    arguments: &Measure,
    cancel: &Cancel,
) -> Result<Run, Fatal> {
    let extent = arguments.extent.settings();
    let limits = Limits { units: units(arguments), ..extent.limits(None, cancel) };
    let goal = Arc::new(extent.goal(conjecture.clone(), seed));
    let options = Options { engine: arguments.engine, count: 1, jobs: 1, limits };
    let findings = search_by(policy, &goal, &options, &mut |_| {})
        .map_err(|cause| Fatal::Usage(format!("the policy failed: {cause}")))?;
    Ok(Run::of(&goal, &findings))
}

fn units(Measure { extent, .. }: &Measure) -> Option<u64> {
    extent.rlimit.or(extent.timeout.is_none().then_some(DEFAULT_UNITS))
}

/// Those that decide what a run costs.
fn flags(arguments: &Measure) -> String {
    let Measure { extent, engine, policy, .. } = arguments;
    let scopes = extent.scope.iter().map(|(variable, most)| match variable {
        Some(variable) => format!("--scope {variable}={most}"),
        None => format!("--scope {most}"),
    });
    let others = [
        extent.bitwidth.map(|it| format!("--bitwidth {it}")),
        units(arguments).map(|it| format!("--rlimit {it}")),
        extent.timeout.map(|it| format!("--timeout {}", it.as_secs_f64())),
        (*engine != Engine::Auto).then(|| format!("--engine {}", engine.name())),
        (!extent.check_proofs && extent.settings().backend != Backend::default())
            .then(|| "--solver cadical".to_owned()),
        policy.as_ref().map(|it| format!("--policy {}", shlex::try_quote(it).unwrap_or_default())),
    ];
    scopes.chain(others.into_iter().flatten()).join(" ")
}

//! Runs the commands of Alloy models on all cores, and hands over their records in order.

mod command;
mod models;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use itertools::Itertools;

pub use models::{ModelFile, load_all};

use super::{Extent, Fatal, Sink};
use crate::alloy::Solution;
use crate::alloy::translate::AlloySettings;
use crate::budget::{Cancel, MAIN_STACK, Stop};
use crate::record::{CommandHeading, FileEnd, InputError, Record, RunEnd, RunKey, Status};
use crate::source::Sources;
use command::{CommandEvent, Task};

/// How many solutions a search may be ahead of the sink.
const BACKLOG: usize = 64;

pub struct ModelSettings {
    /// An index or a label.
    pub command: Option<String>,
    /// How many solutions are wanted; 0 for all.
    pub count: usize,
    pub legacy: bool,
    pub queries: Vec<String>,
    pub explains: bool,
    pub strict: bool,
    pub cores: usize,
    /// Only its limits are used.
    pub extent: Extent,
    pub solving: AlloySettings,
}

impl ModelSettings {
    /// That of a run on the files and folders at `paths`.
    pub fn run_key(&self, paths: &[PathBuf]) -> RunKey {
        RunKey::of_request(("alloy", paths, &self.command), None)
    }
}

pub trait ModelSink: Sink {
    /// Comes before the record of its command.
    fn solution(
        &mut self,
        heading: &CommandHeading,
        solution: &Solution,
        sources: &Sources,
    ) -> Result<(), Fatal>;
}

/// It fails only if the sink does.
pub fn run(
    files: &[ModelFile],
    settings: &ModelSettings,
    cancel: &Cancel,
    sink: &mut dyn ModelSink,
) -> Result<Status, Fatal> {
    let (tasks, receivers): (Vec<_>, Vec<_>) = files
        .iter()
        .flat_map(|file| file.chosen.iter().map(move |&index| (file, index)))
        .map(|(file, index)| {
            let (events, receiver) = mpsc::sync_channel(BACKLOG);
            (Task { file, index, events }, receiver)
        })
        .unzip();
    // A list of solutions would wait for its turn, with its clock running.
    let workers = if settings.count == 1 { settings.cores.min(tasks.len()) } else { 1 };
    let queue = Arc::new(Mutex::new(tasks.into_iter()));
    let mut status = Status::Clean;
    let relayed = thread::scope(|scope| {
        // Only the workers hold the queue, so that nobody waits for a task once they are all gone.
        let spawned = std::iter::repeat_n(queue, workers).map(|queue| {
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            let work = || std::iter::from_fn(next).for_each(|task| task.run(settings, cancel));
            thread::Builder::new().stack_size(MAIN_STACK).spawn_scoped(scope, work)
        });
        let (started, failed): (Vec<_>, Vec<_>) = spawned.partition_result();
        if let ([], [cause, ..]) = (&started[..], &failed[..]) {
            return Err(Fatal::Usage(format!("cannot start a thread: {cause}")));
        }
        let relayed = relay(files, receivers, cancel, &mut status, sink);
        relayed.inspect_err(|_| cancel.raise_for(Stop::Abandoned))
    });
    cancel.lower(Stop::Abandoned);
    let is_whole = relayed.is_ok() && !cancel.is_raised();
    status = status.max(match &relayed {
        Err(Fatal::Usage(_) | Fatal::File(..)) => Status::BadInput,
        _ if is_whole => Status::Clean,
        _ => Status::Incomplete,
    });
    // Files are wanted even if the reader of the results is gone.
    let ended = sink.record(&Record::End(RunEnd { is_whole, status }), &Sources::default());
    relayed.and(ended).map(|()| status)
}

/// There is a receiver for each chosen command.
fn relay(
    files: &[ModelFile],
    receivers: Vec<mpsc::Receiver<CommandEvent>>,
    cancel: &Cancel,
    worst: &mut Status,
    sink: &mut dyn ModelSink,
) -> Result<(), Fatal> {
    let mut receivers = receivers.into_iter();
    for ModelFile { name, sources, model, chosen } in files {
        let mut status = Status::Clean;
        let mut emit = |record: Record, sink: &mut dyn ModelSink| {
            status = status.max(record.status());
            *worst = status.max(*worst);
            sink.record(&record, sources)
        };
        match model {
            Ok(model) => model.warnings.iter().for_each(|it| sink.warning(it, sources)),
            Err((outcome, fault)) => {
                let (file, fault, outcome) = (name.clone(), fault.clone(), *outcome);
                emit(Record::Error(InputError { file, fault, outcome }), sink)?;
            }
        }
        let mut answered = 0;
        for event in receivers.by_ref().take(chosen.len()).flatten() {
            match event {
                CommandEvent::Found(heading, solution) => {
                    sink.solution(&heading, &solution, sources)?
                }
                CommandEvent::Ended(ran) => {
                    answered += 1;
                    emit(Record::Command(ran), sink)?;
                }
            }
        }
        let is_whole = answered == chosen.len();
        let end = FileEnd { name: name.clone(), is_whole, status, borrowed: Vec::new() };
        sink.record(&Record::File(end), sources)?;
        if !is_whole && cancel.is_raised() {
            break;
        }
    }
    Ok(())
}

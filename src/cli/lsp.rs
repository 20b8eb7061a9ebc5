//! `pythia lsp`.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;
use lsp_server::Connection;

use super::arguments::{LoadingFlags, MemoryFlag};
use super::{Console, Fatal, Status};
use crate::checking::{Advising, Extent, Settings};
use crate::lsp::{Ending, serve};

/// Units end a search well before this, unless they are counted too low.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(20);

#[derive(Debug, Args)]
pub struct Lsp {
    /// Resource units for the deepest search of each conjecture; it turns the clock off [default: 4000000]
    #[arg(long, value_name = "N")]
    rlimit: Option<u64>,
    /// Also look for inputs on which guard verification must fail
    #[arg(long)]
    guards: bool,
    /// Also look for inputs on which a function loops, or its measure does not decrease
    #[arg(long)]
    termination: bool,
    #[command(flatten)]
    memory: MemoryFlag,
    /// Some editors give this unasked
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    loading: LoadingFlags,
}

pub fn run(arguments: &Lsp, console: &mut Console) -> Result<(), Fatal> {
    let Lsp { rlimit, guards, termination, .. } = *arguments;
    let settings = Settings {
        guards,
        termination,
        advising: Advising::Repairs,
        // The other cores are the user's.
        jobs: Some(NonZeroUsize::MIN),
        megabytes: Some(arguments.memory.megabytes()),
        loading: arguments.loading.settings(),
        extent: Extent {
            rlimit,
            timeout: rlimit.is_none().then_some(MAX_SEARCH_TIME),
            ..Extent::default()
        },
        ..Settings::default()
    };
    let (connection, threads) = Connection::stdio();
    let ending = serve(&connection, settings);
    // A stream that cannot be read looks like one that has ended, and only its thread can say why.
    let has_ended = connection.receiver.try_recv().is_err_and(|it| it.is_disconnected());
    drop(connection);
    if ending.is_ok() || has_ended {
        threads
            .join()
            .map_err(|cause| Fatal::Usage(format!("cannot talk to the editor: {cause}")))?;
    }
    // The protocol asks for status 1 then.
    if ending? == Ending::Abandoned {
        console.note_status(Status::Found);
    }
    Ok(())
}

//! The process's side of a run: its streams, its interrupt and its exit status.

use std::cell::OnceCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::{Status, platform};
use crate::budget::{Cancel, Stop};
use crate::report::{self, Severity};
use crate::source::{Diagnostic, Sources, printable};

/// A search shorter than this shows no progress line.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Console {
    status: Status,
    interrupt: Cancel,
    is_searching: Arc<AtomicBool>,
    is_terminal: bool,
}

impl Console {
    pub fn new() -> Console {
        let (interrupt, is_searching) = (Cancel::default(), Arc::new(AtomicBool::new(false)));
        let (flag, has_news) = (interrupt.clone(), is_searching.clone());
        // Without a handler Ctrl-C still ends the process, so a failure here is no fault.
        _ = ctrlc::set_handler(move || {
            if flag.reason() == Some(Stop::Interrupted) || !has_news.load(Ordering::Relaxed) {
                super::acl2::leftovers::exit_with(platform::INTERRUPTED);
            }
            flag.raise();
        });
        platform::prepare_process();
        Console {
            status: Status::Clean,
            interrupt,
            is_searching,
            is_terminal: io::stderr().is_terminal(),
        }
    }

    /// Raised by the first Ctrl-C in a search. Any other ends the process at once.
    pub fn interrupt(&self) -> &Cancel {
        &self.interrupt
    }

    /// Loading may wait for input, and has nothing to print if it is interrupted.
    pub fn begin_loading(&self) {
        self.is_searching.store(false, Ordering::Relaxed);
    }

    /// The interrupt, for work outside a search that watches it and reports it.
    pub fn watched_interrupt(&self) -> &Cancel {
        self.is_searching.store(true, Ordering::Relaxed);
        &self.interrupt
    }

    /// Forgets an earlier run, and clears it from a terminal.
    pub fn start_afresh(&mut self) {
        self.status = Status::Clean;
        self.interrupt.lower(Stop::Interrupted);
        if self.shows_results() {
            _ = console::Term::stdout().clear_screen();
        }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn note_status(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn result(&self, line: &dyn Display) -> io::Result<()> {
        writeln!(io::stdout().lock(), "{line}")
    }

    pub fn json(&self, line: &dyn Display) -> io::Result<()> {
        report::lines::write(&mut io::stdout().lock(), line)
    }

    /// Whether results go to a terminal rather than to a program.
    pub fn shows_results(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// If standard error is closed there is nowhere left to complain.
    pub fn remark(&self, text: &dyn Display) {
        _ = writeln!(io::stderr().lock(), "{text}");
    }

    /// Shows a screenful on standard error, in place of the last if that is a terminal.
    pub fn redraw(&self, text: &str) {
        if self.is_terminal {
            _ = console::Term::stderr().clear_screen();
        }
        self.remark(&text);
    }

    pub fn error(&mut self, cause: &dyn Display) {
        self.note_status(Status::BadInput);
        self.remark(&format_args!("error: {}", printable(&cause.to_string())));
    }

    pub fn has_colour(&self) -> bool {
        // On Windows, asking also makes the console obey the codes.
        let is_obeyed = cfg!(unix) || console::Term::stderr().features().colors_supported();
        self.is_terminal && is_obeyed && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic, severity: Severity, sources: &Sources) {
        self.remark(&report::render(diagnostic, severity, sources, self.has_colour()));
    }

    pub fn progress(&self) -> Progress {
        Progress { started: Instant::now(), is_shown: self.is_terminal, line: OnceCell::new() }
    }
}

/// A line on the terminal that appears once work takes long, and goes when this is dropped.
pub struct Progress {
    started: Instant,
    is_shown: bool,
    line: OnceCell<ProgressBar>,
}

impl Progress {
    pub fn update(&self, message: impl FnOnce() -> String) {
        if self.is_shown && self.started.elapsed() > PATIENCE {
            self.line.get_or_init(ProgressBar::new_spinner).set_message(printable(&message()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.line.get().inspect(|line| line.finish_and_clear());
    }
}

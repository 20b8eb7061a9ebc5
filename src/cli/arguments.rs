//! The commands and their flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::acl2::install::InstallBook;
use super::alloy::Alloy;
use super::check::Check;
use super::env::Env;
use super::lsp::Lsp;
use super::measure::Measure;
use super::pictures::PictureFiles;
use super::summary::Summarise;
use crate::checking::{Extent, Loading};
use crate::circuit::Backend;
use crate::load::Dialect;
use crate::search::{Engine, Tactic};

pub const MAX_SCOPE: usize = 100_000;

/// Finds the smallest counterexample to an ACL2 conjecture.
#[derive(Debug, Parser)]
#[command(
    name = "pythia",
    version,
    after_help = "Examples:
  pythia check merge.lisp
  pythia help check

Exit status:
  0  nothing was found
  1  a counterexample, or another finding
  2  a wrong call, or a file that cannot be read or written
  3  something was unsupported, not covered or interrupted

Environment:
  ACL2               the ACL2 to run [default: acl2]
  ACL2_SYSTEM_BOOKS  the folder of `:dir :system`
  NO_COLOR           if set and not empty, turns colour off"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Look for counterexamples to the conjectures in files
    #[command(after_help = "Examples:
  pythia check merge.lisp
  pythia check merge.lisp --only merge-keeps-length --scope 4 --bitwidth 3
  pythia check homework.lisp --watch
  pythia check submissions --against course.lisp")]
    Check(Box<Check>),
    /// Check files in an editor as they are typed: a language server on standard input and output
    #[command(after_help = "An editor starts it. Example, for Emacs:
  (add-to-list 'eglot-server-programs '(lisp-mode \"pythia\" \"lsp\"))")]
    Lsp(Lsp),
    /// Print the values of expressions, as ACL2 would
    #[command(after_help = "Example:\n  pythia eval --load merge.lisp \"(my-merge '(1 3) '(2))\"")]
    Eval(Eval),
    /// List objects that satisfy a term
    #[command(after_help = "Example:
  pythia instances merge.lisp --of '(ordered-list-of-intsp x)' --scope 3 --bitwidth 2 --count 0")]
    Instances(Instances),
    /// Run the commands of Alloy models
    #[command(after_help = "Examples:
  pythia alloy lists.als
  pythia alloy lists.als --command show --count 0 --symmetry off
  pythia alloy lists.als --command show --eval '#Node'
  pythia alloy models --junit results.xml")]
    Alloy(Alloy),
    /// Combine the JSON lines of shards or of interrupted runs
    #[command(after_help = "Example:\n  pythia summary shard-*.jsonl --junit results.xml")]
    Summary(Summarise),
    /// Write out and certify the book that brings Pythia to the ACL2 prompt
    #[command(after_help = "Example:\n  pythia install-book >> ~/acl2-customization.lsp")]
    InstallBook(InstallBook),
    /// Show how the cost of searching varies with the seed
    #[command(after_help = "A run has 10 million units unless --rlimit or --timeout is given.

Examples:
  pythia measure merge.lisp --seeds 20 --report costs.html
  pythia measure merge.lisp --scope 4 --isolate --save new.json --compare old.json")]
    Measure(Measure),
    /// Offer the search to an agent, one tactic at a time, over JSON lines
    #[command(after_help = r#"Example:
  printf '%s\n' '{"op":"reset"}' '{"op":"step","action":"enumerate"}' | pythia env merge.lisp"#)]
    Env(Env),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:
  pythia completions bash > ~/.local/share/bash-completion/completions/pythia")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example:\n  pythia man > ~/.local/share/man/man1/pythia.1")]
    Man,
}

#[derive(Debug, Args)]
pub struct Eval {
    /// Expressions without variables
    #[arg(required = true, value_name = "EXPR", allow_negative_numbers = true)]
    pub expressions: Vec<String>,
    /// Resource units for each expression; the default is several seconds' worth
    #[arg(long, value_name = "N", default_value_t = 62_500_000)]
    pub rlimit: u64,
    #[command(flatten)]
    pub loading: LoadingFlags,
}

#[derive(Debug, Args)]
pub struct Instances {
    /// A file of ACL2 events; `-` is standard input
    pub file: PathBuf,
    /// The term to satisfy
    #[arg(long, value_name = "TERM")]
    pub of: String,
    /// List up to N; 0 for all
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub count: usize,
    #[command(flatten)]
    pub loading: LoadingFlags,
    #[command(flatten)]
    pub extent: ExtentFlags,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, Args)]
pub struct LoadingFlags {
    /// Load this file's definitions first, without checking its conjectures; repeatable
    #[arg(long, value_name = "FILE")]
    pub load: Vec<PathBuf>,
    /// The folder of `:dir :system` [default: $ACL2_SYSTEM_BOOKS, else the installed ACL2's]
    #[arg(long, value_name = "DIR")]
    pub system_books: Option<PathBuf>,
    /// The language of files that name no package [default: inferred]
    #[arg(long)]
    pub dialect: Option<Dialect>,
}

#[derive(Debug, Args)]
pub struct MemoryFlag {
    /// Megabytes that the process may hold [default: 4096, or a third of `ulimit -v` if that is less]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    max_memory: Option<u64>,
}

/// How far to search.
#[derive(Debug, Args)]
pub struct ExtentFlags {
    /// At most N conses in each variable's value, or in VAR's; repeatable
    #[arg(long, value_name = "[VAR=]N", value_parser = scope)]
    pub scope: Vec<(Option<String>, usize)>,
    /// Integers in the inputs fit B bits, two's complement
    #[arg(long, value_name = "B", value_parser = clap::value_parser!(u32).range(1..=4096))]
    pub bitwidth: Option<u32>,
    /// Seconds for each conjecture; 0 for no limit [default: a file's conjectures share 5]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Resource units for each conjecture; given alone, it turns the clock off
    #[arg(long, value_name = "N")]
    pub rlimit: Option<u64>,
    /// Seed of the search's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The SAT solver: varisat, or cadical if built with that feature
    #[arg(long, value_name = "NAME", default_value = "varisat", value_parser = solver)]
    solver: Backend,
    /// Solve with varisat, and have its proof checker confirm every "unsatisfiable"
    #[arg(long)]
    pub check_proofs: bool,
}

#[derive(Debug, Args)]
pub struct Output {
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Write each assignment found as an Alloy instance, NAME.xml, and as tuples, NAME.txt
    #[arg(long, value_name = "DIR")]
    pub emit_instances: Option<PathBuf>,
    /// Write the translated hypotheses as an Alloy model, NAME.als
    #[arg(long, value_name = "DIR")]
    pub emit_alloy: Option<PathBuf>,
    #[command(flatten)]
    pub pictures: PictureFiles,
    /// Draw the values as cons trees
    #[arg(long)]
    pub draw: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    /// One object a line
    Json,
}

impl ValueEnum for Engine {
    fn value_variants<'a>() -> &'a [Self] {
        &[Engine::Auto, Engine::Relational, Engine::Symbolic, Engine::Concrete]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Tactic {
    fn value_variants<'a>() -> &'a [Self] {
        &Tactic::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Dialect {
    fn value_variants<'a>() -> &'a [Self] {
        &[Dialect::Acl2, Dialect::Acl2s, Dialect::Beginner]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Dialect::Acl2 => "acl2",
            Dialect::Acl2s => "acl2s",
            Dialect::Beginner => "beginner",
        }))
    }
}

impl LoadingFlags {
    pub fn settings(&self) -> Loading {
        Loading {
            load: self.load.clone(),
            system_books: self.system_books.clone(),
            dialect: self.dialect,
        }
    }
}

impl MemoryFlag {
    pub fn megabytes(&self) -> u64 {
        self.max_memory.unwrap_or_else(super::platform::default_megabytes)
    }
}

impl ExtentFlags {
    pub fn settings(&self) -> Extent {
        let ExtentFlags { bitwidth, timeout, rlimit, seed, .. } = *self;
        // Only varisat has a proof checker, so asking for that decides.
        let backend = if self.check_proofs { Backend::CheckedVarisat } else { self.solver };
        Extent { scope: self.scope.clone(), bitwidth, timeout, rlimit, seed, backend }
    }
}

fn scope(text: &str) -> Result<(Option<String>, usize), String> {
    let (name, count) = text.rsplit_once('=').map_or((None, text), |(name, n)| (Some(name), n));
    match count.parse() {
        Ok(count) if count <= MAX_SCOPE => Ok((name.map(str::to_owned), count)),
        _ => Err(format!("expected N or VAR=N, with N from 0 to {MAX_SCOPE}")),
    }
}

pub fn solver(name: &str) -> Result<Backend, &'static str> {
    match name {
        "varisat" => Ok(Backend::Varisat),
        #[cfg(feature = "cadical")]
        "cadical" => Ok(Backend::Cadical),
        #[cfg(not(feature = "cadical"))]
        "cadical" => Err("this build has no CaDiCaL; install with `--features cadical`"),
        _ => Err("expected varisat or cadical"),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 2 or 0.5")
}

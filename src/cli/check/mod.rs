//! `pythia check`.

mod flags;
mod outputs;
mod watch;

pub use flags::Check;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::output::{self, Kind};
use super::{Console, Fatal, Status, acl2, alloy, pictures, policy};
use crate::checking::{Cache, Drawer, Input, Run, paths};
use crate::load::Loader;
use crate::record::RunKey;
use crate::report::Severity;
use crate::source::files;
use outputs::Outputs;

pub fn run(arguments: &Check, console: &mut Console) -> Result<(), Fatal> {
    pictures::refuse_drawing_in_json(&arguments.output)?;
    match arguments.watch {
        true => watch::run(arguments, console),
        false => run_once(arguments, console, &mut BTreeSet::new(), None),
    }
}

/// Adds every file that was read to `sources`.
fn run_once(
    arguments: &Check,
    console: &mut Console,
    sources: &mut BTreeSet<PathBuf>,
    cache: Option<&mut Cache>,
) -> Result<(), Fatal> {
    let settings = arguments.settings();
    let Some(drawer) = drawer(arguments, console) else { return Ok(()) };
    let (mut inputs, faults) = paths::expand(&arguments.files, &settings);
    check_outputs(arguments, &inputs)?;
    if let (Some(_), [first, second, ..]) = (&arguments.gradescope, &inputs[..]) {
        let (first, second) = (first.path.display(), second.path.display());
        let cause = format!("`--gradescope` marks one file, but there are {first} and {second}");
        return Err(Fatal::Usage(cause + "; name the submission's main file"));
    }
    let policy = policy::open(arguments.policy.as_deref(), console.interrupt())?;
    // Until the interrupt is watched, Ctrl-C ends a wait for input at once.
    for input in inputs.iter_mut().filter(|it| it.path == Path::new("-") && !arguments.through.acl2)
    {
        let unreadable = |cause| Fatal::Usage(format!("cannot read standard input: {cause}"));
        input.text = Some(files::read_argument(&input.path).map_err(unreadable)?);
    }
    let has_table = inputs.len() > 1 || inputs.iter().any(|it| it.may_be_idle);
    let origin = RunKey::of(&settings, &arguments.files);
    let mut outputs = Outputs::new(arguments, console, origin, has_table, sources);
    let through_acl2 =
        |loader: &mut Loader, path: &Path| acl2::load(loader, path, arguments, console);
    let mut run = Run::new(&settings, console.watched_interrupt().clone(), &mut outputs);
    if let Some(cache) = cache {
        run = run.keeping(cache);
    }
    (run.policy, run.drawer) = (policy, drawer);
    if arguments.through.acl2 {
        run.door = Some(&through_acl2);
    }
    let status = run.check(&inputs, faults)?;
    drop(outputs);
    console.note_status(status);
    Ok(())
}

/// `None` if the model or a predicate cannot be used, which is then reported.
fn drawer(arguments: &Check, console: &mut Console) -> Option<Drawer> {
    let Some(path) = &arguments.model else { return Some(Drawer::default()) };
    let alloy::LoadedModel { model, sources } = alloy::load(path, true, console)?;
    let drawer = Drawer::new(model, sources, &arguments.pred).inspect_err(|(fault, sources)| {
        console.diagnostic(fault, Severity::Error, sources);
        console.note_status(Status::BadInput);
    });
    drawer.ok()
}

/// Refuses at the start the outputs that the flags name. Emitted ones are named after conjectures.
fn check_outputs(arguments: &Check, inputs: &[Input]) -> Result<(), Fatal> {
    let inputs = inputs.iter().map(|it| &it.path).chain(&arguments.loading.load);
    inputs.chain(&arguments.against).for_each(|path| files::note_argument(path));
    let outputs = [
        (&arguments.report, Kind::Page),
        (&arguments.junit, Kind::Junit),
        (&arguments.gradescope, Kind::Gradescope),
        (&arguments.answer, Kind::Answer),
        (&arguments.through.save_export, Kind::Export),
    ];
    outputs
        .iter()
        .try_for_each(|(path, kind)| path.iter().try_for_each(|it| output::check(it, *kind)))
}

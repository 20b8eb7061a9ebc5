//! What the targets in `fuzz` do with their bytes. None may panic, hang or fill the memory.

use clap::Parser;

use super::arguments::{Arguments, Command};
use super::env::{Environment, serve};
use super::problems::Problem;
use crate::lisp::{Package, Packages, latin1, read_all};
use crate::load::{Certificate, Loaded, Loader};
use crate::record::Label;
use crate::report::{Severity, render};
use crate::source::{Diagnostic, Sources};

/// Shared structure can make a form far longer to print than it was to read.
const MAX_PRINTED_CONSES: usize = 10_000;

/// Whatever is read prints as text that reads as the same.
pub fn lisp(bytes: &[u8]) {
    let (sources, packages) = (Sources::default(), Packages::all_without_imports());
    let read = |bytes| read_all(sources.add("input", bytes), &Package::acl2(), &packages);
    let forms = read(bytes.to_vec()).unwrap_or_default();
    for form in forms.into_iter().filter(|form| form.conses() < MAX_PRINTED_CONSES) {
        let again = read(latin1::encode(&form.to_string()));
        assert_eq!(again.map_err(|fault| fault.message), Ok(vec![form]));
    }
    let mut loader = Loader::default();
    let loaded = loader.load_text("input", bytes.to_vec());
    translate(loader, &loaded);
}

pub fn export(bytes: &[u8]) {
    let mut loader = Loader::default();
    let loaded = loader.load_export("input", bytes.to_vec(), Some(("source", b"(thm t)".to_vec())));
    translate(loader, &loaded);
}

fn translate(mut loader: Loader, loaded: &Loaded) {
    let faults: Vec<_> =
        loaded.claims.iter().filter_map(|it| loader.conjecture(it).err()).collect();
    let faults = loaded.syntax_errors.iter().chain(&loaded.warnings).chain(&faults);
    faults.take(8).for_each(|fault| show(fault, &loader.world().sources));
}

fn show(fault: &Diagnostic, sources: &Sources) {
    assert!(!render(fault, Severity::Error, sources, false).is_empty());
}

pub fn certificate(bytes: &[u8]) {
    _ = Certificate::parse("input", bytes, &Sources::default());
}

pub fn alloy(bytes: &[u8]) {
    let sources = Sources::default();
    if let Err(fault) =
        crate::alloy::load(sources.add("input", bytes.to_vec()), None, &sources, false)
    {
        show(&fault, &sources);
    }
}

pub fn requests(mut bytes: &[u8]) {
    let arguments = Arguments::parse_from(["pythia", "env", "input", "--rlimit=2000"]);
    let Command::Env(arguments) = arguments.command else { unreachable!() };
    let mut loader = Loader::default();
    let loaded = loader.load_text("input", b"(thm (consp x)) (thm (<= 0 (len x)))".to_vec());
    let problem = |claim| {
        let conjecture = loader.conjecture(claim).expect("both are well formed");
        let location = conjecture.world.sources.locate(claim.place);
        let label = Label { name: "a".to_owned(), location, repeat: 0, submission: None };
        Problem { label, conjecture }
    };
    let mut environment = Environment::new(&arguments, loaded.claims.iter().map(problem).collect());
    serve(&mut environment, &mut bytes, &mut |_, _| Ok(())).expect("no request is fatal");
}

#[cfg(test)]
mod tests {
    /// The inputs in `tests/data/fuzz` each broke a target once, or are its seeds.
    #[test]
    fn every_finding_passes() {
        let targets = [
            ("lisp", super::lisp as fn(&[u8])),
            ("alloy", super::alloy),
            ("certificate", super::certificate),
            ("export", super::export),
            ("requests", super::requests),
        ];
        for (name, target) in targets {
            let folder = format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR"));
            let run = |file: std::io::Result<std::fs::DirEntry>| {
                target(&std::fs::read(file.unwrap().path()).unwrap())
            };
            assert!(std::fs::read_dir(folder).unwrap().map(run).count() > 0);
        }
    }
}

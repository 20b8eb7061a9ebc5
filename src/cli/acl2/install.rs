//! `pythia install-book`: writes out the book for the ACL2 prompt, and certifies it.

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::Args;
use itertools::Itertools;

use super::process;
use crate::cli::output::{self, Kind};
use crate::cli::{Console, Fatal};
use crate::load::export;

const LIMIT: Duration = Duration::from_secs(600);

/// Each comes after those that it includes.
const FILES: [(&str, &str); 8] = [
    ("witness.lisp", include_str!("../../../acl2/witness.lisp")),
    ("confirm.lisp", include_str!("../../../acl2/confirm.lisp")),
    ("obligation.lisp", include_str!("../../../acl2/obligation.lisp")),
    ("answer.lisp", include_str!("../../../acl2/answer.lisp")),
    ("failure.lisp", include_str!("../../../acl2/failure.lisp")),
    ("host.lsp", include_str!("../../../acl2/host.lsp")),
    ("watch.lsp", include_str!("../../../acl2/watch.lsp")),
    ("pythia.lisp", include_str!("../../../acl2/pythia.lisp")),
];

#[derive(Debug, Args)]
pub struct InstallBook {
    /// Where to put it [default: $XDG_DATA_HOME/pythia, else ~/.local/share/pythia]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(arguments: &InstallBook, console: &mut Console) -> Result<(), Fatal> {
    let folder = arguments.folder.clone().or_else(default_folder);
    let folder = folder.ok_or_else(|| Fatal::Usage("there is no home folder; name one".into()))?;
    let folder = path::absolute(&folder).map_err(|cause| Fatal::File(folder, cause))?;
    let mut files = export::book_files();
    files.push(("binary.lisp", binary_book()));
    files.extend(FILES.map(|(name, text)| (name, text.to_owned())));
    refuse_to_overwrite(&folder, &files)?;
    write(&folder, &files)?;
    let books = files.iter().filter_map(|(name, _)| name.strip_suffix(".lisp")).collect_vec();
    console.remark(&format_args!("Certifying the book in {} ...", folder.display()));
    certify(&folder, &books, console)?;
    console.remark(&"Load it at the ACL2 prompt, or in ~/acl2-customization.lsp, with:");
    let book = string(&folder.join("pythia"));
    Ok(console
        .result(&format_args!("(include-book {book} :ttags (:pythia) :load-compiled-file nil)"))?)
}

fn default_folder() -> Option<PathBuf> {
    let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    Some(data.or_else(|| Some(env::home_dir()?.join(".local/share")))?.join("pythia"))
}

fn string(path: &Path) -> String {
    format!("\"{}\"", path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\""))
}

const BINARY_HEADER: &str = "; Written by `pythia install-book`.";

fn binary_book() -> String {
    // Without this path the book still looks on the PATH.
    let path = string(&env::current_exe().unwrap_or_default());
    format!("{BINARY_HEADER}\n\n(in-package \"ACL2\")\n\n(defconst *pythia-binary* {path})\n")
}

/// The books have common names, which a folder of the user's own may have too. What ACL2 writes
/// beside a book goes with that book.
fn refuse_to_overwrite(folder: &Path, files: &[(&str, String)]) -> Result<(), Fatal> {
    for path in files.iter().map(|(name, _)| folder.join(name)) {
        let companions = ["cert", "port"].map(|extension| path.with_extension(extension));
        let strays = companions.iter().filter(|_| !path.exists());
        strays.chain([&path]).try_for_each(|path| output::check(path, Kind::Book))?;
    }
    Ok(())
}

fn write(folder: &Path, files: &[(&str, String)]) -> Result<(), Fatal> {
    for (name, text) in files {
        let (path, certificate) = (folder.join(name), folder.join(name).with_extension("cert"));
        if name.ends_with(".lisp") && certificate.exists() {
            fs::remove_file(&certificate).map_err(|cause| Fatal::File(certificate, cause))?;
        }
        output::write(&path, Kind::Book, text)?;
    }
    Ok(())
}

/// Without compiling: GCL cannot compile in a folder whose name has a space, and the book is small.
fn certify(folder: &Path, books: &[&str], console: &Console) -> Result<(), Fatal> {
    let script =
        books.iter().map(|it| format!("(certify-book \"{it}\" 0 nil :ttags (:pythia))\n(u)\n"));
    let cancel = console.watched_interrupt();
    let transcript = process::run(script.collect::<String>(), folder, Some(LIMIT), cancel)
        .map_err(|fault| Fatal::Usage(fault.to_string()))?;
    let Some(failed) = books.iter().find(|it| !folder.join(it).with_extension("cert").exists())
    else {
        return Ok(());
    };
    // Nothing marks a log as Pythia's, so each gets a new name.
    let (mut log, mut number) = (folder.join("certify.log"), 1);
    while log.symlink_metadata().is_ok() {
        number += 1;
        log = folder.join(format!("certify-{number}.log"));
    }
    output::write(&log, Kind::Log, transcript.output)?;
    Err(Fatal::Usage(format!("ACL2 did not certify {failed}.lisp; see {}", log.display())))
}

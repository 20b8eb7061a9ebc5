//! Prepares what ACL2 is to load, and the script that has `acl2/driver.lisp` load it.

use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use crate::lisp::{Package, Packages, Reader};
use crate::load::export::book_files;
use crate::source::{Place, SourceFile, Sources, files};

/// The name of the export in the temporary folder.
pub const EXPORT: &str = "export.out";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Only its portcullis is run.
    Certificate,
    Definitions,
    Checked,
}

/// A file for ACL2 to load.
pub struct Input {
    role: Role,
    pub text: Arc<SourceFile>,
    /// Its connected book directory.
    pub folder: PathBuf,
    /// The offsets of its top-level forms.
    starts: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {path}: {1}", path = .0.display())]
pub struct Unreadable(PathBuf, #[source] io::Error);

/// The files in the order of loading, each after its portcullis. The last is `checked`.
pub fn inputs(
    definitions: &[PathBuf],
    checked: &Path,
    sources: &Sources,
) -> Result<Vec<Input>, Unreadable> {
    let named = definitions.iter().map(|path| (path.clone(), Role::Definitions));
    named
        .chain([(checked.to_owned(), Role::Checked)])
        .flat_map(|(path, role)| portcullis(&path).into_iter().chain([(path, role)]))
        .map(|(path, role)| Input::read(&path, role, sources).map_err(|e| Unreadable(path, e)))
        .collect()
}

/// The certificate, unless the commands for certifying the book were written after it.
fn portcullis(book: &Path) -> Option<(PathBuf, Role)> {
    book.extension().filter(|it| *it == "lisp")?;
    let dated = |path: PathBuf, role| Some((path.metadata().ok()?.modified().ok()?, path, role));
    let commands = dated(book.with_extension("acl2"), Role::Definitions)
        .or_else(|| dated(book.with_file_name("cert.acl2"), Role::Definitions));
    let certificate = dated(book.with_extension("cert"), Role::Certificate);
    let (_, path, role) = commands.into_iter().chain(certificate).max_by_key(|(date, ..)| *date)?;
    Some((path, role))
}

impl Input {
    fn read(path: &Path, role: Role, sources: &Sources) -> io::Result<Input> {
        let bytes = files::read_argument(path)?;
        let folder = path::absolute(path)?.parent().unwrap_or(path).canonicalize()?;
        let text = sources.add(&path.to_string_lossy(), bytes);
        let (mut reader, packages) = (Reader::new(text.clone()), Packages::all_without_imports());
        let next = || {
            let start = sources.locate(reader.next_place()).offset;
            reader.read(&Package::acl2(), &mut &packages).transpose().map(|_| start)
        };
        let starts =
            if role == Role::Certificate { Vec::new() } else { std::iter::from_fn(next).collect() };
        Ok(Input { role, text, folder, starts })
    }

    pub fn place_of_form(&self, index: usize) -> Place {
        self.text.place(self.starts.get(index).or(self.starts.last()).map_or(0, |start| *start))
    }
}

/// Fills the `temporary` folder, and returns the script. ACL2 reads copies, so that standard input
/// is a file like any other, and no name is taken for a pattern.
pub fn prepare(inputs: &[Input], temporary: &Path) -> io::Result<Vec<u8>> {
    let driver = ("driver.lisp", include_str!("../../../acl2/driver.lisp").to_owned());
    for (name, text) in book_files().into_iter().chain([driver]) {
        std::fs::write(temporary.join(name), text)?;
    }
    let own = |name: &str| string(&temporary.join(name));
    let mut files = String::new();
    for (number, input) in inputs.iter().enumerate() {
        let copy = format!("input-{number}.lsp");
        std::fs::write(temporary.join(&copy), &input.text.bytes)?;
        let role = match input.role {
            Role::Certificate => ":certificate",
            Role::Definitions => ":definitions",
            Role::Checked => ":checked",
        };
        let (folder, starts) = (string(&input.folder.join("")), input.starts.iter().join(" "));
        files += &format!("({role} {} {folder} ({starts}))\n", own(&copy));
    }
    let (book, driver, export) = (own("export"), own("driver.lisp"), own(EXPORT));
    // The driver replaces the stub. It is called last, so raw Lisp would find nothing to read.
    let script = format!(
        "(set-inhibit-output-lst (remove 'error *valid-output-names*))
         (include-book {book} :load-compiled-file nil)
         (defttag :pythia-driver)
         (defun pythia-drive (export files state)
           (declare (xargs :mode :program :stobjs state) (ignore export files))
           (value nil))
         (progn! (set-raw-mode t) (load {driver}))
         (defttag nil)
         (reset-prehistory t)
         (pythia-drive {export} '({files}) state)\n"
    );
    Ok(script.chars().map(|byte| byte as u8).collect())
}

/// A Lisp string with a character for each byte of the path.
fn string(path: &Path) -> String {
    let text: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| char::from(*byte)).collect();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

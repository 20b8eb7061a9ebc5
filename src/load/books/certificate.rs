//! Certificates: a book's portcullis and its `make-event` expansions, as ACL2 recorded them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::checksum::checksum;
use crate::lisp::{Object, Package, Packages, Serialized, Symbol, read_all};
use crate::load::syntax;
use crate::source::{Files, Sources};

/// For each top-level form that held a `make-event`, what replaces it. `in-package` is form 0.
pub type MadeEvents = FxHashMap<usize, Object>;

/// ACL2 writes a path with a character for each of its bytes.
#[cfg(unix)]
fn path_of(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> PathBuf {
    crate::lisp::latin1::or_utf8(bytes).into()
}

pub struct Certificate {
    /// Such as `ACL2 Version 8.5`.
    pub version: Option<String>,
    pub portcullis: Vec<Object>,
    pub expansions: MadeEvents,
    pub own: BookEntry,
    /// At any depth, with those of the portcullis.
    pub included: Vec<BookEntry>,
    /// The expansions as they are listed, and the prover's notes, if the book's hash is a checksum.
    summed: [Object; 2],
}

/// A book as it was when the certificate was written.
pub struct BookEntry {
    pub name: BookName,
    pub hash: BookHash,
    pub is_local: bool,
}

pub struct BookName {
    /// The keyword of the folder in which `path` starts, unless that is absolute.
    pub root: Option<Symbol>,
    pub path: PathBuf,
}

#[derive(Clone, Copy)]
pub enum BookHash {
    /// The date is in seconds since 1900.
    Dated {
        length: u64,
        date: u64,
    },
    Checksum(u64),
}

impl BookName {
    pub fn is_system(&self) -> bool {
        self.root.is_some_and(|root| root.name() == "SYSTEM")
    }
}

impl BookEntry {
    /// Parses `(full-name given-name short-name annotations . hash)`, which may stand in `local`.
    fn parse(entry: &Object) -> Option<BookEntry> {
        let is_local = syntax::head(entry) == "LOCAL";
        let entry = if is_local { entry.nth(1) } else { entry };
        let (root, path) = match entry.car() {
            name if name.is_cons() => (Some(name.car().as_symbol()?), name.cdr()),
            name => (None, name),
        };
        let Object::String(path) = path else { return None };
        let hash = entry.tails().nth(3)?.cdr();
        let field = |name| {
            let is_key =
                |pair: &&Object| pair.car().as_symbol().is_some_and(|it| it.name() == name);
            natural(hash.iter().find(is_key)?.cdr())
        };
        let hash = match natural(hash) {
            Some(sum) => BookHash::Checksum(sum),
            None => {
                BookHash::Dated { length: field("BOOK-LENGTH")?, date: field("BOOK-WRITE-DATE")? }
            }
        };
        Some(BookEntry { name: BookName { root, path: path_of(path) }, hash, is_local })
    }
}

/// One of the objects in the file.
enum CertificatePart<'a> {
    Plain(Object),
    Binary(Serialized<'a>),
}

impl CertificatePart<'_> {
    fn object(&self) -> Object {
        match self {
            CertificatePart::Plain(object) => object.clone(),
            CertificatePart::Binary(serialized) => serialized.object(),
        }
    }

    fn is(&self, keyword: &str) -> bool {
        let is_atom = match self {
            CertificatePart::Plain(object) => !object.is_cons(),
            CertificatePart::Binary(serialized) => serialized.is_atom(),
        };
        is_atom && self.object() == Symbol::keyword(keyword).into()
    }
}

impl Certificate {
    /// The certificate of `book`, if it has one, or what is wrong with it.
    pub fn of(
        files: &Files,
        book: &Path,
        sources: &Sources,
    ) -> Result<Option<Certificate>, String> {
        let path = book.with_extension("cert");
        if !files.is_file(&path) {
            return Ok(None);
        }
        let bytes = files.read(&path).map_err(|cause| cause.to_string())?;
        Certificate::parse(&path.to_string_lossy(), &bytes, sources).map(Some)
    }

    pub fn parse(name: &str, bytes: &[u8], sources: &Sources) -> Result<Certificate, String> {
        let parts = if Serialized::starts(bytes) {
            binary_parts(bytes)?
        } else {
            let file = sources.add(name, bytes.to_vec());
            let objects = read_all(file, &Package::acl2(), &Packages::all_without_imports());
            objects
                .map_err(|fault| fault.summary(sources))?
                .into_iter()
                .map(CertificatePart::Plain)
                .collect()
        };
        Certificate::assemble(&parts).map_err(str::to_owned)
    }

    fn assemble(parts: &[CertificatePart<'_>]) -> Result<Certificate, &'static str> {
        let find = |keyword| parts.iter().position(|part| part.is(keyword));
        let (begin, end) = (find("BEGIN-PORTCULLIS-CMDS"), find("END-PORTCULLIS-CMDS"));
        let commands = begin.zip(end).and_then(|(begin, end)| parts.get(begin + 1..end));
        let portcullis =
            commands.ok_or("it has no portcullis")?.iter().map(CertificatePart::object).collect();
        let (mut rest, mut alist, mut notes) = (&parts[end.unwrap_or_default() + 1..], None, None);
        while let [key, value, after @ ..] = rest {
            if key.is("EXPANSION-ALIST") {
                alist = Some(value);
            } else if key.is("CERT-DATA") {
                notes = Some(value);
            } else {
                break;
            }
            rest = after;
        }
        // The books included before this one, then this one with those it includes, then a hash.
        let [_, books, _, ..] = rest else { return Err("its list of books is missing") };
        let books = books.object();
        let own = BookEntry::parse(books.car()).ok_or("it does not identify its book")?;
        let included = books.cdr().iter().map(BookEntry::parse).collect::<Option<_>>();
        let included = included.ok_or("it does not identify a book that was included")?;
        let alist = alist.map_or(Object::NIL, CertificatePart::object);
        let entry = |pair: &Object| Some((natural(pair.car())? as usize, pair.cdr().clone()));
        let expansions = alist.iter().map(entry).collect::<Option<_>>();
        let expansions = expansions.ok_or("an expansion has no index")?;
        let version = parts.get(1).and_then(|part| part.object().as_text());
        let summed = match own.hash {
            BookHash::Checksum(_) => [alist, notes.map_or(Object::NIL, CertificatePart::object)],
            BookHash::Dated { .. } => [Object::NIL; 2],
        };
        Ok(Certificate { version, portcullis, expansions, own, included, summed })
    }

    /// The checksum that this would record if the book consisted of `forms`.
    pub fn checksum_with(&self, forms: Object) -> u64 {
        let [expansions, notes] = self.summed.clone();
        let portcullis = Object::list(self.portcullis.iter().cloned());
        checksum(&Object::dotted([portcullis, expansions, forms], notes))
    }
}

fn binary_parts(mut bytes: &[u8]) -> Result<Vec<CertificatePart<'_>>, String> {
    let mut parts = Vec::new();
    while !bytes.trim_ascii_start().is_empty() {
        let (part, rest) = Serialized::parse(bytes).map_err(|damage| damage.to_string())?;
        parts.push(CertificatePart::Binary(part));
        bytes = rest;
    }
    Ok(parts)
}

fn natural(object: &Object) -> Option<u64> {
    let Object::Int(number) = object else { return None };
    (*number).try_into().ok()
}

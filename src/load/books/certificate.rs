//! Certificates: a book's portcullis and its `make-event` expansions, as ACL2 recorded them.

use std::fs::Metadata;
use std::path::Path;
use std::time::UNIX_EPOCH;

use rustc_hash::FxHashMap;

use crate::lisp::{Object, Package, Packages, Serialized, Sources, Symbol, read_all};

/// Lisp counts seconds from 1900.
const SECONDS_BEFORE_1970: u64 = 2_208_988_800;

/// For each top-level form that held a `make-event`, what replaces it. `in-package` is form 0.
pub type Expansions = FxHashMap<usize, Object>;

pub struct Certificate {
    pub portcullis: Vec<Object>,
    pub expansions: Expansions,
    pub fit: Fit,
}

/// Whether the book is still the one that was certified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// The length is the same.
    OtherDate,
    /// The certificate has only a checksum, which we do not compute, but it is no older than the book.
    Newer,
    Stale,
}

/// One of the objects in the file.
enum Part<'a> {
    Plain(Object),
    Binary(Serialized<'a>),
}

impl Part<'_> {
    fn object(&self) -> Object {
        match self {
            Part::Plain(object) => object.clone(),
            Part::Binary(serialized) => serialized.object(),
        }
    }

    fn first(&self) -> Object {
        match self {
            Part::Plain(object) => object.car().clone(),
            Part::Binary(serialized) => serialized.first(),
        }
    }

    fn is(&self, keyword: &str) -> bool {
        let is_atom = match self {
            Part::Plain(object) => !object.is_cons(),
            Part::Binary(serialized) => serialized.is_atom(),
        };
        is_atom && self.object() == Symbol::keyword(keyword).into()
    }
}

impl Certificate {
    /// The certificate of `book`, if it has one, or what is wrong with it.
    pub fn of(book: &Path, sources: &Sources) -> Result<Option<Certificate>, String> {
        let path = book.with_extension("cert");
        if !path.is_file() {
            return Ok(None);
        }
        let read = || Ok((std::fs::read(&path)?, path.metadata()?, book.metadata()?));
        let (bytes, own, source) = read().map_err(|cause: std::io::Error| cause.to_string())?;
        let parts = if Serialized::starts(&bytes) {
            binary_parts(&bytes)?
        } else {
            let file = sources.add(&path.to_string_lossy(), bytes.clone());
            let objects = read_all(file, &Package::acl2(), &Packages::all_without_imports());
            objects.map_err(|fault| fault.summary(sources))?.into_iter().map(Part::Plain).collect()
        };
        Certificate::assemble(&parts, &own, &source).map(Some).map_err(str::to_owned)
    }

    fn assemble(
        parts: &[Part<'_>],
        own: &Metadata,
        source: &Metadata,
    ) -> Result<Certificate, &'static str> {
        let find = |keyword| parts.iter().position(|part| part.is(keyword));
        let (begin, end) = (find("BEGIN-PORTCULLIS-CMDS"), find("END-PORTCULLIS-CMDS"));
        let commands = begin.zip(end).and_then(|(begin, end)| parts.get(begin + 1..end));
        let portcullis = commands.ok_or("it has no portcullis")?.iter().map(Part::object).collect();
        let (mut rest, mut alist) = (&parts[end.unwrap_or_default() + 1..], None);
        while let [key, value, after @ ..] = rest {
            if key.is("EXPANSION-ALIST") {
                alist = Some(value);
            } else if !key.is("CERT-DATA") {
                break;
            }
            rest = after;
        }
        // The books included before this one, then this one with those it includes, then a hash.
        let [_, books, _, ..] = rest else { return Err("its list of books is missing") };
        let fit = fit(&books.first(), own, source).ok_or("it does not identify its book")?;
        let alist = alist.filter(|_| fit != Fit::Stale).map_or(Object::NIL, Part::object);
        let entry = |pair: &Object| Some((natural(pair.car())? as usize, pair.cdr().clone()));
        let expansions = alist.iter().map(entry).collect::<Option<_>>();
        let expansions = expansions.ok_or("an expansion has no index")?;
        Ok(Certificate { portcullis, expansions, fit })
    }
}

fn binary_parts(mut bytes: &[u8]) -> Result<Vec<Part<'_>>, String> {
    let mut parts = Vec::new();
    while !bytes.trim_ascii_start().is_empty() {
        let (part, rest) = Serialized::parse(bytes).map_err(|damage| damage.to_string())?;
        parts.push(Part::Binary(part));
        bytes = rest;
    }
    Ok(parts)
}

fn natural(object: &Object) -> Option<u64> {
    object.as_integer()?.try_into().ok()
}

/// `entry` is `(full-name given-name short-name annotations . hash)`.
fn fit(entry: &Object, own: &Metadata, source: &Metadata) -> Option<Fit> {
    let date = |file: &Metadata| {
        let since_1970 = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(since_1970.as_secs() + SECONDS_BEFORE_1970)
    };
    let hash = entry.tails().nth(3)?.cdr();
    if hash.is_integer() {
        return Some(if date(own) >= date(source) { Fit::Newer } else { Fit::Stale });
    }
    let field = |name| {
        let key = Object::from(Symbol::keyword(name));
        natural(hash.iter().find(|pair| *pair.car() == key)?.cdr())
    };
    Some(if field("BOOK-LENGTH")? != source.len() {
        Fit::Stale
    } else if field("BOOK-WRITE-DATE") != date(source) {
        Fit::OtherDate
    } else {
        Fit::Exact
    })
}

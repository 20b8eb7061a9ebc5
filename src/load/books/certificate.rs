//! Certificates: a book's portcullis and its `make-event` expansions, as ACL2 recorded them.

use std::fs::Metadata;
use std::path::Path;
use std::time::UNIX_EPOCH;

use rustc_hash::FxHashMap;

use crate::lisp::{Object, Package, Packages, Serialized, Sources, Symbol, files, read_all};

/// Lisp counts seconds from 1900.
const SECONDS_BEFORE_1970: u64 = 2_208_988_800;

/// For each top-level form that held a `make-event`, what replaces it. `in-package` is form 0.
pub type Expansions = FxHashMap<usize, Object>;

pub struct Certificate {
    /// Such as `ACL2 Version 8.5`.
    pub version: Option<String>,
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

/// What the file system says of a book and its certificate. Dates are in Lisp's seconds.
#[derive(Clone, Copy, Default)]
pub struct Stamps {
    book_length: u64,
    book_date: Option<u64>,
    own_date: Option<u64>,
}

fn date(file: &Metadata) -> Option<u64> {
    Some(file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs() + SECONDS_BEFORE_1970)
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
        let read = || Ok((files::read(&path)?, path.metadata()?, book.metadata()?));
        let (bytes, own, source) = read().map_err(|cause: std::io::Error| cause.to_string())?;
        let stamps =
            Stamps { book_length: source.len(), book_date: date(&source), own_date: date(&own) };
        Certificate::parse(&path.to_string_lossy(), &bytes, stamps, sources).map(Some)
    }

    pub fn parse(
        name: &str,
        bytes: &[u8],
        stamps: Stamps,
        sources: &Sources,
    ) -> Result<Certificate, String> {
        let parts = if Serialized::starts(bytes) {
            binary_parts(bytes)?
        } else {
            let file = sources.add(name, bytes.to_vec());
            let objects = read_all(file, &Package::acl2(), &Packages::all_without_imports());
            objects.map_err(|fault| fault.summary(sources))?.into_iter().map(Part::Plain).collect()
        };
        Certificate::assemble(&parts, stamps).map_err(str::to_owned)
    }

    fn assemble(parts: &[Part<'_>], stamps: Stamps) -> Result<Certificate, &'static str> {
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
        let fit = fit(&books.first(), stamps).ok_or("it does not identify its book")?;
        let alist = alist.filter(|_| fit != Fit::Stale).map_or(Object::NIL, Part::object);
        let entry = |pair: &Object| Some((natural(pair.car())? as usize, pair.cdr().clone()));
        let expansions = alist.iter().map(entry).collect::<Option<_>>();
        let expansions = expansions.ok_or("an expansion has no index")?;
        let version = parts.get(1).and_then(|part| part.object().as_text());
        Ok(Certificate { version, portcullis, expansions, fit })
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
fn fit(entry: &Object, Stamps { book_length, book_date, own_date }: Stamps) -> Option<Fit> {
    let hash = entry.tails().nth(3)?.cdr();
    if hash.is_integer() {
        return Some(if own_date >= book_date { Fit::Newer } else { Fit::Stale });
    }
    let field = |name| {
        let key = Object::from(Symbol::keyword(name));
        natural(hash.iter().find(|pair| *pair.car() == key)?.cdr())
    };
    Some(if field("BOOK-LENGTH")? != book_length {
        Fit::Stale
    } else if field("BOOK-WRITE-DATE") != book_date {
        Fit::OtherDate
    } else {
        Fit::Exact
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_only_a_checksum_the_dates_decide() {
        let text = br#"(in-package "ACL2") "ACL2 Version 8.5" :BEGIN-PORTCULLIS-CMDS
            :END-PORTCULLIS-CMDS :EXPANSION-ALIST ((1 . 7)) NIL (("a" "a" "a" NIL . 123)) 456"#;
        let read = |own_date| {
            let stamps = Stamps { book_length: 0, book_date: Some(2), own_date: Some(own_date) };
            let it = Certificate::parse("a", text, stamps, &Sources::default()).unwrap();
            (it.fit, it.expansions.len())
        };
        assert_eq!([read(1), read(2)], [(Fit::Stale, 0), (Fit::Newer, 1)]);
    }
}

//! Reads what a running ACL2 has exported. It loads as plain definitions, so all else is shared.

mod book;
mod open;
mod origin;
mod sugar;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, Kind};
use super::names::Time;
use super::open::StandIn;
use super::syntax::{self, keyword_value, name_of};
use super::template::form;
use super::{Claim, Loaded, Loader, Result, Test};
use crate::lisp::{Object, Package, Packages, Reader, Serialized, Symbol, Version, sym};
use crate::logic::World;
use crate::source::{Diagnostic, Place, SourceFile};
pub use book::book_files;
use origin::ExportedFile;
use sugar::{Spelling, sugar};

/// Every earlier version is read too.
const VERSION: i64 = 2;

/// The keys that give an open function one legal definition. Only version 1 has the second.
const READINGS: [(&str, StandIn); 2] =
    [("WITNESS", StandIn::LocalWitness), ("CHOICE", StandIn::Search)];

/// What only ACL2 knew of the forms in an export.
#[derive(Clone, Default)]
pub struct Spellings {
    /// For the conjecture at each time, forms with their meanings.
    meanings: FxHashMap<Time, Vec<(Object, Object)>>,
    /// ACL2's own functions that came with the export, and that `apply$` knows without a warrant.
    primitives: FxHashSet<Symbol>,
}

impl Spellings {
    pub(super) fn of(&self, form: &Object, time: Time) -> Option<Object> {
        let meanings = self.meanings.get(&time)?;
        meanings.iter().find(|(written, _)| written == form).map(|(_, it)| it.clone())
    }

    pub(super) fn is_primitive(&self, name: Symbol) -> bool {
        self.primitives.contains(&name)
    }
}

impl Loader {
    /// With the name and text of the `source` that ACL2 loaded, conjectures get their places there.
    /// Reading ends at the first damage, since a later record might rest on a lost one.
    pub fn load_export(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        source: Option<(&str, Vec<u8>)>,
    ) -> Loaded {
        let mut origin =
            source.map(|(name, text)| ExportedFile::of(self.world.sources.add(name, text)));
        let (file, mut loaded) = (self.world.sources.add(name, bytes), Loaded::default());
        let (start, mut records) = (file.place(0), records(file, self.world.clone()));
        self.names.tick();
        let read = require_header(records.next(), start).and_then(|writer| {
            writer.into_iter().for_each(|version| self.release.follow(version));
            records.try_for_each(|record| {
                let (record, place) = record?;
                self.evaluator.require_running(place)?;
                self.load_record(&record, place, origin.as_mut(), &mut loaded)
            })
        });
        loaded.stop = self.evaluator.stop();
        loaded.syntax_errors.extend(read.err().filter(|_| loaded.stop.is_none()).map(|fault| {
            Diagnostic {
                message: format!("this export cannot be used from here on: {}", fault.message),
                help: Some("export it again with this Pythia's book".to_owned()),
                ..fault
            }
        }));
        loaded
    }

    fn load_record(
        &mut self,
        record: &Object,
        place: Place,
        origin: Option<&mut ExportedFile>,
        loaded: &mut Loaded,
    ) -> Result<()> {
        let fault = |what: &str| Diagnostic::new(what, place);
        let (subject, keys) = (record.nth(1), record.cdr().cdr());
        if !syntax::is_keyword_list(record) {
            return Err(fault("a record is a list of keywords with values"));
        }
        let field = |key: &str| {
            keyword_value(keys, key).ok_or_else(|| fault(&format!("the record lacks :{key}")))
        };
        let name = || subject.as_symbol().ok_or_else(|| fault("the record's name is no symbol"));
        match name_of(record.car()) {
            "PACKAGE" => {
                let imports: Option<Vec<_>> =
                    field("IMPORTS")?.iter().map(Object::as_symbol).collect();
                let (name, imports) = subject
                    .as_text()
                    .zip(imports)
                    .ok_or_else(|| fault("a package has a name and imports symbols"))?;
                self.world.packages.define(Package::new(&name, imports));
            }
            "FUNCTION" => self.define_exported(name()?, field("FORMALS")?, keys, place)?,
            kind @ ("FORALL" | "EXISTS" | "CHOICE") => {
                let parts = [field("FORMALS")?, field("BOUND")?, field("MATRIX")?];
                self.define_exported_binder(kind, name()?, parts, keys, place)?
            }
            "GROUP" => self.group_exported(subject, keyword_value(keys, "CONSTRAINTS"), place)?,
            kind @ ("AXIOM" | "SKIPPED") => {
                self.assume_exported(name()?, field("FORMULA")?, kind == "AXIOM", place)
            }
            "CONJECTURE" => {
                let package =
                    field("PACKAGE")?.as_text().and_then(|it| self.world.packages.get(&it));
                self.package =
                    package.ok_or_else(|| fault("the conjecture's package is unknown"))?;
                let name = Some(name()?).filter(|it| *it != Symbol::NIL);
                let index = keyword_value(keys, "FORM-INDEX")
                    .and_then(|it| it.as_integer()?.try_into().ok());
                let place = origin
                    .zip(index)
                    .and_then(|(origin, index)| origin.place(index, name))
                    .unwrap_or(place);
                let claim = self.exported_claim(name, field("FORM")?, field("SPELLINGS")?, place);
                match keyword_value(keys, "TEST").is_some_and(|it| !it.is_nil()) {
                    true => loaded.tests.push(Test::asserting(&claim)),
                    false => loaded.claims.push(claim),
                }
            }
            _ => {
                return Err(fault(&format!("{} is no kind of record", syntax::show(record.car()))));
            }
        }
        Ok(())
    }

    /// The functions before one conjecture appear together, so their order does not matter.
    fn bind_exported(&mut self, name: Symbol, defun: &Object, place: Place) -> Result<()> {
        let kind = Kind::function(defun, place, false)?;
        self.names.bind(Rc::new(Definition { name, place, time: self.names.now(), kind }));
        Ok(())
    }

    fn define_exported(
        &mut self,
        name: Symbol,
        formals: &Object,
        keys: &Object,
        place: Place,
    ) -> Result<()> {
        let term = |key| keyword_value(keys, key).map(|term| sugar(term, &[]));
        let guard = term("GUARD").unwrap_or(Object::T);
        let reading = READINGS.iter().find_map(|(key, stand_in)| Some((term(key)?, *stand_in)));
        let warrant = keyword_value(keys, "WARRANT")
            .map(|of| form!("($mark '$of)", mark = sym!("%WARRANTED"), of));
        let body = term("BODY")
            .or(reading.as_ref().map(|(body, _)| body.clone()))
            .or(warrant)
            .unwrap_or_else(|| open::no_value(name));
        let declaration = form!("(declare (xargs :guard $guard))", guard);
        let defun =
            form!("(defun $name $formals $declaration $body)", name, formals, declaration, body);
        self.bind_exported(name, &defun, place)?;
        if let Some((_, stand_in)) = reading {
            // The writer has seen ACL2 prove the constraints.
            let events = form!("((defun-nx $name $formals $body))", name, formals, body);
            self.open.add(self.new_group(stand_in, &events, name, place));
        }
        if keyword_value(keys, "PRIMITIVE").is_some_and(|it| !it.is_nil()) {
            self.spellings.primitives.insert(name);
        }
        Ok(())
    }

    fn exported_claim(
        &mut self,
        name: Option<Symbol>,
        form: &Object,
        spellings: &Object,
        place: Place,
    ) -> Claim {
        let spellings: Vec<Spelling> =
            spellings.iter().map(|it| (it.nth(0).clone(), it.nth(1).clone())).collect();
        let expansions =
            spellings.iter().map(|(form, term)| (form.clone(), sugar(term, &spellings)));
        let time = self.names.now();
        self.spellings
            .meanings
            .insert(time, expansions.filter(|(form, meaning)| form != meaning).collect());
        let event = name.map(|name| Object::form(sym!("DEFTHM"), [name.into(), form.clone()]));
        let claim = Claim { event, is_only_tested: true, ..self.new_claim(name, form, place) };
        self.names.tick();
        claim
    }
}

/// Each is text, or in ACL2's binary format.
fn records(
    file: Arc<SourceFile>,
    world: Arc<World>,
) -> impl Iterator<Item = Result<(Object, Place)>> {
    let (mut reader, packages) = (Reader::new(file.clone()), Packages::all_without_imports());
    std::iter::from_fn(move || {
        let place = reader.next_place();
        let text = &file.bytes[world.sources.locate(place).offset..];
        if !Serialized::starts(text) {
            return reader.read(&Package::acl2(), &mut &packages).transpose();
        }
        let parsed =
            Serialized::parse(text).map_err(|damage| Diagnostic::new(damage.to_string(), place));
        Some(parsed.map(|(record, rest)| {
            reader = Reader::at(world.sources.locate(file.place(file.bytes.len() - rest.len())));
            (record.object(), place)
        }))
    })
}

/// Gives the release of ACL2 that wrote the export, if the header names one.
fn require_header(first: Option<Result<(Object, Place)>>, start: Place) -> Result<Option<Version>> {
    let header = first.transpose()?.map_or(Object::NIL, |(header, _)| header);
    match (header.car().as_symbol() == Some(Symbol::keyword("PYTHIA-EXPORT")), header.nth(1)) {
        (true, Object::Int(1..=VERSION)) => {
            Ok(keyword_value(&header, "ACL2").and_then(|it| Version::named_in(&it.as_text()?)))
        }
        (true, other) => {
            let message = format!(
                "its format has version {other}, and this Pythia reads up to version {VERSION}"
            );
            Err(Diagnostic::new(message, start))
        }
        (false, _) => Err(Diagnostic::new("its header is missing", start)),
    }
}

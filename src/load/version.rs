//! Which release of ACL2 a load follows, and what it leaves to that release's host Lisp.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::books::system;
use super::definition::Definition;
use super::unread::TRY_ACL2;
use crate::lisp::{Object, Symbol, Version, host_marker};
use crate::source::{Diagnostic, Place};

#[derive(Clone, Default)]
pub struct Release {
    /// That of the export, or of the first certificate.
    stated: Option<Version>,
    installed: OnceCell<Version>,
    /// Until the reader has left a host's marker, no form needs searching for one.
    pub has_host_markers: bool,
    /// The part of its prelude that has been parsed.
    pub parsed: RefCell<FxHashMap<Symbol, Rc<Definition>>>,
}

impl Release {
    pub fn version(&self) -> Version {
        let installed = || system::version().unwrap_or(Version::NEWEST);
        self.stated.unwrap_or_else(|| *self.installed.get_or_init(installed))
    }

    pub fn follow(&mut self, version: Version) {
        // What has been parsed of the prelude may call the other release's functions.
        if self.stated.or(self.installed.get().copied()).is_some_and(|it| it != version) {
            self.parsed.get_mut().clear();
        }
        self.stated = Some(version);
    }

    /// `writer` is the release that a certificate names.
    pub fn follow_certificate(&mut self, writer: Option<&str>) {
        if let (None, Some(version)) = (self.stated, writer.and_then(Version::named_in)) {
            self.follow(version);
        }
    }

    /// The fault of relying on `form`, if only some host Lisps read a part of it.
    pub fn host_dependence(&self, form: &Object, place: Place) -> Option<Diagnostic> {
        let marker = self.has_host_markers.then(|| Object::from(host_marker()))?;
        let test = form.leaves().skip_while(|leaf| **leaf != marker).find_map(Object::as_text)?;
        let fault = Diagnostic::new(format!("the host Lisp decides `{test}`"), place);
        Some(fault.with_help(TRY_ACL2))
    }
}

//! Which release of ACL2 a load follows, and what it leaves to that release's host Lisp.

use std::cell::OnceCell;

use super::Loader;
use super::books::system;
use crate::lisp::{Object, Version, host_marker};
use crate::source::{Diagnostic, Place};

#[derive(Default)]
pub struct Release {
    /// That of the export, or of the first certificate.
    stated: Option<Version>,
    installed: OnceCell<Version>,
    /// Until the reader has left a host's marker, no form needs searching for one.
    pub has_host_markers: bool,
}

impl Loader {
    pub(super) fn version(&self) -> Version {
        let installed = || system::version().unwrap_or(Version::NEWEST);
        self.release.stated.unwrap_or_else(|| *self.release.installed.get_or_init(installed))
    }

    pub(super) fn follow(&mut self, version: Version) {
        // What has been parsed of the prelude may call the other release's functions.
        if self
            .release
            .stated
            .or(self.release.installed.get().copied())
            .is_some_and(|it| it != version)
        {
            self.prelude.clear();
        }
        self.release.stated = Some(version);
    }

    /// `writer` is the release that a certificate names.
    pub(super) fn follow_certificate(&mut self, writer: Option<&str>) {
        if let (None, Some(version)) = (self.release.stated, writer.and_then(Version::named_in)) {
            self.follow(version);
        }
    }

    /// The fault of relying on `form`, if only some host Lisps read a part of it.
    pub(super) fn host_dependence(&self, form: &Object, place: Place) -> Option<Diagnostic> {
        let marker = self.release.has_host_markers.then(|| Object::from(host_marker()))?;
        let test = form.leaves().skip_while(|leaf| **leaf != marker).find_map(Object::as_text)?;
        let fault = Diagnostic::new(format!("the host Lisp decides `{test}`"), place);
        Some(fault.with_help("try `--acl2`, which has ACL2 itself load the file"))
    }
}

//! What the file system says of when a file was changed.

use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::source::{Files, files::touched};

/// Lisp counts seconds from 1900.
const BEFORE_1970: Duration = Duration::from_secs(2_208_988_800);

/// The files of one folder that are copied or unpacked together arrive within this time.
const ARRIVAL: Duration = Duration::from_secs(2);

/// Times are since 1900.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub length: u64,
    /// The date of its text, which a program may set at will.
    pub written: Duration,
    /// When anything last happened to it, such as the setting of its date.
    touched: Duration,
    /// Whether it came to be here, or got its owner or mode, after it was written.
    was_copied: bool,
}

impl Stamp {
    /// `None` for an editor's buffer too, which so never counts as certified.
    pub fn of(files: &Files, path: &Path) -> Option<Stamp> {
        let file = files.metadata(path).filter(|it| it.is_file())?;
        let since_1900 =
            |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH - BEFORE_1970).ok();
        let (written, touched) = (since_1900(file.modified().ok()?)?, since_1900(touched(&file)?)?);
        let was_copied = file.created().ok() > file.modified().ok() || touched > written + ARRIVAL;
        Some(Stamp { length: file.len(), written, touched, was_copied })
    }

    /// Whether nothing shows that this file changed after the certificate was written.
    ///
    /// An installer may bring sources at any time after their certificates.
    pub fn precedes(&self, certificate: &Stamp, is_installed: bool) -> bool {
        self.written <= certificate.written
            && match certificate.was_copied {
                true => is_installed || self.touched <= certificate.touched + ARRIVAL,
                false => self.touched <= certificate.touched,
            }
    }

    /// Whether this file's date is later than a copy of both would explain.
    pub fn is_well_after(&self, certificate: &Stamp) -> bool {
        self.written > certificate.written + ARRIVAL
    }

    /// Whether this book has the date that its certificate records. Debian sets every date that
    /// is later than its release back to that, so its certificates seem older than what they record.
    pub fn has_date(&self, recorded: u64, certificate: &Stamp) -> bool {
        let date = self.written.as_secs();
        date == recorded || (date < recorded && self.written == certificate.written)
    }
}

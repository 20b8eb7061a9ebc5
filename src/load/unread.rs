//! Events that were not read, and what each may have done.
//!
//! Such an event is never taken to have done nothing. It is bound like a definition, so that it ends
//! with its scope, and whatever it may have changed is unknown for as long as it lasts.

use std::cell::OnceCell;
use std::rc::Rc;

use super::definition::{Definition, Kind};
use super::epoch::Timeline;
use super::mentions::Mentions;
use super::names::Time;
use crate::lisp::{Object, Symbol};
use crate::source::Diagnostic;

pub const TRY_ACL2: &str = "try `--acl2`, which has ACL2 itself load the file";

/// These run events that they need not name.
const RUNNERS: &str = "LD LD-FN REBUILD TRANS-EVAL TRANS-EVAL0 TRANS-EVAL-NO-WARNING
    TRANS-EVAL-DEFAULT-WARNING";
const CLAIMS: &str = "DEFTHM DEFTHMD DEFTHM-FN THM THM-FN DEFCONG DEFEQUIV DEFREFINEMENT DEFRULE
    DEFRULED RULE PROPERTY TEST? ASSERT-EVENT ASSERT! CHECK= PROPERTYD DEFPROPERTY CHECK-EXPECT";

pub enum Effect<'a> {
    Claim,
    Table(Symbol),
    /// An axiom about one of these.
    Axiom(&'a [Rc<Definition>]),
    Attachment,
    /// It lets names be defined again.
    Permission,
}

/// How much is known of what an unread event does.
pub enum Reach {
    Anything,
    /// Only what this form's symbols lead to.
    Mentioned(Object, OnceCell<Mentions>),
    /// It makes an event that names nothing but these.
    Named(Mentions),
}

impl Reach {
    pub fn of(event: &Object) -> Reach {
        Reach::Mentioned(event.clone(), OnceCell::new())
    }
}

pub struct Unread {
    /// As in "the MAKE-EVENT at a.lisp:3:1".
    pub what: String,
    pub reach: Reach,
}

/// The name under which unread events are bound. No file can spell it.
pub fn key() -> Symbol {
    Symbol::with_home("pythia", "")
}

impl Timeline<'_> {
    /// Whether an event with `reach`, at `time`, may have `effect`.
    pub(super) fn may(&self, reach: &Reach, time: Time, effect: &Effect) -> bool {
        let found = match reach {
            Reach::Anything => return true,
            Reach::Mentioned(event, found) => found.get_or_init(|| self.mentions(event, time)),
            Reach::Named(found) => found,
        };
        let includes = || found.names_any("INCLUDE-BOOK");
        found.has_gap
            || found.names_any(RUNNERS)
            || match effect {
                Effect::Claim => found.names_any(CLAIMS),
                Effect::Table(name) => found.names(*name) || includes(),
                Effect::Axiom(functions) => {
                    found.names_any("DEFAXIOM")
                        || (found.names_any("SKIP-PROOFS") || includes())
                            && functions.iter().any(|it| found.holds(it))
                }
                Effect::Attachment => found.names_any("DEFATTACH"),
                Effect::Permission => found.names_any(
                    "REDEF REDEF! REDEF+ SET-LD-REDEFINITION-ACTION LD-REDEFINITION-ACTION",
                ),
            }
    }

    /// The fault of needing `subject` at `time`, if an event that was not read `after` that other
    /// time may have had `effect` on it.
    pub(super) fn doubt(
        &self,
        subject: impl FnOnce() -> String,
        effect: &Effect,
        after: Time,
        time: Time,
    ) -> Option<Diagnostic> {
        let suspect = |definition: &Rc<Definition>| match &definition.kind {
            Kind::Unread(it) if self.may(&it.reach, definition.time, effect) => {
                Some((it.what.clone(), definition.place))
            }
            _ => None,
        };
        let (what, place) =
            self.names.live(key(), time).filter(|it| after <= it.time).find_map(suspect)?;
        let message = format!("{}, since {what} was not read", subject());
        Some(Diagnostic::new(message, place).with_help(TRY_ACL2))
    }
}

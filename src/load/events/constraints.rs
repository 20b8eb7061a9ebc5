//! Gathers what an `encapsulate` assumes of its functions. One event that might state more than is
//! seen, and the list is of no use.

use super::Events;
use crate::load::open::Constraints;
use crate::load::syntax::is_among;

/// Events whose theorems are all recorded as claims.
const STATING: &str = "DEFTHM DEFTHMD DEFEQUIV DEFREFINEMENT DEFCONG DEFRULE DEFRULED";

/// Events that state nothing, or only through the events inside them.
const SILENT: &str = "DEFUN DEFUND DEFN DEFND DEFUNS DEFUN-INLINE DEFUND-INLINE DEFUN-NX DEFUND-NX
    DEFUN-NOTINLINE DEFUND-NOTINLINE DEFABBREV MUTUAL-RECURSION DEFMACRO DEFCONST DEFUN-SK DEFUND-SK
    THM TEST? LOGIC PROGRAM TABLE LOCAL ENCAPSULATE MAKE-EVENT RECORD-EXPANSION DEFSECTION
    DEFSECTION-PROGN DEFXDOC DEFXDOC+ DEFPOINTER SET-DEFAULT-PARENTS VALUE-TRIPLE ASSERT-EVENT
    ASSERT-EQUAL DEF-RULESET DEF-RULESET! ADD-TO-RULESET ADD-TO-RULESET!";

/// The `encapsulate` with signatures that is being run.
pub struct Gathering {
    /// `None` once something may be missing.
    pub constraints: Option<Constraints>,
    pub is_in_local: bool,
}

impl Events<'_> {
    /// Where an event that outlasts the `encapsulate` adds to its constraints.
    pub(super) fn gathered(&mut self) -> Option<&mut Constraints> {
        self.gathering.as_mut().filter(|it| !it.is_in_local)?.constraints.as_mut()
    }

    pub(super) fn lose_constraints(&mut self) {
        let exported = self.gathering.iter_mut().filter(|it| !it.is_in_local);
        exported.for_each(|it| it.constraints = None);
    }

    /// For an event that is carried out here rather than by its macro. Whether it states a constraint.
    pub(super) fn note_for_constraints(&mut self, head: &str) -> bool {
        let is_gathered = self.gathered().is_some();
        let is_stating = is_gathered && is_among(STATING, head);
        if is_gathered && !(is_stating || is_among(SILENT, head) || super::inert::is_inert(head)) {
            self.lose_constraints();
        }
        is_stating
    }

    /// Runs events that end with the `encapsulate`.
    pub(super) fn in_local<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.gathering.as_mut().map(|it| std::mem::replace(&mut it.is_in_local, true));
        let outcome = work(self);
        self.gathering.iter_mut().zip(outer).for_each(|(it, outer)| it.is_in_local = outer);
        outcome
    }
}

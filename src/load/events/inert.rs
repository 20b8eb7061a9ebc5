//! Events that neither define a function nor state a conjecture to check.

use std::sync::LazyLock;

use crate::lisp::Object;
use crate::load::syntax::{self, is_among};

const INERT: &str = "
    IN-THEORY IN-ARITHMETIC-THEORY DEFTHEORY DEFTHEORY-STATIC THEORY-INVARIANT VERIFY-GUARDS
    VERIFY-GUARDS+ DEFLABEL DEFDOC DEFXDOC DEFXDOC+ DEFTTAG COMP MEMOIZE
    UNMEMOIZE DEFBADGE CERTIFY-BOOK
    TRACE$ UNTRACE$ MONITOR UNMONITOR BRR PE PR PBT GOOD-BYE QUIT EXIT
    EXTEND-PE-TABLE DEFINE-PC-MACRO DEFINE-PC-ATOMIC-MACRO DEFINE-PC-HELP PUSH-UNTOUCHABLE
    DEFINE-TRUSTED-CLAUSE-PROCESSOR DEFMACRO-LAST RESET-PREHISTORY REGENERATE-TAU-DATABASE
    MUST-FAIL MUST-FAIL! MUST-FAIL-LOCAL MUST-FAIL-WITH-ERROR MUST-FAIL-WITH-SOFT-ERROR
    MUST-FAIL-WITH-HARD-ERROR MUST-NOT-PROVE MUST-BE-REDUNDANT
    DEFATTACH-SYSTEM XDOC TRACE* DEFINE-RULE BEGIN-BOOK";

/// These change only the prover's settings.
const INERT_PREFIXES: [&str; 7] =
    ["SET-", "ADD-", "REMOVE-", "ACL2S-", "MODELING-", "GET-DEFUNC-", "GET-ACL2S-"];

pub fn is_inert(name: &str) -> bool {
    INERT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || is_among(INERT, name)
}

/// Whether ACL2's function or macro `name` only prints, or uses the state's globals.
pub fn is_command(name: &str) -> bool {
    const COMMANDS: &str =
        "VALUE ASSIGN @ F-PUT-GLOBAL F-GET-GLOBAL FMS FMT FMT1 FMX PRINC$ NEWLINE";
    is_among(COMMANDS, name)
}

/// Theorems, theories and documentation, which are most of a book. Several are macros that take
/// long to expand.
const WITHOUT_DEFINITIONS: &str = "
    DEFTHM DEFTHMD THM TEST? DEFRULE DEFRULED DEFRULEL DEFRULEDL DEFRET DEFRETD DEFRET-MUTUAL
    DEFCONG DEFEQUIV DEFREFINEMENT MORE-RETURNS DEFFIXEQUIV DEFFIXEQUIV-MUTUAL DEFFIXCONG IN-THEORY DEFTHEORY
    THEORY-INVARIANT VERIFY-GUARDS DEFXDOC DEFXDOC+ DEFPOINTER SET-DEFAULT-PARENTS VALUE-TRIPLE
    ASSERT-EVENT ASSERT-EQUAL MUST-FAIL DEF-RULESET DEF-RULESET! ADD-TO-RULESET ADD-TO-RULESET!";

/// Whether an included book's event with this head, in any letter case, can be passed over unread.
pub fn defines_nothing(head: &[u8]) -> bool {
    static NAMES: LazyLock<Vec<&str>> =
        LazyLock::new(|| WITHOUT_DEFINITIONS.split_ascii_whitespace().collect());
    NAMES.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(head))
}

/// Whether this is what a certificate keeps of a local event.
pub fn is_elided(event: &Object) -> bool {
    syntax::head(event) == "LOCAL" && syntax::head(event.nth(1)) == "VALUE-TRIPLE"
}

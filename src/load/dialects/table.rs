//! Every macro that a dialect expands: one row each, with the books that define the real one.

use self::Expander::{Defdata, Fty, Plain, Std};
use super::acl2s::{self, Host, defdata};
use super::arguments::fault;
use super::dracula::structure;
use super::fty::{self, Fixtypes, restricted};
use super::std_util::{Signatures, aggregate, binders, collections, define, record, returns};
use super::{Naming, gl, sections};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::template::{PRIVATE, form};
use crate::source::Place;

/// Takes the arguments of a call.
pub type Stateless = fn(Naming, &Object) -> Result<Object>;

/// By the state that it touches. The last two take the whole event.
pub enum Expander {
    Plain(Stateless),
    Std(fn(&mut Signatures, Naming, &Object) -> Result<Object>),
    Fty(fn(&mut Fixtypes, Naming, &Object) -> Result<Object>),
    Defdata(fn(&mut dyn Host, &Object, Place) -> Result<Object>),
}

/// The community's books in these folders, or these books.
pub type Library = &'static [&'static str];

pub const ACL2S: Library = &["acl2s"];
pub const STD: Library = &["std/util"];
const FTY: Library = &["centaur/fty"];
const TYPES: Library = &["std/util", "centaur/fty"];
const MORE_FTY: Library = &["centaur/fty", "kestrel/fty"];
const GL: Library = &["centaur/gl"];
const FGL: Library = &["centaur/fgl"];
const XDOC: Library = &["xdoc", "std/util", "kestrel/utilities/xdoc"];
const FLAG: Library = &["tools/flag.lisp"];
const RULESETS: Library = &["tools/rulesets.lisp"];
const TESTING: Library = &["std/testing", "kestrel/utilities/deftest.lisp"];

/// For an event that neither defines a function nor claims anything.
const INERT: Expander = Plain(|_, _| Ok(form!("(progn)")));

pub fn event(name: Symbol) -> Option<(Library, Expander)> {
    let is_in = |package| name.package_name() == package;
    Some(match name.name() {
        "DEFDATA" => (ACL2S, Defdata(defdata::defdata)),
        "DEFDATA-ALIAS" => (ACL2S, Defdata(defdata::alias)),
        "REGISTER-TYPE" | "REGISTER-CUSTOM-TYPE" => (ACL2S, Defdata(defdata::register)),
        it if defdata::is_relation(it) => (ACL2S, Defdata(defdata::relation)),
        "DEFDATA-ATTACH" | "SIG" | "PROPERTY-FAIL" => (ACL2S, INERT),
        "PROVE-TERMINATION" | "PROVE-BODY-CONTRACTS" | "PROVE-FUNCTION-CONTRACT" => (ACL2S, INERT),
        "VERIFY-BODY-CONTRACTS" | "VERIFY-FUNCTION-CONTRACT" => (ACL2S, INERT),
        "WITH-TIME-LIMIT" => (ACL2S, Plain(|_, it| Ok(form!("(with-prover-time-limit @it)", it)))),
        "DEF-CONST" => (ACL2S, Plain(|_, rest| Ok(form!("(defconst @rest)", rest)))),
        "DEFUN-NO-TEST" | "DEFUNT" => (ACL2S, Plain(|_, rest| Ok(form!("(defun @rest)", rest)))),
        "THM-NO-TEST" => (ACL2S, Plain(|_, rest| Ok(form!("(thm @rest)", rest)))),
        "DEFTHM-NO-TEST" | "DEFTHMD-NO-TEST" => {
            (ACL2S, Plain(|_, rest| Ok(form!("(defthm @rest)", rest))))
        }
        "DEFTHM-TEST-NO-PROOF" | "DEFTHMSKIPALL" => (ACL2S, Plain(acl2s::unproved_theorem)),
        "TEST-THEN-SKIP-PROOFS" => (ACL2S, Plain(|_, it| Ok(form!("(skip-proofs @it)", it)))),
        "MAKE-N-ARY-MACRO" => (ACL2S, Plain(acl2s::n_ary_macro)),
        "DEFNATRANGE" => (ACL2S, Plain(acl2s::natural_range)),
        "DEFINTRANGE" => (ACL2S, Plain(acl2s::integer_range)),

        "DEFINE" => (STD, Std(define::define)),
        "DEFINES" => (STD, Std(define::defines)),
        "DEFINE-SK" => (STD, Std(define::define_sk)),
        "CURRENT-FUNCTION" if is_in(PRIVATE) => (STD, Std(returns::set_current)),
        "DEFRET" | "DEFRETD" => (STD, Std(returns::defret)),
        "DEFRET-MUTUAL" => (STD, Plain(returns::defret_mutual)),
        "MORE-RETURNS" => (STD, Std(returns::more_returns)),
        "DEFRULE" | "DEFRULED" | "DEFRULEL" | "DEFRULEDL" => (STD, Plain(sections::defrule)),
        "RULE" => (STD, Plain(sections::rule)),
        "DEFVAL" => (STD, Plain(sections::defval)),
        "DEFCONSTS" => (STD, Plain(sections::defconsts)),
        "DEF-B*-BINDER" => (STD, Plain(binders::define_binder)),
        "DEFAGGREGATE" => (STD, Plain(aggregate::defaggregate)),
        "DEFENUM" => (STD, Plain(collections::defenum)),
        "DEFPROJECTION" => (STD, Plain(collections::defprojection)),
        "DEFLIST" if is_in("STD") => (STD, Plain(collections::deflist)),
        "DEFALIST" if is_in("STD") => (STD, Plain(collections::defalist)),
        "ADD-DEFAULT-POST-DEFINE-HOOK" | "REMOVE-DEFAULT-POST-DEFINE-HOOK" => (STD, INERT),
        "MAKE-DEFINE-CONFIG" | "MAKE-RETURNSPEC-CONFIG" => (STD, INERT),
        "SET-RETURNSPEC-DEFAULT-HINTS" => (STD, INERT),

        "DEFLIST" | "DEFALIST" => (TYPES, Fty(fty::single)),
        "DEFMAP" | "DEFPROD" | "DEFOPTION" => (FTY, Fty(fty::single)),
        "DEFTAGSUM" | "DEFFLEXSUM" | "DEFTRANSSUM" => (FTY, Fty(fty::single)),
        "DEFTYPES" => (FTY, Fty(fty::deftypes)),
        "DEFSET" | "DEFOMAP" if is_in("FTY") => (MORE_FTY, Fty(fty::single)),
        "DEFBITSTRUCT" => (FTY, Fty(fty::defbitstruct)),
        "DEFSUBTYPE" => (MORE_FTY, Fty(restricted::defsubtype)),
        "DEFBYTE" => (MORE_FTY, Fty(restricted::defbyte)),
        "DEFLIST-OF-LEN" => (MORE_FTY, Fty(restricted::deflist_of_len)),
        "DEFBYTELIST" => (MORE_FTY, Plain(|_, it| Ok(form!("(%deflist @it :true-listp t)", it)))),
        "DEFFIXTYPE" => (FTY, Fty(fty::deffixtype)),
        "DEFFIXEQUIV" | "DEFFIXEQUIV-MUTUAL" | "DEFFIXEQUIV-SK" | "DEFFIXCONG" => (FTY, INERT),

        "DEF-GL-THM" | "DEF-GL-PARAM-THM" | "GL-THM" | "GL-PARAM-THM" | "DEF-GL-RULE"
        | "DEF-GL-RULED" | "DEF-GL-RULEL" | "DEF-GL-RULEDL" => (GL, Plain(gl::gl_theorem)),
        "DEF-FGL-THM" | "DEF-FGL-PARAM-THM" => (FGL, Plain(gl::fgl_theorem)),
        "FGL-THM" | "FGL-PARAM-THM" => (FGL, Plain(gl::unnamed_fgl_theorem)),
        "DEF-GL-CLAUSE-PROCESSOR"
        | "SET-PREFERRED-DEF"
        | "ADD-GL-REWRITE"
        | "ADD-GL-BRANCH-MERGE"
        | "GL-SET-UNINTERPRETED"
        | "GL-UNSET-UNINTERPRETED"
        | "DEF-GLCP-CTREX-REWRITE"
        | "DEF-GLCP-CTREX-SPLIT-REWRITE" => (GL, INERT),
        "DEF-CTREX-RULE" => (FGL, INERT),

        "DEFSECTION" => (XDOC, Plain(|_, rest| sections::section(rest, false))),
        "DEFSECTION-PROGN" => (XDOC, Plain(|_, rest| sections::section(rest, true))),
        "DEFXDOC" | "DEFXDOC+" | "DEFXDOC-RAW" | "DEFPOINTER" => (XDOC, INERT),
        "XDOC-EXTEND" | "XDOC-PREPEND" | "ORDER-SUBTOPICS" => (XDOC, INERT),
        "SET-DEFAULT-PARENTS" | "ADD-RESOURCE-DIRECTORY" => (XDOC, INERT),
        "MAKE-FLAG" => (FLAG, Plain(sections::make_flag)),
        "FLAG-THEOREMS" if is_in(PRIVATE) => (FLAG, Plain(sections::flag_theorems)),
        "DEF-RULESET" | "DEF-RULESET!" | "ADD-TO-RULESET" | "ADD-TO-RULESET!" => (RULESETS, INERT),

        "ASSERT!" => (TESTING, Plain(sections::assert_bang)),
        "ASSERT-EQUAL" => (TESTING, Plain(|_, it| Ok(form!("(assert-event (equal @it))", it)))),
        "ASSERT!-STOBJ" | "MUST-EVAL-TO" | "MUST-EVAL-TO-T" => (TESTING, Plain(sections::must_run)),
        "MUST-SUCCEED*" | "DEFTEST" => (TESTING, Plain(sections::trial)),
        "MUST-SUCCEED" | "MUST-SUCCEED!" => (TESTING, Plain(sections::must_succeed)),
        "MUST-PROVE" => (TESTING, Plain(|_, it| Ok(form!("(thm @it)", it)))),
        "MUST-BE-REDUNDANT" => (TESTING, INERT),
        it if it.starts_with("MUST-FAIL") || it.starts_with("MUST-NOT-") => (TESTING, INERT),
        _ => return None,
    })
}

/// All of these are std's.
pub fn term(name: Symbol) -> Option<Stateless> {
    Some(match (name.name(), name.package_name()) {
        ("B*", _) => binders::b_star,
        ("RAISE", _) => |_, rest| Ok(form!("(er hard? 'raise @rest)", rest)),
        ("MAKE", PRIVATE) => record::make,
        ("CHANGE", PRIVATE) => record::change,
        ("BIND-FIELDS", PRIVATE) => record::bind_fields,
        ("BIND-PARTS", PRIVATE) => binders::bind_parts,
        ("MAKE-STRUCTURE", PRIVATE) => structure::make,
        ("UPDATE-STRUCTURE", PRIVATE) => structure::update,
        ("BIND-RETURNS", PRIVATE) => returns::bind_returns,
        ("CASE", PRIVATE) => fty::case,
        ("FAULT", PRIVATE) => |_, rest| Err(fault(rest.car().as_text().unwrap_or_default())),
        _ => return None,
    })
}

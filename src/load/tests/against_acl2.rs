//! Every built-in against ACL2 itself, on seeded arguments inside and outside its guard.
//!
//! The record holds, for each name, a digest of the answers of ACL2 8.5. Run the ignored test to see
//! a difference in full, and with that release and `RECORD=1` to rewrite the record.

use std::fs::{self, File};
use std::process::Command;

use itertools::Itertools;

use super::{FUEL, evaluate};
use crate::budget::Meter;
use crate::eval::{Machine, Stuck, apply_native};
use crate::lisp::{Object, Package, Symbol, Version, read_all, sym};
use crate::load::definition::Kind;
use crate::load::{Loader, prelude};
use crate::logic::{Native, Primitive, TermKind};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/acl2-answers.txt");
/// Calls of macros and special forms, with `a` to `f` for their arguments.
const FORMS: &str = include_str!("../../../tests/data/built-in-forms.lisp");
/// The records, stobjs and warrants that the forms use.
const EVENTS: &str = include_str!("../../../tests/data/built-in-events.lisp");
/// Defines `answer`, which ACL2 runs for each case.
const ORACLE: &str = include_str!("../../../tests/data/oracle.lisp");
/// Our answer where the host Lisp decides, as for the upper case of a number.
const UNDETERMINED: &str = "undetermined";
const CALLS_EACH: usize = 150;

/// Arguments by kind. Those of one call are often of one kind, which is where functions differ.
const POOLS: &str = r#"
    (0 1 2 3 4 5 7 8 10 16 -1 -2 -3 -8 12 37)
    (0 1 2 -1 1/2 -1/2 3/2 5/2 -7/3 #c(1 2) #c(0 -1) #c(1/2 1) nil a)
    (#\a #\A #\z #\Z #\0 #\9 #\Space #\Newline #\Tab #\@ #\[ #\` #\{ #\~ #\f 10 16)
    ("" "a" "A" "ab" "aB" "abca" "b" "Hello 1" (#\a #\b) (#\A) 1 2)
    (nil t a b :a :b car quote list string acl2-pc::a)
    (nil a 1 2 (1) (a) (1 2 3) (2 1 1) (a b a) (b . c) (1 2 . 3) (nil) (t nil) ("a" "b") (1/2 -1))
    (nil a b 1 ((a . 1)) ((a . 1) (b . 2) (a . 3)) (nil (nil . 1) 5) ((1 . a) . b) ((1 2) (3))
     ((#\a . 1)) (:a 1 :b 2) (:a) :b)
    (0 3 ((1 . 1) . 0) ((1 . 2) . 3) ((2 . 1) (1 . 1) . 0) ((1 . 1) (2 . 1) . 0) ((0 . 1) . 0)
     (quote a) (f x (quote 1)) ((lambda (x) x) y) ((lambda (x) x)) (quote a b) (f . x))
    (x y 't 'nil '1 '-2/3 '(a "b") (not x) (equal x 'nil) (equal 'nil y) (if x y 'nil) (car '(1))
     (x 't y) ('nil x) ((x . '1) (y f x)) ((x) ('t y)) (binary-+ x '2) *a* &a pi cons
     ((f formals x) (g formals . :acl2-property-unbound) (f symbol-class . :program)) f formals)
    (a 0 1 2 3 :header ((:header :dimensions (3) :maximum-length 4 :default 7) (1 . 5) (0 . 7))
     ((2 . a) (0 . b) (2 . c) (:header :dimensions (3) :maximum-length 4 :order >))
     ((1 . a) (:header :dimensions (2) :maximum-length 3 :order :none))
     (((1 . 0) . a) ((0 . 1) . b) (:header :dimensions (2 2) :maximum-length 5 :default b)))"#;

fn read(loader: &Loader, text: Vec<u8>) -> Vec<Object> {
    let file = loader.world.sources.add("test", text);
    read_all(file, &Package::acl2(), &loader.world.packages).unwrap()
}

/// FNV-1a, which unlike the standard hashers never changes.
fn digest(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

pub(super) struct Case {
    form: Object,
    arguments: Vec<Vec<Object>>,
}

pub(super) const VARIABLES: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

fn cases(loader: &mut Loader) -> Vec<Case> {
    let loaded = loader.load_text("events", EVENTS.into());
    assert_eq!((loaded.syntax_errors, loaded.warnings), (vec![], vec![]));
    let arity = |name| match &loader.built_in(Symbol::acl2(name)).unwrap().kind {
        Kind::Function(defun) => Some((name, defun.formals.len())),
        Kind::Faulty(fault) => panic!("{name}: {fault}"),
        _ => None,
    };
    let mut functions = prelude::names().filter_map(arity).collect_vec();
    functions.extend(Primitive::ALL.iter().map(|it| (it.name(), it.arity())));
    // ACL2 refuses to run these on arbitrary arguments; the listed forms cover some.
    let refused = "PKG-IMPORTS PKG-WITNESS BAD-ATOM<= XXXJOIN SEARCH-FN LISTLIS STRIP-CDDRS PACK2
        GENVAR LOGICALLY-EQUIVALENT-STATES FMT-TO-COMMENT-WINDOW FMT-TO-COMMENT-WINDOW! UNTRANSLATE
        TRANSLATE-DECLARATION-TO-GUARD TRANSLATE-DECLARATION-TO-GUARD-VAR-LST";
    let refused = refused.split_whitespace().collect_vec();
    // Nor does it run a function on a state that is not the live one. `tools/equations.py` has those.
    let takes_state = |name| {
        let definition = loader.built_in(Symbol::acl2(name));
        definition
            .is_some_and(|it| it.defun().is_some_and(|it| it.formals.contains(&sym!("STATE"))))
    };
    let calls = functions.into_iter().filter(|it| !refused.contains(&it.0) && !takes_state(it.0));
    let calls = calls.map(|(name, arity)| format!("({name} {})", VARIABLES[..arity].join(" ")));
    cases_of(loader, format!("{}\n{FORMS}", calls.format("\n")))
}

pub(super) fn cases_of(loader: &Loader, forms: String) -> Vec<Case> {
    let forms = read(loader, forms.into());
    let pools = read(loader, POOLS.into());
    let pools = pools.iter().map(|pool| pool.iter().cloned().collect_vec()).collect_vec();
    let case = |form: Object| {
        let mut rng = fastrand::Rng::with_seed(digest(&form.to_string()));
        let mut pick = |count: usize| rng.u32(..count as u32) as usize;
        let mut call = |_| {
            let usual = pick(pools.len());
            let mut argument = |_| {
                let pool = &pools[if pick(4) == 0 { pick(pools.len()) } else { usual }];
                pool[pick(pool.len())].clone()
            };
            VARIABLES.iter().map(&mut argument).collect()
        };
        Case { arguments: (0..CALLS_EACH).map(&mut call).collect(), form }
    };
    forms.into_iter().map(case).collect()
}

fn our_answers(loader: &mut Loader, case: &Case) -> Vec<Object> {
    let form = &case.form;
    let term = match loader.term(&form.to_string()) {
        Ok(term) => term,
        Err(fault) => return vec![Object::string(&fault.to_string())],
    };
    let is_case_the_hosts = loader.release.version() != Version::V8_5;
    let mut machine = Machine::new(loader.world.clone(), Meter::unlimited());
    let entry = machine.compile(&term, &VARIABLES.map(Symbol::acl2));
    let answer = |it: &Vec<Object>| {
        machine.run(entry, it, FUEL).unwrap_or_else(|why| match why {
            Stuck::Undefined(_) if is_case_the_hosts => Object::string(UNDETERMINED),
            _ => Object::string(&format!("{why:?}")),
        })
    };
    case.arguments.iter().map(answer).collect()
}

fn record_line(case: &Case, answers: Vec<Object>) -> String {
    let form = Package::acl2().printer().lower_case().abbreviated(30).print(&case.form);
    format!("{:08x} {form}\n", digest(&Object::list(answers).to_string()) >> 32)
}

#[test]
fn built_ins_give_the_recorded_answers() {
    let mut loader = Loader::default();
    loader.release.follow(Version::V8_5);
    let cases = cases(&mut loader);
    assert_recorded(&mut loader, &cases, RECORD);
}

pub(super) fn assert_recorded(loader: &mut Loader, cases: &[Case], path: &str) {
    let record = fs::read_to_string(path).unwrap();
    for (case, recorded) in cases.iter().zip_eq(record.split_inclusive('\n')) {
        assert_eq!(record_line(case, our_answers(loader, case)), recorded);
    }
}

/// One list of answers for each case that ACL2 accepts, after its number.
fn ask_acl2(loader: &Loader, cases: &[Case], events: &str) -> Vec<Object> {
    let mut script = format!("{events}{ORACLE}");
    for (n, Case { form, arguments }) in cases.iter().enumerate() {
        let rows = Object::list(arguments.iter().cloned().map(Object::list));
        let variables = VARIABLES.join(" ");
        script += &format!("(answer {n} '{form} '({variables}) '{rows} state)\n");
    }
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, script).unwrap();
    let output = Command::new("acl2").stdin(File::open(&input).unwrap()).output().unwrap();
    let output = crate::lisp::latin1::decode(&output.stdout);
    let answers = output.split("\n<answers>").skip(1).filter_map(|it| it.split_once("</answers>"));
    read(loader, crate::lisp::latin1::encode(&answers.map(|it| it.0).join("\n")))
}

#[test]
#[ignore = "needs ACL2"]
fn built_ins_agree_with_live_acl2() {
    let mut loader = Loader::default();
    let cases = cases(&mut loader);
    let events = format!("(include-book \"projects/apply/top\" :dir :system){EVENTS}");
    assert_agreement(&mut loader, &cases, &events, RECORD);
}

/// ACL2 is given `events` first. `path` is that of the record.
pub(super) fn assert_agreement(loader: &mut Loader, cases: &[Case], events: &str, path: &str) {
    let answers = ask_acl2(loader, cases, events);
    let (mut differences, mut record) = (Vec::new(), String::new());
    for (n, case) in cases.iter().enumerate() {
        let Some(theirs) = answers.iter().find(|it| *it.car() == Object::Int(n as i64)) else {
            differences.push(format!("ACL2 refuses {}", case.form));
            continue;
        };
        let ours = our_answers(loader, case);
        let rows = itertools::izip!(&case.arguments, &ours, theirs.cdr().iter());
        // 8.6 runs no test of case on what is no character, though its constraints make that `nil`.
        let is_implied = |given: &[Object], ours: &Object, theirs: &Object| {
            let tests = ["ALPHA-CHAR-P", "UPPER-CASE-P", "LOWER-CASE-P"];
            tests.iter().any(|it| theirs.to_string() == format!("(:REFUSED {it})"))
                && !matches!(given[0], Object::Char(_))
                && ours.is_nil()
        };
        let rows = rows.filter(|row| !is_implied(row.0, row.1, row.2));
        for (arguments, ours, theirs) in
            rows.filter(|row| row.1 != row.2 && *row.1 != Object::string(UNDETERMINED)).take(3)
        {
            let arguments = Object::list(arguments.iter().cloned());
            differences.push(format!("{} on {arguments} is {theirs}, not {ours}", case.form));
        }
        record += &record_line(case, theirs.cdr().iter().cloned().collect());
    }
    if std::env::var_os("RECORD").is_some() {
        fs::write(path, record).unwrap();
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn every_macro_and_constant_is_among_the_forms() {
    let loader = Loader::default();
    let forms = Object::list(read(&loader, format!("{EVENTS}{FORMS}").into()));
    let is_function = |name| matches!(loader.built_in(name).unwrap().kind, Kind::Function(_));
    let others = prelude::names().map(Symbol::acl2).filter(|name| !is_function(*name));
    assert_eq!(
        others.filter(|name| !forms.leaves().contains(&Object::from(*name))).collect_vec(),
        []
    );
}

#[test]
fn natives_agree_with_their_bodies() {
    let mut loader = Loader::default();
    assert_eq!(evaluate(&mut loader, "(floor 7/2 1)"), Ok(Object::Int(3)));
    for &native in Native::ALL {
        let call = format!("({} {})", native.name(), VARIABLES[..native.arity()].join(" "));
        let TermKind::Call(id, _) = *loader.term(&call).unwrap().kind() else { panic!("{call}") };
        let function = loader.world.function(id);
        assert_eq!(function.native, Some(native));
        let mut machine = Machine::new(loader.world.clone(), Meter::unlimited());
        let body = machine.compile(function.body().unwrap(), &function.formals);
        let range = (0..native.arity()).map(|_| (-9..=9).map(Object::Int));
        for arguments in range.multi_cartesian_product() {
            let by_body = machine.run(body, &arguments, FUEL);
            assert_eq!(Some(by_body), apply_native(native, &arguments), "{call} {arguments:?}");
        }
    }
}

//! The table of guards against ACL2's own.

use std::io::Write;
use std::process::{Command, Stdio};

use itertools::Itertools;

use super::table::{TABLE, of_call};
use super::{instantiate, type_test};
use crate::lisp::{Object, Symbol};
use crate::load::template::{form, read};

const OBJECTS: &str = r#"(nil t a list string :k 0 1 2 -1 15 16 255 256 1/2 #c(1 2) #\a #\Rubout "" "ab"
    (1) (a b) (1 . 2) ("s") ((a . 1)) ((1 . a)) (("s" . "t")) (#\a) (:k 1) (1 2 . 3) ((1) 2 3))"#;

/// Calls that the table covers by rule rather than by name.
const MACROS: &str = "((car a) (rest a) (cadr a) (cdar a) (third a) (member a b) (member-eq a b)
    (member a b :test 'equal) (member a b :test 'eq) (assoc a b) (assoc-eq a b) (rassoc a b)
    (remove a b) (remove1-eq a b) (add-to-set a b) (add-to-set-eql a b) (position a b)
    (position-eq a b) (position a b :test 'equal) (subsetp a b) (intersectp a b) (union$ a b)
    (union-eq a b) (union$ a b :test 'equal) (intersection$ a b) (set-difference$ a b)
    (set-difference-eq a b) (no-duplicatesp a) (no-duplicatesp-eq a) (remove-duplicates-eq a)
    (remove-duplicates a :test 'equal) (put-assoc a b c) (remove-assoc a b) (remove1-assoc-eq a b))";

const TYPES: &str = "(integer rational string character symbol cons bit list atom null real
    signed-byte unsigned-byte (unsigned-byte 4) (signed-byte 2) (satisfies natp) (integer 0 *)
    (integer (0) 15) (rational * (1)) (member a 1) (or null (and integer (not bit))))";

fn listed_calls() -> Vec<Object> {
    let variables = ["A", "B", "C"].map(|it| Object::from(Symbol::acl2(it)));
    let calls = TABLE.iter().flat_map(|entry| {
        let is_variadic = entry.nth(1).car().to_string().starts_with('&');
        let counts = if is_variadic { vec![1, 2] } else { vec![entry.nth(1).iter().count()] };
        entry.car().iter().cartesian_product(counts)
    });
    calls
        .map(|(name, n)| Object::cons(name.clone(), Object::list(variables[..n].to_vec())))
        .collect()
}

/// Each call, with what we say that it requires.
fn claims() -> Vec<(Object, Object)> {
    let version = crate::load::Loader::default().release.version();
    let calls = listed_calls().into_iter().chain(read(MACROS).iter().cloned().collect_vec());
    let guarded = calls.map(|call| {
        let guard = of_call(call.car().as_symbol().unwrap().name(), call.cdr(), version).unwrap();
        let actual =
            |name| Some(call.nth(1 + guard.formals.iter().position(|it| *it == name)?).clone());
        let conjuncts = guard.conjuncts.iter().map(|it| instantiate(it, &actual)).collect_vec();
        (call.clone(), form!("(and @conjuncts)", conjuncts))
    });
    let typed =
        |spec: &Object| (form!("(the $spec a)", spec), type_test(spec, &form!("a")).unwrap());
    guarded.chain(read(TYPES).iter().map(typed).collect_vec()).collect()
}

#[test]
fn every_guard_can_be_run() {
    let mut loader = crate::load::Loader::default();
    for (call, guard) in claims() {
        let term = loader.term(&format!("(list {call} {guard})"));
        assert!(term.is_ok(), "{call}: {term:?}");
    }
}

#[test]
#[ignore = "needs ACL2"]
fn each_guard_agrees_with_acl2s_obligation() {
    let mut script = format!(
        "(set-guard-checking :none) (set-ignore-ok t) (set-irrelevant-formals-ok t)
         (defconst *objects* '{OBJECTS})
         (defun differs (f tuples state) (declare (xargs :mode :program :stobjs state))
           (cond ((endp tuples) nil)
                 ((mv-let (error value) (magic-ev-fncall f (take 3 (car tuples)) state t nil)
                    (or error (not value)))
                  (car tuples))
                 (t (differs f (cdr tuples) state))))
         (defun extend (x) (and (consp x) (append (pairlis-x2 *objects* (car x)) (extend (cdr x)))))
         (defun any-differs (f rests state) (declare (xargs :mode :program :stobjs state))
           (and rests (or (differs f (extend (list (car rests))) state) (any-differs f (cdr rests) state))))
         (defun tuples (n) (declare (xargs :mode :program))
           (if (zp n) '(nil) (extend (tuples (1- n)))))"
    );
    let claims = claims();
    for (n, (call, guard)) in claims.iter().enumerate() {
        let arity = ["A", "B", "C"]
            .iter()
            .filter(|it| call.iter().any(|part| part.to_string() == **it))
            .count();
        script += &format!(
            "(defun call{n} (a b c) (declare (xargs :verify-guards nil)) {call})
             (make-event
               `(defun agree{n} (a b c)
                  (iff {guard} ,(guard-theorem 'call{n} :limited nil (w state) state))))
             (cw \"~%@~x0 ~x1~%\" (any-differs 'agree{n} (tuples (1- {arity})) state) '{call})\n"
        );
    }
    let mut acl2 =
        Command::new("acl2").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = acl2.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all(script.as_bytes()));
    let output = String::from_utf8_lossy(&acl2.wait_with_output().unwrap().stdout).into_owned();
    let answers = output.lines().filter(|line| line.starts_with('@')).collect_vec();
    assert_eq!(answers.len(), claims.len(), "{output}");
    assert_eq!(answers.iter().filter(|it| !it.starts_with("@NIL")).join("\n"), "");
}

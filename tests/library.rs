//! The public Rust API.

use pythia::{Checker, Outcome, Verdict};

#[test]
fn each_kind_of_verdict_is_told() {
    let source = "(defun-sk has-root () (exists r (and (rationalp r) (equal (* r r) 2))))
        (defthm small (implies (natp n) (< n 3)))
        (thm (equal (len (append x x)) (* 2 (len x))))
        (thm (has-root))
        (thm (absent x))";
    let checker = Checker::new().rlimit(500_000).scope(2).bitwidth(3).seed(1);
    insta::assert_debug_snapshot!(checker.check_str(source).unwrap());
}

#[test]
fn files_are_read_and_faults_have_their_place() {
    let checked = Checker::new().rlimit(10_000).check_file("acl2-samples/merge.lisp").unwrap();
    assert!(matches!(&checked[0].verdict, Verdict::Counterexample(it) if it[0].1 == "(0)"));
    let fault = |result: Result<_, pythia::Error>| result.unwrap_err().to_string();
    assert!(fault(Checker::new().check_file("absent.lisp")).starts_with("cannot read absent.lisp"));
    assert!(fault(Checker::new().check_str("\n(thm")).starts_with("<source>:2"));
}

#[test]
fn a_report_has_tests_audits_and_advice() {
    let checker = Checker::new().rlimit(400_000);
    let report = checker.report_file("acl2-samples/homework.lisp");
    let program = crate::common::pythia("check acl2-samples/homework.lisp --rlimit 400000");
    assert_eq!(report.records.iter().map(|it| &*it.text).collect::<String>(), program.stdout);
    assert_eq!(i32::from(u8::from(report.status)), program.status);
    let with = |outcome| report.records.iter().find(|it| it.outcome == outcome).unwrap();
    assert_eq!(with(Outcome::TestFailed).name, "CHECK-17");
    assert_eq!(with(Outcome::Fault).bindings[0].0, "E");
    assert!(with(Outcome::Fault).edits[0].contains("(nfix (- (exam-points e) 10))"));
    let shortens = report.records.iter().find(|it| it.name == "DEL-SHORTENS").unwrap();
    assert!(shortens.suggestions[0].contains("(IN A L)"));
}

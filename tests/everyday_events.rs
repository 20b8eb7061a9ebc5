//! The events of GL, of fty's extensions and of the older libraries, read from source.

use itertools::Itertools;

use crate::common::{Run, check, pythia};

const FLAGS: &str = "--format json";

fn verdicts(run: &Run) -> String {
    let lines = run.json();
    lines.iter().filter_map(|line| line["verdict"].as_str()).join(" ")
}

#[test]
fn a_theorem_of_gl_is_its_hypothesis_and_conclusion() {
    let text = "(def-gl-clause-processor mine)
        (def-gl-thm a :hyp (unsigned-byte-p 4 x) :concl (< x 15) :g-bindings `((x ,(g-int 0 1 5))))
        (def-gl-param-thm b :hyp (bitp x) :concl (< x 2) :param-hyp (equal x y) :param-bindings nil)
        (def-gl-thm only-side-goals :hyp t :concl nil :g-bindings nil :test-side-goals t)
        (def-fgl-thm c (< x 1) :hyp (bitp x))
        (fgl-thm :concl (consp x))";
    let run = check(text, FLAGS);
    assert_eq!(verdicts(&run), "counterexample none-in-scope counterexample counterexample");
}

#[test]
fn types_need_no_books() {
    let text = format!(
        "(defpkg \"FTY\" nil) {}
         (assert-event (equal (list (fresh-flags 1) (offset t -2) (!word->lvl 7 0)) '(23 -3 28)))
         (assert-event (equal (list (reversed -1 1) (reversed->high 15)) '(31 0)))
         (assert-event (equal (two-nibbles-fix '(16 3 4)) '(0 3)))
         (assert-event (and (scores-p '((a . 1) (b . 0))) (not (nat-set-p '(1 1)))))
         (thm (implies (word-p w) (equal (raised w) w)))",
        include_str!("data/library/more-types.lisp")
    );
    let run = check(&text, "");
    assert!(
        run.stdout.contains("4 of 4 tests pass") && run.stdout.contains("is false"),
        "{}",
        run.stdout
    );
}

#[test]
#[ignore = "needs ACL2"]
fn each_file_is_refuted_with_the_real_books() {
    for name in ["gl", "bitstruct", "fty-types", "pretty", "data-structures"] {
        let run = pythia(&format!(
            "check tests/data/everyday/{name}.lisp --rlimit 2000000 --no-repair {FLAGS}"
        ));
        // The older libraries state their lemmas as any macro does.
        let last = verdicts(&run).replace("none-in-scope ", "").replace("unknown ", "");
        assert_eq!(last, "counterexample", "{name}");
    }
}

#[test]
#[ignore = "needs ACL2"]
fn certified_books_supply_bitstructs_and_witnesses() {
    let text = r#"(include-book "projects/x86isa/utils/structures" :dir :system)
        (include-book "kestrel/evaluators/empty-eval" :dir :system)
        (include-book "centaur/lispfloat/ops-logic" :dir :system)
        (fty::defbitstruct pair ((a x86isa::2bits) (b x86isa::rflagsbits :subfields (cf))))
        (thm (implies (pair-p x) (equal (pair->cf x) 0)))
        (thm (not (empty-eval x a)))
        (thm (mv-nth 0 (lispfloat::er-float+ a b)))"#;
    assert_eq!(verdicts(&check(text, FLAGS)), "counterexample counterexample counterexample");
}

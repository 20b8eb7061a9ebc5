//! Tests against the installed ACL2.

mod common;

use std::fs;

#[test]
#[ignore = "needs ACL2"]
fn acl2_admits_the_samples_definitions() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/acl2-samples")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "lisp") {
            let text = fs::read_to_string(&path).unwrap().replace("(defthm ", "(skipped ");
            let script =
                format!("(defmacro skipped (&rest parts) (list 'quote (len parts))) {text}");
            let output = common::run("acl2", &[], script.as_bytes()).stdout;
            assert!(
                output.contains("Form:  ( DEFUN") && !output.contains("ACL2 Error"),
                "{path:?}"
            );
        }
    }
}

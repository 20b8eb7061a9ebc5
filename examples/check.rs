//! Checks a conjecture from Rust: `cargo run --example check`.

use pythia::{Checker, Error, Verdict};

const SOURCE: &str = "
    (defun sum (xs) (if (endp xs) 0 (+ (car xs) (sum (cdr xs)))))
    (defthm sum-is-at-least-length (implies (nat-listp xs) (<= (len xs) (sum xs))))
    (defthm sum-is-natural (implies (nat-listp xs) (natp (sum xs))))";

fn main() -> Result<(), Error> {
    for checked in Checker::new().scope(5).check_str(SOURCE)? {
        let name = checked.name.unwrap_or_default();
        match checked.verdict {
            Verdict::Counterexample(bindings) => println!("{name} is false at {bindings:?}"),
            Verdict::NoneInScope { conses, .. } => println!("{name} holds up to {conses} conses"),
            other => println!("{name}: {other:?}"),
        }
    }
    Ok(())
}

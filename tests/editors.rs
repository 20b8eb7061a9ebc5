//! Real editors, set up by the guide's own lines: each sees the counterexample, and applies its mend.

use std::fs;
use std::path::Path;

use crate::common::guide_blocks;
use crate::common::site::Site;

const SAMPLE: &str = include_str!("../acl2-samples/isort.lisp");

/// `script` drives the editor, and prints what it sees.
fn edit(program: &str, flags: &str, set_up: (&str, &str), script: &str) -> String {
    let (site, aside) = (Site::named("a é"), "#| é ∀ 😀 |#");
    let text = SAMPLE
        .replace("((<= e", &format!("{aside} ((<= e"))
        .replace("(defthm", &format!("{aside} (defthm"));
    site.write("isort.lisp", &text);
    site.write(set_up.0, guide_blocks(set_up.1)[0]);
    let (root, binary) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_BIN_EXE_pythia")));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = site.command(program);
    command.args(flags.split(' ')).arg(root.join("tests/data/editors").join(script));
    let output =
        command.env("PATH", path).env("HOME", site.path("home")).env("LC_ALL", "C.UTF-8").output();
    let output = output.unwrap_or_else(|cause| panic!("cannot start {program}: {cause}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mended = text.replace("(cons e (cdr x))", "(cons e x)");
    assert_eq!(fs::read_to_string(site.path("isort.lisp")).unwrap(), mended);
    String::from_utf8(output.stdout).unwrap()
}

const SEEN: &str = "on: (defthm isort-keeps-length
error: ISORT-KEEPS-LENGTH is false for x = '(0 0)
definition: line 5
fix: In insert, change (cdr x) to x
then: no counterexample
";

#[test]
#[ignore = "needs Neovim 0.10 or later"]
fn neovim() {
    assert_eq!(edit("nvim", "--headless -u init.lua -l", ("init.lua", "lua"), "neovim.lua"), SEEN);
}

#[test]
#[ignore = "needs Emacs with Eglot"]
fn emacs() {
    assert_eq!(edit("emacs", "--batch -l init.el -l", ("init.el", "elisp"), "eglot.el"), SEEN);
}

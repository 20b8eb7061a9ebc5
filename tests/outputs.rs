//! The rule for output files: no input is replaced, nor any file that Pythia did not write.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::common::Run;
use crate::common::site::Site;

const CHECK: &str = "check a.lisp --no-repair --rlimit 20000";
const MEASURE: &str = "measure a.lisp --seeds 1 --rlimit 20000";

/// Each command with a file that it writes.
const OUTPUTS: [(&str, &str, &str); 15] = [
    (CHECK, "--report r.html", "r.html"),
    (CHECK, "--junit j.xml", "j.xml"),
    (CHECK, "--answer answer", "answer"),
    (CHECK, "--emit-alloy .", "FLAT.als"),
    (CHECK, "--emit-instances .", "FLAT.xml"),
    (CHECK, "--emit-instances .", "FLAT.txt"),
    (CHECK, "--emit-dot .", "FLAT.dot"),
    (CHECK, "--emit-svg .", "FLAT.svg"),
    (MEASURE, "--save run.json", "run.json"),
    (MEASURE, "--report costs.html", "costs.html"),
    ("summary a.jsonl", "--junit j.xml", "j.xml"),
    ("instances a.lisp --of t --count 1", "--emit-instances .", "INSTANCE.txt"),
    ("alloy m.als", "--emit-instances .", "show.xml"),
    ("alloy m.als", "--emit-dot .", "show.dot"),
    ("alloy m.als", "--emit-svg .", "show.svg"),
];

impl Site {
    fn with_inputs() -> Site {
        let site = Site::new();
        site.write("a.lisp", "(defthm flat (implies (true-listp x) (atom x)))");
        site.write("m.als", "sig A { f: one A }\nshow: run { some A }");
        site.write("a.jsonl", &site.run(&format!("{CHECK} --format json")).stdout);
        site
    }

    fn run(&self, arguments: &str) -> Run {
        let mut command = self.command(env!("CARGO_BIN_EXE_pythia"));
        self.finish(command.args(arguments.split(' ')).spawn().unwrap())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Nothing is printed as a result, since the refusal comes before the search.
    fn assert_spares(&self, name: &str, arguments: &str, cause: &str) {
        let (before, run) = (self.read(name), self.run(arguments));
        assert!(run.status == 2 && run.stderr.contains(cause), "{arguments}: {run}");
        assert_eq!((self.read(name), run.stdout), (before, String::new()), "{arguments}");
    }
}

#[test]
fn a_file_of_the_users_is_never_replaced() {
    let export = (CHECK, "--acl2 --save-export mine.lisp", "mine.lisp");
    let module = (CHECK, "--emit-alloy .", "acl2/constree.als");
    let detour = (CHECK, "--report new/../r.html", "r.html");
    let book = ("install-book", ".", "export.cert");
    for (command, flags, file) in OUTPUTS.into_iter().chain([export, module, detour, book]) {
        let site = Site::with_inputs();
        site.write(file, "-- mine\n");
        site.assert_spares(file, &format!("{command} {flags}"), "as Pythia wrote it");
    }
}

#[test]
fn pythias_own_file_is_replaced_and_keeps_its_mode() {
    for (command, flags, file) in OUTPUTS {
        let (site, arguments) = (Site::with_inputs(), format!("{command} {flags}"));
        let first = site.run(&arguments);
        for mode in [0o600, 0o664] {
            fs::set_permissions(site.path(file), Permissions::from_mode(mode)).unwrap();
            let run = site.run(&arguments);
            assert!(run.status < 2 && run.status == first.status, "{arguments}: {run}");
            assert_eq!(site.path(file).metadata().unwrap().permissions().mode() & 0o777, mode);
        }
    }
}

#[test]
fn the_files_of_the_first_release_are_pythias() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/written-by-0.1.0");
    for (command, flags, file) in OUTPUTS {
        let site = Site::with_inputs();
        fs::copy(released.join(file), site.path(file)).unwrap();
        let run = site.run(&format!("{command} {flags}"));
        assert!(run.status < 2, "{file}: {run}");
    }
}

#[test]
fn an_edited_model_is_the_users() {
    for file in ["FLAT.als", "acl2/constree.als"] {
        let (site, emit) = (Site::with_inputs(), format!("{CHECK} --emit-alloy ."));
        site.run(&emit);
        site.write(file, &site.read(file).replacen("\n\n", "\n-- mine\n", 1));
        site.assert_spares(file, &emit, "as Pythia wrote it");
    }
}

#[test]
fn an_input_is_not_replaced_under_any_name() {
    let site = Site::with_inputs();
    site.run(&format!("{MEASURE} --save run.json"));
    symlink("run.json", site.path("soft.json")).unwrap();
    fs::hard_link(site.path("run.json"), site.path("hard.json")).unwrap();
    for name in ["run.json", "soft.json", "hard.json"] {
        let arguments = format!("{MEASURE} --compare run.json --save {name}");
        site.assert_spares(name, &arguments, "an input of this run");
    }
    site.run(&format!("{CHECK} --emit-alloy ."));
    let drawn = format!("{CHECK} --emit-alloy . --model FLAT.als --pred x=hypotheses");
    site.assert_spares("FLAT.als", &drawn, "an input of this run");
    site.write("a.lisp", "(include-book \"empty\") (defthm flat (atom x))");
    site.write("empty.lisp", "");
    symlink("empty.lisp", site.path("FLAT.dot")).unwrap();
    site.assert_spares("empty.lisp", &format!("{CHECK} --emit-dot ."), "an input of this run");
}

#[test]
fn a_link_to_a_missing_file_is_followed() {
    let site = Site::with_inputs();
    symlink("pages/r.html", site.path("link.html")).unwrap();
    site.run(&format!("{CHECK} --report link.html"));
    assert!(site.path("link.html").is_symlink() && site.read("pages/r.html").contains("FLAT"));
}

#[test]
fn emitted_text_holds_no_control_code() {
    let site = Site::with_inputs();
    let text = "\"\u{1b}[2J\r\n\u{7}\"";
    site.write(
        "a.lisp",
        &format!("(defthm |a\u{1b}| (implies (equal |x\u{7}| {text}) (consp |x\u{7}|)))"),
    );
    assert_eq!(site.run(&format!("{CHECK} --emit-instances . --emit-alloy .")).status, 1);
    assert!(site.read("_a__.txt").contains(r"\u{1b}[2J"), "{}", site.read("_a__.txt"));
    for file in ["_a__.txt", "_a__.xml", "_a__.als"] {
        assert!(!site.read(file).contains(|c: char| c.is_control() && c != '\n'), "{file}");
    }
}

//! Buffers, encodings, and what a submission may read.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use tempfile::TempDir;

use super::describe;
use crate::budget::Limits;
use crate::load::Loader;
use crate::source::{Files, OffLimits};

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn buffers_hide_saved_files_and_need_none() {
    let folder = folder(&[("lib.lisp", "(defun f () 1)")]);
    let files = Files::default()
        .with_buffer(&folder.path().join("lib.lisp"), *b"(defun f () 2)")
        .with_buffer(&folder.path().join("./new.lisp"), *b"(include-book \"lib\") (thm (f))");
    let mut loader = Loader::new(files, Limits::default());
    let loaded = loader.load_file(&folder.path().join("new.lisp")).unwrap();
    assert_eq!(describe(&mut loader, &loaded), "1 => 2");
    let sources = &loader.world.sources;
    let form = sources.locate(loaded.claims[0].place);
    assert_eq!([form.offset, form.form_end()], [21, 30]);
}

#[test]
fn wide_characters_are_refused_by_name() {
    let units = || "(thm t)".bytes();
    for (name, mark, width, position) in [
        ("UTF-16", &b"\xff\xfe"[..], 2, 0),
        ("UTF-16", b"\xfe\xff", 2, 1),
        ("UTF-32", b"\xff\xfe\0\0", 4, 0),
        ("UTF-32", b"\0\0\xfe\xff", 4, 3),
    ] {
        let wide = |unit| (0..width).map(move |at| if at == position { unit } else { 0 });
        let bare: Vec<u8> = units().flat_map(wide).collect();
        for text in [[mark, &bare].concat(), bare] {
            let files = Files::default().with_buffer(Path::new("wide.lisp"), text.clone());
            let mut loader = Loader::new(files, Limits::default());
            let refusal = loader.load_file(Path::new("wide.lisp")).err().unwrap();
            assert!(refusal.to_string().contains(name), "{refusal}");
            for text in [text, "(include-book \"wide\")".into(), "(ld \"wide.lisp\")".into()] {
                let loaded = loader.load_text("a.lisp", text);
                assert!(
                    loaded.syntax_errors[0].message.contains(name) && loaded.warnings.is_empty()
                );
            }
        }
    }
}

const SECRET: &str = "(defun secret () 'hidden) (hidden";

/// What becomes of `text` as the submission `name`.
fn mark(root: &Path, name: &str, text: &str) -> String {
    if !text.is_empty() {
        fs::write(root.join(name), text).unwrap();
    }
    let run = ["course.lisp", "class/ann/hw.lisp", "class/bob.lisp", "class/cy.lisp", name];
    let mut loader = Loader::default();
    loader.set_system_books(root.join("books"));
    let off_limits = OffLimits::new(run.map(|it| root.join(it)));
    let outcome = match loader.load_submission(&root.join(name), None, &off_limits) {
        Ok(loaded) => describe(&mut loader, &loaded),
        Err(fault) => format!("error: {fault}"),
    };
    assert!(loader.term("(secret)").is_err() && !outcome.contains("HIDDEN"), "{outcome}");
    outcome.replace(root.to_str().unwrap(), "")
}

fn class() -> TempDir {
    let class = folder(&[
        ("private/real.lisp", SECRET),
        ("course.lisp", SECRET),
        ("class/cy.lisp", SECRET),
        ("class/notes.lisp", SECRET),
        ("class/ann/lib/own.lisp", "(defun own () 1)"),
        ("books/public.lisp", "(defun public () 2)"),
    ]);
    let root = class.path();
    symlink(root.join("private"), root.join("class/ann/out")).unwrap();
    symlink("lib/own.lisp", root.join("class/ann/alias.lisp")).unwrap();
    for name in ["real", "fake"] {
        let link = root.join(format!("class/ann/{name}.lisp"));
        symlink(format!("../../private/{name}.lisp"), link).unwrap();
    }
    class
}

#[test]
fn a_submission_reads_its_own_folder_and_the_systems_books() {
    let text = r#"(include-book "alias") (ld "../ann/lib/own.lisp")
        (include-book "public" :dir :system) (thm (list (own) (public)))"#;
    assert_eq!(mark(class().path(), "class/ann/hw.lisp", text), "2 => (1 2)");
}

#[test]
fn all_else_is_refused_alike_whether_or_not_it_exists() {
    let class = class();
    let absolute = format!("(ld \"{}/private/real.lisp\")", class.path().display());
    for event in [
        r#"(ld "../../private/real.lisp")"#,
        r#"(include-book "lib/../../../private/real")"#,
        r#"(include-book "../private/real" :dir :system)"#,
        r#"(add-include-book-dir :p "../../private") (include-book "real" :dir :p)"#,
        r#"(include-book "out/real")"#,
        r#"(local (include-book "real"))"#,
        &absolute,
    ] {
        let [real, fake] = ["real", "fake"]
            .map(|it| mark(class.path(), "class/ann/hw.lisp", &event.replace("real", it)));
        assert!(real.starts_with("error:") && real.contains("may load only"), "{real}");
        assert_eq!(real, fake.replace("fake", "real"));
    }
}

#[test]
fn a_shared_folder_is_nobodys_own() {
    let class = class();
    for (name, book) in
        [("class/bob.lisp", "cy"), ("class/bob.lisp", "notes"), ("alone.lisp", "private/real")]
    {
        let outcome = mark(class.path(), name, &format!("(include-book \"{book}\")"));
        assert!(outcome.starts_with("error:") && outcome.contains("may load only"), "{outcome}");
    }
}

#[test]
fn links_and_portcullises_lead_nowhere_else() {
    let class = class();
    let root = class.path();
    let is_refused = |name, text| mark(root, name, text).contains("may load only");
    symlink("cy.lisp", root.join("class/bob.lisp")).unwrap();
    assert!(is_refused("class/bob.lisp", ""));
    for companion in ["hw.acl2", "cert.acl2", "hw.cert"].map(|it| root.join("class/ann").join(it)) {
        symlink(root.join("private/real.lisp"), &companion).unwrap();
        assert!(is_refused("class/ann/hw.lisp", "(thm t)"));
        fs::remove_file(companion).unwrap();
    }
    fs::write(root.join("class/ann/hw.acl2"), "(ld \"../cy.lisp\")").unwrap();
    assert!(is_refused("class/ann/hw.lisp", "(thm t)"));
    assert!(
        mark(root, "class/ann/hw.lisp", "(:pythia-export 1)").contains("cannot be a submission")
    );
}

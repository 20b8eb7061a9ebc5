//! What the reader accepts, and how it refuses the rest.

use itertools::Itertools;

use super::*;
use crate::source::Sources;

fn read(bytes: &[u8]) -> Result<Vec<Object>, String> {
    let sources = Sources::default();
    read_all(sources.add("f", bytes.to_vec()), &Package::acl2(), &Packages::default())
        .map_err(|fault| fault.summary(&sources))
}

fn reprint(text: &str) -> String {
    read(text.as_bytes()).map_or_else(|fault| fault, |forms| forms.iter().join(" "))
}

/// Each right side is what ACL2 8.5 prints.
#[test]
fn agrees_with_acl2() {
    for (text, printed) in [
        ("(a . (b . c)) () '() (quote a b)", "(A B . C) NIL 'NIL (QUOTE A B)"),
        ("1. +2 -6/4 #b101 #x-a/b #3r12 #c(1/2 -3) #c(1 0)", "1 2 -3/2 5 -10/11 5 #C(1/2 -3) 1"),
        ("#u1_000 #ux1_f #f1.5 #fx1.8p2", "1000 31 3/2 6"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        (r#"#\a #\( #\SPACE #\\ "a\"b\\c""#, r#"#\a #\( #\Space #\\ "a\"b\\c""#),
        (r"|a| |1| 1+ |.| || a\ b 1a 1ab a.b a#", r"|a| |1| 1+ |.| || |A B| |1A| 1AB A.B |A#|"),
        (":k keyword::k acl2-user::car acl2-user::x", ":K :K CAR ACL2-USER::X"),
        ("#!acl2-user (x y) y", "(ACL2-USER::X ACL2-USER::Y) Y"),
        ("`(a ,b ,@c . ,d)", "(CONS 'A (CONS B (APPEND C D)))"),
        ("`(a (b c) ,@c)", "(CONS 'A (CONS '(B C) C))"),
        ("`(,@a b . c) `,a `(a . b)", "(APPEND A '(B . C)) A '(A . B)"),
        ("`((a ,b) c) ``,,a", "(CONS (CONS 'A (CONS B 'NIL)) '(C)) A"),
        ("a #| x #| y |# z |# b ; c\n d", "A B D"),
        ("(#+acl2 a #-acl2 no::b #+(or x y) (c 1.5))", "(A)"),
        (r#"#{"""a"b\"""} #{"""\}"""\}"""\\}"""}"#, r#""a\"b\\" "\\}\"\"\"}\"\"\"\\}""#),
    ] {
        assert_eq!(reprint(text), printed);
    }
}

#[test]
fn faults_name_their_place_and_cause() {
    let faults = [
        "(a)\n(b (c)\n(d)",
        "a\n)",
        "\n\"a",
        "#| a",
        "|a",
        "(a . b c)",
        "(. a)",
        "1.5",
        "1/0",
        ",a",
        "`,@a",
        "x::y",
        "a:b:c",
        "#\\Nul",
        "#(1)",
        "#c(a b)",
        "'",
        "#.*x*",
        "#xg",
    ];
    insta::assert_snapshot!(faults.map(|text| format!("{text:?} => {}", reprint(text))).join("\n"));
    assert!(reprint(&"(".repeat(100_000)).contains("nested more than"));
}

#[test]
fn an_atom_has_the_place_of_its_tail() {
    let sources = Sources::default();
    let file = sources.add("f", b"\xef\xbb\xbf; c\r(a\r\n  b)".to_vec());
    let form = &read_all(file, &Package::acl2(), &Packages::default()).unwrap()[0];
    let places = form.tails().map(|tail| sources.locate(tail.place().unwrap()));
    assert_eq!(places.map(|at| (at.line, at.column)).collect_vec(), [(2, 0), (3, 2)]);
}

#[test]
fn what_is_printed_reads_back() {
    fn random(rng: &mut fastrand::Rng, depth: u32) -> Object {
        let text = |rng: &mut fastrand::Rng| {
            let mut pick = || rng.choice(*b"Aa1./+-E:|\\\" #(\n\xe9").unwrap();
            [pick(), pick(), pick()][..rng.usize(..4)].to_vec()
        };
        match rng.u8(..if depth == 0 { 5 } else { 9 }) {
            0 => number::reciprocal(&Object::Int(rng.i64(-3..3))),
            1 => Object::Char(rng.u8(..)),
            2 => text(rng).into(),
            3 => Symbol::acl2(&crate::lisp::latin1::decode(&text(rng))).into(),
            4 => Object::NIL,
            _ => Object::cons(random(rng, depth - 1), random(rng, depth - 1)),
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let object = random(&mut rng, 4);
        let printed = crate::lisp::latin1::encode(&object.to_string());
        assert_eq!(read(&printed), Ok(vec![object]));
    }
}
